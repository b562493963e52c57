"""Describing an exception by the author's own frames."""

import sys
import traceback

from chalkdeck.problems import CourseError, Mistake, Place, Problem
from chalkdeck.script.data import empty_cells
from chalkdeck.script.tracking.recording import Recorder, is_library

_MAX_FRAMES = 8


def describe(error: BaseException, fallback: Place, recorder: Recorder) -> Problem:
    with recorder.paused():
        frames = [
            f for f in traceback.extract_tb(error.__traceback__) if not is_library(f.filename)
        ]
    steps = [(Place(recorder.subject(f.filename), f.lineno or 1), f.line) for f in frames]
    place = steps[-1][0] if steps else fallback
    message = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, SyntaxError) and error.filename and not is_library(error.filename):
        place = Place(recorder.subject(error.filename), error.lineno or 1)
        message = f"{type(error).__name__}: {error.msg}"
        steps.append((place, (error.text or "").strip()))
    elif isinstance(error, CourseError):
        place, message = error.problems[0][:2]
    elif isinstance(error, Mistake):
        message = str(error)
    elif isinstance(error, SystemExit):
        message = f"the script stopped itself with exit({error.code!r})"
    elif isinstance(error, ModuleNotFoundError):
        is_listed = (
            sys.prefix == str(recorder.root / ".venv")
            and (recorder.root / "requirements.txt").exists()
        )
        where = (
            "add it to requirements.txt" if is_listed else "install it beside chalkdeck, with pip"
        )
        message += f"; {where}"
    message += "".join(f" ({note})" for note in getattr(error, "__notes__", ()))
    is_about_nan = not isinstance(error, CourseError) and empty_cells.may_come_of_nan(message)
    if is_about_nan and (cause := empty_cells.likely_cause()):
        # On the first line, as some libraries go on for a paragraph.
        headline, newline, rest = message.partition("\n")
        message = f"{headline.rstrip('.')}; {cause}{newline}{rest}"
    detail = "\n".join(f"{at}: {code}" for at, code in steps[-_MAX_FRAMES:])
    return Problem(place, message.replace(f"{recorder.root}/", ""), detail)
