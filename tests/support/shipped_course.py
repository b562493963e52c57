"""The shipped course's data, scikit-learn's fit to compare with, and its slides by id."""

import csv

import numpy as np
from sklearn.linear_model import LogisticRegression

from tests.support.course import REPOSITORY, rows, words


def data(name, features, label, **only):
    with open(REPOSITORY / f"content/data/{name}.csv", newline="") as file:
        rows = [row for row in csv.DictReader(file) if only.items() <= row.items()]
    X = np.array([[float(row[feature]) for feature in features] for row in rows])
    return X, np.array([int(row[label]) for row in rows])


def reference(X, y):
    return LogisticRegression(C=np.inf, tol=1e-12, solver="newton-cg", max_iter=10_000).fit(X, y)


STUDENTS = data("students", ["hours"], "passed", group="class")
WINE = data("wine", ["alcohol", "flavanoids"], "cultivar")
STUDY = data("tumours", ["radius", "concavity"], "malignant", group="study")
PATIENTS = data("tumours", ["radius", "concavity"], "malignant")


NAME = "logistic-regression"


def table_words(slide):
    """The body of its table, word by word, with a bar between rows."""
    return " | ".join(" ".join(row) for row in rows(slide.table)[1:]).split()


def missing_phrases(slide, phrases):
    shown = words(slide)
    return [phrase for phrase in phrases if phrase not in shown]


def by_id(course, name=NAME):
    return {slide["id"]: slide for slide in course.slides(name)}
