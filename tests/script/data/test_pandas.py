"""A frame or a Series on a slide has the labels and values that pandas has."""

import re
import tracemalloc
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from chalkdeck.read.jinja.lookup import Lookup
from chalkdeck.script.export import plain
from tests.support import frames
from tests.support.course import Course, cell, rows, words

COUNT = 2 * len(frames.COLUMN_KINDS)
GAP = "–"


def spelled(cells):
    """A column as pandas spells it, with a slide's minus sign and no trailing zeros."""
    cells = pd.Series(cells).reset_index(drop=True)
    present = cells.dropna()
    if present.dtype.kind == "f":
        numbers = present.to_numpy(getattr(present.dtype, "numpy_dtype", None))
        texts = [str(number).removesuffix(".0").replace("-", "−") for number in numbers]
    elif present.dtype.kind in "mM":
        texts = pd.Series(present.tolist()).astype(str).tolist()
    else:
        texts = [str(x).replace("-", "−") if type(x) is int else str(x) for x in present.tolist()]
    by_row = dict(zip(present.index, texts, strict=True))
    return [by_row.get(row, GAP) for row in cells.index]


def expected(frame):
    columns = []
    if repr(frame.index) != repr(pd.RangeIndex(len(frame))):
        for level, name in enumerate(frame.index.names):
            columns.append([name or "", *spelled(frame.index.get_level_values(level))])
    for header, column in frame.items():
        header = " ".join(header).strip() if isinstance(header, tuple) else str(header)
        columns.append([header, *spelled(column)])
    return [list(row) for row in zip(*columns, strict=True)]


@pytest.fixture(scope="module")
def random_frames(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("frames"))
    course.write("figures/frames.py", Path(frames.__file__).read_text(encoding="utf-8"))
    course.script(f"""
        import frames
        from chalkdeck import Table
        made = [frames.frame(n) for n in range({COUNT})]
        tables = [Table(frame, missing="{GAP}") for frame in made]
        whole = [frame.dropna() for frame in made]
        series = [frame.iloc[:, 0].dropna() for frame in made]
    """)
    for name in ("tables", "whole"):
        course.lesson(f"{{% for t in s.{name} %}}\n## T\n{{{{ t }}}}\n{{% endfor %}}", name)
    course.lesson("{% for t in s.series %}\n## T\n{{ t }}\n{% endfor %}", "series")
    code = f"import frames\nfor n in range({COUNT}):\n    display(frames.frame(n))"
    course.lesson(cell(code), "cells").build()
    return course


def test_a_frame_in_a_table(random_frames):
    shown = [rows(slide.table) for slide in random_frames.slides("tables")]
    assert shown == [expected(frames.frame(n)) for n in range(COUNT)]


def test_a_frame_as_a_value(random_frames):
    shown = [rows(slide.table) for slide in random_frames.slides("whole")]
    assert shown == [expected(frames.frame(n).dropna()) for n in range(COUNT)]


def test_a_series_as_a_value(random_frames):
    for number, slide in zip(range(COUNT), random_frames.slides("series"), strict=True):
        wanted = expected(frames.frame(number).iloc[:, 0].dropna().to_frame())
        if len(wanted[0]) == 1:
            assert words(slide.p) == ", ".join(row[0] for row in wanted[1:])
        else:
            assert rows(slide.table) == wanted


def test_a_frame_as_a_cells_result(random_frames):
    def spans(table):
        return [(c.get("rowspan"), c.get("colspan")) for c in table.select("th, td")]

    tables = random_frames.slides("cells")[0].select("table")
    for number, table in zip(range(COUNT), tables, strict=True):
        in_jupyter = BeautifulSoup(frames.frame(number)._repr_html_(), "html.parser").table
        assert (rows(table), spans(table)) == (rows(in_jupyter), spans(in_jupyter))


