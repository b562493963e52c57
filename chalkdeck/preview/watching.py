"""Waiting for a save. Events only prompt a look: the build's own facts say what matters."""

import logging
import os
import threading
import time
from pathlib import Path

import watchfiles

from chalkdeck.build.builder import Builder
from chalkdeck.compute.cache import FOLDER as CACHE
from chalkdeck.inputs import FOLDER, MISSING, digest
from chalkdeck.publish.site import PRESENTER, PUBLIC

# Inputs outside the course, behind links or on network drives raise no event.
_LOOK_ANYWAY_SECONDS = 0.5
_LONGEST_SAVE_SECONDS = 0.25
_EVENTS_SETTLE_MS = 2
_NO_CONTENT = (MISSING, FOLDER, digest(b""))


class Interrupted(BaseException):
    """A save has outdated the build. Not an Exception, so that nothing takes it for a problem."""


class Watcher:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self._event = threading.Event()
        self._last_look = time.monotonic()
        threading.Thread(target=self._listen, args=(builder.root,), daemon=True).start()

    def _listen(self, root: Path) -> None:
        logging.getLogger("watchfiles").setLevel(logging.ERROR)
        ours = [root / name for name in (PUBLIC, PRESENTER, CACHE)]
        try:
            for _ in watchfiles.watch(
                root,
                watch_filter=watchfiles.DefaultFilter(ignore_paths=ours),
                step=_EVENTS_SETTLE_MS,
                debounce=50,
                ignore_permission_denied=True,
            ):
                self._event.set()
        except (OSError, RuntimeError) as error:
            print(f"Looking for changes twice a second, as the system cannot watch: {error}")

    def _is_outdated(self, *, mid_build: bool = False) -> bool:
        self._event.clear()
        self._last_look = time.monotonic()
        return self.builder.why_outdated(mid_build=mid_build) is not None

    def check_interrupt(self) -> None:
        due = self._event.is_set() or time.monotonic() - self._last_look > _LOOK_ANYWAY_SECONDS
        if due and self._is_outdated(mid_build=True):
            raise Interrupted

    def wait_for_change(self) -> None:
        # Until then, events may be the echo of files that a script has just written.
        quiet_from = time.monotonic() + _LONGEST_SAVE_SECONDS
        while not self._is_outdated():
            saved = self._event.wait(_LOOK_ANYWAY_SECONDS)
            if saved and self.builder.snapshot.has_unseen_reads and time.monotonic() > quiet_from:
                return  # It may be a file that a script reads unseen.

    def wait_for_save_to_end(self) -> None:
        """An editor may move a file away, or empty it, before it writes the new one."""
        deadline = time.monotonic() + _LONGEST_SAVE_SECONDS
        for fact, seen in self.builder.snapshot.seen.items():
            if fact.kind == "file" and seen not in _NO_CONTENT:
                path = f"{self.builder.root}/{fact.subject}"
                while not _size(path) and time.monotonic() < deadline:
                    time.sleep(0.002)


def _size(path: str) -> int:
    try:
        return os.stat(path).st_size
    except OSError:
        return 0
