"""The scripts of one attempt: where they run, what they read and write, and how they fail."""

import os
import shutil
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from mrteach.engines import cleanup
from mrteach.engines.local import process
from mrteach.engines.local.monitor import Monitor
from mrteach.engines.local.plan import Script, Step
from mrteach.engines.local.stderr import Stderr
from mrteach.engines.local.workspace import Workspace
from mrteach.errors import Failure, MrteachError, TaskFailed
from mrteach.result import Attempt
from mrteach.stages.pairs import Pair, count_pairs
from mrteach.stages.splits import Split
from mrteach.streaming import commands
from mrteach.streaming.output_formats import Batch
from mrteach.streaming.settings import KILL
from mrteach.streaming.wire import PER_RECORD, Count
from mrteach.streaming.writables import TEXT

CHUNK = 1 << 19  # How much of a script's output is handled at a time.
WORRY = 3  # Seconds of silence after which the user is told.
RECORD_FILE = "mrteach-record"  # A function that is stuck says here on what.

# Is told how much is done (0 to 1), the status, and a warning. It raises to stop the attempt.
Report = Callable[[float, str, str], None]


class Scripts:
    def __init__(
        self, workspace: Workspace, attempt: Attempt, split: Split | None, report: Report
    ) -> None:
        self.workspace, self.attempt, self.split, self.report = workspace, attempt, split, report
        self.plan, self.settings = workspace.plan, workspace.plan.settings
        self.folder = workspace.folder / f"{attempt.kind}-{attempt.task}-{attempt.number}"
        self.draft = workspace.output / "_temporary" / self.folder.name
        self.stderr = Stderr(self.settings.encoded("stream.stderr.reporter.prefix"))
        self.done = 0.0
        self.records = 0  # Sent to the mapper or the reducer.
        self._environment: dict[str, str] = {}
        self._running: list[Generator[bytes]] = []

    def __enter__(self) -> "Scripts":
        return self

    def __exit__(self, *error: object) -> None:
        for script in reversed(self._running):
            with suppress(ValueError):  # A thread of another script is still reading from it.
                script.close()
        shutil.rmtree(self.folder, ignore_errors=True)
        attempt = self.attempt
        attempt.end, attempt.log, attempt.status = time.time(), self.stderr.log, self.stderr.status
        for (group, name), count in sorted(self.stderr.counters.items()):
            attempt.user_counters.setdefault(group, {})[name] = count

    def sent(self, records: int, share: float) -> None:
        self.records += records
        self.done = min(0.99, self.done + share)
        self.report(self.done, self.stderr.status, "")

    def run(
        self,
        role: str,
        batches: Iterable[Any],
        count: Count = lambda records: None,
        tally: int = 0,
        for_part_file: bool = False,
    ) -> Iterator[Any]:
        """Put pairs through the "mapper", the "combiner" or the "reducer".

        `tally` is the size of a buffer in which identical pairs may be joined.
        """
        step: Step = getattr(self.plan, role)
        batches = self._until_killed(batches)
        with self.blaming(role):
            if not isinstance(step.code, Script):
                for pairs in step.code(batches):
                    count(count_pairs(pairs))
                    yield pairs
                return

            command, stdin, stdout = step.code
            monitor = self._monitor()

            def counting(records: int) -> None:
                count(records)
                monitor.written += PER_RECORD * records

            def encoded(batch: Batch) -> Iterable[bytes]:
                return [batch] if isinstance(batch, bytes) else stdin.encode(batch, step.reads)

            size = max(1, min(CHUNK, tally // 8)) if tally else CHUNK
            given = (chunk for batch in batches for chunk in encoded(batch))
            with closing(self._start(command, given, monitor, size)) as chunks:
                if tally:
                    yield from stdout.tally(chunks, counting, tally)
                elif for_part_file and self.plan.output_format.takes_lines_of(stdout):
                    yield from stdout.as_part(chunks, counting)
                else:
                    yield from stdout.decode(chunks, counting)

    def partition(self, pairs: list[Pair]) -> list[int]:
        """Ask the partitioner script, which prints a number for each line of the mapper's."""
        from mrteach.streaming.labels import checked_numbers

        mapper, reducers = self.plan.mapper.code, self.plan.reducers
        assert isinstance(mapper, Script)
        lines = mapper.stdout.encode([(key, value, 1) for key, value, _ in pairs], TEXT)
        said = self.pipe("partitioner", f"{self.plan.spec.partitioner} {reducers}", lines)
        with self.blaming("partitioner"):
            try:
                return checked_numbers(said, len(pairs), reducers)
            except ValueError as error:
                raise MrteachError(str(error)) from None

    def pipe(self, role: str, command: str, stdin: Iterable[bytes]) -> bytes:
        """Run a command on these bytes, as the task would."""
        with self.blaming(role):
            return b"".join(self._start(command, stdin, self._monitor(), CHUNK))

    @contextmanager
    def blaming(self, role: str) -> Iterator[None]:
        """Say in a failure which script and which task it was."""
        try:
            yield
        except TaskFailed as failure:
            raise self._described(failure, role) from None
        except MrteachError as error:
            raise self._described(TaskFailed(f"failed: {error}", Failure.BAD_DATA), role) from None

    def new_files(self) -> list[str]:
        """What the scripts have written into their folder. It is thrown away with the folder."""
        names = os.listdir(self.folder / "work") if self._environment else []
        ours = {*self.workspace.shipped_names, "__pycache__", "job_modules", "job_input_modules"}
        return sorted(set(names) - ours)

    def _start(
        self, command: str, stdin: Iterable[bytes], monitor: Monitor, size: int
    ) -> Generator[bytes]:
        if not self._environment:
            self.workspace.make_task_folder(self.folder)
            self._environment = self.workspace.environment(self.attempt, self.split, self.draft)
            self._environment["TMPDIR"] = str(self.folder)
            if self.plan.spec.functions and not cleanup.in_process():
                self._environment["mrteach_record_file"] = str(self.folder / RECORD_FILE)
        run_script = process.run_script
        if cleanup.in_process():
            from mrteach.engines.local.in_process import run_script
        words, folder = commands.words(command), self.folder / "work"
        self._running.append(run_script(words, folder, self._environment, stdin, monitor, size))
        return self._running[-1]

    def _monitor(self) -> Monitor:
        def report(silence: float) -> None:
            warning = ""
            if silence > WORRY:
                warning = (
                    f"{self.attempt.name} has been silent for {silence:.0f} s{self._stuck_on()}"
                )
            self.report(self.done, self.stderr.status, warning)

        return Monitor(self.settings, self.stderr, report)

    def _stuck_on(self) -> str:
        with suppress(OSError):
            return f", on {(self.folder / RECORD_FILE).read_text(encoding='utf-8')}"
        return f", while it reads {self.split.path.name}" if self.split else ""

    def _until_killed(self, batches: Iterable[Any]) -> Iterator[Any]:
        """A task that the job asks to have killed, to show a retry, dies once it is under way."""
        yield from batches
        names = [name.strip() for name in self.settings[KILL].split(",")]
        if self.attempt.number == 0 and self.attempt.name in names:
            raise TaskFailed("was killed on request", Failure.KILLED)

    def _described(self, failure: TaskFailed, role: str) -> TaskFailed:
        if not failure.task:
            spec = self.plan.spec
            failure.task, failure.split, failure.script = self.attempt.name, self.split, role
            failure.command = getattr(spec, role) or (spec.aggregates and "aggregate") or "identity"
            log = self.stderr.log.replace(os.path.join(self.folder, "work", ""), "")
            failure.stderr = log.replace('File "./', 'File "')
            failure.records = self.records if role in ("mapper", "reducer") else None
            if failure.kind is Failure.SILENT and (self.folder / RECORD_FILE).exists():
                failure.explanation = f"It was stuck{self._stuck_on().removeprefix(',')}."
        return failure
