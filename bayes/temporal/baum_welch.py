"""Baum-Welch: expectation-maximisation for sequences.

Only the E step is new. It smooths each sequence, and adds up each family's posterior over the
steps, since every step shares one table. The M step, the rounds and the choice among starts are
those of `bayes.learning`, which sees all the model's tables as one ordinary network.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from bayes.data.dataset import EncodedCases
from bayes.data.evidence_rows import UNOBSERVED, Codes
from bayes.errors import DataError, ImpossibleEvidence
from bayes.learning.counts import Counts, count, log_likelihood, maximum_likelihood
from bayes.learning.em import EStep
from bayes.learning.fitting import FitOptions, Smoothing, fit_encoded
from bayes.learning.report import FitReport
from bayes.model import NetworkData, Node, Table
from bayes.model.dynamic_network_data import DynamicNetworkData, previous
from bayes.model.structure_notes import never_observed, node_of, with_hidden
from bayes.model.unseen_rows import at_later_steps
from bayes.temporal.filtering import smooth
from bayes.temporal.posteriors import Passes
from bayes.temporal.steps import Steps


def expected_counts(passes: Passes) -> tuple[dict[str, Table], dict[str, Table]]:
    """Σₜ P(family at t | evidence) for each variable: over the first steps, and over the others.

    A sensor has the same table at every step, so its counts are all among the others.
    """
    model, chain, arithmetic = passes.model, passes.chain, passes.arithmetic
    tables, is_real = chain.tables, chain.chunks.cut(np.ones(len(passes.steps), bool), False)
    first, later = (_no_counts(model, network) for network in (model.first, model.later))
    others = [name for name in model.variables if name not in tables.sensors]
    openings = []  # the evidence and the backward message at each sequence's first step
    assert passes.later is not None
    for t in chain.chunks:
        belief, overlap = smooth(passes.beliefs[t], passes.later[t], arithmetic)
        belief = arithmetic.probabilities(belief)
        for name in tables.sensors & tables.observed:
            parents = passes.joint(model.later.parents[name], belief, t)
            later[name] += _counts_by_state(parents, chain.column(name)[t], later[name].shape)
        # Scaled like this, the message makes each step's product sum to 1.
        message = arithmetic.divide(passes.later[t], arithmetic.times(overlap, passes.totals[t]))
        opens = np.flatnonzero(chain.is_first[t] & is_real[t])
        openings.append((chain.codes[t][:, opens], message[:, opens]))
        message[:, chain.firsts(t)] = arithmetic.zero
        given = {tables.before: passes.earlier[t], tables.now: message}
        for name in others:
            family = model.later.factors[name].names
            total = tables.whole_steps[1].product(family, chain.codes[t], given, total=True)
            later[name] += arithmetic.probabilities(total).reshape(later[name].shape)
    codes, message = (np.hstack(columns) for columns in zip(*openings, strict=True))
    for name in others:
        family = model.first.factors[name].names
        total = tables.whole_steps[0].product(family, codes, {tables.now: message}, total=True)
        first[name] += arithmetic.probabilities(total).reshape(first[name].shape)
    return first, later


def _no_counts(model: DynamicNetworkData, network: NetworkData) -> dict[str, Table]:
    return {name: np.zeros(network.factors[name].table.shape) for name in model.variables}


def _counts_by_state(parents: Table, codes: Codes, shape: tuple[int, ...]) -> Table:
    """The parents' posteriors, summed over the steps with each reading. A gap adds nothing."""
    width = shape[-1] + 1
    cells = np.arange(1, 1 + len(parents) * width, width)[:, None] + codes
    counts = np.bincount(cells.ravel(), parents.ravel(), len(parents) * width)
    return np.asarray(counts.reshape(-1, width)[:, 1:].reshape(shape), float)


