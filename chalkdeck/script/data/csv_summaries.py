"""Finding the rows of a CSV file that sum up the others, and would otherwise count as data.

A row is known by its arithmetic. Real data can fit that by luck (1, 2, 3 and then 6), so a fit
counts only if the row's label says the same, or if luck is too unlikely.
"""

import math
import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chalkdeck.script.data.csv_columns import Column, is_word

_Numbers = NDArray[np.float64]

_MOST_ROWS = 10  # Of summaries and notes, at the foot of a table.
_SUM_WORDS = (
    *("total", "totals", "totale", "totales", "totalt", "totaal", "subtotal", "sum", "summe"),
    *("summa", "suma", "soma", "somma", "somme", "gesamt", "insgesamt", "razem", "celkem"),
    *("toplam", "итого", "всего", "合計", "合计", "总计", "합계"),
)
_SUM = "|".join(_SUM_WORDS)
_SAYS_SUM = re.compile(rf"\b(?:{_SUM})\b", re.I)
# The labels of summaries, and the statistics that each may stand for.
_LABELS = {
    rf"{_SUM}|average|avg|mean|mittelwert|durchschnitt|moyenne|promedio|m[eé]dia"
    "|gemiddelde|średnia|среднее|平均|평균": ("sum", "mean"),
    "median[ae]?": ("median",),
    r"s\.?d|(?:std?|standard)\.? ?(?:dev(?:iation)?)?": ("sample deviation", "deviation"),
    r"sem?|(?:std|standard)\.? ?err(?:or)?": ("standard error",),
    "var(?:iance)?": ("sample variance", "variance"),
    "min(?:imum)?": ("least",),
    "max(?:imum)?": ("most",),
    "count": ("count",),
}
_NOTE = re.compile(
    r"(?:data )?(?:sources?|notes?|quellen?|fuente|fonte|bron|źródło|источник|出典|来源) ?[:：]",
    re.I,
)
_STATISTICS: dict[str, Callable[[_Numbers], Any]] = {
    "sum": np.sum,
    "mean": np.mean,
    "median": np.median,
    "sample deviation": lambda numbers: np.std(numbers, ddof=1),
    "deviation": np.std,
    "sample variance": lambda numbers: np.var(numbers, ddof=1),
    "variance": np.var,
    "standard error": lambda numbers: np.std(numbers, ddof=1) / math.sqrt(len(numbers)),
    "least": np.min,
    "most": np.max,
    "count": len,
}
# What rows can be known as by their numbers alone.
_TELLING = ("sum", "mean", "sample deviation", "deviation")
_MOST_UNLABELLED = 3
# How unlikely luck must be. A sum needs less, as few rows of data lie so far from the others.
_LUCK_OF_A_SUM, _LUCK_OTHERWISE = 0.01, 1e-4
# What the chance of luck is multiplied by: for a cell that does not fit, for a row with no name,
# and for a number with more decimals than any of the data.
_MISFIT, _NAMELESS, _FINER = 10, 0.05, 0.01
_SAMPLE = 50  # Rows that show how the data are named and rounded; and columns that are compared.


