"""The table for a lecture whose script fits a model for seconds."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks import fitted_lecture
from benchmarks.lecture import TITLE, WORD
from benchmarks.ours import Course
from benchmarks.quarto import FREEZE, VERSION, WITH_DAEMON, Quarto, Setting, Times
from benchmarks.tables import row, seconds, table
from benchmarks.timing import median


class _Case(NamedTuple):
    name: str
    with_fork: int = 0  # The target, as a ratio to Quarto's time.
    without_fork: int = 0


_COLD, _NOTHING = _Case("cold"), _Case("nothing changed", 20, 20)
_WORD, _TITLE = _Case("one word", 20, 20), _Case("the plot's title", 6, 6)
_SCREEN = _Case("the plot's title, save to screen", 30, 20)
_CHECK, _CHECK_AGAIN = _Case("`check`"), _Case("`check` again")
_OTHER_TARGETS = {_CHECK: "one fit", _CHECK_AGAIN: "no fit"}


class _Way(NamedTuple):
    name: str
    has_cells: bool
    workers: str


_WAYS = (
    _Way("Script", False, "fork"),
    _Way("Script, no fork", False, "spawn"),
    _Way("Cells", True, "fork"),
    _Way("Cells, no fork", True, "spawn"),
)


def against_quarto(scratch: Path, repeats: int, alone: bool, fit_seconds: float) -> None:
    trees = fitted_lecture.trees_for(fit_seconds, scratch)
    ours = {way: _ours(scratch / way.name, way, trees, repeats) for way in _WAYS}
    theirs = {} if alone else _theirs(scratch, trees, repeats)
    print(f"\nA fit of {fit_seconds:g} s has {trees} trees.")
    table("Case", *(way.name for way in _WAYS), f"Quarto {VERSION}", "Its best setting", "Target")
    for case in ours[_WAYS[0]]:
        times = theirs.get(case, {})
        best = min(times, key=times.__getitem__, default="")
        cells = [_compared(case, way, ours[way][case], times.get(best)) for way in _WAYS]
        row(case.name, *cells, seconds(times[best]) if best else "", best, _target(case))


def _compared(case: _Case, way: _Way, ours: float, theirs: float | None) -> str:
    if theirs is None:
        return seconds(ours)
    target = case.with_fork if way.workers == "fork" else case.without_fork
    verdict = ", missed" if theirs / ours < target else ""
    return f"{seconds(ours)} ({theirs / ours:.1f}×{verdict})"


def _target(case: _Case) -> str:
    if case.with_fork != case.without_fork:
        return f"{case.with_fork}×; no fork {case.without_fork}×"
    return f"{case.with_fork}×" if case.with_fork else _OTHER_TARGETS.get(case, "")


def _ours(root: Path, way: _Way, trees: int, repeats: int) -> dict[_Case, float]:
    write = fitted_lecture.write_as_cells if way.has_cells else fitted_lecture.write_as_script
    write(root, trees)
    course = Course(root, has_cells=way.has_cells, environment={"CHALKDECK_WORKERS": way.workers})
    return {
        _COLD: course.cold(),
        _NOTHING: median(course.build.seconds, 3 * repeats),
        _WORD: median(course.prose, 3 * repeats),
        _TITLE: median(course.figure, repeats),
        _SCREEN: course.on_screen(repeats, course.edits[1:])[0],
        _CHECK: course.command("check").seconds(),
        _CHECK_AGAIN: course.command("check").seconds(),
    }


def _theirs(scratch: Path, trees: int, repeats: int) -> dict[_Case, Times]:
    """Each setting is timed only where it can be the best, as most of them fit again."""
    quarto = Quarto(scratch, repeats, partial(_write_quarto, trees))
    frozen = quarto.rebuilds(1, [None], {"freeze": Setting(FREEZE, [])})
    cache = Setting(None, ["lecture0.qmd", "--cache", *WITH_DAEMON])
    cached = quarto.rebuilds(1, [None, WORD], {"cache + daemon": cache})
    quarto.repeats = 1
    daemon = {"daemon": Setting(None, ["lecture0.qmd", *WITH_DAEMON])}
    return {
        _COLD: quarto.cold(1),
        _NOTHING: frozen[0] | cached[0],
        _WORD: cached[1],
        _TITLE: quarto.rebuilds(1, [TITLE], daemon)[0],
        _SCREEN: quarto.on_screen([TITLE])[0],
    }


def _write_quarto(trees: int, folder: Path, lectures: int) -> None:
    fitted_lecture.write_quarto(folder, trees)
