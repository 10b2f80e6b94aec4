"""The way that an arrow takes from card to card: straight if it can, else round the others."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from math import hypot
from typing import NamedTuple

import numpy as np

from bayes.drawing.layout import MOST_UNCROSSED
from bayes.drawing.placement import CardSizes, Centre, Lane, Placement
from bayes.drawing.untangling import segments_cross
from bayes.model import Table
from bayes.model.dag import Arrow

HEAD_LENGTH, HEAD_WIDTH = 12, 11
CLEARANCE = 5
BOWS = (0, 45, -45, 85, -85, 130, -130, 190, -190)  # how far an arrow's middle may swing aside
LONGEST_BOWED = 1200
MOST_STRAIGHTENED = 300  # with more arrows than this in layers, all keep to their lanes
ALONG = np.linspace(0, 1, 129)[:, None]


class Rectangle(NamedTuple):
    """A rectangle, by its edges."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def centre(self) -> Centre:
        return Centre((self.left + self.right) / 2, (self.top + self.bottom) / 2)

    def overlaps(self, other: "Rectangle") -> bool:
        """Whether the two have a point in common."""
        across = self.left <= other.right and other.left <= self.right
        return across and self.top <= other.bottom and other.top <= self.bottom

    @classmethod
    def around(cls, boxes: Iterable["Rectangle"], margin: float = 0) -> "Rectangle":
        """The smallest box that holds these, and a margin."""
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        low, high = (min(lefts), min(tops)), (max(rights), max(bottoms))
        return cls(low[0] - margin, low[1] - margin, high[0] + margin, high[1] + margin)


class Diamond(Rectangle):
    """The diamond whose corners are the middles of a rectangle's edges."""

    __slots__ = ()

    def distance(self, points: Table) -> Table:
        """How far out each point is: 0 at the centre, and 1 on the outline."""
        half = ((self.right - self.left) / 2, (self.bottom - self.top) / 2)
        return np.asarray((abs(points - self.centre) / half).sum(axis=-1))


class ArrowShape(NamedTuple):
    """An arrow's line and head as SVG paths, and the box that holds them."""

    line: str
    head: str
    points: tuple[tuple[float, ...], ...]  # along the line, from its tail to the head's tip
    extent: Rectangle
    is_hidden: bool = False  # in part, behind a card that it does not join

    @property
    def headless(self) -> str:
        """The line, carried on to the head's tip."""
        return f"{self.line}L{_pair(self.points[-1])}"

    def crosses(self, other: "ArrowShape") -> bool:
        """Whether the two lines cross."""
        if not self.extent.overlaps(other.extent):
            return False
        mine, theirs = np.array(self.points)[:, None], np.array(other.points)
        return bool(segments_cross(mine[:-1], mine[1:], theirs[:-1], theirs[1:]).any())


def card_boxes(placement: Placement, sizes: CardSizes) -> dict[str, Rectangle]:
    """The rectangle of each card."""
    placed = ((name, *placement.centres[name], *size) for name, size in sizes.items())
    return {n: Rectangle(x - w / 2, y - h / 2, x + w / 2, y + h / 2) for n, x, y, w, h in placed}


def routes(
    arrows: Iterable[Arrow], boxes: Mapping[str, Rectangle], lanes: Mapping[Arrow, Sequence[Lane]]
) -> dict[Arrow, ArrowShape]:
    """A route for each arrow: direct if that is clear, and otherwise along its lanes, if any."""

    def in_lanes(arrow: Arrow) -> ArrowShape:
        return _through(lanes[arrow], boxes[arrow[0]], boxes[arrow[1]])

    if len(lanes) > MOST_STRAIGHTENED:
        return {arrow: in_lanes(arrow) for arrow in arrows}
    listed, edges = list(boxes.values()), np.array(list(boxes.values())).T
    shapes = {}
    for arrow in arrows:
        start, end = (boxes[name] for name in arrow)
        near = Rectangle.around([start, end], max(BOWS))  # only these cards can be in the way
        between = (edges[0] < near.right) & (edges[2] > near.left)
        between &= (edges[1] < near.bottom) & (edges[3] > near.top)
        others = tuple(
            box for at in between.nonzero()[0] if (box := listed[at]) not in (start, end)
        )
        bowed = _best_bow(start, end, others, _bows_towards(lanes[arrow]) if lanes else BOWS)
        shapes[arrow] = in_lanes(arrow) if lanes and bowed.is_hidden else bowed
    if 0 < len(lanes) <= MOST_UNCROSSED:
        return _uncrossed(shapes, {arrow: in_lanes(arrow) for arrow in shapes})
    return shapes


def _bows_towards(lanes: Sequence[Lane]) -> tuple[int, ...]:
    """Slight bows, to the side on which the layers have left room for the arrow."""
    is_left = np.mean([lane.x for lane in lanes]) <= (lanes[0].x + lanes[-1].x) / 2
    return BOWS[:1] + (BOWS[1:5:2] if is_left else BOWS[2:5:2])


def _uncrossed(
    direct: Mapping[Arrow, ArrowShape], in_lanes: Mapping[Arrow, ArrowShape]
) -> dict[Arrow, ArrowShape]:
    """The direct routes, but where two cross and their lanes do not, the longer takes its lanes."""
    shapes = dict(direct)
    longest_first = sorted(shapes, key=lambda a: shapes[a].extent.top - shapes[a].extent.bottom)
    apart = [
        (a, b) for a, b in combinations(longest_first, 2) if not in_lanes[a].crosses(in_lanes[b])
    ]
    while pair := next(((a, b) for a, b in apart if shapes[a].crosses(shapes[b])), None):
        moved = next(arrow for arrow in pair if shapes[arrow] != in_lanes[arrow])
        shapes[moved] = in_lanes[moved]
    return shapes


