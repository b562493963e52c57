"""A `{python}` cell and its `#|` options."""

import re
from functools import partial
from typing import Any

from chalkdeck.course.settings import CELL_SWITCHES
from chalkdeck.document.context import Context
from chalkdeck.document.nodes import Cell, Code
from chalkdeck.problems import CourseError, Place, Problem, did_you_mean

# Quarto's, with their defaults.
_OPTIONS: dict[str, Any] = {
    **dict.fromkeys(CELL_SWITCHES, True),
    **dict.fromkeys(("fig-alt", "fig-cap", "code-line-numbers"), ""),
}
_NEEDLESS = ("label", "warning", "message", "cache")  # Warnings go to the terminal anyway.
_COSMETIC = ("code-", "fig-", "tbl-", "layout", "output-location", "column", "classes")
_OPTION_LINES = r"(?:[ \t]*\n)*(?:# ?\|.*(?:\n|$))*"


def as_cell(code: Code, context: Context) -> Cell:
    head = found[0] if (found := re.match(_OPTION_LINES, code.source)) else ""
    options = _OPTIONS | context.settings.execute
    if head.strip():
        given, problems = context.memo(("cell", head), partial(_read_options, head))
        context.problems += (p._replace(place=code.place.down(1 + p.place.line)) for p in problems)
        options |= given
    steps = options["code-line-numbers"]
    steps = code.steps or ("" if isinstance(steps, bool) else str(steps))
    source = code.source[len(head) :]
    return Cell(source, "python", steps, options, head.count("\n"), place=code.place)


def _read_options(text: str) -> tuple[dict[str, Any], list[Problem]]:
    """The lines of its problems count from 0."""
    from chalkdeck import yaml_files  # Here, as most edits find the options remembered.

    try:
        given = yaml_files.load(re.sub(r"(?m)^# ?\| ?", "", text), Place("")) or {}
    except CourseError as error:
        return {}, list(error.problems)
    if not isinstance(given, dict):
        return {}, [Problem(Place(""), 'a cell\'s options are lines of the form "#| echo: false"')]
    problems = []
    for key, value in given.items():
        at = Place("", text.count("\n", 0, max(0, text.find(f"{key}:"))))
        if _OPTIONS.get(key) is True and not isinstance(value, bool):
            problems.append(Problem(at, f'{key} should be true or false, not "{value}"'))
        elif key not in _OPTIONS and key not in _NEEDLESS:
            is_cosmetic = str(key).startswith(_COSMETIC)
            hint = "" if is_cosmetic else did_you_mean(key, _OPTIONS, list_all=True)
            problems.append(Problem(at, f'a cell has no option "{key}"{hint}', "", is_cosmetic))
    return given if all(problem.warning for problem in problems) else {}, problems
