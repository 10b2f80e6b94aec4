"""The `wumpus` command. Each subcommand imports what it needs only when it runs."""

import gc
from collections.abc import Callable, Sequence

from cyclopts import App

from bayes.cli.running import run, version
from bayes.errors import BayesError
from wumpus.cli import compare, exercises, grade, play, probabilities, sandbox, sweep
from wumpus.cli.interrupts import ignore_repeated_interrupts
from wumpus.world import WumpusError

# Each command, with the example that ends its help.
COMMANDS: dict[Callable[..., object], str] = {
    play.play: "--versus logical",
    sandbox.sandbox: "--exercise",
    probabilities.probabilities: "1,1 1,2:breeze 2,1:breeze",
    compare.compare: "logical probabilistic",
    sweep.sweep: "logical probabilistic --vary pit-prior",
    exercises.exercises: "-o week5.html",
    grade.grade: "--assignment pits --handout",
}

app = App(
    name="wumpus",
    help="Reasoning under uncertainty in the wumpus world.",
    help_epilogue="Try: wumpus play, or wumpus compare logical probabilistic",
    help_format="plaintext",
    version=version,
)
for position, (command, example) in enumerate(COMMANDS.items()):
    app.command(
        command, sort_key=position, help_epilogue=f"Try: wumpus {command.__name__} {example}"
    )


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code."""
    ignore_repeated_interrupts()
    gc.set_threshold(20_000)  # at the usual 700, collecting takes a tenth of the start-up
    return run(app, arguments, (WumpusError, BayesError))
