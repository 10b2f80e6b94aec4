"""Every exact answer equals brute force's, on random networks and fields."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bayes
from bayes.inference.junction_tree import ExpectedCounts, patterns, schedule

pytestmark = pytest.mark.usefixtures("regime")


def test_single_answers(case):
    model, truth, draw = case
    for turn in range(3):
        evidence = draw()
        targets = list(model.variables)[turn:][::-2][:3]
        probability = truth.probability(evidence)
        assert math.exp(model.log_probability(evidence)) == pytest.approx(probability, rel=1e-11)
        if probability:
            check_possible(model, truth, targets, evidence)
        else:
            check_impossible(model, targets, evidence)


def check_possible(model, truth, targets, evidence):
    hidden = [name for name in model.variables if isinstance(evidence.get(name, {}), dict)]
    joint = truth.posterior(targets, evidence)
    each = {name: truth.posterior([name], evidence) for name in hidden}
    for answer in (
        model.query(targets, evidence),
        model.query(targets, evidence, method="enumeration"),
        model.query(targets, evidence, method="elimination"),
        model.plan(targets, evidence).query(evidence),
    ):
        assert_allclose(answer.table, joint, atol=1e-12)
    for marginals in (
        model.marginals(evidence),
        model.marginals(evidence, method="enumeration"),
        model.marginals(evidence, method="elimination"),
        model.plan(observed=evidence).marginals(evidence),
    ):
        assert list(marginals) == hidden
        assert math.exp(marginals.log_probability) == pytest.approx(truth.probability(evidence))
        for name in hidden:
            assert_allclose(marginals[name].table, each[name], atol=1e-12)

    explanation = model.mpe(evidence)
    worlds = list(truth.weighted(evidence))
    best = max(weight for _, weight in worlds)
    assert list(explanation) == hidden
    assert math.exp(explanation.log_probability) == pytest.approx(best)
    chosen = [weight for world, weight in worlds if explanation.items() <= world.items()]
    assert chosen == [pytest.approx(best)]

    working = model.working(targets, evidence)
    assert working.total == pytest.approx(truth.probability(evidence) * truth.partition)
    assert_allclose(working.posterior.table, joint, atol=1e-12)


def check_impossible(model, targets, evidence):
    for ask in (
        lambda: model.query(targets, evidence),
        lambda: model.query(targets, evidence, method="enumeration"),
        lambda: model.query(targets, evidence, method="elimination"),
        lambda: model.marginals(evidence),
        lambda: model.marginals(evidence, method="enumeration"),
        lambda: model.marginals(evidence, method="elimination"),
        lambda: model.mpe(evidence),
        lambda: model.working(targets, evidence),
        lambda: model.query_batch([{}, {k: v for k, v in evidence.items() if type(v) is not dict}]),
    ):
        with pytest.raises(bayes.ImpossibleEvidence):
            ask()


def possible_rows(truth, draw, always=()):
    rows = [draw(soft=0) for _ in range(7)]
    worlds = [next(truth.weighted(row), None) for row in rows]
    return [
        row | {name: found[0][name] for name in always}
        for row, found in zip(rows, worlds, strict=True)
        if found
    ]


@pytest.mark.parametrize("full_columns", [0, 2])
def test_batches(case, full_columns):
    model, truth, draw = case
    rows = possible_rows(truth, draw, always=list(model.variables)[:full_columns])
    last = list(model.variables)[-1]
    unlabelled = [{name: row[name] for name in row if name != last} for row in rows]
    batches = model.query_batch(rows), model.query_batch(rows, last)
    for batch, seen in zip(batches, (rows, unlabelled), strict=True):
        assert_allclose(np.exp(batch.log_probability), [truth.probability(row) for row in seen])
        for name, posteriors in batch.items():
            assert_allclose(posteriors, [truth.posterior([name], row) for row in seen], atol=1e-12)


@pytest.mark.parametrize("marked_per_row", [0, 32])
@pytest.mark.parametrize("case", [0, 1, 2, 4], indirect=True)
def test_rows_that_share_their_messages(case, marked_per_row, monkeypatch):
    monkeypatch.setattr("bayes.inference.junction_tree.batch.SHARING_SECONDS", 0)
    monkeypatch.setattr(patterns, "MARKED_PER_ROW", marked_per_row)
    monkeypatch.setattr(patterns, "SHORTEST_BLOCK", 16)
    monkeypatch.setattr(patterns, "BLOCK_ENTRIES", 1)
    model, truth, draw = case
    first, *_, last = model.variables
    distinct = [row for _ in range(4) for row in possible_rows(truth, draw, always=[first])]
    distinct = [{name: row[name] for name in row if name != last} for row in distinct]
    chosen = np.random.default_rng(0).integers(len(distinct), size=150)
    rows = [distinct[at] for at in chosen]
    posteriors = np.array([truth.posterior([last], row) for row in distinct])[chosen]
    probabilities = np.array([truth.probability(row) for row in distinct])[chosen]
    for batch in model.query_batch(rows), model.query_batch(rows, last):
        assert_allclose(batch[last], posteriors, atol=1e-12)
        assert_allclose(np.exp(batch.log_probability), probabilities)


@pytest.mark.parametrize("targets", [None, "C"])
def test_the_first_impossible_row_is_named_among_repeats(targets):
    copy = bayes.Node("B", {True: 1, False: 0}, parents=["A"])
    net = bayes.Network([bayes.Node("A", 0.5), copy, bayes.Node("C", 0.3)])
    rows = [{"A": True}, {"B": False}] * 20 + [{"A": False, "B": True}, {"A": True, "B": False}] * 2
    with pytest.raises(bayes.ImpossibleEvidence, match="row 41: ") as error:
        net.query_batch(rows, targets)
    assert error.value.row == 40
    assert list(net.query_batch(rows, targets, errors="mark").errors) == [40, 41, 42, 43]


@pytest.mark.parametrize("case", [1, 2, 4, 5, 7, 8], indirect=True)
def test_expected_counts(case):
    network, truth, draw = case
    rows = possible_rows(truth, draw)
    variables = network.variables.values()
    codes = [[v.index(row[v.name]) if v.name in row else -1 for v in variables] for row in rows]
    weights = np.arange(1.0, np.size(codes) + 1).reshape(len(rows), -1)
    counts, logs = ExpectedCounts(network, np.array(codes), weights).under(network)
    assert_allclose(np.exp(logs), [truth.probability(row) for row in rows])
    for column, (name, factor) in zip(weights.T, network.factors.items(), strict=True):
        posteriors = [truth.posterior(factor.names, row) for row in rows]
        assert_allclose(counts[name], np.tensordot(column, posteriors, 1), atol=1e-10)


@pytest.mark.parametrize("workspace", [200, 10**6])
@pytest.mark.parametrize("seed", range(4))
def test_hubs_with_many_small_children(seed, workspace, monkeypatch):
    """Messages reuse the workspace, or find it full."""
    monkeypatch.setattr(schedule, "LARGE_RESULT", 4)
    monkeypatch.setattr(schedule, "LARGEST_WORKSPACE", workspace)
    rng, nodes = np.random.default_rng(seed), []
    for at in range(32):
        parents = [f"v{p}" for p in rng.permutation(min(at, 5))[: 1 + at % 2]]
        table = rng.dirichlet(np.ones(3), [3] * len(parents))
        nodes.append(bayes.Node.from_array(f"v{at}", range(3), parents, table))
    net, cases = bayes.Network(nodes), {"v7": [1, None, 2], "v30": [0, 1, None]}
    batch = net.query_batch(cases)
    for row in range(3):
        evidence = {name: cells[row] for name, cells in cases.items() if cells[row] is not None}
        found = net.marginals(evidence)
        for name, expected in net.marginals(evidence, method="elimination").items():
            assert_allclose([found[name].table, batch[name][row]], [expected.table] * 2, atol=1e-12)
