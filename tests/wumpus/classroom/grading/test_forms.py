"""Correct work gets 100, in whatever form it comes; and every entry gets a row, under its name."""

import io
import json
import sys
import zipfile
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

import pytest

from wumpus import compare
from wumpus.classroom.grading.assignments import assignment_named
from wumpus.classroom.grading.feedback import feedback_text
from wumpus.classroom.grading.grades import AssignmentOptions
from wumpus.classroom.grading.marking import mark
from wumpus.classroom.grading.whole_class import mark_all
from wumpus.classroom.submissions.candidates import MOST_CANDIDATES, STARTERS
from wumpus.classroom.submissions.finding import find_one, read_submissions
from wumpus.runner.isolation import in_this_process

RIGHT = "<the right code>"
WRONG = "def pit_probabilities(*_): return {}\n"
STARTER = (STARTERS / "pits.py.txt").read_text(encoding="utf-8")
USES_HELPER = "import helper\ndef pit_probabilities(*given): return helper.solve(*given)\n"
HELPER = f"{RIGHT}\nsolve = pit_probabilities"
UUID = "8f3a1c2e-1111-4222-8333-444455556666"


def notebook(*cells):
    return [{"cell_type": "code", "source": cell} for cell in cells]


FORMS = {
    "a data file": {"pits.py": f"open('cfg.json').close()\n{RIGHT}", "cfg.json": "{}"},
    "a hidden data file": {"w.zip": {"pits.py": f"open('.env').close()\n{RIGHT}", ".env": ""}},
    "data at the top": {"src/pits.py": f"open('data/a').close()\n{RIGHT}", "data/a": ""},
    "bayes.py": {"pits.py": f"from bayes import mine\n{RIGHT}", "bayes.py": "mine = 1"},
    "a package bayes": {
        "pits.py": f"from bayes import model\nmodel.mine\n{RIGHT}",
        "bayes/__init__.py": "",
        "bayes/model.py": "mine = 1",
    },
    "wumpus.py": {"pits.py": f"from wumpus import *\nmine\n{RIGHT}", "wumpus.py": "mine = 1"},
    "queue.py": {"pits.py": f"import queue\nqueue.mine\n{RIGHT}", "queue.py": "mine = 1"},
    "a file named as we are": {"wumpus.py": f"from wumpus import Action\n{RIGHT}"},
    "a package": {
        "src/__init__.py": "ONE = 1",
        "src/pits.py": "from . import ONE\nfrom .a import A\n"
        f"import src.a\nassert src.a.A is A\n{RIGHT}",
        "src/a.py": "class A: ...",
    },
    "a package with no init": {"v1.2/b/pits.py": f"from ..a import A\n{RIGHT}", "v1.2/a.py": "A=1"},
    "imports from the top": {"src/pits.py": f"from lib.a import A\n{RIGHT}", "lib/a.py": "A = 1"},
    "a demonstration": {"pits.py": f"{RIGHT}\nimport sys\nsys.exit(print('done'))"},
    "a failing check at the end": {"pits.py": f"{RIGHT}\nassert 1 == 2\nopen('C:/out.txt', 'x')"},
    "no extension": {"pits": RIGHT, "LICENSE": b"\x81\x00\xff"},
    "an added .txt": {"pits.py.txt": RIGHT},
    "capitals": {"PITS.PY": RIGHT},
    "a copy beside the starter": {"pits.py": STARTER, "pits (1).py": RIGHT},
    "an old draft": {
        "pits.py": WRONG,
        "final/pits_v2.py": RIGHT,
        "old.py": "def pit_probabilities(",
    },
    "a draft beside an archive": {"pits.py": WRONG, "all.zip": {"a/pits.py": RIGHT}},
    "another name": {
        "pits.py": "from helper import solve as pit_probabilities",
        "helper.py": HELPER,
    },
    "checkpoints": {
        "pits.ipynb": notebook(RIGHT),
        ".ipynb_checkpoints/pits.ipynb": notebook(WRONG),
    },
    "an added .json": {"pits.ipynb.json": notebook(RIGHT)},
    "help": {"pits.ipynb": notebook(f"{RIGHT}\nproduct?\nfiles = !ls\n%matplotlib inline")},
    "a future import": {
        "pits.ipynb": notebook("from __future__ import annotations", f"x: Size = 1\n{RIGHT}")
    },
    "cells that exit": {"pits.ipynb": notebook("raise SystemExit", RIGHT, "pip install x", "1/0")},
    "a timed cell": {"pits.ipynb": notebook("%time x = 1", f"%%time\ndisplay(x)\n{RIGHT}")},
    "Colab": {"pits.ipynb": notebook(f"from google.colab import drive\n!pip install x\n{RIGHT}")},
    "a written file": {"a.ipynb": notebook(f"%%writefile helper.py\n{HELPER}", USES_HELPER)},
    "only a written file": {"a.ipynb": notebook(f"%%writefile pits.py\n{RIGHT}", "!wumpus grade")},
    "a run file": {"a.ipynb": notebook("%run one.py", f"ONE\n{RIGHT}"), "one.py": "ONE = 1"},
    "await": {"pits.ipynb": notebook(f"import asyncio\nawait asyncio.sleep(0)\n{RIGHT}")},
}


