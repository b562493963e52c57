"""Running a lab's cells in an empty folder, on only the files that its notebook would carry.

Reads by native code or by another process cannot be seen, but this shows whether one is missed.
"""

import pickle
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from chalkdeck.problems import Problem
from chalkdeck.script import children, failures
from chalkdeck.script.bundle.touched_files import Files
from chalkdeck.script.cells.running import run_cells
from chalkdeck.script.determinism import seed_generators
from chalkdeck.script.jobs import Output, Session, how_it_died
from chalkdeck.script.tracking.importing import CourseFinder
from chalkdeck.script.tracking.recording import Recorder

_PROGRAM = f"import sys, {__name__} as rehearsal; rehearsal.answer(sys.argv[1])"


def rehearse(session: Session, files: Files) -> list[list[Output]] | Problem:
    """What each cell shows, or why one fails."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder, letter = Path(temporary, "lab"), Path(temporary, "letter")
        (folder / session.folder).mkdir(parents=True)
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                (folder / path).mkdir(exist_ok=True)
            else:
                (folder / path).write_bytes(content)
        letter.write_bytes(pickle.dumps(session))
        command = [sys.executable, "-c", _PROGRAM, str(letter)]
        if status := subprocess.run(command, cwd=folder, capture_output=True).returncode:
            return Problem(session.cells[0].place, f"these cells {how_it_died(status)}")
        result: list[list[Output]] | Problem = pickle.loads(letter.read_bytes())
        return result


def answer(letter: str) -> None:
    """In the new process: runs the session in that file, and puts the result in its place."""
    session: Session = pickle.loads(Path(letter).read_bytes())
    start = session.cells[0].place
    recorder = Recorder(Path.cwd(), start.file, lambda fact, digest: None)
    finder = CourseFinder(recorder)
    finder.install()
    children.allow(finder.modules)
    seed_generators()
    result: list[list[Output]] | Problem
    try:
        result = run_cells(session, recorder)
    except BaseException as error:
        result = failures.describe(error, start, recorder)
    Path(letter).write_bytes(pickle.dumps(result))
