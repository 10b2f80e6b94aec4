"""Long runs: their tasks in this process, on all cores or on a cluster; and ending one early."""

import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import cached_property, partial
from types import TracebackType
from typing import TypeVar

from wumpus.experiments.evaluation.cluster import connected
from wumpus.experiments.evaluation.pool import Pool, Tasks, can_fork
from wumpus.world import InvalidSetting, WumpusError

T = TypeVar("T")

MOST_JOBS = 512
# Work that has taken this long is worth starting processes for. A fork costs next to nothing.
SECONDS_BEFORE_FORK, SECONDS_BEFORE_SPAWN = 0.25, 1.0
PARALLEL_SECONDS = 2.0  # and so is work that is known to take longer than this

FAULTS = (WumpusError, OSError, MemoryError)  # which end a run, but keep its finished games


class Workers:
    """Runs tasks on `jobs` processes; by default on all cores, once the work proves long."""

    def __init__(self, jobs: int | None = None, cluster: str | None = None) -> None:
        if jobs is not None and not (1 <= jobs <= MOST_JOBS or jobs == -1):
            raise InvalidSetting(f"jobs are from 1 to {MOST_JOBS}, or -1 for all cores, not {jobs}")
        self.jobs, self.cluster = jobs, cluster  # the address of a Dask scheduler
        self.running = 1  # how many tasks run at a time, so far

    def results(
        self, tasks: Tasks[T], seconds_left: Callable[[], float]
    ) -> Generator[T, None, None]:
        """The tasks' results in order. A task is drawn only when a worker is free for it."""
        with closing(self.interleaved([tasks], seconds_left() > PARALLEL_SECONDS)) as results:
            yield from (result for _, result in results)

    def interleaved(
        self, streams: Sequence[Tasks[T]], is_long: bool
    ) -> Generator[tuple[int, T], None, None]:
        """The results of several streams of tasks, each with the number of its stream."""
        numbered = (partial(_numbered, n, task) for n, each in enumerate(streams) for task in each)
        if self.cluster:
            with connected(self.cluster) as cluster:
                self.running = cluster.threads
                yield from cluster.results(numbered)
            return
        began = time.perf_counter()
        while not self._wants_processes(is_long, time.perf_counter() - began):
            if (task := next(numbered, None)) is None:
                return
            yield task()
        self.running = self._processes
        yield from Pool(self._processes, streams).results()

    def parts_for(self, pieces: int) -> int:
        """How many parts each of so many pieces of work needs, to keep all workers busy."""
        return 1 if pieces >= 4 * self.running else self.running

    def _wants_processes(self, is_long: bool, seconds_so_far: float) -> bool:
        if self.jobs is None and not is_long and seconds_so_far < _patience():
            return False
        return self._processes > 1

    @cached_property
    def _processes(self) -> int:
        if self.jobs is not None and self.jobs > 0:
            return self.jobs
        from joblib import cpu_count  # which knows of a container's limits

        return int(cpu_count())


def _patience() -> float:
    return SECONDS_BEFORE_FORK if can_fork() else SECONDS_BEFORE_SPAWN


def _numbered(stream: int, task: Callable[[], T]) -> tuple[int, T]:
    return stream, task()


class EarlyStop:
    """A block that Ctrl-C, or a fault, may end. It remembers what did."""

    def __init__(self) -> None:
        self.error: BaseException | None = None

    def __enter__(self) -> "EarlyStop":
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> bool:
        self.error = error
        return isinstance(error, (KeyboardInterrupt, *FAULTS))

    @property
    def fault(self) -> str | None:
        """What went wrong; None if nothing did, or if it was Ctrl-C."""
        if isinstance(self.error, MemoryError):
            return "out of memory"
        return str(self.error) if isinstance(self.error, Exception) else None

    def raise_unless(self, anything_finished: object) -> None:
        """With nothing to keep, the cause is raised after all."""
        if self.error and not anything_finished:
            raise self.error