@pytest.fixture(scope="module")
def pits():
    whole = assignment_named("pits", AssignmentOptions())
    return replace(whole, levels=whole.levels[1:2])


@pytest.fixture
def save(tmp_path, monkeypatch, sample):
    """Write files: a list is a notebook's cells, and a dict an archive's files."""
    monkeypatch.chdir(tmp_path)

    def content_of(item):
        if isinstance(item, list):
            cells = [c | {"source": c["source"].replace(RIGHT, sample["PITS"])} for c in item]
            return json.dumps({"cells": cells}).encode()
        if isinstance(item, dict):
            with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
                for name, each in item.items():
                    archive.writestr(name, content_of(each))
            return content.getvalue()
        return item if isinstance(item, bytes) else item.replace(RIGHT, sample["PITS"]).encode()

    def save(files, folder="."):
        for name, item in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content_of(item))
        return Path(folder)

    return save


def marked(assignment, submission):
    return mark(assignment, submission, runner=in_this_process)


def marks(assignment, source):
    found = read_submissions(Path(source), assignment.wanted)
    return {each.student: marked(assignment, each).points for each in found.submissions}


@pytest.mark.parametrize("form", FORMS)
def test_correct_work_gets_full_marks(pits, save, form):
    save(FORMS[form], "class/ann")
    [submission] = read_submissions(Path("class"), pits.wanted).submissions
    grade = marked(pits, submission)
    assert (submission.student, grade.points) == ("ann", 100), feedback_text(grade)


@pytest.mark.parametrize("form", ["data at the top", "a package bayes", "wumpus.py", "queue.py"])
def test_a_students_own_check_agrees_with_the_class_marking(pits, save, monkeypatch, form):
    save(FORMS[form], "class/ann")
    [in_class], _ = mark_all(pits, read_submissions(Path("class"), pits.wanted).submissions, 2, 1)
    monkeypatch.chdir("class/ann")
    assert (
        in_class.points
        == 100
        == marked(pits, find_one(Path(in_class.file_name), pits.wanted)).points
    )


def test_a_question_at_the_end_of_a_file(pits, save):
    save({"pits.py": f"{RIGHT}\ninput('Press Enter')"})
    assert mark(pits, find_one(Path("pits.py"), pits.wanted)).points == 100


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(pits, save, sample, encoding):
    save({"pits.py": f"NAME = 'é'\n{sample['PITS']}".replace("\n", "\r\n").encode(encoding)})
    assert marks(pits, "pits.py") == {"pits": 100}


def test_a_students_folder_with_a_copy_is_no_class(pits, save):
    folder = save(FORMS["a copy beside the starter"] | {"data/a.csv": "", "essay.pdf": ""}, "ann")
    assert marks(pits, folder) == {"ann": 100}


def test_the_starter_is_no_candidate_however_it_is_saved(pits, save):
    save(
        {
            "ann/pits.py": "# Ann\r\n" + STARTER.replace("\n", "\r\n"),
            "ann/a.ipynb": notebook(STARTER),
        }
    )
    assert "is the starter file, unchanged" in marked(pits, find_one(Path("ann"), pits.wanted)).note


def test_the_note_accounts_for_every_candidate(pits, save):
    folder = save({f"{number}.py": WRONG for number in range(MOST_CANDIDATES + 2)}, "ann")
    note = marked(pits, find_one(folder, pits.wanted)).note
    assert "0.py counts" in note and "7.py (0)" in note and "2 more were not run" in note


def test_the_best_of_several_agents_counts(save, sample):
    leaver = "\nclass {}:\n def __init__(s, _): ...\n def act(s, _): return Action.CLIMB"
    draft = "from wumpus import Action" + leaver.format("Draft")
    save({"agent.py": draft, "new.py": sample["AGENT"] + leaver.format("Baseline")}, "class/ann")
    agent = assignment_named("agent", AssignmentOptions(episodes=40, belief_points=0))
    assert marked(agent, find_one(Path("class/ann"), agent.wanted)).file_name == "new.py:Explorer"
    assert compare(["class"], episodes=1, jobs=1).agents[0].name == "class/ann/new.py:Explorer"


