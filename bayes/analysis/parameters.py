"""How a posterior depends on each probability in a network's tables.

When one entry moves by δ, and the rest of its row keep their ratios, P(t, e) changes linearly for
each state t of the target. Over the old P(e), it is P(t | e) + δ · slopeₜ. The posterior is one
such line over the sum of them all. That gives its derivative, its range, and where two states tie.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from bayes.analysis.findings import ROUNDING, ROWS_SHOWN, about_the_middle, check_unobserved, signed
from bayes.analysis.gradients import Gradients, gradients, through_maximum
from bayes.documents import Block, Printable, Tabular, number
from bayes.errors import InvalidQuery
from bayes.inference.junction_tree import JunctionTreeEngine
from bayes.model import (
    Distribution,
    Evidence,
    Factor,
    NetworkData,
    NoisyMax,
    State,
    Table,
    describe,
)
from bayes.model.network_data import chains_of


@dataclass(frozen=True)
class Parameter:
    """One probability in a node's table, and how the posterior depends on it.

    Attributes:
        node: The variable whose table holds it.
        state: Its column: it is the probability of this state.
        parents: Its row: each parent's state. In a noisy node, one cause's, or none for the leak.
        value: What it is now.
        derivative: The posterior's rate of change, when the row's other entries keep their ratios.
        is_noisy: Whether it belongs to a noisy node.
    """

    node: str
    state: State
    parents: dict[str, State]
    value: float
    derivative: float
    is_noisy: bool
    _result: "Sensitivity" = field(repr=False, compare=False)
    _slopes: Table = field(repr=False, compare=False)

    @property
    def notation(self) -> str:
        """The parameter as in P(Alarm=True | Burglary=True, Earthquake=False)."""
        given = describe(self.parents)
        if self.is_noisy:
            given = f"{given} alone" if given else "leak"
        return f"P({self.node}={self.state} | {given})" if given else f"P({self.node}={self.state})"

    def distribution_at(self, value: float) -> Distribution:
        """The targets' whole posterior, if the parameter had another value."""
        if not 0 <= value <= 1:
            raise InvalidQuery(f"{value!r} is no probability")
        now = self._result.distribution
        joint = now.table.ravel() + (value - self.value) * self._slopes
        joint[joint < ROUNDING * now.table.ravel()] = 0  # what is left when the two cancel
        if joint.sum() < ROUNDING:  # the evidence is impossible here, so take the limit
            joint = abs(self._slopes)
        return Distribution(
            now.variables, (joint / joint.sum()).reshape(now.table.shape), now.evidence
        )

    def posterior_at(self, value: float) -> float:
        """The posterior probability, if the parameter had another value."""
        return self.distribution_at(value).table.item(self._result._asked)

    @property
    def range(self) -> tuple[float, float]:
        """The lowest and the highest posterior, as the parameter goes from 0 to 1."""
        ends = self.posterior_at(0), self.posterior_at(1)
        return min(ends), max(ends)

    @property
    def reversal(self) -> float | None:
        """The nearest value past which another state is the likeliest, if there is one."""
        chances = self._result.distribution.table.ravel()
        [change] = _reversing_changes(chances, np.array([self.value]), self._slopes[:, None])
        return self.value + float(change) if np.isfinite(change) else None


class _Rows(NamedTuple):
    """Some of a node's parameters: its table or, for a noisy node, one effect or the leak."""

    node: str
    parents: tuple[str, ...]
    start: int  # in the list of all entries
    end: int


class _Entries:
    """All the entries of a network's tables in one array, so that numpy can take them together."""

    def __init__(self, network: NetworkData) -> None:
        self.rows: list[_Rows] = []
        self.first: dict[str, int] = {}  # where each node's entries start
        arrays, by_length, end = [], dict[int, list[NDArray[np.intp]]](), 0
        for name, cpt in network.factors.items():
            self.first[name] = end
            for parents, array in _parts(cpt):
                start, end = end, end + array.size
                self.rows.append(_Rows(name, parents, start, end))
                arrays.append(array.ravel())
                places = np.arange(start, end).reshape(-1, array.shape[-1])
                if isinstance(cpt, NoisyMax) and parents:
                    places = np.delete(places, _absent_row(cpt, array), axis=0)
                if array.shape[-1] > 1:
                    by_length.setdefault(array.shape[-1], []).append(places)
        self.values = np.concatenate(arrays)
        self.groups = [np.concatenate(places) for places in by_length.values()]  # of equal rows
        self.parameters = np.sort(np.concatenate([np.zeros(0, int), *self.groups], axis=None))


_entries_of = lru_cache(maxsize=2)(_Entries)


def _parts(cpt: Factor) -> list[tuple[tuple[str, ...], Table]]:
    """A node's arrays of parameters, each after the parents that its rows are for."""
    if not isinstance(cpt, NoisyMax):
        return [(cpt.names[:-1], cpt.table)]
    effects = zip(cpt.names, cpt.effects, strict=False)
    return [*(((parent,), effect) for parent, effect in effects), ((), cpt.leak)]


