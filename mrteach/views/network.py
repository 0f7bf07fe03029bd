"""A small graph. Places depend on its edges alone, so they stay put from one round to the next."""

import math
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from mrteach.errors import MrteachError
from mrteach.views.scene import NORMAL, Box, Line, Point, Scene
from mrteach.views.text import width

MOST_NODES = 40
SPACING = 150  # Between neighbours.
LOOP = -math.pi / 4  # Where an edge from a node to itself lies.


def network(
    nodes: Sequence[str],
    edges: Collection[tuple[str, str]],
    sizes: Mapping[str, float],
    labels: Mapping[str, str],
    lit: Collection[str],
) -> Scene:
    if not 0 < len(nodes) <= MOST_NODES:
        raise MrteachError(f"A graph to draw needs 1 to {MOST_NODES} nodes, not {len(nodes):,}.")
    scene, places = Scene(), _places(nodes, edges)
    largest = max(sizes.values(), default=0) or 1
    radii = {
        node: max(9, 46 * math.sqrt(max(0, sizes.get(node, 0)) / largest)) if sizes else 28
        for node in nodes
    }
    both_ways = all((end, start) in edges for start, end in edges)
    for start, end in sorted(edges):
        (x, y), radius = places[start], radii[start]
        if start == end:
            scene.add(
                Box(x + radius * 0.7 - 12, y - radius * 0.7 - 22, 34, 34, None, "faint", 17, 2)
            )
        elif both_ways:
            scene.add(Line([places[start], places[end]], "faint", 2))
        else:
            aside = 6 * ((end, start) in edges)
            tail = _towards(places[start], places[end], radius + 2, aside)
            scene.arrow(
                tail, _towards(places[end], places[start], radii[end] + 4, -aside), weight=2
            )
    for node, (x, y) in places.items():
        radius = radii[node]
        fill, stroke, weight = ("hue1", "ink", 3.5) if node in lit else ("pale0", "hue0", 2)
        scene.add(Box(x - radius, y - radius, 2 * radius, 2 * radius, fill, stroke, radius, weight))
        inside = width(node, NORMAL, "bold") < 2 * radius - 4
        if inside:
            scene.text(x, y, node, NORMAL, "black", "bold", 0.5)
        if label := ": ".join(filter(None, ["" if inside else node, labels.get(node)])):
            ends = [places[a if b == node else b] for a, b in edges if node in (a, b)]
            _draw_label(scene, label, (x, y), radius, ends)
    return scene


def _draw_label(scene: Scene, label: str, at: Point, radius: float, ends: list[Point]) -> None:
    """On the side that is farthest from the node's edges; of equally good ones, below."""
    taken = [math.atan2(y - at[1], x - at[0]) if (x, y) != at else LOOP for x, y in ends]

    def clearance(angle: float) -> float:
        return min([1.0, *(abs(math.remainder(angle - other, math.tau)) for other in taken)])

    angle = max((math.pi / 4 * eighth for eighth in (2, 6, 0, 4, 1, 3, 5, 7)), key=clearance)
    wide = min(width(label, NORMAL), SPACING - 20)
    dx, dy = math.cos(angle), math.sin(angle)
    x = at[0] + dx * (radius + 3) + round(dx) * (wide / 2 + 4)
    y = at[1] + dy * (radius + 3) + round(dy) * 13
    scene.add(Box(x - wide / 2 - 4, y - 12, wide + 8, 24, "paper"))
    scene.text(x, y, label, colour="accent", align=0.5, most=wide)


def _towards(start: Point, end: Point, distance: float, aside: float) -> Point:
    dx, dy = ((b - a) / math.dist(start, end) for a, b in zip(start, end, strict=True))
    return start[0] + dx * distance - dy * aside, start[1] + dy * distance + dx * aside


def _places(nodes: Sequence[str], edges: Collection[tuple[str, str]]) -> dict[str, Point]:
    """Make distances on the page match those along the edges, by stress majorization."""
    count, index = len(nodes), {node: number for number, node in enumerate(nodes)}
    if count == 1:
        return {nodes[0]: (0, 0)}
    hops = np.full((count, count), np.inf)
    for start, end in edges:
        hops[index[start], index[end]] = hops[index[end], index[start]] = 1
    np.fill_diagonal(hops, 0)
    for via in range(count):
        hops = np.minimum(hops, hops[:, via, None] + hops[via])
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() / 2 + 1
    weights = 1 / (hops + np.eye(count)) ** 2 - np.eye(count)

    points = np.random.default_rng(0).normal(size=(12, count, 2))  # Twelve tries at once.
    for _ in range(150):
        apart = points[:, :, None] - points[:, None]
        lengths = np.linalg.norm(apart, axis=3) + 1e-9
        wanted = points[:, None] + apart * (hops / lengths)[..., None]
        points = (points + (weights[..., None] * wanted).sum(2) / weights.sum(1)[:, None]) / 2
    best = (weights * (lengths - hops) ** 2).sum((1, 2)).round(3).argmin()
    centred = points[best] - points[best].mean(0)
    turned = centred @ np.linalg.svd(centred)[2].T  # Longest from left to right,
    turned *= np.where(turned[0] > 0, -1, 1)  # with the first node on the left.
    closest = (lengths[best] + np.eye(count)).min()
    turned *= SPACING * max(1, min(0.8 / closest, 2)) * np.array([1.2, 0.95])
    return {node: (float(x), float(y)) for node, (x, y) in zip(nodes, turned, strict=True)}
