"""Letting a script start processes of its own, as Pool and joblib do."""

import multiprocessing
import sys
from multiprocessing.reduction import ForkingPickler
from types import FunctionType, ModuleType
from typing import Any


def allow(course_modules: list[ModuleType]) -> None:
    """A child would import the script to find a function, and so start children without end.

    So the course's functions are sent by value.
    """
    multiprocessing.set_start_method(None, force=True)  # The default, not the builder's choice.
    if sys.platform != "win32":
        _audit_spawning()

    def by_value(_: object, value: Any) -> Any:
        home = value.__module__ if isinstance(value, FunctionType) else None
        own = [module for module in course_modules if module.__name__ == home]
        if not own:
            return NotImplemented
        import cloudpickle

        cloudpickle.register_pickle_by_value(own[0])
        return cloudpickle.loads, (cloudpickle.dumps(value),)

    def before_a_child_starts(event: str, _: object) -> None:
        if event in ("_posixsubprocess.fork_exec", "_winapi.CreateProcess"):
            for name in ("cloudpickle", "joblib.externals.cloudpickle"):
                for module in course_modules if name in sys.modules else ():
                    sys.modules[name].register_pickle_by_value(module)

    ForkingPickler.reducer_override = by_value  # type: ignore[method-assign]
    sys.addaudithook(before_a_child_starts)


def _audit_spawning() -> None:
    """Python raises this event itself only from 3.14."""
    import _posixsubprocess

    start: Any = _posixsubprocess.fork_exec

    def audited(*arguments: Any) -> Any:
        sys.audit("_posixsubprocess.fork_exec")
        return start(*arguments)

    _posixsubprocess.fork_exec = audited
