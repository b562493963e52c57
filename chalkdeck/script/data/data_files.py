"""Reading data files as people and spreadsheets save them."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from chalkdeck.problems import CourseError, Mistake, Place, Problem, error_at
from chalkdeck.script.data.csv_columns import Column, Options, is_word, read_columns
from chalkdeck.script.data.csv_summaries import Summaries
from chalkdeck.text_files import decode
from chalkdeck.values import Columns

MAX_BYTES = 100_000_000
_SEPARATORS = "\t;|,"  # On a tie the earlier wins: commas also turn up inside numbers.
_NUMBER_LIKE = re.compile(r"[-+−]?[\d.,]+(?:[eE][-+]?\d+)?")
_NO_SEPARATOR = "\x1f"  # No file holds it, so each row is one cell.
_HOW_TO_SAVE = (
    'save it as UTF-8 (in Excel, as "CSV UTF-8"), or give load() its encoding, '
    'such as encoding="cp1252" for Western European Windows'
)


class Row(NamedTuple):
    line: int
    cells: list[str]


class Sheet(NamedTuple):
    """The cells of a CSV file or a worksheet, as text."""

    columns: list[Column]
    separator: str
    faults: list[Problem]  # Of single rows, which do not matter if those are notes or totals.
    summary_lines: frozenset[int] = frozenset()  # Of rows whose formulas sum up their column.


def read_bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise Mistake(f"{path.as_posix()} is over load's limit of 100 MB; use numpy or pandas")
    return path.read_bytes()


def read_text(path: Path, encoding: str | None) -> str:
    return decode(read_bytes(path), path.as_posix(), encoding, _HOW_TO_SAVE)


def read_json(text: str, start: Place) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(members := dict(pairs)) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise error_at(Place(start.file), f'"{key}" is set twice in one object')
        return members

    try:
        return json.loads(text, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise error_at(start.down(error.lineno - 1), _json_fault(error)) from None


def _json_fault(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not error.doc.strip():
        return "this file is empty"
    if rest.startswith(("//", "/*", "#", "```")):
        return "bad JSON: remove any comments and ``` lines"
    if before.endswith(",") and rest.startswith(("]", "}")):
        return "bad JSON: remove the comma after the last item"
    return f"bad JSON: {error.msg}"


def read_table(
    sheet: Sheet,
    start: Place,
    decimal: str | None,
    as_text: Iterable[str],
    as_numbers: Iterable[str],
    totals: bool | None,
) -> Columns:
    if decimal not in (None, ".", ","):
        raise Mistake('decimal is "." or ","')
    columns, separator = sheet.columns, sheet.separator
    named = Columns(((column.header, column.header) for column in columns), start.file)
    options = Options(decimal, {named[h] for h in as_text}, {named[h] for h in as_numbers})
    reading = read_columns(columns, start.file, separator, options)
    summaries, lines = Summaries(columns, reading.arrays), columns[0].lines
    left_out = set(summaries.notes())
    by_formula = [row for row, line in enumerate(lines) if line in sheet.summary_lines]
    if totals is False:
        left_out.update(by_formula, summaries.rows(), summaries.labelled_foot())
    elif totals is None and (rows := by_formula or summaries.rows()):
        message = (
            "this row sums up the others, and would count as data; "
            "give load() totals=False to leave it out, or totals=True to keep it"
        )
        raise error_at(Place(start.file, lines[rows[0]]), message)
    if left_out:
        kept = [row for row in range(len(lines)) if row not in left_out]
        lines = [lines[row] for row in kept]
        columns = [Column(c.header, [c.cells[row] for row in kept], lines) for c in columns]
        reading = read_columns(columns, start.file, separator, options)
    kept_lines = set(lines) if sheet.faults else set()
    if faults := [f for f in sheet.faults if f.place.line in kept_lines] + reading.faults:
        raise CourseError(faults[0])
    return Columns(reading.arrays.items(), start.file)


def cut_into_columns(text: str, start: Place) -> Sheet:
    csv.field_size_limit(MAX_BYTES)
    text = text.replace("\u200b", "").replace("\ufeff", "")  # Invisible, and left by pasting.
    separator = _separator(text)
    try:
        rows = _rows(text, separator, strict=True)
    except _BadQuotes as error:
        message = "a quoted cell that starts here is never closed, or has text after its quote"
        raise error_at(Place(start.file, error.args[0]), message) from None
    return sheet_of(rows, start, separator)


def sheet_of(rows: list[Row], start: Place, separator: str) -> Sheet:
    header, *body = _without_title(rows, start)
    headers = _headers(header, start)
    if not body:
        raise error_at(Place(start.file, header.line), "there are no rows under this header")
    faults = []
    for line, cells in body:
        if len(cells) != len(headers):
            if any(cells[len(headers) :]) or len(cells) < _width(header.cells):
                message = f"the header has {len(headers)} cells, but this row has {len(cells)}"
                faults.append(Problem(Place(start.file, line), message))
            cells[:] = [*cells, *[""] * len(headers)][: len(headers)]
        if cells == header.cells:
            raise error_at(Place(start.file, line), "this row repeats the header; remove it")
    lines = [row.line for row in body]
    columns = [Column(h, [row.cells[i] for row in body], lines) for i, h in enumerate(headers)]
    columns = [
        column._replace(header=column.header or f"column {number}")
        for number, column in enumerate(columns, 1)
        if column.header or any(column.cells)
    ]
    return Sheet(columns, separator, faults)


class _BadQuotes(Exception):
    pass


def _rows(text: str, separator: str, *, strict: bool) -> list[Row]:
    # Space after a closing quote is padding, which the strict reader would refuse.
    if '" ' in text:
        text = re.sub(rf'(?<=[^"{separator}]") +(?=[{separator}\r\n]|\Z)', "", text)
    source = io.StringIO(text, newline="")
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)
    rows, line = [], 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error:
        if strict:
            raise _BadQuotes(line) from None
    return rows


def _separator(text: str) -> str:
    """The one that cuts most rows, a header among them, into the same number of cells."""
    if declared := re.match(r'"?sep=(.)', text):
        return declared[1]
    sample = text[:20_000]

    def agreement(separator: str) -> int:
        rows = _rows(sample, separator, strict=False)[:100]
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        return max(widths.values()) if 2 * widths.total() >= len(rows) > 0 else 0

    best = max(_SEPARATORS, key=agreement)
    rows = _rows(sample, best, strict=False)
    table = [row for row in rows if len(row.cells) > 1]
    if not agreement(best):
        return " " if _is_spaced(sample) else _NO_SEPARATOR
    if table[0] != rows[0]:
        # The header lacks it. It may be no more than the decimal comma of the numbers below.
        if _is_spaced(sample):
            return " "
        if _all_numbers(table[0].cells):
            return _NO_SEPARATOR
    return best


def _is_spaced(text: str) -> bool:
    """Whether spaces cut the header and the rows alike, and leave a column of numbers."""
    # Without the last row of a long file, which the sample may have cut short.
    rows = [row.cells[: _width(row.cells)] for row in _rows(text, " ", strict=False)]
    header, *body = rows[:-1][:100] if len(rows) > 20 else rows or [[]]
    if len(header) < 2 or not body or any(len(cells) != len(header) for cells in body):
        return False
    return any(not any(map(is_word, cells)) for cells in zip(*body, strict=True))


def _all_numbers(cells: list[str]) -> bool:
    return all(_NUMBER_LIKE.fullmatch(cell) for cell in cells if cell)


def _width(cells: list[str]) -> int:
    return max(index for index, cell in enumerate(cells, 1) if cell)


def _without_title(rows: list[Row], start: Place) -> list[Row]:
    """The header is the first row that fills the table's width, but for a corner cell."""
    if not rows:
        raise error_at(start, "this file is empty")
    sample = rows[:100]
    filled = Counter(sum(map(bool, row.cells)) for row in sample)
    usual = max(filled, key=lambda count: (filled[count], count))
    length = Counter(len(row.cells) for row in sample[len(sample) // 2 :]).most_common(1)[0][0]
    for index, (_, cells) in enumerate(sample):
        after = sample[index + 1].cells if index + 1 < len(sample) else []
        count = sum(map(bool, cells))
        if length == 1 or max(filled) == 1:
            # One column: a title is text that has more text, and then numbers, below it.
            rest = [row.cells for row in sample[index + 2 :]]
            if not (rest and all(map(_all_numbers, rest)) and not _is_data(after)):
                return rows[index:]
        elif count >= max(2, usual) or (not cells[0] and count >= usual - 1):
            return rows[index:]
        elif count > 1 and _is_data(after):
            return rows[index:]  # A header that lacks a name: the check of the rows says so.
    return rows


def _is_data(cells: list[str]) -> bool:
    return any(_NUMBER_LIKE.fullmatch(cell) for cell in cells)


def _headers(header: Row, start: Place) -> list[str]:
    place = Place(start.file, header.line)
    names = [" ".join(cell.split()) for cell in header.cells]
    years = all(re.fullmatch(r"(?:1[89]|20)\d\d|", name) for name in names)
    if _all_numbers(names) and not years:
        raise error_at(
            place, "this row holds numbers, but the table needs a header that names them"
        )
    for name, count in Counter(names).items():
        if name and count > 1:
            raise error_at(place, f'two columns are named "{name}"')
    return names
