"""Listen in on the tasks, to make a trace."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from mrteach import trace
from mrteach.engines.local.plan import Plan
from mrteach.engines.local.spills import Run
from mrteach.errors import MrteachError
from mrteach.result import Attempt
from mrteach.stages.group import group
from mrteach.stages.pairs import Batches, Pair, count_pairs, key_of
from mrteach.stages.splits import Split
from mrteach.streaming.writables import Types, as_text
from mrteach.trace import FOLLOWED, LONGEST, SAMPLE, SAMPLED_TASKS, Group, MapTrace, ReduceTrace

Partitioner = Callable[[list[Pair]], list[int]]

FEW = 8  # Values kept for each key, and largest groups kept, when there are too many.


@dataclass
class Reducing:
    """What one reduce task has read so far."""

    trace: ReduceTrace
    groups: int = 0
    key: bytes | None = None  # Of the latest group, which may go on in the next batch,
    size: int = 0  # and its size so far.
    places: set[int] = field(default_factory=set)  # Of the followed groups, among all groups.
    largest: dict[bytes, int] = field(default_factory=dict)


class Tracer:
    """A new attempt at a task starts its notes afresh, so those of a failed one are never seen."""

    def __init__(self, plan: Plan) -> None:
        if plan.spec.input_class.startswith(("Combine", "SequenceFile")):
            raise MrteachError(
                "The pictures draw a split as the lines of one file, so they cannot draw "
                f"{plan.spec.input_class}. Run the job, and look at its counters."
            )
        self.plan = plan
        self.maps: dict[int, MapTrace] = {}
        self.first_keys: dict[int, list[bytes]] = {}
        self.followed: set[bytes] = set()
        self.reduces: dict[int, Reducing] = {}

    def read(self, task: int, split: Split) -> None:
        key_text, value_text = (kind.as_text for kind in self.plan.input_format.types)
        records = islice(chain.from_iterable(self.plan.input_format.records(split)), _room(task))
        self.maps[task].records = [
            trace.Record(offset, length, key_text(key)[:LONGEST], value_text(value)[:LONGEST])
            for offset, length, key, value in records
        ]

    def emitted(
        self, task: int, split: Split, batches: Batches, partitioner: Partitioner
    ) -> Batches:
        notes = self.maps[task] = MapTrace(task, split)
        first: list[Pair] = []
        for pairs in batches:
            first += pairs[: _room(task) - len(first)]
            yield pairs
        notes.emitted = _shown(first, self.plan.mapper.writes)
        notes.partitions = partitioner(first) if self.plan.reducers and first else []
        self.first_keys[task] = list(dict.fromkeys(map(key_of, first)))

    def mapped(self, outputs: list[dict[int, list[Run]]]) -> None:
        """All map tasks have ended. Follow the first few keys of each, however many there are."""
        tasks = list(filter(None, self.first_keys.values()))
        self.followed = {key for keys in tasks for key in keys[: FOLLOWED // len(tasks)]}
        for number, output in enumerate(outputs):
            notes = self.maps[number]
            for reducer, runs in sorted(output.items()):
                notes.sent_records[reducer] = sum(run.records for run in runs)
            for reducer, runs in sorted(output.items()) if number < SAMPLED_TASKS else []:
                pairs: Iterable[Pair] = (pair for run in runs for batch in run for pair in batch)
                if sum(notes.sent_records.values()) > SAMPLE:
                    pairs = self._few_of_each_followed(pairs)
                notes.sent[reducer] = _shown(pairs, self.plan.shuffled)

    def _few_of_each_followed(self, pairs: Iterable[Pair]) -> Iterator[Pair]:
        seen: Counter[bytes] = Counter()
        for pair in pairs:
            if (key := pair[0]) in self.followed and (times := min(pair[2], FEW - seen[key])):
                seen[key] += times
                yield key, pair[1], times

    def grouped(self, task: int, pairs: list[Pair], total: int) -> None:
        """The reducer is about to read these, of `total` records."""
        notes = self.reduces[task]
        most, kept = SAMPLE if total <= SAMPLE else FEW, notes.trace.groups
        for key, members in group(pairs) if _room(task) else []:
            alike, is_new = list(members), key != notes.key
            notes.groups += is_new
            notes.key, notes.size = key, count_pairs(alike) + (0 if is_new else notes.size)
            notes.largest[key] = notes.size
            if total <= SAMPLE or key in self.followed:
                notes.places.add(notes.groups - 1)
                shown = _shown(alike, self.plan.shuffled, most)
                values = ([] if is_new else kept.pop().values) + [pair.value for pair in shown]
                kept.append(Group(shown[0].key, values[:most], notes.size))
        notes.largest = dict(heapq.nlargest(FEW, notes.largest.items(), key=lambda entry: entry[1]))

    def written(self, task: int, batches: Batches) -> Batches:
        """Keep all of a short output, and of a long one the followed keys.

        A reducer may spell its keys another way. If it writes a line for each group, keep the
        lines in the followed groups' places; failing that, the first lines.
        """
        notes = self.reduces[task] = Reducing(ReduceTrace(task))
        first: list[Pair] = []
        followed: list[Pair] = []
        in_place: list[Pair] = []
        lines = 0
        for pairs in batches:
            first += pairs[: SAMPLE - len(first)]
            if len(followed) < SAMPLE * FEW:
                followed += [pair for pair in pairs if pair[0] in self.followed]
            rows = sorted(place - lines for place in list(notes.places))
            in_place += [pairs[row] for row in rows if 0 <= row < len(pairs)]
            lines += count_pairs(pairs)
            yield pairs
        in_place = in_place if lines == notes.groups else []
        kept = first if lines <= SAMPLE else followed or in_place or first
        most = _room(task) * (FEW if kept is followed else 1)
        notes.trace.output = _shown(kept, self.plan.reducer.writes, most)

    def trace(self, succeeded: list[Attempt]) -> trace.Trace:
        maps, reduces = [], []
        for attempt in succeeded:
            if attempt.kind == "map":
                maps.append(self.maps[attempt.task])
                maps[-1].counters = attempt.counters
                continue
            notes = self.reduces.get(attempt.task) or Reducing(ReduceTrace(attempt.task))
            key_text = self.plan.shuffled[0].as_text
            largest = notes.largest.items()
            notes.trace.largest = [Group(key_text(key)[:LONGEST], [], n) for key, n in largest]
            notes.trace.counters = attempt.counters
            reduces.append(notes.trace)
        complete = max(len(maps), len(reduces)) <= SAMPLED_TASKS and all(
            count <= SAMPLE
            for attempt in succeeded
            for name, count in attempt.counters.items()
            if name.endswith("records")
        )
        return trace.Trace(maps, reduces, complete)


def _room(task: int) -> int:
    return SAMPLE if task < SAMPLED_TASKS else 0


def _shown(pairs: Iterable[Pair], types: Types, most: int | None = None) -> list[trace.Pair]:
    """A pair for each of the first `most` records."""
    shown = (
        trace.Pair(pair[0][:LONGEST], pair[1][:LONGEST])
        for pair in as_text(list(islice(pairs, most)), types)
        for _ in range(pair[2])
    )
    return list(islice(shown, most))
