"""Read a split as records: each line, with its offset from the start of the file.

Splits cut through lines, but every line is read once, and whole. Two rules make sure of that:

1. A split that does not start its file skips ahead past the first line end.
2. A split reads every line that starts inside it or right at its end, however far that goes.
"""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Protocol

from mrteach.stages.lines import line_end, whole_lines


class Range(Protocol):
    """All that the rules need to know about a split."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def own_lines(
    chunks: Iterable[bytes], split: Range, delimiter: bytes = b""
) -> Iterator[tuple[int, bytes]]:
    """The split's lines, a block at a time, each block with its offset.

    `chunks` is the file from the start of the split on.
    """
    ends = line_end(delimiter)
    offset = split.start
    for block in whole_lines(chunks, delimiter):
        first, last = 0, len(block)
        if offset == split.start > 0:  # Rule 1
            first = end.end() if (end := ends.search(block)) else last

        # Rule 2. A delimiter that the boundary cuts in two counts as lying before it.
        latest_start = split.end + max(0, len(delimiter) - 1) - offset
        is_last_block = latest_start < len(block)
        if is_last_block:
            later_starts = (end.end() for end in ends.finditer(block) if end.end() > latest_start)
            last = next(later_starts, last)

        if first < last:
            yield offset + first, block[first:last]
        if is_last_block:
            return
        offset += len(block)


def records_in(block: bytes, offset: int, delimiter: bytes = b"") -> list[tuple[int, int, bytes]]:
    """Each line of the block: its offset, its length in the file, and its text with no line end."""
    if delimiter:
        *lines, last = block.split(delimiter)
        lengths = [len(line) + len(delimiter) for line in lines]
        if last:
            lines.append(last)
            lengths.append(len(last))
    else:
        lines = block.splitlines()
        lengths = list(map(len, block.splitlines(keepends=True)))

    if offset == 0 and block.startswith(BOM_UTF8):  # It is dropped, but offsets still count it.
        if block == BOM_UTF8:
            return []
        lines[0] = lines[0].removeprefix(BOM_UTF8)
    return list(zip(accumulate(lengths, initial=offset), lengths, lines, strict=False))
