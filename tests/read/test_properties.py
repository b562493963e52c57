"""What must hold for any text and any number, tried on seeded random ones."""

import math
import random
import re
import struct
from fractions import Fraction

import pytest

from chalkdeck.problems import Place
from chalkdeck.read.marks import MARKS, MATH_CLOSE, MATH_NEWLINE, ORIGIN, Tokens
from chalkdeck.read.shield import shield
from chalkdeck.read.values.numbers import NumberFormats

# What means something to Markdown, Jinja, TeX or HTML.
FRAGMENTS = [
    *"$`*_~[](){}<>|#-+=!&\\\"':%^.,;/@ \t",
    *("\n", "\n", "\n\n", "    ", "a", "word ", "1", "1. ", "- ", "> ", "## ", "# ", "---", "$$"),
    *("```", "~~~", "\\(", "\\)", "\\[", "\\]", "\\begin{x}", "{{", "}}", "{%", "%}", "{#", "#}"),
    *("<!--", "-->", ":::", "::: notes", "::: tip", ". . .", "<b>", "</b>", "<div>", "</div>"),
    *("<pre>", "</script>", "<aside class='notes'>", "</aside>", "&amp;", "&#1;", "![", "]("),
    *("[^a]", "[^a]: ", "[a]: ", "|-|", "{.stress}", "http://a", "data-notes=", "é", "学", "🙂"),
]
# And what is whole, so that many lessons get past the scan.
WHOLE = [
    *("{{ 1.5 }}", "{{ 'a' | markdown }}", "$x$", "$$\nx\n$$", "`c`", "\n```\nc\n```\n", "**b**"),
    *("\n::: tip t\nb\n:::\n", "<!-- c -->", "{% if 1 %}a{% endif %}", "![a](p.png)", "[a](#b)"),
    *("\n| a |\n|---|\n| 1 |\n", "\n- a\n  - b\n", "\n## T {#i .c}\n", "\n> [!NOTE]\n> n\n"),
    *(
        "\x02",
        "\x03",
        "\x0c",
        "\x85",
        "\u2028",
        "\ufdd0",
        "\ufeff",
        "\r",
        "²",
        "\x02klzzwxh:0001\x03",
    ),
]


def any_text(generator, fragments=FRAGMENTS, longest=12):
    return "".join(generator.choices(fragments, k=generator.randint(1, longest)))


def test_any_text_gives_a_deck_or_a_located_error(course):
    generator = random.Random(1)
    texts = [any_text(generator, FRAGMENTS + WHOLE * 3) for _ in range(600)]
    for number, text in enumerate(texts):
        course.lesson(text, f"n{number}")
    output = course.write("content/p.png", b"x").fail()
    located = dict(re.findall(r"^content/n(\d+)\.md:(\d+): (?!warning)", output, re.M))
    for number, text in enumerate(texts):
        if line := located.get(str(number)):
            assert 1 <= int(line) <= len(re.split("[\r\n]", text)), text
            assert not (course.root / f"slides/n{number}").exists(), text
        else:
            assert not MARKS.search(course.html(f"n{number}")), text
    assert 100 < len(located) < 500


def test_code_comes_through_unchanged(course):
    generator = random.Random(2)
    samples = [f"a{any_text(generator)}z" for _ in range(300)]
    lines = [" ".join(sample.split()) for sample in samples]
    fence = "`" * 40
    course.lesson(
        "".join(
            f"## T\nx {fence} {line} {fence}\n\n{fence}{generator.choice(['', 'python'])}\n"
            f"{sample}\n{fence}\n"
            for sample, line in zip(samples, lines, strict=True)
        )
    ).build()
    shown = [[code.text for code in slide.select("code")] for slide in course.slides()]
    assert shown == [list(pair) for pair in zip(lines, samples, strict=True)]


TEX = [
    *"*_~[]()<>|#-+=!&\"':^.,;/@ a1",
    *("\\\\", "\\{", "\\}", "\\$", "\\|", "\\%", "{{n}}", "{#1}", "{%a}", "**", "__", "\\alpha"),
    *("<b>", "&amp;", "](", "[^a]", "\nx", "::: notes", "http://a"),
]


