"""Whatever an error advises, in the library or the command, doing it gives an answer."""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import bayes
from bayes import Factor, MarkovField, Network, Node, Variable
from bayes.sampling import estimates

T, F = True, False


def rare(prior=1e-4):
    return Network([Node("Fault", prior), Node("Alarm", {T: 0.99, F: 1e-6}, ["Fault"])])


def dense_field(count=40):
    """Every pair is weakly tied. By symmetry, each variable is true half of the time."""
    spins = [Variable(f"s{i}") for i in range(count)]
    ties = [Factor(pair, [[1.01, 1], [1, 1.01]]) for pair in itertools.combinations(spins, 2)]
    return MarkovField(spins, ties)


def dense_network(count=34):
    """Every pair of coins has an observed child, and the same symmetry."""
    coins = [f"s{i}" for i in range(count)]
    rows = {(T, T): 0.51, (T, F): 0.5, (F, T): 0.5, (F, F): 0.51}
    children = [Node(a + b, rows, [a, b]) for a, b in itertools.combinations(coins, 2)]
    return Network([*(Node(c, 0.5) for c in coins), *children]), {c.name: T for c in children}


def advised(error):
    """Each keyword argument that a message offers."""
    found = re.findall(r'method="([a-z-]+)"|samples=(\d+)', str(error.value))
    return [{"method": method} if method else {"samples": int(count)} for method, count in found]


@pytest.mark.parametrize("method", ["rejection", "likelihood-weighting"])
@pytest.mark.parametrize(("prior", "options"), [(1e-4, 3), (1e-12, 2)])
def test_a_samplers_refusal(method, prior, options):
    net = rare(prior).replace(Node("Alarm", {T: 0.99, F: prior / 100}, ["Fault"]))
    asked = {"method": method, "samples": 300, "seed": 1}
    with pytest.raises(bayes.SamplingFailed) as error:
        net.query("Fault", {"Alarm": T}, **asked)
    assert len(advised(error)) == options
    for change in advised(error):
        answer = net.query("Fault", {"Alarm": T}, **asked | change)
        assert answer[T] == approx(0.99, abs=0.04)


@pytest.mark.parametrize("method", ["auto", "enumeration", "elimination"])
def test_a_query_too_large(method):
    for model, evidence in (dense_network(), (dense_field(), {})):
        with pytest.raises(bayes.TooLarge) as error:
            model.query("s0", evidence, method=method)
        assert len(advised(error)) == (2 if evidence else 1)
        for change in advised(error) if method == "auto" else ():
            assert model.query("s0", evidence, seed=1, **change)[T] == approx(0.5, abs=0.04)


def test_no_method_is_advised_where_none_can_be_named_or_none_fits():
    net, evidence = dense_network()
    cases = {name: [state] for name, state in evidence.items()}
    wide = [f"s{i}" for i in range(30)]
    for job in (
        lambda: net.mpe(evidence),
        lambda: net.log_probability(evidence),
        lambda: net.query_batch(cases, "s0"),
        lambda: net.query(wide, evidence),
    ):
        with pytest.raises(bayes.TooLarge) as error:
            job()
        assert not advised(error)
    with pytest.raises(bayes.SamplingFailed) as error:
        net.query("s0", evidence, method="rejection", samples=10, seed=1)
    assert advised(error) == [{"method": "likelihood-weighting"}]


def test_advice_draws_no_samples_and_promises_only_what_is_sure(monkeypatch):
    monkeypatch.setattr(estimates, "gibbs_sampling", None)
    monkeypatch.setattr(estimates, "likelihood_weighting", None)
    with pytest.raises(bayes.SamplingFailed, match='Try method="gibbs"'):
        rare().query("Fault", {"Alarm": T}, method="rejection", samples=10, seed=1)
    net, evidence = dense_network()
    with pytest.raises(bayes.SamplingFailed, match="may be refused too") as error:
        net.query("s0", evidence, method="rejection", samples=10, seed=1)
    assert "Try" not in str(error.value)


