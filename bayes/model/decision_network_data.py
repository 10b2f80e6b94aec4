"""A decision network (influence diagram) as plain data: checked when made, and never changed."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Literal, TypeAlias, get_args

import numpy as np

from bayes.errors import InvalidNetwork
from bayes.model.dag import Dag, closure
from bayes.model.decision_nodes import (
    DecisionNode,
    UtilityNode,
    UtilityTable,
    node_with_table,
    utility_table,
)
from bayes.model.factor import unchecked
from bayes.model.metadata import NO_METADATA, Metadata
from bayes.model.network_data import NetworkData, all_of, nodes_with
from bayes.model.node import Node
from bayes.model.structure_notes import node_of
from bayes.model.variable import ByName

NodeKind: TypeAlias = Literal["chance", "decision", "utility"]


class DecisionNetworkData(NetworkData):
    """A graph of chance, decision and utility nodes.

    Its `factors` are those of an agent that acts at random: a decision has a uniform table without
    parents, and a utility node has a single state. So inference, layout and metadata need no
    special case.
    """

    def __init__(
        self, nodes: Iterable[Node], name: str = "network", metadata: Metadata = NO_METADATA
    ) -> None:
        owner = f"network {name!r}"
        nodes = all_of(Node, nodes, owner)
        super().__init__([at_random(node) for node in nodes], name, metadata)
        Dag.__init__(self, {node.name: node.parents for node in nodes}, owner)
        ordered = map({node.name: node for node in nodes}.__getitem__, self.order)
        self.decisions = tuple(node.name for node in ordered if isinstance(node, DecisionNode))
        valued = [node for node in nodes if isinstance(node, UtilityNode)]
        self._kinds: dict[str, NodeKind] = dict.fromkeys(self.decisions, "decision")
        self._kinds |= {node.name: "utility" for node in valued}
        self.weights = {node.name: node.weights for node in valued if node.weights is not None}
        self._check_arrows()
        self.utilities: Mapping[str, UtilityTable] = {
            n.name: utility_table(n.name, n.utility, [self.variables[p] for p in n.parents])
            for n in valued
            if n.weights is None
        }

    def _check_arrows(self) -> None:
        for name, parents in self.parents.items():
            for parent in parents:
                if name in self.weights and self.kind(parent) != "utility":
                    cause = f"{name!r} sums utilities, but its parent {parent!r} is no utility node"
                    raise InvalidNetwork(cause, name)
                if name not in self.weights and self.kind(parent) == "utility":
                    cause = f"the utility node {parent!r} cannot be a parent of {name!r}"
                    raise InvalidNetwork(f"{cause}, only of a weighted sum of utilities", name)

    def kind(self, name: str) -> NodeKind:
        """Whether a node is a chance, a decision or a utility node."""
        return self._kinds.get(name, "chance")

    @cached_property
    def nodes(self) -> Mapping[str, Node]:
        """Each node, from which another decision network can be made."""
        return ByName({name: self._node(name) for name in self.variables}, f"network {self.name!r}")

    def _node(self, name: str) -> Node:
        if name in self.weights:
            return UtilityNode.weighted(name, self.weights[name])
        if name in self.utilities:
            return node_with_table(name, self.utilities[name])
        if self.kind(name) == "decision":
            return DecisionNode(*self.variables[name], self.parents[name])
        return node_of(self, name)


def causes(diagram: DecisionNetworkData, names: Iterable[str]) -> set[str]:
    """The nodes, and all that influences them. An arrow into a decision only informs it."""
    return closure(lambda n: () if diagram.kind(n) == "decision" else diagram.parents[n], names)


def utility_terms(diagram: DecisionNetworkData) -> Mapping[str, UtilityTable]:
    """Each table times its weight in the total, which is the sum of the childless utility nodes."""
    if not diagram.weights:
        return diagram.utilities
    weight: dict[str, float] = {}
    for name in reversed(diagram.order):
        if diagram.kind(name) == "utility":
            shares = [weight[c] * diagram.weights[c][name] for c in diagram.children[name]]
            weight[name] = sum(shares) if shares else 1.0
    return {
        name: unchecked(UtilityTable, utility.variables, np.asarray(utility.table * weight[name]))
        for name, utility in diagram.utilities.items()
    }


def unweighted(diagram: DecisionNetworkData) -> DecisionNetworkData:
    """The same problem without weighted sums: their weights are multiplied into the tables."""
    scaled = [node_with_table(*term) for term in utility_terms(diagram).items()]
    nodes = [node for node in nodes_with(diagram, scaled) if node.name not in diagram.weights]
    return DecisionNetworkData(nodes, diagram.name, diagram.metadata)


def node_counts(diagram: DecisionNetworkData) -> str:
    """How many nodes there are of each kind, in words."""
    kinds = [diagram.kind(name) for name in diagram.variables]
    chance, decision, utility = (f"{kinds.count(kind):,} {kind}" for kind in get_args(NodeKind))
    return f"{chance}, {decision} and {utility} nodes"


def kind_of(network: NetworkData, name: str) -> NodeKind:
    """The kind of a node in a network of either sort."""
    return network.kind(name) if isinstance(network, DecisionNetworkData) else "chance"


def at_random(node: Node) -> Node:
    """A chance node as it is; any other as a uniform one without parents."""
    if not isinstance(node, (DecisionNode, UtilityNode)):
        return node
    return Node.from_array(*node.variable, (), np.full(node.variable.size, 1 / node.variable.size))
