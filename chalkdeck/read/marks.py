"""The marks that carry code, math and line numbers through Jinja and Markdown.

They are Unicode noncharacters, which are removed from an author's text.
"""

import pickle
import re
from hashlib import sha256
from typing import NamedTuple

from chalkdeck.document.nodes import Node, walk
from chalkdeck.problems import Place

INLINE, BLOCK, END = "\ufdd0", "\ufdd1", "\ufdd2"
MATH_OPEN, MATH_CLOSE, MATH_NEWLINE = "\ufdd3", "\ufdd4", "\ufdd5"
_ORIGIN, _ORIGIN_END = "\ufdd6", "\ufdd7"
SECTION_BREAK, CELL_BREAK = "\ufdd8", "\ufdd9"

MARKS = re.compile("[\ufdd0-\ufdd9\x02\x03]")  # The last two are Python-Markdown's own.
TOKEN = re.compile(f"([{INLINE}{BLOCK}])([0-9]+){END}")
ORIGIN = re.compile(f"{_ORIGIN}([0-9]+):(-?[0-9]+){_ORIGIN_END}")


class Line(NamedTuple):
    text: str
    place: Place


def _number(data: bytes) -> str:
    """In digits, which Jinja's filters leave as they are."""
    return str(int.from_bytes(sha256(data).digest()[:8]))


class Tokens:
    """Nodes that stand in a text as tokens. Equal nodes get equal tokens, in every build."""

    def __init__(self) -> None:
        self._nodes: dict[str, bytes] = {}
        self._files: dict[str, str] = {}

    def add(self, found: Node, kind: str = INLINE) -> str:
        data = pickle.dumps(found, pickle.HIGHEST_PROTOCOL)
        self._nodes[number := _number(data)] = data
        return f"{kind}{number}{END}"

    def node(self, token: re.Match[str], place: Place) -> Node:
        """A new one each time, as a loop may repeat a token."""
        found: Node = pickle.loads(self._nodes[token[2]])
        for part in walk(found):
            if not part.place.file:
                part.place = place
        return found

    def origin(self, place: Place) -> str:
        """A mark that carries a line's place through Jinja's loops and includes."""
        number = _number(ascii(place.file).encode())[:9]
        self._files[number] = place.file
        return f"{_ORIGIN}{number}:{place.line}{_ORIGIN_END}"

    def place(self, origin: re.Match[str]) -> Place:
        return Place(self._files[origin[1]], int(origin[2]))

    def lines(self, text: str, place: Place) -> list[Line]:
        """The lines of marked text. One without a mark has the place of the line before."""
        lines = []
        for line in text.split("\n"):
            if origin := ORIGIN.search(line):
                place, line = self.place(origin), ORIGIN.sub("", line)
            lines.append(Line(line, place))
        return lines

    def counted_from(self, start: Place, text: str) -> str:
        """The marked text in a form that stays the same when lines are added above `start`."""

        def relative(origin: re.Match[str]) -> str:
            place = self.place(origin)
            return self.origin(place.down(-start.line)) if place.file == start.file else origin[0]

        return ORIGIN.sub(relative, text)