class Summaries:
    def __init__(self, columns: list[Column], arrays: dict[str, NDArray[Any]]) -> None:
        self.columns, self.count = columns, len(columns[0].cells)
        numeric = [array for array in arrays.values() if array.dtype.kind in "if"]
        self.numbers = [array.astype(float) for array in numeric[:_SAMPLE]]
        # The first column names the rows even if it holds numbers, such as years.
        self.namers = [
            column
            for column in columns
            if arrays[column.header].dtype.kind not in "if" or column is columns[0]
        ]

    def notes(self) -> range:
        """The lines under the table such as "Source: the registry"."""
        first_cells, start = self.columns[0].cells, self.count
        while start > 1 and _NOTE.match(first_cells[start - 1]):
            start -= 1
        return range(self.count if _NOTE.match(first_cells[0]) else start, self.count)

    def rows(self) -> list[int]:
        """The summaries, with any text that follows them."""
        subtotals = self._subtotals()
        # From the last, so that on a tie no row of data is taken along.
        starts = range(self.count - 1, max(1, self.count - 1 - _MOST_ROWS), -1)
        doubts = {start: self._doubt(start, subtotals) for start in starts}
        if min(doubts.values(), default=1) >= 1:
            return subtotals
        return sorted({*subtotals, *range(min(doubts, key=doubts.__getitem__), self.count)})

    def labelled_foot(self) -> range:
        """The last rows that call themselves a total or a mean, whatever their numbers."""
        start = self.notes().start
        while start > 1 and self._claims(start - 1) == ("sum", "mean"):
            start -= 1
        return range(start, self.count)

    def _words(self, row: int) -> list[str]:
        return [column.cells[row] for column in self.namers if is_word(column.cells[row])]

    def _label(self, row: int) -> str:
        return " ".join(self._words(row))

    def _claims(self, row: int) -> tuple[str, ...]:
        """The statistics that a row's label names."""
        for word in self._words(row):
            for label, statistics in _LABELS.items():
                if re.fullmatch(rf"(?i)(?:(?:grand|class|overall) )?(?:{label})\.?:?", word):
                    return statistics
        return ()

    def _is_text(self, row: int) -> bool:
        has_numbers = any(np.isfinite(numbers[row]) for numbers in self.numbers)
        return not has_numbers or bool(_NOTE.match(self.columns[0].cells[row]))

    def _subtotals(self) -> list[int]:
        """Rows called a total, which sum the rows since the last one or, at the top, the rest."""
        called = set()
        for column in self.namers:
            text = "\n".join(column.cells).lower()
            if not any(word in text for word in _SUM_WORDS):
                continue  # Much quicker than a search of each cell.
            # Beside the first column, a "total" that recurs is a category, as after "men", "women".
            counts = Counter(column.cells)
            names = counts if column is self.columns[0] else (n for n in counts if counts[n] == 1)
            if totals := set(filter(_SAYS_SUM.search, names)):
                called |= {row for row, cell in enumerate(column.cells) if cell in totals}
        found = []
        ends = [-1, *sorted(called), self.count]
        for before, row, after in zip(ends, ends[1:], ends[2:], strict=False):
            parts = slice(before + 1, row) if row else slice(1, after)
            sums = [_is_sum(n[row], _finite(n[parts])) for n in self.numbers if np.isfinite(n[row])]
            if any(sums) and 2 * sum(sums) >= len(sums):
                found.append(row)
        return found

    def _doubt(self, start: int, subtotals: list[int]) -> float:
        """Below 1 if the rows from `start` on sum up those above, and lower the surer that is."""
        foot = [row for row in range(start, self.count) if not self._is_text(row)]
        unlabelled = [row for row in foot if not self._claims(row)]
        if start not in foot or len(unlabelled) > _MOST_UNLABELLED:
            return math.inf
        if any(map(self._is_named_like_data, unlabelled)):
            return math.inf
        above = [row for row in subtotals if row < start]
        data = [_Data(_finite(np.delete(numbers[:start], above))) for numbers in self.numbers]

        def cells(row: int) -> list[tuple[_Data, float]]:
            pairs = zip(data, self.numbers, strict=True)
            return [(column, float(n[row])) for column, n in pairs if np.isfinite(n[row])]

        if claims := self._claims(start):
            is_sure = _bears_out(claims, cells(start), is_alone=len(foot) == 1)
            return 0 if is_sure and not self._is_a_category(start, above) else math.inf
        doubt = _doubt_of_numbers([cells(row) for row in unlabelled], data_rows=start)
        is_nameless = any(self._lacks_name(column, start) for column in self.namers)
        return doubt * _NAMELESS if is_nameless else doubt

    def _is_a_category(self, row: int, subtotals: list[int]) -> bool:
        """As "average" is between "good" and "poor", or "max" in a table of statistics."""
        above = set(range(max(0, row - _SAMPLE), row)) - set(subtotals)
        return any(self._claims(other) == self._claims(row) for other in above) or (
            row - 1 in above and bool(self._claims(row - 1))
        )

    def _is_named_like_data(self, row: int) -> bool:
        """By the same word as a row above, or as "week 5" is after "week 4"."""
        if not self._words(row):
            return False
        shapes = {re.sub(r"\d+", "0", self._label(r)) for r in range(max(0, row - _SAMPLE), row)}
        return re.sub(r"\d+", "0", self._label(row)) in shapes

    def _lacks_name(self, column: Column, row: int) -> bool:
        """Whether this row alone has no name, or has a word where the others have numbers."""
        cell, above = column.cells[row], column.cells[max(0, row - _SAMPLE) : row]
        return all(above) and (not cell or (is_word(cell) and not any(map(is_word, above))))


