"""Tracing a NaN, or a library's complaint about one, to the empty cells of a script's data.

The files are looked at only once something has gone wrong, and however the script read them:
with `load`, pandas or numpy.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from chalkdeck.problems import CourseError, Place
from chalkdeck.script.tracking import recording

if TYPE_CHECKING:
    from chalkdeck.script.data.csv_columns import Column

_MAX_BYTES = 20_000_000
_MOST_NAMED = 3
_COMPLAINT = re.compile(
    r"\bnans?\b|\bNA(?:Type)?\b|finite|converge|singular|LinAlgError|missing (?:values|data)", re.I
)


def may_come_of_nan(message: str) -> bool:
    return bool(_COMPLAINT.search(message))


def likely_cause() -> str:
    """A clause about the empty cells in the tables read so far, or "" if they have none."""
    if not (recorder := recording.current):
        return ""
    files = (fact.subject for fact in recorder.inputs() if fact.kind == "file")
    paths = [path for path in files if path.lower().endswith((".csv", ".tsv", ".xlsx"))]
    with recorder.paused():
        gaps = [gap for path in sorted(paths) for gap in _gaps(path)]
    if not gaps:
        return ""
    named = ", and ".join(gaps[:_MOST_NAMED])
    if len(gaps) > _MOST_NAMED:
        named += f", as have {len(gaps) - _MOST_NAMED} more columns"
    return f"the cause may be that {named}"


@cache
def _gaps(path: str) -> list[str]:
    """The first in each column of numbers."""
    from chalkdeck.script.data import csv_columns

    gaps = []
    with suppress(OSError, CourseError):  # Another library may read what `load` would not.
        if Path(path).stat().st_size > _MAX_BYTES:
            return []
        for column in _columns(path):
            cells = zip(column.cells, column.lines, strict=True)
            lines = [line for cell, line in cells if csv_columns.is_missing(cell)]
            if 0 < len(lines) < len(column.cells) and csv_columns.holds_numbers(column):
                gap = f'{Place(path, lines[0])} has no number in the column "{column.header}"'
                gaps.append(f"{gap} (one of {len(lines)} such rows)" if len(lines) > 1 else gap)
    return gaps


def _columns(path: str) -> Iterator["Column"]:
    data, start = Path(path).read_bytes(), Place(path, 1)
    if path.lower().endswith(".xlsx"):
        from chalkdeck.script.data import workbooks

        for name in workbooks.sheet_names(data):
            with suppress(CourseError):  # A sheet of notes.
                yield from workbooks.read_sheet(data, start, name).columns
    else:
        from chalkdeck.script.data.data_files import cut_into_columns

        yield from cut_into_columns(data.decode("utf-8-sig", "replace"), start).columns
