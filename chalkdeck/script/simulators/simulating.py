"""Running a simulator's `update` at every position of its controls."""

import io
import pickle
from contextlib import redirect_stdout
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from chalkdeck.problems import Mistake
from chalkdeck.script.api import Simulator
from chalkdeck.script.controls import Slider
from chalkdeck.script.export import plain
from chalkdeck.script.forking import meanwhile
from chalkdeck.script.jobs import Control, Simulation
from chalkdeck.script.plots.dense import rasterize_dense_artists
from chalkdeck.script.simulators.film import Film
from chalkdeck.script.simulators.layer_renderer import Layer
from chalkdeck.script.simulators.layers import Stack
from chalkdeck.script.simulators.positions import Position, Positions
from chalkdeck.values import TableData

MAX_READOUTS = 12


class _Visit(NamedTuple):
    """Enough of what a position showed to tell whether it shows the same another time."""

    readouts: dict[str, str]
    artists: int
    picture: int

    @classmethod
    def of(cls, readouts: dict[str, Any], layers: list[Layer]) -> "_Visit":
        written = {
            label: repr(vars(value) if isinstance(value, TableData) else value)
            for label, value in readouts.items()
        }
        return cls(written, len(layers), hash(tuple(layers)))


def simulate(simulator: Simulator, positions: Positions, figure: Figure) -> tuple[str, Simulation]:
    """The SVG at the starting position, and the pictures and read-outs at all the others.

    Every position is visited twice, from different sides, to catch an `update` that depends on
    its past.
    """
    stack, grid = Stack(figure), positions.all()
    at_start = positions.move_to(positions.start)
    rasterize_dense_artists(figure)
    first, definitions = stack.layers(), stack.renderer.definitions()
    film, visits = Film(first, len(grid)), {positions.start: _Visit.of(at_start, first)}

    def compare(position: Position, visit: _Visit) -> None:
        _check_same(visits.setdefault(position, visit), visit, positions, position)

    def visit_quietly(order: list[Position]) -> list[tuple[Position, _Visit]]:
        with redirect_stdout(io.StringIO()):
            return [(p, _Visit.of(positions.move_to(p), stack.layers())) for p in order]

    # The usual faults show at once, and artists that pile up would make the whole grid slow.
    for position, visit in visit_quietly([grid[-1], positions.start]):
        compare(position, visit)
    readouts = []
    with meanwhile(lambda: visit_quietly(positions.scrambled())) as second_visits:
        for position in grid:
            readouts.append(positions.move_to(position))
            film.add(layers := stack.layers())
            compare(position, _Visit.of(readouts[-1], layers))
        for position, visit in second_visits():
            compare(position, visit)
    if len({label for shown in readouts for label in shown}) > MAX_READOUTS:
        raise Mistake(
            f"this simulator has over {MAX_READOUTS} read-outs; a label should not hold a value"
        )
    in_first = set(definitions)
    later = [item for item in stack.renderer.definitions() if item not in in_first]
    size = stack.renderer.width, stack.renderer.height
    controls = [_described(name, control) for name, control in simulator.controls.items()]
    simulation = Simulation(
        controls, pickle.dumps(readouts), plain(simulator.decimals), film.packed(later, size[1])
    )
    return film.first_svg(definitions, *size), simulation


def _check_same(one: _Visit, other: _Visit, positions: Positions, position: Position) -> None:
    if one == other:
        return
    labels = sorted(label for label, _ in one.readouts.items() ^ other.readouts.items())
    if labels:
        what, cure = f'the read-out "{labels[0]}"', "make any random generator inside update"
    elif one.artists != other.artists:
        what, cure = "the number of artists", "remove those that the last call of update added"
    else:
        what = "the picture"
        cure = "in each call of update, set all that any call changes, axis limits included"
    raise Mistake(f"at {positions.describe(position)}, {what} differs on a second visit; {cure}")


def _described(name: str, control: Any) -> Control:
    label = name.replace("_", " ") if control.label is None else str(control.label)
    if isinstance(control, Slider):
        return Control(label, True, control.values, control.start, plain(control.decimals))
    return Control(label, False, [plain(option) for option in control.names], control.start, None)
