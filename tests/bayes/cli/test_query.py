"""`bayes query`, against the textbook's numbers."""

import csv
import io
import json
from math import log
from pathlib import Path

import pytest

import bayes
from bayes import METHODS
from bayes.cli import query_cases

BOTH_CALL = "-g JohnCalls=true --given MaryCalls=True"


def test_the_help_offers_every_method(shell):
    text = "".join(shell("query --help").replace("│", "").split())
    assert all(method in text for method in METHODS)


def test_the_help_is_wrapped_to_the_terminal_and_not_as_the_source(shell, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    text = shell("query --help")
    assert text.startswith("Usage: bayes query") and "Or a proposition, such as" in text


@pytest.mark.parametrize("method", ["auto", "enumeration", "elimination", "junction-tree"])
def test_exact_methods(shell, method):
    answer = shell.json(f"query burglary Burglary {BOTH_CALL} --method {method}")
    assert answer["posteriors"] == {
        "Burglary": pytest.approx({"True": 0.2841718354, "False": 0.7158281646})
    }
    assert answer["log_probability"] == pytest.approx(log(0.002084100239))


@pytest.mark.parametrize("method", ["rejection", "likelihood-weighting", "gibbs"])
def test_sampling_methods_give_error_bars_and_repeat_with_a_seed(shell, method):
    line = f"query sprinkler Rain Sprinkler -g Sprinkler=true --method {method} -n 4000 --seed 1"
    answer = shell.json(line)
    error = answer["sampling"]["Rain"]["standard_error"]["True"]
    assert abs(answer["posteriors"]["Rain"]["True"] - 0.3) < 4 * error < 0.1
    assert answer["posteriors"]["Sprinkler"]["True"] == 1
    assert f"± {error:.6f}" in shell(line)


def test_without_targets_every_unobserved_variable_is_shown(shell):
    posteriors = shell.json(f"query burglary {BOTH_CALL}")["posteriors"]
    assert list(posteriors) == ["Burglary", "Earthquake", "Alarm"]


def test_joint(shell):
    joint = shell.json("query dentist Catch Toothache --joint")["joint"]
    assert joint["states"][1] == ["True", "False"]
    assert joint["probabilities"] == pytest.approx([0.124, 0.216, 0.076, 0.584])


def test_soft_evidence(shell):
    answer = shell.json("query dentist Cavity --likelihood Cavity=0.8,0.1")
    assert answer["posteriors"]["Cavity"]["True"] == pytest.approx(0.16 / (0.16 + 0.08))


def test_mpe(shell):
    answer = shell.json("query dentist --mpe -g Toothache=true")
    assert answer["explanation"] == {"Cavity": "True", "Catch": "True"}
    assert answer["log_posterior"] == pytest.approx(log(0.108 / 0.2))


def test_working(shell):
    answer = shell.json(f"query burglary Burglary {BOTH_CALL} --working")
    assert "P(Alarm | Burglary, Earthquake)" in answer["working"]
    assert answer["joint"]["probabilities"][0] == pytest.approx(0.2841718354)


def test_a_field_with_an_evid_file(shell):
    Path("f.uai").write_text("MARKOV 2  2 2  1  2 0 1  4 1 2 3 4")
    Path("f.evid").write_text("1 1 0")
    answer = shell.json("query f.uai --evid f.evid")
    assert answer["posteriors"] == {"0": pytest.approx({"0": 0.25, "1": 0.75})}
    assert answer["log_partition"] == pytest.approx(log(4))
    assert "Markov field" in shell("info f.uai")
    assert "needs a Bayesian network" in shell.error("sample f.uai")


def test_odd_names_can_be_given_and_stay_text(shell):
    bayes.Network([bayes.Node("[red]a=b", {">=7.5": 0.5, "<b>": 0.5})]).save("n.bif")
    assert ">=7.5  1.000000" in shell("query n.bif [red]a=b -g [red]a=b=>=7.5")
    assert "P([red]a=b)" in shell("query n.bif")


@pytest.mark.parametrize("cells_at_once", [1, 1000])
def test_a_batch_has_a_row_of_answers_for_each_case(shell, monkeypatch, cells_at_once):
    monkeypatch.setattr(query_cases, "CELLS_AT_ONCE", cells_at_once)
    Path("c.csv").write_text("id;catch;Toothache\n=1+1;;TRUE\nb;yes;yes\n;;\n")
    rows = list(csv.DictReader(io.StringIO(shell("query dentist Cavity --cases c.csv"))))
    assert [row["id"] for row in rows] == ["'=1+1", "b", ""]
    assert [float(row["P(Cavity=True)"]) for row in rows] == pytest.approx([0.6, 27 / 31, 0.2])


def test_given_applies_to_every_case(shell):
    Path("c.csv").write_text("Catch\n?\ntrue\n")
    answer = shell.json("query dentist --cases c.csv -g Toothache=true")
    assert list(answer["posteriors"]) == ["Cavity", "Catch"]
    assert answer["posteriors"]["Cavity"]["True"] == pytest.approx([0.6, 27 / 31])


def test_complete_cases_get_their_probability(shell):
    Path("c.csv").write_text("Cavity,Toothache,Catch\ntrue,true,false\n")
    answer = shell.json("query dentist --cases c.csv")
    assert answer["log_probability"] == pytest.approx([log(0.012)])


def test_rows_without_an_answer_are_marked_and_the_rest_are_answered(shell):
    Path("c.csv").write_text("either,lung\nyes,yes\nno,yes\nno,lots\n")
    assert "line 3: the evidence is impossible" in shell.error("query asia --cases c.csv -o o.csv")
    rows = list(csv.DictReader(io.StringIO(Path("o.csv").read_text())))
    assert [bool(row["P(smoke=yes)"]) for row in rows] == [True, False, False]
    assert not rows[0]["error"] and "'lots'" in rows[2]["error"] and rows[2]["lung"] == "lots"
    code, out, _ = shell.run("query asia smoke --cases c.csv --json")
    assert code == 1 and json.loads(out)["posteriors"]["smoke"]["yes"][1:] == [None, None]


def test_a_target_is_not_its_own_evidence(shell):
    Path("c.csv").write_text(",Cavity,Toothache\nP-1,0,1\n")
    answer = shell.json("query dentist Cavity --cases c.csv")
    assert answer["posteriors"]["Cavity"]["True"] == pytest.approx([0.6])
    assert answer["cases"] == {"column 1": ["P-1"], "Cavity": ["False"], "Toothache": ["True"]}


@pytest.mark.parametrize("line", ["query asia --cases c.csv", "sample asia"])
def test_csv_is_not_written_under_a_workbook_name(shell, line):
    Path("c.csv").write_text("lung\nyes\n")
    assert "written as CSV" in shell.error(f"{line} -o out.XLSX") and not Path("out.XLSX").exists()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("burglar Alarm", "no such file, nor an example (asia"),
        (". Alarm", "."),
        ("burglary Alarn", "Did you mean 'Alarm'?"),
        ("burglary Alarm -g JonCalls=true", "Did you mean 'JohnCalls'?"),
        ("asia tub -g smoke=yess", "Did you mean 'yes'?"),
        ("asia tub -g smoke", "NAME=STATE"),
        ("asia tub smoke=yes", "write --given smoke=yes"),
        ("asia tub -g smoke=yes -g smoke=no", "observed twice"),
        ("asia smoke -g either=yes -g lung=no -g tub=no", "impossible"),
        ("asia tub --likelihood smoke=1", "a number for each of yes, no"),
        ("asia tub --likelihood smoke=1,-1", "0 or more"),
        ("asia tub --method magic", "junction-tree"),
        ("asia tub --samples 10", "--samples needs"),
        ("asia tub --method gibbs --samples 0", "--samples"),
        ("asia tub --mpe", "name none"),
        ("asia --mpe --method gibbs", "leave out --method"),
        ("asia --mpe --joint", "choose one"),
        ("asia --working", "needs a variable"),
        ("asia -o x.csv", "--cases"),
        ("asia --cases none.csv", "none.csv: No such file"),
    ],
)
def test_mistakes_get_a_short_message(shell, line, words):
    message = shell.error(f"query {line}")
    assert words in message and message.count("\n") == 1


