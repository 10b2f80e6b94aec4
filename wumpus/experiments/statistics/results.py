"""What an experiment found, as plain data."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from os import fspath
from typing import Any

from wumpus.experiments.experiment import Experiment
from wumpus.experiments.statistics.intervals import ConfidenceInterval
from wumpus.world import WumpusError

FORMAT, VERSION = "wumpus-results", 1

CsvRow = dict[str, Any]


@dataclass(frozen=True)
class GameResult:
    """One agent's game, and the command that shows it, if a command can."""

    agent: str
    seed: int
    map: str | None
    score: float
    outcome: str
    command: str | None


@dataclass(frozen=True)
class Contrast:
    """A cave in which one agent did far better than another."""

    ahead: GameResult
    behind: GameResult


@dataclass(frozen=True)
class FailureReport:
    """The failures of one cause, and the first game that had it."""

    message: str
    traceback: str
    count: int
    seed: int | None
    command: str | None


@dataclass(frozen=True)
class Mistake:
    """One kind of mistake that an agent makes, and its costliest case."""

    kind: str
    points: float  # lost in a game, on average
    share: float  # of the games that have it
    seed: int
    map: str | None
    step: int  # the actions taken before it
    regret: float  # the points that this case lost
    better: str
    command: str | None


class ScoreEstimates:
    """A plain mean, and the same with the luck taken out where that was done."""

    score: float
    score_ci: ConfidenceInterval
    adjusted: float | None
    adjusted_ci: ConfidenceInterval | None

    @property
    def estimate(self) -> float:
        """The mean that rankings and verdicts rest on."""
        return self.score if self.adjusted is None else self.adjusted

    @property
    def estimate_ci(self) -> ConfidenceInterval:
        return self.adjusted_ci or self.score_ci


@dataclass(frozen=True)
class AgentResult(ScoreEstimates):
    """One agent's averages. Intervals are at 95%; for an exact value, both ends equal it."""

    name: str
    episodes: int  # games played; if exact, the games that the agent can tell apart
    score: float
    score_ci: ConfidenceInterval
    win_rate: float
    win_rate_ci: ConfidenceInterval
    death_rate: float
    death_rate_ci: ConfidenceInterval
    errors: int
    outcomes: dict[str, float]  # shares of the games
    steps: float
    gap: float | None  # the optimum minus the score, where the optimum is known
    failures: tuple[FailureReport, ...]
    worst_games: tuple[GameResult, ...] = ()
    adjusted: float | None = None
    adjusted_ci: ConfidenceInterval | None = None
    reviewed: int = 0  # how many of the first games were searched for mistakes
    mistakes: tuple[Mistake, ...] = ()  # the costliest kind first
    error_cost: float = 0.0  # points a game that its errors lose, against climbing out at once
    borrowed: str = ""  # the code of ours that a student's agent calls
    twins: tuple[str, ...] = ()  # the students whose code is the same as this student's

    @property
    def costs(self) -> list[tuple[str, float, float]]:
        """Its errors and its kinds of mistake, costliest first: name, points a game, share."""
        errors = [("errors", self.error_cost, self.outcomes["error"])] if self.errors else []
        mistakes = [(each.kind, each.points, each.share) for each in self.mistakes]
        return sorted(errors + mistakes, key=lambda each: -each[1])


@dataclass(frozen=True)
class Difference(ScoreEstimates):
    """The mean of a's score minus b's, cave by cave."""

    a: str
    b: str
    score: float
    score_ci: ConfidenceInterval
    within_noise: bool  # judged by the adjusted interval, if there is one
    adjusted: float | None = None
    adjusted_ci: ConfidenceInterval | None = None
    tied: bool = False  # in every game that was played

    def reversed(self) -> "Difference":
        """The same difference, as b minus a."""
        return replace(
            self,
            a=self.b,
            b=self.a,
            score=0 - self.score,
            score_ci=_negated(self.score_ci),
            adjusted=None if self.adjusted is None else 0 - self.adjusted,
            adjusted_ci=self.adjusted_ci and _negated(self.adjusted_ci),
        )


def _negated(interval: ConfidenceInterval) -> ConfidenceInterval:
    return 0 - interval[1], 0 - interval[0]