class _Data:
    """The numbers of one column, above the rows in question."""

    def __init__(self, numbers: _Numbers) -> None:
        self.numbers = numbers
        self._known: dict[str, float] = {}

    def statistic(self, name: str) -> float:
        if name not in self._known:
            has_enough = len(self.numbers) > 1
            self._known[name] = float(_STATISTICS[name](self.numbers)) if has_enough else math.nan
        return self._known[name]

    @cached_property
    def step(self) -> float:
        return _finest_place(self.numbers)

    def has(self, statistics: tuple[str, ...], value: float) -> bool:
        """Whether the value is one of these. A label allows for rounded parts and for weights."""
        reach = 0.02 * abs(value) + 0.5 * min(self.step, _last_place(value))
        return any(abs(self.statistic(name) - value) <= reach for name in statistics)

    def luck(self, statistic: str, value: float) -> float | None:
        """The chance that a row of data would come as near to it. None if this one is not near."""
        # A spreadsheet saves a number as it shows it, rounded.
        window, error = _last_place(value), abs(value - self.statistic(statistic))
        if statistic == "sum" and error > window / 2:
            window = 2 * _slack(self.numbers)
        if not error <= 0.5001 * window:
            return None
        low, high = self.statistic("least"), self.statistic("most")
        span = max(high, value) - min(low, value)
        if not span or (statistic == "sum" and self._doubles()):
            return 1
        # Data in whole tens can only land on whole tens; and they seldom land far from the rest.
        window = max(window, _common_step([*self.numbers[-_SAMPLE:].tolist(), value]))
        luck = window / span * max(high - low, window) / span
        if luck > 0.15:
            return 1  # Data with few values, such as 0 and 1, fit all the time.
        is_finer = _last_place(value) < self.step and len(self.numbers) > 3
        return luck * _FINER if is_finer else luck

    def is_beyond(self, value: float) -> bool:
        return not self.statistic("least") <= value <= self.statistic("most")

    def _doubles(self) -> bool:
        """As 1, 1, 2, 4, 8 does, where each row is the sum of those above."""
        return len(self.numbers) > 3 and bool(self.numbers[-1] == self.numbers[:-1].sum())


def _bears_out(claims: tuple[str, ...], cells: list[tuple[_Data, float]], is_alone: bool) -> bool:
    """Whether a row's numbers are what its label says."""
    if "sum" in claims and any(_is_sum(value, data.numbers) for data, value in cells):
        return True
    holds = [data.has(claims, value) for data, value in cells]
    if claims in (("least",), ("most",)):
        return all(holds) and (len(holds) > 1 or not is_alone)  # Max and Min are people too.
    return 2 * sum(holds) >= len(holds)


def _doubt_of_numbers(rows: list[list[tuple[_Data, float]]], data_rows: int) -> float:
    """The least doubt over the ways to take each row for a statistic of its own."""
    lucks = [{name: _luck_of_row(cells, name) for name in _TELLING} for cells in rows]
    least = math.inf
    for names in permutations(_TELLING, len(rows)):
        if "sum" not in names and "mean" not in names:
            continue
        enough = _LUCK_OTHERWISE
        if "sum" in names and data_rows > 2:
            sums = rows[names.index("sum")]
            if any(data.luck("sum", value) and data.is_beyond(value) for data, value in sums):
                enough = _LUCK_OF_A_SUM
        luck = math.prod(row[name] for row, name in zip(lucks, names, strict=True))
        least = min(least, luck / enough)
    return least


def _luck_of_row(cells: list[tuple[_Data, float]], statistic: str) -> float:
    lucks = [data.luck(statistic, value) for data, value in cells]
    return math.prod(luck or _MISFIT for luck in lucks) if any(lucks) else math.inf


def _finite(numbers: _Numbers) -> _Numbers:
    return numbers[np.isfinite(numbers)]


def _is_sum(value: float, parts: _Numbers) -> bool:
    """Not of zeros, nor of one part among zeros, which would prove nothing."""
    reach = max(0.5001 * _last_place(value), _slack(parts))
    return bool(np.count_nonzero(parts) > 1 and abs(value - parts.sum()) <= reach)


def _slack(parts: _Numbers) -> float:
    """How far the sum of rounded parts may be from their total. Whole numbers are exact."""
    step = _finest_place(parts)
    return step * math.sqrt(len(parts)) if step < 1 else 0


def _finest_place(numbers: _Numbers) -> float:
    return min(map(_last_place, numbers[-_SAMPLE:].tolist()), default=1)


def _last_place(value: float) -> float:
    """0.01 for 3.25, and 1 for any whole number."""
    if not math.isfinite(value):
        return 1
    digits, _, power = f"{value:.12e}".partition("e")
    return min(1.0, 10.0 ** (int(power) - len(digits.rstrip("0").partition(".")[2])))


def _common_step(numbers: list[float]) -> float:
    """10 for 70, 80 and 240: the coarsest grid that they all lie on."""
    unit = max(min(map(_last_place, numbers)), max(map(abs, numbers)) * 1e-13)
    return unit * math.gcd(*(round((number - numbers[0]) / unit) for number in numbers))
