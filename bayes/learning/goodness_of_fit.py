"""How well a network predicts some cases."""

from itertools import compress
from math import inf, log
from typing import NamedTuple

import numpy as np

from bayes.data.dataset import Dataset
from bayes.data.evidence_rows import UNOBSERVED
from bayes.errors import DataError, ImpossibleEvidence, listing
from bayes.inference.batches import evidence_rows
from bayes.inference.junction_tree import JunctionTreeEngine, query_batch
from bayes.learning.fitting import TOO_SMALL, OnUnknown, counts_for_weights, encode_cases
from bayes.model import NetworkData


class Score(NamedTuple):
    """ln P(cases) under a network's tables, and the criteria that follow. Higher is better."""

    log_likelihood: float
    parameters: int
    cases: float
    impossible: str | None = None  # where the first case of probability zero is, if there is one
    notes: tuple[str, ...] = ()  # what was not scored, and how the cases were read

    @property
    def per_case(self) -> float:
        """The mean log-likelihood, by which to compare networks on held-out cases."""
        return self.log_likelihood / self.cases

    @property
    def bic(self) -> float:
        """ln L - (parameters / 2) ln N."""
        return self.log_likelihood - self.parameters / 2 * log(self.cases)

    @property
    def aic(self) -> float:
        """ln L - parameters."""
        return self.log_likelihood - self.parameters

    def __repr__(self) -> str:
        lines = [
            f"cases: {self.cases:,.10g}; parameters: {self.parameters:,}",
            f"log-likelihood: {self.log_likelihood:,.2f} ({self.per_case:.4f} a case)",
            f"BIC: {self.bic:,.2f}; AIC: {self.aic:,.2f}",
        ]
        if self.impossible:
            lines.append(f"{self.impossible}: this case is impossible in the network")
        return "\n".join([*lines, *self.notes])


def score(
    network: NetworkData, engine: JunctionTreeEngine, data: Dataset, unknown: OnUnknown
) -> Score:
    """Σ weight ln P(what the case observes). An empty cell or a missing column is summed out."""
    data.refuse_other_states(network.variables)
    (codes, weights, _), skipped = encode_cases(data, network.variables, unknown)
    weights = np.ones(len(codes)) if weights is None else weights
    rows = np.flatnonzero((codes.max(axis=1) > UNOBSERVED) & (weights > 0))
    if not len(rows):
        raise DataError(f"{data.origin}there are no cases to score")
    parameters = sum(cpt.parameter_count() for cpt in network.factors.values())
    cases, notes = float(weights[rows].sum()), (*data.notes, *skipped)
    # Whatever is left out raises the log-likelihood, so it must not go unmentioned.
    if absent := list(compress(network.variables, codes.max(axis=0) == UNOBSERVED)):
        notes += (f"Summed out, since no case observes them: {listing(absent)}",)
    if counts_for_weights(data.weights)[1]:
        notes += (f"{TOO_SMALL}, so BIC and AIC mean nothing; scale them to sum to the cases",)
    try:
        _, logs = query_batch(engine, evidence_rows(codes.T.take(rows, axis=1).T, {}), ())
    except ImpossibleEvidence as error:
        return Score(-inf, parameters, cases, data.place(rows[error.row or 0]), notes)
    return Score(float(logs @ weights[rows]), parameters, cases, None, notes)
