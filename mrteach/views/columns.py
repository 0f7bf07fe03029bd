"""One stage as a column: a band for each task, holding as many items as there is room for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from mrteach.result import counted
from mrteach.stages.part_files import part_name
from mrteach.streaming import compression
from mrteach.views.chips import BYTES, HEIGHT, Chips
from mrteach.views.flow import Flow, Item
from mrteach.views.scene import NORMAL, SMALL, Scene, shares
from mrteach.views.text import width

ROW = HEIGHT + 4
LABEL, INSET, BETWEEN = 26, 8, 8  # Above a band's rows, beside them, and between two bands.
PER_BAND = 66  # The height that it takes to show one more task.


@dataclass
class Band:
    task: int
    top: float
    rows: int

    @property
    def height(self) -> float:
        return LABEL + self.rows * ROW + 3

    @property
    def middle(self) -> float:
        return self.top + LABEL + self.rows * ROW / 2 - 2


def bands_for(flow: Flow, stages: Sequence[str], tall: float) -> list[Band]:
    """Share a height among the tasks that run these stages. A sample leaves room for its note."""
    most = int(tall // PER_BAND) // (1 if flow.complete else 2)
    tasks = list(flow.lanes[stages[0]])[:most]

    def rows(stage: str, task: int) -> int:
        items = flow.items(stage, task)
        return len(items) + bool(_left_out(flow, stage, task, items))

    wanted = [max(1, *(rows(stage, task) for stage in stages)) for task in tasks]
    room = (tall - len(tasks) * (LABEL + BETWEEN + 3)) // ROW - (0 if flow.complete else 2)
    bands, top = [], 0.0
    for task, want, share in zip(tasks, wanted, shares(wanted, room), strict=True):
        bands.append(Band(task, top, max(min(want, 2), int(share))))
        top += bands[-1].height + BETWEEN
    return bands


def bottom(bands: list[Band]) -> float:
    return bands[-1].top + bands[-1].height if bands else 0


class Column:
    def __init__(self, flow: Flow, stage: str, title: str, bands: list[Band], brief: bool) -> None:
        self.flow, self.stage, self.title, self.bands, self.brief = flow, stage, title, bands, brief
        self.x = 0.0
        self.shown = {band.task: self._pick(band) for band in bands}
        self.rests = {
            lane: _left_out(flow, stage, lane, shown) for lane, shown in self.shown.items()
        }
        self.chips = Chips(
            flow, stage, [item for lane in self.shown.values() for item in lane], brief
        )
        self.least = max(  # The width that its words need.
            [width(title, NORMAL, "bold") - 2 * INSET, self.chips.least]
            + [width(rest, SMALL) for rest in self.rests.values()]
            + [min(width(self.label(task), SMALL, "bold"), 260) for task in self.shown]
        )
        self.levels: dict[Item, float] = {}  # Where lines meet each item.
        self.last_rows: dict[int, float] = {}
        for band in bands:
            self._spread(band)

    @property
    def width(self) -> float:
        return max(self.least, self.chips.width)

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def holder(self) -> str:
        """What each of its bands stands for."""
        if self.stage in ("split", "output"):
            return "split" if self.stage == "split" else "file"
        return "map task" if self.flow.on_map_side(self.stage) else "reducer"

    @property
    def tasks_left_out(self) -> int:
        return len(self.flow.lanes[self.stage]) - len(self.bands)

    def label(self, task: int) -> str:
        if self.stage == "output":
            return part_name(task)
        if self.stage != "split":
            return f"{self.holder.removesuffix(' task')} {task}"
        split = self.flow.trace.maps[task].split
        first, last = self.flow.maps[0].split, self.flow.maps[-1].split
        if compression.is_compressed(split.path):
            return f"{split.path.name}, unpacked"
        span = f"bytes {split.start:,}–{split.end - 1:,}" if split.length else "no bytes"
        if self.brief and last.end > 99_999:
            span = f"from {split.start:,}"
        return span if first.path == last.path else f"{split.path.name}: {span}"

    def draw(self, scene: Scene) -> None:
        scene.text(self.x + self.width / 2, -18, self.title, font="bold", align=0.5)
        for task, shown in self.shown.items():
            for item in shown:
                self.chips.draw(scene, item, self.x, self.levels[item] - HEIGHT / 2)
            if self.rests[task] or not shown:
                hidden = set(self.flow.items(self.stage, task)) - set(shown)
                with scene.part(
                    rest=" ".join(sorted(item.id for item in hidden if self.flow.complete))
                ):
                    words = self.rests[task] or "nothing"
                    scene.text(self.x, self.last_rows[task], words, SMALL, "muted", most=self.width)

    def _pick(self, band: Band) -> list[Item]:
        """The first items; or, once they are sorted, a few of each of the first keys."""
        items, most = self.flow.items(self.stage, band.task), band.rows - 1
        if len(items) <= band.rows and not _left_out(self.flow, self.stage, band.task, items):
            return items
        if self.stage in (*BYTES, "map", "partition") or not self.flow.trace.reduces:
            return items[:most]
        seen: Counter[str] = Counter()
        turn = {}
        for item in items:
            turn[item] = (seen[item.key] // (2 if most > 3 else 1), self.flow.ranks[item.key])
            seen[item.key] += 1
        chosen = set(sorted(items, key=turn.__getitem__)[:most])
        return [item for item in items if item in chosen]

    def _spread(self, band: Band) -> None:
        """Items share the band's height evenly. Those left out all lie on its last row."""
        shown = self.shown[band.task]
        used = max(1, len(shown) + bool(self.rests[band.task]))
        levels = [
            band.top + LABEL - 2 + (row + 0.5) * ROW * band.rows / used for row in range(used)
        ]
        self.last_rows[band.task] = levels[-1]
        self.levels |= dict.fromkeys(self.flow.items(self.stage, band.task), levels[-1])
        self.levels |= zip(shown, levels, strict=False)


def _left_out(flow: Flow, stage: str, task: int, shown: list[Item]) -> str:
    if stage == "split" and not compression.is_compressed(flow.trace.maps[task].split.path):
        rest = flow.lanes[stage][task].total - sum(item.size for item in shown)
        return f"+ {counted(rest, 'byte')}" * (rest > 0)
    rest = flow.lanes["records" if stage == "split" else stage][task].total - len(shown)
    return f"+ {rest:,} more" * (rest > 0)
