"""Random dynamic networks and evidence with gaps, against the unrolled network's own queries."""

import numpy as np
import pytest

import bayes
from bayes import Node, previous
from bayes.temporal import baum_welch, chain, posteriors
from bayes.temporal.steps import Steps

STEPS = 7
SEEDS = range(12)  # one for each mix of the routes in `case`


def random_model(rng):
    """Arrows within and between steps, zeros, and first steps with other parents."""
    sizes = {name: int(rng.integers(1, 4) + (name < "C")) for name in "ABCDE"}
    sizes |= {previous(name): size for name, size in sizes.items()}

    def node(name, parents):
        table = rng.random([sizes[member] for member in [*parents, name]])
        table *= (rng.random(table.shape) > 0.2) | (table == table.max(-1, keepdims=True))
        table /= table.sum(-1, keepdims=True)
        return Node.from_array(name, range(sizes[name]), parents, table)

    nodes, initial = [], []
    for at, name in enumerate("ABCDE"):
        within = [other for other in "ABCDE"[:at] if rng.random() < 0.4]
        lagged = [previous(p) for p in "ABCD" if rng.random() < (0.5 if p == name else 0.08)]
        nodes.append(node(name, within + lagged))
        if lagged or rng.random() < 0.1:
            initial.append(node(name, [other for other in "ABCDE"[:at] if rng.random() < 0.3]))
    return bayes.DynamicNetwork(nodes, initial)


def random_steps(model, rng, count=STEPS):
    cases = model.sample(count, seed=rng)
    shares = {name: rng.choice([0, 0, 0.6, 1]) for name in cases}
    return [
        {name: cases[name][t] for name in cases if rng.random() < shares[name]}
        for t in range(count)
    ]


def unrolled_evidence(steps):
    return {f"{name}_{t}": state for t, step in enumerate(steps) for name, state in step.items()}


def posterior(net, name, evidence):
    if name in evidence:
        return np.eye(net.variables[name].size)[evidence[name]]
    return net.query(name, evidence).table


@pytest.fixture(params=SEEDS)
def case(request, short_chunks, monkeypatch):
    """The cases take every route: with a matrix or not, as if long or short, on logs or not."""
    if request.param % 2:
        monkeypatch.setattr(chain, "MOST_MATRIX_STATES", 0)
    if request.param % 4 < 2:
        monkeypatch.setattr(chain, "FEW_ENTRIES", 0)
    if request.param % 3 == 0:
        monkeypatch.setattr(posteriors.Passes, "_may_have_underflowed", lambda self: True)
    rng = np.random.default_rng(request.param)
    model = random_model(rng)
    return model, random_steps(model, rng), rng


def test_filtering_smoothing_prediction_and_likelihood(case):
    model, steps, _ = case
    net, evidence = model.unroll(STEPS + 2), unrolled_evidence(steps)
    filtered, smoothed = model.filter(steps), model.smooth(steps)
    ahead, online = model.predict(steps, ahead=2), model.start_filter()
    for t, step in enumerate(steps):
        so_far, latest = unrolled_evidence(steps[: t + 1]), online.update(step)
        assert filtered.log_probability[t] == pytest.approx(net.log_probability(so_far))
        for name in model.variables:
            expected = posterior(net, f"{name}_{t}", so_far)
            assert filtered[name][t] == pytest.approx(expected)
            assert latest[name].table == pytest.approx(expected)
            assert smoothed[name][t] == pytest.approx(posterior(net, f"{name}_{t}", evidence))
    for name in model.variables:
        for k in range(2):
            assert ahead[name][k] == pytest.approx(posterior(net, f"{name}_{STEPS + k}", evidence))
    for total in model.log_probability(steps), online.log_probability, *ahead.log_probability:
        assert total == pytest.approx(net.log_probability(evidence))


def test_the_most_likely_sequence(case):
    model, steps, _ = case
    net, evidence = model.unroll(STEPS), unrolled_evidence(steps)
    found = model.most_likely(steps)
    path = {f"{name}_{t}": state for name in found for t, state in enumerate(found[name])}
    assert all(evidence.get(name, state) == state for name, state in path.items())
    best = net.map([name for name in path if name not in evidence] or list(path), evidence)
    assert found.log_probability == pytest.approx(best.log_probability)
    assert net.log_probability(evidence | path) == pytest.approx(best.log_probability)


def test_expected_counts(case):
    model, steps, _ = case
    net, evidence = model.unroll(STEPS), unrolled_evidence(steps)
    passes = posteriors.Passes.exact(model, Steps.read(model, steps), smoothing=True)
    first, later = baum_welch.expected_counts(passes)

    def family(name, t):
        return net.query(net.factors[f"{name}_{t}"].names, evidence).table

    for name in model.variables:
        if name in passes.chain.tables.sensors:
            expected = sum(family(name, t) for t in range(STEPS) if name in steps[t])
        else:
            assert first[name] == pytest.approx(family(name, 0))
            expected = sum(family(name, t) for t in range(1, STEPS))
        assert later[name] == pytest.approx(expected)


def test_interleaved_sequences_are_answered_as_if_alone(case):
    model, _, rng = case
    sequences = {
        id_: random_steps(model, rng, count) for id_, count in zip("xyz", (4, 1, 6), strict=True)
    }
    ids = rng.permutation([id_ for id_, steps in sequences.items() for _ in steps])
    waiting = {id_: iter(steps) for id_, steps in sequences.items()}
    table = [{"id": str(id_), **next(waiting[id_])} for id_ in ids]
    names = list(model.variables)
    for query in model.filter, model.smooth:
        together = query(table, names, by="id")
        for id_, steps in sequences.items():
            alone = query(steps, names)
            assert together.log_probability[ids == id_] == pytest.approx(alone.log_probability)
            for name in names:
                assert together[name][ids == id_] == pytest.approx(alone[name])
    best = sum(model.most_likely(steps).log_probability for steps in sequences.values())
    assert model.most_likely(table, by="id").log_probability == pytest.approx(best)
    ahead = [model.predict(sequences[id_], ahead=2)["A"] for id_ in dict.fromkeys(ids)]
    assert model.predict(table, ahead=2, by="id")["A"] == pytest.approx(np.vstack(ahead))


@pytest.mark.parametrize("seed", range(6))
def test_particles_and_samples_approach_the_exact_answers(seed):
    rng = np.random.default_rng(seed)
    model = random_model(rng)
    steps = random_steps(model, rng)
    exact = model.filter(steps)
    estimate = model.filter(steps, method="particles", samples=40_000, seed=1)
    assert estimate.log_probability == pytest.approx(exact.log_probability, abs=0.15)
    cases, prior = model.sample(3, seed=1, sequences=5000), model.predict(ahead=3)
    for name, variable in model.variables.items():
        assert estimate[name] == pytest.approx(exact[name], abs=0.03)
        shares = (cases[name].codes.reshape(-1, 3, 1) == np.arange(variable.size)).mean(axis=0)
        assert shares == pytest.approx(prior[name], abs=0.03)


@pytest.mark.parametrize("seed", range(6))
def test_the_stationary_distribution_is_the_long_run_average(seed):
    model = random_model(np.random.default_rng(seed))
    far = model.predict(ahead=1200)
    for name, distribution in model.stationary().items():
        assert distribution.table == pytest.approx(far[name][600:].mean(axis=0), abs=1e-6)
