"""reveal-md's `Notes:` and remark's `???`, after which the rest of a slide is notes."""

import re
from collections.abc import Iterator

from chalkdeck.course.foreign import NOTES_MARKERS
from chalkdeck.document.nodes import Node, Text
from chalkdeck.document.privacy import public_nodes
from chalkdeck.problems import Place, Problem
from chalkdeck.read.marks import ORIGIN, Line

_ANY_MARKER = "|".join(NOTES_MARKERS.values())


def as_blocks(text: str, marker: str, *, ends_at_steps: bool) -> str:
    """Marked text with a `::: notes` block from each marker to the next rule or remark's `--`."""
    dashes = 2 if ends_at_steps else 3
    notes = rf"(?ms)^(?:{marker})(?P<notes>.*?)(?=^-{{{dashes},}} *{ORIGIN.pattern}$|\Z)"
    return re.sub(notes, lambda found: f"::: notes {found['notes']}\n:::\n", text)


def doubtful_markers(lines: list[Line], root: Node) -> Iterator[Problem]:
    """In any other file, such a line may as well be meant for the slide."""
    short = (Line(text.strip(), place) for text, place in lines if len(text.strip()) < 7)
    markers = [line for line in short if line.text and re.fullmatch(_ANY_MARKER, line.text)]
    public = set(_public_lines(root)) if markers else set()
    for text, place in markers:
        if place in public:
            yield Problem(
                place,
                f'"{text}" starts speaker notes in other tools. If it does here, put them in '
                f'"::: notes"; to show it on the slide, write "**{text}**"',
            )


def _public_lines(root: Node) -> Iterator[Place]:
    for part in public_nodes(root, public_solutions=True):
        if isinstance(part, Text):
            yield from map(part.place.down, range(part.text.count("\n") + 1))
