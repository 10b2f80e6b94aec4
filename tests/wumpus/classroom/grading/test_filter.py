"""The `filter` assignment: a right filter gets full marks, and each usual error is named."""

import doctest

import pytest

from bayes.documents import html_page
from wumpus.classroom.grading import filter as assignment_module
from wumpus.classroom.grading.feedback import overview
from wumpus.classroom.grading.grades import AssignmentOptions

PREDICT = "belief = {b: sum(belief[a] * transition[a][b] for a in belief) for b in belief}"
SOLUTION = f"""
def filter_belief(prior, transition, sensor, observations):
    belief = prior
    for step, seen in enumerate(observations):
        {PREDICT}  # predict
        if seen is not None: belief = {{s: p * sensor[s][seen] for s, p in belief.items()}}
        total = sum(belief.values())
        belief = {{s: p / total for s, p in belief.items()}}  # normalise
    return belief
"""
UNSCALED = ("p / total", "p")
ERRORS = [
    ("transition transposed", 50, [("[a][b]", "[b][a]")]),
    ("not normalised", 50, [UNSCALED]),
    ("percentages", 50, [("return belief", "return {s: 100 * p for s, p in belief.items()}")]),
    ("rounded", 90, [("return belief", "return {s: round(p, 2) for s, p in belief.items()}")]),
    ("first prediction skipped", 50, [(PREDICT, f"if step: {PREDICT}")]),
    ("one prediction too many", 50, [("return belief", f"{PREDICT}; return belief")]),
    ("weighed before predicting", 50, [(PREDICT, "pass"), ("# normalise", f"; {PREDICT}")]),
    ("rounded", 90, [("p / total", "round(p / total, 3)")]),
    (
        "belief changed while predicting",
        50,
        [
            (
                PREDICT,
                "for b in belief: belief[b] = sum(belief[a] * transition[a][b] for a in prior)",
            )
        ],
    ),
    ("prediction skipped", 0, [(PREDICT, "pass")]),
    ("gaps skipped", 60, [(PREDICT, f"if seen: {PREDICT}")]),
    ("evidence ignored", 20, [("seen is not None", "False")]),
    ("belief not carried forward", None, [(PREDICT, f"belief = prior; {PREDICT}")]),
    ("only the first step taken", None, [("    return belief", "        return belief")]),
]


@pytest.fixture(scope="module")
def assignment():
    return assignment_module.create(AssignmentOptions(seed=3))


def test_a_right_filter_gets_full_marks_and_the_handouts_answers(mark, assignment):
    assert mark(assignment, SOLUTION).points == 100
    exec(SOLUTION, names := {})
    example = doctest.DocTestParser().get_doctest(assignment_module.EXAMPLE, names, "", None, 0)
    assert doctest.DocTestRunner().run(example) == (0, 4)


@pytest.mark.parametrize(("error", "points", "changes"), ERRORS, ids=[row[0] for row in ERRORS])
def test_a_usual_error_is_named(mark_here, assignment, error, points, changes):
    code = SOLUTION
    for old, new in changes:
        code = code.replace(old, new)
    grade = mark_here(assignment, code)
    assert grade.errors == [error] and grade.points < 100
    assert points in (None, grade.points)


def test_normalising_only_at_the_end_fails_the_long_cases_and_is_told_why(mark_here, assignment):
    ending = "return {s: p / total for s, p in belief.items()}"
    grade = mark_here(assignment, SOLUTION.replace(*UNSCALED).replace("return belief", ending))
    assert grade.points == 80 and "normalise at every step" in grade.findings[0].text
    assert ", ...],  # 2,000 in all\n)" in grade.findings[0].code


def test_our_own_filter_is_flagged(mark, assignment):
    code = SOLUTION.replace("belief = prior", "belief = prior; update(numpy.ones(1), 1)")
    imports = "import numpy; from bayes.temporal.filtering import update"
    assert mark(assignment, imports + code).status == "flagged"


def test_a_barely_touched_starter_is_told_no_false_error(mark_here, assignment):
    grade = mark_here(assignment, assignment.wanted.starter_file.read_text() + "NAME = 'me'")
    assert (grade.points, grade.errors) == (0, ["wrong numbers"])


def test_nearly_right_work_without_points_is_pointed_out(mark_here, assignment):
    misspelt = mark_here(assignment, SOLUTION.replace("filter_belief", "filter_beliefs"))
    assert misspelt.problem.endswith("no function `filter_belief`, only `filter_beliefs`")
    listed = mark_here(assignment, SOLUTION.replace("return belief", "return [*belief.values()]"))
    assert "no points: wrong type" in html_page("", overview(assignment, [listed], ["a.html"], []))
