"""The three ways to a page: a local server, a notebook's widget, and an exported file."""

import sys
from ast import literal_eval
from dataclasses import asdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from bayes.documents.elements import Element
from bayes.pages.events import MalformedEvent
from bayes.pages.export import BAYES_PACKAGES, exported_page
from bayes.pages.front_end import FONTS, FrontEnd
from bayes.pages.session import Download, Page, PageSession, Reply
from wumpus.agents import AGENTS
from wumpus.viewer.page.address import address_of, position_at
from wumpus.viewer.page.tab import LAPTOP, Tab
from wumpus.viewer.page.workers import WebExecutor
from wumpus.viewer.position import ShownPosition
from wumpus.viewer.screen import draw_when_ready, hold_still
from wumpus.viewer.slides import slide_text
from wumpus.viewer.state.executor import Executor, InlineExecutor, ThreadedExecutor
from wumpus.viewer.state.players import needs_worker
from wumpus.viewer.state.setup import Setup
from wumpus.viewer.ui.canvas import VECTOR
from wumpus.world import ASSETS, InvalidSetting, Rules

if TYPE_CHECKING:
    from bayes.pages.widget import PageWidget

STATIC = Path(__file__).with_name("static")
FRONT_END = FrontEnd(
    "cave",
    "The wumpus world",
    (STATIC / "cave.css",),
    (STATIC / "workers.js", STATIC / "cave.js"),
)
MOST_TABS = 16
PACKAGES = {**BAYES_PACKAGES, "wumpus": "wumpus-bayes", "platformdirs": "platformdirs"}


class CavePage(Page[Tab]):
    """The viewer, as the hosts of `bayes.pages` run it."""

    front_end = FRONT_END

    def __init__(self) -> None:
        if sys.platform != "emscripten":  # there the script runs already, and importing is slow
            from bayes.explorer.page import FRONT_END as EXPLORER

            self.front_end = FRONT_END._replace(guest=EXPLORER)

    def step(self, state: Tab, event: object) -> Tab:
        state.handle(event)
        return state

    def view(self, state: Tab) -> Element:
        return state.view()

    def commit(self, state: Tab) -> Download | None:
        return state.download

    def guest(self, state: Tab) -> PageSession[Any] | None:
        return state.explorer


class CaveSession(PageSession[Tab]):
    """In an exported page, a reply also tells the script what its workers are to do."""

    def __init__(self, opening: ShownPosition, executor: Executor) -> None:
        super().__init__(CavePage(), Tab(opening, executor))

    def answer(self, request: object) -> Reply:
        reply, executor = super().answer(request), self.state.session.executor
        if isinstance(executor, WebExecutor) and "view" in reply:
            reply["orders"] = executor.take_orders()
        return reply


class ServedTabs(CaveSession):
    """For a server: each tab of the browser has a game of its own, which begins at its address."""

    def __init__(self, opening: ShownPosition) -> None:
        super().__init__(opening, ThreadedExecutor())  # the first tab's
        self._tabs: dict[str, CaveSession] = {}  # the latest to be used comes last
        self._tabs_lock = Lock()

    def answer(self, request: object) -> Reply:
        if not isinstance(request, dict):
            raise MalformedEvent("a request is an object")
        name, address = str(request.get("tab")), str(request.get("address", ""))
        with self._tabs_lock:
            tab = self._tabs.pop(name) if name in self._tabs else self._new_tab(address)
            self._tabs[name] = tab
            if len(self._tabs) > MOST_TABS:  # one that is still open starts again from its address
                self._tabs.pop(next(iter(self._tabs))).state.session.close()
        return CaveSession.answer(tab, request)

    def close(self) -> None:
        for tab in self, *self._tabs.values():
            tab.state.session.close()

    def _new_tab(self, address: str) -> CaveSession:
        tab = CaveSession(self.state.opening, ThreadedExecutor()) if self._tabs else self
        if address:
            tab.state.handle({"type": "navigate", "value": address})
        return tab


def widget(opening: ShownPosition) -> "PageWidget[Tab]":
    if find_spec("anywidget") is None:
        raise ModuleNotFoundError(
            'wumpus.watch needs anywidget: pip install ".[notebook]", or pip install anywidget.'
            " Outside a notebook, run wumpus play --browser"
        )
    from bayes.pages.widget import PageWidget

    class CaveWidget(PageWidget[Tab]):
        def close(self) -> None:
            self.session.state.session.close()
            super().close()

        def __repr__(self) -> str:
            return f"<the cave, with {' and '.join(opening.agents)}>"

    return CaveWidget(CaveSession(opening, ThreadedExecutor()))


def export(opening: ShownPosition, runtime: str | None = None) -> str:
    """The viewer as one HTML file."""
    for agent in {opening.setup.agent, opening.setup.rival} - AGENTS.keys():
        raise InvalidSetting(
            f"an exported page cannot run {agent}. Save a replay of its game from the window,"
            " and export that with --replay"
        )
    rules = opening.setup.rules  # a replay may bring some that no address can name
    original = repr((rules_as_literal(rules), address_of(opening, ShownPosition(Setup(rules)))))
    once = cache(resume)  # one session gives both the picture and the first view
    session = once(original, "").state.session
    rules, size = opening.setup.believed_rules, session.timeline.cave.size
    thinks_apart = any(needs_worker(agent, rules, size) for agent in opening.agents)
    return exported_page(
        once,
        original,
        picture=slide_text(session, LAPTOP),
        runtime=runtime,
        packages=PACKAGES,
        files=data_files(),
        settings={"startWorker": thinks_apart and opening.sandbox is None},
    )


def rules_as_literal(rules: Rules) -> dict[str, object]:
    """The arguments that make these rules again."""
    fields = asdict(rules)
    return {name: value for name, value in fields.items() if value != getattr(Rules, name, None)}


def data_files() -> dict[str, bytes]:
    """What the viewer reads in a page besides Python, by its place in the page's archive."""
    assets = [*ASSETS.glob("caves/*"), *ASSETS.glob("sprites/*"), ASSETS / "fonts/widths.json"]
    paths = {
        f"wumpus/assets/{path.relative_to(ASSETS).as_posix()}": path for path in sorted(assets)
    }
    paths |= {f"bayes/pages/static/{font.file.name}": font.file for font in FONTS}
    return {name: path.read_bytes() for name, path in paths.items()}


def resume(original: str, kept: str) -> CaveSession:
    """An exported page's session. Nothing is `kept` but the address, which the browser has."""
    rules, address = literal_eval(original)
    opening = position_at(address, ShownPosition(Setup(Rules(**rules))))
    if sys.platform == "emscripten":
        return CaveSession(opening, WebExecutor())
    page = CaveSession(opening, InlineExecutor())  # for the first frame, which must be complete
    opening.wait_for_step(page.state.session)
    hold_still(page.state.session)
    draw_when_ready(page.state.session, LAPTOP, VECTOR)
    return page
