"""Turning a CSV file's cells into arrays, without guessing what a number means."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chalkdeck.problems import Place, Problem

_DASHES = {"-", "–", "—"}
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "?", *_DASHES}
_TRUTH = {"true": True, "false": False}
_FORMULA_ERROR = re.compile(r"#[A-Z/0]+[!?]|#{3,}|Err:\d+")  # Such as #DIV/0!
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
_PLAIN = re.compile(r"[-+.0-9eE]*")
_SPACE = "[ '’\u00a0\u202f]"
_CURRENCY = re.compile(
    r"[A-Z]{0,2}[$¢-¥฿₠-⃀￥]|(?<![A-Za-z])(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|BRL|MXN"
    r"|SEK|NOK|DKK|PLN|CZK|HUF|ZAR|kr\.?|zł|Kč|Ft)(?![A-Za-z])"
)
_FLOAT_DIGITS, _INTEGER_DIGITS = 15, 18  # The most that each type is sure to hold.


def _number_pattern(point: str, group: str) -> re.Pattern[str]:
    thousands = rf"[1-9][0-9]{{0,2}}(?:(?:[{group}]|{_SPACE})[0-9]{{3}})+"
    if group == ",":
        thousands += "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"  # India's 1,20,000.
    whole = rf"(?:[0-9]+|{thousands})"
    digits = rf"(?:{whole}(?:[{point}][0-9]*)?|[{point}][0-9]+)(?:e[-+]?[0-9]+)?"
    return re.compile(rf"[-+−–]?(?:{digits}|inf(?:inity)?)(?:{_SPACE}?%)?", re.I)


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


class StoredNumber(str):
    """A cell that a workbook holds as a number, so that its point is a decimal point for sure."""


class Column(NamedTuple):
    header: str
    cells: list[str]
    lines: list[int]


class Options(NamedTuple):
    """What the script said about the file."""

    decimal: str | None
    as_text: set[str]
    as_numbers: set[str]


class Reading(NamedTuple):
    """Faults are gathered and not raised, as a row of totals may be the cause of them."""

    arrays: dict[str, NDArray[Any]]  # With NaN for each faulty cell.
    faults: list[Problem]


def read_columns(columns: list[Column], file: str, separator: str, options: Options) -> Reading:
    faults: list[Problem] = []
    numeric = [
        _without_currency(column, file, faults)
        for column in columns
        if column.header in options.as_numbers
        or (column.header not in options.as_text and holds_numbers(column))
    ]
    firsts = [column.cells[0] for column in numeric]
    if len(firsts) > 1 and all(cell in _DASHES or is_word(cell) for cell in firsts):
        message = "this row has no numbers; keep one header row, without units or a title above"
        faults.append(Problem(Place(file, numeric[0].lines[0]), message))
    point = options.decimal or _decimal_mark(numeric, file, separator, faults)
    numbers = {column.header: _numbers(column, file, point, faults) for column in numeric}
    arrays = {
        column.header: numbers[column.header]
        if column.header in numbers
        else _words(column, column.header in options.as_text)
        for column in columns
    }
    return Reading(arrays, faults)


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def is_word(cell: str) -> bool:
    if _NUMBER["."].fullmatch(cell) or is_missing(cell) or _FORMULA_ERROR.fullmatch(cell):
        return False
    amount = _amount(cell)
    return not any(pattern.fullmatch(amount) for pattern in _NUMBER.values())


def holds_numbers(column: Column) -> bool:
    """Mostly numbers counts, so that a slip in one cell is reported and not taken for text."""
    filled = list(filter(None, column.cells))  # Or a sparse column's sample could be all empty.
    sample = filled[:: max(1, len(filled) // 2000)]
    present = [cell for cell in sample if not is_missing(cell)]
    return 3 * sum(map(is_word, present)) <= len(present) and not _holds_codes(filled)


def _holds_codes(cells: list[str]) -> bool:
    """Digits that a number would not keep: a zero in front, or more than it can hold."""
    lines = "\n" + "\n".join(cells)
    has_zero = re.search(r"\n0[0-9]+(?:\n|$)", lines)
    if not has_zero and not re.search(rf"\n[0-9]{{{_INTEGER_DIGITS + 1},}}(?:\n|$)", lines):
        return False
    # Beside decimals, 05 is a number.
    return not any(mark in cell and not is_word(cell) for cell in cells for mark in ".,")


def _amount(cell: str) -> str:
    """Without its currency. Accountants put a negative amount in brackets."""
    amount, signs = _CURRENCY.subn("", cell, count=1)
    if not signs:
        return cell
    amount = re.sub(r"^([-+−–(]?)\s+", r"\1", amount.strip())
    if amount.startswith("(") and amount.endswith(")"):
        return f"-{amount[1:-1].strip()}"
    # The sign stood at one end, and not among the digits.
    return amount if not re.search(rf"\d(?:{_CURRENCY.pattern})\d", cell) else cell


def _without_currency(column: Column, file: str, faults: list[Problem]) -> Column:
    if _PLAIN.fullmatch("".join(column.cells)) or not _CURRENCY.search("\t".join(column.cells)):
        return column
    first = None
    for cell, line in zip(column.cells, column.lines, strict=True):
        if (sign := _CURRENCY.search(cell)) and sign[0] != (first := first or sign[0]):
            message = (
                f'the column "{column.header}" has amounts in both {first} and {sign[0]}; '
                f'convert them, or give load() text=["{column.header}"]'
            )
            faults.append(Problem(Place(file, line), message))
            break
    amounts = [cell if is_word(cell) else _amount(cell) for cell in column.cells]
    return column._replace(cells=amounts)


def _decimal_mark(columns: list[Column], file: str, separator: str, faults: list[Problem]) -> str:
    """That of the first number which can be read in only one way."""
    doubt: Problem | None = None
    for column in columns:
        suspect_points = None
        for cell, line in zip(column.cells, column.lines, strict=True):
            if ("." not in cell and "," not in cell) or isinstance(cell, StoredNumber):
                continue
            marks = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(cell)]
            if len(marks) == 1:
                return marks[0]
            if marks and not doubt:
                if suspect_points is None:
                    suspect_points = _points_may_group(column, separator)
                if "," in cell or suspect_points:
                    message = (
                        f'"{cell}" could have a decimal mark or a thousands separator; '
                        'give load() decimal="," or decimal="."'
                    )
                    doubt = Problem(Place(file, line), message)
    if doubt:
        faults.append(doubt)
    return "."


def _points_may_group(column: Column, separator: str) -> bool:
    """Whether there is reason to doubt that the point in 1.234 is a decimal point."""
    if separator == ";":
        return True  # As saved where the decimal mark is a comma.
    # Thousands leave a small number bare, where fixed decimals would write 980.000.
    if not any(re.fullmatch(r"[-+−]?[0-9]{1,3}", cell) for cell in column.cells):
        return False
    # A file with commas is English unless it has 12.500 too, where decimals would write 12.5.
    return separator != "," or any("." in cell and cell.endswith("0") for cell in column.cells)


def _numbers(column: Column, file: str, point: str, faults: list[Problem]) -> NDArray[Any]:
    if all(map(_INTEGER.fullmatch, column.cells)):
        return np.array(list(map(int, column.cells)), dtype=np.int64)
    joined = "".join(column.cells)
    if point == "." and "." in joined and _PLAIN.fullmatch(joined):
        with suppress(ValueError):  # The usual column, much faster.
            return np.array(column.cells, dtype=float)
    pattern = _NUMBER[point]
    spelling = str.maketrans(dict.fromkeys(".,% '’\u00a0\u202f") | {point: ".", "−": "-", "–": "-"})
    values, is_whole, fault = [], True, None
    for cell, line in zip(column.cells, column.lines, strict=True):
        is_stored = isinstance(cell, StoredNumber)
        if not is_stored and not pattern.fullmatch(cell):
            values.append(np.nan)
            is_whole = False
            if not fault and not is_missing(cell):
                fault = Problem(Place(file, line), _why_no_number(cell, column.header, point))
                faults.append(fault)
            continue
        value = float(plain := cell if is_stored else cell.translate(spelling))
        if cell.endswith("%"):
            value, is_whole = float(f"{value / 100:.15g}"), False
        elif len(plain) > _FLOAT_DIGITS or not plain.lstrip("+-").isdigit():
            is_whole = False
        values.append(value)
    return np.array(values, dtype=np.int64 if is_whole else float)


def _why_no_number(cell: str, header: str, point: str) -> str:
    has_other_mark = any(pattern.fullmatch(cell) for pattern in _NUMBER.values())
    fault = f'does not use the decimal mark "{point}"' if has_other_mark else "is not a number"
    return (
        f'"{cell}" in the column "{header}" {fault}; correct it, or give load() text=["{header}"]'
    )


def _words(column: Column, as_typed: bool) -> NDArray[Any]:
    if not as_typed and all(cell.lower() in _TRUTH or is_missing(cell) for cell in column.cells):
        truths = [_TRUTH.get(cell.lower(), np.nan) for cell in column.cells]
        return np.array(truths)  # With a gap, numpy makes them 1, 0 and NaN.
    # Fixed-width text gives every cell the room of the longest.
    is_long = max(map(len, column.cells)) > 100
    return np.array(column.cells, dtype=np.dtypes.StringDType() if is_long else str)
