"""The guides' files and commands work, top to bottom, in an empty folder.

A fence with `title=NAME` is saved as that file. Each line of an `sh` fence must succeed, and a
`text` fence right after it must match what it printed, with `...` for anything.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("docs/*/guide.md")), ROOT / "docs" / "students" / "your-agent.md"]
FENCE = re.compile(r"^```(\w*)(?: title=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run(line, folder):
    program, *arguments = shlex.split(line, comments=True)
    assert program in ("wumpus", "bayes", "python"), line
    launch = f"import sys; from {program}.cli import main; sys.exit(main())"
    done = subprocess.run(
        [sys.executable, *([] if program == "python" else ["-c", launch]), *arguments],
        cwd=folder,
        env=os.environ
        | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", "WUMPUS_CACHE": str(folder / ".cache")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert done.returncode == 0, f"{line}\n{done.stderr}"
    return done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}-{page.stem}")
def test_guide(page, tmp_path):
    printed, commands = None, 0
    for language, name, content in FENCE.findall(page.read_text(encoding="utf-8")):
        if name:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content, encoding="utf-8")
        elif language == "sh":
            lines = content.replace("\\\n", " ").splitlines()
            lines = [line for line in lines if shlex.split(line, comments=True)]
            printed = "".join(run(line, tmp_path) for line in lines)
            commands += len(lines)
            continue
        elif language == "text" and printed is not None:
            assert doctest.OutputChecker().check_output(content, printed, LOOSELY), printed
        printed = None
    assert commands
