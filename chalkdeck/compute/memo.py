"""Remembering the results of pure steps, such as typesetting a formula, between builds."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from chalkdeck.compute.cache import Cache, Owner

T = TypeVar("T")


class Memo:
    """Keeps only what the last build used, so it never outgrows its lesson."""

    def __init__(self, cache: Cache, kind: Owner, owner: str) -> None:
        self._cache, self._kind, self._owner = cache, kind, owner
        self._before: dict[Hashable, Any] = cache.get(kind, owner, "memo") or {}
        self._now: dict[Hashable, Any] = {}

    def __call__(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._now:
            self._now[key] = self._before[key] if key in self._before else compute()
        result: T = self._now[key]
        return result

    def save(self) -> None:
        if self._now.keys() != self._before.keys():
            self._cache.put(self._kind, self._owner, "memo", self._now)
