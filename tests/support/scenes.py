"""A course's script: scenes that change in every way, each as a simulator and as plain figures."""

import numpy as np
from matplotlib.patches import Circle, Polygon, Rectangle
from matplotlib.transforms import Affine2D

from chalkdeck import Slider, figure, simulator

STOPS = range(8)
x = np.linspace(0.05, 6, 300)


def lines(fig):
    ax, log = fig.subplots(1, 2)
    (wave,) = ax.plot(x, x, label="wave")
    (dots,) = ax.plot([], [], "o", markersize=14)
    rule = ax.axvline(1, color="C2", linestyle="--")
    (power,) = log.loglog(x, x)
    ax.set(ylim=(-1.2, 1.2))
    log.set(ylim=(1e-3, 1e3))
    log.grid()
    legend = ax.legend(loc="lower left")

    def update(k):
        wave.set_ydata(np.where(np.abs(x - k) < 0.4, np.nan, np.sin(k * x)))
        wave.set(color=f"C{k}", linewidth=1 + k, zorder=1 + k % 3)
        dots.set_data(np.arange(k), np.cos(np.arange(k)))
        rule.set(xdata=[k, k], visible=k != 4)
        power.set_ydata(x ** (k - 3.0))
        legend.get_texts()[0].set_text("W" * k)

    return update


def regions(fig):
    left, middle, right = fig.subplots(1, 3)
    bars = left.bar(["a", "b"], [8, 8], hatch=["", "//"])
    middle.set(xlim=(0, 6), ylim=(-1, 1))
    added = []
    circle = right.add_patch(Circle((0, 0), 0.3))
    cloud = right.scatter(*np.random.default_rng(1).random((2, 30)), c=np.zeros(30), vmin=0, vmax=1)

    def update(k):
        bars[0].set_height(k)
        bars[1].set(height=8 - k, facecolor=f"C{k}")
        while added:
            added.pop().remove()
        added.append(middle.fill_between(x, np.sin(x + k), where=x > k / 2, color="C1", alpha=0.6))
        added.append(middle.fill([0, 9e4, 0], [-1, -0.9, k / 20 - 1], color="C2")[0])
        circle.set(center=(k / 8, 0.5), radius=0.1 + k / 30)
        cloud.set_array(np.arange(30) < 4 * k)
        cloud.set_sizes([20 + 20 * k])

    return update


def texts(fig):
    ax = fig.subplots()
    note = ax.annotate("here", (0, 0), (0.1, 0.8), arrowprops={"width": 4}, bbox={"fc": "w"})
    formula = ax.text(0.5, 0.3, "", size=40)
    (line,) = ax.plot([0, 1], [0.0, 0.0], linewidth=8)
    ax.set(xlim=(0, 1), ylim=(0, 1))

    def update(k):
        note.xy = (k / 8, 0.1)
        note.get_bbox_patch().set_facecolor(f"C{k}")
        formula.set(text=rf"$\sqrt{{x^{k}}}$", rotation=10 * k)
        ax.set_title(f"k < {k} & <b>" * 3)
        fig.suptitle("M" * k, x=0.8)
        line.get_path().vertices[1, 1] = k / 8  # In place, so that nothing is marked as stale.

    return update


def views(fig):
    ax, picture = fig.subplots(1, 2)
    ax.plot(x, np.exp(x))
    grid = np.add.outer(np.arange(8), np.arange(8))
    image = picture.imshow(grid, vmin=0, vmax=8)
    contours = []

    def update(k):
        ax.set(yscale="log" if k > 3 else "linear", xlim=(0, 1 + k), ylim=(1, 50 + 60 * k))
        image.set_data(grid % (k + 2))
        while contours:
            contours.pop().remove()
        contours.append(picture.contour(grid, [k + 2.5], colors="red"))

    return update


