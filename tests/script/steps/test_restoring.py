"""A reused step leaves all as running it would, and one that might not is run again."""

import textwrap

from tests.script.steps.slow import all_slow, doubts, reused, shown

HEAD = """\
import collections, dataclasses, datetime, decimal, enum, functools, os, random, time, warnings
import numpy as np
"""
# In each, the statement marked `# slow` is reused, and those after it are new, so they run.
RESTORED = {
    "shared_object": """
        class Net:
            def fit(self, x):
                self.w = [x]
                return self
        net = Net()
        models = [net]
        same = net.fit(3)  # slow
        out = models[0].w, same is net
    """,
    "containers": """
        log, seen, by = [], set(), collections.defaultdict(list)
        queue, ordered = collections.deque(maxlen=2), collections.OrderedDict(a=1, b=2)
        holder = log, seen, by, queue, ordered
        for i in range(3):  # slow
            log.append(i), seen.add(i), by[i % 2].append(log), queue.append(i)
            ordered.move_to_end("a")
        out = holder, by[0][0] is log, i
    """,
    "array_in_place": """
        a = np.zeros((2, 3))
        row = a[1]
        a += 2  # slow
        out = row.tolist()
    """,
    "views": """
        a = np.arange(6.0)
        def split():
            p = np.arange(6.0).reshape(2, 3)
            return a[4:1:-1], p, p.T[1]
        tail, p, column = split()  # slow
        out = a.fill(7), p.fill(9), tail.tolist(), column.tolist()
    """,
    "own_generator": """
        rng = np.random.default_rng(1)
        alias, coin = rng, random.Random(2)
        x = rng.normal(size=3).sum() + coin.random() + rng.spawn(1)[0].random()  # slow
        out = x, alias.random(), coin.random(), alias.spawn(1)[0].random()
    """,
    "shared_generators": """
        x = np.random.randn(3).sum() + random.random() + np.random.default_rng().random()  # slow
        out = x, np.random.randn(), random.random(), np.random.default_rng().random()
    """,
    "global_and_closure": """
        calls = 0
        def counter():
            n = 0
            def tick():
                global calls
                nonlocal n
                calls, n = calls + 1, n + 2
                return n
            return tick
        tick, k = counter(), 1
        scale = (lambda m: lambda x: m * x * k)(tick())  # slow
        out = calls, tick(), globals().update(k=10), scale(1)
    """,
    "own_classes": """
        @dataclasses.dataclass(frozen=True, slots=True)
        class Fit:
            w: list = dataclasses.field(default_factory=list)
        class Kind(enum.Enum):
            A = 1
        Pair = collections.namedtuple("Pair", "fit kind")
        pair = Pair(Fit([1]), Kind.A)  # slow
        out = isinstance(pair.fit, Fit), pair.kind is Kind.A, pair.fit.w
    """,
    "deleted": """
        big = [1]
        for k in [1]:  # slow
            del big
        out = "big" in globals()
    """,
    "timed": """
        start = time.perf_counter()
        time.sleep(0.2)  # slow
        out = time.perf_counter() - start >= 0.2
    """,
}
DOUBTED = {
    "x = [open('figures/log.txt', 'w').close()]": "writes figures/log.txt",
    "x = (n for n in range(3))": "makes something that cannot be saved",
    "y = next(x)": "uses a generator, which cannot be saved",
    "old = np.seterr(over='ignore')": "may change a library's settings, with np.seterr",
    "[setattr(c, 'prec', 3) for c in [decimal.getcontext()]]": "changes the settings of decimal",
    "os.environ['MODE'] = 'a'": "may change a library's settings, with os.environ['MODE']",
    "y = noisy(1)": "changes noisy in a way that cannot be saved",
    "Counted.made += 1": "changes Counted in a way that cannot be saved",
    "y = Forgetful()": "uses a Forgetful, which chooses what of it is saved",
    "y = dict(rc=plt.rcParams)['rc']": "gives an object that matplotlib keeps too",
    "for i in range(250_000): print(end='')": "prints more than can be saved",
    "y = lazy()": "imports late",
    "y = plt.plot([1]) and 1": "works on a plot",
    "y = len(bytes(1)) and np.zeros(32_000_000)": "makes more than the limit of 250 MB",
    "y = datetime.datetime.now() - began": "may be timed from began",
}
FOR_THE_DOUBTED = """\
import matplotlib.pyplot as plt
@functools.cache
def noisy(x):
    return random.random()
class Counted:
    made = 0
class Forgetful:
    def __getstate__(self):
        return {}
def lazy():
    import late
"""


