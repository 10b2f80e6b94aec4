"""Marking one student's work. It needs no processes if it is given another way to run code."""

import re
from dataclasses import replace

from wumpus.classroom.grading.grades import MAX_POINTS, Assignment, Finding, Grade, points_text
from wumpus.classroom.submissions.candidates import MOST_CANDIDATES, Candidate, Submission
from wumpus.runner.failures import AgentFailed, Failure, one_line
from wumpus.runner.programs import TIME_LIMIT, AgentProgram, Runner
from wumpus.runner.source import fingerprint

# As in: cannot import name 'x' from 'y' (/lib/y.py). A long message may be cut short.
MODULE_PATH = re.compile(r" \((?:[A-Za-z]:)?[\\/].*?(?:\.(?:pyd?|so)\)|\.\.\.)")


def mark(
    assignment: Assignment,
    submission: Submission,
    time_limit: float = TIME_LIMIT,
    runner: Runner | None = None,
) -> Grade:
    """The grade of the best candidate, whatever happens. By default, each runs in a process."""

    def attempt(file: Candidate) -> Grade:
        program = AgentProgram(file.name, file.name, file.code, time_limit, runner=runner)
        try:
            code = fingerprint(*file.code.files)  # before it runs, and can change its files
            return replace(assignment.mark(submission, program), fingerprint=code)
        except AgentFailed:
            raise
        except Exception as error:  # an error with one submission must not lose the other grades
            return _not_marked(submission, "the marking failed", Failure.of(error))

    if submission.problem:
        return Grade(submission, problem=submission.problem)
    fails = "does not run" if assignment.wanted.is_code else "cannot be read"
    grades = []
    for file, result in submission.attempts(attempt):
        if isinstance(result, Failure):
            result = _not_marked(submission, f"{file.name} {fails}", result)
        grades.append(replace(result, file=file))
        if result.points == MAX_POINTS:
            break
    best = max(grades, key=lambda grade: (grade.points, grade.earned, not grade.problem))
    return _for_its_student(replace(best, others=_others(best, grades)))


def _not_marked(submission: Submission, what: str, failure: Failure) -> Grade:
    trace = "\n".join(failure.short_traceback)
    findings = (Finding("Where it stopped", "", traceback=trace),) if trace else ()
    return Grade(submission, findings=findings, problem=f"{what}: {failure.message}")


def _others(best: Grade, grades: list[Grade]) -> str:
    """What the other candidates earned, and how many the limit left untried."""
    tried = [
        f"{each.file_name} ({points_text(each.points) if each.status == 'marked' else each.status})"
        for each in grades
        if each is not best
    ]
    if not tried:
        return ""
    text = one_line(f"{best.file_name} counts, as the best; also run: {', '.join(tried)}")
    files = {each.file.path for each in grades if each.file}
    untried = len(best.submission.candidates) - len(files)
    if untried and best.points < MAX_POINTS:
        text += f"; {untried} more were not run, past the limit of {MOST_CANDIDATES}"
    return text


def _for_its_student(grade: Grade) -> Grade:
    """The costliest finding first; and without the lecturer's folders, which ImportError names."""
    ordered = sorted(grade.findings, key=lambda finding: -finding.lost)
    findings = tuple(replace(each, text=MODULE_PATH.sub("", each.text)) for each in ordered)
    return replace(grade, findings=findings, problem=MODULE_PATH.sub("", grade.problem))
