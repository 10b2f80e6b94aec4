"""The inner loop of every sampler: drawing one variable for a whole batch of samples at once."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from math import prod
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.random import SFC64, Generator, default_rng
from numpy.typing import NDArray

from bayes.arguments import OnProgress, Seed, no_progress
from bayes.errors import InvalidQuery
from bayes.model import Factor, NetworkData, NoisyMax, Table, Variable
from bayes.model.factor import logarithm, unchecked
from bayes.model.joint import conditional

SampleCodes: TypeAlias = NDArray[np.unsignedinteger[Any]]
"""A position for each sample, in the narrowest type that holds it."""

SampleBatch: TypeAlias = dict[str, SampleCodes]
"""Some samples, as the position of each variable's state in each."""

Cpts: TypeAlias = Mapping[str, Factor]
"""Each variable's table, parents before children."""

BATCH_SIZE = 2**15  # one variable's work on a batch stays in the processor's cache
MOST_BATCH_CELLS = 2**26
PROBABILITY_ONE = 2**31  # probabilities are compared as integers on this scale


class GivenNumbers:
    """Stands in for a generator: a row of numbers in [0, 1) for each sample, used left to right."""

    def __init__(self, numbers: Table) -> None:
        self._columns = iter(numbers.T)

    def random(self, count: int) -> Table:
        """Each sample's next number."""
        return np.asarray(next(self._columns)[:count])


RandomSource: TypeAlias = Generator | GivenNumbers


def generator(seed: Seed) -> Generator:
    """A private stream of random numbers; numpy's global one is never used."""
    try:
        source = default_rng(seed)
    except (TypeError, ValueError):
        raise InvalidQuery(f"a seed is a whole number, 0 or more, not {seed!r}") from None
    return Generator(SFC64(source.integers(2**63, size=3)))


def checked_count(count: object, least: int) -> int:
    """A number of samples, which may be written as 1e6."""
    if isinstance(count, Integral) or (isinstance(count, Real) and float(count).is_integer()):
        whole = int(float(count))
        if whole >= least:
            return whole
    raise InvalidQuery(f"the number of samples is a whole number, {least} or more, not {count!r}")


