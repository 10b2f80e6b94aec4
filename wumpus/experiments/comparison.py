"""`compare`: agents on paired samples of caves, or exactly on all of them."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import takewhile
from os import PathLike
from pathlib import Path
from typing import Any

from bayes.files import check_writable, protecting, write_text
from wumpus.agents.search import check_solvable, solve
from wumpus.agents.search.optimal import check_wumpus_stays
from wumpus.experiments.evaluation.pool import Tasks
from wumpus.experiments.evaluation.workers import EarlyStop, Workers
from wumpus.experiments.experiment import Experiment
from wumpus.experiments.inspection import Inspection, inspect
from wumpus.experiments.reports.terminal import ProgressReporter, no_progress
from wumpus.experiments.runs import ExactRun, Run, SampledRun
from wumpus.experiments.statistics.result_store import write_csv
from wumpus.experiments.statistics.results import ComparisonData, SweepData
from wumpus.world import Size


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
    results, _ = run_comparisons([experiment], progress)
    return results[0]


def run_comparisons(
    experiments: Sequence[Experiment], progress: ProgressReporter
) -> tuple[dict[int, Comparison], str | None]:
    """Run experiments on the same agents side by side, until all end or one is stopped.

    Gives the results that have any games, by their experiments' numbers, and any fault.
    """
    first = experiments[0]
    workers = Workers(first.jobs, first.scheduler)
    runs = [(ExactRun if first.exact else SampledRun)(each, workers) for each in experiments]
    streams = [_tasks(run, sizes_to_solve(run.experiment), progress) for run in runs]
    inspections, finished = inspect(first), 0
    is_long = any(run.is_long for run in runs)
    with EarlyStop() as stop, closing(workers.interleaved(streams, is_long)) as results:
        for number, result in results:
            if not runs[number].refusal:
                runs[number].add(result)
            # A refusal waits for the runs before it, so that the result does not depend on --jobs.
            while finished < len(runs):
                if refusal := runs[finished].refusal:
                    del runs[finished:]
                    raise refusal
                if runs[finished].share < 1:
                    break
                finished += 1
            progress("Playing", sum(run.share for run in runs) / len(runs))
    kept = {number: run for number, run in enumerate(runs) if run.share and not run.refusal}
    stop.raise_unless(kept)
    return {n: _result(run, inspections, stop.fault) for n, run in kept.items()}, stop.fault


def _tasks(run: Run, sizes: list[Size], progress: ProgressReporter) -> Tasks[Any]:
    """A run's tasks, once `optimal` has solved these sizes; no more after a refusal."""
    for size in sizes:
        solve(run.experiment.setting.believed_rules, size, partial(progress, "Solving"))
    yield from takewhile(lambda _: not run.refusal, run.tasks())


def _result(run: Run, inspections: list[Inspection], fault: str | None) -> Comparison:
    data = run.result()
    pairs = zip(data.agents, inspections, strict=False)
    agents = tuple(replace(agent, **found._asdict()) for agent, found in pairs)
    stopped_by = fault if data.interrupted else None
    return Comparison(**vars(replace(data, agents=agents, stopped_by=stopped_by)))


def sizes_to_solve(experiment: Experiment) -> list[Size]:
    """The games that `optimal` needs solved before it plays; an unfit game is refused at once."""
    if any(program.spec == "planner" for program in experiment.programs):
        check_wumpus_stays("planner", experiment.setting.rules)
    if all(program.spec != "optimal" for program in experiment.programs):
        return []
    setting, mapped = experiment.setting, {each.cave.size for each in experiment.sample.maps}
    sizes: Sequence[Size | None] = [*sorted(mapped)] or [setting.cave_size]
    return [check_solvable(setting.believed_rules, size) for size in sizes]
