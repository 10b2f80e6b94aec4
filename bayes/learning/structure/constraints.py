"""Background knowledge: which arrows a graph must have, may have, and starts with."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from math import prod
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bayes.arguments import Names
from bayes.data.spelling import matched_headings
from bayes.errors import InvalidNetwork, InvalidQuery, listing
from bayes.learning.structures import OTHERS, Structure, arrows_in, parents_in
from bayes.model import Variables
from bayes.model.dag import Arrow, closure, topological_order

Parents: TypeAlias = frozenset[int]
Graph: TypeAlias = list[Parents]
ArrowMatrix: TypeAlias = NDArray[np.bool]
"""A set of arrows, indexed [child, parent]."""

MOST_FAMILY_ENTRIES = 2**16  # a search adds no parent that would make a table larger


class Constraints(NamedTuple):
    """The graphs that a search may choose from."""

    required: Graph
    allowed: ArrowMatrix
    max_parents: int

    @classmethod
    def none(cls, count: int) -> Self:
        """Any graph over so many variables."""
        return cls([frozenset()] * count, ~np.eye(count, dtype=bool), count)

    def candidates(self, child: int, parents: Parents) -> NDArray[np.bool]:
        """For each variable, whether it may become one more parent, if that makes no cycle."""
        allowed: NDArray[np.bool] = self.allowed[child] & (len(parents) < self.max_parents)
        allowed[list(parents)] = False
        return allowed

    def allows(self, child: int, parents: Parents, sizes: Sequence[int]) -> bool:
        """Whether a search may give a variable these parents."""
        return parents == self.required[child] or (
            parents > self.required[child]
            and len(parents) <= self.max_parents
            and prod(sizes[variable] for variable in (*parents, child)) <= MOST_FAMILY_ENTRIES
            and all(self.allowed[child, parent] for parent in parents)
        )

    def can_add(self, graph: Graph, parent: int, child: int, sizes: Sequence[int]) -> bool:
        """Whether a graph may have this arrow, without a cycle."""
        is_allowed = self.allows(child, graph[child] | {parent}, sizes)
        return is_allowed and child not in closure(graph.__getitem__, [parent])

    def settles(self, parent: int, child: int) -> bool:
        """Whether an arrow could not point the other way."""
        return parent in self.required[child] or not self.allowed[parent, child]


class Background(NamedTuple):
    """Constraints by name, as `bayes.learn` describes them. A * stands for every other variable."""

    required: list[Arrow]
    forbidden: list[Arrow]
    allowed: list[Arrow]
    start: list[Arrow]
    tiers: list[list[str]]
    target: str | None
    max_parents: int | None

    @classmethod
    def given(
        cls,
        required: Structure | None,
        forbidden: Structure | None,
        allowed: Structure | None,
        start: Structure | None,
        tiers: Iterable[Names] | None,
        target: object,
        max_parents: int | None,
    ) -> Self:
        """From the arguments of `bayes.learn`."""
        first = {} if start is None else parents_in(start)
        return cls(
            [] if required is None else arrows_in(required),
            [] if forbidden is None else arrows_in(forbidden),
            [(OTHERS, OTHERS)] if allowed is None else arrows_in(allowed),
            [(parent, child) for child, parents in first.items() for parent in parents],
            [] if tiers is None else _tiers_in(tiers),
            None if target is None else str(target),
            max_parents,
        )

    @property
    def needed(self) -> list[str]:
        """The variables without which the constraints cannot be met."""
        return _names([*self.required, [] if self.target is None else [self.target]])

    @property
    def wanted(self) -> list[str]:
        """The variables that are named other than to forbid their arrows."""
        return _names([self.needed, *self.allowed, *self.start, *self.tiers])

    @property
    def names(self) -> list[str]:
        """Every variable that is named."""
        return _names([self.wanted, *self.forbidden])

    def spelt_as(self, headings: Collection[str]) -> Self:
        """The same, with each name spelt as the heading that it matches."""
        names = self.names
        spelt = dict(zip(names, matched_headings(names, headings), strict=True)) | {OTHERS: OTHERS}
        required, forbidden, allowed, start = (
            [(spelt[parent], spelt[child]) for parent, child in arrows]
            for arrows in (self.required, self.forbidden, self.allowed, self.start)
        )
        tiers = [[spelt[name] for name in tier] for tier in self.tiers]
        target = None if self.target is None else spelt[self.target]
        return type(self)(required, forbidden, allowed, start, tiers, target, self.max_parents)

    def constraints(self, variables: Variables) -> Constraints:
        """The constraints by number. Those that contradict each other are refused."""
        constraints = self._constraints(self.required, list(variables))
        if self.target is None:
            return constraints
        try:
            return self._constraints([*self.required, (self.target, OTHERS)], list(variables))
        except InvalidQuery as conflict:
            reason = f"tan requires an arrow from {self.target!r} to every other variable"
            raise InvalidQuery(f"{reason}; so {conflict}") from None

    def starting_graph(
        self, variables: Variables, constraints: Constraints
    ) -> tuple[Graph, list[Arrow]]:
        """The required arrows and those of `start`; and the ones that had to be left out."""
        names, sizes = list(variables), [variable.size for variable in variables.values()]
        start = _matrix(self.start, names)
        _refuse_cycle(start, names, "the arrows of the start")
        graph, left_out = list(constraints.required), []
        for child, parent in np.argwhere(start).tolist():
            if constraints.can_add(graph, parent, child, sizes):
                graph[child] |= {parent}
            else:
                left_out.append((names[parent], names[child]))
        return graph, sorted(left_out)

    def _constraints(self, required_arrows: list[Arrow], names: list[str]) -> Constraints:
        required, forbidden = _matrix(required_arrows, names), _matrix(self.forbidden, names)
        backward = self._to_earlier_tier(names)
        for ruled_out, fault in [
            (forbidden, "both required and forbidden"),
            (backward, "required, but to an earlier tier"),
        ]:
            if (both := required & ruled_out).any():
                arrows = sorted(f"{names[p]} -> {names[c]}" for c, p in np.argwhere(both))
                raise InvalidQuery(f"{fault}: {listing(arrows)}")
        _refuse_cycle(required, names, "the required arrows")
        graph = _graph(required)
        most = len(names) if self.max_parents is None else self.max_parents
        for child, parents in zip(names, graph, strict=True):
            if len(parents) > most:
                listed = listing(sorted(names[parent] for parent in parents))
                fault = f"{child!r} is required to have {listed}"
                raise InvalidQuery(f"the limit on parents is {most}, but {fault}")
        allowed = required | (_matrix(self.allowed, names) & ~forbidden & ~backward)
        np.fill_diagonal(allowed, False)
        return Constraints(graph, allowed, most)

    def _to_earlier_tier(self, names: list[str]) -> ArrowMatrix:
        tier_of: dict[str, float] = {}
        for at, tier in enumerate(self.tiers):
            for name in tier:
                if tier_of.setdefault(name, at) != at:
                    raise InvalidQuery(f"{name!r} is in two tiers")
        # A variable in no tier gets NaN, which is neither earlier nor later than any tier.
        tiers = np.array([tier_of.get(name, tier_of.get(OTHERS, np.nan)) for name in names])
        return tiers[:, None] < tiers


def _tiers_in(tiers: Iterable[Names]) -> list[list[str]]:
    if isinstance(tiers, (str, Set, Mapping)) or not isinstance(tiers, Iterable):
        example = [["age", "sex"], ["smoker"]]
        raise InvalidQuery(
            f"tiers are lists of names, in order, as in {example}; not {tiers!r:.80}"
        )
    lists = [
        [str(tier)]
        if isinstance(tier, str) or not isinstance(tier, Iterable)
        else [*map(str, tier)]
        for tier in tiers
    ]
    if len(lists) == 1:
        raise InvalidQuery("one tier orders nothing. Add another; '*' stands for all the others")
    return lists


def _names(groups: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(name for group in groups for name in group if name != OTHERS))


def _matrix(arrows: Iterable[Arrow], names: list[str]) -> ArrowMatrix:
    """The arrows among these variables; one to a column that is not in use is dropped."""
    place: dict[str, int | slice] = {name: at for at, name in enumerate(names)}
    place[OTHERS] = slice(None)
    matrix, loops = np.zeros((len(names), len(names)), bool), np.zeros(len(names), bool)
    for parent, child in arrows:
        if parent in place and child in place:
            matrix[place[child], place[parent]] = True
            if parent == child != OTHERS:
                loops[place[child]] = True
    np.fill_diagonal(matrix, loops)
    return matrix


def _graph(arrows: ArrowMatrix) -> Graph:
    return [frozenset(row.nonzero()[0].tolist()) for row in arrows]


def _refuse_cycle(arrows: ArrowMatrix, names: list[str], which: str) -> None:
    parents = {
        child: tuple(sorted(names[parent] for parent in parents))
        for child, parents in zip(names, _graph(arrows), strict=True)
    }
    try:
        topological_order(dict(sorted(parents.items())))
    except InvalidNetwork as cycle:
        raise InvalidQuery(str(cycle).replace("the arrows", which, 1)) from None


def parents_first(graph: Sequence[Parents]) -> list[int]:
    """The variables in a topological order."""
    named = {str(child): tuple(map(str, sorted(parents))) for child, parents in enumerate(graph)}
    return list(map(int, topological_order(named)))
