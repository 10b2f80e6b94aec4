"""`wumpus grade`, and the files that it writes."""

import csv
import doctest
import html
import json
import re
import sys
from pathlib import Path

import pytest

from wumpus.classroom.grading import whole_class
from wumpus.classroom.grading.assignments import assignment_named
from wumpus.classroom.grading.grades import AssignmentOptions
from wumpus.classroom.grading.pages import page_names
from wumpus.classroom.submissions.candidates import Submission
from wumpus.cli import main
from wumpus.experiments.evaluation.cluster import WorkersLost

HOSTILE = "def pit_probabilities(*_): raise ValueError('<script>secret</script>')"


def grade(line):
    return main(["grade", *line.split()])


def test_a_class_gets_rows_and_private_pages(write, sample):
    write("class/student01/pits.py", sample["PITS"])
    # Markup, and a name whose page would be the same file. Windows allows no < in a name.
    markup, namesake = ("&I;", "&i;") if sys.platform == "win32" else ("<i>", "_i_")
    write(f"class/=1+{markup}/pits.py", HOSTILE)
    write(f"class/=1+{namesake}.pdf", "")
    assert grade("class --assignment pits --jobs 1 -o marks") == 0
    rows = list(csv.DictReader(Path("marks/grades.csv").read_text(encoding="utf-8").splitlines()))
    assert [
        [row[key] for key in ("student", "points", "max_points", "status")] for row in rows
    ] == [
        [f"'=1+{markup}", "0", "100", "marked"],
        [f"'=1+{namesake}", "0", "100", "not marked"],
        ["student01", "100", "100", "marked"],
    ]
    pages = [Path("marks", row["feedback"]).read_text(encoding="utf-8") for row in rows]
    assert [("secret" in page, "student01" in page) for page in pages] == [
        (True, False),
        (False, False),
        (False, True),
    ]
    for page in *pages, Path("marks/overview.html").read_text(encoding="utf-8"):
        assert "<script" not in page and markup not in page
    before = Path("marks/grades.csv").read_bytes()
    assert grade("class --assignment pits --seed 1 -o marks") == 1  # it may have been edited
    assert Path("marks/grades.csv").read_bytes() == before


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_in_no_encoding_costs_nobody_a_grade(write):
    write("class/a\udcff/b\udcff.pdf", "")
    assert grade("class --assignment pits -o marks") == 0
    assert "not marked" in Path("marks/grades.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("error", "code", "why"),
    [(KeyboardInterrupt, 130, "Ctrl-C"), (WorkersLost("no workers"), 1, "no workers")],
)
def test_a_stopped_run_keeps_the_finished_grades(write, sample, monkeypatch, error, code, why):
    def all_but_bobs(workers, tasks, seconds_left):
        ann, _, cy = tasks
        yield ann()
        cy()  # it is finished, but waits behind Bob's
        raise error

    monkeypatch.setattr(whole_class.Workers, "results", all_but_bobs)
    for student in "ann", "bob", "cy":
        write(f"class/{student}/pits.py", sample["PITS"])
    assert grade("class --assignment pits --jobs 1 -o marks") == code
    rows = list(csv.DictReader(Path("marks/grades.csv").read_text(encoding="utf-8").splitlines()))
    assert [(row["points"], row["status"], why in row["note"]) for row in rows] == [
        ("100", "marked", False),
        ("", "not marked", True),
        ("100", "marked", False),
    ]


@pytest.mark.parametrize("body", ["pass\n", ""])
def test_an_import_error_shows_no_folder(write, capsys, body):
    write("pits.py", f"def pit_probabilities(*_): {body}from json import nothing")
    assert grade("pits.py --assignment pits -o marks") == 0
    page = html.unescape(Path("marks/feedback/pits.html").read_text(encoding="utf-8"))
    assert "cannot import name 'nothing' from 'json' (pits.py, line " in page
    assert "__init__" not in page + capsys.readouterr().out


