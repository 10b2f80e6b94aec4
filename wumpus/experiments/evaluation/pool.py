"""Worker processes on this machine, each of which keeps to one stream of tasks while it can.

Related tasks meet the same positions, so they run fastest where the caches already hold those.
The libraries' pools give a task to whichever worker is free, and so fill every cache twice.
"""

import atexit
import gc
import signal
import sys
import threading
import traceback
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from wumpus.experiments.evaluation.cluster import WorkersLost
from wumpus.runner.process import kill_tree
from wumpus.runner.signals import STOP_SIGNALS

T = TypeVar("T")
Tasks = Iterator[Callable[[], T]]

KILLED = "a worker process was killed; if memory ran out, try fewer --jobs"

# Collecting garbage rarely, and not at exit, each save a sixth of a run of a few seconds.
OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


def can_fork() -> bool:
    """A fork starts at once, with warm caches. But it is safe only on Linux, in a lone thread."""
    return sys.platform == "linux" and threading.active_count() == 1


class Worker:
    """A process that runs one task at a time."""

    def __init__(self) -> None:
        import multiprocessing  # here, since a browser has none

        from joblib.externals.loky.backend import get_context

        # Unlike "spawn", "loky" does not run the user's script again.
        context: Any = multiprocessing.get_context("fork") if can_fork() else get_context("loky")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, self.pipe))
        self.process.start()
        theirs.close()
        self.stream = -1  # that of its latest task
        self.slot: list[Any] = []  # where that task's result belongs

    def stop(self) -> None:
        """End the process, and any agent that it has started."""
        if self.process.is_alive():
            kill_tree(self.process.pid)
        self.process.join()
        self.pipe.close()


def _serve(pipe: Any, parents_end: Any) -> None:
    parents_end.close()  # so that the pipe closes if the parent dies
    for number in STOP_SIGNALS:  # they are for the parent, which saves the work and stops us
        signal.signal(number, signal.SIG_IGN)
    collect_infrequently()
    with suppress(EOFError, OSError):
        while True:
            task = pipe.recv()
            try:
                result = task()
            except Exception as error:
                error.add_note(traceback.format_exc())
                result = TaskFailed(error)
            pipe.send(result)


class TaskFailed:
    """What a worker sends in place of a result."""

    def __init__(self, error: Exception) -> None:
        self.error = error


class Pool:
    """Up to `size` workers, which are started as they are needed."""

    def __init__(self, size: int, streams: Sequence[Tasks[Any]]) -> None:
        self.size = size
        self.streams = dict(enumerate(streams))  # those that may have more tasks
        self.workers: list[Worker] = []
        self.busy: dict[Any, Worker] = {}  # by pipe
        self.slots = defaultdict[int, deque[list[Any]]](deque)  # each stream's, in order

    def results(self) -> Generator[tuple[int, Any], None, None]:
        """Each result with the number of its stream. Those of one stream come in order."""
        try:
            while self.streams and len(self.workers) < self.size:
                self._assign(None)
            while self.busy:
                worker = self._next_finished()
                worker.slot.append(_over_pipe(worker.pipe.recv))
                stream = worker.stream
                while (slots := self.slots[stream]) and slots[0]:
                    (result,) = slots.popleft()
                    if isinstance(result, TaskFailed):
                        raise result.error
                    yield stream, result
                self._assign(worker)
        finally:
            for worker in self.workers:
                worker.stop()

    def _next_finished(self) -> Worker:
        """On Windows, a process that dies as it starts leaves its pipe open, so watch both."""
        from multiprocessing.connection import wait

        ready = wait([*self.busy, *(worker.process.sentinel for worker in self.busy.values())])
        if not self.busy.keys() >= set(ready):
            raise WorkersLost(KILLED)
        return self.busy.pop(ready[0])

    def _assign(self, worker: Worker | None) -> None:
        """Give a worker, or a new one, the next task of its stream or of the least served."""
        stream = worker.stream if worker else -1
        while self.streams:
            if stream not in self.streams:
                stream = min(self.streams, key=[each.stream for each in self.busy.values()].count)
            if task := next(self.streams[stream], None):
                if worker is None:
                    self.workers.append(worker := Worker())
                _over_pipe(worker.pipe.send, task)
                self.busy[worker.pipe], worker.stream, worker.slot = worker, stream, []
                self.slots[stream].append(worker.slot)
                return
            del self.streams[stream]


def _over_pipe(method: Callable[..., T], *arguments: object) -> T:
    try:
        return method(*arguments)
    except (EOFError, OSError):
        raise WorkersLost(KILLED) from None


@contextmanager
def infrequent_collection() -> Iterator[None]:
    """Collect rarely: games make no cycles, and each collection scans the agents' caches."""
    usual = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def collect_infrequently() -> None:
    """The same for the rest of a process of our own, which also skips the collection at exit."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
