"""The course's numpy models against scikit-learn."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import PolynomialFeatures, scale

import logistic
import measures
from tests.support.shipped_course import PATIENTS, STUDENTS, STUDY, WINE, data, reference

CLOUDS = data("two_clouds", ["x1", "x2"], "label")
CIRCLES, MOONS = (data(name, ["x1", "x2"], "label", split="train") for name in ("circles", "moons"))


@pytest.mark.parametrize(
    ("X", "y"),
    [
        STUDENTS,
        data("students", ["hours"], "passed"),
        CLOUDS,
        STUDY,
        (STUDY[0][:, :1], STUDY[1]),
        CIRCLES,
        (CIRCLES[0] ** 2, CIRCLES[1]),
        *((scale(logistic.polynomial(X, 3)), y) for X, y in (CIRCLES, MOONS)),
    ],
)
def test_logistic_fit(X, y):
    ours, theirs = logistic.fit(X, y), reference(X, y)
    assert [*ours.w, ours.b] == pytest.approx([*theirs.coef_[0], *theirs.intercept_], abs=1e-5)
    assert ours.accuracy(X, y) == theirs.score(X, y)


def test_softmax_fit():
    X, y = WINE
    scores, theirs = logistic.fit_softmax(X, y).score(X), reference(X, y)
    assert logistic.softmax(scores) == pytest.approx(theirs.predict_proba(X), abs=1e-6)
    assert scores.sum(axis=1) == pytest.approx(0, abs=1e-9)


def test_least_squares_and_polynomial():
    line, theirs = (
        logistic.least_squares(STUDENTS[0][:, 0], STUDENTS[1]),
        LinearRegression().fit(*STUDENTS),
    )
    assert (line.w, line.b) == pytest.approx((theirs.coef_[0], theirs.intercept_))
    expanded = PolynomialFeatures(3, include_bias=False).fit_transform(MOONS[0])
    assert logistic.polynomial(MOONS[0], 3) == pytest.approx(expanded)


def test_descent_reaches_the_fit():
    (model, losses), theirs = logistic.descend(*CLOUDS, 0.5, 1001), reference(*CLOUDS)
    assert model.w == pytest.approx(theirs.coef_[0], abs=1e-6)
    assert losses[-1] == pytest.approx(metrics.log_loss(CLOUDS[1], theirs.predict_proba(CLOUDS[0])))


def test_separable_classes_have_no_fit():
    with pytest.raises(ValueError, match="separates"):
        logistic.fit(np.arange(6.0), np.array([0, 0, 0, 1, 1, 1]))


def test_a_sure_mistake_keeps_a_finite_loss():
    truth = logistic.given_to_truth([0, 1], np.array([60.0, -60.0]))
    assert logistic.cross_entropy(1, truth) == pytest.approx([60, 60])


# Rounding to one decimal makes ties, which are where curves usually go wrong.
@pytest.mark.parametrize("decimals", [1, 12])
def test_measures(decimals):
    X, y = PATIENTS
    p = logistic.fit(*STUDY).probability(X).round(decimals)
    assert measures.roc_area(y, p) == pytest.approx(metrics.roc_auc_score(y, p))
    assert measures.average_precision(y, p) == pytest.approx(metrics.average_precision_score(y, p))
    curve = metrics.roc_curve(y, p, drop_intermediate=False)[:2]
    assert measures.roc_curve(y, p) == pytest.approx(np.array(curve))
    for threshold in (0, 0.2, 0.5, 0.8):
        c, flagged = measures.confusion(y, p, threshold), p >= threshold
        assert [c.tn, c.fp, c.fn, c.tp] == list(metrics.confusion_matrix(y, flagged).ravel())
        for name in ("accuracy", "precision", "recall", "f1"):
            assert getattr(c, name) == pytest.approx(getattr(metrics, f"{name}_score")(y, flagged))


def test_precision_has_no_value_when_nobody_is_flagged():
    c = measures.confusion(np.array([0, 1]), np.array([0.1, 0.2]), 0.5)
    assert (c.precision, c.recall, c.f1) == (None, 0, 0)
