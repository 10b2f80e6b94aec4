"""Effects are given exactly when the cases can give them, and are then the true model's."""

import random
from functools import partial
from itertools import combinations, permutations, product
from math import prod

import numpy as np
import pytest

import bayes
from bayes import Network, Node, NotIdentifiable
from bayes.causal.effects import check_effect
from bayes.explorer import network_edits as edits
from bayes.learning.structures import parents_in
from bayes.model.structure_notes import undirected_arrows, with_arrows, with_hidden


def model(parents, seed=0, hidden=None):
    """A random Boolean network. By default, the variables whose names start with U are hidden."""
    parents, rng = parents_in(parents), np.random.default_rng(seed)
    tables = {name: rng.dirichlet([1, 1], (2,) * len(parents[name])) for name in parents}
    net = Network([Node.from_array(n, (True, False), parents[n], tables[n]) for n in parents])
    net.metadata = with_hidden(
        net, [n for n in parents if n[0] == "U"] if hidden is None else hidden
    )
    return net


def random_graph(rng, observed, confounders, density=0.45):
    names = list("ABCDEF"[:observed])
    parents = {n: [p for p in names[:at] if rng.random() < density] for at, n in enumerate(names)}
    for at in range(confounders):
        parents[f"U{at}"] = []
        for child in rng.sample(names, 2):
            parents[child].append(f"U{at}")
    return names, parents


# The figures of Pearl's Causality (3.8 and 3.9), and the napkin.
IDENTIFIABLE = {
    "X->Y": "No back-door path",
    "Z->X->Y, Z->Y": "adjust for Z",
    "Z->X->Y, Z->Y, Z<-U->X": "adjust for Z",
    "X->Z->Y, X<-U->Y": "Front-door argument: the whole effect runs through Z",
    "X->Y, X->Z->Y, Z<-U->Y": "No back-door path",
    "W->Z->X->Y, W<-U1->X, W<-U2->Y": "do-calculus",
    "Y->X, X<-U->Y": "no effect",
}
UNIDENTIFIABLE = [
    "X->Y, X<-U->Y",
    "X->Z->Y, X<-U->Z",
    "X->Z->Y, X->Y, X<-U->Z",
    "Z->X->Y, X<-U->Y",
    "Z->X->Y, X<-U1->Z, Z<-U2->Y",
    "X->Z->Y, X<-U1->Y, Z<-U2->Y",
    "X->Z1->Y, Z2->Y, X<-U1->Z2, Z1<-U2->Z2",
    "Z->X->W->Y, Z<-U1->X, Z<-U2->W, Z<-U3->Y, X<-U4->Y",
]


@pytest.mark.parametrize("arrows", IDENTIFIABLE)
def test_the_argument_is_named(arrows):
    assert IDENTIFIABLE[arrows] in model(arrows).effect("Y", {"X": True}).argument


@pytest.mark.parametrize("arrows", UNIDENTIFIABLE)
def test_the_textbooks_unidentifiable_graphs_are_refused(arrows):
    net = model(arrows)
    for ask in (
        lambda **k: net.effect("Y", {"X": True}, **k),
        lambda **k: net.do({"X": True}, **k),
    ):
        with pytest.raises(NotIdentifiable, match=r"Measure U.*assume_causal"):
            ask()
        assert ask(assume_causal=True)


