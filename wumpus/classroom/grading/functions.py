"""Marking a function against exact answers, on levels of rising difficulty."""

from contextlib import closing
from dataclasses import dataclass
from math import prod
from pprint import pformat
from textwrap import indent
from typing import NamedTuple

from bayes.documents import Tabular
from wumpus.classroom.grading.cases import (
    UNEXPLAINED,
    Answer,
    Case,
    UsualError,
    comparison,
    diagnose,
)
from wumpus.classroom.grading.grades import (
    MAX_POINTS,
    Finding,
    Grade,
    SchemeLine,
    TaskText,
    points_text,
)
from wumpus.classroom.submissions.candidates import Submission, Wanted
from wumpus.runner.failures import Failure
from wumpus.runner.functions import Call, CallResult, call_each
from wumpus.runner.programs import AgentProgram
from wumpus.runner.self_report import TOLERANCE

CASES_IN_LEVEL = 6
MOST_ITEMS, FIRST_ITEMS = 30, 4  # of a list in the feedback; a longer one shows only its start

# An endless loop must not hold up the class, nor cost a case that the function could answer. So
# after a run of timeouts, the cases in doubt get a short try, and fail only if none is answered.
FIRST_TIMEOUTS = 2  # on the very first cases; the smallest case of each other level is then tried
MOST_TIMEOUTS = 3  # in a row; the rest of that level is then tried
QUICK_SHARE = 0.05  # of the time limit, for such a try


class Level(NamedTuple):
    """Cases of one kind, the smallest first."""

    name: str
    cases: tuple[Case, ...]
    function: str = ""  # if it is not the assignment's


class Fault(NamedTuple):
    """A case that was not passed, and why."""

    case: Case
    cause: UsualError | Failure
    got: Answer | None = None


