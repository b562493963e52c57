"""What the cells of a CSV file mean: summaries, codes, money, and empty cells."""

import random

import pytest

from chalkdeck.problems import CourseError, Place
from chalkdeck.script.data.data_files import cut_into_columns, read_table
from tests.support.course import cell, words

SCORES = "name,score\nAnn,70\nBob,80\nCy,90\n"
YEARS = "year,score,rate\n2020,70,0.5\n2021,80,0.25\n2022,90,0.3\n"
# Each has the scores 70, 80 and 90, and a first summary at this line.
SUMMARIES = [
    (SCORES + "Total,240\nAverage,80\n", 5),
    (SCORES + "Mean,80\nSD,10\n", 5),
    (SCORES + "Soma,240\n", 5),
    (SCORES + ",240\n", 5),
    (SCORES + "Total,240\nSource: the registry\n", 5),
    (SCORES + "Total,240\n\nFrom the registry, spring term,\n", 5),
    (SCORES + "Yhteensä,240\n", 5),
    ("n,score,age\nAnn,70,19\nBob,80,24\nCy,90,21\nKeskiarvo,80,21.3\nHajonta,10,2.5\n", 5),
    (SCORES + "Min,70\nMax,90\nMedian,80\nCount,3\n", 5),
    (YEARS + "Total,240,0.35\n", 5),
    (YEARS + ",240,\n", 5),
    ("name,score\nTotal,240\nAnn,70\nBob,80\nCy,90\n", 2),
    ("name,score\nAnn,70\nBob,80\nNorth total,150\nCy,90\nGrand total,240\n", 4),
    ("name;score;fee\nAnn;70;1,5 €\nBob;80;2 €\nCy;90;3 €\nÖsszesen;240;6,5 €\n", 5),
]
REAL = [
    SCORES + "Dee,80\n",
    SCORES + "Max,85\n",
    SCORES + "Max,90\n",
    SCORES + "Alien: Covenant,\n",
    "state,score\nNY,70\nCA,80\nSD,70\n",
    SCORES + ",80\n",
    "name,score\nAnn,10\nBob,20\nCy,30\n",
    "name,score\na,1\nb,2\nc,3\nd,6\n",
    "firm,score\nShell,70\nBP,80\nTotal,95\n",
    "week,score\nweek 1,70\nweek 2,80\nweek 3,90\nweek 4,240\n",
    "score\n1\n1\n2\n4\n8\n16\n32\n64\n128\n",
    "score\n1\n1\n2\n3\n5\n8\n",
    "score\n0\n0\n0\n0\n",
    "grade,score\npoor,70\naverage,80\ngood,90\naverage,80\n",
    "film,score,oscars\nHeat,83,0\nSpeed,73,0\nTotal Recall,75,0\nFargo,81,2\n",
    "year,sex,score\n1,men,2\n1,women,3\n1,total,5\n2,men,4\n2,women,4\n2,total,8\n",
    "x,y,score\n-1,-1,52\n1,-1,60\n-1,1,54\n1,1,70\n0,0,59\n",
    "statistic,score\ncount,3\nmean,80\nstd,10\nmin,70\nmedian,80\nmax,80\n",
]
# A file, the options for `load`, and its first column.
COLUMNS = [
    ("zip\n02134\n90210\n", {}, ["02134", "90210"]),
    ("id,x\n007,1\n7,2\n,3\n", {}, ["007", "7", ""]),
    ("id\n12345678901234567890\n1\n", {}, ["12345678901234567890", "1"]),
    ("month\n01\n12\n", {"numbers": ["month"]}, [1, 12]),
    ("x\n0\n0.5\n05\n", {}, [0.0, 0.5, 5.0]),
    ('fee,n\n"$1,200.50",1\n$950.00,2\n$80.00,3\n', {}, [1200.5, 950.0, 80.0]),
    ("fee;n\n1.200,50 €;1\n-80 €;2\n", {}, [1200.5, -80.0]),
    ("fee,n\n-$5,1\n$-6,1\n($7.50),1\n$ 8,1\n", {}, [-5.0, -6.0, -7.5, 8.0]),
    ('fee,n\n"₹1,20,000",1\n₹5,1\n', {}, [120000, 5]),
    ("tier,n\n$,1\n$$,2\n", {}, ["$", "$$"]),
    ("x y\n1 200\n2 300\n", {}, [1, 2]),
    ("  x    y\n1,5  200\n2,5  300\n", {}, [1.5, 2.5]),
    ("income\n1 200\n2 300\n", {}, [1200, 2300]),
    ("full name\nAnn Lee\nBob Ray\n", {}, ["Ann Lee", "Bob Ray"]),
    ("x\ty\n1.234\t1\n12.500\t1\n980\t1\n", {"decimal": ","}, [1234, 12500, 980]),
    ("x\ty\n1.234\t1\n2\t0.5\n", {}, [1.234, 2.0]),
    ("x,y\n1.234,1\n2,1\n", {}, [1.234, 2.0]),
    (SCORES + "Source: the registry, 2020\n", {}, ["Ann", "Bob", "Cy"]),
    ("ok\ntrue\nFALSE\n", {"text": "ok"}, ["true", "FALSE"]),
    ("n\nDvořák\n".encode("cp1250"), {"encoding": "cp1250"}, ["Dvořák"]),
]


