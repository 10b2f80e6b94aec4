"""The `elimination` assignment: its levels tell enumeration, any order and a good order apart."""

import doctest
from dataclasses import replace
from math import prod

import pytest

from wumpus.classroom.grading import elimination
from wumpus.classroom.grading.grades import AssignmentOptions
from wumpus.classroom.submissions.candidates import STARTERS

SOLUTION = (
    (STARTERS / "elimination.py.txt").read_text().partition("def multiply")[0]
    + """
from functools import reduce

def multiply(f, g):
    result = {}
    for a, p in f.items():
        for b, q in g.items():
            if all(dict(a).get(name, state) == state for name, state in b):
                result[row_of(dict(a + b))] = p * q
    return result

def sum_out(f, name):
    result = {}
    for row, p in f.items():
        rest = tuple(pair for pair in row if pair[0] != name)
        result[rest] = result.get(rest, 0) + p
    return result

def query(network, target, evidence):
    def fits(row): return all(evidence.get(name, state) == state for name, state in row)
    def size(name): return len(set().union(*(s for s in scopes if name in s)))
    factors = [{r: p for r, p in factor_of(network, n).items() if fits(r)} for n in network]
    hidden = [name for name in network if name != target]
    while hidden:
        scopes = [variables_of(f) for f in factors]
        hidden.remove(name := min(hidden, key=size))
        used = [f for f, scope in zip(factors, scopes) if name in scope]
        factors = [f for f, scope in zip(factors, scopes) if name not in scope]
        factors.append(sum_out(reduce(multiply, used), name))
    last = reduce(multiply, factors)
    return {dict(row)[target]: p / sum(last.values()) for row, p in last.items()}
"""
)
OPERATIONS = SOLUTION.partition("def query")[0]


@pytest.fixture(scope="module")
def assignment():
    return elimination.create(AssignmentOptions(seed=3))


def test_a_right_solution_gets_full_marks_and_the_handouts_answers(mark, assignment):
    assert mark(assignment, SOLUTION).points == 100
    exec(SOLUTION, names := {})
    example = doctest.DocTestParser().get_doctest(elimination.EXAMPLE, names, "", None, 0)
    assert doctest.DocTestRunner().run(example) == (0, 5)


@pytest.mark.parametrize("row", ["tuple(dict(b + a).items())", "a + b"])
def test_a_row_may_have_its_pairs_in_any_order(mark_here, assignment, row):
    grade = mark_here(assignment, OPERATIONS.replace("row_of(dict(a + b))", row))
    assert [part.points for part in grade.parts] == [20, 20, 0, 0, 0]
    assert grade.errors == ["function missing"]


@pytest.mark.parametrize(
    ("error", "old", "new"),
    [
        ("entries added", "p * q", "p + q"),
        ("rows that disagree multiplied", "if all(", "if True or all("),
        ("one row kept, and not the sum", "result.get(rest, 0) + p", "p"),
        ("one row kept, and not the sum", "result.get(rest, 0) + p", "max(result.get(rest, 0), p)"),
        ("variable not removed", "if pair[0] != name", ""),
        (
            "factor normalised",
            "return result",
            "return {r: p / sum(result.values()) for r, p in result.items()}",
        ),
    ],
)
def test_a_usual_error_with_factors_is_named(mark_here, assignment, error, old, new):
    grade = mark_here(assignment, OPERATIONS.replace(old, new))
    assert error in grade.errors and "wrong numbers" not in grade.errors


def test_a_query_that_a_wrong_operation_spoils_points_to_it(mark_here, assignment):
    grade = mark_here(assignment, SOLUTION.replace("p * q", "p + q"))
    assert grade.errors == ["entries added"] and "Mend `multiply` first" in grade.findings[0].text
    assert sum(each.lost for each in grade.findings) == pytest.approx(100 - grade.points)


def test_not_normalising_costs_what_it_does_in_the_other_assignments(mark_here, assignment):
    grade = mark_here(assignment, SOLUTION.replace("p / sum(last.values())", "p"))
    assert (grade.points, grade.errors) == (50, ["not normalised"])


def largest_product(network, order):
    scopes, largest = [{name, *node["parents"]} for name, node in network.items()], 0
    for name in order:
        joined = set().union(*(scope for scope in scopes if name in scope))
        scopes = [scope for scope in scopes if name not in scope] + [joined - {name}]
        largest = max(largest, 2 ** len(joined))
    return largest


def test_the_large_networks_need_elimination_and_then_a_good_order(assignment):
    *_, chains, ladders = assignment.levels
    for case in chains.cases:
        assert prod(len(node["states"]) for node in case.network.values()) > 10**12
        assert largest_product(case.network, case.network) <= 16
    for case in ladders.cases:
        for order in list(case.network), list(case.network)[::-1]:
            assert largest_product(case.network, order) > 10**7


def test_a_bad_order_is_told_so(mark, assignment):
    last = assignment.levels[-1]
    one = replace(assignment, levels=(last._replace(cases=last.cases[:1]),))
    grade = mark(one, SOLUTION.replace("min(hidden, key=size)", "hidden[0]"), time_limit=0.2)
    assert grade.errors == ["too slow"] and "the order matters" in grade.findings[0].text


def test_a_barely_touched_starter_is_told_no_false_error(mark_here, assignment):
    grade = mark_here(assignment, assignment.wanted.starter_file.read_text() + "NAME = 'me'")
    assert (grade.points, grade.errors) == (0, ["wrong numbers"])
