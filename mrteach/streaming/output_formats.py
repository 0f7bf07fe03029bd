"""Output formats. Each says how a task's pairs become its part file."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from mrteach.errors import needs_jvm
from mrteach.stages.pairs import Pair
from mrteach.stages.part_files import as_lines, part_name, repeated
from mrteach.streaming import compression
from mrteach.streaming.commands import class_name
from mrteach.streaming.settings import OUTPUT_SEPARATOR, Settings
from mrteach.streaming.wire import Wire
from mrteach.streaming.writables import Types, Writable, as_text

COMPRESS = "mapreduce.output.fileoutputformat.compress"

# Text that needs no change on its way stays as bytes, and is never cut into pairs.
Batch = list[Pair] | bytes


class TextOutputFormat:
    def __init__(self, settings: Settings, types: Types) -> None:
        self.settings, self.types = settings, types
        self.separator = settings.encoded(OUTPUT_SEPARATOR)
        self.codec = self.suffix = ""
        if settings.flag(COMPRESS):
            self.codec = class_name(settings[f"{COMPRESS}.codec"].strip())
            if self.codec not in compression.SUFFIXES:
                known = ", ".join(compression.SUFFIXES)
                raise needs_jvm(f"the class {self.codec} (it knows {known})")
            self.suffix = compression.SUFFIXES[self.codec]

    def takes_lines_of(self, wire: Wire) -> bool:
        """Whether a script's lines are already those of the part file."""
        return wire == Wire("text", self.separator) and len(self.separator) == 1

    def write(self, batches: Iterable[Batch], folder: Path, task: int, lazy: bool) -> None:
        """A lazy part file appears only if there is something to put in it."""
        chunks = (chunk for batch in batches for chunk in self._chunks(batch) if chunk)
        first = next(chunks, b"")
        if first or not lazy:
            with (folder / part_name(task, self.suffix)).open("wb") as file:
                file.writelines(compression.compressed(chain([first], chunks), self.suffix))

    def _chunks(self, batch: Batch) -> Iterator[bytes]:
        if isinstance(batch, bytes):
            return iter([batch])
        pairs = as_text(batch, self.types)
        if self.types[1] is Writable.NULL:
            return repeated([key + b"\n" for key, _, _ in pairs], pairs)
        return as_lines(pairs, self.separator)


class NullOutputFormat(TextOutputFormat):
    def write(self, batches: Iterable[Batch], folder: Path, task: int, lazy: bool) -> None:
        for _ in batches:  # The reducer must still run.
            pass
