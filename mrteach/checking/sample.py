"""An input small enough to run many times, held as lines so that it can be made smaller still."""

from __future__ import annotations

import os
import random
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from mrteach.engines.local.plan import input_format
from mrteach.errors import MrteachError
from mrteach.stages.splits import Split
from mrteach.streaming import compression
from mrteach.streaming.input_formats import TextInputFormat
from mrteach.streaming.inputs import list_files
from mrteach.streaming.spec import Spec

MOST_BYTES = 96 << 10
MOST_FILES = 12
STRETCHES = 16


class Line(NamedTuple):
    """One record: nearly always a line."""

    path: Path
    text: bytes


@dataclass(frozen=True)
class Sample:
    files: tuple[Path, ...]  # A file that the job names twice is here twice.
    lines: tuple[Line, ...]
    line_end: bytes = b"\n"
    whole: bool = True  # Whether this is all of the job's input.

    @staticmethod
    def of(
        spec: Spec, seed: int = 0, most_bytes: int = MOST_BYTES, most_files: int = MOST_FILES
    ) -> Sample:
        """All of a small input. Of a large file: its two ends, and stretches from in between."""
        chance = random.Random(seed)
        files = list_files(spec.inputs, spec.settings)
        distinct = list(dict.fromkeys(files))
        chosen = set(chance.sample(distinct, min(len(distinct), most_files)))
        if "SequenceFile" in spec.input_class:
            raise MrteachError("A check varies lines of text, so it cannot read a SequenceFile.")
        reader = input_format(spec)
        read: dict[Path, list[bytes]] = {}
        whole = len(chosen) == len(distinct)
        for path in sorted(chosen, key=lambda path: (path.stat().st_size, path)):
            share = most_bytes // (len(chosen) - len(read))  # Small files leave more for the rest.
            try:
                read[path], complete = _read(path, share, reader, chance)
            except compression.DAMAGED as error:
                raise MrteachError(f"Cannot read {path}: {error}") from None
            most_bytes = max(most_bytes - sum(map(len, read[path])), most_bytes - share)
            whole &= complete
        lines = (Line(path, text) for path in distinct for text in read.get(path, []))
        kept = tuple(path for path in files if path in chosen)
        return Sample(kept, tuple(lines), reader.delimiter or b"\n", whole)

    def keeping(self, lines: Iterable[Line]) -> Sample:
        """The same input with only these lines, and without the files that have none left."""
        lines = tuple(lines)
        used = {line.path for line in lines}
        return Sample(
            tuple(file for file in self.files if file in used), lines, self.line_end, False
        )

    def texts(self, path: Path) -> list[bytes]:
        return [line.text for line in self.lines if line.path == path]

    def offsets(self, path: Path) -> list[int]:
        """Where each line of that file starts, and at last where the file ends."""
        return [0, *accumulate(len(text) + len(self.line_end) for text in self.texts(path))]

    @contextmanager
    def on_disk(self) -> Iterator[tuple[Path, tuple[Path, ...]]]:
        """A scratch folder and the files in it. Each keeps its whole path: a job may look at it."""
        with tempfile.TemporaryDirectory(prefix="mrteach-") as folder:
            copies = {path: _place(path, Path(folder)) for path in self.files}
            for path, copy in copies.items():
                data = b"".join(text + self.line_end for text in self.texts(path))
                codec = "" if compression.can_split(copy) else copy.suffix.lower()
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(b"".join(compression.compressed([data], codec)))
            yield Path(folder), tuple(copies[path] for path in self.files)


def _place(path: Path, folder: Path) -> Path:
    """Hadoop cuts a large bzip2 file like a plain one, so a plain one stands in for it."""
    copy = folder.joinpath(*Path(os.path.abspath(path)).parts[1:])
    return copy.with_suffix(".bz2-text") if copy.suffix.lower() == ".bz2" else copy


def _read(
    path: Path, share: int, reader: TextInputFormat, chance: random.Random
) -> tuple[list[bytes], bool]:
    """About `share` bytes of a file's records, and whether those are all that it has."""
    size = path.stat().st_size
    splits = [Split(path, 0, size)]
    cut = size > share and not compression.is_compressed(path)
    if cut:
        length = max(1, share // STRETCHES)
        places = range(1, size // length - 1)
        starts = [0, *sorted(chance.sample(places, min(len(places), STRETCHES - 2)))]
        splits = [Split(path, start * length, length) for start in starts]
        splits.append(Split(path, size - length, length))
    texts: list[bytes] = []
    taken = 0
    for split in splits:
        for text in reader.texts(split):
            if not cut and taken > share:
                return texts, False
            texts.append(text)
            taken += len(text) + 1
    return texts, not cut
