"""Structural EM: searching for a graph when cells are empty.

A search needs complete cases. So draw each empty cell from the present network, given the rest of
its case; search on the completed cases; and repeat.

That alone favours the present graph. The draws reproduce its arrows, even those that fit only
noise, and weaken any dependence that it lacks. So the last rounds also search with heavier
penalties, and try single arrows more. They choose by the score on the observed cells alone.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import filterfalse, islice
from math import inf, prod
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.random import Generator

from bayes.data.evidence_rows import UNOBSERVED, Codes
from bayes.learning.contingency import CaseCounter
from bayes.learning.counts import log_likelihood
from bayes.learning.em import EStep, distinct_rows, expectation_maximisation, operations_per_case
from bayes.learning.structure.constraints import Constraints, Graph, Parents
from bayes.learning.structure.equivalence import EquivalenceClass, equivalence_class
from bayes.learning.structure.independence import Dependence, dependence, g_tests
from bayes.learning.structure.local_search import best_first
from bayes.learning.structure.scores import PLACES, Criterion, FamilyScores, score_of_table
from bayes.learning.structure.trees import chow_liu
from bayes.learning.structures import uniform_network
from bayes.model import NetworkData, Table, Variable, Variables
from bayes.model.joint import conditional

ROUNDS, SWEEPS = 4, 4  # of search on draws alone; and of Gibbs sampling before each
MOST_COPIES = 200_000  # of weighted cases with empty cells
MILD_INFLATION = 1.3  # up to this, noise in the draws stays below the penalty
POWERS = (1, 0, 2)  # of the inflation of the penalty, for the searches of one of the last rounds
MOST_ADDITIONS = 6  # single arrows that such a round also tries
MOST_EM_ROUNDS, CLOSE_ENOUGH = 30, 0.05  # for one graph; and the gain in ln L at which its EM stops
GAINS_TO_COME = 2  # a generous bound on what EM will still gain, in multiples of its last gain

# Scoring on the observed cells is limited to a few seconds' work.
MOST_OPERATIONS = 2 * 10**7  # in one E step
MOST_CELLS, MOST_CELLS_IN_ALL = 10**6, 4 * 10**6  # of distinct cases: for one graph, and for all

Search: TypeAlias = Callable[[FamilyScores, Graph], Graph]


class Imputation:
    """Cases whose empty cells hold draws, at first from a Chow-Liu forest of the observed ones."""

    def __init__(self, cases: CaseCounter, rng: Generator) -> None:
        cases, self._rng = _in_unit_weights(cases.in_sorted_order()), rng
        self._empty = {
            variable: np.flatnonzero(cases.columns[variable] == UNOBSERVED)
            for variable in np.flatnonzero(cases.has_gaps).tolist()
        }
        self.completed = cases.with_columns(np.maximum(cases.columns, 0))
        none = Constraints.none(len(cases.sizes))
        self.draw(none.required, family_counts(cases, none.required), sweeps=1)
        forest = chow_liu(cases, none, edge_weight=_bic_gain)
        self.draw(forest, family_counts(cases, forest))

    def redraw(self, graph: Graph) -> None:
        """Stochastic EM: fit the graph to the completed cases and draw again, several times."""
        for _ in range(SWEEPS):
            self.draw(graph, family_counts(self.completed, graph), sweeps=1)

    def draw(self, graph: Graph, counts: Sequence[Table], sweeps: int = SWEEPS) -> None:
        """Gibbs sampling: P(x | Markov blanket) ∝ P(x | parents) Π P(child | its parents)."""
        sizes = self.completed.sizes
        mentioning: list[list[tuple[list[int], Table]]] = [[] for _ in graph]
        for child, parents in enumerate(graph):
            family = [*sorted(parents), child]
            log_table = np.log(conditional(counts[child] + 1 / sizes[child]))
            for member in family:
                mentioning[member].append((family, log_table))
        columns = self.completed.columns.copy()
        for _ in range(sweeps):
            for variable, rows in self._empty.items():
                # The state whose logarithm is highest after Gumbel noise is a fair draw.
                logs = self._rng.gumbel(size=(len(rows), sizes[variable]))
                for family, log_table in mentioning[variable]:
                    logs += _for_each_state(log_table, family, variable, columns, rows)
                columns[variable, rows] = logs.argmax(axis=1)
        self.completed = self.completed.with_columns(columns)


def family_counts(cases: CaseCounter, graph: Graph) -> list[Table]:
    """Each variable's counts, with an axis for each parent in order, and then its own."""
    return [cases.table([*sorted(parents), child]) for child, parents in enumerate(graph)]


def _for_each_state(
    table: Table, family: Sequence[int], variable: int, columns: Codes, rows: Codes
) -> Table:
    """Each case's entry in a family's table, were it in each state of one variable."""
    others = tuple(columns[member].take(rows) for member in family if member != variable)
    return np.asarray(np.moveaxis(table, family.index(variable), -1)[others])


def _bic_gain(measured: Dependence) -> Table:
    information, freedom, count = measured
    return np.asarray(information - np.maximum(freedom, 1) * np.log(np.maximum(count, 2)) / 2)


