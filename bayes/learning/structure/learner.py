"""From a table of cases to a network: choose the variables, find the arrows, fit the tables."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple, Self

import numpy as np
from numpy.random import Generator

from bayes.arguments import OnProgress, Seed, check_whole
from bayes.data.dataset import Dataset, EncodedCases
from bayes.data.evidence_rows import UNOBSERVED
from bayes.errors import DataError, InvalidQuery, TooLarge, listing
from bayes.learning.contingency import CaseCounter, CellCounts
from bayes.learning.em import operations_per_case
from bayes.learning.fitting import FitOptions, Smoothing, counts_for_weights, fit_encoded
from bayes.learning.report import ArrowStrength, FitReport, StructureReport
from bayes.learning.structure.bootstrap import arrow_strengths, averaged, resampled_graphs
from bayes.learning.structure.constraints import Background, Constraints, Graph
from bayes.learning.structure.equivalence import EquivalenceClass, equivalence_class
from bayes.learning.structure.methods import TREES, FoundGraph, GraphFinder, SearchOptions
from bayes.learning.structure.structural_em import ROUNDS, Imputation
from bayes.learning.structures import arrows_in, uniform_network
from bayes.model import NetworkData, Variables
from bayes.model.dag import Arrow
from bayes.model.structure_notes import with_arrows
from bayes.sampling.draws import generator

MOST_VARIABLES = 2000
MOST_INDICATORS = 2**31  # cases x the states of all variables: the counting keeps a byte for each
MOST_EM_OPERATIONS = 10**8  # in one exact E step; beyond it, empty cells are drawn instead


class LearnOptions(NamedTuple):
    """The options of `bayes.learn`, which describes them."""

    search: SearchOptions
    background: Background
    smoothing: float | None
    bootstrap: int
    average: float | None
    jobs: int | None
    seed: Seed
    progress: OnProgress

    def check(self) -> None:
        """Refuse a number that is out of range."""
        FitOptions(self.smoothing).check()
        check_whole("max_parents", self.background.max_parents, 0)
        check_whole("bootstrap", self.bootstrap, 0)
        check_whole("jobs", self.jobs, 1)
        if self.average is not None and not self.bootstrap:
            raise InvalidQuery("an average is over resamples, so it needs a bootstrap")
        if self.average is not None and not 0 <= self.average < 1:
            raise InvalidQuery(f"average is a share of the resamples, below 1: {self.average!r}")


class NumberedCases(NamedTuple):
    """Cases whose variables are numbered by their states' counts, and then by their names.

    Searches break ties by number, so the order of the table's columns has no effect on them.
    """

    variables: Variables
    cases: CaseCounter
    counts: list[CellCounts]  # of each variable's states

    @classmethod
    def of(cls, variables: Variables, encoded: EncodedCases) -> Self:
        """Rows that observe nothing, or have no weight, are left out."""
        columns, weights, names = encoded.codes.T, encoded.weights, list(variables)
        sizes = [variable.size for variable in variables.values()]
        if len(encoded.codes) > (most := MOST_INDICATORS // sum(sizes)):
            limit = f"the limit is {most:,} rows; use fewer rows or columns"
            raise TooLarge(f"the columns have {sum(sizes):,} states in all, for which {limit}")
        used = columns.max(axis=0) > UNOBSERVED
        if weights is not None:
            used &= weights > 0
            weights = weights[used]
        cases = CaseCounter(columns if used.all() else columns[:, used], sizes, weights)
        counts = [cases.table([at]) for at in cases.variables]
        order = sorted(cases.variables, key=lambda at: (sorted(counts[at].round(6)), names[at]))
        in_order = Variables([variables[names[at]] for at in order], "the cases")
        return cls(in_order, cases.of_variables(order), [counts[at] for at in order])

    @property
    def numbers(self) -> dict[str, int]:
        """Each variable's number, by its name."""
        return {name: at for at, name in enumerate(self.variables)}

    def parents(self, graph: Graph) -> dict[str, list[str]]:
        """A graph by name."""
        names = list(self.variables)
        return {name: sorted(names[p] for p in graph[v]) for v, name in enumerate(names)}