def read(text, totals=None):
    start = Place("d.csv", 1)
    return read_table(cut_into_columns(text, start), start, None, (), (), totals)


@pytest.mark.parametrize(("text", "line"), SUMMARIES)
def test_a_summary_never_counts_as_data(text, line):
    with pytest.raises(CourseError, match=f"d.csv:{line}: this row sums up the others"):
        read(text)
    assert read(text, totals=False)["score"].tolist() == [70, 80, 90]


@pytest.mark.parametrize("text", REAL)
def test_real_data_are_read_whole(text):
    for totals in (None, True):
        assert len(read(text, totals)["score"]) == text.count("\n") - 1


def random_table(r, least_rows):
    kinds = [
        lambda: r.randint(0, 1),
        lambda: r.randint(1, 5),
        lambda: r.randint(40, 100),
        lambda: round(r.gauss(0, 1), 2),
        lambda: round(r.lognormvariate(3, 1), 1),
    ]
    makers = r.choices(kinds, k=r.randint(1, 4))
    return [[make() for make in makers] for _ in range(r.randint(least_rows, 30))]


def as_csv(r, rows):
    names = ("".join(r.choices("bcdfghjk", k=6)) for _ in rows)
    lines = [",".join(map(str, [name, *row])) for name, row in zip(names, rows, strict=True)]
    return "\n".join([",".join("nabcd"[: len(rows[0]) + 1]), *lines])


def test_random_data_are_read_whole():
    r = random.Random(0)
    for _ in range(300):
        rows = random_table(r, 2)
        assert len(read(as_csv(r, rows))["a"]) == len(rows)


def test_a_random_total_is_found_under_any_name():
    r = random.Random(0)
    for _ in range(100):
        rows = [[*row, r.randint(40, 100)] for row in random_table(r, 5)]
        rows = [row[-4:] for row in rows]
        rows.append([round(sum(column), 2) for column in zip(*rows, strict=True)])
        with pytest.raises(CourseError, match=f"d.csv:{len(rows) + 1}: this row sums up"):
            read(as_csv(r, rows))


def test_codes_money_and_separators(course):
    for number, (text, _, _) in enumerate(COLUMNS):
        course.write(f"content/data/{number}.csv", text)
    course.script(f"""
        from chalkdeck import load
        options = {[options for _, options, _ in COLUMNS]}
        files = [load(f"{{n}}.csv", **given) for n, given in enumerate(options)]
        firsts = [repr(next(iter(columns.values())).tolist()) for columns in files]
    """)
    body = course.body("{% for first in s.firsts %}\n- {{ first }}\n{% endfor %}")
    assert list(map(words, body.select("li"))) == [repr(first) for _, _, first in COLUMNS]


def test_an_empty_cell_that_spoils_a_fit_is_named(course):
    course.write("content/data/d.csv", "x,y,remark\n1,2,\n2,,late\n3,7,\n4,8,\n")
    head = "import numpy as np\nfrom chalkdeck import Table, load\nd = load('d.csv')\n"
    course.script(
        head + "w = np.polyfit(d['x'], d['y'], 1)\nm = d['y'].mean()\nt = Table({'w': w})"
    )
    course.script(head + "w = np.polyfit(d['y'], d['x'], 1)", "lapack")
    course.script(head + "w = undefined", "other")
    course.lesson("{{ s.w[0] }}\n{{ s.w | fixed(2) }}\n{{ s.m }}\n\n{{ s.t }}")
    course.lesson("{{ lapack.w }}", "b").lesson("{{ other.w }}", "c")
    code = "import pandas as pd\nd = pd.read_csv('content/data/d.csv')\nint(d.y.to_numpy().sum())"
    output = course.lesson(cell(code), "d").fail()
    cause = 'content/data/d.csv:3 has no number in the column "y"'
    places = {line.split(": ")[0].strip() for line in output.splitlines() if line.endswith(cause)}
    assert places == {
        *(f"content/a.md:{line}" for line in (1, 2, 3, 5)),
        *("figures/lapack.py:4", "content/d.md:4"),
    }, output
