"""Which lessons and scripts a course folder holds."""

import keyword
import re
import sys
from pathlib import Path
from typing import NamedTuple

from chalkdeck.inputs import Inputs, Snapshot
from chalkdeck.problems import Mistake, Place, Problem, error_at

CONTENT, FIGURES, TEMPLATES = "content", "figures", "templates"
LESSON_SUFFIXES = (".md", ".markdown")
_NOT_LESSONS = (".", "_", "~$")

# Standard modules that no library imports, so their names are free for scripts.
_IDLE_MODULES = {"antigravity", "chunk", "crypt", "mailbox", "sched", "this", "turtle", "wave"}
_ENGINE_MODULES = {
    *("chalkdeck", "cloudpickle", "contourpy", "cycler", "dateutil"),
    *("fontTools", "kiwisolver", "matplotlib", "mpl_toolkits", "numpy", "packaging", "PIL"),
    *("pyparsing", "six", "yaml"),
}
MODULES_IN_USE = (sys.stdlib_module_names - _IDLE_MODULES) | _ENGINE_MODULES
_LESSON_WORDS = {"claim", "listing", "true", "false", "none", "loop", "self"}


class Course(NamedTuple):
    lessons: dict[str, str]  # Name in the site: path of the source.
    scripts: frozenset[str]
    problems: list[Problem]


def script_path(name: str) -> str:
    return f"{FIGURES}/{name}.py"


def lesson_name(path: str) -> str:
    return path.removeprefix(f"{CONTENT}/").rpartition(".")[0]


def is_lesson(path: str) -> bool:
    folder, *names = path.split("/")
    is_hidden = any(name.startswith(_NOT_LESSONS) for name in names)
    return folder == CONTENT and not is_hidden and path.lower().endswith(LESSON_SUFFIXES)


def refuse_outside(snapshot: Snapshot, path: str, inputs: Inputs) -> None:
    """For a file that would be published. Scripts may read through any link."""
    if snapshot.leads_out(path, inputs):
        raise Mistake(
            f"a symbolic link takes {path} outside the course folder, "
            "so it is not published; put a copy in the link's place"
        )


def require_course(root: Path) -> None:
    if not (root / CONTENT).is_dir():
        raise error_at(
            Place(CONTENT), f"no such folder in {root}; a course keeps its lessons there"
        )


def survey(snapshot: Snapshot) -> Course:
    problems = []
    lessons: dict[str, str] = {}
    by_folded_name: dict[str, str] = {}
    for path in snapshot.files_under(CONTENT, skip=_NOT_LESSONS):
        if path.endswith(".qmd"):
            problems.append(Problem(Place(path), "to build this, rename it to .md", warning=True))
        elif is_lesson(path):
            name = lesson_name(path)
            if (twin := by_folded_name.setdefault(name.casefold(), path)) == path:
                lessons[name] = path
            else:
                problems.append(Problem(Place(path), f"its deck would replace that of {twin}"))
    scripts = set()
    for file in snapshot.names(FIGURES):
        if file.endswith(".py") and not file.startswith("."):
            if refusal := _refuse_script_name(file[:-3]):
                problems.append(Problem(Place(f"{FIGURES}/{file}", 1), refusal))
            else:
                scripts.add(file[:-3])
    return Course(lessons, frozenset(scripts), problems)


def _refuse_script_name(name: str) -> str | None:
    if name in MODULES_IN_USE:
        return f'this name hides the Python module "{name}"; rename it to my_{name}.py'
    if name.isidentifier() and not keyword.iskeyword(name) and name not in _LESSON_WORDS:
        return None
    better = re.sub(r"\W+", "_", name).strip("_")
    if better == name or not better.isidentifier():
        better = f"my_{better}"
    return f'a lesson cannot spell the name "{name}"; rename it to {better}.py'
