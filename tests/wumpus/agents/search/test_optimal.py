import random
from dataclasses import replace

import pytest

from wumpus import AGENTS, RULES, Action, Briefing, Knowledge, Outcome, Percept, compare
from wumpus.agents import Kind
from wumpus.agents.search import (
    Unsolvable,
    given_away,
    is_solvable,
    known_optimum,
    solve,
)
from wumpus.agents.search.belief_state import TranspositionTable
from wumpus.agents.search.bounds import BranchAndBound
from wumpus.agents.search.expectimax import Expectimax
from wumpus.agents.search.reporting import best_decision
from wumpus.knowledge import first_percepts, predict

AIMA = RULES["aima"]
OTHER_RULES = [
    AIMA,
    replace(AIMA, death_penalty=0, pit_prior=0.1),
    replace(AIMA, step_cost=0, arrow_cost=0),
    replace(
        AIMA, step_cost=40, gold_reward=150, death_penalty=0, pit_prior=0.01
    ),  # dying beats a walk home
    replace(AIMA, step_cost=25, pit_prior=0.02),  # gambles come before safe squares
    replace(AIMA, gold_reward=12, death_penalty=3, arrow_cost=1, pit_prior=0.05),
    replace(AIMA, gold_reward=0),  # not worth a grab
    replace(AIMA, gold_reward=10**6, arrow_cost=10**5, pit_prior=0.6),
]


@pytest.mark.parametrize(
    ("size", "prior", "optimum"),
    [
        ((2, 2), 0.2, 514.996444),
        ((3, 2), 0.2, 498.833856),
        ((3, 3), 0.2, 434.566246),
        ((3, 3), 0.1, 684.344006),
        ((4, 3), 0.2, 389.347092),
    ],
)
def test_the_optima_found_by_other_programs(size, prior, optimum):
    assert solve(replace(AIMA, pit_prior=prior), size).score == pytest.approx(optimum, abs=1e-6)


@pytest.mark.xdist_group("oracle")
@pytest.mark.parametrize("rules", OTHER_RULES)
@pytest.mark.parametrize("size", [(2, 2), (2, 3)])
def test_every_action_is_valued_as_by_brute_force(oracle, size, rules):
    (optimum, by_action), solution = oracle(size).solve(rules), solve(rules, size)
    assert solution.score == pytest.approx(optimum, abs=1e-5)
    for state in random.Random(0).sample(range(len(by_action)), 100):
        known, values = oracle(size).knowledge[state]._replace(rules=rules), by_action[state]
        assert solution.value(known) == pytest.approx(values.max(), abs=1e-4)
        losses = [given_away(known, action) for action in Action]
        assert losses == pytest.approx(values.max() - values, abs=1e-4)
        assert losses[solution.decide(known).actions[0]] == 0


@pytest.mark.parametrize(
    ("rules", "size"),
    [*((rules, (3, 3)) for rules in OTHER_RULES), (replace(AIMA, noise=0.1), (3, 2))],
)
def test_values_obey_bellmans_equation_wherever_a_person_may_wander(wander, rules, size):
    solution = solve(rules, size)

    def after(known, action):
        return sum(
            chance * rules.reward(action, known.has_arrow, outcome)
            + (0 if outcome else chance * solution.value(known.after(action, percept)))
            for chance, percept, outcome in predict(known, action)
        )

    for seed in range(0, 30, 2):
        *_, known = wander(rules, seed, size, seed)
        best = max(after(known, action) for action in Action)
        assert solution.value(known) == pytest.approx(best, abs=1e-5)


class Unpruned(Expectimax):
    """Tries every macro action."""

    def steps(self, state, pose, best):
        return state.walks.steps(pose)

    def may_beat(self, state, macro, best):
        return True


@pytest.mark.parametrize(
    ("rules", "size"),
    [
        *((rules, (3, 2)) for rules in OTHER_RULES),
        *((replace(rules, noise=0.15), (2, 2)) for rules in OTHER_RULES),
        (replace(AIMA, noise=1, death_penalty=200), (2, 3)),
        (replace(AIMA, step_cost=8, arrow_cost=30, death_penalty=300), (2, 3)),
    ],
)
def test_no_bound_cuts_off_a_better_move(rules, size):
    plain, pruned = Unpruned(rules, TranspositionTable()), solve(rules, size)
    for _, percept, _ in first_percepts(rules, size):
        start = Knowledge.start(rules, size, percept)
        plain.value(plain.table.find(start), start.pose)
    for state in plain.table.states.values():
        for pose, value in state.values.items():
            assert pruned.value(state.knowledge.at(pose)) == pytest.approx(value, abs=1e-6)


