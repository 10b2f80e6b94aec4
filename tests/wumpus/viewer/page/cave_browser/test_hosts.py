"""What is particular to each host."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser import jupyterlab
from wumpus.cli import main

pytestmark = pytest.mark.xdist_group("cave in a browser")


def test_the_command_prints_its_address_first_and_a_lost_server_is_reported(visit, monkeypatch):
    monkeypatch.setenv("BROWSER", f'"{sys.executable}" -c pass %s')
    command = [sys.executable, "-m", "wumpus", "sandbox", "--exercise", "--browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            user = visit(process.stdout.readline().strip()).settle().sees("86%")
        finally:
            process.kill()
    user.click("Logic")
    assert "server does not answer" in user.text(".status")
    user.page.close()


def test_each_tab_opens_at_its_link_and_keeps_its_own_game(visit, server):
    first = visit(f"{server.url}#step=5").sees("Step 5 of 35")
    second = visit(f"{server.url}#seed=4&step=3&overlay=pit&why=2,2")
    second.sees("Why (2, 2)?").sees("Seed 4").sees("Step 3 of").page.close()
    first.press("ArrowRight").sees("Step 6 of 35").page.close()


@pytest.mark.parametrize(("size", "frame"), [((1280, 720), "laptop"), ((390, 720), "phone")])
def test_without_its_runtime_a_file_shows_its_first_frame_and_says_why(
    visit, tmp_path, size, frame
):
    page = tmp_path / "cave.html"
    assert main(["play", "--step", "19", "--export", str(page), "--runtime", "missing"]) == 0
    user = visit(page.as_uri(), size).sees("is worth its 20% risk")
    expect(user.page.locator(f".for-{frame}")).to_be_visible()
    expect(user.page.locator(".status")).to_contain_text(
        "Python could not be loaded", timeout=60_000
    )
    user.page.close()


CELL = """\
import wumpus
class Spinner:
    def __init__(self, briefing):
        self.moves = [wumpus.Action.CLIMB, wumpus.Action.TURN_LEFT]
    def act(self, percept):
        return self.moves.pop()
wumpus.watch(Spinner, seed=7, step=0)"""


def test_an_agent_from_a_cell_in_jupyterlab(visit, tmp_path):
    with jupyterlab(tmp_path, [CELL]) as url:
        user = visit(url, (1500, 1100))
        user.page.get_by_text("| Idle").wait_for()
        user.page.locator(".jp-Cell .cm-content").first.click()
        user.page.keyboard.press("Shift+Enter")
        user.sees("Spinner").sees("Next: turn left").click("Step forward").sees("Next: climb")
        user.press("ArrowRight").sees("Left empty-handed")
        user.press("b").sees("Sandbox").click("Exercise").tap(2, 2).sees("= 25/29")
        user.page.close()


def test_a_slow_agent_thinks_in_a_worker_that_starts_with_the_page(visit, site):
    folder, url = site
    options = ["--size", "7x7", "--seed", "4", "--pit-prior", "0.1", "--runtime", "pyodide"]
    assert main(["play", *options, "--export", str(folder / "large.html")]) == 0
    user = visit(f"{url}/large.html")
    user.page.wait_for_function("/Step [1-9]/.test(document.querySelector('svg').textContent)")
    assert len(user.page.workers) == 2 and not user.faults  # the early one is not left idle
    user.page.close()


def test_a_short_run_in_firefox(firefox, exported_url):
    firefox.open(exported_url).click('[aria-label="Sandbox"]').press("ey")
    assert "Why (3, 1)?" in firefox.text(".frame svg") and "= 9/29" in firefox.text(".frame svg")
    firefox.click('[data-name="Board"]').click('[aria-label="Play"]').press("c")
    assert "Left empty-handed" in firefox.text(".screen:not([data-later]) svg")
