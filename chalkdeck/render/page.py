"""What decks and the index page have in common, and the index page itself."""

import re
from typing import TYPE_CHECKING, Any, TypedDict

if TYPE_CHECKING:
    from chalkdeck.course.settings import Settings
    from chalkdeck.render.theme import Theme

# White space to a browser. The preview cuts a page here to find the slides that changed.
SLIDE_BREAK = "\n\f\n"


class Card(TypedDict):
    """What the site keeps of a lesson, so that it can list its last good deck. Text is HTML."""

    name: str
    title: str
    subtitle: str
    date: str
    order: float | None
    draft: bool
    public_solutions: bool


def page_context(theme: "Theme", root: str, course: "Settings", presenter: bool) -> dict[str, Any]:
    return {
        "root": root,
        "styles": [root + style for style in theme.styles],
        "scripts": [root + script for script in theme.scripts],
        "course": course,
        "presenter": presenter,
    }


def _position(card: Card) -> tuple[bool, float, list[int | str]]:
    """By `order`, then by name with week2 before week10."""
    parts = re.split(r"([0-9]+)", card["name"].casefold())
    natural = [int(part) if index % 2 else part for index, part in enumerate(parts)]
    return card["order"] is None, card["order"] or 0, natural


def render_index(theme: "Theme", course: "Settings", cards: list[Card], presenter: bool) -> bytes:
    context = page_context(theme, "", course, presenter)
    lessons = sorted(cards, key=_position)
    return theme.render("index.html", lessons=lessons, **context).encode("utf-8", "replace")
