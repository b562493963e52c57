"""What lasts from one build to the next: the workers, and the facts that were last seen."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from chalkdeck.course.folder import CONTENT, FIGURES, TEMPLATES, require_course
from chalkdeck.inputs import Fact, Snapshot, installation
from chalkdeck.pipeline import Build
from chalkdeck.problems import CourseError, Place, Problem
from chalkdeck.publish.site import LIST, PUBLIC
from chalkdeck.report import Report

if TYPE_CHECKING:
    from chalkdeck.compute.workers import Workers

_RETRIES = 2


class Builder:
    """Builds a course, once or again and again."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.engine = installation()
        self.snapshot = Snapshot(root)
        # For the preview: the first raises to abandon a build, the second hears of each new deck.
        self.check_interrupt: Callable[[], None] = lambda: None
        self.published: Callable[[], None] = lambda: None

    @cached_property
    def workers(self) -> "Workers":
        from chalkdeck.compute.workers import Workers

        return Workers()

    @property
    def has_runs(self) -> bool:
        return "workers" in vars(self) and bool(self.workers.runs)

    def close(self) -> None:
        if self.has_runs:
            self.workers.close()

    def why_outdated(self, *, mid_build: bool = False) -> str | None:
        """During a build, what its own scripts write does not count."""
        ignored = self.snapshot.changed_by_scripts if mid_build else ()
        return self.snapshot.why_outdated(
            {f: d for f, d in self.snapshot.seen.items() if f not in ignored}
        )

    def build_until_settled(self) -> Report:
        """Builds again if the author saved meanwhile, so that no deck mixes old and new."""
        report = self.build()
        for _ in range(_RETRIES):
            if not report.rebuilt or not (reason := self.why_outdated()):
                return report
            report.say(f"building again: {reason}")
            report = self.build(report.started)
            report.rebuilt = True
        # A script that rewrites its own input at every run must not keep the preview building.
        for fact in self.snapshot.changed_by_scripts & self.snapshot.seen.keys():
            self.snapshot.seen[fact] = self.snapshot.look(fact)
        return report

    def build(self, started: float | None = None) -> Report:
        report = Report(started)
        try:
            require_course(self.root)
            with ExitStack() as finishing:
                Build(self, report, finishing).run()
            self.snapshot.observe(Fact("exists", f"{PUBLIC}/{LIST}"))  # The preview restores it.
        except CourseError as error:
            for problem in error.problems:
                report.add(problem)
        except OSError as error:
            report.add(_trouble_with_file(error, self.root))
        return report


def _trouble_with_file(error: OSError, root: Path) -> Problem:
    file = Path(error.filename or root)
    name = file.relative_to(root).as_posix() if file.is_relative_to(root) else str(file)
    verb = "read" if name.partition("/")[0] in (CONTENT, FIGURES, TEMPLATES) else "written"
    return Problem(Place(name), f"cannot be {verb}: {error.strerror or error}")
