"""The filters that the theme's templates have."""

import re

from markupsafe import Markup

from chalkdeck.problems import Mistake

_OF_ITS_OWN_SLIDE = r'<sup class="footnote-mark">\d+</sup>|</?a\b[^>]*>'


def as_label(html: str) -> Markup:
    """A slide's title or question, for showing elsewhere."""
    return Markup(re.sub(_OF_ITS_OWN_SLIDE, "", html) if "<" in html else html)


def formula_lines(html: str) -> int:
    """How many lines the first display formula has. A matrix within a line adds none."""
    formula = re.search(r'<math [^>]*display="block">.*?</math>', html, re.S)
    depth = lines = 0
    for closing, name in re.findall(r"<(/?)(mtable|mtr)\b", formula[0] if formula else ""):
        if name == "mtable":
            depth += -1 if closing else 1
            if not depth:
                break
        elif depth == 1 and not closing:
            lines += 1
    if lines < 2:
        raise Mistake(
            r"a derivation holds a formula of several lines: $$\begin{aligned} a &= b \\ &= c "
            r"\end{aligned}$$"
        )
    return lines
