"""The real event loop, driven by posted events."""

import json
from dataclasses import replace
from pathlib import Path

import pygame
import pytest
from PIL import Image

from wumpus.agents import AGENTS, Briefing
from wumpus.viewer.painters.pixels import paint
from wumpus.viewer.state.analysis import Overlay
from wumpus.viewer.state.session import Mode
from wumpus.viewer.ui import theme
from wumpus.world import RULES, Action, Game, Outcome, load_map, load_replay, random_cave

BREEZY_START = ". . . G\n. . . .\nP . . W\n. . . ."
SPARSE = replace(RULES["aima"], pit_prior=0.05, max_actions=60, max_actions_per_square=0)


def actions_of(name, cave, rules=RULES["aima"], told=None, seed=0):
    """The game as an experiment would play it, with no viewer."""
    agent = AGENTS[name](Briefing(told or rules, cave.size, seed))
    game, actions = Game.start(cave, rules, seed), []
    while not game.over:
        actions.append(agent.act(game.percept))
        game = game.step(actions[-1])
    return actions


def test_it_plays_to_the_end_and_says_why_it_ended(launch):
    user = launch()
    user.press("space")
    user.wait(1000)
    assert user.game.outcome is Outcome.GOLD
    assert user.game.steps == len(actions_of("probabilistic", user.game.cave))
    assert user.sees("Out with the gold!") and user.sees("The gold lay at (2, 3)")
    assert not user.session.timeline.playback.playing


def test_a_death_names_its_cause_and_the_risk_taken(launch):
    user = launch(Mode.PLAY, BREEZY_START)
    user.press("left", "up")
    assert user.sees("Fell into a pit") and user.sees("the risk of that step was 56%")  # 0.2/0.36


def test_stepping_scrubbing_and_pausing(launch):
    user = launch()
    user.press("right", "right", "right", "left")
    assert user.game.steps == 2
    user.drag(user.pixel("Timeline", 0.2), user.pixel("Timeline", 1.5))
    assert user.game.over
    user.click("To the start")
    user.wait(100)
    assert user.game.steps == 0


def test_speed_changes_how_far_a_game_gets(launch):
    user, reached = launch(), []
    for keys in ("[",), ("]", "]", "]"):
        user.press("home", *keys, "space")
        user.wait(3)
        reached.append(user.game.steps)
    assert reached[0] < 2 < reached[1]


def test_a_move_is_seen_between_its_squares(launch):
    user = launch()
    before = pygame.image.tobytes(user.window.surface, "RGB")
    user.post_key("right")
    user.window.tick(0.2)
    assert 0 < user.session.timeline.playback.position < 1
    assert pygame.image.tobytes(user.window.surface, "RGB") != before


@pytest.mark.parametrize(
    ("keys", "options"),
    [
        ("r", {}),
        ("v ?", {}),
        ("r 6", {"rules": replace(RULES["aima"], wander=0.5), "agent": "safest"}),
        ("5", {"cave": None, "size": (30, 30), "seed": 14, "agent": "safest", "rules": SPARSE}),
    ],
)
def test_painting_only_what_changes_gives_the_whole_frame(launch, keys, options):
    user, whole, seen = launch(**options), pygame.Surface((800, 500)), set()
    user.press(*keys.split())
    user.session.timeline.playback.playing = True
    user.session.notify("This goes after six seconds.")
    for _ in range(20):
        user.wait(0.37)
        paint(whole, user.window.canvas.shapes)
        pixels = whole.get_buffer().raw
        assert user.window.surface.get_buffer().raw == pixels
        seen.add(hash(pixels))
    assert len(seen) > 5


def test_nothing_is_drawn_while_paused(launch):
    user = launch()
    user.wait(1)
    canvas = user.window.canvas
    for _ in range(50):
        user.window.tick(0.1)
    assert user.window.canvas is canvas


