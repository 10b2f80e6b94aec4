"""Edits to a network. Each makes a new one, and keeps metadata and noisy nodes' compact form."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from math import prod

import numpy as np

from bayes.analysis import Parameter
from bayes.errors import InvalidNetwork, TooLarge
from bayes.model import Factor, Node, NoisyMax, State, Table, Variable, describe, typed_states
from bayes.model.joint import conditional
from bayes.model.metadata import FrozenDict, Metadata
from bayes.model.network_data import nodes_with
from bayes.network import Network

MOST_ENTRIES = 2**22  # that an edit may give one table

Reshape = Callable[[Factor, Table, int], Table]
"""Changes one axis of one of a node's arrays."""


def with_node(network: Network, name: str) -> Network:
    """With a new Boolean node, which has no arrows."""
    return Network([*network.nodes.values(), Node(name, 0.5)], network.name, network.metadata)


def without_node(network: Network, name: str, weights: Sequence[float]) -> Network:
    """Without a node. Its children's tables are averaged over its states, by these weights."""
    if len(network.variables) == 1:
        raise InvalidNetwork("a network needs at least one node")
    orphans = [_without_parent(network.factors[c], name, weights) for c in network.children[name]]
    nodes = [node for node in nodes_with(network, orphans) if node.name != name]
    return Network(nodes, network.name, network.metadata)


def with_arrow(network: Network, parent: str, child: str) -> Network:
    """With a new arrow, whose parent has no effect until the child's table is edited."""
    cpt, new = network.factors[child], network.variables[parent]
    if parent in network.parents[child]:
        raise InvalidNetwork(f"there is an arrow from {parent} to {child} already")
    family, arrays = [*cpt.variables[:-1], new, cpt.variables[-1]], _arrays(cpt)
    if isinstance(cpt, NoisyMax):
        arrays.insert(-1, np.tile(_no_effect(cpt), (new.size, 1)))
    else:
        _check_size(family)
        arrays = [np.repeat(cpt.table[..., None, :], new.size, axis=-2)]
    return network.replace(_node(cpt, family, arrays))


def without_arrow(network: Network, parent: str, child: str, weights: Sequence[float]) -> Network:
    """Without an arrow. The child's table is averaged over the parent's states."""
    if parent not in network.parents[child]:
        raise InvalidNetwork(f"there is no arrow from {parent} to {child}")
    return network.replace(_without_parent(network.factors[child], parent, weights))


def renamed(network: Network, name: str, new_name: str) -> Network:
    """With a node under another name."""
    if new_name != name and new_name in network.variables:
        raise InvalidNetwork(f"there is a node {new_name} already")
    new = Variable(new_name, network.variables[name].states)
    return _redefined(network, name, new, new.states)


def with_state_renamed(network: Network, name: str, row: int, text: str) -> Network:
    """With one state spelt otherwise."""
    texts = [text if at == row else old for at, old in enumerate(network.variables[name].labels)]
    new = Variable(name, typed_states(texts))
    return _redefined(network, name, new, new.states)


def with_state_label(network: Network, name: str, row: int, label: str) -> Network:
    """With another label for a state, or with none."""
    labels = {
        **network.metadata.node(name).state_labels,
        network.variables[name].states[row]: label,
    }
    return network.annotate(name, state_labels={s: text for s, text in labels.items() if text})


def with_state(network: Network, name: str, text: str, row: int) -> Network:
    """With a new state of probability 0. In it, children are uniform, or noisy ones unaffected."""
    texts = network.variables[name].labels
    new = Variable(name, typed_states([*texts[:row], text, *texts[row:]]))

    def widened(cpt: Factor, array: Table, axis: int) -> Table:
        filling = _no_effect(cpt) if isinstance(cpt, NoisyMax) else 1 / array.shape[-1]
        return np.insert(array, row, 0 if axis == array.ndim - 1 else filling, axis)

    return _redefined(network, name, new, [*new.states[:row], *new.states[row + 1 :]], widened)


def without_state(network: Network, name: str, row: int) -> Network:
    """Without a state. The others share its probability, in proportion."""
    texts = network.variables[name].labels
    if len(texts) <= 2:
        raise InvalidNetwork("a node needs at least two states")
    new = Variable(name, typed_states([*texts[:row], *texts[row + 1 :]]))

    def narrowed(cpt: Factor, array: Table, axis: int) -> Table:
        rest = np.delete(array, row, axis)
        return conditional(rest) if axis == array.ndim - 1 else rest

    return _redefined(network, name, new, [*new.states[:row], None, *new.states[row:]], narrowed)


def rows_of(cpt: Factor) -> Table:
    """A node's editable rows. A noisy node has one for each state of each parent, and the leak."""
    return np.concatenate([array.reshape(-1, array.shape[-1]) for array in _arrays(cpt)])


