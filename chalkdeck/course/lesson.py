"""Reading course.yml and lesson files."""

import re
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from chalkdeck.course.folder import CONTENT, lesson_name
from chalkdeck.course.pieces import MARKS
from chalkdeck.course.settings import DEFAULTS, Settings
from chalkdeck.inputs import Inputs, Snapshot
from chalkdeck.problems import CourseError, Place, Problem, error_at

MAX_FILE_BYTES = 5_000_000
_OPENING = re.compile(r"\s*(?:<!--(?:(?!-->).)*-->\s*)*---+[^\S\n]*\n", re.S)
_CLOSING = re.compile(r"^(?:---+|\.\.\.)[^\S\n]*$\n?", re.M)
# A lesson may also open with a slide rule, so the first line after it decides.
_FIRST_SETTING = re.compile(
    r"(?:[ \t]*(?:#.*)?\n)*[ \t]*"
    rf"(?:[\"']?[\w-]+[\"']?[ \t]*[:=]|(?:{'|'.join(Settings._fields)}) )"
)


# Given a key and a way to compute its value, it may return the value of an earlier build.
Remember = Callable[[Hashable, Callable[[], Any]], Any]


class Lesson(NamedTuple):
    path: str
    settings: Settings
    course: Settings
    body: str
    start: Place
    inputs: Inputs
    problems: list[Problem]

    @property
    def name(self) -> str:
        return lesson_name(self.path)


def read_text(snapshot: Snapshot, path: str, inputs: Inputs) -> str:
    try:
        data = snapshot.read(path, inputs)
        if len(data) > MAX_FILE_BYTES:
            raise error_at(Place(path, 1), "this file is over the limit of 5 MB; split it")
        text = data.decode("utf-8-sig")
    except OSError as error:
        raise error_at(Place(path), f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise error_at(Place(path, line), "this file is not UTF-8; save it as UTF-8") from None
    if "\0" in text:
        raise error_at(Place(path, 1), "this file is not UTF-8 text; save it as UTF-8")
    return MARKS.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def _settings(
    text: str, start: Place, course: Settings | None, remember: Remember
) -> tuple[Settings, list[Problem]]:
    """A lesson's if `course` is given. Remembered, so that a prose edit does not load YAML."""
    inherited = course._replace(title="", subtitle="") if course else DEFAULTS

    def read() -> tuple[Settings, list[Problem]]:
        from chalkdeck.course.settings_file import read_settings

        return read_settings(text, start, inherited, of_lesson=course is not None)

    settings, problems = remember(("settings", text, start, repr(inherited)), read)
    return settings, list(problems)


def read_course(snapshot: Snapshot, inputs: Inputs, remember: Remember) -> Settings:
    spellings = (f"{CONTENT}/course.yml", f"{CONTENT}/course.yaml")
    match [path for path in spellings if snapshot.is_file(path, inputs)]:
        case []:
            return DEFAULTS
        case [path]:
            text = read_text(snapshot, path, inputs)
            settings, problems = _settings(text, Place(path, 1), None, remember)
            if problems:
                raise CourseError(*problems)
            return settings
    raise error_at(Place(spellings[1], 1), "there is a course.yml too; keep one of them")


def is_draft(front_matter: str) -> bool:
    return bool(re.search(r"^\W*draft\W+(?:true|yes)\b", front_matter, re.M | re.I))


def split_front_matter(text: str, path: str) -> tuple[str, Place, str, Place]:
    """The front matter and the body, each with the place where it starts."""
    top = Place(path, 1)
    if not (opening := _OPENING.match(text)):
        return "", top, text, top
    closing = _CLOSING.search(text, opening.end())
    front = text[opening.end() : closing.start() if closing else None]
    if not (_FIRST_SETTING.match(front) or is_draft(front)):
        return "", top, text, top
    start = top.down(opening[0].count("\n"))
    if not closing:
        raise error_at(start.down(-1), "the settings that start here need a closing --- line")
    return front, start, text[closing.end() :], start.down(front.count("\n") + 1)


def read_lesson(
    snapshot: Snapshot, path: str, course: Settings, inputs: Inputs, remember: Remember
) -> Lesson:
    front, front_start, body, start = split_front_matter(read_text(snapshot, path, inputs), path)
    settings, problems = _settings(front, front_start, course, remember)
    return Lesson(path, settings, course, body, start, inputs, problems)
