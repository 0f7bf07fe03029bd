"""`-reducer aggregate`: the mapper names a function in each key, as in `LongValueSum:word`."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from mrteach.errors import MrteachError
from mrteach.stages.group import group
from mrteach.stages.pairs import Batches, Pair
from mrteach.stages.typed_bytes import java_number

Values = Iterable[tuple[bytes, int]]  # Each value, and how often it occurs.


def _long(text: bytes) -> int:
    if not re.fullmatch(rb"[+-]?[0-9]{1,19}", text) or not -(2**63) <= int(text) < 2**63:
        raise ValueError(f"{text.decode(errors='replace')!r} is not a whole number of 64 bits")
    return int(text)


def _long_sum(values: Values) -> bytes:
    total = sum(_long(value) * times for value, times in values)
    return b"%d" % ((total + 2**63) % 2**64 - 2**63)  # A Java long wraps around.


def _double_sum(values: Values) -> bytes:
    total = 0.0
    for value, times in values:
        number = float(value)
        for _ in range(times):  # One by one, to round as Hadoop does.
            total += number
    return java_number(total).encode()


def _as_java_compares(text: bytes) -> bytes:
    return text.decode(errors="replace").encode("utf-16-be")


def _histogram(values: Values) -> Counter[bytes]:
    counts: Counter[bytes] = Counter()
    for value, times in values:
        item, count = value.rsplit(b"\t", 1) if b"\t" in value else (value, b"1")
        counts[item] += _long(count) * times
    return counts


def _histogram_report(values: Values) -> bytes:
    counts = sorted(_histogram(values).values())
    mean = sum(counts) / len(counts)
    squares = 0.0
    for count in counts:
        squares += (count - mean) * (count - mean)
    exact = [len(counts), counts[0], counts[len(counts) // 2], counts[-1]]
    rounded = [mean, math.sqrt(squares / len(counts))]
    return "\t".join([*map(str, exact), *map(java_number, rounded)]).encode()


FUNCTIONS: dict[bytes, Callable[[Values], bytes]] = {
    b"LongValueSum": _long_sum,
    b"LongValueMax": lambda values: b"%d" % max(_long(value) for value, _ in values),
    b"LongValueMin": lambda values: b"%d" % min(_long(value) for value, _ in values),
    b"DoubleValueSum": _double_sum,
    b"StringValueMax": lambda values: max((value for value, _ in values), key=_as_java_compares),
    b"StringValueMin": lambda values: min((value for value, _ in values), key=_as_java_compares),
    b"UniqValueCount": lambda values: b"%d" % len({value for value, _ in values}),
    b"ValueHistogram": _histogram_report,
}


def _reduced(function: bytes, name: bytes, values: Values) -> list[Pair]:
    return [(name, FUNCTIONS[function](values), 1)]


def _combined(function: bytes, name: bytes, values: Values) -> list[Pair]:
    """Two of the functions cannot be finished early, and pass on each different value."""
    if function == b"UniqValueCount":
        partial = sorted({value for value, _ in values})
    elif function == b"ValueHistogram":
        partial = [b"%s\t%d" % entry for entry in sorted(_histogram(values).items())]
    else:
        partial = [FUNCTIONS[function](values)]
    return [(b"%s:%s" % (function, name), value, 1) for value in partial]


def _results(batches: Batches, combining: bool) -> Iterator[Pair]:
    results_of = _combined if combining else _reduced
    for key, pairs in group(chain.from_iterable(batches)):
        function, colon, name = key.partition(b":")
        shown = key.decode(errors="replace")
        if not colon or function not in FUNCTIONS:
            known = b", ".join(FUNCTIONS).decode()
            raise MrteachError(f"the key {shown!r} is not Function:id, with one of {known}")
        try:
            yield from results_of(function, name, (pair[1:] for pair in pairs))
        except ValueError as error:
            raise MrteachError(f"under the key {shown!r}, {error}") from None


def aggregate(batches: Batches, combining: bool = False) -> Batches:
    results = _results(batches, combining)
    while pairs := list(islice(results, 10_000)):
        yield pairs
