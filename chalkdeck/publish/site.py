"""An output folder, and the list of the files in it that are ours."""

import json
import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from chalkdeck.course.folder import CONTENT, FIGURES, TEMPLATES
from chalkdeck.inputs import MISSING, Settled, digest, file_digest
from chalkdeck.problems import Place, Problem, error_at
from chalkdeck.render.page import Card

PUBLIC, PRESENTER = "slides", "presenter"
# It lives with the site, so a withdrawn lesson vanishes even after the cache was deleted.
LIST = ".chalkdeck-files"
_OUR_PAGE = b'<meta name="generator" content="chalkdeck">'


class Entry(NamedTuple):
    """The files of a lesson, the index or the theme, with their digests."""

    files: dict[str, str]
    card: Card | None = None
    private: bool = False

    @classmethod
    def of(
        cls, files: dict[str, bytes], card: Card | None = None, private: bool = False
    ) -> "Entry":
        return cls({path: digest(data) for path, data in files.items()}, card, private)


class Site:
    def __init__(self, root: Path, name: str, settled: Settled | None = None) -> None:
        self.name, self.folder = name, root / name
        self.settled = {} if settled is None else settled
        self.entries: dict[str, Entry] = {}
        self._ours: set[str] = set()
        self._digests: dict[str, str] = {}
        self._changed = False
        real = self.folder.resolve()
        for other in {CONTENT, FIGURES, TEMPLATES, PUBLIC, PRESENTER} - {name}:
            theirs = (root / other).resolve()
            if real.is_relative_to(theirs) or theirs.is_relative_to(real):
                raise error_at(
                    Place(name), f"this output folder overlaps {other}/; remove the link"
                )
        self._read_list()

    def _read_list(self) -> None:
        """One entry a line. If a build was cut short, an owner may have two: the last holds."""
        try:
            lines = (self.folder / LIST).read_bytes().splitlines()
        except OSError:
            return
        for line in lines:
            with suppress(ValueError, TypeError, AttributeError):
                owner, files, card, private = json.loads(line)
                if all(map(_is_inside, files.keys())) and (
                    not card or card.keys() == Card.__required_keys__
                ):
                    self.entries[owner] = Entry(files, card, private)
                    self._ours.update(files)
        self._changed = len(lines) != len(self.entries)

    def owns(self, path: str) -> bool:
        return path in self._ours

    def _on_disk(self, path: str) -> str:
        if path not in self._digests:
            self._digests[path] = file_digest(f"{self.folder}/{path}", self.settled)
        return self._digests[path]

    def why_not_holding(self, owner: str, entry: Entry | None) -> str | None:
        if self.entries.get(owner) != entry:
            return f"{self.name}/ does not have it"
        for path, expected in entry.files.items() if entry else ():
            if (found := self._on_disk(path)) != expected:
                return f"{self.name}/{path} was {'removed' if found == MISSING else 'edited'}"
        return None

    def _is_our_page(self, path: str) -> bool:
        file = self.folder / path
        return file.is_file() and _OUR_PAGE in file.read_bytes()

    def recover(self, lessons: Collection[str]) -> list[Problem]:
        """If the list was lost, claims the lessons' decks again, and names any others."""
        if self.entries:
            return []
        strays = []
        for file in sorted(self.folder.glob("*/**/index.html")):
            path = file.relative_to(self.folder).as_posix()
            if not self._is_our_page(path):
                continue
            if (name := path.rpartition("/")[0]) in lessons:
                self.entries[name], self._changed = Entry({path: self._on_disk(path)}), True
                self._ours.add(path)
            else:
                message = "no lesson makes this deck; delete it if it should not be published"
                strays.append(Problem(Place(f"{self.name}/{path}"), message, warning=True))
        return strays

    def check_room(self, entry: Entry) -> None:
        for path, new in entry.files.items():
            is_free = path in self._ours or self._on_disk(path) in (MISSING, new)
            if not is_free and not self._is_our_page(path):
                message = "chalkdeck did not write this, and will not replace it; move it away"
                raise error_at(Place(f"{self.name}/{path}"), message)

    def write(self, owner: str, entry: Entry, files: dict[str, bytes]) -> None:
        self.check_room(entry)
        self.folder.mkdir(exist_ok=True)
        if not self._ours.issuperset(files):
            # Listed before it is written, so that an interrupted build leaves no orphan.
            with open(self.folder / LIST, "ab") as listing:
                listing.write(_line(owner, entry))
            self._ours.update(files)
        for path, data in files.items():
            if self._on_disk(path) != entry.files[path]:
                _replace(self.folder / path, data)
                self._digests[path] = entry.files[path]
        self._changed |= self.entries.get(owner) != entry
        self.entries[owner] = entry

    def withdraw(self, *owners: str) -> None:
        if [self.entries.pop(owner) for owner in owners if owner in self.entries]:
            self._changed = True
            self.settle()

    def settle(self) -> None:
        """Deletes our files that no entry has any more, and rewrites the list."""
        if not self._changed:
            return
        wanted = {path for entry in self.entries.values() for path in entry.files}
        for path in self._ours - wanted:
            self._delete(path)
        self._ours, self._changed = wanted, False
        if self.entries:
            _replace(
                self.folder / LIST, b"".join(_line(*item) for item in sorted(self.entries.items()))
            )
        else:
            self._delete(LIST)
            with suppress(OSError):
                self.folder.rmdir()

    def _delete(self, path: str) -> None:
        file = self.folder / path
        if file.is_file() and file.parent.resolve().is_relative_to(self.folder.resolve()):
            file.unlink()
        self._digests.pop(path, None)
        with suppress(OSError):  # It stops at the first folder that is not empty.
            for folder in PurePosixPath(path).parents[:-1]:
                (self.folder / folder).rmdir()


def _is_inside(path: str) -> bool:
    parts = path.replace("\\", "/").split("/")
    return ".." not in parts and "" not in parts and not os.path.splitdrive(path)[0]


def _line(owner: str, entry: Entry) -> bytes:
    return json.dumps([owner, *entry], sort_keys=True).encode() + b"\n"


def _replace(file: Path, data: bytes) -> None:
    """A browser, or a build that is cut short, never meets half a file."""
    file.parent.mkdir(parents=True, exist_ok=True)
    unfinished = file.with_name(f".{file.name}.chalkdeck-unfinished")
    try:
        unfinished.write_bytes(data)
        unfinished.replace(file)
    finally:
        unfinished.unlink(missing_ok=True)