def _in_unit_weights(cases: CaseCounter) -> CaseCounter:
    """A row with an empty cell that stands for many cases, split so that each gets a draw.

    If that would make too many rows, all the weights are scaled down first.
    """
    if cases.weights is None:
        return cases
    partial = (cases.columns == UNOBSERVED).any(axis=0)
    weights = cases.weights * min(1, max(MOST_COPIES, cases.rows) / cases.weights[partial].sum())
    copies = np.where(partial, np.ceil(weights), 1).astype(int)
    columns = cases.columns.repeat(copies, axis=1)
    return CaseCounter(columns, cases.sizes, (weights / copies).repeat(copies))


class InflatedPenalty(FamilyScores):
    """Scores in which a variable with k states is penalised as if it had 1 + (k - 1) * inflation.

    Equivalent graphs still get the same score.
    """

    def __init__(self, plain: FamilyScores, inflation: Table) -> None:
        super().__init__(plain.cases, plain.criterion, plain.constraints)
        self._plain, self._inflated = plain, 1 + (self._sizes - 1) * inflation

    def of_family(self, child: int, parents: Parents) -> float:
        return self._plain.of_family(child, parents) - self._surcharge(child, parents)

    def gains_of_adding(self, child: int, parents: Parents) -> Table:
        real, inflated = self._penalties(child, parents)
        surcharges = inflated * (self._inflated - 1) - real * (self._sizes - 1)
        return np.asarray(self._plain.gains_of_adding(child, parents) - surcharges).round(PLACES)

    def gains_of_removing(self, child: int, parents: Parents) -> dict[int, float]:
        present = self._surcharge(child, parents)
        return {
            parent: round(gain + present - self._surcharge(child, parents - {parent}), PLACES)
            for parent, gain in self._plain.gains_of_removing(child, parents).items()
        }

    def _surcharge(self, child: int, parents: Parents) -> float:
        real, inflated = self._penalties(child, parents)
        return inflated - real

    def _penalties(self, child: int, parents: Parents) -> list[float]:
        return [
            self.criterion.penalty * (sizes.item(child) - 1) * prod(map(sizes.item, parents))
            for sizes in (self._sizes, self._inflated)
        ]


def inflation(cases: CaseCounter) -> Table:
    """For each variable, the most by which draws can exaggerate what its observed cells show.

    That is 1 / the share of them that is observed, where it is least: in some state of a variable.
    """
    in_each_state, factors = cases.against_all([]), np.ones(len(cases.sizes))
    for variable in np.flatnonzero(cases.has_gaps).tolist():
        observed = cases.against_all([variable]).sum(axis=0)
        overall = max(cases.observing([variable]) / cases.total, 1 / (cases.total + 1))
        # Ten cases at the overall share keep a rare state from deciding it by chance.
        shares = (observed + 10 * overall) / (in_each_state + 10)
        factors[variable] = 1 / min(overall, shares.min())
    return factors


def gaps_depend_on_cells(cases: CaseCounter) -> bool:
    """Whether G-tests find some variable to be empty more often in some state of another."""
    is_empty = (cases.columns[cases.has_gaps] == UNOBSERVED).astype(cases.columns.dtype)
    sizes, variables = [*cases.sizes, *[2] * len(is_empty)], list(cases.variables)
    both = CaseCounter(np.vstack([cases.columns, is_empty]), sizes, cases.weights)
    level = 0.05 / max(1, len(is_empty) * len(variables))  # Bonferroni's correction
    indicators = both.variables[len(variables) :]
    return any(min(g_tests(both, x, [], variables)) < level for x in indicators)


class FittedGraph(NamedTuple):
    """A graph, with its score on the observed cells and the counts that EM expects."""

    score: float
    graph: Graph
    counts: list[Table]


