"""Mistakes, against the solver's exact regrets."""

from itertools import accumulate

import pytest

from wumpus import AGENTS, RULES, Action, Briefing, Game, Knowledge, compare
from wumpus.agents.search import given_away
from wumpus.experiments.evaluation.regret import regrets_of
from wumpus.experiments.experiment import Experiment
from wumpus.runner.episode import run_episode
from wumpus.world import parse_map

LETTERS = dict(zip("FLRGSC", Action, strict=True))


def mistakes(cave, letters, rules="aima"):
    start = Game.start(parse_map(cave), RULES[rules])
    found = regrets_of(start, [LETTERS[letter] for letter in letters])
    return [(str(each.kind), each.step) for each in found]


@pytest.mark.parametrize(
    ("cave", "letters", "expected"),
    [
        (". . W\n. . .\n. G .", "FGLLFC", []),
        (". . W\n. . .\n. G .", "FGLLLLLLFC", [("wasted steps", 4)]),
        (". . W\n. . .\n. G .", "FLLFC", [("leaving the gold behind", 1)]),
        (". . W\n. . .\n. G .", "C", [("leaving too early", 0)]),
        (". . G\nW . .\n. . .", "C", [("missed shot", 0)]),
        (". . G\nW . .\n. . .", "F", [("missed shot", 0)]),
        (". . W\n. . .\n. G .", "RS", [("wasted shot", 1)]),
        (". G W\nP . .\n. . .", "F", [("needless risk", 0)]),
        (". G W\n. . .\n. . P", "FF", [("needless risk", 1)]),
        (". G W\n. . .\n. . P", "L" * 1000, [("running out of time", 0)]),
    ],
)
def test_each_kind_is_named_at_its_move(cave, letters, expected):
    assert mistakes(cave, letters) == expected


def test_a_long_way_home_with_the_gold_is_wasted_steps():
    cave = ". . . W\nG . . .\n. . . .\n. . . ."
    assert mistakes(cave, "FFLFFLFFG" + "LLFFRFFRFFC")[-1] == ("wasted steps", 9)


def test_a_wall_that_was_hidden_is_no_mistake():
    cave = ". . G W\n. . . .\n. . . .\n. . . ."
    assert mistakes(cave, "FFFFLF", "uci") == []
    assert mistakes(cave, "FFFFLF") == [("wasted steps", 3)]


@pytest.mark.parametrize("name", ["logical-guess", "safest", "random"])
def test_regrets_add_up_to_what_the_solver_says(name):
    estimated = exact = 0.0
    for seed, start in Experiment([name], size=(3, 3), episodes=150).sample:
        agent = AGENTS[name](Briefing(start.rules, (3, 3), seed))
        steps = list(run_episode(start, agent))
        first = Knowledge.start(start.rules, (3, 3), start.percept)
        known = accumulate(
            steps[:-1], lambda k, step: k.after(step[0], step[1].percept), initial=first
        )
        actions = [action for action, _ in steps]
        exact += sum(map(given_away, known, actions))
        estimated += sum(each.points for each in regrets_of(start, actions))
    assert estimated == pytest.approx(exact, rel=0.05)


@pytest.mark.parametrize("setting", [{"size": (3, 3)}, {"size": (3, 2), "noise": 0.1}])
def test_good_agents_are_not_blamed_for_the_estimates_error(setting):
    result = compare(["optimal", "probabilistic"], episodes=200, adjust=True, jobs=1, **setting)
    assert result["optimal"].reviewed == 200
    assert result["probabilistic"].mistakes == ()
    assert sum(each.points for each in result["optimal"].mistakes) < 1


def test_a_users_agent_is_reviewed_unless_that_is_turned_off(climber):
    agents = [climber(), "logical"]
    mine, logical = compare(agents, size=(5, 5), episodes=60, jobs=1).agents
    assert (mine.adjusted, mine.reviewed, logical.reviewed) == (None, 30, 0)
    assert mine.mistakes[0].kind == "leaving too early"
    reviewed, plain = (Experiment(agents, size=(5, 5), adjust=a).sample for a in (None, False))
    assert (len(reviewed), len(plain), plain.reviewed_count(is_users=True)) == (5000, 10_000, 0)
