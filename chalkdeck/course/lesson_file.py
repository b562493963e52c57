"""Reading course.yml and lesson files."""

import re
from collections.abc import Callable, Hashable
from contextlib import suppress
from json import detect_encoding
from typing import Any, NamedTuple

from chalkdeck.course.folder import CONTENT, lesson_name
from chalkdeck.course.foreign import notes_marker
from chalkdeck.course.settings import DEFAULTS, Settings
from chalkdeck.inputs import Inputs, Snapshot
from chalkdeck.problems import CourseError, Mistake, Place, Problem, error_at
from chalkdeck.text_files import decode

MAX_FILE_BYTES = 5_000_000
_OPENING = re.compile(r"\s*(?:<!--(?:(?!-->).)*-->\s*)*---+[^\S\n]*\n", re.S)
_CLOSING = re.compile(r"^(?:---+|\.\.\.)[^\S\n]*$\n?", re.M)
_SETTING = re.compile(r"""["']?[\w-]+["']?[ \t]*[:=]""")
_DASHES_FOR_HYPHENS = r"\s*+(-*+[–—][-–—]*+) *\n\s*+[\w-]+ *:"
_KEYS = Settings._fields
# For settings that are not valid YAML. A comment does not count.
_LOOKS_LIKE_A_DRAFT = r"(?im)^(?:[^\w#\n]*+|[^#\n]*[{,] *)draft\W++(?:true|yes)\b"


# Given a key and a way to compute its value, it may return the value of an earlier build.
Remember = Callable[[Hashable, Callable[[], Any]], Any]


class LessonFile(NamedTuple):
    path: str
    settings: Settings
    course: Settings
    body: str
    start: Place
    inputs: Inputs
    problems: list[Problem]
    notes_marker: str  # The pattern of a line that starts notes, if it has another tool's habits.

    @property
    def name(self) -> str:
        return lesson_name(self.path)


def read_text(snapshot: Snapshot, path: str, inputs: Inputs) -> str:
    try:
        data = snapshot.read(path, inputs)
    except OSError as error:
        raise error_at(Place(path), f"cannot be read: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise error_at(Place(path, 1), "this file is over the limit of 5 MB; split it")
    return _with_plain_line_breaks(decode(data, path))


def _with_plain_line_breaks(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _settings(
    text: str, start: Place, course: Settings | None, remember: Remember
) -> tuple[Settings, list[Problem]]:
    """A lesson's settings if `course` is given, and else the course's own."""
    inherited = course._replace(title="", subtitle="") if course else DEFAULTS

    def read() -> tuple[Settings, list[Problem]]:
        # Here, as a prose edit finds them remembered, and YAML takes 15 ms to load.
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
    """In doubt it is one: a slip in the settings must not publish a lesson."""
    if "draft" not in front_matter.lower():
        return False  # Without loading YAML.
    from chalkdeck.course.settings_file import read_settings

    try:
        settings, problems = read_settings(front_matter, Place(""), DEFAULTS, of_lesson=True)
    except CourseError:
        return bool(re.search(_LOOKS_LIKE_A_DRAFT, front_matter))
    return settings.draft or any(p.place == settings.places.get("draft") for p in problems)


def _holds_settings(text: str, *, is_closed: bool) -> bool:
    """A lesson may also open with a slide rule, so the first line after it decides."""
    lines = [line.strip() for line in text.split("\n")]
    if first := next((line for line in lines if line and line[0] != "#"), None):
        keys = tuple(f"{key} " for key in _KEYS)  # Its colon was forgotten.
        return bool(_SETTING.match(first)) or first.startswith(keys) or is_draft(text)
    # All are commented out. A heading would hardly be a key in lower case.
    return is_closed and any(
        line.lstrip("# ").partition(": ")[0] in _KEYS for line in lines if ": " in line
    )


def split_front_matter(text: str, path: str) -> tuple[str, Place, str, Place]:
    """The front matter and the body, each with the place where it starts."""
    top = Place(path, 1)
    if dashes := re.match(_DASHES_FOR_HYPHENS, text):
        message = "an editor has put a dash in this line; settings stand between two lines of ---"
        raise error_at(top.down(text.count("\n", 0, dashes.start(1))), message)
    if not (opening := _OPENING.match(text)):
        return "", top, text, top
    closing = _CLOSING.search(text, opening.end())
    front = text[opening.end() : closing.start() if closing else None]
    if not _holds_settings(front, is_closed=bool(closing)):
        return "", top, text, top
    start = top.down(opening[0].count("\n"))
    if not closing:
        raise error_at(start.down(-1), "the settings that start here need a closing --- line")
    return front, start, text[closing.end() :], start.down(front.count("\n") + 1)


def read_lesson_file(
    snapshot: Snapshot, path: str, course: Settings, inputs: Inputs, remember: Remember
) -> LessonFile:
    return _lesson_file(read_text(snapshot, path, inputs), path, course, inputs, remember)


def _lesson_file(
    text: str, path: str, course: Settings, inputs: Inputs, remember: Remember
) -> LessonFile:
    front, front_start, body, start = split_front_matter(text, path)
    try:
        settings, problems = _settings(front, front_start, course, remember)
    except CourseError as error:
        if not is_draft(front):
            raise
        # So that its public deck is withdrawn all the same.
        settings, problems = course._replace(draft=True), list(error.problems)
    if marker := notes_marker(front, body):
        settings = settings._replace(split="rules")
    return LessonFile(path, settings, course, _ended(body), start, inputs, problems, marker)


def lenient_lesson_file(snapshot: Snapshot, path: str) -> LessonFile | None:
    """What can be made of a lesson that cannot be built, to learn what it now keeps private."""
    try:
        data = snapshot.read(path, {})[:MAX_FILE_BYTES]
    except OSError:
        return None
    text = _with_plain_line_breaks(data.decode(detect_encoding(data), "replace"))
    with suppress(CourseError):
        return _lesson_file(text, path, DEFAULTS, {}, lambda _, read: read())
    is_released = re.search(r"(?im)^ *solutions\W+public\b", text)
    settings = DEFAULTS._replace(
        solutions="public" if is_released else "private",
        draft=bool(re.search(_LOOKS_LIKE_A_DRAFT, text.lstrip().partition("\n\n")[0])),
    )
    return LessonFile(path, settings, DEFAULTS, _ended(text), Place(path, 1), {}, [], "")


def read_included(
    snapshot: Snapshot, path: str, inputs: Inputs, including: Settings
) -> tuple[str, Place]:
    """The text of a file without its settings, and where that starts."""
    front, _, body, start = split_front_matter(read_text(snapshot, path, inputs), path)
    if is_draft(front) and not including.draft:
        raise Mistake(f"{path} is a draft, so only a draft can include it")
    return _ended(body), start


def _ended(text: str) -> str:
    return text.removesuffix("\n") + "\n"
