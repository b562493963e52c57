"""Drawing a @figure function as SVG in the slides' style. Importing this sets the style."""

# ruff: noqa: E402
import base64
import inspect
import io
import logging
import re
import sys
import warnings

from chalkdeck.script import shortcuts

shortcuts.skip_generated_help()

import matplotlib as mpl
from matplotlib import font_manager, ticker
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from chalkdeck.inputs import ENGINE
from chalkdeck.problems import Mistake
from chalkdeck.script.api import Simulator, SlideFigure
from chalkdeck.script.dense import rasterize_dense_artists
from chalkdeck.script.jobs import Drawing, Simulation
from chalkdeck.script.layout import lay_out, yield_to_manual_layout
from chalkdeck.script.lettering import support_every_script
from chalkdeck.script.svg import for_a_page

# In inches: across the slide, in a column, and in a simulator. A point is 1.6 slide pixels.
WIDE, NARROW, BESIDE_CONTROLS = (10.0, 3.7), (5.2, 4.1), (6.9, 3.9)
_NUMBER_LABEL = re.compile(r"(?:\\[a-z]+|[\W\de])*")
_decimal = "."


def use_decimal_mark(mark: str) -> None:
    global _decimal
    _decimal = mark


def draw_svg(function: SlideFigure, drawing: Drawing) -> tuple[str, Simulation | None]:
    use_decimal_mark(drawing.decimal)
    is_simulator = isinstance(function, Simulator)
    usual = NARROW if drawing.narrow else BESIDE_CONTROLS if is_simulator else WIDE
    with mpl.rc_context({"figure.figsize": function.size or usual}):
        figure, result = _run(function)
        _canvas_for_saving(figure)
        if isinstance(function, Simulator):
            from chalkdeck.script.positions import Positions
            from chalkdeck.script.simulating import simulate

            positions = Positions(function, figure, result)
            if not drawing.png:
                svg, simulation = simulate(function, positions, figure)
                return for_a_page(svg), simulation
            positions.move_to(positions.start)
        return as_png(figure) if drawing.png else as_svg(figure), None


def as_svg(figure: Figure) -> str:
    rasterize_dense_artists(figure)
    with shortcuts.measuring_once():
        canvas = _canvas_for_saving(figure)
        lay_out(figure)
        figure.set_dpi(mpl.rcParams["savefig.dpi"])
        out = io.StringIO()
        canvas.print_svg(out, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return for_a_page(out.getvalue())


def as_png(figure: Figure) -> str:
    lay_out(figure)
    out = io.BytesIO()
    # On white, as a notebook may be dark.
    figure.savefig(out, format="png", dpi=90, facecolor="white", metadata={"Software": None})
    return base64.b64encode(out.getvalue()).decode()


def _canvas_for_saving(figure: Figure) -> FigureCanvasSVG:
    canvas = FigureCanvasSVG(figure)
    # As in savefig. Artists with animated=True are left out otherwise.
    canvas._is_saving = True  # type: ignore[attr-defined]
    # After plt.rcdefaults(), ids would be random and images would have no resolution.
    mpl.rcParams["svg.hashsalt"] = "chalkdeck"
    if mpl.rcParams["savefig.dpi"] == "figure":
        mpl.rcParams["savefig.dpi"] = _IMAGE_DPI
    return canvas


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


def _localize_ticks() -> None:
    format_ticks, get_offset = ticker.Formatter.format_ticks, ticker.ScalarFormatter.get_offset

    def localized(label: str) -> str:
        if _decimal == "." or not _NUMBER_LABEL.fullmatch(str(label)):
            return label
        return re.sub(r"(?<=\d)\.(?=\d)", "{,}" if "$" in str(label) else ",", str(label))

    def ticks(self: ticker.Formatter, values: list[float]) -> list[str]:
        return [localized(label) for label in format_ticks(self, values)]

    ticker.Formatter.format_ticks = ticks  # type: ignore[method-assign]
    ticker.ScalarFormatter.get_offset = lambda self: localized(get_offset(self))  # type: ignore[method-assign]


for _font in sorted((ENGINE / "theme/vendor/build").glob("*.ttf")):
    font_manager.fontManager.addfont(_font)
mpl.rc_file(ENGINE / "theme/plot.mplstyle")
_IMAGE_DPI = mpl.rcParams["savefig.dpi"]
shortcuts.search_fonts_by_family()
support_every_script()
_localize_ticks()
yield_to_manual_layout()
# lettering.py has its own warning for a missing glyph. The other two are about harmless habits.
warnings.filterwarnings(
    "ignore", "Glyph .* missing from font|.*is non-interactive|There are no gridspecs"
)
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
