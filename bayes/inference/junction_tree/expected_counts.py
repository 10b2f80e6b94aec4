"""The inference in EM's E step: the posterior of every family, summed over the cases."""

import numpy as np

from bayes.data.evidence_rows import Codes
from bayes.inference.junction_tree import propagation
from bayes.inference.junction_tree.batch import BatchTree
from bayes.inference.junction_tree.engine import JunctionTreeEngine
from bayes.inference.junction_tree.patterns import EvidenceRows
from bayes.model import NetworkData, Table
from bayes.model.factor import aligned


class ExpectedCounts:
    """One plan for some cases and a graph. It serves every round, since EM changes only numbers.

    `codes` has a row for each case and a column for each variable: a state's position, or -1.
    `weights` has the same shape: what the case counts for in that variable's family.
    """

    def __init__(self, graph: NetworkData, codes: Codes, weights: Table) -> None:
        seen = {v: column.astype(np.intp) for v, column in enumerate(codes.T) if column.max() >= 0}
        engine, factors = JunctionTreeEngine(graph, full_tables=True), range(len(graph.variables))
        self._tree = tree = BatchTree(engine, EvidenceRows(len(codes), seen), factors, (), None)
        families = {slot: [tree.tree_plan.scopes[slot]] for slot in factors}
        self._plan = tree.tree_plan.schedule.distribute({}, families, carry=(tree.row,))
        self._weights = weights

    def under(self, network: NetworkData) -> tuple[dict[str, Table], Table]:
        """Σ_rows weight P(family | row) for each family, and each row's ln probability."""
        tree, weights = self._tree, self._weights
        tree.engine = JunctionTreeEngine(network, full_tables=True)
        scopes = tree.engine.graph.scopes
        counts = [np.zeros(table.shape) for table in tree.engine.graph.tables]
        log_totals = np.zeros(len(weights))
        for rows, collected in tree.collected():
            log_totals[rows] = collected.log_total
            for step, table in propagation.distribute(collected, self._plan, normalised=True):
                factor = step.inputs[0]
                by_row = aligned(table, step.scope, [*scopes[factor], tree.row])
                counts[factor] += by_row @ weights[rows, factor]
        return dict(zip(network.variables, counts, strict=True)), log_totals
