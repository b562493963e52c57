"""The settings of libraries whose state cannot be compared whole, as for isolating figures.

They keep it in native code, or among caches and counters that change at every call.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any


def _sympy(sympy: Any) -> object:
    return (
        vars(sympy.core.parameters.global_parameters),
        sympy.assumptions.global_assumptions,
        sympy.printing.printer.Printer._global_settings,
        import_module("sympy.core.random").rng.getstate(),
        _mpmath(sys.modules["mpmath"]),
    )


def _mpmath(mpmath: Any) -> object:
    return mpmath.mp.prec, mpmath.mp.pretty


def _h5py(h5py: Any) -> object:
    settings = h5py.get_config()
    return settings.complex_names, settings.bool_names, settings.track_order


def _torch(torch: Any) -> object:
    return (
        torch.get_default_dtype(),
        torch.is_grad_enabled(),
        torch._tensor_str.PRINT_OPTS,
    )


SETTINGS: dict[str, Callable[[Any], object]] = {
    "h5py": _h5py,
    "joblib": lambda joblib: vars(joblib.parallel._backend),
    "mpmath": _mpmath,
    "networkx": lambda networkx: networkx.config,
    "polars": lambda polars: polars.Config.state(),
    "sympy": _sympy,
    "torch": _torch,
}


def current_settings(libraries: set[str]) -> str | None:
    """Of those libraries, as text to compare. None if this version keeps them elsewhere."""
    loaded = sorted(libraries & SETTINGS.keys() & sys.modules.keys())
    try:
        return repr([SETTINGS[name](sys.modules[name]) for name in loaded])
    except (AttributeError, ImportError):
        return None
