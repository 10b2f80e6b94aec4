"""Inputs on which exact inference easily goes wrong, each in several arrangements."""

import itertools
import math
import pickle
import tracemalloc
from functools import partial

import numpy as np
import pytest

import bayes
from bayes import Node
from bayes.inference.limits import MEMORY_LIMIT

METHODS = ["auto", "elimination", "junction-tree", "enumeration"]
CONTRADICTION = {"either": "yes", "lung": "no", "tub": "no"}


@pytest.mark.parametrize("method", METHODS)
def test_impossible_evidence_is_named_whatever_the_target(method):
    asia = bayes.examples.asia()
    for target in asia.variables:
        with pytest.raises(bayes.ImpossibleEvidence) as caught:
            asia.query(target, CONTRADICTION, method=method)
        assert all(f"{name}={state}" in str(caught.value) for name, state in CONTRADICTION.items())
    with pytest.raises(bayes.ImpossibleEvidence):
        asia.marginals(CONTRADICTION, method=method)
    assert asia.log_probability(CONTRADICTION) == -math.inf


def copies(count):
    """A coin, a line of exact copies of it, and an unconnected coin."""
    line = [Node(f"c{i + 1}", {True: 1, False: 0}, parents=[f"c{i}"]) for i in range(count)]
    return bayes.Network([Node("c0", 0.5), *line, Node("apart", 0.5), Node("other", 0.5)])


@pytest.mark.parametrize(
    "evidence",
    [
        {"c0": True, "c40": False},
        {"c0": {True: 1, False: 0}, "c40": False},
        {"c40": {True: 0, False: 0}},
    ],
)
def test_a_contradiction_far_from_the_target_is_found(evidence):
    net = copies(40)
    asks = [partial(net.query, "apart"), net.marginals]
    for ask in [*asks, *(partial(ask, method="elimination") for ask in asks), net.mpe]:
        with pytest.raises(bayes.ImpossibleEvidence, match="c40") as caught:
            ask({"other": True, **evidence})
        assert "other" not in str(caught.value)


def cause_and_effects(likelihoods):
    effects = [
        Node(f"e{i}", {"a": if_a, "b": if_b}, parents=["cause"])
        for i, (if_a, if_b) in enumerate(likelihoods)
    ]
    net = bayes.Network([Node("cause", {"a": 0.3, "b": 0.7}), *effects])
    return net, {effect.name: True for effect in effects}


@pytest.mark.parametrize(
    "likelihoods",
    [
        [(0.01, 0.02), (0.02, 0.01)] * 1000,
        # Halfway, one state is 10^-900 of the other, and rescaling would have lost it for good.
        [(0.0009, 0.9)] * 300 + [(0.9, 0.0009)] * 300,
        [(1e-300, 1.0)] * 2 + [(1.0, 1e-300)] * 2,
    ],
    ids=["alternating", "one side first", "few and extreme"],
)
def test_evidence_that_cancels_out_leaves_the_prior(likelihoods):
    net, evidence = cause_and_effects(likelihoods)
    expected = sum(math.log(if_a) for if_a, _ in likelihoods)
    answers = [net.query("cause", evidence, method=method) for method in METHODS]
    for marginals in (net.marginals(evidence, method=method) for method in METHODS):
        answers.append(marginals["cause"])
        assert marginals.log_probability == pytest.approx(expected)
    for answer in answers:
        assert dict(answer) == pytest.approx({"a": 0.3, "b": 0.7}, abs=1e-9)
    assert net.log_probability(evidence) == pytest.approx(expected)
    assert net.mpe(evidence) == {"cause": "b"}
    batch = net.query_batch([evidence, {}], "cause")
    assert batch.probability("cause", "a") == pytest.approx([0.3, 0.3], abs=1e-9)
    assert batch.log_probability == pytest.approx([expected, 0])


