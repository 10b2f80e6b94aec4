"""`wumpus.compare` and `wumpus.sweep`: experiments on any agents, a class's work included."""

import warnings
from collections.abc import Iterable, Sequence
from os import PathLike
from typing import TypedDict, Unpack

from bayes.errors import did_you_mean
from wumpus.classroom.submissions.programs import reading_classes
from wumpus.experiments.comparison import Comparison, fault_notice, run_comparison
from wumpus.experiments.experiment import Experiment
from wumpus.experiments.sweeps import Sweep, run_sweep
from wumpus.runner.programs import AgentSpec
from wumpus.world import Rules, Size


class Options(TypedDict, total=False):
    """The keyword arguments of `compare` and `sweep`. `Experiment` has their defaults."""

    episodes: int | None
    exact: bool
    maps: str | PathLike[str] | None
    adjust: bool | None
    seed: int
    rules: Rules | str
    size: Size | None
    pit_prior: float | None
    noise: float | None
    wander: float | None
    death_penalty: int | None
    assumed_prior: float | None
    time_limit: float
    jobs: int | None
    scheduler: str | None
    keep_rows: bool


def compare(agents: Sequence[AgentSpec], **options: Unpack[Options]) -> Comparison:
    """Play the agents in the same caves, and compare their scores.

    Args:
        agents: Each is a name in `AGENTS`, a class, "FILE.py:CLASS", a pattern of files, or a
            folder or an archive of students' work.
        episodes: How many random caves each agent plays. The default is 10,000. Where the luck is
            left in by default, it is 5,000 with a user's agent, and 2,000 with `adjust=True`.
        exact: Instead, work out the true averages over all caves.
        maps: Instead, play each map file in this folder once.
        adjust: Take the luck out of the scores, and find mistakes. That makes each game slower,
            so it is the default only on 4x4, without `noise` or `wander`.
        seed: Chooses the caves and all else that is random, for agents too; by default, 0.
        rules: "aima" (the default), "uci", "wsu", or a `Rules`.
        size: The caves' width and height. Like the next four, it overrides the rules.
        pit_prior: The probability of a pit on each square.
        noise: The probability that a breeze or a stench is misread.
        wander: The probability that the wumpus moves after each action.
        death_penalty: The points lost by dying.
        assumed_prior: The pit prior that the agents are told; by default, the true one.
        time_limit: The seconds that a user's agent may take for one move; by default, 2.
        jobs: How many processes play; by default, one for each core where that saves time.
        scheduler: The address of a Dask cluster to play on.
        keep_rows: Whether to keep every game for `rows` and `save_csv`, as is the default.

    After Ctrl-C the result holds the finished games, and has `interrupted` set.

    >>> result = compare(["logical", "safest"], size=(3, 3), exact=True)
    >>> result["logical"].death_rate, round(result.difference("logical", "safest").score)
    (0.0, 191)
    """
    result = run_comparison(_experiment(agents, options))
    _warn_of_fault(result)
    return result


def sweep(
    agents: Sequence[AgentSpec],
    parameter: str,
    values: Iterable[float | Size] | None = None,
    **options: Unpack[Options],
) -> Sweep:
    """`compare` at each value of one of its options, with the same seeds throughout.

    Args:
        agents: As in `compare`, whose other options apply too.
        parameter: "pit_prior", "size", "death_penalty", "assumed_prior", "noise" or "wander".
        values: Its values; by default, a usual range.

    >>> result = sweep(["logical"], "pit_prior", [0, 1], size=(2, 2), exact=True)
    >>> [(row["pit_prior"], row["win_rate"] > 0) for row in result.summary()]
    [(0, True), (1, False)]
    """
    result = run_sweep(_experiment(agents, options), parameter, values)
    _warn_of_fault(result)
    return result


def _experiment(agents: Sequence[AgentSpec], options: Options) -> Experiment:
    for name in options:
        if name not in Options.__annotations__:
            raise TypeError(f"no option {name!r}. {did_you_mean(name, Options.__annotations__)}")
    return reading_classes(Experiment(agents, **options))


def _warn_of_fault(result: Comparison | Sweep) -> None:
    """A program that reads only the figures must not take a part for the whole."""
    if notice := fault_notice(result):
        warnings.warn(notice, stacklevel=3)
