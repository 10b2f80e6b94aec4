"""`bayes filter`, and what the other commands make of a dynamic network."""

import csv
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import bayes


@pytest.fixture
def days(shell):
    Path("d.csv").write_text("day,Umbrella\nMon,yes\nTue,yes\nWed,no\nThu,yes\nFri,yes\n")
    return shell


def column(text, heading):
    return [row[heading] for row in csv.DictReader(text.splitlines())]


@pytest.mark.parametrize(
    ("options", "expected", "error"),
    [
        ("", [0.818, 0.883, 0.191, 0.731, 0.867], 5e-4),
        ("--smooth", [0.867, 0.820, 0.307, 0.820, 0.867], 5e-4),
        ("--ahead 2", [0.647, 0.559], 5e-4),
        ("--method particles --seed 1", [0.818, 0.883, 0.191, 0.731, 0.867], 0.02),
    ],
)
def test_beliefs(days, options, expected, error):
    table = days(f"filter umbrella d.csv {options}")
    assert list(map(float, column(table, "P(Rain=True)"))) == pytest.approx(expected, abs=error)
    data = days.json(f"filter umbrella d.csv {options}")
    assert data["posteriors"]["Rain"]["True"] == pytest.approx(expected, abs=error)


def test_the_most_likely_sequence_and_the_working(days):
    days("convert umbrella u.xdsl")
    table = days("filter u.xdsl d.csv --most-likely")
    assert column(table, "most likely Rain") == ["True", "True", "False", "True", "True"]
    assert column(table, "day")[2] == "Wed"
    assert "0.7 × 0.8182 + 0.3 × 0.1818" in days("filter u.xdsl d.csv --working --step 1")


@pytest.mark.parametrize(
    "text",
    ["Umbrella\nyes\n\nno\n", "Umbrella\nyes\n?\nno\n", "n,Umbrella\n1,yes\n2,\n,\n3,no\n,\n"],
)
def test_a_gap_is_a_step_but_a_row_without_its_label_is_not(shell, text):
    Path("d.csv").write_text(text)
    beliefs = shell.json("filter umbrella d.csv")["posteriors"]["Rain"]["True"]
    assert beliefs == pytest.approx([0.818182, 0.627273, 0.132953], abs=1e-6)


def test_a_simulated_sequence_can_be_filtered(shell):
    shell("sample umbrella -n 400 --seed 1 -o s.csv")
    table = shell("filter umbrella s.csv --most-likely --hidden Rain")
    assert 0.75 < np.mean(np.equal(column(table, "Rain"), column(table, "most likely Rain"))) < 0.95


@pytest.mark.parametrize(("states", "steps", "options"), [(3, 20, ""), (20, 1500, "--most-likely")])
def test_plots(shell, states, steps, options):
    model = bayes.hmm(np.eye(states)[0], np.full((states, states), 1 / states), np.eye(states))
    model.save("m.xdsl")
    bayes.write_cases("s.csv", model.sample(steps, seed=1, sequences=2))
    shell(f"filter m.xdsl s.csv --by id --hidden State {options} -o p.svg")
    assert "Observation, as observed" in Path("p.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("filter burglary d.csv", "holds no dynamic network"),
        ("filter umbrella d.csv --smooth --most-likely", "choose one of"),
        ("filter umbrella d.csv --smooth --method particles", "--smooth is exact"),
        ("filter umbrella d.csv --by who", "no column for 'who'"),
        ("filter umbrella d.csv Rian", "Did you mean 'Rain'"),
        ("filter umbrella d.csv --working --step 5", "no step 5 among 5"),
        ("filter umbrella d.csv -o d.csv --force", "d.csv"),
        ("query umbrella Rain", "`bayes filter`"),
        ("fit umbrella d.csv -o f.xdsl", "dynamic network"),
    ],
)
def test_refusals(days, line, message):
    assert message in days.error(line)


def test_info_and_draw_show_two_steps(shell):
    assert "Rain_0" in shell("info umbrella") and "Rain_1" in shell("draw umbrella")


@pytest.mark.parametrize(
    ("table", "options", "shown"),
    [
        ("Year,Umbrella 1990,yes 1991,no 1992,no", "", {"Year", "1990", "1992"}),
        ("Year,Umbrella 1990,yes 1991,no", "--ahead 2", {"steps ahead", "1", "2"}),
        ("id,day,Umbrella a,Mon,yes b,Sat,no a,Tue,no b,Sun,no", "--by id", {"Mon", "Sun"}),
        ("town,heat,day,Umbrella Ely,9,Mon,yes Ely,7,Tue,no", "--most-likely", {"day", "Tue"}),
        ("note,Umbrella wet,yes ,no dry,no", "", {"step", "0", "2"}),
    ],
)
def test_a_plot_shows_the_column_that_labels_the_steps(shell, table, options, shown):
    Path("s.csv").write_text(table.replace(" ", "\n"))
    shell(f"filter umbrella s.csv {options} -o p.svg")
    assert shown <= set(ElementTree.parse("p.svg").getroot().itertext())
