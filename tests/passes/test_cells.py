"""{python} cells: run in order, cached like scripts, and kept apart from solutions."""

import re

import pytest

from tests.support.course import cell, rows, words
from tests.support.systems import SEGFAULT


def outputs(course, site="slides"):
    return [samp.text for slide in course.slides(site=site) for samp in slide.select("samp")]


def test_cells_share_their_names_and_show_as_in_a_notebook(either_course):
    course = either_course.script("def twice(n): return 2 * n")
    course.lesson(
        "## A\n" + cell("import s\nn = 1\nprint('<b>{{ x }}')\ns.twice(n)")
        + cell("import pickle\nclass P: ...\npickle.dumps(P());")
        + "{% for _ in range(2) %}\n" + cell("n += 1\nn") + "{% endfor %}\n## B\n"
        + cell("#| eval: false\nn = ...") + cell("#| echo: false\n'hidden code', n, object()")
        + cell("#| include: false\nprint('unseen')") + cell("print('x' * 10**7)")
    ).build()  # fmt: skip
    *short, long = outputs(course)
    assert short == ["<b>{{ x }}\n2", "2", "3", "('hidden code', 3, <object object>)"]
    assert long == "x" * 20_000 + "\n…"
    shown = [code.text for code in course.slides()[1].select("pre.code")]
    assert shown == ["n = ...", "print('x' * 10**7)"] and course.mentions("unseen") == []


def test_a_cells_figures_and_their_descriptions(course):
    code = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.figure()\nplt.plot([2, 1])"
    body = course.body(cell(f'#| fig-alt: [Up, "Down <b>"]\n#| fig-cap: Lines\n{code}') + cell("1"))
    assert [svg["aria-label"] for svg in body.select("svg.plot")] == ["Up", "Down <b>"]
    assert words(body.figcaption) == "Lines" and outputs(course) == ["1"]
    output = course.lesson(f"\n{cell(code)}").run("check", status=1)
    assert "content/a.md:2: this cell's figure has no alt text" in output


def test_cells_run_again_only_when_they_or_their_inputs_change(course):
    course.write("content/data/d.csv", "x\n1\n").script("k = 10")
    code = "import s\nfrom chalkdeck import load\nprint(s.k * load('d.csv')['x'].sum())"
    assert "ran the cells of content/a.md" in course.lesson(f"Words\n\n{cell(code)}").build()
    assert "ran " not in course.edit("content/a.md", "Words", "More\nwords").build()
    for path, old, new, shown in [
        ("content/data/d.csv", "1", "2", "20"),
        ("figures/s.py", "10", "11", "22"),
        ("content/a.md", "s.k *", "s.k +", "13"),
    ]:
        assert f" → {shown}" in course.edit(path, old, new).build() and outputs(course) == [shown]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("#| echo: false\nx = 1\n1 / 0", "a.md:8: ZeroDivisionError"),
        ("x = 1\nx = = 2", "a.md:7: SyntaxError"),
        ("import matplotlib.pyplot as p\np.title(r'$\\no$')", "a.md:5: this cell's figure cannot"),
        ("f()", "a.md:3: NameError"),
        (
            "#| echo: false\n#| evl: false",
            'a.md:7: a cell has no option "evl"; did you mean "eval"?',
        ),
        ("#| echo: maybe", "a.md:6: echo should be true or false"),
        (f"\n{SEGFAULT}", "a.md:7: this script crashed Python"),
    ],
)
def test_errors_are_at_the_lessons_line(course, code, message):
    output = course.lesson("## A\n" + cell("def f(): return nope") + cell(code)).fail()
    assert f"content/{message}" in output


def test_solutions_stay_out_and_other_cells_run_without_them(course):
    text = cell("x = 'open'") + f"::: solution\n{cell('x = x + ' + repr('SECRET'))}{cell('x')}:::\n"
    course.lesson(text + cell("x")).build()
    assert outputs(course) == ["'open'"] and course.mentions("SECRET") == []
    assert outputs(course, "presenter") == ["'openSECRET'", "'open'"]
    course.lesson(f"---\nsolutions: public\n---\n{text}{cell('x')}").build()
    assert outputs(course) == ["'openSECRET'"] * 2
    output = course.lesson(f"::: solution\n{cell('y = 1')}:::\n{cell('y')}").fail()
    assert "a.md:7: NameError: name 'y' is not defined; students' cells run without" in output


def test_figures_tables_and_text_come_in_order(course):
    code = (
        "import matplotlib.pyplot as plt, pandas as pd\nfor k in (1, 2):\n    print(k)\n"
        "    plt.plot([0, k]); plt.show(); plt.close()\n"
        "display(pd.DataFrame({'<b>': [1.5]}))\nprint('long ' * 30)\nk;  # quiet"
    )
    body = course.body(cell(f"#| fig-cap: Slope $k$\n{code}"))
    assert [part.name for part in body.find_all(recursive=False)] == [
        *("pre", "pre", "figure", "pre", "figure", "div", "pre")
    ]
    assert rows(body.table) == [["", "<b>"], ["0", "1.5"]] and body.figcaption.math
    assert outputs(course)[:2] == ["1", "2"] and words(body.select_one(".wraps")).endswith("long")


def test_every_bad_option_is_named_and_a_cosmetic_one_only_warns(course):
    output = course.lesson(cell("#| code-overflow: wrap\n#| evl: true\n#| echo: 3\n1")).fail()
    assert re.findall(r"a.md:(\d): (warning)?", output) == [("2", "warning"), ("3", ""), ("4", "")]
