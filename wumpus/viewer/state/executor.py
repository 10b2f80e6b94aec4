"""Background work. All of it goes through one executor, so that the picture never freezes.

There are two kinds. Light work is an iterator, which runs beside the drawing. Heavy work, such as
solving the game, makes millions of objects, whose garbage collection would hold up every thread.
It goes to a *worker*: another interpreter, which runs jobs in turn, remembers what they leave in
its memory, and can be ended at any time.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from wumpus.runner.process import Channel
from wumpus.world import WumpusError

T = TypeVar("T")
Send: TypeAlias = Callable[..., None]  # takes any number of results
Job: TypeAlias = Callable[[Send], object]  # for a worker, so it must be one that pickle can send

QUICK_SECONDS = 0.004  # a result that comes this soon is drawn in the frame that asked for it
WORKER = (sys.executable, "-P", "-B", "-c", f"from {__name__} import serve; serve()")


class Message(NamedTuple):
    """From a job to its task. The last one says that the job is done, and gives any error."""

    results: tuple[object, ...] = ()
    done: bool = False
    error: Exception | None = None


class Task(Generic[T]):
    """The results that some work has given so far. Once it is `done`, no more will come."""

    def __init__(self) -> None:
        self.results = deque[T]()
        self.done = False
        self.error: Exception | None = None

    def take(self) -> list[T]:
        """The results that have come since the last call."""
        return [self.results.popleft() for _ in range(len(self.results))]

    def result(self) -> T:
        """The last result of work that is done; or else its error is raised."""
        if self.error:
            raise self.error
        return self.results[-1]

    def finish(self, error: Exception | None = None) -> None:
        """Mark it done. Called early, this cancels it: light work stops at its next result."""
        if not self.done:
            self.error, self.done = error, True

    def advance(self, work: Iterator[T]) -> None:
        """Compute one more result."""
        try:
            self.results.append(next(work))
        except StopIteration:
            self.finish()
        except Exception as error:
            self.finish(error)

    def receive(self, message: Message) -> None:
        results: tuple[Any, ...] = message.results
        self.results.extend(results)
        if message.done:
            self.finish(message.error)


Submit: TypeAlias = Callable[[Job], Task[Any]]  # gives a job to some worker


def run_job(job: Job, post: Callable[[Message], None]) -> None:
    """A worker's side of one job."""
    try:
        job(lambda *results: post(Message(results)))
    except Exception as error:
        post(Message(done=True, error=error))
    else:
        post(Message(done=True))


def send_result(function: Callable[[], object], send: Send) -> None:
    """The job of calling a function."""
    send(function())


class Executor(ABC):
    """Runs a session's background work."""

    holds_up_frames = False  # whether a user has to wait for each step of light work

    @abstractmethod
    def submit(self, work: Iterable[T]) -> Task[T]:
        """Start light work."""

    @abstractmethod
    def submit_to(self, worker: str, job: Job) -> Task[Any]:
        """Give heavy work to the worker of this name, which is started if need be."""

    @abstractmethod
    def end(self, worker: str) -> None:
        """End a worker, with its jobs and all that it remembers."""

    @abstractmethod
    def wait(self, seconds: float) -> None:
        """Give the work some time."""

    def call(self, function: Callable[[], T]) -> Task[T]:
        """Start light work that has one result."""
        return self.submit(function() for _ in range(1))


class InlineExecutor(Executor):
    """Needs no thread and no process. Light work advances in `wait`, and heavy work runs at once.

    >>> task = InlineExecutor().call(lambda: 6 * 7)
    >>> task.done, task.result()
    (True, 42)
    """

    def __init__(self) -> None:
        self.running = deque[tuple[Task[Any], Iterator[Any]]]()

    def submit(self, work: Iterable[T]) -> Task[T]:
        self.running.appendleft((task := Task[T](), iter(work)))
        self.wait(QUICK_SECONDS)
        return task

    def call(self, function: Callable[[], T]) -> Task[T]:
        task = Task[T]()
        run_job(partial(send_result, function), task.receive)
        return task

    def submit_to(self, worker: str, job: Job) -> Task[Any]:
        run_job(job, (task := Task[Any]()).receive)
        return task

    def end(self, worker: str) -> None:
        """There are no workers."""

    def wait(self, seconds: float) -> None:
        """Let the tasks take turns, a result at a time."""
        deadline = time.perf_counter() + seconds
        while self.running and time.perf_counter() < deadline:
            task, work = self.running.popleft()
            if not task.done:
                task.advance(work)
                self.running.append((task, work))


class ThreadedExecutor(Executor):
    """Light work runs on daemon threads, and a worker is a child process."""

    def __init__(self) -> None:
        self.workers: dict[str, WorkerProcess] = {}

    def submit(self, work: Iterable[T]) -> Task[T]:
        task, results = Task[T](), iter(work)

        def run() -> None:
            while not task.done:
                task.advance(results)

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        thread.join(QUICK_SECONDS)
        return task

    def submit_to(self, worker: str, job: Job) -> Task[Any]:
        if worker not in self.workers or not self.workers[worker].alive:
            self.end(worker)
            self.workers[worker] = WorkerProcess()
        return self.workers[worker].submit(job)

    def end(self, worker: str) -> None:
        if process := self.workers.pop(worker, None):
            process.end()

    def wait(self, seconds: float) -> None:
        time.sleep(seconds)


class WorkerProcess:
    """A child process, and a thread that passes it jobs and collects their results."""

    def __init__(self) -> None:
        self._child = subprocess.Popen(
            WORKER,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is for the parent
        )
        self._queue = SimpleQueue[tuple[Job, Task[Any]] | None]()
        threading.Thread(target=self._relay, daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def submit(self, job: Job) -> Task[Any]:
        self._queue.put((job, task := Task[Any]()))
        return task

    def end(self) -> None:
        self._child.kill()
        self._queue.put(None)

    def _relay(self) -> None:
        with suppress(OSError), self._child as child:  # which closes its pipes at the end
            assert child.stdin and child.stdout
            for job, task in iter(self._queue.get, None):
                try:
                    pickle.dump(job, child.stdin)
                    child.stdin.flush()
                    while not (message := pickle.load(child.stdout)).done:
                        task.receive(message)
                    task.receive(message)
                except (OSError, EOFError, pickle.UnpicklingError):
                    child.kill()
                    child.wait()  # so that it does not pass for alive
                    task.finish(WumpusError("the process that was working on this has ended"))


def serve() -> None:
    """The main function of a worker process. It ends when its parent does."""
    gc.disable()  # heavy work keeps all that it makes
    channel = Channel()
    with suppress(EOFError):
        while True:
            run_job(pickle.load(sys.stdin.buffer), channel.send)
