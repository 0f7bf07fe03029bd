"""A partitioner function and a secondary sort, in terms that Hadoop Streaming understands.

Hadoop cannot call Python to choose a partition. So the mapper chooses, and writes its choice in
front of the key, where KeyFieldBasedPartitioner finds it. To sort a key's values, what they are
sorted by goes behind the key, and the reducer cuts it off again.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import groupby

from mrteach.functions.runtime.text_wire import write_value
from mrteach.stages.hashing import hash_code, label_for
from mrteach.values.keys import PART, THEN, encode, in_full
from mrteach.values.literals import Mistake, without_numpy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from mrteach.functions.runtime.text_wire import Fields


def placed_lines(
    pairs: Iterable[Any], reducers: int, partitioner: Any, sort_values: Any
) -> Iterator[str]:
    @lru_cache(10_000)
    def by_hash(text: str) -> int:
        """Where Hadoop's own partitioner would send this key."""
        return hash_code(text.encode(errors="surrogateescape")) % reducers

    labelled = lru_cache(None)(label_for)
    for key, value in pairs:
        text = encode(key)
        number = without_numpy(partitioner(key, reducers)) if partitioner else by_hash(text)
        if not isinstance(number, int) or not 0 <= number < reducers:
            raise Mistake(
                f"The partitioner returned {number!r:.80} for the key {key!r:.80}. It must return "
                f"a whole number from 0 to {reducers - 1}, as `... % reducers` does."
            )
        if sort_values:
            text += THEN + encode(value if sort_values is True else sort_values(value))
        yield f"{PART}{labelled(number, reducers)}{text}\t{in_full(key)}{write_value(value)}\n"


def in_order(lines: Iterable[str]) -> Iterator[str]:
    """Hadoop does not sort what a combiner writes, and new values sort in a new way."""
    for _, group in groupby(lines, lambda line: line.partition(THEN)[0]):
        yield from sorted(group, key=_key_bytes)


def _key_bytes(line: str) -> bytes:
    return line.partition("\t")[0].encode(errors="surrogateescape")


def natural_keys(fields: Fields) -> Fields:
    return ((key.partition(THEN)[0], tab, value) for key, tab, value in fields)
