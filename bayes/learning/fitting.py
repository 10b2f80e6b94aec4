"""Fitting a network's tables to cases."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from math import inf
from numbers import Real
from typing import Literal, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from bayes.arguments import Names, OnProgress, Seed, check_whole, names_in, no_progress
from bayes.data.dataset import Dataset, EncodedCases, Reading, UnknownCell
from bayes.data.evidence_rows import UNOBSERVED
from bayes.errors import DataError, InvalidNetwork, InvalidQuery, did_you_mean, listing
from bayes.learning.counts import Counts
from bayes.learning.em import (
    EmRun,
    EStep,
    best_run,
    expectation_maximisation,
    split_and_merge,
    starting_networks,
)
from bayes.learning.report import FitReport
from bayes.learning.structures import (
    FORMS,
    OTHERS,
    ParentNames,
    Structure,
    network_in,
    parents_in,
    uniform_network,
    with_others,
)
from bayes.model import NetworkData, Node, State, Table, Variable, Variables
from bayes.model.decision_network_data import DecisionNetworkData
from bayes.model.metadata import FrozenDict
from bayes.model.network_data import nodes_with
from bayes.model.structure_notes import with_hidden
from bayes.model.unseen_rows import unseen_rows, with_unseen
from bayes.sampling.draws import generator

MOST_PSEUDO_COUNTS = 1e15
PSEUDO_COUNTS = "pseudo_counts"  # the property in which a network keeps its smoothing, in files too
TOO_SMALL = "The weights are too small to be numbers of cases"
NEVER_TOGETHER = "No case observes all the variables of these tables, so they may be arbitrary"
RECORDED = re.compile(r"([0-9]+(?:\.[0-9]+)?(?:e[+-][0-9]+)?) per (entry|row)")

Hidden: TypeAlias = Names | Mapping[str, int | Iterable[State]]
"""The variables that are never observed; without a network, mapped to their states or a count."""

OnUnknown: TypeAlias = Literal["raise", "skip"]
"""What to do with a cell that is none of its variable's states."""

WeightsT = TypeVar("WeightsT", Table, Table | None)

Reader: TypeAlias = Callable[[Collection[str] | None], Dataset]
"""Reads the cases, given the variables to expect."""


class Smoothing(NamedTuple):
    """A pseudo-count for each entry of a table, or for each row to share evenly."""

    cases: float
    per: str = "entry"

    @classmethod
    def of(cls, network: NetworkData) -> Self:
        """The smoothing with which a network was fitted."""
        found = RECORDED.fullmatch(network.metadata.properties.get(PSEUDO_COUNTS, ""))
        return cls(min(float(found[1]), MOST_PSEUDO_COUNTS), found[2]) if found else cls(0)

    def per_entry(self, variable: Variable) -> float:
        """The pseudo-count for each entry of a variable's table."""
        return self.cases / variable.size if self.per == "row" else self.cases

    def record(self, network: NetworkData) -> None:
        """Note this smoothing among a newly fitted network's properties."""
        properties = {**network.metadata.properties, PSEUDO_COUNTS: f"{self.cases} per {self.per}"}
        if not self.cases:
            del properties[PSEUDO_COUNTS]
        network.metadata = network.metadata._replace(properties=FrozenDict(properties))


class FitOptions(NamedTuple):
    """The options of `bayes.fit`, which describes them."""

    smoothing: float | None = None
    confidence: float = 0.0
    hidden: Hidden = ()
    restarts: int | None = None
    max_iterations: int = 500
    seed: Seed = 0
    progress: OnProgress | None = None
    unknown: OnUnknown = "raise"

    def check(self) -> None:
        """Refuse a value that is out of range."""
        smoothing = 0 if self.smoothing is None else self.smoothing
        for name, number in {"smoothing": smoothing, "confidence": self.confidence}.items():
            if not isinstance(number, (float, Real)) or not 0 <= number < inf:
                raise InvalidQuery(f"{name} is a pseudo-count, 0 or more, not {number!r}")
            check_pseudo_count(name, number)
        check_whole("max_iterations", self.max_iterations or 0, 1)
        check_whole("restarts", self.restarts, 1)


class FitKeywords(Reading, total=False):
    """Every keyword argument of `bayes.fit`, for type checkers."""

    smoothing: float | None
    confidence: float
    hidden: Hidden
    restarts: int | None
    max_iterations: int
    seed: Seed
    progress: OnProgress | None
    unknown: OnUnknown


def check_pseudo_count(name: str, number: float) -> None:
    """Refuse a prior beside which the cases would be lost in rounding."""
    if number > MOST_PSEUDO_COUNTS:
        raise InvalidQuery(f"{name} is at most {MOST_PSEUDO_COUNTS:g}, not {number!r}")


