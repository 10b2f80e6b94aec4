"""What the worker does: mark the student's work by the command's own code, or run it."""

import io
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from tempfile import gettempdir
from typing import NamedTuple, TypeVar

from bayes.documents import Block, Paragraph, RichText, Section, Verbatim
from bayes.documents.elements import Element, element
from bayes.documents.html import elements
from bayes.pages.events import encoded
from wumpus.classroom.grading.assignments import assignment_named
from wumpus.classroom.grading.feedback import feedback_page
from wumpus.classroom.grading.grades import AssignmentOptions
from wumpus.classroom.grading.marking import mark
from wumpus.classroom.labs.timing import SLOWDOWN, TIMER, TimerWatchdog
from wumpus.classroom.submissions.finding import find_one
from wumpus.runner.failures import AgentFailed
from wumpus.runner.isolation import Supervisor, in_this_process
from wumpus.runner.loading import AgentFile
from wumpus.runner.modules import UserModule
from wumpus.runner.programs import AgentProgram
from wumpus.viewer.state.executor import Send
from wumpus.world import Replay

T = TypeVar("T")

_assignment = lru_cache(maxsize=1)(assignment_named)  # `agent` first plays its yardsticks


class Work(NamedTuple):
    """What is in the editor, and the name under which it is handed in."""

    name: str
    text: str

    def saved(self) -> Path:
        path = Path(gettempdir(), "lab", self.name)
        path.parent.mkdir(exist_ok=True)
        path.write_text(self.text, "utf-8", errors="replace")
        return path


class Feedback(NamedTuple):
    """A feedback page, and the games that its buttons show, by their numbers."""

    elements: tuple[Element, ...]
    games: tuple[Replay, ...]


def prepare(name: str, options: AssignmentOptions, send: Send) -> None:
    """Get ready while the student reads the task."""
    TIMER.start()
    _assignment(name, options)


def check(name: str, options: AssignmentOptions, time_limit: float, work: Work, send: Send) -> None:
    TIMER.start()
    assignment, TIMER.slowest = _assignment(name, options), 0.0
    submission = find_one(work.saved(), assignment.wanted)
    grade = mark(assignment, submission, SLOWDOWN * time_limit, _run_timed)
    TIMER.report()
    games = {each.title: each.replay for each in grade.findings if each.replay}
    # The lab shows a game itself, in place of a command or a replay's file.
    findings = tuple(
        replace(each, replay=None, code="") if each.replay else each for each in grade.findings
    )
    page = feedback_page(assignment, replace(grade, findings=findings))
    blocks = list(page.blocks)
    if TIMER.slowest > time_limit:
        warning = (
            f"Your slowest call took {TIMER.slowest:.1f} s. A browser is slow, so that passes here,"
            f" but the limit for your real grade is {time_limit:g} s. Make it faster, to be safe."
        )
        blocks.insert(1, Paragraph(warning, "notice"))
    for at, block in enumerate(blocks):
        if isinstance(block, Section) and block.title in games:
            event = encoded({"type": "watch_game", "number": list(games).index(block.title)})
            button = element("button", "", "Watch this game", data_click=event)
            blocks[at] = block._replace(blocks=[*block.blocks, RichText(button)])
    send(Feedback(tuple(elements(blocks, level=3)), tuple(games.values())))


def run_file(time_limit: float, work: Work, send: Send) -> None:
    """Run the file as the main program, which a check does not, and say how that ended."""
    TIMER.start()
    file = AgentFile(work.saved())

    def as_main() -> None:
        (module := UserModule(file.path, file.folders)).run("__main__")
        for _, error in module.errors:
            if not isinstance(error, SystemExit):
                raise error

    def task(supervisor: Supervisor) -> Iterator[None]:
        yield supervisor.load(as_main)

    blocks: list[Block] = ["Your file ran to its end. Press Check to have it marked."]
    try:
        list(_run_timed(task, AgentProgram(work.name, None, file, SLOWDOWN * time_limit)))
    except AgentFailed as error:
        trace = "\n".join(error.failure.short_traceback)
        blocks = [Paragraph(f"Your file stopped: {error}", "notice"), trace and Verbatim(trace)]
    TIMER.report()
    send(Feedback(tuple(elements(blocks)), ()))


def run_work(
    work: Work, task: Callable[[Supervisor], Iterator[T]], program: AgentProgram
) -> Iterator[T]:
    """A runner for the viewer, which knows the file only by its name."""
    TIMER.start()
    try:
        for result in _run_timed(task, replace(program, code=AgentFile(work.saved()))):
            if TIMER.printed.tell():  # the viewer may not ask for another for a long time
                TIMER.report()
            yield result
    finally:
        TIMER.report()


def _run_timed(task: Callable[[Supervisor], Iterator[T]], program: AgentProgram) -> Iterator[T]:
    sys.stdin = io.StringIO()  # `input()` finds nothing, as in the command
    return in_this_process(partial(_with_timer, task), program)


def _with_timer(task: Callable[[Supervisor], Iterator[T]], supervisor: Supervisor) -> Iterator[T]:
    return task(supervisor._replace(watchdog=TimerWatchdog(supervisor.program.time_limit)))