def is_fixed_by_the_observed_joint(net, names, cause, target):
    """Whether the effect's gradient in the parameters lies in the span of the joint's gradients."""

    order = [*names, *(name for name in net.variables if name not in names)]

    def spread(name, table):
        """The table with an axis for every variable."""
        axes = [order.index(member) for member in (*net.parents[name], name)]
        return np.moveaxis(table[(..., *[None] * (len(order) - len(axes)))], range(len(axes)), axes)

    tables = {name: spread(name, node.table) for name, node in net.nodes.items()}
    is_asked = spread(cause, np.indices(net.nodes[cause].table.shape)[-1] == 0)

    def outputs(tables):
        others = prod(tables[name] for name in tables if name != cause)
        joint = (others * tables[cause]).reshape(2 ** len(names), -1).sum(axis=1)
        return np.append(joint, (others * is_asked).take(0, order.index(target)).sum())

    rows, start = [], outputs(tables)
    for name, node in net.nodes.items():  # the outputs are linear in each table
        for row in np.ndindex(node.table.shape[:-1]):
            for state in range(1, len(node.states)):
                moved = node.table.copy()
                moved[(*row, 0)] += 1
                moved[(*row, state)] -= 1
                rows.append(outputs(tables | {name: spread(name, moved)}) - start)
    gradients = np.array(rows)
    joint, effect = gradients[:, :-1], gradients[:, -1]
    return abs(joint @ np.linalg.lstsq(joint, effect, rcond=1e-11)[0] - effect).max() < 1e-8


def test_an_effect_is_given_exactly_if_the_observed_joint_fixes_it():
    rng, verdicts = random.Random(1), []
    for seed in range(60):
        names, parents = random_graph(rng, 4, rng.choice([1, 2, 3]), density=0.6)
        sizes = {name: 6 if name[0] == "U" else 2 for name in parents}  # room for other models
        draw = np.random.default_rng(seed).dirichlet
        net = Network(
            Node.from_array(n, range(sizes[n]), ps, draw([1] * sizes[n], [sizes[p] for p in ps]))
            for n, ps in parents.items()
        )
        net.metadata = with_hidden(net, parents.keys() - set(names))
        cause = rng.choice(names[:2])
        try:
            verdicts.append(bool(net.effect("D", {cause: 0})))
        except NotIdentifiable:
            verdicts.append(False)
        assert verdicts[-1] == is_fixed_by_the_observed_joint(net, names, cause, "D"), parents
    assert 10 < sum(verdicts) < 50


@pytest.mark.parametrize("arrows", ["X->Z->Y, X<-U->Y", "W->Z->X->Y, W<-U1->X, W<-U2->Y"])
def test_a_fitted_effect_is_the_true_models(arrows):
    truth = model(arrows, seed=3)
    hidden = {name: 3 for name in truth.variables if name[0] == "U"}
    joint = truth.query([name for name in truth.variables if name not in hidden])
    cases = joint.to_frame()
    fitted = bayes.fit(arrows, cases, hidden=hidden, weights="probability", restarts=2)
    wanted = truth.do({"X": True}, assume_causal=True).query("Y")[True]
    assert fitted.effect("Y", {"X": True})[True] == pytest.approx(wanted, abs=0.003)


def test_with_open_directions_an_effect_is_given_exactly_if_the_whole_class_agrees():
    rng, verdicts = random.Random(2), []
    for seed in range(25):
        names, parents = random_graph(rng, 4, 0, density=0.55)
        net = model(parents, seed)
        members = [net.reordered(order) for order in permutations(names)]
        members = [m for m in members if bayes.structural_distance(m, net) == 0]
        edges = net.equivalence_class().undirected
        net.metadata = with_arrows(net, [a for a in net.arrows if tuple(sorted(a)) in edges])
        for cause, target in rng.sample(list(permutations(names, 2)), 4):
            effects = [member.effect(target, {cause: True})[True] for member in members]
            verdicts.append(np.ptp(effects) < 1e-9)
            if verdicts[-1]:
                assert net.effect(target, {cause: True})[True] == pytest.approx(effects[0])
            else:
                with pytest.raises(NotIdentifiable, match="direction"):
                    net.effect(target, {cause: True})
    assert 20 < sum(verdicts) < 80


