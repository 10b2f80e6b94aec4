"""Dividing an experiment's episodes into batches, each played by every agent."""

import math
from collections import deque
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from wumpus.experiments.evaluation.pool import Tasks
from wumpus.experiments.evaluation.sampled import BLOCK, AgentRecord, play_episodes
from wumpus.experiments.evaluation.workers import Workers
from wumpus.experiments.setting import Episodes, Setting
from wumpus.runner.programs import AgentProgram

FIRST_BATCH, LARGEST_BATCH = 3, 50_000
MOST_GAMES_HELD = 500_000  # in one batch, over all agents
TASK_SECONDS = 0.2
USERS_TASK_SECONDS = 4.0  # longer, since a user's agent starts a process for each task

Records = dict[int, AgentRecord]  # by the agent's number


class EpisodeBatch(NamedTuple):
    """Some games, and each agent's record in them."""

    episodes: Episodes
    records: list[AgentRecord]


class Scheduler:
    """Makes the tasks of each batch, and sizes the later batches by the speed of the earlier."""

    def __init__(self, programs: list[AgentProgram], episodes: Episodes, workers: Workers) -> None:
        self.programs, self.remaining, self.workers = programs, episodes, workers
        self.users = [agent for agent, each in enumerate(programs) if each.code]
        # The built-in agents share a task, since they meet many of the same positions.
        built_in = [agent for agent, each in enumerate(programs) if not each.code]
        self.groups = [[agent] for agent in self.users] + ([built_in] if built_in else [])
        self.pending: deque[Episodes] = deque()
        self.records: Records = {}  # of the first pending batch
        self.length = FIRST_BATCH

    def tasks(self) -> Tasks[Records]:
        """The tasks, in rounds of equal batches, so that all workers finish together."""
        while self.remaining:
            batches = self.workers.parts_for(len(self.groups))
            length = min(self.length, math.ceil(len(self.remaining) / batches))
            length = math.ceil(length / BLOCK) * BLOCK if self.users else length
            for _ in range(min(batches, math.ceil(len(self.remaining) / length))):
                episodes, self.remaining = self.remaining[:length], self.remaining[length:]
                self.pending.append(episodes)
                for group in self.groups:
                    yield partial(_play, {agent: self.programs[agent] for agent in group}, episodes)

    def add(self, records: Records) -> EpisodeBatch | None:
        """Take the next task's result. Gives the batch that this completes, if any."""
        self.records |= records
        if len(self.records) < len(self.programs):
            return None
        in_order = [self.records.pop(agent) for agent in range(len(self.programs))]
        self._adapt(batch := EpisodeBatch(self.pending.popleft(), in_order))
        return batch

    def _adapt(self, batch: EpisodeBatch) -> None:
        pairs = zip(self.programs, batch.records, strict=True)
        self.programs = [each.after_failures(record.failures.values()) for each, record in pairs]
        seconds = sum(record.seconds for record in batch.records)
        wanted = USERS_TASK_SECONDS * len(self.users) or TASK_SECONDS
        fitting = len(batch.episodes) * wanted / max(seconds, 1e-6)
        most = min(LARGEST_BATCH, MOST_GAMES_HELD // len(self.programs))
        trusted = max(len(batch.episodes), FIRST_BATCH) ** 2  # a few games are a poor guide
        self.length = math.ceil(min(fitting, trusted, most))


def _play(programs: dict[int, AgentProgram], episodes: Episodes) -> Records:
    episodes = replace(episodes, setting=_first_copy(episodes.setting))
    return {agent: play_episodes(program, episodes) for agent, program in programs.items()}


@lru_cache(maxsize=8)
def _first_copy(setting: Setting) -> Setting:
    """Each task brings a worker a new copy. Caches find the same rules faster than equal ones."""
    return setting
