"""The usual libraries are cached without depends_on(), and never stale.

Imports are dear, so each script tries many readers, and the cache is asked what it would do.
"""

import json
import os
import re
from contextlib import closing
from pathlib import Path

import h5py
import numpy as np
import pytest

from chalkdeck.compute.cache import Cache
from chalkdeck.inputs import ENGINE, Snapshot, installation
from tests.script.library_data import save, shown
from tests.support.course import Course
from tests.support.labs import lab_of, packed_data

HELPER = """
    import json
    from pathlib import Path
    far = json.loads(Path("content/data/where.json").read_text())["folder"]
    def near(name):
        return Path("content", "data") / name
"""
# By script: its imports, and for each file an expression that gives the number in it.
SCRIPTS = {
    "frames": (
        "import pandas as pd, scipy.io, seaborn as sns, statsmodels.api as sm\n"
        "import statsmodels.tsa.arima.model",
        {
            "p.csv": "sm.OLS(pd.read_csv('content/data/p.csv').x, [1]).fit().params.iloc[0]",
            "~p.xlsx": "pd.read_excel(f'{far}/p.xlsx').x[0]",
            "p.parquet": "pd.read_parquet(near('p.' + 'parquet')).x[0]",
            "~parts/a.parquet": "pd.read_parquet(path=far + '/parts').x.sum()",
            "p.feather": "pd.read_feather(near('p.feather')).x[0]",
            "arrow.csv": "pd.read_csv(near('arrow.csv'), engine='pyarrow').x[0]",
            "s.mat": "scipy.io.loadmat(near('s.mat'))['x'].item()",
            "~s.mtx": "scipy.io.mmread(f'{far}/s.mtx').sum()",
            "plot.csv": "sns.lineplot(pd.read_csv(near('plot.csv')).x).lines[0].get_ydata()[0]",
        },
    ),
    "native": (
        "import h5py, polars as pl\nfrom polars.io import read_parquet",
        {
            "e.csv": "pl.read_csv('content/data/e.csv').item()",
            "~e.parquet": "read_parquet(source=Path(far, 'e.parquet')).item()",
            "lazy.parquet": "pl.scan_parquet([near('lazy.parquet')]).collect().item()",
            "~runs/1/r.csv": "pl.scan_csv(f'{far}/runs/**/*.csv').sum().collect().item()",
            "sql.csv": "pl.sql(\"FROM read_csv('content/data/sql.csv')\").collect().item()",
            "e.bin": "pl.DataFrame.deserialize(near('e.bin')).item()",
            "h.h5": "h5py.File(near('h.h5'))['x'][0]",
            "~linked.h5": "h5py.File(f'{far}/links.h5')['link'][0]",
            "~virtual.h5": "h5py.File(f'{far}/links.h5')['virtual'][0]",
        },
    ),
    "charts": (
        "import altair as alt, networkx as nx, plotly.graph_objects as go, sympy",
        {
            "~g.txt": "int(min(nx.read_adjlist(f'{far}/g.txt')))",
            "f.txt": "sympy.integrate(sympy.sympify(near('f.txt').read_text()), ('t', 0, 1))",
            "bar.txt": "json.loads(go.Figure(go.Bar(y=[near('bar.txt').read_text()])).to_json())"
            "['data'][0]['y'][0]",
            "alt.txt": "alt.Chart('d', title=near('alt.txt').read_text()).mark_bar()"
            ".to_dict()['title']",
        },
    ),
    "parallel": (
        "import os, numpy as np\nfrom joblib import Parallel, delayed\n"
        "from sklearn.dummy import DummyRegressor\n"
        "from sklearn.model_selection import cross_val_score\n"
        "def score(*_):\n"
        "    assert os.getpid() != script\n"
        "    return float(np.loadtxt(f'{far}/scorer.txt'))\n"
        "def imported():\n    import late\n    return late.x\n"
        "script, big = os.getpid(), np.zeros((200_000, 1))  # Which joblib passes in a file.",
        {
            "~scorer.txt": "cross_val_score(DummyRegressor(), big, big, scoring=score, cv=2, "
            "n_jobs=2)[0]",
            "../../figures/late.py": "Parallel(2)([delayed(imported)()])[0]",
        },
    ),
}
FILES = [(script, name) for script, (_, readers) in SCRIPTS.items() for name in readers]


def path_of(course, name):
    """A name that starts with ~ is outside the course."""
    top = course.root.parent / "far away" if name[0] == "~" else course.root / "content/data"
    return (top / name.lstrip("~")).resolve()