def test_underflow_in_the_tree_that_is_kept_for_any_evidence():
    net, _ = cause_and_effects([(1e-200, 1.0)] * 2 + [(1.0, 1e-200)] * 2 + [(0.5, 0.1)] * 30)
    marginals = net.marginals({f"e{i}": True for i in range(4)})
    assert marginals["cause"]["a"] == pytest.approx(0.3)
    assert marginals["e9"][True] == pytest.approx(0.3 * 0.5 + 0.7 * 0.1)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scale", [1e-250, 1e250])
def test_fields_and_soft_evidence_neither_underflow_nor_overflow(scale, method):
    a = bayes.Variable("a")
    field = bayes.MarkovField([a], [bayes.Factor([a], [scale, 2 * scale])] * 3)
    assert field.marginals(method=method)["a"][True] == pytest.approx(1 / 9)
    assert field.query("a", method=method)[True] == pytest.approx(1 / 9)
    assert field.log_partition() == pytest.approx(3 * math.log(scale) + math.log(9))
    soft = {f"c{i}": {True: scale, False: 2 * scale} for i in range(3)}
    assert copies(2).query("c0", soft, method=method)[True] == pytest.approx(1 / 9)
    with pytest.raises(bayes.TooLarge, match="the working would show numbers"):
        field.working("a")


@pytest.mark.parametrize("method", METHODS)
def test_unconnected_parts(method):
    rows = {True: 0.9, False: 0.2}
    net = bayes.Network(
        [Node("a", 0.5), Node("b", rows, ["a"]), Node("c", 0.25), Node("d", rows, ["c"])]
    )
    marginals = net.marginals({"b": True}, method=method)
    assert [marginals[name][True] for name in "acd"] == pytest.approx([9 / 11, 0.25, 0.375])
    assert net.query(["a", "c"], {"b": True}, method=method)[True, True] == pytest.approx(9 / 44)


def test_a_chain_of_1500_declared_backwards():
    """Longer than Python's limit on recursion."""
    stay = 0.9999
    links = [Node(f"x{i + 1}", {True: stay, False: 1 - stay}, [f"x{i}"]) for i in range(1499)]
    net = bayes.Network([*reversed(links), Node("x0", 0.5)])
    expected = (1 + (2 * stay - 1) ** 1499) / 2
    for method in ("junction-tree", "elimination"):
        assert net.query("x0", {"x1499": True}, method=method)[True] == pytest.approx(expected)
        assert net.marginals({"x1499": True}, method=method)["x0"][True] == pytest.approx(expected)
    all_but_one = {f"x{i}": i % 2 == 0 for i in range(1, 1500)}  # of probability 10^-5992
    for method in METHODS:
        assert net.query("x0", all_but_one, method=method)[False] == pytest.approx(stay)
    assert set(net.mpe({"x1499": True}).values()) == {True}
    with pytest.raises(bayes.TooLarge, match="auto"):
        net.query("x0", method="enumeration")


def test_variables_of_one_state_take_no_axis():
    links = [Node(f"x{i + 1}", {"on": {"on": 1}}, [f"x{i}"]) for i in range(99)]
    net = bayes.Network([Node("x0", {"on": 1}), *links])
    for method in METHODS:
        assert net.marginals(method=method)["x99"] == {"on": 1}


def test_the_order_of_parents_and_of_evidence_changes_nothing():
    table = {("u", True): 0.1, ("u", False): 0.2, ("v", True): 0.3, ("v", False): 0.4}
    table |= {("w", True): 0.5, ("w", False): 0.7}
    roots = [Node("p", {"u": 0.2, "v": 0.3, "w": 0.5}), Node("q", 0.4)]
    swapped = Node("c", {key[::-1]: row for key, row in table.items()}, ["q", "p"])
    for child, step in itertools.product([Node("c", table, ["p", "q"]), swapped], [1, -1]):
        evidence = dict([("c", True), ("q", False)][::step])
        posterior = bayes.Network([*roots, child][::step]).query("p", evidence)
        assert list(posterior.values()) == pytest.approx(np.array([0.04, 0.12, 0.35]) / 0.51)


