"""`wumpus play` and `wumpus sandbox`, without a window."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pygame
import pytest
from PIL import Image

from wumpus import compare
from wumpus.cli import main
from wumpus.viewer.state import executor, true_utilities
from wumpus.viewer.window import display
from wumpus.world import RULES, Action, Replay, load_map, parse_map, save_replay

RUN_GAME = Path(__file__).parents[3] / "run_game.py"
SMALL = ["--window", "640x400"]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_run_game_takes_a_screenshot_without_a_display():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, RUN_GAME, "--screenshot", "a.png"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("Saved a.png\n", "")
    with Image.open("a.png") as picture:
        assert picture.size == (1920, 1080) and picture.getcolors(1000) is None


def test_the_first_cave_has_logic_give_up_and_probability_gamble(capsys):
    assert main(["play", "--text", "--versus", "logical"]) == 0
    logical, probabilistic = capsys.readouterr().out.split("probabilistic in gamble")
    assert "without the gold" in logical and "with the gold" in probabilistic


def test_narration_shows_the_gamble_and_the_ending(capsys):
    assert main(["play", "--text"]) == 0
    text = capsys.readouterr().out
    assert text.isascii() and "*20%" in text and "is worth its 20% risk" in text
    assert "Climbed out with the gold" in text.splitlines()[-1]


def test_a_wait_is_not_narrated_as_a_grab(capsys):
    moves = (Action.GRAB, Action.FORWARD, Action.GRAB)
    cave, rules = parse_map(". . . . W\n. G . . ."), replace(RULES["aima"], wander=0.1)
    save_replay(Replay(cave, rules, 0, "you", moves), "r.json")
    assert main(["play", "--replay", "r.json", "--text"]) == 0
    actions = re.findall(r"-> (\w+)", capsys.readouterr().out)
    assert actions == ["wait", "forward", "grab"]


def test_what_an_agent_prints_comes_before_the_action_that_follows_it(capsys, climber):
    agent = climber(
        "print('move', n := next(moves)); print('doubt', file=sys.stderr)\n"
        "if n == 0: return Action.GRAB",
        top="moves = iter(range(9)); sys.stdout.reconfigure(line_buffering=True)",
    )
    assert main(["play", "--text", "--agent", agent]) == 0
    out, err = capsys.readouterr()
    lines = [line.strip() for line in out.splitlines() if "move" in line or "->" in line]
    assert (lines, err) == (["move 0", "-> grab", "move 1", "-> climb"], "doubt\n" * 2)


def test_a_game_of_an_experiment_repeats_by_its_seed(capsys, climber):
    agent = climber("if random.random() < 0.9: return random.choice(list(Action))")
    row = max(compare([agent], episodes=20, seed=2).rows(), key=lambda row: row["steps"])
    assert main(["play", "--text", "--agent", agent, "--seed", str(row["seed"])]) == 0
    assert f"at step {row['steps']}. Score: {row['score']}." in capsys.readouterr().out


def test_without_a_display_it_says_so_in_a_line_and_plays_in_text(capsys, monkeypatch):
    monkeypatch.setattr(pygame.display, "get_driver", lambda: "offscreen")
    assert not display.has_display()
    assert main(["play", "--map", "textbook"]) == 0
    out, err = capsys.readouterr()
    assert err == "There is no display, so this runs in the terminal.\n" and "Score" in out


def test_sdl_is_asked_for_sharp_windows_before_it_starts(monkeypatch):
    hint, seen = "SDL_WINDOWS_DPI_AWARENESS", []
    monkeypatch.delenv(hint, raising=False)
    monkeypatch.setattr(pygame.display, "init", lambda: seen.append(os.environ.get(hint)))
    monkeypatch.setattr(pygame.display, "get_driver", lambda: "dummy")
    assert display.has_display() and seen == ["permonitorv2"]


def test_the_wrong_pygame_is_named_with_its_cure(capsys, monkeypatch):
    monkeypatch.delattr(pygame, "IS_CE")
    assert main(["play"]) == 1
    assert "pip install pygame-ce" in capsys.readouterr().err


def test_a_replay_is_recorded_and_narrated(capsys):
    save_replay(Replay(load_map("textbook"), RULES["aima"], 0, "you", (Action.FORWARD,)), "r.json")
    assert main(["play", "--replay", "r.json", "--record", "a.gif", *SMALL]) == 0
    with Image.open("a.gif") as recording:
        assert recording.n_frames >= 5
    assert main(["play", "--replay", "r.json", "--text"]) == 0
    assert "The replay ends here." in capsys.readouterr().out


def test_a_picture_is_overwritten_only_by_force():
    Path("a.png").write_text("precious")
    command = ["sandbox", "--exercise", "--why", "1,3", "--screenshot", "a.png", *SMALL]
    assert main(command) == 1 and Path("a.png").read_text() == "precious"
    assert main([*command, "--force"]) == 0 and Path("a.png").read_bytes()[1:4] == b"PNG"


def test_the_exercise_in_text(capsys):
    assert main(["sandbox", "--exercise", "--text"]) == 0
    assert "86.2%" in capsys.readouterr().out


@pytest.mark.parametrize(
    "command", ["sandbox --exercise --text", "probabilities 1,1 1,2:breeze 2,1:breeze"]
)
def test_why_in_text_gives_the_products_the_sum_and_the_normalisation(capsys, command):
    assert main([*command.split(), "--why", "1,3"]) == 0
    text = " ".join(capsys.readouterr().out.split())
    assert "- P - 0.2 x 0.8 x 0.8 0.128 16/29" in text
    assert "= 0.232 P(pit) = (0.032 + 0.032 + 0.008) / 0.232 = 9/29" in text


@pytest.mark.parametrize("noise", ["0", "0.1"])
def test_a_narrated_game_explains_a_square_and_marks_estimates_in_ascii(capsys, noise):
    assert main(["play", "--text", "--why", "3,2", "--map", "gamble", "--noise", noise]) == 0
    text = capsys.readouterr().out
    assert text.isascii() and "expected utility   ~ +" in text
    assert "keeps the prior" in text and "P(pit) = (" in text


def test_logic_in_text_has_no_odds(capsys):
    assert main(["play", "--text", "--versus", "logical", "--why", "3,3"]) == 0
    logical, probabilistic = capsys.readouterr().out.split("probabilistic in gamble")
    assert "deadly" in logical and "%" not in logical and "%" in probabilistic


@pytest.mark.parametrize("way", [["--text"], ["--screenshot", "a.png", *SMALL]])
def test_a_crashing_agent_fails_the_command(capsys, way):
    Path("a.py").write_text("class A:\n def __init__(s, b): pass\n def act(s, p): 1 / 0")
    assert main(["play", "--agent", "a.py:A", *way]) == 1
    assert "ZeroDivisionError: division by zero\n  a.py, line 3" in capsys.readouterr().err


@pytest.mark.parametrize("way", [["--text"], ["--record", "a.gif", *SMALL]])
def test_an_agent_that_ends_its_process_fails_the_command(capsys, climber, way):
    assert main(["play", "--agent", climber("os._exit(7)"), *way]) == 1
    assert "exit code 7" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("play --agent logicl", "logical"),
        ("play --agent optimal --size 9x9", "16"),
        ("play --pit-prior 2", "from 0 to 1"),
        ("play --assumed-prior nan", "assumed prior"),
        ("play --map nowhere.txt", "nowhere.txt"),
        ("play --map textbook --size 5x5", "4x4"),
        ("play --screenshot a.gif", ".png"),
        ("play --text --step -1", "there is no step -1"),
        ("play --record missing/a.gif", "missing"),
        ("play --screenshot a.png --step 999", "no step 999"),
        ("play --time-limit 0", "time limit"),
        ("play --why 9,9", "outside"),
        ("play --why 9,9 --text", "outside"),
        ("play --window 9x9", "640x400"),
        ("play --human --text", "window"),
        ("sandbox 9,9", "outside"),
    ],
)
def test_bad_input_gets_one_line(capsys, arguments, cause):
    assert main(arguments.split()) == 1
    message = capsys.readouterr().err
    assert cause in message and message.count("\n") == 1
    assert list(Path().iterdir()) == []


def svg_texts(path):
    return [each.text for each in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def test_an_svg_has_its_text_as_text_and_needs_no_pygame():
    Path("a&b.txt").write_text(". . W\n. . G")
    program = "import sys; sys.modules['pygame'] = None; from wumpus.cli import main; exit(main())"
    options = ["play", "--map", "a&b.txt", "--step", "0", "--screenshot", "a.svg"]
    subprocess.run([sys.executable, "-c", program, *options], check=True)
    assert {"a&b.txt", "Setup", "proved safe", "Go to (2, 1)"} <= set(svg_texts("a.svg"))
    source = Path("a.svg").read_text("utf-8")
    assert "<image" not in source
    assert set(re.findall(r'(?:href="#|url\(#)([\w-]+)', source)) <= set(
        re.findall(r' id="(.*?)"', source)
    )


@pytest.mark.parametrize(
    ("options", "squares"),
    [
        ("--step 0 --screenshot a.svg", [(1, 1)]),
        ("--step 1 --export a.html", [(2, 1)]),
        ("--step 0 --board-only --enlarge --screenshot a.png", [(1, 1)]),
        ("--step 0 --board-only --screenshot a.png", []),
        ("--step 0 --why 1,2 --screenshot a.svg", []),
        ("--step 0 --overlay logic --screenshot a.svg", []),
        ("--board-only --record a.gif --window 640x400", []),
        ("--board-only --export a.html", []),
        ("--text", []),
    ],
)
def test_true_utilities_are_found_only_where_they_are_shown(monkeypatch, options, squares):
    asked, walk = [], true_utilities._walk

    def spy(queries, send):
        asked.extend(query.knowledge.pose.square for query in queries)
        walk(queries, send)

    monkeypatch.setattr(true_utilities, "_walk", spy)
    monkeypatch.setattr(executor, "QUICK_SECONDS", 0)  # so that no step is there at once
    Path("small.txt").write_text(". . W\n. . G")
    assert main(["play", "--agent", "logical", "--map", "small.txt", *options.split()]) == 0
    assert asked == squares


@pytest.mark.parametrize("seconds", [0, 5])
def test_a_picture_of_a_long_game_counts_the_same_steps_however_fast_the_agent_is(
    monkeypatch, seconds
):
    monkeypatch.setattr(executor, "QUICK_SECONDS", seconds)
    game = "--agent safest --size 12x12 --pit-prior 0.02 --seed 3 --step 5"
    assert main(["play", *game.split(), "--screenshot", "a.svg"]) == 0
    assert "Step 5 of 105+" in svg_texts("a.svg")


def test_board_only_leaves_out_the_bars_in_every_format():
    assert main(["play", "--board-only", "--screenshot", "a.svg"]) == 0
    words = {text for text in svg_texts("a.svg") if not text[0].isdigit()}
    assert words == {"P(pit ∨ wumpus)", "safest", "proved pit"}
    assert (
        main(["sandbox", "--exercise", "--why", "1,3", "--board-only", "--screenshot", "b.svg"])
        == 0
    )
    assert "Why (1, 3)?" in svg_texts("b.svg") and "Setup" not in svg_texts("b.svg")
    Path("short.txt").write_text("P W\n. G")
    pictures = ["--screenshot", "a.png", "--record", "a.gif"]
    assert main(["play", "--map", "short.txt", "--board-only", *pictures]) == 0
    for name in "a.png", "a.gif":
        with Image.open(name) as picture:
            assert 0.9 < picture.width / picture.height < 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--export a.txt", "must end in .html"),
        ("--export a.html --browser", "choose one of --browser and --export"),
        ("--browser --screenshot a.svg", "choose one of --browser and --screenshot"),
        ("--runtime pyodide", "--runtime is for"),
        ("--export a.html --step 99", "no step 99"),
        ("--export a.html --agent mine.py", "cannot run mine.py"),
    ],
)
def test_a_page_that_cannot_be_made_is_refused(capsys, options, cause):
    Path("mine.py").write_text("class Mine:\n def act(self, percept): ...")
    assert main(["play", *options.split()]) != 0
    assert cause in capsys.readouterr().err and [*Path().iterdir()] == [Path("mine.py")]
