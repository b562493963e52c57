"""What a site keeps of each lesson, for its home page."""

from typing import NamedTuple, TypedDict


class Card(TypedDict):
    """What the site keeps of a lesson, so that it can list its last good deck. Text is HTML."""

    name: str
    title: str
    subtitle: str
    date: str
    order: float | None
    draft: bool
    public_solutions: bool


class Listed(NamedTuple):
    card: Card
    files: list[str]  # Those in its own folder.
