"""Images, figures and widgets that have no description."""

from collections.abc import Iterator

from chalkdeck.check.lessons import CheckedLesson
from chalkdeck.document.nodes import Image, Plot, Widget, body_of, plain, walk
from chalkdeck.problems import Problem

_SILENT_ROLES = ("none", "presentation")
_LACKS = "has no alt text; describe it"


def undescribed(lesson: CheckedLesson) -> Iterator[Problem]:
    for part in (part for slide in lesson.slides.values() for part in walk(slide)):
        if isinstance(part, Widget) and not (part.attributes["aria-label"] or "").strip():
            yield Problem(part.place, f"this widget {_LACKS} after its data")
        elif not isinstance(part, Image) or plain(body_of(part)).strip():
            continue
        elif isinstance(part, Plot) and not part.drawing:
            yield Problem(part.place, f'this cell\'s figure {_LACKS} after "#| fig-alt:"')
        elif "decorative" not in part.classes and part.attributes.get("role") not in _SILENT_ROLES:
            cure = "between ![ and ], or put {.decorative} after it"
            yield Problem(part.place, f"{part.typed[:60]} {_LACKS} {cure}")
