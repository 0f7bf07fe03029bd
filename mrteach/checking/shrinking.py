"""Make a failing input small enough to understand."""

import re
from collections.abc import Callable, Hashable, Sequence
from time import monotonic
from typing import TypeVar

from mrteach.checking.sample import Line, Sample

T = TypeVar("T")
PROSE = re.compile(rb"[^\d\t]*")  # Such a line has no columns, so it may lose words.


def shrink(items: Sequence[T], shows: Callable[[list[T]], bool], tries: int = 60) -> list[T]:
    """Drop ever smaller stretches of the items, for as long as what is left still `shows` it.

    Later items go first, so that a header stays where it can. The limit counts tries and not
    seconds, so that a busy machine finds the same input as an idle one.
    """
    kept = list(range(len(items)))
    refused: set[tuple[int, ...]] = set()
    size = (len(kept) + 1) // 2
    while len(kept) > 1:
        before = len(kept)
        for start in reversed(range(0, len(kept), size)):
            rest = kept[:start] + kept[start + size :]
            if not rest or tuple(rest) in refused or tries <= 0:
                continue
            tries -= 1
            if shows([items[index] for index in rest]):
                kept = rest
            else:
                refused.add(tuple(rest))
        if size == 1 and len(kept) == before:
            break
        size = (min(size, len(kept)) + 1) // 2
    return [items[index] for index in kept]


def with_the_same_trouble(
    sample: Sample, trouble: Callable[[Sample], Hashable], seconds: float = 30
) -> Sample:
    """The smallest input found on which the job goes wrong in the very same way."""
    at_first = trouble(sample)
    return smallest(sample, lambda smaller: trouble(smaller) == at_first, seconds)


def smallest(sample: Sample, shows: Callable[[Sample], bool], seconds: float = 30) -> Sample:
    """Fewer lines, and then fewer words. Only a slow job ever meets the limit on time."""
    deadline = monotonic() + seconds

    def still(lines: list[Line]) -> bool:
        return monotonic() < deadline and shows(sample.keeping(lines))

    lines = shrink(sample.lines, still)
    if 0 < len(lines) <= 4 and all(PROSE.fullmatch(line.text) for line in lines):
        words = [(row, word) for row, line in enumerate(lines) for word in line.text.split(b" ")]

        def joined(words: list[tuple[int, bytes]]) -> list[Line]:
            rows = dict.fromkeys(row for row, _ in words)
            texts = {row: b" ".join(word for at, word in words if at == row) for row in rows}
            return [Line(lines[row].path, text) for row, text in texts.items()]

        lines = joined(shrink(words, lambda words: still(joined(words)), tries=14))
    return sample if tuple(lines) == sample.lines else sample.keeping(lines)


def turning_point(count: int, shows: Callable[[int, int], bool], fine: int = 0) -> int | None:
    """The item that makes a thing happen: it `shows` up to that item, and not just before it.

    `shows(start, stop)` runs a stretch of the items; the first `fine` are known not to show it.
    Halving the stretch is cheap, but only guesses, for a script may remember earlier items. The
    proof always runs from the start.
    """

    def proved(item: int) -> bool:
        return shows(0, item + 1) and not shows(0, item)

    def halve(test: Callable[[int, int], bool]) -> int:
        low, high = fine, count
        while high - low > 1:
            middle = min((low + high) // 2, 8 * low + 1)  # Most scripts that fail, fail at once.
            low, high = (low, middle) if test(low, middle) else (middle, high)
        return low

    if count <= fine:
        return None
    if proved(guess := halve(shows)):
        return guess
    if shows(0, count) and proved(item := halve(lambda _, stop: shows(0, stop))):
        return item
    return None
