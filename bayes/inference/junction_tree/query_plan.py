"""The plan of a query. It slices the tables by the evidence, so it serves any observed states."""

from collections.abc import Sequence
from functools import cached_property, reduce
from itertools import repeat
from typing import NamedTuple

import numpy as np

from bayes.errors import ImpossibleEvidence
from bayes.inference.conditioning import impossible
from bayes.inference.junction_tree import propagation
from bayes.inference.junction_tree.cliques import TreeOptions
from bayes.inference.junction_tree.factor_graph import FactorGraph, restricted
from bayes.inference.junction_tree.marginals import MarginalsReader, PackedMarginals
from bayes.inference.junction_tree.propagation import Arithmetic, Workspace
from bayes.inference.junction_tree.schedule import TreePlan
from bayes.inference.limits import MEMORY_LIMIT
from bayes.inference.ordering import Scope
from bayes.model import Findings, Targets
from bayes.model.factor import Table, aligned, log_bound


class QuerySignature(NamedTuple):
    """What a plan depends on: which variables are asked about and observed, but no state."""

    targets: Scope
    hard: frozenset[int]
    soft: Scope

    @classmethod
    def of(cls, graph: FactorGraph, targets: Targets, findings: Findings) -> "QuerySignature":
        """The signature of a query with these targets and this evidence."""
        number = graph.numbers.__getitem__
        hard, soft = map(number, findings.hard), map(number, findings.soft)
        return cls(graph.scope(targets), frozenset(hard), tuple(sorted(soft)))


class QueryPlan:
    """A junction tree over some of a model's factors, without the observed variables."""

    def __init__(
        self,
        graph: FactorGraph,
        factors: Sequence[int],
        signature: QuerySignature,
        options: TreeOptions,
        known_order: Sequence[int] = (),
    ) -> None:
        self.graph, self.factors, self.signature = graph, factors, signature
        hard = signature.hard
        self._scopes = [graph.scopes[factor] for factor in factors] + [(v,) for v in signature.soft]
        scopes = self._scopes.copy()
        self._with_evidence = [at for at, scope in enumerate(scopes) if not hard.isdisjoint(scope)]
        for slot in self._with_evidence:
            scopes[slot] = tuple([variable for variable in scopes[slot] if variable not in hard])
        keep = [target for target in signature.targets if target not in hard]
        self.tree_plan = TreePlan(scopes, graph.sizes, keep, options, known_order)

    def doubtful(self, findings: Findings) -> Scope:
        """The findings whose tables are left out, but which may be impossible."""
        graph, left_out = self.graph, self.signature.hard.difference(self.factors)
        if left_out and (with_zeros := graph.with_zeros(sorted(left_out))):
            return graph.doubtful(with_zeros, graph.states(findings))
        return ()

    def pruned(self) -> list[int]:
        """The variables that none of the factors mentions."""
        return sorted(set(range(len(self.graph.sizes))).difference(*self._scopes))

    def leaves(self, findings: Findings) -> list[Table]:
        """The factors' tables, restricted to the evidence, and then the likelihoods."""
        graph, hard = self.graph, self.graph.states(findings)
        leaves = [graph.tables[factor] for factor in self.factors]
        leaves += [findings.soft[graph.variables[number].name] for number in self.signature.soft]
        for slot in self._with_evidence:
            leaves[slot] = restricted(leaves[slot], self._scopes[slot], hard)
        return leaves

    def posterior(self, findings: Findings, limit: int) -> tuple[Table, float]:
        """The joint posterior of the unobserved targets, and ln of the total."""
        self.tree_plan.check_memory(limit)
        _, _, table, log_total = self.collect(findings, propagation.sum_product)
        if table.ndim > 1:
            root = self.tree_plan.schedule.collect[-1]
            table = aligned(table, root.scope, [*self.tree_plan.keep])
        return table, log_total.item()

    @cached_property
    def reader(self) -> MarginalsReader:
        """The distribute pass."""
        return MarginalsReader(self.tree_plan.schedule, self.tree_plan.scopes)

    def marginals(self, findings: Findings, limit: int) -> PackedMarginals:
        """The marginal of every unobserved variable that the factors mention."""
        self.tree_plan.check_memory(limit)
        workspace = Workspace(self.tree_plan.workspace_entries)
        collected = self.collect(findings, workspace.sum_product(self.graph.sizes))
        return self.reader.read(collected)

    def collect(self, findings: Findings, ordinary: Arithmetic) -> propagation.Collected:
        """The collect pass. Impossible evidence is an error."""
        bound = self.graph.log_bound + log_bound(findings.soft.values())
        steps = self.tree_plan.schedule.collect
        try:
            return propagation.collect(steps, self.leaves(findings), bound, ordinary)
        except propagation.ZeroProbability as zero:
            raise self._impossible(zero.slot, findings) from None

    def _impossible(self, message: int, findings: Findings) -> ImpossibleEvidence:
        """The error that names the evidence in the leaves which made a message zero."""
        leaves, under = self.leaves(findings), self.tree_plan.tree.leaves_under(message)
        with_zeros = [slot for slot in under if not leaves[slot].all()]
        all_zero = [slot for slot in with_zeros if not leaves[slot].any()]
        conflict = [v for slot in all_zero[:1] or with_zeros for v in self._scopes[slot]]
        return impossible(findings, self.graph.names(conflict))

    def mpe(self, findings: Findings) -> tuple[dict[int, int], float]:
        """The most probable explanation by max-product, and ln of its product.

        The collect pass maximises instead of summing. Then each clique, from the root outward,
        chooses the best states for the variables that it removed, given the choices already made.
        """
        self.tree_plan.check_memory(MEMORY_LIMIT)
        steps, leaves = self.tree_plan.schedule.collect, self.leaves(findings)
        try:
            tables = propagation.collect_logs(steps, leaves, propagation.log_max_product)
        except propagation.ZeroProbability as zero:
            raise self._impossible(zero.slot, findings) from None
        chosen: dict[int, int] = {}
        for step in reversed(steps):
            open_scopes = [tuple([v for v in scope if v not in chosen]) for scope in step.scopes]
            if removed := sorted(set().union(*open_scopes)):
                inputs = [
                    restricted(tables[slot], scope, chosen)
                    for slot, scope in zip(step.inputs, step.scopes, strict=True)
                ]
                product = reduce(np.add, map(aligned, inputs, open_scopes, repeat(removed)))
                best = np.unravel_index(product.argmax(), product.shape)
                chosen.update(zip(removed, map(int, best), strict=True))
        return chosen, float(tables[self.tree_plan.tree.root])
