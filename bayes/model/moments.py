"""The mean, spread and quantiles of a variable whose states are numbers or intervals."""

from math import inf, log, sqrt
from typing import NamedTuple

import numpy as np

from bayes.errors import InvalidQuery, listing
from bayes.model.factor import Table
from bayes.model.interval import Interval
from bayes.model.variable import State, Variable, amounts

ROUNDING = 1e-12  # by which a sum of probabilities may fall short


class Spread(NamedTuple):
    """How the numbers lie within one state. A number alone is its own ends and mean.

    Only the ends and the mean are known, so the shape is assumed: even on either side of the mean,
    or, towards an open end, exponential.
    """

    low: float
    mean: float
    high: float
    case_range: tuple[float, ...] = ()  # if it was learnt: no quantile lies beyond its cases

    @property
    def variance(self) -> float:
        below, above = self.mean - self.low, self.high - self.mean
        return min(below, above) ** 2 if inf in (below, above) else below * above / 3

    def quantile(self, share: float) -> float:
        lowest, highest = self.case_range or (-inf, inf)
        return min(max(self._assumed_quantile(share), lowest), highest)

    def _assumed_quantile(self, share: float) -> float:
        low, mean, high, _ = self
        if low == high or (share == 0 and low == -inf) or (share == 1 and high == inf):
            return high if share else low
        if high == inf:
            return low - (mean - low) * log(1 - share)
        if low == -inf:
            return high + (high - mean) * log(share)
        below_the_mean = (high - mean) / (high - low)  # the share that makes the mean right
        return float(np.interp(share, [0, below_the_mean, 1], [low, mean, high]))


class NumericStates:
    """A distribution over numbers: its possible states in rising order, and their chances."""

    def __init__(self, variable: Variable, table: Table) -> None:
        states = variable.intervals or (amounts(variable) if variable.unit else variable.states)
        pairs = zip(states, table.tolist(), strict=True)
        possible = sorted((_spread(variable, state), chance) for state, chance in pairs if chance)
        self.spreads = [spread for spread, _ in possible]
        self.chances = np.array([chance for _, chance in possible])

    def mean(self) -> float:
        return float(self.chances @ [spread.mean for spread in self.spreads])

    def std(self) -> float:
        """By the law of total variance: that within each state, and that between the states."""
        mean = self.mean()
        return sqrt(self.chances @ [s.variance + (s.mean - mean) ** 2 for s in self.spreads])

    def quantile(self, share: float) -> float:
        if not 0 <= share <= 1:
            raise InvalidQuery(f"a quantile is a share from 0 to 1, not {share!r}")
        reached = self.chances.cumsum()
        if share == 1:
            return self.spreads[-1].quantile(1)
        at = min(int(reached.searchsorted(share - ROUNDING)), len(reached) - 1)
        within = (share - (reached[at - 1] if at else 0)) / self.chances[at]
        return self.spreads[at].quantile(min(max(float(within), 0), 1))


def _spread(variable: Variable, state: State | float) -> Spread:
    if isinstance(state, Interval) and state.scale == "number":
        return Spread(state.low, state.mean, state.high, state.case_range)
    try:
        if not isinstance(state, bool) and np.isfinite(number := float(state)):
            return Spread(number, number, number)
    except ValueError:
        pass
    states = listing([repr(state) for state in variable.states])
    raise InvalidQuery(
        f"the states of {variable.name!r} are not numbers or intervals of them: {states}"
    )
