"""Running the course's code statement by statement, with the slow ones taken from the store.

Quick statements always run, so imports and settings need no saving.
"""

import __future__

import ast
import math
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from time import perf_counter, time
from types import CodeType, ModuleType

from chalkdeck.problems import Place
from chalkdeck.script.jobs import Progress, StepNote
from chalkdeck.script.steps import clocks, effects, settings
from chalkdeck.script.steps.doubt import Doubt
from chalkdeck.script.steps.mentions import mentions, own_variables
from chalkdeck.script.steps.parts import Namespace, is_course
from chalkdeck.script.steps.reach import OutOfTime
from chalkdeck.script.steps.step import Step, Surroundings
from chalkdeck.script.steps.store import Store
from chalkdeck.script.tracking.hints import hints_in
from chalkdeck.script.tracking.recording import Recorder

SLOW_VARIABLE = "CHALKDECK_SLOW_SECONDS"
_SLOW_SECONDS = 0.25
_WORTH_A_WARNING = 8  # Times as long.
# Inputs are digested before it is known whether a statement is slow. For those that prove quick,
# that may take a little, and a share of the script's time. One that looks slow gets more.
_SPARE_SECONDS, _SPARE_SHARE, _LEAST_SECONDS, _PROMISING_SECONDS = 0.05, 0.1, 0.01, 2.0
_PROMISING = re.compile(r"fit|train|cross_val|minimi|optimi|solve|simulat|bootstrap|search", re.I)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_QUICK_FUNCTIONS = {"Table", "len", "int", "float", "round", "abs", "str", "range", "print"}
_LOADED_ANYWAY = {"chalkdeck", "numpy", *sys.stdlib_module_names}

current: "Steps | None" = None


def run_block(tree: ast.Module, file: str, namespace: Namespace, is_cell: bool = False) -> object:
    """Runs a module, or a cell. Returns the value of a last expression."""
    flags, result = 0, None
    for statement in tree.body:
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            for alias in statement.names:
                flags |= getattr(__future__, alias.name).compiler_flag
    if not is_cell and (docstring := ast.get_docstring(tree, clean=False)) is not None:
        namespace["__doc__"] = docstring
    steps = current if current and current.looks_after(file) else None
    for statement in tree.body:
        result = None  # It may be large.
        if current:
            current.prepare(statement, file, namespace)
        code = _compiled(statement, file, flags)
        result = steps.run(statement, code, namespace, is_cell) if steps else eval(code, namespace)
    return result


def _compiled(statement: ast.stmt, file: str, flags: int) -> CodeType:
    tree: ast.Module | ast.Expression = ast.Module([statement], [])
    mode = "exec"
    if isinstance(statement, ast.Expr):
        tree, mode = ast.Expression(statement.value), "eval"
    code: CodeType = compile(tree, file, mode, flags, dont_inherit=True)
    return code


