"""Each variable's posterior at each step, from the filter's and the smoother's messages.

The passes run on ordinary numbers first. Normalising keeps a message's total in range, but one
state can still fall 1e-308 behind the others, be lost, and turn out later to matter. If that may
have happened, the passes run again on logarithms.
"""

from collections.abc import Iterator, Sequence
from math import prod

import numpy as np

from bayes.data.evidence_rows import Codes
from bayes.model import Table, Variable
from bayes.model.dynamic_network_data import DynamicNetworkData
from bayes.model.factor import aligned
from bayes.temporal.arithmetic import LOGS, PROBABILITIES
from bayes.temporal.chain import ChainTables, StateChain, most_steps
from bayes.temporal.chunks import Chunks, When
from bayes.temporal.filtering import backward, forward, smooth
from bayes.temporal.steps import Steps

SMALL = 1e-100  # if no belief or total is below this, nothing that underflowed can matter
MOST_LOST = 1e-290  # a bound on what underflow takes from one entry in one step
LEAST_OVERLAP = 1e-250  # of the two passes, beside which the backward pass's losses are nothing
ROUNDING = 1e-11  # between two runs whose chunks met at different steps

ROUNDED_UP = PROBABILITIES._replace(times=lambda a, b: a * b + MOST_LOST)


class Passes:
    """The filter's beliefs for some steps and, if `smoothing`, the backward messages too."""

    def __init__(
        self, tables: ChainTables, steps: Steps, smoothing: bool, start: Table | None = None
    ) -> None:
        self.steps, self.chain = steps, StateChain(tables, steps, start)
        self.model, self.arithmetic = tables.model, tables.arithmetic
        self.earlier, self.beliefs, self.totals = forward(self.chain)
        self.later = backward(self.chain) if smoothing else None
        if self.chain.is_short and self.chain.chunks.length > 1:
            self._side_by_side()

    def _side_by_side(self) -> None:
        """Make each step a chunk. What is left to do has no order, so one call then does it all."""
        joined, count = self.chain.chunks.joined, len(self.steps)
        self.chain = StateChain(self.chain.tables, self.steps, chunks=Chunks(count, count))
        self.earlier, self.beliefs = joined(self.earlier)[None], joined(self.beliefs)[None]
        self.totals = joined(self.totals)[None]
        self.later = None if self.later is None else joined(self.later)[None]

    @classmethod
    def exact(cls, model: DynamicNetworkData, steps: Steps, smoothing: bool) -> "Passes":
        """The passes, in the quickest arithmetic that loses nothing."""
        passes = cls(ChainTables(model, steps.observed, PROBABILITIES), steps, smoothing)
        if not passes._may_have_underflowed():
            return passes
        del passes  # the second run needs its memory
        return cls(ChainTables(model, steps.observed, LOGS), steps, smoothing)

    def _may_have_underflowed(self) -> bool:
        """Underflow rounds down. If rounding up changes no total, the beliefs are right."""
        if self.beliefs.min() > SMALL and self.totals.min() > SMALL:
            return False
        if not self.totals.all():
            return True
        tables = ChainTables(self.model, self.steps.observed, ROUNDED_UP)
        bounds = (chain := StateChain(tables, self.steps)).chunks.joined(forward(chain).totals)
        if (bounds > self.chain.chunks.joined(self.totals) * (1 + ROUNDING)).any():
            return True
        if self.later is None:
            return False
        overlaps = np.einsum("tsc,tsc,tc->tc", self.beliefs, self.later, self.totals)
        return bool(overlaps.min() < LEAST_OVERLAP)

    @property
    def log_totals(self) -> Table:
        """ln P(eₜ | the earlier evidence), at each position."""
        return self.chain.chunks.joined(self.arithmetic.logs(self.totals))

    @property
    def log_probability(self) -> float:
        """ln P(all the evidence). The padding observes nothing, so it adds nothing."""
        return float(self.arithmetic.logs(self.totals).sum())

    @property
    def last_belief(self) -> Table:
        """The filter's final message, from which it can go on."""
        chunk, row = divmod(len(self.steps) - 1, self.chain.chunks.length)
        return np.array(self.beliefs[row, :, chunk])

    def check_possible(self, offset: int, steps: Steps) -> None:
        """Refuse impossible evidence. These passes began at some position in all the `steps`."""
        if self.totals.min() == self.arithmetic.zero:
            raise steps.impossible(offset + int(self.log_totals.argmin()))

    def belief(self, t: When) -> Table:
        """P(Xₜ | evidence), as ordinary numbers."""
        if self.later is None:
            return self.arithmetic.probabilities(self.beliefs[t])
        smoothed, _ = smooth(self.beliefs[t], self.later[t], self.arithmetic)
        return self.arithmetic.probabilities(smoothed)

    def joint(self, names: Sequence[str], belief: Table, t: When) -> Table:
        """The joint posterior of some of a step's variables, given its `belief`."""
        state = self.model.interface
        if tuple(names) == state:
            return belief
        if set(names) <= set(state):
            sizes = [self.model.variables[name].size for name in state]
            order = [*names, *(name for name in state if name not in names)]
            table = aligned(belief.reshape(*sizes, -1), [*state, ""], [*order, ""])
            kept = prod(table.shape[: len(names)])
            return np.asarray(table.reshape(kept, -1, belief.shape[1]).sum(axis=1))
        later = self.chain.ones() if self.later is None else self.later[t]
        joint, _ = self.arithmetic.normalised(self.chain.joint(names, self.earlier[t], later, t))
        return self.arithmetic.probabilities(joint)

    def marginals(self, targets: Sequence[Variable]) -> list[Table]:
        """Each target's posterior, with a row for each state and a column for each position."""
        chunks = self.chain.chunks
        tables = [np.empty((chunks.length, target.size, chunks.count)) for target in targets]
        for t in chunks:
            belief = self.belief(t)
            for table, target in zip(tables, targets, strict=True):
                table[t] = self._marginal(target, belief, t)
        return [chunks.joined(table) for table in tables]

    def marginals_at(self, targets: Sequence[Variable], positions: Codes) -> list[Table]:
        """As `marginals`, with a column for each of a few positions."""
        rows, chunks = self.chain.chunks.places(positions.astype(np.intp))
        tables = [np.empty((target.size, len(positions))) for target in targets]
        for row in np.unique(rows).tolist():
            t, here = (row, ..., slice(None)), rows == row
            belief = self.belief(t)
            for table, target in zip(tables, targets, strict=True):
                table[:, here] = self._marginal(target, belief, t)[:, chunks[here]]
        return tables

    def _marginal(self, target: Variable, belief: Table, t: When) -> Table:
        if target.name not in self.chain.tables.sensors:
            return self.joint([target.name], belief, t)
        cpt = self.model.later.factors[target.name]  # at a gap, a sensor follows its parents
        expected = cpt.table.reshape(-1, target.size).T @ self.joint(cpt.names[:-1], belief, t)
        codes = self.chain.column(target.name)[t]
        return np.where(codes < 0, expected, codes == np.arange(target.size)[:, None])


def filter_in_parts(model: DynamicNetworkData, steps: Steps) -> Iterator[tuple[int, Passes]]:
    """The filter's passes over as many steps as fit in memory, each after its first position."""
    if len(steps) <= (most := most_steps(model)):
        yield 0, Passes.exact(model, steps, smoothing=False)
        return
    tables, belief = ChainTables(model, steps.observed, LOGS), None
    for start in range(0, len(steps), length := max(1, most // 8)):
        passes = Passes(tables, steps.part(start, start + length), False, belief)
        belief = passes.last_belief
        yield start, passes
