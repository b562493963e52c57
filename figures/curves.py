"""Curved boundaries from new features."""

import math
from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import drawing
import logistic
from chalkdeck import figure, load
from logistic import Array

settings = load("curves.yml")
degree, many_inputs = settings["degree"], settings["many_inputs"]
many_features = math.comb(many_inputs + degree, degree) - 1


class Experiment:
    """A fit to some features of the training rows, scored on the test rows."""

    def __init__(self, file: str, features: Callable[[Array], Array], scale: bool = False) -> None:
        data = load(file)
        X, y, train = (
            np.column_stack([data["x1"], data["x2"]]),
            data["label"],
            data["split"] == "train",
        )
        expanded = features(X[train])
        self._features, self._test = features, (X[~train], y[~train])
        # Scaled after expanding, and by the training rows alone.
        self._mean = expanded.mean(axis=0) if scale else 0
        self._spread = expanded.std(axis=0) if scale else 1
        self.model = logistic.fit(self.prepare(X[train]), y[train])
        self.accuracy = self.model.accuracy(self.prepare(X[~train]), y[~train])
        self.feature_count = expanded.shape[1]

    def prepare(self, X: Array) -> Array:
        return (self._features(X) - self._mean) / self._spread

    def draw(self, ax: Axes, title: str, size: float = 30) -> None:
        X, y = self._test
        drawing.points(ax, X[:, 0], X[:, 1], y, "class", size)
        drawing.regions(ax, lambda rows: self.model.score(self.prepare(rows)))
        ax.set_title(title)


def unchanged(X: Array) -> Array:
    return X


def products(X: Array) -> Array:
    return logistic.polynomial(X, degree)


circles_line = Experiment("circles.csv", unchanged)
circles_squares = Experiment("circles.csv", np.square)
circles_products = Experiment("circles.csv", products, scale=True)
moons_line = Experiment("moons.csv", unchanged)
moons_products = Experiment("moons.csv", products, scale=True)

half_axes = np.sqrt(-circles_squares.model.b / circles_squares.model.w)
radius = half_axes.mean()


@figure
def straight(fig: Figure) -> None:
    ax = fig.subplots()
    circles_line.draw(ax, "")
    ax.set(xlabel="$x_1$", ylabel="$x_2$", aspect="equal", xticks=[-1, 0, 1], yticks=[-1, 0, 1])


@figure(size=(7.8, 3.7))
def squared(fig: Figure) -> None:
    squares, plane = fig.subplots(1, 2)
    X, y = circles_squares._test
    drawing.points(squares, X[:, 0] ** 2, X[:, 1] ** 2, y, "class", 30)
    drawing.regions(squares, circles_squares.model.score)
    squares.set(title="A line in the squares", xlabel="$x_1^2$", ylabel="$x_2^2$")
    circles_squares.draw(plane, "A ring in the plane")
    plane.set(xlabel="$x_1$", ylabel="$x_2$")
    for ax in (squares, plane):
        ax.set_aspect("equal")
        ax.locator_params(nbins=4)


@figure(size=(10, 3.1))
def four_panels(fig: Figure) -> None:
    experiments = {
        "moons, line": moons_line,
        f"moons, degree {degree}": moons_products,
        "circles, line": circles_line,
        f"circles, degree {degree}": circles_products,
    }
    for ax, (title, experiment) in zip(fig.subplots(1, 4), experiments.items(), strict=True):
        experiment.draw(ax, title, 22)
        ax.set(xticks=[], yticks=[], xlabel=f"test accuracy {experiment.accuracy:.3f}")
        ax.spines[:].set_visible(False)
