"""How a value reads on a slide and in a formula. Text always stays text."""

import re
from typing import Any, NamedTuple

from jinja2 import Undefined

from chalkdeck.problems import Mistake
from chalkdeck.read.marks import MARKS
from chalkdeck.read.values.numbers import Number, NumberFormats
from chalkdeck.script.jobs import Output
from chalkdeck.values import UNREAD, Exact, LibraryObject, Record, Skipped, TableData

_TEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"\n": " ", "\r": " "}
)


class Tex(str):
    """Text that the author has marked as TeX."""


class Shown(NamedTuple):
    text: str
    tex: str
    is_term: bool = False
    is_formula: bool = False


def _as_tex(text: str) -> str:
    # {} stops TeX from joining -- into a dash.
    escaped = re.sub(r"([-`'])(?=\1)", r"\1{}", text.translate(_TEX_ESCAPES))
    return rf"\text{{{escaped}}}"


def usable(value: Any) -> Any:
    """The value, unless it stands for something that is not there."""
    if isinstance(value, Undefined):
        str(value)  # Raises, unless it comes from an `if` with no `else`.
        return ""
    if isinstance(value, Skipped):
        raise Mistake(f"the value {value.reason}")
    return value


def is_formula(value: Any) -> bool:
    output = value.output if isinstance(value, Exact | Record) else None
    return output is not None and output.kind == "formula"


def show(value: Any, formats: NumberFormats) -> Shown:
    if isinstance(value := usable(value), Shown):
        return value
    if isinstance(value, Exact | Record) and value.output:
        return _show_output(value.output, formats)
    if isinstance(value, LibraryObject):
        raise Mistake(f"the value {UNREAD.reason}")
    if isinstance(value, int | float) and not isinstance(value, bool):
        value = formats.short(value)
    if isinstance(value, Number):
        # Inside \text a hyphen is no minus, and a power cannot be raised.
        needs_mode = any(mark in value.tex for mark in ("-", "^", "infty"))
        tex = rf"\TextOrMath{{${value.tex}$}}{{{value.tex}}}" if needs_mode else value.tex
        return Shown(str(value), tex, value.is_term)
    if isinstance(value, str | bool):
        text = MARKS.sub("", str(value))
        return Shown(
            text, text if isinstance(value, Tex) else _as_tex(text), isinstance(value, Tex)
        )
    if value is None:
        raise Mistake("the value is None")
    if isinstance(value, dict | Record):
        fields = value.fields if isinstance(value, Record) else value
        names = [str(name) for name in fields if not isinstance(fields[name], Skipped)]
        raise Mistake(f"this holds several values; show one of them: {', '.join(names[:20])}")
    if isinstance(value, TableData):
        raise Mistake("a table cannot be shown here; put it on a line of its own")
    if callable(value):
        raise Mistake("this is a function, not a value")
    if not hasattr(value, "__iter__"):
        raise Mistake("this is not a value that a slide can show; name one of its values")
    return _show_list(list(value), formats)


def _show_output(output: Output, formats: NumberFormats) -> Shown:
    if output.kind == "formula":
        return Shown(output.text, output.content, is_formula=True)
    if output.kind == "text":
        return show(output.content, formats)
    if output.kind == "unshowable":
        raise Mistake(f"the value {output.content}; show one of its attributes")
    raise Mistake("this cannot be shown here; put it on a line of its own, with no filter but alt")


def _show_list(items: list[Any], formats: NumberFormats) -> Shown:
    comma = "; " if formats.mark == "," else ", "
    if items and all(isinstance(item, list | tuple) for item in items):
        rows = [[show(cell, formats) for cell in row] for row in items]
        text = comma.join(f"({comma.join(cell.text for cell in row)})" for row in rows)
        return Shown(text, r" \\ ".join(" & ".join(c.tex for c in row) for row in rows), True)
    cells = [show(item, formats) for item in items]
    text, tex = comma.join(c.text for c in cells), comma.join(c.tex for c in cells)
    return Shown(text, tex, is_formula=any(cell.is_formula for cell in cells))
