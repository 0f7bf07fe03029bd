"""Who did what, and who holds what: a row for each host, with its attempts and its blocks."""

from collections.abc import Collection, Sequence
from itertools import count
from typing import Protocol

from mrteach.result import Attempt, counted
from mrteach.views import palette
from mrteach.views.scene import SMALL, Box, Line, Scene
from mrteach.views.text import number, size_in_bytes, width

ROW = 40
MOST_BLOCKS = 16
MOST_ATTEMPTS = 500
FILLS = {"map": "split0", "reduce": "split1"}


class StoredBlock(Protocol):
    @property
    def length(self) -> int: ...
    @property
    def hosts(self) -> Sequence[str]: ...


def block_chart(
    blocks: Sequence[StoredBlock], hosts: Collection[str], dead: Collection[str]
) -> Scene:
    """The file lies along the top. Under each block are its replicas, on the hosts' rows."""
    scene, shown = Scene(), blocks[:MOST_BLOCKS]
    step = min(130, 900 / max(1, len(shown)))
    everyone = sorted({*hosts, *dead, *(host for block in blocks for host in block.hosts)})
    scene.text(-20, 16, "the file", font="bold", align=1)
    for place, block in enumerate(shown):
        _draw_block(scene, place, place * step, 0, step - 6)
        size = size_in_bytes(block.length)
        if width(size, SMALL) >= step - 6 and block.length >= 1024:
            size = f"{number(block.length / 1024)} KiB"
        if width(size, SMALL) < step - 6:
            scene.text((place + 0.5) * step - 3, 46, size, SMALL, "muted", align=0.5)
    y = 68.0
    for host in everyone:
        _draw_host(scene, host, y, ROW + 8, len(shown) * step + 10, host in dead)
        for place, block in enumerate(shown):
            if host in block.hosts:
                _draw_block(scene, place, place * step, y + 8, step - 6, host in dead)
        y += ROW + 14
    scene.text(-20, y + 12, "live replicas", SMALL, "muted", align=1)
    for place, block in enumerate(shown):
        live = len(set(block.hosts) - set(dead))
        label, colour = (str(live), "ink") if live else ("lost", "alarm")
        scene.text((place + 0.5) * step - 3, y + 12, label, colour=colour, font="bold", align=0.5)
    if len(blocks) > len(shown):
        scene.text(
            len(shown) * step + 6, 16, f"+ {len(blocks) - len(shown):,} more", SMALL, "muted"
        )
    return scene


def timeline_chart(attempts: Sequence[Attempt], blocks: Sequence[StoredBlock] = ()) -> Scene:
    scene = Scene()
    started = sorted(
        (attempt for attempt in attempts if attempt.start), key=lambda attempt: attempt.start
    )
    shown = started[:MOST_ATTEMPTS]
    if not shown:
        scene.text(0, 0, "No task ran.")
        return scene
    began = shown[0].start
    span = max(0.001, max(attempt.end for attempt in shown) - began)
    scale, unit = (1000, "milliseconds") if span < 2 else (1, "seconds")
    held = blocks[:MOST_BLOCKS]
    left = len(held) * 30 + 24 * bool(held)
    wide = max(620, 940 - left)

    def at(time: float) -> float:
        return left + wide * max(0, time - began) / span

    y, bars = 0.0, []
    step = ROW + 24 * (len({attempt.host for attempt in shown}) == 1 and len(_slots(shown)) <= 4)
    for host in sorted(
        {attempt.host for attempt in shown} | {host for block in held for host in block.hosts}
    ):
        slots = _slots([attempt for attempt in shown if attempt.host == host])
        high = max(1, len(slots)) * step + 8
        _draw_host(scene, host, y, high, left + wide + 16)
        for place, block in enumerate(held):
            if host in block.hosts:
                _draw_block(scene, place, place * 30, y + high / 2 - 16, 27)
        bars += [(placed, y + 7 + row * step) for row, slot in enumerate(slots) for placed in slot]
        y += high + 6
    for value in _ticks(span * scale):
        x = at(began + value / scale)
        scene.add(Line([(x, 0), (x, y)], "edge", 1))
        scene.text(x, y + 14, f"{value:,g}", SMALL, "muted", align=0.5)
    scene.text(
        left + wide / 2, y + 40, f"{unit} since the first task started", SMALL, "muted", align=0.5
    )
    if held:
        scene.text(left - 27, -18, "its blocks", SMALL, "muted", align=1)
    for attempt, top in bars:
        start, end = at(attempt.start), at(attempt.end)
        _draw_attempt(scene, attempt, start, top, end - start, step - 6)
    _draw_legend(scene, left, shown, len(started) - len(shown))
    return scene


