"""`wumpus compare`, and the flags that it shares with `wumpus sweep`."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from bayes.cli.running import FAILED, INTERRUPTED
from bayes.files import check_writable, protecting
from wumpus.cli.options import USUAL_WORLD, WorldOptions
from wumpus.world import InvalidSetting, WumpusError

if TYPE_CHECKING:
    from wumpus.experiments import Comparison, Sweep
    from wumpus.experiments.experiment import Experiment


@Parameter(name="*", group="Games", negative=())
@dataclass(frozen=True)
class GameOptions:
    """Which games are played, and where.

    Parameters
    ----------
    episodes
        How many random caves each agent plays. The default is 10,000. Where the luck is left in
        by default, it is 5,000 with a user's agent, and 2,000 with --adjust.
    exact
        Work out the true averages over all caves, with no sampling error.
    maps
        Play each map file in this folder once.
    adjust
        Take the luck out of the scores, and find each agent's mistakes. That makes each game
        slower, so it is the default only on 4x4, without --noise or --wander.
    seed
        Chooses the caves, the sensors' noise and the agents' random numbers.
    time_limit
        Seconds that a user's agent may take for one move.
    jobs
        How many processes play; unless given, one for each core where that pays.
    scheduler
        Play on the Dask cluster at this address.
    """

    episodes: int | None = None
    exact: bool = False
    maps: Path | None = None
    adjust: Annotated[bool | None, Parameter(negative="--no-adjust")] = None
    seed: int = 0
    time_limit: float = 2.0
    jobs: int | None = None
    scheduler: str | None = None


@Parameter(name="*", group="Output", negative=())
@dataclass(frozen=True)
class OutputOptions:
    """Where the result goes.

    Parameters
    ----------
    json
        Print one JSON object instead of the tables.
    csv
        Write a row for each game of each agent to this file.
    summary
        Write a row for each agent to this CSV file.
    report
        Write tables, plots and commands to this HTML file.
    force
        Replace files that exist.
    """

    json: bool = False
    csv: Path | None = None
    summary: Path | None = None
    report: Path | None = None
    force: bool = False

    def check(self, experiment: "Experiment") -> None:
        """Refuse, before any game is played, a file that cannot be written or would be lost."""
        paths = [path for path in (self.csv, self.summary, self.report) if path]
        if len({path.resolve() for path in paths}) < len(paths):
            raise InvalidSetting("--csv, --summary and --report each need a file of their own")
        with protecting(experiment.inputs() if paths else ()):
            for path in paths:
                check_writable(path, overwrite=self.force)

    def deliver(self, result: "Comparison | Sweep") -> int:
        """Print a result and write its files; the exit code tells whether it is complete."""
        from wumpus.experiments.comparison import fault_notice

        try:
            if self.json:
                print(json.dumps(result.to_dict(), indent=1))
            else:
                from wumpus.experiments.reports.terminal import show

                show(result)
        finally:  # a reader such as `head` that stops early must not cost the files
            faults = [fault for fault in (fault_notice(result), *self._save(result)) if fault]
            for fault in faults:
                print(f"wumpus: {fault}", file=sys.stderr)
        return FAILED if faults else INTERRUPTED if result.interrupted else 0

    def _save(self, result: "Comparison | Sweep") -> Iterator[str]:
        """Write each file, whatever becomes of the others; yields a message for each failure."""
        savers = result.save_csv, result.save_summary, result.save_report
        for path, save in zip((self.csv, self.summary, self.report), savers, strict=True):
            if path is None:
                continue
            try:
                save(path, force=self.force)
            except OSError as error:
                yield _save_elsewhere(save, path, error)
            except WumpusError as error:  # the report of an exact result plays games of its own
                yield f"cannot write {path}: {error}"


def _save_elsewhere(save: Callable[[Path], None], path: Path, error: OSError) -> str:
    """Rescue an output that could not be written; gives the message that says where it went."""
    from tempfile import gettempdir

    cause = f"cannot write {path}: {error.strerror}" if error.strerror else str(error)
    folders = [] if path.exists() and not path.is_file() else [path.parent]  # not beside a device
    with suppress(OSError):
        folders.append(Path(gettempdir()))
    for folder in folders:
        names = (folder / f"{path.stem}-{number}{path.suffix}" for number in count(2))
        with suppress(OSError):
            save(spare := next(name for name in names if not name.exists()))
            return f"{cause}. It is saved as {spare} instead."
    return cause


USUAL_GAMES, USUAL_OUTPUT = GameOptions(), OutputOptions()


def plan(
    agents: tuple[str, ...], world: WorldOptions, games: GameOptions, output: OutputOptions
) -> "Experiment":
    """The experiment that the flags describe, once its files are known to be writable."""
    from wumpus.classroom.submissions.programs import reading_classes
    from wumpus.experiments.evaluation.pool import collect_infrequently
    from wumpus.experiments.experiment import Experiment

    collect_infrequently()
    given = {
        name: value for name, value in vars(world).items() if value != getattr(USUAL_WORLD, name)
    }
    options: dict[str, Any] = (
        given | {"rules": world.to_rules(), "size": world.to_size()} | vars(games)
    )
    experiment = reading_classes(Experiment(agents, **options, keep_rows=output.csv is not None))
    output.check(experiment)
    return experiment


def compare(
    *agents: Annotated[str, Parameter(name="AGENT")],
    world: WorldOptions = USUAL_WORLD,
    games: GameOptions = USUAL_GAMES,
    output: OutputOptions = USUAL_OUTPUT,
) -> int:
    """Play agents in the same caves, and compare their scores.

    Parameters
    ----------
    agents
        A built-in agent's name, FILE.py:CLASS, or a folder of agents' files.
    """
    from wumpus.experiments.comparison import run_comparison
    from wumpus.experiments.reports.terminal import progress_bar

    experiment = plan(agents, world, games, output)
    with progress_bar() as progress:
        result = run_comparison(experiment, progress)
    return output.deliver(result)
