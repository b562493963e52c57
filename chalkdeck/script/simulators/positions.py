"""Moving a drawn simulator to any position, as if `update` were called for the first time."""

import inspect
import itertools
import math
from collections.abc import Callable, Mapping
from typing import Any

from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from chalkdeck.problems import Mistake
from chalkdeck.script.api import Simulator
from chalkdeck.script.controls import Slider
from chalkdeck.script.determinism import seed_generators
from chalkdeck.script.export import plain
from chalkdeck.script.plots.layout import hold_layout
from chalkdeck.values import TableData

MAX_CELLS = 60
Position = tuple[int, ...]  # An index into each control's values.


class _Memory:
    """What adding an artist leaves behind in its axes: the next colour, and the data's extent."""

    def __init__(self, axes: Any) -> None:
        self.axes = axes
        self.cycles = axes._get_lines._prop_cycle, axes._get_patches_for_fill._prop_cycle
        self.colours = [cycle._idx for cycle in self.cycles]
        self.extent, self.was_empty = axes.dataLim.frozen(), axes.ignore_existing_data_limits

    def restore(self) -> None:
        for cycle, colour in zip(self.cycles, self.colours, strict=True):
            cycle._idx = colour
        if self.axes.dataLim.get_points().tobytes() != self.extent.get_points().tobytes():
            self.axes.dataLim.set_points(self.extent.get_points().copy())
            self.axes.dataLim._minpos = self.extent.minpos
            self.axes.ignore_existing_data_limits = self.was_empty


class Positions:
    def __init__(self, simulator: Simulator, figure: Figure, update: object) -> None:
        self.controls, self.figure = simulator.controls, figure
        call = f"update({', '.join(self.controls)})"
        if not callable(update):
            raise Mistake(f"a simulator defines {call}, and ends with: return update")
        try:
            inspect.signature(update).bind(**self.controls)
        except TypeError:
            raise Mistake(f"this simulator's update must take its controls: {call}") from None
        self.update: Callable[..., object] = update
        self.start = tuple(control.start for control in self.controls.values())
        self._memories = list(map(_Memory, figure.axes))
        self._is_automatic = isinstance(figure.get_layout_engine(), ConstrainedLayoutEngine)
        self._laid_out: list[Any] | None = None
        # A habit from matplotlib's own sliders, which would draw every position once more.
        figure.canvas.draw = figure.canvas.draw_idle = lambda: None  # type: ignore[method-assign, misc]

    def all(self) -> list[Position]:
        return list(itertools.product(*(range(len(c.values)) for c in self.controls.values())))

    def scrambled(self) -> list[Position]:
        """All of them again, with each control reaching each value from another side."""
        return list(
            itertools.product(*(_in_strides(len(c.values)) for c in self.controls.values()))
        )

    def describe(self, position: Position) -> str:
        return ", ".join(
            f"{name}={(control.values if isinstance(control, Slider) else control.names)[index]}"
            for (name, control), index in zip(self.controls.items(), position, strict=True)
        )

    def move_to(self, position: Position) -> dict[str, Any]:
        """Calls `update` for this position, and returns its read-outs."""
        pairs = zip(self.controls.items(), position, strict=True)
        seed_generators()
        for memory in self._memories:
            memory.restore()
        try:
            readouts = self.update(**{name: c.values[index] for (name, c), index in pairs})
            if not isinstance(readouts, Mapping | None):
                raise Mistake('update returns nothing, or read-outs such as {"area": 1.5}')
            if self.figure.axes != self._laid_out:  # At the start, and after fig.clear().
                if self._is_automatic and self._laid_out is not None:
                    self.figure._layout_engine = ConstrainedLayoutEngine()  # type: ignore[attr-defined]
                hold_layout(self.figure)
                self._laid_out = self.figure.axes
            return {str(k): _readout(k, v) for k, v in (readouts or {}).items()}
        except Exception as error:
            error.add_note(f"at {self.describe(position)}")
            raise


def _in_strides(count: int) -> list[int]:
    """Each index once, in long steps."""
    stride = next(s for s in itertools.count(round(0.6 * count)) if math.gcd(s, count) == 1)
    return [(step * stride - 1) % count for step in range(count)]


def _readout(label: object, given: object) -> Any:
    value = plain(given)
    if isinstance(value, TableData):
        if sum(map(len, value.columns)) > MAX_CELLS:
            raise Mistake(f'the read-out "{label}" is past the limit of {MAX_CELLS} cells')
    elif isinstance(value, float) and math.isnan(value):
        raise Mistake(f'the read-out "{label}" is NaN; return None where it has no value')
    elif not isinstance(value, int | float | str | None):
        raise Mistake(f'the read-out "{label}" should be a number, text, None or a Table')
    return value