class SequenceEStep(EStep):
    """The E step, on the network of all the tables: a later step's, and then the initial ones."""

    def __init__(self, model: DynamicNetworkData, steps: Steps) -> None:
        if not steps.observed:
            raise DataError(f"{steps.data.origin}there are no steps to learn from")
        self._model, self._steps = model, steps
        self._first_names = {name: f"{name}[t=0]" for name in model.initial}
        initial = [model.first.nodes[old].renamed(new) for old, new in self._first_names.items()]
        self.tables = NetworkData(
            [*model.later.nodes.values(), *initial], model.name, at_later_steps(model.metadata)
        )
        self.is_complete = len(steps.complete) == len(model.variables)
        if self.is_complete:
            later = self.cases[~steps.is_first, : len(model.later.variables)]
            first = count(model.first, steps.codes.T[steps.is_first])
            self.observed = self._merged(first, count(model.later, later))

    @cached_property
    def cases(self) -> Codes:
        """Each step as a case of that network, from which EM makes its first guesses."""
        steps = self._steps
        now = dict(zip(steps.variables, steps.codes, strict=True))
        before = [
            np.where(steps.is_first, UNOBSERVED, np.roll(now[n], 1)) for n in self._model.interface
        ]
        first = [np.where(steps.is_first, now[name], UNOBSERVED) for name in self._first_names]
        return np.array([*steps.codes, *before, *first]).T

    def _merged(self, first: Counts, later: Counts) -> Counts:
        """Counts by table. The previous step's variables have no real tables, and get none."""
        counts = {name: np.zeros(cpt.table.shape) for name, cpt in self.tables.factors.items()}
        for name in self._model.variables:
            counts[name] += later[name]
            counts[self._first_names.get(name, name)] += first[name]
        return counts

    def nodes_in(self, tables: NetworkData) -> tuple[list[Node], list[Node]]:
        """A dynamic network's nodes, and its initial nodes, from the network of all its tables."""
        initial = [node_of(tables, new).renamed(old) for old, new in self._first_names.items()]
        return [node_of(tables, name) for name in self._model.variables], initial

    def expected_counts(self, network: NetworkData) -> tuple[Counts, float]:
        if self.is_complete:
            return self.observed, log_likelihood(network, self.observed)
        model = DynamicNetworkData(*self.nodes_in(network))
        passes = Passes.exact(model, self._steps, smoothing=True)
        try:
            passes.check_possible(0, self._steps)
        except ImpossibleEvidence as error:
            raise DataError(f"{error}, and learning cannot raise a table's zeros") from None
        return self._merged(*expected_counts(passes)), passes.log_probability


def baum_welch_step(model: DynamicNetworkData, steps: Steps) -> DynamicNetworkData:
    """One E step and one M step, as in the textbook."""
    expectation = SequenceEStep(model, steps)
    counts, _ = expectation.expected_counts(expectation.tables)
    nodes = expectation.nodes_in(maximum_likelihood(expectation.tables, counts))
    return DynamicNetworkData(*nodes, model.name, model.metadata)


def baum_welch(
    model: DynamicNetworkData, steps: Steps, options: FitOptions
) -> tuple[DynamicNetworkData, FitReport]:
    """The model with the tables that best fit some sequences, and a report of the fit."""
    options.check()
    expectation = SequenceEStep(model, steps)
    is_inherited = options.smoothing is None and not options.confidence
    smoothing = Smoothing.of(model.first) if is_inherited else Smoothing(options.smoothing or 0)
    cases = EncodedCases(expectation.cases, None, {})
    tables, report = fit_encoded(
        expectation.tables, cases, steps.place, smoothing, options, expectation
    )
    # A gap at every first step does not make a variable hidden.
    tables.metadata = with_hidden(tables, never_observed(tables).intersection(model.variables))
    lagged = set(map(previous, model.interface))
    report = replace(
        report,
        cases=len(steps),
        empty_cells=int(np.count_nonzero(steps.codes == UNOBSERVED)),
        unseen_rows={name: rows for name, rows in report.unseen_rows.items() if name not in lagged},
        notes=tuple(steps.data.notes),
    )
    return DynamicNetworkData(*expectation.nodes_in(tables), model.name, tables.metadata), report
