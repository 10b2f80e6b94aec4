"""What users pass to a dynamic network, what it refuses, particles that are lost, and learning."""

import pickle
import subprocess
import sys
import tracemalloc
import warnings
from itertools import product

import numpy as np
import pandas
import pytest

import bayes
from bayes import DynamicNetwork, Node, previous
from bayes.examples import umbrella
from bayes.temporal import chain, stationary

STAYS = Node("A", {True: 1.0, False: 0.0}, [previous("A")])
SEES = Node("B", {True: 1.0, False: 0.0}, ["A"])
FIXED = DynamicNetwork([STAYS, SEES], [Node("A", 0.5)])


def chains(count):
    names = [f"X{n}" for n in range(count)]
    nodes = [Node(name, {True: 0.9, False: 0.2}, [previous(name)]) for name in names]
    sensor = Node("Y", {True: 0.9, False: 0.2}, ["X0"])
    return DynamicNetwork([*nodes, sensor], [Node(name, 0.5) for name in names])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: DynamicNetwork([STAYS]), "Give 'A' a node for that step"),
        (lambda: DynamicNetwork([STAYS], [STAYS]), "at the first step, 'A' cannot have"),
        (lambda: DynamicNetwork([STAYS], [Node("A", 0.5), Node("a", 0.5)]), "Did you mean 'A'"),
        (lambda: DynamicNetwork([STAYS], [Node("A", {"x": 1})]), "has the states"),
        (lambda: DynamicNetwork([STAYS.renamed("Z")], [Node("Z", 0.5)]), r"'A\[t-1\]' of 'Z' is"),
        (lambda: previous(previous("Rain")), "'Rain' is a parent from more than one step back"),
        (lambda: DynamicNetwork([bayes.DecisionNode("D")]), "no chance node"),
        (lambda: bayes.hmm([0.5, 0.5], [[0.7, 0.4], [0.3, 0.6]], np.eye(2)), "sums to 1.1"),
        (lambda: bayes.hmm([0.5, 0.5], np.eye(2), [[1], [0.5, 0.5]]), "`sensor` needs a row"),
        (lambda: bayes.hmm([1], np.eye(2), np.eye(2)), "shape"),
    ],
)
def test_a_faulty_model_is_refused(make, message):
    with pytest.raises(bayes.InvalidNetwork, match=message):
        make()


def test_an_initial_node_may_list_its_states_in_another_order():
    model = DynamicNetwork([STAYS], [Node("A", {False: 0.9, True: 0.1})])
    assert model.predict().probability("A", True).tolist() == [0.1]
    assert pickle.loads(pickle.dumps(model)).predict()["A"].tolist() == [[0.1, 0.9]]


@pytest.mark.parametrize(
    "steps",
    [
        [{}, {"Umbrella": True}, None, {"Umbrella": "no"}],
        [None, True, None, False],
        {"umbrella": [None, "yes", "", "no"]},
        pandas.Series([None, True, None, False]),
        pandas.DataFrame({"Umbrella": [np.nan, 1, np.nan, 0]}),
    ],
)
def test_every_form_of_steps_keeps_its_gaps(steps):
    beliefs = umbrella().filter(steps).probability("Rain", True)
    assert beliefs == pytest.approx([0.5, 0.818182, 0.627273, 0.132953], abs=1e-6)


def test_dates_that_go_back_within_a_sequence_are_pointed_out():
    dates = ["2024-01-02", "2024-01-05", "2024-01-04"]
    table = {"id": list("aab"), "date": dates, "cost": [3, 2, 1], "Umbrella": [True] * 3}
    with warnings.catch_warnings(action="error"):
        umbrella().filter(table, by="id")
    with pytest.warns(UserWarning, match=r"row 3 \(step 2\): 'date' goes back in time"):
        umbrella().filter(table)
    with pytest.raises(bayes.DataError, match="name that column in `by`"):
        umbrella().fit([[True, False], [True]])


def test_a_missing_step_of_a_regular_series_is_pointed_out():
    months = [f"2024-{month:02}-01" for month in range(1, 9)]
    visits = ["2024-01-01", "2024-01-03", "2024-01-10", "2024-02-20", "2024-02-21"]
    with warnings.catch_warnings(action="error"):
        for dates in (months, visits, months[:1]):
            umbrella().filter({"date": dates, "Umbrella": [True] * len(dates)})
    with pytest.warns(UserWarning, match=r"row 5 \(step 4\): 'date' skips ahead"):
        umbrella().filter({"date": months[:4] + months[5:], "Umbrella": [True] * 7})


def test_no_steps_give_no_rows():
    model = umbrella()
    assert model.filter([])["Rain"].shape == model.smooth([])["Rain"].shape == (0, 2)
    assert (model.log_probability([]), model.most_likely([]).count) == (0, 0)
    assert model.sample(0).count == 0


