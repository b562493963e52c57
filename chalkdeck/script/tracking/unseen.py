"""Reads that cannot be seen, and whether a call of depends_on() speaks for each of them."""

import sys
from types import CodeType
from typing import NamedTuple

from chalkdeck.script.tracking import native

# Code that imports nothing else cannot be what loaded a doubted package.
_ABOVE_SUSPICION = {"chalkdeck", "numpy", "matplotlib", *sys.stdlib_module_names}


class Scope(NamedTuple):
    """A whole file of the course, or one function in it."""

    file: str
    function: str | None = None


def _scope_of(code: CodeType) -> Scope:
    return Scope(code.co_filename, None if code.co_name == "<module>" else code.co_qualname)


class UnseenReads:
    """A declaration covers what is done while its scope is running, and nothing else.

    The script that is being run is running throughout.
    """

    def __init__(self, script: str) -> None:
        self._script = Scope(script)
        self._declared: set[Scope] = set()
        self._acts: dict[frozenset[Scope], str] = {}  # What was done, by the scopes running then.
        self._packages: dict[str, set[str]] = {}  # What each file imports.

    def imports(self, file: str, packages: set[str]) -> None:
        self._packages.setdefault(file, set()).update(packages)

    def declare(self, caller: CodeType) -> None:
        self._declared.add(_scope_of(caller))

    def add(self, act: str, stack: list[CodeType]) -> None:
        files = (Scope(code.co_filename) for code in stack)
        self._acts.setdefault(frozenset((*files, *map(_scope_of, stack))), act)

    def any_act(self, *, native_too: bool = True) -> str | None:
        """Something done unseen, declared or not, as in "starts another process"."""
        act = next(iter(self._acts.values()), None)
        return act or (self._native_act() if native_too else None)

    def undeclared_act(self) -> str | None:
        if self._script in self._declared:
            return None
        for running, act in self._acts.items():
            if running.isdisjoint(self._declared):
                return act
        # Native code reads at no moment that we can tell, so all who may call it must declare.
        suspects = {file for file, names in self._packages.items() if self._libraries(names)}
        if suspects and suspects <= {scope.file for scope in self._declared}:
            return None
        return self._native_act()

    def _libraries(self, packages: set[str]) -> set[str]:
        files = {name: getattr(sys.modules.get(name), "__file__", None) for name in packages}
        return {name for name in packages - _ABOVE_SUSPICION if files[name] not in self._packages}

    def _native_act(self) -> str | None:
        package = native.doubted_package(set().union(*self._packages.values()))
        return f"uses {package}" if package else None
