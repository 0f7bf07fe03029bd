"""Cut the input into splits: one range of bytes for each map task.

Nothing here reads a file. A split is only arithmetic on its size, so it may well end in the
middle of a line; `records` deals with that.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

SLOP = 1.1  # The last split may be a tenth too long, so that no tiny one is left over.


class Split(NamedTuple):
    path: Path
    start: int
    length: int

    @property
    def end(self) -> int:
        return self.start + self.length


def split_size(total_bytes: int, maps: int, block_size: int, minimum: int = 1) -> int:
    """Aim for the number of maps asked for, but stay within a block and above the minimum."""
    goal = total_bytes // maps
    return max(minimum, min(goal, block_size))


def split_file(path: Path, size: int) -> Iterator[Split]:
    start, remaining = 0, path.stat().st_size
    while remaining / size > SLOP:
        yield Split(path, start, size)
        start, remaining = start + size, remaining - size
    yield Split(path, start, remaining)


def in_task_order(splits: Iterable[Split]) -> list[Split]:
    """Map task 0 gets the longest split, so that the slowest task starts first."""
    return sorted(splits, key=lambda split: -split.length)
