"""The same comparison at several values of one parameter."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from bayes.errors import did_you_mean
from wumpus.experiments.comparison import ResultOutput, run_comparisons
from wumpus.experiments.experiment import Experiment
from wumpus.experiments.reports.terminal import ProgressReporter, no_progress
from wumpus.experiments.statistics.results import SweepData
from wumpus.world import InvalidSetting

MOST_VALUES = 1000
USUAL_VALUES: dict[str, Sequence[Any]] = {
    "pit_prior": (0.05, 0.1, 0.15, 0.2, 0.3, 0.4),
    "size": ((3, 3), (4, 4), (5, 5), (6, 6)),
    "death_penalty": (0, 100, 250, 500, 1000, 2000),
    "assumed_prior": (0.02, 0.05, 0.1, 0.2, 0.4, 0.6),
    "noise": (0, 0.02, 0.05, 0.1, 0.2),
    "wander": (0, 0.01, 0.03, 0.1, 0.3, 1),
}


class Sweep(SweepData, ResultOutput):
    """The result of `sweep`. Print it for the tables.

    Attributes:
        parameter: The option that was varied.
        values: Its values; a size is given as text, such as "4x4".
        comparisons: The figures at each value, as `compare` gives them.
        interrupted: Whether the run ended early, as in a comparison; `stopped_by` gives any fault.
    """


def run_sweep(
    experiment: Experiment,
    parameter: str,
    values: Iterable[Any] | None,
    progress: ProgressReporter = no_progress,
) -> Sweep:
    """A sweep's result; after Ctrl-C or a fault, that of the part which is finished."""
    parameter = swept_parameter(parameter)
    values = list(USUAL_VALUES[parameter] if values is None else values)
    if not 1 <= len(values) <= MOST_VALUES:
        raise InvalidSetting(f"a sweep takes 1 to {MOST_VALUES:,} values, not {len(values):,}")
    if getattr(experiment, parameter) is not None:
        raise InvalidSetting(f"the {parameter.replace('_', ' ')} is both fixed and varied")
    if experiment.maps is not None and parameter == "pit_prior":
        raise InvalidSetting("maps have pits of their own; vary the assumed prior instead")
    points = _alike([replace(experiment, **{parameter: value}) for value in values])
    results, fault = run_comparisons(points, progress)
    labels = tuple("{}x{}".format(*value) if parameter == "size" else value for value in values)
    vary = f"{parameter.replace('_', '-')}={','.join(map(str, labels))}"
    command = replace(experiment, episodes=points[0].episodes).command("sweep", "--vary", vary)
    done, comparisons = tuple(labels[number] for number in results), tuple(results.values())
    interrupted = len(results) < len(points) or any(each.interrupted for each in comparisons)
    return Sweep(experiment, parameter, done, comparisons, interrupted, fault, command)


def _alike(points: list[Experiment]) -> list[Experiment]:
    """Every value gets the same games, and is adjusted only if all of them are."""
    if points[0].exact or points[0].maps is not None:
        return points
    if len({point.adjusted for point in points}) > 1:
        points = [replace(point, adjust=False) for point in points]
    episodes = min(len(point.sample) for point in points)
    return [replace(point, episodes=episodes) for point in points]


def swept_parameter(name: str) -> str:
    """The option of `compare` that a name such as "pit-prior" means."""
    if (parameter := name.strip().lower().replace("-", "_")) not in USUAL_VALUES:
        choices = [each.replace("_", "-") for each in USUAL_VALUES]
        raise InvalidSetting(f"cannot vary {name!r}. {did_you_mean(name, choices)}")
    return parameter
