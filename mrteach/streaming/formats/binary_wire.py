"""`-io rawbytes` and `-io typedbytes`: keys and values go by length, so any byte may be in them."""

import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress

from mrteach.errors import MrteachError
from mrteach.stages import typed_bytes
from mrteach.stages.lines import refuse_if_too_long
from mrteach.stages.pairs import Pair
from mrteach.streaming.writables import Types, Writable, short_number


def encode(pairs: list[Pair], types: Types, format: str) -> list[bytes]:
    framed = _raw if format == "rawbytes" else _typed
    return [framed(key, types[0]) + framed(value, types[1]) for key, value, _ in pairs]


def decode(chunks: Iterable[bytes], format: str) -> Iterator[list[Pair]]:
    end_of, header = (_end_of_raw, 4) if format == "rawbytes" else (typed_bytes.end_of, 0)
    data = b""
    for chunk in chunks:
        data += chunk
        pairs, start = [], 0
        try:
            with suppress(IndexError, struct.error):  # The rest is in the next chunk.
                while (end := end_of(data, middle := end_of(data, start))) <= len(data):
                    pairs.append((data[start + header : middle], data[middle + header : end], 1))
                    start = end
        except (ValueError, RecursionError) as error:
            raise MrteachError(f"it did not write {format}: {error}") from None
        yield pairs
        data = data[start:]
        refuse_if_too_long(len(data))
    if data:
        raise MrteachError(f"it did not write {format}: its output ends with {data[:40]!r}")


def _end_of_raw(data: bytes, start: int) -> int:
    length: int = struct.unpack_from(">I", data, start)[0]
    return start + 4 + length


def _sized(item: bytes) -> bytes:
    return len(item).to_bytes(4) + item


def _raw(item: bytes, kind: Writable) -> bytes:
    if kind is Writable.TEXT:  # Text goes as Hadoop stores it, behind a length of its own.
        return _sized(short_number(len(item)) + item)
    return _sized(int(item).to_bytes(8) if kind is Writable.LONG else item)


def _typed(item: bytes, kind: Writable) -> bytes:
    if kind is Writable.TYPED:
        return item
    if kind is Writable.LONG:
        return bytes([typed_bytes.LONG]) + int(item).to_bytes(8)
    code = typed_bytes.STRING if kind is Writable.TEXT else typed_bytes.BYTES
    return bytes([code]) + _sized(item)
