"""A lesson that cannot be built keeps its deck, unless that shows what is now private."""

import shutil

import pytest

GOOD = "## A\nThe answer is six.\n\n$x = 6$\n\n::: notes\nAsk first.\n:::\n\n## B\nMore words.\n"
TYPOS = ["{{ typo }}", "```\nopen", "$$\nopen", "::: tip", "\udcff"]


def saved(course, text):
    return course.lesson(text.encode(errors="surrogateescape"))


@pytest.mark.parametrize("typo", TYPOS, ids=ascii)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The answer is six.", "::: solution\nThe answer is six.\n:::"),
        ("$x = 6$", "<!-- $x = 6$ -->"),
        ("## A", '## A {visibility="hidden"}'),
        ("## A", "---\ndraft: true\n---\n## A"),
    ],
)
def test_what_became_private_is_withdrawn(course, capsys, old, new, typo):
    course.lesson(GOOD).build_in_process(capsys)
    output = saved(course, GOOD.replace(old, new) + typo).build_in_process(capsys)
    assert "content/a.md:" in output and not (course.root / "slides/a").exists()


def test_even_without_the_cache(course, capsys):
    course.lesson(GOOD).build_in_process(capsys)
    shutil.rmtree(course.root / ".chalkdeck")
    course.edit("content/a.md", "More words.", "::: solution\nMore words.\n:::\n{{ typo }}")
    assert "is withdrawn from slides/" in course.build_in_process(capsys)
    assert course.mentions("More words") == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Ask first.", "Ask first. Then wait.\n\nMore words."),
        ("The answer is six.", "Another answer."),
        ("Ask first.\n:::", "Ask first."),
        ("$x = 6$", "$x = 6$\n::: solution\nA new one.\n:::"),
    ],
)
def test_any_other_edit_keeps_the_deck(course, capsys, old, new):
    course.lesson(GOOD).build_in_process(capsys)
    before = course.files()
    output = course.lesson(GOOD.replace(old, new) + "{{ typo }}").build_in_process(capsys)
    assert "keeps its last good deck" in output and course.files() == before
