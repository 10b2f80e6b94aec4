"""What every reader shares: a network gathered piece by piece, each piece with its line."""

from collections.abc import Iterable, Sequence
from math import prod
from typing import NamedTuple
from warnings import warn

import numpy as np
from numpy.typing import NDArray

from bayes.errors import InvalidNetwork, did_you_mean, listing
from bayes.files import MEGABYTE
from bayes.formats.spelling import Meaning
from bayes.model import (
    Metadata,
    NetworkData,
    Node,
    NodeMetadata,
    State,
    Table,
    Variable,
    typed_states,
)
from bayes.model.decision_network_data import DecisionNetworkData, NodeKind
from bayes.model.decision_nodes import DecisionNode, UtilityNode
from bayes.model.factor import MOST_AXES, ROW_TOLERANCE
from bayes.model.metadata import NO_METADATA, NO_NODE_METADATA, Extra
from bayes.model.positions import CORNER, all_positions

MOST_BYTES = 128 * MEGABYTE  # after gunzipping
MOST_NUMBERS = 20_000_000  # in all the tables of one file, once every shorthand is written out
MOST_STATES = 1_000_000  # of all the variables of one file
FITTING_ADVICE = "To learn the tables from cases, use `bayes fit` or `bayes.load_structure`"


class LineError(Exception):
    """What is wrong on one line of a file; `read_model` adds the file's name."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def unsupported_node(line: int, name: str, kind: str) -> LineError:
    """The error for a kind of node that no discrete network has."""
    return LineError(
        line, f"{name!r} is {kind}; only discrete chance, decision and utility nodes can be read"
    )


def excerpt(text: str) -> str:
    """The start of some text, to quote in a message."""
    start = text.lstrip()[:200].partition("\n")[0].strip()
    return repr(f"{start[:40]}..." if len(start) > 40 else start) if start else "nothing"


def numbers(words: Sequence[str], count: int, line: int) -> Table:
    """The `count` numbers that some words spell."""
    if len(words) != count:
        raise LineError(line, f"expected {count:,} numbers, found {len(words):,}")
    try:
        return np.array(words, dtype=np.float64)
    except ValueError as error:
        found = str(error).partition(": ")[2][:40]
        raise LineError(line, f"expected a number, found {found}") from None


class Effects(NamedTuple):
    """A noisy-MAX table: each parent's rows if it acted alone, and the leak's row."""

    causes: list[Table]
    leak: Table
    highest_first: bool


class NetworkBuilder:
    """Variables and tables as a file gives them, checked against each other and the limits.

    A file may spell a name otherwise than the network does: see `spelling`. The methods, `states`
    and the keys of `variables` use the file's spelling. Variables and metadata use the true one.
    """

    def __init__(self, name: str, *, to_fit: bool = False) -> None:
        self.name = name
        self.to_fit = to_fit  # whether placeholders may stand for tables
        self.may_be_field = False  # whether tables that make no network make a Markov field
        self.states: dict[str, tuple[str, ...]] = {}
        self.variables: dict[str, Variable] = {}
        self.kinds: dict[str, NodeKind] = {}  # of the decision and utility nodes
        self.metadata = NO_METADATA
        self.node_metadata: dict[str, NodeMetadata] = {}
        self._lines: dict[str, int] = {}
        self._nodes: dict[str, Node] = {}
        self._tables: dict[str, Table] = {}
        self._typed: dict[tuple[str, ...], tuple[State, ...]] = {}  # variables often share states
        self._state_count = self._number_count = 0

    def declare(
        self,
        name: str,
        states: Iterable[str],
        line: int,
        meaning: Meaning | None = None,
        kind: NodeKind = "chance",
    ) -> Variable:
        """Add a variable. Unless a note gave its meaning, its states are typed by their text."""
        if name in self.states:
            raise LineError(line, f"{name!r} was already declared on line {self._lines[name]}")
        if kind != "chance":
            self.kinds[name] = kind
        self.states[name], self._lines[name] = (labels := tuple(states)), line
        self._state_count += len(labels)
        if self._state_count > MOST_STATES:
            raise LineError(line, f"the variables pass the limit of {MOST_STATES:,} states in all")
        if meaning:
            variable = _checked(*meaning, line)
        elif name and labels in self._typed:
            variable = Variable._make((name, self._typed[labels]))  # checked when first met
        else:
            variable = _checked(name, typed_states(labels), line)
            self._typed[labels] = variable.states
        self.variables[name] = variable
        return variable

    def add_extras(self, extras: Iterable[Extra]) -> None:
        """Keep some things of the whole network that only this format holds."""
        self.metadata = self.metadata._replace(extras=(*self.metadata.extras, *extras))

    def reserve(self, names: Sequence[str], line: int, *, compact: bool = False) -> list[int]:
        """The shape of a table over some variables, if the limits leave room for it.

        A `compact` one has only a row for each state of each parent. A decision has no table.
        """
        compact = compact or bool(self.kinds and names and self.kinds.get(names[-1]) == "decision")
        try:
            shape = [len(self.states[name]) for name in names]
        except KeyError as error:
            hint = did_you_mean(error.args[0], self.states)
            raise LineError(line, f"no variable {error.args[0]!r} is declared. {hint}") from None
        if len(shape) > MOST_AXES and not compact:
            raise LineError(line, f"a table passes the limit of {MOST_AXES} variables")
        if len(set(names)) < len(names):
            raise LineError(line, f"the table over {', '.join(names)} names a variable twice")
        # Inference joins a compact table's rows in a chain, whose links are this large.
        self._number_count += sum(shape[:-1]) * shape[-1] ** 2 if compact else prod(shape)
        if self._number_count > MOST_NUMBERS:
            raise LineError(line, f"the tables pass the limit of {MOST_NUMBERS:,} numbers in all")
        return shape

    def define(
        self, name: str, parents: Sequence[str], table: Table | Effects | None, line: int
    ) -> None:
        """Give a variable its table, with the axes (*parents, variable); None if it has none."""
        variable, given = self._family(name, parents, line)
        if self.kinds.get(name) == "decision":
            self._nodes[name] = DecisionNode(*variable, given)
            return
        if self.kinds.get(name) == "utility":
            if not isinstance(table, np.ndarray):
                raise LineError(line, f"the utility node {name!r} has no table")
            self._nodes[name] = UtilityNode(variable.name, table[..., 0], given)
            return
        if isinstance(table, Effects):
            effects = dict(zip(given, table.causes, strict=True))
            self._nodes[name] = Node.from_effects(*variable, effects, *table[1:])
            return
        if table is None:
            if not self.to_fit:
                raise LineError(line, f"{name!r} has no table{self._advice}")
            table = np.zeros([len(self.states[member]) for member in (*parents, name)])
        if self.to_fit:
            table = np.where(_placeholder_rows(table)[..., None], 1 / table.shape[-1], table)
        array = self._tables[name] = table  # its shape is the one that was reserved
        self._nodes[name] = Node._of(variable, given, lambda _: array)

    def define_sum(self, name: str, parents: Sequence[str], weights: Table, line: int) -> None:
        """Make a utility node the weighted sum of its parents."""
        variable, given = self._family(name, parents, line)
        if not np.isfinite(weights).all():
            raise LineError(line, f"the weights of {name!r} must be finite numbers")
        self._nodes[name] = UtilityNode.weighted(
            variable.name, dict(zip(given, weights, strict=True))
        )

    def _family(self, name: str, parents: Sequence[str], line: int) -> tuple[Variable, list[str]]:
        """The variable that is now being defined, and its parents' true names."""
        if name in self._nodes:
            raise LineError(line, f"{name!r} has more than one table")
        self._lines[name] = line
        return self.variables[name], [self.variables[parent].name for parent in parents]

    @property
    def _advice(self) -> str:
        """What to do about a table that is not filled in. Only a Bayesian network can be fitted."""
        return "" if self.may_be_field or self.kinds else f". {FITTING_ADVICE}"

    def make_isolated_nodes_uniform(self) -> None:
        """Make a node with no table and no arrow uniform, as some editors do; no other changes."""
        linked = {name for node in self._nodes.values() for name in (node.name, *node.parents)}
        if isolated := [
            written for written, (name, _) in self.variables.items() if name not in linked
        ]:
            warn(f"{listing(isolated)}: no table and no arrows, so taken as uniform", stacklevel=5)
        for name in isolated:
            size = len(self.states[name])
            self.define(name, (), np.full(size, 1 / size), self._lines[name])

    def network(self) -> NetworkData:
        """The finished network."""
        if not self.states:
            raise LineError(1, "the file declares no variable")
        for name in self.states:
            if name not in self._nodes:
                self.define(name, (), None, self._lines[name])
        make = DecisionNetworkData if self.kinds else NetworkData
        try:
            network = make(map(self._nodes.__getitem__, self.states), name=self.name)
        except InvalidNetwork as error:
            if self._read_percentages():
                return self.network()
            names = {name: written for written, (name, _) in self.variables.items()}
            written = names.get(error.variable or "", "")
            unfitted = written in self._tables and _placeholder_rows(self._tables[written]).any()
            cause = f"{error}{self._advice}" if unfitted else str(error)
            raise LineError(self._lines.get(written, 1), cause) from None
        network.metadata = self._finished_metadata(network)
        return network

    def _read_percentages(self) -> bool:
        """Rescale each table whose every row sums to 100, and say whether there was one."""
        found = False
        for table in () if self.may_be_field else self._tables.values():
            if (abs(table.sum(axis=-1) / 100 - 1) <= ROW_TOLERANCE).all():
                table /= 100
                found = True
        return found

    def _finished_metadata(self, network: NetworkData) -> Metadata:
        """The metadata, without the default positions that our writers give to unplaced nodes."""
        nodes = self.node_metadata
        if nodes.get(network.order[0], NO_NODE_METADATA).position == CORNER:
            positions = {name: node.position for name, node in nodes.items()}
            if positions == all_positions(network):
                nodes = {name: node._replace(position=None) for name, node in nodes.items()}
        return self.metadata.with_nodes(nodes)


def _checked(name: str, states: Sequence[State], line: int) -> Variable:
    try:
        return Variable(name, states)
    except InvalidNetwork as error:
        raise LineError(line, str(error)) from None


def _placeholder_rows(table: Table) -> NDArray[np.bool_]:
    """The rows that repeat one number, such as -1, 0 or NaN, and are no distribution."""
    constant = (table == table[..., :1]).all(axis=-1)
    wrong = abs(table[..., 0] - 1 / table.shape[-1]) > ROW_TOLERANCE / table.shape[-1]
    return np.asarray(constant & wrong | np.isnan(table).all(axis=-1))
