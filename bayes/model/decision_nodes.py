"""The two kinds of node that a decision network has beside its chance nodes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from math import isfinite
from typing import Any, NoReturn, Self, TypeAlias

import numpy as np

from bayes.documents import Block
from bayes.errors import InvalidNetwork, UnknownState
from bayes.model.distribution import Distribution, key_position
from bayes.model.factor import Factor, Table, checked_shape, shaped, unchecked
from bayes.model.node import Node, parent_names
from bayes.model.printing import state_table
from bayes.model.tabulation import Family
from bayes.model.variable import BOOLEAN, State, Variable, function_arguments

Utility: TypeAlias = float | Mapping[Any, float] | Callable[..., float] | Sequence[Any] | Table
"""A constant, or else a table, a function or an array of some variables' states."""

UTILITY_STATES = ("value",)  # in the graph, a utility node stands as a variable with one state


class UtilityTable(Factor):
    """A utility, which may be negative, for each combination of some variables' states."""

    __slots__ = ()

    def restrict(self, evidence: Mapping[str, State | float]) -> "UtilityTable":
        """The utilities that agree with the evidence, over the variables that it leaves open."""
        return unchecked(type(self), tuple(self._without(evidence)), self._entries(evidence))

    def _blocks(self) -> Iterable[Block]:
        return [state_table(f"U({', '.join(self.names)})", self._variables, self._table)]


class _NodeWithoutProbabilities(Node):
    __slots__ = ()

    def __init__(self, variable: Variable, parents: Iterable[str]) -> None:
        self.variable, self.parents = variable, parent_names(variable.name, parents)
        self._tabulate = _refuse_probabilities

    @property
    def table(self) -> Table:
        """A utility node's utilities, with an axis for each parent, if it came from `net.nodes`."""
        if isinstance(utility := getattr(self, "utility", None), UtilityTable):
            return utility.table
        raise AttributeError(f"{self.name!r} has no table of its own; see its network's utilities")

    def _factor(self) -> NoReturn:
        raise InvalidNetwork(f"{self.name!r} is no chance node, so it has no probabilities")

    def __repr__(self) -> str:
        given = f" | {', '.join(self.parents)}" if self.parents else ""
        return f"<{type(self).__name__} {self.name}{given}>"


class DecisionNode(_NodeWithoutProbabilities):
    """A choice among some actions.

    Args:
        name: The decision's name.
        actions: What can be chosen; by default, True and False.
        parents: What is known when it is made. Whatever earlier decisions knew is known too.

    >>> DecisionNode("Umbrella", ["take", "leave"], parents=["Forecast"])
    <DecisionNode Umbrella | Forecast>
    """

    __slots__ = ()

    def __init__(
        self, name: str, actions: Iterable[State] = BOOLEAN, parents: Iterable[str] = ()
    ) -> None:
        super().__init__(Variable(name, actions), parents)


class UtilityNode(_NodeWithoutProbabilities):
    """What each combination of its parents' states is worth.

    Args:
        name: The node's name.
        utility: A number, a table by state (by tuple, for several parents), a function of the
            parents' states, or an array with an axis for each parent.
        parents: The chance nodes and decisions that the utility depends on.

    >>> UtilityNode("Fee", {True: -60, False: 0}, parents=["Inspect"])
    <UtilityNode Fee | Inspect>
    """

    __slots__ = ("utility", "weights")

    def __init__(self, name: str, utility: Utility, parents: Iterable[str] = ()) -> None:
        super().__init__(Variable(name, UTILITY_STATES), parents)
        self.utility: Utility | UtilityTable = utility
        self.weights: Mapping[str, float] | None = None

    @classmethod
    def weighted(cls, name: str, weights: Mapping[str, float]) -> Self:
        """A multi-attribute utility: the weighted sum of other utility nodes."""
        if not isinstance(weights, Mapping) or not all(map(_is_finite, weights.values())):
            cause = f"{name!r} must map each utility node that it sums to a finite weight"
            raise InvalidNetwork(cause, name)
        node = cls(name, 0, weights)
        node.weights = {parent: float(weight) for parent, weight in weights.items()}
        return node


def node_with_table(name: str, table: UtilityTable) -> UtilityNode:
    """A utility node with another one's table, whose entries are matched by state."""
    node = UtilityNode(name, 0, table.names)
    node.utility = table
    return node


def _refuse_probabilities(family: Family) -> NoReturn:
    name = family[-1].name
    raise InvalidNetwork(f"{name!r} is no chance node, so it needs a bayes.DecisionNetwork", name)


def utility_table(
    owner: object, utility: Utility | UtilityTable, variables: Sequence[Variable]
) -> UtilityTable:
    """The utilities of a node or an action, checked, with an axis for each variable."""
    title = f"the utility table of {owner!r}"
    outcomes = Distribution(variables, np.broadcast_to(0.0, checked_shape(variables, title)))
    try:
        values = _values(utility, outcomes, title)
    except UnknownState as error:
        raise InvalidNetwork(f"{title}: {error}", str(owner)) from None
    if not (isinstance(values, np.ndarray) and np.isfinite(values).all()):
        listed = values.ravel().tolist() if isinstance(values, np.ndarray) else values
        for outcome, value in zip(outcomes, listed, strict=True):
            if not _is_finite(value):
                found = "missing" if value is None else f"{value!r}, not a finite number"
                cause = f"the utility of {owner!r} in the outcome {outcome!r} is {found}"
                raise InvalidNetwork(cause, str(owner))
    table = np.array(values, dtype=np.float64).reshape(outcomes.table.shape)
    table.setflags(write=False)
    return unchecked(UtilityTable, tuple(variables), table)


def _values(
    utility: Utility | UtilityTable, outcomes: Distribution, title: str
) -> Table | list[Any]:
    variables = outcomes.variables
    if isinstance(utility, UtilityTable):
        pairs = zip(utility.variables, variables, strict=True)
        rows = [[old.index(state) for state in new.states] for old, new in pairs]
        return np.asarray(utility.table[np.ix_(*rows)])
    if isinstance(utility, Mapping):
        given = {key_position(outcomes, key): value for key, value in utility.items()}
        return [given.get(at) for at in np.ndindex(outcomes.table.shape)]
    if callable(utility):
        return [utility(*states) for states in product(*(function_arguments(v) for v in variables))]
    if isinstance(utility, (list, tuple)) or np.ndim(utility):
        return shaped(utility, variables, title)
    return [utility] * len(outcomes)


def _is_finite(value: Any) -> bool:
    return hasattr(value, "__float__") and isfinite(value)
