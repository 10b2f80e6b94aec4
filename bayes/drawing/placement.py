"""Where each card goes: where the file says, else in layers, else packed to fit a screen."""

from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple, TypeAlias

import numpy as np

from bayes.drawing.layout import arrows_of, lay_out
from bayes.drawing.packing import separated, spread, stress_layout
from bayes.model import NetworkData
from bayes.model.dag import Arrow
from bayes.model.positions import all_positions, given_positions

LAYER_GAP, SIDE_GAP = 48, 16
SCREEN = (1600, 1000)  # layers that need more room than this are hard to read on one screen
MOST_PACKED = 1000  # packing takes time and memory in the square of the number of nodes


class Centre(NamedTuple):
    """The middle of a card: x grows to the right, and y downwards."""

    x: float
    y: float


class CardSize(NamedTuple):
    """The extent of a card."""

    width: float
    height: float


class Lane(NamedTuple):
    """Where an arrow runs straight down through a layer."""

    x: float
    top: float
    bottom: float


CardSizes: TypeAlias = Mapping[str, CardSize]


class Placement(NamedTuple):
    """The middle of each card and, if they are in layers, a free way for each arrow."""

    centres: Mapping[str, Centre]
    lanes: Mapping[Arrow, tuple[Lane, ...]] = {}


def place(network: NetworkData, sizes: CardSizes, *, may_pack: bool) -> Placement:
    """The network's own positions if it has any. Else layers, unless packing is far smaller."""
    if given := at_own_positions(network, sizes):
        return given
    layers = in_layers(network, sizes)
    if may_pack and _screens(layers, sizes) > 1 and len(sizes) <= MOST_PACKED:
        compact = packed(network, sizes)
        return compact if _screens(compact, sizes) < 0.85 * _screens(layers, sizes) else layers
    return layers


def at_own_positions(network: NetworkData, sizes: CardSizes) -> Placement | None:
    """Where the metadata puts the nodes, unless most of them have no position of their own."""
    if 2 * len(set(given_positions(network).values())) <= len(sizes):
        return None
    return with_room({name: Centre(*at) for name, at in all_positions(network).items()}, sizes)


def in_layers(network: NetworkData, sizes: CardSizes) -> Placement:
    """Causes above effects."""
    layout = lay_out(network, {name: size.width + SIDE_GAP for name, size in sizes.items()})
    places, routes = layout.places, layout.routes
    heights = [0.0] * (1 + max(site.layer for site in places.values()))
    for name, site in places.items():
        heights[site.layer] = max(heights[site.layer], sizes[name].height)
    tops = [0.0, *accumulate(height + LAYER_GAP for height in heights)]
    centres = {n: Centre(x, tops[layer] + heights[layer] / 2) for n, (x, layer) in places.items()}
    at = {site: name for name, site in places.items()}
    lanes = {
        (at[route[0]], at[route[-1]]): tuple(
            Lane(x, tops[layer], tops[layer] + heights[layer]) for x, layer in route
        )
        for route in routes
    }
    return Placement(centres, lanes)


def packed(network: NetworkData, sizes: CardSizes) -> Placement:
    """Neighbours near each other, in the shape of a screen."""
    number = {name: at for at, name in enumerate(sizes)}
    arrows = [(number[parent], number[child]) for parent, child in arrows_of(network)]
    extents = np.array([*sizes.values()], float)
    return _named(sizes, stress_layout(arrows, extents, SCREEN[0] / SCREEN[1]))


def with_room(centres: Mapping[str, Centre], sizes: CardSizes, *, scale: bool = True) -> Placement:
    """The same arrangement with no card on another: enlarged if need be, then nudged."""
    points = np.array([centres[name] for name in sizes], float)
    extents = np.array([*sizes.values()], float)
    return _named(sizes, separated(spread(points, extents) if scale else points, extents))


def _named(sizes: CardSizes, points: np.ndarray) -> Placement:
    return Placement({n: Centre(*at) for n, at in zip(sizes, points.round().tolist(), strict=True)})


def _screens(placement: Placement, sizes: CardSizes) -> float:
    """How many times too large for a screen the picture is."""
    extent = np.ptp([*placement.centres.values()], axis=0) + np.mean([*sizes.values()], axis=0)
    return float((extent / SCREEN).max())
