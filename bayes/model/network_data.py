"""Networks and Markov fields as plain data: checked when they are made, and never changed.

Every algorithm takes these types. `bayes.network` adds the methods that users call.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from math import log
from typing import NoReturn, SupportsInt, TypeAlias

import numpy as np

from bayes.errors import InvalidNetwork, did_you_mean
from bayes.model.dag import Dag
from bayes.model.factor import (
    ROUNDING,
    ROW_TOLERANCE,
    ConditionalFactor,
    Factor,
    Table,
    log_bound,
    unchecked,
    variables_of,
)
from bayes.model.metadata import NO_METADATA, Metadata, restricted
from bayes.model.node import Node, tabulate
from bayes.model.noisy_max import NoisyMax
from bayes.model.structure_notes import node_of, with_notes_of
from bayes.model.tabulation import Family, row_title
from bayes.model.variable import ByName, ValueT, Variable, Variables

TableGroup: TypeAlias = list[tuple[Family, Table]]


class ModelData:
    """Variables, and factors whose product is their joint distribution, up to a constant."""

    name: str
    variables: Variables
    _chains: Mapping[str, list[Factor]]


class NetworkData(ModelData, Dag):
    """A directed acyclic graph, with a conditional probability table for each variable."""

    metadata = NO_METADATA

    def __init__(
        self, nodes: Iterable[Node], name: str = "network", metadata: Metadata = NO_METADATA
    ) -> None:
        self.name, owner = name, f"network {name!r}"
        nodes = all_of(Node, nodes, owner)
        if not nodes:
            raise InvalidNetwork(f"{owner} has no nodes")
        self.variables = Variables([node.variable for node in nodes], owner)
        if not isinstance(metadata, Metadata):
            raise InvalidNetwork(f"{owner} needs a bayes.Metadata, not {metadata!r:.80}")
        self.metadata = restricted(with_notes_of(nodes, metadata), self.variables)
        super().__init__({node.variable.name: node.parents for node in nodes}, owner)
        self.factors: Mapping[str, Factor] = ByName(conditional_factors(nodes), owner)
        large = [f for f in self.factors.values() if isinstance(f, NoisyMax) and not f.is_small]
        # Chains that take shared parents in the same order keep the cliques small.
        rank = {name: at for at, name in enumerate(self.order)} if large else {}
        self._chains = {cpt.names[-1]: cpt.chain(rank, self.variables) for cpt in large}

    @cached_property
    def nodes(self) -> Mapping[str, Node]:
        """Each variable's node, from which another network can be made."""
        nodes = {name: node_of(self, name) for name in self.factors}
        return ByName(nodes, f"network {self.name!r}")


class FieldData(ModelData):
    """A Markov random field: factors whose entries are any finite numbers from 0 up."""

    def __init__(
        self, variables: Iterable[Variable], factors: Iterable[Factor], name: str = "field"
    ) -> None:
        self.name, owner = name, f"field {name!r}"
        self.variables = named = Variables(all_of(Variable, variables, owner), owner)
        if not named:
            raise InvalidNetwork(f"{owner} has no variables")
        self.factors = tuple(all_of(Factor, factors, owner))
        for variable in variables_of(self.factors):
            if variable.name not in named:
                hint = did_you_mean(variable.name, named)
                raise InvalidNetwork(f"{owner} lacks a factor's variable {variable.name!r}. {hint}")
            if variable != named[variable.name]:
                raise InvalidNetwork(f"a factor of {owner} gives {variable.name!r} other states")
        self._chains = {}


def all_factors(model: ModelData) -> list[Factor]:
    """The model's factors, and a uniform one for any variable that none of them mentions."""
    if isinstance(model, NetworkData):
        return list(model.factors.values())
    assert isinstance(model, FieldData)
    mentioned = set(variables_of(model.factors))
    free = [variable for variable in model.variables.values() if variable not in mentioned]
    return [*model.factors, *(Factor([variable], np.ones(variable.size)) for variable in free)]


def chains_of(model: ModelData) -> Mapping[str, list[Factor]]:
    """For each large noisy node, the chain of small tables that inference uses in its place."""
    return model._chains


def log_bound_of(model: ModelData) -> float:
    """ln of an upper bound on any sum of products of the factors' entries."""
    if not isinstance(model, FieldData):
        return 0.0
    log_worlds = sum(log(variable.size) for variable in model.variables.values())
    return log_worlds + log_bound(factor.table for factor in model.factors)


def nodes_with(network: NetworkData, replacements: Iterable[Node]) -> list[Node]:
    """A network's nodes, with each replacement in the place of the node of its name."""
    new = all_of(Node, replacements, "replace")
    Variables([network.variables[node.name] for node in new], "replace")  # each is known, and once
    return list({**network.nodes, **{node.name: node for node in new}}.values())


def conditional_factors(nodes: Sequence[Node]) -> dict[str, Factor]:
    """Each node's table as a read-only factor whose rows sum to 1.

    Rows of equal length are checked in one array, since most tables are so small that the cost of
    a check is the cost of calling numpy.
    """
    variables = {node.variable.name: node.variable for node in nodes}
    by_length: dict[int, TableGroup] = {}
    factors: dict[str, Factor] = {}
    for node in nodes:
        family = (*[variables[parent] for parent in node.parents], node.variable)
        table = tabulate(node, family)
        if isinstance(table, NoisyMax):
            factors[node.name] = table
        else:
            by_length.setdefault(table.shape[-1], []).append((family, table))
    for length, group in by_length.items():
        numbers = np.concatenate([table for _, table in group], axis=None)
        _renormalise(numbers.reshape(-1, length), group)
        numbers.setflags(write=False)
        end = 0
        for family, table in group:
            start, end = end, end + table.size
            view = numbers[start:end].reshape(table.shape)
            factors[family[-1].name] = unchecked(ConditionalFactor, family, view)
    return {name: factors[name] for name in variables}


def _renormalise(rows: Table, group: TableGroup) -> None:
    """Rescale the rows whose sum is nearly 1; any other row is an error."""
    if not (rows.min() >= 0 and rows.max() < np.inf):
        row, state = np.argwhere(~(np.isfinite(rows) & (rows >= 0)))[0]
        _refuse_row(group, row, f"holds {rows[row, state]:g}, which is no probability")
    sums = rows @ np.ones(rows.shape[1])
    errors = abs(sums - 1)
    if errors.max() > ROUNDING:
        for row in np.flatnonzero(errors > ROW_TOLERANCE + ROUNDING)[:1]:
            _refuse_row(group, row, f"sums to {sums[row]:.6g}, not 1")
        rows /= np.where(errors > ROUNDING, sums, 1)[:, None]


def _refuse_row(group: TableGroup, row: SupportsInt, fault: str) -> NoReturn:
    rows = ((family, at) for family, table in group for at in np.ndindex(table.shape[:-1]))
    family, positions = next(islice(rows, int(row), None))
    raise InvalidNetwork(f"the row {row_title(family, positions)} {fault}", family[-1].name)


def all_of(kind: type[ValueT], items: Iterable[ValueT], owner: str) -> list[ValueT]:
    """The items as a list, if they are all of one kind."""
    listed = list(items) if isinstance(items, Iterable) else [None]
    for item in listed:
        if not isinstance(item, kind):
            wanted = f"a list of bayes.{kind.__name__}"
            raise InvalidNetwork(f"{owner} needs {wanted}, not {items!r:.80}")
    return listed
