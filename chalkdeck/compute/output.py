"""Showing what a script prints, without letting it flood the terminal."""

import codecs
from typing import TextIO

from chalkdeck.report import terminal

MAX_LINES, MAX_BYTES = 1_000, 100_000


class RationedOutput:
    """Passes the start of a script's output on, and drops the rest."""

    def __init__(self, stream: TextIO, script: str) -> None:
        self._stream, self._script = stream, script
        self._lines_left, self._bytes_left = MAX_LINES, MAX_BYTES
        self._is_spent = self._is_in_line = False
        # Shown as text, since Windows' console would take bytes for those of its code page.
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def write(self, data: bytes) -> None:
        if self._is_spent:
            return
        start = data[: self._bytes_left]
        *whole_lines, rest = start.split(b"\n", self._lines_left)
        self._lines_left -= len(whole_lines)
        self._bytes_left -= len(start)
        if not self._lines_left:
            start = start.removesuffix(rest)
        self._show(self._decoder.decode(start))
        if len(start) < len(data):
            self._is_spent = True
            self.end_line()
            self._show(f"{self._script} prints more than is shown here; write it to a file\n")

    def end_line(self) -> None:
        """So that the build's next message starts a line, where an editor looks for its place."""
        if self._is_in_line:
            self._show("\n")

    def _show(self, text: str) -> None:
        if text:
            self._is_in_line = not text.endswith("\n")
            terminal.show(text.replace("\r\n", "\n"), self._stream)
