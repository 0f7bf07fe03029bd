"""Pairs as typed bytes, the way dumbo and hadoopy sent them."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, BinaryIO

from mrteach.functions.runtime.text_wire import BLOCK
from mrteach.functions.runtime.values_once import Values
from mrteach.stages.typed_bytes import dumps, end_of, loads
from mrteach.values.fields import READERS, TYPED
from mrteach.values.keys import decode, encode, is_exact
from mrteach.values.literals import show, simplified, without_numpy
from mrteach.values.objects import pickled

# Codes that the format leaves to applications.
LITERAL = 144  # For what typed bytes lack, such as None, a set or a date: its text.
WITH_KEY = 145  # A value behind its key in full, as `keys` explains.


def read_pairs(stdin: BinaryIO) -> Iterator[tuple[Any, Any]]:
    """A mapper's records. They are the job's input, so nothing in them is unpickled."""
    return ((loads(key), loads(value)) for key, value in _encoded_pairs(stdin))


def read_groups(stdin: BinaryIO) -> Iterator[tuple[Any, Values]]:
    for key, group in groupby(_encoded_pairs(stdin), itemgetter(0)):
        first = next(group)[1]
        values = Values(map(_item, chain((first,), map(itemgetter(1), group))))  # noqa: B031
        yield _item(first[5 : end_of(first, 5)] if first[0] == WITH_KEY else key), values
        values.is_over = True


def write_shuffle(pairs: Iterable[Any], stdout: BinaryIO) -> None:
    for key, value in pairs:
        if type(key) is str or is_exact(key):
            stdout.write(_encoded(key) + _encoded(value))
        else:
            text = encode(key)
            plainest = decode(text)
            is_plain = encode(plainest) == text
            stdout.write(_encoded(plainest) if is_plain else _coded(LITERAL, text.encode()))
            stdout.write(_coded(WITH_KEY, _encoded(key) + _encoded(value)))


def write_plain(pairs: Iterable[Any], stdout: BinaryIO) -> None:
    """For a script, or for a part file: neither knows the user's classes."""
    stdout.writelines(_encoded(simplified(item)) for pair in pairs for item in pair)


def _encoded_pairs(stdin: BinaryIO) -> Iterator[tuple[bytes, bytes]]:
    data = b""
    while block := stdin.read(max(BLOCK, len(data))):
        data, start = data + block, 0
        with suppress(IndexError, struct.error):  # The rest is in the next block.
            while (end := end_of(data, middle := end_of(data, start))) <= len(data):
                yield data[start:middle], data[middle:end]
                start = end
        data = data[start:]


def _encoded(item: Any) -> bytes:
    if type(item) in (str, float) or (type(item) is int and abs(item) < 2**63):
        return dumps(item)
    if _has_a_code(item):
        return dumps(simplified(item))
    return _coded(LITERAL, show(item, pickled).encode())


def _has_a_code(item: Any) -> bool:
    """Whether typed bytes give this item back with its own type."""
    item = without_numpy(item)
    if type(item) in (tuple, list, dict):
        return all(map(_has_a_code, item.items() if type(item) is dict else item))
    return type(item) in (str, bytes, float, bool) or (type(item) is int and abs(item) < 2**63)


def _coded(code: int, data: bytes) -> bytes:
    return struct.pack(">Bi", code, len(data)) + data


def _item(data: bytes) -> Any:
    if data[0] == WITH_KEY:
        return _item(data[end_of(data, 5) :])
    return READERS[TYPED](data[5:].decode()) if data[0] == LITERAL else loads(data)