@pytest.mark.parametrize("marks", ["$…$", "$$…$$", "\\(…\\)", "\\[…\\]", "```math\n…\n```"])
def test_math_comes_through_unchanged(marks):
    generator = random.Random(3)
    for _ in range(1_000):
        tex = f"a{any_text(generator, TEX)}z"
        lesson = f"Some *text*, $5 and `$code`\n{marks.replace('…', tex)}\nmore"
        (text,), tags = shield(lesson, Place("a.md", 1), Tokens())
        lifted = re.findall(f"{ORIGIN.pattern}([^{MATH_CLOSE}\n]*){MATH_CLOSE}", text)
        assert [found[2].replace(MATH_NEWLINE, "\n") for found in lifted] == [tex] and not tags


def test_any_values_text_reaches_the_page_as_text(course):
    generator = random.Random(4)
    texts = [f"a{any_text(generator)}z" for _ in range(250)] + [f for f in FRAGMENTS if f.strip()]
    course.script(
        f"from chalkdeck import Table\ntexts = {texts!r}\n"
        "tables = [Table({'h': [text]}) for text in texts]"
    )
    course.write("content/p.png", b"x").lesson(
        "{% for v in s.texts %}\n## {{ v }}\n{{ v }}\n\n- **{{ v }}**\n\n"
        "| h |\n|---|\n| {{ v }} |\n\n{{ s.tables[loop.index0] }}\n\n"
        "::: tip {{ v }}\n${{ v }}$\n:::\n"
        '![{{ v }}](p.png "{{ v }}")\n\n<i title="{{ v }}">{{ v }}</i>\n{% endfor %}'
    ).build()
    slides = course.slides()
    for text, slide in zip(texts, slides, strict=True):
        places = slide.select(
            "h2, .body > :is(p, pre):first-child, strong, td, .box-title, figcaption, i"
        )
        assert [place.text.strip() for place in places] == [text.strip()] * 8
        assert slide.img["alt"] == slide.i["title"] == text
        curled = text.translate({96: "‘", 39: "’", 233: "eˊ"})  # As TeX sets quotes and é.
        assert "".join(slide.math.text.split()) == "".join(curled.split())


def any_float(generator):
    if generator.random() < 0.5:  # As typed, with many exact halves.
        return generator.randint(-(10**6), 10**6) * 5 / 10 ** generator.randint(0, 9)
    value = struct.unpack("d", generator.randbytes(8))[0]
    return value if math.isfinite(value) else 0.0


def read_back(text):
    plain = str(text).translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹,", "--0123456789."))
    return Fraction(plain.replace(" × 10", "e").removesuffix("%"))


@pytest.mark.parametrize("mark", ".,")
def test_a_filter_shows_the_nearest_number_and_halves_go_away_from_zero(mark):
    generator, formats = random.Random(5), NumberFormats(mark)
    for _ in range(2_000):
        value, digits = any_float(generator), generator.randint(1, 12)
        exact = Fraction(f"{value:.15g}")
        power = int(f"{value:.14e}".partition("e")[2])
        for text, meant, step in (
            (formats.fixed(value, digits), exact, Fraction(10) ** -digits),
            (formats.signed(value, digits), exact, Fraction(10) ** -digits),
            (formats.percent(value, digits), exact * 100, Fraction(10) ** -digits),
            (formats.sig(value, digits), exact, Fraction(10) ** (power + 1 - digits)),
        ):
            nearest = math.floor(abs(meant) / step + Fraction(1, 2)) * step
            assert abs(read_back(text)) == nearest, (value, digits)
            assert text.startswith("−") == (value < 0 and nearest > 0)
            assert "-" not in text and {".", ","} & set(text) <= {mark}
        assert len(formats.fixed(value, digits).partition(mark)[2]) == digits
        assert abs(read_back(short := formats.short(value)) - exact) <= abs(exact) / 200_000
        assert len(short) < 20


def test_long_runs_of_one_mark_do_not_hang_the_build(course):
    # If each mark were to search the rest of the text, these would outlast the test's patience.
    course.lesson("[^" * 200_000, "a").lesson("\\(" * 200_000, "b")
    course.lesson("[a](" * 100_000, "c").lesson("\\*" * 200_000, "d")
    course.lesson("```math\n" + "<!--" * 100_000 + "\n```", "e")
    output = course.fail()
    for name in "abcd":
        assert f"{name}.md:1: a paragraph on this slide is past the limit" in output
    assert "e.md:1: this formula ends inside a comment" in output
