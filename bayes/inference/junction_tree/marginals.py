"""Reading every variable's marginal from a calibrated junction tree, where that is cheapest."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from math import prod
from typing import NamedTuple

import numpy as np

from bayes.inference.junction_tree.cliques import JunctionTree, Slot
from bayes.inference.junction_tree.propagation import Collected, distribute
from bayes.inference.junction_tree.schedule import Schedule
from bayes.inference.ordering import Scope, Sizes
from bayes.model import Table

SMALL_MATRIX = 2**15  # entries, up to which one matrix product gives all of a belief's marginals


class PackedMarginals(NamedTuple):
    """All marginals in one array, the slice that holds each variable's, and ln of the total."""

    numbers: Table
    places: dict[int, slice]
    log_total: float


class Packing:
    """The places of some variables' marginals, which lie end to end in one array."""

    def __init__(self, variables: Sequence[int], sizes: Sizes) -> None:
        lengths = [sizes[variable] for variable in variables]
        ends = [0, *accumulate(lengths)]
        self._places = dict(zip(variables, map(slice, ends, ends[1:]), strict=True))
        self._starts, self._lengths = np.array(ends[:-1], np.intp), np.array(lengths, np.intp)

    def normalised(self, weights: Table, log_total: float) -> PackedMarginals:
        """Each marginal is divided by its own sum, so that a certainty is exactly 1."""
        sums = np.add.reduceat(weights, self._starts).repeat(self._lengths)
        return PackedMarginals(weights / sums, self._places, log_total)


def in_small_cliques(tree: JunctionTree, potentials: set[Slot]) -> dict[int, Slot]:
    """For each variable that is in a small clique, the last such clique."""
    return {
        variable: slot
        for slot, clique in tree.cliques.items()
        if clique.size <= tree.options.large and slot not in potentials
        for below in clique.inputs
        for variable in tree.variables[below]
    }


def on_small_edges(
    tree: JunctionTree, potentials: set[Slot], wanted: set[int], carry: Scope = ()
) -> dict[int, Slot]:
    """For each wanted variable, the cheapest table to read it from, if messages keep `carry`."""
    candidates = []
    for slot, clique in tree.cliques.items() if wanted else ():
        for below in clique.inputs if slot not in potentials else ():
            # A clique is sent a message anyway; a leaf would need an extra one.
            is_message = below in tree.cliques and below not in potentials
            size = tree.size({*tree.variables[below], *carry})
            candidates.append((size if is_message else size + clique.size, below))
    candidates.sort(reverse=True)
    return {v: slot for _, slot in candidates for v in tree.variables[slot] if v in wanted}


def one_by_one(places: dict[int, Slot]) -> dict[Slot, list[list[int]]]:
    """The beliefs to read in each slot: one for each of its variables."""
    grouped: dict[Slot, list[list[int]]] = {}
    for variable, slot in places.items():
        grouped.setdefault(slot, []).append([variable])
    return grouped


def together(places: dict[int, Slot]) -> dict[Slot, list[list[int]]]:
    """The belief to read in each slot: the joint of its variables."""
    return {slot: [[v for [v] in beliefs]] for slot, beliefs in one_by_one(places).items()}


class MarginalsReader:
    """A distribute pass that gives the marginal of every variable in the leaves."""

    def __init__(self, schedule: Schedule, leaves: Sequence[Sequence[int]]) -> None:
        tree = schedule.tree
        potentials = tree.potentials()
        in_cliques = in_small_cliques(tree, potentials)
        on_edges = on_small_edges(tree, potentials, set().union(*leaves) - in_cliques.keys())
        self._pass = schedule.distribute(together(in_cliques), together(on_edges))
        variables = [variable for step in self._pass.beliefs for variable in step.scope]
        self._packing = Packing(variables, tree.sizes)

    def read(self, collected: Collected) -> PackedMarginals:
        """The marginals, after a collect pass."""
        sums = [_all_sums(belief) for _, belief in distribute(collected, self._pass)]
        return self._packing.normalised(np.concatenate([[], *sums]), collected.log_total.item())


def _all_sums(joint: Table) -> Table:
    """The table summed down to each of its axes in turn, end to end."""
    if joint.ndim == 1:
        return joint
    if (indicators := _indicators(joint.shape)) is not None:
        sums: Table = joint.ravel().dot(indicators)
        return sums
    rows = joint.reshape(len(joint), -1)
    return np.concatenate([rows.sum(axis=1), _all_sums(rows.sum(axis=0).reshape(joint.shape[1:]))])


@lru_cache(maxsize=512)
def _indicators(shape: tuple[int, ...]) -> Table | None:
    """A row for each entry of a table, with a 1 for its state on each axis; None if too large."""
    if prod(shape) * sum(shape) > SMALL_MATRIX:
        return None
    states = np.indices(shape).reshape(len(shape), -1)
    return np.hstack([np.eye(size)[state] for size, state in zip(shape, states, strict=True)])
