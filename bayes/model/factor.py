"""Factors: a number for each combination of some variables' states."""

from collections.abc import Container, Iterable, Mapping, Sequence
from functools import reduce
from math import log, prod
from operator import attrgetter, mul
from typing import Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayes.documents import Block, Printable, as_html
from bayes.errors import InvalidNetwork, TooLarge, UnknownVariable, did_you_mean
from bayes.model.printing import conditional_table, state_table
from bayes.model.variable import State, Variable

Table: TypeAlias = NDArray[np.float64]
EntryT = TypeVar("EntryT", bound=np.generic)

MOST_ENTRIES = 2**25  # in one table: 256 MiB, of which checking it makes a few copies
LOWEST = float(np.finfo(float).min)
MOST_AXES = 62  # numpy allows 64
ROW_TOLERANCE = 0.001  # a row whose sum is this near 1 is renormalised
ROUNDING = 1e-14  # and one this near is left alone, so that saving and loading changes nothing


class Factor(Printable):
    """A read-only table of numbers from 0 up, with one axis for each variable.

    `*`, `sum_out`, `restrict` and `normalised` are the steps of inference by hand. Each returns a
    new factor.

    Args:
        variables: The `Variable`s, in the order of the table's axes.
        table: An array or nested lists. Each axis follows the order of its variable's states.

    >>> rain, wet = Variable("Rain"), Variable("Wet")
    >>> joint = Factor([rain], [0.2, 0.8]) * Factor([rain, wet], [[0.9, 0.1], [0.25, 0.75]])
    >>> joint.sum_out("Rain")
    f(Wet)
      True   0.38
      False  0.62
    """

    __slots__ = ("_table", "_variables")

    def __init__(self, variables: Iterable[Variable], table: ArrayLike) -> None:
        self._variables = tuple(variables)
        if not all(isinstance(variable, Variable) for variable in self._variables):
            raise InvalidNetwork(f"a factor needs a list of bayes.Variable, not {variables!r:.80}")
        title = f"the factor over ({', '.join(self.names)})"
        if len(set(self.names)) < len(self._variables):
            raise InvalidNetwork(f"{title} names a variable twice")
        self._table = shaped(table, self._variables, title).copy()
        self._table.setflags(write=False)
        if not (self._table.min() >= 0 and self._table.max() < np.inf):
            wrong = self._table[~(np.isfinite(self._table) & (self._table >= 0))][0]
            raise InvalidNetwork(f"{title} holds {wrong}; entries must be finite, and 0 or more")

    @property
    def variables(self) -> tuple[Variable, ...]:
        """The variables, in the order of the table's axes."""
        return self._variables

    @property
    def table(self) -> Table:
        """The numbers."""
        return self._table

    @property
    def names(self) -> tuple[str, ...]:
        """The variables' names, in the order of the table's axes."""
        return tuple([variable.name for variable in self._variables])

    def __mul__(self, other: "Factor") -> "Factor":
        """The pointwise product, over the variables of both."""
        variables = tuple(dict.fromkeys(self._variables + other._variables))
        checked_shape(variables, "the product")
        return Factor(variables, self.aligned(variables) * other.aligned(variables))

    def aligned(self, variables: Sequence[Variable]) -> Table:
        """The table with its axes in the order of `variables`, and length 1 for those it lacks."""
        return aligned(self._table, self._variables, variables)

    def sum_out(self, *names: str) -> "Factor":
        """The factor over the other variables: the sum over all states of the named ones."""
        return Factor(self._without(names), self._table.sum(axis=tuple(map(self._axis, names))))

    def restrict(self, evidence: Mapping[str, State | float]) -> "Factor":
        """The entries that agree with the evidence, over the variables that it leaves open.

        Evidence on a variable that the factor lacks is ignored.
        """
        return unchecked(Factor, tuple(self._without(evidence)), self._entries(evidence))

    def _entries(self, evidence: Mapping[str, State | float]) -> Table:
        positions = tuple(
            variable.index(evidence[variable.name]) if variable.name in evidence else slice(None)
            for variable in self._variables
        )
        return self._table[(*positions, ...)]  # the dots keep a single entry an array

    def marginal(self, names: Container[str]) -> "Factor":
        """The sum over all but the named variables."""
        return self.sum_out(*[name for name in self.names if name not in names])

    def normalised(self) -> "Factor":
        """The factor scaled so that its entries sum to 1."""
        return Factor(self._variables, self._table / self._table.sum())

    def parameter_count(self) -> int:
        """The free parameters, if this is P(last variable | the rest): all but one in each row."""
        return self._table.size - self._table[..., 0].size

    def _without(self, names: Iterable[str]) -> list[Variable]:
        return [variable for variable in self._variables if variable.name not in names]

    def _axis(self, name: str) -> int:
        if name not in self.names:
            hint = did_you_mean(name, self.names)
            raise UnknownVariable(f"no variable {name!r} in this factor. {hint}")
        return self.names.index(name)

    def _blocks(self) -> Iterable[Block]:
        return [state_table(f"f({', '.join(self.names)})", self._variables, self._table)]


