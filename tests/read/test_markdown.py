"""Markdown as GitHub shows it, code, and blocks."""

import random

import pytest
from bs4 import BeautifulSoup
from cmarkgfm import markdown_to_html
from markdown_it import MarkdownIt

from tests.support.course import rows, words

# In a lesson, dashes never underline a heading.
GITHUB = MarkdownIt().enable(["table", "strikethrough"]).disable("lheading")


def shape(node):
    """Nested tags and their words, without what is only styling."""
    if node.name is None:
        return " ".join(node.split())
    if node.name == "pre":
        return "pre", node.get_text().strip()
    name = {"s": "del"}.get(node.name, node.name)
    return name, node.get("start"), [part for part in map(shape, node.children) if part]


def structure(html):
    return shape(BeautifulSoup(html, "html.parser"))[2]


def assert_like_github(course, samples):
    course.lesson("".join(f"## Case\n\n{sample}\n\n" for sample in samples)).build()
    for sample, slide in zip(samples, course.slides(), strict=True):
        assert shape(slide.select_one(".body"))[2] == structure(GITHUB.render(sample)), sample


def test_everyday_markdown(course):
    assert_like_github(
        course,
        [
            "- Supervised\n  - Ridge\n  - Lasso\n- Unsupervised",
            "- a\n   - b\n- c\n    - d",
            "We need:\n- data\n- a loss",
            "- fit\n- score\n\n1. split\n2. repeat",
            "3) three\n4) four",
            "The year\n1999. It was",
            "-\n- b\n\n      code\n- c",
            "- a\n\t- tabbed",
            "Text\n| a | b |\n|---|---|\n| x | y |",
            "- a\n  ```\n  x\n\n  y\n  ```\n- b",
            "> quote\nlazy\n> - item",
            "<div>\n*raw*\n\n*cooked*\n\n</div>",
            "### Sub\n#hashtag ~~gone~~ snake_case_name \\<b\\> a < b & c **bold _both_**",
            "one\\\ntwo  \nthree\n\n***\n\n[a][r]\n\n[r]: https://example.org",
        ],
    )


def random_list(generator):
    lines = []
    for _ in range(generator.randint(2, 9)):
        indent = " " * generator.choice([0, 0, 0, 1, 2, 2, 3, 4, 4, 5, 6, 8])
        starts = ["- ", "- ", "* ", "+ ", "1. ", "2. ", "1) ", "10. ", "-   ", "- - ", "> ", "", ""]
        start = generator.choice(starts)
        word = generator.choice(["alpha", "beta", "gamma", "delta", "*em*", ""])
        lines.append((indent + start + word).rstrip())
        lines += [""] * (generator.random() < 0.25)
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(4))
def test_random_lists_nest_as_in_markdown_it(course, seed):
    generator = random.Random(seed)
    samples = [random_list(generator) for _ in range(400)]
    # In a few corners markdown-it departs from GitHub's own parser. Those samples prove nothing.
    agreed = [s for s in samples if structure(GITHUB.render(s)) == structure(markdown_to_html(s))]
    assert len(agreed) > 350
    assert_like_github(course, agreed)


def test_display_math_stays_in_its_list_item(course):
    body = course.body("- Rule:\n\n    $$a = b$$\n\n    where a is the input\n- Next point")
    assert [words(item) for item in body.select("li")] == [
        "Rule:a=bwhere a is the input",
        "Next point",
    ]


def test_code_is_shown_as_typed(course):
    code = 'label = f"{{k}} = {k}"\n::: notes\n. . .\n$x$ <!-- c --> {% if %}\n\tend'
    body = course.body(
        f"`{{{{ rate }}}}` `cp $SRC $DST`\n```python\n{code}\n```\n\n    {{{{ x }}}}"
    )
    assert [c.text for c in body.select("code")] == ["{{ rate }}", "cp $SRC $DST", code, "{{ x }}"]
    assert body.select(".k") and not body.select(".katex, .fragment")


def test_listing_shows_the_source(course):
    course.script('class M:\n    def fit(self):\n        """Doc."""\n        return 1  # one\n')
    body = course.body('{{ listing("s.M.fit", lines="2", docstring=false) }}')
    assert body.code.text == "def fit(self):\n    return 1  # one"
    assert [line.text for line in body.select(".dim")] == ["def fit(self):"]


def test_footnotes_go_to_the_slide_that_cites_them(course):
    course.lesson("## A\nx[^b] y[^a]\n## B\nz[^a]\n\n[^a]: First $q$\n[^b]: Second\nline").build()
    notes = [[words(li) for li in s.select(".footnotes li")] for s in course.slides()]
    assert notes == [["Second line", "First q"], ["First q"]]


def test_blocks_nest_and_take_titles(course):
    body = course.body(
        ":::: columns\n::: column 30%\n    - indented\n:::\n"
        "::: {.column}\n::: tip A *b* $c$\nt\n:::\n:::\n::::\n> [!NOTE]\n> n\n\n"
        "::: answer\na\n:::\n::: incremental\n- i\n- j\n:::\n. . .\nlater"
    )
    left, right = body.select(".columns > .column")
    assert "30%" in left["style"] and words(left.li) == "indented"
    assert words(right.select_one(".tip .box-title")) == "A b c"
    assert words(body.select_one(".info")) == "Note n"
    assert [words(f) for f in body.select(".fragment")] == ["Answer a", "i", "j", ""]


def test_a_markdown_table_aligns_decimals_and_stresses_a_row(course):
    table = course.body("| a | b |\n|---|---|\n| x | 1.25 |\n| y | 10 {.stress} |").table
    assert rows(table)[2] == ["y", "10"]
    assert table.select_one(".stress td.number")["data-pad"] == ".00"


def test_indented_loops_and_includes_make_the_lists_that_they_look_like(course):
    course.write("content/_kids.md", "- c\n- d\n")
    body = course.body(
        "{% for x in 'ab' %}\n    - {{ x }}\n{% endfor %}\n\n"
        "1. top\n   {% include '_kids.md' %}\n2. end"
    )
    assert shape(body)[2] == structure(GITHUB.render("- a\n- b\n\n1. top\n   - c\n   - d\n2. end"))


def test_bars_in_table_cells(course):
    course.lesson("| a |\n|---|\n| `x\\|y` |\n| P(a|b) |")
    assert "a.md:4: warning: this table row has more cells" in course.build()
    assert course.slides()[0].code.text == "x|y"
