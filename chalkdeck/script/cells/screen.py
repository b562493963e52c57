"""What one cell shows, in order."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from matplotlib.figure import Figure

from chalkdeck.problems import error_at
from chalkdeck.script.api import Table
from chalkdeck.script.display import libraries, objects
from chalkdeck.script.display.steady import without_addresses
from chalkdeck.script.display.terminal import Terminal
from chalkdeck.script.jobs import Cell, Output
from chalkdeck.script.plots import plotting
from chalkdeck.script.tracking.recording import running_frames

MAX_FIGURES = 50


class Screen(io.TextIOBase):
    encoding = "utf-8"  # Some libraries ask, to choose between ASCII and box drawing.

    def __init__(self, cell: Cell) -> None:
        self.cell, self.place = cell, cell.place
        self._shown: list[Output] = []
        self._terminal = Terminal()
        self._clears_next = False

    @contextmanager
    def showing(self) -> Iterator[None]:
        """Takes all that the code within prints, displays and draws."""
        libraries.screen = self
        with redirect_stdout(self):
            try:
                yield
            except Exception as error:
                if not self.cell.may_fail:
                    raise
                self.add(Output("error", _headline(error)))
            self.draw_open_figures()

    def write(self, text: str) -> int:
        if self._clears_next:
            self.clear()
        self._terminal.write(text)
        return len(text)

    def shown(self) -> list[Output]:
        if printed := self._terminal.take():
            self._shown.append(printed)
        return self._shown

    def clear(self, wait: bool = False) -> None:
        """IPython's `clear_output`. With `wait`, it clears once there is more to show."""
        self._clears_next = wait
        if not wait:
            self._shown, self._terminal = [], Terminal()

    def display(self, *values: Any, raw: bool = False, clear: bool = False, **_: Any) -> None:
        if clear:
            self.clear()
        for value in values:
            if isinstance(value, Table):
                message = "a cell cannot show a Table; make it in a script, and show it with {{ }}"
                raise error_at(self.place, message)
            if isinstance(value, Figure):
                self._draw(value)
            elif value is not None and not _is_drawing(value):
                self._display(value, raw)

    def _display(self, value: Any, raw: bool) -> None:
        output = objects.bundle_output(value) if raw else objects.rich_output(value)
        if output:
            self.add(output)
        elif figure := objects.figure_of(value):
            self._draw(figure)
        elif hasattr(type(value), "_ipython_display_"):
            value._ipython_display_()
        else:
            self.add(objects.text_output(value))

    def add(self, output: Output) -> None:
        """A reused step replays its calls of this, of `write` and of `clear`."""
        if self._clears_next:
            self.clear()
        if output.kind == "text":
            self._terminal.start_line()
            self.write(f"{output.content}\n")
        elif output.kind == "unshowable":
            self.shown().append(output._replace(line=self._running_line()))
        else:
            self.shown().append(output)

    def _running_line(self) -> int:
        """Counted from the cell's start. Once its code has run, that is its last line."""
        lines = self.cell.source.split("\n")
        for frame in running_frames():
            if frame.f_code.co_name == "<module>" and frame.f_code.co_filename.replace(
                "\\", "/"
            ).endswith(self.place.file):
                return frame.f_lineno - self.place.line
        code = (n for n, line in enumerate(lines, 1) if line.strip()[:1] not in ("", "#"))
        return max(code, default=1)

    def draw_open_figures(self) -> None:
        pyplot = sys.modules.get("matplotlib.pyplot")
        for number in pyplot.get_fignums() if pyplot else ():
            self._draw(sys.modules["matplotlib.pyplot"].figure(number))

    def _draw(self, figure: Figure) -> None:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close(figure)
        if sum(output.kind == "figure" for output in self._shown) == MAX_FIGURES:
            raise error_at(self.place, f"this cell is past the limit of {MAX_FIGURES} figures")
        if len(figure.get_children()) > 1:
            try:
                self.add(Output("figure", plotting.as_svg(figure)))
            except Exception as error:  # No frame of the author's would tell the line.
                message = f"this cell's figure cannot be drawn: {str(error).strip()}"
                raise error_at(self.place, message) from None


def _is_drawing(value: object) -> bool:
    """Whether it is what a plotting call returns, which the figure itself stands for."""
    if isinstance(value, list | tuple):
        return any(map(_is_drawing, value))
    if isinstance(value, dict):  # As from boxplot.
        return any(map(_is_drawing, value.values()))
    if objects.is_a(value, "numpy", "ndarray") and value.dtype == object:  # type: ignore[attr-defined]
        return any(map(_is_drawing, value.flat))  # type: ignore[attr-defined]
    is_matplotlibs = type(value).__module__.startswith(("matplotlib", "mpl_toolkits"))
    return is_matplotlibs and not objects.is_a(value, "matplotlib.colors", "Colormap")


def _headline(error: Exception) -> str:
    """As a traceback ends. Its frames would name the author's folders."""
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    lines = [f"{type(error).__name__}: {message}".removesuffix(": ")]
    return without_addresses("\n".join([*lines, *getattr(error, "__notes__", ())]))
