"""A lab as an exported page: what it shows, and how it is written and resumed."""

import json
import sys
from ast import literal_eval
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bayes
from bayes.documents.elements import Content, Element, element
from bayes.documents.html import elements
from bayes.pages.events import encoded
from bayes.pages.export import exported_page
from bayes.pages.front_end import FrontEnd
from bayes.pages.session import Page, PageSession, Reply
from wumpus.classroom.grading.grades import Assignment, AssignmentOptions
from wumpus.classroom.grading.handouts import how_it_is_marked
from wumpus.classroom.labs.checking import Work
from wumpus.classroom.labs.state import EVENTS, Lab, LabState, network_text
from wumpus.classroom.labs.timing import MOST_PRINTED
from wumpus.classroom.submissions.candidates import AN_AGENT
from wumpus.experiments.setting import Setting
from wumpus.viewer.state.players import USERS_WORKER
from wumpus.world import Rules, WumpusError

if TYPE_CHECKING:
    from bayes.explorer.document import Document

OPEN_FILE = encoded({"type": "open_file"})
ACE_VERSION = "1.45.2"
ACE = f"https://cdn.jsdelivr.net/npm/ace-builds@{ACE_VERSION}/src-min-noconflict/"


def lab_page(
    assignment: Assignment,
    options: AssignmentOptions,
    time_limit: float,
    runtime: str | None = None,
) -> str:
    """The lab as one HTML file. A copy of Pyodide at `runtime` holds the editor too."""
    from wumpus.viewer.page import hosts

    wanted, (title, task, _), setting = assignment.wanted, assignment.task, options.setting
    kind = "agent" if wanted == AN_AGENT else "code" if wanted.is_code else "network"
    starter = wanted.starter_file.read_text("utf-8")
    trees = list(elements([*task, how_it_is_marked(assignment, time_limit)], level=3))
    world = hosts.rules_as_literal(setting.rules), setting.size, setting.assumed_prior
    chosen = options._replace(seed=0)._asdict() | {"setting": world}  # the real seed is secret
    fields = assignment.name, chosen, time_limit, kind, (wanted.starter, starter), str(title)
    packaged = f"wumpus/classroom/starters/{wanted.starter}.txt"  # to know it if it is unchanged
    editor = f"{runtime.removesuffix('pyodide.mjs').rstrip('/')}/ace/" if runtime else ACE
    return exported_page(
        resume,
        repr((*fields, json.dumps(trees))),
        runtime=runtime,
        packages=hosts.PACKAGES,
        files=hosts.data_files() | {packaged: starter.encode()},
        settings={"editor": editor, "file": wanted.starter, "starter": starter},
    )


def resume(original: str, kept: str) -> "LabSession":
    """The page's session. The script keeps the student's text, so nothing else is `kept`."""
    name, chosen, time_limit, kind, starter, title, task = literal_eval(original)
    rules, *cave = chosen["setting"]
    options = AssignmentOptions(**chosen | {"setting": Setting(Rules(**rules), *cave)})
    trees = tuple(map(_tree, json.loads(task)))
    state = LabState(lab := Lab(name, options, time_limit, kind, Work(*starter), title, trees))
    if sys.platform == "emscripten":
        state.start_worker()
    return LabSession(LabPage(lab), state)


def _tree(written: list[Any]) -> Element:
    tag, attributes, children = written
    return Element(tag, attributes, tuple(c if isinstance(c, str) else _tree(c) for c in children))


def _front_end(lab: Lab) -> FrontEnd:
    from bayes.explorer.page import FRONT_END as EXPLORER
    from wumpus.viewer.page import hosts

    static, cave = Path(__file__).with_name("static"), hosts.FRONT_END
    workers, gestures = cave.scripts
    guests = {
        "agent": cave._replace(scripts=(gestures, *EXPLORER.scripts), guest=EXPLORER),
        "network": EXPLORER,
    }
    sheets = Path(bayes.documents.__file__).with_name("style.css"), static / "lab.css"
    scripts = workers, static / "editor.js", static / "lab.js"
    return FrontEnd("lab", lab.title, sheets, scripts, guest=guests.get(lab.kind))


