"""Marking what a public cell would give away: results of a solution, and code that is hidden."""

import ast
import re
from contextlib import suppress
from itertools import accumulate

from chalkdeck.course.solution_marks import without_solutions
from chalkdeck.document.context import Context
from chalkdeck.document.lesson import Lesson
from chalkdeck.document.nodes import Cell, Code, Element, plain
from chalkdeck.document.privacy import public_nodes
from chalkdeck.script.bundle.module_parts import Trimmed
from chalkdeck.script.cells.scopes import global_uses, made_by


def mark_solution_results(cells: list[Cell]) -> None:
    """Of the cells that hold a marked solution, and of later ones that use what those made."""
    solved: set[str] = set()
    for cell in cells:
        cell.shows_solution = without_solutions(cell.source) != cell.source
        if cell.shows_solution or solved:
            with suppress(SyntaxError, ValueError):  # Its run reports that.
                tree = ast.parse(cell.source)
                cell.shows_solution |= any(name.id in solved for name in global_uses(tree))
                statements = (
                    s for s in tree.body if not isinstance(s, ast.Import | ast.ImportFrom)
                )
                solved = solved.union(*map(made_by, statements)) if cell.shows_solution else solved


def trim_hidden_cells(lesson: Lesson, cells: list[Cell], context: Context) -> None:
    """Students' notebooks take from an `include: false` cell only what the other code needs."""
    if not (hidden := [cell for cell in cells if not cell.options["include"]]):
        return
    try:
        trimmed = Trimmed("\n".join(cell.source for cell in hidden))
    except (SyntaxError, ValueError):
        return  # Its run reports that.
    trimmed.keep(_names_shown(lesson, hidden, context))
    ends = list(accumulate(cell.source.count("\n") + 1 for cell in hidden))
    for cell, start, end in zip(hidden, [0, *ends], ends, strict=False):
        kept = [statement for statement in trimmed.kept if start < statement.lineno <= end]
        cell.needed_source = "\n".join(map(ast.unparse, kept))


def _names_shown(lesson: Lesson, hidden: list[Cell], context: Context) -> set[str]:
    """In cells, in other code, and in `backticks`, where an exercise names what it needs."""
    code = []
    for slide in lesson.slides:
        for part in public_nodes(slide.tree, context.public_solutions).difference(hidden):
            if isinstance(part, Code):
                code.append(without_solutions(part.source))
            elif isinstance(part, Element) and part.tag == "code":
                code.append(plain(part.children))
    return set(re.findall(r"\w+", re.sub(r"#.*", "", "\n".join(code))))
