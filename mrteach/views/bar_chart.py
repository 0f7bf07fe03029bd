"""Bars as a scene, not on matplotlib's axes: the explorer draws them in a browser too."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mrteach.views import palette
from mrteach.views.scene import NORMAL, SMALL, Box, Line, Scene
from mrteach.views.text import glyphs, number, width

MOST_BARS = 30
Series = Mapping[str, Sequence[float]]


class Bar(NamedTuple):
    label: str
    value: float
    colour: str = "hue0"
    note: str = ""
    unit: str = ""
    apart: bool = False  # From the bar above it.


def draw_bars(
    scene: Scene, bars: Sequence[Bar], left: float = 0, top: float = 0, wide: float = 520
) -> float:
    """Bars start at `left`, with their labels before it. Returns where they end below."""
    shown = bars[:MOST_BARS]
    values = [0, *(bar.value for bar in shown if math.isfinite(bar.value))]
    scale = wide / ((max(values) - min(values)) or 1)
    zero, row = left - min(values) * scale, 36 if len(shown) <= 10 else 27
    y = top - row
    for place, bar in enumerate(shown):
        y += row + 14 * (bar.apart and place > 0)
        length = bar.value * scale if math.isfinite(bar.value) else 0
        scene.text(left - 12, y + row / 2, glyphs(bar.label, edges=True), align=1, most=300)
        if length:
            scene.add(
                Box(
                    min(zero, zero + length),
                    y + 3,
                    max(abs(length), 1.5),
                    row - 6,
                    bar.colour,
                    radius=3,
                )
            )
        x = max(zero, zero + length) + 8
        x += scene.text(x, y + row / 2, f"{number(bar.value)} {bar.unit}".strip(), font="bold")
        scene.text(x + 8, y + row / 2, bar.note, SMALL, "muted", most=300)
    bottom = y + row
    scene.add(Line([(zero, top), (zero, bottom)], "faint"))
    if len(bars) > len(shown):
        scene.text(left, bottom + 14, f"+ {len(bars) - len(shown):,} more", SMALL, "muted")
    return bottom


def bar_chart(labels: Sequence[str], series: Series, unit: str) -> Scene:
    """With several series, each bar says which it belongs to."""
    several = len(series) > 1
    shown = labels[: max(1, MOST_BARS // len(series))]
    bars = [
        Bar(
            "" if turn else label,
            values[row],
            palette.hue(turn),
            name * several,
            unit,
            several and not turn,
        )
        for row, label in enumerate(shown)
        for turn, (name, values) in enumerate(series.items())
    ]
    scene = Scene()
    bottom = draw_bars(scene, bars)
    if len(labels) > len(shown):
        scene.text(0, bottom + 14, f"+ {len(labels) - len(shown):,} more", SMALL, "muted")
    return scene


def widest(labels: Sequence[str]) -> float:
    return min(300, max((width(glyphs(label, edges=True), NORMAL) for label in labels), default=0))
