"""Choose a split size that really parts a sample's lines, which half its size may not."""

from bisect import bisect_right
from itertools import pairwise
from math import ceil

from mrteach.checking.sample import Sample
from mrteach.stages.splits import SLOP
from mrteach.streaming.compression import can_split

WHOLE_FILES = 2**62
MOST_SPLITS = 12  # Of one file. Each costs a process.


def lines_by_split(offsets: list[int], size: int) -> list[int]:
    """How many lines each split of a file reads. One that starts on a cut goes to the earlier."""
    splits = max(1, ceil(offsets[-1] / size - SLOP) + 1)
    lines = len(offsets) - 1
    before = [bisect_right(offsets, size * cut, hi=lines) for cut in range(1, splits)]
    return [stop - start for start, stop in pairwise([0, *before, lines])]


def split_size(sample: Sample, wanted: int) -> int:
    """Cut the longest file in about so many splits. 0 asks for one in which no line starts."""
    files = [sample.offsets(file) for file in sample.files if can_split(file)]
    if wanted == 1 or not files:
        return WHOLE_FILES
    offsets = max(files, key=len)
    lengths = [file[-1] for file in files]
    least = max(1, max(lengths) / MOST_SPLITS, sum(lengths) / MOST_SPLITS / 2)
    # The sizes that put some cut evenly, or just before or after the start of a line.
    marks = {*offsets[:: max(1, len(offsets) // 16)], *offsets[-2:]}
    sizes = {
        (mark + step) // n for mark in marks for n in range(1, MOST_SPLITS) for step in (-1, n)
    }
    shares = {size: lines_by_split(offsets, size) for size in sizes if size >= least}

    def badness(size: int) -> tuple[int, ...]:
        share = shares[size]
        empty, busy = share.count(0), len(share) - share.count(0)
        if not wanted:
            return not empty, len(share), -size
        return busy < 2, empty, abs(busy - wanted), max(share), -size

    return min(shares, key=badness, default=WHOLE_FILES)
