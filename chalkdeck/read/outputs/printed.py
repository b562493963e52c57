"""Text whose lines and columns matter, as nodes."""

from collections.abc import Iterable

from chalkdeck.document.nodes import Element, Node, Text, plain
from chalkdeck.script.jobs import Styled

_LONGEST_LINE = 100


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
    # One long line would shrink them all. Shorter ones may be the rows of a table.
    wraps = max(map(len, plain(parts).split("\n"))) > _LONGEST_LINE
    classes = "output wraps" if wraps else "output"
    return Element("pre", {"class": classes}, children=[Element("samp", children=parts)])
