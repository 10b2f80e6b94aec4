"""From a table of steps to a row of answers for each, by an exact method or by particles."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from bayes.arguments import Seed
from bayes.data.dataset import Dataset
from bayes.data.evidence_rows import Codes
from bayes.errors import InvalidQuery, SamplingFailed, TooLarge, did_you_mean
from bayes.inference.batches import Batch
from bayes.inference.limits import BYTES_PER_ENTRY, MEMORY_LIMIT, in_bytes
from bayes.model import Table, Variable, describe
from bayes.model.dynamic_network_data import DynamicNetworkData
from bayes.temporal.posteriors import Passes, filter_in_parts
from bayes.temporal.steps import Steps

if TYPE_CHECKING:
    from matplotlib.figure import Figure

METHODS = ("exact", "particles")


class FilterMethod(NamedTuple):
    """How to filter, as the user asked."""

    method: str = "exact"
    samples: int | None = None
    seed: Seed = None

    def uses_particles(self) -> bool:
        """Whether the method samples. An unknown one, or an option that it ignores, is refused."""
        if self.method not in (*METHODS, "auto"):
            raise InvalidQuery(f"no method {self.method!r}. {did_you_mean(self.method, METHODS)}")
        if self.method != "particles" and self.samples is not None:
            raise InvalidQuery("samples are for the method 'particles'; this one is exact")
        return self.method == "particles"


class StepAnswers(NamedTuple):
    """For some positions: each target's posteriors, a column for each; and other figures."""

    tables: list[Table]
    log_totals: Table  # ln P(a step's evidence | the earlier evidence), for every position
    effective_sample_size: Table | None = None


class StepBatch(Batch):
    """A `Batch` whose rows are steps.

    It lists only the variables that it was asked about. By default, those are the ones that some
    step leaves unobserved; any other can still be looked up.

    Attributes:
        effective_sample_size: For a particle filter, about how many particles of equal weight each
            step's are worth. For an exact method, None.
    """

    def __init__(self, steps: Steps, targets: Sequence[Variable], answers: StepAnswers) -> None:
        tables = [steps.in_table_order(table.T) for table in answers.tables]
        posteriors = dict(zip(targets, tables, strict=True))
        super().__init__(steps.data, posteriors, answers.log_totals, None, {})
        sizes = answers.effective_sample_size
        # `Any` spares a particle filter's caller the check for None.
        self.effective_sample_size: Table | Any = None
        if sizes is not None:
            self.effective_sample_size = steps.in_table_order(sizes)
        self.steps = steps
        self.variables |= {name: steps.variables[name] for name in steps.complete}

    def __getitem__(self, name: str) -> Table:
        if name in self or name not in self.variables:
            return super().__getitem__(name)
        codes = self.steps.codes[list(self.steps.variables).index(name)]
        is_state = codes[:, None] == np.arange(self.variables[name].size)
        return self.steps.in_table_order(is_state.astype(float))

    def plot(self, title: str = "") -> "Figure":
        """A matplotlib figure of each belief against time, above the evidence."""
        from bayes.temporal.plots import plot_steps

        return plot_steps(self.steps, title, self, {})

    @cached_property
    def log_probability(self) -> Table:
        """For each row, ln P(its sequence's evidence, up to and including that row)."""
        return self.steps.in_table_order(_running_totals(self._log_totals, self.steps.is_first))


def _running_totals(numbers: Table, is_first: Codes | np.ndarray) -> Table:
    """Cumulative sums that start again with each sequence."""
    sums = numbers.cumsum()
    return np.asarray(sums - (sums - numbers)[is_first][is_first.cumsum() - 1])


