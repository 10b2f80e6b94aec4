"""Time the explorer from a click to repainted bars, beside pyAgrum's `getInference` redraw.

It needs Chromium, and Graphviz's `dot` for the peer. Both are timed by the wall clock, in turns.
The explorer's time includes the browser's painting; the peer's ends when its HTML is ready.

--tabs needs neither. It gives Python's processor time for a click in each tab: the step, the view
and the JSON of the reply. The networks for decisions and for time are generated, at two sizes.
"""

import json
import shutil
import statistics
import time
import warnings
from pathlib import Path
from typing import Any

import peers

# isort: split
import numpy as np
from commands import decision_process
from commands import network as random_network
from playwright.sync_api import Page, sync_playwright

import bayes
from bayes.explorer import open_in_browser
from bayes.explorer.document import Document
from bayes.explorer.page import session_of

CLICKS = 12

# From the release of the button until the frame that holds the new bars has been produced.
WATCH_CLICK = """() => { window.repainted = new Promise((resolve) => {
  addEventListener("pointerup", (up) => {
    const observer = new MutationObserver(() => {
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - up.timeStamp)));
    });
    observer.observe(document.querySelector(".nodes"), { subtree: true, attributes: true });
  }, { once: true, capture: true });
}) }"""
WATCH_FRAMES = """() => { window.frameTimes = [];
  const tick = (time) => { frameTimes.push(time); requestAnimationFrame(tick) };
  requestAnimationFrame(tick) }"""


def time_click(page: Page, name: str, row: int) -> float:
    """The seconds that observing one state takes."""
    page.evaluate(WATCH_CLICK)
    page.locator(f'[data-node="{name}"] [data-state="{row}"]').click(force=True)
    milliseconds = page.evaluate("repainted")
    page.wait_for_timeout(400)  # the bars finish moving, so the peer has the machine to itself
    return milliseconds / 1000


def time_redraw(network: Any, evidence: dict[str, int]) -> float:
    """The seconds that pyAgrum takes to draw the network with its posteriors."""
    with warnings.catch_warnings(action="ignore"):  # that this is no notebook
        from pyagrum.lib.notebook import getInference

    start = time.perf_counter()
    assert "<svg" in getInference(network, evs=evidence)
    return time.perf_counter() - start


def panning_rate(page: Page) -> float:
    """Frames a second while the graph is dragged about."""
    page.mouse.move(300, 300)
    page.mouse.down()
    page.evaluate(WATCH_FRAMES)
    for x, y in [(600, 400), (300, 300)]:
        page.mouse.move(x, y, steps=60)
    frames = page.evaluate("frameTimes")
    page.mouse.up()
    return 1000 * (len(frames) - 1) / (frames[-1] - frames[0])


