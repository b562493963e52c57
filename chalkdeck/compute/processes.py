"""Starting a worker's process, for a job or ahead of one."""

from contextlib import ExitStack, closing
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from chalkdeck.compute import lifetime
from chalkdeck.compute.console import Console
from chalkdeck.script.jobs import Job, Standby
from chalkdeck.script.worker import streams


class WorkerProcess(ExitStack):
    """Given a `Standby`, it loads those libraries, and then waits for a job from `inbox`."""

    def __init__(self, context: Any, job: Job | Standby, time_limit: float) -> None:
        super().__init__()
        self.job, self.time_limit = job, time_limit
        self.results: Connection
        self.inbox: Connection | None = None
        with ExitStack() as kept, ExitStack() as given_away:
            self.results, writer = context.Pipe(duplex=False)
            kept.enter_context(self.results)
            self.console = kept.enter_context(closing(Console(job.root, job.path)))
            reader = None
            if isinstance(job, Standby):
                reader, self.inbox = context.Pipe(duplex=False)
                kept.callback(self.inbox.close)
            for pipe in filter(None, [writer, reader, *self.console.writers]):
                given_away.callback(pipe.close)
            arguments = job, writer, self.console.writers, time_limit, reader
            self.process: BaseProcess = context.Process(target=streams.work, args=arguments)
            with lifetime.deaf_to_stop_signals():
                self.process.start()
            given_away.close()
            kept.enter_context(lifetime.tied_to_the_builder(self.process))
            self.push(kept.pop_all())

    def dismiss(self) -> None:
        lifetime.kill(self.process)
        self.close()
