"""One step of a filter, on arrays."""

import numpy as np
import pytest

import bayes
from bayes.temporal.filtering import predict, update
from bayes.temporal.particles import (
    effective_sample_size,
    particle_step,
    resample,
    systematic_resample,
)
from bayes.temporal.transitions import SparseTransition

MATRIX = np.array([[0.0, 0.4, 0.6], [0.5, 0.5, 0.0], [0.1, 0.0, 0.9]])
SPARSE = SparseTransition([[1, 2], [0, 1], [2, 0]], [[0.4, 0.6], [0.5, 0.5], [0.9, 0.1]])


@pytest.mark.parametrize("transition", [SPARSE, SparseTransition.of(MATRIX)])
def test_a_sparse_transition_acts_as_its_matrix(transition):
    belief = np.array([0.2, 0.3, 0.5])
    assert predict(belief, transition) == pytest.approx(belief @ MATRIX)
    for state, row in enumerate(MATRIX):
        moved = transition.sample(np.full(100, state), np.linspace(0.005, 0.995, 100))
        assert np.bincount(moved, minlength=3) / 100 == pytest.approx(row)


def test_the_extreme_numbers_pick_nothing_impossible():
    ends = np.array([0, np.nextafter(1, 0)])
    assert SparseTransition.of(MATRIX).sample(np.array([0, 1]), ends).tolist() == [1, 1]
    assert resample(np.array([0, 0.1, 0.2, 0]), ends).tolist() == [1, 2]


@pytest.mark.parametrize("number", [0, 0.3, 0.999])
def test_systematic_resampling_is_resampling_with_evenly_spaced_numbers(number):
    weights = np.random.default_rng(1).random(50) * np.resize([0, 1, 9, 0, 0], 50)
    expected = resample(weights, (np.arange(50) + number) / 50)
    assert systematic_resample(weights, number).tolist() == expected.tolist()


def test_impossible_evidence_gives_no_belief():
    with pytest.raises(bayes.ImpossibleEvidence):
        update(np.array([1.0, 0.0]), np.array([0.0, 1.0]))
    with pytest.raises(bayes.SamplingFailed, match="all 2 particles are lost"):
        particle_step(np.array([0, 0]), np.copy, np.array([0.0, 1.0]).take, np.array([0.1, 0.2]))


def test_effective_sample_size():
    assert effective_sample_size(np.array([1e-200, 1e-200, 0])) == pytest.approx(2)
