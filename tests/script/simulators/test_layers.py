"""The layers that a simulator keeps are those of a fresh drawing, whatever has changed."""

import random

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle

from chalkdeck.script.simulators.layers import Stack

LABELS = {"unit": "m"}


def with_unit(value, _):
    return f"{value:g} {LABELS['unit']}"


class Shadow(Line2D):
    """An artist of the author's own, which reads another through its axes."""

    def draw(self, renderer):
        self.set_data(*(self.axes.lines[0].get_xydata().T + 0.1))
        super().draw(renderer)


def settled(figure):
    """A stack that has seen the figure stand still, and so watches all of it."""
    stack = Stack(figure)
    for _ in range(3):
        stack.layers()
    return stack


def busy_plot():
    figure = Figure(dpi=72)
    ax = figure.subplots()
    ax.set(xticks=[-0.1, 1], yticks=[0, 1], xlim=(-0.1, 1), ylim=(0, 1), title="T", xlabel="x")
    ax.yaxis.set_major_formatter(with_unit)
    ax.plot([0.1, 0.5, 0.9], [0.2, 0.6, 0.3], "o-", label="line")
    ax.add_line(Shadow([], []))
    ax.scatter([0.2, 0.4], [0.8, 0.7], c=[0.0, 1.0])
    ax.fill([0.1, 0.3, 0.2], [0.1, 0.1, 0.3])
    ax.imshow([[0.0, 1.0], [2.0, 3.0]], extent=(0.8, 1, 0, 0.2), aspect="auto")
    word = ax.text(0.5, 0.1, "word", bbox={})
    ax.annotate("by it", (1, 1), (0.7, 0.8), word, "data", arrowprops={"arrowstyle": "->"})
    ax.table([["a"]], loc="center")
    ax.legend(loc="best")
    return figure, ax


CHANGES = {
    "a table's cell": lambda ax: ax.tables[0][0, 0].get_text().set_text("b"),
    "vertices": lambda ax: ax.patches[0].get_xy().__imul__(2),
    "an image's pixels": lambda ax: ax.images[0].get_array().fill(1),
    "a mask": lambda ax: ax.images[0].get_array().__setitem__((0, 0), np.ma.masked),
    "a norm": lambda ax: setattr(ax.collections[0].norm, "_vmax", 9),
    "a font": lambda ax: ax.title.get_fontproperties().set_size(30),
    "an anchor": lambda ax: setattr(ax.texts[0], "_x", 0.1),
    "an arrow's style": lambda ax: setattr(
        ax.texts[1].arrow_patch.get_arrowstyle(), "head_width", 3
    ),
    "what others read": lambda ax: ax.lines[0].set_data([0.8, 0.95], [0.95, 0.95]),
    "a locator": lambda ax: ax.xaxis.get_major_locator().locs.fill(0),
    "a formatter's global": lambda ax: LABELS.update(unit=LABELS["unit"] + "m"),
    "a hidden gridline": lambda ax: setattr(ax.xaxis.majorTicks[0].gridline, "_visible", True),
    "ticks under the title": lambda ax: ax.xaxis.tick_top(),
    "a setting": lambda ax: mpl.rcParams.update({"axes.unicode_minus": False}),
    "the order": lambda ax: setattr(ax.lines[0], "zorder", 0),
    "a new artist": lambda ax: ax.add_patch(Circle((0.5, 0.5), 0.1)),
}


@pytest.fixture(autouse=True)
def fixed_ids():
    with mpl.rc_context({"svg.hashsalt": "a", "svg.fonttype": "none", "savefig.dpi": 72}):
        yield


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_with_no_stale_mark_is_drawn(change):
    figure, ax = busy_plot()
    stack = settled(figure)
    before = stack.layers()
    CHANGES[change](ax)
    assert before != stack.layers() == Stack(figure).layers()


def test_any_attribute_of_any_artist_may_be_set_directly():
    figure, _ = busy_plot()
    stack, choices = settled(figure), random.Random(0)
    values = {"_visible": False, "_alpha": 0.5, "_linewidth": 5.0, "_color": "red", "_text": "W"}
    settable = [(a, name) for a in figure.findobj() for name in values if name in vars(a)]
    usual, seen = stack.layers(), 0
    for artist, name in choices.sample(settable, 40):
        before = vars(artist)[name]
        vars(artist)[name] = values[name]
        shown = stack.layers()
        assert shown == Stack(figure).layers(), (artist, name)
        seen += shown != usual
        vars(artist)[name] = before
        for _ in range(3):
            stack.layers()
    assert seen > 5


def test_the_ticks_are_not_drawn_again_for_the_usual_habits():
    figure = Figure(dpi=72)
    ax = figure.subplots()
    ax.set(xlim=(0, 1), ylim=(0, 1), title="T")
    ax.yaxis.set_major_formatter(lambda value, _: f"{value:.0%}")
    (line,) = ax.plot([0, 1], label="line")
    region = ax.fill_between([0, 1], 0)
    stack, drawn = settled(figure), []
    draw = stack._draw
    stack._draw = lambda artist: drawn.append(artist) or draw(artist)
    for k in range(8):
        if k == 4:
            drawn.clear()
        line.set_ydata([0, k / 9])
        region.remove()
        region = ax.fill_between([0, 1], k / 9)
        ax.set(title=f"k = {k}", xlim=(0, 1))
        ax.legend()
        stack.layers()
    assert line in drawn and ax.xaxis not in drawn