def row_headings(cpt: Factor) -> tuple[list[str], Iterator[Sequence[State]]]:
    """The titles of the columns that tell the rows apart, and each row's entries in them."""
    parents = cpt.variables[:-1]
    if isinstance(cpt, NoisyMax):
        causes = [(f"{parent.name}={state}",) for parent in parents for state in parent.states]
        return ["Acting alone"], iter([*causes, ("leak",)])
    return [parent.name for parent in parents], product(*(parent.states for parent in parents))


def with_row(network: Network, name: str, row: int, numbers: Sequence[float]) -> Network:
    """With other numbers in one of `rows_of` a node."""
    cpt = network.factors[name]
    rows, old = rows_of(cpt), _arrays(cpt)
    rows[row] = numbers
    parts = np.split(rows.ravel(), np.cumsum([array.size for array in old])[:-1])
    arrays = [part.reshape(array.shape) for part, array in zip(parts, old, strict=True)]
    return network.replace(_node(cpt, cpt.variables, arrays))


def with_parameter(network: Network, parameter: Parameter, value: float) -> Network:
    """With another value for one probability. The rest of its row keep their ratios."""
    cpt, given = network.factors[parameter.node], parameter.parents
    wanted = tuple(given.values())
    if isinstance(cpt, NoisyMax):
        wanted = (describe(given) or "leak",)
    row = list(row_headings(cpt)[1]).index(wanted)
    alone = Node.from_array(*cpt.variables[-1], (), rows_of(cpt)[row])
    numbers = alone.with_probability(parameter.state, value).table.tolist()
    return with_row(network, parameter.node, row, numbers)


def _arrays(cpt: Factor) -> list[Table]:
    """All of a node's numbers. The last axis of each array is the node's own."""
    return [*cpt.effects, cpt.leak] if isinstance(cpt, NoisyMax) else [cpt.table]


def _axes(cpt: Factor) -> list[tuple[str, ...]]:
    """The variable of each axis of each of `_arrays`."""
    *parents, child = cpt.names
    return [*((p, child) for p in parents), (child,)] if isinstance(cpt, NoisyMax) else [cpt.names]


def _node(like: Factor, family: Sequence[Variable], arrays: Sequence[Table]) -> Node:
    """A node of the same kind as another, from its `_arrays`."""
    (name, states), parents = family[-1], [parent.name for parent in family[:-1]]
    if isinstance(like, NoisyMax) and parents:
        effects = dict(zip(parents, arrays, strict=False))
        return Node.from_effects(name, states, effects, arrays[-1], like.highest_first)
    return Node.from_array(name, states, parents, arrays[-1])


def _no_effect(cpt: NoisyMax) -> Table:
    return np.eye(1, len(cpt.leak), cpt.lowest).ravel()


def _without_parent(cpt: Factor, parent: str, weights: Sequence[float]) -> Node:
    axis, arrays = cpt.names.index(parent), _arrays(cpt)
    if isinstance(cpt, NoisyMax):  # on average, the parent's effect is one more leak
        arrays[-1] = cpt.maximum(cpt.leak, np.average(cpt.effects[axis], 0, weights))
        del arrays[axis]
    else:
        arrays = [np.average(cpt.table, axis, weights)]
    return _node(cpt, [v for v in cpt.variables if v.name != parent], arrays)


def _check_size(family: Sequence[Variable]) -> None:
    if prod(variable.size for variable in family) > MOST_ENTRIES:
        raise TooLarge(f"the table of {family[-1].name} would pass {MOST_ENTRIES:,} entries")


def _redefined(
    network: Network,
    name: str,
    new: Variable,
    successors: Iterable[State | None],
    reshape: Reshape | None = None,
) -> Network:
    """With another variable in a node's place. `successors` says what each old state becomes."""
    nodes = dict(network.nodes)
    for member in (name, *network.children[name]):
        cpt = network.factors[member]
        family = [new if v.name == name else v for v in cpt.variables]
        if not isinstance(cpt, NoisyMax) and new.size > network.variables[name].size:
            _check_size(family)
        arrays = [
            reshape(cpt, array, axes.index(name)) if reshape and name in axes else array
            for array, axes in zip(_arrays(cpt), _axes(cpt), strict=True)
        ]
        nodes[member] = _node(cpt, family, arrays)
    becomes = dict(zip(network.variables[name].states, successors, strict=True))
    return Network(
        nodes.values(), network.name, _carried(network.metadata, name, new.name, becomes)
    )


def _carried(
    metadata: Metadata, name: str, new_name: str, becomes: dict[State, State | None]
) -> Metadata:
    """The metadata, with what was said of a node and its states said of their successors."""
    if name not in metadata.nodes:
        return metadata
    old = metadata.nodes[name]
    labels, descriptions = (
        FrozenDict((new, text) for s, text in texts.items() if (new := becomes[s]) is not None)
        for texts in (old.state_labels, old.state_descriptions)
    )
    node = old._replace(state_labels=labels, state_descriptions=descriptions)
    nodes = ((new_name, node) if n == name else (n, kept) for n, kept in metadata.nodes.items())
    return metadata._replace(nodes=FrozenDict(nodes))
