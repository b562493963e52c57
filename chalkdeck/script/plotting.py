"""Drawing a @figure function as SVG in the slides' style. Importing this sets the style."""

# ruff: noqa: E402
import inspect
import io
import logging
import re
import sys
import warnings
from typing import Any

from chalkdeck.script import shortcuts

shortcuts.skip_generated_help()

import matplotlib as mpl
from matplotlib import font_manager, ticker
from matplotlib.backends.backend_svg import FigureCanvasSVG, RendererSVG
from matplotlib.figure import Figure

from chalkdeck.inputs import ENGINE
from chalkdeck.problems import Mistake
from chalkdeck.script.api import SlideFigure
from chalkdeck.script.dense import rasterize_dense_artists
from chalkdeck.script.jobs import ID_PREFIX, Drawing
from chalkdeck.script.layout import lay_out, yield_to_manual_layout

# In inches, for a figure across the slide and for one in a column. A point is 1.6 slide pixels.
WIDE, NARROW = (10.0, 3.7), (5.2, 4.1)
_NUMBER_LABEL = re.compile(r"(?:\\[a-z]+|[\W\de])*")
_decimal = "."


def draw_svg(function: SlideFigure, drawing: Drawing) -> str:
    global _decimal
    _decimal = drawing.decimal
    with mpl.rc_context({"figure.figsize": function.size or (NARROW if drawing.narrow else WIDE)}):
        figure = _run(function)
        rasterize_dense_artists(figure)
        with shortcuts.measuring_once():
            canvas = FigureCanvasSVG(figure)
            lay_out(figure)
            figure.set_dpi(mpl.rcParams["savefig.dpi"])
            out = io.StringIO()
            canvas.print_svg(out, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return _for_a_page(out.getvalue())


def _run(function: SlideFigure) -> Figure:
    """The figure that the function drew on: ours, or one that it made with pyplot."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
    given: Figure = pyplot.figure() if pyplot else Figure()
    result = function(given) if inspect.signature(function.draw).parameters else function()
    candidates = [getattr(result, "figure", None), given]
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        candidates += [pyplot.figure(number) for number in reversed(pyplot.get_fignums())]
    for figure in candidates:
        if isinstance(figure, Figure) and len(figure.get_children()) > 1:
            return figure
    raise Mistake("this figure drew nothing; start with fig.subplots(), and do not close it")


def _for_a_page(svg: str) -> str:
    svg = svg[svg.index("<svg") :]
    # The style element would apply to the whole page; the theme has the same rule for figures.
    svg = re.sub(r"<!--.*?-->|<style.*?</style>|<metadata>.*?</metadata>", "", svg, flags=re.S)
    # A hundredth of a point is finer than any screen. Glyph scales are in other attributes.
    svg = re.sub(r' (?:d|x|y)="[^"]*"', _shortened, svg)
    svg = re.sub(r">\s+<", "><", svg).strip()
    # Most groups have an id that nothing refers to. The others are marked, for a prefix.
    used = set(re.findall(r'(?:href="|url\()#([^")]+)', svg))
    svg = re.sub(r' id="([^"]+)"(?![^<>]*<)', lambda id: id[0] * (id[1] in used), svg)
    return re.sub(r'( id="| xlink:href="#|url\(#)(?![^<>]*<)', rf"\1{ID_PREFIX}", svg)


def _shortened(attribute: re.Match[str]) -> str:
    return re.sub(r"(?<=\.\d\d)\d+|\n", "", attribute[0])


def _outline_formulas() -> None:
    """Words stay text in the page's font. Formulas need matplotlib's fonts, so become outlines."""
    draw_text: Any = RendererSVG.draw_text

    def draw(self: RendererSVG, *args: Any, ismath: Any = False, **kwargs: Any) -> None:
        mpl.rcParams["svg.fonttype"] = "path" if ismath else "none"
        draw_text(self, *args, ismath=ismath, **kwargs)

    RendererSVG.draw_text = draw  # type: ignore[method-assign]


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
shortcuts.search_fonts_by_family()
_outline_formulas()
_localize_ticks()
yield_to_manual_layout()
# The browser draws the words, with its own fallback fonts; and the others warn of harmless habits.
warnings.filterwarnings(
    "ignore", "Glyph .* missing from font|.*is non-interactive|There are no gridspecs"
)
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
