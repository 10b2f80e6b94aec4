"""A run in a terminal: its progress, and then its results."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from shutil import get_terminal_size

from bayes.documents import Block, as_text
from wumpus.experiments.reports import notes, wording
from wumpus.experiments.reports.verdict import verdict
from wumpus.experiments.statistics.results import ComparisonData, SweepData

ProgressReporter = Callable[[str, float], object]  # takes the activity, and the share done


def no_progress(activity: str, share: float) -> None:
    """Report nothing."""


@contextmanager
def progress_bar() -> Iterator[ProgressReporter]:
    """A bar on standard error, if that is a terminal, which vanishes at the end."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    # It has no thread to refresh it, since a process with threads cannot fork its workers.
    console = Console(stderr=True)
    with Bar(console=console, auto_refresh=False, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Playing", total=1)

        def report(activity: str, share: float) -> None:
            moved = int(100 * share) != int(bar.tasks[0].percentage)
            bar.update(task, description=activity, completed=share, refresh=moved)

        yield report


def show(result: ComparisonData | SweepData) -> None:
    """Print a result on standard output. A file or a pipe has no edge to wrap at."""
    print(plain_text(result, get_terminal_size().columns if sys.stdout.isatty() else None))


def plain_text(result: ComparisonData | SweepData, width: int | None = None) -> str:
    """A result's tables, and what they show."""
    blocks = [verdict(result), wording.headline(result), *_blocks(result)]
    return as_text(blocks, spaced=True, width=width)


def _blocks(result: ComparisonData | SweepData) -> Iterator[Block]:
    if isinstance(result, SweepData):
        yield from wording.sweep_tables(result)
    else:
        result = wording.by_student(result)
        yield wording.score_table(result)
        yield "\n".join(wording.verdicts(result))
        if not wording.is_class(result):
            yield wording.outcome_table(result)
    yield "\n".join(wording.remarks(result))
    yield from notes.agent_notes(result)
    if isinstance(result, ComparisonData) and not wording.is_class(result):
        yield notes.mistakes_introduction(result)
        yield from notes.mistake_notes(result)
