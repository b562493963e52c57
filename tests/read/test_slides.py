"""Splitting, settings, includes and the index."""

from unicodedata import normalize
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

from tests.support.course import rows, words


def titles(course, name="a"):
    return [words(t) if (t := s.select_one("h1, h2")) else None for s in course.slides(name)]


def test_title_stages_labels_and_roadmap(course):
    course.lesson(
        "---\ntitle: T\nsubtitle: S\n---\n## Plan\n::: roadmap\n:::\n"
        "# One\nWhy $x$?\n## In one {#mine .wide}\n# Two\nHow?\n## In two\n"
    ).build()
    title, plan, one, in_one, _, in_two = course.slides()
    assert words(title) == "T S"
    assert [words(q) for q in plan.select(".question")] == ["Why x?", "How?"]
    assert [a["href"] for a in plan.select(".roadmap a")] == ["#/one", "#/two"]
    assert "stage-slide" in one["class"]
    assert (in_one["id"], in_one["class"]) == ("mine", ["content-slide", "wide"])
    assert [words(s.select_one(".stage-label")) for s in (in_one, in_two)] == ["1One", "2Two"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## One\n\nClosing remark\n---\n\n## Two", ["One", "Two"]),
        ("## One\n```\n---\n## x\n```", ["One"]),
        ("---\n## One\n---\ntext\n\n---\n", ["One", None]),
        ("## One\n- item\n  ## inside\n## Two", ["One", "Two"]),
        ("## 1. The set {1, 2} ##", ["1. The set {1, 2}"]),
        ("---\nsplit: rules\n---\n# One\n- a\n## More\n---\n## Two", ["One", "Two"]),
    ],
)
def test_splitting(course, text, expected):
    course.lesson(text).build()
    assert titles(course) == expected
    assert ("Closing remark" in text) == ("<p>Closing remark</p>" in course.html())


def test_ids_are_unique_and_the_authors_win(course):
    course.lesson("## Recall\n## Recall\n## Other {#recall}\n## 2024\n").build()
    assert [s["id"] for s in course.slides()] == ["recall-2", "recall-3", "recall", "slide-2024"]


def test_text_settings_are_shown_as_typed(course):
    course.write("content/course.yml", "lang: no\nauthor: [A, B]\n")
    course.lesson("\n---\nTitle: 1.10\nsubtitle: C* <and> A*\ndate: 2027-01-05\n---\n").build()
    assert '<html lang="no" dir="ltr">' in course.html()
    assert words(course.slides()[0]) == "1.10 C* <and> A* A, B · 2027-01-05"


@pytest.mark.parametrize("saved", [b"\xef\xbb\xbf%s", b"%s"])
def test_saved_on_windows(course, saved):
    text = "---\ntitle: T\n---\n## A\n```py\nx\n```\n::: notes\nn\n:::\n$$\na\n$$\n"
    course.lesson(text).build()
    clean = course.files()
    course.lesson(saved % text.replace("\n", "\r\n").encode()).build()
    assert course.files() == clean


def test_the_locale_changes_nothing(course):
    course.write("content/größe.png", b"x").script("name = 'η'")
    course.lesson("## Größe η → 0 “small” 学習\n![x](größe.png) {{ s.name }}").build()
    under_utf8 = course.files()
    course.run("clean")
    course.environment |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    course.build()
    assert course.files() == under_utf8


LOOP = (
    "| n | square |\n|---|---|\n{% for n in s.ns %}\n| ${{ n }}^2$ | {{ n * n }} |\n{% endfor %}\n"
)


@pytest.mark.parametrize("text", [LOOP, '{% include "_parts/loop.md" %}'])
def test_a_loop_writes_one_table(course, text):
    course.script("ns = [2, 3]").write("content/_parts/loop.md", LOOP)
    (table,) = course.body(text).select("table")
    assert rows(table) == [["n", "square"], ["22", "4"], ["32", "9"]]
    assert len(table.select(".katex")) == 2


def test_jinja_macros_conditions_and_raw(course):
    body = course.body(
        "{% macro pair(x) %}**{{ x }}** $x^{{ x }}${% endmacro %}\n"
        "{% if 1 > 2 %}no{% else %}yes{% endif %} {{ pair(2) }} {% raw %}{{ kept }}{% endraw %}"
        " a {%- if true -%} b {%- endif %} {# c #}"
    )
    assert words(body) == "yes 2 x2 {{ kept }} ab"
    assert body.strong.text == "2"


def test_the_index_lists_lessons_in_order(course):
    course.write("content/course.yml", "title: My <course>")
    for name in ("week10", "week2", "labs/one", "_part", "_hidden/x"):
        course.lesson(f"## {name}", name)
    course.lesson("---\ntitle: Last name\norder: 1\n---\n[next](labs/one.md#top)", "z").build()
    index = BeautifulSoup(course.html(""), "html.parser")
    assert index.h1.text == "My <course>"
    links = [a["href"].removesuffix("/index.html") for a in index.select(".lessons h2 a")]
    assert links == ["z", "labs/one", "week2", "week10"]
    assert 'href="../labs/one/index.html#/top"' in course.html("z")


@pytest.mark.parametrize(("typed", "on_disk"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_accents_match_however_they_are_stored(course, typed, on_disk):
    name = normalize(on_disk, "regressão")
    course.lesson("## B", name).lesson(normalize(typed, "[b](Regressão.md)")).build()
    assert (course.root / "slides/a" / unquote(course.slides()[0].a["href"])).is_file()
