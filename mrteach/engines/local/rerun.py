"""Run a job's scripts again on records of our choosing, to learn how they treat them."""

import itertools
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from mrteach.engines.local import ordering
from mrteach.engines.local.engine import scheduling
from mrteach.engines.local.scripts import Scripts
from mrteach.engines.local.task import Task
from mrteach.engines.local.workspace import Workspace, workspace
from mrteach.progress import Watch
from mrteach.result import Attempt
from mrteach.stages.pairs import Batches, Pair
from mrteach.stages.sort import merge, sort
from mrteach.stages.splits import Split
from mrteach.stages.whole_job import map_task
from mrteach.streaming.input_formats import Record, as_pairs
from mrteach.streaming.output_formats import Batch
from mrteach.streaming.spec import Spec

LARGEST = 256 << 20  # Bytes of one split that we are willing to hold.
FIRST = 300  # Records that are enough to see what a mapper writes.


class OutOfTime(Exception):
    """The reruns took too long, or would hold too much."""


class Rerun:
    """Threads may share one."""

    def __init__(self, spec: Spec, space: Workspace, seconds: float) -> None:
        self.spec, self.space, self.plan = spec, space, space.plan
        self.deadline = time.monotonic() + seconds
        self._tries = itertools.count(1)

    @cached_property
    def splits(self) -> list[Split]:
        """By task number."""
        return self.space.splits()

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def run(self, role: str, batch: Batch, task: int = 0, split: Split | None = None) -> list[Pair]:
        """What the "mapper", "combiner" or "reducer" of that task writes, or TaskFailed."""
        with self.scripts(role, task, split) as scripts:
            return [pair for pairs in scripts.run(role, [batch]) for pair in pairs]

    def scripts(self, role: str, task: int = 0, split: Split | None = None) -> Scripts:
        self._check_time()
        if role == "reducer":
            return Scripts(self.space, self._attempt("reduce", task), None, self._check_time)
        attempt = self._attempt("map", task)
        return Scripts(self.space, attempt, split or self.splits[task], self._check_time)

    def records(self, split: Split, most: int | None = None) -> list[Record]:
        """The input of a map task, or its first `most` records."""
        found: list[Record] = []
        for records in self.plan.input_format.records(split):
            found += records
            if most is not None and len(found) >= most:
                break
            if found and found[-1][0] - found[0][0] > LARGEST:
                raise OutOfTime
        return found[:most]

    @cached_property
    def first_records(self) -> tuple[list[Pair], list[Pair]]:
        """The first records of the first few map tasks, and what the mapper makes of them."""
        read = [as_pairs(self.records(split, FIRST)) for split in self.splits[:3]]
        mapped = [self.run("mapper", pairs, task) for task, pairs in enumerate(read) if pairs]
        return list(itertools.chain(*read)), list(itertools.chain(*mapped))

    def in_order(self, pairs: list[Pair]) -> list[Pair]:
        """Sorted as a map task sorts them."""
        ranked = ordering.ranked(ordering.with_values_in_order(pairs, ""), self.plan.comparator)
        return ordering.unranked(sort(ranked, ordering.rank_of))

    def shuffle(self) -> list[dict[int, list[Batches]]]:
        """Really run the map tasks again. For each, the runs that it has for each reducer."""
        watch = Watch(progress=self._check_time)
        with scheduling(self.space, self.splits, watch) as scheduler:
            return scheduler.run_tasks(map_task, self.splits)

    def merged(self, runs: list[Batches]) -> Batches:
        """What a reducer reads from these runs."""
        task = Task(self.space, self._attempt("reduce", 0), None, self._check_time)
        return task.sorted_input(merge(task.fetch(runs), task.order))  # type: ignore[arg-type]

    def _attempt(self, kind: str, task: int) -> Attempt:
        return Attempt(kind, task, next(self._tries), "localhost", time.time())

    def _check_time(self, *_: object) -> None:
        if self.seconds_left <= 0:
            raise OutOfTime


@contextmanager
def rerunning(spec: Spec, seconds: float) -> Iterator[Rerun]:
    """After `seconds`, whatever is running ends with OutOfTime."""
    with workspace(spec) as space:
        yield Rerun(spec, space, seconds)