def test_answers_stand_beside_their_rows():
    frame = pandas.DataFrame({"id": list("aba"), "Umbrella": [True, False, True]}, index=[7, 8, 9])
    batch = umbrella().filter(frame, by="id")
    assert list(batch) == ["Rain"] and batch["Umbrella"][:, 0].tolist() == [1, 0, 1]
    assert batch.to_frame()["P(Rain=True)"].round(3).to_dict() == {7: 0.818, 8: 0.111, 9: 0.883}
    ahead = umbrella().predict(frame, "Rain", by="id").to_frame()
    assert ahead[["id", "steps ahead"]].values.tolist() == [["a", 1], ["b", 1]]
    with pytest.raises(bayes.DataError, match="row 2: 'id' is empty"):
        umbrella().filter({"id": ["a", None], "Umbrella": [True, True]}, by="id")


@pytest.mark.parametrize("query", ["filter", "smooth", "most_likely", "predict"])
def test_impossible_evidence_names_its_step(query):
    table = {"id": ["x"] * 3 + ["y"] * 3000, "B": [False] * 3 + [True] * 1500 + [False] * 1500}
    with pytest.raises(
        bayes.ImpossibleEvidence, match=r"row 1504 \(step 1,500 of id y\)"
    ) as caught:
        getattr(FIXED, query)(table, by="id")
    assert caught.value.row == 1503
    assert FIXED.log_probability(table, by="id") == -np.inf


@pytest.mark.parametrize("method", ["exact", "particles"])
def test_a_step_that_fails_is_not_taken(method):
    online = FIXED.start_filter(method=method)
    online.update({"B": True})
    with pytest.raises((bayes.ImpossibleEvidence, bayes.SamplingFailed), match="step 1"):
        online.update({"B": False})
    assert online.update({"B": None})["A"][True] == 1 and online.steps == 2


def test_filtering_step_by_step_takes_no_more_memory_with_time():
    online, sizes = umbrella().start_filter(), []
    tracemalloc.start()
    for _ in range(3):
        for _ in range(100):
            online.update({"Umbrella": True})
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[2] - sizes[1] < 16 * 1024  # one step's arrays are far more than a hundredth of it


@pytest.mark.parametrize("false_alarm", [0, 1e-60])
def test_a_filter_without_a_particle_in_the_true_state_says_so(false_alarm):
    names = list("ABCDE")  # the alarm needs five rare faults at once
    faults = [Node(name, {True: 1e-6, False: 1e-6}, [previous(name)]) for name in names]
    rows = dict.fromkeys(product([True, False], repeat=5), false_alarm) | {(True,) * 5: 0.9}
    alarm = Node("Alarm", rows, names)
    model = DynamicNetwork([*faults, alarm], [Node(name, 0.0) for name in names])
    assert model.filter([False, False, True]).probability("A", True)[-1] > 0.999
    with pytest.raises(bayes.SamplingFailed, match=r"step 2\): all 100 particles are lost"):
        model.filter([False, False, True], method="particles", samples=100, seed=1)


@pytest.mark.parametrize(
    ("at_first", "later", "readings"),
    [
        (0.5, 0, [False] * 30 + [True] * 50),
        (1e-7, 0, [True] * 25),
        (0, 1e-7, [False] * 10 + [True] * 25),
    ],
    ids=["falls far behind", "starts rare", "is rarely entered"],
)
def test_particles_follow_a_state_that_is_unlikely_for_a_time(at_first, later, readings):
    fault = Node("Fault", {True: 1.0, False: later}, [previous("Fault")])
    load = Node("Load", {True: 0.8, False: 0.3}, [previous("Load")])
    rows = {(True, True): 0.9, (True, False): 0.7, (False, True): 0.3, (False, False): 0.1}
    alarm = Node("Alarm", rows, ["Fault", "Load"])
    model = DynamicNetwork([fault, load, alarm], [Node("Fault", at_first), Node("Load", 0.5)])
    exact, estimate = model.filter(readings), model.filter(readings, method="particles", seed=1)
    assert exact["Fault"][:, 0].min() < 1e-6 and exact["Fault"][-1, 0] > 0.999
    assert estimate["Fault"] == pytest.approx(exact["Fault"], abs=0.05)
    assert estimate.log_probability == pytest.approx(exact.log_probability, abs=0.3)


def test_particles_follow_two_rare_faults_that_come_together():
    faults = [Node(name, {True: 1.0, False: 1e-6}, [previous(name)]) for name in "ABCD"]
    alarms = [Node(f"Alarm{name}", {True: 0.8, False: 0.2}, [name]) for name in "ABCD"]
    model = DynamicNetwork(faults + alarms, [Node(name, 0.0) for name in "ABCD"])
    steps = {f"Alarm{name}": [False] * 5 + [name in "AB"] * 20 for name in "ABCD"}
    exact, estimate = model.filter(steps), model.filter(steps, method="particles", seed=1)
    for name in "AB":
        assert exact[name][-1, 0] > 0.999
        assert estimate[name] == pytest.approx(exact[name], abs=0.15)


