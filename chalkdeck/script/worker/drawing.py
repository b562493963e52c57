"""Running a @figure or a @simulator function, and taking its picture."""

import inspect
import sys
from functools import cache

# First, as it must prepare matplotlib before anything else of it is imported.
from chalkdeck.script.plots.plotting import as_png, as_svg, canvas_for_saving, use_decimal_mark

# isort: split
import matplotlib as mpl
from matplotlib.figure import Figure

from chalkdeck.problems import Mistake
from chalkdeck.script.api import Simulator, SlideFigure
from chalkdeck.script.jobs import Drawing, Simulation
from chalkdeck.script.plots.svg import for_a_page

# In inches: across the slide, in a column, and in a simulator. A point is 1.6 slide pixels.
WIDE, NARROW, BESIDE_CONTROLS = (10.0, 3.7), (5.2, 4.1), (6.9, 3.9)


def draw_figure(function: SlideFigure, drawing: Drawing) -> tuple[str, Simulation | None]:
    """Its SVG, or its PNG in base 64, and for a simulator all its other positions."""
    use_decimal_mark(drawing.decimal)
    is_simulator = isinstance(function, Simulator)
    usual = NARROW if drawing.narrow else BESIDE_CONTROLS if is_simulator else WIDE
    with mpl.rc_context({"figure.figsize": function.size or usual}):
        figure, result = _run(function)
        canvas_for_saving(figure)
        if isinstance(function, Simulator):
            from chalkdeck.script.simulators.positions import Positions
            from chalkdeck.script.simulators.simulating import simulate

            positions = Positions(function, figure, result)
            if not drawing.png:
                svg, simulation = simulate(function, positions, figure)
                return for_a_page(svg), simulation
            positions.move_to(positions.start)
        return as_png(figure) if drawing.png else as_svg(figure), None


@cache
def draw_a_sample() -> None:
    """Fills matplotlib's caches of fonts and parsers once, ahead of any job."""

    def sample(figure: Figure) -> None:
        axes = figure.subplots()
        axes.plot([0, 1], [0, 1], label=r"$\hat p_1$")
        axes.scatter([0], [1])
        axes.set_title("a")
        axes.legend()

    draw_figure(SlideFigure(sample, None), Drawing("sample"))


def _run(function: SlideFigure) -> tuple[Figure, object]:
    """The figure that the function drew on, ours or one from pyplot, and what it returned."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
    given: Figure = pyplot.figure() if pyplot else Figure()
    result = function(given) if inspect.signature(function.draw).parameters else function()
    candidates = [getattr(result, "figure", None), given]
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        candidates += [pyplot.figure(number) for number in reversed(pyplot.get_fignums())]
    for figure in candidates:
        if isinstance(figure, Figure) and len(figure.get_children()) > 1:
            return figure, result
    if isinstance(function, Simulator):
        return given, result  # Its update may do all the drawing.
    raise Mistake("this figure drew nothing; start with fig.subplots(), and do not close it")
