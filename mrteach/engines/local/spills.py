"""Sorted runs, in memory or on disk. This is how a shuffle outgrows memory."""

import marshal
from collections.abc import Iterator
from pathlib import Path

from mrteach.stages.pairs import Batches, Pair
from mrteach.streaming.writables import Types, size_of

PER_PAIR = 170  # Bytes that Python needs for a pair, on top of its key and its value.
BATCH = 1 << 18  # Bytes of memory. A merge holds a few batches of each run.
MEASURED = 2048  # Pairs that are measured at a time.
FORMAT = 2  # Of `marshal`. Later ones look for shared objects, which takes longer.


class Run:
    """Sorted pairs, which can be read again and again. With no path, they stay in memory."""

    def __init__(self, batches: Batches, types: Types, path: Path | None) -> None:
        self.path = path
        self.records = self.shuffled_bytes = self.memory = 0
        self._batches: list[list[Pair]] = []
        self._places: list[tuple[int, int]] = []  # Each batch's start in the file, and its length.
        if not path:
            self._batches = list(self._measured(batches, types))
            return
        with path.open("ab") as file:
            for batch in self._measured(batches, types):
                self._places.append((file.tell(), file.write(marshal.dumps(batch, FORMAT))))

    def __iter__(self) -> Iterator[list[Pair]]:
        yield from self._batches
        for start, length in self._places:
            with open(self.path or "", "rb", buffering=0) as file:  # Too many to keep all open.
                file.seek(start)
                data = file.read(length)
            yield marshal.loads(data)

    def _measured(self, batches: Batches, types: Types) -> Iterator[list[Pair]]:
        """The same pairs, in batches of about one size."""
        for batch in batches:
            for start in range(0, len(batch), MEASURED):
                pairs = batch[start : start + MEASURED]
                size = size_of(pairs, types)
                memory = size.held + PER_PAIR * len(pairs)
                self.records += size.records
                self.shuffled_bytes += size.shuffled
                self.memory += memory
                step = -(-len(pairs) // (memory // BATCH + 1))
                yield from (pairs[at : at + step] for at in range(0, len(pairs), step))
