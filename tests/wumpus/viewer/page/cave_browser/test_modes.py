"""Each mode, through the server and in the exported page."""

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from wumpus.world import Action, load_map, load_replay

pytestmark = pytest.mark.xdist_group("cave in a browser")


def test_watching_with_the_keys_the_timeline_and_every_overlay(user):
    user.press("PageDown", "ArrowRight").sees("Step 2 of 35").press("PageUp").sees("Step 1 of")
    user.page.get_by_role("slider", name="Timeline").fill("19")
    user.sees("is worth its 20% risk")
    for overlay, text in {"Pit": "P(pit)", "Wumpus": "no wumpus", "Logic": "unknown"}.items():
        user.click(overlay).sees(text)
    user.click("Risk").tap(2, 4).sees("The proved pit at (1, 3) explains")
    expect(user.page).to_have_url(f"{user.page.url.split('#')[0]}#map=gamble&step=19&why=2,4")
    user.press("Escape", "]", "]", "]", "]", " ").sees("Out with the gold!")
    user.press("[", "[", "[", "[")


def test_a_finger_plays_on_a_phone(user):
    user.page.set_viewport_size({"width": 390, "height": 720})
    user.page.wait_for_selector(".frame.stacked")
    for name in "Play", "Forward", "Left", "Left", "Forward", "Climb":
        user.page.get_by_role("button", name=name, exact=True).tap()
    user.sees("Left empty-handed")
    assert user.page.evaluate("document.documentElement.scrollWidth") == 390


def test_side_by_side(user):
    user.click("Side by side", "Part at 19").sees("Here they part ways")
    user.tap(3, 3, "Rival's board").sees("NOT PROVED")


def test_the_sandbox_and_its_network_in_the_explorer(user):
    user.click("Sandbox", "Exercise").tap(1, 3).sees("= 9/29")
    user.page.get_by_role("slider", name="Pit prior").fill("50")
    user.sees("= 3/5").click("Network", "Open in explorer")
    expect(user.page.locator('[data-node="Pit_2_2"]')).to_contain_text("80", timeout=60_000)
    user.page.get_by_role("button", name="Back").click()
    user.click("Visit tool").tap(1, 3).tap(2, 2).sees("Contradiction")


def test_the_filter_and_its_particles_track_a_wandering_wumpus(user):
    user.go("seed=4&wander=0.2&overlay=wumpus&moves=FG&step=2").sees("There is no stench")
    user.click("Spread").sees("so the belief spreads").tap(3, 3).sees("It stays:")
    user.click("Particles").sees("Each particle moves").press("f").sees("A dot's size")
    dots = user.page.locator('.frame > svg [aria-label="Cave"] g[clip-path] > g > rect')
    expect(dots).to_have_count(100)
    user.page.get_by_role("slider", name="Number of particles").fill("2")
    expect(dots).to_have_count(20)
    assert "wander=0.2&phase=weigh&particles=20" in user.settle().page.url


def test_setup_by_keyboard_alone(user):
    user.press("u")
    focused, names = user.page.locator(".cave :focus"), []
    while "Seed" not in names:
        names.append(user.press("Tab") and focused.get_attribute("aria-label"))
        if names[-1] == "Agent: safest":
            expect(user.press("Enter") and focused).to_have_attribute("aria-pressed", "true")
    assert names[:3] == ["Close", "Agent: logical", "Rival: logical"]
    user.page.keyboard.type("77")
    user.press("Enter").sees("Seed 77").sees("safest")


def test_the_keyboard_stays_on_its_control_while_others_come_and_go(user):
    user.page.get_by_role("button", name="Step forward").focus()
    user.press(*["Enter"] * 7).sees("Step 7 of")
    expect(user.page.locator(".cave :focus")).to_have_attribute("aria-label", "Step forward")
    expect(user.page.get_by_role("img", name="Board. A cave of 4 by 4 squares")).to_be_visible()


def test_files_are_saved_and_opened_by_the_browser(user, tmp_path):
    assert load_map(user.save("Save map").path()) == load_map("gamble")
    assert ElementTree.parse(user.save("Export SVG").path()).getroot().tag.endswith("svg")
    user.press("t", "s").save("Save replay").save_as(replay := tmp_path / "mine.json")
    assert load_replay(replay).actions == (Action.SHOOT,)
    user.upload(replay).sees("mine.json").sees("The replay ends here")
    (bad := tmp_path / "bad.txt").write_text(". . W\n. Q G")
    expect(user.upload(bad).page.locator(".notice")).to_contain_text("bad.txt, line 2")
    user.press("Escape").sees("mine.json")


def test_a_large_cave_is_dragged_and_zoomed(user):
    user.go("seed=14&size=30x30&pit-prior=0.05&step=0&agent=random").sees("30×30")
    x, y = user.square(4, 2)
    user.drag((x, y), (x - 500, y)).sees("18")
    user.page.mouse.move(*user.square(2, 2))
    user.page.mouse.wheel(0, -300)
    user.press("0").sees("30×30").tap(4.49, 4.49).sees("Why (30, 30)?")


def test_the_page_answers_while_the_game_is_solved(user):
    user.go("size=4x4&pit-prior=0.11&agent=optimal&step=0").sees("Solving the game")
    user.click("Help").sees("Play or pause").click("Close")
    user.go("size=3x2&wumpus=3,2&gold=3,1&mode=play").press("m", "g").sees("Grab gave away 1.00")