def runs(output):
    return [line for line in output.splitlines() if line.startswith("ran ")]


def why_stale(course, script):
    with closing(Cache(course.root.resolve(), installation(), lambda: None)) as cache:
        inputs = cache.get("script", script, "values").inputs
    return Snapshot(course.root.resolve()).why_stale(inputs)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("libraries") / "my course").script(HELPER, "places")
    far = path_of(course, "~")
    course.write("content/data/where.json", json.dumps({"folder": far.as_posix()}))
    for _, name in FILES:
        save(path_of(course, name), 1)
    with h5py.File(far / "links.h5", "w") as file:
        file["link"] = h5py.ExternalLink("linked.h5", "x")
        layout = h5py.VirtualLayout((1,), int)
        layout[:] = h5py.VirtualSource("virtual.h5", "x", (1,))
        file.create_virtual_dataset("virtual", layout)
    for script, (imports, readers) in SCRIPTS.items():
        values = "".join(f"    round(float({reader})),\n" for reader in readers.values())
        course.script(f"from places import *\n{imports}\nx = [\n{values}]", script)
    uses = " ".join(f"{{{{ {script}.x | join(' ') }}}}" for script in SCRIPTS)
    course.lesson(f"Numbers: {uses}").build()
    return course


def test_nothing_runs_until_the_data_change_and_then_every_number_follows(built):
    assert shown(built) == ["1"] * len(FILES)
    assert runs(built.build()) == []
    assert runs(built.edit("content/a.md", "Numbers", "Results").build()) == []
    # One by one, since any one change runs the whole script.
    for script, name in FILES:
        path = path_of(built, name)
        before = path.read_bytes()
        save(path, 2)
        assert f"{path.name} changed" in str(why_stale(built, script)), name
        path.write_bytes(before)
    for script, name in [("frames", "~parts/new.parquet"), ("native", "~runs/2/new.csv")]:
        assert why_stale(built, script) is None
        save(path := path_of(built, name), 0)
        assert re.match("the files in .* changed", why_stale(built, script)), path
    for _, name in FILES:
        save(path_of(built, name), 2)
    built.build()
    assert shown(built) == ["2"] * len(FILES)


def test_what_still_cannot_be_seen_runs_at_every_build(course):
    sources = {
        "child": "import os\nfrom joblib import Parallel, delayed\n"
        "Parallel(2)([delayed(os.system)('cd .')])",
        "arrow": "import pyarrow",
        "own": "import polars as pl\npl.DataFrame({'x': [1]}).write_csv('out.csv')\n"
        "pl.read_csv('out.csv')",
    }
    for name, source in sources.items():
        course.script(f"{source}\nx = 1", name)
    output = course.lesson(" ".join(f"{{{{ {name}.x }}}}" for name in sources)).build()
    assert "child.py: it starts another process" in output and "it uses pyarrow" in output
    assert why_stale(course, "own") is None
    (course.root / "out.csv").unlink()
    assert why_stale(course, "own") == "out.csv is gone"


def test_a_notebook_carries_what_only_a_worker_process_read(course):
    code = (
        "from pathlib import Path\nfrom joblib import Parallel, delayed\n"
        "print(len(Parallel(2)([delayed(Path.read_text)(Path(f'content/data/{1}.txt'))])))"
    )
    course.write("content/data/1.txt", "CARRIED").lesson(lab_of(code)).build()
    assert b"CARRIED" in packed_data(course)


def test_native_code_is_judged_by_its_package_and_by_who_imported_it(course, tmp_path):
    packages = Course(tmp_path / "site-packages")
    packages.write("networkx/__init__.py", "import quickjs")  # Stands in for a known library.
    packages.write("unknown.py", "import quickjs")
    packages.write("loader/__init__.py", "import ctypes\nctypes.CDLL(__path__[0] + '/own.so')")
    packages.write("loader/own.so", Path(np.random.mtrand.__file__).read_bytes())
    course.environment["PYTHONPATH"] = os.pathsep.join([str(packages.root), str(ENGINE.parent)])
    imports = ["networkx", "networkx, quickjs", "unknown", "loader"]
    for number, names in enumerate(imports):
        course.script(f"import {names}\nx = 1", f"s{number}")
    output = course.lesson(" ".join(f"{{{{ s{n}.x }}}}" for n in range(len(imports)))).build()
    doubted = dict(re.findall(r"figures/(s\d).py: it uses (\w+)", output))
    assert doubted == {"s1": "quickjs", "s2": "quickjs", "s3": "loader"}
