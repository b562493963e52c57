"""Timing whole processes, and the edits between them."""

import itertools
import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

_edits = itertools.count(1)


def _usual_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


@dataclass
class Command:
    words: Sequence[str | Path]
    folder: Path
    environment: dict[str, str] = field(default_factory=dict)

    def start(self, output: int = subprocess.PIPE) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            self.words,
            cwd=self.folder,
            env=_usual_environment() | self.environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
        )

    def seconds(self) -> float:
        began = time.perf_counter()
        process = self.start()
        output = process.communicate()[0]
        if process.returncode:
            raise RuntimeError(f"{self.words} failed:\n{output.decode(errors='replace')}")
        return time.perf_counter() - began

    def peak_megabytes(self) -> float:
        """Of all its processes together, counting shared memory once where the system can."""
        process, peak = self.start(subprocess.DEVNULL), 0
        while process.poll() is None:
            with suppress(psutil.Error):
                usage = [member.memory_full_info() for member in _family(process.pid)]
                peak = max(peak, sum(getattr(memory, "pss", memory.rss) for memory in usage))
            time.sleep(0.05)
        if process.returncode:
            raise RuntimeError(f"{self.words} failed")
        return peak / 1e6

    @contextmanager
    def running(self) -> Iterator[None]:
        process = self.start(subprocess.DEVNULL)
        try:
            yield
        finally:
            for member in _family(process.pid):
                with suppress(psutil.Error):
                    member.terminate()
            process.wait()


def _family(pid: int) -> list[psutil.Process]:
    return [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]


def edit(file: Path, mark: str) -> str:
    """Gives a mark such as word0000 a number that it has never had, and returns it."""
    stem = mark.rstrip("0")
    new = f"{stem}{next(_edits):04}"
    text, count = re.subn(rf"{stem}\d{{4}}", new, file.read_text(encoding="utf-8"))
    if count != 1:
        raise RuntimeError(f"{file} should hold {mark} once")
    file.write_text(text, encoding="utf-8")
    return new


def median(measure: Callable[[], float], repeats: int) -> float:
    return statistics.median(measure() for _ in range(repeats))


def time_edit(command: Command, file: Path, mark: str, output: Path) -> float:
    """Edits and rebuilds. The time counts only if the edit reached a file of the output."""
    new = edit(file, mark).encode()
    seconds = command.seconds()
    built = (path for path in output.rglob("*") if path.suffix in (".html", ".svg", ".js"))
    if not any(new in path.read_bytes() for path in built):
        raise RuntimeError(f"the edit to {file} did not reach {output}")
    return seconds
