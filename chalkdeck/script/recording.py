"""Recording what the author's code reads, as it reads it."""

import os
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from types import FrameType
from typing import Any

from chalkdeck.inputs import ENGINE, Fact, Inputs, Kind, Snapshot, merge
from chalkdeck.script import native

# Covered by the digest of the installation.
_LIBRARIES = tuple(
    os.path.join(spelling(folder), "")
    for folder in (
        str(ENGINE),
        sysconfig.get_path("stdlib"),
        *(path for path in sys.path if path.endswith(("-packages", "DLLs", "lib-dynload"))),
    )
    for spelling in (os.path.abspath, os.path.realpath)
)
_SYSTEM = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/lib/", "/usr/share/fonts/")
_STARTS_A_PROCESS = (
    *("subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn", "os.fork"),
    *("_winapi.CreateProcess", "_posixsubprocess.fork_exec"),
)
_UNSEEN = {
    **dict.fromkeys(_STARTS_A_PROCESS, "starts another process"),
    "socket.connect": "uses the network",
}

current: "Recorder | None" = None


def is_library(path: str) -> bool:
    return (
        path.startswith("<")
        or path.endswith((".pyx", ".pxd", ".pxi"))
        or os.path.join(path, "").startswith(_LIBRARIES)
    )


def _library_is_loading() -> bool:
    """Whether a library's import, and not the author's code, is doing this."""
    frame: FrameType | None = sys._getframe()
    while frame and is_library(frame.f_code.co_filename):
        if frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") != "__main__":
            return frame.f_code.co_filename != "<string>"
        frame = frame.f_back
    return False


def _altered_by_writing(subject: str) -> list[Fact]:
    folder = os.path.dirname(subject) or "."
    return [Fact("exists", subject), Fact("file", subject), Fact("list", folder)]


