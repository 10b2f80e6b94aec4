"""A node of a Bayesian network, and the ways to write its conditional probability table (CPT)."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from copy import copy
from functools import partial
from itertools import zip_longest
from numbers import Real
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from bayes.errors import InvalidNetwork, InvalidQuery, listing
from bayes.model import tabulation
from bayes.model.factor import ConditionalFactor, Factor, Table, unchecked
from bayes.model.noisy_max import NoisyMax
from bayes.model.tabulation import Family
from bayes.model.variable import BOOLEAN, State, Variable

Tabulate: TypeAlias = Callable[[Family], Table | NoisyMax]


class Node:
    """A variable, its parents' names, and its distribution for each combination of their states.

    Args:
        name: The variable's name.
        table: Without parents, one row: P(True), or each state's probability. With parents, a
            row for each of their states, or for each tuple of them if there are several.
        parents: The parents' names, in the order of those tuples.

    >>> late = Node("Late", {"sunny": 0.1, "rain": 0.4}, parents=["Weather"])
    >>> late.states, late.table.tolist()
    ((True, False), [[0.1, 0.9], [0.4, 0.6]])
    """

    __slots__ = ("_tabulate", "parents", "variable")

    variable: Variable
    parents: tuple[str, ...]
    _tabulate: Tabulate  # gives the table, once a network has told the parents' states

    def __init__(
        self, name: str, table: float | Mapping[Any, Any], parents: Iterable[str] = ()
    ) -> None:
        self.parents = parent_names(name, parents)
        rows = table if self.parents else {(): table}
        if not isinstance(rows, Mapping) or not rows:
            raise InvalidNetwork(f"the table of {name!r} must map its parents' states to rows")
        first = next((row for row in rows.values() if isinstance(row, Mapping)), BOOLEAN)
        self.variable = Variable(name, first)
        self._tabulate = partial(tabulation.from_rows, dict(rows))

    @classmethod
    def from_array(
        cls, name: str, states: Iterable[State], parents: Iterable[str], array: ArrayLike
    ) -> Self:
        """A node whose table is an array with the axes (*parents, child)."""
        return cls._of(Variable(name, states), parents, partial(tabulation.from_array, array))

    @classmethod
    def from_factor(cls, cpt: Factor) -> Self:
        """A node whose table is a factor over (*parents, child); rows are matched by state."""
        if isinstance(cpt, NoisyMax):
            return cls._of(cpt.variables[-1], cpt.names[:-1], partial(tabulation.from_noisy, cpt))
        return cls._of(cpt.variables[-1], cpt.names[:-1], partial(tabulation.from_factor, cpt))

    @classmethod
    def deterministic(
        cls,
        name: str,
        function: Callable[..., object],
        parents: Iterable[str],
        states: Iterable[State] = BOOLEAN,
    ) -> Self:
        """A node whose state is `function(*the parents' states)`.

        A parent whose states mean yes and no counts as true or false, however they are spelt.
        """
        return cls._of(Variable(name, states), parents, partial(tabulation.from_function, function))

    @classmethod
    def noisy_or(cls, name: str, causes: Mapping[str, float], leak: float = 0.0) -> Self:
        """A Boolean node that each true parent, and the leak, makes true with its own chance."""
        if not isinstance(causes, Mapping):
            raise InvalidNetwork(f"noisy-OR {name!r} must map each parent to its chance")
        for cause, chance in [*causes.items(), ("the leak", leak)]:
            if not isinstance(chance, (float, Real)) or not 0 <= chance <= 1:
                raise InvalidNetwork(f"noisy-OR {name!r}: {chance!r} for {cause} is not in 0 to 1")
        return cls._of(
            Variable(name), causes, partial(tabulation.noisy_or, [*causes.values()], leak)
        )

    @classmethod
    def noisy_max(
        cls,
        name: str,
        states: Iterable[State],
        causes: Mapping[str, Mapping[Any, Mapping[Any, float]]],
        leak: Mapping[Any, float] | None = None,
    ) -> Self:
        """A node that takes the highest state that any one parent, or the leak, brings about.

        `states` run from the lowest up. `causes[parent][its state]` is the chance of each state if
        that parent acted alone; what is left over goes to the lowest, as does a state left out.
        """
        child = Variable(name, states)
        if not isinstance(causes, Mapping) or not all(hasattr(c, "items") for c in causes.values()):
            example = "{'Flu': {True: {'high': 0.3}}}"
            raise InvalidNetwork(f"noisy-MAX {name!r} needs its causes as in {example}")
        rows = [
            {
                state: tabulation.effect_row(child, f"{parent}={state}", row)
                for state, row in by_state.items()
            }
            for parent, by_state in causes.items()
        ]
        leak_row = tabulation.effect_row(child, "the leak", {} if leak is None else leak)
        return cls._of(child, causes, partial(tabulation.noisy_max, rows, leak_row))

    @classmethod
    def from_effects(
        cls,
        name: str,
        states: Iterable[State],
        effects: Mapping[str, ArrayLike],
        leak: ArrayLike,
        highest_first: bool = False,
    ) -> Self:
        """A noisy-MAX node from arrays: for each parent, one with the axes (parent, child)."""
        tabulate = partial(tabulation.from_effects, [*effects.values()], leak, highest_first)
        return cls._of(Variable(name, states), effects, tabulate)

    @classmethod
    def _of(cls, variable: Variable, parents: Iterable[str], tabulate: Tabulate) -> Self:
        node = cls.__new__(cls)
        node.variable, node._tabulate = variable, tabulate
        node.parents = parent_names(variable.name, parents)
        return node

    def renamed(self, name: str, parents: Mapping[str, str] = {}) -> Self:
        """The same node under another name, and with new names for any of its `parents`."""
        node = copy(self)
        node.variable = self.variable._replace(name=name)
        node.parents = tuple(parents.get(parent, parent) for parent in self.parents)
        return node

    @property
    def name(self) -> str:
        """The variable's name."""
        return self.variable.name

    @property
    def states(self) -> tuple[State, ...]:
        """The variable's states, in the order of the table's last axis."""
        return self.variable.states

    @property
    def table(self) -> Table:
        """The probabilities, as a read-only array with the axes (*parents, child).

        A parent's states are in its network's order if the node came from `net.nodes`, and
        otherwise in the order of the rows given.
        """
        table = self._factor().table.view()
        table.setflags(write=False)
        return table

    def with_probability(
        self,
        state: State,
        probability: float,
        given: State | tuple[State, ...] | Mapping[str, State] = (),
    ) -> "Node":
        """A new node, with one probability changed. The row's other entries keep their ratios.

        Args:
            state: The state whose probability changes.
            probability: Its new value.
            given: Which row: each parent's state by name, or the row's key in the node's table.

        >>> sky = Node("Sky", {"clear": 0.6, "cloud": 0.3, "rain": 0.1})
        >>> sky.with_probability("clear", 0.2).table.round(3).tolist()
        [0.2, 0.6, 0.2]
        """
        if not isinstance(given, Mapping):
            key = given if isinstance(given, tuple) else (given,)
            given = dict(zip_longest(self.parents, key))
        if given.keys() != set(self.parents) or None in given.values():
            parents = listing(list(self.parents)) or "none"
            raise InvalidQuery(f"`given` needs a state for each parent of {self.name!r}: {parents}")
        if not isinstance(probability, Real) or not 0 <= probability <= 1:
            raise InvalidNetwork(f"{probability!r} is no probability")
        cpt = self._factor()
        table, at = cpt.table.copy(), self.variable.index(state)
        row = table[tuple(parent.index(given[parent.name]) for parent in cpt.variables[:-1])]
        others = np.arange(len(row)) != at
        ratios = row[others] if row[others].any() else np.ones(len(row) - 1)
        row[at], row[others] = probability, (1 - probability) * ratios / ratios.sum()
        return Node.from_factor(unchecked(ConditionalFactor, cpt.variables, table))

    def __repr__(self) -> str:
        given = f" | {', '.join(self.parents)}" if self.parents else ""
        return f"<Node P({self.name}{given})>"

    def _repr_html_(self) -> str | None:
        with suppress(InvalidNetwork):
            return self._factor()._repr_html_()
        return None

    def _factor(self) -> Factor:
        """The table as a factor, if the node alone tells its parents' states."""
        family = (*self._parent_variables(), self.variable)
        cpt = tabulate(self, family)
        return cpt if isinstance(cpt, NoisyMax) else unchecked(ConditionalFactor, family, cpt)

    def _parent_variables(self) -> list[Variable]:
        source = self._tabulate.args[0] if isinstance(self._tabulate, partial) else None
        if isinstance(source, Factor):
            return [
                v._replace(name=p) for p, v in zip(self.parents, source.variables, strict=False)
            ]
        keys = source if isinstance(source, dict) else ()
        columns = [*zip(*[key if isinstance(key, tuple) else (key,) for key in keys], strict=False)]
        if len(columns) != len(self.parents):
            raise InvalidNetwork(
                f"the table of {self.name!r} depends on its parents' states."
                f" Put the node in a network, and use net.nodes[{self.name!r}]"
            )
        return [Variable(p, dict.fromkeys(c)) for p, c in zip(self.parents, columns, strict=True)]


def tabulate(node: Node, family: Family) -> Table | NoisyMax:
    """A node's table with the axes (*parents, child); a noisy node gives its compact form."""
    return node._tabulate(family)


def parent_names(child: str, parents: Iterable[str]) -> tuple[str, ...]:
    """A node's parents, which must come in some order."""
    if isinstance(parents, (set, frozenset)) or not hasattr(parents, "__iter__"):
        raise InvalidNetwork(f"the parents of {child!r} must be a list, in the order of its table")
    return (parents,) if isinstance(parents, str) else tuple(parents)
