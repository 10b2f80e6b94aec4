"""The particle filter of a dynamic network: each particle is a state for every variable.

The textbook's filter goes wrong, with no sign of it, if a table makes some state very rare. No
particle enters that state, or its last one is resampled away, and later evidence for it goes
unheard. So in such a model a few particles are kept in the unlikely states, with small weights
that make up for it. In any other model, this is the textbook's filter.
"""

from collections.abc import Sequence
from functools import reduce
from math import log

import numpy as np
from numpy.random import Generator

from bayes.arguments import Seed
from bayes.data.evidence_rows import Codes
from bayes.errors import SamplingFailed, TooLarge
from bayes.model import Factor, NetworkData, NoisyMax, Table, Variable
from bayes.model.dynamic_network_data import DynamicNetworkData, previous
from bayes.model.factor import LOWEST, logarithm
from bayes.sampling import draws
from bayes.sampling.direct import prior_sample
from bayes.sampling.draws import Cpts, SampleBatch
from bayes.sampling.likelihood_weighting import FEWEST_EFFECTIVE_SAMPLES
from bayes.temporal.particles import effective_sample_size, systematic_resample
from bayes.temporal.transitions import StateNumbers

DEFAULT_PARTICLES = 10_000
MOST_CELLS = 2**26  # particles times variables
RARE = 1e-3  # a probability below which only a handful of particles would take that step
RESERVE = 0.1  # of the particles, for unlikely states; and as many again for their combinations
# If a state that no particle is in explains a finding so much better that, with a share of 1 / N,
# it would outweigh them all this many times, the particles count as lost.
SURPRISE = 1000
HASH_BASE = 1_000_003


def step_cpts(model: DynamicNetworkData, network: NetworkData) -> Cpts:
    """The tables of the first or a later step, parents first."""
    cpts = draws.cpts_in_order(network)
    return {name: cpt for name, cpt in cpts.items() if name in model.variables}


def _rows(cpt: Factor) -> Table:
    """A table's rows. Those of a large noisy node are for one cause at a time."""
    if isinstance(cpt, NoisyMax) and not cpt.is_small:
        return np.vstack([cpt.maximum(effect, cpt.leak) for effect in cpt.effects])
    return cpt.table.reshape(-1, cpt.variables[-1].size)


class StepSampler:
    """How particles move and are weighed at the first step, or at a later one.

    A table with rare entries is flattened before it is sampled, as in importance sampling.
    """

    def __init__(self, cpts: Cpts) -> None:
        self._true = draws.conditionals(cpts)
        self._log_peaks = {name: logarithm(_rows(cpt).max(axis=0)) for name, cpt in cpts.items()}
        tables = {
            n: cpts[n] for n, c in self._true.items() if isinstance(c, draws.TableConditional)
        }
        rare = {n: f for n, f in tables.items() if f.table.min(where=f.table > 0, initial=1) < RARE}
        flat = draws.flattened(rare, RESERVE)
        self._proposal = {**self._true, **draws.conditionals(flat)}
        self._corrections = {  # ln (P / Q), where Q is the flattened table
            name: (q.variables, logarithm(cpts[name].table / np.where(q.table > 0, q.table, 1)))
            for name, q in flat.items()
        }

    def move(
        self, before: SampleBatch, seen: dict[str, int], count: int, rng: Generator
    ) -> SampleBatch:
        """Fix the observed variables, and draw the others."""
        given = before | {name: draws.repeated(state, count) for name, state in seen.items()}
        unobserved = {name: c for name, c in self._proposal.items() if name not in seen}
        return prior_sample(unobserved, count, rng, given)

    def log_weights(self, moved: SampleBatch, seen: dict[str, int], count: int) -> Table:
        """ln Π P(observed state | its parents) for each particle, corrected for flattening."""
        logs = np.zeros(count)
        for name, state in seen.items():
            likelihoods = self._true[name].log_likelihood(state, moved, count)
            are_lost = likelihoods.max() < self._log_peaks[name][state] - log(SURPRISE * count)
            logs += -np.inf if are_lost else likelihoods
        for name, (family, correction) in self._corrections.items():
            if name not in seen:
                logs += correction.take(draws.positions(family, moved, count))
        return logs


