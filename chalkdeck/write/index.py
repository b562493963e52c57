"""The home page, which lists the lessons."""

import re
from collections.abc import Collection
from urllib.parse import quote

from chalkdeck.course.addresses import MAIN, PAGE, colab_url, handout
from chalkdeck.course.settings import Settings
from chalkdeck.course.words import words_for
from chalkdeck.publish.cards import Card, Listed
from chalkdeck.write.asset_lists import INDEX
from chalkdeck.write.theme import Theme


def _position(card: Card) -> tuple[bool, float, list[int | str]]:
    """By `order`, then by name with week2 before week10."""
    parts = re.split(r"([0-9]+)", card["name"].casefold())
    natural = [int(part) if index % 2 else part for index, part in enumerate(parts)]
    return card["order"] is None, card["order"] or 0, natural


def _links(name: str, files: Collection[str], course: Settings) -> dict[str, str]:
    """The links to a lesson's files, by the key of each one's label."""
    is_lab = handout(name, "ipynb") in files
    paths = (
        {"page": f"{name}/{MAIN}"}
        if is_lab
        else {"slides": f"{name}/{MAIN}", "page": f"{name}/{PAGE}"}
    )
    paths |= {"pdf": handout(name, "pdf"), "notebook": handout(name, "ipynb")}
    links = {word: quote(path) for word, path in paths.items() if path in files}
    return links | ({"colab": url} if is_lab and (url := colab_url(course, name)) else {})


def write_index(
    theme: Theme, course: Settings, listed: list[Listed], presenter: bool
) -> dict[str, bytes]:
    links, files = theme.links(theme.with_own(INDEX, (".css",)), "")
    lessons = [
        {**card, "links": _links(card["name"], own, course)}
        for card, own in sorted(listed, key=lambda lesson: _position(lesson.card))
    ]
    words = words_for(course.lang, course.words)
    page = theme.render(
        "index.html",
        lessons=lessons,
        course=course,
        presenter=presenter,
        words=words,
        address=None,
        **links,
    )
    html = page.encode(errors="replace")
    return files | theme.files_named_in(html) | {MAIN: html}
