"""`widget("live-fit", data)`: a place on a slide for a course's own JavaScript."""

import json
import math
from typing import Any

from chalkdeck.course.folder import TEMPLATES
from chalkdeck.document.context import Context
from chalkdeck.document.nodes import Attributes, Figure, Widget
from chalkdeck.problems import Mistake, did_you_mean
from chalkdeck.read.values.value_text import usable
from chalkdeck.values import LibraryObject, Record, Skipped, TableData

FOLDER = f"{TEMPLATES}/widgets"


def widget_of(context: Context, name: Any, data: Any, description: str) -> Figure:
    if not isinstance(usable(name), str) or not name.replace("-", "_").isidentifier():
        raise Mistake('widget takes a name in quotes, as in widget("live-fit", script.data)')
    path = f"{FOLDER}/{name}.js"
    if not context.snapshot.is_file(path, context.inputs):
        known = (file.removesuffix(".js") for file in context.snapshot.names(FOLDER))
        raise Mistake(f"there is no {path}{did_you_mean(name, known)}")
    attributes: Attributes = {
        "class": "widget",
        "role": "group",
        "aria-label": description,
        "data-script": path,
        "data-values": json.dumps(_for_json(data), separators=(",", ":")),
        "data-decimal": context.settings.decimal,
        "data-prevent-swipe": None,
    }
    return Figure("figure", {"class": "figure"}, children=[Widget("div", attributes)])


def _for_json(value: Any) -> Any:
    value = usable(value)
    if isinstance(value, TableData):
        value = value.by_header()
    if type(value) is Record:  # Without its methods, and without libraries' objects.
        value = {
            k: v for k, v in value.fields.items() if not isinstance(v, Skipped | LibraryObject)
        }
    if isinstance(value, dict):
        return {str(key): _for_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_for_json(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, int | float | str | None):
        return value
    raise Mistake("a widget takes a script's value: numbers, text, lists, dicts or a Table")
