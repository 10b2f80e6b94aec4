"""`bayes filter`: beliefs over time, from a table with a row for each step."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators

from bayes.cli import inputs
from bayes.cli.options import SAMPLE_COUNT, ForceFlag, JsonFlag, OutputOption, SeedOption
from bayes.cli.reading import CellOptions
from bayes.errors import InvalidQuery


def filter(
    model: str,
    steps: Path,
    /,
    *variables: str,
    smooth: bool = False,
    most_likely: bool = False,
    ahead: Annotated[int | None, Parameter(validator=validators.Number(gte=1))] = None,
    working: bool = False,
    step: Annotated[int | None, Parameter(validator=validators.Number(gte=0))] = None,
    by: str | None = None,
    hidden: tuple[str, ...] = (),
    method: Literal["exact", "particles"] = "exact",
    samples: Annotated[int | None, SAMPLE_COUNT] = None,
    seed: SeedOption = None,
    output: OutputOption = None,
    force: ForceFlag = False,
    json: JsonFlag = False,
    table: CellOptions | None = None,
) -> None:
    """Follow a dynamic network through time: its belief at each step of a table.

    The last column of the answer is ln P(the sequence's evidence up to that row).

    Args:
        model: A dynamic network's .xdsl file, or the example: umbrella.
        steps: A CSV or .xlsx file, with a row for each step. An empty cell is unobserved.
        variables: The variables to ask about; by default, all that some step leaves unobserved.
        smooth: Use the later evidence too.
        most_likely: Give the most likely sequence of states instead.
        ahead: Predict so many steps after the last instead.
        working: Show the arithmetic of each step instead: predict, weigh, normalise.
        step: The one step whose working to show, counted from 0.
        by: The column that tells sequences apart, if there are several.
        hidden: A variable whose column is not evidence. Repeat it for each.
        method: With particles, estimate the beliefs by a particle filter.
        samples: How many particles; by default, 10,000.
        output: A table (.csv) or a plot (.png, .svg or .pdf); for a working, .txt, .html or .tex.
    """
    asked = {
        "--smooth": smooth,
        "--most-likely": most_likely,
        "--ahead": ahead,
        "--working": working,
    }
    if len(chosen := [option for option, given in asked.items() if given]) > 1:
        raise InvalidQuery(f"choose one of {' and '.join(chosen)}")
    if method == "particles" and chosen and not ahead:
        raise InvalidQuery(f"{chosen[0]} is exact; particles can filter, and predict with --ahead")
    if method == "exact" and samples:
        raise InvalidQuery("--samples is for --method particles")
    if step is not None and not working:
        raise InvalidQuery("--step is for --working")
    if working and (by or variables):
        raise InvalidQuery("--working shows one whole sequence; leave out --by and any variables")

    from bayes.cli.filter_results import StepResults

    network = inputs.dynamic_network_named(model)
    targets = inputs.targets(network, variables) or None
    ignored = inputs.targets(network, inputs.names_listed(hidden, network.variables))
    results = StepResults(
        network, steps, by, ignored, (table or CellOptions()).reading(), output, force, json
    )
    if working:
        results.working(step)
    elif most_likely:
        results.most_likely(targets)
    else:
        results.beliefs(targets, smooth, ahead, method=method, samples=samples, seed=seed)