def test_adjustment_sets_against_every_subset():
    rng, counts = random.Random(3), []
    for seed in range(80):
        names, parents = random_graph(rng, 6, rng.choice([0, 1, 2]))
        net, (cause, target) = model(parents, seed), ("E", "F") if seed % 2 else ("D", "F")
        cut = model({n: [p for p in ps if p != cause] for n, ps in parents.items()})
        usable = sorted(set(names) - net.descendants(cause) - {target})
        subsets = [set(s) for size in range(5) for s in combinations(usable, size)]
        valid = [s for s in subsets if cut.d_separated(cause, target, s)]
        minimal = [s for s in valid if not any(other < s for other in valid)]
        assert net.adjustment_sets(cause, target) == minimal
        counts.append(len(minimal))
    assert {0, 1, 2} <= set(counts)


@pytest.mark.parametrize("suffix", [".bif", ".xml", ".net", ".xdsl"])
def test_a_file_remembers(tmp_path, suffix):
    cases = model("G->S->C, G->C", seed=1).sample(3000, seed=1)
    learnt = bayes.learn({'a "b", c': cases["G"], "S": cases["G"]})
    fitted = bayes.fit("G->S->C, G->C", {"S": cases["S"], "C": cases["C"]}, hidden={"G": 2})
    for net, advice in ((learnt, "required="), (fitted, "Measure G")):
        net.save(tmp_path / f"n{suffix}")
        for same in (net, bayes.load(tmp_path / f"n{suffix}")):
            with pytest.raises(NotIdentifiable, match=advice):
                same.do({"S": True})
    assert fitted.fit(cases).do({"S": True})  # once G is measured


def test_a_required_arrow_settles_it():
    cases = bayes.examples.sprinkler().sample(5000, seed=1)
    learnt = bayes.learn(cases)
    assert undirected_arrows(learnt.fit(cases)) == set(learnt.undirected)
    assert "no effect" in learnt.effect("Rain", {"WetGrass": True}).argument
    with pytest.raises(NotIdentifiable, match="Sprinkler - Cloudy"):
        learnt.effect("WetGrass", {"Sprinkler": True})
    known = bayes.learn(cases, required="Cloudy->Sprinkler")
    assert known.effect("WetGrass", {"Sprinkler": True})[True] == pytest.approx(0.945, abs=0.02)


def test_the_examples():
    net = bayes.examples.simpson()
    seen = [net.query("Cured", {"Treatment": t})[True] for t in ("surgery", "keyhole")]
    done = [net.effect("Cured", {"Treatment": t})[True] for t in ("surgery", "keyhole")]
    assert seen == pytest.approx([273 / 350, 289 / 350]) and done[0] > done[1]
    door = bayes.examples.front_door()
    formula = sum(
        door.query("Tar", {"Smoking": True})[tar]
        * door.query("Smoking")[smoking]
        * door.query("Cancer", {"Tar": tar, "Smoking": smoking})[True]
        for tar, smoking in product([True, False], repeat=2)
    )
    assert door.effect("Cancer", {"Smoking": True})[True] == pytest.approx(formula)
    assert door.adjustment_sets("Smoking", "Cancer") == []


def test_counterfactuals_against_every_world():
    rng = random.Random(4)
    for _ in range(60):
        names, parents = random_graph(rng, 4, 3, density=0.6)
        noise = {name: rng.uniform(0.2, 0.8) for name in parents if name[0] == "U"}
        rules = {
            n: {k: rng.random() < 0.5 for k in product([0, 1], repeat=len(parents[n]))}
            for n in names
        }
        nodes = [Node.deterministic(n, lambda *k, r=rules[n]: r[k], parents[n]) for n in names]
        net = Network([*nodes, *(Node(*pair) for pair in noise.items())])

        def run(world, settings, rules=rules, parents=parents):
            for name, rule in rules.items():
                world = world | {
                    name: settings.get(name, rule[tuple(world[p] for p in parents[name])])
                }
            return world

        worlds = [dict(zip(noise, w, strict=True)) for w in product([True, False], repeat=3)]
        evidence = dict(rng.sample(list(run(rng.choice(worlds), {}).items()), 2))
        settings = {name: rng.random() < 0.5 for name in rng.sample(names[:3], rng.choice([1, 2]))}
        worlds = [w for w in worlds if run(w, {}).items() >= evidence.items()]
        weights = [np.prod([p if w[u] else 1 - p for u, p in noise.items()]) for w in worlds]
        wanted = np.average([run(w, settings)["D"] for w in worlds], weights=weights)
        assert net.counterfactual("D", settings, evidence)[True] == pytest.approx(wanted)