def test_a_decision_takes_the_route_that_it_explains(wander):
    for seed in range(40):
        *_, known = wander(AIMA, seed, (3, 3), seed)
        decision = solve(AIMA, (3, 3)).decide(known)
        assert decision.route == decision.chosen.route


def test_far_from_the_end_a_decision_is_shown_against_leaving_alone(monkeypatch):
    start = Knowledge.start(AIMA, (3, 3), Percept())
    full = best_decision(BranchAndBound(AIMA, TranspositionTable()), start).options
    monkeypatch.setattr("wumpus.agents.search.reporting.RIVALS_WITHIN", 7)
    brief = best_decision(BranchAndBound(AIMA, TranspositionTable()), start).options
    assert len(full) > 2
    assert brief == (full[0], full[-1])


@pytest.mark.parametrize("noise", [0, 0.1])
def test_the_agent_makes_the_optimum_and_no_other_makes_more(noise):
    names = ["optimal", "planner", "probabilistic", "logical"]
    size = (2, 2) if noise else (3, 3)
    best, *others = compare(names, size=size, noise=noise, exact=True).agents
    assert best.score == pytest.approx(solve(replace(AIMA, noise=noise), size).score)
    assert all(other.score <= best.score + 1e-9 for other in others)


@pytest.mark.parametrize(
    "rules", [*OTHER_RULES, replace(AIMA, pit_prior=0), replace(AIMA, pit_prior=1)]
)
@pytest.mark.parametrize("name", ["optimal", "planner"])
def test_a_search_takes_over_any_position_and_ends_the_game(wander, name, rules):
    for seed in range(10):
        games, _, known = wander(rules, seed, (3, 3), 20)
        game, agent = games[-1], AGENTS[name](Briefing(rules, (3, 3)))
        agent.resume(known)
        while not game.over:
            game = game.step(agent.act(game.percept))
            decision = agent.decision
            assert decision.chosen.utility > max(o.utility for o in decision.options) - 1e-6
        assert game.outcome is not Outcome.TIME_OUT


def test_a_decision_explains_itself():
    agent = AGENTS["optimal"](Briefing(AIMA, (3, 3)))
    smelly = agent.decide(Knowledge.start(AIMA, (3, 3), Percept(stench=True)))
    assert (smelly.chosen.label, smelly.actions) == ("Shoot at (2, 1)", (Action.SHOOT,))
    assert "against -1 for leaving" in smelly.reason
    breezy = agent.decide(Knowledge.start(AIMA, (3, 3), Percept(breeze=True)))
    assert (breezy.chosen.kind, breezy.chosen.utility) == (Kind.LEAVE, -1)
    assert "56% risk" in breezy.reason


@pytest.mark.parametrize(
    ("rules", "size", "cause"),
    [
        (AIMA, (6, 3), "up to 16 squares, not 6x3"),
        (RULES["uci"], (4, 4), "the uci rules hide"),
        (replace(AIMA, noise=0.1), (4, 4), "if the sensors are noisy, not 4x4"),
        (replace(AIMA, pits_in_square=True), (3, 2), "the same pit prior"),
        (replace(AIMA, max_actions=9, max_actions_per_square=0), (2, 2), "end its game early"),
        (replace(AIMA, min_score=-10), (2, 2), "end its game early"),
    ],
)
def test_what_cannot_be_solved_is_refused(rules, size, cause):
    with pytest.raises(Unsolvable, match=cause):
        AGENTS["optimal"](Briefing(rules, size))
    assert not is_solvable(rules, size)
    assert known_optimum(rules, size) is None


def test_a_search_stops_at_its_limit(empty_cache, monkeypatch):
    monkeypatch.setattr("wumpus.agents.search.optimal.MOST_POSITIONS", 500)
    with pytest.raises(Unsolvable, match="limit of 500 positions"):
        solve(AIMA, (3, 3))
    assert not empty_cache.exists()
