"""Expectation-maximisation (EM): learning from cases with empty cells.

EM finds only a local optimum, so the second half of this file chooses among several starts.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from bayes.arguments import OnProgress
from bayes.data.evidence_rows import UNOBSERVED, Codes
from bayes.errors import DataError, ImpossibleEvidence, TooLarge
from bayes.inference.junction_tree import ExpectedCounts, JunctionTreeEngine, Plan
from bayes.learning.counts import Counts, added, count, log_likelihood, maximum_likelihood
from bayes.model import NetworkData, Table

# EM has converged when a round gains less log-likelihood than this. It is not scaled by the number
# of cases, since a table that few of them bear on would then stop far from its optimum.
TOLERANCE = 1e-6
PRECISION = 1e-13  # a smaller share of the log-likelihood is lost in rounding
DEFAULT_STARTS = 32
FIRST_ROUNDS = 3  # that every start is given


class EmStep(NamedTuple):
    """Some counts, the network that an M step makes from them, and the E step's result for it."""

    counts: Counts
    network: NetworkData
    expected: Counts
    log_likelihood: float
    score: float  # what EM maximises: the log-likelihood of the cases plus the pseudo-counts
    gain: float = 0.0  # in that score, over the round that ends in this step


def expectation_maximisation(
    given: NetworkData, start: Counts, expectation: "EStep", pseudo_counts: Counts
) -> Iterator[tuple[EmStep, bool]]:
    """Each round's result from a first guess at the counts, with whether EM has converged.

    The M step finds the maximum-likelihood network for some counts. The E step finds the counts
    that this network expects, given the cases. A round also tries to extrapolate from two steps.
    """

    def step(counts: Counts) -> EmStep:
        network = maximum_likelihood(given, added(counts, pseudo_counts))
        expected, fit = expectation.expected_counts(network)
        return EmStep(counts, network, expected, fit, fit + log_likelihood(network, pseudo_counts))

    if expectation.is_complete:
        yield step(expectation.observed), True
        return
    best, last_gain = step(start), 0.0
    while True:
        plain = step(best.expected)
        extrapolated = step(_extrapolated(best.counts, plain.counts, plain.expected))
        better = extrapolated if extrapolated.score >= plain.score else step(plain.expected)
        gain = better.score - best.score
        # Gains are also small near a saddle point, but there they grow from round to round.
        negligible = min(max(TOLERANCE, -PRECISION * better.score), last_gain)
        yield better._replace(gain=gain), gain <= negligible
        best, last_gain = better, gain


def _extrapolated(first: Counts, second: Counts, third: Counts) -> Counts:
    """The limit of three successive counts, estimated by Varadhan and Roland's SQUAREM.

    EM's steps shrink geometrically, so their sum can be guessed from how fast they do.
    """
    change = {name: second[name] - first[name] for name in first}
    curvature = {name: third[name] - second[name] - change[name] for name in first}

    def length(counts: Counts) -> float:
        """A count's noise is its square root, so a change in a small count weighs more."""
        return float(sum((counts[n] ** 2 / (third[n] + 1e-3)).sum() for n in counts) ** 0.5)

    alpha = max(1.0, length(change) / (length(curvature) or np.inf))
    limit = {n: first[n] + 2 * alpha * change[n] + alpha**2 * curvature[n] for n in first}
    # EM can never raise a count of zero, so none may be extrapolated that far.
    return {n: np.where(third[n] > 0, np.maximum(limit[n], third[n] / 10), 0) for n in first}


class EStep:
    """Counts the cases that need no inference once, and infers each other distinct case.

    An empty cell with nothing observed below it is barren: its table sums to 1, so it drops out of
    the case's likelihood. Filling it in would add no information, and would slow convergence.
    """

    def __init__(
        self, network: NetworkData, cases: Codes, weights: Table | None, place: Callable[[int], str]
    ) -> None:
        observed = cases.T != UNOBSERVED
        relevant = observed if observed.all() else _with_ancestors(network, observed)
        partial = (relevant != observed).any(axis=0)
        if weights is not None:
            partial &= weights > 0
        self.is_complete, self._place = not partial.any(), place
        if self.is_complete:
            self.observed = count(network, cases, weights)
            return
        weights = np.ones(len(cases)) if weights is None else weights
        self.observed = count(network, cases[~partial], weights[~partial])
        rows, first, which = distinct_rows(cases[partial])
        self._row_numbers = np.flatnonzero(partial)[first]
        self._repeats = np.bincount(which, weights[partial])
        by_family = np.asfortranarray((relevant[:, self._row_numbers] * self._repeats).T)
        self._expected = ExpectedCounts(network, rows, by_family)

    def expected_counts(self, network: NetworkData) -> tuple[Counts, float]:
        """The counts that the network expects given the cases, and ln P(cases)."""
        fit = log_likelihood(network, self.observed)
        if self.is_complete:
            return self.observed, fit
        try:
            expected, logs = self._expected.under(network)
        except ImpossibleEvidence as error:
            raise DataError(
                f"{self._place(self._row_numbers.item(error.row or 0))}: this case is impossible"
                " under the zeros in the tables of the hidden variables and their children"
            ) from None
        return added(self.observed, expected), fit + float(logs @ self._repeats)


