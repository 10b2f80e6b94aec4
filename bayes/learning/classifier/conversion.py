"""From a product of factors to a Bayesian network with the same distribution."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from bayes.data.evidence_rows import UNOBSERVED
from bayes.inference.junction_tree import ExpectedCounts, JunctionTreeEngine, Plan
from bayes.model import Factor, FieldData, NetworkData, Node, Table, Variable, Variables
from bayes.model.joint import conditional

ROUNDS = 5  # of proportional fitting
PRIOR_CASES = 2.0  # in each row of an attribute's table, shared as before the fitting


def elimination_plan(variables: Variables, factors: Iterable[Factor], root: Variable) -> Plan:
    """An order in which to sum out all but one variable, with its cost."""
    return Plan(JunctionTreeEngine(FieldData(variables.values(), factors)), (root,), ())


def network_of(factors: list[Factor], order: Iterable[str]) -> NetworkData:
    """Eliminate each variable in turn. Its bucket, normalised, is P(it | those that remain)."""
    nodes = []
    for name in order:
        product, *others = [factor for factor in factors if name in factor.names]
        for factor in others:
            product = (product * factor).normalised()  # or a long product would underflow
        message = product.sum_out(name)
        factors = [*(factor for factor in factors if name not in factor.names), message]
        variable = product.variables[product.names.index(name)]
        parents = sorted(message.variables, key=lambda parent: parent.name)
        table = _conditional(product.aligned([*parents, variable]))
        nodes.append(Node.from_array(name, variable.states, [p.name for p in parents], table))
    return NetworkData(reversed(nodes), "classifier")


def with_attributes_fitted(
    network: NetworkData, root: str, count: Callable[[Sequence[str]], Table]
) -> NetworkData:
    """The network with the same P(root | all attributes), and attributes as in the cases.

    Weights distort the attributes' distribution, from which a missing one is filled in.
    Iterative proportional fitting mends that, with factors that do not mention the root.
    """
    order, present = list(network.variables)[::-1], _without(network, root)
    counts = [count(cpt.names) + PRIOR_CASES * cpt.table for cpt in present]

    def log_likelihood(tables: list[Factor]) -> float:
        return sum(float((n * np.log(t.table)).sum()) for n, t in zip(counts, tables, strict=True))

    step = 0.6  # all the tables change at once, so a whole step would overshoot
    for _ in range(ROUNDS):
        corrections = [
            Factor(cpt.variables, (_conditional(wanted) / cpt.table) ** step)
            for wanted, cpt in zip(counts, present, strict=True)
        ]
        trial = network_of([*network.factors.values(), *corrections], order)
        if log_likelihood(tables := _without(trial, root)) > log_likelihood(present):
            network, present = trial, tables
        else:
            step /= 3
    return network


def _without(network: NetworkData, root: str) -> list[Factor]:
    """P(variable | its parents but the root), for each other variable."""
    blank = np.full((1, len(network.variables)), UNOBSERVED)
    marginals, _ = ExpectedCounts(network, blank, np.ones(blank.shape)).under(network)
    families = [
        Factor(cpt.variables, marginals[name]).marginal(set(cpt.names) - {root})
        for name, cpt in network.factors.items()
        if name != root
    ]
    return [Factor(joint.variables, _conditional(joint.table)) for joint in families]


def _conditional(counts: Table) -> Table:
    return conditional(counts + 1e-100)  # an entry that has underflowed still needs a logarithm
