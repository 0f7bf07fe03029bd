"""Find the groups in sorted pairs: each is a row of identical keys, side by side.

A Streaming reducer is never shown where a group ends. It gets lines, and must notice.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from mrteach.stages.pairs import Pair, key_of


def group(pairs: Iterable[Pair]) -> Iterator[tuple[bytes, Iterator[Pair]]]:
    """Each key with its pairs. They stream past once, so a group need not fit in memory."""
    return groupby(pairs, key_of)


def group_keys(pairs: Iterable[Pair]) -> list[bytes]:
    return list(map(itemgetter(0), group(pairs)))
