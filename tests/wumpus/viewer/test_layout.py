"""Nothing is clipped and nothing overlaps, whatever the window and the cave."""

from dataclasses import astuple, replace
from functools import partial
from itertools import combinations
from pathlib import Path

import pytest
from matplotlib.ft2font import FT2Font
from pygame import FRect

import wumpus
from wumpus.viewer.state.session import Mode
from wumpus.viewer.ui import theme
from wumpus.viewer.ui.lettering import font_width
from wumpus.world import ASSETS, RULES

SCENES = [
    ["right", "right"], ["y"], ["escape", "p"], ["m"], ["m", "v", "space", "right"], ["y"],
    ["escape", "end"], ["w"], ["5"], ["b", "y"],
    ["x"], ["x", "u"], ["escape", "ctrl+o"], ["escape", "?"],
]  # fmt: skip


def faults(user):
    """Text that is cut short, leaves the screen, meets other text, or straddles a control."""
    canvas = user.window.canvas
    bounds = FRect(astuple(canvas.bounds))
    inks = [(text, FRect(astuple(box.grown(-1, -0.3 * box.height)))) for text, box in user.labels]
    controls = [each for each in canvas.controls if each.box and "side" not in each.name[-4:]]
    areas = [(each.name, FRect(astuple(each.box.grown(-1, -1)))) for each in controls]
    yield from (f"{text} is cut" for text, _ in inks if text.endswith("…") and "ing…" not in text)
    for boxes in inks, areas:
        yield from (f"{name} is outside" for name, box in boxes if not bounds.contains(box))
        for (one, a), (other, b) in combinations(boxes, 2):
            if a.colliderect(b):
                yield f"{one} meets {other}"
    for text, ink in inks:
        for name, area in areas:
            if area.colliderect(ink) and not area.inflate(3, 3).contains(ink):
                yield f"{text} straddles {name}"


@pytest.mark.parametrize(
    ("pixels", "size"),
    [
        *(((1024, 640), size) for size in [(4, 4), (10, 6), (50, 50)]),  # where text is tightest
        ((1920, 1080), (50, 50)),
        ((3840, 2160), (4, 4)),
    ],
)
def test_every_scene_fits(launch, pixels, size):
    rules = replace(RULES["aima"], max_actions=60, max_actions_per_square=0)
    user = launch(cave=None, pixels=pixels, size=size, seed=3, rules=rules, agent="safest")
    for keys in SCENES:
        if keys == ["m"] and size == (4, 4):  # that would solve the game
            keys = []
        user.press(*keys)
        assert list(faults(user)) == [], keys


@pytest.mark.parametrize(
    "changes", [{}, {"noise": 0.1}, {"pit_prior": 0.137, "death_penalty": 9999}]
)
def test_the_working_fits_on_every_page_at_both_sizes(launch, changes):
    rules = replace(RULES["aima"], **changes)
    user = launch(cave=(ASSETS / "caves/gamble.txt").read_text(), pixels=(1152, 720), rules=rules)
    user.session.timeline.seek(min(12, user.session.timeline.last - 1))
    user.window.draw()
    option = user.session.timeline.episode.decision_at(user.game.steps).chosen.label
    for ask in partial(user.click, option), partial(user.session.ask_why, (4, 2)):
        ask()
        for key in ("shift+page up", *["shift+page down"] * 2, "x", "shift+page down", "x"):
            user.press(key)
            assert list(faults(user)) == [], key


@pytest.mark.parametrize("light", [False, True])
def test_text_has_the_contrast_that_wcag_asks_for(light):
    def luminance(colour):
        linear = [((c / 255 + 0.055) / 1.055) ** 2.4 for c in colour[light]]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    for ink in theme.TEXT, theme.SOFT, theme.FAINT, theme.ACCENT, theme.MINT, theme.CORAL:
        darker, lighter = sorted([luminance(ink), luminance(theme.PANEL)])
        assert lighter / darker >= 4.5


def test_the_font_has_every_sign_that_the_package_writes():
    root = Path(wumpus.__file__).parent
    sources = [
        *root.glob("viewer/**/*.py"),
        root / "knowledge/proofs.py",
        root / "agents/decisions.py",
    ]
    signs = {ord(sign) for path in sources for sign in path.read_text("utf-8") if sign > "~"}
    assert ord("≈") in signs
    for path in ASSETS.glob("fonts/*.ttf"):
        assert [chr(sign) for sign in signs - FT2Font(str(path)).get_charmap().keys()] == []


def test_the_check_finds_an_overlap(launch):
    user = launch(Mode.SANDBOX)
    user.window.canvas.text("Intruder", user.labels[0][1].midleft)
    assert "wumpus meets Intruder" in faults(user)


@pytest.mark.parametrize(
    "eye",
    [  # luminance as seen with all three cones, without the red, and without the green
        (0.2126, 0.7152, 0.0722),
        (0.10, 0.79, 0.11),
        (0.29, 0.67, 0.04),
    ],
)
def test_the_scale_grows_lighter_all_the_way(eye):
    lightness = [
        sum(w * (c / 255) ** 2.2 for w, c in zip(eye, theme.risk_colour(n / 10).dark, strict=True))
        for n in range(11)
    ]
    assert lightness == sorted(set(lightness))


@pytest.mark.parametrize("weight", ["Regular", "Bold"])
def test_the_listed_widths_are_the_fonts(weight):
    font = FT2Font(str(ASSETS / f"fonts/CaveSans-{weight}.ttf"))
    font.set_size(font.units_per_EM, 72)
    letters = [chr(code) for code in font.get_charmap() if chr(code).isprintable()]
    widths = [font.load_char(ord(letter)).linearHoriAdvance / 65536 for letter in letters]
    listed = [font_width(letter, font.units_per_EM, weight == "Bold") for letter in letters]
    assert listed == pytest.approx(widths, abs=0.6)
