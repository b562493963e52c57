"""Typesetting formulas with KaTeX, at build time."""

import json
import re
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from chalkdeck.compute.memo import Memo
from chalkdeck.course.pieces import (
    MATH_CLOSE,
    MATH_NEWLINE,
    MATH_OPEN,
    ORIGIN,
    TOKEN,
    Pieces,
    RawHtml,
)
from chalkdeck.inputs import ENGINE, digest
from chalkdeck.problems import Problem
from chalkdeck.render.showing import Shown

_FORMULA = re.compile(f"{MATH_OPEN}([01])({ORIGIN.pattern})([^{MATH_CLOSE}]*){MATH_CLOSE}")
_FORMULA_OR_TOKEN = re.compile(f"{_FORMULA.pattern}|{TOKEN.pattern}")
_DEFINES = re.compile(r"\\(?:(?:re)?newcommand|providecommand|[gex]?def|let)(?![a-zA-Z])")
_NEW_COMMAND = re.compile(r"\\(?:re)?newcommand\*?\s*(?:\{\s*(\\[a-zA-Z]+|\\.)\s*\}|(\\[a-zA-Z]+))")
_OPERATOR = re.compile(
    r"\\DeclareMathOperator(\*?)\s*\{(\\[a-zA-Z]+)\}\s*(\{(?:[^{}]|\{[^{}]*\})*\})"
)


class Formula(NamedTuple):
    html: str
    text: str  # For alt text and the window's title.


@cache
def katex() -> Callable[[str], str]:
    import quickjs

    context = quickjs.Context()
    for script in ("theme/vendor/build/katex.min.js", "render/typeset.js"):
        context.eval((ENGINE / script).read_text(encoding="utf-8"))
    typeset: Callable[[str], str] = context.get("typeset")
    return typeset


def _typeset(tex: str, display: bool, setup: str) -> list[str]:
    """The HTML and plain text; or nothing, KaTeX's message and the TeX before the fault."""
    result: list[str] = json.loads(katex()(json.dumps([tex, display, setup])))
    return result


def _own_definitions_win(tex: str) -> str:
    """KaTeX predefines \\R and others, and would refuse a \\newcommand for them."""
    tex = _OPERATOR.sub(r"\\newcommand{\2}{\\operatorname\1\3}", tex)
    return _NEW_COMMAND.sub(r"\\providecommand{\1\2}{}\\renewcommand{\1\2}", tex)


class Typesetter:
    """Typesets a lesson's formulas in order, since a definition lasts from where it stands."""

    def __init__(
        self, macros: dict[str, str], pieces: Pieces, memo: Memo, problems: list[Problem]
    ) -> None:
        self.pieces, self.memo, self.problems = pieces, memo, problems
        self._macros = macros
        self._definitions: list[tuple[str, bool]] = []
        self._update_setup()

    def _update_setup(self) -> None:
        self._setup = json.dumps([self._macros, self._definitions])
        self._setup_digest = digest(self._setup.encode())

    def collapse(self, text: str) -> str:
        """The marked text with a token for each formula."""
        return _FORMULA_OR_TOKEN.sub(self._replace, text)

    def _replace(self, found: re.Match[str]) -> str:
        if token := TOKEN.fullmatch(found[0]):
            piece = self.pieces[token]
            if isinstance(piece, RawHtml) and MATH_OPEN in piece.html:  # A table's headers.
                return self.pieces.token(RawHtml(self.collapse(piece.html)), token[1])
            return found[0]
        origin = ORIGIN.match(found[2])
        assert origin
        place, display = self.pieces.place(origin), found[1] == "1"
        typed = ORIGIN.sub("", found[5]).replace(MATH_NEWLINE, "\n")
        values = [self.pieces[token] for token in TOKEN.finditer(typed)]
        if MATH_OPEN in typed or not all(isinstance(value, Shown) for value in values):
            self.problems.append(Problem(place, "only numbers and text can go inside a formula"))
            return ""
        tex = _own_definitions_win(TOKEN.sub(self._value, typed))
        key = ("tex", tex, display, self._setup_digest)
        html, text, *before = self.memo(key, partial(_typeset, tex, display, self._setup))
        if before:
            excerpt = " ".join(TOKEN.sub("{{ … }}", typed).split())[:70]
            place = place.down(before[0].count("\n"))
            self.problems.append(Problem(place, f"bad TeX: {text} in ${excerpt}$"))
        elif _DEFINES.search(tex):
            self._definitions.append((tex, display))
            self._update_setup()
        return self.pieces.token(Formula(html, text)) if html else ""

    def _value(self, token: re.Match[str]) -> str:
        value = self.pieces[token]
        assert isinstance(value, Shown)
        is_script = token.string[: token.start()].rstrip().endswith(("^", "_"))
        # Braces keep a value whole, as in x^{-12}, but would turn a term's sign into a prefix.
        return f" {value.tex} " if value.is_term and not is_script else f"{{{value.tex}}}"
