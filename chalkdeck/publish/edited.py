"""Keeping an output file that someone has changed, such as an annotated PDF."""

import errno
import os
import time
from itertools import count
from pathlib import Path

from chalkdeck.publish.replacing import when_free

EDITED = "edited-outputs"


def set_aside(root: Path, path: str) -> str:
    """Moves a file of the course's out of its site, and returns its new path."""
    minute = time.strftime("%Y-%m-%d-%H%M")
    names = (f"{minute}-{number}" if number > 1 else minute for number in count(1))
    folders = (root / EDITED / name for name in names)
    folder = next(folder for folder in folders if not os.path.lexists(folder / path))
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    # It may hold notes, and a course's own .gitignore need not know of this folder.
    (folder / ".gitignore").write_bytes(b"*\n")
    when_free(root / path, _move, root / path, folder / path)
    return (folder / path).relative_to(root).as_posix()


def _move(source: Path, target: Path) -> None:
    """shutil.move alone would copy a file that Windows holds, and then fail to delete it."""
    try:
        os.rename(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        import shutil

        shutil.move(source, target)
