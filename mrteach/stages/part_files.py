"""A task's output is a part file: a key, a separator and a value on each line."""

from collections.abc import Iterable, Iterator

from mrteach.stages.pairs import Pair, count_pairs, times_of

CHUNK = 1 << 20


def part_name(task: int, suffix: str = "") -> str:
    return f"part-{task:05}{suffix}"


def as_lines(pairs: list[Pair], separator: bytes = b"\t") -> Iterator[bytes]:
    """The text of a part file. It is also what a reducer's script reads."""
    lines = [b"%b%b%b\n" % (key, separator, value) for key, value, _ in pairs]
    return repeated(lines, pairs)


def repeated(lines: Iterable[bytes], pairs: list[Pair]) -> Iterator[bytes]:
    """Each pair's line as many times as the pair occurs, joined into chunks."""
    if count_pairs(pairs) == len(pairs):
        yield b"".join(lines)
        return
    chunk = bytearray()
    for line, times in zip(lines, map(times_of, pairs), strict=True):
        chunk += line * times
        if len(chunk) > CHUNK:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)
