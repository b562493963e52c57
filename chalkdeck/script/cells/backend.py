"""matplotlib's backend while cells run: as in a notebook, `plt.show()` ends the open figures."""

from collections.abc import Callable

from matplotlib.backends.backend_svg import FigureCanvasSVG

FigureCanvas = FigureCanvasSVG
on_show: list[Callable[[], None]] = []


def show(*, block: bool | None = None) -> None:
    on_show[-1]()
