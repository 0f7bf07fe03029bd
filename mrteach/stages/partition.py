"""Decide which reducer gets each pair. Only the key counts, so equal keys meet."""

from collections import defaultdict
from collections.abc import Callable

from mrteach.stages.hashing import hash_code
from mrteach.stages.pairs import Pair


def by_hash(
    keys: list[bytes], reducers: int, hash_of: Callable[[bytes], int] = hash_code
) -> list[int]:
    """Hadoop's own partitioner: a reducer's number for each key."""
    if reducers == 1:
        return [0] * len(keys)
    if len(set(keys[:1000])) > 900:  # Hardly any key repeats.
        return [code % reducers for code in map(hash_of, keys)]
    reducer_of = {key: hash_of(key) % reducers for key in set(keys)}
    return list(map(reducer_of.__getitem__, keys))


def partition(pairs: list[Pair], numbers: list[int]) -> dict[int, list[Pair]]:
    """The pairs of each reducer that gets any. `numbers` has a reducer for each pair."""
    if numbers and numbers.count(numbers[0]) == len(pairs):  # They all go the same way.
        return {numbers[0]: pairs}
    shares = defaultdict(list)
    for pair, reducer in zip(pairs, numbers, strict=True):
        shares[reducer].append(pair)
    return shares
