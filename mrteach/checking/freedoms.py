"""The ways in which Hadoop is free to run a job, less those that the job has ruled out."""

import random
from dataclasses import dataclass, replace
from typing import NamedTuple

from mrteach.checking import cuts
from mrteach.checking.sample import Sample
from mrteach.result import counted
from mrteach.streaming.compression import can_split
from mrteach.streaming.settings import COMBINER_PASSES, MIN_SPLIT, REDUCERS, VALUES_ORDER
from mrteach.streaming.spec import Spec

HDFS_BLOCK = 128 << 20
MANY = 8
ORDERS = {
    "emitted": "values in the order written",
    "ascending": "values sorted as text",
    "descending": "values sorted backwards",
}


@dataclass(frozen=True)
class Way:
    """One way to run a job. What is None stays as the job has it."""

    splits: int | None = None  # For each file, roughly. With 0, some split gets no line.
    reducers: int | None = None
    order: str | None = None  # One of ORDERS, or a seed.
    passes: int | None = None  # Of the combiner.
    run: int = 1  # Seeds Python's hashes, on which the order of a set depends.

    def apply(self, spec: Spec, sample: Sample) -> Spec:
        if self.splits is not None:
            spec = spec.with_split_size(cuts.split_size(sample, self.splits))
        chosen = {
            REDUCERS: self.reducers,
            VALUES_ORDER: self.order,
            COMBINER_PASSES: self.passes,
        }
        spec = spec.having({name: choice for name, choice in chosen.items() if choice is not None})
        return replace(spec, env={"PYTHONHASHSEED": str(self.run), **spec.env})

    def within(self, spec: Spec) -> "Way":
        """As much of this way as the job leaves open: it may have asked for one reducer, say."""
        free = plain(spec)
        return Way(
            splits=None if free.splits is None else self.splits,
            reducers=None if free.reducers is None or asks_for_one_reducer(spec) else self.reducers,
            order=None if free.order is None else self.order,
            passes=None if free.passes is None else self.passes,
            run=self.run,
        )

    def describe(self, sample: Sample, beside: "Way | None" = None) -> str:
        """Words to follow "with". Beside another way, they keep to what tells the two apart."""
        words = []
        if self.splits is not None and (
            not beside or self.splits != beside.splits or self.splits != 1
        ):
            words.append(_describe_splits(sample, self.splits))
        if self.reducers is not None and (not beside or self.reducers != beside.reducers):
            words.append(counted(self.reducers, "reducer"))
        if self.order is not None and (not beside or self.order != beside.order):
            words.append(ORDERS.get(self.order, "values shuffled"))
        if self.passes is not None and (not beside or self.passes != beside.passes):
            words.append(
                ["no combiner", "the combiner run once", "the combiner run twice"][self.passes]
            )
        if beside and self.run != beside.run:
            words.append("one run" if self.run < beside.run else "another run of the same")
        return ", ".join(words) or "the job's own settings"


class Variation(NamedTuple):
    """Two ways that differ in one thing, so that another answer has one cause."""

    change: str  # "retry", "combiner", "splits", "order", "reducers" or "several".
    before: Way
    after: Way


# For a check against a known answer. To try each variation alone would take seconds, so each of
# the mixed ways makes several changes at once. Only a wrong answer is then asked which one it was.
# A combiner costs a process for each split, reducer and pass, so it runs most where those are few.
PLAINEST = Way(splits=1, reducers=1, order="emitted", passes=0)
MIXED = [
    Way(splits=2, reducers=2, order="7", passes=1, run=2),
    Way(splits=1, reducers=1, order="ascending", passes=2, run=3),
    Way(splits=3, reducers=3, order="descending", passes=0, run=4),
]
IDLE_TASKS = Way(splits=0, reducers=2, order="emitted", passes=0)


