"""Arranging boxes without layers. Points and extents are arrays with a row (x, y) for each box."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bayes.drawing.untangling import untangled
from bayes.model import Table

LEAST_GAP = 8.0
ARROW_GAP = 34.0  # leaves room for an arrow between two boxes
MOST_SPREAD = 4.0
MOST_UNTANGLED = 130  # arrows; with more, it takes seconds and gains little
STRESS_ROUNDS, NUDGES, SQUEEZES = 60, 12, 20


def stress_layout(arrows: Sequence[tuple[int, int]], extents: Table, aspect: float) -> Table:
    """Points whose distances are like those in the graph, filling a rectangle of this aspect."""
    points = _least_stress(_graph_distances(arrows, len(extents)))
    points -= points.mean(axis=0)
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T  # the long way is across
    if sum(points[child, 1] - points[parent, 1] for parent, child in arrows) < 0:
        points[:, 1] *= -1
    # Most of the way to their ranks, the points are spread more evenly and keep their order.
    ranks = points.argsort(axis=0).argsort(axis=0) / len(points)
    points = 0.8 * ranks + 0.2 * (points - points.min(axis=0)) / (np.ptp(points, axis=0) + 1e-9)
    area = 1.25 * (extents + ARROW_GAP).prod(axis=1).sum()
    frame = np.sqrt([area * aspect, area / aspect]) - extents.mean(axis=0)
    points *= frame
    for _ in range(SQUEEZES):  # boxes that are pushed out of the frame go back into its gaps
        points = np.clip(_nudged(points, extents, ARROW_GAP), 0, frame)
    points = separated(points, extents, ARROW_GAP)
    return (
        untangled(points, extents, arrows, ARROW_GAP) if len(arrows) <= MOST_UNTANGLED else points
    )


def _graph_distances(arrows: Sequence[tuple[int, int]], count: int) -> Table:
    """The arrows on a shortest path between each two nodes, by the Floyd-Warshall algorithm."""
    lengths = np.full((count, count), count, np.int16)  # no path is that long
    np.fill_diagonal(lengths, 0)
    for parent, child in arrows:
        lengths[parent, child] = lengths[child, parent] = 1
    for via in range(count):
        np.minimum(lengths, lengths[via] + lengths[via][:, None], out=lengths)
    joined = lengths < count
    return np.where(joined, lengths, float(lengths[joined].max()) / 2 + 2).astype(float)


def _least_stress(distances: Table) -> Table:
    """Stress majorisation, from classical scaling: minimise Σ (|xᵢ - xⱼ| - dᵢⱼ)² / dᵢⱼ²."""
    count, squares = len(distances), distances**2
    centred = squares.mean(axis=0) + squares.mean(axis=1)[:, None] - squares - squares.mean()
    values, vectors = np.linalg.eigh(centred / 2)
    points = np.random.default_rng(0).normal(0, 0.05, (count, 2))  # parts nodes that are alike
    points += vectors[:, -2:] * np.sqrt(abs(values[-2:]))
    weights = (1 - np.eye(count)) / (squares + np.eye(count))
    inverse = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / count)
    wanted = (weights * distances).astype(np.float32)  # enough for a picture, and quicker
    for _ in range(STRESS_ROUNDS):
        x, y = (single := points.astype(np.float32)).T.copy()
        pulls = wanted / np.sqrt((x - x[:, None]) ** 2 + (y - y[:, None]) ** 2 + 1e-9)
        points = inverse @ (pulls.sum(axis=1)[:, None] * single - pulls @ single)
    return points


def spread(points: Table, extents: Table) -> Table:
    """The points scaled up until most boxes are apart: other programs draw smaller nodes."""
    first, second = _near_pairs(points, extents, LEAST_GAP / 2)
    if not len(first):
        return points
    needed = (extents[first] + extents[second]) / 2 + ARROW_GAP
    factors = (needed / np.maximum(abs(points[first] - points[second]), 1e-9)).min(axis=1)
    by_box = np.ones(len(points))
    for boxes in (first, second):
        np.maximum.at(by_box, boxes, np.where(factors > 2 * MOST_SPREAD, 1, factors))
    return points * min(MOST_SPREAD, float(np.quantile(by_box, 0.75)))


def separated(points: Table, extents: Table, gap: float = LEAST_GAP) -> Table:
    """The points moved until no boxes overlap."""
    rounds = 0
    while len(_near_pairs(points, extents, gap / 2)[0]):
        points = _nudged(points, extents, gap)
        if (rounds := rounds + 1) > 4:  # a crowd that nudging does not clear needs more room
            points += (points - points.mean(axis=0)) * 0.01 * (rounds - 4)
    return points


def _nudged(points: Table, extents: Table, gap: float) -> Table:
    """Each pair of boxes that is closer than the gap, pushed apart the shorter way."""
    points = points.copy()
    first, second = _near_pairs(points, extents, gap + ARROW_GAP)
    needed = (extents[first] + extents[second]) / 2 + gap
    turn = first + 2.4 * second  # boxes at the very same point part in some direction
    for _ in range(NUDGES):
        apart = points[first] - points[second] + 1e-3 * np.c_[np.cos(turn), np.sin(turn)]
        overlap = np.maximum(needed - abs(apart), 0)
        shorter = np.eye(2)[(overlap / needed).argmin(axis=1)]
        push = 0.5 * np.sign(apart) * overlap * shorter
        np.add.at(points, first, push)
        np.add.at(points, second, -push)
    return points


def _near_pairs(points: Table, extents: Table, gap: float) -> tuple[NDArray[np.intp], ...]:
    """The pairs of boxes that are closer than the gap, found by a sweep from left to right."""
    order = np.argsort(points[:, 0] - extents[:, 0] / 2)
    lefts, rights = ((points + side * extents / 2)[order, 0] for side in (-1, 1))
    counts = np.searchsorted(lefts, rights + gap) - np.arange(1, len(order) + 1)
    at = np.repeat(np.arange(len(order)), counts)
    later = at + 1 + np.arange(len(at)) - np.repeat(counts.cumsum() - counts, counts)
    first, second = order[at], order[later]
    room = abs(points[first, 1] - points[second, 1]) - (extents[first, 1] + extents[second, 1]) / 2
    return first[room < gap], second[room < gap]
