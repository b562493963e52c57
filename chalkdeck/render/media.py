"""What a lesson's addresses point to: figures, files to copy, and other lessons."""

import posixpath
import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote, unquote

from chalkdeck.course.folder import LESSON_SUFFIXES, Course, lesson_name
from chalkdeck.course.lesson import read_lesson
from chalkdeck.course.settings import Settings
from chalkdeck.inputs import Fact, digest
from chalkdeck.problems import CourseError, Mistake, did_you_mean
from chalkdeck.render import photos
from chalkdeck.render.addresses import MAIN, handout
from chalkdeck.render.sources import Sources
from chalkdeck.script.jobs import Drawing

MAX_BYTES = 100_000_000  # GitHub takes no larger file.
_ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]+:|//|#", re.I)


class FigureUse(NamedTuple):
    script: str
    drawing: Drawing
    description: str
    prefix: str  # Keeps its ids apart from those of every other figure on the page.


def is_remote(url: str) -> bool:
    return url.lower().startswith(("http://", "https://", "//"))


def figure_name(url: str, scripts: frozenset[str]) -> tuple[str, str]:
    script, _, name = url.removeprefix("figure:").strip().partition(".")
    if not name:
        raise Mistake(f'"{url}" should have the form figure:script.name')
    if script not in scripts:
        raise Mistake(f"there is no figures/{script}.py{did_you_mean(script, scripts)}")
    return script, name


class Media:
    """Resolves the addresses in one deck, and collects the files that they need."""

    def __init__(self, sources: Sources, course: Course) -> None:
        self.sources, self.course, self.lesson = sources, course, sources.lesson
        self.root = "../" * (self.lesson.name.count("/") + 1)
        self.files: dict[str, bytes] = {}
        self._copies: dict[tuple[str, bool], tuple[str, str]] = {}

    def file(self, url: str, written_in: str, *, is_shown: bool = True) -> tuple[str, str]:
        """The address of a file's copy, and the copy's path in the site (empty if none)."""
        if re.match(r"[a-z]:[\\/]|file:", url, re.I):
            raise Mistake(f'"{url}" is outside the course folder; copy it into content/')
        if _ELSEWHERE.match(url):
            return url, ""
        path, suffix = self._find(url, written_in)
        if path.lower().endswith(LESSON_SUFFIXES):
            raise Mistake(
                f"{path} is not a lesson, and its source, with any notes, is not published"
            )
        url, copy = self.copy(path, is_shown=is_shown)
        return url + suffix, copy

    def copy(self, path: str, *, is_shown: bool = False) -> tuple[str, str]:
        if (path, is_shown) not in self._copies:
            data = photos.for_publishing(
                path, self._read(path), self.sources.memo, may_shrink=is_shown
            )
            self._copies[path, is_shown] = self.add(posixpath.basename(path), data)
        return self._copies[path, is_shown]

    def add(self, name: str, data: bytes) -> tuple[str, str]:
        """The address and the path of a new file in the site."""
        # A plain name, since hosts differ over accents and leading underscores.
        path = f"assets/media/{digest(data)[:12]}-{re.sub(r'[^a-z0-9.]+', '-', name.lower())}"
        self.files[path] = data
        return self.root + quote(path), path

    def link(self, url: str, written_in: str) -> tuple[str, str, bool]:
        """As `file`, and whether the address is a draft's."""
        if not url or _ELSEWHERE.match(url):
            return url, "", False
        try:
            path, suffix = self._find(url, written_in)
        except Mistake:
            if url.endswith(".ipynb"):  # A lab's notebook goes by the name of its lesson.
                with suppress(Mistake):
                    path = self._find(f"{url.removesuffix('.ipynb')}.md", written_in)[0]
                    if (lab := self._settings_of(path)) and lab.kind == "lab":
                        return self.root + quote(handout(lesson_name(path), "ipynb")), "", lab.draft
            if re.match(r"[^#?]*(?:/|\.html)(?:[#?]|$)", url):
                return url, "", False  # A page of the built site, or one beside it.
            raise
        if path not in self.course.lessons.values():
            return *self.file(url, written_in, is_shown=False), False
        target = self._settings_of(path)
        anchor = re.sub("^#/?", "#" if target and target.kind == "lab" else "#/", suffix)
        page = f"{self.root}{quote(lesson_name(path))}/{MAIN}"
        return page + anchor, "", not target or target.draft

    def _settings_of(self, path: str) -> Settings | None:
        if path not in self.course.lessons.values():
            return None
        # An edit to that lesson's text should not build this one again.
        snapshot = self.sources.snapshot
        head = Fact("head", path)
        self.lesson.inputs[head] = snapshot.observe(head)
        with suppress(CourseError):
            return read_lesson(snapshot, path, self.lesson.course, {}, self.sources.memo).settings
        return None

    def _find(self, url: str, written_in: str) -> tuple[str, str]:
        with suppress(Mistake):
            return self.sources.find(url, written_in), ""
        name = re.split("[#?]", url)[0]
        return self.sources.find(unquote(name), written_in), url[len(name) :]

    def _read(self, path: str) -> bytes:
        snapshot = self.sources.snapshot
        try:
            if (snapshot.root / path).stat().st_size > MAX_BYTES:
                snapshot.observe(Fact("file", path))
                raise Mistake(f"{path} is over the limit of 100 MB")
            return snapshot.read(path, self.lesson.inputs)
        except OSError as error:
            raise Mistake(f"{path} cannot be read: {error.strerror}") from None
