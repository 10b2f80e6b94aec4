"""The state of a lab's page, and the events that change it.

The viewer and the explorer are imported on first use, since a browser is slow to load them.
"""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import bayes
from bayes.documents.elements import Element
from bayes.pages.events import Handlers, uploaded, within
from bayes.pages.session import PageSession
from wumpus.classroom.grading.grades import AssignmentOptions
from wumpus.classroom.labs import checking
from wumpus.classroom.labs.checking import Feedback, Work
from wumpus.classroom.labs.timing import MOST_PRINTED, SLOWDOWN, Progress
from wumpus.runner.failures import Failure
from wumpus.runner.programs import LONGEST_TIME_LIMIT
from wumpus.runner.source import source_text
from wumpus.viewer.page.workers import WebExecutor
from wumpus.viewer.state.executor import Job, Task
from wumpus.viewer.state.players import USERS_WORKER
from wumpus.world import InvalidSetting

if TYPE_CHECKING:
    from bayes.explorer.document import Openable
    from wumpus.viewer.state.setup import Setup

PATIENCE = 5  # seconds past the time limit without a report, after which the worker is ended
EVENTS = Handlers["LabState"]()


class Lab(NamedTuple):
    """All that the page is told of its assignment."""

    name: str
    options: AssignmentOptions
    time_limit: float
    kind: Literal["code", "agent", "network"]
    starter: Work
    title: str
    task: tuple[Element, ...]


@dataclass
class LabState:
    """The student's text lives in the browser. An event that needs it brings it along."""

    lab: Lab
    executor: WebExecutor = field(default_factory=WebExecutor)
    checked: Work | None = None  # what the feedback is on; None if the file was only run
    checking: Task[Feedback] | None = None
    feedback: Feedback | None = None
    printed: str = ""
    late: Failure | None = None  # the first call of this check that ran out of time
    problem: str = ""
    runs: int = 0
    new_text: str | None = None  # for the editor
    guest: PageSession[Any] | None = None
    explored: object = None  # the `source` of the student's network in the explorer

    def begin(self, text: str) -> Work:
        """Forget what the last run printed."""
        self.printed, self.late = "", None
        self.runs += 1
        return self.lab.starter._replace(text=text)

    def ask_worker(self, job: Job) -> None:
        """Start a check or a run, in the place of any that is under way."""
        if self.checking:
            self.executor.end(USERS_WORKER)
        self.checking, self.feedback = self.executor.submit_to(USERS_WORKER, job), None

    def follow_worker(self) -> None:
        executor = self.executor
        notes, executor.notes = executor.notes, []
        for note in notes:
            if isinstance(note, Progress):
                self.printed = (self.printed + note.printed)[: MOST_PRINTED + 1]
                self.late = self.late or note.late
                if note.stuck:
                    self.replace_worker("your code ran out of time, and would not be stopped")
        patience = PATIENCE + SLOWDOWN * self.lab.time_limit
        if (executor.silence(USERS_WORKER) or 0) > patience:
            self.replace_worker(f"one line of your code ran for over {patience:g} seconds")
        if (task := self.checking) and task.done:
            self.checking = None
            if task.error:
                what = "check" if self.checked else "run"
                self.problem = f"The {what} did not finish: {task.error}. Your work is safe."
            else:
                self.feedback, self.late = task.result(), None

    def start_worker(self) -> None:
        job = partial(checking.prepare, self.lab.name, self.lab.options)
        self.executor.submit_to(USERS_WORKER, job)

    def replace_worker(self, why: str) -> None:
        self.executor.end(USERS_WORKER, why)
        self.start_worker()


@EVENTS.add
def tick(state: LabState) -> None:
    """Only time passes."""


@EVENTS.add
def hear_worker(state: LabState, worker: int, text: str) -> None:
    state.executor.receive(worker, text)


@EVENTS.add
def check(state: LabState, text: str, seed: str) -> None:
    lab = state.lab
    options = lab.options._replace(seed=_whole_number(seed))
    state.checked = state.begin(text)
    state.ask_worker(partial(checking.check, lab.name, options, lab.time_limit, state.checked))


@EVENTS.add
def run(state: LabState, text: str, seed: str) -> None:
    state.checked = None
    state.ask_worker(partial(checking.run_file, state.lab.time_limit, state.begin(text)))


@EVENTS.add
def stop(state: LabState) -> None:
    state.replace_worker("you stopped it")


@EVENTS.add
def watch(state: LabState, text: str, seed: str) -> None:
    """The agent in the cave: the first with a calm start, after the seed's."""
    setup = replace(_setup(state, state.begin(text)), seed=_whole_number(seed))
    _show_cave(state, setup.next_cave(skip_breezy=True))


@EVENTS.add
def watch_game(state: LabState, number: int) -> None:
    """A game that the feedback speaks of, played again by the agent as it was checked."""
    if state.feedback and state.checked:
        game = state.feedback.games[within(number, len(state.feedback.games))]
        setup = replace(_setup(state, state.begin(state.checked.text)), seed=game.seed)
        _show_cave(state, setup.on_map(game.cave, "from the feedback"))


def _whole_number(seed: str) -> int:
    try:
        return int(seed)
    except ValueError:
        raise InvalidSetting(f"The seed is a whole number, not {seed!r}.") from None


def _setup(state: LabState, work: Work) -> "Setup":
    from wumpus.viewer.state.setup import Setup

    lab, setting = state.lab, state.lab.options.setting
    return Setup(
        setting.rules,
        setting.size,
        agent=work.name,
        assumed_prior=setting.assumed_prior,
        time_limit=min(SLOWDOWN * lab.time_limit, LONGEST_TIME_LIMIT),
        runner=partial(checking.run_work, work),
    )


def _show_cave(state: LabState, setup: "Setup") -> None:
    from wumpus.viewer.page import hosts
    from wumpus.viewer.position import ShownPosition

    if isinstance(state.guest, hosts.CaveSession):
        state.guest.state.session.close()
    state.guest = hosts.CaveSession(ShownPosition(setup), state.executor)


@EVENTS.add
def explore(state: LabState, text: str, seed: str) -> None:
    """The network in the explorer, whose edits come back to the editor."""
    from bayes.explorer.document import Document
    from bayes.explorer.page import session_of
    from wumpus.viewer.page.tab import scratch_file

    with scratch_file(state.lab.starter.name) as path:
        path.write_text(text, "utf-8", errors="replace")
        document = Document.of(bayes.load(path))
    state.guest, state.explored = session_of(document), document.source


@EVENTS.add
def open_file(state: LabState, name: str, content: str) -> None:
    """A network in any format is put in the starter's."""
    from wumpus.viewer.page.tab import scratch_file

    with scratch_file(name) as path:
        path.write_bytes(uploaded(content))
        if state.lab.kind == "network":
            state.new_text = network_text(state, bayes.load(path))
        else:
            state.new_text = source_text(path)


def network_text(state: LabState, network: "Openable") -> str:
    from bayes.explorer.open_save import written

    return written(network, state.lab.starter.name).content.decode()
