"""The `network` assignment is marked by meaning, and names the wrong arrow or row."""

import csv
from pathlib import Path

import numpy as np
import pytest

import bayes
from wumpus.classroom.grading import network as module
from wumpus.classroom.grading.feedback import feedback_text
from wumpus.classroom.grading.grades import AssignmentOptions
from wumpus.classroom.grading.marking import mark
from wumpus.classroom.submissions.finding import find_one
from wumpus.cli import main

ASSIGNMENT = module.create(AssignmentOptions())
# Typed from the handout's story: the parents, and the chance of "yes" in each row.
ROWS = {
    "Fault": ([], 2 / 25),
    "Flag": (["Wind"], [0.05, 0.4, 0.9]),
    "Smoke": (["Fault"], [3 / 4, 1 - 0.85]),
    "Cancelled": (["Fault", "Wind"], [[1 - 0.3, 1 - 0.2, 1 - 0.05], [0.02, 0.1, 0.6]]),
    "Queue": (["Cancelled"], [0.85, 1 / 4]),
}


def built(rows=None, names=None, states=("yes", "no"), winds=("calm", "fresh", "gale"), flip=False):
    """A student's network. With `flip`, every variable lists its states backwards."""

    def node(name, states, parents, table):
        spelt = [(names or {}).get(each, each) for each in (name, *parents)]
        states, table = (states[::-1], np.flip(table)) if flip else (states, table)
        return bayes.Node.from_array(spelt[0], states, spelt[1:], table)

    nodes = [node("Wind", winds, [], [0.6, 0.3, 0.1])]
    for name, row in (ROWS | (rows or {})).items():
        if row:
            nodes.append(node(name, states, row[0], np.stack([row[1], 1 - np.array(row[1])], -1)))
    return bayes.Network(nodes[::-1])


@pytest.fixture
def graded(tmp_path):
    def graded(network, name="mine.xdsl"):
        network.save(tmp_path / name)
        return mark(ASSIGNMENT, find_one(tmp_path / name, ASSIGNMENT.wanted))

    return graded


LONG = ["wind_strength", "EngineFault", "Warning_flag", "BlackSmoke", "ferry_canceled", "QUEUES"]
STORY_NAMES = ["Wind", *ROWS]
RIGHT = {
    "plain": built(),
    "booleans": built(states=(True, False), flip=True),
    "long names": built(
        names=dict(zip(STORY_NAMES, LONG, strict=True)), states=("Present", "Absent"), flip=True
    ),
    "defaults": built(
        names={name: f"Node{7 - at}" for at, name in enumerate(STORY_NAMES)},
        states=("State1", "State0"),
        winds=("State2", "State1", "State0"),
        flip=True,
    ),
    "initials": built(names={"Fault": "E", "Flag": "F"}, states=("T", "F"), winds=("l", "m", "h")),
    "an arrow that can turn": built().reordered(
        ["Smoke", "Flag", "Wind", "Fault", "Cancelled", "Queue"]
    ),
    "a node of its own": built({"Late": (["Queue"], [0.5, 0.1])}),
}


@pytest.mark.parametrize("form", RIGHT)
def test_a_right_network_gets_full_marks_however_it_is_spelt(graded, form):
    grade = graded(RIGHT[form])
    assert (grade.points, grade.findings) == (100, ())


@pytest.mark.parametrize("suffix", ["bif", "net", "xml", "uai"])
@pytest.mark.filterwarnings("ignore::bayes.LossWarning")
def test_every_format_is_read(graded, suffix):
    assert graded(built(), f"ferry.{suffix}").points == 100


def test_a_file_as_genie_saves_it(tmp_path):
    """Its identifiers stay Node1 and so on, the typed names are labels, and it is Latin-1."""
    built(names={name: f"Node{at}" for at, name in enumerate(STORY_NAMES)}).save(
        tmp_path / "a.xdsl"
    )
    nodes = "".join(
        f'<node id="Node{at}"><name>{name} é</name><position>0 0 9 9</position></node>'
        for at, name in enumerate(STORY_NAMES)
    )
    text = (tmp_path / "a.xdsl").read_text().partition("</nodes>")[0].replace("UTF-8", "ISO-8859-1")
    text += f'</nodes><extensions><genie version="1.0">{nodes}</genie></extensions></smile>'
    (tmp_path / "a.xdsl").write_bytes(text.replace("\n", "\r\n").encode("latin-1"))
    assert mark(ASSIGNMENT, find_one(tmp_path / "a.xdsl", ASSIGNMENT.wanted)).points == 100


