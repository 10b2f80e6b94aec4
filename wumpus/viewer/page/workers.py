"""Background work in an exported page, where Python has no threads and no processes.

Light work runs between frames. A worker is a web worker with a Python of its own, which the page's
script starts and ends as it is told to. Jobs and their results pass through that script as text.
"""

import gc
import json
import pickle
import time
from base64 import b64decode, b64encode
from collections import deque
from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple

from wumpus.viewer.state.executor import InlineExecutor, Job, Message, Task, run_job
from wumpus.world import WumpusError


class Order(NamedTuple):
    """For the script: give a job to the worker of this number, or with no job, end it."""

    worker: int
    job: str = ""


class WebExecutor(InlineExecutor):
    """The script takes its `orders`, and brings back what the workers post.

    Besides their jobs' results, they may post `notes`, as often as they like.
    """

    holds_up_frames = True

    def __init__(self) -> None:
        super().__init__()
        self.orders: list[Order] = []
        self.notes: list[object] = []
        self._heard: dict[int, float] = {}  # when each worker last posted anything
        self._numbers: dict[str, int] = {}  # a worker that is started again gets a new one
        self._tasks: dict[int, deque[Task[Any]]] = {}
        self._unused = count()

    def submit_to(self, worker: str, job: Job) -> Task[Any]:
        if self._numbers.get(worker) not in self._tasks:
            self._numbers[worker] = next(self._unused)
        number, task = self._numbers[worker], Task[Any]()
        if not self._tasks.setdefault(number, deque()) and number in self._heard:
            self._heard[number] = time.monotonic()  # it has been idle
        self._tasks[number].append(task)
        self.orders.append(Order(number, _as_text(job)))
        return task

    def end(self, worker: str, cause: str = "the work was stopped") -> None:
        self._end(self._numbers.get(worker, -1), cause)

    def silence(self, worker: str) -> float | None:
        """For how many seconds a worker has had a job, and has posted nothing; None if it has none.

        The time that its Python takes to start does not count.
        """
        number, now = self._numbers.get(worker, -1), time.monotonic()
        return now - self._heard.get(number, now) if self._tasks.get(number) else None

    def take_orders(self) -> list[Order]:
        orders, self.orders = self.orders, []
        return orders

    def receive(self, worker: int, text: str) -> None:
        """Take a worker's message. One in JSON is from the script, and says why Python failed."""
        if text.startswith("{"):
            self._end(worker, " ".join(json.loads(text).values()))
        elif tasks := self._tasks.get(worker):
            message, self._heard[worker] = pickle.loads(b64decode(text)), time.monotonic()
            if isinstance(message, Message):
                (tasks.popleft() if message.done else tasks[0]).receive(message)
            else:
                self.notes.append(message)

    def _end(self, worker: int, cause: str) -> None:
        if worker in self._tasks:
            self.orders.append(Order(worker))
            for task in self._tasks.pop(worker):
                task.finish(WumpusError(cause.rstrip(".")))


_post: Callable[[str], None] = print  # in a worker, to the script


def work(job: str, post: Callable[[str], None]) -> None:
    """What a web worker does with each job."""
    global _post
    _post = post
    gc.disable()  # heavy work keeps all that it makes
    post_note(Message())  # the job has begun
    run_job(pickle.loads(b64decode(job)), post_note)


def post_note(note: object) -> None:
    """From a worker to its executor."""
    _post(_as_text(note))


def _as_text(value: object) -> str:
    return b64encode(pickle.dumps(value)).decode()