@pytest.mark.parametrize("method", METHODS)
def test_a_target_that_is_also_evidence_is_certain(method):
    net = bayes.examples.burglary()
    assert net.query("Alarm", {"Alarm": False}, method=method) == {True: 0, False: 1}
    both = net.query(["Alarm", "JohnCalls"], {"Alarm": True}, method=method)
    assert list(both.values()) == pytest.approx([0.9, 0.1, 0, 0])


@pytest.mark.parametrize(
    ("evidence", "error", "words"),
    [
        ({"JonCalls": True}, bayes.UnknownVariable, "'burglary'. Did you mean 'JohnCalls'"),
        ({"Alarm": "Ture"}, bayes.UnknownState, "'Alarm'. Did you mean True"),
        ({"Alarm": None}, bayes.UnknownState, "no state None"),
        ({"Alarm": np.array([0.5, 0.5])}, bayes.UnknownState, "no state"),
        ({"Alarm": {True: 0.5}}, bayes.InvalidQuery, "one likelihood for each"),
        ({"Alarm": {True: -1, False: 1}}, bayes.InvalidQuery, "0 or more"),
        ({"Alarm": {True: math.nan, False: 1}}, bayes.InvalidQuery, "finite"),
        (["Alarm"], bayes.InvalidQuery, "maps names to states"),
    ],
)
def test_wrong_evidence_is_never_ignored(evidence, error, words):
    net = bayes.examples.burglary()
    for ask in (lambda e: net.query("Burglary", e), net.marginals, net.mpe, net.log_probability):
        with pytest.raises(error, match=words):
            ask(evidence)


def test_wrong_targets_and_methods():
    net = bayes.examples.burglary()
    for targets in ([], ["Alarm", "Alarm"]):
        with pytest.raises(bayes.InvalidQuery, match="each once"):
            net.query(targets)
    with pytest.raises(bayes.InvalidQuery, match="a name or a list"):
        net.query({"Alarm": True})
    with pytest.raises(bayes.InvalidQuery, match="Did you mean 'junction-tree'"):
        net.query("Alarm", method="junction tree")
    with pytest.raises(bayes.InvalidQuery, match="a Markov field lacks"):
        bayes.MarkovField([bayes.Variable("a")], []).marginals(method="rejection")


def all_pairs(count):
    """Coins, and a child of each two: any tree for all of it has a clique of every coin."""
    rows = {(True, True): 0.9, (True, False): 0.5, (False, True): 0.4, (False, False): 0.1}
    pairs = itertools.combinations([f"coin{i}" for i in range(count)], 2)
    children = [Node(f"{a} {b}", rows, [a, b]) for a, b in pairs]
    net = bayes.Network([Node(f"coin{i}", 0.5) for i in range(count)] + children)
    return net, {child.name: True for child in children}


@pytest.mark.parametrize(("count", "size"), [(34, "GiB"), (70, "more than 1 EiB")])
def test_a_query_too_large_is_refused_before_allocating(count, size):
    net, evidence = all_pairs(count)
    for ask in (lambda e: net.query("coin0", e), net.marginals, net.mpe):
        with pytest.raises(bayes.TooLarge, match=size):
            ask(evidence)


@pytest.mark.parametrize("method", ["elimination", "enumeration"])
def test_the_textbook_methods_refuse_before_allocating_and_their_advice_works(method):
    net, evidence = all_pairs(26)
    tracemalloc.start()
    for ask in (partial(net.query, "coin0"), net.marginals):
        with pytest.raises(bayes.TooLarge, match='method="auto"'):
            ask(evidence, method=method)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**24
    assert net.plan("coin0", evidence).memory < MEMORY_LIMIT


