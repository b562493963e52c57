"""A lesson as it is typed: no script runs, no formula is typeset, and nothing is an error.

Each `{{ tag }}` becomes a value whose text is the tag, and every branch and loop is there once.
"""

import re
from contextlib import suppress

from chalkdeck.course.lesson_file import read_included
from chalkdeck.document.context import Context
from chalkdeck.document.nodes import Math, Node, Value
from chalkdeck.problems import CourseError, Mistake, Place
from chalkdeck.read.marks import TOKEN, Tokens
from chalkdeck.read.math import FORMULA, formula_in
from chalkdeck.read.notebooks import marked_cells
from chalkdeck.read.parser import Parser
from chalkdeck.read.sections import Section
from chalkdeck.read.shield import shield

_INCLUDE = r"\{%\s*(include|import|from)\s+[\"']([^\"']+)"
VALUE_IN_MATH = "…"


class Unexpanded:
    def __init__(
        self, context: Context, text: str, start: Place, *, is_markdown: bool = False
    ) -> None:
        """`text` is a part of the lesson's body, or else `is_markdown` even in a notebook."""
        self.context, self.start, self.tokens = context, start, Tokens()
        self.tags: list[str] = []
        self.has_errors = False  # Once it has been parsed.
        self._met = {start.file}
        if context.file.is_notebook and not is_markdown:
            self.text = marked_cells(Section(text, start), context, self.tokens, self._marked)
        else:
            self.text = self._marked(text, start, context.file.is_templated)

    def _marked(self, text: str, start: Place, is_templated: bool = True) -> str:
        literals, tags = shield(text, start, self.tokens, templated=is_templated, lenient=True)
        parts = [literals[0]]
        for (source, _), literal in zip(tags, literals[1:], strict=True):
            self.tags.append(source)
            if source.startswith("{{"):
                parts.append(self.tokens.add(Value(source, VALUE_IN_MATH)))
            elif include := re.match(_INCLUDE, source):
                parts.append(self._included(include[2], start.file))
            parts.append(literal)
        return "".join(parts)

    def _included(self, name: str, written_in: str) -> str:
        context = self.context
        with suppress(CourseError, Mistake):
            if (path := context.find(name, written_in)) not in self._met:
                self._met.add(path)
                return self._marked(
                    *read_included(context.snapshot, path, context.inputs, context.settings)
                )
        return ""

    def formulas(self) -> list[Math]:
        return [self._formula(found) for found in FORMULA.finditer(self.text)]

    def _formula(self, found: re.Match[str]) -> Math:
        place, typed = formula_in(found, self.tokens)
        values = [self.tokens.node(token, place) for token in TOKEN.finditer(typed)]
        return Math(TOKEN.sub(VALUE_IN_MATH, typed), found[1] == "1", children=values, place=place)

    def tree(self) -> Node:
        """Returns a node whose children are the slides."""
        text = FORMULA.sub(lambda found: self.tokens.add(self._formula(found)), self.text)
        known = len(self.context.problems)
        try:
            parser = Parser(self.context, self.tokens, frozenset())
            return Node(children=[*parser.slides(text, self.start)])
        except (CourseError, RecursionError):
            self.has_errors = True
            return Node()
        finally:
            self.has_errors |= not all(problem.warning for problem in self.context.problems[known:])
            del self.context.problems[known:]
