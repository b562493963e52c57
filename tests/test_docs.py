"""The examples and links in the docs work."""

import re

from tests.course import REPOSITORY, words

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]


def example(page, language):
    text = (REPOSITORY / page).read_text(encoding="utf-8")
    return re.search(f"```{language}\n(.*?)```", text, re.S)[1]


def test_the_readmes_lesson_and_the_example_script(course):
    course.copy_of(REPOSITORY).script(example("docs/scripts.md", "python"), "example")
    (course.root / "content/logistic-regression.md").unlink()
    course.lesson("{{ example.predictions }}\n\n![](figure:example.curve)", "b")
    assert "x=6.75 hours" in words(course.body(example("README.md", "markdown")))
    assert "0.877" in words(course.slides("b")[0].table)


def test_links_lead_somewhere():
    links = [
        page.parent / target.partition("#")[0]
        for page in PAGES
        for target in re.findall(
            r"\]\(([^)]+)\)", re.sub(r"(?s)(`+).*?\1", "", page.read_text("utf-8"))
        )
    ]
    assert len(links) > 10
    assert [link for link in links if not link.exists()] == []
