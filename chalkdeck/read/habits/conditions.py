"""Quarto's `.content-visible` and `.content-hidden`, on a block, a span, code or a heading."""

import re

from chalkdeck.document.nodes import Attributes

CLASSES = ("content-visible", "content-hidden")
# Quarto's formats that match its own decks, and the usual names of a profile for slides.
_THAT_HOLD = {
    "format": ("revealjs", "html", "html:js"),
    "profile": ("slides", "revealjs", "presentation"),
}
# Any other profile, like any metadata, may tell students from teachers. That content is kept back.
_OF_OUTPUTS = "|".join([*_THAT_HOLD["profile"], "web", "website", "html", "book", "pdf"])
UNDECIDABLE = rf"""(?:when|unless)-(?:meta|profile(?!=["']?(?:{_OF_OUTPUTS})(?![\w-])))"""


def is_left_out(attributes: Attributes) -> bool:
    classes = (attributes.get("class") or "").split()
    if not any(name in classes for name in CLASSES):
        return False
    if any(re.match(UNDECIDABLE, f"{key}={value}") for key, value in attributes.items()):
        return True
    holds = all(
        attributes.get(f"when-{subject}", names[0]) in names
        and attributes.get(f"unless-{subject}") not in names
        for subject, names in _THAT_HOLD.items()
    )
    return holds if "content-hidden" in classes else not holds


def without_conditions(attributes: Attributes) -> Attributes:
    return {key: value for key, value in attributes.items() if not re.match("(when|unless)-", key)}
