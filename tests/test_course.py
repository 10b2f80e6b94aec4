"""Every command of the course plan runs, and the plan sets every kind of exercise."""

import re
import shlex
from pathlib import Path

import pytest

import bayes.cli
import wumpus.cli
from wumpus.classroom.exercises.kinds import KINDS

PAGE = (Path(__file__).parent.parent / "docs" / "lecturers" / "course.md").read_text("utf-8")
LECTURES = dict(re.findall(r"^## (.*?)\n.*?^```sh\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL))
MAIN = {"bayes": bayes.cli.main, "wumpus": wumpus.cli.main}


@pytest.mark.parametrize("lecture", LECTURES)
def test_a_lecture(lecture, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in LECTURES[lecture].splitlines():
        program, *arguments = shlex.split(line)
        if arguments[0] in ("play", "sandbox", "explore"):  # each would wait to be closed
            arguments += ["--export", "page.html", "--force"]
        assert MAIN[program](arguments) == 0, line


def test_every_kind_of_exercise_is_set():
    assert set(re.findall(r"--kind (\S+)", PAGE)) == set(KINDS)
