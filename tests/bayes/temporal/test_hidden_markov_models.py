"""Hidden Markov models, against hmmlearn and against a sum over every path."""

from itertools import product
from unittest.mock import Mock

import numpy as np
import pytest

import bayes
from bayes.temporal import chain, viterbi
from bayes.temporal.log_products import ByRank, LogMatrix


def random_tables(rng, states, kind="dense"):
    transition = rng.dirichlet(np.ones(states), states)
    if kind == "sticky":
        transition = 1e-4 * transition + (1 - 1e-4) * np.eye(states)
    elif kind == "left to right":
        transition = 0.9 * np.eye(states) + 0.1 * np.eye(states, k=1)
        transition[-1, -1] = 1
    elif kind == "cycle":
        transition = np.roll(np.eye(states), 1, axis=1)
    return rng.dirichlet(np.ones(states)), transition, rng.dirichlet(np.full(4, 3.0), states)


def peer(tables, **options):
    hmm = pytest.importorskip("hmmlearn.hmm")
    model = hmm.CategoricalHMM(len(tables[0]), n_features=4, init_params="", **options)
    model.startprob_, model.transmat_, model.emissionprob_ = tables
    return model


@pytest.mark.parametrize("many", [False, True], ids=["one", "many"])
@pytest.mark.parametrize(("states", "steps"), [(2, 1500), (5, 1500), (33, 400)])
@pytest.mark.parametrize("kind", ["dense", "sticky", "left to right", "cycle"])
def test_agreement_with_hmmlearn(kind, states, steps, many):
    rng, lengths = np.random.default_rng(states), [1, 40, 3, steps // 2] if many else [steps]
    tables, readings = random_tables(rng, states, kind), rng.integers(4, size=(sum(lengths), 1))
    ours, theirs = bayes.hmm(*tables), peer(tables, n_iter=1)
    table = {"id": np.arange(len(lengths)).repeat(lengths), "Observation": readings[:, 0]}
    assert ours.log_probability(table, by="id") == pytest.approx(theirs.score(readings, lengths))
    smoothed = ours.smooth(table, by="id")["State"]
    np.testing.assert_allclose(smoothed, theirs.predict_proba(readings, lengths), atol=1e-9)

    found = ours.most_likely(table, by="id")
    best = theirs.decode(readings, lengths)[0]
    path, starts = found["State"].codes, np.cumsum([0, *lengths[:-1]])
    moves = tables[1][np.roll(path, 1), path]
    moves[starts] = tables[0][path[starts]]
    assert found.log_probability == pytest.approx(best)
    assert np.log(moves * tables[2][path, readings[:, 0]]).sum() == pytest.approx(best, abs=1e-7)

    stepped, visited = ours.baum_welch_step(table, by="id"), smoothed.sum(axis=0) > 1e-6
    theirs.fit(readings, lengths)
    np.testing.assert_allclose(stepped.initial_nodes["State"].table, theirs.startprob_, atol=1e-7)
    for name, learnt in {"State": theirs.transmat_, "Observation": theirs.emissionprob_}.items():
        np.testing.assert_allclose(stepped.nodes[name].table[visited], learnt[visited], atol=1e-7)


@pytest.mark.parametrize(("order", "runs"), [(1, 1), (-1, 2)], ids=["likely", "unlikely"])
def test_a_left_to_right_path_is_exact_even_if_the_floor_flatters_another(order, runs, monkeypatch):
    tables = [1, 0, 0], random_tables(np.random.default_rng(0), 3, "left to right")[1]
    tables += (0.1 + 0.6 * np.eye(3, 4),)
    readings = np.repeat([0, 1, 2], [300, 200, 100])[::order]
    monkeypatch.setattr(viterbi, "viterbi", spy := Mock(wraps=viterbi.viterbi))
    found = bayes.hmm(*tables).most_likely(readings)
    best, path = peer(tables).decode(readings[:, None])
    assert found["State"].tolist() == path.tolist()
    assert (found.log_probability, spy.call_count) == (pytest.approx(best), runs)


def test_agreement_with_a_sum_over_every_path(short_chunks):
    initial, transition, sensor = tables = random_tables(np.random.default_rng(1), 3)
    readings = [2, None, 0, 3, 3, None, 1]
    paths = np.array(list(product(range(3), repeat=len(readings))))
    chances = initial[paths[:, 0]] * transition[paths[:, :-1], paths[:, 1:]].prod(axis=1)
    for t, reading in enumerate(readings):
        chances *= 1 if reading is None else sensor[paths[:, t], reading]
    model = bayes.hmm(*tables)
    expected = [np.bincount(states, chances) / chances.sum() for states in paths.T]
    assert model.smooth(readings)["State"] == pytest.approx(np.array(expected))
    assert model.log_probability(readings) == pytest.approx(np.log(chances.sum()))
    assert model.most_likely(readings)["State"].tolist() == paths[chances.argmax()].tolist()


@pytest.mark.parametrize("columns", [1, 40, 600])
@pytest.mark.parametrize("share", [1, 0.3, 0.02])
def test_each_kernel_for_logarithms_makes_the_plain_product(share, columns):
    rng = np.random.default_rng(columns)

    def logs(*shape):  # with ties, and with zeros
        return np.where(rng.random(shape) < share, -rng.integers(50, size=shape), -np.inf)

    matrix, message = logs(90, 90), logs(90, columns)
    terms = matrix[:, :, None] + message[:, None]
    assert np.array_equal(ByRank(matrix).times(message), terms.max(axis=0))
    assert np.array_equal(LogMatrix(matrix, np.maximum)._by_diagonals(message), terms.max(axis=0))


def test_a_million_steps_do_not_underflow():
    model = bayes.hmm([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.9, 0.1], [0.2, 0.8]])
    readings = np.zeros(10**6, int)
    values, vectors = np.linalg.eig(np.diag([0.9, 0.2]) @ [[0.7, 0.3], [0.3, 0.7]])
    limit = vectors[:, values.argmax()]
    assert model.filter(readings)["State"][-1] == pytest.approx(limit / limit.sum())
    assert model.log_probability(readings) == pytest.approx(10**6 * np.log(values.max()), abs=1)
    best = model.most_likely(readings)
    assert best.log_probability == pytest.approx(np.log(0.45) + (10**6 - 1) * np.log(0.63))


