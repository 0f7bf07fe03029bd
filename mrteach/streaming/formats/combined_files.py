"""CombineTextInputFormat: one split may hold many small files, so that they need few map tasks.

These are Hadoop's rules for one machine. A cluster first combines the blocks that share a worker.
"""

from collections.abc import Iterator
from pathlib import Path

from mrteach.stages.splits import Split
from mrteach.streaming import compression
from mrteach.streaming.input_formats import Record, TextInputFormat
from mrteach.streaming.settings import MAX_SPLIT


class CombinedSplit(Split):
    """It has the path and the start of its first piece, and the length of them all."""

    pieces: list[Split]


class CombineTextInputFormat(TextInputFormat):
    def splits(self, files: list[Path]) -> Iterator[Split]:
        most = self.settings.number(MAX_SPLIT) or 2**63
        pieces: list[Split] = []
        size = 0
        files = sorted(files, key=lambda path: not path.stat().st_size)  # Empty ones come last.
        for piece in (piece for path in files for piece in _pieces_of(path, most)):
            pieces.append(piece)
            size += piece.length
            if size >= most:  # So a split may be nearly twice the maximum.
                yield _combined(pieces, size)
                pieces, size = [], 0
        if pieces:
            yield _combined(pieces, size)

    def pieces(self, split: Split) -> list[Split]:
        return split.pieces if isinstance(split, CombinedSplit) else [split]

    def records(self, split: Split) -> Iterator[list[Record]]:
        for piece in self.pieces(split):
            yield from super().records(piece)


def _pieces_of(path: Path, most: int) -> Iterator[Split]:
    start, left = 0, path.stat().st_size
    while left > most and compression.can_split(path):
        length = most if left >= 2 * most else left // 2  # Two halves, and no tiny rest.
        yield Split(path, start, length)
        start, left = start + length, left - length
    yield Split(path, start, left)


def _combined(pieces: list[Split], size: int) -> CombinedSplit:
    split = CombinedSplit(pieces[0].path, pieces[0].start, size)
    split.pieces = pieces
    return split
