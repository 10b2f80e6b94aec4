"""A dynamic network and its evidence, seen as a hidden Markov model.

Its *state* Xₜ is the joint state of the interface: the variables with a child in the next step.
The variables that only depend on the state make up the sensor model, and all the others the
transition model. A large transition model is never built whole, but applied table by table.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import prod

import numpy as np

from bayes.data.evidence_rows import UNOBSERVED, Codes
from bayes.errors import TooLarge
from bayes.inference.limits import BYTES_PER_ENTRY, MEMORY_LIMIT, in_bytes
from bayes.model import NetworkData, Table
from bayes.model.dag import closure
from bayes.model.dynamic_network_data import DynamicNetworkData, previous
from bayes.temporal.arithmetic import StepArithmetic
from bayes.temporal.chunks import Chunks, When, at
from bayes.temporal.log_products import MatrixProduct
from bayes.temporal.slices import Slice
from bayes.temporal.steps import Steps

MOST_STATES = 2**22
MOST_MATRIX_STATES = 64  # up to here, one matrix is quicker than a table for each variable
FEW_ENTRIES = 2**18  # states times steps, up to which work on all the steps at once saves calls
ARRAYS_HELD = 3  # of a number for each state at each step: both passes' messages, and the answer


def state_count(model: DynamicNetworkData) -> int:
    """How many joint states a belief has, unless that is too many."""
    states = prod(model.variables[name].size for name in model.interface)
    if states > MOST_STATES:
        raise TooLarge(
            f"an exact belief needs a number for each of the {states:.3g} joint states of"
            f" {len(model.interface):,} variables; the limit is {MOST_STATES:,}"
        )
    return states


def most_steps(model: DynamicNetworkData) -> int:
    """How many steps' messages fit in memory."""
    return MEMORY_LIMIT // (ARRAYS_HELD * BYTES_PER_ENTRY * state_count(model))


class ChainTables:
    """A model's tables in one arithmetic, ready for evidence on the `observed` variables."""

    def __init__(
        self, model: DynamicNetworkData, observed: frozenset[str], arithmetic: StepArithmetic
    ) -> None:
        self.model, self.observed, self.arithmetic = model, observed, arithmetic
        self.states = state_count(model)
        self.now, self.before = model.interface, tuple(map(previous, model.interface))
        # A sensor with two tables is simpler as an ordinary variable, but must not be maximised.
        ordinary = () if arithmetic.add is np.maximum else model.initial
        self.sensors = frozenset(model.sensors).difference(ordinary)
        moving = _transition_variables(model)
        self.transition = self.slice(model.later, moving)
        self.prior = self.slice(model.first, moving)
        self.sensor = self.slice(model.later, [n for n in model.variables if n not in moving])

    def slice(self, network: NetworkData, names: Iterable[str]) -> Slice:
        """Some variables' tables, at the first step or at a later one."""
        cpts = [network.factors[name] for name in names]
        return Slice(self.model, cpts, self.observed, self.sensors, self.arithmetic)

    @cached_property
    def whole_steps(self) -> tuple[Slice, Slice]:
        """All the tables of the first step, and all those of a later one."""
        names = self.model.variables
        return self.slice(self.model.first, names), self.slice(self.model.later, names)

    @cached_property
    def matrix(self) -> Table | None:
        """P(Xₜ = j | Xₜ₋₁ = i), if it is the same at every step and is worth building."""
        is_small = self.states <= MOST_MATRIX_STATES or len(self.now) == 1
        return self.whole_matrix() if is_small and not self.transition.has_evidence else None

    def whole_matrix(self) -> Table:
        """P(Xₜ = j | Xₜ₋₁ = i), with no evidence."""
        table = self.transition.product(self.before + self.now, self.no_evidence)
        return table.reshape(self.states, self.states)

    @property
    def no_evidence(self) -> Codes:
        """The codes of one step at which nothing is observed."""
        return np.full((len(self.model.variables), 1), UNOBSERVED)

    @cached_property
    def initial(self) -> Table | None:
        """P(X₀) as a column, if it is the same for every sequence."""
        return None if self.prior.has_evidence else self.prior.product(self.now, self.no_evidence)

    @cached_property
    def multipliers(self) -> tuple[MatrixProduct, MatrixProduct] | None:
        """The matrix's products with a message: forwards, and backwards."""
        if self.matrix is None:
            return None
        return self.arithmetic.multiplier(self.matrix), self.arithmetic.multiplier(self.matrix.T)


