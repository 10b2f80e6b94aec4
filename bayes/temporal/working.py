"""The working of a filter: for each step, the arithmetic of predict, weigh and normalise."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from bayes.documents import MOST_ROWS, Block, RichText, Script, Section, Tabular, joined, number
from bayes.errors import ImpossibleEvidence, InvalidQuery
from bayes.model import Distribution, Evidence, Factor, Table, Variable, describe
from bayes.model.dynamic_network_data import DynamicNetworkData, previous
from bayes.model.factor import pointwise_product
from bayes.temporal.filtering import FilterStep, predict, update
from bayes.temporal.posteriors import filter_in_parts
from bayes.temporal.steps import Steps
from bayes.temporal.transitions import SparseTransition
from bayes.working.steps import Working, WorkingStep, too_long

MOST_STEPS = 100
MOST_TERMS = 4  # of a sum that is written out
DIGITS = 4


class WorkedStep(NamedTuple):
    """One step: what went in, and its arithmetic over the joint states of the working."""

    number: int
    evidence: Evidence
    before: Table | None  # the belief about the interface; None at the first step
    likelihood: Table
    result: FilterStep


class FilterWorking(Working):
    """The `steps` of a filter. Its state is every variable but the sensors, taken together."""

    method = "filtering"

    def __init__(self, model: DynamicNetworkData, steps: Steps, only: int | None) -> None:
        self._model = model
        self._sensors = [name for name in model.sensors if name not in model.initial]
        self.variables = [v for name, v in model.variables.items() if name not in self._sensors]
        if not self.variables:
            raise InvalidQuery(f"nothing in {model.name!r} carries over from one step to the next")
        if prod(variable.size for variable in self.variables) > MOST_ROWS:
            raise too_long(f"a table of more than {MOST_ROWS} joint states at each step")
        if only is None and len(steps) > MOST_STEPS:
            raise too_long(f"more than {MOST_STEPS} steps; choose one of them")
        if not (only or 0) < len(steps):
            raise InvalidQuery(
                f"there is no step {only or 0:,} among {len(steps):,}; they count from 0"
            )
        before = [model.later.variables[previous(name)] for name in model.interface]
        self._matrix = self._table(model.later.factors, before)
        self.steps = [
            self._step(steps, at) for at in (range(len(steps)) if only is None else [only])
        ]
        belief = self.steps[-1].result.belief.reshape([v.size for v in self.variables])
        self.posterior = Distribution(self.variables, belief)

    def _table(self, cpts: Mapping[str, Factor], given: Sequence[Variable]) -> Table:
        """P(state | given), with a row for each joint state of the given variables."""
        whole = pointwise_product([cpts[variable.name] for variable in self.variables])
        table = whole.aligned([*given, *self.variables])
        return table.reshape(prod(variable.size for variable in given), -1)

    def _step(self, steps: Steps, at: int) -> WorkedStep:
        before, predicted = None, self._table(self._model.first.factors, ())[0]
        if at:
            *_, (start, passes) = filter_in_parts(self._model, steps.part(0, at))
            passes.check_possible(start, steps)
            before = passes.arithmetic.probabilities(passes.last_belief)
            predicted = predict(before, SparseTransition.of(self._matrix))
        likelihood = self._likelihood(evidence := steps.evidence(at))
        try:
            return WorkedStep(at, evidence, before, likelihood, update(predicted, likelihood))
        except ImpossibleEvidence:
            raise steps.impossible(at) from None

    def _likelihood(self, evidence: Evidence) -> Table:
        likelihood = np.ones([variable.size for variable in self.variables])
        for name, state in evidence.items():
            variable = self._model.variables[name]
            factor = Factor([variable], np.eye(variable.size)[variable.index(state)])
            if name in self._sensors:
                factor = (factor * self._model.later.factors[name]).sum_out(name)
            likelihood *= factor.aligned(self.variables)
        return likelihood.ravel()

    def _state(self, step: int, variables: Sequence[Variable] = ()) -> str:
        script = Script(str(step), f"_{step}")
        return joined(", ", [RichText(v.name, script) for v in variables or self.variables])

    def _walk(self) -> Iterator[WorkingStep]:
        for step in self.steps:
            yield from self._phases(step)

    def _phases(self, step: WorkedStep) -> Iterator[WorkingStep]:
        state, names = self._state(step.number), tuple(v.name for v in self.variables)
        seen, result = describe(step.evidence), step.result
        if step.before is None:
            text = RichText("Start from the prior, P(", state, ").")
            table = self._tabular({"prior": _numbers(result.predicted)})
        else:
            interface = [self._model.variables[name] for name in self._model.interface]
            earlier = self._state(step.number - 1, interface)
            text = RichText("Predict: sum P(", state, " | ", earlier, ")")
            text = RichText(text, " times the belief about ", earlier, ".")
            sums = {"sum": self._sums(step.before)} if len(step.before) <= MOST_TERMS else {}
            table = self._tabular(sums | {"predicted": _numbers(result.predicted)})
        yield WorkingStep("predict", text, names, table=table)
        if not step.evidence:
            yield WorkingStep("weigh", "Nothing is observed, so that is the belief.", names)
            return
        columns = {"predicted" if step.number else "prior": result.predicted}
        columns |= {"likelihood": step.likelihood, "weighted": result.weighted}
        table = self._tabular({heading: _numbers(column) for heading, column in columns.items()})
        text = RichText(f"Weigh: multiply by the likelihood, P({seen} | ", state, ").")
        yield WorkingStep("weigh", text, (*names, *step.evidence), table=table)
        total = number(float(result.probability), DIGITS)
        text = RichText("Normalise: divide by the total, ", total, ".")
        table = self._tabular({"belief": _numbers(result.belief)})
        yield WorkingStep("normalise", text, names, table=table)

    def _sums(self, before: Table) -> list[str]:
        sums = [np.transpose([column, before]) for column in self._matrix.T]
        return [joined(" + ", [joined(" × ", _numbers(pair)) for pair in terms]) for terms in sums]

    def _tabular(self, columns: dict[str, list[str]]) -> Tabular:
        labels = product(*(map(str, variable.states) for variable in self.variables))
        rows = [[*label, *cells] for label, *cells in zip(labels, *columns.values(), strict=True)]
        header = [*(variable.name for variable in self.variables), *columns]
        return Tabular("", header, rows, labels=len(self.variables))

    def blocks(self) -> Iterator[Block]:
        for step in self.steps:
            parts = [part for phase in self._phases(step) for part in (phase.text, phase.table)]
            yield Section(f"Step {step.number:,}", [part for part in parts if part])


def _numbers(column: Table) -> list[str]:
    return [number(value, DIGITS) for value in column.tolist()]
