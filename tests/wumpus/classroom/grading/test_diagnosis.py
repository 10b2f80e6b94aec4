"""The same slip costs the same, the diagnosis is true, and feedback gives nothing away."""

import json
import re
from itertools import pairwise
from pathlib import Path

import pytest

from wumpus import RULES, random_cave
from wumpus.classroom.grading.agent_task import agent_task
from wumpus.classroom.grading.assignments import assignment_named
from wumpus.classroom.grading.feedback import feedback_text
from wumpus.classroom.grading.grades import AssignmentOptions
from wumpus.classroom.submissions.candidates import AN_AGENT
from wumpus.cli import main
from wumpus.experiments.setting import Setting
from wumpus.world import load_replay

DIVIDED, UNKNOWN = "mass[square] / total", "- set(breezes))"
CALM = "{each for at in breezes if not breezes[at] for each in neighbours(at, size)}"
PRUNED = {
    UNKNOWN: f"- set(breezes) - {CALM})",
    "0.0 if square in breezes": f"0.0 if square in breezes or square in {CALM}",
}
INSIDE = "if 1 <= x <= size[0] and 1 <= y <= size[1]"
ONLY_INSIDE = {"return answer": "return {square: answer[square] for square in squares}"}
SLIPS = [
    ("not normalised", 50, {DIVIDED: "mass[square]"}),
    ("not normalised", 50, {DIVIDED: "mass[square]"} | PRUNED),
    ("not normalised", 50, {DIVIDED: "mass[square] / (sum(mass.values()) or 1)"}),
    ("rounded", 90, {DIVIDED: f"round({DIVIDED}, 3)"}),
    ("rounded", 90, {DIVIDED: f"round({DIVIDED}, 2)"} | PRUNED),
    ("rounded", 90, {DIVIDED: f"int(1000 * {DIVIDED} + 1e-9) / 1000"}),
    ("percentages", 50, {DIVIDED: f"round(100 * {DIVIDED}, 1)"}),
    ("off-board neighbours", 50, {INSIDE: ""} | PRUNED),
    ("off-board neighbours", 50, {INSIDE: INSIDE.replace("1 <=", "0 <=")} | PRUNED | ONLY_INSIDE),
    ("off-board neighbours", 50, {INSIDE: "if 1 <= x and 1 <= y"} | PRUNED | ONLY_INSIDE),
]


@pytest.fixture
def marked(mark_here):
    def marked(assignment, code, changes=()):
        for old, new in dict(changes).items():
            assert old in code
            code = code.replace(old, new)
        return mark_here(assignment, code)

    return marked


@pytest.fixture(scope="module")
def pits():
    return assignment_named("pits", AssignmentOptions(seed=2))


@pytest.fixture(scope="module")
def agent():
    return assignment_named("agent", AssignmentOptions(seed=1, episodes=200))


@pytest.mark.parametrize(("error", "points", "changes"), SLIPS)
def test_a_slip_has_one_price(marked, pits, sample, error, points, changes):
    grade = marked(pits, sample["PITS"], changes)
    assert (grade.points, grade.errors) == (points, [error])


def test_the_prices_are_the_same_in_query_and_for_beliefs(marked, agent, sample):
    query = assignment_named("query", AssignmentOptions())
    assert marked(query, sample["QUERY"], {"p / total": "p"}).points == 50
    assert marked(query, sample["QUERY"], {"p / total": "round(p / total, 2)"}).points == 90
    grade = marked(agent, sample["AGENT"], {DIVIDED: f"round({DIVIDED}, 3)"})
    assert (grade.parts[1].points, grade.parts[1].max_points) == (pytest.approx(27), 30)
    assert grade.errors == ["beliefs: rounded"]


def test_a_rounded_number_never_looks_like_the_exact_one(marked, pits, sample):
    [finding] = marked(pits, sample["PITS"], {DIVIDED: f"round({DIVIDED}, 3)"}).findings
    exact, got = (board.description.split() for board in finding.boards)
    wrong = [(a, b) for a, b in zip(exact, got, strict=True) if b.endswith("*")]
    assert wrong and all(f"{a}*" != b for a, b in wrong)


@pytest.mark.parametrize("guess", ["prior", "0.5", "prior * 2"])
def test_a_guess_is_no_slip(marked, pits, sample, guess):
    grade = marked(pits, sample["PITS"], {DIVIDED: guess} | PRUNED)
    assert "not normalised" not in grade.errors and grade.points < 25


@pytest.mark.parametrize("changes", [{}, PRUNED], ids=["unpruned", "pruned"])
def test_unnormalised_beliefs_have_one_price(marked, agent, sample, changes):
    grade = marked(agent, sample["AGENT"], {DIVIDED: "mass[square]"} | changes)
    assert (grade.points, grade.errors) == (85, ["beliefs: not normalised"])


