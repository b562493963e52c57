"""Which slides a lesson has, their addresses, and its stages."""

import re
from dataclasses import replace

from chalkdeck.document.context import Context
from chalkdeck.document.lesson import Lesson, LessonSlide
from chalkdeck.document.nodes import Cell, shows_nothing
from chalkdeck.problems import error_at

_NOT_A_WORD = re.compile(r"[\W_]+")


def drop_empty_slides(lesson: Lesson, context: Context) -> None:
    lesson.slides = [slide for slide in lesson.slides if not slide.frozen.is_empty]
    if not lesson.slides and not context.problems:
        raise error_at(context.file.start, 'this lesson has no slides; start one with "## A title"')


def drop_slides_of_silent_cells(lesson: Lesson, context: Context) -> None:
    """Cells that only set things up have run by now. A lab's notebook still needs them."""

    def is_silent(slide: LessonSlide) -> bool:
        if Cell not in slide.frozen.node_types or slide.frozen.has_private_parts:
            return False
        shown = [
            part
            for part in slide.tree.children
            if not isinstance(part, Cell) or part.shows_code or part.children
        ]
        return shows_nothing(replace(slide.tree, children=shown))

    if context.settings.kind != "lab":
        lesson.slides = [slide for slide in lesson.slides if not is_silent(slide)] or lesson.slides


def assign_ids(lesson: Lesson, context: Context) -> None:
    """The author's own ids first, then ids made from titles: recall, recall-2."""
    taken: dict[str, int] = {}
    for slide in sorted(
        lesson.slides, key=lambda s: (not s.frozen.given_id, s.frozen.kind == "title")
    ):
        given, words = slide.frozen.given_id, slide.frozen.title.lower()
        base = given or _NOT_A_WORD.sub("-", words).strip("-")
        if slide.frozen.kind == "title":
            base = "title"
        elif not base or base.isdigit():  # reveal.js reads a number as a slide's position.
            base = f"slide-{base}".rstrip("-")
        if given and base in taken:
            context.problem(slide.tree.place, f"another slide has the id #{base}")
        slide.id = base
        while slide.id in taken:
            taken[base] += 1
            slide.id = f"{base}-{taken[base]}"
        taken[slide.id] = 1


def number_stages(lesson: Lesson, context: Context) -> None:
    for slide in lesson.slides:
        if slide.frozen.kind == "stage":
            lesson.stages.append(slide)
        slide.stage = len(lesson.stages)