def test_the_memory_that_a_plan_states_is_enough():
    net, evidence = all_pairs(18)
    for plan in (net.plan("coin0", evidence), net.plan(observed=evidence)):
        ask = plan.query if "P(coin0" in str(plan) else plan.marginals
        with pytest.raises(bayes.TooLarge):
            ask(evidence, memory_limit=plan.memory - 1)
        ask(evidence, memory_limit=plan.memory)
        tracemalloc.start()
        ask(evidence)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert plan.memory / 5 < peak < plan.memory


@pytest.mark.parametrize("method", ["junction-tree", "elimination"])
def test_marginals_that_no_single_tree_could_hold(method):
    net, _ = all_pairs(34)
    marginals = net.marginals({"coin0 coin1": True}, method=method)
    assert marginals["coin0"][True] == pytest.approx(1.4 / 1.9)
    assert marginals["coin0 coin2"][True] == pytest.approx((1.4 * 0.7 + 0.5 * 0.25) / 1.9)
    assert marginals.log_probability == pytest.approx(math.log(0.475))
    assert net.marginals(method=method).log_probability == pytest.approx(0, abs=1e-12)


def test_a_vast_part_that_the_evidence_cuts_off_costs_nothing():
    net, evidence = all_pairs(34)
    del evidence["coin0 coin1"]
    assert net.query("coin0 coin1", evidence | {"coin0": True, "coin1": False})[True] == 0.5


def test_a_field_answers_even_if_only_the_evidence_makes_it_small():
    spins = [bayes.Variable(f"s{i}") for i in range(34)]
    pairs = [bayes.Factor(pair, [[2, 1], [1, 1]]) for pair in itertools.combinations(spins, 2)]
    field, evidence = bayes.MarkovField(spins, pairs), {spin.name: True for spin in spins[1:]}
    assert field.marginals(evidence)["s0"][False] == pytest.approx(1 / (1 + 2**33), rel=1e-9)
    assert field.mpe(evidence) == {"s0": True}
    with pytest.raises(bayes.TooLarge):
        field.log_probability(evidence)


def test_the_same_call_gives_the_same_digits_even_after_pickling():
    net, evidence = bayes.examples.asia(), {"dysp": "yes"}
    first = net.marginals(evidence)
    net.marginals({"xray": "no", "smoke": "no", "asia": "yes"})
    assert net.marginals(evidence) == first == pickle.loads(pickle.dumps(net)).marginals(evidence)
    assert pickle.loads(pickle.dumps(first)).log_probability == first.log_probability


@pytest.mark.parametrize(
    ("left", "right", "possible"),
    [(True, True, True), (False, False, True), (True, False, False), (False, True, False)],
)
def test_findings_cut_off_from_the_target_must_still_be_possible(left, right, possible):
    """Two copies of one cause can agree, even on its unlikely state, but cannot differ."""
    copies = [Node(name, {True: 1, False: 0}, parents=["Cause"]) for name in ("Left", "Right")]
    chain = [Node(f"X{i + 1}", {True: 0.7, False: 0.7}, parents=[f"X{i}"]) for i in range(12)]
    net = bayes.Network([Node("Cause", 0.9), *copies, Node("X0", 0.5), *chain])
    evidence = {"Left": left, "Right": right}
    if possible:
        assert net.query("X12", evidence)[True] == pytest.approx(0.7)
    else:
        with pytest.raises(bayes.ImpossibleEvidence, match="has probability 0"):
            net.query("X12", evidence)


def test_the_marginals_of_a_long_chain_whose_cliques_are_too_large_to_merge():
    """Each variable is one more than the last, modulo 8."""
    step = [[float(after == (before + 1) % 8) for after in range(8)] for before in range(8)]
    links = [Node.from_array(f"x{i + 1}", range(8), [f"x{i}"], step) for i in range(1100)]
    net = bayes.Network([Node("x0", dict.fromkeys(range(8), 1 / 8)), *links])
    assert net.marginals({"x0": 1})["x1100"][1101 % 8] == 1
