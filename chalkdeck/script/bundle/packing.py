"""Running a lab's cells on only the code that its notebook will carry, and collecting the data."""

import ast
import os
import pickle
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from chalkdeck.course.folder import CONTENT
from chalkdeck.course.solution_marks import without_solutions
from chalkdeck.problems import Mistake, Problem, error_at
from chalkdeck.script import api
from chalkdeck.script.bundle.module_parts import Trimmed, trim_modules
from chalkdeck.script.bundle.rehearsal import rehearse
from chalkdeck.script.bundle.touched_files import (
    Files,
    TouchedFiles,
    contents,
    files_named,
    may_name_a_file,
    words_in,
)
from chalkdeck.script.bundle.used_keys import UsedKeys, keys_named_in
from chalkdeck.script.cells.running import run_cells
from chalkdeck.script.jobs import NotebookBundle, Output, Session
from chalkdeck.script.tracking.importing import CourseFinder
from chalkdeck.script.tracking.recording import Recorder
from chalkdeck.values import Columns

MAX_BYTES = 20_000_000
_NAME_THE_FILES = (
    "in the notebook, which starts in an empty folder. If it needs files that native code or a "
    'program reads, name them in a cell, as in depends_on("content/data/scans.nc")'
)


def run_packed(session: Session, finder: CourseFinder) -> tuple[list[list[Output]], NotebookBundle]:
    recorder = finder.recorder
    cells = _statements(cell.source for cell in session.cells)
    trimmed = trim_modules(cells, session.folder)
    finder.trimmed = {path: module.kept for path, module in trimmed.items()}
    loads, touched = _Loads(recorder), TouchedFiles(recorder.root)
    recorder.on_access = touched.add
    outputs = run_cells(session, recorder)
    recorder.on_access = None

    read = {fact.subject for fact in recorder.inputs() if fact.kind == "file"}
    with recorder.paused():
        paths = [recorder.subject(m.__file__) for m in finder.modules if m.__file__]
        modules = {path: decode_source(Path(path).read_bytes()) for path in paths}
        modules |= {path: module.text() for path, module in trimmed.items() if path in modules}
        code = cells + _statements(modules.values())
        opened = set(filter(os.path.isfile, touched.opened & read)) - modules.keys()
        for path in sorted(filter(os.path.isabs, [*opened, *modules])):
            raise Mistake(f"a notebook cannot carry {path}, which is outside the course folder")
        blanks = touched.blanks(with_sizes=_asks_for_sizes(code))
        blanks = {path: blank for path, blank in blanks.items() if path not in modules}
        files = contents(opened)
        if recorder.unseen.any_act():
            sources: Files = {path: text.encode() for path, text in modules.items()}
            known = blanks | contents(loads.paths) | files | sources
            words = words_in(code)
            words |= {os.path.join(session.folder, word) for word in words if word}
            guesses = [
                touched.given_to_a_library,
                files_named(words) - loads.paths,
                set(filter(os.path.isfile, touched.looked_for)),
                touched.declared,
            ]
            if any(guesses) or may_name_a_file(words_in(code), session.folder):
                files |= _files_read_unseen(session, outputs, known, guesses, set(modules))
    for path in files:
        recorder.saw("file", path)

    listed = [f"{path}: the whole file" for path in files]
    listed += [f"{p}: its name" for p in blanks if p not in files and blanks[p] is not None]

    def bundle(texts: dict[str, str], parts: dict[str, Trimmed], keys: set[Any]) -> NotebookBundle:
        loaded, carried = loads.packed(keys, withheld=keys_named_in(code) - keys)
        for path in texts:
            carried.append(
                f"{path}: {parts[path].summary() if path in parts else 'the whole file'}"
            )
        # Only Python's own types, so that any version of numpy can read it.
        data = pickle.dumps((loaded, blanks | files), 4) if loaded or blanks or files else b""
        if len(data) > MAX_BYTES:
            raise Mistake("the data that these cells read are past a notebook's limit of 20 MB")
        return NotebookBundle(
            texts, data, tuple(sorted({*carried, *listed})), folder=session.folder
        )

    # With stubs for the marked solutions, and without the code and the keys that only those use.
    stubs = _statements(without_solutions(cell.source) for cell in session.cells)
    with recorder.paused():
        needed = trim_modules(stubs, session.folder, without_solutions)
    unsolved = {p: without_solutions(text) for p, text in modules.items() if p not in trimmed}
    unsolved |= {path: module.text() for path, module in needed.items() if path in modules}
    for_students = bundle(unsolved, needed, keys_named_in(stubs + _statements(unsolved.values())))
    return outputs, bundle(modules, trimmed, keys_named_in(code))._replace(unsolved=for_students)


