"""Posteriors and predictions against weighing every cave, and against how often things happen."""

import random
from collections import defaultdict
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from pytest import approx

import wumpus
from wumpus import RULES, Action, Cave, Game, ImpossiblePercepts, Knowledge
from wumpus.knowledge import believe, first_percepts, pit_layouts, predict

AIMA = RULES["aima"]
EXERCISE = {(1, 1): False, (1, 2): True, (2, 1): True}


def test_the_wumpus_exercise():
    posterior = wumpus.pit_probabilities(size=(4, 4), breezes=EXERCISE, prior=0.2)
    expected = dict.fromkeys(product(range(1, 5), repeat=2), 0.2) | dict.fromkeys(EXERCISE, 0)
    assert posterior == approx(expected | {(1, 3): 9 / 29, (2, 2): 25 / 29, (3, 1): 9 / 29})
    layouts = pit_layouts(Knowledge.of(AIMA, (4, 4), EXERCISE), (1, 3)).layouts
    assert {each.pits: each.weight * 29 for each in layouts} == approx(
        {
            frozenset({(2, 2)}): 16,
            frozenset({(2, 2), (1, 3)}): 4,
            frozenset({(2, 2), (3, 1)}): 4,
            frozenset({(1, 3), (3, 1)}): 4,
            frozenset({(2, 2), (1, 3), (3, 1)}): 1,
        }
    )


def test_layouts_need_no_room_for_the_wumpus():
    layouts = pit_layouts(
        Knowledge.of(AIMA, (3, 2), {(1, 1): False, (2, 1): True, (2, 2): True}), (3, 1)
    )
    assert [(each.pits, each.weight) for each in layouts.layouts] == [({(3, 1)}, approx(1))]
    with pytest.raises(wumpus.ImpossiblePercepts, match="breeze"):
        pit_layouts(
            Knowledge.of(AIMA, (3, 2), {(1, 1): True, (2, 1): False, (1, 2): False}), (3, 1)
        )


@pytest.mark.parametrize("seed", range(40))
def test_pit_probabilities_match_brute_force(seed):
    rng = random.Random(seed)
    size, prior = rng.choice([(4, 4), (5, 3), (2, 7)]), rng.uniform(0.05, 0.6)
    noise = rng.choice([0, 0, 0.1, 1])
    squares = list(product(range(1, size[0] + 1), range(1, size[1] + 1)))
    layouts = np.arange(0, 2 ** len(squares), 2)[:, None] >> np.arange(len(squares)) & 1
    weights = np.where(layouts, prior, 1 - prior).prod(axis=1)
    truth, breezes = rng.choices(layouts, weights)[0], {}
    for n, (x, y) in enumerate(squares):
        if not truth[n] and rng.random() < 0.5:
            beside = [abs(x - a) + abs(y - b) == 1 for a, b in squares]
            breezes[x, y] = felt = bool(truth[beside].any()) != (rng.random() < noise)
            right = layouts[:, beside].any(axis=1) == felt
            weights = weights * (1 - layouts[:, n]) * np.where(right, 1 - noise, noise)
    expected = dict(zip(squares, weights @ layouts / weights.sum(), strict=True))
    assert wumpus.pit_probabilities(size, breezes, prior, noise) == approx(expected, abs=1e-9)


def consistent_games(every_cave, rules, games, actions):
    """(posterior, last moment) for each cave in which these actions fit the percepts."""
    exact, found = replace(rules, noise=0), []
    for size, size_chance in rules.sizes or [(games[0].cave.size, 1)]:
        for chance, *contents in every_cave(size, rules.pit_prior, rules.pit_area(size)):
            game, readings = Game.start(Cave(size, *contents), exact), {}
            for seen, action in zip(games, [*actions, None], strict=True):
                if game.over or game.percept[2:] != seen.percept[2:]:
                    break
                readings[game.square] = zip(game.percept[:2], seen.percept[:2], strict=True)
                game = game if action is None else game.step(action)
            else:
                for true, read in (pair for pairs in readings.values() for pair in pairs):
                    chance *= 1 - rules.noise if true == read else rules.noise
                found.append((chance * size_chance, game))
    total = sum(chance for chance, _ in found)
    return [(chance / total, game) for chance, game in found if chance]


