"""What an author is told about numbers: which moved, and where each comes from."""

import pytest

from tests.support.course import cell
from tests.support.serving import serving

SCRIPT = """
from chalkdeck import Table, figure, load
x = load("d.csv")["x"]
mean, count = x.mean(), len(x)
table = Table({"x": x, "twice": 2 * x, "thrice": 3 * x})
@figure
def follows(fig): fig.subplots().plot(x)
@figure
def stays(fig): fig.subplots().plot([1, 2])
"""
LESSON = """## A
Of {{ s.count }}, the mean is $m = {{ -s.mean | fixed(2) }}$ and not 99.

{{ s.table }}

## B
![](figure:s.follows) ![](figure:s.stays)
"""


def indented(output):
    return [
        line.strip() for line in output.splitlines() if line.startswith("  ") and " s: " not in line
    ]


def prepared(course):
    return course.write("content/data/d.csv", "x\n6.5\n7\n").script(SCRIPT).lesson(LESSON)


def test_the_build_lists_what_moved(course):
    assert indented(prepared(course).build()) == []
    assert indented(course.edit("content/a.md", "Of ", "{{ s.count + 1 }}\nOf ").build()) == []
    course.edit("content/a.md", "## A\n", "## A\n\n").edit("content/data/d.csv", "7", "7.12")
    assert indented(course.build()) == [
        "content/a.md:4  -s.mean  −6.75 → −6.81",
        "content/a.md:6  s.table  7 → 7.12, 14 → 14.24 and 1 more",
        "redrawn: s.follows",
    ]


def test_a_long_list_is_cut_short(course):
    course.script("n = 1").lesson("{% for k in range(50) %}{{ s.n + k }} {% endfor %}").build()
    lines = indented(course.script("n = 2").build())
    assert (len(lines), lines[0], lines[-1]) == (
        12,
        "content/a.md:1  s.n + k  1 → 2",
        "and 39 more",
    )


def point_at(page, holder, text):
    x, y = page.locator(holder).first.evaluate(
        """(holder, text) => {
          const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
          while (!walker.nextNode().data.includes(text));
          const range = new Range(), at = walker.currentNode.data.indexOf(text);
          range.setStart(walker.currentNode, at);
          range.setEnd(walker.currentNode, at + 1);
          const box = range.getBoundingClientRect();
          return [box.x + box.width / 2, box.y + box.height / 2];
        }""",
        text,
    )
    page.mouse.move(x, y)


@pytest.fixture
def live(course, page):
    with serving(prepared(course)) as preview:
        preview.wait_for("/a/", "mean")
        page.goto(f"{preview.url}/a/")
        yield
        page.goto("about:blank")


def test_the_preview_tells_a_numbers_source_and_flags_an_overfull_slide(course, live, page):
    page.wait_for_selector(".present table")
    page.evaluate("document.fonts.ready")
    tip, flag = page.locator("#chalkdeck-source"), page.locator("#chalkdeck-flag")
    point_at(page, ".katex-html", "6.75")
    tip.wait_for()
    assert tip.inner_text().strip().splitlines() == [
        "-s.mean",
        "shown at content/a.md:2",
        "mean is computed at figures/s.py:3",
        "the script reads content/data/d.csv",
    ]
    point_at(page, ".body p", "99")
    tip.wait_for(state="hidden")
    point_at(page, "tbody", "19.5")
    tip.get_by_text("s.table").wait_for()
    assert not flag.is_visible()
    course.edit("content/a.md", "## B", "- item\n" * 25 + "## B")
    flag.get_by_text("this slide is overfull").wait_for()
    course.lesson(LESSON)
    flag.wait_for(state="hidden")


def test_releasing_solutions_moves_no_number(course):
    text = cell("x = 1\nx") + f"::: solution\n{cell('x + 1')}:::\n" + cell("x + 2")
    course.lesson(f"---\nkind: lab\n---\n{text}").build()
    output = course.edit("content/a.md", "kind: lab", "kind: lab\nsolutions: public").build()
    assert "ran the cells" in output and indented(output) == []
