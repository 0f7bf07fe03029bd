"""Sort pairs by key, byte by byte. So "10" comes before "2", and "Z" before "a".

Nothing is promised about the order of one key's values.
"""

import heapq
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence

from mrteach.stages.pairs import Batches, Pair, key_of

Order = Callable[[Pair], bytes]  # What to sort by: the key, unless the job has a comparator.


def sort(pairs: Iterable[Pair], order: Order = key_of) -> list[Pair]:
    return sorted(pairs, key=order)


def merge(runs: Sequence[Batches], order: Order = key_of) -> Iterator[list[Pair]]:
    """Make one sorted stream of several, with only a few batches of each in memory.

    `heapq.merge` could do it pair by pair, but `sorted` is much quicker at joining sorted lists.
    So the heap only picks the next batch: the one that starts with the lowest key. No later pair
    can come before that key, so all that is waiting, up to that key, can go.
    """
    waiting: list[Pair] = []
    batches = heapq.merge(*runs, key=lambda batch: order(batch[0]))
    for count, batch in enumerate(batches, start=1):
        if count % (2 * len(runs)) == 0:
            waiting = sort(waiting, order)
            ready = bisect_right(waiting, order(batch[0]), key=order)
            yield waiting[:ready]
            del waiting[:ready]
        waiting += batch
    yield sort(waiting, order)
