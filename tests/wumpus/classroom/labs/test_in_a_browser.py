"""Each lab is solved wrongly and then rightly, and no accident loses any work."""

import csv
import runpy
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bayes.explorer.open_save import written
from wumpus.classroom.grading.assignments import ASSIGNMENTS
from wumpus.cli import main

pytestmark = pytest.mark.xdist_group("labs")

OPTIONS = {"agent": ["--episodes", "150"]}
LONG = {"timeout": 120_000}
ENDLESS = "def pit_probabilities(size, breezes, prior):\n    while True:\n        pass\n"


@pytest.fixture
def pits(open_lab):
    return open_lab("pits")


def attempts(name, sample):
    """Wrong work and right work, from the sample class or else the assignment's own tests."""
    if name in sample["WORK"]:
        _, errors = sample["WORK"][name]
        return sample["solution"](name, errors[1][0]), sample["solution"](name)
    tests = runpy.run_path(str(Path(__file__).parents[1] / "grading" / f"test_{name}.py"))
    if name == "network":
        networks = tests["built"]({"Flag": ([], 0.3)}), tests["built"]()
        return [written(network, "network.xdsl").content.decode() for network in networks]
    slip = {"filter": ("p / total", "p"), "elimination": ("p / sum(last.values())", "p")}[name]
    return tests["SOLUTION"].replace(*slip), tests["SOLUTION"]


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_wrong_and_then_right_with_the_commands_marks(name, open_lab, sample, tmp_path):
    options, (wrong, right) = OPTIONS.get(name, []), attempts(name, sample)
    student = open_lab(name, *options)
    student.page.get_by_label("Seed").fill("31")
    feedback = student.check(wrong)
    with student.page.expect_download() as download:
        student.click("Download")
    download.value.save_as(file := tmp_path / download.value.suggested_filename)

    marking = ["--assignment", name, "--seed", "31", "-o", str(tmp_path / "out"), *options]
    assert main(["grade", str(file), *marking]) == 0
    [row] = csv.DictReader(Path(tmp_path, "out", "grades.csv").read_text("utf-8-sig").splitlines())
    assert float(row["points"]) < 100 and f"Feedback {row['points']} of 100 points" in feedback
    assert f"The costliest cause: {row['errors'].split(';')[0]}." in feedback
    assert "Feedback 100 of 100 points" in student.check(right)


def test_print_and_a_traceback_show(pits):
    results = pits.check("def pit_probabilities(size, *_):\n    print('<b>', size)\n    1 / 0\n")
    assert "What your code printed <b> (2, " in results
    assert "ZeroDivisionError" in results and "pits.py, line 3, in pit_probabilities" in results
    pits.write("if __name__ == '__main__': print(6 * 7)").click("Run")
    expect(pits.page.locator(".printed")).to_have_text("42", **LONG)


def test_calling_our_inference_is_flagged(pits):
    assert "Flagged" in pits.check("from wumpus import pit_probabilities")


def test_an_endless_loop_is_named_and_stopped_and_loses_nothing(pits, sample):
    pits.write(ENDLESS).click("Check")
    expect(pits.page.locator(".results")).to_contain_text("time limit of 2 s", **LONG)
    assert "in pit_probabilities" in pits.text(".results")
    assert "Your work is safe" in pits.click("Stop").text(".results") and pits.work == ENDLESS
    assert "100 of 100 points" in pits.check(sample["solution"]("pits"))


def test_work_survives_a_reload_and_a_second_tab_even_without_python(pits):
    pits.write("first = 1\n")
    other = pits.page.context.new_page()
    other.route("**/pyodide/**", lambda request: request.abort())
    other.goto(pits.page.url)
    box = other.get_by_role("textbox", name="pits.py")  # no Ace either
    expect(box).to_have_value("first = 1\n")
    box.fill("second = 'é'\n")
    expect(pits.editor).to_contain_text("second")
    pits.editor.click()
    pits.page.keyboard.press("Control+End")
    pits.page.keyboard.type("third = 3")
    expect(box).to_have_value("second = 'é'\nthird = 3")
    other.reload()
    with other.expect_download() as download:
        other.get_by_role("button", name="Download").click()
    assert download.value.path().read_text("utf-8") == "second = 'é'\nthird = 3"
    other.close()


def test_the_agent_is_watched_with_its_beliefs_and_scored_against_the_yardsticks(open_lab, sample):
    student = open_lab("agent", *OPTIONS["agent"])
    cave, back = student.page.locator(".cave svg:visible"), student.page.locator(".guest > button")
    code = sample["solution"]("agent", "needless risk")
    results = student.check(code.replace("mass[square] / total", "0.5"))
    assert all(name in results for name in ("your agent", "logical", "probabilistic"))
    student.click("Watch this game")
    expect(cave).to_contain_text("Its P(pit) is not exact", **LONG)
    expect(cave).to_contain_text("from the feedback")
    back.click()
    student.write("class A:\n def __init__(s, b): print('hello')\n def act(s, p): 1 / 0").click(
        "Watch"
    )
    expect(cave).to_contain_text("agent.py, line 3, in act", **LONG)
    back.click()
    assert "hello" in student.settle().text(".results")