def test_the_decision_panel_gives_each_option_its_risk_and_utility(launch):
    user = launch(cave=BREEZY_START)
    assert user.sees("Leave") and user.sees("56%") and user.sees("−1.0")
    assert {"SCORE", "ARROW", "breeze", "scream"} <= set(user.texts)


def test_the_fog_hides_the_cave_until_it_is_revealed(launch):
    def board_of(user):
        return user.pixels_of("Board")

    users = launch(), launch(cave="W . . .\n. . . .\n. . . P\n. . G .")
    assert board_of(users[0]) == board_of(users[1])
    for user in users:
        user.press("r")
    assert board_of(users[0]) != board_of(users[1])


def test_overlays_change_by_key_and_by_button(launch):
    user = launch(cave=BREEZY_START)
    risky = user.colour_of(1, 2)
    user.press("3")
    assert user.sees("P(wumpus)") and user.colour_of(1, 2) != risky
    user.click("Logic")
    assert user.session.view.overlay is Overlay.LOGIC
    assert user.sees("Unknown") and not user.sees("100%")


def test_a_click_on_a_proved_square_gives_its_proof(launch):
    user = launch(Mode.PLAY)
    user.press("up", "left", "left", "up", "right", "up", "t", "space")
    user.click_square(3, 1)
    assert user.sees("Why (3, 1)?") and user.sees("So the pit is at (3, 1).")
    user.press("escape")
    assert not user.sees("Why")


def test_squares_can_be_asked_about_without_a_mouse(launch):
    user = launch()
    user.press("shift+up", "shift+right")
    assert user.sees("Why (2, 2)?") and user.sees("keeps the prior, 0.2")


def test_tab_reaches_a_control_and_return_presses_it(launch):
    user = launch()
    user.press("tab", "tab", "return")
    assert user.session.mode is Mode.PLAY


def test_new_cave_skips_breezy_starts_unless_told_not_to(launch):
    user, rules = launch(cave=None, seed=0), RULES["aima"]
    calm = [seed for seed in range(1, 9) if not {(1, 2), (2, 1)} & random_cave(rules, seed).pits]
    seeds = []
    for _ in calm:
        user.press("n")
        seeds.append(user.session.setup.seed)
    assert seeds == calm != list(range(1, 9))
    user = launch(cave=None, seed=0)
    for name in "Setup", "More", "Skip breezy starts", "Close":
        user.click(name)
    user.press(*"n" * 8)
    assert user.session.setup.seed == 8


def test_setup_changes_agent_size_prior_and_seed(launch):
    user = launch()
    user.click("Setup")
    user.click("Agent: safest")
    user.click("Raise the width")
    for field, typed in ("Pit prior", "0,1"), ("Seed", "77"):
        user.click(field)
        user.press(*typed)
    user.press("return")
    assert user.game.cave == random_cave(replace(RULES["aima"], pit_prior=0.1), 77, (5, 4))
    assert user.sees("safest") and user.sees("5×4")


def test_setup_refuses_a_prior_that_is_no_probability(launch):
    user = launch()
    user.press("u")
    user.click("Pit prior")
    user.press("7", "return")
    assert user.sees("Cannot start: the pit prior is a probability from 0 to 1, not 7")


@pytest.mark.parametrize("rules", ["aima", "uci", "wsu"])
def test_a_seed_gives_the_game_of_an_experiment(launch, rules):
    rules = replace(RULES[rules], noise=0.05)
    user = launch(cave=None, rules=rules, seed=21, assumed_prior=0.05)
    told = replace(rules, pit_prior=0.05)
    expected = actions_of("probabilistic", random_cave(rules, 21), rules, told, seed=21)
    assert list(user.session.timeline.to_replay().actions) == expected


def test_a_hidden_size_stays_hidden_until_revealed(launch):
    user = launch(cave=". . . . . . G\n. . . . . . W", rules=RULES["uci"])
    assert user.sees("size hidden") and "7" not in user.texts
    user.press("r")
    assert user.sees("7×2") and "7" in user.texts


