"""Running a lab's cells on only what its notebook will carry, and collecting that."""

import os
import pickle
import sys
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from chalkdeck.problems import Mistake
from chalkdeck.script import api
from chalkdeck.script.cells import parse_cell, run_cells
from chalkdeck.script.importing import CourseFinder
from chalkdeck.script.jobs import Luggage, Output, Session
from chalkdeck.script.recording import Recorder
from chalkdeck.script.trimming import trim_modules
from chalkdeck.values import Columns

MAX_BYTES = 20_000_000


def run_packed(session: Session, finder: CourseFinder) -> tuple[list[list[Output]], Luggage]:
    recorder = finder.recorder
    trimmed = trim_modules([s for cell in session.cells for s in parse_cell(cell, recorder).body])
    finder.trimmed = {path: module.kept for path, module in trimmed.items()}
    reads = _Reads(recorder)
    outputs = run_cells(session, recorder)
    with recorder.paused():
        paths = [recorder.subject(m.__file__) for m in finder.modules if m.__file__]
        modules = {
            path: trimmed[path].text()
            if path in trimmed
            else decode_source(Path(path).read_bytes())
            for path in paths
        }
        inputs = {fact.subject for fact in recorder.inputs() if fact.kind == "file"}
        opened = (reads.opened & inputs) - modules.keys()
        files = {path: Path(path).read_bytes() for path in sorted(opened) if os.path.isfile(path)}
    for path in filter(os.path.isabs, [*files, *modules]):
        raise Mistake(f"a notebook cannot carry {path}, which is outside the course folder")
    # Only Python's own types, so that any version of numpy can read it.
    data = pickle.dumps((reads.loaded, files), protocol=4) if reads.loaded or files else b""
    if len(data) > MAX_BYTES:
        raise Mistake("the data that these cells read are past a notebook's limit of 20 MB")
    return outputs, Luggage(modules, data)


class _Reads:
    """What `load` gives, so that the notebook needs no CSV reader; and the other files opened."""

    def __init__(self, recorder: Recorder) -> None:
        self.loaded: dict[str, tuple[bool, Any]] = {}
        self.opened: set[str] = set()
        self._recorder = recorder
        self._is_loading, self._load = False, api.load
        api.load = self.load
        sys.addaudithook(self._audit)

    def load(self, name: str | Path, **options: Any) -> Any:
        self._is_loading = True
        try:
            value = self._load(name, **options)
        finally:
            self._is_loading = False
        is_table = isinstance(value, Columns)
        plain = {h: column.tolist() for h, column in value.items()} if is_table else value
        # As render/notebook/stand_in.py looks it up. A copy, since the cell may change the value.
        key = repr((str(name), sorted(options.items())))
        self.loaded[key] = is_table, pickle.dumps(plain, protocol=4)
        return value

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        path = arguments[0] if event in ("open", "sqlite3.connect") else None
        # The recorder, which opens each input to hash it, is paused meanwhile.
        if not self._is_loading and (subject := self._recorder.tracked(path)):
            self.opened.add(subject)
