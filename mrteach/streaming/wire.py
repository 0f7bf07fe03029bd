"""Talking to a script: pairs become the bytes of its stdin, and its stdout becomes pairs."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from itertools import islice, repeat
from operator import contains
from typing import NamedTuple

from mrteach.errors import MrteachError
from mrteach.stages.lines import LF, ending_in_lf, whole_lines
from mrteach.stages.pairs import Pair
from mrteach.stages.part_files import as_lines, repeated
from mrteach.streaming.settings import Settings
from mrteach.streaming.writables import TEXT, Types, Writable

FORMATS: dict[str, Types] = {
    "text": TEXT,
    "keyonlytext": (Writable.TEXT, Writable.NULL),
    "rawbytes": (Writable.BYTES, Writable.BYTES),
    "typedbytes": (Writable.TYPED, Writable.TYPED),
}
PER_RECORD = 16  # Bytes of bookkeeping that Hadoop's buffer has for each record.
NOT_TALLIED = 200  # A mapper's first lines keep their order, as a picture of them must.
MOST_TALLIED = 200_000  # Different lines that are held at once.
LONG_LINE = 500
ALL_BUT_MARKS = bytes(range(256)).replace(b"\t\n", b"")

Count = Callable[[int], None]  # Is told of every so many records that are read.


class Wire(NamedTuple):
    """One end of a script, such as the mapper's input."""

    format: str = "text"
    separator: bytes = b"\t"
    key_fields: int = 1
    without_key: bool = False

    @staticmethod
    def of(side: str, way: str, settings: Settings) -> "Wire":
        format = settings[f"stream.{side}.{way}"].lower()
        if format not in FORMATS:
            raise MrteachError(
                f"-io and stream.{side}.{way} take {', '.join(FORMATS)}: not {format}."
            )
        separator = settings.mark(f"stream.{side}.{way}.field.separator")
        key_fields = max(1, settings.number(f"stream.num.{side}.output.key.fields"))
        return Wire(format, separator, key_fields)

    @property
    def types(self) -> Types:
        return FORMATS[self.format]

    @property
    def is_binary(self) -> bool:
        return self.format.endswith("bytes")

    def encode(self, pairs: list[Pair], types: Types) -> Iterator[bytes]:
        """The bytes that the script reads."""
        if self.is_binary:
            from mrteach.streaming.formats import binary_wire

            return repeated(binary_wire.encode(pairs, types, self.format), pairs)
        if types[1] is Writable.NULL:
            pairs = [(key, Writable.NULL.as_text(value), times) for key, value, times in pairs]
        if self.without_key:
            return repeated([value + LF for _, value, _ in pairs], pairs)
        if self.format == "keyonlytext":
            return repeated([key + LF for key, _, _ in pairs], pairs)
        return as_lines(pairs, self.separator)

    def decode(self, chunks: Iterable[bytes], count: Count) -> Iterator[list[Pair]]:
        """The pairs that the script wrote, in its order."""
        if self.is_binary:
            from mrteach.streaming.formats import binary_wire

            batches = binary_wire.decode(chunks, self.format)
        else:
            batches = map(self._cut_block, _blocks(chunks))
        yield from _counted(batches, count)

    def cut(self, lines: Iterable[bytes]) -> list[Pair]:
        """The key stops at the Nth separator. A line with fewer is all key, with an empty value.

        Each line ends in LF.
        """
        separator, fields = self.separator, self.key_fields
        if self.format == "keyonlytext":
            return [(line[:-1], b"", 1) for line in lines]
        if fields == 1:
            pieces = (line[:-1].partition(separator) for line in lines)
            return [(key, value, 1) for key, _, value in pieces]
        pairs = []
        for line in lines:
            row = line[:-1].split(separator, fields)
            if len(row) > fields:
                pairs.append((separator.join(row[:fields]), row[fields], 1))
            else:
                pairs.append((line[:-1], b"", 1))
        return pairs

    def _cut_block(self, block: bytes) -> list[Pair]:
        """Usually lines are short and have one tab each. Then one `split` cuts them all."""
        if self[:3] == Wire()[:3] and LF in block[:LONG_LINE]:
            marks = block.translate(None, ALL_BUT_MARKS)
            if marks == b"\t\n" * (len(marks) // 2):
                fields = iter(block.replace(b"\t", LF).split(LF))
                return list(zip(fields, fields, repeat(1)))
        return self.cut(BytesIO(block))

    def tally(self, chunks: Iterable[bytes], count: Count, capacity: int) -> Iterator[list[Pair]]:
        """Like `decode`, but identical lines become one pair, until `capacity` bytes have come.

        That loses their order, which does not matter to pairs that are about to be sorted.
        """
        if self.is_binary:
            for pairs in self.decode(chunks, count):
                later = Counter(pairs[NOT_TALLIED:]).items()
                yield pairs[:NOT_TALLIED] + [(*pair[:2], times) for pair, times in later]
            return
        seen: Counter[bytes] = Counter()
        records = size = 0

        def emptied() -> list[Pair]:
            pairs = zip(self.cut(seen), seen.values(), strict=True)
            tallied = [(key, value, times) for (key, value, _), times in pairs]
            seen.clear()
            return tallied

        blocks = _blocks(chunks)
        for number, block in enumerate(blocks):
            lines = BytesIO(block)
            if number == 0:
                first = self.cut(islice(lines, NOT_TALLIED))
                count(len(first))
                yield first
            if LF not in block[:LONG_LINE]:  # Long lines seldom repeat, and are slow to compare.
                yield from self.decode([lines.read()], count)
                break
            new = block.count(LF, lines.tell())
            seen.update(lines)
            count(new)
            records, size = records + new, size + len(block)
            if len(seen) > max(10_000, 0.7 * records):  # Too few lines repeat to be worth it.
                break
            if size + PER_RECORD * records >= capacity or len(seen) > MOST_TALLIED:
                yield emptied()
                records = size = 0
        yield emptied()
        yield from _counted(map(self._cut_block, blocks), count)

    def as_part(self, chunks: Iterable[bytes], count: Count) -> Iterator[bytes | list[Pair]]:
        """Like `decode`, for a part file with the same separator: most lines go in as they are."""
        mark = self.separator[0]
        for block in _blocks(chunks):
            lines = BytesIO(block).readlines()
            count(len(lines))
            yield block if all(map(contains, lines, repeat(mark))) else self.cut(lines)


def _counted(batches: Iterable[list[Pair]], count: Count) -> Iterator[list[Pair]]:
    for pairs in batches:
        count(len(pairs))
        yield pairs


def _blocks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    return map(ending_in_lf, whole_lines(chunks))
