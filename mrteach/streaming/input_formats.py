"""Input formats. Each says how files become splits, and how a split becomes records."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from mrteach.errors import MrteachError
from mrteach.stages.lines import ending_in_lf
from mrteach.stages.pairs import Pair
from mrteach.stages.records import own_lines, records_in
from mrteach.stages.splits import Split, split_file, split_size
from mrteach.streaming import compression
from mrteach.streaming.settings import (
    BLOCK_SIZE,
    KEY_VALUE_SEPARATOR,
    LONGEST_LINE,
    MAPS,
    MIN_SPLIT,
    RECORD_DELIMITER,
    Settings,
)
from mrteach.streaming.writables import OFFSET_AND_LINE, TEXT

CHUNK = 1 << 18

Record = tuple[int, int, bytes, bytes]  # Its offset and length in the file, its key and value.


class TextInputFormat:
    """A record is a line, and its key is the line's offset."""

    types = OFFSET_AND_LINE
    feeds_a_script = True  # And not one of Hadoop's own mappers.

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.delimiter = settings.encoded(RECORD_DELIMITER)

    def split_size(self, total_bytes: int) -> int:
        number = self.settings.number
        return split_size(
            total_bytes, max(1, number(MAPS)), number(BLOCK_SIZE, 1), max(1, number(MIN_SPLIT))
        )

    def splits(self, files: list[Path]) -> Iterator[Split]:
        size = self.split_size(sum(path.stat().st_size for path in files))
        for path in files:
            if compression.can_split(path):
                yield from split_file(path, size)
            else:
                yield Split(path, 0, path.stat().st_size)

    def pieces(self, split: Split) -> list[Split]:
        """The stretches of files that make up a split. Nearly always there is one."""
        return [split]

    @property
    def is_plain(self) -> bool:
        """Whether the records' values are just what `lines` gives."""
        is_text = type(self).records is TextInputFormat.records
        return is_text and not self.delimiter and LONGEST_LINE not in self.settings.given

    def lines(self, split: Split) -> Iterator[bytes]:
        """The split's lines in blocks. It is quicker than `records`, as it cuts nothing up."""
        for offset, block in read_blocks(split):
            yield ending_in_lf(block if offset else block.removeprefix(BOM_UTF8))

    def texts(self, split: Split) -> Iterator[bytes]:
        """Each record as it stands in the file, without what ends it."""
        for start, block in read_blocks(split, self.delimiter):
            yield from (line for _, _, line in records_in(block, start, self.delimiter))

    def records(self, split: Split) -> Iterator[list[Record]]:
        too_long = self.settings.number(LONGEST_LINE)
        for start, block in read_blocks(split, self.delimiter):
            yield [
                (offset, length, b"%d" % offset, line)
                for offset, length, line in records_in(block, start, self.delimiter)
                if length < too_long
            ]


class KeyValueTextInputFormat(TextInputFormat):
    """The key is the start of the line. Hadoop uses only the first byte of the separator."""

    types = TEXT

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.delimiter = b""

    def records(self, split: Split) -> Iterator[list[Record]]:
        separator = self.settings.mark(KEY_VALUE_SEPARATOR)[:1]
        for records in super().records(split):
            yield [
                (offset, length, *line.partition(separator)[::2])
                for offset, length, _, line in records
            ]


class NLineInputFormat(TextInputFormat):
    """A split for every N lines."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.delimiter = b""

    def splits(self, files: list[Path]) -> Iterator[Split]:
        every = self.settings.number("mapreduce.input.lineinputformat.linespermap", least=1)
        for path in files:
            if compression.is_compressed(path):
                raise MrteachError(f"NLineInputFormat cannot count lines in {path}. Decompress it.")
            size, seen, start = path.stat().st_size, 0, 0
            for offset, block in read_blocks(Split(path, 0, size)):
                lines = records_in(block, offset)
                for next_start, _, _ in lines[-seen % every :: every]:
                    if next_start:
                        yield _early(path, start, next_start)
                    start = next_start
                seen += len(lines)
            if size:
                yield _early(path, start, size)


def _early(path: Path, start: int, end: int) -> Split:
    """Each split starts a byte early, because its reader skips a line end."""
    return Split(path, start - 1, end - start) if start else Split(path, 0, end - 1)


def as_pairs(records: list[Record]) -> list[Pair]:
    return [(key, value, 1) for _, _, key, value in records]


def read_blocks(split: Split, delimiter: bytes = b"") -> Iterator[tuple[int, bytes]]:
    """The lines that belong to the split, many at a time, with the offset of the first."""
    if split.path.suffix.lower() == ".bz2":
        from mrteach.streaming.formats.bzip2_blocks import SplitReader

        reader = SplitReader(split)
        yield from own_lines(reader, reader, delimiter)
        return
    with compression.reader(split.path) as file:
        if not compression.can_split(split.path):  # Offsets count the bytes that come out.
            split = split._replace(length=2**63)
        elif split.start:
            file.seek(split.start)
        chunks = iter(partial(file.read, min(CHUNK, split.length + 4096)), b"")
        yield from own_lines(chunks, split, delimiter)
