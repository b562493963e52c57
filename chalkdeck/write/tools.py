"""What every writer of one lesson has at hand."""

from typing import NamedTuple

from markupsafe import Markup

from chalkdeck.document.context import Context
from chalkdeck.read.math import Typesetter
from chalkdeck.write.theme import Theme


class Stage(NamedTuple):
    number: int
    id: str
    title: Markup
    question: Markup


class Tools(NamedTuple):
    context: Context
    theme: Theme
    typesetter: Typesetter
