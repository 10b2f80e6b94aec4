"""Choosing a plan for each query, and caching plans for the next.

The choice depends on the query alone, never on earlier ones, so the same call always gives the same
digits.
"""

from collections.abc import Sequence, Sized
from functools import cached_property
from math import inf

import numpy as np

from bayes.errors import ImpossibleEvidence
from bayes.inference.conditioning import distribution
from bayes.inference.junction_tree.cliques import COMPILED, MARGINALS, MPE, QUERY, TreeOptions
from bayes.inference.junction_tree.compiled import CompiledTree
from bayes.inference.junction_tree.factor_graph import FactorGraph
from bayes.inference.junction_tree.marginals import PackedMarginals
from bayes.inference.junction_tree.query_plan import QueryPlan, QuerySignature
from bayes.inference.limits import MEMORY_LIMIT, may_overflow
from bayes.inference.noisy_nodes import implied_findings, without_chains
from bayes.inference.ordering import (
    PER_SEPARATOR_ENTRY,
    InteractionGraph,
    greedy,
    min_size,
    size_of,
)
from bayes.model import (
    Distribution,
    Evidence,
    Explanation,
    Findings,
    Marginals,
    ModelData,
    Table,
    Targets,
)
from bayes.model.distribution import LogNormaliser

MOST_PLANS_KEPT = 32
CERTAIN = np.ones(1)  # the marginal of a variable with one state
FEW_OBSERVED = 0.3  # up to this share of variables, evidence does little to shrink the tree
PLANNING = 25e-6  # rough seconds to plan for one variable, as `EliminationOrder.seconds` counts
REPLANNING_RATIO = 3  # replanning pays once a pass takes this many times as long as planning


