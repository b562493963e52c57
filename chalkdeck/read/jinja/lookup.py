"""What `students.fit.w` means in a lesson."""

import math
import pickle
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from jinja2 import StrictUndefined, Undefined

from chalkdeck.problems import did_you_mean
from chalkdeck.read.marks import MARKS
from chalkdeck.script.jobs import Values
from chalkdeck.values import (
    Array,
    Labelled,
    Labels,
    LibraryObject,
    Record,
    Skipped,
    TableData,
    nan_cause,
)

_DICT_METHODS = ("items", "keys", "values", "get")
_INDEXERS = {"loc": True, "at": True, "iloc": False, "iat": False}  # Whether each takes labels.
_MOST_SUGGESTED = 200  # Labels to look for a near miss among. A loop may miss at every row.
_NOT_A_VALUE = "is a method, which a lesson cannot call; compute it in the script"


class Script:
    """A script in a lesson's hands. It is not run until one of its values is asked for."""

    def __init__(self, name: str, run: Callable[[str], Values]) -> None:
        self.name, self._run = name, run
        self._loaded: dict[str, Any] = {}

    def names(self) -> dict[str, bytes]:
        return self._run(self.name).pickled  # Each time, as each slide keeps its own inputs.

    def value(self, name: str) -> Any:
        pickled = self.names()[name]
        if name not in self._loaded:
            self._loaded[name] = pickle.loads(pickled)
        return self._loaded[name]


class _Indexer(NamedTuple):
    """The `loc` or `iloc` of a table or a Series."""

    holder: TableData | Labelled
    by_label: bool

    def pick(self, key: Any) -> Any:
        holder = self.holder
        if self.by_label and key in holder.row_labels:
            return holder.at(holder.row_labels.position(key))
        if isinstance(holder, TableData) and isinstance(key, tuple) and len(key) == 2:
            row, column = key
            if not self.by_label and isinstance(column, int):
                column = holder.headers[holder.label_columns :][column]
            return _Indexer(holder.column(column), self.by_label).pick(row)
        return holder.at(holder.row_labels.position(key) if self.by_label else key)


class Lookup:
    def __init__(self) -> None:
        # The route to each object, for messages. Holding the object keeps its id its own.
        self._routes: dict[int, tuple[str, object]] = {}
        self.asked: dict[tuple[str, str], None] = {}  # Scripts and their names, for the ledger.

    def member(self, holder: Any, key: Any) -> Any:
        if isinstance(holder, Undefined) or isinstance(key, Undefined):
            return holder if isinstance(holder, Undefined) else key
        known = self._routes.get(id(holder), ("this value",))[0]
        owner = holder.name if isinstance(holder, Script) else known
        route = f"{owner}.{key}" if isinstance(key, str) else f"{owner}[{key}]"
        if isinstance(holder, Script):
            self.asked[holder.name, str(key)] = None
        try:
            value = _member(holder, key)
        except (LookupError, AttributeError, TypeError):
            return StrictUndefined(hint=_absence(holder, key, owner))
        if isinstance(value, Skipped):
            return StrictUndefined(hint=f"{route} {value.reason}")
        if isinstance(value, float) and math.isnan(value):
            cause = nan_cause(value) or ", as comes of an empty cell or 0/0"
            return StrictUndefined(hint=f"{route} is NaN (not a number){cause}")
        # Not a slice, as a loop may make a new copy at each turn, and all would be kept.
        if isinstance(value, Record | TableData | dict | list | tuple) and not _is_slice(key):
            self._routes[id(value)] = route, value
        return value


def _is_slice(key: Any) -> bool:
    return any(map(_is_slice, key)) if isinstance(key, tuple) else isinstance(key, slice)


def _member(holder: Any, key: Any) -> Any:
    if isinstance(holder, Script):
        return holder.value(key)
    if isinstance(holder, Record):
        return holder.fields[key] if isinstance(key, str) else holder.items[key]  # type: ignore[index]
    if isinstance(holder, _Indexer):
        return holder.pick(key)
    if isinstance(holder, TableData):
        return _table_member(holder, key)
    if isinstance(holder, Labelled):
        if not isinstance(key, str) or key in holder.row_labels:
            return holder[key]
        if key in _INDEXERS:
            return _Indexer(holder, _INDEXERS[key])
        if key in ("index", "items", "keys", "values"):
            return holder.row_labels if key == "index" else getattr(holder, key)
    if isinstance(holder, dict):
        # Keys win over methods.
        return getattr(holder, key) if key in _DICT_METHODS and key not in holder else holder[key]
    if isinstance(holder, str) and (MARKS.search(holder) or key in ("format", "format_map")):
        return Skipped("cannot be used here; use a filter such as fixed(n) on the value itself")
    if not isinstance(key, str):
        return holder[key]
    if isinstance(holder, list | tuple | int | float) and key not in ("shape", "size"):
        if key in ("mean", "sum", "min", "max", "std", "round", "tolist", "item"):
            return Skipped(_NOT_A_VALUE)
        if not hasattr(holder, "_fields"):
            raise KeyError(key)
    if key.startswith("_"):
        raise KeyError(key)
    return getattr(holder, key)  # Jinja's own objects, such as `loop`, and the methods of text.


def _table_member(table: TableData, key: Any) -> Any:
    """A column wins over an attribute of its name."""
    if key not in table.names:
        if key == "index":
            return table.row_labels
        if key == "columns":
            return Array(table.headers[table.label_columns :])
        if key == "shape":
            return len(table), len(table.columns) - table.label_columns
        if isinstance(key, str) and key in _INDEXERS:
            return _Indexer(table, _INDEXERS[key])
    return table.column(key)


def _absence(holder: Any, key: Any, owner: str) -> str:
    if holder is None:
        return f"{owner} is None, so it has no {key}"
    if isinstance(holder, _Indexer) and not holder.by_label:
        return f"{owner} has {len(holder.holder)} rows, counted from 0, and nothing at {key}"
    if isinstance(holder, _Indexer):
        return _no_label(holder.holder.row_labels, key, owner)
    if isinstance(holder, Labelled) and holder.labels is not None:
        return _no_label(holder.labels, key, owner)
    if isinstance(holder, list | tuple) and isinstance(key, int):
        return f"{owner} has {len(holder)} items, counted from 0, so there is no item {key}"
    if isinstance(holder, LibraryObject) and not isinstance(key, str):
        return f"a lesson cannot index {owner}, a library's object; do that in the script"
    if isinstance(holder, Array | TableData) and isinstance(key, str):
        hint = did_you_mean(key, _names(holder)) or "; compute it in the script"
    else:
        hint = did_you_mean(key, _names(holder))
    return f'{owner} has no value "{key}"{hint}'


def _no_label(labels: Labels, key: Any, owner: str) -> str:
    if isinstance(key, slice):
        key = key.stop if key.start is None or key.start in labels else key.start
    hint = did_you_mean(key, labels, list_all=True) if len(labels) <= _MOST_SUGGESTED else ""
    return f'{owner} has no label "{key}"{hint}'


def _names(holder: Any) -> Iterable[object]:
    if isinstance(holder, Script):
        return holder.names()
    if isinstance(holder, Record):
        return holder.fields
    if isinstance(holder, TableData):
        return holder.names
    return holder if isinstance(holder, dict) and len(holder) <= _MOST_SUGGESTED else ()
