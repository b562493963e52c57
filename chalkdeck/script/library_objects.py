"""Which of the libraries' objects in a script are worth reading and showing.

A fitted model has a hundred attributes, and some take longer than the fit. So only those that a
tag of some lesson mentions are read. That no tag mentions the others is an input of the script.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cached_property
from io import StringIO
from typing import Any

from chalkdeck.inputs import NONE_MENTIONED, Fact, Snapshot
from chalkdeck.script.determinism import Generators
from chalkdeck.script.display import objects
from chalkdeck.script.jobs import Output
from chalkdeck.script.tracking.recording import Recorder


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


@contextmanager
def unnoticed() -> Iterator[None]:
    """The script's figures and messages must be the same whatever the lessons mention."""
    generators = Generators.now()
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(StringIO()):
            yield
    finally:
        generators.restore()


def output_of(value: Any) -> Output:
    with unnoticed():
        if output := objects.rich_output(value):
            return output
        if not (figure := objects.figure_of(value)):
            return objects.text_output(value)
        from chalkdeck.script.plots import plotting  # Here, as it loads matplotlib.

        return Output("figure", plotting.as_svg(figure), png=plotting.as_png(figure))
