"""The order of pairs in the shuffle, where the keys' own bytes do not settle it."""

import random
from collections.abc import Callable, Iterator
from itertools import accumulate
from operator import add, itemgetter

from mrteach.errors import MrteachError
from mrteach.stages.pairs import Batches, Pair, key_of, value_of
from mrteach.streaming.settings import VALUES_ORDER

Comparator = Callable[[list[bytes]], list[bytes]]

# A comparator is slow, so it sees each key once. Its answer, the rank, travels behind the pair.
rank_of: Callable[[Pair], bytes] = itemgetter(3)
_without_rank: Callable[[Pair], Pair] = itemgetter(0, 1, 2)


def ranked(pairs: list[Pair], comparator: Comparator | None) -> list[Pair]:
    return _with_ranks(pairs, _ranks(pairs, comparator))


def ranked_as_written(batches: Batches, comparator: Comparator | None) -> Iterator[list[Pair]]:
    """A combiner's output, ready to be merged as if it were sorted.

    Hadoop's merge only ever looks at the head of each run. So a key that is out of order waits
    behind the greatest key before it, which is as good as having that key's rank.
    """
    greatest = b""
    for pairs in batches:
        ranks = list(accumulate(_ranks(pairs, comparator), max, initial=greatest))
        greatest = ranks[-1]
        yield _with_ranks(pairs, ranks[1:])


def unranked(pairs: list[Pair]) -> list[Pair]:
    return list(map(_without_rank, pairs))


def _ranks(pairs: list[Pair], comparator: Comparator | None) -> list[bytes]:
    keys = list(map(key_of, pairs))
    return comparator(keys) if comparator else keys


def _with_ranks(pairs: list[Pair], ranks: list[bytes]) -> list[Pair]:
    return list(map(add, pairs, zip(ranks)))


def with_values_in_order(pairs: list[Pair], how: str) -> list[Pair]:
    """Line pairs up for a sort, so that it leaves each key's values in an order of our choosing."""
    if how == "emitted":
        return pairs
    if not how:  # Hadoop's map side leaves a few equal keys with the latest first, so we do too.
        return pairs[::-1]
    if how in ("ascending", "descending"):
        return sorted(pairs, key=value_of, reverse=how == "descending")
    if not how.isdecimal():
        raise MrteachError(f"{VALUES_ORDER} is emitted, ascending, descending or a seed.")
    records: list[Pair] = [(*pair[:2], 1, *pair[3:]) for pair in pairs for _ in range(pair[2])]
    random.Random(int(how)).shuffle(records)
    return records
