"""Widgets, derivations, links shown over the deck, and the theme's words."""

import pytest

from tests.support.course import words
from tests.support.driving import open_deck

WIDGET = "chalkdeck.widget((element, data) => element.append(JSON.stringify(data)));"


def test_a_widget_gets_its_place_and_its_data(course, page):
    course.write("templates/widgets/echo.js", WIDGET).script("""
        import numpy as np
        from dataclasses import dataclass
        @dataclass
        class Fit:
            w: object
            def method(self): ...
        data = {"fit": Fit(np.array([1.5, np.nan])), "text": "</div><b>'\\""}
    """)
    course.lesson(
        '## A\n{{ widget("echo", s.data, "An echo") }}\n\n{{ widget("echo", 2) }}'
    ).build()
    open_deck(page, course.url())
    page.locator(".widget.ready").nth(1).wait_for()
    expected = ['{"fit":{"w":[1.5,null]},"text":"</div><b>\'\\""}', "2"]
    assert page.locator(".widget").all_text_contents() == expected
    assert page.get_by_label("An echo").bounding_box()["width"] > 1000


def test_a_widget_is_published_only_with_a_public_slide(course):
    course.write("templates/widgets/echo.js", WIDGET + "// SECRET")
    course.lesson('## A\n::: solution\n{{ widget("echo") }}\n:::').build()
    assert course.mentions("SECRET") == [] != course.mentions("SECRET", "presenter")
    output = course.lesson('## A\n{{ widget("eco") }}').fail()
    assert 'content/a.md:2: {{ widget("eco") }}: there is no templates/widgets/eco.js' in output
    assert 'did you mean "echo"?' in output


@pytest.mark.parametrize("environment", ["aligned", "align", "gathered"])
def test_a_derivation_shows_a_line_at_a_time_in_place(course, page, environment):
    rows = r"p &= q \\ &= \begin{pmatrix} r \\ s \end{pmatrix} \\ &= t && u"
    rows = rows.replace("&", "") if environment == "gathered" else rows
    course.lesson(
        f"::: derivation\n$$\\begin{{{environment}}} {rows} \\end{{{environment}}}$$\n:::\n## Next"
    ).build()
    open_deck(page, course.url())
    page.evaluate("document.fonts.ready")
    steps, places = [], set()
    for key in ("Space", "Space", "ArrowLeft", "Space"):
        letters = page.locator(".katex-html .mathnormal").filter(visible=True)
        steps.append("".join(sorted(letters.all_text_contents())))
        places.add(letters.first.bounding_box()["y"])
        page.keyboard.press(key)
    assert steps == ["pq", "pqrs", "pqrstu", "pqrs"] and len(places) == 1
    page.keyboard.press("ArrowLeft")
    numbers = page.locator(".katex-tag").get_by_text("(").filter(visible=True).all_text_contents()
    assert numbers == (["(1)", "(2)"] if environment == "align" else [])


def test_a_derivation_needs_lines(course):
    output = course.lesson("\n::: derivation\n$$a = b$$\n:::").fail()
    assert "content/a.md:2: a derivation holds a formula of several lines" in output


@pytest.mark.parametrize("mark", ["{.preview}", '{preview-link="true"}'])
def test_a_link_shows_its_page_over_the_deck_until_escape(course, page, mark):
    address, asked = "http://127.0.0.1:9000/demo", []

    def answer(route):
        asked.append(route.request.url)
        route.fulfill(body="<p>The demo</p>", content_type="text/html")

    page.context.route(address, answer)
    course.lesson(f"## A\n[plain](#b) and [a demo]({address}){mark}\n## B").build()
    open_deck(page, course.url())
    assert asked == [] and page.inner_text(".present .body") == "plain and a demo"
    page.click("text=a demo")
    page.frame_locator("dialog iframe").get_by_text("The demo").wait_for()
    page.keyboard.press("ArrowRight")
    with page.expect_popup() as opened:
        page.click("text=Open in a new tab")
    assert opened.value.url == address
    page.keyboard.press("Escape")
    page.wait_for_selector("iframe", state="detached")
    assert page.evaluate("[Reveal.getIndices().h, Reveal.isOverview()]") == [0, False]


def test_the_themes_words_follow_the_language_and_the_course(course):
    course.write("content/course.yml", "lang: pt-BR\nwords:\n  stage: <Parte>")
    course.lesson("# S\n## A\n::: predict\n?\n:::\n> [!WARNING]\n> !").build()
    stage, slide = course.slides()
    assert words(stage.select_one(".kicker")) == "<Parte> 1 / 1"
    assert [words(label) for label in slide.select(".box-title")] == ["Preveja", "Atenção"]
    output = course.write("content/course.yml", "words:\n  predcit: Guess").fail()
    assert 'content/course.yml:1: words has no "predcit"; did you mean "predict"?' in output