class ConditionalFactor(Factor):
    """P(last variable | the rest), which a notebook shows as a conditional probability table."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return as_html([conditional_table(self.variables, self.table)])


class LogFactor(Factor):
    """A factor whose table holds logarithms, so that products neither underflow nor overflow."""

    __slots__ = ()

    @classmethod
    def of(cls, factor: Factor) -> Self:
        """The same factor in log space."""
        if isinstance(factor, cls):
            return factor
        return unchecked(cls, factor.variables, logarithm(factor.table))

    def __mul__(self, other: Factor) -> Factor:
        variables = tuple(dict.fromkeys(self._variables + other._variables))
        return unchecked(type(self), variables, self.aligned(variables) + other.aligned(variables))

    def sum_out(self, *names: str) -> Factor:
        table = np.logaddexp.reduce(self._table, axis=tuple(map(self._axis, names)))
        return unchecked(type(self), tuple(self._without(names)), table)

    def normalised(self) -> Factor:
        return Factor(self._variables, np.exp(self._table - self._table.max())).normalised()


FactorT = TypeVar("FactorT", bound=Factor)


def unchecked(kind: type[FactorT], variables: tuple[Variable, ...], table: Table) -> FactorT:
    """A factor around a table that is known to be valid, without copying it."""
    factor = kind.__new__(kind)
    factor._variables, factor._table = variables, table
    return factor


def aligned(
    table: NDArray[EntryT], scope: Sequence[object], order: Sequence[object]
) -> NDArray[EntryT]:
    """A table over `scope`, with its axes put in `order`, so that it broadcasts with others."""
    if scope == order:
        return table
    axes, shape, lengths = [], [], table.shape
    for variable in order:
        if variable in scope:
            axes.append(axis := scope.index(variable))
            shape.append(lengths[axis])
        else:
            shape.append(1)
    return table.transpose(axes).reshape(shape)


def pointwise_product(factors: Iterable[Factor]) -> Factor:
    """The product of one or more factors, over all their variables."""
    return reduce(mul, factors)


def scope_of(factors: Iterable[Factor], turns: Mapping[str, int]) -> tuple[Variable, ...]:
    """The factors' variables, in their order of elimination.

    Tables with their axes in that order need no rearranging, and always lose their first axis.
    """
    by_turn = {turns[v.name]: v for factor in factors for v in factor._variables}
    return tuple([by_turn[turn] for turn in sorted(by_turn)])


def added(factors: Sequence[Factor], variables: Sequence[Variable]) -> Table:
    """The sum of the factors' tables, with an axis for each variable; for logs, their product."""
    tables = [aligned(factor._table, factor._variables, variables) for factor in factors]
    total, *others = sorted(tables, key=attrgetter("size"))  # so that few of the sums are large
    for table in others:
        total = np.add(total, table, order="C")
    return total


def split_first(logs: Table) -> tuple[Table, Table]:
    """From ln P(X, rest), with X on the first axis: P(X | rest), and ln P(rest).

    Where the rest is impossible, the first is 0. The caller silences numpy's warning about ln 0.
    """
    highest = np.maximum.reduce(logs, axis=0, initial=LOWEST)
    scaled = np.subtract(logs, highest, order="C")
    total = np.add.reduce(np.exp(scaled, out=scaled), axis=0)
    scaled /= np.maximum(total, 1)  # a total is either 0, or at least 1
    return scaled, np.log(total) + highest


def log_total(factor: Factor) -> float:
    """ln of the sum of a factor's entries."""
    if not isinstance(factor, LogFactor):
        return float(logarithm(factor.table.sum()))
    highest = float(factor.table.max())
    return highest + log(np.exp(factor.table - highest).sum()) if highest > -np.inf else highest


def variables_of(factors: Iterable[Factor]) -> list[Variable]:
    """Each variable of the factors once, in order of first appearance."""
    return list(dict.fromkeys(variable for factor in factors for variable in factor.variables))


def logarithm(table: Table | np.float64) -> Table:
    """The natural logarithm of each entry, with ln 0 = -∞."""
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(table))


def log_bound(tables: Iterable[Table]) -> float:
    """ln of an upper bound on any product of entries, at most one from each table."""
    return sum([log(table.max(initial=1)) for table in tables])


def checked_shape(variables: Sequence[Variable], title: str) -> tuple[int, ...]:
    """The shape of a table over the variables, unless it is too large to build."""
    shape = tuple([len(variable.states) for variable in variables])
    if len(shape) > MOST_AXES:
        raise TooLarge(f"{title} is over {len(shape):,} variables; the limit is {MOST_AXES}")
    if prod(shape) > MOST_ENTRIES:
        raise TooLarge(f"{title} has {prod(shape):,} entries; the limit is {MOST_ENTRIES:,}")
    return shape


def shaped(numbers: ArrayLike, variables: Sequence[Variable], title: str) -> Table:
    """The numbers as an array, which must have one axis for each variable."""
    try:
        table = np.asarray(numbers, dtype=np.float64)
    except (TypeError, ValueError):
        raise InvalidNetwork(f"{title} is not an array of numbers") from None
    if table.shape != (shape := checked_shape(variables, title)):
        raise InvalidNetwork(f"{title} has the shape {table.shape}; its variables need {shape}")
    return table
