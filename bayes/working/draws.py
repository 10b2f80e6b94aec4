"""A few samples from the real samplers, and how each variable in them got its state."""

from collections.abc import Iterable, Iterator, Mapping
from math import exp, log
from numbers import Real
from typing import NamedTuple

import numpy as np

from bayes.arguments import Seed
from bayes.errors import InvalidQuery
from bayes.model import Findings, NetworkData, State, Table
from bayes.model.tabulation import row_title
from bayes.sampling.direct import prior_sample
from bayes.sampling.draws import (
    GivenNumbers,
    SampleBatch,
    checked_count,
    conditionals,
    cpts_in_order,
    generator,
)
from bayes.sampling.likelihood_weighting import log_likelihood, weighted_sample
from bayes.sampling.rejection import agreements
from bayes.working.steps import SMALLEST_TOTAL, too_long

DEFAULT_SAMPLES = 5
MOST_DRAWS = 20_000


class VariableDraw(NamedTuple):
    """How one variable of one sample got its state."""

    variable: str
    parents: tuple[str, ...]
    formula: str  # of the table's row, as in P(Rain | Cloudy=True)
    row: dict[State, float]  # in the order in which the states divide [0, 1)
    number: float | None  # None for evidence that likelihood weighting holds fixed
    state: State
    likelihood: float | None  # what the evidence on this variable multiplies the weight by
    weight: float  # so far

    @property
    def interval(self) -> tuple[float, float]:
        """The random numbers that give this state: from the first, up to but not the second."""
        return interval_of(self.row, self.state)


def interval_of(row: Mapping[State, float], state: State) -> tuple[float, float]:
    """A state's part of [0, 1), which the row's states divide in order."""
    start = sum(list(row.values())[: list(row).index(state)])
    return start, start + row[state]


class Mismatch(NamedTuple):
    """Why a sample is rejected: the first variable that fails its evidence."""

    variable: str
    reason: str


class TracedSample(NamedTuple):
    """One sample: its `draws`, parents first, and its `weight`, which is 0 if it is rejected."""

    draws: list[VariableDraw]
    weight: float
    rejected: Mismatch | None

    @property
    def states(self) -> dict[str, State]:
        """Each variable's state."""
        return {draw.variable: draw.state for draw in self.draws}


def uniform_numbers(
    each: int, variables: int, samples: int | None, seed: Seed, given: Iterable[float] | None
) -> Table:
    """A row of `each` random numbers for each sample: the given ones, or else from the seed."""
    count = DEFAULT_SAMPLES if samples is None else checked_count(samples, least=1)
    numbers = None if given is None else _checked(given, seed)
    if numbers is not None and samples is None:
        count = max(1, -(-len(numbers) // each)) if each else 1
    if count * variables > MOST_DRAWS:
        raise too_long(f"{count * variables:,} draws, where the limit is {MOST_DRAWS:,}")
    if numbers is None:
        return generator(seed).random((count, each))
    if len(numbers) < count * each:
        needed = f"each sample takes {each} random numbers, so {count * each:,} are needed"
        raise InvalidQuery(f"{needed}, not {len(numbers):,}")
    return np.array(numbers[: count * each], float).reshape(count, each)


def _checked(given: Iterable[float], seed: Seed) -> list[float]:
    if seed is not None:
        raise InvalidQuery("give either a seed or the random numbers")
    numbers = list(given) if isinstance(given, Iterable) else [given]
    for value in numbers:
        if not isinstance(value, (float, Real)) or not 0 <= value < 1:
            raise InvalidQuery(f"a random number is at least 0 and below 1, not {value!r:.40}")
    return numbers


def weighted(network: NetworkData, findings: Findings, numbers: Table) -> list[TracedSample]:
    """The samples that likelihood weighting draws from these numbers."""
    sampler = conditionals(cpts_in_order(network))
    batch, log_weights = weighted_sample(sampler, findings, len(numbers), GivenNumbers(numbers))
    if ((log_weights > -np.inf) & (abs(log_weights) > -log(SMALLEST_TOTAL))).any():
        raise too_long(f"weights beyond {SMALLEST_TOTAL} to {1 / SMALLEST_TOTAL}")
    sampled = [name for name in network.order if name not in findings.hard]
    factors = {name: log_likelihood(name, sampler, findings, batch) for name in findings.evidence}
    draws = _draws(network, batch, dict(zip(sampled, numbers.T, strict=True)), factors)
    return [TracedSample(each, exp(w), None) for each, w in zip(draws, log_weights, strict=True)]


def kept_or_rejected(
    network: NetworkData, findings: Findings, numbers: Table
) -> list[TracedSample]:
    """The samples that rejection sampling draws from these numbers: direct ones, then tested."""
    batch = prior_sample(conditionals(cpts_in_order(network)), len(numbers), GivenNumbers(numbers))
    spare = numbers[:, len(network.order) :]
    passed = dict(agreements(batch, findings, len(numbers), GivenNumbers(spare)))

    def mismatch(at: int) -> Mismatch | None:
        name = next((n for n in network.order if n in passed and not passed[n][at]), None)
        if name is None:
            return None
        states, code = network.variables[name].states, batch[name][at]
        if name in findings.hard:
            reason = f"but the evidence is {name}={states[findings.hard[name]]}"
        else:
            chance = findings.soft[name][code] / (findings.soft[name].max() or 1)
            number = spare[at, list(findings.soft).index(name)]
            reason = f"which the soft evidence keeps below {chance:.6g}, and it drew {number:.6g}"
        return Mismatch(name, f"it has {name}={states[code]}, {reason}")

    draws = _draws(network, batch, dict(zip(network.order, numbers.T, strict=False)), {})
    pairs = zip(draws, map(mismatch, range(len(numbers))), strict=True)
    return [TracedSample(each, 0.0 if failed else 1.0, failed) for each, failed in pairs]


def _draws(
    network: NetworkData, batch: SampleBatch, numbers: dict[str, Table], factors: dict[str, Table]
) -> Iterator[list[VariableDraw]]:
    """Read each sample's draws from the finished batch, so that sampling itself records nothing."""
    count = len(batch[network.order[0]])
    rows: dict[str, dict[State, Table]] = {}
    for name, conditional in conditionals(cpts_in_order(network)).items():
        states, order = network.variables[name].states, conditional.state_order
        rows[name] = {states[s]: np.exp(conditional.log_likelihood(s, batch, count)) for s in order}
    for at in range(count):
        draws, weight = [], 1.0
        for name in network.order:
            cpt = network.factors[name]
            parents, state = cpt.names[:-1], cpt.variables[-1].states[batch[name][at]]
            formula = row_title(cpt.variables, [batch[parent][at] for parent in parents])
            row = {s: float(column[at]) for s, column in rows[name].items()}
            number = float(numbers[name][at]) if name in numbers else None
            factor = exp(factors[name][at]) if name in factors else None
            weight *= 1 if factor is None else factor
            draws.append(VariableDraw(name, parents, formula, row, number, state, factor, weight))
        yield draws
