import json

import pytest

from wumpus.cli import main


def test_the_exercise_as_a_board(capsys):
    assert main(["probabilities", "1,1", "(1, 2):BREEZE", "2,1:b"]) == 0
    out = capsys.readouterr().out
    assert "2 |      B  86.2%    20%    20%" in out
    assert "31%: (3, 1), (1, 3)" in out


def test_json(capsys):
    assert main(["probabilities", "1,1:breeze,stench", "--size", "3x2", "--json"]) == 0
    squares = {(s["x"], s["y"]): s for s in json.loads(capsys.readouterr().out)["squares"]}
    assert len(squares) == 6
    assert (squares[2, 1]["pit"], squares[2, 1]["wumpus"]) == pytest.approx((5 / 9, 1 / 2))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["1,1:breeze", "1,2", "2,1"], "no cave gives these percepts"),
        (["1,1", "--pit-prior", "1.5"], "from 0 to 1"),
        (["1,1", "--size", "500x4"], "2 to 200"),
        (["9,9"], "outside the 4x4 cave"),
        (["1,1:draught"], "a visit looks like"),
        (["1,1", "1,1:b"], "given twice"),
    ],
)
def test_bad_input_gets_one_line(capsys, arguments, message):
    assert main(["probabilities", *arguments]) != 0
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_under_noise_the_wumpus_is_weighed_by_its_wrong_readings(capsys):
    assert main(["probabilities", "1,1", "2,1:s", "1,2", "--noise", "0.1", "--why", "1,3"]) == 0
    said = " ".join(capsys.readouterr().out.split())
    assert "2 of the 3 stench readings would be wrong. That has the weight 0.1^2 x 0.9." in said


def test_logic_says_which_readings_contradict_each_other(capsys):
    game = "play --agent logical --noise 0.15 --seed 23 --step 20 --overlay logic --why 1,2 --text"
    assert main(game.split()) == 0
    assert "no square beside the breeze at (1, 3) can hold a pit. Logic" in capsys.readouterr().out


def test_the_sandbox_refuses_a_wumpus_that_it_cannot_track(capsys):
    assert main(["sandbox", "--wander", "0.2", "--text"]) != 0
    assert "--wander is for `play`" in capsys.readouterr().err
