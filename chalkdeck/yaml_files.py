"""YAML as authors mean it: `no` is a word, `1e-3` a number, and slips are errors with a line."""

import re
from typing import Any, ClassVar

import yaml

from chalkdeck.problems import CourseError, Place, Problem, error_at

_TAG = "tag:yaml.org,2002:"
_SINGLE_QUOTES = "use single quotes: in double quotes YAML takes a backslash as an escape"
# An escape that swallows the start of a TeX command, as in "\beta". "\nNext" is a line break.
_SWALLOWED_TEX = re.compile(
    r"(?<!\\)(?:\\\\)*\\(?:[abefrvNLP_]|t[a-z]|n(?:u|e|eq|abla|ot|otin|orm|eg|i)\b)"
)


class _Loader(yaml.SafeLoader):
    """Resolves plain values by YAML 1.2's rules."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]


for _kind, _pattern in {
    "null": r"~|null|",
    "bool": r"true|false",
    "int": r"[-+]?\d+(?:_\d+)*",
    "float": r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|\.inf)|\.nan",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(_TAG + _kind, re.compile(rf"(?:{_pattern})\Z", re.I), None)
# Base 10 even with a leading zero.
_Loader.add_constructor(_TAG + "int", lambda _, node: int(node.value))


def compose(text: str, start: Place) -> yaml.Node | None:
    """The document as nodes, which keep their lines and the text as typed."""
    text = text.replace(":\u00a0", ": ")  # As pasted from a web page.
    try:
        document: yaml.Node | None = yaml.compose(text, _Loader)
    except yaml.YAMLError as error:
        raise _explained(error, text, start) from None
    except RecursionError:
        raise error_at(start, "this YAML is nested too deeply (the limit is about 200)") from None
    if document is not None and (problems := _slips(document, text, start)):
        raise CourseError(*problems)
    return document


def load(text: str, start: Place) -> Any:
    document = compose(text, start)
    try:
        return None if document is None else _Loader("").construct_document(document)
    except yaml.YAMLError as error:
        raise _explained(error, text, start) from None


def _explained(error: yaml.YAMLError, text: str, start: Place) -> CourseError:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        line = text.count("\n", 0, getattr(error, "position", 0))
        return error_at(start.down(line), f"bad YAML: {str(error).splitlines()[0]}")
    problem, mark = error.problem or "", error.problem_mark
    if error.context_mark and ("end of stream" in problem or "<stream end>" in problem):
        mark = error.context_mark
    if "escape" in problem:
        problem = _SINGLE_QUOTES
    elif "mapping values" in problem:
        problem += "; check the indentation, and put text that holds ': ' in single quotes"
    elif "'\\t'" in problem:
        problem = "indent with spaces, not tabs"
    return error_at(start.down(mark.line), f"bad YAML: {problem}")


def _slips(document: yaml.Node, text: str, start: Place) -> list[Problem]:
    """What YAML would accept, but with a meaning that the author did not intend."""
    problems, pending, visited = [], [document], set()

    def flag(node: yaml.Node, message: str) -> None:
        problems.append(Problem(start.down(node.start_mark.line), message))

    while pending:
        node = pending.pop()
        if id(node) in visited:
            continue
        visited.add(id(node))
        if isinstance(node, yaml.MappingNode):
            keys = set()
            for key, value in node.value:
                if isinstance(key, yaml.ScalarNode):
                    if key.value in keys:
                        flag(key, f'"{key.value}" is set twice')
                    keys.add(key.value)
                pending.append(value)
        elif isinstance(node, yaml.SequenceNode):
            pending += node.value
        elif isinstance(node, yaml.ScalarNode):
            typed = text[node.start_mark.index : node.end_mark.index]
            if node.style == '"' and _SWALLOWED_TEX.search(typed):
                flag(node, f"{typed}: {_SINGLE_QUOTES}")
            elif node.style is None and re.compile(r" +#\d").match(text, node.end_mark.index):
                flag(
                    node, "YAML takes ' #' as the start of a comment; put the text in single quotes"
                )
    return sorted(problems)
