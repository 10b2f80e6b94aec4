"""The belief about a wandering wumpus, against a sum over all its paths, and against many games."""

import pickle
import random
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise, product

import pytest

from wumpus import RULES, Action, Game, Knowledge, Percept, believe, deduce, random_cave
from wumpus.knowledge import predict, prove
from wumpus.knowledge.beliefs.wandering import filtered_wumpus
from wumpus.knowledge.history import History, Observation, Origin
from wumpus.world import ImpossiblePercepts, InvalidSetting, Outcome, Pose, Squares, ahead, grid_of

AIMA = RULES["aima"]


def squares_of(size):
    return list(product(range(1, size[0] + 1), range(1, size[1] + 1)))


def apart(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def in_flight(game, square):
    (x, y), (dx, dy) = game.square, ahead((0, 0), game.facing)
    return square in [(x + n * dx, y + n * dy) for n in range(1, 10)]


def sum_over_paths(size, games, actions):
    """P(the wumpus's last square ∧ all that was sensed of it), by listing every path."""
    rules, squares = games[0].rules, squares_of(size)

    def reading(game, wumpus):
        right = (apart(game.square, wumpus) <= 1) == game.percept.stench
        return 1 - rules.noise if right else rules.noise

    paths = [([w], reading(games[0], w) / (len(squares) - 1)) for w in squares[1:]]
    for before, action, after in zip(games, actions, games[1:], strict=False):
        longer = []
        for path, chance in paths:
            was, shot = path[-1], action is Action.SHOOT and before.has_arrow
            if before.wumpus_alive and was == after.square:
                continue
            if shot and in_flight(before, was) != after.percept.scream:
                continue
            moves = [(was, 1.0)]
            if after.wumpus_alive:
                beside = [each for each in squares if apart(each, was) == 1]
                moves = [
                    (was, 1 - rules.wander),
                    *((n, rules.wander / len(beside)) for n in beside),
                ]
                moves = [(now, p) for now, p in moves if now != after.square]
            longer += [([*path, now], chance * p * reading(after, now)) for now, p in moves]
        paths = [(path, chance) for path, chance in longer if chance]
    joint = defaultdict(float)
    for path, chance in paths:
        joint[path[-1]] += chance
    return joint


def play(rules, seed, size, steps):
    """Random actions, with many shots, up to the first that ends the game."""
    rng, games, actions = random.Random(seed), [], []
    game = Game.start(random_cave(rules, seed, size), rules, seed)
    known = Knowledge.start(rules, rules.told_size(size), game.percept)
    while True:
        games.append(game)
        action = rng.choices(list(Action), [6, 2, 2, 1, 2, 0.3])[0]
        if len(actions) == steps or (game := game.step(action)).over:
            return games, actions, known
        actions.append(action)
        known = known.after(action, game.percept)


@pytest.mark.parametrize("noise", [0, 0.15])
@pytest.mark.parametrize("wander", [0.1, 0.6, 1])
def test_the_belief_is_the_sum_over_all_paths(wander, noise):
    rules, shots = replace(AIMA, wander=wander, noise=noise, pit_prior=0.05), set()
    for seed in range(40):
        size = [(3, 3), (4, 2), (2, 3), (4, 3)][seed % 4]
        games, actions, known = play(rules, seed, size, steps=5)
        joint = sum_over_paths(size, games, actions)
        for square in squares_of(size):
            expected = joint[square] / sum(joint.values())
            assert believe(known).wumpus(square) == pytest.approx(expected, abs=1e-12)
            if not noise:
                assert (square in deduce(known).maybe_wumpus) == (expected > 0)
                assert (square in deduce(known).safe) == (believe(known).risk(square) == 0)
                claims = [proof.claim for proof in prove(known, square)]
                assert ("no wumpus" in claims) == (expected == 0)
        shots.add((known.has_arrow, known.wumpus_alive))
    assert shots == {(True, True), (False, True), (False, False)}


@pytest.mark.parametrize("noise", [0, 0.15])
def test_a_hidden_size_is_weighed_by_the_paths_in_each_size(noise):
    sizes = ((3, 2), 0.5), ((3, 3), 0.3), ((4, 3), 0.2)
    rules = replace(AIMA, wander=0.5, noise=noise, pit_prior=0, size_hidden=True, sizes=sizes)
    for seed in range(20):
        games, actions, known = play(rules, seed, sizes[seed % 3][0], steps=4)
        joint = defaultdict(float)
        for size, prior in sizes:
            inside = squares_of(size)
            steps = zip(games, actions, games[1:], strict=False)
            walked = [
                (ahead(a.square, a.facing), b) for a, act, b in steps if act is Action.FORWARD
            ]
            if all((target in inside) != after.percept.bump for target, after in walked):
                gold = 1 if known.gold_found else len(inside) - len(known.visited)
                for square, chance in sum_over_paths(size, games, actions).items():
                    joint[square] += prior * chance * gold / (len(inside) - 1)
        for square in squares_of((4, 3)):
            got = believe(known).wumpus_in(Squares([square]))
            assert got == pytest.approx(joint[square] / sum(joint.values()), abs=2e-3)  # the tail


def test_a_wumpus_that_never_moves_is_the_filters_case_of_rate_0():
    for seed in range(30):
        games, _, known = play(AIMA, seed, (4, 4), steps=12)
        history = History(Origin(Squares([(1, 1)]), Squares([(1, 1)] * games[0].percept.stench)))
        for before, after in pairwise(games):
            shot = Pose(after.square, after.facing) if before.has_arrow > after.has_arrow else None
            seen = Observation(after.square, shot, after.wumpus_alive, after.percept.stench)
            history = history.then(seen)
        filtered = filtered_wumpus(AIMA, grid_of((4, 4)), history)
        for square in squares_of((4, 4)):
            assert filtered.at(square) == pytest.approx(believe(known).wumpus(square))


@pytest.mark.parametrize("changes", [{}, {"noise": 0.1}, {"size_hidden": True}])
def test_predictions_come_true_as_often_as_they_say(changes):
    """Over many games, each event's count is within four standard errors of its expectation."""
    rules = replace(AIMA, wander=0.3, sizes=(((3, 3), 0.5), ((4, 3), 0.5)), **changes)
    rules = replace(rules, default_size=None if rules.size_hidden else (4, 3))
    expected, variance, seen = Counter(), Counter(), Counter()

    def record(name, chance, happened):
        expected[name] += chance
        variance[name] += chance * (1 - chance)
        seen[name] += happened

    for seed in range(300):
        rng, game = random.Random(seed), Game.start(random_cave(rules, seed), rules, seed)
        known = Knowledge.start(rules, rules.told_size(game.cave.size), game.percept)
        for step in range(8):
            if step == seed % 8:  # one square of each game, so that the cases are independent
                square = rng.choice(squares_of((3, 3)))
                chance = believe(known).wumpus(square)
                record(("wumpus", round(chance * 5)), chance, game.wumpus == square)
            action = rng.choices(list(Action), [6, 2, 2, 1, 1, 0])[0]
            predictions, game = predict(known, action), game.step(action)
            assert sum(each.probability for each in predictions) == pytest.approx(1)
            for outcome in Outcome.PIT, Outcome.WUMPUS:
                chance = sum(each.probability for each in predictions if each.outcome is outcome)
                record((outcome, action is Action.FORWARD), chance, game.outcome is outcome)
            alive = [each for each in predictions if not each.outcome]
            for sense in Percept._fields:
                chance = sum(each.probability for each in alive if getattr(each.percept, sense))
                record(sense, chance, not game.over and getattr(game.percept, sense))
            if game.over:
                break
            assert game.percept in [each.percept for each in alive]
            known = known.after(action, game.percept)
    assert seen[Outcome.WUMPUS, False] > 10 and seen["scream"] > 10
    for name, mean in expected.items():
        assert abs(seen[name] - mean) <= 4 * max(variance[name], 0) ** 0.5 + 1, name


def test_the_risk_of_a_step_is_its_chance_of_death():
    rules = replace(AIMA, wander=0.4)
    for seed in range(40):
        *_, known = play(rules, seed, (4, 4), steps=6)
        if (target := ahead(*known.pose)) in known.grid:
            death = sum(each.probability for each in predict(known, Action.FORWARD) if each.outcome)
            assert believe(known).risk(target) == pytest.approx(death)


def test_a_missed_arrow_tells_where_the_wumpus_was_and_not_where_it_is():
    known = Knowledge.start(replace(AIMA, wander=0.3), (4, 4), Percept())
    missed = believe(known.after(Action.SHOOT, Percept()))
    assert 0 < missed.wumpus((3, 1)) < missed.wumpus((1, 3))


def test_a_dead_wumpus_stinks_where_it_fell():
    known = Knowledge.start(replace(AIMA, wander=1), (4, 4), Percept())
    known = known.after(Action.SHOOT, Percept(scream=True))
    assert deduce(known).maybe_wumpus == {(3, 1), (4, 1)}
    assert believe(known.after(Action.FORWARD, Percept(stench=True))).wumpus((3, 1)) == 1
    with pytest.raises(ImpossiblePercepts):
        believe(known.after(Action.TURN_LEFT, Percept(stench=True)))


def test_no_percept_may_be_skipped():
    known = Knowledge.start(replace(AIMA, wander=0.1), (4, 4), Percept())
    with pytest.raises(InvalidSetting, match="every action"):
        known.after(Action.FORWARD, Percept(), Pose((1, 1), 1))


def test_a_long_history_is_compared_stored_and_filtered():
    known = Knowledge.start(replace(AIMA, wander=0.5), (4, 4), Percept())
    for _ in range(5000):
        known = known.after(Action.GRAB, Percept())
    assert pickle.loads(pickle.dumps(known)) == known != known.after(Action.GRAB, Percept())
    assert believe(known).wumpus_in(known.grid.all) == pytest.approx(1)