@lru_cache(maxsize=8192, typed=True)  # when one card moves, most arrows stay as they are
def _best_bow(
    start: Rectangle, end: Rectangle, others: tuple[Rectangle, ...], bows: tuple[int, ...]
) -> ArrowShape:
    """The least bowed curve among those that cross fewest cards."""
    a, b = np.array(start.centre), np.array(end.centre)
    length, obstacles = hypot(*(b - a)) or 1.0, np.array(others).reshape(-1, 4)
    aside = np.array([a[1] - b[1], b[0] - a[0]]) / length
    tried: list[tuple[int, int, Table]] = []
    for bow in bows if length < LONGEST_BOWED else bows[:1]:
        curve = a + (b - a) * ALONG + aside * 4 * bow * ALONG * (1 - ALONG)
        tried.append((int(_inside(curve[::2], obstacles).any(axis=0).sum()), len(tried), curve))
        if not tried[-1][0]:
            break
    crossed, _, curve = min(tried)
    return _clipped(curve, start, end)._replace(is_hidden=crossed > 0)


def _inside(points: Table, boxes: Table, margin: float = CLEARANCE) -> Table:
    """For each point (a row) and each box (a column), whether the box holds the point."""
    x, y, (left, top, right, bottom) = points[:, :1], points[:, 1:], boxes.T
    across = (x > left - margin) & (x < right + margin)
    return np.asarray(across & (y > top - margin) & (y < bottom + margin))


def _clipped(curve: Table, start: Rectangle, end: Rectangle) -> ArrowShape:
    """The part of a parabola that lies between two cards."""
    within = _inside(curve, np.array([start, end]), 0)
    for column, box in enumerate((start, end)):
        if isinstance(box, Diamond):
            within[:, column] = box.distance(curve) < 1
    first = min(int(within[:, 0].argmin()), len(curve) - 2)
    last = max(len(curve) - 1 - int(within[::-1, 1].argmin()), 1)
    tail = _on_edge(curve[first], curve[max(first - 1, 0)], start)
    tip = _on_edge(curve[last], curve[min(last + 1, len(curve) - 1)], end)
    slope = curve[first + 1] - curve[first]
    control = tail + slope * max(last - first + 1, 0) / 2
    heading = curve[last] - curve[last - 1]
    heading = heading / (hypot(*heading) or 1.0)
    if hypot(*(tip - control)) < HEAD_LENGTH:
        control = tail
    line = f"M{_pair(tail)}Q{_pair(control)} {_pair(tip - heading * (HEAD_LENGTH - 1))}"
    points = tuple(map(tuple, np.vstack([tail, curve[first:last:16], tip]).tolist()))
    extent = Rectangle(*curve.min(axis=0), *curve.max(axis=0))
    return ArrowShape(line, _head(tip, heading), points, extent)


def _on_edge(outside: Table, inside: Table, box: Rectangle) -> Table:
    """Where the step from a point outside a box to one inside it meets the edge."""
    if isinstance(box, Diamond):
        far, near = box.distance(outside), box.distance(inside)
        return np.asarray(
            outside + (inside - outside) * np.clip((far - 1) / (far - near or 1), 0, 1)
        )
    step, short = inside - outside, np.clip(outside, box[:2], box[2:]) - outside
    share = np.divide(short, step, out=np.zeros(2), where=step != 0).max()
    return np.asarray(outside + step * np.clip(share, 0, 1))


def _through(lanes: Sequence[Lane], start: Rectangle, end: Rectangle) -> ArrowShape:
    """Curves between the layers and straight lines through them, so that no card is crossed."""
    reach = 0 if isinstance(end, Diamond) else (end.right - end.left) / 2 - HEAD_WIDTH
    x = lanes[-1].x + float(np.clip((lanes[-2].x - lanes[-1].x) / 4, -reach, reach))
    lanes = [*lanes[:-1], Lane(x, lanes[-1].top - HEAD_LENGTH, end.top)]
    line = f"M{lanes[0].x:.1f} {start.bottom:.1f}"
    for upper, lower in pairwise(lanes):
        middle = (upper.bottom + lower.top) / 2
        bend = [(upper.x, middle), (lower.x, middle), (lower.x, lower.top)]
        line += f"V{upper.bottom:.1f}C{' '.join(map(_pair, bend))}"
    extent = Rectangle.around(Rectangle(lane.x, start.bottom, lane.x, end.top) for lane in lanes)
    head = _head(np.array([x, end.top]), np.array([0.0, 1.0]))
    corners = [(lane.x, y) for lane in lanes for y in (lane.top, lane.bottom)]
    points = ((lanes[0].x, start.bottom), *corners[1:])
    return ArrowShape(f"{line}V{end.top - HEAD_LENGTH + 1:.1f}", head, points, extent)


def _head(tip: Table, heading: Table) -> str:
    base, across = tip - heading * HEAD_LENGTH, heading[::-1] * (-1, 1) * HEAD_WIDTH / 2
    return f"M{_pair(tip)}L{_pair(base + across)}L{_pair(base - across)}z"


def _pair(point: Iterable[float]) -> str:
    return "{:.1f} {:.1f}".format(*point)
