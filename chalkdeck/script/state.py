"""Telling whether a figure changed its script's state, where there is no fork to isolate it."""

import random
from hashlib import sha256
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace

import cloudpickle
import numpy as np

_NAMED = (ModuleType, ModuleSpec)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def persistent_id(self, value: object) -> str | None:
        # By name: the course's own modules are in the digest already.
        return getattr(value, "__name__", "spec") if isinstance(value, _NAMED) else None


def script_state(modules: list[ModuleType]) -> bytes | None:
    """A digest of the course's modules and the random generators; None if there can be none."""
    hasher = sha256()
    names = [{k: v for k, v in vars(m).items() if not k.startswith("__")} for m in modules]
    seeds = np.random.bit_generator.randbits.__self__  # type: ignore[attr-defined]
    try:
        pickler = _Pickler(SimpleNamespace(write=hasher.update), protocol=5)
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        pickler.dump((names, random.getstate(), np.random.get_state(), seeds))
        pickler.dump((np.get_printoptions(), np.geterr()))
    except Exception:  # Anything may refuse to be pickled, in any way.
        return None
    return hasher.digest()
