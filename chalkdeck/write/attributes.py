"""The attributes of a start tag."""

from html import escape

from chalkdeck.document.nodes import Attributes


def attributes_html(attributes: Attributes) -> str:
    return "".join(
        f" {name}" if value is None else f' {name}="{escape(value)}"'
        for name, value in attributes.items()
    )
