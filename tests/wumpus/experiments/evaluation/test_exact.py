"""The exact walk against playing every cave."""

import math
from collections import Counter
from dataclasses import replace
from itertools import compress, product

import pytest

from wumpus import compare
from wumpus.agents import AGENTS, Briefing
from wumpus.experiments import NotExact
from wumpus.experiments.evaluation import exact
from wumpus.world import RULES, Action, Cave, Game

AIMA = RULES["aima"]


def every_cave(size, prior):
    squares = list(product(range(1, size[0] + 1), range(1, size[1] + 1)))[1:]
    for dug in product([False, True], repeat=len(squares)):
        pits = frozenset(square for square, pit in zip(squares, dug, strict=True) if pit)
        chance = math.prod(prior if pit else 1 - prior for pit in dug) / len(squares) ** 2
        for wumpus, gold in product(squares, squares):
            yield chance, Cave(size, pits, wumpus, gold)


def brute_force(make, rules, size, told=None, sensors=lambda game: [(1, game)]):
    score, outcomes = 0, Counter()
    for chance, cave in every_cave(size, rules.pit_prior):
        for share, game in sensors(Game.start(cave, rules)):
            agent = make(Briefing(told or rules, size))
            while not game.over:
                game = game.step(agent.act(game.percept))
            score += chance * share * game.score
            outcomes[game.outcome] += chance * share
    return score, outcomes


def assert_same(result, score, outcomes):
    assert result.score == pytest.approx(score, abs=1e-8)
    assert result.outcomes == pytest.approx({name: outcomes[name] for name in result.outcomes})


class Blunderer:
    """Shoots, bumps, dies and runs out of time."""

    def __init__(self, briefing):
        self.steps, self.rich = 0, False

    def act(self, percept):
        self.steps += 1
        if percept.glitter:
            self.rich = True
            return Action.GRAB
        if self.rich and self.steps % 3 == 0:
            return Action.CLIMB
        if percept.bump or percept.scream:
            return Action.TURN_LEFT
        if percept.stench and self.steps > 3 and self.steps % 4 == 0:
            return Action.SHOOT
        return Action.FORWARD


@pytest.mark.parametrize("name", ["logical", "safest", "probabilistic"])
def test_equals_playing_every_3x3_cave(name):
    result = compare([name], size=(3, 3), exact=True)[name]
    assert_same(result, *brute_force(AGENTS[name], AIMA, (3, 3)))


@pytest.mark.parametrize(
    "limit", [{"max_actions": 24, "max_actions_per_square": 0}, {"min_score": -35}]
)
def test_a_users_class_with_time_outs(limit):
    rules = replace(AIMA, pit_prior=0.1, **limit)
    result = compare([Blunderer], rules=rules, size=(3, 2), exact=True)["Blunderer"]
    assert min(result.outcomes[name] for name in ("time-out", "pit", "wumpus", "gold")) > 0
    assert_same(result, *brute_force(Blunderer, rules, (3, 2)))


def test_a_false_prior_changes_the_agent_and_not_the_caves():
    (result,) = compare(["probabilistic"], size=(3, 2), assumed_prior=0.9, exact=True).agents
    told = replace(AIMA, pit_prior=0.9)
    assert_same(result, *brute_force(AGENTS["probabilistic"], AIMA, (3, 2), told))


def test_equals_playing_every_misreading():
    def misreadings(game):
        world, squares = game.world, list(game.world.grid.all)
        for wrong in product([0, 1], repeat=8):
            breezes, stenches = (frozenset(compress(squares, w)) for w in (wrong[:4], wrong[4:]))
            misread = replace(world, rules=told, misread_breezes=breezes, misread_stenches=stenches)
            percept = misread.percept_at((1, 1))
            yield (
                0.1 ** sum(wrong) * 0.9 ** (8 - sum(wrong)),
                game._replace(world=misread, percept=percept),
            )

    (result,) = compare(["logical"], size=(2, 2), noise=0.1, exact=True).agents
    told = replace(AIMA, noise=0.1)
    assert_same(result, *brute_force(AGENTS["logical"], AIMA, (2, 2), told, misreadings))


def test_the_headline_scores():
    result = compare(["logical", "probabilistic"], exact=True)
    assert result["logical"].score >= 337 and result["logical"].death_rate == 0
    assert 343 <= result["probabilistic"].score <= 345.673718
    assert math.fsum(row["probability"] for row in result.rows()) == pytest.approx(2)


def test_errors_have_their_probability(climber):
    (result,) = compare([climber("assert not percept.breeze")], exact=True).agents
    assert result.outcomes["error"] == pytest.approx(0.36)
    assert result.score == pytest.approx(0.36 * -2010 + 0.64 * -1)
    assert "assert not percept.breeze" in result.failures[0].traceback


@pytest.mark.parametrize(
    ("statements", "cause"),
    [
        ("random.random()", "random generator"),
        ("import numpy; numpy.random.rand()", "random generator"),
        ("if next(calls) % 3: return Action.FORWARD", "acted differently"),
    ],
)
def test_refuses_an_agent_that_does_not_repeat_itself(climber, statements, cause):
    with pytest.raises(NotExact, match=f"{cause}.*--episodes"):
        compare([climber(statements, top="calls = iter(range(10**9))")], exact=True)


@pytest.mark.parametrize(
    ("agent", "options", "cause"),
    [
        ("random", {}, "random generator"),
        ("logical-guess", {}, "random generator"),
        ("logical", {"rules": "wsu"}, "hide"),
        ("logical", {"size": (12, 12)}, "limit"),
    ],
)
def test_refusals_point_to_sampling(agent, options, cause):
    with pytest.raises(NotExact, match=f"{cause}.*--episodes"):
        compare([agent], exact=True, **options)


def test_the_limit_holds_where_the_survey_misses_it(monkeypatch):
    monkeypatch.setattr(exact.HistoryTree, "_estimated_size", lambda *_: 0)
    monkeypatch.setattr(exact, "MOST_HISTORIES", 100)
    with pytest.raises(NotExact, match="limit"):
        compare(["logical"], size=(3, 2), exact=True)