def test_the_working_of_each_method(shell, tmp_path):
    wet = "query sprinkler Rain -g Sprinkler=true -g WetGrass=true --working"
    answer = shell.json(f"{wet} --method likelihood-weighting --random-numbers 0.3,0.7")
    assert answer["samples"][0]["weight"] == pytest.approx(0.099)
    assert "Evaluation tree" in shell.json(f"{wet} --method enumeration")["working"]
    assert len(shell.json("query sprinkler --working --method direct -n 3")["samples"]) == 3
    ordered = shell.json(f"query burglary Burglary {BOTH_CALL} --working --order Alarm,Earthquake")
    assert "f6(Burglary, Earthquake) = Σ_Alarm" in ordered["working"]
    shell.json(f"{wet} -o w.tex")
    assert r"\begin{document}" in (tmp_path / "w.tex").read_text("utf-8")


@pytest.mark.parametrize("option", ["--joint", "--method gibbs"])
def test_a_query_with_nothing_left_to_ask_about(shell, option):
    everything = "-g Cavity=true -g Toothache=true -g Catch=true"
    assert "every variable is observed" in shell.error(f"query dentist {everything} {option}")


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("Cavity or Toothache", lambda c, t, k: c or t),
        ("Cavity OR Toothache and not Catch", lambda c, t, k: c or (t and not k)),
        ("(Cavity∨Toothache)∧¬Catch", lambda c, t, k: (c or t) and not k),
        ("not (Cavity & Catch = false)", lambda c, t, k: not (c and not k)),
        ("Cavity != yes or ~~Cavity", lambda c, t, k: True),
        ("Cavity=false", lambda c, t, k: not c),
    ],
)
def test_a_proposition_is_the_sum_over_its_worlds(shell, text, holds):
    network = bayes.examples.dentist()
    worlds = network.query(["Cavity", "Toothache", "Catch"])
    for given, fits in ("", lambda k: True), ("-g Catch=true", lambda k: k):
        weights = {world: p for world, p in worlds.items() if fits(world[2])}
        expected = sum(p for world, p in weights.items() if holds(*world)) / sum(weights.values())
        (found,) = shell.json(f"query dentist '{text}' {given}")["posteriors"].values()
        assert found["True"] == pytest.approx(expected)