def _may_be_slow(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return getattr(node.func, "id", None) not in _QUICK_FUNCTIONS
    return isinstance(node, ast.For | ast.While | ast.With | ast.comprehension | ast.MatMult)


def _mark_of(code: CodeType) -> str:
    return mentions(code).digest.hex()[:32]


class Steps:
    """`tell` hears what is reused, and what is slow and cannot be."""

    def __init__(
        self,
        recorder: Recorder,
        modules: Sequence[ModuleType],
        tell: Callable[[StepNote | Progress], None],
    ) -> None:
        self._recorder, self._tell = recorder, tell
        self._store = Store(recorder.root)
        self._around = Surroundings(recorder, modules, self._store, settings.UsualSettings(), "")
        self._slow = float(os.environ.get(SLOW_VARIABLE) or _SLOW_SECONDS)
        self._process = os.getpid()
        self._reporters: dict[str, settings.Reporter] = {}
        self._running: list[Step] = []
        self._unseen: list[tuple[str, int, StepNote, bool]] = []
        self._wasted = self._told = 0.0
        self.libraries: dict[str, None] = {}  # In order, those that could be imported ahead.
        effects.watch_loads(recorder, self._note_load)

    def start(self, series: str, tells_of_steps: bool) -> None:
        global current
        self._tells_of_steps = tells_of_steps
        current, self._around = self, self._around._replace(series=series)
        self._started, self._start_time = perf_counter(), time()
        self._around.usual.changed()
        self._marked = self._store.marked()

    def finish(self) -> bool:
        """False if it turns out that a step was not to be reused, so that all must run again.

        What a figure imports later is run plainly.
        """
        global current
        current = None
        is_sound = True
        for name, declarations, note, was_reused in self._unseen:
            if len(self._recorder.declared) > declarations:
                self._store.discard(name)
                is_sound &= not was_reused or self._store.read_header(name) is not None
                self._tell(note._replace(doubt="comes before a depends_on() that may speak for it"))
        return is_sound

    def looks_after(self, file: str) -> bool:
        is_own_thread = threading.current_thread() is threading.main_thread()
        is_in_course = not os.path.isabs(self._recorder.subject(file))
        return is_own_thread and is_in_course and os.getpid() == self._process

    def prepare(self, statement: ast.stmt, file: str, namespace: Namespace) -> None:
        if not self._recorder.imports.isdisjoint(("time", "timeit")):
            clocks.install()
        if file not in self._reporters:
            self._reporters[file] = settings.Reporter(self._recorder.root, file)
        with self._recorder.paused():
            self._reporters[file].add_reports(statement, namespace)

    def _note_load(self, load: effects.Load) -> None:
        for step in self._running:
            step.loads.append(load)

    def run(
        self, statement: ast.stmt, code: CodeType, namespace: Namespace, is_cell: bool
    ) -> object:
        if (
            isinstance(statement, _DEFINITIONS)
            or not code.co_names
            or "depends_on" in code.co_names
        ):
            result = eval(code, namespace)
            if isinstance(statement, ast.Import | ast.ImportFrom):
                self._note_libraries(statement)
            return result
        began = perf_counter()
        try:
            with self._recorder.paused():
                step = self._step(statement, code, namespace, is_cell)
        except Exception as error:  # An object may do anything when it is looked at.
            self._wasted += perf_counter() - began
            return self._run_in_doubt(statement, code, namespace, error)
        looked = perf_counter() - began
        with self._store.turn(step.key, lambda: self._tell(Progress(False))):
            if restored := step.restore():
                self._tell(note := StepNote(self._place(statement, code), restored.seconds))
                self._remember_if_unseen(step, note, was_reused=True)
                return restored.result
            began, told = perf_counter(), self._told
            with self._in_step(step):
                result = step.run()
                # What is slow only for importing a helper is that helper's affair.
                seconds = perf_counter() - began - (self._told - told)
                if seconds < self._slow:
                    self._wasted += looked
                elif os.getpid() == self._process:
                    self._save(step, result if is_cell else None, statement, code, seconds)
        return result

    @contextmanager
    def _in_step(self, step: Step) -> Iterator[None]:
        self._running.append(step)
        if self._tells_of_steps:
            self._tell(Progress(True))
        try:
            yield
        finally:
            self._running.pop()
            if self._tells_of_steps:
                self._tell(Progress(False))

    def _note_libraries(self, statement: ast.stmt) -> None:
        if any(setting.package in ("os", "sys") for setting in settings.made):
            return  # A library may look at the environment as it loads.
        for name in sorted(hints_in(ast.Module([statement], [])).modules & sys.modules.keys()):
            is_quick = name.partition(".")[0] in _LOADED_ANYWAY
            if not is_quick and not is_course(vars(sys.modules[name])):
                self.libraries[name] = None

    def _step(
        self, statement: ast.stmt, code: CodeType, namespace: Namespace, is_cell: bool
    ) -> Step:
        deadline = perf_counter() + self._seconds_to_look(statement, code)
        if stopwatch := self._stopwatch(namespace):
            raise Doubt(f"may be timed from {stopwatch}; time it with time.perf_counter()")
        return Step(code, namespace, own_variables(statement), self._around, is_cell, deadline)

    def _seconds_to_look(self, statement: ast.stmt, code: CodeType) -> float:
        """At its inputs. Raises OutOfTime if it does not seem worth a look."""
        if not self._slow or (self._marked and _mark_of(code) in self._marked):
            return math.inf
        if not any(map(_may_be_slow, ast.walk(statement))):
            raise OutOfTime
        spare = _SPARE_SECONDS + _SPARE_SHARE * (perf_counter() - self._started) - self._wasted
        is_promising = _PROMISING.search(" ".join(mentions(code).words))
        return max(spare, _PROMISING_SECONDS if is_promising else _LEAST_SECONDS)

    def _stopwatch(self, namespace: Namespace) -> str | None:
        """A variable that holds a reading of datetime's clock, which cannot be moved on."""
        for name, value in list(namespace.items()):
            if issubclass(type(value), datetime):
                with suppress(ValueError, OverflowError, OSError):
                    for moment in (value, value.replace(tzinfo=UTC)):  # The second for utcnow().
                        if self._start_time <= datetime.timestamp(moment) <= time():
                            return name
        return None

    def _run_in_doubt(
        self, statement: ast.stmt, code: CodeType, namespace: Namespace, doubt: Exception
    ) -> object:
        began, told = perf_counter(), self._told
        result = eval(code, namespace)
        if (seconds := perf_counter() - began - (self._told - told)) >= self._slow:
            if isinstance(doubt, OutOfTime):
                self._store.mark(_mark_of(code))
                doubt = Doubt("was not known to be slow; it will be saved when it next runs")
            self._warn(statement, code, seconds, doubt)
        return result

    def _save(
        self, step: Step, result: object, statement: ast.stmt, code: CodeType, seconds: float
    ) -> None:
        try:
            with self._recorder.paused():
                step.save(result)
        except Exception as doubt:
            self._warn(statement, code, seconds, doubt)
        else:
            self._told += seconds
            self._remember_if_unseen(step, StepNote(self._place(statement, code), seconds))

    def _warn(self, statement: ast.stmt, code: CodeType, seconds: float, doubt: Exception) -> None:
        self._told += seconds
        if seconds >= self._slow * _WORTH_A_WARNING:
            reason = (
                str(doubt) if isinstance(doubt, Doubt) else f"cannot be examined ({doubt!r:.80})"
            )
            self._tell(StepNote(self._place(statement, code), seconds, reason))

    def _remember_if_unseen(self, step: Step, note: StepNote, was_reused: bool = False) -> None:
        if step.unseen_file:
            self._unseen.append((step.unseen_file, len(self._recorder.declared), note, was_reused))

    def _place(self, statement: ast.stmt, code: CodeType) -> Place:
        return Place(self._recorder.subject(code.co_filename), statement.lineno)
