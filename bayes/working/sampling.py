"""The working of direct, rejection and weighted sampling: a few samples, variable by variable."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, product
from math import floor

import numpy as np

from bayes.arguments import Seed
from bayes.documents import MOST_ROWS, Block, RichText, Tabular, joined, number, rows_left_out
from bayes.errors import InvalidQuery
from bayes.model import (
    Distribution,
    Evidence,
    Findings,
    ModelData,
    NetworkData,
    State,
    Targets,
    describe,
)
from bayes.model.factor import checked_shape
from bayes.working import draws
from bayes.working.draws import TracedSample, VariableDraw, interval_of
from bayes.working.steps import Working, WorkingStep

SAMPLERS = {
    "direct": "Direct sampling",
    "rejection": "Rejection sampling",
    "likelihood-weighting": "Likelihood weighting",
}
SAMPLES_WRITTEN = 10
RULE = "The states of a row divide [0, 1) in the order shown, and the random number picks one."


class CountedWorking(Working):
    """A sampler's working, which ends in the `totals` for each state of the targets."""

    _is_weighted = False

    def _count(
        self,
        targets: Targets,
        evidence: Evidence,
        samples: Iterable[tuple[Mapping[str, State], float]],
    ) -> None:
        """Add up the samples' weights, and normalise."""
        self._targets, self._evidence = targets, evidence
        self.totals = np.zeros(checked_shape(targets, "the estimate"))
        for states, weight in samples:
            self.totals[tuple(v.index(states[v.name]) for v in targets)] += weight
        self.total = float(self.totals.sum())
        self.posterior = None
        if targets and self.total:
            self.posterior = Distribution(targets, self.totals / self.total, evidence)

    def _estimate(self) -> Tabular:
        """The totals and, if there is a posterior, the estimates."""
        combinations = islice(product(*(target.states for target in self._targets)), MOST_ROWS)
        names = [target.name for target in self._targets]
        header = [*names, "weight" if self._is_weighted else "samples"]
        rows = [
            [*map(str, states), number(total)]
            for states, total in zip(combinations, self.totals.flat, strict=False)
        ]
        title = "Counts"
        if self.posterior:
            title, header = f"Estimate of {self.posterior.notation}", [*header, "estimate"]
            rows = [
                [*row, number(p)] for row, p in zip(rows, self.posterior.table.flat, strict=False)
            ]
        return Tabular(title, header, rows, rows_left_out(self.totals.size), len(names))