def retries(attempts: Sequence[Attempt]) -> str:
    lost = [attempt for attempt in attempts if attempt.state in ("killed", "failed")]
    if not lost:
        return "Every task succeeded at its first attempt."
    if len(lost) > 1:
        return f"{len(lost):,} attempts were killed or failed. Only those that succeeded count."
    how = "was killed" if lost[0].state == "killed" else "failed"
    return f"An attempt at {lost[0].name} {how}. Another did its work from the start."


def _ticks(end: float) -> list[float]:
    """Round numbers from 0 to `end`, and at most seven."""
    steps = (digit * 10**power for power in count(-1) for digit in (1, 2, 5))
    step = next(step for step in steps if end / step < 7)
    return [step * tick for tick in range(int(end / step) + 1)]


def _slots(attempts: list[Attempt]) -> list[list[Attempt]]:
    """Attempts that ran at the same time get rows of their own. A retry keeps to its row."""
    slots: list[list[Attempt]] = []
    for attempt in attempts:
        free = [slot for slot in slots if slot[-1].end <= attempt.start]
        same = [
            slot for slot in free if (slot[-1].kind, slot[-1].task) == (attempt.kind, attempt.task)
        ]
        if free:
            (same or free)[0].append(attempt)
        else:
            slots.append([attempt])
    return slots


def _draw_host(
    scene: Scene, host: str, y: float, high: float, wide: float, dead: bool = False
) -> None:
    fill, stroke = (None, "alarm") if dead else ("panel", None)
    scene.add(Box(-8, y, wide, high, fill, stroke, radius=8, dashed=dead))
    label, colour = (f"✕ {host} (down)", "alarm") if dead else (host or "no host", "ink")
    scene.text(-20, y + high / 2, label, colour=colour, font="bold", align=1, most=240)


def _draw_block(
    scene: Scene, place: int, x: float, y: float, wide: float, lost: bool = False
) -> None:
    fill, ink = (None, "faint") if lost else palette.key_colours(place)
    scene.add(Box(x, y, wide, 32, fill, "faint" if lost else palette.hue(place), dashed=lost))
    label = f"block {place}" if wide > 86 else str(place)
    scene.text(x + wide / 2, y + 16, label, SMALL, ink, "bold", 0.5)


def _draw_attempt(
    scene: Scene, attempt: Attempt, x: float, y: float, wide: float, high: float
) -> None:
    kind, task, lost = attempt.kind, attempt.task, attempt.state != "succeeded"
    mark = "✕ " if lost else "↻ " * bool(attempt.number)
    detail = (
        f" {attempt.state}" if lost else f", attempt {attempt.number + 1}" * bool(attempt.number)
    )
    labels = [f"{mark}{kind} {task}{detail}", f"{mark}{kind} {task}", f"{mark}{kind[0]}{task}"]
    wide = max(2, wide - 2)
    with scene.part(task=attempt.name):
        scene.add(_bar(kind, lost, x, y, wide, high))
        for label in [*labels, mark.strip() or str(task)]:
            if width(label, SMALL + 1, "bold") < wide - 6:
                colour = "alarm" if lost else "ink"
                scene.text(x + wide / 2, y + high / 2, label, SMALL + 1, colour, "bold", 0.5)
                break


def _bar(kind: str, lost: bool, x: float, y: float, wide: float, high: float) -> Box:
    if lost:
        return Box(x, y, wide, high, "paper", "alarm", weight=2, dashed=True)
    return Box(x, y, wide, high, FILLS[kind], "faint", radius=12 if kind == "reduce" else 3)


def _draw_legend(scene: Scene, x: float, attempts: Sequence[Attempt], more: int) -> None:
    entries = [
        (kind, False, kind) for kind in FILLS if any(attempt.kind == kind for attempt in attempts)
    ]
    if any(attempt.state != "succeeded" for attempt in attempts):
        entries.append(("map", True, "✕ killed or failed"))
    for kind, lost, label in entries:
        scene.add(_bar(kind, lost, x, -28, 30, 20))
        x += 60 + scene.text(x + 37, -18, label, SMALL, "muted")
    notes = ["↻ another attempt"] * any(attempt.number for attempt in attempts)
    notes += [f"+ {counted(more, 'later attempt')}"] * bool(more)
    scene.text(x, -18, "    ".join(notes), SMALL, "muted")