class Recorder:
    def __init__(self, root: Path, announce: Callable[[Fact, str | None], None]) -> None:
        self.root, self.announce = root, announce
        self.direct_imports: set[str] = set()
        self._inputs: Inputs = {}
        self._written: set[str] = set()
        self._appended: set[str] = set()  # A log is no input, until the script reads it too.
        self._made_outside: tuple[str, ...] = ()  # Temporary folders.
        self._unseen: str | None = None
        self._declared = False
        self._snapshot = Snapshot(root)
        self._thread = threading.local()

    @contextmanager
    def paused(self) -> Iterator[None]:
        before, self._thread.paused = getattr(self._thread, "paused", False), True
        try:
            yield
        finally:
            self._thread.paused = before

    @contextmanager
    def forgetting_bodies(self) -> Iterator[None]:
        """The figure bodies that run within are not inputs of what is drawn afterwards."""
        before = set(self._inputs)
        yield
        for fact in self._inputs.keys() - before:
            if fact.kind == "code" and fact.part:
                del self._inputs[fact]

    def subject(self, path: str) -> str:
        absolute = Path(os.path.abspath(path))
        inside = absolute.is_relative_to(self.root)
        return (absolute.relative_to(self.root) if inside else absolute).as_posix()

    def note(self, fact: Fact, digest: str | None = None) -> None:
        """Hashes before the read: if the author saves in between, the result is stale."""
        if fact.subject in self._appended:
            self.wrote(fact.subject)
        if fact not in self._inputs and (fact.kind == "list" or fact.subject not in self._written):
            with self.paused():
                self._inputs[fact] = digest or self._snapshot.look(fact)
                self.announce(fact, self._inputs[fact])

    def tracked(self, path: object) -> str | None:
        if getattr(self._thread, "paused", False) or not isinstance(
            path, str | bytes | os.PathLike
        ):
            return None
        absolute = os.path.abspath(os.fsdecode(path))
        # pymp- is where multiprocessing keeps its sockets.
        if is_library(absolute) or "__pycache__" in absolute or f"{os.sep}pymp-" in absolute:
            return None
        subject = self.subject(absolute)
        if os.path.isabs(subject) and (
            subject.startswith(_SYSTEM + self._made_outside) or _library_is_loading()
        ):
            return None
        return subject

    def saw(self, kind: Kind, path: object) -> None:
        if subject := self.tracked(path):
            self.note(Fact(kind, subject))

    def wrote(self, path: object) -> None:
        if (subject := self.tracked(path)) and subject not in self._written:
            self._written.add(subject)
            for fact in _altered_by_writing(subject):
                self.announce(fact, None)

    def declare(self, paths: Iterable[str | Path]) -> None:
        self._declared = True
        for path in paths:
            self.saw("file", path)
            for folder, _, files in os.walk(path):
                for name in files:
                    self.saw("file", os.path.join(folder, name))

    def inputs(self) -> Inputs:
        """All read so far. What the script wrote itself counts as it is now."""
        found = dict(self._inputs)
        with self.paused():
            for subject in sorted(self._written):
                for fact in _altered_by_writing(subject):
                    if fact.kind == "exists" or fact in found:
                        found[fact] = self._snapshot.look(fact)
        if not self._declared and (doubt := self._unseen or native.doubt(self.direct_imports)):
            reason = f"it {doubt}, whose reads cannot be seen; list its inputs with depends_on()"
            merge(found, {Fact("always", reason): ""})
        return found

    def start(self) -> None:
        global current
        current = self
        sys.addaudithook(self._audit)
        # Python raises no audit event for these.
        for name in ("stat", "lstat", "access"):
            self._watch(os, name, "exists" if name != "stat" else "file")
        for name in ("exists", "lexists", "isfile", "isdir"):
            self._watch(os.path, name, "exists")
        self._watch_environment()

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            path, _, flags = arguments
            if not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
                self.saw("file", path)
            if flags & (os.O_TRUNC | os.O_EXCL | os.O_RDWR):
                self.wrote(path)
            elif flags & os.O_APPEND and (subject := self.tracked(path)):
                self._appended.add(subject)
                if self._inputs.keys() & {Fact("file", subject), Fact("exists", subject)}:
                    self.wrote(path)
        elif event in ("os.listdir", "os.scandir"):
            self.saw("list", "." if arguments[0] is None else arguments[0])
        elif event == "os.mkdir":
            self._making_folder(arguments[0])
        elif event == "os.remove":
            self.wrote(arguments[0])
        elif event == "os.rename":
            self.wrote(arguments[1])
        elif event == "sqlite3.connect":
            database = os.fsdecode(arguments[0]).removeprefix("file:").partition("?")[0]
            for subject in filter(None, map(self.tracked, (database, f"{database}-wal"))):
                self.note(Fact("file", subject))
                # SQLite's writes cannot be seen, so a change must not cancel this run.
                self.announce(Fact("file", subject), None)
        elif event in _UNSEEN and not getattr(self._thread, "paused", False):
            self._unseen = self._unseen or (None if _library_is_loading() else _UNSEEN[event])

    def _making_folder(self, path: Any) -> None:
        subject = self.tracked(path)
        with self.paused():
            is_new = subject is not None and not os.path.isdir(path)
        if is_new and subject and os.path.isabs(subject):
            self._made_outside += (subject,)
        elif is_new:
            self.wrote(path)

    def _watch(self, module: object, name: str, kind: Kind) -> None:
        original = getattr(module, name)

        @wraps(original)
        def watched(path: Any, *args: Any, **kwargs: Any) -> Any:
            if kwargs.get("dir_fd") is None:
                self.saw(kind, path)
            return original(path, *args, **kwargs)

        setattr(module, name, watched)

    def _watch_environment(self) -> None:
        original = type(os.environ).__getitem__

        def watched(environment: Any, name: Any) -> Any:
            frame: FrameType | None = sys._getframe(1)
            while frame and frame.f_code.co_name in ("get", "getenv", "__contains__"):
                frame = frame.f_back
            if frame and isinstance(name, str) and not is_library(frame.f_code.co_filename):
                self.note(Fact("env", name))
            return original(environment, name)

        type(os.environ).__getitem__ = watched  # type: ignore[method-assign]