def test_a_counterfactual_through_chance_is_refused():
    net = bayes.examples.sprinkler()
    with pytest.raises(NotIdentifiable, match="WetGrass depends on chance"):
        net.counterfactual("WetGrass", {"Sprinkler": False}, {"WetGrass": True})
    # Nothing is known of the grass, so its chance is as before.
    rain = net.query("Rain", {"Sprinkler": True})[True]
    answer = net.counterfactual("WetGrass", {"Sprinkler": False}, {"Sprinkler": True})
    assert answer[True] == pytest.approx(0.9 * rain)


@pytest.mark.parametrize("smoothing", [0, 1])
def test_an_effect_needs_cases_like_those_that_it_imagines(smoothing):
    cases = model("Z->X->Y, Z->Y").sample(500, seed=1)
    assert bayes.fit("Z->X->Y, Z->Y", cases, smoothing=smoothing).effect("Y", {"X": True})
    same = {"Z": cases["Z"], "X": cases["Z"], "Y": cases["Y"]}
    apart = {"Z": [0, 1, 0, 1] * 50, "X": [0, 1, None, None] * 50, "Y": [None, None, 0, 1] * 50}
    for table in (same, apart):
        with pytest.raises(NotIdentifiable, match="no case fell"):
            bayes.fit("Z->X->Y, Z->Y", table, smoothing=smoothing).effect("Y", {"X": 1})


def test_a_classifiers_arrows_are_no_causes():
    net = bayes.learn(model("X->Y, Z->Y").sample(500, seed=1), method="tan", target="Y")
    with pytest.raises(NotIdentifiable, match="direction"):
        net.effect("X", {"Y": True})


UNTREATED_OLD = {
    "Old": [False] * 4 + [True] * 2,
    "Treated": [False, False, True, True, False, False],
    "Cured": [False, True, True, True, False, True],
}


@pytest.mark.parametrize("suffix", [".bif", ".xml", ".net", ".xdsl"])
def test_rows_without_a_case_are_remembered(tmp_path, suffix):
    fitted = bayes.fit("Old->Treated->Cured, Old->Cured", UNTREATED_OLD)
    fitted.save(tmp_path / f"n{suffix}")
    loaded = bayes.load(tmp_path / f"n{suffix}")
    for net in (fitted, loaded, Network(loaded.nodes.values())):
        for ask in (net.do, partial(net.effect, "Cured")):
            with pytest.raises(NotIdentifiable, match=r"33% of it rests on rows .* 'Cured'"):
                ask({"Treated": True})
        assert net.do({"Treated": False}).query("Cured")[True] == pytest.approx(0.5)
        check_effect(net, {"Treated": True}, ["Cured"], {"Old": False})
    assert loaded.fit(UNTREATED_OLD | {"Old": [False, True] * 3}).do({"Treated": True})