HIDDEN = replace(RULES["uci"], sizes=(((2, 2), 0.2), ((3, 2), 0.3), ((2, 4), 0.4), ((4, 2), 0.1)))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(
    ("rules", "size"), [(AIMA, (3, 2)), (replace(AIMA, noise=0.15), (2, 3)), (HIDDEN, None)]
)
def test_beliefs_and_predictions_match_every_cave(
    wander, every_cave, monkeypatch, rules, size, seed
):
    monkeypatch.setattr("wumpus.knowledge.beliefs.size.TAIL", 1e-15)
    games, actions, known = wander(rules, seed, size, seed + 2)
    worlds, beliefs = consistent_games(every_cave, rules, games, actions), believe(known)
    for square in product(range(1, 5), repeat=2):
        inside = [(p, game) for p, game in worlds if square in game.world.grid]
        exists = sum(p for p, _ in inside)
        assert beliefs.exists(square) == approx(exists, abs=1e-9)
        if exists:
            truths = [
                (
                    square in game.cave.pits,
                    square == game.cave.wumpus,
                    square in game.cave.pits or (square == game.cave.wumpus and game.wumpus_alive),
                    square == game.cave.gold and not game.has_gold,
                )
                for _, game in inside
            ]
            expected = np.array([p for p, _ in inside]) @ np.array(truths) / exists
            found = [f(square) for f in (beliefs.pit, beliefs.wumpus, beliefs.risk, beliefs.gold)]
            assert found == approx(expected, abs=1e-9)

    for action in Action if not rules.noise else ():
        expected, found = defaultdict(float), defaultdict(float)
        for p, game in worlds:
            expected[game.step(action).outcome or game.step(action).percept] += p
        for chance in predict(known, action):
            found[chance.outcome or chance.percept] += chance.probability
        assert {key: p for key, p in found.items() if p > 1e-12} == approx(expected, abs=1e-9)


@pytest.mark.parametrize("rules", [AIMA, replace(AIMA, noise=0.1), RULES["uci"]])
def test_first_percepts_are_as_frequent_as_predicted(rules):
    seen = [Game.start(wumpus.random_cave(rules, s), rules, s).percept for s in range(4000)]
    chances = first_percepts(rules, None if rules.size_hidden else (4, 4))
    assert sum(chance.probability for chance in chances) == approx(1)
    for chance in chances:
        assert seen.count(chance.percept) / 4000 == approx(chance.probability, abs=0.025)


@pytest.mark.parametrize("rules", [AIMA, replace(AIMA, noise=0.1), RULES["uci"]])
def test_risks_are_calibrated(rules):
    """Of the squares given about 31%, about 31% hold a pit; likewise in each other tenth."""
    bins = defaultdict(list)
    for seed in range(2500):
        cave, rng = wumpus.random_cave(rules, seed), random.Random(seed)
        game = Game.start(cave, rules, seed)
        known = Knowledge.start(rules, None if rules.size_hidden else cave.size, game.percept)
        for action in map(Action, [0, 1, 1, 0, 2, 0, 0]):
            if (game := game.step(action)).over:
                break
            known = known.after(action, game.percept)
            square = rng.choice(list(known.frontier))
            if action is Action.FORWARD:
                chance = believe(known).pit(square)
                bins[round(chance, 1)].append((chance, square in cave.pits))
    assert len(bins[0.3]) > 50
    for pairs in bins.values():
        chances, pits = np.array(pairs).T
        assert abs(pits.sum() - chances.sum()) <= 4 * np.sqrt(chances @ (1 - chances)) + 1


@pytest.mark.parametrize("rules", [AIMA, replace(AIMA, noise=0.1), RULES["uci"]])
def test_layouts_add_up_to_the_posterior(wander, rules):
    for seed in range(8):
        *_, known = wander(rules, seed, (7, 6), 120)
        for square in known.frontier:
            found = pit_layouts(known, square, most=3)
            with_pit = sum(each.weight for each in found.layouts if square in each.pits)
            assert with_pit + found.rest_with_pit == approx(believe(known).pit(square), abs=1e-9)
            assert sum(each.weight for each in found.layouts) + found.rest == approx(1)


@pytest.mark.parametrize(
    ("breezes", "prior", "message"),
    [
        ({(1, 1): True, (1, 2): False, (2, 1): False}, 0.2, r"breeze at \(1, 1\)"),
        ({(1, 1): True}, 0, "prior of 0"),
        ({(1, 1): False}, 1, "prior of 1"),
        ({(5, 1): False}, 0.2, "outside the 4x4 cave"),
        ({}, 1.2, "from 0 to 1"),
    ],
)
def test_impossible_questions(breezes, prior, message):
    with pytest.raises(wumpus.WumpusError, match=message):
        wumpus.pit_probabilities((4, 4), breezes, prior)


def test_stenches_that_no_wumpus_explains():
    with pytest.raises(ImpossiblePercepts, match="stenches"):
        believe(Knowledge.of(AIMA, (4, 4), {}, {(1, 1): True, (4, 4): True}))


@pytest.mark.parametrize("rate", [0, 0.3])
def test_the_pit_and_the_threat_make_up_the_risk(wander, rate):
    for seed in range(40):
        *_, known = wander(replace(RULES["aima"], wander=rate), seed, (3, 3), 15)
        beliefs = believe(known)
        for square in known.grid.all:
            survives = (1 - beliefs.pit(square)) * (1 - beliefs.threat(square))
            assert beliefs.risk(square) == approx(1 - survives)
