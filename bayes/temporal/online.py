"""Filtering one step at a time, in constant memory."""

import numpy as np

from bayes.data.column import displayed
from bayes.data.dataset import Dataset
from bayes.data.evidence_rows import UNOBSERVED, Codes
from bayes.errors import ImpossibleEvidence, InvalidQuery, SamplingFailed
from bayes.model import Distribution, Evidence, Findings, Marginals, Table, Variable, describe
from bayes.model.dynamic_network_data import DynamicNetworkData
from bayes.temporal.answers import FilterMethod, lost
from bayes.temporal.arithmetic import LOGS
from bayes.temporal.chain import ChainTables
from bayes.temporal.population import Population
from bayes.temporal.posteriors import Passes
from bayes.temporal.steps import Steps


class OnlineFilter:
    """A filter that takes each step's evidence as it comes, and keeps only its latest belief.

    Attributes:
        steps: How many steps it has taken.
        log_probability: ln P(all the evidence so far).
        effective_sample_size: For a particle filter, that of the latest step; otherwise None.
    """

    def __init__(self, model: DynamicNetworkData, how: FilterMethod) -> None:
        self.steps, self.log_probability = 0, 0.0
        self.effective_sample_size: float | None = None
        self._model, self._no_table = model, Dataset([])
        self._population = (
            Population(model, how.samples, how.seed) if how.uses_particles() else None
        )
        self._belief: Table | None = None  # in logs, since any state may yet turn out to matter
        if not self._population:
            self._tables = ChainTables(model, frozenset(), LOGS)

    def update(self, evidence: Evidence | None = None) -> Marginals:
        """Take one step, and give each variable's belief. After an error, the step is not taken.

        Args:
            evidence: The state of each variable that this step observes; by default, none.
        """
        if hasattr(evidence, "items") and evidence is not None:
            evidence = {name: state for name, state in evidence.items() if displayed(state)}
        findings = Findings.read(self._model.variables, evidence)
        if findings.soft:
            raise InvalidQuery("a step's evidence is states; for likelihoods, add a sensor node")
        variables = list(self._model.variables.values())
        codes = np.array([findings.hard.get(variable.name, UNOBSERVED) for variable in variables])
        log_total, tables = self._advance(codes, variables, findings)
        self.steps, self.log_probability = self.steps + 1, self.log_probability + log_total
        beliefs = zip(variables, tables, strict=True)
        return Marginals({v.name: Distribution([v], t) for v, t in beliefs}, self.log_probability)

    def _advance(
        self, codes: Codes, targets: list[Variable], findings: Findings
    ) -> tuple[float, list[Table]]:
        place, is_first = f"step {self.steps:,}", not self.steps
        if self._population:
            try:
                log_total = self._population.advance(codes, is_first)
            except SamplingFailed as failure:
                raise lost(place, failure, describe(findings.evidence)) from None
            self.effective_sample_size = self._population.effective_sample_size
            return log_total, self._population.estimates(targets)
        if not self._tables.observed.issuperset(findings.hard):
            self._tables = ChainTables(
                self._model, self._tables.observed.union(findings.hard), LOGS
            )
        step = Steps(self._model.variables, self._no_table, codes[:, None], np.array([is_first]))
        passes = Passes(self._tables, step, False, self._belief)
        if passes.log_probability == -np.inf:
            cause = f"the evidence {describe(findings.evidence)} is impossible"
            raise ImpossibleEvidence(f"{place}: {cause} here", self.steps)
        self._belief = passes.last_belief
        return passes.log_probability, [table[:, 0] for table in passes.marginals(targets)]

    def __repr__(self) -> str:
        return f"<OnlineFilter of {self._model.name!r}; steps taken: {self.steps:,}>"
