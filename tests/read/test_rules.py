"""The Markdown rules, as pairs of text in rules/.

A case is its name, its lesson, and the HTML of its first slide's title and body, with a line of one
dot after each. A result that starts with ! is an error's line and part of its message.
"""

import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from tests.support.course import png

CASES = {
    f"{file.stem}: {name.strip()}": (lesson, expected.strip())
    for file in sorted(Path(__file__).with_name("rules").glob("*.txt"))
    for name, lesson, expected in re.findall(
        r"(?ms)^(.+?)\n\.\n(.*?)^\.\n(.*?)^\.\n", file.read_text(encoding="utf-8")
    )
}


def tidy(html):
    html = re.sub(r"\.\./assets/media/\w{12}-", "", html.strip())
    return re.sub(
        r"\s*(</?(?:h\d|p|[uo]l|li|t\w+|div|pre|fig\w+|blockquote)\b[^>]*>)\s*", r"\1", html
    )


def shown(slide):
    for formula in slide.select(".katex"):
        formula.replace_with(f"${formula.math.text}$")
    for line in slide.select("pre.code span"):
        line.unwrap()
    title = slide.select_one("header h2") or ""
    return f"{title}{slide.select_one('.body').decode_contents()}"


@pytest.mark.parametrize("name", CASES)
def test_rule(course, capsys, name):
    lesson, expected = CASES[name]
    course.write("content/a.png", png()).lesson(lesson.replace("␣", " ").replace("⍽", "\u00a0"))
    output = course.build_in_process(capsys)
    if expected.startswith("!"):
        line, message = expected[1:].split(" ", 1)
        assert re.search(rf"content/a.md:{line}: .*{re.escape(message)}", output), output
    else:
        assert "content/a.md:" not in output.replace("built content/a.md:", ""), output
        assert tidy(shown(course.slides()[0])) == tidy(str(BeautifulSoup(expected, "html.parser")))
