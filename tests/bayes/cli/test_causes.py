"""The command's causal questions, and its judgement of a learnt graph."""

import bayes


def test_do_refuses_what_the_cases_cannot_give(shell):
    shell("sample sprinkler 3000 --seed 1 -o c.csv")
    assert "only in" not in shell("learn c.csv -o n.bif --compare sprinkler")
    refusal = shell.error("query n.bif WetGrass --do Sprinkler=True")
    assert '--require "Sprinkler->Cloudy"' in refusal and "--assume-causal" in refusal
    assert shell("query n.bif WetGrass --do Sprinkler=True --assume-causal")
    assert shell("query n.bif Rain --do WetGrass=True")
    assert shell("query front_door Cancer --do Smoking=true")
    assert "Measure Gene" in shell.error("query front_door Cancer --do Smoking=true -g Gene=true")


def test_differences_and_contributions(shell):
    shell("sample sprinkler 3000 --seed 1 -o c.csv")
    shown = shell('learn c.csv --bootstrap 3 --average 0.5 --compare "Rain->WetGrass<-Sprinkler"')
    assert "only in this network: Cloudy - Rain" in shown
    arrows = shell.json("score sprinkler c.csv --arrows")["arrows"]
    assert len(arrows) == 4 and all(arrow["contribution"] > 0 for arrow in arrows)


def test_do_refuses_an_answer_that_rests_on_rows_without_a_case(shell):
    cases = {"Old": ["n", "n", "y"] * 4, "Drug": ["n", "y", "n"] * 4, "Cured": ["n", "y"] * 6}
    bayes.fit("Old->Drug->Cured, Old->Cured", cases).save("n.bif")
    refusal = shell.error("query n.bif Cured --do Drug=y")
    assert "no case fell" in refusal and "--assume-causal" in refusal
    assert shell("query n.bif Cured --do Drug=y --given Old=n")
