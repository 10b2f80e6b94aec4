"""Training a classifier: by counting in a given structure, or by choosing and weighing terms."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayes.data.dataset import EncodedCases
from bayes.learning.classifier.attributes import Attributes
from bayes.learning.classifier.conversion import (
    elimination_plan,
    network_of,
    with_attributes_fitted,
)
from bayes.learning.classifier.posteriors import AttributeSet, ClassPosteriors, log_normalised
from bayes.learning.contingency import CaseCounter
from bayes.learning.em import distinct_rows
from bayes.learning.fitting import FitOptions, Smoothing, fit_encoded
from bayes.learning.structure.constraints import Constraints, Graph
from bayes.learning.structure.independence import Dependence
from bayes.learning.structure.learner import NumberedCases
from bayes.learning.structure.methods import GraphFinder, SearchOptions
from bayes.learning.structure.structural_em import Imputation
from bayes.learning.structure.trees import chow_liu
from bayes.learning.structures import ParentNames, uniform_network
from bayes.model import Factor, NetworkData, Node, Table, Variable, Variables
from bayes.model.factor import aligned
from bayes.model.joint import conditional

MOST_SEARCHED = 100  # variables; among more, the class's Markov blanket is not searched for
MOST_ENTRIES = 2**16  # in a table of the network, if the blanket is to be used
MOST_TRIAL_NUMBERS = 10**7  # terms x cases x classes; past it, only some cases are left out
SHRINKAGE = 20.0  # the prior's precision for a weight, around the mean weight of its kind
RIDGE = 2.0  # and around 0, which keeps it finite when the classes are separable
MOST_NEWTON_STEPS = 30
FEWEST_KINDS = 100  # of case; with fewer, as in a small table of counts, all may well be common


def counted_network(
    parents: ParentNames, variables: Variables, cases: EncodedCases, smoothing: float
) -> NetworkData:
    """The textbook's classifier: smoothed relative frequencies. The last variable is the class.

    Its prior needs no smoothing, since every class has been seen.
    """
    *_, target = variables.values()
    given = uniform_network({name: parents[name] for name in variables}, variables)
    network, _ = fit_encoded(given, cases, str, Smoothing(smoothing), FitOptions())
    nodes = dict(network.nodes)
    if not parents[target.name]:
        counts = np.bincount(cases.codes[:, -1], cases.weights)
        nodes[target.name] = Node.from_array(target.name, target.states, [], counts / counts.sum())
    return NetworkData(nodes.values(), "classifier")


class LogRatio(NamedTuple):
    """What some attributes say of the class beyond others: ln P(c | family) - ln P(c | given)."""

    kind: str
    family: AttributeSet
    given: AttributeSet = ()


def weighted_network(
    attributes: Attributes, target: Variable, encoded: EncodedCases, structure: str
) -> NetworkData:
    """The network whose posterior for the class is the weighted sum of the best terms."""
    everything = Variables([*attributes.variables.values(), target], "the classifier")
    numbered = NumberedCases.of(everything, _without_common_copies(encoded, everything))
    named, number, cases = numbered.variables, numbered.numbers, numbered.cases.in_sorted_order()
    variables = list(named.values())
    root = variables.index(target)
    none = Constraints.none(len(variables))
    tree = none.required
    if structure != "weighted-naive-bayes":
        tree = [parents - {root} for parents in chow_liu(cases, none, root, _beyond_chance)]
    terms = [LogRatio("single", (v,)) for v in cases.variables if v != root]
    terms += _terms("tree", ((child, parents) for child, parents in enumerate(tree) if parents))
    if structure == "auto" and len(variables) <= MOST_SEARCHED:
        for score in ("aic", "bic"):  # AIC finds more of use, but its tables may be too large
            more = [term for term in _blanket_terms(cases, root, score) if len(term.family) > 1]
            scopes = [[variables[v] for v in (*term.family, root)] for term in terms + more]
            blank = [Factor(scope, np.ones([v.size for v in scope])) for scope in scopes]
            if not more or elimination_plan(named, blank, target).largest_table <= MOST_ENTRIES:
                terms += more
                break

    rows = max(500, MOST_TRIAL_NUMBERS // (len(terms) * target.size + 1))
    trial = np.random.default_rng(0).permutation(cases.rows)[:rows]
    numeric = {number[name] for name in attributes.ordered if named[name].size > 2}
    posteriors = ClassPosteriors(cases, root, numeric, trial)
    factors = [Factor([target], np.exp(posteriors.given(()).table))]
    if not terms:
        return network_of(factors, [target.name])
    for scope, table in [
        *_attribute_tables(cases, tree, root),
        *_weighted(terms, posteriors, root),
    ]:
        factors.append(Factor([variables[v] for v in scope], table))
    network = network_of(factors, [*elimination_plan(named, factors, target).order, target.name])
    return with_attributes_fitted(
        network, target.name, lambda names: cases.table([number[name] for name in names])
    )


def _without_common_copies(cases: EncodedCases, variables: Variables) -> EncodedCases:
    """The cases, scaled so that the rarest counts once, if they are too varied to lack such a one.

    A true sample that has many kinds of case, but few of those possible, has some that occur once.
    If none does, the weights are a survey's or the rows were copied, and chance would pass for law.
    """
    rows, _, which = distinct_rows(cases.codes)
    copies, possible = np.bincount(which, cases.weights), prod(v.size for v in variables.values())
    if FEWEST_KINDS <= len(rows) < possible // 10 and copies.min() > 1:
        return EncodedCases(rows, copies / copies.min(), {})
    return cases


def _beyond_chance(measured: Dependence) -> Table:
    """Mutual information, less what independent variables would show on average."""
    return measured.information - measured.degrees_of_freedom / 2


def _terms(kind: str, families: Iterable[tuple[int, Collection[int]]]) -> list[LogRatio]:
    return [
        LogRatio(kind, tuple(sorted([*parents, v])), tuple(sorted(parents)))
        for v, parents in families
    ]


def _blanket_terms(cases: CaseCounter, root: int, score: str) -> list[LogRatio]:
    """The class's family and its children's, in a network that is learnt from the cases."""
    find = GraphFinder.unconstrained(SearchOptions("tabu", score), len(cases.sizes))
    rng = np.random.default_rng(0)
    # One rough filling of any gaps will do, since a term that does not help gets no weight.
    graph, _ = find(Imputation(cases, rng).completed if cases.has_gaps.any() else cases, rng)
    children = [(child, parents - {root}) for child, parents in enumerate(graph) if root in parents]
    return [LogRatio("blanket", tuple(sorted(graph[root]))), *_terms("blanket", children)]


def _weighted(
    terms: list[LogRatio], posteriors: ClassPosteriors, root: int
) -> Iterator[tuple[AttributeSet, Table]]:
    """A factor for each term that earns a weight."""
    given = posteriors.given
    left_out = np.array(
        [given(term.family).left_out - given(term.given).left_out for term in terms]
    )
    kinds = [term.kind for term in terms]
    weights = fitted_weights(
        left_out, kinds, given(()).table, posteriors.is_class, posteriors.repeats
    )
    for term, weight in zip(terms, weights, strict=True):
        if weight > 0:
            scope = (*term.family, root)
            before = aligned(given(term.given).table, (*term.given, root), scope)
            # Normalising changes no posterior, and disturbs the attributes' distribution less.
            after = log_normalised(before + weight * (given(term.family).table - before))
            yield scope, np.exp(after - before)


def _attribute_tables(
    cases: CaseCounter, tree: Graph, root: int
) -> Iterator[tuple[AttributeSet, Table]]:
    """P(attribute | its parent in the tree), which fills in an attribute that a case lacks."""
    for child, parents in enumerate(tree):
        if child != root:
            marginal = cases.table([child]) + 1
            counts = cases.table(family := (*parents, child)) + marginal / marginal.sum()
            yield family, conditional(counts)


def fitted_weights(
    terms: Table,
    kinds: Sequence[str],
    prior: Table,
    is_class: NDArray[np.bool],
    repeats: Table | float = 1,
) -> Table:
    """The w ≥ 0 that maximises Σ ln softmax(prior + Σ w[k] terms[k])[class], less a penalty.

    `terms` is indexed [k, case, class], and each case counts `repeats` times. This is a logistic
    regression: the objective is concave, so Newton's method climbs it. A negative weight is barred,
    since it could exploit that leaving a case out lowers the count of its class.
    """
    alike = np.equal.outer(kinds, kinds)
    penalty = (SHRINKAGE + RIDGE) * np.eye(len(terms)) - SHRINKAGE * alike / alike.sum(axis=0)
    flat, repeats = terms.reshape(len(terms), -1), np.broadcast_to(repeats, len(is_class))

    def evaluated(weights: Table) -> tuple[float, Table]:
        logs = log_normalised(prior + (weights @ flat).reshape(is_class.shape))
        return float(logs[is_class] @ repeats - weights @ penalty @ weights / 2), np.exp(logs)

    weights = np.zeros(len(terms))
    value, posterior = evaluated(weights)
    for _ in range(MOST_NEWTON_STEPS):
        gradient = flat @ ((is_class - posterior) * repeats[:, None]).ravel() - penalty @ weights
        free = (weights > 1e-9) | (gradient > 0)
        means = np.einsum("knc,nc->kn", terms, posterior)
        squares = (flat * (posterior * repeats[:, None]).ravel()) @ flat.T
        curvature = squares - (means * repeats) @ means.T + penalty
        step = np.zeros_like(weights)
        step[free] = np.linalg.solve(curvature[np.ix_(free, free)], gradient[free])
        for length in 0.5 ** np.arange(20):
            better, posterior = evaluated(trial := np.maximum(weights + length * step, 0))
            if better > value:
                break
        if better < value + 1e-3:
            break
        weights, value = trial, better
    return weights
