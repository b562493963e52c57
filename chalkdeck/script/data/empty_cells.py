"""Tracing a NaN, or a library's complaint about one, to the empty cells of a script's data.

The files are looked at only once something has gone wrong, and however the script read them:
with `load`, pandas or numpy.
"""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from chalkdeck.problems import CourseError, Place
from chalkdeck.script.tracking import recording

_MAX_BYTES = 20_000_000
_MOST_NAMED = 3
_COMPLAINT = re.compile(
    r"\bnans?\b|\bNA(?:Type)?\b|finite|converge|singular|LinAlgError|missing (?:values|data)", re.I
)


def may_come_of_nan(message: str) -> bool:
    return bool(_COMPLAINT.search(message))


def likely_cause() -> str:
    """A clause about the empty cells in the CSV files read so far, or "" if they have none."""
    if not (recorder := recording.current):
        return ""
    files = (fact.subject for fact in recorder.inputs() if fact.kind == "file")
    paths = [path for path in files if path.lower().endswith((".csv", ".tsv"))]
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
    from chalkdeck.script.data import csv_columns, data_files

    gaps = []
    with suppress(OSError, CourseError):  # Another library may read what `load` would not.
        if Path(path).stat().st_size > _MAX_BYTES:
            return []
        text = Path(path).read_bytes().decode("utf-8-sig", "replace")
        for column in data_files.cut_into_columns(text, Place(path, 1)).columns:
            cells = zip(column.cells, column.lines, strict=True)
            lines = [line for cell, line in cells if csv_columns.is_missing(cell)]
            if 0 < len(lines) < len(column.cells) and csv_columns.holds_numbers(column):
                gap = f'{Place(path, lines[0])} has no number in the column "{column.header}"'
                gaps.append(f"{gap} (one of {len(lines)} such rows)" if len(lines) > 1 else gap)
    return gaps