def test_borrowing_is_flagged_without_a_process_too(marked, pits):
    assert marked(pits, "from wumpus import pit_probabilities").status == "flagged"


def test_an_off_board_key_is_explained(marked, pits):
    grade = marked(pits, "def pit_probabilities(size, breezes, prior): return breezes[0, 1]")
    assert "Off-board neighbours" in grade.findings[0].text


def test_every_cause_is_listed_by_the_points_that_it_lost(marked, pits, sample):
    errors = ["KeyError"] + ["OSError"] * 3 + ["TypeError", "IndexError"] + ["NameError"] * 2
    wrapper = ["right = pit_probabilities", "def pit_probabilities(*given):"]
    lines = [*wrapper, "    error = {"] + [
        f"        {repr((*case.arguments.values(),))!r}: {error},"
        for case, error in zip(pits.cases, errors, strict=False)
    ]
    lines += ["    }.get(repr(given))", "    if error: raise error", "    return right(*given)"]
    grade = marked(pits, sample["PITS"] + "\n".join(lines), {DIVIDED: f"round({DIVIDED}, 2)"})
    assert grade.errors == [
        "OSError",
        "rounded",
        "NameError",
        "KeyError",
        "TypeError",
        "IndexError",
    ]
    assert sum(each.lost for each in grade.findings) == pytest.approx(100 - grade.points, abs=0.05)


def test_turning_on_the_spot_is_no_hang(marked):
    agent = assignment_named("agent", AssignmentOptions(episodes=100, belief_points=0))
    code = AN_AGENT.starter_file.read_text(encoding="utf-8")
    grade = marked(agent, code, {"[*self.route({EXIT}), Action.CLIMB]": "[Action.TURN_LEFT]"})
    text = " ".join(feedback_text(grade).split())
    assert "in circles or stood still" in text and "used up the actions" in text
    assert "hung" not in text and "slow" not in text


def test_crashes_come_before_small_mistakes(marked, agent, sample):
    changes = {
        "self.wumpus = set()": "self.nothing",
        "return self.route(safe)": "return [Action.GRAB, *self.route(safe)]",
    }
    grade = marked(agent, sample["AGENT"], changes)
    assert "The costliest cause: AttributeError" in feedback_text(grade)
    times, points = re.search(
        r"(\d+) of 200 games, at least (\S+)", grade.findings[0].title
    ).groups()
    assert float(points) == pytest.approx(int(times) / 200 * 2009, abs=0.06)
    assert grade.findings[1].title.startswith("Wasted steps")


@pytest.mark.parametrize("rules", ["aima", "uci"])
def test_the_starters_route_finder_is_enough_to_explore(marked, rules):
    agent = assignment_named("agent", AssignmentOptions(0, Setting(RULES[rules]), 50))
    explore = """calm = [at for at, p in self.percepts.items() if not (p.breeze or p.stench)]
        if safe := {each for at in calm for each in self.neighbours(at)} & self.frontier():
            return self.route(safe)
        #"""
    grade = marked(
        agent, AN_AGENT.starter_file.read_text(encoding="utf-8"), {"# Your work": explore}
    )
    assert agent.belief_points == {"aima": 30, "uci": 0}[rules]
    assert grade.parts[0].points > 30 and not any(each.traceback for each in grade.findings)


def test_feedback_has_replays_and_not_the_seed(write, sample, capsys):
    write("submission/agent.py", sample["solution"]("agent", "AttributeError"))
    line = "grade submission --assignment agent --episodes 40 --seed 987654 -o marks"
    assert main([*line.split(), "--gradescope", "results.json"]) == 0
    results = Path("results.json").read_text(encoding="utf-8")
    page = Path("marks/feedback/submission.html").read_text(encoding="utf-8")
    assert "987654" not in results + page + capsys.readouterr().out
    assert "987654" in Path("marks/overview.html").read_text(encoding="utf-8")
    output = json.loads(results)["output"]
    replay = load_replay(write("replay.json", re.search(r'\{ "format".*', output)[0]))
    assert replay.games()[-1].percept.scream and "save its replay" in page
    assert replay.cave == random_cave(RULES["aima"], int(re.search(r"--seed (\d+)", output)[1]))


def test_one_caves_seed_gives_no_other(agent):
    seeds = sorted(seed for seed, _ in agent.episodes)
    assert min(b - a for a, b in pairwise(seeds)) > 10**6


def test_the_handout_has_the_rules_in_force():
    aima, uci = (agent_task(Setting(RULES[name]), True).blocks[0] for name in ("aima", "uci"))
    assert "Each square but (1, 1) holds a pit" in aima and "after 1,000 actions" in aima
    assert "at most the cave's shorter side" in uci and "after 1,001 actions" in uci
