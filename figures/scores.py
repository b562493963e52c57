"""Worked examples of the sigmoid, odds and softmax."""

from fractions import Fraction

import numpy as np
from matplotlib.figure import Figure

import drawing
import logistic
from chalkdeck import Table, figure, load

examples = load("examples.yml")
far = examples["landmark_score"]
landmarks = logistic.sigmoid([-far, 0, far])


def in_words(odds: float) -> str:
    wins, losses = Fraction(odds).limit_denominator(100).as_integer_ratio()
    if wins == losses:
        return "evens"
    return f"{wins} to {losses} in favour" if wins > losses else f"{losses} to {wins} against"


chances = np.array(examples["odds_probabilities"])
odds = logistic.odds(chances)
odds_table = Table(
    {
        "probability $p$": chances,
        "odds $p/(1-p)$": odds,
        "in words": [in_words(value) for value in odds],
        "log odds": np.log(odds),
    },
    decimals=[2, 2, None, 3],
)

toy = logistic.Model(examples["toy_model"]["w"], examples["toy_model"]["b"])
toy_x = np.array(examples["toy_model"]["x"])
toy_p = toy.probability(toy_x)
toy_factor = np.exp(toy.w)
toy_odds_ratios = logistic.odds(toy_p)[1:] / logistic.odds(toy_p)[:-1]
toy_p_ratios = toy_p[1:] / toy_p[:-1]
toy_table = Table(
    {
        "$x$": toy_x,
        "$z$": toy.score(toy_x),
        r"$\hat p$": toy_p,
        "odds $= e^z$": logistic.odds(toy_p),
        "odds grew by": [None, *toy_odds_ratios],
        r"$\hat p$ grew by": [None, *toy_p_ratios],
    },
    decimals=[None, 1, 3, 3, 3, 3],
    missing="",
)

class_scores = np.array(examples["softmax_scores"])
# The powers as printed, so that the sum is the one that a student gets.
powers = np.exp(class_scores).round(3)
class_chances = logistic.softmax(class_scores)
softmax_table = Table(
    {
        "class $k$": [*map(str, range(len(powers))), "sum"],
        "score $z_k$": [*class_scores, None],
        "$e^{z_k}$": [*powers, powers.sum()],
        r"$\hat p_k$": [*class_chances, class_chances.sum()],
    },
    decimals=[None, 1, 3, 3],
    missing="",
    stress=class_chances.argmax(),
)


@figure
def sigmoid(fig: Figure) -> None:
    ax = fig.subplots()
    z = np.linspace(-far - 3, far + 3, 200)
    ax.plot(z, logistic.sigmoid(z), color=drawing.INK)
    ax.axvspan(z[0], 0, color="C0", alpha=0.1, linewidth=0)
    ax.axvspan(0, z[-1], color="C1", alpha=0.1, linewidth=0)
    ax.text(z[0] / 2, 0.75, "predict 0", color="C0", ha="center", weight=600)
    ax.text(z[-1] / 2, 0.2, "predict 1", color="C1", ha="center", weight=600)
    offsets = [(0, 20), (12, -4), (0, -20)]
    for score, p, offset in zip([-far, 0, far], landmarks, offsets, strict=True):
        drawing.mark(ax, score, p, f"{p:.3g}" if score == 0 else f"{p:.3f}", *offset)
    ax.set(xlabel="score $z$", ylabel=r"probability $\sigma(z)$", xlim=(z[0], z[-1]))
    ax.set(xticks=[-far, 0, far], yticks=[0, 0.5, 1])
