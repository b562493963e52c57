"""Values, number filters and tables."""

import random
from decimal import ROUND_HALF_UP, Decimal

from tests.support.course import rows, words


def assert_shown(course, cases, settings=""):
    body = course.body(settings + "\n".join(f"- {{{{ {expression} }}}}" for expression in cases))
    assert dict(zip(cases, map(words, body.select("li")), strict=True)) == cases


def test_number_filters(course):
    assert_shown(
        course,
        {
            "0.835 | fixed(2)": "0.84",
            "0.145 | percent(0)": "15%",
            "2.5 | round": "3",
            "(-2.675) | round(2)": "−2.68",
            "(-0.0001) | fixed(3)": "0.000",
            "1348.8 | sig(4)": "1349",
            "9.996 | sig(3)": "10.0",
            "0.5 | sig(3)": "0.500",
            "0.25 | signed(1)": "+0.3",
            "0.1 + 0.2": "0.3",
            "1.2e-9": "1.2 × 10⁻⁹",
            "0.00001234": "0.00001234",
            "1234567.8": "1234567.8",
            "10 ** 7 / 3": "3333333",
            "10 ** 5 / 3": "33333.3",
            "12345.678 | round(2)": "12345.68",
            "(2 / 3) | round(8)": "0.66666667",
            "10 ** 20": "100000000000000000000",
            "[0.125, -1] | fixed(2)": "0.13, −1.00",
            '"x" ~ (0.1 + 0.2)': "x0.3",
            '[0.1 + 0.2, 2] | join(" or ")': "0.3 or 2",
            "1.26 | fixed(1) | float * 2": "2.6",
            "(0.29 * 100) | int": "29",
            "(0.1 + 0.2) | trim": "0.3",
            "0.1 * 3 == 0.3": "True",
            "'%03d' % (17 % 10)": "007",
        },
    )


def test_rounding_agrees_with_decimal_arithmetic(course):
    generator = random.Random(1)
    cases = {}
    for _ in range(300):
        places = generator.randint(0, 5)
        typed = Decimal(generator.randint(-99999, 99999) * 5).scaleb(-places - 1)
        rounded = typed.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) + 0
        cases[f"({typed:f}) | fixed({places})"] = f"{rounded:f}".replace("-", "−")
    assert_shown(course, cases)


def test_kinds_of_value(course):
    course.script("""
        import datetime
        from collections import namedtuple
        from dataclasses import dataclass
        import numpy as np
        import pandas as pd

        @dataclass
        class Fit:
            w: float
            data: object
            @property
            def twice(self): return 2 * self.w
            @property
            def broken(self): return 1 / 0

        fit = Fit(np.float32(0.835), np.zeros(10**6))
        point = namedtuple("Point", "x y")(1, 2)
        d = {"values": 7, "a b": 8}
        grid = np.arange(6).reshape(2, 3)
        frame = pd.DataFrame({"g": ["a", "b", "a"], "v": [1.0, 2.0, 4.0]})
        means = frame.groupby("g")["v"].mean()
        day = datetime.date(2027, 1, 5)
        names = {"b", "c", "a"}
    """)
    assert_shown(
        course,
        {
            "s.fit.w | fixed(2)": "0.84",
            "s.fit.twice": "1.67",
            "s.point.y + s.point[0]": "3",
            "s.d.values": "7",
            "s.d.keys() | list": "values, a b",
            "s.grid[1, 2] + s.grid[0][1]": "6",
            "s.grid[:, 0]": "0, 3",
            "s.grid.shape": "2, 3",
            "s.frame.v | max": "4",
            "s.frame | map(attribute='g') | join": "aba",
            "s.means.a": "2.5",
            "s.day": "2027-01-05",
            "s.names": "a, b, c",
            "s.absent | default(3)": "3",
            'claim("holds", s.grid[0, 1] < 2)': "holds",
        },
    )


