"""Draw the items of one column, all of one width: a key, and what goes with it."""

from dataclasses import dataclass

from mrteach.result import counted
from mrteach.views import palette
from mrteach.views.flow import Flow, Item
from mrteach.views.scene import NORMAL, SMALL, Box, Scene, shares
from mrteach.views.text import Glyph, decoded, glyphs, width

HEIGHT = 28
PAD = 7
WIDEST_KEY = 330
MOST_VALUES = 12
BYTES = ("split", "records")  # Before the mapper there are offsets, which get no colour.


@dataclass
class Chips:
    flow: Flow
    stage: str
    items: list[Item]
    brief: bool  # Leave out what the whole flow has no room for.

    def __post_init__(self) -> None:
        self.head = max((self._head_width(item) for item in self.items), default=30)
        self.body = max((self._body_width(item) for item in self.items), default=50)
        self.tag = max((width(self._tag(item), SMALL) for item in self.items), default=0)
        self.tag += 2 * PAD * bool(self.tag)

    @property
    def width(self) -> float:
        return self.head + self.body + self.tag

    @property
    def _size(self) -> int:
        """Of the type for keys. Long offsets would crowd out their lines."""
        long = self.stage == "records" and any(len(item.key) > 4 for item in self.items)
        return SMALL if long or self.stage == "split" else NORMAL

    @property
    def least(self) -> float:
        """Groups give up values before their keys are cut short."""
        return min(self.head, 150) + min(self.body, 100) if self.stage == "group" else 0

    def resize(self, wide: float) -> None:
        if self.stage == "group":
            self.body = min(self.body, max(100, wide - self.head))
        self.head, _ = shares([self.head, self.body], wide - self.tag)
        self.body = wide - self.tag - self.head

    def draw(self, scene: Scene, item: Item, x: float, y: float) -> None:
        middle, inner = y + HEIGHT / 2, x + self.head
        fill, ink, outline = "edge", "ink", "edge"
        if self.stage not in BYTES:
            number = self.flow.colours[item.key]
            (fill, ink), outline = palette.key_colours(number), palette.hue(number)
        with scene.part(item=item.id):
            scene.add(Box(x, y, self.width, HEIGHT, "paper", outline))
            key, most = self._head(item), self.head - 2 * PAD
            if self.stage == "split":
                scene.text(inner - PAD, middle, key, SMALL, "muted", "mono", 1, most)
            else:
                scene.add(Box(x, y, self.head, HEIGHT, fill, outline))
                scene.text(x + PAD, middle, key, self._size, ink, "monobold", most=most, marks=ink)
            if self.stage == "group":
                self._draw_values(scene, item, inner, y)
            else:
                scene.text(
                    inner + PAD, middle, self._body(item), font="mono", most=self.body - 2 * PAD
                )
            scene.text(x + self.width - PAD, middle, self._tag(item), SMALL, "muted", align=1)

    def _draw_values(self, scene: Scene, group: Item, x: float, y: float) -> None:
        """As many as there is room for, and a count of the rest."""
        end, drawn = x + self.body - 4, 0
        all_fit = len(group.values) == group.size and self._body_width(group) <= self.body + 0.01
        for value in group.values[:MOST_VALUES]:
            rest_matters = not all_fit or group.size > MOST_VALUES
            room = end - x - 4 - _rest_width(group.size - drawn - 1) * rest_matters
            wide = _value_width(value)
            if wide > room + 0.01 and (drawn or room < 50):
                break
            wide, drawn = min(wide, room), drawn + 1
            scene.add(Box(x + 4, y + 3, wide, HEIGHT - 6, "panel", "edge", radius=3, weight=1))
            scene.text(x + 8, y + HEIGHT / 2, glyphs(value, True), font="mono", most=wide - 8)
            x += wide + 4
        if drawn < group.size:
            rest = f"+{group.size - drawn:,}" if drawn else counted(group.size, "value")
            if not drawn and width(rest, SMALL) > end - x - 6:
                rest = f"({group.size:,})"
            scene.text(x + 6, y + HEIGHT / 2, rest, SMALL, "muted", most=end - x - 6)

    def _head(self, item: Item) -> list[Glyph]:
        if self.stage == "output":  # As it stands in the file.
            return glyphs(decoded(item.raw[0].key), edges=True)
        return [] if self.stage == "split" and self.brief else glyphs(item.key, edges=True)

    def _head_width(self, item: Item) -> float:
        if self.stage == "split" and self.brief:
            return 0
        return min(max(10, width(self._head(item), self._size, "monobold")), WIDEST_KEY) + 2 * PAD

    def _body_width(self, item: Item) -> float:
        if self.stage != "group":
            return width(self._body(item), NORMAL, "mono") + 2 * PAD
        values = item.values[: MOST_VALUES if len(item.values) == item.size else 3 - self.brief]
        return (
            sum(_value_width(value) + 4 for value in values)
            + 4
            + _rest_width(item.size - len(values))
        )

    def _body(self, item: Item) -> list[Glyph]:
        """Where a script reads or writes the pair as a line, its separator shows."""
        value = glyphs(item.values[0], edges=True)
        separator = self.flow.separators.get(self.stage)
        if separator is None or (self.brief and self.stage != "output"):
            return value
        if self.stage in ("sort", "output"):  # Hadoop wrote these, so we know the whole line.
            return glyphs(separator) + value + glyphs("\n")
        return glyphs(separator) * bool(value) + value

    def _tag(self, item: Item) -> str:
        if item.other_task is None or self.brief:
            return ""
        if self.stage == "shuffle":
            return f"from map {item.other_task}"
        return f"→ reducer {item.other_task}"


def _value_width(value: str) -> float:
    return width(glyphs(value, edges=True), NORMAL, "mono") + 8


def _rest_width(rest: int) -> float:
    return width(f"+{rest:,}", SMALL) + 8 if rest else 0
