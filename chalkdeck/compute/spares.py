"""Workers that wait with a script's libraries loaded, as importing them is most of an edit."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from chalkdeck.script.jobs import Job, Standby

if TYPE_CHECKING:
    from chalkdeck.compute.processes import WorkerProcess

MAX_SPARES = 4  # A lab's cells take three. Each holds up to a few hundred megabytes.


class Spares:
    """Each is for one script, since a library that it does not import could change its results."""

    def __init__(self) -> None:
        self.wanted: dict[str, Standby] = {}  # By script, from its last run.
        self._waiting: dict[str, WorkerProcess] = {}
        self._lock = threading.Lock()

    def replenish(self, start: Callable[[Standby], "WorkerProcess"], needs_libraries: bool) -> None:
        """For the scripts that were saved last, which are the likeliest to be saved next."""
        useful = [
            s for s in self.wanted.values() if _saved(s) and (s.libraries or not needs_libraries)
        ]
        chosen = sorted(useful, key=_saved, reverse=True)[:MAX_SPARES]
        with self._lock:
            for script, spare in list(self._waiting.items()):
                if spare.job not in chosen:
                    self._waiting.pop(script).dismiss()
            for standby in chosen:
                if standby.script not in self._waiting:
                    with suppress(OSError, EOFError):  # The job itself will say what is wrong.
                        self._waiting[standby.script] = start(standby)

    def give(self, job: Job, time_limit: float) -> "WorkerProcess | None":
        """The spare that has taken the job, if there is one."""
        with self._lock:
            spare = self._waiting.pop(job.script, None)
        if spare is None:
            return None
        # On Windows a worker has a timer of its own, which is set when it starts.
        has_the_limit = spare.time_limit == time_limit or sys.platform != "win32"
        if spare.inbox and has_the_limit and spare.process.is_alive():
            with suppress(OSError):
                spare.inbox.send(job)
                return spare
        spare.dismiss()
        return None

    def close(self) -> None:
        with self._lock:
            while self._waiting:
                self._waiting.popitem()[1].dismiss()


def _saved(standby: Standby) -> float:
    """When its file was last changed, or 0 if that is gone."""
    try:
        return os.path.getmtime(os.path.join(standby.root, standby.path))
    except OSError:
        return 0
