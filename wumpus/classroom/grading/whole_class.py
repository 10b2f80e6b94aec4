"""Marking every submission of a class, several at a time. Each gets a grade, whatever happens."""

import pickle
import time
from contextlib import closing
from dataclasses import replace
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from bayes.files import replacing
from wumpus.classroom.grading.grades import Assignment, Grade
from wumpus.classroom.grading.marking import mark
from wumpus.classroom.submissions.candidates import Submission
from wumpus.experiments.evaluation.workers import EarlyStop, Workers
from wumpus.experiments.inspection import twins_among
from wumpus.experiments.reports.terminal import ProgressReporter, no_progress

SEEDS = 10**12  # too many for a student to find by trial
USUAL_SECONDS = 0.25  # for one student, until some have been timed


def secret_seed(submissions: list[Submission]) -> int:
    """A seed that follows from all the work, so that no work can be written for its cases.

    Unlike a random seed, it gives the same marks when the same class is marked again.
    """
    digest = sha256()
    for submission in submissions:
        for candidate in submission.candidates:
            digest.update(candidate.code.path.read_bytes())
    return int.from_bytes(digest.digest()) % SEEDS


def mark_all(
    assignment: Assignment,
    submissions: list[Submission],
    time_limit: float,
    jobs: int | None,
    progress: ProgressReporter = no_progress,
) -> tuple[list[Grade], EarlyStop]:
    """A grade for each submission, and what stopped the marking early, if anything did.

    Workers save each grade at once. Results come back in order, so Ctrl-C during one slow
    submission would otherwise lose all the finished ones after it.
    """
    pickled, began, done = pickle.dumps(assignment), time.monotonic(), 0

    def seconds_left() -> float:
        mean = (time.monotonic() - began) / done if done else USUAL_SECONDS
        return mean * (len(submissions) - done - 1)  # the last would gain nothing from a worker

    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        files = [Path(folder, str(number)) for number in range(len(submissions))]
        work = zip(submissions, files, strict=True)
        tasks = (partial(_mark_into, pickled, time_limit, *each) for each in work)
        with EarlyStop() as stop, closing(Workers(jobs).results(tasks, seconds_left)) as results:
            for done, _ in enumerate(results, start=1):
                progress("Marking", done / len(files))
        stop.raise_unless(any(file.exists() for file in files))
        grades = [
            pickle.loads(file.read_bytes())
            if file.exists()
            else Grade(each, problem=each.problem or stop_notice(stop), pending=not each.problem)
            for each, file in zip(submissions, files, strict=True)
        ]
    twins = twins_among([each.student for each in submissions], [g.fingerprint for g in grades])
    return [replace(grade, twins=same) for grade, same in zip(grades, twins, strict=True)], stop


def stop_notice(stop: EarlyStop) -> str:
    return f"the marking was stopped: {stop.fault or 'Ctrl-C, or a signal'}"


def _mark_into(pickled: bytes, time_limit: float, submission: Submission, file: Path) -> None:
    grade = mark(_unpickled(pickled), submission, time_limit)
    with replacing(file) as draft:
        draft.write_bytes(pickle.dumps(grade))


@lru_cache(maxsize=1)
def _unpickled(pickled: bytes) -> Assignment:
    """Once in each process, so that the usual errors' answers serve all of its students."""
    assignment: Assignment = pickle.loads(pickled)
    return assignment
