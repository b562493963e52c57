"""Only our own files are ever replaced or deleted."""

import re
import shutil

import pytest

from tests.support.course import words
from tests.support.systems import needs_symlinks


def test_a_withdrawn_lesson_vanishes_and_foreign_files_stay_without_the_cache(course):
    course.lesson("## A").lesson("## Gone ![](p.png)", "old/b").write("content/p.png", b"x").build()
    foreign = {"slides/CNAME": b"mine", "slides/old/b/handout.pdf": b"mine"}
    for path, data in foreign.items():
        course.write(path, data)
    shutil.rmtree(course.root / ".chalkdeck")
    (course.root / "content/old/b.md").unlink()
    course.build()
    assert course.mentions("Gone") == course.mentions("p.png") == []
    course.run("clean")
    assert course.files() == foreign
    assert not (course.root / ".chalkdeck").exists()


def test_a_foreign_page_is_not_replaced(course):
    output = course.write("slides/a/index.html", "mine").lesson("## A").fail()
    assert "slides/a/index.html: chalkdeck did not write this" in output
    assert course.html() == "mine"


@pytest.mark.parametrize("listing", ['["x", {"../content/a.md": ""}, null, false]', "\0junk", "[]"])
def test_a_damaged_list_deletes_nothing_and_is_rewritten(course, listing):
    course.lesson("## A").build()
    good = course.files()
    course.write("slides/.chalkdeck-files", listing).build()
    assert course.files() == good
    assert (course.root / "content/a.md").exists()


@needs_symlinks
def test_an_output_folder_that_overlaps_the_sources_is_refused(course):
    (course.root / "slides").symlink_to("content", target_is_directory=True)
    assert "overlaps content/" in course.lesson("## A").fail()


def test_a_remote_image_is_warned_of_at_every_build(course):
    course.lesson("![](https://example.org/p.png)")
    for _ in range(2):
        assert "content/a.md:1: warning:" in course.build()


def test_templates_override_extend_and_add(course):
    course.write("templates/blocks/proof.html", "<div class=proof>{{ title }}|{{ content }}</div>")
    course.write(
        "templates/slide.html",
        '{% extends "theme/slide.html" %}{% block footer %}<i>{{ id }}</i>{% endblock %}',
    )
    course.write("templates/look.css", "p { background: url(img/crest.svg) }")
    course.write("templates/img/crest.svg", "<svg/>")
    course.lesson("## A\n::: proof Of *x*\nBody\n:::").build()
    (slide,) = course.slides()
    assert (words(slide.select_one(".proof")), slide.i.text) == ("Of x|Body", "a")
    assert re.search(r'assets/look\.\w{10}\.css"', course.html())
    assert {"slides/assets/look.css", "slides/assets/img/crest.svg"} <= course.files().keys()
    for broken in ("\n{{ nope }}", "\n{% if %}"):
        output = course.write("templates/blocks/proof.html", broken).fail()
        assert "templates/blocks/proof.html:2: " in output


def test_without_the_list_a_draft_is_still_withdrawn_and_strays_are_named(course):
    course.lesson("## EXAM").lesson("## B", "b").build()
    for path in ("slides/.chalkdeck-files", "content/b.md"):
        (course.root / path).unlink()
    output = course.lesson("---\ndraft: true\n---\n## EXAM").build()
    assert course.mentions("EXAM") == []
    assert "slides/b/index.html: warning: no lesson makes this deck" in output
