"""Where to draw each variable: in layers, so that every arrow points down and few cross."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, combinations, pairwise
from math import fsum
from random import Random
from typing import NamedTuple, TypeAlias

from bayes.model import NetworkData
from bayes.model.dag import Arrow, Dag

GAP = 18.0
SWEEPS = 8
MOST_UNCROSSED = 30  # arrows; in a larger picture, one crossing less is not worth the wait
RESTART_BUDGET = 400  # the number of restarts, times the number of arrows
MOST_BENDS = 50_000  # past this many, long arrows are drawn straight

Vertex: TypeAlias = str | tuple[Arrow, int]
"""What takes up room in a layer: a variable, or a dummy vertex where an arrow passes through."""

Adjacency: TypeAlias = Mapping[Vertex, Sequence[Vertex]]


class Site(NamedTuple):
    """The middle of a vertex."""

    x: float
    layer: int


@dataclass(frozen=True)
class GraphLayout:
    """Each variable's place, and the places that each arrow joins, from parent to child."""

    places: dict[str, Site]
    routes: list[list[Site]]

    @cached_property
    def crossings(self) -> int:
        """How often two arrows change places between one layer and the next."""
        pairs = combinations((step for route in self.routes for step in pairwise(route)), 2)
        return sum(a.layer == c.layer and (a.x - c.x) * (b.x - d.x) < 0 for (a, b), (c, d) in pairs)


def arrows_of(graph: Dag) -> list[Arrow]:
    """Each (parent, child)."""
    return [(parent, name) for name, parents in graph.parents.items() for parent in parents]


def lay_out(network: NetworkData, widths: Mapping[str, float]) -> GraphLayout:
    """A layout in layers. While a small graph's arrows cross, it is tried from random starts."""
    level, arrows = _levels(network), len(arrows_of(network))
    best = _sugiyama(network, level, widths)
    rng = Random(0)  # the same network always gets the same picture
    restarts = RESTART_BUDGET // arrows if 0 < arrows <= MOST_UNCROSSED else 0
    for restart in range(restarts):
        if not best.crossings:
            break
        # Other orders come first, since other layers can make the picture taller.
        start = level if restart < restarts / 4 else _lowered(network, level, rng)
        best = min(best, _sugiyama(network, start, widths, rng), key=lambda one: one.crossings)
    return best


def _sugiyama(
    network: NetworkData,
    level: Mapping[str, int],
    widths: Mapping[str, float],
    rng: Random | None = None,
) -> GraphLayout:
    """Sugiyama's method: given the layers, order each one, then draw neighbours together."""
    routes = _routes(network, level)
    layers: list[list[Vertex]] = [[] for _ in range(max(level.values(), default=-1) + 1)]
    for name in network.variables:
        layers[level[name]].append(name)
    above: dict[Vertex, list[Vertex]] = defaultdict(list)
    below: dict[Vertex, list[Vertex]] = defaultdict(list)
    for route in routes:
        for upper, lower in pairwise(route):
            above[lower].append(upper)
            below[upper].append(lower)
            if not isinstance(lower, str):
                layers[lower[1]].append(lower)
    if rng:
        layers = [rng.sample(layer, len(layer)) for layer in layers]
    x = _arranged(layers, above, below, widths)
    place = {v: Site(x[v], at) for at, layer in enumerate(layers) for v in layer}
    paths = [[place[vertex] for vertex in route] for route in routes]
    return GraphLayout({name: place[name] for name in network.variables}, paths)


def _levels(network: NetworkData) -> dict[str, int]:
    """Each variable below its parents; one with more children than parents, just above them."""
    level: dict[str, int] = {}
    for name in network.order:
        level[name] = 1 + max((level[parent] for parent in network.parents[name]), default=-1)
    for name in reversed(network.order):
        if len(network.children[name]) > len(network.parents[name]):
            level[name] = min(level[child] for child in network.children[name]) - 1
    return level


def _lowered(network: NetworkData, level: Mapping[str, int], rng: Random) -> dict[str, int]:
    """The levels with one variable a layer lower, and as many of its descendants as must follow."""
    lowered = dict(level)
    lowered[rng.choice(network.order)] += 1
    for name in network.order:
        lowered[name] = max([lowered[name], *(lowered[p] + 1 for p in network.parents[name])])
    used = sorted(set(lowered.values()))
    return {name: used.index(at) for name, at in lowered.items()}


def _routes(network: NetworkData, level: Mapping[str, int]) -> list[list[Vertex]]:
    arrows = arrows_of(network)
    if sum(level[child] - level[parent] - 1 for parent, child in arrows) > MOST_BENDS:
        return [list(arrow) for arrow in arrows]
    return [[a, *(((a, b), at) for at in range(level[a] + 1, level[b])), b] for a, b in arrows]


def _arranged(
    layers: list[list[Vertex]], above: Adjacency, below: Adjacency, widths: Mapping[str, float]
) -> dict[Vertex, float]:
    """The barycentre heuristic: sweeps that move each vertex to the mean of its neighbours."""
    x: dict[Vertex, float] = {}
    for layer in layers:
        x |= _spaced(layer, dict.fromkeys(layer, 0.0), widths)
    both = {vertex: [*above[vertex], *below[vertex]] for vertex in x}
    ordering = [(layers, above), (layers[::-1], below)] * SWEEPS
    settling = [(layers, both), (layers[::-1], both)] * (SWEEPS // 2)
    for sequence, links in [*ordering, *settling]:
        for layer in sequence:
            near = {vertex: links[vertex] or [vertex] for vertex in layer}
            wanted = {v: fsum(map(x.__getitem__, near[v])) / len(near[v]) for v in layer}
            layer.sort(key=wanted.__getitem__)
            x |= _spaced(layer, wanted, widths)
    return x


def _spaced(
    layer: Sequence[Vertex], wanted: Mapping[Vertex, float], widths: Mapping[str, float]
) -> dict[Vertex, float]:
    """The places nearest to those wanted that keep the order and leave room between the vertices.

    Vertices that would overlap are pushed together into a run, which sits at their mean.
    """
    room = [widths[vertex] + GAP if isinstance(vertex, str) else GAP for vertex in layer]
    offsets = [end - width / 2 for end, width in zip(accumulate(room), room, strict=True)]
    runs: list[tuple[float, int]] = []  # the sum of the wanted shifts, and their number
    for vertex, offset in zip(layer, offsets, strict=True):
        total, count = wanted[vertex] - offset, 1
        while runs and runs[-1][0] / runs[-1][1] > total / count:
            earlier_total, earlier_count = runs.pop()
            total, count = total + earlier_total, count + earlier_count
        runs.append((total, count))
    shifts = [total / count for total, count in runs for _ in range(count)]
    return {s: offset + shift for s, offset, shift in zip(layer, offsets, shifts, strict=True)}