def _statements(sources: Iterable[str]) -> list[ast.stmt]:
    statements = []
    for source in sources:
        with suppress(SyntaxError):  # A cell's run reports that, or with error: true shows it.
            statements += ast.parse(source).body
    return statements


def _asks_for_sizes(code: list[ast.stmt]) -> bool:
    nodes = (node for statement in code for node in ast.walk(statement))
    return any(getattr(n, "attr", getattr(n, "id", "")) in ("getsize", "st_size") for n in nodes)


def _files_read_unseen(
    session: Session,
    expected: list[list[Output]],
    known: Files,
    guesses: list[set[str]],
    modules: set[str],
) -> Files:
    """Adds the guesses one by one, likeliest first, until the cells show what they should."""
    found: Files = {}
    result = None
    for guess in guesses:
        more = {path: data for path, data in contents(guess).items() if path not in modules}
        if result is None or more.keys() - found.keys():
            found |= more
            result = rehearse(session, known | found)
            if not isinstance(result, Problem) and not _differing(expected, result):
                return found
    assert result is not None
    if isinstance(result, Problem):
        raise error_at(result.place, f"{result.message}. This fails {_NAME_THE_FILES}")
    # A clock differs from run to run, whatever is carried.
    again = rehearse(session, known | found)
    unsteady = set() if isinstance(again, Problem) else _differing(result, again)
    if wrong := _differing(expected, result) - unsteady:
        place = session.cells[min(wrong)].place
        raise error_at(place, f"this cell's result would be different {_NAME_THE_FILES}")
    return found


def _differing(ones: list[list[Output]], others: list[list[Output]]) -> set[int]:
    """The indices of the cells. Figures only have to be there: a notebook has its own style."""

    def shown(outputs: list[Output]) -> list[str]:
        return ["figure" if output.kind == "figure" else output.content for output in outputs]

    pairs = enumerate(zip(ones, others, strict=True))
    return {index for index, (one, other) in pairs if shown(one) != shown(other)}


class _Loads:
    """Takes the place of `load` and keeps what it gives, so that a notebook needs no reader."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        # By the arguments, spelled as the notebook's own `load` looks them up.
        self._paths: dict[str, str] = {}
        self._tables: dict[str, dict[str, list[Any]]] = {}
        self._settings: dict[str, UsedKeys] = {}
        self._load, api.load = api.load, self.load

    @property
    def paths(self) -> set[str]:
        """The paths of the files in the course that were loaded."""
        return {path for path in self._paths.values() if not os.path.isabs(path)}

    def load(self, name: str | Path, **options: Any) -> Any:
        listener, self._recorder.on_access = self._recorder.on_access, None
        try:
            value = self._load(name, **options)
        finally:
            self._recorder.on_access = listener
        key = repr((str(name), sorted(options.items())))
        self._paths[key] = self._recorder.subject(os.path.join(CONTENT, "data", name))
        if isinstance(value, Columns):
            self._tables[key] = {header: column.tolist() for header, column in value.items()}
            return value
        return self._settings.setdefault(key, UsedKeys(value)).watched_copy()

    def packed(
        self, named_keys: set[Any], withheld: set[Any]
    ) -> tuple[dict[str, tuple[bool, bytes]], list[str]]:
        """For each call, whether it gave a table, and its value. And a line about each."""
        loaded, carried = {}, []
        for key, table in self._tables.items():
            loaded[key] = True, pickle.dumps(table, protocol=4)
            carried.append(f"{self._paths[key]}: the columns {', '.join(table)}")
        for key, settings in self._settings.items():
            loaded[key] = False, pickle.dumps(settings.pruned(named_keys, withheld), protocol=4)
            keys = f"the keys {', '.join(sorted(settings.kept))}" if settings.kept else "no keys"
            carried.append(f"{self._paths[key]}: {'all its values' if settings.is_whole else keys}")
        return loaded, carried
