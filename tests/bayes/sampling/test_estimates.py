"""Every sampler against exact answers, and against the faults that samplers are prone to."""

import numpy as np
import pytest
from pytest import approx

import bayes
from bayes import Network, Node
from bayes.arguments import SAMPLING_METHODS as METHODS
from bayes.sampling import full_conditionals

T, F = True, False
WET = {"Sprinkler": T, "WetGrass": T}
every_method = pytest.mark.parametrize("method", METHODS)


def random_problem(seed, zeros):
    """A network with tables of unequal sizes, and some evidence that is possible in it."""
    rng = np.random.default_rng(seed)
    sizes = dict(zip("abcdefghi", rng.integers(1, 6, 9).tolist(), strict=True))
    nodes = []
    for at, name in enumerate(sizes):
        parents = rng.permutation(list(sizes)[:at])[: rng.integers(4)].tolist()
        table = rng.dirichlet(np.full(sizes[name], 3), [sizes[parent] for parent in parents])
        table *= (rng.random(table.shape) >= zeros) | (table == table.max(-1, keepdims=True))
        table /= table.sum(-1, keepdims=True)
        nodes.append(Node.from_array(name, range(sizes[name]), parents, table))
    net = Network(nodes[::-1])
    case = net.sample(1, seed=seed)
    soft = dict(enumerate(rng.uniform(0.5, 3, sizes["g"])))
    return net, {"i": case["i"][0], "e": case["e"][0], "g": soft}


def assert_within_its_errors(estimate, exact):
    assert (abs(estimate.table - exact.table) <= 5 * estimate.standard_error.table + 1e-12).all()
    assert not estimate.table[exact.table == 0].any()
    assert estimate.standard_error.table.max() < 0.05


@every_method
@pytest.mark.parametrize("zeros", [0, 0.6])
@pytest.mark.parametrize("seed", range(6))
def test_estimates_agree_with_exact_answers(method, zeros, seed):
    net, evidence = random_problem(seed, zeros)
    options = {"method": method, "samples": 40_000, "seed": seed}
    exact, found = net.marginals(evidence), net.marginals(evidence, **options)
    assert list(found) == list(exact)
    for name in exact:
        assert_within_its_errors(found[name], exact[name])
    targets = ["h", "e", "b"]
    assert_within_its_errors(net.query(targets, evidence, **options), net.query(targets, evidence))


@pytest.mark.parametrize("seed", range(6))
def test_gibbs_is_right_where_blocks_and_blankets_outgrow_their_tables(seed, monkeypatch):
    monkeypatch.setattr(full_conditionals, "MOST_BLOCK_ENTRIES", 60)
    monkeypatch.setattr(full_conditionals, "MOST_MERGED_ENTRIES", 1)
    net, evidence = random_problem(seed, zeros=0.1)
    found = net.marginals(evidence, method="gibbs", samples=20_000, seed=seed)
    for name, exact in net.marginals(evidence).items():
        assert_within_its_errors(found[name], exact)


@every_method
def test_error_bars_cover_the_truth_as_often_as_they_should(method):
    net = bayes.examples.sprinkler()
    runs = [net.query("Rain", WET, method=method, samples=2000, seed=seed) for seed in range(200)]
    misses = np.array([abs(run[T] - 33 / 103) / run.standard_error[T] for run in runs])
    assert (misses < 1).mean() == approx(0.683, abs=0.1)
    assert (misses < 1.96).mean() == approx(0.95, abs=0.04)


def test_effective_sample_sizes():
    net, n = bayes.examples.sprinkler(), 200_000
    found = {m: net.query("Rain", WET, method=m, samples=n, seed=1) for m in METHODS}
    chances, weights = np.array([0.4, 0.1, 0.1, 0.4]), np.array([0.099, 0.09, 0.495, 0.45])
    kish = (chances @ weights) ** 2 / (chances @ weights**2)
    assert found["rejection"].effective_sample_size / n == approx(chances @ weights, rel=0.02)
    assert found["likelihood-weighting"].effective_sample_size / n == approx(kish, rel=0.02)
    assert 0.4 < found["gibbs"].effective_sample_size / n < 0.85  # its samples are correlated
    assert found["gibbs"].acceptance_rate is None


