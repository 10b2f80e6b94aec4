"""The `agent` assignment: the luck-adjusted score against yardsticks, and the mistakes."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, islice
from typing import NamedTuple

from bayes.documents import Tabular, percent, with_code
from wumpus.classroom.boards import risk_board
from wumpus.classroom.grading.agent_task import agent_task
from wumpus.classroom.grading.beliefs import FEWEST_POSITIONS, mark_beliefs
from wumpus.classroom.grading.functions import failure_name, titled
from wumpus.classroom.grading.grades import (
    MAX_POINTS,
    AssignmentOptions,
    Finding,
    Grade,
    SchemeLine,
    TaskText,
    points_text,
)
from wumpus.classroom.submissions.candidates import AN_AGENT, Submission
from wumpus.experiments.commands import play_command
from wumpus.experiments.evaluation.observation import observe
from wumpus.experiments.evaluation.regret import MistakeKind
from wumpus.experiments.evaluation.sampled import EpisodeRow, play_episodes
from wumpus.experiments.evaluation.scheduler import EpisodeBatch
from wumpus.experiments.setting import Episodes
from wumpus.experiments.statistics.own_beliefs import own_beliefs, positions
from wumpus.experiments.statistics.results import AgentResult, Mistake
from wumpus.experiments.statistics.summaries import SampleSummary
from wumpus.experiments.statistics.totals import FailureCount, Totals
from wumpus.runner.borrowing import TRACED_GAMES
from wumpus.runner.failures import AgentFailed, Failure
from wumpus.runner.programs import AgentProgram
from wumpus.runner.self_report import TOLERANCE
from wumpus.world import Action, InvalidSetting, Replay

WANTED = AN_AGENT
GAMES, MOST_GAMES = 1000, 100_000
BELIEF_GAMES = 400  # in which its beliefs are checked
BELIEF_POINTS = 30  # by default, where they are those of `pits`: logic alone earns the score's
YARDSTICKS = "probabilistic", "logical"  # the first sets the scale
FULL_MARKS = 0.95  # of the way from leaving at once to the first yardstick
NEGLIGIBLE = 1.0  # points a game
ERROR_SHARE = 0.1  # of the gap to the first yardstick

# An agent that hangs, goes in circles or crawls is marked on the games that it has finished.
MOST_STALLS, ACTIONS_A_SQUARE, LIMITS_A_GAME = 8, 6, 0.05


@dataclass
class PlayBudget:
    """What one agent may still use of the class's time."""

    actions: float
    deadline: float
    stalls: int = MOST_STALLS

    def is_spent(self, row: EpisodeRow, failure: Failure | None) -> bool:
        """Charge one game, and say whether that was the last."""
        _, _, actions, *_ = row
        self.actions -= actions
        self.stalls -= bool(failure and failure.stalled)
        return bool(self.spent)

    @property
    def spent(self) -> str:
        """Why the agent may play no more; empty while it may."""
        if not self.stalls:
            return f"it hung or ended its process in {MOST_STALLS} games"
        if self.actions < 0:
            return "it had used up the actions that are allowed for all of them together"
        return "it was too slow" if time.monotonic() > self.deadline else ""


class Performance(NamedTuple):
    """An agent's result, its failures by cause, and its actions."""

    result: AgentResult
    failures: list[FailureCount]
    actions: Sequence[list[Action]]  # of the games that were searched for mistakes
    stopped: str  # why it played no more games


