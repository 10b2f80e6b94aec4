"""Whatever a user's agent does, the window goes on and says what happened."""

import time
from pathlib import Path

import psutil
import pytest

from wumpus.viewer.state.session import Mode

AGENT = """\
import faulthandler, os, sys, time, wumpus
class Mine:
    def __init__(self, briefing):
        self.steps = 0
    def act(self, percept):
        self.steps += 1
        if self.steps > 2:
            {}
        return wumpus.Action.TURN_LEFT
"""
REASONER = """\
import dataclasses, wumpus
class Mine(wumpus.AGENTS["logical"]):
    def decide(self, knowledge):
        return dataclasses.replace(super().decide(knowledge), reason=12345)
"""


def written(third_step):
    Path("mine.py").write_text(AGENT.format(third_step))
    return "mine.py:Mine"


@pytest.mark.parametrize(
    ("third_step", "report"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero mine.py, line 8, in act → 1 / 0"),
        ("raise ValueError('a\\0b\\n' * 9999)", "ValueError: a b"),
        ("os._exit(7)", "process ended with exit code 7"),
        ("faulthandler._sigsegv()", "mine.py, line 8, in act"),
    ],
)
def test_a_crash_is_reported_at_its_step(launch, third_step, report):
    """The runner's tests have the other ways of failing, which reach the window alike."""
    user = launch(agent=written(third_step))
    user.press("end")
    assert user.sees("The agent stopped at step 2") and user.sees(report)


@pytest.mark.parametrize("hang", ["while True: print()", "sum(range(10**15))"])
def test_a_hang_is_reported_at_its_line(launch, hang):
    user = launch(agent=written(hang), time_limit=0.2)
    user.press("end")
    assert user.sees("no answer within the time limit") and user.sees("mine.py, line 8")


def test_a_new_cave_ends_the_agents_process(launch):
    agent = written("print(os.getpid(), file=open('pid', 'w')); sum(range(10**15))")
    user = launch(Mode.PLAY, agent=agent)
    user.post_key("t")
    user.window.tick(0)
    while not (Path("pid").exists() and Path("pid").read_text()):
        assert user.session.busy
        time.sleep(0.01)
    process = psutil.Process(int(Path("pid").read_text()))
    written("return wumpus.Action.CLIMB")
    user.press("n", "end")
    assert not psutil.wait_procs([process], timeout=5)[1]
    assert user.sees("Left empty-handed")


def test_a_users_reasoner_shows_its_reasons_whatever_their_type(launch):
    Path("mine.py").write_text(REASONER)
    user = launch(Mode.PLAY, agent="mine.py:Mine")
    user.press("left", "t")
    assert user.sees("12345") and user.sees("Go to (1, 2)")


def test_the_window_answers_while_an_agent_thinks(launch):
    user = launch(Mode.PLAY, agent=written("while True: time.sleep(0.01)"))
    user.post_key("t")
    user.window.tick(0)
    user.post_key("?")
    time.sleep(0.05)
    user.window.tick(0)
    assert user.session.busy and user.sees("Play or pause")


def test_an_agent_takes_back_only_a_game_that_it_would_have_played(launch):
    user = launch(Mode.PLAY, agent=written("return wumpus.Action.CLIMB"))
    user.press("right", "t")
    assert user.sees("would have moved otherwise at step 1")
    user.press("home", "t", "left", "t", "end")
    assert user.sees("Left empty-handed") and user.game.steps == 3


BELIEVER = """\
import random, wumpus
class Mine:
    def __init__(self, briefing):
        self.plan = [wumpus.Action.CLIMB, wumpus.Action.TURN_LEFT, wumpus.Action.FORWARD]
    def act(self, percept):
        return self.plan.pop() if self.plan else random.choice(list(wumpus.Action)[1:3])
    def pit_beliefs(self):
        return {}
    def last_reason(self):
        return "Onwards" if random.random() < 2 else ""
"""


def test_an_agents_own_beliefs_are_shown_against_the_exact_ones(launch):
    Path("mine.py").write_text(BELIEVER.format("{(2, 2): 0.16, (3, 1): 5 / 9, (1, 2): 0}"))
    user = launch(agent="mine.py")
    user.press("right")
    assert user.sees("Onwards") and user.sees("not exact on 1 of 3 frontier squares")
    assert user.sees("(2, 2) 16.00% 55.56%") and user.sees("(3, 1) 55.56% 55.56%")
    assert user.colour_of(2, 2) != user.colour_of(3, 1)


def test_being_asked_changes_nothing_in_an_agents_game(launch):
    games = []
    for source in BELIEVER.format("[random.random() > 2]"), BELIEVER.partition("    def pit_")[0]:
        Path("mine.py").write_text(source)
        user = launch(agent="mine.py")
        assert user.sees("pit_beliefs returned [False], not a dict") == (not games)
        user.session.timeline.seek(20)
        games.append([each.action for each in user.session.timeline.episode.snapshots[:20]])
    assert games[0] == games[1]
