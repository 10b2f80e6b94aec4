"""A student's grade and feedback, as plain data that pages, text and Gradescope all show."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from bayes.documents import Block, Figure, Tabular
from wumpus.classroom.submissions.candidates import Candidate, Submission, Wanted
from wumpus.experiments.reports.flags import flag_notice, twins_notice
from wumpus.experiments.setting import Setting
from wumpus.runner.programs import AgentProgram
from wumpus.world import RULES, Replay

MAX_POINTS = 100


class SchemeLine(NamedTuple):
    """One line of the marking scheme."""

    name: str
    points: float
    max_points: float
    detail: str


@dataclass(frozen=True)
class Finding:
    """Something that a student should read, with the case that shows it."""

    title: str
    text: str
    error: str = ""  # its short name, if it is a fault; the same for every student who has it
    lost: float = 0.0  # of the 100 points, by which the findings are ordered
    code: str = ""  # a call or a command that repeats the case
    traceback: str = ""
    table: Tabular | None = None
    boards: tuple[Figure, ...] = ()
    replay: Replay | None = None


@dataclass(frozen=True)
class Grade:
    """One student's result."""

    submission: Submission
    parts: tuple[SchemeLine, ...] = ()
    findings: tuple[Finding, ...] = ()
    borrowed: str = ""  # the code of ours that it called
    problem: str = ""  # why it could not be marked
    figures: tuple[tuple[str, float], ...] = ()  # further columns of grades.csv
    pending: bool = False  # the marking was stopped before it
    file: Candidate | None = None  # the one that counts
    others: str = ""  # what became of any other candidates
    fingerprint: str = ""  # of that file and the modules that it imports
    twins: tuple[str, ...] = ()  # the students whose code is the same

    @property
    def file_name(self) -> str:
        return self.file.name if self.file else self.submission.path.name

    @property
    def status(self) -> str:
        return "not marked" if self.problem else "flagged" if self.borrowed else "marked"

    @property
    def earned(self) -> float:
        """The points, were it not flagged."""
        return round(sum(part.points for part in self.parts), 1)

    @property
    def points(self) -> float:
        return 0.0 if self.borrowed else self.earned

    @property
    def errors(self) -> list[str]:
        return list(dict.fromkeys(each.error for each in self.findings if each.error))

    @property
    def note(self) -> str:
        """What the lecturer should know before the grade stands. It may name other students."""
        notes = self.problem, flag_notice(self.borrowed), self.others, twins_notice(self.twins)
        return "; ".join(filter(None, notes))


class AssignmentOptions(NamedTuple):
    """What the lecturer chooses. All but the seed are for `agent` alone."""

    seed: int = 0
    setting: Setting = Setting(RULES["aima"])
    episodes: int = 1000
    belief_points: float | None = None  # None: as the rules suggest


class TaskText(NamedTuple):
    """An assignment's own part of its handout."""

    title: str
    blocks: Sequence[Block]
    in_a_terminal: str = ""  # a command that helps; a lab has a button in its place


class Assignment(Protocol):
    """A task for students, and how it is marked."""

    @property
    def name(self) -> str: ...

    @property
    def wanted(self) -> Wanted: ...

    @property
    def seed(self) -> int:
        """It is the lecturer's secret, so nothing that a student reads may show it."""

    @property
    def task(self) -> TaskText: ...

    @property
    def scheme(self) -> Tabular:
        """What earns the points."""

    @property
    def headline(self) -> str:
        """What every submission is tried on."""

    def marking(self, time_limit: float) -> str:
        """The handout's paragraph on how it is marked."""

    def mark(self, submission: Submission, program: AgentProgram) -> Grade:
        """The grade for one candidate; `AgentFailed` if that does not run at all."""


def points_text(number: float) -> str:
    """Points as they are shown.

    >>> points_text(20.0), points_text(16.6667)
    ('20', '16.7')
    """
    return f"{round(number, 1):zg}"