class Population:
    """Some particles, which follow a sequence a step at a time."""

    effective_sample_size: float  # at the latest step

    def __init__(self, model: DynamicNetworkData, samples: int | None, seed: Seed) -> None:
        self._count = draws.checked_count(DEFAULT_PARTICLES if samples is None else samples, 1)
        self._model, self._rng = model, draws.generator(seed)
        if self._count > (most := MOST_CELLS // len(model.later.variables)):
            raise TooLarge(f"{self._count:,} particles pass the limit, which is {most:,} here")
        first, later = step_cpts(model, model.first), step_cpts(model, model.later)
        self._first, self._later = StepSampler(first), StepSampler(later)
        # The variables with a state that, once no particle is in it, may never be entered again.
        self._losable = [name for name in model.interface if _rows(later[name]).min() < RARE]
        self._particles: SampleBatch = {}
        self._log_weights = np.zeros(self._count)

    def advance(self, codes: Codes, is_first: bool) -> float:
        """Take in one step's evidence, and estimate ln P(that | the earlier evidence)."""
        sampler, count = self._first if is_first else self._later, self._count
        states = zip(self._model.variables, codes.tolist(), strict=True)
        seen = {name: state for name, state in states if state >= 0}
        moved = sampler.move(self._particles, seen, count, self._rng)
        logs = sampler.log_weights(moved, seen, count) + (0 if is_first else self._log_weights)
        if (highest := float(logs.max())) == -np.inf:
            raise SamplingFailed(f"all {count:,} particles are lost: none fits the evidence")
        weights = np.exp(logs - highest)
        if (worth := effective_sample_size(weights)) < min(FEWEST_EFFECTIVE_SAMPLES, count / 1000):
            raise SamplingFailed(
                f"the weights of {count:,} particles are so uneven that they are worth only"
                f" {worth:.1f}"
            )
        self._moved, self._weights, self.effective_sample_size = moved, weights, worth
        self._resample(logs - (log_total := highest + log(weights.sum())))
        return log_total - log(count)

    def _resample(self, log_shares: Table) -> None:
        """Pick the new particles. One that had more than its share of the chances weighs less."""
        chances = self._weights / self._weights.sum()
        losable = [self._moved[name].astype(np.intp) for name in self._losable]
        for states in losable:
            chances += RESERVE / len(losable) * _by_rank_of_state(log_shares, states)
        if len(losable) > 1:  # several faults may come at once
            chances += RESERVE * _by_rank_of_state(log_shares, _joint_states(losable))
        chosen = systematic_resample(chances, self._rng.random())
        self._particles = {previous(n): self._moved[n].take(chosen) for n in self._model.interface}
        if self._losable:
            self._log_weights = log_shares[chosen] - np.log(chances[chosen] / chances.sum())

    def estimates(self, targets: Sequence[Variable]) -> list[Table]:
        """Each target's belief, as its states' shares of the weight before resampling."""
        sums = [np.bincount(self._moved[v.name], self._weights, v.size) for v in targets]
        return [by_state / by_state.sum() for by_state in sums]


def _by_rank_of_state(log_weights: Table, states: StateNumbers) -> Table:
    """Chances in which the k-th likeliest state has a share of 1 / k, however far behind it is.

    Among the particles in one state, the chances go by weight.
    """
    highest = np.full(states.max() + 1, LOWEST)
    np.maximum.at(highest, states, log_weights)
    weights = np.exp(log_weights - highest[states])
    totals = np.maximum(np.bincount(states, weights), 1)  # a total is either 0, or at least 1
    ranks = 1 + (-highest - np.log(totals)).argsort().argsort()
    chances = weights / (totals * ranks)[states]
    return np.asarray(chances / chances.sum())


def _joint_states(variables: Sequence[StateNumbers]) -> StateNumbers:
    """A number for each particle's combination of states. A rare clash only merges two groups."""
    keys = reduce(lambda key, states: key * HASH_BASE + states, variables)
    return np.unique(keys, return_inverse=True)[1]