@pytest.mark.parametrize(("samples", "method"), [(10, "gibbs"), (10_000, "likelihood-weighting")])
def test_weighting_is_advised_only_if_the_same_number_of_samples_will_do(samples, method):
    net = Network([Node("Fault", 0.02), Node("Alarm", {T: 1e-7, F: 1e-12}, ["Fault"])])
    with pytest.raises(bayes.SamplingFailed) as error:
        net.query("Fault", {"Alarm": T}, method="rejection", samples=samples, seed=1)
    assert advised(error)[0] == {"method": method}
    assert net.query("Fault", {"Alarm": T}, method=method, samples=samples, seed=1)[T] > 0.99


def test_gibbs_without_blocks_on_the_command(shell):
    line = "query asia lung -g xray=yes --seed 1"
    refusal = shell.error(f"{line} --method gibbs --no-blocks")
    assert "'either'" in refusal and "--method likelihood-weighting" in refusal
    assert "P(lung" in shell(f"{line} --method likelihood-weighting")
    assert "is for --method gibbs" in shell.error(f"{line} --no-blocks")
    assert "for --working" in shell.error(f"{line} --method gibbs --start tub=no")
    steps = shell.json(f"{line} --method gibbs --working --start tub=yes -n 3")
    assert steps["start"]["tub"] == "yes" and len(steps["samples"]) == 3
    assert sorted(steps["trapped"]) == ["either", "lung", "tub"]


def test_the_librarys_other_advice():
    net = rare()
    with pytest.raises(bayes.InvalidQuery, match=r"call its marginals\(\)"):
        net.plan().query()
    assert net.plan().marginals()["Fault"][T] == approx(1e-4)
    with pytest.raises(bayes.InvalidQuery, match=r"call its query\(\)"):
        net.plan("Fault").marginals()
    assert net.plan("Fault").query()[T] == approx(1e-4)
    with pytest.raises(bayes.BayesError, match=r"write event\('A'\) or \{'A': True\}"):
        net.probability(3)
    assert net.probability(bayes.event("Fault")) == net.probability({"Fault": T}) == approx(1e-4)
    column = net.sample(3, seed=1)["Fault"]
    with pytest.raises(TypeError, match=r"numpy.array\(column\)"):
        np.logical_not(column, out=column)
    assert np.logical_not(column, out=np.array(column)).all()
    with pytest.raises(bayes.DataError, match=re.escape("hidden={'H': ['a', 'b']}")):
        bayes.fit({"A": ["H"]}, {"A": [T, F]}, hidden="H")
    assert "H" in bayes.fit({"A": ["H"]}, {"A": [T, F]}, hidden={"H": ["a", "b"]}).variables


def test_the_commands_advice_is_spelt_as_options(shell):
    rare().save("rare.bif")
    dense_field().save("field.uai")
    for line, count in (
        ("query rare.bif Fault -g Alarm=True --seed 1 --method likelihood-weighting -n 300", 3),
        ("query rare.bif Fault -g Alarm=True --seed 1 --method rejection --joint -n 300", 3),
        ("query field.uai --seed 1", 1),
        ("query field.uai --seed 1 --method rejection", 1),
        ("query field.uai s0 --working", 1),
    ):
        options = re.findall(r"--method [a-z-]+|--samples \d+", shell.error(line))
        assert len(options) == count
        for option in options:
            replaced = r" -n \d+| --method \S+| --working" if "method" in option else r" -n \d+"
            assert "P(" in shell(f"{re.sub(replaced, '', line)} {option}")


