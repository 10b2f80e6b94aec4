"""The `bayes` command. Each subcommand is one function, with its options, its help and its work.

So that `--help` loads no numpy, they reach the library through `bayes`, which imports each name
when it is first used, or import what they need when they run.
"""

from collections.abc import Callable, Sequence

from cyclopts import App, Parameter

from bayes.cli import decide, explain, explore, exports, filtering, info, learning, query
from bayes.cli.running import run, version
from bayes.errors import BayesError

# Each command, with the arguments of the example that ends its help.
COMMANDS: dict[Callable[..., None], str] = {
    explore.explore: "asia -g xray=yes",
    query.query: "burglary Burglary -g JohnCalls=true -g MaryCalls=true",
    explain.explain: "burglary Burglary -g JohnCalls=true",
    decide.decide: "used_piano",
    filtering.filter: "umbrella steps.csv",
    info.info: "burglary Alarm",
    exports.sample: "sprinkler 5000 --seed 1 -o cases.csv",
    learning.fit: '"Cloudy->Rain->WetGrass" cases.csv -o fitted.bif',
    learning.learn: "cases.csv -o learnt.bif",
    learning.score: "sprinkler cases.csv",
    exports.draw: "burglary -g JohnCalls=true -o burglary.svg",
    exports.convert: "asia asia.xdsl",
}

app = App(
    name="bayes",
    help="Explore, query, inspect, sample, learn, draw and convert discrete Bayesian networks.",
    help_epilogue=f"Try: bayes query {COMMANDS[query.query]}",
    help_format="plaintext",
    version=version,
    default_parameter=Parameter(negative=(), show_default=False),
)
for position, (command, example) in enumerate(COMMANDS.items()):
    app.command(
        command, sort_key=position, help_epilogue=f"Try: bayes {command.__name__} {example}"
    )


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code."""
    return run(app, arguments, (BayesError,))
