"""`compare`: agents on paired samples of caves, or exactly on all of them."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from bayes.files import check_writable, protecting, write_text
from wumpus.agents.search import check_solvable, known_optimum, solve
from wumpus.agents.search.optimal import check_wumpus_stays
from wumpus.experiments.evaluation.cluster import WorkersLost
from wumpus.experiments.evaluation.exact import Leaf, leaves_of
from wumpus.experiments.evaluation.scheduler import Scheduler
from wumpus.experiments.evaluation.workers import EarlyStop, Workers
from wumpus.experiments.experiment import Experiment
from wumpus.experiments.inspection import inspect
from wumpus.experiments.reports.terminal import ProgressReporter, no_progress
from wumpus.experiments.statistics.result_store import ResultStore, int_if_whole, write_csv
from wumpus.experiments.statistics.results import AgentResult, ComparisonData, CsvRow, SweepData
from wumpus.experiments.statistics.summaries import SampleSummary, exact_differences, exact_result
from wumpus.experiments.statistics.totals import Totals
from wumpus.runner.failures import Failure
from wumpus.runner.source import UnknownAgent
from wumpus.world import Size, WumpusError

USUAL_WALK_SECONDS = 1.0


class ResultOutput:
    """How the results of `compare` and `sweep` are printed and saved.

    The reports are imported on use, since rich and matplotlib are slow to load.
    """

    def save_csv(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """Write a row for each game of each agent as CSV. Only `force` replaces a file."""
        write_csv(self._data.rows(), self._output(path, force))

    def save_summary(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """Write a row for each agent as CSV. Only `force` replaces a file."""
        write_csv(self._data.summary(), self._output(path, force))

    def save_report(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """Write one HTML file with tables, plots and commands. Only `force` replaces a file."""
        from wumpus.experiments.reports.html_report import report

        write_text(self._output(path, force), report(self._data, run_comparison))

    def _output(self, path: str | PathLike[str], force: bool) -> Path:
        with protecting(self._data.experiment.inputs()):
            check_writable(Path(path), overwrite=force)
        return Path(path)

    def __str__(self) -> str:
        from wumpus.experiments.reports.terminal import plain_text

        return plain_text(self._data)

    @property
    def _data(self) -> ComparisonData | SweepData:
        assert isinstance(self, ComparisonData | SweepData)
        return self


class Comparison(ComparisonData, ResultOutput):
    """The result of `compare`. Index it by an agent's name, or print it for the tables.

    Attributes:
        agents: Each agent's averages, mistakes and failures, in the order given.
        differences: Each agent's score minus that of each one named before it.
        optimum: The most that any agent can expect, where that is known.
        winnable: The share of the sampled caves in which the gold can be fetched.
        contrasts: The games in which the agents differ most.
        interrupted: Whether the run ended early. The figures are then those of the finished games.
        stopped_by: The fault that ended it, if it was not Ctrl-C.
        command: The command line that repeats it, if one can.
    """


def fault_notice(result: ComparisonData | SweepData) -> str | None:
    """What to tell the user if a fault ended the run."""
    fault = result.stopped_by
    return fault and f"{fault.rstrip('.')}. The result has only the finished games."


def run_comparison(experiment: Experiment, progress: ProgressReporter = no_progress) -> Comparison:
    """An experiment's result; after Ctrl-C or a fault, that of the part which is finished."""
    workers = Workers(experiment.jobs, experiment.scheduler)
    for size in sizes_to_solve(experiment):
        solve(experiment.setting.believed_rules, size, partial(progress, "Solving"))
    inspections = inspect(experiment)
    result = (_exact if experiment.exact else _sampled)(experiment, workers, progress)
    pairs = zip(result.agents, inspections, strict=False)
    return replace(result, agents=tuple(replace(a, **found._asdict()) for a, found in pairs))