@pytest.mark.parametrize(
    ("mistake", "advice", "remedy"),
    [
        ("query asia lung smoke=yes", "--given smoke=yes", "query asia lung --given smoke=yes"),
        ("query asia --mpe --method gibbs", "leave out --method", "query asia --mpe"),
        ("query asia lung --mpe", "name none", "query asia --mpe"),
        ("query asia -n 50", "--method rejection", "query asia -n 50 --method rejection"),
        ("query asia --mpe --joint", "choose one", "query asia --joint"),
        ("query asia --working", "needs a variable", "query asia lung --working"),
        ("query chain.bif --joint", "name fewer", "query chain.bif x1 x2 --joint"),
        ("query chain.bif x399 --working", "Without the working", "query chain.bif x399"),
        ("query chain.bif --method enumeration", "--method auto", "query chain.bif --method auto"),
        ("info field.uai s0", "name none", "info field.uai"),
        ("convert field.uai new.bif", "only .uai", "convert field.uai new.uai"),
        ("convert asia chain.bif", "add --force", "convert asia chain.bif --force"),
        ("draw asia -o asia.jpg", ".svg", "draw asia -o asia.svg"),
    ],
)
def test_the_commands_other_advice(shell, mistake, advice, remedy):
    if "chain.bif" in mistake:
        links = [Node(f"x{i}", {T: 0.6, F: 0.4}, [f"x{i - 1}"]) for i in range(1, 400)]
        Network([Node("x0", 0.5), *links]).save("chain.bif")
    dense_field(3).save("field.uai")
    assert advice in shell.error(mistake)
    shell(remedy)


def test_what_is_too_large_does_not_hide_what_is_not(shell):
    dense_field(70).save("field.uai")
    assert "70 variables" in shell("info field.uai")
    names = list(bayes.load(Path("field.uai")).variables)
    given = " ".join(f"-g {name}={at % 2}" for at, name in enumerate(names[2:]))
    answer = shell.json(f"query field.uai {names[0]} {given}")
    assert (
        answer["posteriors"][names[0]]["True"] == approx(0.5) and answer["log_probability"] is None
    )


@pytest.mark.parametrize(
    ("text", "structure", "advice", "remedy"),
    [
        ("A,B\n1,x\n2,y\n-,x\n3,y\n", "A->B", "--missing TEXT", "--missing=-"),
        ("A,B\nx,x\ny,y\n", "'H->A, H->B' --hidden H", "--hidden H=a,b", None),
    ],
)
def test_advice_about_cases(shell, text, structure, advice, remedy):
    Path("cases.csv").write_text(text)
    assert advice in shell.error(f"fit {structure} cases.csv -o net.bif")
    line = f"{structure} {remedy}" if remedy else structure.replace("--hidden H", advice)
    shell(f"fit {line} cases.csv -o net.bif")


def test_advice_about_files(shell):
    assert "end the name in .csv" in shell.error("sample asia -o cases.xlsx")
    shell("sample asia -o cases.csv")
    causes = {f"c{i}": 0.5 for i in range(40)}
    wide = Network([*(Node(c, 0.5) for c in causes), Node.noisy_or("Effect", causes)])
    with pytest.raises(bayes.FormatError, match=r"only \.xdsl"):
        wide.save("wide.bif")
    wide.save("wide.xdsl")
    assert bayes.load("wide.xdsl").query("Effect")[F] == approx(0.75**40)


def test_another_letter_case_is_offered_every_spelling_that_it_may_mean(shell):
    gene = Node("Gene", {"AA": 0.25, "Aa": 0.5, "aa": 0.25})
    net = Network([gene, Node("Tall", {"AA": 0.9, "Aa": 0.8, "aa": 0.1}, ["Gene"])])
    net.save("g.bif")
    offer = "Did you mean 'AA' or 'Aa' or 'aa'?"
    with pytest.raises(bayes.UnknownState, match=re.escape(offer)):
        net.query("Tall", {"Gene": "aA"})
    assert offer in shell.error("query g.bif Tall --given Gene=aA")
    assert "Did you mean 'Gene'?" in shell.error("query g.bif Tall --given gene=AA")
    Path("c.csv").write_text("gene\nAa\naA\n")
    code, out, err = shell.run("query g.bif Tall --cases c.csv")
    assert code == 1 and "Aa,0.8," in out and f"{offer} Marked" in err