def fit_parameters(
    structure: Structure, read: Reader, options: FitOptions
) -> tuple[NetworkData, FitReport]:
    """The fitted network and a report of the fit."""
    options.check()
    hidden = names_in(options.hidden)
    if isinstance(structure, DecisionNetworkData):
        raise InvalidNetwork("only a Bayesian network can be fitted, not a decision network")
    if given := network_in(structure):
        data = read(given.variables)
        data.refuse_other_states(given.variables)
        _check_columns(data, given.variables, hidden)
        given = _with_means(given, data)
    else:
        given, data = _from_arrows(parents_in(structure), read, options.hidden)
    for name in hidden:
        given.variables[name]  # refuses a misspelt name
    encoded, skipped = encode_cases(data, given.variables, options.unknown, hidden)
    is_inherited = options.smoothing is None and not options.confidence
    smoothing = Smoothing.of(given) if is_inherited else Smoothing(options.smoothing or 0)
    scaled, notes = counts_for_weights(encoded.weights)
    if is_inherited and smoothing.cases:  # as when the network was learnt
        encoded = encoded._replace(weights=scaled)
    elif notes:
        has_prior = smoothing.cases or options.confidence
        notes = [f"{TOO_SMALL}, so the pseudo-counts may outweigh them"] if has_prior else []
    network, report = fit_encoded(given, encoded, data.place, smoothing, options)
    report.notes = (*report.notes, *data.notes, *skipped, *notes)
    return network, report


def encode_cases(
    data: Dataset, variables: Variables, unknown: OnUnknown, hidden: Collection[str] = ()
) -> tuple[EncodedCases, list[str]]:
    """The cases as states' positions, and a note of any cells that were skipped as unknown."""
    if unknown not in ("raise", "skip"):
        raise InvalidQuery(f"unknown is 'raise' or 'skip', not {unknown!r}")
    try:
        encoded = data.encode(variables, hidden, strict=unknown == "raise")
    except UnknownCell as error:
        advice = "To leave such cells out, use unknown='skip', or --skip-unknown"
        raise UnknownCell(f"{error} {advice}") from None
    note = f"Rows in which an unknown state counts as empty: {len(encoded.faults):,}"
    return encoded, [note] if encoded.faults else []


def _with_means(network: NetworkData, data: Dataset) -> NetworkData:
    """The network with intervals that know the means of these cases."""
    binned = [
        Node.from_array(
            *data.with_means(variable), network.parents[name], network.factors[name].table
        )
        for name, variable in network.variables.items()
        if variable.intervals
    ]
    return (
        NetworkData(nodes_with(network, binned), network.name, network.metadata)
        if binned
        else network
    )


def counts_for_weights(weights: WeightsT) -> tuple[WeightsT, list[str]]:
    """Weights that are only shares, scaled up to numbers of cases; and a note of that.

    Weights are shares if they sum to less than their effective sample size, (Σ w)² / Σ w². Whole
    numbers never do, and neither do weights whose mean is 1.
    """
    if weights is None or not weights.any():
        return weights, []
    relative = weights / weights.max()  # the squares of tiny weights would underflow
    scaled = relative * (relative.sum() / (relative @ relative))
    if scaled.sum() <= weights.sum() * (1 + 1e-9):
        return weights, []
    note = (
        f"{TOO_SMALL}, so they are scaled to sum to {scaled.sum():,.1f}."
        " If they stand for more cases, scale them to sum to that number"
    )
    return scaled, [note]