class LabPage(Page[LabState]):
    """The lab, as an exported page runs it. Its guest is the cave, or the explorer."""

    def __init__(self, lab: Lab) -> None:
        if sys.platform != "emscripten":  # only the export needs it, and its guests load slowly
            self.front_end = _front_end(lab)

    def step(self, state: LabState, event: object) -> LabState:
        if not (isinstance(event, dict) and event.get("type") in ("tick", "hear_worker")):
            state.problem = ""
        try:
            EVENTS.dispatch(state, event)
        except (WumpusError, bayes.BayesError) as error:
            state.problem = str(error)
        state.follow_worker()
        return state

    def view(self, state: LabState) -> Element:
        return view(state)

    def guest(self, state: LabState) -> PageSession[Any] | None:
        return state.guest


class LabSession(PageSession[LabState]):
    """A reply also has the orders for the worker, and any new `text` for the editor."""

    def answer(self, request: object) -> Reply:
        state, before = self.state, self._explored()
        reply = super().answer(request)
        after = self._explored()
        # Another network that is opened in the explorer must not replace the student's.
        if (
            before
            and after
            and after.source is state.explored
            and after.network is not before.network
        ):
            state.new_text = network_text(state, after.to_save())
        if state.new_text is not None:
            reply["text"], state.new_text = state.new_text, None
        return reply | {"orders": reply.get("orders", []) + state.executor.take_orders()}

    def _explored(self) -> "Document | None":
        guest = self.state.guest
        return guest.state.document if guest and self.state.lab.kind == "network" else None


def view(state: LabState) -> Element:
    lab, working = state.lab, state.executor.silence(USERS_WORKER) is not None
    task = element("section", "task", element("h2", "", "The task"), lab.task)
    results = element("section", "results", _results(state), aria_label="Results")
    return element(
        "div",
        "bench",
        element("header", "", element("h1", "", lab.title)),
        element("div", "reading", results, task, tabindex=0, data_scroll_key=state.runs),
        element("div", "writing", _buttons(state), element("div", "editor")),
        data_keys=encoded({"Ctrl+Enter": "check", "Ctrl+s": "download"}),
        data_later=encoded({"type": "tick"}) if working else None,
        data_delay=1000,
        data_drop=OPEN_FILE,
    )


def _buttons(state: LabState) -> Element:
    def button(label: str, action: str, tip: str, classes: str = "") -> Element:
        return element("button", classes, label, data_local=action, title=tip)

    trials = {
        "code": button("Run", "run", "Run your file, and show what it prints"),
        "agent": button("Watch", "watch", "Your agent in the cave, with its beliefs"),
        "network": button(
            "Edit in the explorer", "explore", "Draw the arrows, and fill the tables"
        ),
    }
    seed = element("input", "seed", placeholder="0", inputmode="numeric", size=5)
    return element(
        "div",
        "buttons",
        button("Check", "check", "Mark your work on practice cases [Ctrl+Enter]", "main"),
        trials[state.lab.kind],
        button("Download", "download", f"Save {state.lab.starter.name}, to hand in [Ctrl+S]"),
        element("button", "", "Open", data_open=OPEN_FILE, title="Replace your work by a file"),
        button("Start again", "reset", "Replace your work by the starter"),
        element("label", "", "Seed ", seed, title="Chooses the practice cases"),
    )


def _results(state: LabState) -> Content:
    news: list[Content] = []
    if state.checking:
        stop = element("button", "", "Stop", data_click=encoded({"type": "stop"}))
        doing = "Checking… " if state.checked else "Running… "
        news.append(element("p", "checking", doing, stop))
    if state.problem:
        news.append(element("p", "notice", state.problem))
    if late := state.late:
        news.append(element("p", "notice", f"Your code gave {late.message}. It had reached:"))
        news.append(element("pre", "", "\n".join(late.short_traceback)))
        if state.checking and state.checked:
            advice = "The other cases are still being tried."
            news.append(element("p", "", f"{advice} If this is an endless loop, press Stop."))
    feedback = state.feedback and [element("h2", "", "Feedback"), state.feedback.elements]
    return (
        element("div", "", news, role="status"),
        _printed(state.printed),
        element("div", "feedback", feedback, aria_live="polite"),
    )


def _printed(text: str) -> Element:
    if not text:
        return element("div")
    more = "\n… and more, which is left out" if len(text) > MOST_PRINTED else ""
    lines = element("pre", "printed", text[:MOST_PRINTED] + more, tabindex=0)
    return element(
        "details", "", element("summary", "", "What your code printed"), lines, open=True
    )
