"""Local search that moves boxes, one at a time, to where their arrows are easiest to follow."""

from collections.abc import Sequence

import numpy as np

from bayes.model import Table

SWEEPS, CANDIDATES = 16, 80
REACHES = (15, 60, 200)  # how far a candidate place may lie from the box, or from its neighbours
# Costs, in the unit of an arrow's length squared.
UNIT = 220.0
THROUGH_A_BOX, CROSSING, POINTING_UP = 8.0, 1.5, 0.8


def untangled(
    points: Table, extents: Table, arrows: Sequence[tuple[int, int]], gap: float
) -> Table:
    """Better places within the same frame. No box comes closer to another than the gap."""
    points, ends = points.copy(), np.array(arrows, int).reshape(-1, 2)
    low, high = (points - extents / 2).min(axis=0), (points + extents / 2).max(axis=0)
    rng = np.random.default_rng(0)  # the same network always gets the same picture
    for box in np.tile(np.arange(len(points)), SWEEPS):
        others = np.arange(len(points)) != box
        family = np.append(ends[(ends == box).any(axis=1)], box)
        around = points[rng.choice(family, CANDIDATES)]
        places = around + rng.normal(size=around.shape) * rng.choice(REACHES, (CANDIDATES, 1))
        places = np.clip(places, low + extents[box] / 2, high - extents[box] / 2)
        needed = (extents[others] + extents[box]) / 2 + gap
        free = (abs(places[:, None] - points[others]) >= needed).any(axis=2).all(axis=1)
        places = np.vstack([points[box], places[free]])
        points[box] = places[_costs(box, places, points, extents, ends).argmin()]
    return points


def _costs(box: int, places: Table, points: Table, extents: Table, ends: Table) -> Table:
    """For each place, the cost of what would involve the box if it stood there."""
    mine = (ends == box).any(axis=1)
    tails, heads = points[ends[~mine].T]
    here, boxes = places[:, None], np.arange(len(points))
    costs = THROUGH_A_BOX * _meets(tails, heads, here, extents[box]).sum(axis=1)
    for parent, child in ends[mine]:
        other = parent if child == box else child
        rest = (boxes != box) & (boxes != other)
        there, step = points[other], (points[other] - places) / UNIT
        costs += (step**2).sum(axis=1)
        costs += POINTING_UP * (step[:, 1] * (1 if parent == box else -1) < 0)
        costs += THROUGH_A_BOX * _meets(here, there, points[rest], extents[rest]).sum(axis=1)
        costs += CROSSING * segments_cross(here, there, tails, heads).sum(axis=1)
    return np.asarray(costs)


def segments_cross(start: Table, end: Table, tail: Table, head: Table) -> Table:
    """Whether two segments cross: each has its ends on opposite sides of the other's line."""
    parted = _side(start, end, tail) * _side(start, end, head) < 0
    return np.asarray(parted & (_side(tail, head, start) * _side(tail, head, end) < 0))


def _side(start: Table, end: Table, point: Table) -> Table:
    """The cross product whose sign says on which side of a line a point lies."""
    along, out = end - start, point - start
    return along[..., 0] * out[..., 1] - along[..., 1] * out[..., 0]


def _meets(start: Table, end: Table, centre: Table, extent: Table) -> Table:
    """Whether a segment meets a box: no axis, nor the segment's own line, separates them."""
    span, half = abs(end - start), extent / 2 + 6
    overlap = (abs((start + end) / 2 - centre) < half + span / 2).all(axis=-1)
    return np.asarray(
        overlap & (abs(_side(start, end, centre)) < (half[..., ::-1] * span).sum(axis=-1))
    )
