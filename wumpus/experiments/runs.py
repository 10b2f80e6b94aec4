"""A comparison under way: the tasks that it needs, and its result so far."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from wumpus.agents.search import known_optimum
from wumpus.experiments.evaluation.exact import Leaf, Subtree, joined, walk
from wumpus.experiments.evaluation.pool import Tasks
from wumpus.experiments.evaluation.scheduler import Records, Scheduler
from wumpus.experiments.evaluation.workers import Workers
from wumpus.experiments.experiment import Experiment
from wumpus.experiments.setting import NotExact
from wumpus.experiments.statistics.result_store import ResultStore, int_if_whole
from wumpus.experiments.statistics.results import AgentResult, ComparisonData, CsvRow
from wumpus.experiments.statistics.summaries import SampleSummary, exact_differences, exact_result
from wumpus.experiments.statistics.totals import Totals
from wumpus.runner.programs import AgentProgram
from wumpus.runner.source import UnknownAgent
from wumpus.world import WumpusError

# A run starts on one core, unless one of its first tasks may be long.
QUICK_TO_WALK = 8  # squares, or half as many with noise
FEW_USERS_GAMES = 500  # a user's agent plays at least a hundred in each task


class Run(ABC):
    """One experiment's work. The results of its tasks are added in order."""

    def __init__(self, experiment: Experiment, workers: Workers) -> None:
        self.experiment, self.workers = experiment, workers
        self.programs = [p.with_files() if workers.cluster else p for p in experiment.programs]
        self.is_long = False  # as far as is known at the start
        self.share = 0.0  # of the work, that the result has
        self.refusal: WumpusError | None = None  # why there can be no result

    @abstractmethod
    def tasks(self) -> Tasks[Any]:
        """The work, in pieces that other processes can do."""

    @abstractmethod
    def add(self, result: Any) -> None:
        """Take the next task's result."""

    @abstractmethod
    def result(self) -> ComparisonData:
        """The figures of the part that is finished."""

    def _optimum(self) -> float | None:
        """The best expected score over random caves, which says nothing of a folder of maps."""
        setting = self.experiment.setting
        return None if self.experiment.maps else known_optimum(setting.rules, setting.cave_size)

    def _refuse_if_none_loads(self, programs: list[AgentProgram]) -> None:
        """One file that does not run is a row of errors. If none runs, there is no experiment."""
        if all(each.load_failure for each in programs) and (first := programs[0].load_failure):
            self.refusal = UnknownAgent(f"cannot load {programs[0].name}: {first.message}")


class SampledRun(Run):
    """All agents play the same batches of games."""

    def __init__(self, experiment: Experiment, workers: Workers) -> None:
        super().__init__(experiment, workers)
        self.episodes = experiment.sample
        self.scheduler = Scheduler(self.programs, self.episodes, workers)
        self.is_long = len(self.scheduler.users) * len(self.episodes) > FEW_USERS_GAMES
        self.totals = Totals.empty(len(self.programs), experiment.setting.stake)
        self.store = ResultStore([each.name for each in self.programs], self.episodes)

    def tasks(self) -> Tasks[Records]:
        return self.scheduler.tasks()

    def add(self, result: Records) -> None:
        if batch := self.scheduler.add(result):
            self._refuse_if_none_loads(self.scheduler.programs)
            if self.experiment.keep_rows:
                self.store.add(batch)
            self.totals = self.totals.plus(batch)
            self.share = self.totals.games / len(self.episodes)

    def result(self) -> ComparisonData:
        experiment, totals, optimum = self.experiment, self.totals, self._optimum()
        sample = SampleSummary(self.programs, self.episodes, totals)
        played = experiment if experiment.maps else replace(experiment, episodes=totals.games)
        return ComparisonData(
            experiment=experiment,
            agents=tuple(sample.result(agent, optimum) for agent in range(len(self.programs))),
            differences=sample.differences(),
            optimum=optimum,
            winnable=totals.winnable / totals.games,
            contrasts=sample.contrasts(),
            interrupted=totals.games < len(self.episodes),
            stopped_by=None,
            command=played.command(),
            _read_rows=partial(self.store.rows, totals.games),
        )


class ExactRun(Run):
    """One agent's tree is walked after another's."""

    def __init__(self, experiment: Experiment, workers: Workers) -> None:
        super().__init__(experiment, workers)
        setting = experiment.setting
        self.is_long = setting.mean_area * (2 if setting.rules.noise else 1) > QUICK_TO_WALK
        self.parts: list[int] = []  # for each agent
        self.walked: list[list[Subtree]] = []  # the parts of the agent that is under way
        self.agents: list[AgentResult] = []
        self.leaves: dict[str, list[Leaf]] = {}

    def tasks(self) -> Tasks[list[Subtree] | NotExact]:
        for program in self.programs:
            self.parts.append(parts := self.workers.parts_for(len(self.programs)))
            for part in range(parts):
                yield partial(walk, program, self.experiment.setting, part, parts)

    def add(self, result: list[Subtree] | NotExact) -> None:
        agent = len(self.agents)
        try:
            if isinstance(result, NotExact):
                raise result
            self.walked.append(result)
            if len(self.walked) == self.parts[agent]:
                self._finish(agent, joined([each for part in self.walked for each in part]))
        except NotExact as cause:
            name = self.programs[agent].name
            advice = "Sample with --episodes instead."
            self.refusal = NotExact(f"no exact score for {name}: {cause}. {advice}")

    def _finish(self, agent: int, leaves: list[Leaf]) -> None:
        program, setting, self.walked = self.programs[agent], self.experiment.setting, []
        self.programs[agent] = program.after_failures(e.failure for e in leaves if e.failure)
        self._refuse_if_none_loads(self.programs)
        self.agents.append(exact_result(program.name, leaves, setting, self._optimum()))
        if self.experiment.keep_rows:
            self.leaves[program.name] = leaves
        self.share = len(self.agents) / len(self.programs)

    def result(self) -> ComparisonData:
        return ComparisonData(
            experiment=self.experiment,
            agents=tuple(self.agents),
            differences=exact_differences(tuple(self.agents)),
            optimum=self._optimum(),
            winnable=None,
            contrasts=(),
            interrupted=len(self.agents) < len(self.programs),
            stopped_by=None,
            command=self.experiment.command(),
            _read_rows=partial(_exact_rows, self.leaves),
        )


def _exact_rows(walks: dict[str, list[Leaf]]) -> Iterator[CsvRow]:
    for name, leaves in walks.items():
        for probability, score, outcome, steps, failure in leaves:
            yield {
                "agent": name,
                "probability": probability,
                "score": int_if_whole(score),
                "outcome": outcome,
                "steps": steps,
                "error": failure.message if failure else None,
            }
