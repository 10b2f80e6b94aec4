"""The page's Python, without a browser: addresses, files, and what a phone is given."""

import json
import random
from base64 import b64decode, b64encode
from dataclasses import replace
from itertools import combinations

import pytest

from bayes.documents.elements import Element, text_of
from tests.wumpus.viewer.conftest import lines_in
from wumpus.viewer.page.hosts import CaveSession, resume
from wumpus.viewer.position import ShownPosition
from wumpus.viewer.state import true_utilities
from wumpus.viewer.state.executor import InlineExecutor
from wumpus.viewer.state.session import Mode
from wumpus.viewer.state.setup import Setup
from wumpus.world import RULES, Action, Replay, load_map, random_cave, save_replay

OPENING = ShownPosition(Setup().on_map(load_map("gamble"), "gamble"), step=0)


class Visitor:
    def __init__(self, address=None, size=(1280, 720), page=None):
        self.page = page or CaveSession(OPENING, InlineExecutor())
        self.tab, self.session = self.page.state, self.page.state.session
        self.send("resize", width=size[0], height=size[1], dark=False, touch=False)
        if address:
            self.send("navigate", value=address)

    def send(self, kind, **details):
        self.reply = self.page.answer({"event": {"type": kind, **details}})
        while self.session.busy:
            self.session.executor.wait(0.01)
            self.page.answer({"event": {"type": "tick"}})
        playback = self.session.timeline.playback
        playback.position = playback.target
        self.page.answer({"event": {"type": "press", "name": "nothing"}})
        self.view = self.tab.view()
        return self

    def press(self, *keys):
        for key in keys:
            self.send("press_key", key=key)
        return self

    def upload(self, name, content):
        return self.send("open_file", name=name, content=b64encode(content).decode())

    @property
    def address(self):
        return self.view.attributes["data-address"]

    @property
    def board(self):
        return [each.value() for each in self.tab.canvas.controls if each.role == "board"]


@pytest.fixture(autouse=True)
def no_true_utilities(monkeypatch):
    monkeypatch.setattr(true_utilities, "WALKED_AGENTS", ())


def test_an_address_names_a_seed_a_step_an_overlay_and_a_why():
    visitor = Visitor("seed=4&step=3&overlay=pit&why=2,2")
    assert visitor.session.cave == random_cave(RULES["aima"], 4)
    assert "Why (2, 2)?" in text_of(visitor.view) and "Step 3 of" in text_of(visitor.view)
    assert visitor.address == "seed=4&size=4x4&overlay=pit&step=3&why=2,2"


@pytest.mark.parametrize(
    ("address", "keys"),
    [
        ("step=19", ["y", "3", "r", "l"]),
        ("seed=5&size=6x3&noise=0.1&assumed-prior=0.3&agent=safest&step=1", ["x"]),
        ("seed=2&rules=uci&size=&step=1", []),
        ("versus=safest&step=20&why=3,3&board=rival", []),
        ("step=4", ["t", "left", "up", "s", "h"]),
        ("step=4", ["t", "left", "t", "space", "right"]),
        ("mode=sandbox", ["e", "z", "right", "space", "i", "up", "up", "space"]),
        ("mode=sandbox&map=textbook&pit-prior=0.4", ["ctrl+return", "space", "right"]),
    ],
)
def test_a_pages_address_brings_back_what_it_shows(address, keys):
    first = Visitor(address).press(*keys)
    assert not first.session.notice
    second = Visitor(first.address)
    assert (second.address, second.board) == (first.address, first.board)
    assert second.session.mode is first.session.mode and second.session.view == first.session.view


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("sed=3", "no setting 'sed'. Did you mean 'seed'?"),
        ("seed=x", "seed is a whole number, not 'x'"),
        ("why=9,9", "(9, 9) lies outside the 4x4 cave"),
        ("step=-1", "no step -1"),
        ("noise=nan", "nan"),
        ("size=999", "200"),
        ("agent=mine.py", "agent is one of random, logical"),
        ("map=/etc/passwd", "map is one of exercise"),
        ("agent=optimal&size=9x9", "up to 16 squares"),
        ("moves=CC", "moves has 2, but the game ends with move 1"),
        ("pits=1,1", "pits names the start"),
        ("moves=Q", "move is one of"),
        ("pits=2,2", "Place the wumpus and the gold"),
        ("mode=sandbox&visited=7,7", "(7, 7)"),
    ],
)
def test_a_bad_address_is_explained_and_changes_nothing(address, cause):
    visitor = Visitor("step=5")
    before = visitor.address
    notice = visitor.send("navigate", value=address).session.notice
    assert notice.startswith("This address cannot be opened") and cause in notice
    assert visitor.address == before


def test_a_sandbox_has_a_map_only_if_its_address_names_one():
    assert not Visitor("mode=sandbox&visited=1,1").session.sandbox.pits
    assert Visitor("mode=sandbox&map=textbook").session.cave == load_map("textbook")


