"""Changes to files that are no lessons, any of which a script may read unseen."""

import os
import re
import threading
from collections.abc import Iterable
from pathlib import Path

from watchfiles import Change

from chalkdeck.course.folder import CONTENT, MARKDOWN_SUFFIXES
from chalkdeck.problems import NOTEBOOK_SUFFIX

_SUFFIXES = "|".join(map(re.escape, (*MARKDOWN_SUFFIXES, NOTEBOOK_SUFFIX)))
# A lesson, or an editor's copy of one, such as #a.md# or a.md.tmp42.
_LESSON = re.compile(rf"{CONTENT}/.*(?:{_SUFFIXES})\b[^/]*", re.I)


class OtherFiles:
    """A change while scripts run may be their own writing, which must not start another build."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = threading.Lock()
        self._saved: set[str] = set()
        self._echoes: set[str] = set()
        self._earlier_echoes: set[str] = set()
        self._added: set[str] = set()

    def add(self, changes: Iterable[tuple[Change, str]], *, may_be_echo: bool) -> None:
        with self._lock:
            for change, file in changes:
                path = Path(os.path.relpath(file, self._root)).as_posix()
                # Some systems also report the folder of a file that was saved.
                if _LESSON.fullmatch(path) or (change is Change.modified and os.path.isdir(file)):
                    continue
                (self._echoes if may_be_echo else self._saved).add(path)
                if change is Change.added:
                    self._added.add(path)

    def were_saved(self, written_by_scripts: set[str]) -> bool:
        with self._lock:
            return bool(self._lasting(self._saved - written_by_scripts))

    def take(self, written_by_scripts: set[str]) -> bool:
        """Whether any has changed since the last call. An echo that repeats is a script's own."""
        with self._lock:
            paths = (self._saved | (self._echoes - self._earlier_echoes)) - written_by_scripts
            changed = self._lasting(paths)
            self._earlier_echoes = self._echoes or self._earlier_echoes
            self._saved, self._echoes = set(), set()
            self._added = paths - changed  # Word that they went may be still to come.
            return bool(changed)

    def _lasting(self, paths: set[str]) -> set[str]:
        """Without temporary files, which came and went."""
        return {p for p in paths if p not in self._added or os.path.lexists(self._root / p)}
