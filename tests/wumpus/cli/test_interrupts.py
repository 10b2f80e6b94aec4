import os
import signal
import subprocess
import sys
import time
import zipfile

import psutil
import pytest

PROGRAM = """
import signal
from wumpus.cli import interrupts, main

def press():
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        return "stops"
    return "waits"

signal.signal(signal.SIGINT, signal.default_int_handler)
main(["--version"])
interrupts.GRACE_SECONDS = 1000
print(press(), press())
interrupts.GRACE_SECONDS = -1
print(press())
"""


def test_a_second_ctrl_c_waits_for_the_saving_and_a_later_one_does_not():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert done.stdout.split()[1:] == ["stops", "waits", "stops"], done.stderr


# It waits until the first student is marked, says so, and hangs.
STRAGGLER = """
import os, pathlib, time
while not list(pathlib.Path(os.environ["TMPDIR"]).glob("tmp*/0")):
    time.sleep(0.05)
pathlib.Path(os.environ["READY"]).write_text(str(os.getpid()))
time.sleep(1000)
def pit_probabilities(*_): ...
"""


def start(line, folder):
    (folder / "temp").mkdir()
    launch = [sys.executable, "-m", "wumpus", *line.split()]
    places = {"TMPDIR": str(folder / "temp"), "READY": str(folder / "ready")}
    return subprocess.Popen(
        launch,
        cwd=folder,
        env=os.environ | places,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # which nohup ignores
    )


def stop(command, folder, send):
    while not (folder / "ready").exists():
        assert command.poll() is None
        time.sleep(0.05)
    descendants = psutil.Process(command.pid).children(recursive=True)
    send()
    assert command.wait(60) == 130
    _, alive = psutil.wait_procs(descendants, timeout=10)
    assert not [each for each in alive if each.status() != psutil.STATUS_ZOMBIE]
    assert not list((folder / "temp").iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
def test_a_closed_terminal_keeps_the_finished_grades(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("ann/pits.py", "def pit_probabilities(*_): return {}")
        archive.writestr("bo/pits.py", STRAGGLER)
    command = start("grade class.zip --assignment pits --jobs 2 --time-limit 9 -o marks", tmp_path)
    stop(command, tmp_path, lambda: os.killpg(command.pid, signal.SIGHUP))
    ann, bo = (tmp_path / "marks" / "grades.csv").read_text().splitlines()[1:]
    assert ",marked," in ann and "the marking was stopped" in bo


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
def test_kill_keeps_the_finished_games(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import os, time, wumpus\n"
        "class Mine:\n"
        " def __init__(self, briefing):\n"
        "  if briefing.size == (3, 3): open(os.environ['READY'], 'w'); time.sleep(1000)\n"
        " def act(self, percept): return wumpus.Action.CLIMB"
    )
    line = "sweep mine.py --vary size=2x2,3x3 --episodes 5 --jobs 1 --time-limit 99 --csv a.csv"
    command = start(line, tmp_path)
    stop(command, tmp_path, command.terminate)
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 1 + 5