def learn_network(
    data: Dataset, columns: list[str] | None, options: LearnOptions
) -> tuple[NetworkData, FitReport, StructureReport]:
    """The network, with reports on its tables and on its arrows."""
    background, rng = options.background.spelt_as(data.columns), generator(options.seed)
    variables = _variables(data, columns, background)
    weights, weight_notes = counts_for_weights(data.weights)
    encoded = data.encode(variables)._replace(weights=weights)
    numbered = NumberedCases.of(variables, encoded)
    if not numbered.cases.rows:
        raise DataError(f"{data.origin}there are no cases to learn from")

    find, start_notes = _finder(numbered.variables, background, options.search)
    steps = count(1)
    found = find(numbered.cases, rng, lambda: options.progress(next(steps), 0))

    found, structure_report = _judged(found, find, numbered, options, rng)

    parents = numbered.parents(found.graph)
    given = uniform_network({name: parents[name] for name in variables}, variables)
    smoothing = Smoothing(1, "row") if options.smoothing is None else Smoothing(options.smoothing)
    has_gaps = numbered.cases.has_gaps.any()
    if must_impute := has_gaps and _em_operations(given, numbered.cases) > MOST_EM_OPERATIONS:
        encoded = _imputed(given, numbered, found.graph, rng)
    fitting = FitOptions(progress=options.progress if has_gaps else None)
    network, report = fit_encoded(given, encoded, data.place, smoothing, fitting)
    if must_impute:
        report.cases, report.imputed = numbered.cases.total, True
        report.empty_cells = int(np.count_nonzero(numbered.cases.columns == UNOBSERVED))

    shares = {arrow: strength for arrow, (strength, _) in structure_report.strengths.items()}
    # A classifier's arrows serve prediction: the method chose their directions, and not the cases.
    arbitrary = network.arrows if options.search.method == "tan" else structure_report.undirected
    network.metadata = with_arrows(network, set(arbitrary), shares)
    report.notes = (
        *_untested(found, numbered, find.constraints),
        *report.notes,
        *start_notes,
        *data.notes,
        *weight_notes,
        *_stray_states(numbered),
    )
    return network, report, structure_report


def _variables(data: Dataset, columns: list[str] | None, background: Background) -> Variables:
    """The chosen columns, or else all that describe the cases; in the table's order."""
    if not len(data):
        raise DataError(f"{data.origin}there are no cases to learn from")
    if (wide := len(columns or data.columns)) > MOST_VARIABLES:
        limit = f"the limit is {MOST_VARIABLES:,}, so choose some"
        raise TooLarge(f"{data.origin}there are {wide:,} columns; {limit}")
    for name in background.names:
        data.column(name)  # refuses a misspelt name
    for name in background.needed:
        if columns is not None and name not in columns:
            raise InvalidQuery(f"{name!r} is in a constraint, but not among the chosen columns")
    named = background.wanted if columns is None else columns
    found = data.variables(named, others=columns is None)
    if not found:
        raise DataError(" ".join([f"{data.origin}no column can be a variable.", *data.notes]))
    return Variables([found[name] for name in data.columns if name in found], "the cases")


def _finder(
    variables: Variables, background: Background, search: SearchOptions
) -> tuple[GraphFinder, list[str]]:
    """The method with its constraints, and a note of any arrows that the start had to lose."""
    names, constraints = list(variables), background.constraints(variables)
    target = None if background.target is None else names.index(background.target)
    for child, required in zip(names, constraints.required, strict=True):
        if search.method in TREES and len(parents := required - {target}) > 1:
            both = listing(sorted(names[parent] for parent in parents))
            raise InvalidQuery(
                f"in a tree, {child!r} has one parent, but it is required to have {both}"
            )
    start, left_out = background.starting_graph(variables, constraints)
    arrows = listing([f"{parent} -> {child}" for parent, child in left_out])
    notes = [f"Left out of the start, to meet the constraints: {arrows}"] if left_out else []
    return GraphFinder(search, constraints, start, target), notes


