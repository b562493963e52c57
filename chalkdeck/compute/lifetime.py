"""Ending a worker, with every process that its script started, however the builder ends."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from multiprocessing.process import BaseProcess

if sys.platform == "win32":

    @contextmanager
    def tied_to_the_builder(worker: "BaseProcess") -> Iterator[None]:
        """Windows ends a job's processes when its handle closes, as it does if we are killed."""
        from chalkdeck.compute.windows import job_object

        with job_object(worker.sentinel):
            yield

    def end_children(worker: "BaseProcess", how: int = signal.SIGTERM) -> None:
        """The worker's own children end with it."""

else:

    @contextmanager
    def tied_to_the_builder(worker: "BaseProcess") -> Iterator[None]:
        """A shell waits on a pipe that closes if we are killed, and then kills the worker's group.

        The worker could not do that itself while native code holds Python's lock.
        """
        from subprocess import DEVNULL, PIPE, Popen

        command = ["/bin/sh", "-c", f"read line; kill -s KILL -- {worker.pid} -{worker.pid}"]
        with Popen(
            command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
        ) as guard:
            yield
            guard.kill()

    def end_children(worker: "BaseProcess", how: int = signal.SIGTERM) -> None:
        """Each worker leads a process group."""
        if worker.pid is not None:
            with suppress(OSError):
                os.killpg(worker.pid, how)


def kill(worker: "BaseProcess | None") -> None:
    if worker is not None and worker.pid is not None:
        with suppress(OSError):
            worker.kill()
        end_children(worker, getattr(signal, "SIGKILL", signal.SIGTERM))


@contextmanager
def deaf_to_stop_signals() -> Iterator[None]:
    """For starting a process. It ends with the builder; Ctrl-C would only add its traceback."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    from chalkdeck.script.worker.streams import STOP_SIGNALS

    resource_tracker.ensure_running()  # Starting it unblocks the signals.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
