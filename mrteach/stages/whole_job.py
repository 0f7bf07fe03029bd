"""The whole of a MapReduce job: map tasks, the shuffle, and reduce tasks."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

from mrteach.stages.combine import combine
from mrteach.stages.pairs import Batches, Pair
from mrteach.stages.partition import partition
from mrteach.stages.sort import Order, merge, sort
from mrteach.stages.splits import Split, in_task_order

Run = Batches  # Sorted pairs that have been put aside, in memory or on disk.
RunTasks = Callable[[Callable[["Task", Any], Any], Sequence[Any]], list[Any]]


def run_job(splits: Iterable[Split], reducers: int, run_tasks: RunTasks) -> None:
    """`run_tasks(work, inputs)` calls `work` in a new task for each input, on every core."""
    sent = run_tasks(map_task, in_task_order(splits))

    # The shuffle: each reducer gets its own runs from every map task.
    fetched: list[list[Run]] = [[] for _ in range(reducers)]
    for runs_by_reducer in sent:
        for reducer, runs in runs_by_reducer.items():
            fetched[reducer] += runs

    run_tasks(reduce_task, fetched)


def map_task(task: "Task", split: Split) -> dict[int, list[Run]]:
    pairs = task.mapper(task.read_records(split))
    if not task.reducers:
        task.write_part(pairs)
        return {}

    runs: dict[int, list[Run]] = defaultdict(list)
    for buffer in task.fill_buffers(pairs):
        for reducer, share in partition(buffer, task.partitioner(buffer)).items():
            combined = combine([sort(share, task.order)], task.combiner, task.combiner_passes)
            runs[reducer].append(task.spill(combined))

    if task.combines_again:
        for reducer in runs:
            merged = merge(task.fetch(runs[reducer]), task.order)
            runs[reducer] = [task.spill(combine(merged, task.combiner, task.combiner_passes))]
    return runs


def reduce_task(task: "Task", runs: list[Run]) -> None:
    pairs = merge(task.fetch(runs), task.order)  # Equal keys are now side by side: the groups.
    task.write_part(task.reducer(pairs))


class Task(Protocol):
    """What a task adds to the stages: the job's own code, and a place for its files."""

    reducers: int
    order: Order
    combiner_passes: int  # 0 if the job has no combiner.

    @property
    def combines_again(self) -> bool:
        """After several spills, the combiner gets a second look at them all together."""

    def read_records(self, split: Split) -> Iterable[Any]:
        """The split's records, a batch at a time."""

    def mapper(self, records: Iterable[Any]) -> Iterable[Any]:
        """The pairs that the mapper writes for these records."""

    def fill_buffers(self, pairs: Batches) -> Batches:
        """Collect pairs in memory, and hand them on each time that the buffer is full."""

    def partitioner(self, pairs: list[Pair]) -> list[int]:
        """A reducer's number for each pair."""

    def combiner(self, pairs: Batches) -> Batches:
        """The pairs that the combiner writes for these sorted pairs."""

    def spill(self, pairs: Batches) -> Run:
        """Put sorted pairs aside, so that the buffer can be filled again."""

    def fetch(self, runs: list[Any]) -> Sequence[Run]:
        """Get runs ready to be merged."""

    def reducer(self, pairs: Batches) -> Iterable[Any]:
        """The pairs that the reducer writes for these sorted pairs."""

    def write_part(self, pairs: Iterable[Any]) -> None:
        """Write this task's part file."""