@dataclass(frozen=True)
class AgentAssignment:
    """An agent, played in the same caves as every other and as the yardsticks."""

    episodes: Episodes
    seed: int
    belief_points: float  # of the 100; the score has the rest
    yardsticks: dict[str, float] = field(default_factory=dict)
    name, wanted = "agent", WANTED

    @property
    def task(self) -> TaskText:
        return agent_task(self.episodes.setting, bool(self.belief_points))

    @property
    def headline(self) -> str:
        return f"{len(self.episodes):,} caves: {self.episodes.setting.in_words()}"

    @property
    def scheme(self) -> Tabular:
        scores = self.yardsticks | {
            "full marks": self._full_score,
            "climbing out at once": self._leaving_score,
        }
        ranked = sorted(scores.items(), key=lambda each: -each[1])
        rows = [
            [name, f"{score:.1f}", points_text(self.points_for(score))] for name, score in ranked
        ]
        return Tabular("", ["yardstick", "adjusted score", "points"], rows, align="lr")

    @property
    def _most_actions(self) -> float:
        return ACTIONS_A_SQUARE * self.episodes.setting.mean_area * max(len(self.episodes), GAMES)

    @property
    def _leaving_score(self) -> float:
        return -self.episodes.setting.rules.step_cost

    @property
    def _full_score(self) -> float:
        return self._leaving_score + FULL_MARKS * (
            self.yardsticks[YARDSTICKS[0]] - self._leaving_score
        )

    def points_for(self, score: float) -> float:
        """In proportion to the score, from none for leaving at once to all at `FULL_MARKS`."""
        worth = MAX_POINTS - self.belief_points
        share = (score - self._leaving_score) / (self._full_score - self._leaving_score)
        return worth * min(max(share, 0), 1)

    def _earned(self, result: AgentResult) -> float:
        """Without any gold, an adjusted score above that of leaving at once is only noise."""
        return self.points_for(result.estimate) if result.win_rate else 0.0

    def marking(self, time_limit: float) -> str:
        text = (
            f"Your agent plays {self.headline}. The luck of the draw is taken out of its mean "
            "score. The points rise in proportion to that score, up to a maximum. An "
            f"exception, or a move that takes over {time_limit:g} seconds, gives that game the "
            f"lowest possible score. After {self._most_actions:,.0f} actions in all, it is marked "
            "on the games that it has played."
        )
        if self.belief_points:
            text += (
                f" Another {points_text(self.belief_points)} points go to `pit_beliefs`, which "
                f"should be within {TOLERANCE} of the exact probabilities. You earn the share of "
                "positions in which it is. For all of those points, your agent must reach at "
                f"least {FEWEST_POSITIONS} different positions."
            )
        return with_code(text)

    def mark(self, submission: Submission, program: AgentProgram) -> Grade:
        played = self._play(program)
        result, failures = played.result, played.failures
        if failures and failures[0].failure.at_load:
            raise AgentFailed(failures[0].failure)
        watched = self.episodes[: min(result.episodes, BELIEF_GAMES)]
        games = observe(program, watched, TRACED_GAMES)
        beliefs = own_beliefs(games, watched)

        worth, (low, high) = MAX_POINTS - self.belief_points, result.estimate_ci
        detail = f"{result.estimate:.1f} points a game (95% interval {low:.1f} to {high:.1f})"
        parts = [SchemeLine("Adjusted score", self._earned(result), worth, detail)]
        figures = {"score": result.score, "adjusted": result.estimate, "games": result.episodes}
        if beliefs:
            figures["beliefs_right"] = beliefs.share_right
        part, on_beliefs = mark_beliefs(beliefs, self.belief_points, program, self.episodes)
        if self.belief_points:
            parts.append(part)
        findings = *self._causes(played, program), *on_beliefs, self._against_yardsticks(played)
        borrowed = next((game.borrowed for game in games if game.borrowed), "")
        return Grade(submission, tuple(parts), findings, borrowed, "", (*figures.items(),))

    def _play(self, program: AgentProgram) -> Performance:
        setting, games = self.episodes.setting, max(len(self.episodes), GAMES)
        seconds = LIMITS_A_GAME * max(program.time_limit, 2) * games
        budget = PlayBudget(self._most_actions, deadline=time.monotonic() + seconds)
        if program.code:
            record = play_episodes(program, self.episodes, budget.is_spent, keep_actions=True)
        else:
            record = play_episodes(program, self.episodes)
        played = self.episodes[: len(record.games)]
        totals = Totals.empty(1, setting.stake).plus(EpisodeBatch(played, [record]))
        result = SampleSummary([program], played, totals).result(0, None)
        return Performance(result, list(totals.causes[0].values()), record.actions, budget.spent)

    def _against_yardsticks(self, played: Performance) -> Finding:
        result = played.result
        text = (
            f"Your agent fetched the gold in {percent(result.win_rate, 1)} of {result.episodes:,} "
            f"games, and died in {percent(result.death_rate, 1)}. Its plain score was "
            f"{result.score:.1f}. The adjusted score estimates the same mean, with the luck of the "
            "draw taken out."
        )
        if not result.win_rate:
            text += " An agent that never fetches the gold earns no points for its score."
        if result.episodes < len(self.episodes):
            text += f" It did not play all {len(self.episodes):,}, because {played.stopped}."
        yours = ["your agent", f"{result.estimate:.1f}", points_text(self._earned(result))]
        rows = sorted([*self.scheme.rows, yours], key=lambda row: -float(row[1]))
        return Finding("Against the yardsticks", text, table=self.scheme._replace(rows=rows))

    def _causes(self, played: Performance, program: AgentProgram) -> Iterator[Finding]:
        """Failures and mistakes, the costliest first. A mistake that lost few marks is no error."""
        result, worth = played.result, MAX_POINTS - self.belief_points
        failures = (self._failure(each, played, program) for each in played.failures)
        large = [each for each in result.mistakes if each.points >= NEGLIGIBLE]
        mistakes = (self._mistake(each, played, program) for each in large)
        marks_lost = worth - self._earned(result)
        marks_a_point = worth / (self._full_score - self._leaving_score)
        least_error = ERROR_SHARE * (self.yardsticks[YARDSTICKS[0]] - result.estimate)
        for points, finding in sorted([*failures, *mistakes], key=lambda each: -each[0]):
            excused = finding.error in list(MistakeKind) and not (
                marks_lost and points >= least_error
            )
            lost = min(points * marks_a_point, marks_lost)
            yield replace(finding, lost=lost, error="" if excused else finding.error)
        if small := [each.kind for each in result.mistakes if each not in large]:
            yield Finding(
                "Smaller mistakes", f"Each cost under a point a game: {', '.join(small)}."
            )

    def _failure(
        self, failed: FailureCount, played: Performance, program: AgentProgram
    ) -> tuple[float, Finding]:
        failure, games = failed.failure, played.result.episodes
        points = played.result.error_cost * failed.times / played.result.errors
        cost = f"{failed.times:,} of {games:,} games, at least {points:.1f} points a game"
        return points, Finding(
            title=titled(failure_name(failure), cost),
            text=f"{failure.message.rstrip('.')}. Such a game gets the lowest score. The first:",
            error=failure_name(failure),
            code=play_command(program, self.episodes, failed.game) or "",
            traceback="\n".join(failure.short_traceback),
            replay=self._replay(failed.game, played, program),
        )

    def _mistake(
        self, mistake: Mistake, played: Performance, program: AgentProgram
    ) -> tuple[float, Finding]:
        index = next(at for at in count() if self.episodes.game_seed(at) == mistake.seed)
        [(_, start)] = self.episodes[index : index + 1]
        known = positions(start, start.rules, played.actions[index])
        text = f"This happened in {percent(mistake.share, 1)} of games. "
        if mistake.kind == MistakeKind.OUT_OF_TIME:
            limit = start.rules.action_limit(start.cave.size)
            text += f"It went in circles or stood still, until its {limit:,} actions were used up. "
        return mistake.points, Finding(
            title=titled(mistake.kind, f"{mistake.points:.1f} points a game"),
            text=f"{text}In the costliest case, at step {mistake.step}, it gave away "
            f"{mistake.regret:.0f} points. Better: {mistake.better}.",
            error=mistake.kind,
            code=mistake.command or "",
            boards=(risk_board(next(islice(known, mistake.step, None)), start.cave.size),),
            replay=self._replay(index, played, program),
        )

    def _replay(self, index: int, played: Performance, program: AgentProgram) -> Replay | None:
        [(seed, start)] = self.episodes[index : index + 1]
        if index >= len(played.actions):
            return None
        return Replay(start.cave, start.rules, seed, program.name, tuple(played.actions[index]))


