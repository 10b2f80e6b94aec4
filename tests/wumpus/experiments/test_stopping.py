"""Whatever ends a run or spoils an output, the finished games are kept."""

import csv
import errno
import json
import multiprocessing
import os
import signal
import sys
import tempfile
from pathlib import Path

import pytest

from wumpus import compare, sweep
from wumpus.experiments.comparison import run_comparison
from wumpus.experiments.evaluation import pool
from wumpus.experiments.experiment import Experiment
from wumpus.experiments.statistics import result_store


def rows_in(path):
    return len(list(csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines())))


def test_a_killed_worker():
    def kill_a_worker(activity, share):
        for worker in multiprocessing.active_children()[:1]:
            os.kill(worker.pid, getattr(signal, "SIGKILL", signal.SIGTERM))

    cut = run_comparison(
        Experiment(["random"], episodes=10**8, adjust=False, jobs=2), kill_a_worker
    )
    assert cut.interrupted and "worker process was killed" in cut.stopped_by
    assert cut.agents == compare(["random"], episodes=cut["random"].episodes, adjust=False).agents


def test_a_worker_that_dies_as_it_starts(monkeypatch):
    class ShortLived(pool.Worker):
        def __init__(self):
            super().__init__()
            os.kill(self.process.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
            self.process.join()

    monkeypatch.setattr(pool, "Worker", ShortLived)
    with pytest.raises(pool.WorkersLost):
        list(pool.Pool(1, [iter([os.getpid])]).results())


def test_a_fault_gets_one_line_and_the_files(wumpus):
    line = "sweep logical --vary size=2x2,9x9 --pit-prior 0.02 --exact --summary s.csv --json"
    code, out, err = wumpus(line)
    assert code == 1 and "histories" in err and err.count("\n") == 1
    assert json.loads(out)["interrupted"] and rows_in("s.csv") == 1
    with pytest.warns(UserWarning, match="only the finished games"):
        sweep(["logical"], "size", [(2, 2), (9, 9)], pit_prior=0.02, exact=True)


def test_a_locked_file(wumpus, write, monkeypatch):
    replace = Path.replace

    def locked(draft, target):
        if target.name == "games.csv":  # as Windows answers while Excel has it open
            raise PermissionError(errno.EACCES, "Access is denied", str(draft))
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", locked)
    write("games.csv", "old")
    code, out, err = wumpus("compare logical --episodes 9 --csv games.csv --summary s.csv --force")
    assert code == 1 and "logical" in out and err.count("\n") == 1
    assert "cannot write games.csv" in err and "saved as games-2.csv" in err
    assert (rows_in("games-2.csv"), rows_in("s.csv")) == (9, 1)
    assert sorted(map(str, Path().iterdir())) == ["games-2.csv", "games.csv", "s.csv"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
def test_a_full_disk(wumpus, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    code, _, err = wumpus("compare logical --episodes 9 --csv /dev/full --summary s.csv")
    assert code == 1 and "cannot write /dev/full: No space" in err and err.count("\n") == 1
    assert (rows_in("full-2"), rows_in("s.csv")) == (9, 1)


def test_rows_wait_on_disk_or_else_in_memory(monkeypatch):
    def full(**options):
        raise OSError(errno.ENOSPC, "No space left on device")

    expected = list(compare(["random"], episodes=200, adjust=False, jobs=1).rows())
    monkeypatch.setattr(result_store, "MEGABYTE", 500)
    assert list(compare(["random"], episodes=200, adjust=False, jobs=1).rows()) == expected
    monkeypatch.setattr(result_store, "TemporaryFile", full)
    assert list(compare(["random"], episodes=200, adjust=False, jobs=1).rows()) == expected


@pytest.mark.parametrize(
    "flags",
    [
        "class/mine.py --csv class/mine.py",
        "class --report class/../class/mine.py",
        "class/mine.py:Mine --summary class/tools.py",
        "logical --maps caves --csv caves/a.txt",
    ],
)
def test_an_input_is_never_an_output(wumpus, write, climber, flags):
    climber(name="class/mine.py", top="import tools")
    write("class/tools.py", "ONE = 1")
    write("caves/a.txt", ". W\n. G")
    before = (output := Path(flags.split()[-1])).read_text()
    code, out, err = wumpus(f"compare {flags} --force")
    assert code == 1 and not out and "also an input" in err and output.read_text() == before


def test_nor_from_python(write):
    path = write("caves/a.txt", ". W\n. G")
    with pytest.raises(FileExistsError, match="also an input"):
        compare(["logical"], maps="caves").save_summary(path, force=True)