def write_cases(course, cases, head, edition):
    """Each edition has a new last statement, and a new first one."""
    for name, code in cases.items():
        code = textwrap.dedent(code).replace("out = ", f"out = {edition}, ")
        course.script(f"{head}new = {edition}\n{code}out = repr(out[1:])\n", name)
    course.lesson("\n".join(f"## {name}\n\n{{{{ {name}.out }}}}\n" for name in cases))


def assert_restored(course, cases, head):
    write_cases(all_slow(course), cases, head, 1)
    first = course.build()
    assert [line for line in doubts(course, first).items() if "# slow" in line[0]] == []
    expected = shown(course)
    write_cases(course, cases, f"import fractions\n{head}", 2)
    again = reused(course, course.build())
    slow = [
        line.strip() for code in cases.values() for line in code.split("\n") if "# slow" in line
    ]
    assert [line for line in slow if line not in again] == []
    assert shown(course) == expected
    return dict(zip(cases, expected, strict=True))


def test_a_reused_step_leaves_all_as_running_it_would(course):
    results = assert_restored(course, RESTORED, HEAD)
    assert results["shared_object"] == "([3], True)" and results["timed"] == "(True,)"


def test_models_and_frames_are_reused(course):
    head = f"""{HEAD}\
import pandas as pd, statsmodels.formula.api as smf
from statsmodels.tsa.arima.model import ARIMA
from scipy import optimize, stats
from sklearn import ensemble, linear_model, model_selection, neighbors, pipeline, preprocessing
rng = np.random.default_rng(0)
df = pd.DataFrame(rng.normal(size=(80, 2)), columns=["a", "b"])
df["group"], df["day"] = ["u", "v"] * 40, pd.date_range("2020-01-01", periods=80)
df["kind"] = df["group"].astype("category")
X, y = df[["a", "b"]], (df["a"] > 0).to_numpy()
"""
    code = """
        forest = ensemble.RandomForestClassifier(3, random_state=0)
        steps = pipeline.make_pipeline(preprocessing.StandardScaler(), forest)
        steps.fit(X, y)  # slow
        df["p"] = steps.predict_proba(X)[:, 1]  # slow
        boosted = ensemble.GradientBoostingRegressor(n_estimators=2).fit(X, df["p"])  # slow
        binned = ensemble.HistGradientBoostingClassifier(max_iter=2).fit(X, y)  # slow
        grid = model_selection.GridSearchCV(linear_model.Ridge(), {"alpha": [1, 2]})
        grid.fit(X, y)  # slow
        near = neighbors.KNeighborsClassifier().fit(X, y)  # slow
        series = ARIMA(df["a"], order=(1, 0, 0)).fit()  # slow
        days = pd.Index(["x", "y"])
        where = days.get_loc("y")  # slow
        means = df.groupby("kind")[["a", "p"]].mean()  # slow
        ols = smf.ols("p ~ np.exp(a) + C(group)", df).fit()  # slow
        best = optimize.minimize(lambda w: ((w - ols.params["Intercept"]) ** 2).sum(), [0])  # slow
        t = stats.t(*stats.t.fit(df["b"]))  # slow
        out = forest.feature_importances_, df["p"].sum(), boosted.predict(X[:2]), \\
            binned.predict_proba(X[:1]), grid.best_score_, near.score(X, y), means.to_dict(), \\
            ols.predict(df[:2]).tolist(), \\
            series.forecast(1).iloc[0], days[where], best.x, t.rvs(), np.random.rand()
    """
    assert_restored(course, {"models": code}, head)


def test_the_build_says_why_a_step_cannot_be_saved(course):
    *others, timed = DOUBTED
    lines = "\n".join([*others, "began = datetime.datetime.now()", timed])
    all_slow(course).script(f"{HEAD}{FOR_THE_DOUBTED}{lines}\nz = 1").script("", "late")
    found = doubts(course, course.lesson("## A\n\n{{ s.z }}").build())
    assert {line: found.get(line, "")[: len(why)] for line, why in DOUBTED.items()} == DOUBTED