class ObservedScores:
    """Scores of graphs on cases with empty cells, each by a run of exact EM."""

    def __init__(self, cases: CaseCounter, criterion: Criterion) -> None:
        self._cases, self._criterion, self._cells_left = cases, criterion, MOST_CELLS_IN_ALL
        self._variables = [Variable(str(v), range(size)) for v, size in enumerate(cases.sizes)]

    def fitted(
        self, graph: Graph, completed: CaseCounter, rival: FittedGraph | None = None
    ) -> FittedGraph | None:
        """EM from the completed cases' counts; None if that would take too long.

        A family that the `rival` has too starts from its counts, and EM ends once it cannot win.

        The score is that of the expected counts, plus ln P(observed cells) - ln P(those counts).
        This is exact for BIC and AIC, and is Cheeseman and Stutz's approximation for BDeu.
        """
        cases = self._cases
        with_gaps = [v for v in cases.variables if cases.has_gaps[[v, *graph[v]]].any()]
        network = self._network_of({v: graph[v] for v in with_gaps})
        rows, _, which = distinct_rows(cases.columns[list(map(int, network.variables))].T)
        is_slow = len(rows) * operations_per_case(network) > MOST_OPERATIONS
        if is_slow or rows.size > min(MOST_CELLS, self._cells_left):
            return None
        self._cells_left -= rows.size
        expectation = EStep(network, rows, np.bincount(which, cases.weights).astype(float), str)
        guess = {}
        for name, cpt in network.factors.items():
            child, family = int(name), list(map(int, cpt.names))
            if rival and child in with_gaps and rival.graph[child] == graph[child]:
                guess[name] = rival.counts[child] + cpt.table / 100  # EM cannot raise a zero
            else:
                guess[name] = completed.table(family) + cpt.table
        no_prior = {name: np.zeros(table.shape) for name, table in guess.items()}
        rounds = expectation_maximisation(network, guess, expectation, no_prior)
        counts, to_beat = family_counts(cases, graph), rival.score if rival else -inf
        for step, _ in islice(rounds, MOST_EM_ROUNDS):
            for variable in with_gaps:
                counts[variable] = step.counts[str(variable)]
            correction = step.log_likelihood - log_likelihood(step.network, step.counts)
            score = sum(score_of_table(self._criterion, table) for table in counts) + correction
            if step.gain < CLOSE_ENOUGH or score + GAINS_TO_COME * step.gain < to_beat:
                break
        return FittedGraph(score, graph, counts)

    def _network_of(self, families: Mapping[int, Parents]) -> NetworkData:
        """The network of these families alone: EM has no need of the complete ones."""
        members = sorted(set(families).union(*families.values()))
        parents = {str(v): list(map(str, sorted(families.get(v, ())))) for v in members}
        return uniform_network(parents, Variables([self._variables[v] for v in members], "EM"))


def structural_em(
    cases: CaseCounter,
    scores_of: Callable[[CaseCounter], FamilyScores],
    search: Search,
    start: Graph,
    rng: Generator,
) -> tuple[Graph, CaseCounter]:
    """The best graph that `search` proposes, and the cases completed by draws from it."""
    imputation, graph = Imputation(cases, rng), start
    for _ in range(ROUNDS):
        graph = search(scores_of(imputation.completed), graph)
        imputation.redraw(graph)

    observed, factors = ObservedScores(cases, scores_of(cases).criterion), inflation(cases)
    best = observed.fitted(graph, imputation.completed) if factors.max() > MILD_INFLATION else None
    if best is None:  # the draws must decide, with a penalty halfway to the worst case
        scores = InflatedPenalty(scores_of(imputation.completed), factors**0.5)
        graph = max(search(scores, graph), search(scores, start), key=scores.of_graph)
        return graph, imputation.completed

    tried, previous = {_class_of(graph)}, None
    tried_arrows: set[tuple[int, int]] = set()

    def better(best: FittedGraph, graph: Graph) -> FittedGraph:
        if (equivalent := _class_of(graph)) in tried:
            return best
        tried.add(equivalent)
        fitted = observed.fitted(graph, imputation.completed, best)
        return fitted if fitted and fitted.score > best.score + CLOSE_ENOUGH else best

    if start != (constraints := scores_of(cases).constraints).required:
        best = better(best, start)
    while best is not previous:
        previous = best
        imputation.draw(best.graph, best.counts)
        plain = scores_of(imputation.completed)
        for power in POWERS:
            best = better(best, search(InflatedPenalty(plain, factors**power), best.graph))
        best = better(best, search(InflatedPenalty(plain, factors), start))
        arrows = _promising_arrows(cases, best.graph, constraints, plain.criterion.penalty)
        for parent, child in islice(filterfalse(tried_arrows.__contains__, arrows), MOST_ADDITIONS):
            tried_arrows.add((parent, child))
            if constraints.can_add(best.graph, parent, child, cases.sizes):
                larger = [
                    *best.graph[:child],
                    best.graph[child] | {parent},
                    *best.graph[child + 1 :],
                ]
                best = better(best, larger)
    return best.graph, imputation.completed


def _promising_arrows(
    cases: CaseCounter, graph: Graph, constraints: Constraints, penalty: float
) -> Iterator[tuple[int, int]]:
    """Each (parent, child) that would raise the score of the cases that observe its family.

    The draws may hide such an arrow. These cases may show a false one, so each must be checked.
    """
    gains = np.full((len(graph), len(graph)), -np.inf)
    for child, parents in enumerate(graph):
        family = [*sorted(parents), child]
        if cases.can_count(family):
            information, freedom, count = dependence(cases, child, family[:-1])
            # These cases bear their share of the penalty, but at least twice what chance gains.
            gain = information - np.maximum(penalty * count / cases.total, 1) * np.maximum(
                freedom, 1
            )
            is_promising = (gain > 0) & (cases.has_gaps | cases.has_gaps[family].any())
            gains[child, is_promising] = gain[is_promising]
    for parent, child, _ in best_first(gains):
        if constraints.can_add(graph, parent, child, cases.sizes):
            yield parent, child


def _class_of(graph: Graph) -> EquivalenceClass:
    return equivalence_class({str(v): list(map(str, parents)) for v, parents in enumerate(graph)})
