"""Telling whether a figure left anything behind for the next, where no fork keeps them apart.

In doubt the answer is yes, which costs a new process and never a wrong figure.
"""

import contextvars
import functools
import gc
import locale
import os
import sys
from hashlib import sha256
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace
from typing import Any

import cloudpickle

from chalkdeck.script.determinism import Generators
from chalkdeck.script.worker.library_state import WATCHED, LibraryState

_CachedFunction: Any = type(functools.cache(int))


class StartingState:
    """The process as the script left it. `imports` are the modules that the course names."""

    def __init__(self, course_modules: list[ModuleType], imports: set[str]) -> None:
        self._modules, self._imports = course_modules, imports
        self._loaded = imports & sys.modules.keys()
        packages = {name.partition(".")[0] for name in self._loaded}
        libraries = packages - {module.__name__.partition(".")[0] for module in course_modules}
        self._empty_caches: list[Any] = []
        self._digest = None
        self._generators = Generators.now()
        # Another library may keep its state anywhere, as torch keeps its generator in native code.
        if libraries <= {"chalkdeck", "PIL", *WATCHED, *sys.stdlib_module_names}:
            _course_digest(course_modules, [])  # The first pickling adds __slotnames__ to classes.
            self._digest = _course_digest(course_modules, self._empty_caches)
            self._libraries = LibraryState()

    def holds(self) -> bool:
        """Puts back the shared generators and the empty caches. Is all then as it was?"""
        if self._digest is None or self._imports & sys.modules.keys() != self._loaded:
            return False
        self._generators.restore()
        for function in self._empty_caches:
            function.cache_clear()
        return self._libraries.is_unchanged() and _course_digest(self._modules, []) == self._digest


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    empty_caches: list[Any]

    def persistent_id(self, value: object) -> str | None:
        # By name: the course's own modules are in the digest already.
        if isinstance(value, ModuleType | ModuleSpec):
            return getattr(value, "__name__", "spec")
        if type(value).__name__ == "_lru_list_elem":  # Its key and result are pickled beside it.
            return "link"
        return None

    def reducer_override(self, value: Any) -> Any:
        if type(value) is _CachedFunction:  # Pickle would take its name, and not what it holds.
            if not value.cache_info().currsize:
                self.empty_caches.append(value)
            return list, (), None, iter(gc.get_referents(value))
        return super().reducer_override(value)


def _course_digest(modules: list[ModuleType], empty_caches: list[Any]) -> bytes | None:
    """A digest of the course's variables and the settings kept in native code, if they pickle.

    Adds the cached functions that hold nothing yet to `empty_caches`.
    """
    hasher = sha256()
    variables = [{k: v for k, v in vars(m).items() if not k.startswith("__")} for m in modules]
    # numpy's options and decimal's precision are context variables.
    context = sorted(repr(value) for value in contextvars.copy_context().values())
    try:
        pickler = _Pickler(SimpleNamespace(write=hasher.update), protocol=5)
        pickler.empty_caches = empty_caches
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        pickler.dump((variables, context, os.getcwd(), locale.setlocale(locale.LC_ALL)))
    except Exception:  # Anything may refuse to be pickled, in any way.
        return None
    return hasher.digest()
