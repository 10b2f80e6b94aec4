"""A dynamic Bayesian network as plain data: checked when it is made, and never changed."""

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from bayes.errors import InvalidNetwork, did_you_mean
from bayes.model.metadata import NO_METADATA, FrozenDict, Metadata, restricted
from bayes.model.network_data import ModelData, NetworkData, all_of
from bayes.model.node import Node, tabulate
from bayes.model.unseen_rows import at_first_step, at_later_steps, of_all_steps
from bayes.model.variable import ByName, Variable, Variables

ONE_STEP_BACK = "[t-1]"
MOST_UNROLLED_NODES = 200_000


def previous(name: str) -> str:
    """The name of a variable at the previous step, for use as a parent in a `DynamicNetwork`.

    >>> previous("Rain")
    'Rain[t-1]'
    """
    if not isinstance(name, str):
        raise InvalidNetwork(f"previous takes a variable's name, not {name!r:.80}")
    if name.endswith(ONE_STEP_BACK):
        raise longer_lag(name.removesuffix(ONE_STEP_BACK))
    return name + ONE_STEP_BACK


def longer_lag(name: str) -> InvalidNetwork:
    """The refusal of a parent that lies more than one step back."""
    return InvalidNetwork(
        f"{name!r} is a parent from more than one step back. Add a variable that copies its"
        " previous state, and use the previous state of that"
    )


class DynamicNetworkData(ModelData):
    """The same variables at every step, whose parents are in that step or in the one before.

    Attributes:
        first: The network of the first step.
        later: The network of any later step. Its parents from the previous step are uniform roots.
        initial: The variables that have a table of their own at the first step.
        interface: The variables that have a child in the next step. Given these, the future is
            independent of the past.
        sensors: The variables that have no child, in either step.
    """

    def __init__(
        self,
        nodes: Iterable[Node],
        initial: Iterable[Node] = (),
        name: str = "network",
        metadata: Metadata = NO_METADATA,
    ) -> None:
        self.name, owner, self._chains = name, f"network {name!r}", {}
        nodes, initial = all_of(Node, nodes, owner), all_of(Node, initial, f"`initial` of {owner}")
        self.variables = Variables([node.variable for node in nodes], owner)
        parents = {parent for node in nodes for parent in node.parents if isinstance(parent, str)}
        self.interface = tuple(n for n in self.variables if n + ONE_STEP_BACK in parents)
        self.initial = tuple(Variables([node.variable for node in initial], "`initial`"))
        for node in nodes:
            self._check_lags(node)
        roots = [_uniform(previous(name), self.variables[name]) for name in self.interface]
        self.later = NetworkData([*nodes, *roots], name, metadata)
        first = {node.name: node for node in nodes} | {n.name: self._aligned(n) for n in initial}
        self.first = NetworkData(first.values(), name, at_first_step(metadata, self.initial))
        parents.update(*self.first.parents.values(), self.interface)
        self.sensors = tuple(name for name in self.variables if name not in parents)

    @cached_property
    def metadata(self) -> Metadata:
        """The labels, descriptions, positions and properties, which all the steps share."""
        both = of_all_steps(self.first.metadata, self.later.metadata, self.initial)
        return restricted(both, self.variables)

    @cached_property
    def nodes(self) -> Mapping[str, Node]:
        """Each variable's node at a later step, from which another network can be made."""
        nodes = {name: self.later.nodes[name] for name in self.variables}
        return ByName(nodes, f"network {self.name!r}")

    @cached_property
    def initial_nodes(self) -> Mapping[str, Node]:
        """The nodes that take the place of some of those at the first step."""
        return ByName({name: self.first.nodes[name] for name in self.initial}, "`initial`")

    def _check_lags(self, node: Node) -> None:
        if node.name.endswith(ONE_STEP_BACK):
            raise InvalidNetwork(f"{node.name!r} can be a parent, but not a node", node.name)
        if node.name not in self.initial and (lagged := _lagged_parents(node)):
            raise InvalidNetwork(
                f"{node.name!r} depends on {lagged[0]!r}, which the first step lacks."
                f" Give {node.name!r} a node for that step, in `initial`",
                node.name,
            )

    def _aligned(self, node: Node) -> Node:
        """A node of the first step, with its states in the order that they have later."""
        if node.name not in self.variables:
            hint = did_you_mean(node.name, self.variables)
            raise InvalidNetwork(f"`initial` has {node.name!r}, which is no variable. {hint}")
        if lagged := _lagged_parents(node):
            cause = f"at the first step, {node.name!r} cannot have the parent {lagged[0]!r}"
            raise InvalidNetwork(cause, node.name)
        variable = self.variables[node.name]
        if node.variable == variable:
            return node
        if set(node.states) != set(variable.states):
            cause = f"{node.name!r} has the states {node.states} at first, but {variable.states}"
            raise InvalidNetwork(f"{cause} later", node.name)
        family = (*(self.variables[parent] for parent in node.parents), node.variable)
        cpt = tabulate(node, family)
        table = cpt if isinstance(cpt, np.ndarray) else cpt.table
        order = [node.states.index(state) for state in variable.states]
        return Node.from_array(*variable, node.parents, table[..., order])


def _lagged_parents(node: Node) -> list[str]:
    return [p for p in node.parents if isinstance(p, str) and p.endswith(ONE_STEP_BACK)]


def _uniform(name: str, variable: Variable) -> Node:
    return Node.from_array(name, variable.states, (), np.full(variable.size, 1 / variable.size))


def at_step(name: str, step: int) -> str:
    """A variable's name in an unrolled network, as in Rain_3."""
    return f"{name}_{step}"


def _copy_at(node: Node, step: int) -> Node:
    copy = node.renamed(at_step(node.name, step))
    copy.parents = tuple(
        at_step(parent.removesuffix(ONE_STEP_BACK), step - parent.endswith(ONE_STEP_BACK))
        for parent in node.parents
    )
    return copy


def unrolled_metadata(model: DynamicNetworkData, steps: int) -> Metadata:
    """The labels and descriptions, for each step's copy of a node."""
    later = at_later_steps(model.metadata)
    nodes = {
        at_step(name, step): node._replace(
            label=node.label and f"{node.label} (t={step})", position=None, extras=()
        )
        for step in range(steps)
        for name, node in (later if step else model.first.metadata).nodes.items()
    }
    kept = FrozenDict((name, node) for name, node in nodes.items() if any(node))
    return model.metadata._replace(nodes=kept, extras=())


def unrolled_nodes(model: DynamicNetworkData, steps: int) -> list[Node]:
    """The nodes of the first so many steps."""
    slices = [model.nodes if step else model.first.nodes for step in range(steps)]
    return [_copy_at(node, step) for step, nodes in enumerate(slices) for node in nodes.values()]