@every_method
def test_a_state_that_was_never_seen_is_not_called_impossible(method):
    rare = Network([Node("a", 1e-9)]).query("a", method=method, samples=1000, seed=1)
    assert rare[T] == 0 and rare.standard_error[T] == approx(0.0014, rel=0.02)


@every_method
def test_a_target_that_is_evidence_is_certain(method):
    found = bayes.examples.sprinkler().query("Sprinkler", WET, method=method, seed=1)
    assert dict(found) == {T: 1, F: 0} and found.standard_error[T] == 0


@every_method
def test_a_seed_repeats_whatever_the_order_of_evidence_and_leaves_numpy_alone(method):
    net, before = bayes.examples.sprinkler(), np.random.get_state()[1].copy()
    first = net.query("Rain", WET, method=method, seed=5)
    assert first == net.query("Rain", dict(reversed(WET.items())), method=method, seed=5)
    assert first != net.query("Rain", WET, method=method, seed=6)
    net.query("Rain", WET, method=method)
    assert (np.random.get_state()[1] == before).all()


@every_method
@pytest.mark.parametrize("target", ["asia", "smoke", "xray", "either"])
def test_evidence_that_one_table_rules_out_is_named(method, target):
    evidence = {"either": "yes", "lung": "no", "tub": "no"}
    with pytest.raises(bayes.ImpossibleEvidence, match="either=yes, lung=no, tub=no"):
        bayes.examples.asia().query(target, evidence, method=method, seed=1)


@every_method
def test_with_no_usable_sample_the_error_names_impossible_evidence(method):
    copies = [Node.deterministic(name, bool, parents=["a"]) for name in "bc"]
    net = Network([Node("a", 0.5), *copies, Node("apart", 0.5)])
    with pytest.raises(
        bayes.SamplingFailed, match=r"impossible or very rare.*b=True, c=False has probability 0"
    ):
        net.query("apart", {"b": T, "c": F}, method=method, seed=1)


def test_so_many_observed_effects_that_a_weight_underflows():
    rows = [{T: 0.01, F: 0.02}, {T: 0.02, F: 0.01}]
    effects = [Node(f"e{i}", rows[i % 2], parents=["cause"]) for i in range(400)]
    net, evidence = Network([Node("cause", 0.3), *effects]), {e.name: T for e in effects}
    for method in ("likelihood-weighting", "gibbs"):
        assert net.query("cause", evidence, method=method, seed=1)[T] == approx(0.3, abs=0.02)
    with pytest.raises(bayes.SamplingFailed, match='Try method="likelihood-weighting"'):
        net.query("cause", evidence, method="rejection", seed=1)


@every_method
def test_a_chain_that_is_longer_than_the_limit_on_recursion(method):
    links = [Node(f"x{i}", {T: 0.6, F: 0.4}, parents=[f"x{i - 1}"]) for i in range(1, 1200)]
    net = Network([Node("x0", 0.5), *links])
    found = net.query("x1199", {"x100": T}, method=method, samples=2000, seed=1)
    assert found[T] == approx(0.5, abs=0.06)


def test_weights_that_a_few_samples_hold_are_refused():
    causes = [Node(f"c{i}", 0.5) for i in range(60)]
    effects = [Node(f"e{i}", {T: 0.9, F: 0.01}, parents=[f"c{i}"]) for i in range(60)]
    net, evidence = Network(causes + effects), {e.name: T for e in effects}
    with pytest.raises(bayes.SamplingFailed, match=r'uneven.*Try method="gibbs"'):
        net.query("c0", evidence, method="likelihood-weighting", seed=1)
    assert net.query("c0", evidence, method="gibbs", seed=1)[T] == approx(90 / 91, abs=0.005)


@pytest.mark.parametrize("evidence", [{}, {"xray": "yes"}, {"either": "yes", "dysp": "no"}])
def test_gibbs_crosses_a_deterministic_node(evidence):
    net = bayes.examples.asia()
    found = net.marginals(evidence, method="gibbs", seed=1)
    for name, exact in net.marginals(evidence).items():
        assert_within_its_errors(found[name], exact)


