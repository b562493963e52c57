"""`chalkdeck pdf`, and how a PDF comes and goes with its deck."""

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from tests.support.course import Course, png
from tests.support.simulators import SCRIPT

LESSON = r"""---
title: Waves
---
# Stage one
## Steps, with $x^2$ {#steps}
First

. . .

Second

::: answer
Third
:::
::: derivation
$$\begin{aligned} a &= 111 \\ &= 222 \end{aligned}$$
:::
::: notes
Whisper $\eta < 333$.
:::
## Live
![The line](figure:s.sim)

[back](#/steps) [other](b.md)
::: solution
Hidden
:::
## Full
""" + "- item\n" * 20 + "- last"  # fmt: skip


def read(course, site="slides", name="a"):
    return PdfReader(course.root / site / name / f"{name}.pdf")


def titles(outline):
    return [titles(item) if isinstance(item, list) else item.title for item in outline]


def links(reader):
    notes = [note.get_object() for page in reader.pages for note in page.get("/Annots", [])]
    return [note["/A"]["/URI"] if "/A" in note else str(note["/Dest"]) for note in notes]


def formats(course):
    index = BeautifulSoup(course.html(""), "html.parser")
    found = [[a["href"] for a in item.select(".formats a")] for item in index.select(".lessons li")]
    assert all((course.root / "slides" / path).is_file() for paths in found for path in paths)
    return [[path.rpartition("/")[2] for path in paths] for paths in found]


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("pdf")).script(SCRIPT).lesson(LESSON)
    course.lesson("---\nkind: lab\n---\n## Task\n::: answer\nUnfolded\n:::", "b").run("pdf")
    return course


def test_a_page_for_each_slide_with_all_its_steps(printed):
    reader = read(printed)
    texts = [page.extract_text() for page in reader.pages]
    assert len(texts) == 5 and {(p.mediabox.width, p.mediabox.height) for p in reader.pages} == {
        (960, 540)
    }
    assert all(word in texts[2] for word in ("First", "Second", "Third", "111", "222"))
    assert "2.000" in texts[3] and "Reset" not in texts[3] and "last" in texts[4]
    assert not any(word in "".join(texts) for word in ("Whisper", "Hidden"))
    assert [image for page in reader.pages for image in page.images] == []
    assert titles(reader.outline) == ["Waves", "Stage one", ["Steps, with x2", "Live", "Full"]]
    assert "Unfolded" in read(printed, name="b").pages[0].extract_text()


def test_the_presenters_has_notes_and_solutions(printed):
    texts = [page.extract_text() for page in read(printed, "presenter").pages]
    assert len(texts) == 5 and "Whisper" in texts[2] and "Hidden" in texts[3]
    assert "333" in texts[2]


def test_long_notes_passing_steps_and_each_layer_of_a_stack_are_printed(course):
    layers = (f'<p class="fragment current-visible">Layer{n}</p>' for n in (1, 2))
    course.lesson(
        "## A\n[Fleeting]{.fragment .fade-in-then-out}\n::: notes\n"
        + "".join(f"Say{n}\n\n" for n in range(40))
        + f':::\n## B\n<div class="r-stack">{"".join(layers)}</div>'
    ).run("pdf")
    reader = read(course, "presenter")
    first, *stack = (page.extract_text().split() for page in reader.pages)
    assert {"Fleeting", *(f"Say{n}" for n in range(40))} <= set(first)
    assert [[word for word in page if "Layer" in word] for page in stack] == [
        ["Layer1"],
        ["Layer2"],
    ]
    long, usual, _ = (page.mediabox.height for page in reader.pages)
    assert long > usual == pytest.approx(765, abs=1) and titles(reader.outline) == ["A", "B"]


def test_links_lead_to_the_web_and_never_to_this_machine(printed, course):
    assert links(read(printed)) == ["/steps"]
    course.copy_of(printed.root).run("pdf")
    course.write("content/course.yml", "url: https://example.org/c").run("pdf")
    assert links(read(course)) == ["/steps", "https://example.org/c/b/index.html"]


def test_a_pdf_goes_when_its_deck_changes_and_only_then(course):
    course.write("content/p.png", png()).lesson("## A\n![](p.png)").lesson("## B", "b").run("pdf")
    both = [["index.html", "page.html", f"{name}.pdf"] for name in "ab"]
    assert formats(course) == both and "up to date" in course.run("pdf")
    assert "removed" not in course.edit("content/a.md", "## A", "<!-- aside -->\n## A").build()
    output = course.write("content/p.png", png("blue")).build()
    assert "removed slides/a/a.pdf, which is outdated" in output and "b.pdf" not in output
    assert formats(course) == [both[0][:2], both[1]] and course.mentions("a.pdf") == []
    assert course.run("pdf").count("printed") == 1 and formats(course) == both
    (course.root / "slides/b/b.pdf").unlink()
    course.build()
    assert formats(course) == [both[0], both[1][:2]]


@pytest.mark.parametrize("list_is_lost", [False, True])
def test_a_lesson_that_becomes_a_draft_takes_everything_with_it(printed, course, list_is_lost):
    course.copy_of(printed.root).lesson("## Stays", "c").run("pdf")
    if list_is_lost:
        (course.root / "slides/.chalkdeck-files").unlink()
    course.edit("content/a.md", "title:", "draft: true\ntitle:")
    course.edit("content/b.md", "kind:", "draft: true\nkind:").build()
    assert sorted(f.name for f in (course.root / "slides").glob("*/")) == ["assets", "c"]
    assert list_is_lost or course.mentions("-sim.js") == []


def test_a_broken_lesson_is_not_printed_and_a_foreign_pdf_is_not_replaced(course):
    course.lesson("## A").lesson("## B", "b").build()
    output = course.lesson("{{ nope }}").run("pdf", status=1)
    assert "printed slides/b/b.pdf" in output and course.mentions("a.pdf") == []
    course.write("slides/a/a.pdf", "mine").lesson("## A")
    assert "slides/a/a.pdf: chalkdeck did not write this" in course.run("pdf", status=1)
    assert (course.root / "slides/a/a.pdf").read_text() == "mine"
