"""Reading and showing the libraries' objects among a script's values.

A fitted model has a hundred attributes, and some take longer than the fit. So only those that a
tag of some lesson mentions are read. That no tag mentions the others is an input of the script.
"""

import inspect
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache, cached_property
from io import StringIO
from numbers import Real
from typing import Any

from chalkdeck.inputs import NONE_MENTIONED, Fact, Snapshot
from chalkdeck.script.determinism import Generators
from chalkdeck.script.display import objects
from chalkdeck.script.jobs import Output
from chalkdeck.script.tracking.recording import Recorder
from chalkdeck.values import UNREAD, Exact, LibraryObject, Skipped

# Under one name of a script. A forest has hundreds of trees, each with a diagram.
MAX_READ, MAX_SHOWN = 1_000, 50
IN_THE_SCRIPT = "compute what the slide shows in the script"
METHOD = Skipped(f"is a method, which a lesson cannot call; {IN_THE_SCRIPT}")


class Mentions:
    """Without a recorder, nothing is mentioned."""

    def __init__(self, recorder: Recorder | None = None) -> None:
        self._recorder = recorder
        self._absent: set[str] = set()

    @cached_property
    def _words(self) -> frozenset[str]:
        if not self._recorder:
            return frozenset()
        with self._recorder.paused():
            return Snapshot(self._recorder.root).mentions

    def _has(self, word: str) -> bool:
        if word not in self._words:
            self._absent.add(word)
        return word in self._words

    def uses(self, name: str) -> bool:
        return self._has(name) or self._has(f"{name}.")

    def may_show(self, name: str) -> bool:
        """Not if each tag only goes on to one of its attributes."""
        return self._has(name)

    def record(self) -> None:
        if self._recorder and self._absent:
            self._recorder.note(Fact("mentions", " ".join(sorted(self._absent))), NONE_MENTIONED)


class ObjectReader:
    """For all that one `name` of a script holds. `attribute` makes an attribute a plain value."""

    def __init__(self, mentions: Mentions, name: str, attribute: Callable[[Any, str], Any]) -> None:
        self._mentions, self._name, self._attribute = mentions, name, attribute
        self._read = self._shown = 0
        self._route: list[str] = []  # The attributes that led to the object in hand.
        self.last_named: tuple[str, object] = ("", None)  # The last value reached by a name.

    def symbolic(self, value: Any) -> Exact | LibraryObject | Skipped:
        is_wanted = isinstance(value, Real) or self._mentions.uses(self._name)
        if is_wanted and getattr(value, "is_number", False) and value.is_extended_real:
            exact = Exact(value)
            exact.output = _output_of(value)
            return exact
        return self.read(value)

    def read(self, value: Any) -> LibraryObject | Skipped:
        if not self._mentions.uses(self._name):
            return UNREAD
        self._read += 1
        if self._read > MAX_READ:
            return Skipped(f"is past the limit of {MAX_READ:,} objects under one name")
        output = self.output(value)
        names = (name for name in dir(value) if not name.startswith("_"))
        return LibraryObject({name: self._field(value, name) for name in names}, None, output)

    def _field(self, value: Any, name: str) -> Any:
        if is_method(value.__class__, name):
            return METHOD
        if name in self._route:  # A matrix's T has a T, and so on without end.
            return Skipped(f"goes through {name} twice; {IN_THE_SCRIPT}")
        if not self._mentions.uses(name):
            return UNREAD
        self._route.append(name)
        with _unnoticed():
            field = self._attribute(value, name)
        self._route.pop()
        return field

    def output(self, value: Any) -> Output | None:
        """Returns None if no lesson can show the value."""
        name, named = self.last_named
        if not self._mentions.uses(self._name):
            return None
        if named is value and not self._mentions.may_show(name):
            return None
        if not objects.is_symbolic(value):
            self._shown += 1
            if self._shown > MAX_SHOWN:
                limit = f"is past the limit of {MAX_SHOWN} objects to show under one name"
                return Output("unshowable", limit)
        try:
            return _output_of(value)
        except Exception as error:  # Only a lesson that shows it should fail.
            return objects.failure(error)


@cache
def is_method(kind: Any, name: str) -> bool:
    """Other descriptors, such as statsmodels' cached attributes, are values."""
    member = inspect.getattr_static(kind, name, None)
    return isinstance(member, classmethod) or (inspect.isroutine(member) and callable(member))


def shows_itself(value: Any) -> bool:
    return any(name.startswith("_repr_") for name in dir(type(value)))


@contextmanager
def _unnoticed() -> Iterator[None]:
    """The script's figures and messages must be the same whatever the lessons mention."""
    generators = Generators.now()
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(StringIO()):
            yield
    finally:
        generators.restore()


def _output_of(value: Any) -> Output:
    with _unnoticed():
        if output := objects.rich_output(value):
            return output
        if not (figure := objects.figure_of(value)):
            return objects.text_output(value)
        from chalkdeck.script.plots import plotting  # Here, as it loads matplotlib.

        return Output("figure", plotting.as_svg(figure), png=plotting.as_png(figure))