def test_answers_copied_from_the_practice_cases_earn_little_by_default(write, capsys):
    cases = assignment_named("query", AssignmentOptions()).cases
    answers = {repr(tuple(case.arguments.values())): case.expected for case in cases}
    write("class/ann/query.py", f"def query(*given): return {answers}[repr(given)]")
    write("class/bob/notes.txt", "")
    printed = []
    for line in "class/ann", "class", "class", "class/ann --gradescope results.json":
        assert grade(f"{line} --assignment query") == 0
        printed.append(capsys.readouterr().out)
    own, marked, again, gradescope = printed
    assert own.startswith("query.py: 100 of") and gradescope.startswith("query.py: 0 of")
    assert re.search(r"^ann +0 +marked", marked, re.MULTILINE) and marked == again
    seed = re.search(r"--seed (\d{9,})", gradescope)[1]
    assert seed not in Path("results.json").read_text()


def test_gradescope_takes_the_folder_as_one_students(write, sample):
    write("submission/query.py", sample["solution"]("query", "evidence ignored"))
    write("submission/tools.py", "")
    assert grade("submission --assignment query --seed 0 --gradescope results.json") == 0
    results = json.loads(Path("results.json").read_text())
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 20
    assert sum(test["max_score"] for test in results["tests"]) == 100
    assert "Evidence ignored" in results["output"] and results["output_format"] == "text"


@pytest.mark.parametrize("name", ["pits", "query", "agent"])
def test_the_starter_runs_and_the_handouts_example_is_right(write, sample, capsys, name):
    flags = " --episodes 20" if name == "agent" else ""
    assert grade(f"--assignment {name} --handout --seed 4321{flags}") == 0
    page = html.unescape(Path("handout.html").read_text(encoding="utf-8"))
    assert "4321" not in page and "Your real grade may come from other cases" in page
    exec(sample["solution"](name), names := {})
    for example in re.findall(r"<pre>(>>>.*?)</pre>", page, re.DOTALL):
        test = doctest.DocTestParser().get_doctest(example, names, name, None, 0)
        assert not doctest.DocTestRunner().run(test).failed
    assert grade(re.search("<pre>wumpus grade (.*)</pre>", page)[1]) == 0
    assert f"Not marked: {name}.py is the starter file, unchanged" in capsys.readouterr().out
    assert "wumpus-bayes" in page and "Do not run <code>pip install wumpus<" in page
    write(f"{name}.py", Path(f"{name}.py").read_text() + "\nAUTHOR = 'student01'")
    assert grade(re.search("<pre>wumpus grade (.*)</pre>", page)[1]) == 0
    feedback = capsys.readouterr().out
    assert feedback.startswith(f"{name}.py: 0 of 100 points. The costliest cause: ")
    assert "normalised" not in feedback


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("gone --assignment pits", "there is no file or folder gone"),
        ("--assignment pits", "name either the submissions"),
        ("mine.py --assignment pits --size 5", "--size goes only with --assignment agent"),
        ("mine.py --assignment pits -o mine.py", "mine.py is a file"),
        ("mine.py --assignment pits --gradescope mine.py --force", "such as results.json"),
        ("mine.py --assignment agent --belief-points 120", "from 0 to 100"),
        ("mine.py --assignment agent --pit-prior 1", "no scale for marks"),
    ],
)
def test_bad_input_gets_one_line(write, capsys, line, message):
    write("mine.py", "")
    assert grade(line) == 1
    assert message in capsys.readouterr().err


def test_pages_have_names_that_windows_takes():
    students = ["CON", "aux.smith", "a?", "A*", ".b"]
    pages = page_names([Submission(student, Path()) for student in students])
    assert [Path(page).stem for page in pages] == ["_CON", "_aux.smith", "a_", "A_-2", "_b"]


def test_late_work_does_not_replace_the_grades_of_the_class(write, sample, capsys):
    write("class/student01/pits.py", sample["PITS"])
    write("late/student02/pits.py", sample["PITS"])
    assert grade("class --assignment pits --jobs 1 -o marks") == 0
    before = Path("marks/grades.csv").read_bytes()
    assert grade("late --assignment pits --jobs 1 -o marks --force") == 1
    assert "not in this class, such as student01" in capsys.readouterr().err
    assert Path("marks/grades.csv").read_bytes() == before
    write("class/student02/pits.py", sample["PITS"])
    assert grade("class --assignment pits --jobs 1 -o marks --force") == 0
