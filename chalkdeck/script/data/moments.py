"""Dates, times, durations and pandas' spans, spelled as their libraries spell them."""

import datetime
import sys
from typing import Any

import numpy as np

from chalkdeck.values import Moment

KINDS = (datetime.date, datetime.time, datetime.timedelta, np.datetime64, np.timedelta64)
_EPOCH = datetime.datetime(1970, 1, 1)


def moment(value: Any) -> Moment | None:
    """One of KINDS, which pandas' own types extend. None stands for NaT."""
    if value != value:
        return None
    if isinstance(value, np.datetime64 | np.timedelta64):
        return _from_numpy(value)
    return Moment.at(_seconds(value), str(value).removesuffix(" 00:00:00"))


def column(cells: Any) -> list[Moment | None]:
    """A pandas array, all of whose rows pandas spells to the same precision."""
    values = [None if gap else cell for cell, gap in zip(cells, cells.isna(), strict=True)]
    # Through an Index of pandas' own, since Arrow would spell a duration as a bare number.
    texts = sys.modules["pandas"].Index(values).astype(str)
    return [
        None if value is None else Moment.at(_seconds(value), text)
        for value, text in zip(values, texts, strict=True)
    ]


def span(value: Any) -> Moment:
    """A Period or an Interval. It sorts by where it starts."""
    if hasattr(value, "ordinal"):
        return Moment.at(value.ordinal, str(value))
    start = _seconds(value.left) if isinstance(value.left, KINDS) else float(value.left)
    return Moment.at(start, str(value))


def _from_numpy(value: Any) -> Moment | None:
    unit = np.datetime_data(value.dtype)[0]
    if isinstance(value, np.timedelta64) and unit in ("Y", "M", "generic"):
        return Moment.at(float(value.astype(float)), str(value))  # These have no length in seconds.
    in_microseconds = value.astype(f"{value.dtype.kind}8[us]")
    if in_microseconds == value and isinstance(item := in_microseconds.item(), KINDS):
        return moment(item)
    # Finer than Python's own types, or beyond their years.
    return Moment.at(float(in_microseconds.astype(float)) / 1e6, str(value).replace("T", " "))


def _seconds(value: Any) -> float:
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(_EPOCH, value)
    elif not isinstance(value, datetime.datetime):
        value = datetime.datetime.combine(value, datetime.time())
    epoch = _EPOCH if value.utcoffset() is None else _EPOCH.replace(tzinfo=datetime.UTC)
    return float((value - epoch).total_seconds())