def test_a_proof_from_noisy_readings_is_never_shown_as_certain():
    visitor = Visitor(
        "pits=3,1;2,2;1,3&wumpus=4,4&gold=4,3&seed=7&noise=0.2&overlay=logic&mode=play&moves=F&step=1"
    )
    assert "Seems safe, if the readings are right: (2, 2) and (3, 1)" in visitor.board[0]
    assert "Proved" not in text_of(visitor.view) and "Go to (3, 1)seems safe" in text_of(
        visitor.view
    )


def test_a_step_past_the_end_shows_the_end():
    assert "Step 35 of 35" in text_of(Visitor("step=9999").view)


def test_a_saved_replay_opens_again():
    saved = Visitor().press("t", "up", "s", "ctrl+s").reply["download"]
    visitor = Visitor().upload(saved["name"], b64decode(saved["content"]))
    assert visitor.session.timeline.to_replay().actions == (Action.FORWARD, Action.SHOOT)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("bad.json", b"{", "bad.json, line 1"),
        ("../b.txt", b"", "b.txt"),
        ("c.png", b"\0\xff", "c.png"),
    ],
)
def test_a_bad_file_is_named_without_its_folder(name, content, cause):
    visitor = Visitor("step=5").upload(name, content)
    assert cause in visitor.session.notice and "tmp" not in visitor.session.notice
    assert "Step 5 of 35" in text_of(visitor.view)


def test_an_exported_replay_keeps_rules_that_no_address_can_name(tmp_path):
    from wumpus.cli import main

    rules = replace(RULES["wsu"], gold_reward=77, min_score=-500)
    save_replay(
        Replay(load_map("textbook"), rules, 3, "me", (Action.FORWARD,)), tmp_path / "r.json"
    )
    options = [
        "--replay",
        str(tmp_path / "r.json"),
        "--step",
        "1",
        "--export",
        str(tmp_path / "a.html"),
    ]
    assert main(["play", *options]) == 0
    block = (tmp_path / "a.html").read_text("utf-8").split('type="application/json">')[1]
    settings = json.JSONDecoder().raw_decode(block)[0]
    session = resume(settings["original"], "").state.session
    assert session.setup.rules == rules and "Step 1 of 1" in json.dumps(settings["view"])


def test_the_board_in_words_tells_no_more_than_the_picture():
    (words,) = Visitor("step=19").board
    assert "The explorer is at (2, 3), facing north. Percepts: stench, breeze." in words
    assert "Proved pit: (1, 3) and (4, 1)." in words and "20%, safest: (2, 4)." in words
    assert (
        "gold" not in words and "holds gold: (4, 4)" in Visitor("step=19&reveal=1").board[0].lower()
    )
    assert "%" not in Visitor("step=19&overlay=logic").board[0]
    assert "%" not in Visitor("mode=play&hints=0").board[0]


@pytest.mark.parametrize("size", [(360, 640), (844, 390)])
def test_on_a_phone_all_is_stacked_readable_and_apart(size):
    visitor = Visitor("step=19", size)
    in_games = "y", "x", "x", "escape", "5", "p", "v", "space", "d"
    for key in (*in_games, "b", "u", "escape", "ctrl+o", "escape", "?"):
        canvas = visitor.press(key).tab.canvas
        lines = list(lines_in(canvas.shapes))
        inks = [canvas.box_of(line).grown(-1, -0.3 * line.size / canvas.scale) for line in lines]
        controls = [each.box for each in canvas.controls if each.role not in ("", "dialog")]
        assert canvas.narrow and min(line.size for line in lines) / canvas.medium.density >= 10
        assert not [line.text for line in lines if line.text.endswith("…")], key
        for boxes in inks, controls:
            assert all(box.left >= 0 and box.right <= canvas.bounds.right for box in boxes), key
            assert all(box.top >= 0 and box.bottom <= canvas.bounds.bottom for box in boxes), key
            for a, b in combinations(boxes, 2):
                across = min(a.right, b.right) - max(a.left, b.left)
                assert across < 0.5 or min(a.bottom, b.bottom) - max(a.top, b.top) < 0.5, key


def elements_in(tree):
    yield tree
    for child in tree.children:
        if isinstance(child, Element):
            yield from elements_in(child)


def test_random_use_never_fails_and_every_control_has_a_name():
    visitor, rng, modes = Visitor(), random.Random(1), set()
    slow = ("optimal", "planner", "Grade")
    for _ in range(150):
        controls = [e for e in elements_in(visitor.view) if e.tag in ("button", "input")]
        assert all(control.attributes["aria-label"] for control in controls)
        name = rng.choice(controls).attributes["aria-label"]
        if not any(word in name for word in slow):
            visitor.send("press", name=name)
        visitor.send(rng.choice(["tap", "drag"]), name="Board", x=rng.random(), y=rng.random())
        if rng.random() < 0.1:
            visitor.send(
                "resize",
                width=rng.randint(1, 1500),
                height=rng.randint(1, 900),
                dark=True,
                touch=True,
            )
        assert "error" not in visitor.reply
        modes.add(visitor.session.mode)
    assert modes == set(Mode)