FIXED = [0.5, 0.5], np.eye(2), [[0.9, 0.1, 0], [0.1, 0.8, 0.1]]


@pytest.mark.parametrize("readings", [[0] * 500 + [1] * 1500 + [0] * 500, [0] * 500 + [2]])
@pytest.mark.parametrize("memory", [None, 48 * 400], ids=["whole", "in parts"])
def test_a_state_that_falls_below_the_smallest_float_can_come_back(readings, memory, monkeypatch):
    model = bayes.hmm(*FIXED)
    assert model.smooth(readings)["State"][:, 1] == pytest.approx(1)
    assert set(model.most_likely(readings)["State"]) == {1}
    if memory:
        monkeypatch.setattr(chain, "MEMORY_LIMIT", memory)
    assert model.filter(readings)["State"][[499, -1], 1] == pytest.approx([0, 1])
    assert model.predict(readings)["State"][0] == pytest.approx([0, 1])
    expected = np.log(0.5) + np.log(FIXED[2][1])[readings].sum()
    assert model.log_probability(readings) == pytest.approx(expected)


def test_a_thousand_sensors_do_not_underflow():
    sensors = [bayes.Node(f"S{n}", {True: 0.2, False: 0.1}, ["X"]) for n in range(1000)]
    stay = bayes.Node("X", {True: 0.9, False: 0.1}, [bayes.previous("X")])
    model = bayes.DynamicNetwork([stay, *sensors], [bayes.Node("X", 0.5)])
    step = {sensor.name: True for sensor in sensors}
    assert model.log_probability([step, step]) == pytest.approx(np.log(0.45) + 2000 * np.log(0.2))