def test_canvas(pits, save):
    files = {}
    for at, name in enumerate(["i̇kinci", "विद्यार्थी", "o'neil-lee", "smith_jo"]):
        suffix = ["", "-1", f"-{UUID}", f"-2-{UUID}"][at]
        files[f"{name}_LATE_1{at}_90{at}_pits{suffix}.py"] = USES_HELPER
        files[f"{name}_LATE_1{at}_91{at}_helper{suffix}.py"] = HELPER
    files |= {"bo_7_1_pits.py": RIGHT, "bo_7_2_pits-1.py": WRONG}
    files |= {"cy_8_3_pits.py": f"open('data-1.json').close()\n{RIGHT}", "cy_8_4_data-1.json": ""}
    save({"submissions.zip": files})
    students = ["i̇kinci", "विद्यार्थी", "o'neil-lee", "smith_jo", "bo", "cy"]
    assert marks(pits, "submissions.zip") == dict.fromkeys(students, 100)


def test_a_leading_dot(pits, save):
    files = {".Bo B_1_assignsubmission_file_/pits.py": RIGHT, ".cy/pits.py": RIGHT, ".di.py": RIGHT}
    save({"moodle.zip": files | {".gitignore": "", ".github/a.yml": "", ".DS_Store": ""}})
    assert marks(pits, "moodle.zip") == {".Bo B": 100, ".cy": 100, ".di": 100}
    assert read_submissions(Path("moodle.zip"), pits.wanted).passed_over == [
        ".github",
        ".gitignore",
    ]


def test_a_macs_zip(pits, save):
    """It has decomposed names in UTF-8, without the flag that says so."""
    name = normalize("NFD", "Élève 学生").encode()
    stand_in = "x" * len(name)
    files = {f"class/{stand_in}/pits.py": RIGHT, "class/bo/pits.py": RIGHT, "class/.DS_Store": ""}
    save({"mac.zip": files | {f"__MACOSX/class/{stand_in}/._pits.py": b"\0\5"}})
    Path("mac.zip").write_bytes(Path("mac.zip").read_bytes().replace(stand_in.encode(), name))
    assert marks(pits, "mac.zip") == {"Élève 学生": 100, "bo": 100}


def test_gradescopes_export(pits, save):
    listed = "---\n" + "".join(
        f"submission_{at}:\n  :submitters:\n  - :sid: '{at}'\n    :name: {name}\n  :score: 0.0\n"
        for at, name in enumerate(["Ann É", "Bo"])
    )
    files = {f"submission_{at}/pits.py": RIGHT for at in (0, 1)} | {
        "submission_metadata.yml": listed
    }
    save({"all.zip": {f"assignment_9_export/{name}": text for name, text in files.items()}})
    assert marks(pits, "all.zip") == {"Ann É": 100, "Bo": 100}


@pytest.mark.parametrize("line", ["import os  # tip from s2", "'''\nimport s2\n'''", "import s2"])
def test_nobody_becomes_another_students_helper(pits, save, line):
    files = {"s1.py": f"import tools\n{line}\n{RIGHT}", "s2/pits.py": RIGHT, "tools.py": ""}
    assert marks(pits, save(files, "class")) == {"s1": 100, "s2": 100}
    assert read_submissions(Path("class"), pits.wanted).passed_over == ["tools.py"]


@pytest.mark.parametrize(
    "line", ["print 'hi'", "xrange(3)", "{}.has_key(1)", "import Queue", "try: 1\nexcept A, e: 1"]
)
def test_python_2_is_named(pits, save, line):
    if "except" in line and sys.version_info >= (3, 14):
        pytest.skip("it is Python 3 too")
    save({"pits.py": f"{line}\n{RIGHT}"})
    note = marked(pits, find_one(Path("pits.py"), pits.wanted)).note
    assert note.startswith("pits.py does not run") and "looks like Python 2" in note


def test_identical_work_is_noted_for_the_lecturer_alone(pits, save):
    files = {"ann/pits.py": RIGHT, "bob/mine.py": f"# my own\n{RIGHT}", "cy.py": f"x = 1\n{RIGHT}"}
    found = read_submissions(save(files, "class"), pits.wanted)
    grades, _ = mark_all(pits, found.submissions, 2, jobs=1)
    notes = ["identical to the work of bob", "identical to the work of ann", ""]
    assert [grade.note for grade in grades] == notes
    assert "bob" not in feedback_text(grades[0])
