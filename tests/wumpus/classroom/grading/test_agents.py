"""Agents against the yardsticks, their own beliefs, and the flag."""

import sys
from dataclasses import replace

import pytest

from wumpus import RULES, Action, compare
from wumpus.classroom.grading.agent import MOST_STALLS, create
from wumpus.classroom.grading.grades import AssignmentOptions
from wumpus.experiments.setting import Setting


@pytest.fixture(scope="module")
def assignment():
    return create(AssignmentOptions(seed=1, episodes=150, belief_points=20))


def test_a_mistake_is_named_with_its_replay(mark, assignment, sample):
    grade = mark(assignment, sample["solution"]("agent", "leaving the gold behind"))
    assert [part.points for part in grade.parts] == [0, 20]
    finding = grade.findings[0]
    assert finding.error == "leaving the gold behind"
    assert any(game.percept.glitter for game in finding.replay.games())
    assert Action.GRAB not in finding.replay.actions
    assert finding.code.startswith(f"wumpus play --agent agent.py --seed {finding.replay.seed}")


def test_a_wrapper_of_our_agent_is_flagged(mark, assignment):
    code = """
        from wumpus import AGENTS
        class Mine:
            def __init__(self, briefing): self.inner = AGENTS["logical"](briefing)
            def act(self, percept): return self.inner.act(percept)
    """
    grade = mark(assignment, code)
    assert (grade.status, grade.points) == ("flagged", 0)
    assert "wumpus.agents.logical.Logical.decide (agent.py, line 5)" in grade.note


def test_one_memorised_position_earns_little(mark_here, assignment):
    code = """
        from wumpus import Action
        class Mine:
            def __init__(self, briefing): ...
            def act(self, percept): return Action.CLIMB
            def pit_beliefs(self): return {(1, 2): 5 / 9, (2, 1): 5 / 9}
    """
    assert [part.points for part in mark_here(assignment, code).parts] == pytest.approx(
        [0, 20 / 15]
    )


def test_an_agent_that_always_hangs_is_stopped(mark, assignment):
    code = "class Mine:\n def __init__(self, _): ...\n def act(self, _):\n  while True: pass"
    grade = mark(assignment, code, time_limit=0.05)
    assert (grade.points, grade.errors) == (0, ["too slow", "beliefs: missing"])
    assert dict(grade.figures)["games"] == MOST_STALLS


def test_the_points_follow_the_stated_scale(assignment):
    best = assignment.yardsticks["probabilistic"]
    assert best == pytest.approx(345.4, abs=40)  # its exact score
    full = -1 + 0.95 * (best + 1)
    scores = -500, -1, (full - 1) / 2, full + 1e-6, 1000
    assert [assignment.points_for(each) for each in scores] == pytest.approx([0, 0, 40, 80, 80])


def test_the_class_report_has_students_names_and_their_calibration(write, sample, tmp_path):
    write("class/student01_7_assignsubmission_file/agent.py", sample["AGENT"])
    markup = "&b;" if sys.platform == "win32" else "<b>"  # Windows allows no < in a name
    write(f"class/{markup}/notes.txt", "")
    result = compare(["class", "logical", "safest", "random"], episodes=60, adjust=False, jobs=1)
    result.save_report("class.html")
    page = (tmp_path / "class.html").read_text(encoding="utf-8")
    beliefs = page.partition("own beliefs</h2>")[2]
    assert ">student01</td>" in beliefs and ">100%</td>" in beliefs
    assert markup not in page and " beats " not in page


def test_a_noisy_assignment_says_so_and_still_knows_the_starters_beliefs(mark_here):
    noisy = create(AssignmentOptions(1, Setting(replace(RULES["aima"], noise=0.02)), 30, 20))
    assert "noise 0.02" in noisy.headline and "--noise 0.02" in noisy.task.in_a_terminal
    code = noisy.wanted.starter_file.read_text() + "NAME = 'me'"
    assert "beliefs: evidence ignored" in mark_here(noisy, code).errors
