"""The lab's Python, with this process standing in for the script and the worker."""

import json
import re
import subprocess
import sys
import time
from base64 import b64encode
from pathlib import Path

import pytest

import bayes
from bayes.documents import as_text
from bayes.documents.elements import text_of
from bayes.documents.html import elements
from bayes.explorer.document import Document
from bayes.explorer.open_save import written
from wumpus.classroom.grading.assignments import ASSIGNMENTS, assignment_named
from wumpus.classroom.grading.feedback import feedback_page
from wumpus.classroom.grading.grades import AssignmentOptions
from wumpus.classroom.grading.marking import mark
from wumpus.classroom.labs.checking import Work
from wumpus.classroom.labs.page import LabPage, LabSession, lab_page, resume
from wumpus.classroom.labs.state import Lab, LabState
from wumpus.classroom.labs.timing import MOST_PRINTED, Progress
from wumpus.classroom.submissions.finding import find_one
from wumpus.cli import main
from wumpus.viewer.page import workers


def settings_in(page):
    return json.JSONDecoder().raw_decode(page.split('type="application/json">')[1])[0]


def ask(session, kind, **details):
    return session.answer({"event": {"type": kind, **details}})


def shown(session):
    return text_of(session.page.view(session.state))


@pytest.fixture(scope="module")
def original():
    options = AssignmentOptions()
    return settings_in(lab_page(assignment_named("pits", options), options, 2.0))["original"]


@pytest.fixture
def session(original, monkeypatch):
    monkeypatch.setattr("gc.disable", lambda: None)
    monkeypatch.setattr("sys.stdin", None)  # which a check replaces
    return resume(original, "")


def checked(session, text, seed="0", button="check"):
    for worker, job in ask(session, button, text=text, seed=seed)["orders"]:
        posts = []
        workers.work(job, posts.append)
        for post in posts:
            ask(session, "hear_worker", worker=worker, text=post)
    return shown(session)


def test_the_feedback_is_the_commands(session, sample, tmp_path):
    code = sample["solution"]("pits", "calm squares ignored")
    (file := tmp_path / "pits.py").write_text(code)
    assignment = assignment_named("pits", AssignmentOptions(seed=5))
    page = feedback_page(assignment, mark(assignment, find_one(file, assignment.wanted)))
    assert "".join(map(text_of, elements(page.blocks))) in checked(session, code, seed="5")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "has no function"),
        ("def pit_probabilities(:", "SyntaxError"),
        ("def pit_probabilities(*_): input()", "EOFError"),
        ("def pit_probabilities(*_): exit()", "SystemExit"),
        (None, "the starter file, unchanged"),
    ],
)
def test_odd_work_gets_feedback(session, text, words):
    assert words in checked(session, session.state.lab.starter.text if text is None else text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (None, ["0.2 should be about 0.8621", "ran to its end"]),
        ("print(6 * 7)\nexit()", ["42", "ran to its end"]),
        ("def f(): print(6 * 7)\nf()\n1 / 0", ["42", "ZeroDivisionError", "line 3", "→ 1 / 0"]),
        ("def f(:", ["Your file stopped: SyntaxError"]),
    ],
)
def test_run_shows_what_the_main_program_prints_and_how_it_ends(session, text, words):
    main_module = sys.modules["__main__"]
    page = checked(session, text or session.state.lab.starter.text, button="run")
    assert all(each in page for each in words) and "of 100 points" not in page
    assert sys.modules["__main__"] is main_module


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_a_lab_names_no_command_since_its_student_has_no_terminal(name):
    assignment = assignment_named(name, AssignmentOptions(episodes=60))
    text = as_text(assignment.task.blocks) + assignment.wanted.starter_file.read_text("utf-8")
    assert not re.search(r"wumpus (grade|play)|bayes explore", text)


def test_a_starter_with_another_docstring_is_still_the_starter(session):
    older = session.state.lab.starter.text.replace("pits?", "pits? Check your work.", 1)
    assert older != session.state.lab.starter.text
    assert "the starter file, unchanged" in checked(session, older)