def filtered(
    model: DynamicNetworkData,
    steps: Steps,
    targets: Sequence[Variable],
    how: FilterMethod,
    positions: Codes | None = None,
) -> StepAnswers:
    """The filter's answers at some positions; by default, at all."""
    if positions is None:
        check_size(targets, len(steps))
    if how.uses_particles():
        return _by_particles(model, steps, targets, how, positions)
    parts, log_totals = [], []
    for start, passes in filter_in_parts(model, steps):
        passes.check_possible(start, steps)
        if positions is None:
            parts.append(passes.marginals(targets))
        else:
            inside = positions[(positions >= start) & (positions < start + len(passes.steps))]
            parts.append(passes.marginals_at(targets, inside - start))
        log_totals.append(passes.log_totals)
    return StepAnswers(
        [_joined(tables) for tables in zip(*parts, strict=True)], _joined(log_totals)
    )


def _joined(parts: Sequence[Table]) -> Table:
    return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=-1)


def smoothed(model: DynamicNetworkData, steps: Steps, targets: Sequence[Variable]) -> StepAnswers:
    """The smoother's answers at every position."""
    check_size(targets, len(steps))
    passes = Passes.exact(model, steps, smoothing=True)
    passes.check_possible(0, steps)
    return StepAnswers(passes.marginals(targets), passes.log_totals)


def predicted(
    model: DynamicNetworkData,
    steps: Steps,
    targets: Sequence[Variable],
    how: FilterMethod,
    ahead: int,
) -> StepBatch:
    """Prediction is filtering without evidence: a row for each step after each sequence's last."""
    sequences = max(1, int(steps.is_first.sum()))
    check_size([*model.variables.values()], ahead * sequences)
    extended, future = steps.extended(ahead)
    tables, log_totals, sizes = filtered(model, extended, targets, how, future)
    is_first = np.arange(len(future)) % ahead == 0
    so_far = np.where(is_first, _running_totals(log_totals, extended.is_first)[future], 0)
    columns: dict[str, object] = {}
    if steps.by and len(steps):
        columns[steps.by] = [name for name in steps.sequence_names() for _ in range(ahead)]
    columns["steps ahead"] = np.arange(len(future)) % ahead + 1
    rows = Steps(model.variables, Dataset(columns), extended.codes[:, future], is_first)
    return StepBatch(rows, targets, StepAnswers(tables, so_far, sizes))


def check_size(targets: Sequence[Variable], rows: int) -> None:
    """Refuse an answer that would not fit in memory."""
    if (size := BYTES_PER_ENTRY * rows * sum(v.size for v in targets)) > MEMORY_LIMIT // 2:
        raise AnswerTooLarge(
            f"the answer for {rows:,} steps would take {in_bytes(size)}; the limit is"
            f" {in_bytes(MEMORY_LIMIT // 2)}. Ask about fewer steps, or fewer variables"
        )


class AnswerTooLarge(TooLarge):
    """A refusal that no other method would avoid."""


def _by_particles(
    model: DynamicNetworkData,
    steps: Steps,
    targets: Sequence[Variable],
    how: FilterMethod,
    positions: Codes | None,
) -> StepAnswers:
    from bayes.temporal.population import Population  # exact methods have no use for the samplers

    population = Population(model, how.samples, how.seed)
    wanted = range(len(steps)) if positions is None else positions.tolist()
    tables = [np.empty((target.size, len(wanted))) for target in targets]
    log_totals, sizes, done = np.empty(len(steps)), np.empty(len(wanted)), 0
    for position, is_first in enumerate(steps.is_first.tolist()):
        try:
            log_totals[position] = population.advance(steps.codes[:, position], is_first)
        except SamplingFailed as failure:
            raise lost(steps.place(position), failure, describe(steps.evidence(position))) from None
        if done < len(wanted) and wanted[done] == position:
            for table, estimate in zip(tables, population.estimates(targets), strict=True):
                table[:, done] = estimate
            sizes[done], done = population.effective_sample_size, done + 1
    return StepAnswers(tables, log_totals, sizes)


def lost(place: str, failure: SamplingFailed, evidence: str) -> SamplingFailed:
    """A particle filter's failure, with its step and some advice."""
    return SamplingFailed(
        f"{place}: {failure}. The evidence {evidence} is impossible or very rare here."
        " Use more particles, or the exact method"
    )