def distinct_rows(cases: Codes) -> tuple[Codes, Codes, Codes]:
    """The distinct cases, where each first occurs, and which of them each case is."""
    rows = np.ascontiguousarray(cases)
    as_bytes = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    _, first, which = np.unique(as_bytes, return_index=True, return_inverse=True)
    return rows[first], first, which


def operations_per_case(network: NetworkData) -> float:
    """About how many multiplications an E step takes for each case that needs inference."""
    try:
        return Plan(JunctionTreeEngine(network), (), ()).operations
    except TooLarge:
        return np.inf


def _with_ancestors(network: NetworkData, observed: Any) -> Any:
    """For each variable and case, whether the variable or a descendant is observed."""
    relevant = observed.copy()
    row = dict(zip(network.variables, relevant, strict=True))
    for name in reversed(network.order):
        for parent in network.parents[name]:
            row[parent] |= row[name]
    return relevant


class EmRun:
    """EM from one start, which can be paused."""

    def __init__(self, rounds: Iterator[tuple[EmStep, bool]]) -> None:
        self._rounds = rounds
        self.log_likelihoods: list[float] = []
        self.converged = False

    def advance(self, rounds: int) -> None:
        """Go on until it has had so many rounds in all, or has converged."""
        while not self.converged and len(self.log_likelihoods) < rounds:
            self.last, self.converged = next(self._rounds)
            self.log_likelihoods.append(self.last.log_likelihood)


def best_run(runs: list[EmRun], most_rounds: int, progress: OnProgress) -> EmRun:
    """Successive halving: the better half goes on for twice as long, until one run is left."""
    rounds = FIRST_ROUNDS
    while len(runs) > 1:
        for run in runs:
            run.advance(min(rounds, most_rounds))
        progress(min(rounds, most_rounds - 1), most_rounds)
        runs = sorted(runs, key=lambda run: -run.last.score)[: (len(runs) + 1) // 2]
        rounds *= 2
    [best] = runs
    while not best.converged and (done := len(best.log_likelihoods) + 1) <= most_rounds:
        best.advance(done)
        if not best.converged:
            progress(done, most_rounds)
    if best.converged:
        progress(len(best.log_likelihoods), len(best.log_likelihoods))
    return best


def starting_networks(
    given: NetworkData, cases: Codes, weights: Table | None, most: int | None, rng: Generator
) -> list[NetworkData]:
    """EM's starting points: each family's observed counts or, if it has none, its given table.

    EM can never tell apart hidden states that start out alike, so a table that ignores a hidden
    parent is perturbed at random. If there is no such table, there is one start.
    """
    hidden = dict(zip(given.variables, (cases == UNOBSERVED).all(axis=0), strict=True))
    guess, alike = {}, []
    for name, seen in count(given, cases, weights).items():
        table = given.factors[name].table
        guess[name] = seen + 0.9 * table + 0.1 / table.shape[-1] if seen.any() else table
        axes = [axis for axis, parent in enumerate(given.parents[name]) if hidden[parent]]
        if any(not np.ptp(table, axis=axis).any() for axis in axes):
            alike.append(name)

    def start() -> NetworkData:
        perturbed = {n: guess[n] * rng.uniform(0.5, 1.5, guess[n].shape) for n in alike}
        return maximum_likelihood(given, guess | perturbed)

    return [start() for _ in range((most or DEFAULT_STARTS) if alike else 1)]


def split_and_merge(given: NetworkData, counts: Counts, hidden: str, rng: Generator) -> NetworkData:
    """A start near a local optimum: one hidden state is given up, and another is split in two.

    A poor optimum often spends two states on one kind of case and one on two kinds, which no small
    step mends (Ueda and others' split-and-merge EM).
    """
    dropped, split = rng.choice(given.variables[hidden].size, 2, replace=False)
    guess = {name: counts[name] + given.factors[name].table for name in counts}
    for name, factor in given.factors.items():
        if hidden in factor.names:
            table = np.moveaxis(guess[name], factor.names.index(hidden), 0)
            table[[dropped, split]] = table[split] * rng.uniform(0.25, 0.75, table[:2].shape)
    return maximum_likelihood(given, guess)