def test_gibbs_frees_a_variable_that_many_weak_ties_hold():
    effects = [Node(f"e{i}", {T: 0.9, F: 0.1}, parents=["c"]) for i in range(60)]
    signs = [Node(f"s{i}", {T: 0.55, F: 0.45}, parents=[f"e{i}"]) for i in range(60)]
    net = Network([Node("c", 0.3), *effects, *signs])
    evidence = {f"s{i}": i % 2 == 0 for i in range(60)}
    assert net.query("c", evidence, method="gibbs", seed=1)[T] == approx(0.3, abs=0.02)


def test_gibbs_finds_a_mode_that_the_prior_never_shows():
    copies = [Node.deterministic(f"x{i}", bool, parents=[f"x{i - 1}"]) for i in range(1, 40)]
    net = Network([Node("x0", 1e-9), *copies, Node("seen", {T: 1, F: 1e-9}, parents=["x39"])])
    assert net.query("x0", {"seen": T}, method="gibbs", seed=1)[T] == approx(0.5, abs=0.02)


@pytest.mark.parametrize("prior", [0.5, 1e-9])
def test_chains_that_cannot_move_are_refused(prior, monkeypatch):
    monkeypatch.setattr(full_conditionals, "MOST_BLOCK_ENTRIES", 0)
    copy = Node.deterministic("b", bool, parents=["a"])
    net = Network([Node("a", prior), copy, Node("seen", {T: 0.5, F: prior}, parents=["b"])])
    with pytest.raises(bayes.SamplingFailed, match="did not mix"):
        net.query("a", {"seen": T}, method="gibbs", seed=1)


@every_method
def test_progress_ends_at_the_total(method):
    told = []
    bayes.examples.sprinkler().query(
        "Rain",
        WET,
        method=method,
        samples=1e5,
        progress=lambda *report: told.append(report),
    )
    assert len(told) > 1 and told == sorted(told) and told[-1] == (100_000, 100_000)


@every_method
@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"evidence": {"Sprinkle": T}}, "Did you mean 'Sprinkler'"),
        ({"evidence": {"Sprinkler": "ture"}}, "Did you mean True"),
        ({"evidence": {"Sprinkler": {T: 0, F: 0}}}, "impossible"),
        ({"samples": 0}, "1 or more"),
        ({"samples": 2.5}, "whole number"),
        ({"seed": -1}, "a seed is"),
    ],
)
def test_mistakes_are_named(method, mistake, message):
    with pytest.raises(bayes.BayesError, match=message):
        bayes.examples.sprinkler().query("Rain", method=method, **mistake)


def test_names_stay_text_in_a_notebook():
    net = Network([Node("<b>", {"<i>": 0.5, "&": 0.5})])
    for shown in (net.query("<b>", method="rejection"), net.sample(20, seed=1)):
        html = shown._repr_html_()
        assert "&lt;b&gt;" in html and "<b>" not in html and "<i>" not in html


def test_results_show_only_what_the_manual_describes():
    def added(value, base):
        return {name for name in set(dir(value)) - set(dir(base)) if not name.startswith("_")}

    net = bayes.examples.sprinkler()
    assert added(net.sample(1), dict) == {"count", "weights"}
    described = "standard_error effective_sample_size acceptance_rate samples method summary"
    assert added(net.query("Rain", method="gibbs"), bayes.Distribution) == set(described.split())


@every_method
def test_a_seed_ignores_the_order_of_soft_evidence(method):
    net, soft = bayes.examples.sprinkler(), {"Rain": {T: 1, F: 3}, "WetGrass": {T: 2, F: 1}}
    first = net.query("Cloudy", soft, method=method, seed=5)
    assert first == net.query("Cloudy", dict(reversed(soft.items())), method=method, seed=5)


def test_the_plot_shows_each_error_falling_as_a_square_root():
    figure = bayes.plot_convergence(bayes.examples.sprinkler(), "Rain", WET, samples=20_000, seed=1)
    lines = {line.get_label(): line.get_data() for line in figure.axes[0].lines}
    for method in METHODS:
        assert np.polyfit(*np.log(lines[method]), 1)[0] == approx(-0.5, abs=0.17)