@dataclass(frozen=True)
class FunctionAssignment:
    """A function that returns a dict of probabilities. All cases are worth the same."""

    name: str
    function: str
    wanted: Wanted
    seed: int
    levels: tuple[Level, ...]
    task: TaskText

    @property
    def cases(self) -> list[Case]:
        return [case for level in self.levels for case in level.cases]

    @property
    def headline(self) -> str:
        return f"{len(self.cases)} cases"

    @property
    def scheme(self) -> Tabular:
        rows = [
            [each.name, str(len(each.cases)), points_text(self._worth(each))]
            for each in self.levels
        ]
        return Tabular("", ["level", "cases", "points"], rows, align="lr")

    def marking(self, time_limit: float) -> str:
        return (
            "Your code is called on generated cases. A case is right if every probability is "
            f"within {TOLERANCE} of the exact one, and comes within {time_limit:g} seconds. A slip "
            "in one small step, such as not normalising, costs up to half of your points. Rounding "
            "costs a tenth at most."
        )

    def mark(self, submission: Submission, program: AgentProgram) -> Grade:
        """The points that the work would earn without its slips, less the price of each slip."""
        results = self._results(program)
        by_cause: dict[str, list[Fault]] = {}
        for fault in sorted(_faults(results), key=lambda each: each.case.complexity):
            key = fault.cause.kind if isinstance(fault.cause, Failure) else fault.cause.name
            by_cause.setdefault(key, []).append(fault)
        groups, count = list(by_cause.values()), len(self.cases)
        slips = {
            cause.name: cause.kept(len(group) / count)
            for group in groups
            if isinstance(cause := group[0].cause, UsualError) and cause.credit
        }
        faults = {fault.case: name in slips for name, group in by_cause.items() for fault in group}
        findings, left = [], MAX_POINTS * (1 - [*faults.values()].count(False) / count)
        for name, group in by_cause.items():
            lost = MAX_POINTS * len(group) / count
            if name in slips:
                left -= (lost := left * (1 - slips[name]))
            findings.append(self._finding(group, lost))
        parts = tuple(self._part(level, faults, prod(slips.values())) for level in self.levels)
        borrowed = next((each.borrowed for each in results.values() if each.borrowed), "")
        return Grade(submission, parts, tuple(findings), borrowed)

    def _worth(self, level: Level) -> float:
        return MAX_POINTS * len(level.cases) / len(self.cases)

    def _part(self, level: Level, is_slip: dict[Case, bool], kept: float) -> SchemeLine:
        right = sum(case not in is_slip for case in level.cases)
        slipped = sum(is_slip.get(case, False) for case in level.cases)
        detail = f"{right} of {len(level.cases)} cases right"
        if slipped:
            detail += f", and {slipped} wrong only by a slip"
        if kept < 1 and right + slipped:
            detail += f"; a slip in any level takes {1 - kept:.0%} off them all"
        worth = self._worth(level)
        earned = worth * kept * (right + slipped) / len(level.cases)
        return SchemeLine(level.name, earned, worth, detail)

    def _level(self, case: Case) -> Level:
        return next(level for level in self.levels if case in level.cases)

    def _function(self, case: Case) -> str:
        return self._level(case).function or self.function

    def _results(self, program: AgentProgram) -> dict[Case, CallResult]:
        """Each case's result. A function that keeps hanging is not waited for in every case."""
        results: dict[Case, CallResult] = {}
        timeouts = 0  # in a row
        while waiting := [case for case in self.cases if case not in results]:
            with closing(call_each(program, self._calls(waiting), program.time_limit)) as calls:
                for case, result in zip(waiting, calls, strict=True):
                    results[case] = result
                    timeouts = timeouts + 1 if result.is_late else 0
                    if timeouts == len(results) == FIRST_TIMEOUTS:
                        doubtful = waiting
                        sample = [level.cases[0] for level in self.levels[1:]]
                    elif timeouts >= MOST_TIMEOUTS:
                        doubtful = sample = [c for c in self._level(case).cases if c not in results]
                    else:
                        continue
                    calls.close()  # or its process would go on to the next case
                    if not self._answers_any_quickly(program, sample):
                        results = dict.fromkeys(doubtful, result) | results
                    break
        return {case: results[case] for case in self.cases}

    def _answers_any_quickly(self, program: AgentProgram, cases: list[Case]) -> bool:
        seconds = QUICK_SHARE * program.time_limit
        with closing(call_each(program, self._calls(cases), seconds)) as calls:
            return not all(result.is_late for result in calls)

    def _calls(self, cases: list[Case]) -> list[Call]:
        return [(self._function(case), tuple(case.arguments.values())) for case in cases]

    def _finding(self, group: list[Fault], lost: float) -> Finding:
        """One cause, with its smallest case."""
        case, cause, got = group[0]
        if isinstance(cause, Failure):
            error, text = failure_name(cause), f"{cause.message.rstrip('.')}. {case.hint(cause)}"
            trace = "\n".join(cause.short_traceback)
        else:
            error, text, trace = cause.name, cause.advice, ""
        cost = f"{len(group)} of {len(self.cases)} cases, {points_text(lost)} points lost"
        return Finding(
            title=titled(error, cost),
            text=f"{text.strip()} This is the smallest such case:",
            error=error,
            lost=lost,
            code=self._call(case),
            traceback=trace,
            table=None
            if got is None and case.boards(got)
            else comparison(got or {}, case.expected),
            boards=case.boards(got),
        )

    def _call(self, case: Case) -> str:
        lines = [f"{self._function(case)}("]
        for name, value in case.arguments.items():
            before = f"    {name}="
            if isinstance(value, list) and len(value) > MOST_ITEMS:
                start = repr(value[:FIRST_ITEMS]).removesuffix("]")
                lines.append(f"{before}{start}, ...],  # {len(value):,} in all")
                continue
            shown = indent(pformat(value, width=76, sort_dicts=False), " " * len(before))
            lines.append(f"{before}{shown.strip()},")
        return "\n".join([*lines, ")"])


def _faults(results: dict[Case, CallResult]) -> list[Fault]:
    answers = {
        case: got if isinstance(got, Failure) else case.tidied(got)
        for case, (got, _) in results.items()
    }
    wrong: dict[Case, Answer] = {
        case: got
        for case, got in answers.items()
        if not isinstance(got, Failure) and case.wrong_keys(got)
    }
    errors: dict[Case, UsualError | None] = {}
    for kind in dict.fromkeys(map(type, wrong)):  # each kind of case has its own usual errors
        alike = {case: got for case, got in wrong.items() if type(case) is kind}
        errors |= zip(alike, diagnose(list(alike.items())), strict=True)
    return [
        Fault(case, got)
        if isinstance(got, Failure)
        else Fault(case, errors[case] or UNEXPLAINED, got)
        for case, got in answers.items()
        if isinstance(got, Failure) or case in wrong
    ]


def titled(error: str, how_often: str) -> str:
    """A finding's title. `capitalize` would spoil a name such as KeyError."""
    return f"{error[0].upper()}{error[1:]}: {how_often}"


def failure_name(failure: Failure) -> str:
    """A failure's kind, without its place: "KeyError", or "too slow"."""
    names = {"timeout": "too slow", "crash": "process ended", "UnknownAgent": "function missing"}
    return names.get(failure.kind, failure.kind.removesuffix(failure.place))
