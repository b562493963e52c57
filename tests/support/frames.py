"""Random pandas objects of many types, for a course's script and its test to make alike."""

import datetime
import random

import numpy as np
import pandas as pd

ROWS = 6


def _times(r, unit):
    steps = r.sample(range(1, 10**4), ROWS)
    return pd.Timestamp("2020-03-28") + pd.to_timedelta([0, *steps[1:]], unit=unit)


def _with_gap(r, cells):
    cells = list(cells)
    cells[r.randrange(1, ROWS)] = None
    return cells


def _integers(r, low=-50, high=50):
    return [low + offset for offset in r.sample(range(high - low), ROWS)]


def _decimals(r):
    return [number / 1000 for number in _integers(r, -(10**5), 10**5)]


def _words(r):
    return r.sample(["a", "b b", "<i>", "007", "é", "x_1", "NA", "2.50"], ROWS)


# Each makes a column of distinct values, so that it can be an index too.
KINDS = {
    "integers": _integers,
    "years": lambda r: _integers(r, 1990, 2030),
    "big": lambda r: np.array(_integers(r, 2**64 - 99, 2**64 - 1), dtype="uint64"),
    "huge": lambda r: np.array(_integers(r, 10**25, 10**25 + 99), dtype=object),
    "money": lambda r: [cents / 100 for cents in _integers(r, 10**6, 10**9)],
    "float32": lambda r: np.array(_decimals(r), dtype="float32"),
    "words": _words,
    "categories": lambda r: pd.Categorical(_words(r)),
    "numbered categories": lambda r: pd.Categorical(_integers(r, 2**60, 2**60 + 99)),
    "days": lambda r: _times(r, "D"),
    "hours": lambda r: _times(r, "h"),
    "milliseconds": lambda r: _times(r, "ms"),
    "nanoseconds": lambda r: _times(r, "ns"),
    "zoned": lambda r: _times(r, "s").tz_localize("UTC").tz_convert("Europe/Lisbon"),
    "durations": lambda r: _times(r, "ms") - pd.Timestamp("2020-03-28 00:00:02"),
    "whole days": lambda r: pd.to_timedelta(_integers(r, 1, 30), unit="D"),
    "dates": lambda r: [datetime.date(2027, 1, day) for day in _integers(r, 1, 30)],
    "periods": lambda r: pd.PeriodIndex.from_ordinals(_integers(r), freq=r.choice("MQD")),
    "intervals": lambda r: pd.IntervalIndex.from_breaks(np.arange(ROWS + 1) / 4),
    "bins": lambda r: pd.cut(np.arange(ROWS) * 10 + 5, np.arange(ROWS + 1) * 10),
}
WITH_GAPS_OR_REPEATS = {
    "truth": lambda r: [r.random() < 0.5 for _ in range(ROWS)],
    "floats": lambda r: np.array(_with_gap(r, _decimals(r)), dtype=float),
    "Int64": lambda r: pd.array(_with_gap(r, _integers(r, 2**60, 2**60 + 99)), "Int64"),
    "Float32": lambda r: pd.array(_with_gap(r, _decimals(r)), "Float32"),
    "boolean": lambda r: pd.array(_with_gap(r, [True, False] * 3), "boolean"),
    "string": lambda r: pd.array(_with_gap(r, _words(r)), "string"),
    "sparse": lambda r: pd.arrays.SparseArray([0.0, *_decimals(r)[1:]], fill_value=0.0),
    "gappy categories": lambda r: pd.Categorical(_with_gap(r, _integers(r))),
    "gappy times": lambda r: pd.DatetimeIndex(_with_gap(r, _times(r, "s"))),
    "arrow integers": lambda r: pd.array(
        _with_gap(r, _integers(r, 2**60, 2**60 + 99)), "int64[pyarrow]"
    ),
    "arrow float32": lambda r: pd.array(_with_gap(r, _decimals(r)), "float[pyarrow]"),
    "arrow times": lambda r: pd.array(_with_gap(r, _times(r, "ms")), "timestamp[ms][pyarrow]"),
    "arrow durations": lambda r: pd.array(
        _with_gap(r, KINDS["durations"](r)), "duration[ms][pyarrow]"
    ),
    "arrow dates": lambda r: pd.array(_with_gap(r, KINDS["dates"](r)), "date32[pyarrow]"),
}
COLUMN_KINDS = KINDS | WITH_GAPS_OR_REPEATS


def _index(r, number):
    def level(kind):
        return pd.Index(KINDS[kind](r), name=r.choice([None, "key", "c0"]))

    # In turn, so that a few frames cover every kind.
    first = level(list(KINDS)[number % len(KINDS)])
    shape = r.choice(["plain", "plain", "levels", "repeated", "counted"])
    if shape == "levels":
        return pd.MultiIndex.from_arrays([first, level(r.choice(list(KINDS))).rename("inner")])
    if shape == "repeated":
        return first[[0, 1, 1, 2, 0, 3]]
    return pd.RangeIndex(ROWS) if shape == "counted" else first


def frame(number):
    r = random.Random(number)
    kinds = [list(COLUMN_KINDS)[number % len(COLUMN_KINDS)], *r.sample(list(COLUMN_KINDS), 2)]
    made = pd.DataFrame({f"c{n}": COLUMN_KINDS[kind](r) for n, kind in enumerate(kinds)})
    made.index = _index(r, number)
    made.columns = r.choice(
        [
            made.columns,
            made.columns,
            pd.Index([2020, 2021, 0]),
            pd.Index(["same", "same", "other"]),
            pd.MultiIndex.from_tuples([("y", "mean"), ("y", "sd"), ("n", "")]),
        ]
    )
    return r.choice([made, made, made.iloc[[4, 1, 3]], made.iloc[2:], made.iloc[::-1]])
