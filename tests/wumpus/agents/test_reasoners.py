import random
from collections import deque
from dataclasses import replace

import pytest

from wumpus import AGENTS, RULES, Action, Briefing, Game, Knowledge, Outcome, load_map, random_cave
from wumpus.agents import Kind
from wumpus.agents.routes import RouteProblem, shortest_route
from wumpus.knowledge import believe, deduce
from wumpus.world import Cave, Heading, Pose, Squares, grid_of

AIMA = RULES["aima"]
DEATHS = {Outcome.PIT, Outcome.WUMPUS}
REASONERS = ["logical", "logical-guess", "safest", "probabilistic"]
EXERCISE = {(1, 1): False, (1, 2): True, (2, 1): True}


def decide(name, rules, breezes, stenches=None):
    return AGENTS[name](Briefing(rules, (4, 4))).decide(
        Knowledge.of(rules, (4, 4), breezes, stenches)
    )


def decisions(name, rules, seed, size=None):
    cave = random_cave(rules, seed, size)
    game, agent = Game.start(cave, rules, seed), AGENTS[name](Briefing(rules, cave.size, seed))
    while not game.over:
        game = game.step(agent.act(game.percept))
        yield agent.decision


@pytest.mark.parametrize("seed", range(30))
def test_routes_are_as_short_as_a_plain_search_finds(seed):
    rng, grid = random.Random(seed), grid_of((7, 5))
    floor = {square for square in grid.all if rng.random() < 0.7} | {(1, 1)}
    start = Game.start(Cave((7, 5), frozenset(), (7, 5), (7, 5)), AIMA)._replace(wumpus_alive=False)
    distances, queue = {}, deque([(start, 0)])
    while queue:
        game, distance = queue.popleft()
        if (game.square, game.facing) not in distances:
            distances[game.square, game.facing] = distance
            moves = Action.FORWARD, Action.TURN_LEFT, Action.TURN_RIGHT
            queue += [(game.step(move), distance + 1) for move in moves if game.square in floor]
    for square in {square for square, _ in distances}:
        goal = Squares([square])
        route = shortest_route(RouteProblem(grid, Pose((1, 1), Heading.EAST), goal, Squares(floor)))
        game = start
        assert len(route.actions) == min(d for (at, _), d in distances.items() if at == square)
        for action, pose in zip(route.actions, route.poses, strict=True):
            assert game.square in floor
            assert (game.square, game.facing) == pose
            game = game.step(action)
        assert game.square == square


@pytest.mark.parametrize(("rules", "size"), [(AIMA, (4, 4)), (AIMA, (9, 5)), (RULES["uci"], None)])
def test_logical_never_dies_and_leaves_nothing_safe_unexplored(play, rules, size):
    for seed in range(150):
        assert play("logical", rules, seed, size).outcome in (Outcome.GOLD, Outcome.LEFT)
        *_, last = decisions("logical", rules, seed, size)
        known = last.knowledge
        assert known.has_gold or not deduce(known).safe & known.frontier


def test_in_the_exercise_safest_gambles_and_probabilistic_leaves():
    gamble, leave = decide("safest", AIMA, EXERCISE), decide("probabilistic", AIMA, EXERCISE)
    assert gamble.chosen.target in {(1, 3), (3, 1)}
    assert gamble.chosen.risk == pytest.approx(9 / 29)
    assert [option.kind for option in leave.options] == [Kind.GO, Kind.LEAVE]
    assert leave.chosen.kind is Kind.LEAVE


@pytest.mark.parametrize("name", REASONERS)
def test_a_stench_at_the_start_is_met_with_the_arrow(name):
    assert decide(name, AIMA, {}, {(1, 1): True}).chosen.kind is Kind.SHOOT


def test_a_smaller_death_penalty_means_more_gambles(play):
    def deaths(penalty):
        rules = replace(AIMA, death_penalty=penalty)
        return sum(play("probabilistic", rules, seed).outcome in DEATHS for seed in range(150))

    assert deaths(10**5) < deaths(1000) < deaths(300) < deaths(0)


