"""The wandering wumpus on the screen: the filter's phases, its arithmetic, and the particles."""

import re
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import wumpus
from wumpus import RULES
from wumpus.cli import main
from wumpus.viewer.board.tiles import Tileset
from wumpus.viewer.page.address import MOVES, address_of, position_at, position_of
from wumpus.viewer.panels.pane import Pane
from wumpus.viewer.panels.tracking import phase_in_words
from wumpus.viewer.position import ShownPosition
from wumpus.viewer.screen import draw_when_ready
from wumpus.viewer.state.analysis import Overlay, Phase, explain
from wumpus.viewer.state.executor import InlineExecutor
from wumpus.viewer.state.session import Mode
from wumpus.viewer.state.setup import Setup
from wumpus.viewer.state.view import ViewOptions
from wumpus.viewer.ui.canvas import Medium
from wumpus.viewer.ui.shapes import Group, Sprite, Text
from wumpus.viewer.working import risk_remarks
from wumpus.world import Replay, save_replay

RATE = 0.2
WANDERING = replace(RULES["aima"], wander=RATE)
WALK = tuple(MOVES[letter] for letter in "FGGGFLLFFRFS")  # it meets a stench at step 11
SQUARES = [(x, y) for y, x in product(range(1, 5), repeat=2)]


@pytest.fixture
def at_step():
    sessions = []

    def at_step(step, rules=WANDERING, seed=4, agent=None, **view):
        setup = Setup(rules, seed=seed, agent=agent or "probabilistic")
        replay = None if agent else Replay(setup.start().cave, rules, seed, "you", WALK)
        position = ShownPosition(setup, view=ViewOptions(**view), replay=replay)
        sessions.append(session := position.open(InlineExecutor()))
        session.timeline.seek(step)
        draw_when_ready(session, (1280, 720), Medium())
        return session

    yield at_step
    for session in sessions:
        session.close()


def beside(square):
    return [at for at in SQUARES if abs(at[0] - square[0]) + abs(at[1] - square[1]) == 1]


def by_hand(games):
    """The belief before the last action, after its spreading, and after its percept."""

    def scaled(weights):
        return {at: weight / sum(weights.values()) for at, weight in weights.items()}

    def sensed(belief, game):
        fits = {at: (at in beside(game.square)) == game.percept.stench for at in SQUARES}
        return scaled({at: p * fits[at] * (at != game.square) for at, p in belief.items()})

    after = sensed(dict.fromkeys(SQUARES, 1), games[0])
    for game in games[1:]:
        before, acted = after, scaled(after | {game.square: 0})
        arriving = {at: sum(acted[b] / len(beside(b)) for b in beside(at)) for at in SQUARES}
        spread = {at: (1 - RATE) * acted[at] + RATE * arriving[at] for at in SQUARES}
        after = sensed(spread, game)
    return before, spread, after


@pytest.mark.parametrize("step", [1, 6, 11])
def test_the_tiles_show_each_phase_of_the_filter(at_step, step):
    session = at_step(step, overlay=Overlay.WUMPUS)
    games = [each.game for each in session.timeline.episode.snapshots[: step + 1]]
    phases = Phase.BEFORE, Phase.MOVED, Phase.FINISHED
    for session.view.phase, belief in zip(phases, by_hand(games), strict=True):
        tiles = Pane(session, -1).scene().tiles
        assert [tiles[at].level for at in SQUARES] == pytest.approx(
            [100 * belief[at] for at in SQUARES], abs=0.501
        )
        assert all(bool(tiles[at].number) == bool(belief[at]) for at in SQUARES)


def test_a_step_plays_its_phases_and_the_wumpus_walks(at_step):
    session = at_step(12, overlay=Overlay.PARTICLES, reveal=True)
    games = [each.game for each in session.timeline.episode.snapshots]
    step = next(at for at in range(11) if games[at].wumpus != games[at + 1].wumpus)
    phases, places = [], set()
    for share in 0.2, 0.5, 0.8:
        session.timeline.playback.position = step + share
        canvas = draw_when_ready(session, (1280, 720), Medium())
        phases.append(Pane(session, -1).scene().tracking.phase)
        (cave,) = (shape for shape in canvas.shapes if getattr(shape, "name", "") == "Cave")
        inner = [each for group in cave.shapes if isinstance(group, Group) for each in group.shapes]
        places |= {each[1] for each in inner if isinstance(each, Sprite) and each.name == "wumpus"}
    assert phases == [Phase.MOVED, Phase.WEIGHED, Phase.FINISHED] and len(places) == 3
    session.timeline.playback.jump_to(step + 1)
    assert "wumpus" in Pane(session, -1).scene().tiles[games[step + 1].wumpus].contents


def test_the_arithmetic_for_a_square_adds_up(capsys, at_step, tmp_path):
    save_replay(at_step(12).timeline.to_replay(), file := tmp_path / "walk.json")
    assert main(["play", "--replay", str(file), "--step", "11", "--why", "2,2", "--text"]) == 0
    text = capsys.readouterr().out.partition("the belief spreads")[2].partition("Step ")[0]
    terms = re.findall(r"(?:stays|from .*?): ([\d.e-]+) x ([\d.]+)(?:/(\d))?", text)
    games = [each.game for each in at_step(11).timeline.episode.snapshots[:12]]
    _, spread, after = by_hand(games)
    total = sum(float(p) * float(rate) / int(ways or 1) for p, rate, ways in terms)
    assert total == pytest.approx(spread[2, 2], rel=0.01) and len(terms) > 2
    assert f"In all, about {spread[2, 2]:.3g}" in text and f"~ {after[2, 2]:.3g}\n" in text


