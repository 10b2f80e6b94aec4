"""Time the exported cave in Chromium, beside a click on alarm in the exported explorer.

It needs Chromium, and a copy of Pyodide whose folder is named in BAYES_PYODIDE. Each time runs, by
the wall clock, from the user's key or click until the browser has produced the changed frame.
Start-up is timed from opening the page, with Pyodide served from this computer.
"""

import os
import shutil
import statistics
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import peers
from explorer import time_click
from playwright.sync_api import Browser, Page, sync_playwright

import bayes
import bayes.cli
import wumpus.cli

STEPS = 12
CAVES = {
    "4x4": "--step 8",
    "30x30": "--agent safest --size 30x30 --pit-prior 0.05 --seed 14 --step 200",
}
STARTS = {"4x4": "", "30x30": "--size 30x30 --pit-prior 0.05 --seed 14"}  # of `probabilistic`
STAGES = {
    "first frame": "document.querySelector('.frame svg')",
    "Python answers": "document.querySelector('.status').textContent === ''",
    "first move": "/Step [1-9]/.test(document.querySelector('.frame svg').textContent)",
}

# The first frame after a key, and the times of all that follow it.
WATCH_KEY = """() => { window.painted = []; window.watching?.disconnect();
  addEventListener("keydown", (key) => {
    const note = () => painted.push(performance.now() - key.timeStamp);
    window.watching = new MutationObserver(() => requestAnimationFrame(() => setTimeout(note)));
    watching.observe(document.querySelector(".frame svg"), { subtree: true, attributes: true });
  }, { once: true, capture: true }) }"""
AT_REST = '.page[aria-busy="false"] .screen:not([data-later])'


def painted_after(page: Page, key: str) -> list[float]:
    """The seconds from a key to each frame that it causes."""
    page.evaluate(WATCH_KEY)
    page.keyboard.press(key)
    page.wait_for_timeout(700)  # a walk is over by then, and nothing has disturbed it
    page.wait_for_selector(AT_REST)
    return [milliseconds / 1000 for milliseconds in page.evaluate("painted")]


def jump(page: Page) -> float:
    """The timeline's own arrow key changes the board and every panel in one frame."""
    page.get_by_role("slider", name="Timeline").focus()
    return painted_after(page, "ArrowRight")[0]


def walk(page: Page) -> list[float]:
    page.locator(".page").focus()
    return painted_after(page, "ArrowRight")


def start_up(browser: Browser, url: str) -> list[str]:
    """The time from opening a page to each of the stages."""
    page, began, times = browser.new_page(), time.perf_counter(), []
    page.goto(url)
    for condition in STAGES.values():
        page.wait_for_function(condition, timeout=120_000)
        times.append(peers.duration(time.perf_counter() - began))
    page.close()
    return times


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def measure(pages: dict[str, Page], alarm: bayes.Network) -> list[list[object]]:
    """The pages take turns, so that a busy machine slows each alike."""
    case, clicks = alarm.sample(1, seed=1), []
    jumps, walks = {name: [] for name in CAVES}, {name: [] for name in CAVES}
    for node in alarm.order[:: len(alarm.order) // STEPS][:STEPS]:
        clicks.append(time_click(pages["alarm"], node, alarm.variables[node].index(case[node][0])))
        for name in CAVES:
            jumps[name].append(jump(pages[name]))
            walks[name].append(walk(pages[name]))
    click = statistics.median(clicks)
    rows: list[list[object]] = [["the explorer: a click on alarm", peers.duration(click), "", ""]]
    for name in CAVES:
        whole, first = statistics.median(jumps[name]), statistics.median(w[0] for w in walks[name])
        gaps = [later - earlier for times in walks[name] for earlier, later in pairwise(times)]
        rate = f"{1 / statistics.mean(gaps):.0f}"
        rows.append(
            [f"{name}: a step, all at once", peers.duration(whole), f"{whole / click:.1f}x", ""]
        )
        rows.append(
            [f"{name}: a walk's first frame", peers.duration(first), f"{first / click:.1f}x", rate]
        )
    return rows


def main() -> None:
    options = peers.arguments(__doc__).parse_args()
    alarm = peers.networks(options.folder, ["alarm"])["alarm"]
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        Path(folder, "pyodide").symlink_to(Path(os.environ["BAYES_PYODIDE"]).resolve())
        export = ["--runtime", "pyodide", "--export"]
        bayes.cli.main(["explore", str(alarm), *export, f"{folder}/alarm.html"])
        for name, command in CAVES.items():
            wumpus.cli.main(["play", *command.split(), *export, f"{folder}/{name}.html"])
        for name, command in STARTS.items():
            wumpus.cli.main(["play", *command.split(), *export, f"{folder}/start-{name}.html"])
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        site, pages = f"http://127.0.0.1:{server.server_port}", {}
        starts = [[name, *start_up(browser, f"{site}/start-{name}.html")] for name in STARTS]
        peers.print_table("Start-up", ["cave", *STAGES], starts)
        for name in "alarm", *CAVES:
            page = pages[name] = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(f"{site}/{name}.html")
            page.wait_for_selector(
                AT_REST if name in CAVES else '[aria-busy="false"]', timeout=120_000
            )
        header = ["in an exported page", "median", "to the click", "frames a second"]
        peers.print_table(
            "From a key to a repainted frame", header, measure(pages, bayes.load(alarm))
        )


if __name__ == "__main__":
    main()
