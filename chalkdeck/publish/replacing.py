"""Putting files in their places, so that a reader never meets half of one."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath

from chalkdeck.inputs import digest

# Windows' errors for a file that is open elsewhere: access denied, sharing and lock violations.
_HELD = (5, 32, 33)
_PAUSES = (0.01, 0.03, 0.1, 0.2, 0.4)  # In seconds. A virus scanner or a browser lets go in these.


def unfinished(file: PurePath) -> PurePath:
    """Named by a digest, as the file's own name may be as long as a name can be."""
    return file.with_name(f".{digest(os.fsencode(file.name))[:12]}.chalkdeck-unfinished")


@contextmanager
def naming(file: Path) -> Iterator[None]:
    """A failed write names no file, or a temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(file)) from None


def when_free(file: Path, change: Callable[..., object], *arguments: PurePath) -> None:
    """Windows cannot replace, move or delete a file while another program has it open."""
    with naming(file):
        for pause in (0, *_PAUSES):
            if pause:
                time.sleep(pause)
            try:
                change(*arguments)
                return
            except PermissionError as error:
                if getattr(error, "winerror", None) not in _HELD:
                    raise
        reason = "another program has it open, or it is read-only; close it there and try again"
        raise OSError(errno.EACCES, reason)


def replace_all(files: dict[Path, bytes], make_way: Callable[[Path], None] | None = None) -> None:
    """No file takes its place until all are written: a disk may fill up on the way."""
    try:
        for file, data in files.items():
            with naming(file):
                file.parent.mkdir(parents=True, exist_ok=True)
                _write(unfinished(file), data)
        for file in files:
            if make_way:
                make_way(file)
            when_free(file, os.replace, unfinished(file), file)
    except BaseException:
        for file in files:
            with suppress(OSError):
                os.unlink(unfinished(file))
        raise


def _write(file: PurePath, data: bytes) -> None:
    with open(file, "wb") as stream:
        if sys.platform == "linux" and len(data) > 100_000:
            with suppress(OSError):  # With its room reserved, ext4 does not flush it at the rename.
                os.posix_fallocate(stream.fileno(), 0, len(data))
        stream.write(data)