def _absent_row(cpt: NoisyMax, effect: Table) -> list[int]:
    """The state in which a cause is absent. It has no effect by definition, and so no parameter."""
    idle = np.flatnonzero(effect[:, cpt.lowest] == 1).tolist()
    return list(idle[-1:] if cpt.highest_first else idle[:1])


class Sensitivity(Printable, Sequence[Parameter]):
    """Every `Parameter` of a network, ranked by the size of the posterior's derivative.

    Attributes:
        event: The states that were asked about.
        posterior: Their probability, given the evidence.
        distribution: The whole posterior of their variables.
    """

    def __init__(
        self, network: NetworkData, distribution: Distribution, asked: int, slopes: Table
    ) -> None:
        self._network, self._entries, self._asked = network, _entries_of(network), asked
        self.distribution, self._slopes, chances = distribution, slopes, distribution.table.ravel()
        self.event = self._event(asked)
        self.posterior = float(chances[asked])
        # The quotient rule, as a gain and a loss, so that a posterior near 0 or 1 keeps its digits.
        others = np.arange(len(chances)) != asked
        gain, loss = chances[others].sum() * slopes[asked], chances[asked] * slopes[others].sum(0)
        self._derivatives = np.where(abs(gain - loss) > ROUNDING * abs(gain), gain - loss, 0)
        sizes = abs(self._derivatives[self._entries.parameters]).astype(np.float32)
        self._ranked = self._entries.parameters[np.argsort(-sizes, kind="stable")]

    def __len__(self) -> int:
        return len(self._ranked)

    @overload
    def __getitem__(self, at: int) -> Parameter: ...

    @overload
    def __getitem__(self, at: slice) -> list[Parameter]: ...

    def __getitem__(self, at: int | slice) -> Parameter | list[Parameter]:
        if isinstance(at, slice):
            return [self._parameter(entry) for entry in self._ranked[at].tolist()]
        return self._parameter(int(self._ranked[at]))

    def influential(self) -> Iterator[Parameter]:
        """Those that matter, in order. Of a row of two, only the first: the other is its mirror."""
        variables = self._network.variables
        for parameter in self:
            if not parameter.derivative:
                return
            states = variables[parameter.node].states
            if len(states) > 2 or parameter.state == states[0]:
                yield parameter

    @cached_property
    def by_node(self) -> dict[str, float]:
        """For each node, the largest size of a derivative by one of its parameters."""
        first = self._entries.first
        sizes = np.maximum.reduceat(abs(self._derivatives), list(first.values()))
        return dict(zip(first, sizes.tolist(), strict=True))

    @cached_property
    def least_reversal(self) -> Parameter | None:
        """The parameter that needs the least change to make another state the likeliest."""
        entries, chances = self._entries.parameters, self.distribution.table.ravel()
        values, slopes = self._entries.values[entries], self._slopes[:, entries]
        sizes = abs(_reversing_changes(chances, values, slopes)).astype(np.float32)
        return self._parameter(int(entries[sizes.argmin()])) if np.isfinite(sizes).any() else None

    def _event(self, at: int) -> dict[str, State]:
        variables = self.distribution.variables
        positions = np.unravel_index(at, [variable.size for variable in variables])
        return {v.name: v.states[p] for v, p in zip(variables, positions, strict=True)}

    def _parameter(self, entry: int) -> Parameter:
        rows = self._entries.rows
        node, parents, start, _ = rows[bisect_right(rows, entry, key=lambda part: part.start) - 1]
        family = [self._network.variables[name] for name in (*parents, node)]
        positions = np.unravel_index(entry - start, [variable.size for variable in family])
        states = {v.name: v.states[at] for v, at in zip(family, positions, strict=True)}
        value, derivative = self._entries.values.item(entry), self._derivatives.item(entry)
        is_noisy = isinstance(self._network.factors[node], NoisyMax)
        slopes = self._slopes[:, entry]
        return Parameter(node, states.pop(node), states, value, derivative, is_noisy, self, slopes)

    def table(self, most: int = ROWS_SHOWN) -> Tabular:
        """The first rows of the ranking. In HTML, its bars make a tornado."""
        shown = list(islice(self.influential(), most + 1))
        footer = [f"... and more, of {len(self):,} in all"] if len(shown) > most else []
        rows = [
            [
                p.notation,
                number(p.value, 4),
                signed(p.derivative),
                "{:.4g} to {:.4g}".format(*p.range),
            ]
            for p in shown[:most]
        ]
        evidence = self.distribution.evidence
        given = f" | {describe(evidence)}" if evidence else ""
        title = f"Sensitivity of P({describe(self.event)}{given}) = {self.posterior:.4g}"
        header = ["parameter", "value", "derivative", "range of the posterior"]
        bars = about_the_middle(parameter.derivative for parameter in shown[:most])
        return Tabular(title, header, rows, footer, 1, bars=bars)

    @property
    def verdict(self) -> str:
        """The least reversal, in words."""
        likeliest = describe(self._event(int(self.distribution.table.argmax())))
        if (least := self.least_reversal) is None:
            return f"{likeliest} stays the likeliest, however one parameter is changed."
        value, tie = least.value, least.reversal or 0
        if abs(tie - value) <= ROUNDING * value:
            return f"{likeliest} is tied with another state, so the least change can decide."
        way = "falls below" if tie < value else "rises above"
        change = f"{least.notation}, which is {value:.4g}, {way} {tie:.4g}"
        return f"{likeliest} stops being the likeliest if {change}.\nNo smaller change does that."

    def _blocks(self) -> list[Block]:
        return [self.table(), self.verdict]


