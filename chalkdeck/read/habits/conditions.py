"""Quarto's `.content-visible` and `.content-hidden`, on a block, a span, code or a heading."""

import re

from chalkdeck.document.nodes import Attributes

CLASSES = ("content-visible", "content-hidden")
# A course has no profiles and no metadata, so what depends on them is kept back.
UNDECIDABLE = r"(?:when|unless)-(?:profile|meta)"
_FORMATS = ("revealjs", "html", "html:js")  # Quarto's names that match its own decks.


def is_left_out(attributes: Attributes) -> bool:
    classes = (attributes.get("class") or "").split()
    if not any(name in classes for name in CLASSES):
        return False
    if any(re.fullmatch(UNDECIDABLE, key) for key in attributes):
        return True
    when, unless = attributes.get("when-format"), attributes.get("unless-format")
    holds = (when is None or when in _FORMATS) and unless not in _FORMATS
    return holds if "content-hidden" in classes else not holds


def without_conditions(attributes: Attributes) -> Attributes:
    return {key: value for key, value in attributes.items() if not re.match("(when|unless)-", key)}
