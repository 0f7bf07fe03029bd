"""Hadoop's types for keys and values. Scripts that talk in lines only ever make Text."""

from collections.abc import Callable, Iterable
from enum import Enum
from operator import mul
from typing import NamedTuple

from mrteach.stages.hashing import hash_code
from mrteach.stages.pairs import Pair, count_pairs, key_of, times_of, value_of


class Writable(Enum):
    TEXT = "Text"
    LONG = "LongWritable"  # A byte offset. We keep it as its digits.
    BYTES = "BytesWritable"
    TYPED = "TypedBytesWritable"
    NULL = "NullWritable"

    def as_text(self, item: bytes) -> bytes:
        """What Java's `toString` would give."""
        if self is Writable.BYTES:
            return item.hex(" ").encode()
        if self is Writable.TYPED:
            from mrteach.stages import typed_bytes

            return typed_bytes.as_text(item)
        return b"(null)" if self is Writable.NULL else item

    @property
    def hash_function(self) -> Callable[[bytes], int]:
        return (lambda key: int(key) & 0x7FFFFFFF) if self is Writable.LONG else hash_code

    def stored_size(self, length: int) -> int:
        """How many bytes Hadoop needs for an item that we keep in so many."""
        if self is Writable.TEXT:
            return len(short_number(length)) + length
        if self is Writable.LONG:
            return 8
        return 0 if self is Writable.NULL else 4 + length


Types = tuple[Writable, Writable]
TEXT: Types = (Writable.TEXT, Writable.TEXT)
OFFSET_AND_LINE: Types = (Writable.LONG, Writable.TEXT)


def as_text(pairs: list[Pair], types: Types) -> list[Pair]:
    if types in (TEXT, OFFSET_AND_LINE):
        return pairs
    key_text, value_text = (kind.as_text for kind in types)
    return [(key_text(pair[0]), value_text(pair[1]), pair[2]) for pair in pairs]


def short_number(number: int) -> bytes:
    """Hadoop writes a length below 128 in one byte, and a greater one behind a byte of its own."""
    digits = number.to_bytes(max(1, (number.bit_length() + 7) // 8))
    return digits if number < 128 else bytes([144 - len(digits)]) + digits


class Size(NamedTuple):
    """How large some pairs are, as Hadoop's counters count."""

    records: int = 0
    stored: int = 0  # Bytes in the map task's buffer.
    shuffled: int = 0  # In the shuffle, each key and each value travels behind its length.
    held: int = 0  # Bytes that we hold, with each pair once however often it occurs.


SHORT = frozenset(range(127))  # Lengths that Hadoop writes in one byte.


def size_of(pairs: list[Pair], types: Types) -> Size:
    records = count_pairs(pairs)
    stored = shuffled = held = 0

    def total(sizes: Iterable[int]) -> int:
        return sum(sizes if records == len(pairs) else map(mul, sizes, map(times_of, pairs)))

    for item_of, kind in zip((key_of, value_of), types, strict=True):
        lengths = list(map(len, map(item_of, pairs)))
        held += (together := sum(lengths))
        if kind is Writable.TEXT and SHORT.issuperset(lengths):
            size = (together if records == len(pairs) else total(lengths)) + records
            stored, shuffled = stored + size, shuffled + size + records
        else:
            sizes = {length: kind.stored_size(length) for length in set(lengths)}
            sent = {length: size + len(short_number(size)) for length, size in sizes.items()}
            stored += total(map(sizes.__getitem__, lengths))
            shuffled += total(map(sent.__getitem__, lengths))
    return Size(records, stored, shuffled, held)