@pytest.mark.parametrize("noise", [0.1, 0.3, 0.5])
def test_under_noise_probabilistic_does_no_worse_than_leaving(play, noise):
    scores = [play("probabilistic", replace(AIMA, noise=noise), seed).score for seed in range(150)]
    assert sum(scores) >= -150


def test_probabilistic_takes_its_best_option_and_enters_only_the_safest_squares():
    gambles = 0
    for seed in range(200):
        for decision in decisions("probabilistic", AIMA, seed):
            chosen = decision.chosen
            assert chosen.utility == max(option.utility for option in decision.options)
            if chosen.kind is Kind.GO:
                assert chosen.target in believe(decision.knowledge).safest()
                gambles += chosen.risk > 0
    assert gambles


def test_in_the_opening_cave_logic_is_stuck_and_a_gamble_wins(play):
    cave = load_map("gamble")
    assert play("logical", AIMA, 0, cave=cave).outcome is Outcome.LEFT
    assert play("probabilistic", AIMA, 0, cave=cave).outcome is Outcome.GOLD


@pytest.mark.parametrize("name", REASONERS)
@pytest.mark.parametrize(
    "rules",
    [
        RULES["wsu"],
        replace(RULES["uci"], noise=0.1),
        replace(AIMA, noise=0.3),
        replace(AIMA, noise=1),
        replace(AIMA, pit_prior=0),
        replace(AIMA, pit_prior=1),
        replace(AIMA, death_penalty=0, gold_reward=0, step_cost=0),
    ],
)
def test_odd_rules_end_games_in_time(play, name, rules):
    for seed in range(25):
        size = (2, 2) if seed < 10 else None
        assert play(name, rules, seed, size).outcome is not Outcome.TIME_OUT


@pytest.mark.parametrize("name", REASONERS)
def test_an_agent_resumes_any_position(wander, name):
    for seed in range(30):
        games, _, known = wander(AIMA, seed, (4, 4), 25)
        game, agent = games[-1], AGENTS[name](Briefing(AIMA, (4, 4), seed))
        agent.resume(known)
        while not game.over:
            game = game.step(agent.act(game.percept))
        assert game.outcome is Outcome.GOLD if known.gold_found else game.steps < 200


@pytest.mark.parametrize("name", ["random", *REASONERS])
def test_a_seed_repeats_a_game(play, name):
    assert all(play(name, AIMA, seed) == play(name, AIMA, seed) for seed in range(20))


def test_the_briefing_hides_the_size_where_the_rules_do():
    assert (Briefing(AIMA, (5, 4)).size, Briefing(RULES["uci"], (5, 4)).size) == ((5, 4), None)


@pytest.mark.parametrize("course", ["uci", "wsu"])
@pytest.mark.parametrize("name", sorted(set(AGENTS) - {"optimal"}))
def test_students_maps_play_to_their_end(public_data, play, course, name):
    files = sorted((public_data / "maps" / course).iterdir())
    outcomes = [play(name, RULES[course], 0, cave=load_map(file)).outcome for file in files]
    assert len(outcomes) == 11
    assert name == "random" or Outcome.TIME_OUT not in outcomes


@pytest.mark.parametrize(
    ("name", "wander", "stench", "claim"),
    [
        ("logical", 0, False, "is the nearest square proved safe"),
        ("logical", 0, True, "has no pit, so a shot"),
        ("safest", 0.1, False, "has no pit, and I hope"),
    ],
)
def test_under_noise_every_proof_says_what_it_assumes(name, wander, stench, claim):
    rules = replace(AIMA, wander=wander)
    start = {(1, 1): False}, {(1, 1): stench}
    plain = decide(name, rules, *start).reason
    assert claim in plain
    noisy = decide(name, replace(rules, noise=0.1), *start)
    assert noisy.chosen.risk != 0 or noisy.chosen.kind is Kind.SHOOT
    assert noisy.reason == f"If the readings are right, {plain}"
