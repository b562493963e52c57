"""Numbering equations. KaTeX leaves that to a CSS counter, which skips the slides out of sight."""

from itertools import count

from chalkdeck.document.context import Context
from chalkdeck.document.lesson import Lesson
from chalkdeck.document.nodes import Equation, FootnoteMark, find
from chalkdeck.document.privacy import Audience, for_audience
from chalkdeck.read.math import NUMBER_PLACE


def number_equations(lesson: Lesson, context: Context) -> None:
    """Private ones are counted apart, so that students and the presenter see the same numbers."""
    public_numbers, private_numbers = map(str, count(1)), (f"*{number}" for number in count(1))
    for slide in lesson.holding(Equation, FootnoteMark):
        shown = for_audience(slide, Audience.STUDENTS, context.public_solutions)
        public = find(shown, Equation) if shown else []
        for equation in find(slide, Equation):
            numbers = public_numbers if equation in public else private_numbers
            # The MathML's counter would give a screen reader other numbers.
            first, *rows = equation.html.replace("mml-eqn-num", "").split(NUMBER_PLACE)
            equation.html = first + "".join(f"<span>({next(numbers)})</span>{row}" for row in rows)
