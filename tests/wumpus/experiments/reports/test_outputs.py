"""The command lines, and the files that they write."""

import csv
import json
import os
import re
from html import unescape
from pathlib import Path

import pytest

from wumpus import compare
from wumpus.experiments.experiment import Experiment
from wumpus.experiments.statistics.calibration import calibration


def test_json_holds_nothing_that_an_agent_prints(wumpus, climber):
    noisy = climber("print('hi'); os.write(1, b'hi'); os.write(2, b'hi')", top="print('hi')")
    code, out, err = wumpus(f"compare logical {noisy} --episodes 30 --seed 1 --json")
    result = json.loads(out)
    assert (code, err, result["format"], result["version"]) == (0, "", "wumpus-results", 1)
    expected = {"episodes": 30, "score": -1, "win_rate": 0, "errors": 0}
    assert expected.items() <= result["agents"][1].items()
    (difference,) = result["differences"]
    assert (difference["a"], difference["b"]) == (noisy, "logical")
    assert difference["score"] == pytest.approx(-1 - result["agents"][0]["score"])


@pytest.mark.parametrize(
    "line",
    [
        "compare logical safest --episodes 30 --seed -2 --rules wsu --size 3x3 --noise 0.1",
        "compare probabilistic --exact --size 3x2 --assumed-prior 0.5 --death-penalty 10",
        "sweep logical probabilistic --vary size=2x2,3x2 --exact --pit-prior 0.1",
        "sweep probabilistic --vary death-penalty --size 2x2 --adjust --episodes 10",
    ],
)
def test_the_stated_command_reproduces_the_result(wumpus, line):
    first = wumpus(f"{line} --json")
    assert wumpus(json.loads(first[1])["command"].removeprefix("wumpus ") + " --json") == first


def test_a_contrast_replays_with_its_score(wumpus):
    (contrast, *_) = compare(["logical", "logical-guess"], episodes=40, noise=0.1).contrasts
    for game in contrast.ahead, contrast.behind:
        code, out, _ = wumpus(game.command.removeprefix("wumpus ") + " --text")
        assert code == 0 and str(game.score) in "".join(out.splitlines()[-5:])


def test_a_mistakes_command_opens_that_move(wumpus):
    mistake = compare(["safest"], episodes=40, seed=2, assumed_prior=0.3)["safest"].mistakes[0]
    line = mistake.command.removeprefix("wumpus ") + " --text"
    code, out, _ = wumpus(line)
    assert (code, mistake.kind) == (0, "needless risk")
    assert re.search(r"Step (\d+)", out)[1] == str(mistake.step)
    assert re.search("-> (.*)", out)[1] == "forward"
    code, _, err = wumpus(line.replace(f"--step {mistake.step}", "--step 999"))
    assert code == 1 and err.startswith("wumpus: there is no step 999")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compare", "at least one agent"),
        ("compare logicl", "Did you mean 'logical'"),
        ("compare logical --episodes 0", "from 1 to"),
        ("compare logical --episodes 5 --exact", "choose one"),
        ("compare logical --pit-prior 2", "0 to 1"),
        ("compare logical --assumed-prior nan", "0 to 1"),
        ("compare logical --jobs 0", "jobs"),
        ("compare logical --time-limit 0", "time limit"),
        ("compare logical --maps nowhere", "no folder"),
        ("compare logical --maps caves --adjust", "random caves"),
        ("compare optimal --size 5x5", "16 squares"),
        ("compare random --exact", "--episodes"),
        ("compare logical --episodes 1000000000 --csv nowhere/a.csv", "no folder"),
        ("compare logical --episodes 1000000000 --report old.html", "--force"),
        ("compare logical --csv a --summary a", "of their own"),
        ("sweep logical --vary colour", "cannot vary"),
        ("sweep logical --vary noise=0,x", "'x' is no noise"),
        ("sweep logical --vary noise=0,7 --episodes 1000000000", "0 to 1"),
        ("sweep logical --vary noise --noise 0.1", "both fixed and varied"),
    ],
)
def test_bad_input_gets_one_line(wumpus, write, line, message):
    write("old.html", "kept")
    code, out, err = wumpus(line)
    assert code and not out and message in err and err.count("\n") == 1
    assert Path("old.html").read_text() == "kept"


def test_odd_names_stay_text(wumpus, climber):
    agent = climber("if percept.breeze: raise ValueError('<script>[red]')", "=1+1[b]&$x$.py")
    code, out, _ = wumpus(
        f"compare {agent} safest --episodes 200 --csv g.csv --summary s.csv --report r.html"
    )
    assert code == 0 and agent in out and "<script>[red]" in out
    for name, count in ("g.csv", 400), ("s.csv", 2):
        rows = list(csv.DictReader(Path(name).read_text(encoding="utf-8").splitlines()))
        assert (len(rows), rows[0]["agent"]) == (count, "'" + agent)
    page = Path("r.html").read_text(encoding="utf-8")
    assert "<script" not in page and "<script>[red]" in unescape(page)
    assert re.findall(r'(?:src|href)="(\w+)', page) == ["data"] * 4
    assert "wumpus play --agent safest --seed" in page
    assert ("wumpus compare" in page) == (os.name != "nt")  # Windows has no safe quoting for a $


def test_an_exact_sweeps_report(wumpus):
    code, out, _ = wumpus(
        "sweep logical probabilistic --vary noise=0,0.1 --exact --size 2x2 --report r.html"
    )
    page = Path("r.html").read_text(encoding="utf-8")
    assert code == 0 and "±" not in out
    assert "Scores by noise" in page and "wumpus play" in page and "Calibration" in page


def test_python_overwrites_nothing_unasked(write):
    result, path = compare(["logical"], episodes=2), Path(write("a.csv", "kept"))
    with pytest.raises(FileExistsError):
        result.save_csv(path)
    result.save_csv(path, force=True)
    assert path.read_text().startswith("agent,seed,map,score,outcome,steps,winnable,error\n")


def test_calibration_tells_sound_beliefs_from_unsound():
    def worst_miss(**options):
        bins = calibration("safest", Experiment(["logical"], episodes=2500, **options).sample)
        return max(abs(b.predicted - b.observed) for b in bins if b.squares > 100)

    assert worst_miss() < 0.07
    assert worst_miss(assumed_prior=0.6) > 0.1
    assert calibration("logical", Experiment(["logical"], episodes=300).sample) == []