def one_at_a_time(way: Way) -> list[Variation]:
    """Each of that way's changes alone. Left to the job, the combiner runs once."""
    changed = {
        "splits": replace(PLAINEST, splits=way.splits),
        "reducers": replace(PLAINEST, reducers=way.reducers),
        "order": replace(PLAINEST, order=way.order),
        "combiner": replace(PLAINEST, passes=1 if way.passes is None else way.passes),
    }
    return [Variation(change, PLAINEST, after) for change, after in changed.items()]


def plain(spec: Spec) -> Way:
    """The simplest way. Its values are sorted, so that other splits do not reorder them too."""
    return Way(
        splits=None if fixes_splits(spec) else 1,
        reducers=_fewest_reducers(spec) if spec.reducers else None,
        order="ascending" if spec.reducers else None,
        passes=0 if spec.combines else None,
    )


def variations(spec: Spec, seed: int = 0) -> list[Variation]:
    """Within each kind of change, the ones that are easiest to understand come first."""
    chance = random.Random(seed)
    base = plain(spec)
    splits = [] if fixes_splits(spec) else [2, 3, MANY]
    more = [1, 2, 4, 6] if spec.reducers and not asks_for_one_reducer(spec) else []
    reducers = [_fewest_reducers(spec) + extra for extra in more]
    seeds = [str(chance.randrange(10**6)) for _ in range(2 if spec.reducers else 0)]

    found = [Variation("retry", base, replace(base, run=2))]
    if spec.combines:
        others = [replace(base, splits=split) for split in splits]
        for way in [base, *others, replace(base, order="descending")]:
            found.append(Variation("combiner", way, replace(way, passes=1)))
        found.append(Variation("combiner", replace(base, passes=1), replace(base, passes=2)))
    for count in [*splits, 0] if splits else []:
        found.append(Variation("splits", base, replace(base, splits=count)))
    for order in ["descending", "ascending", *seeds] if spec.reducers else []:
        found.append(Variation("order", replace(base, order="emitted"), replace(base, order=order)))
    found += [Variation("reducers", base, replace(base, reducers=count)) for count in reducers]
    found.append(Variation("several", base, Way()))
    for order in seeds:
        mixed = Way(
            splits=chance.choice(splits[:2]) if splits else None,
            reducers=chance.choice(reducers[:2]) if reducers else base.reducers,
            order=order,
            passes=chance.choice([1, 2]) if spec.combines else None,
        )
        found.append(Variation("several", base, mixed))
    return found


def ways(spec: Spec, seed: int = 0) -> list[Way]:
    """Each way that the variations use, once, starting with the job's own."""
    used = (way for variation in variations(spec, seed) for way in variation[1:])
    return list(dict.fromkeys([Way(), *used]))


def asks_for_one_reducer(spec: Spec) -> bool:
    """To leave the default is not to ask: a cluster's own default may be another number."""
    return REDUCERS in spec.properties and spec.reducers == 1


def fixes_splits(spec: Spec) -> bool:
    """A number of maps is only a wish. Lines per map, or a minimum above a block, are rules."""
    by_lines = spec.input_class in ("NLineInputFormat", "CombineTextInputFormat")
    return by_lines or spec.settings.number(MIN_SPLIT) > HDFS_BLOCK


def _fewest_reducers(spec: Spec) -> int:
    """A partitioner function may send a key to any of the reducers that the job asks for."""
    return (
        spec.reducers
        if spec.partitioner and ("mapper" in spec.functions or spec.has_partitioner_script)
        else 1
    )


def _describe_splits(sample: Sample, wanted: int) -> str:
    size = cuts.split_size(sample, wanted)
    shares = [
        lines
        for path in sample.files
        for lines in cuts.lines_by_split(
            sample.offsets(path), size if can_split(path) else cuts.WHOLE_FILES
        )
    ]
    if len(shares) == len(sample.files):
        return "one split" if len(shares) == 1 else "one split for each file"
    return f"{len(shares)} splits of {' + '.join(map(str, shares))} lines (split_size={size})"
