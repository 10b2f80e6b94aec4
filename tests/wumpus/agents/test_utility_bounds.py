"""A choice that bounds settle must be the one that the utilities themselves give."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from wumpus import AGENTS, RULES, Briefing, Game, random_cave
from wumpus.agents import Kind
from wumpus.agents.probabilistic import step_utility, valued_shot, weigh_options
from wumpus.agents.utility_bounds import obvious_choice

AIMA = RULES["aima"]
CHOICES = {
    "pit_prior": [0, 0.02, 0.1, 0.2, 0.2, 0.4, 0.7, 1],
    "noise": [0, 0, 0, 0, 0.05, 0.3, 1],
    "step_cost": [0, 1, 1, 20],
    "arrow_cost": [0, 10, 300],
    "death_penalty": [0, 100, 1000, 10**5],
    "gold_reward": [0, 30, 1000, 1000],
}


def positions(name, rules, seed, size):
    """What an agent knows at each of its decisions."""
    cave = random_cave(rules, seed, size)
    game, agent = Game.start(cave, rules, seed), AGENTS[name](Briefing(rules, cave.size, seed))
    met = {}
    while not game.over:
        game = game.step(agent.act(game.percept))
        met[agent.decision.knowledge] = None
    return list(met)


def settled_kinds(many_positions):
    """Check each choice that the bounds make, and count those choices by their kind."""
    kinds = Counter()
    for known in many_positions:
        if obvious := obvious_choice(known, step_utility, valued_shot):
            assert obvious.route == weigh_options(known).chosen.route, known
            kinds[obvious.kind] += 1
    return kinds


@pytest.mark.parametrize(
    ("rules", "size"),
    [
        (AIMA, (5, 5)),
        (RULES["uci"], None),
        (replace(AIMA, gold_reward=30), (5, 5)),
        (replace(AIMA, death_penalty=0, step_cost=20), (4, 3)),
        (replace(AIMA, noise=0.1), (3, 3)),
        (replace(AIMA, noise=0.05, pit_prior=0.05), (4, 3)),
    ],
)
def test_in_the_agents_games(rules, size):
    games = (positions("probabilistic", rules, seed, size) for seed in range(20))
    assert settled_kinds(known for game in games for known in game)


def random_positions(seed):
    """Under random rules, in a cave of a random size, those of an agent that gambles blindly."""
    rng = random.Random(seed)
    changes = {name: rng.choice(values) for name, values in CHOICES.items()}
    rules = replace(RULES[rng.choice(["aima", "aima", "uci", "wsu"])], max_actions=200, **changes)
    longest = 3 if rules.noise else 7
    size = rng.randint(2, longest), rng.randint(2, longest)
    return positions("logical-guess", rules, seed, size)


def test_under_random_rules_and_sizes():
    kinds = settled_kinds(known for seed in range(80) for known in random_positions(seed))
    assert min(kinds[kind] for kind in (Kind.GO, Kind.GRAB, Kind.LEAVE)) >= 10


def test_where_a_shot_is_in_question():
    """Bounds settle a shot only where one line of fire is left, as in small caves."""
    rng, met = random.Random(0), []
    for seed in range(300):
        changes = {name: rng.choice(values) for name, values in CHOICES.items()}
        rules = replace(AIMA, **changes | {"noise": 0, "pit_prior": rng.choice([0.05, 0.15])})
        game = positions("logical", rules, seed, (rng.randint(2, 4), rng.randint(2, 3)))
        met += [known for known in game if known.smelly and known.has_arrow]
    assert settled_kinds(met)[Kind.SHOOT] >= 10
