"""A file as Hadoop cuts it: its blocks, its splits, and its bytes around each boundary."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

from mrteach.result import counted
from mrteach.stages.splits import Split
from mrteach.streaming import compression
from mrteach.views.scene import NORMAL, SMALL, Box, Line, Scene
from mrteach.views.text import decoded, glyph, size_in_bytes, width

CELL, HIGH = 24, 28  # One byte.
CELLS = 36  # In a row.
ROWS = 10
FILES = 3
WINDOW = 1 << 14  # Bytes read on each side of a place of interest.


class Row(NamedTuple):
    offset: int
    data: bytes
    whole: bool  # False if the line starts before what was read.


@dataclass(frozen=True)
class Grid:
    block_size: int
    by_lines: bool = True  # Whether records are lines, so that each line has one reader.
    bare: bool = False  # Only bytes and offsets: no word of blocks or splits.
    ids: Mapping[tuple[Path, int], str] = field(default_factory=dict)  # Of records, by offset.


def byte_grid(splits: Sequence[Split], grid: Grid) -> Scene:
    """`splits` are in task order."""
    scene, top = Scene(), 0.0
    tasks = sorted(enumerate(splits), key=lambda entry: entry[1])
    files = [(path, dict(own)) for path, own in groupby(tasks, lambda entry: entry[1].path)]
    for path, own in files[:FILES]:
        rows = ROWS // min(len(files), FILES) - 2 * (len(files) > 1)
        top = File(scene, path, own, grid).draw(top, rows) + 26
    if len(files) > FILES:
        scene.text(0, top, f"+ {counted(len(files) - FILES, 'file')}", SMALL, "muted")
    return scene


class File:
    def __init__(self, scene: Scene, path: Path, splits: dict[int, Split], grid: Grid) -> None:
        self.scene, self.path, self.splits = scene, path, splits
        self.grid, self.block = grid, grid.block_size
        self.size = path.stat().st_size
        self.tints = {task: f"split{place % 2}" for place, task in enumerate(splits)}
        self.cuts = {split.start for split in splits.values()} - {0}
        self.left = max(70, width(f"{self.size:,}", NORMAL, "mono") + 14)

    def draw(self, top: float, most: int) -> float:
        rows = [] if compression.is_compressed(self.path) else self._rows(max(most, 2))
        cells = max((len(row.data) for row in rows), default=0)
        wide = max(640, min(cells, CELLS) * CELL + 150)
        title = f"{self.path.name}: {size_in_bytes(self.size)}"
        self.scene.text(self.left, top, title, NORMAL, font="bold", most=wide)
        y = self._draw_bars(top + 18, wide) if self.size and not self.grid.bare else top + 18
        if rows:
            self.scene.text(self.left - 12, y + 8, "offset", SMALL, "muted", align=1)
            y += 22
        end = 0
        for row in rows:
            y = self._draw_gap(y, row.offset - end)
            y = self._draw_row(row, y, self.left + min(cells, CELLS) * CELL + 18)
            end = row.offset + len(row.data)
        return self._draw_gap(y, self.size - end) if rows else y

    def _rows(self, most: int) -> list[Row]:
        """All of a short file. Of a long one, the start and the lines at the first boundaries."""
        first = list(self._lines_near(0))
        if len(first) <= most and self.size <= WINDOW:
            return first
        chosen = {row.offset: row for row in first[: 2 if self.cuts else most]}
        for cut in sorted(self.cuts)[:most]:
            after = [row for row in self._lines_near(cut) if row.offset + len(row.data) > cut]
            for row in after[:2]:
                if len(chosen) < most - 2 or len(chosen) < 3:
                    chosen.setdefault(row.offset, row)
        return sorted(chosen.values())

    def _lines_near(self, place: int) -> Iterator[Row]:
        start = max(0, place - WINDOW)
        with self.path.open("rb") as file:
            file.seek(start)
            lines = file.read(place + WINDOW - start).splitlines(keepends=True)
        for offset, line in zip(accumulate(map(len, lines), initial=start), lines, strict=False):
            yield Row(offset, line, offset == 0 or offset > start)

    def _draw_bars(self, y: float, wide: float) -> float:
        scene, scale = self.scene, wide / self.size
        starts = range(0, self.size, self.block)
        blocks = [
            (start, min(self.block, self.size - start), "panel", f"block {start // self.block}")
            for start in starts[:: len(starts) // 200 + 1]
        ]
        splits = [
            (split.start, split.length, self.tints[n], f"map {n}")
            for n, split in self.splits.items()
        ]
        for name, spans in [("blocks", blocks), ("splits", splits[:: len(splits) // 200 + 1])]:
            scene.text(self.left - 12, y + 14, name, SMALL, "muted", align=1)
            for start, length, fill, label in spans:
                x, span = self.left + start * scale, length * scale
                scene.add(Box(x, y, span, 28, fill, "faint", 3, 1, dashed=name == "blocks"))
                fits = [
                    words for words in (label, label.split()[1]) if width(words, SMALL) < span - 4
                ]
                scene.text(x + span / 2, y + 14, fits[0] if fits else "", SMALL, align=0.5)
            y += 33
        free, last = 0.0, self.left + wide - width(f"{self.size:,}", SMALL) / 2
        for offset in [0, *sorted(self.cuts), self.size]:
            x, half = self.left + offset * scale, width(f"{offset:,}", SMALL) / 2
            if offset == self.size or (free < x - half and x + half + 10 < last):
                colour = "accent" if offset in self.cuts else "muted"
                scene.text(x, y + 7, f"{offset:,}", SMALL, colour, align=0.5)
                free = x + half + 10
        return y + 20

    def _draw_gap(self, y: float, size: int) -> float:
        if size <= 0:
            return y
        self.scene.text(self.left, y + 10, f"⋮  {counted(size, 'byte')}", SMALL, "muted")
        return y + 26

    def _draw_row(self, row: Row, y: float, right: float) -> float:
        scene, end = self.scene, row.offset + len(row.data)
        cuts = sorted(cut for cut in self.cuts if row.offset <= cut < end)
        y += 16 * bool(cuts)
        x, middle, places = self.left, y + HIGH / 2, {}
        with scene.part(item=self.grid.ids.get((self.path, row.offset), f"line.{row.offset}")):
            scene.add(Box(x - 2, y - 1, right - x - 15, HIGH + 2, "paper", radius=4))
            offset = f"{row.offset:,}" if row.whole else "…"
            scene.text(x - 12, middle, offset, NORMAL, "muted", "mono", align=1)
            for at, character, size in _abridged(row, cuts):
                for byte in range(size):
                    places[at + byte] = x + byte * CELL
                    tint = self.tints.get(self._task_at(at + byte), "panel")
                    scene.add(Box(x + byte * CELL, y, CELL - 2, HIGH, tint, radius=2))
                text, mark = glyph(character)
                span = max(size, 1) * CELL - 2
                text = "BOM" if character == "\ufeff" else text.removeprefix(r"\x")
                type_size = min(NORMAL, (span - 2) / max(0.1, width(text, 1, "mono")))
                scene.text(
                    x + span / 2, middle, text, type_size, "alarm" if mark else "ink", "mono", 0.5
                )
                x += span + 2
        free = 0.0
        for at, x in places.items():
            if at in cuts:
                scene.add(Line([(x - 1, y - 15), (x - 1, y + HIGH + 2)], "accent", 3.5))
                if x > free:
                    free = x + 10 + scene.text(x + 4, y - 9, f"{at:,}", SMALL - 1, "accent", "bold")
            elif at and at % self.block == 0:
                scene.add(Line([(x - 1, y - 2), (x - 1, y + HIGH + 2)], "ink", 2, dashed=True))
        reader = self._task_at(max(0, row.offset - 1))  # A line on a boundary goes to the left.
        if self.grid.by_lines and not self.grid.bare and row.whole and reader in self.tints:
            label = f"read by map {reader}"
            scene.add(Box(right, y, width(label, SMALL) + 20, HIGH, self.tints[reader], radius=14))
            scene.text(right + 10, middle, label, SMALL)
        return y + HIGH + 5

    def _task_at(self, offset: int) -> int:
        return next(
            (n for n, split in self.splits.items() if split.start <= offset < split.end), -1
        )


def _abridged(row: Row, cuts: list[int]) -> Iterator[tuple[int, str, int]]:
    """Each character's offset, itself and its bytes. A long line keeps its ends and a cut."""
    end = row.offset + len(row.data)
    kept = [range(row.offset, end)]
    if len(row.data) > CELLS:
        kept = [range(row.offset, row.offset + 24), range(end - 11, end)]
        if cuts and not any(cuts[0] - 2 in stretch and cuts[0] + 2 in stretch for stretch in kept):
            around = range(cuts[0] - 9, cuts[0] + 8)
            kept = [range(row.offset, row.offset + 10), around, range(end - 7, end)]
    at, skipping = row.offset, False
    for character in decoded(row.data):
        size = len(character.encode(errors="surrogateescape"))
        if any(at in stretch and at + size - 1 in stretch for stretch in kept):
            yield at, character, size
            skipping = False
        elif not skipping:
            yield at, "…", 0
            skipping = True
        at += size
