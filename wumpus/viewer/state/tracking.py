"""The last step of tracking a wandering wumpus: by the exact filter, and by a particle filter.

While the walls are hidden, each size of cave has its own filter. The likeliest size is shown.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bayes.errors import SamplingFailed
from bayes.model import Table
from bayes.temporal.particles import particle_step, resample
from bayes.temporal.transitions import StateNumbers
from wumpus.knowledge import Beliefs
from wumpus.knowledge.beliefs.posterior import BeliefsGivenSize
from wumpus.knowledge.beliefs.wandering import (
    FilteredWumpus,
    WumpusModel,
    filtered_wumpus,
    first_belief,
)
from wumpus.knowledge.history import History, Observation, Origin, RecursiveEstimate
from wumpus.viewer.state.analysis import Phase


class ExactStep(NamedTuple):
    """The exact filter's beliefs in one step. Before the first action, they are all the same."""

    seen: Observation | None
    before: Table
    acted: Table  # given also what the action showed, before the wumpus moved
    spread: Table
    likelihood: Table  # of the percept
    after: Table

    def at(self, phase: Phase) -> Table:
        return {Phase.BEFORE: self.before, Phase.MOVED: self.spread}.get(phase, self.after)


def likeliest_size(beliefs: Beliefs) -> BeliefsGivenSize:
    return max(beliefs.sizes, key=lambda size: size.weight)


def likeliest_model(beliefs: Beliefs) -> WumpusModel:
    wumpus = likeliest_size(beliefs).wumpus
    assert isinstance(wumpus, FilteredWumpus)
    return wumpus.model


@lru_cache(maxsize=8)
def exact_step(model: WumpusModel, history: History) -> ExactStep:
    after = filtered_wumpus(model.rules, model.grid, history).belief
    if history.before is None or (seen := history.last) is None:
        return ExactStep(None, after, after, after, np.ones_like(after), after)
    before = filtered_wumpus(model.rules, model.grid, history.before).belief
    of_action, of_percept = model.likelihoods(seen)
    acted = _normalised(before * of_action)
    return ExactStep(seen, before, acted, model.spread(acted, seen.wumpus_alive), of_percept, after)


def _normalised(weights: Table) -> Table:
    return weights / (weights.sum() or 1)


class Swarm(NamedTuple):
    """The particles in one step. Each is a square, as its place in the model's tables."""

    steps: int
    before: StateNumbers
    moved: StateNumbers
    weights: Table
    chosen: StateNumbers  # for each new particle, the moved one that it copies
    after: StateNumbers

    @property
    def is_lost(self) -> bool:
        """Whether no particle fitted the percept, so that new ones had to be scattered."""
        return not self.weights.any()

    def at(self, phase: Phase) -> StateNumbers:
        return (self.before, self.moved, self.moved, self.after)[phase]

    def estimate(self, phase: Phase, squares: int) -> Table:
        """Each square's share of the particles, or of their weight."""
        weights = self.weights if phase is Phase.WEIGHED else None
        return _normalised(np.bincount(self.at(phase), weights, squares).astype(float))


def _first_swarm(context: tuple[WumpusModel, int], origin: Origin) -> Swarm:
    model, count = context
    states = _scattered(first_belief(model, origin).belief, np.random.default_rng(0).random(count))
    return Swarm(0, states, states, np.ones(count), np.arange(count), states)


def _next_swarm(context: tuple[WumpusModel, int], last: Swarm, seen: Observation) -> Swarm:
    """The random numbers follow from the step, so that going back shows the same particles."""
    (model, count), steps, before = context, last.steps + 1, last.after
    moving, choosing = np.random.default_rng(steps).random((2, count))
    of_action, of_percept = model.likelihoods(seen)
    moved = model.transition.sample(before, moving) if seen.wumpus_alive else before
    weights = of_action[before] * of_percept[moved]
    try:
        step = particle_step(before, lambda _: moved, lambda _: weights, choosing)
    except SamplingFailed:  # start again, from what this step alone allows
        allowed = model.spread(of_action, seen.wumpus_alive) * of_percept
        return Swarm(steps, before, moved, weights, np.arange(count), _scattered(allowed, choosing))
    return Swarm(steps, before, moved, weights, step.chosen, step.resampled)


def _scattered(weights: Table, numbers: Table) -> StateNumbers:
    """All weights are 0 only in a size of cave that the percepts are just ruling out."""
    return resample(weights if weights.any() else np.ones_like(weights), numbers)


_swarms = RecursiveEstimate(_first_swarm, _next_swarm, kept=2**9)


class Tracking(NamedTuple):
    """What a board shows of one step: a phase of the exact filter, or of so many particles."""

    model: WumpusModel
    history: History
    phase: Phase
    particles: int = 0

    @property
    def step(self) -> ExactStep:
        return exact_step(self.model, self.history)

    @property
    def swarm(self) -> Swarm:
        return _swarms((self.model, self.particles), self.history)

    @property
    def exact(self) -> Table:
        """What the particles should estimate. The action counts only once they are weighed."""
        step = self.step
        if self.particles and step.seen and self.phase is Phase.MOVED:
            return self.model.spread(step.before, step.seen.wumpus_alive)
        return step.at(self.phase)

    @property
    def estimate(self) -> Table:
        return self.swarm.estimate(self.phase, len(self.step.after))

    @property
    def error(self) -> float:
        """The total variation distance: the share of the belief that lies on the wrong squares."""
        return 1 - float(np.minimum(self.estimate, self.exact).sum())


@lru_cache(maxsize=4)
def tables_of(tracking: Tracking) -> tuple[list[float], list[float]]:
    """The exact belief and the particles' estimate; without particles, the exact one twice."""
    estimate = tracking.estimate if tracking.particles else tracking.exact
    return tracking.exact.tolist(), estimate.tolist()