def solid(fig):
    ax = fig.add_subplot(1, 2, 1, projection="3d")
    (helix,) = ax.plot(np.cos(3 * x), np.sin(3 * x), x)
    polar = fig.add_subplot(1, 2, 2, projection="polar")
    (petals,) = polar.plot(x, x / 6)
    crowd = polar.scatter(*np.random.default_rng(1).random((2, 3000)), s=2)

    def update(k):
        ax.view_init(20, 15 * k)
        helix.set_color(f"C{k}")
        petals.set_ydata(np.abs(np.cos(k * x)))
        crowd.set_color(f"C{k}")

    return update


def unmarked(fig):
    """Changes that matplotlib does not mark as stale, each at one position."""
    left, middle, right = fig.subplots(1, 3)
    dots = left.scatter([0, 1], [0, 1], 900, [0, 0], vmin=0, vmax=1)
    moved = left.scatter([0.5], [0.5], 900)
    word = middle.text(0.1, 0.8, "WORD", size=24)
    turn = Affine2D()
    middle.add_patch(Rectangle((0.1, 0.1), 0.6, 0.2, transform=turn + middle.transData))
    mesh = right.pcolormesh(np.zeros((3, 3)), vmin=0, vmax=1)

    def update(k):
        dots.set_array(np.array([0, k == 4]))
        moved.get_offsets()[0, 0] = 0.2 if k == 4 else 0.5
        word.set_bbox({"fc": "red"} if k == 4 else None)
        turn.clear().rotate_deg(30 * (k == 4))
        mesh.set_array(np.eye(3) * (k == 4))
        left.set_title("M" * k)

    return update


def in_place(fig):
    """Parts that their artist does not list, and vertices that move with no setter."""
    left, middle, right = fig.subplots(1, 3)
    table = left.table([["a", "b"], ["c", "d"]], bbox=(0, 0, 1, 1))
    (line,) = middle.semilogy([1, 2, 3], [1, 100, 1], linewidth=8)
    outline = Polygon([(0, 0), (1, 0), (0.5, 1)], transform=right.transData)
    right.add_patch(Rectangle((0, 0), 1, 1)).set_clip_path(outline.get_path(), right.transData)
    counter = fig.text(0, 0.9, "", size=24)

    def update(k):
        table[1, 0].set_facecolor("red" if k == 4 else "white")
        table[0, 1].get_text().set_text("WWWW" if k == 5 else "b")
        line.get_path().vertices[1, 1] = 5 if k == 4 else 100
        outline.get_xy()[2, 1] = 0.4 if k == 5 else 1
        counter.set_text("M" * k)

    return update


def reframed(fig):
    """Changes to the axes themselves, each at one position."""
    polar, ax = fig.add_subplot(1, 2, 1, projection="polar"), fig.add_subplot(1, 2, 2)
    polar.plot(x, x)
    unit = "m"
    ax.yaxis.set_major_formatter(lambda value, _: f"{value:g} {unit}")
    counter = fig.text(0, 0.9, "", size=24)

    def update(k):
        nonlocal unit
        polar.set_theta_offset(1 if k == 3 else 0)
        unit = "WWW" if k == 6 else "m"
        counter.set_text("M" * k)

    return update


def afresh(fig):
    """With no colours and no limits given."""
    ax = fig.subplots()
    added = []

    def update(k):
        while added:
            added.pop().remove()
        added.append(ax.hist(np.sin(x * (k + 1)) * (k + 1), bins=5)[2])
        added.append(ax.fill_between([0, 1], [20 * k, 10], alpha=0.5))

    return update


SCENES = (lines, regions, texts, views, solid, unmarked, in_place, reframed, afresh)


def _register(scene):
    def draw(fig):
        fig.subplots_adjust(0.1, 0.15, 0.95, 0.85, 0.35)
        return scene(fig)

    globals()[f"{scene.__name__}_live"] = simulator(k=Slider(0, 7, 1, 2), size=(7, 4))(draw)
    for k in STOPS:
        globals()[f"{scene.__name__}_{k}"] = figure(lambda fig, k=k: draw(fig)(k), size=(7, 4))


for _scene in SCENES:
    _register(_scene)
