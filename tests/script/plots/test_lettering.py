"""Labels in any script, beside formulas and within them."""

import base64
import json
from io import BytesIO

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image

from tests.support.course import words
from tests.support.driving import open_deck

# A letter that no ordinary font has: the last of Tangut's, which is too new for Noto.
RARE = "\U00018d08"
LABELS = {
    "時間 $t$ (秒)": ["時間", "t", "(秒)"],
    "시간 $t$ 초": ["시간", "t", "초"],
    "समय $t$ सेकंड": ["समय", "t", "सेकंड"],
    r"価格 \$5 $t$": ["価格 $5", "t"],
    # From left to right, as they stand on the slide.
    "זמן $t$ (שניות)": ["(שניות)", "t", "זמן"],
    "الزمن $t$ بالثواني": ["بالثواني", "t", "الزمن"],
}
PIECES = """svg => [...svg.querySelectorAll("text, use")].map((piece) => {
  const { left, right } = piece.getBoundingClientRect();
  return [piece.textContent.replace(/[\\u202b\\u202c]/g, "").trim() || "t", left, right];
})"""


def test_words_beside_a_formula_are_text_in_their_own_order(course, page):
    course.script(
        "from chalkdeck import figure\n"
        + "".join(
            f"@figure\ndef f{k}(fig): fig.text(0.5, 0.5, {label!r}, size=30, ha='center')\n"
            for k, label in enumerate(LABELS)
        )
    )
    course.lesson("".join(f"## A {{#s{k}}}\n![](figure:s.f{k})\n" for k in range(len(LABELS))))
    course.build()
    open_deck(page, course.url())
    for k, expected in enumerate(LABELS.values()):
        page.evaluate(f"location.hash = '/s{k}'")
        pieces = page.locator(f"#s{k}.present svg.plot").evaluate(PIECES)
        texts, lefts, rights = zip(*pieces, strict=True)
        assert list(texts) == expected
        gaps = np.subtract(lefts[1:], rights[:-1])
        assert (np.abs(gaps) < 6).all(), (expected, gaps)


def write_font(file):
    """Its one letter is a solid square."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in ((0, 800), (800, 800), (800, 0)):
        pen.lineTo(corner)
    pen.closePath()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "square"])
    font.setupCharacterMap({ord(RARE): "square"})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "square": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (1000, 0), "square": (1000, 0)})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Squares", "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    file.parent.mkdir(parents=True)
    font.save(file)


def test_a_missing_font_is_named_and_a_notebook_uses_it_once_it_is_installed(course, tmp_path):
    def ink():
        notebook = json.loads((course.root / "slides/a/a.ipynb").read_bytes())
        picture = json.dumps(notebook).partition("iVBOR")[2].partition('"')[0].partition(")")[0]
        image = Image.open(BytesIO(base64.b64decode("iVBOR" + picture))).convert("L")
        return [int((half < 128).sum()) for half in np.hsplit(np.asarray(image), 2)]

    course.environment["XDG_DATA_HOME"] = str(tmp_path / "data")
    course.script(f"""
        from chalkdeck import figure
        @figure
        def f(fig):
            fig.text(0.1, 0.3, "{RARE}$.$", size=100)
            fig.text(0.6, 0.3, "${RARE}.$", size=100)
    """)
    output = course.lesson("---\nkind: lab\n---\n## A\n![](figure:s.f)").build()
    assert f'figures/s.py: warning: no font on this machine has "{RARE}"' in output
    assert RARE in words(course.html())
    write_font(tmp_path / "data/fonts/squares.ttf")
    assert "warning" not in course.build()
    side = 0.8 * 100 * 90 / 72
    assert np.allclose(ink(), side**2, rtol=0.05)
