"""Cross-entropy against squared error."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import drawing
import students
from chalkdeck import Table, figure, load
from logistic import Array, cross_entropy, sigmoid, squared_error

examples = load("examples.yml")
cases = examples["predictions"]
names = [case["name"] for case in cases]
y = np.array([case["y"] for case in cases])
p = np.array([case["p"] for case in cases])
given_to_truth = np.where(y, p, 1 - p)
costs = cross_entropy(y, p)
shares = costs / costs.sum()
worst = costs.argmax()
mean_cost = costs.mean()
shrug_cost = cross_entropy(1, np.array(0.5))
overconfident_cost = cross_entropy(0, np.array(examples["overconfident"]))
cost_table = Table(
    {
        "": names,
        "label $y$": y,
        r"$\hat p$": p,
        "given to the truth": given_to_truth,
        "loss": costs,
        "share": shares,
    },
    decimals=[None, 0, 1, 1, 3, "percent(0)"],
    stress=worst,
)


def squared_gradient(p: Array) -> Array:
    """Both gradients are in z, for a label of 1."""
    return 2 * (p - 1) * p * (1 - p)


def entropy_gradient(p: Array) -> Array:
    return p - 1


wrong = np.array(examples["wrong_probabilities"])
wrong_squared, wrong_entropy = squared_error(1, wrong), cross_entropy(1, wrong)
times_weaker = entropy_gradient(wrong[-1]) / squared_gradient(wrong[-1])
gradient_table = Table(
    {
        r"$\hat p$ for a true $1$": wrong,
        "sigmoid’s slope": wrong * (1 - wrong),
        "squared error": squared_gradient(wrong),
        "cross-entropy": entropy_gradient(wrong),
    },
    decimals=[None, 4, 4, 3],
    stress=-1,
)

fixed_crossing = students.settings["fixed_crossing"]
offsets, passed = students.hours - fixed_crossing, students.passed


def mean_losses(weights: Array) -> tuple[Array, Array]:
    # The probability of the true class comes straight from its score: 1 - p would round to 0.
    truth = sigmoid(np.outer(weights, np.where(passed, offsets, -offsets)))
    return squared_error(1, truth).mean(axis=1), cross_entropy(1, truth).mean(axis=1)


weights = np.array(students.settings["trial_weights"])
trial_squared, trial_entropy = mean_losses(weights)
trial_table = Table(
    {"$w$": weights, "squared error": trial_squared, "cross-entropy": trial_entropy},
    decimals=[None, 3, 3],
    stress=0,
)


def both(ax: Axes, x: Array, squared: Array, entropy: Array) -> None:
    ax.plot(x, entropy, color="C2", label="cross-entropy")
    ax.plot(x, squared, color="C3", linestyle=(0, (3, 1.6)), label="squared error")


@figure
def curves(fig: Figure) -> None:
    ax = fig.subplots()
    edge = 1 - examples["overconfident"]
    grid = np.linspace(edge, 1 - edge, 400)
    ax.plot(grid, cross_entropy(1, grid), color="C1", label=r"label 1:  $-\log\,\hat p$")
    ax.plot(grid, cross_entropy(0, grid), color="C0", label=r"label 0:  $-\log(1 - \hat p)$")
    for name, chance, cost in zip(names, p, costs, strict=True):
        badge = {"boxstyle": "circle,pad=0.15", "facecolor": drawing.GOLD}
        ax.text(chance, cost, name, ha="center", va="center_baseline", weight=600, bbox=badge)
    text = f"wrong at {grid[-1]:g}: {overconfident_cost:.1f}"
    drawing.mark(ax, grid[-1], float(overconfident_cost), text, -12, 0)
    ax.set(xlabel=r"predicted probability $\hat p$", ylabel="loss", xlim=(0, 1), ylim=(-0.3, None))
    ax.legend(loc="upper center")


@figure
def three_views(fig: Figure) -> None:
    cost, gradient, shape = fig.subplots(1, 3)
    grid, z = np.linspace(0.01, 1, 200), np.linspace(-6, 6, 200)
    both(cost, grid, squared_error(1, grid), cross_entropy(1, grid))
    cost.set(title="Cost", xlabel=r"probability $\hat p$", ylabel="loss")
    cost.legend()
    both(gradient, z, -squared_gradient(sigmoid(z)), -entropy_gradient(sigmoid(z)))
    gradient.set(title="Gradient", xlabel="score $z$", ylabel="size of the slope")
    both(shape, z, squared_error(1, sigmoid(z)), cross_entropy(1, sigmoid(z)))
    shape.set(title="Shape", xlabel="score $z$", ylabel="loss", ylim=(None, 3))


@figure
def plateau(fig: Figure) -> None:
    top, bottom = fig.subplots(2, sharex=True)
    grid = np.linspace(weights.min() - 1, weights.max() + 1, 200)
    squared, entropy = mean_losses(grid)
    for ax, title, colour, losses, trials in (
        (top, "squared error", "C3", squared, trial_squared),
        (bottom, "cross-entropy", "C2", entropy, trial_entropy),
    ):
        ax.plot(grid, losses, color=colour)
        ax.text(
            1, 0.9, title, color=colour, weight=600, ha="right", va="top", transform=ax.transAxes
        )
        for w, loss in zip(weights, trials, strict=True):
            drawing.mark(ax, w, loss)
    bottom.set(xlabel="weight $w$", xticks=weights)
