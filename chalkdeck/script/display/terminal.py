"""Printed text as a terminal leaves it: with its colours, and with overwritten lines gone."""

import re
from itertools import groupby
from typing import NamedTuple

from chalkdeck.script.display.steady import without_addresses
from chalkdeck.script.jobs import Output, Styled

MAX_CHARACTERS = 20_000
_CONTROL = re.compile(
    r"\x1b\[(?P<numbers>[0-9;:?]*)(?P<command>[@-~])|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)"
    r"|[\x00-\x08\x0a-\x1f]"
)
_UNFINISHED = re.compile(r"\x1b(?:\[[0-9;:?]{0,40})?\Z")
_NAMES = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
# By its code, the part of the look that it sets, and to what.
_CODES: dict[int, tuple[str, str]] = {
    1: ("font-weight", "700"),
    3: ("font-style", "italic"),
    4: ("text-decoration", "underline"),
    22: ("font-weight", ""),
    23: ("font-style", ""),
    24: ("text-decoration", ""),
    39: ("color", ""),
    49: ("background", ""),
    **{
        first + number: (part, f"var(--{variable}-{name})")
        for number, name in enumerate(_NAMES)
        for part, variable, firsts in (
            ("color", "ansi", (30, 90)),
            ("background", "tint", (40, 100)),
        )
        for first in firsts
    },
}


class _Letter(NamedTuple):
    character: str
    style: str


class Terminal:
    def __init__(self) -> None:
        self._look: dict[str, str] = {}
        self._style = ""
        self._pending = ""  # The start of an escape sequence whose end is yet to be written.
        self._room = MAX_CHARACTERS
        self._lines: list[list[_Letter]] = [[]]
        self._row = self._column = 0
        self._is_cut = False

    def write(self, text: str) -> None:
        if self._room < 0:
            return
        text, self._pending = without_addresses(self._pending + text), ""
        if unfinished := _UNFINISHED.search(text):
            text, self._pending = text[: unfinished.start()], unfinished[0]
        done = 0
        for control in _CONTROL.finditer(text):
            self._put(text[done : control.start()])
            if self._room < 0:
                return
            self._obey(control)
            done = control.end()
        self._put(text[done:])

    def start_line(self) -> None:
        if self._lines[self._row]:
            self.write("\n")

    def take(self) -> Output | None:
        """What was written since the last call, without blank lines around it."""
        letters = [letter for line in self._lines for letter in (*line, _Letter("\n", ""))]
        whole = "".join(letter.character for letter in letters).rstrip()
        text = whole.lstrip("\n")
        styles, start = [], 0
        for style, run in groupby(letters[len(whole) - len(text) : len(whole)], lambda x: x.style):
            end = start + len(list(run))
            if style:
                styles.append(Styled(start, end, style))
            start = end
        if self._is_cut:
            text += "\n…"
        self._lines, self._row, self._column, self._is_cut = [[]], 0, 0, False
        return Output("text", text, styles=tuple(styles)) if text else None

    def _spend(self, characters: int) -> None:
        self._room -= characters
        self._is_cut = self._room < 0

    def _put(self, text: str) -> None:
        """Only what makes a line longer counts, so a progress bar may go on for ever."""
        if not text:
            return
        line, column = self._lines[self._row], self._column
        line += [_Letter(" ", "")] * (column - len(line))
        kept = text[: len(line) - column + self._room]
        self._spend(max(0, column + len(text) - len(line)))
        line[column : column + len(kept)] = [_Letter(letter, self._style) for letter in kept]
        self._column += len(kept)

    def _obey(self, control: re.Match[str]) -> None:
        numbers = [int(digits[:6] or 0) for digits in re.split("[;:?]", control["numbers"] or "")]
        match control["command"] or control[0]:
            case "\n":
                self._row, self._column = self._row + 1, 0
                if self._row == len(self._lines):
                    self._lines.append([])
                    self._spend(1)
            case "\r":
                self._column = 0
            case "\b":
                self._column = max(0, self._column - 1)
            case "A":  # Up, as nested progress bars go.
                self._row = max(0, self._row - max(1, numbers[0]))
            case "K" if numbers[0] != 1:  # Erases the rest of the line, or with 2 all of it.
                line, start = self._lines[self._row], 0 if numbers[0] else self._column
                self._room += len(line[start:])
                del line[start:]
            case "m":
                self._restyle(numbers)

    def _restyle(self, numbers: list[int]) -> None:
        codes = iter(numbers)
        for code in codes:
            if code == 0:
                self._look.clear()
            elif code in _CODES:
                part, value = _CODES[code]
                self._look[part] = value
            elif code in (38, 48):
                is_numbered = next(codes, 0) == 5
                given = [next(codes, 0) for _ in range(1 if is_numbered else 3)]
                if is_numbered and given[0] < 16:
                    value = _CODES[code - 8 + given[0] % 8][1]
                else:
                    value = "rgb({} {} {})".format(*(_rgb(given[0]) if is_numbered else given))
                self._look["color" if code == 38 else "background"] = value
        self._style = ";".join(f"{part}:{value}" for part, value in self._look.items() if value)


def _rgb(number: int) -> list[int]:
    """One of xterm's 256 colours: a cube of 6 × 6 × 6 from 16, and then greys."""
    if number >= 232:
        return [8 + 10 * (number - 232)] * 3
    levels = ((number - 16) // unit % 6 for unit in (36, 6, 1))
    return [55 + 40 * level if level else 0 for level in levels]