class SamplingWorking(CountedWorking):
    """The `samples`, the weight that falls on each state of the targets, and the estimate.

    `posterior` is None without targets, and where no sample has any weight.
    """

    def __init__(
        self,
        model: ModelData,
        targets: Targets,
        evidence: Evidence | None,
        method: str,
        samples: int | None,
        seed: Seed,
        random_numbers: Iterable[float] | None,
    ) -> None:
        if not isinstance(model, NetworkData):
            raise InvalidQuery(
                f"{method} draws parents before children, which a Markov field lacks"
            )
        findings = Findings.read(model.variables, evidence)
        if method == "direct" and evidence:
            others = 'method="rejection" or method="likelihood-weighting"'
            raise InvalidQuery(f"direct sampling takes no evidence; use {others}")
        self.method = method
        self._is_weighted, size = method == "likelihood-weighting", len(model.variables)
        each = size - len(findings.hard) if self._is_weighted else size + len(findings.soft)
        numbers = draws.uniform_numbers(each, size, samples, seed, random_numbers)
        trace = draws.weighted if self._is_weighted else draws.kept_or_rejected
        self.samples = trace(model, findings, numbers)
        self._count(targets, findings.evidence, [(s.states, s.weight) for s in self.samples])

    def _opening(self) -> str:
        given = f", given {describe(self._evidence)}" if self._evidence else ""
        return f"{SAMPLERS[self.method]}{given}. {RULE}"

    def _walk(self) -> Iterator[WorkingStep]:
        yield WorkingStep("start", self._opening(), tuple(self._evidence))
        for count, sample in enumerate(self.samples, 1):
            states = sample.states
            for done, draw in enumerate(sample.draws, 1):
                kind = "fix" if draw.number is None else "draw"
                nodes, so_far = (*draw.parents, draw.variable), dict(islice(states.items(), done))
                yield WorkingStep(kind, _sentence(draw), nodes, draw.variable, so_far)
            text = RichText(f"Sample {count} ", self._outcome(sample))
            if failed := sample.rejected:
                yield WorkingStep("reject", text, (failed.variable,), failed.variable, states)
            else:
                yield WorkingStep("keep", text, tuple(self._evidence), None, states)
        if self._targets:
            table = self._estimate() if self.posterior else None
            names = tuple(target.name for target in self._targets)
            yield WorkingStep("estimate", self._conclusion(), names, table=table)

    def _outcome(self, sample: TracedSample) -> str:
        if sample.rejected:
            return f"is rejected: {sample.rejected.reason}"
        if not self._is_weighted:
            return "is kept: it agrees with the evidence" if self._evidence else "is complete"
        factors = [number(draw.likelihood) for draw in sample.draws if draw.likelihood is not None]
        written = [joined(" × ", factors)] if 1 < len(factors) <= MOST_ROWS else []
        return RichText("has the weight ", joined(" = ", [*written, number(sample.weight)]))

    def _conclusion(self) -> str:
        if not self.total:
            return "No sample counts, so there is no estimate"
        if self._is_weighted:
            return RichText("Divide each state's weight by the total, ", number(self.total))
        kept = sum(not sample.rejected for sample in self.samples)
        return f"Count the samples that are kept: {kept:,} of {len(self.samples):,}"

    def sample_table(self, at: int) -> Tabular:
        """One sample's draws, a row for each variable, and what became of it."""
        sample, columns = self.samples[at], 5 if self._is_weighted else 4
        header = ["row of the table", "probabilities", "random number", "state", "weight"]
        rows = [
            [d.formula, _row(d), _drawn(d.number), f"{d.variable}={d.state}", number(d.weight)]
            for d in sample.draws[:MOST_ROWS]
        ]
        outcome = [RichText("The sample ", self._outcome(sample))] if self._evidence else []
        footer = [*rows_left_out(len(sample.draws)), *outcome]
        return Tabular(f"Sample {at + 1}", header[:columns], [r[:columns] for r in rows], footer)

    def blocks(self) -> Iterator[Block]:
        yield self._opening()
        yield from map(self.sample_table, range(min(len(self.samples), SAMPLES_WRITTEN)))
        if len(self.samples) > SAMPLES_WRITTEN:
            yield f"... and {len(self.samples) - SAMPLES_WRITTEN:,} more, drawn in the same way"
        if self._targets:
            yield self._conclusion()
        if self.posterior:
            yield self._estimate()


def _row(draw: VariableDraw) -> str:
    return joined(", ", [RichText(f"{state}: ", number(p)) for state, p in draw.row.items()])


def _drawn(uniform: float | None) -> str:
    """The random number. A long one is cut, since rounding up could carry it over a boundary."""
    if uniform is None:
        return "evidence"
    return f"{uniform:g}" if round(uniform, 6) == uniform else f"{floor(uniform * 1e4) / 1e4:.4f}"


def picked(variable: str, row: Mapping[State, float], uniform: float, state: State) -> str:
    """How the random number gives the state."""
    start, end = map(number, interval_of(row, state))
    opening = f"The random number {_drawn(uniform)} lies in ["
    return RichText(opening, start, ", ", end, f"), so {variable}={state}")


def _sentence(draw: VariableDraw) -> str:
    parts = [f"{draw.formula} is (", _row(draw), "). "]
    if draw.number is None:
        parts += [f"The evidence fixes {draw.variable}={draw.state}"]
    else:
        parts += [picked(draw.variable, draw.row, draw.number, draw.state)]
    if draw.likelihood is not None:
        parts += [". The weight is multiplied by ", number(draw.likelihood)]
        parts += [", which makes ", number(draw.weight)]
    return RichText(*parts)