def test_side_by_side_marks_the_first_step_at_which_they_part(launch):
    user = launch(cave=". . . W\nP . . .\n. . . G\n. . P .", agent="safest")
    user.press("v", "space")
    one, other = (actions_of(name, user.game.cave) for name in ("logical", "safest"))
    divergence = next(n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    user.click(f"Part at {divergence}")
    assert user.game.steps == divergence > 0
    assert user.sees("logical") and user.sees("Here they part ways")
    user.click_square(2, 2, "Rival's board")
    assert user.sees("Why (2, 2)?")


def test_taking_over_and_handing_back(launch):
    user = launch()
    user.press("right", "t", "s", "left", "left", "left", "backspace", "up")
    mine = (Action.SHOOT, Action.TURN_LEFT, Action.TURN_LEFT, Action.FORWARD)
    assert user.session.timeline.to_replay().actions[1:] == mine
    user.click("Hand back")
    user.wait(1000)
    assert user.game.outcome is Outcome.GOLD and not user.game.has_arrow


def test_without_hints_no_odds_are_shown(launch):
    user = launch(Mode.PLAY, BREEZY_START)
    assert user.sees("Hint from probabilistic") and user.colour_of(1, 2)[0] > 150
    user.press("h")
    user.click_square(1, 2)
    assert not user.sees("%") and not user.sees("Why")
    assert user.colour_of(1, 2) == pytest.approx(theme.FOG.dark, abs=12)  # but for the lamp's glow


def test_moves_are_graded_against_the_optimum(launch):
    user = launch(Mode.PLAY, "W G\n. .")
    user.press("m", "g")  # grabbing at nothing wastes one point
    assert user.sees("Grab gave away 1.00 points")


def test_no_move_is_graded_once_the_action_limit_could_matter(launch):
    user = launch(Mode.PLAY, "W G\n. .", rules=replace(RULES["aima"], max_actions=80))
    user.press("m")
    for _ in range(39):
        user.post_key("g")
    user.press("g")
    assert user.sees("So far 40.00 given away")
    user.press("g")
    assert user.sees("No grades: over half") and not user.sees("given away")


def test_grading_says_when_a_cave_is_too_large(launch):
    user = launch(Mode.PLAY, cave=None, size=(9, 9))
    user.press("m")
    assert user.sees("No grades")


def test_the_optimal_agent_plays(launch):
    user = launch(cave="W .\n. G", agent="optimal")
    assert list(user.session.timeline.to_replay().actions) == actions_of("optimal", user.game.cave)


def test_a_long_solve_shows_its_progress_and_outlives_a_new_cave(launch):
    user = launch(Mode.PLAY, cave=None, size=(5, 2), rules=replace(RULES["aima"], pit_prior=0.13))
    user.post_key("m")
    while not user.sees("Solving the game"):
        user.window.tick(0)
        assert user.session.busy
    first = user.session.timeline.solver.solving
    user.press("n", "g")
    assert user.sees("Grab gave away 1.00 points")
    assert user.session.timeline.solver.solving is first and not first.error
    assert len(list(Path("cache").iterdir())) == 1


def test_a_saved_replay_opens_and_nothing_is_overwritten(launch):
    user = launch(Mode.PLAY)
    user.press("up", "s", "ctrl+s", "left", "ctrl+s", "n")
    assert load_replay("replay-1.json").actions == (Action.FORWARD, Action.SHOOT)
    user.click("Files")
    user.click("replay-2.json")
    user.wait(100)
    assert (user.game.square, user.game.score) == ((2, 1), -13)
    assert user.sees("The replay ends here")


def test_a_replay_cannot_make_the_viewer_run_a_file(launch):
    user = launch()
    user.press("ctrl+s")
    Path("spy.py").write_text("open('ran', 'w').close()\nclass Spy:\n def act(self, p): ...")
    fields = json.loads(Path("replay-1.json").read_text()) | {"agent": "spy.py:Spy"}
    Path("replay-1.json").write_text(json.dumps(fields))
    user.post(pygame.DROPFILE, file="replay-1.json")
    user.settle()
    assert user.sees("spy.py:Spy") and not Path("ran").exists()


def test_a_broken_file_is_named_and_the_game_stays(launch):
    user = launch()
    timeline = user.session.timeline
    Path("bad.json").write_text("{")
    user.post(pygame.DROPFILE, file="bad.json")
    user.settle()
    assert user.sees("bad.json, line 1") and user.session.timeline is timeline


def test_pictures_are_exported(launch):
    user = launch(cave=BREEZY_START)
    user.press("ctrl+p", "ctrl+g")
    with Image.open("wumpus-1.png") as still, Image.open("wumpus-1.gif") as recording:
        assert still.size == (800, 500) and recording.n_frames > 3
    assert user.game.steps == 0


def test_a_large_cave_zooms_and_pans(launch):
    user = launch(cave=None, size=(50, 50))
    assert "1" in user.texts and "50" not in user.texts
    user.drag(user.pixel("Board", 0.9), user.pixel("Board", -9))
    assert "50" in user.texts and user.session.view.selected is None
    user.press("0")
    user.click("Board", 0.99, 0.99)
    assert user.sees("Why (50, 50)?")
    user.post(pygame.MOUSEWHEEL, y=5)
    user.settle()
    assert user.texts.count("5") == 0 and user.texts.count("50") == 2


def test_the_exercise_shows_five_layouts_that_add_up(launch):
    user = launch(Mode.SANDBOX)
    user.click("Exercise")
    user.click_square(1, 3)
    results = sorted(text for text in user.texts if text.startswith("= "))
    assert results == ["= 0.008 → 1/29", *["= 0.032 → 4/29"] * 3, "= 0.128 → 16/29"]
    assert {"0.2 × 0.8 × 0.8", "0.2 × 0.2 × 0.2", "pit 0.2", "no pit 0.8"} <= set(user.texts)
    assert user.sees("Sum = 0.128 + 0.032 + 0.032 + 0.032 + 0.008 = 0.232")
    assert user.sees("P(pit) = (0.032 + 0.032 + 0.008) / 0.232 = 9/29")


def test_dragging_the_prior_moves_the_posterior(launch):
    user = launch(Mode.SANDBOX)
    user.press("e")
    user.click_square(2, 2)
    user.drag(user.pixel("Pit prior", 0.2), user.pixel("Pit prior", 0.5))
    assert user.sees("= 4/5")  # at a prior of one half the five layouts are alike


def test_a_contradiction_is_shown_as_such_and_noise_resolves_it(launch):
    user = launch(Mode.SANDBOX)
    user.press("e")
    user.click("Visit tool")
    user.click_square(1, 3)
    user.click_square(2, 2)
    assert user.sees("Contradiction") and user.sees("(1, 2)")
    user.click("Noise", 0.3)
    assert not user.sees("Contradiction")


def test_a_map_is_drawn_saved_and_played(launch):
    user = launch(Mode.SANDBOX)
    user.click("Save map")
    assert user.sees("Place the wumpus and the gold first") and not Path("cave-1.txt").exists()
    for tool, square in ("Pit", (3, 1)), ("Wumpus", (1, 3)), ("Gold", (2, 2)):
        user.click(f"{tool} tool")
        user.click_square(*square)
    user.click("Save map")
    cave = load_map("cave-1.txt")
    assert (cave.pits, cave.wumpus, cave.gold) == ({(3, 1)}, (1, 3), (2, 2))
    user.click("Run the agent")
    assert user.session.mode is Mode.WATCH and user.game.cave == cave


def test_closing_the_window_ends_the_loop(launch):
    user = launch()
    user.post(pygame.QUIT)
    user.window.run()
    assert not user.window.open