class JunctionTreeEngine:
    """Answers exact queries about one model."""

    def __init__(self, model: ModelData, full_tables: bool = False) -> None:
        self.graph, self._model = FactorGraph(model, full_tables), model
        self._plans: dict[tuple[QuerySignature, TreeOptions], list[QueryPlan]] = {}
        self._log_partition = 0.0 if self.graph.directed else None

    def __getstate__(self) -> dict[str, object]:
        # Plans hold functions, which cannot be pickled. They are made again when needed.
        kept = {name: vars(self)[name] for name in ("graph", "_model", "_log_partition")}
        return kept | {"_plans": {}}

    def query(self, targets: Targets, evidence: Evidence | None) -> Distribution:
        """The joint posterior of the targets, by a collect pass."""
        findings = self._observe(evidence)
        table, _ = self._posterior(targets, findings)
        return distribution(targets, table, findings.hard, findings.evidence)

    def marginals(self, evidence: Evidence | None) -> Marginals:
        """The posterior of each unobserved variable, by a collect and a distribute pass."""
        findings = self._observe(evidence)
        suits = self._few_observed(findings.hard) and not findings.soft
        if suits and self._compiled and (found := self._compiled.marginals(findings)):
            return self.unpacked([found], findings)
        plans = self._plans_for(QuerySignature.of(self.graph, (), findings), MARGINALS)
        return self.unpacked([plan.marginals(findings, MEMORY_LIMIT) for plan in plans], findings)

    def can_answer(self, targets: Targets, evidence: Evidence | None) -> bool:
        """Whether the query, or without targets all the marginals, would fit in memory."""
        findings = self._observe(evidence)
        signature = QuerySignature.of(self.graph, targets, findings)
        plans = self._plans_for(signature, QUERY if targets else MARGINALS)
        if targets:
            plans = plans + self._checks(plans[0], findings)
        return all(plan.tree_plan.fits(MEMORY_LIMIT) for plan in plans)

    def rough_seconds(self, targets: Targets, evidence: Evidence | None, most: float) -> float:
        """The cost of a pass over the whole model, by the quickest heuristic; inf above `most`."""
        graph = self.graph
        hard = {graph.numbers[name] for name in self._observe(evidence).hard}
        scopes = [tuple([v for v in scope if v not in hard]) for scope in graph.scopes]
        joint_size = size_of(set().union(*scopes), graph.sizes)
        moral = InteractionGraph(scopes, graph.sizes, joint_size)
        order = greedy(moral, min_size, graph.scope(targets), QUERY.small, to_beat=most)
        return order.seconds + PER_SEPARATOR_ENTRY * order.rest_size

    def mpe(self, evidence: Evidence | None) -> Explanation:
        """The most probable states of all the unobserved variables together."""
        graph = self.graph
        if graph.chains:
            graph = FactorGraph(without_chains(self._model, evidence))
        findings, factors = graph.observe(evidence), range(len(graph.scopes))
        plan = QueryPlan(graph, factors, QuerySignature.of(graph, (), findings), MPE)
        chosen, log_product = plan.mpe(findings)
        states = {v.name: v.states[chosen.get(at, 0)] for at, v in graph.unobserved(findings)}
        return Explanation(states, log_product, self.normaliser)

    def checked_log_total(self, evidence: Evidence | None) -> float:
        """ln of the factors' product, summed over all that the evidence allows; 0 is an error."""
        findings = self._observe(evidence)
        if self.graph.directed and not findings.evidence:
            return 0.0
        return self._posterior((), findings)[1]

    def log_total(self, evidence: Evidence | None) -> float:
        """As `checked_log_total`, but -inf if the evidence is impossible."""
        try:
            return self.checked_log_total(evidence)
        except ImpossibleEvidence:
            return -inf

    def log_partition(self) -> float:
        """ln of the partition function, which turns the factors' product into probabilities."""
        if self._log_partition is None:
            self._log_partition = self.checked_log_total(None)
        return self._log_partition

    @property
    def normaliser(self) -> LogNormaliser | None:
        """What an answer must call to turn its total into a probability; a network needs none."""
        return None if self.graph.directed else self.log_partition

    def pruned(self, signature: QuerySignature, options: TreeOptions) -> QueryPlan:
        """A plan for the targets' posterior, which also shows if any evidence is impossible."""
        return self._plan(signature, options, self.graph.with_zeros(signature.hard))

    def whole(
        self, signature: QuerySignature, options: TreeOptions, order: Sequence[int] = ()
    ) -> QueryPlan:
        """A plan on all the factors."""
        return QueryPlan(self.graph, range(len(self.graph.scopes)), signature, options, order)

    def unpacked(self, parts: Sequence[PackedMarginals], findings: Findings) -> Marginals:
        """The marginals that one or more plans have found, by name."""
        tables = {v: numbers[at] for numbers, places, _ in parts for v, at in places.items()}
        posteriors = {
            variable.name: Distribution((variable,), tables.get(number, CERTAIN), findings.evidence)
            for number, variable in self.graph.unobserved(findings)
        }
        return Marginals(posteriors, parts[0].log_total, self.normaliser)

    def replanning_pays(self, seconds: float) -> bool:
        """Whether replanning for the evidence costs less than it saves, in a pass this long."""
        return seconds > REPLANNING_RATIO * PLANNING * len(self.graph.sizes)

    def _observe(self, evidence: Evidence | None) -> Findings:
        """The evidence, and what it implies for the chains of noisy nodes."""
        findings = self.graph.observe(evidence)
        if self.graph.chains:
            findings.hard.update(implied_findings(self._model, findings.hard))
        return findings

    def _plan(
        self, signature: QuerySignature, options: TreeOptions, also: Sequence[int] = ()
    ) -> QueryPlan:
        """A plan for the targets, with what bears on `also`; without targets, for P(evidence)."""
        graph, (targets, hard, soft) = self.graph, signature
        if targets:
            return QueryPlan(
                graph, graph.requisite((*targets, *soft, *also), hard), signature, options
            )
        return QueryPlan(graph, graph.relevant([*hard, *soft]), signature, options)

    def _checks(self, plan: QueryPlan, findings: Findings) -> list[QueryPlan]:
        """A query about the doubtful findings that a plan leaves out, if there are any."""
        if doubtful := plan.doubtful(findings):
            return self._plans_for(QuerySignature(doubtful, plan.signature.hard, ()), QUERY)
        return []

    def _plans_for(self, signature: QuerySignature, options: TreeOptions) -> list[QueryPlan]:
        if (plans := self._plans.get((signature, options))) is None:
            if len(self._plans) >= MOST_PLANS_KEPT:
                self._plans.clear()
            one = options is QUERY
            plans = [self._plan(signature, options)] if one else self._for_marginals(signature)
            self._plans[signature, options] = plans
        return plans

    def _posterior(self, targets: Targets, findings: Findings) -> tuple[Table, float]:
        [plan] = self._plans_for(QuerySignature.of(self.graph, targets, findings), QUERY)
        for check in self._checks(plan, findings):
            check.posterior(findings, MEMORY_LIMIT)  # raises if they are impossible
        return plan.posterior(findings, MEMORY_LIMIT)

    def _few_observed(self, hard: Sized) -> bool:
        return len(hard) <= FEW_OBSERVED * len(self.graph.sizes)

    @cached_property
    def _without_evidence(self) -> QueryPlan:
        return self.whole(QuerySignature.of(self.graph, (), self.graph.observe(None)), COMPILED)

    @cached_property
    def _compiled(self) -> CompiledTree | None:
        """One tree for any evidence, unless planning for each query would be quicker."""
        seconds = self._without_evidence.tree_plan.elimination.seconds
        if self.replanning_pays(seconds) or may_overflow(self.graph.log_bound):
            return None
        return CompiledTree(self._without_evidence)

    def _for_marginals(self, signature: QuerySignature) -> list[QueryPlan]:
        """One tree for the whole model, or else one for each variable without children."""
        order: list[int] = []
        if self._few_observed(signature.hard):
            elimination = self._without_evidence.tree_plan.elimination
            order = [*elimination.separators, *elimination.rest] if elimination.separators else []
        whole = self.whole(signature, MARGINALS, order)
        return self._in_parts(signature, whole, order) or [whole]

    def _in_parts(
        self, signature: QuerySignature, whole: QueryPlan, order: Sequence[int]
    ) -> list[QueryPlan] | None:
        """A plan for each childless variable, over its and the evidence's ancestors, if cheaper.

        One tree must join the parents of every variable. That can make it vast although no single
        marginal depends on many of those joins.
        """
        graph, fits = self.graph, whole.tree_plan.fits(MEMORY_LIMIT)
        budget = whole.tree_plan.elimination.seconds if fits else inf
        if not graph.directed or not self.replanning_pays(budget):
            return None
        observed = [*signature.hard, *signature.soft]
        parents = {parent for scope in graph.scopes for parent in scope[:-1]}
        childless = sorted(set(range(len(graph.sizes))).difference(parents, observed))
        budget -= PLANNING * len(childless) * len(graph.relevant(observed))
        parts = []
        for variable in childless:
            if budget <= 0:
                return None
            factors = graph.relevant([variable, *observed])
            parts.append(QueryPlan(graph, factors, signature, MARGINALS, order))
            if not parts[-1].tree_plan.fits(MEMORY_LIMIT):
                return None
            budget -= parts[-1].tree_plan.elimination.seconds
        return parts if budget > 0 else None
