"""What each stage of one run really did, for a bounded sample. Every picture starts here.

A small job is recorded whole. Of a large one we keep the first records of each map task, and
then follow the keys that they gave through the shuffle, so that all stages show the same keys.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from mrteach.stages.splits import Split

SAMPLE = 200  # Items kept in each list below.
SAMPLED_TASKS = 64  # Later tasks keep their totals alone.
FOLLOWED = 128  # Keys of a large job that are followed through the shuffle.
LONGEST = 2000  # Bytes kept of each key and value.


class Pair(NamedTuple):
    key: bytes
    value: bytes


class Record(NamedTuple):
    offset: int  # From the start of the file, whichever split reads it.
    length: int  # In the file, with its line end.
    key: bytes  # For plain text, the offset in digits.
    value: bytes


class Group(NamedTuple):
    key: bytes
    values: list[bytes]  # The first ones, in the order in which the reducer read them.
    size: int


@dataclass
class MapTrace:
    number: int
    split: Split
    records: list[Record] = field(default_factory=list)
    emitted: list[Pair] = field(default_factory=list)  # As the mapper wrote them.
    partitions: list[int] = field(default_factory=list)  # One for each of `emitted`.
    # By partition: the pairs with followed keys, sorted, and combined if there is a combiner.
    sent: dict[int, list[Pair]] = field(default_factory=dict)
    sent_records: dict[int, int] = field(default_factory=dict)  # By partition, and not sampled.
    counters: dict[str, int] = field(default_factory=dict)


@dataclass
class ReduceTrace:
    number: int
    groups: list[Group] = field(default_factory=list)  # The followed keys, in the order read.
    largest: list[Group] = field(default_factory=list)  # Of all its groups, without values.
    output: list[Pair] = field(default_factory=list)
    counters: dict[str, int] = field(default_factory=dict)


@dataclass
class Trace:
    maps: list[MapTrace]  # By task number, which puts the largest split first.
    reduces: list[ReduceTrace]
    complete: bool  # Whether the sample is the whole job.