def create(options: AssignmentOptions) -> AgentAssignment:
    """The assignment, with its yardsticks played."""
    seed, setting, games, belief_points = options
    if belief_points is None:
        belief_points = 0 if setting.rules.size_hidden or setting.rules.noise else BELIEF_POINTS
    if not 1 <= games <= MOST_GAMES:
        raise InvalidSetting(f"episodes are from 1 to {MOST_GAMES:,}, not {games:,}")
    if not 0 <= belief_points <= MAX_POINTS:
        raise InvalidSetting(f"--belief-points is from 0 to {MAX_POINTS}, not {belief_points:g}")
    if belief_points and setting.rules.size_hidden:
        raise InvalidSetting("--belief-points needs rules that tell the agent the cave's size")
    episodes = Episodes(setting, range(games), adjusted=True, secret=seed)
    unplayed = AgentAssignment(episodes, seed, belief_points)
    scores = {name: unplayed._play(AgentProgram(name, name)).result.estimate for name in YARDSTICKS}
    if scores[YARDSTICKS[0]] <= unplayed._leaving_score + NEGLIGIBLE:
        raise InvalidSetting(
            f"in these caves even `{YARDSTICKS[0]}` does no better than climbing out at once, "
            "so there is no scale for marks; try a lower --pit-prior, or more --episodes"
        )
    return AgentAssignment(replace(episodes, reviewed_until=GAMES), seed, belief_points, scores)
