"""Particle filtering: a population of sampled states stands for the belief.

Each step moves every particle by the transition model, weighs it by the evidence, and resamples
the population in proportion to the weights. So particles gather where the belief is.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bayes.errors import SamplingFailed
from bayes.model import Table
from bayes.temporal.transitions import StateNumbers


class ParticleStep(NamedTuple):
    """The three phases of one step. The last axis of each array runs over the particles."""

    moved: StateNumbers
    weights: Table
    chosen: StateNumbers  # for each new particle, which of the moved ones it copies

    @property
    def resampled(self) -> StateNumbers:
        """The new population, in which all particles weigh the same."""
        return self.moved.take(self.chosen, axis=-1)


def particle_step(
    particles: StateNumbers,
    move: Callable[[StateNumbers], StateNumbers],
    weigh: Callable[[StateNumbers], Table],
    numbers: Table,
) -> ParticleStep:
    """Move, weigh and resample. Each of the random `numbers`, in [0, 1), picks a new particle.

    >>> from bayes.temporal.transitions import SparseTransition
    >>> weather = SparseTransition.of([[0.7, 0.3], [0.3, 0.7]])
    >>> step = particle_step(
    ...     np.array([0, 0, 1]),
    ...     move=lambda states: weather.sample(states, np.array([0.5, 0.8, 0.1])),
    ...     weigh=np.array([0.9, 0.2]).take,
    ...     numbers=np.array([0.1, 0.6, 0.9]),
    ... )
    >>> print(step.moved, step.weights, step.resampled)
    [0 1 0] [0.9 0.2 0.9] [0 0 0]
    """
    moved = move(particles)
    weights = weigh(moved)
    if not weights.any():
        raise SamplingFailed(f"all {len(weights):,} particles are lost: none fits the evidence")
    return ParticleStep(moved, weights, resample(weights, numbers))


def effective_sample_size(weights: Table) -> float:
    """(Σ w)² / Σ w²: about how many particles of equal weight these are worth."""
    relative = weights / weights.max()  # the squares of tiny weights would underflow
    return float(relative.sum() ** 2 / (relative @ relative))


def resample(weights: Table, numbers: Table) -> StateNumbers:
    """For each number, the first particle whose cumulative share of the weight exceeds it."""
    sums = weights.cumsum()
    return np.searchsorted(sums[:-1] / sums[-1], numbers, side="right")


def systematic_resample(weights: Table, number: float) -> StateNumbers:
    """Resample with the numbers (k + `number`) / N, which add less noise than independent ones.

    They are evenly spaced, so arithmetic finds where each particle's copies end, with no search.
    """
    sums, count = weights.cumsum(), len(weights)
    ends = np.ceil(sums[:-1] / sums[-1] * count - number).astype(np.intp)
    return np.bincount(ends, minlength=count)[:count].cumsum()
