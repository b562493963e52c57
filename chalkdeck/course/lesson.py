"""Reading course.yml and lesson files."""

import re
from dataclasses import dataclass

from chalkdeck.course.folder import CONTENT, lesson_name
from chalkdeck.course.pieces import MARKS
from chalkdeck.course.settings import LESSON_KEYS, Settings, read_course_settings, read_settings
from chalkdeck.inputs import Inputs, Snapshot
from chalkdeck.problems import Place, Problem, error_at

MAX_FILE_BYTES = 5_000_000
_OPENING = re.compile(r"\s*(?:<!--(?:(?!-->).)*-->\s*)*---+[ \t]*\n", re.S)
_CLOSING = re.compile(r"^(?:---+|\.\.\.)[ \t]*$\n?", re.M)
# A lesson may also open with a slide rule, so the first line after it decides.
_FIRST_SETTING = re.compile(
    rf"(?:[ \t]*(?:#.*)?\n)*[ \t]*(?:[\"']?[\w-]+[\"']?[ \t]*[:=]|(?:{'|'.join(LESSON_KEYS)}) )"
)


@dataclass
class Lesson:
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


def read_course(snapshot: Snapshot, inputs: Inputs) -> Settings:
    spellings = (f"{CONTENT}/course.yml", f"{CONTENT}/course.yaml")
    match [path for path in spellings if snapshot.is_file(path, inputs)]:
        case []:
            return Settings()
        case [path]:
            return read_course_settings(read_text(snapshot, path, inputs), path)
    raise error_at(Place(spellings[1], 1), "there is a course.yml too; keep one of them")


def split_front_matter(text: str, path: str) -> tuple[str, Place, str, Place]:
    """The front matter and the body, each with the place where it starts."""
    top = Place(path, 1)
    if not (opening := _OPENING.match(text)):
        return "", top, text, top
    closing = _CLOSING.search(text, opening.end())
    front = text[opening.end() : closing.start() if closing else None]
    if not _FIRST_SETTING.match(front):
        return "", top, text, top
    start = top.down(opening[0].count("\n"))
    if not closing:
        raise error_at(start.down(-1), "the settings that start here need a closing --- line")
    return front, start, text[closing.end() :], start.down(front.count("\n") + 1)


def read_lesson(snapshot: Snapshot, path: str, course: Settings, course_inputs: Inputs) -> Lesson:
    inputs = dict(course_inputs)
    front, front_start, body, start = split_front_matter(read_text(snapshot, path, inputs), path)
    settings, problems = read_settings(front, front_start, LESSON_KEYS, course.for_lessons())
    return Lesson(path, settings, course, body, start, inputs, problems)
