"""The folders in which a system keeps its own files, such as fonts and time zones.

They are no inputs of a script, and a notebook does not carry them: each computer has its own.
"""

import zoneinfo
from collections.abc import Mapping
from contextlib import suppress
from pathlib import PurePosixPath, PureWindowsPath

_UNIX = ("/dev", "/etc", "/usr/lib", "{HOME}/.fonts")
_FOLDERS = {
    "linux": (
        *_UNIX,
        *("/proc", "/sys", "/usr/lib64", "/usr/share/fonts", "/usr/local/share/fonts"),
        "{HOME}/.local/share/fonts",
    ),
    "darwin": (
        *_UNIX,
        *("/private/etc", "/var/db/timezone", "/private/var/db/timezone"),
        *("/System/Library", "/Library/Fonts", "{HOME}/Library/Fonts"),
    ),
    "win32": ("{SYSTEMROOT}/Fonts", "{SYSTEMROOT}/System32", "{LOCALAPPDATA}/Microsoft/Windows"),
}


class SystemFiles:
    """An absolute path is `in` this if it lies in one of the platform's own folders."""

    def __init__(self, platform: str, environment: Mapping[str, str]) -> None:
        self._path = PureWindowsPath if platform == "win32" else PurePosixPath
        self._folders = set(map(self._path, zoneinfo.TZPATH))
        for folder in _FOLDERS.get(platform, _FOLDERS["linux"]):
            with suppress(KeyError):
                self._folders.add(self._path(folder.format_map(environment)))

    def __contains__(self, path: str) -> bool:
        return not self._folders.isdisjoint((self._path(path), *self._path(path).parents))