def test_text_stays_text(course):
    text = '*a* <b>&amp; $x$ {{ 1 }} | `c` "q" <!-- z --> [l](m)\n## no\n::: notes'
    course.script(f"from chalkdeck import Table\nv = {text!r}\nt = Table({{'<i> $y$': [v]}})")
    course.write("content/p.png", b"x")
    body = course.body(
        "{{ s.v }}\n\n| h |\n|---|\n| {{ s.v }} |\n\n{{ s.t }}\n\n![{{ s.v }}](p.png)"
    )
    shown = " ".join(text.split())
    assert [words(element) for element in body.select("p, td")] == [shown] * 3
    assert body.img["alt"] == text
    assert words(body.select("th")[1]) == "<i> y"
    assert len(body.select(".katex")) == 1


def test_the_markdown_filter(course):
    body = course.script("v = '**b** $x$ {{ 1 }}'").body("{{ s.v | markdown }}")
    assert words(body) == "b x {{ 1 }}"
    assert body.strong and body.select(".katex")


def test_tables(course):
    course.script("""
        import pandas as pd
        from chalkdeck import Table
        t = Table({"a": [1.005, float("nan")], "b": [0.5, 0.125], "c": ["x", None]},
                  decimals=[2, "percent(0)", None], missing="–", stress=-1, caption="Cap")
        frame = pd.DataFrame({"v": [1.5, 10.25]}, index=["p", "q"])
    """)
    first, second = course.body("{{ s.t }}\n{{ s.frame }}").select("table")
    assert rows(first) == [["a", "b", "c"], ["1.01", "50%", "x"], ["–", "13%", "–"]]
    assert (words(first.caption), words(first.select_one(".stress"))) == ("Cap", "–13%–")
    assert rows(second) == [["", "v"], ["p", "1.5"], ["q", "10.25"]]


def test_decimal_commas_in_prose_math_tables_and_axes(course):
    course.script("""
        from chalkdeck import Table, figure
        t = Table({"a": [1.5]})
        @figure
        def f(fig): fig.subplots().plot([0, 1], [0, 1])
    """)
    course.lesson("![](figure:s.f)", "points")
    body = course.body(
        '---\ndecimal: ","\n---\n{{ [0.5, 2] }} ${{ 0.25 }}$\n\n{{ s.t }}\n\n![](figure:s.f)'
    )
    assert words(body.p) == "0,5; 2 0,25"
    assert rows(body.table)[1] == ["1,5"]
    assert "0,2" in words(body.svg) and "0.2" not in words(body.svg)
    assert "0.2" in words(course.slides("points")[0].svg)


def test_pandas_labels_mean_what_they_mean_in_pandas(course):
    course.script("""
        import pandas as pd
        from scipy import stats
        df = pd.DataFrame({"dose": [1, 1, 2, 3], "arm": list("aabb"), "y": [10, 11, 20, 30.25]})
        by_dose = df.groupby("dose").y.agg(["mean", "count"])
        by_arm, top = df.groupby("arm").y.mean(), df.sort_values("y", ascending=False)
        interval = stats.ttest_1samp(df.y, 0).confidence_interval()
    """)
    shown = {
        's.by_dose["mean"][1]': "10.5",
        "s.by_dose.loc[2, 'mean']": "20",
        "s.by_dose.loc[2].mean": "20",
        "s.by_dose.iloc[2].mean": "30.25",
        "s.top.y[0]": "10",
        "s.top.y.iloc[0]": "30.25",
        "s.by_arm.a": "10.5",
        "s.by_arm | max": "25.125",
        "s.by_arm.items() | map('first') | join": "ab",
        "s.interval | fixed(1)": "2.8, 32.8",
    }
    body = course.body(
        "".join(f"- {{{{ {expression} }}}}\n" for expression in shown)
        + "\n{{ s.by_arm | fixed(1) }}\n\n{{ s.by_dose | fixed(1) }}"
    )
    assert [words(item) for item in body.select("li")] == list(shown.values())
    series, frame = map(rows, body.select("table"))
    assert series == [["arm", "y"], ["a", "10.5"], ["b", "25.1"]] and frame[-1] == [
        "3",
        "30.3",
        "1",
    ]
    assert (
        'has no label "0"; choose from 1, 2, 3' in course.lesson("{{ s.by_dose.mean[0] }}").fail()
    )