def test_a_call_that_needs_the_browsers_allowance_is_warned_of(session, monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: time.pretended)
    monkeypatch.setattr(time, "pretended", 0.0, raising=False)
    slow = "import time\ndef pit_probabilities(*_):\n    time.pretended += {}\n    return {{}}"
    assert "Your slowest call took 3.0 s" in checked(session, slow.format(3))
    assert "slowest call" not in checked(session, slow.format(1))


def test_only_so_much_printed_text_is_kept(session):
    page = checked(session, "def pit_probabilities(*_): print('#' * 10**6)")
    assert page.count("#") == MOST_PRINTED and "more, which is left out" in page


def test_a_lab_loads_without_the_explorer_and_the_viewers_screen():
    program = f"import sys, {resume.__module__}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert not {"bayes.explorer.page", "wumpus.viewer.screen"} & set(loaded.split())


def test_a_seed_that_is_no_number_is_refused(session):
    assert not ask(session, "check", text="", seed="x")["orders"]
    assert "The seed is a whole number, not 'x'." in shown(session)


@pytest.mark.parametrize("stuck", [False, True])
def test_a_worker_that_is_silent_or_stuck_is_replaced(session, monkeypatch, stuck):
    ask(session, "check", text="", seed="0")
    posts, now = [], time.monotonic()
    monkeypatch.setattr(workers, "_post", posts.append)
    workers.post_note(Progress(stuck=stuck))
    orders = ask(session, "hear_worker", worker=0, text=posts[0])["orders"]
    assert bool(orders) == stuck
    monkeypatch.setattr(time, "monotonic", lambda: now + 60)
    orders += ask(session, "tick")["orders"]
    assert [(worker, bool(job)) for worker, job in orders] == [(0, False), (1, True)]
    assert "The check did not finish" in shown(session)


def test_a_network_comes_to_the_editor_from_any_file_and_from_the_explorer(tmp_path):
    def network_in(text):
        (file := tmp_path / "back.xdsl").write_text(text)
        return bayes.load(file)

    burglary = bayes.examples.burglary()
    lab = Lab("network", AssignmentOptions(), 2, "network", Work("network.xdsl", ""), "", ())
    session = LabSession(LabPage(lab), LabState(lab))
    content = b64encode(written(burglary, "a.bif").content).decode()
    text = ask(session, "open_file", name="a.bif", content=content)["text"]
    assert network_in(text).arrows == burglary.arrows
    assert ask(session, "explore", text=text, seed="0")["guest"]
    assert isinstance(session.state.guest.state.document, Document)
    edit = {"type": "add_arrow", "parent": "Burglary", "child": "Earthquake"}
    edited = session.answer({"guest": {"event": edit}})["text"]
    assert ("Burglary", "Earthquake") in network_in(edited).arrows
    other = b64encode(written(bayes.examples.asia(), "asia.bif").content).decode()
    opened = session.answer(
        {"guest": {"event": {"type": "open_file", "name": "asia.bif", "content": other}}}
    )
    assert "view" in opened and "text" not in opened
    assert "text" not in ask(session, "open_file", name="b.bif", content="AAAA")
    assert "b.bif" in shown(session)


def test_a_lab_holds_its_options_but_never_the_marking_seed(tmp_path):
    options = "--assignment agent --seed 987654321 --episodes 60 --pit-prior 0.1 --handout -o"
    assert main(["grade", *options.split(), str(tmp_path)]) == 0
    page = Path(tmp_path, "lab.html").read_text("utf-8")
    settings = settings_in(page)
    options = resume(settings["original"], "").state.lab.options
    assert (options.seed, options.episodes, options.setting.rules.pit_prior) == (0, 60, 0.1)
    assert "987654321" not in page and settings["editor"].startswith("https://cdn.jsdelivr.net/")
