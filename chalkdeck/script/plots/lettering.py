"""Text in figures: words stay text in the page's font, and formulas become outlines.

matplotlib sets a line that holds a formula letter by letter, left to right, from one font. So a
line in another script is cut into words and formulas, and each is set by what does it well.
"""

import math
import re
import unicodedata
from functools import partial
from typing import Any, NamedTuple

import matplotlib as mpl
from matplotlib._mathtext import UnicodeFonts
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.font_manager import FontProperties

from chalkdeck.script.plots import fallback_fonts
from chalkdeck.script.plots.fallback_fonts import letters_lacking, with_fallbacks

_DOLLAR = re.compile(r"(?<!\\)\$")
_RIGHT_TO_LEFT = ("R", "AL")
_EMBED_RIGHT_TO_LEFT, _END_EMBEDDING = "\u202b", "\u202c"


class _Run(NamedTuple):
    text: str
    is_math: bool


def support_every_script() -> None:
    for renderer in (RendererSVG, RendererAgg):
        _measure_by_runs(renderer)
    _draw_by_runs(RendererSVG, _draw_for_the_browser)
    for outlining in (RendererAgg, RendererBase):  # The second draws text with a path effect.
        _draw_by_runs(outlining, _draw_from_a_font)
    _borrow_letters_in_formulas()


def _runs(line: str, font: FontProperties, is_math: bool) -> list[_Run]:
    """From left to right. There are none if matplotlib sets the line well as it is."""
    parts = _DOLLAR.split(line) if is_math else [line]
    words = "".join(parts[::2])
    if words.isascii() or not (letters_lacking(font, words) or any(map(_needs_shaping, words))):
        return []
    directions = map(unicodedata.bidirectional, words)
    is_reversed = next((d for d in directions if d in ("L", *_RIGHT_TO_LEFT)), "L") != "L"
    runs = []
    for index, part in enumerate(parts):
        if index % 2:
            runs.append(_Run(f"${part}$", True))
        elif part:
            if is_math:  # A browser would drop an ordinary space beside a formula.
                part = re.sub("^ | $", "\xa0", part.replace(r"\$", "$"))
            if is_reversed:
                part = f"{_EMBED_RIGHT_TO_LEFT}{part}{_END_EMBEDDING}"
            runs.append(_Run(part, False))
    return runs[::-1] if is_reversed else runs


def _needs_shaping(letter: str) -> bool:
    is_mark = unicodedata.category(letter) in ("Mn", "Mc")
    return is_mark or unicodedata.bidirectional(letter) in _RIGHT_TO_LEFT


def _measure_by_runs(cls: Any) -> None:
    measure = cls.get_text_width_height_descent

    def measure_run(self: Any, run: _Run, font: FontProperties) -> Any:
        if run.is_math:
            return measure(self, run.text, font, True)
        font = with_fallbacks(font, letters_lacking(font, run.text))
        # The browser may have letters that this machine lacks. They get their usual widths.
        text = run.text.translate({ord(c): _stand_in(c) for c in letters_lacking(font, run.text)})
        # Between bars, as matplotlib measures the ink, and so leaves out the spaces at the ends.
        with_text, without = (measure(self, bars, font, False)[0] for bars in (f"|{text}|", "||"))
        return with_text - without, *measure(self, text, font, False)[1:]

    def measure_line(self: Any, s: str, prop: FontProperties, ismath: Any) -> Any:
        if ismath == "TeX" or not (runs := _runs(s, prop, ismath)):
            return measure(self, s, prop, ismath)
        sizes = [measure_run(self, run, prop) for run in runs]
        ascent = max(height - descent for _, height, descent in sizes)
        descent = max(descent for _, _, descent in sizes)
        return sum(width for width, _, _ in sizes), ascent + descent, descent

    cls.get_text_width_height_descent = measure_line


def _stand_in(letter: str) -> str:
    if unicodedata.category(letter) == "Mn":
        return ""
    return "—" if unicodedata.east_asian_width(letter) in "WF" else "n"


