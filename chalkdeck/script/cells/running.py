"""Running a lesson's {python} cells in order, as a notebook would."""

import ast
import io
import re
import sys
from contextlib import redirect_stdout
from types import ModuleType
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from chalkdeck.problems import error_at, is_notebook
from chalkdeck.script.api import Table
from chalkdeck.script.cells import backend
from chalkdeck.script.cells.jupyter import as_in_jupyter
from chalkdeck.script.jobs import Cell, Output, Session
from chalkdeck.script.plots import plotting
from chalkdeck.script.tracking.hints import hints_in
from chalkdeck.script.tracking.recording import Recorder

MAX_CHARACTERS, MAX_FIGURES = 20_000, 50
_FIGURE_SIZE = (7.0, 3.4)


class _Screen(io.TextIOBase):
    """What one cell shows, in order."""

    def __init__(self, cell: Cell) -> None:
        self.place = cell.place
        self._shown: list[Output] = []
        self._printed, self._room = io.StringIO(), MAX_CHARACTERS

    def write(self, text: str) -> int:
        if self._room >= 0:
            self._printed.write(text[: self._room])
            if len(text) > self._room:
                self._printed.write("\n…")
            self._room -= len(text)
        return len(text)

    def shown(self) -> list[Output]:
        if text := self._printed.getvalue().rstrip().lstrip("\n"):
            self._shown.append(Output("text", text))
        self._printed = io.StringIO()
        return self._shown

    def display(self, *values: Any) -> None:
        for value in values:
            if isinstance(value, Table):
                message = "a cell cannot show a Table; make it in a script, and show it with {{ }}"
                raise error_at(self.place, message)
            if isinstance(value, Figure):
                self._draw(value)
            elif type(value).__name__ == "DataFrame" and (html := value._repr_html_()):
                table = html[html.index("<table") : html.rindex("</table>")]
                self.shown().append(
                    Output("table", re.sub(r"^<table[^>]*", "<table", table) + "</table>")
                )
            elif value is not None and not _is_drawing(value):
                print(re.sub(r" at 0x[0-9a-fA-F]+>", ">", repr(value)))  # Builds must repeat.

    def draw_open_figures(self) -> None:
        pyplot = sys.modules.get("matplotlib.pyplot")
        for number in pyplot.get_fignums() if pyplot else ():
            self._draw(sys.modules["matplotlib.pyplot"].figure(number))

    def _draw(self, figure: Figure) -> None:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close(figure)
        if sum(output.kind == "figure" for output in self._shown) == MAX_FIGURES:
            raise error_at(self.place, f"this cell is past the limit of {MAX_FIGURES} figures")
        if len(figure.get_children()) > 1:
            try:
                self.shown().append(Output("figure", plotting.as_svg(figure)))
            except Exception as error:  # No frame of the author's would tell the line.
                message = f"this cell's figure cannot be drawn: {str(error).strip()}"
                raise error_at(self.place, message) from None


def _is_drawing(value: object) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_is_drawing, value))
    return type(value).__module__.startswith(("matplotlib", "mpl_toolkits"))


def parse_cell(cell: Cell, recorder: Recorder) -> ast.Module:
    """With the lesson's own line numbers, for errors. A notebook's are too large to pad for."""
    padding = 0 if is_notebook(cell.place.file) else cell.place.line
    try:
        tree = ast.parse("\n" * padding + cell.source, recorder.root / cell.place.file)
    except SyntaxError as error:
        error.lineno = (error.lineno or 1) + cell.place.line - padding
        if not padding:  # Python took the text from that line of the JSON.
            error.text = "".join(cell.source.split("\n")[error.lineno - cell.place.line - 1 :][:1])
        raise
    return ast.increment_lineno(tree, cell.place.line - padding)


def run_cells(session: Session, recorder: Recorder) -> list[list[Output]]:
    mpl.rcParams.update({"figure.figsize": _FIGURE_SIZE, "backend": f"module://{backend.__name__}"})
    plotting.use_decimal_mark(session.decimal)
    screens: list[_Screen] = []
    backend.on_show.append(lambda: screens[-1].draw_open_figures())
    sys.modules["__main__"] = main = ModuleType("__main__")  # Where pickle looks for their classes.
    names = vars(main)
    names["display"] = lambda *values: screens[-1].display(*values)
    with as_in_jupyter(session, recorder):
        for cell in session.cells:
            screens.append(screen := _Screen(cell))
            with redirect_stdout(screen):
                screen.display(_run(cell, names, recorder))
                screen.draw_open_figures()
    return [screen.shown() for screen in screens]


def _run(cell: Cell, names: dict[str, Any], recorder: Recorder) -> object:
    """Returns the value of its last line, unless a semicolon follows that."""
    tree, file = parse_cell(cell, recorder), recorder.root / cell.place.file
    recorder.expect(str(file), hints_in(tree))
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, file, "exec", dont_inherit=True), names)
    if not isinstance(last, ast.Expr):
        return None
    value = eval(compile(ast.Expression(last.value), file, "eval", dont_inherit=True), names)
    line = cell.source.split("\n")[(last.end_lineno or 0) - cell.place.line - 1]
    return None if line.encode()[last.end_col_offset :].lstrip().startswith(b";") else value
