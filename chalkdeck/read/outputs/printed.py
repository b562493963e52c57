"""Text whose lines and columns matter, as nodes."""

from collections.abc import Iterable

from chalkdeck.document.nodes import Element, Node, Text, plain
from chalkdeck.script.jobs import Styled

_LONGEST_LINE, _MOST_LINES = 100, 15


def printed(text: str, styles: Iterable[Styled] = ()) -> Element:
    parts: list[Node] = []
    done = 0
    for start, end, css in styles:
        parts += [
            Text(text[done:start]),
            Element("span", {"style": css}, children=[Text(text[start:end])]),
        ]
        done = end
    return preformatted([*parts, Text(text[done:])])


def preformatted(parts: list[Node]) -> Element:
    block = Element("pre", {"class": "output"}, children=[Element("samp", children=parts)])
    lines = plain(parts).split("\n")
    # One long line would shrink them all. Shorter ones may be the rows of a table.
    if max(map(len, lines)) > _LONGEST_LINE:
        block.add_class("wraps")
    if len(lines) > _MOST_LINES:  # Such as a regression's summary, which is then set closer.
        block.add_class("long")
    return block
