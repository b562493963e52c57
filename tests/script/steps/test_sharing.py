"""Slow steps run once across scripts, audiences and checks, and take bounded room."""

import json
import os
import re
import shutil

from bs4 import BeautifulSoup

from chalkdeck.script.steps import store
from chalkdeck.script.steps.store import Store
from tests.script.steps.slow import all_slow, reused, shown
from tests.support.course import cell, words

# It tells on the terminal, past Python's streams, each time that it really runs.
FIT = """\
import os, time
def fit(x):
    os.write(2, b"fitting\\n")
    time.sleep(0.3)
    return x + 1
"""


def test_a_helper_that_three_scripts_import_fits_once(either_course):
    course = either_course.script(f"{FIT}model = fit(1)", "helper")
    for name in "abc":
        course.script("from helper import model", name)
    output = course.lesson("## A\n\n{{ a.model }} {{ b.model }} {{ c.model }}").build()
    assert output.count("fitting") == 1 and shown(course) == ["2 2 2"]
    assert reused(course, output) == ["model = fit(1)"] * 2
    course.run("clean")
    assert not (course.root / ".chalkdeck").exists()


def test_a_labs_cell_runs_once_for_both_audiences_and_the_notebook(course):
    slow = f"""{FIT}from chalkdeck import load
import pandas as pd
def train():
    print("epoch 1")
    display(pd.DataFrame({{"loss": [0.25]}}))
    return fit(load("d.csv")["v"].sum()) + len(open("content/data/note.txt").read())
"""
    lab = f"---\nkind: lab\n---\n## A\n\n{cell(slow)}\n{cell('(model := train())')}\n"
    lab += f"::: solution\n{cell('print(model * 2)')}:::\n"
    course.write("content/data/d.csv", "v\n1\n2\n").write("content/data/note.txt", "abc")
    assert course.lesson(lab).build().count("fitting") == 1
    before = course.files()
    assert re.search(
        r"epoch 1 loss ?0 ?0.25 \S*7", words(BeautifulSoup(course.html(), "html.parser"))
    )
    carried = json.dumps(json.loads(before["slides/a/a.ipynb"]))
    assert "fitting" not in course.edit("content/a.md", "model * 2", "model * 3").build()
    assert course.files("slides") == {p: data for p, data in before.items() if p[0] == "s"}
    course.run("clean")
    course.environment["CHALKDECK_SLOW_SECONDS"] = "99"
    assert course.build().count("fitting") > 1
    assert json.dumps(json.loads(course.files()["slides/a/a.ipynb"])) == carried


def test_check_fits_once_more_and_then_never(course):
    course.script(f"{FIT}model = fit(1)\nluck = fit(int.from_bytes(os.urandom(6)))")
    assert course.lesson("## A\n\n{{ s.model }}").build().count("fitting") == 2
    for fits in (2, 0):
        output = course.run("check", status=1)
        assert output.count("fitting") == fits and "luck differs on a second run" in output


def test_a_damaged_step_is_run_again(course):
    all_slow(course).script("x = list(range(500))[-1]").lesson("## A\n\n{{ s.x }}").build()
    (file,) = (course.root / ".chalkdeck/steps").glob("*.step")
    file.write_bytes(file.read_bytes().replace((499).to_bytes(2, "little"), b"\0\0"))
    assert reused(course, course.edit("figures/s.py", "x =", "\nx =").build()) == []
    assert shown(course) == ["499"]


def test_the_steps_used_longest_ago_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "MAX_TOTAL_BYTES", 3500)
    (tmp_path / ".chalkdeck/steps").mkdir(parents=True)
    (foreign := tmp_path / ".chalkdeck/steps/notes.txt").write_bytes(bytes(9000))
    steps, keys = Store(tmp_path), [digit * 32 for digit in "1234"]
    names = [steps.write(key, key, b"", bytes(1000)) for key in keys[:3]]
    for age, name in enumerate(names):
        os.utime(tmp_path / ".chalkdeck/steps" / name, (age, age))
    steps.read_body(names[0])
    steps.write(keys[3], keys[3], b"", bytes(1000))
    assert [bool(steps.versions(key)) for key in keys] == [True, False, True, True]
    steps.remove()
    assert list(foreign.parent.iterdir()) == [foreign]


def test_steps_outlast_a_fresh_installation_but_not_a_changed_one(course, tmp_path):
    """As between two pushes, where only the steps are kept and every file has a new time."""
    packages = tmp_path / "site-packages"
    course.environment["PYTHONPATH"] = str(packages)
    course.script(f"{FIT}model = fit(1)").lesson("## A\n\n{{ s.model }}")
    for record, fits in (("one", 1), ("one", 0), ("two", 1)):
        shutil.rmtree(packages, ignore_errors=True)
        (packages / "lib-1.dist-info").mkdir(parents=True)
        (packages / "lib-1.dist-info/RECORD").write_text(record)
        (course.root / ".chalkdeck/cache.sqlite").unlink(missing_ok=True)
        assert course.build().count("fitting") == fits


def test_a_statement_that_did_not_look_slow_is_saved_when_it_next_runs(course):
    code = f"{FIT}class A:\n    value = property(lambda self: fit(1))\n_a = A()\nmodel = _a.value\n"
    course.lesson("## A\n\n{{ s.model }}")
    fits = [course.script(f"{code}n = {n}").build().count("fitting") for n in range(3)]
    assert fits == [1, 1, 0]


def test_what_a_step_reads_unseen_is_what_depends_on_says(course):
    code = """
        import subprocess, sys
        from chalkdeck import depends_on
        BEFORE
        text = subprocess.check_output([sys.executable, "-c", "print(open('n').read())"], text=True)
        AFTER
    """
    all_slow(course).lesson("## A\n\n{{ s.text }}")
    for before, after, is_reused in (
        ("", "", False),
        ("depends_on()", "depends_on('n')", False),
        ("depends_on('n')", "", True),
    ):
        course.script(code.replace("BEFORE", before).replace("AFTER", after))
        course.write("n", "1").build()
        course.write("n", "2").build()
        assert shown(course) == ["2"]
        output = course.edit("figures/s.py", "import s", "import os, s").build()
        assert any("check_output" in line for line in reused(course, output)) == is_reused
    # A declaration is added below the step, and its file changes at the same time.
    course.script(code.replace("BEFORE", "depends_on()").replace("AFTER", "")).build()
    course.script(code.replace("BEFORE", "depends_on()").replace("AFTER", "depends_on('n')"))
    course.write("n", "3").build()
    assert shown(course) == ["3"]


def test_a_notebook_carries_the_settings_that_a_reused_step_used(course):
    code = "from chalkdeck import load\ns = load('s.yml')\ntotal = sum(s['a'].values())"
    all_slow(course).write("content/data/s.yml", "a: {x: 1, y: 2}\nanswer: 42")
    lab = f"---\nkind: lab\n---\n## A\n\n{cell(code)}\n{cell('total + 1')}"
    course.lesson(lab).build()
    output = course.edit("content/a.md", "total + 1", "total + 2").build()
    assert reused(course, output).count("total = sum(s['a'].values())") == 2
    notebook = course.files()["slides/a/a.ipynb"]
    course.run("clean")
    course.environment["CHALKDECK_SLOW_SECONDS"] = "inf"
    course.build()
    assert course.files()["slides/a/a.ipynb"] == notebook