def sensitivity(
    network: NetworkData,
    engine: JunctionTreeEngine,
    event: Mapping[str, State] | str,
    evidence: Evidence | None,
) -> Sensitivity:
    """The sensitivity of P(event | evidence). A name stands for its variable's likeliest state."""
    if not isinstance(event, (str, Mapping)) or not event:
        raise InvalidQuery(f"ask about a name, or about states, as in {{'A': True}}: {event!r}")
    targets = network.variables.targets(event if isinstance(event, str) else list(event))
    check_unobserved(targets, engine.graph.observe(evidence))
    shape = [target.size for target in targets]
    found, entries = gradients(network, engine, targets, evidence), _entries_of(network)
    asked = found.posterior.argmax()
    if not isinstance(event, str):
        asked = np.ravel_multi_index([t.index(event[t.name]) for t in targets], shape)
    by_entry = np.zeros((len(found.posterior), len(entries.values)))
    for at, name in enumerate(network.variables):
        if at in found.tables:
            part = _by_parameter(network, engine, name, found)
            by_entry[:, entries.first[name] : entries.first[name] + part.shape[1]] = part
    slopes = np.zeros(by_entry.shape)
    for rows in entries.groups:
        slopes[:, rows] = _slopes(entries.values[rows], by_entry[:, rows])
    posterior = Distribution(targets, found.posterior.reshape(shape), evidence)
    return Sensitivity(network, posterior, int(asked), slopes)


def _by_parameter(
    network: NetworkData, engine: JunctionTreeEngine, name: str, found: Gradients
) -> Table:
    """The derivatives by a node's entries, in the order of `_Entries`."""
    cpt, numbers, count = network.factors[name], engine.graph.numbers, len(found.posterior)
    if not isinstance(cpt, NoisyMax):
        return found.tables[numbers[name]].reshape(count, -1)
    effects = dict(zip(cpt.names, cpt.effects, strict=False))
    by_effect, by_leak = dict.fromkeys(effects, np.zeros(())), np.zeros((count, len(cpt.leak)))
    # A small node is one table. A large one is a chain, with a link for each parent.
    for at, link in enumerate(chains_of(network).get(name, [cpt])):
        parents = [parent for parent in link.names[:-1] if parent in effects]
        by_table = found.tables.get(numbers[link.names[-1]])
        if by_table is None:
            by_table = np.zeros((count, *link.table.shape))
        start = np.eye(len(cpt.leak)) if at else cpt.leak
        *parts, by_start = through_maximum(cpt, start, [effects[p] for p in parents], by_table)
        by_effect |= zip(reversed(parents), parts, strict=True)
        by_leak = by_leak if at else by_start
    return np.hstack([part.reshape(count, -1) for part in (*by_effect.values(), by_leak)])


def _slopes(rows: Table, by_entry: Table) -> Table:
    """The derivative by each entry, less the mean of those by the entries that make room for it."""
    if rows.shape[-1] == 2:
        return by_entry - by_entry[..., ::-1]
    rest = _sum_of_the_others(rows)
    evenly = _sum_of_the_others(by_entry) / (rows.shape[-1] - 1)  # if they are all 0
    mean: Table = np.divide(_sum_of_the_others(rows * by_entry), rest, out=evenly, where=rest > 0)
    return by_entry - mean


def _sum_of_the_others(rows: Table) -> Table:
    """For each entry, the sum of the rest of its row. Subtraction would lose digits."""
    return rows @ (1 - np.eye(rows.shape[-1]))


def _reversing_changes(chances: Table, values: Table, slopes: Table) -> Table:
    """For each parameter, the least δ at which another state ties with the likeliest, or inf."""
    best = chances.argmax()
    with np.errstate(divide="ignore", invalid="ignore"):
        ties = (chances[best] - chances)[:, None] / (slopes - slopes[best])
        # A tie at 0 or 1 cannot be passed, and one where the evidence is impossible is no tie.
        inside = (values + ties > 0) & (values + ties < 1 - ROUNDING)
        counts = inside & (chances[best] + ties * slopes[best] > ROUNDING)
    changes = np.where(counts, ties, np.inf)
    return np.take_along_axis(changes, abs(changes).argmin(axis=0)[None], axis=0).ravel()
