"""No figure changes another, with or without fork."""

from chalkdeck.compute.workers import FORKS
from tests.script.drawn import drawn

# What a figure does, and what the next one must not notice.
CHANGES = [
    "frame()['x'] *= 10",
    "warm().append(1)",
    "sns.set_theme()",
    "pd.set_option('display.precision', 2)",
    "os.environ['UNIT'] = 'cm'",
    "decimal.getcontext().prec = 3",
]
SHARING = """
import decimal, functools, os
import matplotlib.colors
import numpy as np
import pandas as pd
import seaborn as sns
from chalkdeck import figure
print("RUNNING")

@functools.cache
def frame():
    return pd.DataFrame({"x": [1, 2], "name": ["a", "b"]})
@functools.lru_cache(5)
def warm():
    return []
class Model: pass
model = Model()
warm(), decimal.getcontext()

def show(fig):
    seen = frame().x.sum(), len(warm()), matplotlib.colors.to_hex("b")
    seen += pd.get_option("display.precision"), os.getenv("UNIT"), decimal.getcontext().prec
    fig.text(0, 0, " ".join(map(str, seen)))
"""


def test_a_figure_leaves_nothing_for_the_next(either_course):
    bodies = [f"show(fig); {change}" for change in CHANGES]
    shown, runs = drawn(either_course, SHARING, [*bodies, "show(fig)"])
    assert shown == ["3 0 #0000ff 6 None 28"] * (len(CHANGES) + 1)
    if either_course.environment["CHALKDECK_WORKERS"] == "fork" and FORKS:
        assert runs == 1


def test_each_figure_has_its_own_place_in_an_open_file(either_course):
    script = "from chalkdeck import figure\nfile = open('d', 'rb', buffering=0)\nfile.read(1)\n"
    body = "fig.text(0, 0, file.read(1).decode())"
    assert drawn(either_course.write("d", "abcd"), script, [body] * 3)[0] == ["b"] * 3


def test_without_fork_ordinary_figures_share_one_run(course):
    course.environment["CHALKDECK_WORKERS"] = "spawn"
    bodies = [
        "show(fig); fig.subplots().plot([1, 2], label='$x^2$'); fig.legend()",
        "sns.scatterplot(frame(), x='x', y='x', hue='name')",
        "frame().plot.bar(ax=fig.subplots())",
        "fig.subplots(2, sharex=True)[0].imshow(np.random.rand(2, 2))",
        "show(fig)",
    ]
    assert drawn(course, SHARING, bodies)[1] == 1


def test_without_fork_a_library_that_cannot_be_watched_gets_a_run_for_each_figure(course):
    course.environment["CHALKDECK_WORKERS"] = "spawn"
    script = "import jinja2.defaults as shared\nfrom chalkdeck import figure\n"
    body = "fig.text(0, 0, shared.DEFAULT_POLICIES.pop('urlize.rel', 'gone'))"
    assert drawn(course, script, [body, body])[0] == ["noopener"] * 2
