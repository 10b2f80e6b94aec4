"""The same run on a Dask cluster, which the test starts on this machine."""

import pickle
import shutil

import pytest

from wumpus import compare
from wumpus.experiments.comparison import run_comparison
from wumpus.experiments.evaluation import cluster
from wumpus.experiments.evaluation.sampled import play_episodes
from wumpus.experiments.experiment import Experiment
from wumpus.runner.programs import find_programs


@pytest.fixture
def dask():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **options) as running:
        yield running


def test_a_cluster_gives_the_same_result_and_may_lose_its_workers(climber, dask, monkeypatch):
    agents, address = (
        ["logical-guess", climber("assert not percept.breeze")],
        dask.scheduler_address,
    )
    there = compare(agents, episodes=20, scheduler=address)
    assert dask.scheduler.n_tasks >= len(agents)
    assert there.to_dict() == compare(agents, episodes=20).to_dict()

    monkeypatch.setattr(cluster, "WORKER_SECONDS", 0.2)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 3)
    monkeypatch.setattr(cluster, "CHECK_SECONDS", 0.1)
    endless = Experiment(["random"], episodes=10**8, adjust=False, scheduler=address)
    cut = run_comparison(endless, lambda *_: dask.scale(0))
    assert "has no workers" in cut.stopped_by and cut["random"].episodes
    with pytest.raises(cluster.WorkersLost, match="has no workers"):
        run_comparison(endless)


def test_a_scheduler_that_closes(dask):
    endless = Experiment(["random"], episodes=10**8, adjust=False, scheduler=dask.scheduler_address)
    cut = run_comparison(endless, lambda *_: dask.close())
    assert "was lost" in cut.stopped_by and cut["random"].episodes


def test_an_agents_files_travel_with_it(climber, write):
    write("ann/tools/__init__.py", "")
    write("ann/tools/maths.py", "from constants import ONE")
    write("ann/constants.py", "ONE = 1")
    write("ann/private.py", "")
    (program,) = find_programs(
        [climber("assert ONE", "ann/a.py", top="from tools.maths import ONE")]
    )
    pickled = pickle.dumps(program.with_files())
    assert b"pathlib" not in pickled  # whose classes exist on one kind of system each
    sent = pickle.loads(pickled)
    shutil.rmtree("ann")
    assert "private.py" not in sent.files
    assert (
        play_episodes(sent, Experiment(["logical"], episodes=3).sample).games["score"].tolist()
        == [-1] * 3
    )
