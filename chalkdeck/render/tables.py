"""Tables from scripts as HTML, and aligned decimals in every table."""

import math
import re
from collections.abc import Callable
from html import escape
from typing import Any

from chalkdeck.course import spans
from chalkdeck.course.pieces import MARKS, MATH_CLOSE, MATH_OPEN
from chalkdeck.problems import Mistake
from chalkdeck.render.numbers import NumberFormats
from chalkdeck.render.showing import show
from chalkdeck.values import TableData, nan_cause

MAX_CELLS = 5_000
_FORMAT = re.compile(r"(\w+)(?:\((\d+)\))?")
_TABLE = re.compile(r"<table>(?:(?!<table).)*?</table>", re.S)
_ROW = re.compile(r"<tr([^>]*)>(.*?)</tr>", re.S)
_CELL = re.compile(r"<(t[dh])([^>]*)>(.*?)</\1>", re.S)
_STRESS = re.compile(r"\s*\{\.stress\}")
# The second group is all from the decimal mark on, by which the column is aligned.
_NUMBER = re.compile(
    r"([-+−<>≈~$€£]? ?(?:\d{1,3}(?:,\d{3})+(?=\.)|\d+|∞))((?:[.,]\d+)?(?: ?%| × 10\S+)?)"
)
_NO_NUMBER = re.compile(r"[-–—?]?|n/?a", re.I)


def table_html(table: TableData, columns: list[list[str]], origin: str) -> str:
    """`origin` marks the place that a fault in a header's math is reported at."""
    head = "".join(f"<th>{with_math(header, origin)}</th>" for header in table.headers)
    rows = [
        ('<tr class="stress">' if index in table.stressed else "<tr>")
        + "".join(f"<td>{_as_text(cell)}</td>" for cell in row)
        + "</tr>"
        for index, row in enumerate(zip(*columns, strict=True))
    ]
    caption = f"<caption>{with_math(table.caption, origin)}</caption>" if table.caption else ""
    return f"<table>{caption}<thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>"


def _as_text(text: str) -> str:
    """A value that happens to read {.stress} is not that mark."""
    return escape(text).replace("{.", "&#123;.")


def cells_of(table: TableData, formats: NumberFormats) -> list[list[str]]:
    """As text, by column."""
    if sum(map(len, table.columns)) > MAX_CELLS:
        raise Mistake(f"this table is past the limit of {MAX_CELLS:,} cells; show fewer rows")
    texts = []
    for number, column in enumerate(table.columns):
        # A gap among the labels is a group of its own, as from value_counts(dropna=False).
        is_label = number < table.label_columns
        missing = "NaN" if is_label and table.missing is None else table.missing
        format = formatter(table.formats[number], formats)
        texts.append(_cells(table.headers[number], column, format, missing, formats))
    return texts


def with_math(text: str, origin: str) -> str:
    """As HTML in which only `$…$` has a meaning."""
    text, parts, done = MARKS.sub("", text), [], 0
    for dollar in re.finditer(r"\\?\$", text):
        if dollar.start() >= done:
            parts.append(escape(text[done : dollar.start()]))
            found = spans.math(text, dollar.start(), dollar[0])
            if found and found.content:
                parts.append(f"{MATH_OPEN}0{origin}{found.content}{MATH_CLOSE}")
                done = found.end
            else:
                parts.append("$")
                done = dollar.end()
    return "".join([*parts, escape(text[done:])])


def formatter(format: int | str | None, formats: NumberFormats) -> Callable[[Any], str]:
    if format is None:
        return formats.short
    if not isinstance(format, str):
        return lambda value: formats.fixed(value, format)
    if not (named := _FORMAT.fullmatch(format)) or named[1] not in formats.filters:
        raise Mistake(f'a format is a number or a filter such as "sig(3)", not "{format}"')
    return lambda value: formats.filters[named[1]](value, *map(int, filter(None, [named[2]])))


def _cells(
    header: str,
    column: list[Any],
    format: Callable[[Any], str],
    missing: str | None,
    formats: NumberFormats,
) -> list[str]:
    cells = []
    for row, value in enumerate(column):
        if value is None or (isinstance(value, float) and math.isnan(value)):
            if missing is None:
                raise Mistake(
                    f'the column "{header}" has {"None" if value is None else "NaN"} in row {row}; '
                    f'if that is meant, give the Table missing="–"{nan_cause(value)}'
                )
            value = missing
        elif isinstance(value, int | float) and not isinstance(value, bool):
            value = format(value)
        cells.append(show(value, formats).text)
    return cells


def align_tables(html: str, plain: Callable[[str], str]) -> str:
    """Right-aligns columns of numbers, and pads each to its column's longest decimals."""
    if "<table>" not in html:
        return html
    return _TABLE.sub(lambda table: _aligned(table[0], plain), html)


def _aligned(table: str, plain: Callable[[str], str]) -> str:
    rows = [_CELL.findall(_STRESS.sub("", row[2])) for row in _ROW.finditer(table)]
    if len(set(map(len, rows))) != 1:
        return table
    tails: list[str | None] = []
    for column in zip(*rows, strict=True):
        texts = [plain(content).strip() for tag, _, content in column if tag == "td"]
        numbers = [_NUMBER.fullmatch(text) for text in texts if not _NO_NUMBER.fullmatch(text)]
        placed = any("left" in style or "center" in style for _, style, _ in column)
        is_numeric = numbers and all(numbers) and not placed
        tails.append(max((n[2] for n in numbers if n), key=len) if is_numeric else None)

    def cell(tag: str, attributes: str, content: str, tail: str | None) -> str:
        if tail is not None:
            attributes += ' class="number"'
            number = _NUMBER.fullmatch(plain(content).strip()) if tag == "td" else None
            if number and (pad := tail[len(number[2]) :]):
                attributes += f' data-pad="{escape(re.sub("[0-9]", "0", pad))}"'
        return f"<{tag}{attributes}>{content}</{tag}>"

    remaining = iter(rows)

    def row(found: re.Match[str]) -> str:
        attributes = found[1] or ' class="stress"' * bool(_STRESS.search(found[2]))
        cells = (cell(*parts, tail) for parts, tail in zip(next(remaining), tails, strict=True))  # type: ignore[call-arg]
        return f"<tr{attributes}>{''.join(cells)}</tr>"

    return _ROW.sub(row, table)
