"""Run the tasks of a large job in other Pythons, because one Python can use only one core.

A small job is quicker without them: its tasks are threads, which mostly wait for their scripts.
"""

import gc
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from queue import Empty, SimpleQueue
from subprocess import PIPE, Popen
from time import monotonic
from typing import IO, Any

from mrteach.engines import cleanup
from mrteach.engines.local.cores import TICK
from mrteach.engines.local.scripts import Report
from mrteach.engines.local.task import Task
from mrteach.engines.local.workspace import Workspace
from mrteach.errors import MrteachError
from mrteach.result import Attempt
from mrteach.stages.splits import Split

START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Workers:
    """Each is started when it is first needed, and does one task at a time."""

    def __init__(self, workspace: Workspace, stack: ExitStack) -> None:
        self.workspace, self.stack = workspace, stack
        self.idle: SimpleQueue[Popen[bytes]] = SimpleQueue()

    def run(
        self,
        attempt: Attempt,
        split: Split | None,
        work: Callable[..., Any],
        given: Any,
        report: Report,
    ) -> Any:
        try:
            worker = self.idle.get_nowait()
        except Empty:
            worker = self.stack.enter_context(_started())
            _send(worker.stdin, self.workspace)
        _send(worker.stdin, (attempt, split, work, given))
        try:
            while (message := pickle.load(worker.stdout))[0] == "report":  # type: ignore[arg-type]
                report(*message[1:])
        except EOFError:
            raise MrteachError(
                f"The process that ran task {attempt.name} ended, with code {worker.wait()}."
            ) from None
        self.idle.put(worker)
        ending, ended_attempt, outcome = message
        vars(attempt).update(vars(ended_attempt))
        if ending == "failed":
            raise outcome
        return outcome


@contextmanager
def _started() -> Iterator[Popen[bytes]]:
    command = [sys.executable, "-I", "-S", "-X", f"utf8={sys.flags.utf8_mode}", "-c", START]
    with (
        Popen(
            [*command, *cleanup.import_path()], stdin=PIPE, stdout=PIPE, start_new_session=True
        ) as worker,
        cleanup.if_we_die("process", worker.pid),
    ):
        try:
            yield worker
        except BaseException:
            cleanup.kill(worker.pid)
            raise


def _send(pipe: IO[bytes] | None, message: object) -> None:
    assert pipe
    pipe.write(pickle.dumps(message))
    pipe.flush()


def serve() -> None:
    """The worker's side. It ends when its stdin does."""
    gc.disable()  # Millions of pairs would set it off all the time, and they hold no cycles.
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    workspace: Workspace = pickle.load(requests)
    workspace.spare_memory = 0  # Its runs are read by other processes.
    last_report = 0.0

    def report(*news: object) -> None:
        nonlocal last_report
        if monotonic() - last_report > TICK:
            last_report = monotonic()
            _send(replies, ("report", *news))

    while requests.peek(1):  # type: ignore[union-attr]
        attempt, split, work, given = pickle.load(requests)
        try:
            outcome = Task(workspace, attempt, split, report).run(work, given)
        except (MrteachError, OSError) as error:
            _send(replies, ("failed", attempt, error))
        else:
            _send(replies, ("succeeded", attempt, outcome))
        gc.collect(0)
