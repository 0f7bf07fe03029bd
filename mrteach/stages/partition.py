"""Decide which reducer gets each pair. Only the key counts, so equal keys meet."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache

from mrteach.stages.hashing import hash_code
from mrteach.stages.pairs import Pair


def by_hash(
    keys: Iterable[bytes], reducers: int, hash_of: Callable[[bytes], int] = hash_code
) -> list[int]:
    """Hadoop's own partitioner: a reducer's number for each key."""
    if reducers == 1:
        return [0 for _ in keys]
    remembered = lru_cache(1024)(hash_of)  # In most jobs the same keys come again and again.
    return [code % reducers for code in map(remembered, keys)]


def partition(pairs: Iterable[Pair], numbers: Iterable[int]) -> dict[int, list[Pair]]:
    """The pairs of each reducer that gets any. `numbers` has a reducer for each pair."""
    shares = defaultdict(list)
    for pair, reducer in zip(pairs, numbers, strict=True):
        shares[reducer].append(pair)
    return shares
