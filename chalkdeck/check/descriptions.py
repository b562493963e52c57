"""Images, figures and widgets that have no description."""

from collections.abc import Iterator

from chalkdeck.check.lessons import CheckedLesson
from chalkdeck.document.nodes import (
    Cell,
    Chart,
    EmbeddedImage,
    Image,
    Node,
    Plot,
    Widget,
    body_of,
    find,
    plain,
    walk,
)
from chalkdeck.problems import Problem

_SILENT_ROLES = ("none", "presentation")
_LACKS = "has no alt text; describe it"


def _cure(part: Node, in_cells: set[Node]) -> str:
    return 'after "#| fig-alt:"' if part in in_cells else 'with the filter alt("…")'


def undescribed(lesson: CheckedLesson) -> Iterator[Problem]:
    cells = (cell for slide in lesson.slides.values() for cell in find(slide, Cell))
    in_cells = {part for cell in cells for part in walk(cell)}
    for part in (part for slide in lesson.slides.values() for part in walk(slide)):
        if isinstance(part, Chart) and not (part.attributes["aria-label"] or "").strip():
            yield Problem(part.place, f"this chart {_LACKS} {_cure(part, in_cells)}")
        elif isinstance(part, Widget) and not (part.attributes["aria-label"] or "").strip():
            yield Problem(part.place, f"this widget {_LACKS} after its data")
        elif not isinstance(part, Image) or plain(body_of(part)).strip():
            continue
        elif isinstance(part, EmbeddedImage) or (isinstance(part, Plot) and not part.drawing):
            whose = "cell's " if part in in_cells else ""
            yield Problem(part.place, f"this {whose}figure {_LACKS} {_cure(part, in_cells)}")
        elif "decorative" not in part.classes and part.attributes.get("role") not in _SILENT_ROLES:
            cure = "between ![ and ], or put {.decorative} after it"
            yield Problem(part.place, f"{part.typed[:60]} {_LACKS} {cure}")