def batch_sizes(
    samples: int, variables: int, progress: OnProgress = no_progress, step: int = 1
) -> Iterator[int]:
    """Split the samples into batches that bound memory, each a multiple of `step`."""
    most = step * max(1, min(BATCH_SIZE, MOST_BATCH_CELLS // max(variables, 1)) // step)
    for done in range(0, samples, most):
        yield min(most, samples - done)
        progress(min(done + most, samples), samples)


def repeated(state: int, count: int) -> SampleCodes:
    """The same state in every sample."""
    return np.full(count, state, np.min_scalar_type(state))


def positions(variables: Sequence[Variable], batch: SampleBatch, count: int) -> SampleCodes:
    """Where each sample falls in a flattened table over the variables."""
    if not variables:
        return np.zeros(count, np.uint8)
    narrow = np.min_scalar_type(prod(variable.size for variable in variables))
    position = batch[variables[0].name]
    for variable in variables[1:]:
        position = np.multiply(position, variable.size, dtype=narrow)
        position += batch[variable.name]
    return position


class RowSampler:
    """Draws a column from given rows of a table, each row in proportion to its entries.

    A uniform number is placed among the row's cumulative sums by binary search. All samples take
    each step together, so k states cost ⌈log₂ k⌉ look-ups, and the rest is arithmetic on bytes.
    """

    def __init__(self, table: Table) -> None:
        rows = table.reshape(-1, table.shape[-1])
        depth = max(1, (rows.shape[1] - 1).bit_length())
        sums = rows.cumsum(axis=1)
        bounds = np.full((len(rows), 2**depth), PROBABILITY_ONE, np.uint32)
        bounds[:, : rows.shape[1]] = np.rint(sums * (PROBABILITY_ONE / sums[:, -1:]))
        halves = [2**level for level in reversed(range(depth))]
        self._levels = [bounds[:, half - 1 :: 2 * half].flatten() for half in halves]
        self._node_type = np.min_scalar_type(bounds.size - 1)
        self._column_type = np.min_scalar_type(2**depth - 1)
        self._column_bits = 2**depth - 1

    def draw(self, rows: NDArray[Any], rng: RandomSource) -> SampleCodes:
        """A column for each of the row numbers."""
        uniform = _uniform_integers(rng, len(rows))
        node = rows.astype(self._node_type)
        for bounds in self._levels:
            above = uniform >= (bounds.take(node, mode="wrap") if len(bounds) > 1 else bounds)
            node += node
            node += above.view(np.uint8)
        node &= self._column_bits
        return node.astype(self._column_type, copy=False)


def _uniform_integers(rng: RandomSource, count: int) -> NDArray[np.uint32]:
    """Random numbers on the scale of `PROBABILITY_ONE`; a generator gives two in each word."""
    if isinstance(rng, GivenNumbers):
        scaled = np.rint(rng.random(count) * PROBABILITY_ONE)
        return np.minimum(scaled, PROBABILITY_ONE - 1).astype(np.uint32)
    uniform = np.asarray(rng.bit_generator.random_raw((count + 1) // 2)).view(np.uint32)[:count]
    uniform >>= 1
    return uniform


def scaled_exp(logs: Table) -> Table:
    """Each row's weights, the largest being 1. An impossible row gives all ones."""
    peaks = logs.max(axis=-1, keepdims=True)
    impossible = np.isneginf(peaks)
    return np.asarray(np.exp(np.where(impossible, 0, logs) - np.where(impossible, 0, peaks)))


class TableConditional:
    """P(variable | parents) as a table, in which each sample's parents pick a row."""

    def __init__(self, cpt: Factor) -> None:
        self._parents, self._table = cpt.variables[:-1], cpt.table
        self.state_order = list(range(cpt.variables[-1].size))  # from small random numbers up
        self._log_columns: dict[int, Table] = {}

    @cached_property
    def _sampler(self) -> RowSampler:
        return RowSampler(self._table)

    def draw(self, batch: SampleBatch, count: int, rng: RandomSource) -> SampleCodes:
        """A state for each sample."""
        return self._sampler.draw(positions(self._parents, batch, count), rng)

    def log_likelihood(self, state: int, batch: SampleBatch, count: int) -> Table:
        """ln P(state | parents) for each sample."""
        if state not in self._log_columns:
            self._log_columns[state] = logarithm(self._table[..., state].ravel())
        return self._log_columns[state].take(positions(self._parents, batch, count), mode="wrap")


class NoisyMaxConditional:
    """A noisy node, whose rows come from its causes: P(Y ≤ y | x) = Π P(level i ≤ y | xᵢ)."""

    def __init__(self, cpt: NoisyMax) -> None:
        self._positions = cpt.ascending(np.arange(len(cpt.leak), dtype=float)).astype(np.uint32)
        self.state_order: list[int] = self._positions.tolist()
        self._leak = log_at_most(cpt.ascending(cpt.leak))
        effects = [log_at_most(cpt.ascending(effect)).T.copy() for effect in cpt.effects]
        self._effects = dict(zip(cpt.names, effects, strict=False))

    def _log_at_most(self, level: int, batch: SampleBatch, count: int) -> Table:
        total = np.full(count, self._leak[level])
        for parent, effect in self._effects.items():
            total += effect[level].take(batch[parent], mode="wrap")
        return total

    def draw(self, batch: SampleBatch, count: int, rng: RandomSource) -> SampleCodes:
        """A state for each sample."""
        uniform, levels = rng.random(count), np.zeros(count, np.intp)
        for level in range(len(self._positions) - 1):
            levels += uniform >= np.exp(self._log_at_most(level, batch, count))
        return self._positions.astype(np.min_scalar_type(len(self._positions) - 1))[levels]

    def log_likelihood(self, state: int, batch: SampleBatch, count: int) -> Table:
        """ln P(state | parents) for each sample: P(Y = y) = P(Y ≤ y) - P(Y ≤ y - 1)."""
        level = int(self._positions[state])
        at_most = self._log_at_most(level, batch, count)
        if level == 0:
            return at_most
        return log_difference(at_most, self._log_at_most(level - 1, batch, count))


def log_at_most(rows: Table) -> Table:
    """ln P(level ≤ y) for each y. Near 1 it comes from the upper tail, to keep a tiny chance."""
    above = np.zeros(rows.shape)
    above[..., :-1] = rows[..., :0:-1].cumsum(axis=-1)[..., ::-1]
    return np.where(above < 0.5, np.log1p(-np.minimum(above, 0.5)), logarithm(rows.cumsum(-1)))


def log_difference(larger: Table, smaller: Table) -> Table:
    """ln(a - b), from ln a and ln b."""
    log_ratio = smaller - np.maximum(larger, np.finfo(float).min)
    return larger + logarithm(-np.expm1(np.minimum(log_ratio, 0)))


Conditionals: TypeAlias = Mapping[str, TableConditional | NoisyMaxConditional]
"""A network that is ready to sample: each P(variable | parents), parents before children."""


def conditionals(cpts: Cpts) -> Conditionals:
    """Each table in the form that suits its size."""
    return {
        name: NoisyMaxConditional(cpt)
        if isinstance(cpt, NoisyMax) and not cpt.is_small
        else TableConditional(cpt)
        for name, cpt in cpts.items()
    }


def flattened(cpts: Cpts, even_draws: float) -> Cpts:
    """Each row mixed with an even choice among its possible states, so that rare ones come up.

    `even_draws` is how many of an average sample's variables are then drawn evenly.
    """
    share = min(0.5, even_draws / max(len(cpts), 1))
    return {
        name: unchecked(
            Factor, cpt.variables, (1 - share) * cpt.table + share * conditional(np.sign(cpt.table))
        )
        for name, cpt in cpts.items()
    }


def cpts_in_order(network: NetworkData, ancestors_of: Sequence[str] | None = None) -> Cpts:
    """All of a network's tables, or just those of some variables and their ancestors."""
    wanted = network.variables if ancestors_of is None else network.ancestors(ancestors_of)
    return {name: network.factors[name] for name in network.order if name in wanted}