def sizes_to_solve(experiment: Experiment) -> list[Size]:
    """The games that `optimal` needs solved before it plays; an unfit game is refused at once."""
    if any(program.spec == "planner" for program in experiment.programs):
        check_wumpus_stays("planner", experiment.setting.rules)
    if all(program.spec != "optimal" for program in experiment.programs):
        return []
    setting, mapped = experiment.setting, {each.cave.size for each in experiment.sample.maps}
    sizes: Sequence[Size | None] = [*sorted(mapped)] or [setting.cave_size]
    return [check_solvable(setting.believed_rules, size) for size in sizes]


def _sampled(experiment: Experiment, workers: Workers, progress: ProgressReporter) -> Comparison:
    programs, episodes = experiment.programs, experiment.sample
    totals = Totals.empty(len(programs), experiment.setting.stake)
    store = ResultStore([each.name for each in programs], episodes)
    scheduler = Scheduler(programs, episodes, workers)
    with EarlyStop() as stop, closing(scheduler.batches()) as batches:
        for batch in batches:
            _refuse_if_none_loads(experiment, [each.load_failure for each in scheduler.programs])
            if experiment.keep_rows:
                store.add(batch)
            totals = totals.plus(batch)
            progress("Playing", totals.games / len(episodes))
    stop.raise_unless(totals.games)
    sample, optimum = SampleSummary(programs, episodes, totals), _optimum(experiment)
    played = experiment if episodes.maps else replace(experiment, episodes=totals.games)
    return Comparison(
        experiment=experiment,
        agents=tuple(sample.result(agent, optimum) for agent in range(len(programs))),
        differences=sample.differences(),
        optimum=optimum,
        winnable=totals.winnable / totals.games,
        contrasts=sample.contrasts(),
        interrupted=totals.games < len(episodes),
        stopped_by=stop.fault,
        command=played.command(),
        _read_rows=partial(store.rows, totals.games) if experiment.keep_rows else _no_rows,
    )


def _exact(experiment: Experiment, workers: Workers, progress: ProgressReporter) -> Comparison:
    programs = [each.with_files() if workers.cluster else each for each in experiment.programs]
    optimum, began = _optimum(experiment), time.perf_counter()
    agents: list[AgentResult] = []
    kept = {}

    def seconds_to_save() -> float:
        each = (time.perf_counter() - began) / len(agents) if agents else USUAL_WALK_SECONDS
        return each * (len(programs) - len(agents) - 1)

    tasks = (partial(leaves_of, program, experiment.setting) for program in programs)
    load_failures = []
    stop = EarlyStop((WorkersLost, OSError, MemoryError))  # an agent that is not exact is refused
    with stop, closing(workers.results(tasks, seconds_to_save)) as walks:
        for program, leaves in zip(programs, walks, strict=True):
            load_failures.append(
                program.after_failures(each.failure for each in leaves if each.failure).load_failure
            )
            agents.append(exact_result(program.name, leaves, experiment.setting, optimum))
            if experiment.keep_rows:
                kept[program.name] = leaves
            progress("Playing", len(agents) / len(programs))
    stop.raise_unless(agents)
    _refuse_if_none_loads(experiment, load_failures)
    return Comparison(
        experiment=experiment,
        agents=tuple(agents),
        differences=exact_differences(tuple(agents)),
        optimum=optimum,
        winnable=None,
        contrasts=(),
        interrupted=len(agents) < len(programs),
        stopped_by=stop.fault,
        command=experiment.command(),
        _read_rows=partial(_exact_rows, kept) if experiment.keep_rows else _no_rows,
    )


def _optimum(experiment: Experiment) -> float | None:
    """The best expected score over random caves, which says nothing of a folder of maps."""
    setting = experiment.setting
    return None if experiment.maps else known_optimum(setting.rules, setting.cave_size)


def _refuse_if_none_loads(experiment: Experiment, failures: list[Failure | None]) -> None:
    """One file that does not run is a row of errors. If no agent runs, there is no experiment."""
    if all(failures) and (first := failures[0]):
        raise UnknownAgent(f"cannot load {experiment.programs[0].name}: {first.message}")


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


def _no_rows() -> Iterator[CsvRow]:
    raise WumpusError("the rows were not kept: leave keep_rows at True")