SCRIPT = """
    import datetime
    import numpy as np
    import pandas as pd
    from chalkdeck import Table
    df = pd.DataFrame({"g": list("abbccc"), "y": [9, 1, 2, 4, 5, 6], "ok": [1, 0, 1, 1, 1, 0]})
    m, n = df.groupby("g").y.mean(), df.g.value_counts()
    ranked = m.sort_values()
    gdp = pd.DataFrame({"gdp": [1.5, 2.5, 4.0]}, index=[2020, 2021, 2022])
    top = df.sort_values("y").tail(2)
    hourly = pd.Series([7, 8], pd.date_range("2020-01-01", periods=2, freq="h"))
    peak = hourly.idxmin()
    waits = pd.Series(pd.to_timedelta([9, 10], unit="D"))
    lap = np.array([90_500], dtype="timedelta64[ms]").astype("timedelta64[ns]")
    instant = np.datetime64("2020-01-01T10:00:00.250")
    sizes = df.groupby("g").g.count().to_frame()
    stats = df.groupby("g").agg({"y": ["mean", "max"]})
    groups = df.g.unique()
    shares = pd.DataFrame({"all": [0, 1], "some": [0.25, 0.5]}, index=[0.5, 2.0])
    tables = dict(
        by_label=Table({"g": m.index, "mean": m, "n": n}),
        sorted=Table({"g": ranked.index, "mean": ranked, "n": n}, stress=m > 8),
        others_labels=Table({"g": list(n.index), "mean": m, "n": n}),
        only_series=Table({"mean": m, "n": n[:2]}, missing="none"),
        years=Table(gdp, 2),
        no_index=Table(top[["g", "y"]], [None, 1], index=False),
        crossed=pd.crosstab(df.g, df.ok),
        gaps=pd.Series(["a", None, None]).value_counts(dropna=False),
    )
"""
TABLES = {
    "s.tables.by_label": "g mean n / a 9 1 / b 1.5 2 / c 5 3",
    "s.tables.sorted": "g mean n / b 1.5 2 / c 5 3 / a 9 1",
    "s.tables.others_labels": "g mean n / a 9 1 / b 1.5 2 / c 5 3",
    "s.tables.only_series": "g mean n / a 9 none / b 1.5 2 / c 5 3",
    "s.gdp": " gdp / 2020 1.5 / 2021 2.5 / 2022 4",
    "s.tables.years": " gdp / 2020 1.50 / 2021 2.50 / 2022 4.00",
    "s.tables.no_index": "g y / c 6.0 / a 9.0",
    "s.tables.crossed": "g \\ ok 0 1 / a 0 1 / b 1 1 / c 1 2",
    "s.tables.gaps": " count / NaN 2 / a 1",
    "s.shares | percent(0)": " all some / 0.5 0% 25% / 2 100% 50%",
    "s.shares | fixed(1)": " all some / 0.5 0 0.3 / 2 1 0.5",
}
VALUES = {
    "s.gdp.index": "2020, 2021, 2022",
    "s.gdp.shape": "3, 1",
    "s.gdp.gdp.loc[2020:2021]": "1.5, 2.5",
    "s.gdp.iloc[1, 0]": "2.5",
    "s.m['b':]": "1.5, 5",
    "s.m.values[0] + s.m.values()[1]": "10.5",
    "'a' in s.m": "True",
    "s.df.y.iloc[-1] + s.df.y.loc[0] + s.df.loc[1].y": "16",
    "s.df.loc[1:2, 'y']": "1, 2",
    "s.hourly[s.peak]": "7",
    "s.hourly['2020-01-01 00:00:00']": "7",
    "s.hourly.index[0] == s.peak": "True",
    "s.waits | max": "10 days",
    "s.lap": "0:01:30.500000",
    "s.instant": "2020-01-01 10:00:00.250000",
    "s.sizes.g": "1, 2, 3",
    "s.stats['y', 'max'].c": "6",
    "s.groups": "a, b, c",
}


def test_labels_in_tables_and_lookups(course):
    items = "".join(f"- {{{{ {expression} }}}}\n" for expression in VALUES)
    body = course.script(SCRIPT).body(items + "".join(f"\n{{{{ {t} }}}}\n" for t in TABLES))
    assert dict(zip(VALUES, map(words, body.select("li")), strict=True)) == VALUES
    tables = body.select("table")
    shown = [" / ".join(map(" ".join, rows(table))) for table in tables]
    assert dict(zip(TABLES, shown, strict=True)) == TABLES
    assert words(tables[1].select_one(".stress td")) == "a"


def test_what_labels_leave_open_is_an_error(course):
    head = (
        "import pandas as pd\nfrom chalkdeck import Table\nm = pd.Series([1, 2], ['b', 'a'])\n"
        "twins = pd.DataFrame([[1, 2]], columns=['x', 'x'])\n"
    )
    course.script(head + "t = Table({'name': ['A', 'B'], 'm': m, 'n': m[::-1]})", "unlabelled")
    course.script(head + "t = Table({'m': m, 'n': m.set_axis(['a', 'a'])})", "repeated")
    course.script(head).lesson("{{ unlabelled.t }}", "b").lesson("{{ repeated.t }}", "c")
    lines = ["s.twins.x", "1 in s.m", "s.m.loc[0]", "[9, 10] | fixed(1) | max"]
    output = course.lesson("\n".join(f"{{{{ {line} }}}}" for line in lines)).fail()
    for message in (
        'unlabelled.py:5: the column "name" has no labels',
        'repeated.py:5: the column "n" has the label "a" twice',
        'a.md:1: .*several columns are named "x"',
        "a.md:2: .*write .values or .index",
        'a.md:3: .*has no label "0"',
        "a.md:4: .*a formatted number is text",
    ):
        assert re.search(message, output), output


ROUTES = [
    lambda k: ["t", "loc", k, "a"],
    lambda k: ["t", "loc", (k, "a")],
    lambda k: ["t", "iloc", int(k[1:]), "a"],
    lambda k: ["t", "a", k],
    lambda k: ["series", k],
    lambda k: ["series", "loc", k],
    lambda k: ["series", "iloc", int(k[1:])],
    lambda k: ["series", "values", int(k[1:])],
]


def test_a_loop_over_rows_is_linear():
    """Counts comparisons of labels and bytes, which do not depend on the machine's load."""

    class Label(str):
        comparisons = 0
        __hash__ = str.__hash__

        def __eq__(self, other):
            Label.comparisons += 1
            return str.__eq__(self, other)

    def cost(count):
        frame = pd.DataFrame({"a": range(count)}, index=[f"r{n}" for n in range(count)])
        script, lookup = plain({"t": frame, "series": frame.a}), Lookup()
        Label.comparisons = 0
        tracemalloc.start()
        for row, label in enumerate(frame.index):
            for route in ROUTES:
                value = script
                for key in route(Label(label)):
                    value = lookup.member(value, key)
                assert value == row
        memory = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return Label.comparisons, memory

    for small, large in zip(cost(100), cost(400), strict=True):
        assert large < 6 * small
