"""Sampled comparisons and sweeps."""

import json
import tracemalloc
from dataclasses import fields

import pandas as pd
import pytest
from scipy import stats

from wumpus import compare, sweep
from wumpus.agents import AGENTS, Briefing
from wumpus.comparing import Options
from wumpus.experiments.comparison import run_comparison
from wumpus.experiments.evaluation import pool, scheduler
from wumpus.experiments.experiment import Experiment
from wumpus.experiments.sweeps import run_sweep
from wumpus.world import RULES, Game, WumpusError, random_cave

NAMES = ["logical", "logical-guess", "probabilistic"]


@pytest.fixture(scope="module")
def result():
    return compare(NAMES, episodes=600, seed=3, jobs=1)


def test_rows_are_the_games_of_their_seeds(result):
    rules = RULES["aima"]
    for row in result.rows():
        game = Game.start(random_cave(rules, row["seed"]), rules, row["seed"])
        agent = AGENTS[row["agent"]](Briefing(rules, (4, 4), row["seed"]))
        while not game.over:
            game = game.step(agent.act(game.percept))
        played = game.score, game.outcome, game.steps, game.cave.winnable
        assert (row["score"], row["outcome"], row["steps"], row["winnable"]) == played


def test_figures_agree_with_pandas_and_scipy(result):
    games = pd.DataFrame(result.rows())
    scores = games.pivot(index="seed", columns="agent", values="score")
    assert scores.shape == (600, 3)
    assert result.winnable == games.winnable.mean()
    for agent in result.agents:
        played = games[games.agent == agent.name]
        students = stats.ttest_1samp(played.score, 0).confidence_interval()
        assert agent.score_ci == pytest.approx(students, abs=4)
        assert agent.win_rate == (played.outcome == "gold").mean()
        assert agent.death_rate == played.outcome.isin(["pit", "wumpus"]).mean()
        assert [game.score for game in agent.worst_games] == sorted(played.score)[:3]
    for each in result.differences:
        test = stats.ttest_rel(scores[each.a], scores[each.b])
        assert each.score_ci == pytest.approx(test.confidence_interval(), abs=10)
        assert each.within_noise == (each.adjusted_ci[0] <= 0 <= each.adjusted_ci[1])
    widest = result.contrasts[0]
    assert (
        widest.ahead.score - widest.behind.score == (scores.max(axis=1) - scores.min(axis=1)).max()
    )


def test_the_order_of_agents_does_not_matter(result):
    backwards = compare(NAMES[::-1], episodes=600, seed=3, jobs=1)
    assert backwards.agents[::-1] == result.agents
    assert all(backwards.difference(each.a, each.b) == each for each in result.differences)


def test_the_number_of_jobs_does_not_matter(climber):
    leaky = climber(
        "if next(calls) % 7 == 0 or random.random() < 0.2: return Action.FORWARD",
        top="calls = iter(range(10**9))",
    )
    one, two = (
        compare(["logical-guess", leaky], episodes=250, adjust=False, jobs=jobs) for jobs in (1, 2)
    )
    assert one.to_dict() == two.to_dict()
    assert list(one.rows()) == list(two.rows())
    one, two = (compare(["logical-guess"], episodes=100, jobs=jobs) for jobs in (1, 2))
    assert one.to_dict() == two.to_dict() and one.agents[0].adjusted


def test_nor_in_an_exact_sweep():
    one, two = (
        sweep(["logical", "safest"], "size", [(2, 2), (3, 3)], exact=True, jobs=jobs)
        for jobs in (1, 2)
    )
    assert one.to_dict() == two.to_dict()
    assert list(one.rows()) == list(two.rows())


def test_workers_that_cannot_be_forked(monkeypatch):
    monkeypatch.setattr(pool, "can_fork", lambda: False)
    one, two = (compare(["random"], episodes=30, adjust=False, jobs=jobs) for jobs in (1, 2))
    assert one.to_dict() == two.to_dict()


