"""Remembering the results of steps, such as typesetting a formula, between builds."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class Remembered(NamedTuple):
    value: Any
    parts: tuple[Hashable, ...] = ()  # The keys of the smaller steps that it took.


Entries = dict[Hashable, Remembered]


class Memo:
    """Keeps only what the last build used, so it never outgrows its lesson."""

    def __init__(self, before: Entries | None) -> None:
        self._before = before or {}
        self.entries: Entries = {}
        self._has_new = False
        self._parts: list[Hashable] = []

    @property
    def has_changed(self) -> bool:
        return self._has_new or len(self.entries) != len(self._before)

    def __call__(self, key: Hashable, compute: Callable[[], T]) -> T:
        """For a step whose result depends on its key alone."""
        if key in self.entries or key in self._before:
            self.keep(key)
        else:
            self.put(key, compute())
        value: T = self.entries[key].value
        return value

    def peek(self, key: Hashable) -> Any:
        entry = self.entries.get(key) or self._before.get(key)
        return entry and entry.value

    def keep(self, key: Hashable) -> None:
        """With its parts, which the next edit of that slide will need."""
        entry = self.entries[key] = self.entries.get(key) or self._before[key]
        self._parts.append(key)
        for part in entry.parts:
            if part not in self.entries:
                self.entries[part] = self._before[part]

    def put(self, key: Hashable, value: object, parts: list[Hashable] | None = None) -> None:
        self.entries[key] = Remembered(value, tuple(dict.fromkeys(parts or ())))
        self._parts.append(key)
        self._has_new = True

    @contextmanager
    def gathering(self) -> Iterator[list[Hashable]]:
        """Gives a list that gets the key of each step taken within."""
        outer, self._parts = self._parts, []
        try:
            yield self._parts
        finally:
            outer += self._parts
            self._parts = outer