def _judged(
    found: FoundGraph,
    find: GraphFinder,
    numbered: NumberedCases,
    options: LearnOptions,
    rng: Generator,
) -> tuple[FoundGraph, StructureReport]:
    """The graph, or the bootstrap's average in its place, and how sure its arrows are."""
    names, number = list(numbered.variables), numbered.numbers

    def is_known(parent: str, child: str) -> bool:
        return find.constraints.settles(number[parent], number[child])

    def class_of(found: FoundGraph) -> EquivalenceClass:
        triples = [(names[a], names[c], names[b]) for a, c, b in found.untested]
        untested = {min(triple, triple[::-1]) for triple in triples}
        return equivalence_class(numbered.parents(found.graph), is_known, untested)

    strengths: dict[Arrow, ArrowStrength] = {}
    if resamples := options.bootstrap:
        cases = numbered.cases
        graphs = resampled_graphs(find, cases, resamples, rng, options.jobs, options.progress)
        strengths = arrow_strengths(map(class_of, graphs))
    if (least := options.average) is not None:
        strong = {(number[a], number[b]): s for (a, b), s in strengths.items() if s[0] > least}
        found = found._replace(graph=averaged(strong, find.constraints, numbered.cases.sizes))
    arrows, edges = sorted(arrows_in(numbered.parents(found.graph))), class_of(found).undirected
    for arrow in arrows if resamples else ():
        strengths.setdefault(arrow, ArrowStrength(0.0, 0.5))
    undirected = tuple(arrow for arrow in arrows if tuple(sorted(arrow)) in edges)
    if least is not None:  # the average's own class can settle a direction that no resample does
        tied = [arrow for arrow in arrows if strengths[arrow].direction <= 0.5]
        undirected = tuple(sorted({*undirected, *(a for a in tied if not is_known(*a))}))
    return found, StructureReport(undirected, strengths)


def _untested(
    found: FoundGraph, numbered: NumberedCases, constraints: Constraints
) -> Iterator[str]:
    """Notes of the v-structures and the edges for which the cases allowed no test."""
    names, graph = list(numbered.variables), found.graph

    def is_joined(a: int, b: int, graph: Graph = graph) -> bool:
        return a in graph[b] or b in graph[a]

    paths, edges = set(), set()
    for a, c, b in found.untested:
        if is_joined(a, c) and is_joined(c, b) and not is_joined(a, b, constraints.required):
            first, last = sorted([names[a], names[b]])
            if is_joined(a, b):
                edges.add(f"{first} - {last}")
            else:
                paths.add(f"{first} - {names[c]} - {last}")
    if paths:
        yield f"Could not be tested for a v-structure: {listing(sorted(paths))}"
    if edges:
        yield f"Kept, but could not be tested given a neighbour: {listing(sorted(edges))}"


def _stray_states(numbered: NumberedCases) -> Iterator[str]:
    """A note of each word that one case has among many cases: a typo would become a state."""
    variables, cases, all_counts = numbered
    stray = [
        f"{variable.name}={variable.states[state]!r}"
        for variable, counts in zip(variables.values(), all_counts, strict=True)
        if type(variable.states[0]) is str and cases.total >= 20 * variable.size
        for state in np.flatnonzero(counts == 1).tolist()
    ]
    if stray:
        yield f"In one case only, so perhaps mistyped: {listing(sorted(stray))}"


def _em_operations(network: NetworkData, cases: CaseCounter) -> float:
    """About how many multiplications one exact E step takes."""
    partial = np.count_nonzero((cases.columns == UNOBSERVED).any(axis=0))
    return int(partial) * operations_per_case(network)


def _imputed(
    network: NetworkData, numbered: NumberedCases, graph: Graph, rng: Generator
) -> EncodedCases:
    """The cases with a draw in each empty cell, in the order of the network's variables."""
    imputation = Imputation(numbered.cases, rng)
    for _ in range(ROUNDS):
        imputation.redraw(graph)
    number, completed = numbered.numbers, imputation.completed
    columns = completed.columns[[number[name] for name in network.variables]]
    return EncodedCases(columns.T, completed.weights, {})
