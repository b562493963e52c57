"""Softmax on three cultivars of wine."""

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

import drawing
import logistic
from chalkdeck import Table, figure, load

data = load("wine.csv")
X, y = np.column_stack([data["alcohol"], data["flavanoids"]]), data["cultivar"].astype(int)
fit = logistic.fit_softmax(X, y)
cultivars = range(len(fit.b))
accuracy = np.mean(fit.score(X).argmax(axis=1) == y)

shown = load("wine.yml")["shown"]
scores = fit.score(X[shown])
chances = logistic.softmax(scores)
truth, predicted = y[shown], chances.argmax(axis=1)
costs = -np.log(chances[range(len(shown)), truth])
cost_ratio = costs[-1] / costs[0]
table = Table(
    {"wine": shown, "cultivar": truth}
    | {f"$z_{k}$": scores[:, k] for k in cultivars}
    | {rf"$\hat p_{k}$": chances[:, k] for k in cultivars}
    | {"loss": costs},
    decimals=[0, 0, *[2] * len(cultivars), *[3] * len(cultivars), "sig(3)"],
    stress=truth != predicted,
)


@figure
def regions(fig: Figure) -> None:
    ax = fig.subplots()
    drawing.points(ax, X[:, 0], X[:, 1], y, "cultivar", 34)
    x1, x2, rows = drawing.grid(ax, 200)
    z = fit.score(rows)
    for k in cultivars:
        lead = (z[:, k] - np.delete(z, k, axis=1).max(axis=1)).reshape(x1.shape)
        ax.contourf(x1, x2, lead, [0, np.inf], colors=[to_rgba(drawing.COLOURS[k], 0.12)])
        ax.contour(x1, x2, lead, [0], colors=drawing.INK, linewidths=1.2)
    label = {"boxstyle": "round,pad=0.2", "facecolor": drawing.PAPER, "edgecolor": drawing.GREY}
    for row in shown:
        drawing.mark(ax, *X[row])
        ax.annotate(
            f"wine {row}", X[row], (11, -4), textcoords="offset points", bbox=label, zorder=6
        )
    ax.set(xlabel="alcohol (%)", ylabel="flavanoids")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), markerscale=1.6, handletextpad=0)
