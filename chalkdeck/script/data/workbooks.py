"""Reading a sheet of an Excel workbook into the same rows of text that a CSV file gives."""

import datetime
import re
import warnings
from collections.abc import Iterator
from io import BytesIO
from itertools import repeat
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile
from zlib import error as BadCompression

import openpyxl
from openpyxl.utils import range_boundaries

from chalkdeck.problems import Mistake, Place, Problem, did_you_mean, error_at
from chalkdeck.script.data.csv_columns import StoredNumber
from chalkdeck.script.data.data_files import Row, Sheet, sheet_of

_DAMAGE = (BadZipFile, BadCompression, ParseError, SyntaxError, KeyError, ValueError, OSError)
_FORMULA_TAG = re.compile(rb"<(?:\w+:)?f[ >/]")
_MERGED_RANGE = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z0-9:]+)"')
_ASKS_TO_BE_CALCULATED = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
# As in SUM(B2:B9) and SUBTOTAL(109,B2:B9).
_AGGREGATE = re.compile(
    r"\b(?:SUM|SUBTOTAL|AVERAGE|MEDIAN|STDEV|VAR|MIN|MAX|COUNT)[A-Z.]*"
    r"\((?:\d+, ?)?([A-Z]+)\d+:\1\d+\)"
)
_NO_VALUE = "#N/A"


def read_sheet(data: bytes, start: Place, name: str | None) -> Sheet:
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles and the like that it skips.
            return _Worksheet(data, start, name).sheet()
    except _DAMAGE:
        message = "this is no Excel workbook, or it has a password; save it again as .xlsx"
        raise error_at(start, message) from None


def sheet_names(data: bytes) -> list[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _filled_sheets(_open(data, formulas=False))
    except _DAMAGE:
        return []


def _open(data: bytes, *, formulas: bool) -> Any:
    book: Any = openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=not formulas)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs state too small a size, which would lose rows.
    return book


def _filled_sheets(book: Any) -> list[str]:
    return [
        sheet.title
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
        and any(value is not None for row in sheet.values for value in row)
    ]


def _is_prose(sheet: Any) -> bool:
    """Whether each row is one piece of text at most, as on a sheet named "Read me"."""
    rows = ([value for value in row if value is not None] for row in sheet.values)
    return all(len(row) <= 1 and all(isinstance(value, str) for value in row) for row in rows)


def _chosen_sheet(book: Any, file: str, name: str | None) -> Any:
    if name is None:
        names = _filled_sheets(book)
        names = [name for name in names if not _is_prose(book[name])] or names
        if len(names) > 1:
            listed = ", ".join(f'"{name}"' for name in names)
            raise Mistake(f'{file} has the sheets {listed}; give load() one, as sheet="{names[0]}"')
        return book[names[0]] if names else book.worksheets[0]
    by_name = {sheet.title.strip().casefold(): sheet for sheet in book.worksheets}
    if (sheet := by_name.get(str(name).strip().casefold())) is None:
        hint = did_you_mean(str(name), [sheet.title for sheet in book.worksheets], list_all=True)
        raise Mistake(f'{file} has no sheet "{name}"{hint}')
    return sheet


class _Worksheet:
    def __init__(self, data: bytes, start: Place, name: str | None) -> None:
        self._data, self._start = data, start
        self._values = _chosen_sheet(_open(data, formulas=False), start.file, name)
        # What openpyxl does not tell when it reads row by row.
        with ZipFile(BytesIO(data)) as archive:
            xml = archive.read(self._values._worksheet_path)
            self._is_uncalculated = _ASKS_TO_BE_CALCULATED.search(archive.read("xl/workbook.xml"))
        self._has_formulas = _FORMULA_TAG.search(xml) is not None
        self._merged: list[Any] = [range_boundaries(r.decode()) for r in _MERGED_RANGE.findall(xml)]
        self._faults: list[Problem] = []
        self._summary_lines: set[int] = set()

    def sheet(self) -> Sheet:
        texts = {line: cells for line, cells in enumerate(self._texts(), 1) if any(cells)}
        filled = sorted({i for cells in texts.values() for i, text in enumerate(cells) if text})
        rows = {
            line: [cells[i] if i < len(cells) else "" for i in filled]
            for line, cells in texts.items()
        }
        self._repeat_merged_labels(rows, filled)
        sheet = sheet_of([Row(*row) for row in rows.items()], self._start, separator=",")
        return sheet._replace(
            faults=sheet.faults + self._faults, summary_lines=frozenset(self._summary_lines)
        )

    def _texts(self) -> Iterator[list[str]]:
        formula_rows: Iterator[Any] = repeat(())
        if self._has_formulas:
            formula_rows = _open(self._data, formulas=True)[self._values.title].iter_rows()
        for cells, formulas in zip(self._values.iter_rows(), formula_rows, strict=False):
            texts = list(map(_text, cells))
            for index, formula in enumerate(formulas):
                if formula.data_type == "f":
                    self._look_at_formula(formula, cells[index])
                    if self._lacks_result(cells[index]):
                        texts[index] = _NO_VALUE
            yield texts

    def _lacks_result(self, cell: Any) -> bool:
        """A program that writes formulas without calculating them stores nothing, or a zero."""
        if cell.value is None:
            return bool(cell.data_type != "str")  # Which is the result "".
        return bool(self._is_uncalculated and cell.value == 0)

    def _look_at_formula(self, formula: Any, result: Any) -> None:
        if self._lacks_result(result):
            message = (
                f"the formula in {formula.coordinate} has no stored result; "
                "open the workbook in Excel, or recalculate it in LibreOffice, and save it"
            )
            self._faults.append(Problem(Place(self._start.file, formula.row), message))
        if formula.column_letter in _AGGREGATE.findall(str(formula.value).replace("$", "")):
            self._summary_lines.add(formula.row)

    def _repeat_merged_labels(self, rows: dict[int, list[str]], filled: list[int]) -> None:
        """A label that is merged down a column names each of those rows."""
        position = {index + 1: position for position, index in enumerate(filled)}
        last_line = max(rows, default=0)
        for column, top, _, bottom in self._merged:
            if top in rows and column in position:
                label = rows[top][position[column]]
                for line in range(top + 1, min(bottom, last_line) + 1):
                    if line in rows:
                        rows[line][position[column]] = label


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        # A format such as 00000 makes a code of the number.
        if re.fullmatch("0{2,}", cell.number_format) and value == int(value):
            return str(int(value)).zfill(len(cell.number_format))
        return StoredNumber(value if isinstance(value, int) else f"{value:.15g}")
    if isinstance(value, datetime.datetime):
        shows_time = value.time() != datetime.time() or "h" in cell.number_format.lower()
        return value.isoformat(" ", "seconds") if shows_time else value.date().isoformat()
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        sign = "-" if value.days < 0 else ""
        return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value).replace("\u200b", "").strip()
