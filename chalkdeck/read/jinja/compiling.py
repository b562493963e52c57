"""Compiling a lesson's Jinja tags apart from its prose, so that a prose edit compiles nothing.

Template line k + 1 holds the text before tag k, which is on line k + 2. The text itself is
fetched at run time, and each expression is evaluated so that its failure stops no other.
"""

import marshal
import re
from typing import Any

from jinja2 import Environment, TemplateSyntaxError, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.visitor import NodeTransformer

from chalkdeck.problems import did_you_mean
from chalkdeck.read.habits.quarto import shortcode_advice

_MAX_SYNTAX_PROBLEMS = 20


def tag_index(template_line: int) -> int:
    return max(0, template_line - 2)


class LessonCodeGenerator(CodeGenerator):
    def visit_Filter(self, node: nodes.Filter, frame: Frame) -> None:
        if node.name == "_literal":
            self.write(f"environment.literal(name, {node.lineno - 1})")
        elif node.name in ("_output", "_condition") and node.node:
            index = tag_index(node.lineno)
            # The unused argument sets it apart: Python compiles equal lambdas in quadratic time.
            self.write(f"environment.{node.name[1:]}(name, {index}, lambda _{index}=0: ")
            self.visit(node.node, frame)
            self.write(")")
        else:
            super().visit_Filter(node, frame)


def _filtered(name: str, node: nodes.Expr, line: int) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=line)


class _Rewriter(NodeTransformer):
    def visit_Output(self, node: nodes.Output) -> nodes.Node:
        self.generic_visit(node)
        node.nodes = [
            _filtered("_literal", nodes.Const(0), child.lineno)
            if isinstance(child, nodes.TemplateData)
            else _filtered("_output", child, child.lineno)
            for child in node.nodes
        ]
        return node

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self.generic_visit(node)
        node.iter = _filtered("_condition", _filtered("list", node.iter, node.lineno), node.lineno)  # type: ignore[arg-type]
        return node

    def visit_If(self, node: nodes.If) -> nodes.Node:
        self.generic_visit(node)
        node.test = _filtered("_condition", nodes.Not(nodes.Not(node.test)), node.lineno)
        return node

    def visit_Slice(self, node: nodes.Slice) -> nodes.Node:
        """Jinja parses numpy's `grid[:, 0]`, but the code that it writes for it is not Python."""
        self.generic_visit(node)
        bounds = [bound or nodes.Const(None) for bound in (node.start, node.stop, node.step)]
        return _filtered("_slice", nodes.List(bounds), node.lineno)

    def visit_Mod(self, node: nodes.Mod) -> nodes.Node:
        self.generic_visit(node)
        return _filtered("_modulo", nodes.List([node.left, node.right]), node.lineno)

    def visit_Compare(self, node: nodes.Compare) -> nodes.Node:
        self.generic_visit(node)
        if all(operand.op not in ("in", "notin") for operand in node.ops):
            node.expr = _filtered("_as_typed", node.expr, node.lineno)
            for operand in node.ops:
                operand.expr = _filtered("_as_typed", operand.expr, node.lineno)
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        self.generic_visit(node)
        return _filtered("join", nodes.List(node.nodes), node.lineno)


def compile_tags(
    environment: Environment, name: str, tags: list[str]
) -> tuple[bytes | None, list[tuple[int, str]]]:
    """The marshalled code, and each syntax problem with the index of its tag."""
    tags = list(tags)
    problems: list[tuple[int, str]] = []
    while len(problems) < _MAX_SYNTAX_PROBLEMS:
        try:
            tree: Any = _Rewriter().visit(
                environment.parse("".join(f".\n{t}" for t in tags) + ".\n")
            )
            tree.set_environment(environment)
            return marshal.dumps(environment.compile(tree, name, f"lesson:{name}")), problems
        except (RecursionError, SyntaxError):
            return None, [(0, "the {% tags %} or an expression in this file are nested too deeply")]
        except TemplateSyntaxError as error:
            message = _reworded(error.message or "", environment)
            if "end of template" in message:
                return None, [*problems, _unclosed(tags)]
            index = min(tag_index(error.lineno), len(tags) - 1)
            if tags[index].startswith("{{<"):
                message = shortcode_advice(tags[index])
            problems.append((index, f"{tags[index]}: {message}"))
            if tags[index].startswith("{%"):
                break
            tags[index] = "{{ '' }}"
    return None, problems


def _reworded(message: str, environment: Environment) -> str:
    if unknown := re.match(r"No filter named '(\w+)'", message):
        known = (name for name in environment.filters if name[0] != "_")
        return f'there is no filter "{unknown[1]}"{did_you_mean(unknown[1], known)}'
    return message.replace("'end of print statement'", "}}").replace("Jinja was", "It was")


def _unclosed(tags: list[str]) -> tuple[int, str]:
    opened: list[tuple[int, str]] = []
    for index, tag in enumerate(tags):
        word = match[1] if (match := re.match(r"\{%\s*(\w+)", tag)) else ""
        if word in ("for", "if", "macro", "call", "filter", "with", "block") or (
            word == "set" and "=" not in tag
        ):
            opened.append((index, word))
        elif word.startswith("end") and opened:
            opened.pop()
    index, word = opened[-1] if opened else (0, "")
    return index, f"this {{% {word} %}} has no {{% end{word} %}}"
