"""Quarto's side of each case, under each setting that might be its best."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import lecture
from benchmarks.screen import save_to_screen
from benchmarks.timing import Command, median, time_edit

VERSION = "1.9.38"
_HOME = Path(__file__).with_name(".quarto-env")
FREEZE = "project:\n  type: default\nexecute:\n  freeze: auto\n"
WITH_DAEMON = ["--execute-daemon", "45"]
Times = dict[str, float]  # By setting.


class Setting(NamedTuple):
    project: str | None  # The text of _quarto.yml.
    options: list[str]


def _settings_for(lectures: int) -> dict[str, Setting]:
    """`--cache` is not among them, as it refuses the generated lecture's inline values."""
    settings = {"freeze": Setting(FREEZE, []), "freeze + daemon": Setting(FREEZE, WITH_DAEMON)}
    if lectures == 1:
        settings["daemon"] = Setting(None, ["lecture0.qmd", *WITH_DAEMON])
    return settings


def install() -> dict[str, str]:
    """Installs conda-forge's build if need be, and returns the variables that it runs with."""
    if not (_HOME / "bin/quarto").exists():
        installer = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
        if not installer:
            sys.exit("Installing Quarto needs micromamba, mamba or conda; or pass ARGS=--alone.")
        create = ["create", "-qy", "-p", str(_HOME), "--override-channels", "-c", "conda-forge"]
        subprocess.run([installer, *create, f"quarto={VERSION}"], check=True)
    activate = 'export CONDA_PREFIX="$0"; for f in "$0"/etc/conda/activate.d/*.sh; do . "$f"; done'
    listing = subprocess.check_output(["bash", "-c", f"{activate}; env", _HOME], text=True)
    pairs = (line.split("=", 1) for line in listing.splitlines() if line.startswith("QUARTO_"))
    # The package's activation names a path for this plugin that does not exist.
    plugin = str(next(_HOME.glob("lib/deno_dom.*")))
    fixes = {"QUARTO_DENO_DOM": plugin, "DENO_DOM_PLUGIN": plugin, "QUARTO_PYTHON": sys.executable}
    return dict(pairs) | fixes


class Quarto:
    """`write` puts a number of lectures in a folder."""

    def __init__(
        self,
        scratch: Path,
        repeats: int,
        write: Callable[[Path, int], None] = lecture.write_quarto,
    ) -> None:
        self._write = write
        self.scratch, self.repeats, self.environment = scratch, repeats, install()
        # This fills its own caches.
        self._render(self._folder(), "lecture0.qmd", "--no-execute-daemon").seconds()

    def _folder(self, lectures: int = 1, project: str | None = None) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        self._write(folder, lectures)
        if project:
            lecture.write_files(folder, {"_quarto.yml": project})
        return folder

    def _command(self, folder: Path, *words: str) -> Command:
        return Command([_HOME / "bin/quarto", *words], folder, self.environment)

    def _render(self, folder: Path, *words: str) -> Command:
        # Quarto starts no daemon unasked unless it has a terminal.
        return self._command(folder, "render", *words)

    def cold(self, lectures: int) -> Times:
        def once() -> float:
            folder = self._folder(lectures, FREEZE if lectures > 1 else None)
            command = self._render(
                folder, *["lecture0.qmd"] * (lectures == 1), "--no-execute-daemon"
            )
            return time_edit(command, folder / "lecture0.qmd", lecture.WORD, folder)

        return {"plain": median(once, self.repeats if lectures == 1 else 1)}

    def rebuilds(
        self, lectures: int, marks: list[str | None], settings: dict[str, Setting] | None = None
    ) -> list[Times]:
        """After an edit to each mark; None is no edit."""
        times: list[Times] = [{} for _ in marks]
        for name, (project, options) in (settings or _settings_for(lectures)).items():
            folder = self._folder(lectures, project)
            if project:  # So that only the edited lecture leaves a daemon behind.
                self._render(folder).seconds()
            command = self._render(folder, *options)
            time_edit(command, folder / "lecture0.qmd", lecture.WORD, folder)
            for mark, by_setting in zip(marks, times, strict=True):
                by_setting[name] = self._rebuild(command, mark)
        return times

    def _rebuild(self, command: Command, mark: str | None) -> float:
        if mark is None:
            return median(command.seconds, self.repeats)
        source = command.folder / "lecture0.qmd"
        return median(lambda: time_edit(command, source, mark, command.folder), self.repeats)

    def on_screen(self, marks: Sequence[str] = (lecture.WORD, lecture.TITLE)) -> list[Times]:
        folder = self._folder()

        def serve(port: int) -> Command:
            where = ["--host", "127.0.0.1", "--port", str(port), "--no-browser"]
            return self._command(folder, "preview", "lecture0.qmd", *where, *WITH_DAEMON)

        edits = [(folder / "lecture0.qmd", mark) for mark in marks]
        times = save_to_screen(serve, f"#/{lecture.EDITED_SLIDE}", edits, self.repeats)
        return [{"preview + daemon": seconds} for seconds in times]
