"""`bayes fit`, `bayes learn` and `bayes score`: the commands that count a table's cases."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter, validators

import bayes
from bayes.arguments import LearningMethod, ScoreName
from bayes.cli import info, inputs
from bayes.cli.options import FileArgument, ForceFlag, JsonFlag, OutputOption, SeedOption
from bayes.cli.output import CommandOutput, check_network_output, progress, save_network
from bayes.cli.reading import CaseOptions, TableOptions, is_count, lists_by_name
from bayes.documents import aligned
from bayes.errors import listing

if TYPE_CHECKING:
    from bayes import FittedNetwork, LearntNetwork
    from bayes.learning.structures import Structure


def fit(
    structure: str,
    cases: Path,
    /,
    *,
    smoothing: Annotated[float | None, Parameter(validator=validators.Number(gte=0))] = None,
    confidence: Annotated[float, Parameter(validator=validators.Number(gte=0))] = 0.0,
    hidden: Sequence[str] = (),
    skip_unknown: bool = False,
    table: TableOptions = TableOptions(),
    restarts: Annotated[int | None, Parameter(validator=validators.Number(gte=1))] = None,
    seed: SeedOption = 0,
    output: OutputOption = None,
    force: ForceFlag = False,
    json: JsonFlag = False,
) -> None:
    """Learn a network's tables from a table of cases, by EM if cells are empty.

    Args:
        structure: A network file, an example, or arrows in quotes, such as "A->B, A->C".
            "A->*" points to every other column, which is naive Bayes. A table with the columns
            from and to will do too.
        cases: A CSV or .xlsx file with a column for each variable.
        smoothing: A pseudo-count added to every cell of every table; 1 is Laplace's rule.
            By default, the network's own if it was learnt with one, and otherwise 0.
        confidence: Treat each row of the network's own tables as this many cases already seen.
        hidden: A variable that has no column; with arrows, NAME=a,b or NAME=3 gives its states.
            Repeat it for each.
        skip_unknown: Take a cell that is none of its variable's states as empty.
        restarts: From how many random starts EM learns a hidden variable; by default, 32.
        output: Save the network to this file, instead of showing its tables.
    """
    if output:
        check_network_output(output, force=force)
    arrows = _structure_named(structure)
    with progress("Fitting") as advance:
        fitted = bayes.fit(
            arrows,
            cases,
            smoothing=smoothing,
            confidence=confidence,
            hidden=_hidden_variables(hidden),
            unknown="skip" if skip_unknown else "raise",
            restarts=restarts,
            seed=seed,
            progress=advance,
            **table.reading(),
        )
    lines = [fitted.summary()]
    if output:
        save_network(fitted, output)
    else:
        for name in fitted.variables:
            lines += info.table_lines(fitted, name)
    CommandOutput(lines, _fit_data(fitted)).show(json)


def _structure_named(text: str) -> Structure:
    """An example, or whatever else the library reads as a structure: arrows or a file."""
    from bayes.learning.structures import network_in

    if text.isidentifier() and not Path(text).is_file():
        return inputs.network_named(text)
    return network_in(text) or text


def _hidden_variables(texts: Iterable[str]) -> dict[str, Any]:
    """The option --hidden: for each name, a number of states, the states, or neither."""
    from bayes.model import typed_states

    return {
        name: int(states[0]) if is_count(states) else typed_states(states) if states else None
        for name, states in lists_by_name(texts).items()
    }


def _fit_data(fitted: FittedNetwork) -> dict[str, object]:
    """The report and the tables, for JSON."""
    return {
        "cases": fitted.cases,
        "empty_cells": fitted.empty_cells,
        "log_likelihood": fitted.log_likelihoods[-1],
        "converged": fitted.converged,
        "starts": fitted.starts,
        "notes": fitted.notes,
        "unseen_rows": dict(fitted.unseen_rows),
        "variables": info.tables(fitted, fitted.variables),
    }


def learn(
    cases: Path,
    /,
    *,
    method: LearningMethod = "boss",
    score: ScoreName | None = None,
    require: Sequence[str] = (),
    forbid: Sequence[str] = (),
    allow: Sequence[str] = (),
    tier: Sequence[str] = (),
    start: str | None = None,
    max_parents: Annotated[int | None, Parameter(validator=validators.Number(gte=0))] = None,
    column: Sequence[str] = (),
    without: Sequence[str] = (),
    target: str | None = None,
    equivalent_sample_size: float | None = None,
    significance: float | None = None,
    smoothing: float | None = None,
    bootstrap: int = 0,
    average: float | None = None,
    jobs: int | None = None,
    compare: str | None = None,
    table: TableOptions = TableOptions(),
    seed: SeedOption = 0,
    output: OutputOption = None,
    force: ForceFlag = False,
    json: JsonFlag = False,
) -> None:
    """Learn a network's arrows and tables from a table of cases.

    Args:
        cases: A CSV or .xlsx file with a column for each variable.
        method: The first three search by a score, pc tests independences, and the last two find
            trees. By default, boss.
        score: What a search maximises; by default, bic.
        require: An arrow that the network must have, in quotes: "A->B". Repeat it for each.
        forbid: An arrow that it must not have; "*->A" is every arrow into A. Repeat it for each.
        allow: An arrow that it may have; it then has no others. Repeat it for each, or give a file.
        tier: Variables with commas between, as in age,sex. Repeat it for each tier, the earliest
            first: no arrow runs to an earlier tier. "*" stands for all the other variables.
        start: A network file, an example, or arrows, from which a search by score sets out.
        max_parents: The most parents that a variable may have.
        column: A column to use; by default, all but ids and free text. Repeat it for each.
            A name that has a comma goes in double quotes.
        without: A column to leave out. Repeat it for each.
        target: The variable to be predicted, for the method tan.
        equivalent_sample_size: The weight of the prior in the score bdeu; by default, 1.
        significance: The level of the tests in the method pc; by default, 0.01.
        smoothing: A pseudo-count added to every cell of every table; by default, one to each row.
        bootstrap: Show how sure each arrow is, from this many resamples; 100 is usual.
        average: Give the averaged network, of the edges that over this share of resamples have.
        jobs: The processes for the bootstrap; by default, one for each core.
        compare: A network file, an example, or arrows, to list the differences from.
        output: Save the network to this file.
    """
    truth = _structure_named(compare) if compare else None
    if output:
        check_network_output(output, force=force)
    with progress("Learning") as advance:
        network = bayes.learn(
            cases,
            method=method,
            score=score,
            required=_arrows(require),
            forbidden=_arrows(forbid),
            allowed=_arrows(allow) if allow else None,
            tiers=_name_lists(tier),
            start=None if start is None else _structure_named(start),
            max_parents=max_parents,
            columns=column or None,
            without=without,
            target=target,
            equivalent_sample_size=equivalent_sample_size,
            significance=significance,
            smoothing=smoothing,
            bootstrap=bootstrap,
            average=average,
            jobs=jobs,
            seed=seed,
            progress=advance,
            **table.reading(),
        )
    lines = [*_arrow_lines(network), network.summary()]
    data = _fit_data(network) | {
        "arrows": network.arrows,
        "undirected": network.undirected,
        "strengths": [
            {"parent": parent, "child": child, **strength._asdict()}
            for (parent, child), strength in network.strengths.items()
        ],
    }
    if output:
        save_network(network, output)
    if truth is not None:
        difference, name = (
            bayes.structural_difference(network, truth),
            getattr(truth, "name", compare),
        )
        data["structural_distance"] = difference.distance
        data["structural_difference"] = difference._asdict()
        lines.append(f"structural distance to {name}: {difference.distance:,}")
        lines += [f"  {line}" for line in difference.lines("this network", str(name))]
    CommandOutput(lines, data).show(json)


def _arrow_lines(network: LearntNetwork) -> Iterator[str]:
    """Each arrow, with its strength if there is one; then any strong edge that is not there."""
    undirected, strengths = set(network.undirected), network.strengths
    rows = [[a, "--" if (a, b) in undirected else "->", b] for a, b in network.arrows]
    if strengths and rows:
        shares = [[f"{share:.0%}" for share in strengths[arrow]] for arrow in network.arrows]
        rows = [["", "", "", "strength", "direction"], *map(list.__add__, rows, shares)]
    yield from aligned(rows)
    for (a, b), (strength, _) in strengths.items():
        is_joined = a in network.parents[b] or b in network.parents[a]
        if a < b and strength > 0.5 and not is_joined:
            yield f"not in the network, but in {strength:.0%} of resamples: {a} - {b}"


def _arrows(texts: Iterable[str]) -> list[tuple[str, str]]:
    """The arrows in some options, such as "A->B" and "*->A"."""
    from bayes.learning.structures import arrows_in

    return [arrow for text in texts for arrow in arrows_in(_structure_named(text))]


def _name_lists(texts: Iterable[str]) -> list[list[str]]:
    """Each --tier: names between commas."""
    from bayes.learning.structures import names_between_commas

    return list(map(names_between_commas, texts))


def score(
    file: FileArgument,
    cases: Path,
    /,
    *,
    skip_unknown: bool = False,
    arrows: bool = False,
    table: CaseOptions = CaseOptions(),
    json: JsonFlag = False,
) -> None:
    """Show how well a network predicts some cases: their log-likelihood, BIC and AIC.

    Args:
        cases: A CSV or .xlsx file, best of cases that the network was not learnt from.
        skip_unknown: Take a cell that is none of its variable's states as empty.
        arrows: Also show how much BIC would fall without each arrow.
    """
    network = inputs.network_named(file)
    with progress("Scoring"):
        found = network.score(cases, unknown="skip" if skip_unknown else "raise", **table.reading())
    logs = {name: getattr(found, name) for name in ("log_likelihood", "per_case", "bic", "aic")}
    # JSON has no minus infinity, so null stands for it.
    finite = {name: value if isfinite(value) else None for name, value in logs.items()}
    lines, data = [repr(found)], found._asdict() | finite
    if arrows:
        gains = network.arrow_contributions(cases, **table.reading()).items()
        rows = [[parent, "->", child, f"{gain:+,.1f}"] for (parent, child), gain in gains]
        lines += ["Each arrow's contribution to BIC", *aligned(rows, "lllr")]
        if left_out := [f"{a} -> {b}" for a, b in network.arrows if (a, b) not in dict(gains)]:
            lines.append(f"No case observes all that these need: {listing(left_out)}")
        data["arrows"] = [{"parent": a, "child": b, "contribution": gain} for (a, b), gain in gains]
    CommandOutput(lines, data).show(json)
