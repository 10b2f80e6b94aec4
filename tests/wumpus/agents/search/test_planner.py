from dataclasses import replace

import pytest

from wumpus import AGENTS, RULES, Briefing, Game, Knowledge, Outcome, compare, random_cave
from wumpus.agents import Kind
from wumpus.agents.probabilistic import decide_by_utility, valued_decision
from wumpus.agents.search import planner, solve
from wumpus.agents.search.planner import DepthLimitedSearch, decide_by_search, in_doubt

AIMA, UCI = RULES["aima"], RULES["uci"]


def positions_in_doubt(rules, size, games):
    found = {}
    for seed in range(games):
        cave = random_cave(rules, seed, size)
        game, agent = Game.start(cave, rules, seed), AGENTS["probabilistic"](Briefing(rules, size))
        while not game.over:
            game = game.step(agent.act(game.percept))
            found[agent.decision.knowledge] = None
    return [known for known in found if in_doubt(known)]


def test_its_exact_score_beats_probabilistics():
    ours, theirs = compare(["planner", "probabilistic"], size=(4, 3), exact=True).agents
    assert ours.score > theirs.score


def test_its_utilities_are_nearer_the_truth_than_probabilistics():
    solution, positions = solve(AIMA, (4, 3)), positions_in_doubt(AIMA, (4, 3), 300)

    def error(decide):
        return sum(abs(decide(k).chosen.utility - solution.value(k)) for k in positions)

    assert len(positions) > 20
    assert error(decide_by_search) < error(decide_by_utility) / 4


def test_it_takes_a_gamble_for_what_it_reveals():
    breezes = {(1, 1): False, (2, 1): False, (3, 1): True, (1, 2): False, (2, 2): True}
    known = Knowledge.of(UCI, (200, 200), breezes | {(1, 3): False, (2, 3): True, (1, 4): True})
    assert decide_by_utility(known).chosen.kind is Kind.LEAVE
    decision = decide_by_search(known)
    assert decision.chosen.kind is Kind.GO
    assert "With all it may reveal" in decision.reason


def test_a_search_keeps_to_its_budget_and_repeats_itself(monkeypatch):
    looks = []
    monkeypatch.setattr(planner, "valued_decision", lambda k: looks.append(k) or valued_decision(k))
    most = 0
    for known in positions_in_doubt(AIMA, (8, 8), 30):
        options = in_doubt(known)
        looks.clear()
        first = DepthLimitedSearch(known, options).deepest()
        most = max(most, len(looks))
        assert DepthLimitedSearch(known, options).deepest() == first
    assert planner.BUDGET / 2 < most <= planner.BUDGET * planner.LEAVING_FACTOR


def test_with_no_budget_it_decides_as_probabilistic_does(monkeypatch):
    monkeypatch.setattr(planner, "BUDGET", 0)
    known = positions_in_doubt(replace(AIMA, name="not remembered"), (4, 4), 30)[0]
    assert decide_by_search(known) == decide_by_utility(known)


@pytest.mark.parametrize(
    ("rules", "size"),
    [
        (UCI, None),
        (RULES["wsu"], (5, 5)),
        (replace(UCI, noise=0.1), (3, 2)),
        (replace(AIMA, noise=1), (3, 3)),
        (replace(AIMA, pit_prior=0), (3, 3)),
        (replace(AIMA, pit_prior=1), (3, 3)),
        (replace(AIMA, death_penalty=0), (3, 4)),
        (replace(AIMA, death_penalty=0, gold_reward=0, step_cost=0), (3, 3)),
        (AIMA, (200, 200)),
    ],
)
def test_odd_rules_end_games_in_time(play, rules, size):
    assert all(play("planner", rules, seed, size).outcome != Outcome.TIME_OUT for seed in range(6))
