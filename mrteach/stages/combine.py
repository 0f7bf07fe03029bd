"""Run a combiner: a reducer on the map side, over the sorted pairs for one reducer."""

from collections.abc import Callable

from mrteach.stages.pairs import Batches


def combine(pairs: Batches, combiner: Callable[[Batches], Batches], passes: int) -> Batches:
    """Hadoop may run it never, once or many times, so it must be able to read what it writes.

    Hadoop trusts it to leave the keys alone. Its output is neither sorted nor partitioned again.
    """
    for _ in range(passes):
        pairs = combiner(pairs)
    return pairs
