"""Running a lesson's cells, and putting what each shows into the tree."""

import pickle
from contextlib import suppress

from chalkdeck.course.folder import runs_in
from chalkdeck.document.context import Context
from chalkdeck.document.lesson import Lesson
from chalkdeck.document.nodes import (
    Cell,
    Footnote,
    FootnoteMark,
    Title,
    find,
    walk,
)
from chalkdeck.document.privacy import Audience, public_nodes
from chalkdeck.passes.cell_privacy import mark_solution_results, trim_hidden_cells
from chalkdeck.passes.outputs import shown_by
from chalkdeck.problems import CourseError, error_at
from chalkdeck.script import jobs
from chalkdeck.script.jobs import CellResults, NotebookBundle, Purpose, Session

_FOR_WANT_OF_A_NAME = ("NameError", "AttributeError", "KeyError", "ImportError", "IndexError")
_TRIMMED = (
    "in the notebook, which carries only the parts of a module that the students' cells name. If "
    'they may see all of that module, put __notebook__ = "whole" in it'
)


def run_cells(lesson: Lesson, context: Context) -> None:
    """Students' cells run without the private ones, so that no result can depend on a solution."""
    every: list[Cell] = []
    public: list[Cell] = []
    is_lab = context.settings.kind == "lab"
    for slide in lesson.holding(Cell, FootnoteMark):
        shown = public_nodes(slide, context.public_solutions)
        in_place = set(walk(slide, lambda part: isinstance(part, Footnote | Title)))
        for cell in find(slide, Cell):
            if cell not in in_place:
                context.problem(cell.place, "a {python} cell cannot run in a footnote or a title")
            elif cell.options["eval"]:
                every.append(cell)
                if cell in shown or (cell.is_shared and not is_lab):
                    public.append(cell)
    if not every:
        return
    if not context.public_solutions:
        mark_solution_results(public)
    if is_lab:
        trim_hidden_cells(lesson, public, context)
    students = _Runs(context, Audience.STUDENTS, public, every)
    presenter = _Runs(context, Audience.PRESENTER, public, every)
    for runs in (students, presenter):
        runs.start(lesson)
    for runs, cells in ((students, set(public)), (presenter, set(every) - set(public))):
        with context.collecting(every[0].place):
            for cell, outputs in zip(runs.cells, runs.result("").outputs, strict=True):
                if cell in cells and cell.options["output"] and cell.options["include"]:
                    cell.children = shown_by(cell, outputs, context)
    for runs in (students, presenter) if is_lab and not context.has_errors else ():
        with context.collecting(every[0].place):
            lesson.bundles[runs.audience] = runs.bundle()


class _Runs:
    """The runs of one audience's cells. Both audiences share those that would be the same."""

    def __init__(
        self, context: Context, audience: Audience, public: list[Cell], every: list[Cell]
    ) -> None:
        self.context, self.audience, self.public, self.every = context, audience, public, every
        self.cells = public if audience is Audience.STUDENTS else every
        self._results: dict[Purpose, CellResults] = {}

    def _for(self, audience: Audience) -> "_Runs":
        return _Runs(self.context, audience, self.public, self.every)

    def _session(self, purpose: Purpose) -> Session:
        is_trimmed = purpose == "as a notebook" and self.audience is Audience.STUDENTS
        cells = []
        for cell in self.cells:
            source = cell.needed_source if is_trimmed else None
            place = cell.place.down(cell.option_lines)
            source = cell.source if source is None else source
            cells.append(jobs.Cell(source, place, cell.options["error"]))
        folder = runs_in(self.context.file.path)
        return Session(tuple(cells), self.context.settings.decimal, purpose, folder)

    def _request(self, purpose: Purpose) -> str:
        """Starts the run, if it is stale, and returns its name."""
        session = self._session(purpose)
        is_private = session != self._for(Audience.STUDENTS)._session(purpose)
        return self.context.results.request_cells(self.context.file.path, is_private, session)

    def start(self, lesson: Lesson) -> None:
        if self.cells:
            lesson.sessions[self._request("")] = self._session("")
            if self.context.settings.kind == "lab":
                self._request("as a notebook")

    def result(self, purpose: Purpose) -> CellResults:
        if not self.cells:
            return CellResults([], {}, None)
        if purpose not in self._results:
            try:
                values = self.context.values(self._request(purpose))
            except CourseError as error:
                raise self._explained(error, purpose) from None
            self._results[purpose] = pickle.loads(values.pickled["cells"])
        return self._results[purpose]

    def _explained(self, error: CourseError, purpose: Purpose) -> CourseError:
        (problem,) = error.problems
        if purpose == "as a notebook" and problem.message.startswith(_FOR_WANT_OF_A_NAME):
            return error_at(problem.place, f"{problem.message}. This fails {_TRIMMED}")
        if self.cells != self.every and problem.message.startswith("NameError"):
            with suppress(CourseError):
                self._for(Audience.PRESENTER).result("")
                message = f"{problem.message}; students' cells run without solutions and notes"
                return error_at(problem.place, message)
        return error

    def bundle(self) -> NotebookBundle | None:
        """What the notebook must carry, once it is known to give the page's results with it."""
        real, packed = self.result(""), self.result("as a notebook")
        if differences := self._differences(real, packed):
            # A clock differs from run to run, whatever is carried.
            differences -= self._differences(real, self.result("again"))
        if differences:
            what = min(differences, key=str)
            place = self.cells[what if isinstance(what, int) else 0].place
            subject = "this cell's result" if isinstance(what, int) else what
            raise error_at(place, f"{subject} would be different {_TRIMMED}")
        bundle = packed.bundle
        if bundle and self.audience is Audience.STUDENTS and not self.context.public_solutions:
            return bundle.unsolved
        return bundle

    def _differences(self, one: CellResults, other: CellResults) -> set[int | str]:
        """The indices of cells, and the names of values."""
        shown = (index for index, cell in enumerate(self.cells) if cell.options["include"])
        cells = (index for index in shown if one.outputs[index] != other.outputs[index])
        return {*cells, *(name for name, v in other.values.items() if one.values.get(name) != v)}