def _transition_variables(model: DynamicNetworkData) -> Sequence[str]:
    """The interface, what differs at the first step, and all that is tied to those by a table."""
    first, later, interface = model.first, model.later, set(model.interface)

    def tied(name: str) -> set[str]:
        parents = {*first.parents[name], *later.parents[name]}
        children = () if name in interface else (*first.children[name], *later.children[name])
        return parents.union(children) & model.variables.keys()

    found = closure(tied, [*model.interface, *model.initial])
    return [name for name in model.variables if name in found]


class StateChain:
    """The transition and sensor models at each step of some sequences.

    `start` is the belief that the first step follows, if that does not begin a sequence.
    """

    def __init__(
        self,
        tables: ChainTables,
        steps: Steps,
        start: Table | None = None,
        chunks: Chunks | None = None,
    ) -> None:
        if len(steps) > (most := most_steps(tables.model)):
            raise TooLarge(
                f"{len(steps):,} steps with {tables.states:,} states each need more than"
                f" {in_bytes(MEMORY_LIMIT)}; at most {most:,} steps fit"
            )
        self.tables, self.arithmetic, self._start = tables, tables.arithmetic, start
        self.chunks = chunks or Chunks.for_scan(len(steps), tables.states)
        self.codes = self.chunks.cut(steps.codes, UNOBSERVED)
        self.is_first = self.chunks.cut(steps.is_first, True)
        self.is_short, self._steps = 0 < len(steps) * tables.states <= FEW_ENTRIES, steps

    def ones(self) -> Table:
        """A message of all ones for each chunk."""
        return np.full((self.tables.states, self.chunks.count), self.arithmetic.one)

    def starts(self) -> Table:
        """The belief that the first chunk follows, and a guess for each of the others."""
        starts = self.ones()
        if self._start is not None:
            starts[:, 0] = self._start
        return starts

    def firsts(self, t: When) -> Codes:
        """The columns in which a sequence begins."""
        return np.asarray(at(self.is_first, t).nonzero()[0])

    def predict(self, belief: Table, t: When) -> Table:
        """Σₓ P(Xₜ | x) belief(x); or, where a sequence begins, P(X₀)."""
        tables = self.tables
        if tables.multipliers:
            predicted = tables.multipliers[0](belief)
        else:
            given = {tables.before: belief}
            predicted = np.array(tables.transition.product(tables.now, at(self.codes, t), given))
        if len(firsts := self.firsts(t)):
            if (initial := tables.initial) is None:
                initial = tables.prior.product(tables.now, at(self.codes, t)[:, firsts])
            predicted[:, firsts] = initial
        return predicted

    def likelihood(self, t: When) -> Table:
        """P(eₜ | Xₜ)."""
        if self.is_short:
            return at(self._likelihoods, t)
        return self.tables.sensor.product(self.tables.now, at(self.codes, t))

    @cached_property
    def _likelihoods(self) -> Table:
        every_step = self.tables.sensor.product(self.tables.now, self._steps.codes)
        return self.chunks.cut(every_step, self.arithmetic.one)

    def retrodict(self, message: Table, t: When) -> Table:
        """Σₓ P(x | Xₜ₋₁) message(x); or ones where a sequence begins, since it tells nothing."""
        tables = self.tables
        if tables.multipliers:
            earlier = tables.multipliers[1](message)
        else:
            given = {tables.now: message}
            earlier = np.array(tables.transition.product(tables.before, at(self.codes, t), given))
        if len(firsts := self.firsts(t)):
            earlier[:, firsts] = self.arithmetic.one
        return earlier

    def leading_to(self, states: Codes, t: When) -> Table:
        """P(the given state | Xₜ₋₁); or ones where a sequence begins."""
        if self.tables.matrix is None:
            return self.retrodict(self.certain(states), t)
        columns = self.tables.matrix.take(states, axis=1)
        columns[:, self.firsts(t)] = self.arithmetic.one
        return columns

    def certain(self, states: Codes) -> Table:
        """For each column, the message that allows only its given state."""
        is_given = states == np.arange(self.tables.states)[:, None]
        return np.where(is_given, self.arithmetic.one, self.arithmetic.zero)

    def column(self, name: str) -> Codes:
        """A variable's codes, with the axes (step, chunk)."""
        return self.codes[:, list(self.tables.model.variables).index(name)]

    def joint(self, names: Sequence[str], before: Table, after: Table, t: When) -> Table:
        """The product of a step's tables and the messages on its two sides, summed to `names`.

        This is in proportion to the posterior of those variables.
        """
        (first, later), codes, now = self.tables.whole_steps, at(self.codes, t), self.tables.now
        given = {self.tables.before: before, now: after}
        joint = np.array(later.product(names, codes, given))
        if len(firsts := self.firsts(t)):
            joint[:, firsts] = first.product(names, codes[:, firsts], {now: after[:, firsts]})
        return joint
