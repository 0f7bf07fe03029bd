"""Key-value pairs: what every stage takes and gives."""

from collections.abc import Callable, Iterable
from operator import itemgetter

# A key, a value, and how many times the pair occurs. A mapper may write "the 1" a million times.
# The shuffle carries that pair once, and the reducer still gets a million lines.
Pair = tuple[bytes, bytes, int]

# A task may have more pairs than fit in memory, so they pass from stage to stage a list at a time.
Batches = Iterable[list[Pair]]

key_of: Callable[[Pair], bytes] = itemgetter(0)
value_of: Callable[[Pair], bytes] = itemgetter(1)
times_of: Callable[[Pair], int] = itemgetter(2)


def count_pairs(pairs: Iterable[Pair]) -> int:
    return sum(map(times_of, pairs))
