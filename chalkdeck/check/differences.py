"""Saying where the results of two runs first differ."""

import re
from html import unescape
from itertools import starmap, zip_longest
from typing import Any

from chalkdeck.script.jobs import Output
from chalkdeck.values import Record, Skipped, TableData, Unread

_BEFORE, _AFTER = 25, 20  # Characters to quote around the first that differs.


def difference_between(one: Any, other: Any, route: str = "") -> str | None:
    """The first, beyond the last digits of a float. `route` leads to these two, as in `.w[2]`."""
    if isinstance(one, Unread) or isinstance(other, Unread):
        return None  # The first run was for tags that have since been removed.
    if isinstance(one, Output) and isinstance(other, Output):
        return _between_outputs(one, other)
    ones, others = _parts(one), _parts(other)
    if ones is None or others is None:
        found = _between_texts(_text(one), _text(other))
    elif len(ones) != len(others):
        found = f"{len(ones)} items, then {len(others)}"
    elif list(ones) != list(others):
        found = _between_texts(" ".join(ones), " ".join(others))
    else:
        inner = [(ones[step], others[step], route + step) for step in ones]
        if isinstance(one, Record) and isinstance(other, Record) and one.output and other.output:
            inner.append((one.output, other.output, route))
        return next(filter(None, starmap(difference_between, inner)), None)
    return f"at {route}: {found}" if found and route else found


def _parts(value: Any) -> dict[str, Any] | None:
    """The parts of a value, by the key or the index that leads to each."""
    if isinstance(value, Record):
        return {f".{name}": field for name, field in value.fields.items()}
    if isinstance(value, TableData):
        value = {**value.by_header(), "its caption": value.caption}
    if isinstance(value, dict):
        return {f"[{key!r}]": item for key, item in value.items()}
    if isinstance(value, list | tuple):
        return {f"[{index}]": item for index, item in enumerate(value)}
    return None


def _text(value: Any) -> str:
    if isinstance(value, Skipped):
        return value.reason
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def _between_outputs(one: Output, other: Output) -> str | None:
    if one.content == other.content:
        return None
    is_markup = one.kind in ("html", "figure")
    words = _between_texts(_words(one.content), _words(other.content)) if is_markup else None
    if one.kind in ("figure", "image"):
        return f"in its {one.kind}: {words}" if words else f"in its {one.kind}"
    return words or _between_texts(one.content, other.content)


def _words(markup: str) -> str:
    return " ".join(unescape(re.sub(r"(?is)<style\b.*?</style>|<[^<>]*>", " ", markup)).split())


def _between_texts(one: str, other: str) -> str | None:
    if one == other:
        return None
    if all(len(text) <= _BEFORE + _AFTER and "\n" not in text for text in (one, other)):
        return f"{one}, then {other}"
    pairs = enumerate(zip_longest(one, other))
    at = next(index for index, (letter, its_twin) in pairs if letter != its_twin)
    line_start = one.rfind("\n", 0, at) + 1
    start = max(line_start, at - _BEFORE)
    first, second = (text[start : at + _AFTER].partition("\n")[0].strip() for text in (one, other))
    line = f"in line {one.count(chr(10), 0, at) + 1}: " if "\n" in one else ""
    return f'{line}"{first}", then "{second}"'
