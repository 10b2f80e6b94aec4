"""What students are given: an assignment's task, how it is marked, and how to check it."""

from bayes.documents import Section, Tabular, Verbatim, with_code
from wumpus.classroom.grading.grades import Assignment

HONESTY = with_code(
    "Write the reasoning yourself: a submission that calls the agents or the inference of "
    "`wumpus` or `bayes` while it is marked is flagged, and its points are withheld. The "
    "standard library and numpy are fine."
)
GETTING_THE_PROGRAM = Section(
    "Get the program",
    [
        with_code("If you were given `lab.html`, you can do it all there, with only a browser."),
        with_code(
            "The command `wumpus` comes with the project `wumpus-bayes`, which needs Python 3.11 "
            "or later. Get the project's folder from your lecturer, and run this inside it:"
        ),
        Verbatim("python -m pip install ."),
        with_code(
            "Do not run `pip install wumpus` or `pip install bayes`: those are other programs."
        ),
    ],
    "whole",
)


def handout(assignment: Assignment, command: str, time_limit: float) -> Section:
    """The handout. `command` is that with which students check their work."""
    start = with_code(f"Start from `{assignment.wanted.starter}`, and hand it in under that name.")
    checking = "This marks your file as the lecturer will, and explains what went wrong."
    if assignment.wanted.is_code:
        checking += " Your real grade may come from other cases of the same kinds."
    check = Section("Check your work", [Verbatim(command), checking], "whole")
    marks = how_it_is_marked(assignment, time_limit)
    title, task, in_a_terminal = assignment.task
    blocks = [start, *task, with_code(in_a_terminal), marks, GETTING_THE_PROGRAM, check]
    return Section(title, blocks)


def how_it_is_marked(assignment: Assignment, time_limit: float) -> Section:
    honesty = HONESTY if assignment.wanted.is_code else ""
    return Section("How it is marked", [assignment.marking(time_limit), assignment.scheme, honesty])


def glossary(meanings: dict[str, str]) -> Tabular:
    return Tabular("", [], [[with_code(term), with_code(text)] for term, text in meanings.items()])


def way_to_start(advice: str) -> Section:
    return Section("A way to start", [with_code(advice)])
