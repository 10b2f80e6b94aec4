"""A printed command reaches the program unchanged, through each shell on this machine."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from wumpus.experiments import commands
from wumpus.experiments.commands import command_line

ROOT = Path(__file__).parents[3]
NAMES = ["A&B.py", "Ann O'Neil/a.py:B", "a(1);#.py", "a^b.py", "100%.py", "*.py", "@a", "=a", "a,"]
NAMES += ["dask[distributed]", "{a,b}", "~a", "é.py", "size=4x4,6x6", "1e-05", "-1", "a|b>c"]
SHELLS = ["cmd", "powershell", "pwsh"] if os.name == "nt" else ["bash", "zsh", "pwsh"]


@pytest.mark.parametrize("shell", [shell for shell in SHELLS if shutil.which(shell)])
def test_a_shell_passes_each_word_on(shell, write):
    if shell == "powershell" and subprocess.call([shell, "-c", "exit 3"]) != 3:
        pytest.skip("Wine's PowerShell runs nothing")
    write("echo.py", "import json, sys; print(json.dumps(sys.argv[1:]))")
    words = NAMES if os.name == "nt" else [*NAMES, "$HOME.py", "`a`", "a!b", "a\\"]
    line = command_line([Path(sys.executable).name, "echo.py", *words])
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"env": os.environ | {"PATH": path}, "shell": shell == "cmd"}
    printed = subprocess.check_output(line if shell == "cmd" else [shell, "-c", line], **options)
    assert json.loads(printed) == words


def test_on_windows_a_line_suits_both_shells_or_is_left_out(monkeypatch):
    monkeypatch.setattr(commands, "WINDOWS", True)
    assert command_line(["my class\\", "A&B.py", "a!.py"]) == '"my class/" "A&B.py" "a!.py"'
    assert [command_line([word]) for word in ("$(a).py", "%PATH%.py")] == [None, None]


def test_no_install_hint_has_single_quotes_or_bare_brackets():
    for file in (
        *ROOT.glob("bayes/**/*.py"),
        *ROOT.glob("wumpus/**/*.py"),
        *ROOT.glob("docs/**/*.md"),
    ):
        assert not re.search(r"pip install ('|[\w.-]+\[)", file.read_text("utf-8")), file
