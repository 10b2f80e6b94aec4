import random
from dataclasses import replace
from statistics import fmean

import pytest

from wumpus import RULES, Knowledge, Percept, Squares, WumpusError, believe, compare
from wumpus.agents import sampled_caves
from wumpus.agents.evaluation import PolicyEvaluation
from wumpus.agents.heuristic import running_scores
from wumpus.agents.probabilistic import decide_by_utility
from wumpus.agents.sampled_caves import CaveBatch, batch_of, sample_caves
from wumpus.agents.search import solve
from wumpus.world import grid_of

AIMA = RULES["aima"]


def test_a_batch_acts_on_each_cave_by_itself():
    rng, grid, batch = random.Random(0), grid_of((4, 3)), batch_of((4, 3), 32)
    sets = [Squares(s for s in grid.all if rng.random() < n / 40) for n in range(32)]

    def packed(change):
        return sum(
            batch.everywhere(change(s)) & batch.numbered(n, n + 1) for n, s in enumerate(sets)
        )

    every, inside = packed(lambda s: s), batch.everywhere(grid.all)
    assert batch.beside(every) & inside == packed(grid.beside)
    assert batch.beside_two(every) & inside == packed(
        lambda s: grid.beside(s) - grid.beside_exactly_one(s)
    )
    assert batch.first(every) == packed(lambda s: Squares(list(s)[:1]))
    assert batch.holding(every) & inside == packed(lambda s: grid.all if s else s)
    assert batch.count(batch.holding(every)) == sum(map(bool, sets))


def test_pythons_integers_give_the_same_values_as_gmps(monkeypatch):
    known = Knowledge.of(replace(AIMA, noise=0.1), (6, 5), {(1, 1): False, (2, 1): True})
    with_gmp = list(running_scores(known, (1, 2)))
    assert type(sample_caves(believe(known), (1, 2)).pits) is not int
    monkeypatch.setattr(sampled_caves, "long_integer", int)
    monkeypatch.setattr(sampled_caves, "ONE", 1)
    monkeypatch.setattr(sampled_caves, "batch_of", CaveBatch)  # not one that is kept
    assert type(sample_caves(believe(known), (1, 2)).pits) is int
    assert list(running_scores(known, (1, 2))) == with_gmp


def test_sampled_caves_follow_the_posterior_given_a_safe_target():
    known = Knowledge.of(AIMA, (4, 4), {(1, 1): False, (1, 2): True, (2, 1): True}, {(2, 1): True})
    caves = sample_caves(believe(known), (1, 3))

    def share(things, square):
        return (things & caves.batch.at(square)).bit_count() / caves.batch.caves

    pits = [share(caves.pits, square) for square in [(1, 3), (2, 2), (3, 1), (4, 4), (1, 2)]]
    assert pits == pytest.approx([0, 1, 0.2, 0.2, 0], abs=0.001)
    assert share(caves.wumpus, (3, 1)) == 1


@pytest.mark.parametrize(
    "rules", [AIMA, replace(AIMA, pit_prior=0.1), replace(AIMA, death_penalty=0)]
)
@pytest.mark.parametrize("stench", [False, True])
def test_the_first_estimate_is_near_what_the_agent_gets(rules, stench):
    start = Knowledge.start(rules, (4, 3), Percept(stench=stench))
    chosen = decide_by_utility(start).chosen
    assert chosen.estimated
    assert chosen.utility == pytest.approx(PolicyEvaluation(decide_by_utility).value(start), abs=25)


def test_a_large_cave_is_searched_because_the_search_stops_at_the_gold(play):
    rules = replace(AIMA, pit_prior=0.01)
    ours, logic = (
        fmean(play(name, rules, seed, (25, 25)).score for seed in range(3))
        for name in ("probabilistic", "logical")
    )
    assert ours >= logic - 20 > 100


def test_a_cave_too_large_to_pay_is_left_at_once(play):
    assert play("probabilistic", replace(AIMA, pit_prior=0), 0, (60, 60)).score == -1


@pytest.mark.parametrize(
    ("size", "prior", "penalty", "noise"),
    [
        ((3, 2), 0.2, 1000, 0.1),
        ((2, 2), 0.2, 1000, 0.3),
        ((2, 2), 0.1, 250, 0.05),
        ((2, 2), 0, 2000, 0.2),
        ((3, 2), 0.5, 250, 0),
    ],
)
def test_both_agents_are_near_the_optimum(size, prior, penalty, noise):
    setting = {"pit_prior": prior, "death_penalty": penalty, "noise": noise}
    best = solve(replace(AIMA, **setting), size).score
    greedy, planner = compare(["probabilistic", "planner"], size=size, exact=True, **setting).agents
    assert best - greedy.score <= max(5, 0.05 * best)
    assert best - planner.score <= max(1, 0.01 * best)


@pytest.mark.parametrize("prior", [0, 1])
def test_a_prior_that_makes_the_percepts_impossible_is_refused(prior):
    with pytest.raises(WumpusError, match="impossible") as error:
        compare(["probabilistic"], assumed_prior=prior, episodes=50)
    advised = float(str(error.value).split()[-1])
    assert not compare(["probabilistic"], assumed_prior=advised, episodes=50).agents[0].errors
