"""Correct functions get full marks; each typical error loses marks, and is named."""

from dataclasses import replace

import pytest

from wumpus.classroom.grading.assignments import assignment_named
from wumpus.classroom.grading.cases import diagnose
from wumpus.classroom.grading.grades import AssignmentOptions


def pits_assignment(seed):
    return assignment_named("pits", AssignmentOptions(seed))


def query_assignment(seed):
    return assignment_named("query", AssignmentOptions(seed))


ASSIGNMENTS = {"pits": pits_assignment, "query": query_assignment}
NOT_NUMBERS = {"wrong type", "KeyError", "flagged", "not marked", "process ended", "too slow"}
RARER = {
    "pits": [
        ("P(no pit) returned", "mass[square] / total", "1 - mass[square] / total"),
        ("percentages", "mass[square] / total", "100 * mass[square] / total"),
    ],
    "query": [
        ("states exchanged", "totals.items()}", "zip(totals, reversed(totals.values()))}"),
        ("parents in the wrong order", 'in node["parents"])', 'in node["parents"][::-1])'),
    ],
}


@pytest.fixture(scope="module")
def pits():
    return pits_assignment(0)


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_the_numbers_tell_the_error(sample, name):
    """The sample's programs enumerate by themselves, so they check the exact answers too."""
    assignment, (correct, errors) = ASSIGNMENTS[name](3), sample["WORK"][name]
    for error, old, new in (each for each in errors + RARER[name] if each[0] not in NOT_NUMBERS):
        exec(correct.replace(old, new), names := {"print": id})
        wrong = []
        for case in assignment.cases:
            try:
                got = names[assignment.function](*case.arguments.values())
            except (ZeroDivisionError, KeyError):
                continue
            if case.wrong_keys(got):
                wrong.append((case, got))
        assert {each and each.name for each in diagnose(wrong)} == {error} - {""}


def test_arbitrary_numbers_match_no_usual_error(pits):
    wrong = [
        (case, {at: 0.037 * at[0] + 0.011 * at[1] for at in case.expected}) for case in pits.cases
    ]
    assert not any(diagnose(wrong))


def test_the_seed_fixes_the_cases():
    for make in ASSIGNMENTS.values():
        one, same, other = ([case.arguments for case in make(seed).cases] for seed in (1, 1, 2))
        assert one == same != other


def test_a_fault_costs_only_its_case(mark, pits, sample):
    faults = "while True: pass", "os._exit(1)", "return None", "1 / 0", "input()"
    lines = ["import os", "right = pit_probabilities", "def pit_probabilities(*given):"]
    for case, fault in zip(pits.cases[::5], faults, strict=False):
        lines += [f"  if given == {tuple(case.arguments.values())}:", f"    {fault}"]
    lines += ["  answer = right(*given); print(answer); given[1].clear(); return answer"]
    grade = mark(pits, sample["PITS"] + "\n".join(lines), time_limit=0.3)
    assert grade.points == round(100 * 25 / 30, 1)
    assert set(grade.errors) == {
        "too slow",
        "process ended",
        "wrong type",
        "ZeroDivisionError",
        "EOFError",
    }


def test_a_slip_keeps_half_and_shows_its_smallest_case(mark_here, pits, sample):
    grade = mark_here(pits, sample["solution"]("pits", "not normalised"))
    assert [part.points for part in grade.parts] == [10] * 5
    [finding] = grade.findings
    exec(sample["solution"]("pits", "not normalised"), names := {})
    square, expected, got = finding.table.rows[0]
    assert eval(finding.code, names)[eval(square)] == pytest.approx(float(got)) != float(expected)
    failing = [c for c in pits.cases if c.wrong_keys(names["pit_probabilities"](**c.arguments))]
    shown = eval(finding.code, {"pit_probabilities": dict})
    assert shown == min(failing, key=lambda case: case.complexity).arguments


def test_an_endless_loop_is_not_waited_for_in_every_case(mark, pits, tmp_path):
    code = "def pit_probabilities(*_):\n print(file=open('calls', 'a'), flush=True)\n while 1: pass"
    assert mark(pits, code, time_limit=0.05).points == 0
    assert len((tmp_path / "calls").read_text()) <= 8  # 6, and any begun as they were cut off


@pytest.mark.parametrize("hanging", [slice(0, 2), slice(6, 9)])
def test_a_run_of_timeouts_costs_no_case_that_is_answered(mark, pits, sample, hanging):
    given = [tuple(case.arguments.values()) for case in pits.cases[hanging]]
    loop = f"    while (size, breezes, prior) in {given}: pass\n"
    code = sample["PITS"].replace(sample["FIRST"], loop + sample["FIRST"])
    two_levels = replace(pits, levels=pits.levels[:2])
    assert mark(two_levels, code, time_limit=0.2).points == round(100 - len(given) / 0.12, 1)


def test_our_inference_is_flagged_under_any_name(mark, pits):
    code = """
        import importlib
        def pit_probabilities(*given):
            return getattr(importlib.import_module("wum" + "pus"), "pit_probabilities")(*given)
    """
    grade = mark(pits, code)
    assert (grade.status, grade.points, grade.earned) == ("flagged", 0, 100)
    assert "pit_probabilities (pits.py, line 4)" in grade.note


def test_a_networks_tables_and_a_check_at_the_top_raise_no_flag(mark, sample):
    code = sample["QUERY"].replace(
        "    totals = ",
        "    import bayes\n"
        "    assert bayes.examples.burglary().factors['Alarm'].table.size == 8\n    totals = ",
    )
    grade = mark(query_assignment(0), code + "import wumpus; wumpus.pit_probabilities((2, 2), {})")
    assert (grade.status, grade.points) == ("marked", 100)
