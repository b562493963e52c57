"""A worker's standard streams: no input, and output that cannot flood the terminal."""

import faulthandler
import io
import os
import signal
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NoReturn

from chalkdeck.problems import Mistake
from chalkdeck.script import jobs

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

MAX_LINES, MAX_BYTES = 1_000, 100_000
SOCKETS_VARIABLE = "CHALKDECK_SOCKETS"  # The temporary folder that the fork server listens in.
STOP_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


class Rationed(io.RawIOBase):
    """Passes the start of a script's output on, and drops the rest."""

    def __init__(self, descriptor: int, script: str) -> None:
        self.descriptor, self.script = descriptor, script
        self.lines, self.bytes = MAX_LINES, MAX_BYTES
        self.is_spent = self.in_line = False

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if data and not self.is_spent:
            start = bytes(data[: self.bytes])
            *whole, rest = start.split(b"\n", self.lines)
            self._show(start[: len(start) - len(rest)] if len(whole) == self.lines else start)
            self.lines, self.bytes = self.lines - len(whole), self.bytes - len(start)
            if len(start) < len(data) or (rest and not self.lines):
                self.is_spent = True
                self.end_line()
                notice = f"{self.script} prints more than is shown here; write it to a file\n"
                self._show(notice.encode(errors="replace"))
        return len(data)

    def end_line(self) -> None:
        """So that the build's next message starts a line, where an editor looks for its place."""
        self._show(b"\n" * self.in_line)

    def _show(self, data: bytes) -> None:
        with suppress(OSError):  # Whoever read the build's output has gone.
            while data:
                self.in_line = not data.endswith(b"\n")
                data = data[os.write(self.descriptor, data) :]


class _NobodyTypes(Mistake, EOFError):
    pass


class _NoInput(io.TextIOWrapper):
    def readline(self, size: int | None = -1, /) -> NoReturn:
        raise _NobodyTypes(
            "a script cannot wait for input during a build; "
            "put the value in the script, or in a file in content/data/"
        )

    read = readline


def work(job: jobs.Job, results: "Connection", name: str, pipes: "list[Connection]") -> None:
    """Where a worker starts. The pipes are for its output, its errors and its stack."""
    os.dup2(nothing := os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdin = _NoInput(io.FileIO(nothing), "utf-8")
    if sys.platform == "win32":  # Its pipes cannot stand in for files.
        sys.stdout, sys.stderr = (
            io.TextIOWrapper(io.BufferedWriter(Rationed(n, name)), "utf-8", line_buffering=True)
            for n in (1, 2)
        )
    else:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        output, errors, stack = (pipe.fileno() for pipe in pipes)
        os.dup2(output, 1)
        os.dup2(errors, 2)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(line_buffering=True)  # What it printed before a hang is a clue.
        _show_stack_on_request(stack)
    _end_with_the_builder()
    jobs.work(job, results)


def _end_with_the_builder() -> None:
    if sys.platform != "win32":
        import fcntl
        from multiprocessing import parent_process

        os.setsid()  # So that cancelling ends whatever the script started too.
        if builder := parent_process():
            # Even if the builder is killed: its pipe closes, and the signal ends this group.
            fcntl.fcntl(builder.sentinel, fcntl.F_SETOWN, -os.getpid())
            fcntl.fcntl(builder.sentinel, fcntl.F_SETFL, os.O_ASYNC)


def _show_stack_on_request(pipe: int) -> None:
    """faulthandler answers even from within native code, where long computations are."""

    def introduce() -> None:
        with suppress(OSError):
            os.write(pipe, b"process %d\n" % os.getpid())

    if sys.platform != "win32":
        faulthandler.enable(pipe, all_threads=False)
        faulthandler.register(signal.SIGUSR2, pipe, all_threads=False)
        os.register_at_fork(after_in_child=introduce)
        introduce()
