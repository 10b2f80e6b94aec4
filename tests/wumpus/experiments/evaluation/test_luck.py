"""The adjustment: no bias, checked over every cave; less noise; and when it is on."""

import json
import random
from dataclasses import replace

import pytest

from wumpus import AGENTS, RULES, Action, Briefing, Cave, Game, compare, sweep
from wumpus.experiments.evaluation.luck import luck_of
from wumpus.experiments.experiment import Experiment
from wumpus.experiments.setting import Setting

AIMA = RULES["aima"]
HIDDEN = replace(RULES["uci"], sizes=(((2, 2), 0.3), ((3, 2), 0.5), ((2, 3), 0.2)))


class Erratic:
    """Any action for a history of percepts; after some histories, none."""

    def __init__(self, briefing):
        self.percepts = []

    def act(self, percept):
        self.percepts.append(percept)
        rng = random.Random(repr(self.percepts))
        return rng.choices([*Action, None], weights=[12, 5, 2, 1, 2, 0.3, 1])[0]


@pytest.mark.parametrize("make", [AGENTS["safest"], AGENTS["probabilistic"], Erratic])
@pytest.mark.parametrize(
    "setting",
    [
        Setting(AIMA, (3, 2), assumed_prior=0.05),
        Setting(replace(AIMA, max_actions=4, max_actions_per_square=0), (2, 2)),
        Setting(HIDDEN),
        Setting(RULES["uci"], (3, 2)),  # a size that the rules do not expect
    ],
)
def test_luck_is_zero_on_average_over_all_caves(setting, make, every_cave):
    rules, mean, spread = setting.rules, 0.0, 0.0
    for size, weight in [(setting.size, 1)] if setting.size else rules.sizes:
        for chance, *places in every_cave(size, rules.pit_prior, rules.pit_area(size)):
            game = start = Game.start(Cave(size, *places), rules)
            agent, actions = make(Briefing(setting.believed_rules, size)), []
            while not game.over and (action := agent.act(game.percept)) is not None:
                actions.append(action)
                game = game.step(action)
            luck = luck_of(setting, start, actions)
            mean, spread = mean + weight * chance * luck, spread + weight * chance * abs(luck)
    assert mean == pytest.approx(0, abs=1e-9) and spread > 100


@pytest.mark.parametrize("setting", [{"size": (3, 3)}, {"size": (3, 2), "noise": 0.1}])
def test_adjusted_scores_are_the_exact_ones_from_far_fewer_games(setting):
    agents = ["logical", "probabilistic"]
    setting |= {"jobs": 1}
    truth, result = (
        compare(agents, exact=True, **setting),
        compare(agents, adjust=True, **setting),
    )
    for agent in result.agents:
        (low, high), (plain_low, plain_high) = agent.adjusted_ci, agent.score_ci
        assert low < truth[agent.name].score < high
        assert 3 * (high - low) < plain_high - plain_low
    (lead,) = result.differences
    assert lead.adjusted_ci[0] < truth.differences[0].score < lead.adjusted_ci[1]


def test_a_game_that_kills_its_process_keeps_its_luck(climber):
    statements = (
        "if percept.stench: {}\nif not percept.breeze and not percept.bump: return Action.FORWARD"
    )
    raises = climber(statements.format("raise ValueError"), "raises.py")
    exits = climber(statements.format("os._exit(1)"), "exits.py")
    first, second = compare([raises, exits], episodes=6, size=(3, 3), adjust=True, jobs=1).agents
    assert first.errors == second.errors > 0
    assert first.adjusted == second.adjusted != first.score


def test_an_agent_that_uses_no_luck_gets_no_noise(climber):
    (timid,) = compare([climber()], episodes=500, jobs=1).agents
    assert timid.adjusted == pytest.approx(-1, abs=6)
    assert timid.adjusted_ci[1] - timid.adjusted_ci[0] < 1.2 * (
        timid.score_ci[1] - timid.score_ci[0]
    )


@pytest.mark.parametrize(
    ("options", "adjusted", "games"),
    [
        ({}, True, 10_000),
        ({"size": (4, 4), "pit_prior": 0.1, "adjust": True}, True, 10_000),
        ({"adjust": False}, False, 10_000),
        ({"size": (10, 10)}, False, 10_000),
        ({"rules": "uci"}, False, 10_000),
        ({"noise": 0.1}, False, 10_000),
        ({"wander": 0.1}, False, 10_000),
        ({"size": (10, 10), "adjust": True}, True, 2000),
        ({"size": (10, 10), "adjust": True, "episodes": 30_000}, True, 30_000),
    ],
)
def test_the_setting_alone_decides_the_games(options, adjusted, games):
    for agents in ["random"], ["logical", "probabilistic"]:
        sample = Experiment(agents, **options).sample
        assert (sample.adjusted, len(sample)) == (adjusted, games)
        assert bool(sample.reviewed_count(is_users=False)) == adjusted


@pytest.mark.parametrize("options", [{"exact": True, "adjust": True}, {"maps": "caves"}])
def test_only_random_caves_have_luck(options):
    assert not Experiment(["logical"], **options).adjusted


def test_a_default_is_explained(wumpus):
    line = "compare logical --size 2x2 --pit-prior 1"
    plain, adjusted, asked = (wumpus(line + more)[1] for more in ("", " --adjust", " --episodes 9"))
    assert "same 10,000 caves (the default;" in plain and "default only on 4x4" in plain
    assert "same 2,000 caves (the default with --adjust" in adjusted
    assert "same 9 caves." in asked


def test_the_flags_and_the_outputs(wumpus):
    line = "compare logical probabilistic --size 3x3 --episodes 50"
    on, off = (
        json.loads(wumpus(f"{line} {flag} --json")[1]) for flag in ("--adjust", "--no-adjust")
    )
    assert on["command"].count("--adjust") == off["command"].count("--no-adjust") == 1
    for key in "agents", "differences":
        for with_it, without in zip(on[key], off[key], strict=True):
            assert with_it["score"] == without["score"]
            assert with_it["adjusted_ci"][0] < with_it["adjusted"] < with_it["adjusted_ci"][1]
            assert without["adjusted"] is without["adjusted_ci"] is None
    assert f"{on['agents'][0]['adjusted']:.1f} ±" in wumpus(f"{line} --adjust")[1]
    assert "adjusted" not in wumpus(f"{line} --no-adjust")[1]


@pytest.mark.parametrize(("parameter", "adjusted"), [("noise", False), ("pit_prior", True)])
def test_a_sweep_adjusts_all_of_its_values_or_none(parameter, adjusted):
    result = sweep(["logical"], parameter, [0, 1], episodes=5)
    assert [row["adjusted"] is not None for row in result.summary()] == [adjusted] * 2
