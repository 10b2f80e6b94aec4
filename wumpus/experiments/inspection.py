"""Looking over a class's agents as `grade` does: for calls of our code, and for copies."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

from wumpus.experiments.evaluation.observation import observe
from wumpus.experiments.evaluation.workers import Workers
from wumpus.experiments.experiment import Experiment
from wumpus.experiments.setting import Episodes
from wumpus.runner.borrowing import TRACED_GAMES
from wumpus.runner.loading import AgentFile
from wumpus.runner.programs import AgentProgram
from wumpus.runner.source import fingerprint

FEW_AGENTS = 4  # more agents than this are a class, as are the students of a folder


class Inspection(NamedTuple):
    """The code of ours that an agent calls, and the students whose code is the same."""

    borrowed: str = ""
    twins: tuple[str, ...] = ()


def inspect(experiment: Experiment) -> list[Inspection]:
    """One for each agent. A few files that were named one by one are nobody's homework."""
    programs, episodes = experiment.programs, experiment.sample[:TRACED_GAMES]
    files = {
        program.name: program.code.files
        for program in programs
        if isinstance(program.code, AgentFile) and not program.load_failure
        if program.student or len(programs) > FEW_AGENTS
    }
    prints = [fingerprint(*files[each.name]) if each.name in files else "" for each in programs]
    twins = twins_among([each.student or each.name for each in programs], prints)
    tasks = (partial(_borrowed, each, episodes) for each in programs if each.name in files)
    workers = Workers(experiment.jobs if files else 1)
    with closing(workers.results(tasks, lambda: len(files))) as results:
        borrowed = dict(zip(files, results, strict=True))
    return [Inspection(borrowed.get(p.name, ""), t) for p, t in zip(programs, twins, strict=True)]


def _borrowed(program: AgentProgram, episodes: Episodes) -> str:
    games = observe(program, episodes, TRACED_GAMES)
    return next((game.borrowed for game in games if game.borrowed), "")


def twins_among(students: Sequence[str], fingerprints: Sequence[str]) -> list[tuple[str, ...]]:
    """For each student, the others with the same fingerprint. An empty one matches nothing."""
    sharing = defaultdict(list)
    for number, code in enumerate(fingerprints):
        sharing[code].append(number)
    return [
        tuple(students[other] for other in sharing[code] if code and other != number)
        for number, code in enumerate(fingerprints)
    ]
