"""`bayes learn` and `bayes score`."""

from pathlib import Path

import pytest

import bayes


@pytest.fixture(autouse=True)
def cases(shell):
    shell("sample sprinkler 3000 --seed 1 -o cases.csv")


def test_learn_shows_and_saves_the_network(shell):
    shown = " ".join(shell("learn cases.csv -o net.bif --compare sprinkler --bootstrap 5").split())
    assert "Rain -> WetGrass 100% 100%" in shown and "-- " in shown
    assert "structural distance to sprinkler: 0" in shown
    assert bayes.structural_distance(bayes.load("net.bif"), bayes.examples.sprinkler()) == 0
    assert "net.bif" in shell.error("learn cases.csv -o net.bif")


def test_learn_takes_constraints_and_columns(shell):
    found = shell.json('learn cases.csv --column rain --column Cloudy --require "rain->Cloudy"')
    assert (found["arrows"], found["undirected"]) == ([["rain", "Cloudy"]], [])
    error = shell.error('learn cases.csv --require "Rain->Cloudy" --forbid "*->Cloudy"')
    assert "both required and forbidden: Rain -> Cloudy" in error


def test_score_gives_strict_json_for_an_impossible_case(shell):
    expected = bayes.examples.sprinkler().query_batch("cases.csv").log_probability.sum()
    assert shell.json("score sprinkler cases.csv")["log_likelihood"] == pytest.approx(expected)
    Path("odd.csv").write_text("Rain,Sprinkler,WetGrass\nTrue,True,damp\nFalse,False,True\n")
    assert "line 2" in shell.error("score sprinkler odd.csv")
    found = shell.json("score sprinkler odd.csv --skip-unknown")
    assert found["bic"] is None and "line 3" in found["impossible"]


def test_score_says_what_it_leaves_out(shell):
    Path("part.csv").write_text("Rain,Sprinkler,Lawn\nTrue,True,wet\nFalse,often,dry\n")
    shown = shell("score sprinkler part.csv --skip-unknown")
    assert "observes them: Cloudy, WetGrass" in shown and "counts as empty: 1" in shown
    assert not shell.json("score sprinkler cases.csv")["notes"]


@pytest.mark.parametrize("command", ["score", "fit"])
def test_a_row_of_totals_is_no_case(shell, command):
    bayes.Network([bayes.Node.from_array("Calls", range(4), [], [0.25] * 4)]).save("calls.bif")
    Path("calls.csv").write_text("id,Calls\na,1\nb,2\nTotal,3\n")
    assert "line 4: this row looks like totals" in shell.error(f"{command} calls.bif calls.csv")


def test_a_constraint_can_name_a_column_with_a_comma(shell):
    Path("c.csv").write_text('"Height, cm",B,C\n1,y,u\n2,z,u\n1,y,v\n')
    found = shell.json('learn c.csv --require "B->Height, cm" --forbid "C->*, *->C"')
    assert found["arrows"] == [["B", "Height, cm"]]


@pytest.mark.parametrize("option", ["--smoothing", "--score bdeu --equivalent-sample-size"])
def test_a_prior_that_would_overflow_is_refused(shell, option):
    assert "is at most 1e+15" in shell.error(f"learn cases.csv {option} 1e308")


def test_learn_takes_tiers_allowed_arrows_and_a_start(shell):
    truth = list(map(list, bayes.examples.sprinkler().arrows))
    found = shell.json('learn cases.csv --tier cloudy --tier "Rain, Sprinkler" --tier WetGrass')
    assert (found["arrows"], found["undirected"]) == (truth, [])
    assert shell.json("learn cases.csv --method hill-climbing --start sprinkler")["arrows"] == truth
    Path("arrows.csv").write_text("from,to\nWetGrass,Rain\n")
    found = shell.json('learn cases.csv --allow arrows.csv --allow "Cloudy<-Sprinkler"')
    assert found["arrows"] == [["Sprinkler", "Cloudy"], ["WetGrass", "Rain"]]
    assert "a start is only for" in shell.error("learn cases.csv --method pc --start sprinkler")


def test_the_command_reads_every_form_of_structure(shell):
    model = "[Cloudy][Rain|Cloudy][Sprinkler|Cloudy][WetGrass|Rain:Sprinkler]"
    assert shell.json(f'learn cases.csv --compare "{model}"')["structural_distance"] == 0
    fitted = shell.json(f'fit "{model}" cases.csv')["variables"]
    assert fitted["WetGrass"]["parents"] == ["Rain", "Sprinkler"]
    assert "arrows are written as" in shell.error('learn cases.csv --forbid "Rain--Cloudy"')


def test_fit_keeps_the_smoothing_of_a_learnt_file(shell):
    learnt = shell.json("learn cases.csv -o net.bif")["log_likelihood"]
    assert shell.json("fit net.bif cases.csv")["log_likelihood"] == pytest.approx(learnt)
    assert shell.json("fit net.bif cases.csv --smoothing 0")["log_likelihood"] > learnt + 0.1


def test_a_column_is_one_name_even_with_a_comma(shell):
    Path("sizes.csv").write_text('"Size, cm",Heavy,Red\n' + "big,yes,no\nsmall,no,yes\n" * 20)
    found = shell.json('learn sizes.csv --column "Size, cm" --column Heavy')
    assert set(found["variables"]) == {"Size, cm", "Heavy"}


def test_fit_can_skip_unknown_cells(shell):
    Path("odd.csv").write_text(Path("cases.csv").read_text().replace("True", "maybe", 1))
    assert "--skip-unknown" in shell.error("fit sprinkler odd.csv")
    shown = shell("fit sprinkler odd.csv --skip-unknown")
    assert "empty cells: 1;" in shown and "counts as empty: 1" in shown


def test_bins_combine_and_a_lone_cut_point_is_not_taken_for_a_count(shell):
    bayes.write_cases("body.csv", {"BMI": [n / 2 for n in range(99)], "Age": [*range(33)] * 3})
    assert "--bins BMI=30.0" in shell.error("learn body.csv --bins BMI=30")
    shell("learn body.csv --bins 3 --bins BMI=30.0 -o body.bif")
    variables = bayes.load("body.bif").variables
    assert variables["BMI"].states == ("(-inf, 30)", "[30, inf)") and variables["Age"].size == 3


def test_every_command_counts_cases_by_their_weights(shell):
    bayes.write_cases("n.csv", {"A": list("xxyy"), "B": list("uvuv"), "Freq": [900, 70, 31, 1200]})
    for command in ("learn n.csv -o n.bif", "fit n.bif n.csv", "score n.bif n.csv"):
        assert "cases: 2,201;" in shell(f"{command} --weights Freq")


def test_learn_leaves_a_column_out(shell):
    assert "Cloudy" not in str(shell.json("learn cases.csv --without cloudy")["variables"])
    assert "Did you mean 'Cloudy'" in shell.error("learn cases.csv --without Clody")


def test_options_that_would_not_do_as_meant_are_refused(shell):
    assert "one tier orders nothing" in shell.error("learn cases.csv --tier Cloudy")
    assert "rising cut points" in shell.error("learn cases.csv --bins Rain=38,5")