def row(page: Page, name: str, path: Path, peer_clicks: int) -> list[object]:
    """Observe one more node of a sampled case at each click, so that no answer is a repeat."""
    ours = bayes.load(path)
    with peers.unzipped(path) as plain:
        theirs = peers.pyagrum().loadBN(str(plain))
    server, case = open_in_browser(ours, browser=False), ours.sample(1, seed=1)
    page.goto(server.url)
    page.wait_for_selector(".node")
    time_redraw(theirs, {})  # its imports and fonts are not counted
    evidence, clicks, redraws = {}, [], []
    for node in ours.order[:: max(1, len(ours.order) // CLICKS)][:CLICKS]:
        evidence[node] = ours.variables[node].index(case[node][0])
        clicks.append(time_click(page, node, evidence[node]))
        if len(redraws) < peer_clicks:
            redraws.append(time_redraw(theirs, evidence))
    assert server.session.state.document.observed == evidence
    server.shutdown()
    click, redraw = statistics.median(clicks), statistics.median(redraws)
    shown = map(peers.duration, (click, max(clicks), redraw))
    return [name, len(ours.order), *shown, f"{redraw / click:.0f}x", f"{panning_rate(page):.0f}"]


def static_clicks(net):
    """A visit to every tab, as (what to call it, event, arguments)."""
    first, middle, last = (net.order[at] for at in (0, len(net.order) // 2, -1))
    query = net.parents[last][0]
    return [
        ("observe", "observe", {"name": last, "row": 0}),
        ("most probable explanation", "toggle_explanation", {}),
        ("", "toggle_explanation", {}),
        ("", "choose_click_effect", {"value": "set"}),
        ("intervene", "observe", {"name": middle, "row": 0}),
        ("", "retract", {"name": middle}),
        ("", "press", {"name": query}),
        ("Why", "switch_tab", {"value": "why"}),
        ("Why: a step", "seek", {"value": "3"}),
        ("Sample", "switch_tab", {"value": "sample"}),
        ("Sample: thousands", "choose_scale", {"value": "thousands"}),
        ("Explain", "switch_tab", {"value": "explain"}),
        ("Explain: findings", "choose_aspect", {"value": "impact"}),
        ("Explain: parameters", "choose_aspect", {"value": "sensitivity"}),
        ("Explain: drag", "try_value", {"value": "0.4"}),
        ("Independence", "switch_tab", {"value": "independence"}),
        ("Independence: paths", "choose_second", {"value": first}),
        ("Order", "switch_tab", {"value": "order"}),
        ("Order: move", "move_in_order", {"name": last, "position": 0}),
        ("Edit", "switch_tab", {"value": "edit"}),
        ("Edit: add a state", "add_state", {"name": first}),
        ("Edit: delete a node", "delete_node", {"name": middle}),
        ("undo", "undo", {}),
        ("save", "save_as", {"suffix": ".xdsl"}),
    ]


def times(model, clicks, opening):
    """The seconds for opening a model, and for each click that has a name."""
    began = time.process_time()
    session = session_of(Document.of(model))
    reply = session.answer({})
    found = {opening: time.process_time() - began}
    for title, kind, arguments in clicks:
        began = time.process_time()
        request = {"event": {"type": kind, **arguments}, "revision": reply["revision"]}
        json.dumps(reply := session.answer(request))
        assert "view" in reply, reply
        found[title] = time.process_time() - began
    return {title: seconds for title, seconds in found.items() if title}


def through_time(count, rng):
    """A network that repeats at each step, in which the first variable depends on its past."""
    nodes = list(random_network(count, rng).nodes.values())
    table = rng.dirichlet([1, 1, 1], size=3)
    moving = bayes.Node.from_array("V0", list("abc"), [bayes.previous("V0")], table)
    return bayes.DynamicNetwork([moving, *nodes[1:]], initial=nodes[:1])


def all_times(path, scale):
    rng, net = np.random.default_rng(0), bayes.load(path)
    deciding = [("Decide", "observe", {"name": "S0", "row": 0})]
    sliding = [("time slider", "move_in_time", {"value": "8"})]
    return (
        times(net, static_clicks(net), "open")
        | times(decision_process(4 * scale, rng), deciding, "open a decision network")
        | times(through_time(4 * scale, rng), sliding, "open a dynamic network")
    )


def print_tabs(networks: dict[str, Path]) -> None:
    asia = bayes.examples.asia()
    times(asia, static_clicks(asia), "")  # this loads the modules
    columns = [all_times(path, 10 if at else 1) for at, path in enumerate(networks.values())]
    rows = ([title, *(peers.duration(each[title]) for each in columns)] for title in columns[0])
    peers.print_table("Python's part of a click", ["click", *networks], rows)


def print_repaints(networks: dict[str, Path]) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        header = ["network", "nodes", "click", "slowest", "pyAgrum", "ratio", "panning, frames/s"]
        rows = (row(page, n, path, CLICKS if n == "alarm" else 1) for n, path in networks.items())
        peers.print_table("From a click to repainted bars (medians)", header, rows)


if __name__ == "__main__":
    parser = peers.arguments(__doc__)
    parser.add_argument("--tabs", action="store_true")
    options = parser.parse_args()
    chosen = peers.networks(options.folder, options.only or ["alarm", "pigs"])
    (print_tabs if options.tabs else print_repaints)(chosen)