@pytest.mark.parametrize("square", [(2, 2), (4, 2), (1, 3)])
def test_the_arithmetic_of_a_risk_adds_up(at_step, square):
    session = at_step(11, selected=square)
    why = explain(Pane(session, -1).scene().analysis, square, False)
    [(_, sentences, _)] = risk_remarks(why)
    *_, after = by_hand([each.game for each in session.timeline.episode.snapshots[:12]])
    threat = after[square] + RATE * sum(after[at] / len(beside(at)) for at in beside(square))
    terms = re.findall(r"(?:here|from .*?): ([\d.e-]+)(?: × ([\d.]+)/(\d))?", " ".join(sentences))
    total = sum(float(p) * float(rate or 1) / int(ways or 1) for p, rate, ways in terms)
    pit, no_pit, wumpus, risk = map(float, re.findall(r"\d[\d.e-]*", sentences[-1]))
    assert [total, wumpus] == pytest.approx([threat] * 2, rel=0.01)
    assert [pit + no_pit * wumpus, why.analysis.beliefs.risk(square)] == pytest.approx(
        [risk] * 2, rel=0.01
    )


@pytest.mark.parametrize("side", [40, 70, 120])
def test_a_square_with_particles_has_its_share_on_a_small_screen_too(at_step, side):
    tiles = Pane(at_step(8, overlay=Overlay.PARTICLES), -1).scene().tiles
    tile = max((tiles[at] for at in SQUARES), key=lambda each: each.level)
    shapes = Tileset(side, Medium(), light=False).picture(tile).shapes
    [label] = [shape.text for shape in shapes if isinstance(shape, Text)]
    assert label.startswith(f"{tile.level}%")


@pytest.mark.parametrize("phase", Phase)
def test_the_particles_error_is_true_and_falls_with_their_number(at_step, phase):
    session = at_step(8, overlay=Overlay.PARTICLES, phase=phase)
    errors = []
    for session.view.particles in 10, 1000:
        tracking, _ = Pane(session, -1).tracking()
        errors.append(tracking.error)
    assert errors[1] == pytest.approx(np.abs(tracking.estimate - tracking.exact).sum() / 2)
    assert errors[1] < 0.15 and errors[0] > 2 * errors[1]


def test_lost_particles_say_so(at_step):
    session = at_step(11, overlay=Overlay.PARTICLES, phase=Phase.WEIGHED, particles=1)
    lost = []
    for step in range(1, 12):
        session.timeline.playback.jump_to(step)
        draw_when_ready(session, (1280, 720), Medium())
        tracking, _ = Pane(session, -1).tracking()
        if "Every particle is lost" in phase_in_words(tracking):
            lost.append(tracking.error)
    assert lost and set(lost) == {1}


@pytest.mark.parametrize(
    "rules", [replace(RULES["uci"], wander=0.5), replace(WANDERING, noise=0.1, wander=1)]
)
def test_every_moment_of_a_game_can_be_drawn(at_step, rules):
    session = at_step(0, rules, seed=11, agent="safest", reveal=True, selected=(2, 2))
    session.timeline.seek(None)
    for step in range(min(session.timeline.episode.last, 25)):
        for session.view.overlay, share in zip(Overlay, [0, 0, 0.6, 0, 0, 0.9], strict=True):
            session.timeline.playback.position = step + share
            assert draw_when_ready(session, (640, 360), Medium()).shapes


def test_a_user_sets_the_rate_and_works_the_controls(launch):
    user = launch(cave=None, seed=4)
    assert not user.sees("Particles")
    user.press("u")
    user.click("More")
    for _ in range(4):
        user.click("Raise the wander rate")
    user.press("return", "space", "right", "right", "3")
    assert user.session.setup.rules.wander == RATE and user.sees("wumpus wanders 0.2")
    user.click("Spread")
    assert user.sees("so the belief spreads")
    user.press("f")
    assert user.sees("There is no stench")
    user.click_square(3, 3)
    assert user.sees("It stays:") and user.sees("Divide by the sum")
    user.press("1")
    assert user.sees("Risk = P(pit) + P(no pit)")
    user.press("6")
    user.click("Number of particles", across=0.99)
    assert user.sees("1,000 particles") and user.sees("Error ")
    user.press("b")
    assert user.session.mode is Mode.SANDBOX and not user.sees("Particles")


def test_an_address_and_a_notebook_carry_it_all(at_step):
    session = at_step(6, overlay=Overlay.PARTICLES, phase=Phase.WEIGHED, particles=20)
    opening = ShownPosition(Setup())
    address = address_of(position_of(session), opening)
    assert "wander=0.2&phase=weigh&particles=20" in address
    again = position_at(address, opening)
    assert (again.setup.rules, again.view) == (WANDERING, session.view)
    with pytest.raises(wumpus.world.InvalidSetting, match="1 to 1,000 particles"):
        position_at("particles=0", opening)
    pytest.importorskip("anywidget")
    assert wumpus.watch(wander=0.1, overlay="particles", phase="move", seed=4)
    with pytest.raises(wumpus.world.InvalidSetting, match="wander"):
        wumpus.watch(overlay="particles")