def test_rows_without_a_case_are_followed_through_edits():
    fitted = bayes.fit("Old->Treated->Cured, Old->Cured", UNTREATED_OLD)
    old, cpt = fitted.nodes["Old"], fitted.factors["Cured"]
    reordered = fitted.replace(Node.from_array("Old", old.states[::-1], (), old.table[::-1]))
    swapped = Node.from_array("Cured", (True, False), cpt.names[1::-1], cpt.table.swapaxes(0, 1))
    renamed = edits.renamed(edits.with_state_renamed(fitted, "Old", 0, "very, old"), "Old", "Age")
    widened = edits.with_arrow(edits.with_node(fitted, "Rich"), "Rich", "Cured")
    for net in (reordered, fitted.replace(swapped), renamed, widened):
        with pytest.raises(NotIdentifiable, match="33% of it"):
            net.do({"Treated": True})
        # The untreated old have a uniform row too, but from cases.
        assert net.do({"Treated": False}).query("Cured")[True] == pytest.approx(0.5)
    row = {"Old": True, "Treated": True}
    filled = reordered.replace(reordered.nodes["Cured"].with_probability(True, 0.7, row))
    assert filled.effect("Cured", {"Treated": True})[True] == pytest.approx(0.7 / 3 + 2 / 3)
    damaged = fitted.annotate("Cured", properties={"rows_without_cases": "x---"})
    with pytest.raises(bayes.InvalidNetwork, match="rows_without_cases of 'Cured' must read like"):
        damaged.do({"Treated": True})


def test_a_dynamic_network_remembers_the_rows_without_a_case_in_both_tables(tmp_path):
    either = dict.fromkeys(product([True, False], repeat=2), 0.6)
    guess = bayes.DynamicNetwork(
        [Node("Pill", 0.5), Node("Well", either, ["Pill", bayes.previous("Well")])],
        initial=[Node("Well", {True: 0.6, False: 0.6}, ["Pill"])],
    )
    # The pill is taken on the first day, and never again.
    days = {"Pill": [True] + [False] * 5, "Well": [True, True, False, False, True, True]}
    fitted = guess.fit(days)
    fitted.save(tmp_path / "n.xdsl")
    rebuilt = bayes.DynamicNetwork(fitted.nodes.values(), fitted.initial_nodes.values())
    for dynamic in (fitted, bayes.load(tmp_path / "n.xdsl"), rebuilt):
        net = dynamic.unroll(2)
        assert net.effect("Well_0", {"Pill_0": True})[True] == pytest.approx(1)
        assert net.effect("Well_1", {"Pill_1": False})
        for target, setting in [("Well_0", {"Pill_0": False}), ("Well_1", {"Pill_1": True})]:
            with pytest.raises(NotIdentifiable, match=f"'{target}' on which no case fell"):
                net.effect(target, setting)
    more = guess.sample(5, seed=1, sequences=40)
    for refitted in (fitted.fit(more, by="id"), fitted.fit(more, by="id", confidence=1)):
        assert refitted.unroll(2).do({"Pill_0": False, "Pill_1": True})


def test_the_notes_stay_with_the_nodes():
    learnt = bayes.learn(bayes.examples.sprinkler().sample(2000, seed=1))
    upper = {name: name.upper() for name in learnt.variables}
    renamed = Network(node.renamed(upper[name], upper) for name, node in learnt.nodes.items())
    assert undirected_arrows(renamed) == {(upper[a], upper[b]) for a, b in learnt.undirected}
    with pytest.raises(NotIdentifiable) as refusal:
        Network(learnt.nodes.values()).do({"Sprinkler": True})
    assert refusal.value.required == ("Sprinkler->Cloudy", "Cloudy->Sprinkler")
    assert "=" not in refusal.value.reason
    plain = model("U->X->Y, U->Y", hidden=[])
    assert Network(plain.nodes.values()).do({"X": True})
    marked = plain.annotate("U", properties={"never_observed": "true"})
    with pytest.raises(NotIdentifiable, match="Measure U"):
        Network(marked.nodes.values()).do({"X": True})


def test_setting_a_property_keeps_what_learning_left_open():
    net = bayes.learn(bayes.examples.sprinkler().sample(5000, seed=1))
    for name in net.variables:
        net = net.annotate(name, properties={"source": "survey"})
    assert net.metadata.node("Rain").properties["source"] == "survey"
    with pytest.raises(bayes.NotIdentifiable, match="Cloudy"):
        net.do({"Sprinkler": True})