def test_a_large_model_is_refused_with_advice_that_works():
    model = chains(40)
    for query in model.filter, model.smooth, model.most_likely, model.log_probability:
        with pytest.raises(bayes.TooLarge, match=r"joint states of 40 variables.*particles"):
            query([True, True])
    estimate = model.filter([True, True], method="particles", seed=1)
    assert estimate["X0"] == pytest.approx(chains(1).filter([True, True])["X0"], abs=0.02)
    cases = model.sample(500, seed=1)
    assert model.fit(cases).nodes["X7"].table[0, 0] == pytest.approx(0.9, abs=0.05)


def test_a_long_sequence_that_cannot_be_smoothed_is_refused(monkeypatch):
    monkeypatch.setattr(chain, "MEMORY_LIMIT", 48 * 100)
    with pytest.raises(bayes.TooLarge, match=r"at most 100 steps fit\. Filtering needs less"):
        umbrella().smooth([True] * 101)


def test_the_stationary_distribution_of_a_cycle_a_slow_chain_and_a_large_one(monkeypatch):
    cycle = bayes.hmm([1, 0], [[0, 1], [1, 0]], np.eye(2))
    slow = bayes.hmm([1, 0], [[1, 3e-30], [1e-30, 1]], np.eye(2))
    assert cycle.stationary()["State"].table == pytest.approx([0.5, 0.5])
    assert slow.stationary()["Observation"].table == pytest.approx([0.25, 0.75])
    monkeypatch.setattr(stationary, "MOST_MATRIX_STATES", 0)
    assert chains(7).stationary()["X3"][True] == pytest.approx(2 / 3)


def test_a_long_sample_has_the_transitions_of_its_model():
    rain = np.asarray(umbrella().sample(50_000, seed=1)["Rain"])
    assert (rain[1:] == rain[:-1]).mean() == pytest.approx(0.7, abs=0.01)
    cycle = bayes.hmm([1, 0, 0], np.roll(np.eye(3), 1, axis=1), np.eye(3)).sample(1000)
    assert cycle["State"].tolist() == [step % 3 for step in range(1000)]


def test_complete_sequences_are_counted():
    table = {"id": [1, 1, 1, 2, 2], "A": [True, True, False, True, True], "B": [True] * 5}
    learnt = FIXED.fit(table, by="id")
    assert learnt.initial_nodes["A"].table.tolist() == [1, 0]
    assert learnt.nodes["A"].table[0] == pytest.approx([2 / 3, 1 / 3])
    assert learnt.log_likelihoods[-1] == pytest.approx(learnt.log_probability(table, by="id"))
    assert FIXED.fit(table, by="id", smoothing=1).initial_nodes["A"].table[0] == 0.75


def test_baum_welch_from_uniform_tables_finds_the_model():
    true = bayes.hmm([0.5, 0.5], [[0.9, 0.1], [0.2, 0.8]], [[0.8, 0.1, 0.1], [0.1, 0.3, 0.6]])
    readings = true.sample(3000, seed=1)["Observation"]
    flat = bayes.hmm([0.5, 0.5], np.full((2, 2), 1 / 2), np.full((2, 3), 1 / 3))
    learnt = flat.fit(readings, restarts=4)
    assert learnt.converged and learnt.starts == 4
    assert np.diff(learnt.log_likelihoods).min() > -1e-9
    assert learnt.log_likelihoods[-1] == pytest.approx(learnt.log_probability(readings))
    assert learnt.log_likelihoods[-1] > true.log_probability(readings)
    assert sorted(learnt.nodes["State"].table.diagonal()) == pytest.approx([0.8, 0.9], abs=0.04)


def test_the_working_agrees_with_the_filter():
    nodes = [
        Node("Act", 0.3),
        Node.noisy_or("A", {"Act": 0.6, previous("A"): 0.7}, leak=0.1),
        Node("Moved", {True: 0.8, False: 0.3}, [previous("A")]),
        Node("B", {True: 0.9, False: 0.2}, ["A"]),
    ]
    model = DynamicNetwork(nodes, [Node("A", 0.5), Node("Moved", 0.5)])
    steps = [{"B": True}, {"Act": False, "Moved": True}, {}, {"B": False, "Act": True}]
    working, beliefs = model.working(steps), model.filter(steps)
    for step in working.steps:
        assert step.result.belief.reshape(2, 2, 2).sum(axis=(0, 2)) == pytest.approx(
            beliefs["A"][step.number]
        )
    assert [step.kind for step in working.walkthrough][:3] == ["predict", "weigh", "normalise"]
    assert "Nothing is observed" in working.to_latex() and "<sub>3</sub>" in working.to_html()


def test_filtering_loads_numpy_alone():
    code = (
        "import sys, bayes; before = set(sys.modules); m = bayes.examples.umbrella();"
        "m.smooth([True]); m.most_likely([True]); m.filter([True], method='particles');"
        "print(*{name.partition('.')[0] for name in set(sys.modules) - before}"
        " - sys.stdlib_module_names)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert {name for name in loaded.stdout.split() if "cython" not in name} == {"bayes", "numpy"}