@pytest.mark.parametrize(
    ("rows", "error", "words", "points"),
    [
        ({"Smoke": (["Fault"], [0.75, 0.85])}, "states exchanged", "Fault=no", 96),
        ({"Flag": (["Wind"], [0.05, 0.3, 0.9])}, "wrong row", "Wind=fresh", 96),
        ({"Fault": ([], 0.0)}, "wrong row", "Whatever the weather", 96),
        ({"Queue": (["Cancelled"], [0.5, 0.5])}, "table not filled in", "Queue", 92),
        ({"Smoke": ([], 0.2)}, "missing arrow", "Fault → Smoke", None),
        (
            {"Queue": (["Cancelled", "Flag"], [[0.85] * 2, [0.25] * 2])},
            "extra arrow",
            "Flag → Queue",
            None,
        ),
        ({"Smoke": None}, "missing variable", "Smoke", None),
    ],
)
def test_the_feedback_names_the_fault(graded, rows, error, words, points):
    grade = graded(built(rows))
    assert error in grade.errors and words in feedback_text(grade)
    assert grade.points == (points or grade.points) and 40 < grade.points < 100
    assert sum(each.lost for each in grade.findings) == pytest.approx(100 - grade.points, abs=0.1)


@pytest.mark.parametrize("typed", ["0.75 0.35", "0.75 0.2", "75 25", "1.25 -0.25", "0 0"])
@pytest.mark.parametrize("suffix", ["xdsl", "net"])
def test_a_row_that_is_no_distribution_costs_only_that_row(tmp_path, typed, suffix):
    built().save(file := tmp_path / f"mine.{suffix}")
    file.write_text(file.read_text().replace("0.75 0.25", typed))
    grade = mark(ASSIGNMENT, find_one(file, ASSIGNMENT.wanted))
    assert (grade.points, grade.errors) == (96, ["row is no distribution"])
    assert typed.replace(" ", ", ") in grade.findings[0].text


def test_only_a_harmful_reversal_is_blamed(graded):
    rows = {"Smoke": ([], 0.2), "Fault": (["Smoke"], [0.3, 0.02]), "Queue": ([], 0.3)}
    rows["Cancelled"] = (["Fault", "Wind", "Queue"], np.full((2, 3, 2), 0.3))
    (finding,) = [
        each
        for each in graded(built(rows)).findings
        if each.error == "reversed arrow" and not each.table
    ]
    assert "Queue → Cancelled" in finding.text and "Smoke" not in finding.text


def test_recognised_states_are_not_rearranged_to_fit(graded):
    assert graded(built(states=("no", "yes"))).points < 60


def test_a_class_with_the_starter_a_blank_copy_and_a_broken_file(write, capsys):
    assert main(["grade", "--assignment", "network", "--handout", "-o", "week"]) == 0
    starter = Path("week/network.xdsl").read_text()
    write("class/ann/network.xdsl", starter)
    built().save("class/ann/network (1).xdsl")
    write("class/bob/network.xdsl", starter)
    write("class/cy/network.xdsl", starter.replace('id="ferry"', 'id="mine"'))
    write("class/di/network.xdsl", starter[:300])
    assert main(["grade", "class", "--assignment", "network", "--jobs", "1", "-o", "marks"]) == 0
    rows = list(csv.DictReader(Path("marks/grades.csv").read_text().splitlines()))
    assert [(row["points"], row["status"]) for row in rows] == [
        ("100", "marked"),
        ("0", "not marked"),
        ("0", "marked"),
        ("0", "not marked"),
    ]
    assert "line" in rows[3]["note"] and str(Path.cwd()) not in capsys.readouterr().out
