"""What users stored with a released version still opens whole. Never regenerate these files.

0.2.0 wrote the same bytes as 0.1.0 for the map and the replays, so those are kept once.
"""

import json
from pathlib import Path

import pytest

import bayes
import wumpus
from wumpus.world import load_replay

STORED = Path(__file__).parent
FOLDER = STORED / "0.1.0"
CAVE = wumpus.Cave((4, 4), {(3, 1), (3, 3), (4, 4)}, wumpus=(1, 3), gold=(2, 3))


def states(net, name):
    return [str(state) for state in net.variables[name].states]


@pytest.mark.parametrize("suffix", ["bif", "bif.gz", "xml", "net", "xdsl", "uai"])
def test_a_network_keeps_its_names_states_and_numbers(suffix):
    net = bayes.load(FOLDER / f"clinic.{suffix}")
    assert {name: states(net, name) for name in net.variables} == {
        "Season": ["dry", "wet"],
        "Blood pressure": ["< 5", "5 to 7.5", ">=7.5"],
        "Fièvre": ["True", "False"],
        "2nd visit": ["1", "2"],
    }
    fever = 0.7 * (0.1 * 0.01 + 0.3 * 0.2 + 0.6 / 3) + 0.3 * (0.5 * 0.4 + 0.25 * (0.55 + 0.96))
    assert net.query("Fièvre")[True] == pytest.approx(fever, abs=1e-15)
    assert net.query("2nd visit")["1"] == pytest.approx(0.125 * fever + 0.75 * (1 - fever))
    evidence = bayes.load_evidence(FOLDER / "clinic.evid", net)
    assert net.query("2nd visit", evidence)["2"] == pytest.approx(0.875)


@pytest.mark.parametrize("suffix", ["bif", "xml", "net", "xdsl", "uai"])
def test_a_network_keeps_its_intervals_numbers_and_noisy_node(suffix):
    net = bayes.load(STORED / "0.2.0" / f"ward.{suffix}")
    assert net.query("Age", {"Age": 53})["[18, inf)"] == 1
    assert net.query("Age")["(-inf, 18)"] == 0.25
    assert net.variables["Visits"].states == (1, 2)
    assert net.query("Fièvre")[False] == pytest.approx(0.75 * 0.95**7, abs=1e-15)


@pytest.mark.parametrize("suffix", ["bif", "xml", "net", "xdsl"])
def test_a_network_keeps_its_metadata(suffix):
    metadata = bayes.load(STORED / "0.2.0" / f"ward.{suffix}").metadata
    visits = metadata.node("Visits")
    assert metadata.description == 'A "ward" & its <visits>'
    assert (visits.label, visits.position) == ("Nº of visits", (200, 120))
    assert (visits.state_labels, visits.properties) == ({1: "once"}, {"unit": "a year"})


@pytest.mark.parametrize("suffix", ["xml", "net", "xdsl"])
def test_a_decision_network_keeps_its_value(suffix):
    solution = bayes.load(STORED / "0.2.0" / f"piano.{suffix}").solve()
    assert solution.expected_utility == pytest.approx(-60 + 0.7 * 0.9 * 800 - 0.3 * 0.2 * 1200)


def test_a_map():
    assert wumpus.load_map(FOLDER / "cave.txt") == CAVE


@pytest.mark.parametrize(
    ("name", "score", "breezes"),
    [
        ("aima", 973, "011100000011101100"),
        ("uci", 973, "011100000011101100"),
        ("wsu", 974, "011100000011101100"),
        ("noisy", 973, "100011001100000011"),
    ],
)
def test_a_replay_gives_the_same_game(name, score, breezes):
    replay = load_replay(FOLDER / f"replay-{name}.json")
    games = replay.games()
    assert (replay.cave, replay.agent, games[-1].score) == (CAVE, "you", score)
    assert "".join(str(int(game.percept.breeze)) for game in games) == breezes


@pytest.mark.parametrize("version", ["0.1.0", "0.2.0"])
def test_results_keep_their_keys_and_their_seeds(version):
    stored = json.loads((STORED / version / "results.json").read_text(encoding="utf-8"))
    today = wumpus.compare(["logical", "probabilistic"], episodes=50, seed=1).to_dict()
    assert stored.keys() <= today.keys()
    assert stored["agents"][0].keys() <= today["agents"][0].keys()
    assert stored["differences"][0].keys() <= today["differences"][0].keys()
    assert today["agents"][0]["score"] == pytest.approx(stored["agents"][0]["score"])
