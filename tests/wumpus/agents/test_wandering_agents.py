"""The agents against a wumpus that wanders."""

from dataclasses import replace
from itertools import product

import pytest

from wumpus import AGENTS, RULES, Action, Briefing, Game, Knowledge, Outcome, Percept, random_cave
from wumpus.agents import Kind
from wumpus.agents.evaluation import consequences
from wumpus.agents.explanations import utility_terms
from wumpus.agents.probabilistic import decide_by_utility
from wumpus.agents.search import Unsolvable
from wumpus.runner.episode import run_episode

WANDERING = replace(RULES["aima"], wander=0.1)
NOTHING, STENCH = Percept(), Percept(stench=True)


def after(*steps, rules=WANDERING, first=NOTHING):
    known = Knowledge.start(rules, (4, 4), first)
    for action, percept in steps:
        known = known.after(action, percept)
    return known


def test_logical_proves_no_step_safe_and_so_never_dies(play):
    games = [play("logical", WANDERING, seed) for seed in range(30)]
    assert {(game.outcome, game.steps) for game in games} == {(Outcome.LEFT, 1)}


def test_logical_explores_again_once_the_wumpus_is_dead():
    agent = AGENTS["logical"](Briefing(WANDERING, (4, 4)))
    known = after((Action.SHOOT, Percept(scream=True)))
    assert agent.decide(known).chosen.kind is Kind.GO


@pytest.mark.parametrize("name", ["optimal", "planner"])
def test_the_searching_agents_refuse(name):
    with pytest.raises(Unsolvable, match=f"{name} needs a wumpus that stays put"):
        AGENTS[name](Briefing(WANDERING, (4, 4)))


@pytest.mark.parametrize("name", ["logical-guess", "safest", "probabilistic"])
@pytest.mark.parametrize(
    "changes", [{"wander": 0.01}, {"wander": 1}, {"noise": 0.05}, {"sizes": RULES["wsu"].sizes[:2]}]
)
def test_agents_follow_every_percept_and_finish_their_games(name, changes):
    rules = replace(WANDERING, size_hidden="sizes" in changes, **changes)
    for seed in range(4):
        game = Game.start(random_cave(rules, seed, (3, 3)), rules, seed)
        agent = AGENTS[name](Briefing(rules, (3, 3), seed))
        known = Knowledge.start(rules, rules.told_size((3, 3)), game.percept)
        for action, game in run_episode(game, agent):  # noqa: B020
            assert agent.decision.knowledge == known
            for option in agent.decision.options if name == "probabilistic" else ():
                terms = utility_terms(known, option)
                assert sum(term.expected for term in terms) == pytest.approx(option.utility)
            known = known if game.over else known.after(action, game.percept)
        assert game.outcome is not Outcome.TIME_OUT


def test_probabilistic_shoots_at_a_stench_and_then_steps_where_the_arrow_flew():
    known = after(first=STENCH)
    assert decide_by_utility(known).actions == (Action.SHOOT,)
    assert decide_by_utility(known.after(Action.SHOOT, STENCH)).actions == (Action.FORWARD,)


def test_probabilistic_waits_at_the_exit_for_a_restless_wumpus():
    restless = replace(WANDERING, wander=0.8)
    assert decide_by_utility(after(rules=restless)).chosen.kind is Kind.WAIT
    assert decide_by_utility(after()).chosen.kind is Kind.GO


@pytest.mark.parametrize("limit", [{"max_actions": 30}, {"max_actions": None, "min_score": -40}])
def test_probabilistic_leaves_before_the_time_out(play, limit):
    rules = replace(WANDERING, wander=0.001, pit_prior=0, max_actions_per_square=0, **limit)
    games = [play("probabilistic", rules, seed, (5, 5)) for seed in (0, 3)]
    assert {game.outcome for game in games} == {Outcome.GOLD, Outcome.LEFT}


def test_probabilistic_stops_waiting_when_its_time_is_nearly_up():
    def choice(limit):
        rules = replace(WANDERING, wander=0.8, max_actions=limit, max_actions_per_square=0)
        return decide_by_utility(after(*[(Action.GRAB, NOTHING)] * 10, rules=rules)).chosen.kind

    assert choice(1000) is not Kind.LEAVE
    assert choice(15) is Kind.LEAVE


@pytest.mark.parametrize(("wander", "stench"), list(product([0.1, 0.6], [False, True])))
def test_leaving_is_valued_exactly(wander, stench):
    steps = (Action.FORWARD, NOTHING), (Action.FORWARD, Percept(stench=stench))
    known = after(*steps, rules=replace(WANDERING, wander=wander, step_cost=0))
    way_out = decide_by_utility(known).options[-1]
    assert way_out.utility == pytest.approx(consequences(known, way_out.route.actions).reward)
    assert way_out.utility == pytest.approx(-1000 * way_out.risk)


@pytest.mark.parametrize("percept", [NOTHING, STENCH, Percept(breeze=True)])
def test_each_options_risk_is_that_of_its_whole_route(percept):
    known = after((Action.FORWARD, percept))
    for option in decide_by_utility(known).options[:-1]:
        survived = sum(chance for chance, _ in consequences(known, option.route.actions).successors)
        assert option.risk == pytest.approx(1 - survived)


def test_a_step_back_names_the_square_that_it_is_for():
    decision = decide_by_utility(after((Action.FORWARD, Percept(breeze=True))))
    assert decision.reason.startswith("I make for (1, 2) by way of (1, 1)")


def test_utilities_that_round_alike_are_compared_in_words():
    decision = decide_by_utility(after(rules=replace(WANDERING, wander=0.3)))
    step, wait, _ = decision.options
    assert round(step.utility) == round(wait.utility) and step.utility < wait.utility
    assert decision.reason.endswith(
        f"about {wait.utility:+.0f}, slightly more than for acting now."
    )