def _draw_by_runs(cls: Any, draw_run: Any) -> None:
    draw_text = cls.draw_text

    def draw_line(
        self: Any,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: bool = False,
        mtext: Any = None,
    ) -> None:
        runs = _runs(s, prop, ismath)
        if len(runs) < 2:
            draw = partial(draw_text, self, gc, x, y, angle=angle, ismath=ismath, mtext=mtext)
            draw_run(self, draw, runs[0] if runs else _Run(s, ismath), prop, None)
            return
        # A renderer with a path effect only passes its drawing on.
        measuring = getattr(self, "_renderer", self) if cls is RendererBase else self
        for run in runs:
            width = measuring.get_text_width_height_descent(run.text, prop, run.is_math)[0]
            draw = partial(draw_text, self, gc, x, y, angle=angle, ismath=run.is_math)
            draw_run(self, draw, run, prop, width)
            x += width * math.cos(math.radians(angle))
            y += width * math.sin(math.radians(angle)) * (-1 if self.flipy() else 1)

    cls.draw_text = draw_line


def _draw_for_the_browser(
    renderer: Any, draw: Any, run: _Run, font: FontProperties, width: float | None
) -> None:
    if run.is_math:
        mpl.rcParams["svg.fonttype"] = "path"
        draw(run.text, font)
        mpl.rcParams["svg.fonttype"] = "none"
        return
    lacking = letters_lacking(font, run.text)
    _warn_of_boxes("".join(c for c in lacking if c.isalpha() and not fallback_fonts.font_with(c)))
    mpl.rcParams["svg.fonttype"] = "none"
    writer = renderer.writer
    if width is not None:
        # Whatever font the browser finds, the words must end where the formula starts.
        fitted = {"textLength": f"{width:.2f}", "lengthAdjust": "spacingAndGlyphs"}
        writer.element = partial(writer.element, **fitted)
    draw(run.text, font)
    vars(writer).pop("element", None)


def _draw_from_a_font(
    renderer: Any, draw: Any, run: _Run, font: FontProperties, width: float | None
) -> None:
    if not run.is_math and (lacking := letters_lacking(font, run.text)):
        font = with_fallbacks(font, lacking)
        if boxes := letters_lacking(font, run.text):
            _warn_of_boxes(boxes)
            fallback_fonts.draw_again_when_fonts_change()
    draw(run.text, font)


def _borrow_letters_in_formulas() -> None:
    """For a word within a formula, as in a subscript."""
    find: Any = UnicodeFonts._get_glyph

    def has_letter(self: UnicodeFonts, names: tuple[str, ...], letter: str) -> bool:
        return any(face and face.get_char_index(ord(letter)) for face in map(self._get_font, names))

    def find_or_borrow(self: UnicodeFonts, fontname: str, font_class: str, sym: str) -> Any:
        # Only the last of matplotlib's fonts for math has no fallback of its own.
        is_last_chance = len(sym) == 1 and not sym.isascii() and not self._fallback_font
        if not is_last_chance or has_letter(self, (fontname, "rm", "it"), sym):
            return find(self, fontname, font_class, sym)
        if _needs_shaping(sym):
            fallback_fonts.warn(
                "a formula in a figure sets its letters one by one, from left to right; "
                f"write {unicodedata.name(sym, '').partition(' ')[0].title()} words outside the $…$"
            )
        if entry := fallback_fonts.font_with(sym):
            return fallback_fonts.face_of(entry), ord(sym), False
        _warn_of_boxes(sym)
        fallback_fonts.draw_again_when_fonts_change()
        return self._get_font("rm"), ord("?"), False

    UnicodeFonts._get_glyph = find_or_borrow  # type: ignore[method-assign]


def _warn_of_boxes(letters: str) -> None:
    if letters:
        fallback_fonts.warn(
            f'no font on this machine has "{letters}", so a figure that is shown, printed or put '
            "in a notebook here has boxes in their place; install one, such as Noto"
        )