def fit_encoded(
    given: NetworkData,
    encoded: EncodedCases,
    place: Callable[[int], str],
    smoothing: Smoothing,
    options: FitOptions,
    expectation: EStep | None = None,
) -> tuple[NetworkData, FitReport]:
    """As `fit_parameters`, for cases that are already encoded with the network's variables.

    Cases that are not independent, such as the steps of a sequence, bring an E step of their own.
    """
    cases, weights, rng = encoded.codes, encoded.weights, generator(options.seed)
    pseudo_counts = {
        name: smoothing.per_entry(variable) + options.confidence * given.factors[name].table
        for name, variable in given.variables.items()
    }
    expectation = expectation or EStep(given, cases, weights, place)
    starts = [given]
    if not expectation.is_complete:
        starts = starting_networks(given, cases, weights, options.restarts, rng)

    def best_of(networks: list[NetworkData]) -> EmRun:
        guesses = (expectation.expected_counts(network)[0] for network in networks)
        rounds = [expectation_maximisation(given, g, expectation, pseudo_counts) for g in guesses]
        progress = options.progress or no_progress
        return best_run(list(map(EmRun, rounds)), options.max_iterations, progress)

    run = best_of(starts)
    hidden = [name for name in names_in(options.hidden) if given.variables[name].size > 2]
    while hidden and len(starts) > 1:  # go on from near the best, for as long as that helps
        choices = [hidden[at % len(hidden)] for at in range(len(starts) // 2)]
        previous = run
        run = best_of([split_and_merge(given, run.last.counts, name, rng) for name in choices])
        run = max(previous, run, key=lambda candidate: candidate.last.score)
        if run.last.score < previous.last.score + 1:
            break

    unseen = {name: int((n.sum(axis=-1) == 0).sum()) for name, n in run.last.counts.items()}
    empty = cases.T == UNOBSERVED
    is_blank = empty.all(axis=0)  # a row in which nothing is observed is no case
    blank_rows = int(is_blank.sum())
    apart = _never_together(given, empty) if empty.any() else []
    tables = listing([f"P({name} | {', '.join(given.parents[name])})" for name in apart])
    report = FitReport(
        cases=len(cases) - blank_rows if weights is None else float(weights[~is_blank].sum()),
        empty_cells=int(np.count_nonzero(empty)) - blank_rows * len(empty),
        log_likelihoods=tuple(run.log_likelihoods),
        converged=run.converged,
        unseen_rows={name: rows for name, rows in unseen.items() if rows},
        starts=len(starts),
        notes=(f"{NEVER_TOGETHER}: {tables}",) if apart else (),
    )
    never = [name for name, gaps in zip(given.variables, empty, strict=True) if gaps.all()]
    run.last.network.metadata = with_hidden(run.last.network, never)
    rows = _rows_without_cases(run.last.counts, weights, apart)
    if options.confidence:  # the prior fills a row with what was known, if anything was
        rows = {name: rows[name] & unseen_rows(given, name) for name in rows}
    run.last.network.metadata = with_unseen(run.last.network, rows)
    smoothing.record(run.last.network)
    return run.last.network, report


def _rows_without_cases(
    counts: Counts, weights: Table | None, apart: Collection[str]
) -> dict[str, NDArray[np.bool]]:
    """The rows with under half of the lightest case, since EM gives most rows some fraction.

    No row has a case in a table whose variables are never observed together.
    """
    least = 0.5 if weights is None else 0.5 * min(1, weights[weights > 0].min(initial=1))
    return {name: (table.sum(axis=-1) < least) | (name in apart) for name, table in counts.items()}


def _never_together(network: NetworkData, empty: NDArray[np.bool]) -> list[str]:
    """The nodes whose tables' variables are each observed, but never in one case."""
    observed = {
        n: ~gaps for n, gaps in zip(network.variables, empty, strict=True) if not gaps.all()
    }
    return [
        name
        for name, cpt in network.factors.items()
        if observed.keys() >= set(cpt.names)
        and not np.all([observed[member] for member in cpt.names], axis=0).any()
    ]


def _from_arrows(parents: ParentNames, read: Reader, hidden: Hidden) -> tuple[NetworkData, Dataset]:
    """The uniform network with these arrows, whose states come from the cases."""
    if not parents:
        raise InvalidNetwork(f"there are no variables to fit; {FORMS}")
    named, unobserved = [name for name in parents if name != OTHERS], names_in(hidden)
    observed = [name for name in named if name not in unobserved]
    data = read(observed or None)
    _check_columns(data, named, unobserved)
    found = dict(data.variables(observed, others=OTHERS in parents))
    found |= {name: _hidden_variable(name, hidden) for name in named if name in unobserved}
    parents = with_others(parents, dict.fromkeys([*named, *found]))
    return uniform_network(parents, Variables(found.values(), "the structure")), data


def _check_columns(data: Dataset, names: Collection[str], hidden: Collection[str]) -> None:
    for name in names:
        if name not in data.columns and name not in hidden:
            others = [heading for heading in data.columns if heading not in names]
            hint = f" {did_you_mean(name, others)}" if others else ""
            advice = "If it is never observed, name it as hidden"
            raise DataError(f"{data.origin}no column for {name!r}.{hint} {advice}")
    if not len(data) or (data.weights is not None and not data.weights.any()):
        raise DataError(f"{data.origin}there are no cases to learn from")


def _hidden_variable(name: str, hidden: Hidden) -> Variable:
    if not isinstance(hidden, Mapping) or hidden[name] is None:
        raise DataError(
            f"the hidden {name!r} needs states: hidden={{{name!r}: ['a', 'b']}} in Python,"
            f" or --hidden {name}=a,b"
        )
    states = hidden[name]
    return Variable(name, range(states) if isinstance(states, int) else states)