def test_the_summary_says_what_is_noise(result):
    text = str(result)
    assert "logical beats logical-guess by" in text
    assert "within the noise" in str(compare(["logical", "probabilistic"], episodes=50))
    assert "scored the same in every game" in str(compare(["logical", "logical"], episodes=50))


def test_seeds_share_no_games():
    runs = [compare(["logical"], episodes=20, seed=seed) for seed in (-1, 0, 1)]
    assert len({row["seed"] for run in runs for row in run.rows()}) == 60


def test_maps(write):
    write("caves/README.md", "Our caves")
    write("caves/b.txt", ". W\n. G")
    write("caves/a.txt", "size 3\nwumpus 3 3\ngold 2 2\npit 2 1")
    result = compare(["logical"], maps="caves")
    assert [(row["map"][-5:], row["score"]) for row in result.rows()] == [
        ("a.txt", -1),
        ("b.txt", 994),
    ]
    assert "--map" in result["logical"].worst_games[0].command
    write("caves/c.txt", ". X\n. G")
    with pytest.raises(WumpusError, match=r"c\.txt, line 1"):
        compare(["logical"], maps="caves")


def test_memory_stays_flat(monkeypatch):
    monkeypatch.setattr(scheduler, "LARGEST_BATCH", 64)

    def peak(episodes):
        tracemalloc.start()
        compare(["logical"], episodes=episodes, pit_prior=1, adjust=False, jobs=1, keep_rows=False)
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    peak(200)
    # Less than a game's row of 14 bytes; the allocators' free lists make up what is left.
    assert peak(3000)[0] - peak(300)[0] < 10 * 2700


def interrupt_at(share):
    def progress(activity, done):
        if done >= share:
            raise KeyboardInterrupt

    return progress


def test_ctrl_c_keeps_what_is_finished():
    cut = run_comparison(Experiment(NAMES, episodes=10**6, jobs=1), interrupt_at(2e-5))
    whole = compare(NAMES, episodes=cut["logical"].episodes)
    assert cut.interrupted and "Interrupted" in str(cut)
    assert (cut.agents, cut.command) == (whole.agents, whole.command)
    assert list(cut.rows()) == list(whole.rows())


def test_ctrl_c_ends_a_sweep():
    cut = run_sweep(
        Experiment(NAMES, episodes=100, jobs=1), "noise", [0, 0.1, 0.2], interrupt_at(0.34)
    )
    assert cut.interrupted and cut.values == (0, 0.1)
    assert "At 0.1, only 3 caves" in str(cut)


@pytest.mark.parametrize(
    ("parameter", "value"),
    [
        ("pit_prior", 0.1),
        ("size", (3, 5)),
        ("death_penalty", 0),
        ("assumed_prior", 0.02),
        ("noise", 0.1),
    ],
)
def test_a_sweep_is_a_comparison_at_each_value(parameter, value):
    (point,) = sweep(["probabilistic"], parameter, [value], episodes=60).comparisons
    assert point.agents == compare(["probabilistic"], episodes=60, **{parameter: value}).agents
    assert point.agents[0].score != compare(["probabilistic"], episodes=60).agents[0].score


def test_the_gap_to_the_optimum():
    result = compare(["logical", "optimal"], size=(3, 2), exact=True)
    assert result["optimal"].gap == pytest.approx(0, abs=1e-9)
    assert result["logical"].gap == pytest.approx(498.833856 - result["logical"].score, abs=1e-6)
    assert "gap" in str(result)
    assert "gap" not in str(compare(["logical"], size=(5, 5), episodes=2))


def test_one_game_gives_finite_json():
    json.dumps(compare(NAMES, episodes=1).to_dict(), allow_nan=False)


def test_the_typed_options_are_the_experiments_and_are_all_documented():
    options = set(Options.__annotations__)
    assert options == {field.name for field in fields(Experiment)} - {"agents", "finder"}
    assert all(f"    {name}: " in compare.__doc__ for name in options)
    with pytest.raises(TypeError, match="Did you mean 'episodes'"):
        compare(["logical"], episods=5)