@dataclass(frozen=True)
class ComparisonData:
    """The figures of a comparison; index it by an agent's name."""

    experiment: Experiment
    agents: tuple[AgentResult, ...]
    differences: tuple[Difference, ...]  # each agent minus each one named before it
    optimum: float | None
    winnable: float | None
    contrasts: tuple[Contrast, ...]
    interrupted: bool
    stopped_by: str | None  # the fault that interrupted it, if it was not Ctrl-C
    command: str | None
    _read_rows: Callable[[], Iterator[CsvRow]] = field(repr=False, compare=False)

    def __getitem__(self, name: str) -> AgentResult:
        return {agent.name: agent for agent in self.agents}[name]

    def difference(self, a: str, b: str) -> Difference:
        """The mean of agent a's score minus agent b's, cave by cave, with its interval."""
        for difference in self.differences:
            if {difference.a, difference.b} == {a, b}:
                return difference if difference.a == a else difference.reversed()
        raise KeyError(f"no difference between {a!r} and {b!r}")

    def rows(self) -> Iterator[CsvRow]:
        """A dict for each game of each agent, with the columns of `--csv`."""
        if not self.experiment.keep_rows:
            raise WumpusError("the rows were not kept: leave keep_rows at True")
        return self._read_rows()

    def summary(self) -> Iterator[CsvRow]:
        """A dict for each agent, with the columns of `--summary`."""
        for agent in self.agents:
            yield {
                "agent": agent.name,
                "episodes": agent.episodes,
                "score": agent.score,
                "score_low": agent.score_ci[0],
                "score_high": agent.score_ci[1],
                "win_rate": agent.win_rate,
                "death_rate": agent.death_rate,
                "errors": agent.errors,
                "first_error": agent.failures[0].message if agent.failures else None,
                "adjusted": agent.adjusted,
                "adjusted_low": agent.adjusted_ci and agent.adjusted_ci[0],
                "adjusted_high": agent.adjusted_ci and agent.adjusted_ci[1],
                "costliest_mistake": agent.costs[0][0] if agent.costs else None,
                "borrowed": agent.borrowed or None,
            }

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        experiment, setting = self.experiment, self.experiment.setting
        rules = setting.rules
        return {
            "format": FORMAT,
            "version": VERSION,
            "command": self.command,
            "rules": rules.name,
            "size": None if experiment.maps else setting.cave_size,
            "pit_prior": rules.pit_prior,
            "assumed_prior": setting.believed_rules.pit_prior,
            "noise": rules.noise,
            **({"wander": rules.wander} if rules.wander else {}),
            "death_penalty": rules.death_penalty,
            "exact": experiment.exact,
            "seed": experiment.seed,
            "maps": experiment.maps and fspath(experiment.maps),
            "interrupted": self.interrupted,
            "stopped_by": self.stopped_by,
            "winnable": self.winnable,
            "optimum": self.optimum,
            "agents": [asdict(agent) for agent in self.agents],
            "differences": [asdict(difference) for difference in self.differences],
            "contrasts": [asdict(contrast) for contrast in self.contrasts],
        }


@dataclass(frozen=True)
class SweepData:
    """The figures of a sweep: a comparison for each value of one parameter."""

    experiment: Experiment
    parameter: str
    values: tuple[float | str, ...]  # a size is given as "4x4"
    comparisons: tuple[ComparisonData, ...]
    interrupted: bool
    stopped_by: str | None
    command: str | None

    @property
    def points(self) -> list[tuple[float | str, ComparisonData]]:
        """Each value with its comparison."""
        return list(zip(self.values, self.comparisons, strict=True))

    def rows(self) -> Iterator[CsvRow]:
        """A row for each value, game and agent."""
        return ({self.parameter: at} | row for at, each in self.points for row in each.rows())

    def summary(self) -> Iterator[CsvRow]:
        """A row for each value and agent."""
        return ({self.parameter: at} | row for at, each in self.points for row in each.summary())

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "format": "wumpus-sweep",
            "version": VERSION,
            "command": self.command,
            "parameter": self.parameter,
            "interrupted": self.interrupted,
            "stopped_by": self.stopped_by,
            "points": [{"value": value} | each.to_dict() for value, each in self.points],
        }
