"""What a cell shows: IPython's objects, printed colours, exceptions, and HTML that stays inside."""

import re

import pytest

from chalkdeck.script.display.terminal import Terminal
from tests.support import notebooks
from tests.support.course import Course, cell, words
from tests.support.driving import open_deck

HOSTILE = (
    "<style>@import 'x.css'; body, h2, .box { color: rgb(9, 9, 9) } } p { color: red }"
    "@media screen { .fragment { font-weight: 900 } }</style></div></section><section>"
    "<aside class='notes fragment' style='position: fixed; inset: 0'><b>Inside"
)
LESSON = (
    "## Objects\n"
    + cell(
        "from IPython.display import display, clear_output, HTML, Markdown, Math, SVG\n"
        "print('gone'); clear_output()\n"
        "display(Markdown('# Head\\n---\\n**{{ b }}** $x$'), Math(r'\\int y'))\n"
        'display(SVG(\'<svg viewBox="0 0 2 1"><rect width="2" height="1"/></svg>\'))\n'
        "handle = display('0%', display_id=True); print('after'); handle.update('100%')\n"
        "class Both:\n"
        "    def _repr_mimebundle_(self, **_):\n"
        "        return {'text/plain': 'no', 'text/html': '<u>U</u>'}\n"
        "Both()"
    )
    + "## Hostile\n"
    + cell(f"HTML({HOSTILE!r})")
    + "## Scripted\n"
    + cell("HTML('<p id=a></p><script>a.append(6 * 7); try { top.Reveal = 0 } catch {}</script>')")
    + "## Failing\n"
    + cell("#| error: true\nprint('\\x1b[31m<red>\\x1b[0m 1\\r2')\n{}['key']\nprint('never')")
    + cell("#| error: true\nx = = 1")
    + cell("#| output: false\nobject()")
    + "Prose\n"
)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("outputs")).lesson(LESSON)
    course.build()
    return course


def test_ipythons_objects_and_a_bundle(built):
    objects, *others = built.slides()
    assert len(others) == 3 and words(objects.select_one(".result h1")) == "Head"
    assert objects.select_one(".result strong").text == "{{ b }}" and objects.u.text == "U"
    assert len(objects.select(".katex")) == 2 and objects.img["src"].endswith("-image.svg")
    assert [samp.text for samp in objects.select("samp")] == ["'100%'", "after"]


def test_a_librarys_html_and_css_stay_inside(built, page):
    open_deck(page, f"{built.url()}#/hostile")
    assert page.evaluate("Reveal.getTotalSlides()") == 4

    def style(selector, name):
        return page.eval_on_selector(selector, f"(part) => getComputedStyle(part).{name}")

    assert style(".result b", "color") == "rgb(9, 9, 9)" and page.locator(".result b").is_visible()
    assert style(".lib-fragment", "fontWeight") == "900"
    assert (
        style("#hostile h2", "color") == style("#failing .body > p", "color") == "rgb(29, 39, 51)"
    )
    assert page.locator(".lib-fragment").bounding_box()["y"] > 100
    assert page.eval_on_selector("#objects img", "(image) => image.naturalWidth") > 0
    page.evaluate("Reveal.next()")
    assert page.frame_locator(".result-frame").locator("p").text_content() == "42"
    assert page.evaluate("typeof Reveal") != "number"


def test_an_exception_that_is_meant_is_shown(built):
    failing = built.slides()[-1]
    shown = [samp.text for samp in failing.select("samp")]
    assert shown == ["2red> 1", "KeyError: 'key'", "SyntaxError: invalid syntax"]
    assert failing.select_one("samp span[style='color:var(--ansi-red)']").text == "red>"


def test_a_notebook_runs_past_an_exception_that_is_meant(course):
    course.lesson("---\nkind: lab\n---\n" + cell("#| error: true\nx = = 1") + cell("1")).build()
    cells = notebooks.read(course.root / "slides/a/a.ipynb").cells
    assert [c.metadata.get("tags") for c in cells[-2:]] == [["raises-exception"], None]
    assert "a.md:6: SyntaxError" in course.edit("content/a.md", "true", "false").fail()


def test_what_holds_a_figure_shows_it_once(course):
    holder = "import matplotlib.pyplot as plt\nclass Grid:\n    def __init__(self):\n"
    holder += "        self.figure = plt.figure(); plt.plot([1, 2])"
    cells = [holder, "Grid()", "grid = Grid(); plt.show(); grid", "grid", "plt.boxplot([1, 2])"]
    body = course.body("".join(map(cell, cells)))
    assert [part.name for part in body.find_all(recursive=False)] == ["pre", *["pre", "figure"] * 4]


def test_what_shows_only_its_address_is_an_error_at_its_line(course):
    code = "#| echo: false\nclass Fit: ...\ndisplay(Fit())\nprint(Fit())\nzip()\n# The end"
    output = course.lesson(cell(code) + cell("Fit();")).fail()
    assert re.findall(r"a.md:(\d+): this result would show only as (<.*>)", output) == [
        ("4", "<__main__.Fit object>"),
        ("6", "<zip object>"),
    ]


@pytest.mark.parametrize(
    ("writes", "text", "styles"),
    [
        (["10%\r", "100%\r\nok"], "100%\nok", []),
        (["long line\r\x1b[Kab\bc"], "ac", []),
        (["a\nb\x1b[A\rA\n"], "A\nb", []),
        (["\n\x1b[1", ";38;5;196ma\x1b[22mb\x1b[mc"], "abc", [
            (0, 1, "font-weight:700;color:rgb(255 0 0)"), (1, 2, "color:rgb(255 0 0)")
        ]),
        (["\x1b[?25l\x1b]0;title\x07a\tb\x00"], "a\tb", []),
        ([f"\r{n:6}" for n in range(10_000)], "  9999", []),  # Only what stays counts as printed.
    ],
)  # fmt: skip
def test_printed_text_is_what_a_terminal_would_show(writes, text, styles):
    terminal = Terminal()
    for part in writes:
        terminal.write(part)
    output = terminal.take()
    assert (output.content, list(output.styles)) == (text, styles)