@pytest.mark.parametrize("method", [*METHODS, "auto --working", "auto --do Catch=true"])
def test_every_method_takes_a_proposition(shell, method):
    seed = "--seed 1" if method in ("rejection", "likelihood-weighting", "gibbs") else ""
    out = shell(f"query dentist 'Cavity or Toothache' --method {method} {seed}")
    shown = out.rpartition("P(Cavity ∨ Toothache)\n")[2].split()
    assert shown[0] == "True" and float(shown[1]) == pytest.approx(0.28, abs=0.02 if seed else 1e-9)


def test_a_name_alone_means_yes(shell):
    found = shell.json("query asia 'tub or lung' either -g xray=yes")["posteriors"]
    assert found["tub=yes ∨ lung=yes"]["True"] == pytest.approx(found["either"]["yes"])


def test_a_proposition_takes_any_names_and_a_markov_field(shell):
    a, b = bayes.Variable("salt and pepper (g)", ["<=2", "a or b"]), bayes.Variable("not")
    bayes.Network([bayes.Node.from_array(v.name, v.states, [], [0.25, 0.75]) for v in (a, b)]).save(
        "odd.xmlbif"
    )
    found = shell.json(f"query odd.xmlbif '{a.name}={a.states[1]} and {b.name}'")["posteriors"]
    assert [row["True"] for row in found.values()] == pytest.approx([0.75 * 0.25])
    Path("pair.uai").write_text("MARKOV\n2\n2 2\n1\n2 0 1\n4\n3 1 1 5\n")
    x, y = bayes.load("pair.uai").variables
    found = shell.json(f"query pair.uai '{x}=0 or {y}=0'")
    assert [row["True"] for row in found["posteriors"].values()] == pytest.approx([0.5])
    assert found["log_partition"] == pytest.approx(log(10))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("'Cavity or Tothache'", "Did you mean 'Toothache'"),
        ("'Cavity or'", "expected a variable at the end"),
        ("'(Cavity or Catch'", "expected ')'"),
        ("'Cavity Catch'", "expected 'and' or 'or' before 'Catch'"),
        ("'Cavity | Catch'", "--given for a condition"),
        ("'Cavity=maybe or Catch'", "maybe"),
        ("Cavity Catch=true", "write --given Catch=true"),
        (f"'{'(' * 2000}'", "too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_proposition_names_its_fault(shell, arguments, cause):
    assert cause in shell.error(f"query dentist {arguments}")


@pytest.mark.parametrize("words", ["-g 'BMI>=30'", "-g 'BMI < 30'", "'BMI>30'", "'BMI>=30'"])
def test_a_comparison_is_told_to_name_a_state(shell, words):
    states = bayes.model.typed_states(["(-inf, 30)", "[30, inf)"])
    bayes.Network([bayes.Node.from_array("BMI", states, [], [0.7, 0.3])]).save("n.xml")
    message = shell.error(f"query n.xml {words}")
    assert "one state or a number" in message and "'[30, inf)'" in message
