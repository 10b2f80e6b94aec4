"""The assignments by name. Each is the module of that name, with `WANTED` and `create(options)`."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from bayes.errors import did_you_mean
from wumpus.world import InvalidSetting

if TYPE_CHECKING:
    from wumpus.classroom.grading.grades import Assignment, AssignmentOptions
    from wumpus.classroom.submissions.candidates import Wanted

ASSIGNMENTS = {  # with what the student writes
    "pits": "the function pit_probabilities",
    "query": "the function query",
    "elimination": "the functions multiply, sum_out and query",
    "network": "a network file, built from a story",
    "filter": "the function filter_belief",
    "agent": "a class that plays",
}


def assignment_named(name: str, options: "AssignmentOptions") -> "Assignment":
    assignment: Assignment = _module(name).create(options)
    return assignment


def wanted_for(name: str) -> "Wanted":
    """What a submission must hold, which is known before the cases are drawn."""
    wanted: Wanted = _module(name).WANTED
    return wanted


def _module(name: str) -> ModuleType:
    if name not in ASSIGNMENTS:
        raise InvalidSetting(f"no assignment {name!r}. {did_you_mean(name, ASSIGNMENTS)}")
    return import_module(f"{__package__}.{name}")
