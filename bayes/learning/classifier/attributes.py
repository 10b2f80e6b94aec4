"""A classifier's attributes: which columns it uses, and which state each cell stands for."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from bayes.data.column import displayed
from bayes.data.dataset import Dataset, UnknownCell
from bayes.data.evidence_rows import UNOBSERVED, Codes
from bayes.data.spelling import why_no_state
from bayes.data.states import ColumnContents
from bayes.learning.structures import OTHERS
from bayes.model import State, Table, Variable, Variables, typed_states
from bayes.model.measures import DIGIT

LEAST_BINS, MOST_BINS = 3, 16


class Attributes(NamedTuple):
    """The variables from which the class is predicted."""

    variables: Variables
    ordered: set[str]  # those whose neighbouring states are alike: numbers and intervals
    midpoints: dict[str, Table]  # for those whose states are numbers: between each and the next

    def encode(self, data: Dataset) -> Codes:
        """Each cell's state. A new number takes the nearest one's; new text counts as empty."""
        if not self.variables:
            return np.empty((len(data), 0), np.int8)
        codes = data.encode(self.variables, strict=False, counted=False).codes
        for name, encoded in zip(self.variables, codes.T, strict=True):
            if name in self.midpoints and (encoded == UNOBSERVED).any():
                column = data.column(name)
                numbers, _, doubt, _ = column.measures_with(self.variables[name].unit)
                nearest = np.searchsorted(self.midpoints[name], numbers)
                nearest[np.isnan(numbers) | bool(doubt)] = UNOBSERVED
                found = column.per_row(nearest.tolist(), UNOBSERVED, encoded.dtype)
                np.copyto(encoded, found, where=encoded == UNOBSERVED)
            is_numeric = name in self.ordered or name in self.midpoints
            if is_numeric and len(rows := np.flatnonzero(encoded == UNOBSERVED)):
                _refuse_unread_numbers(self.variables[name], data, rows)
        return codes


def _refuse_unread_numbers(variable: Variable, data: Dataset, rows: Codes) -> None:
    """A number that cannot be read, as in another unit, must not count as an empty cell."""
    column = data.column(variable.name)
    for row in rows[np.unique(column.codes[rows], return_index=True)[1]].tolist():
        if DIGIT.search(displayed(value := column.cell(row))):
            raise UnknownCell(f"{data.place(row)}: {why_no_state(variable, value, with_hint=True)}")


class ColumnRules(NamedTuple):
    """How columns become attributes."""

    bins: int | None  # by default, more as the cases grow
    categorical: Collection[str]  # columns whose numbers are only codes
    keeps_whole_numbers: bool  # as states, if they are few or are 0, 1, 2... without a gap
    has_ids: bool  # whether a column of numbers may be an id

    def discretised(self, data: Dataset) -> Dataset:
        """The cases, with these intervals and with the states of the columns of codes."""
        cases = len(data) if data.weights is None else data.weights.sum()
        count = self.bins or int(np.clip(cases**0.5 / 1.5, LEAST_BINS, MOST_BINS))
        bins: dict[str, int] = {}
        states: dict[str, tuple[State, ...]] = {}
        for name in data.columns:
            if (numbers := _numbers_in(contents := data.contents(name))) is None:
                continue
            is_whole = not (numbers % 1).any()
            is_enumeration = len(numbers) < cases and np.array_equal(numbers, range(len(numbers)))
            is_code = is_whole and (is_enumeration or not contents.has_many_numbers())
            if name not in self.categorical and self.has_ids and contents.why_no_variable():
                continue
            if name in self.categorical or (is_code and self.keeps_whole_numbers):
                texts = contents.spellings()
                in_order = (texts[at] for at in np.argsort(data.column(name).numbers))
                states[name] = typed_states(dict.fromkeys(filter(None, in_order)))
            elif len(numbers) > count or not is_whole:
                bins[name] = count
        return Dataset(data, bins=bins, states=states)

    def attributes(self, data: Dataset, named: Collection[str]) -> Attributes:
        """The columns that a structure names; with *, also every other that may tell something."""
        chosen = [name for name in named if name in data.columns]
        if OTHERS in named:
            chosen += [name for name in self.categorical if data.contents(name).present]
        found = data.variables(chosen, others=OTHERS in named)
        used = [found[n] for n in data.columns if n in found and (n in named or found[n].size > 1)]
        ordered, midpoints = set(), {}
        for variable in used:
            name = variable.name
            if name in self.categorical:
                continue
            if variable.intervals or all(type(state) is int for state in variable.states):
                ordered.add(name)
            numbers = None if variable.intervals else _numbers_in(data.contents(name))
            if numbers is not None and len(numbers) == variable.size:
                midpoints[name] = numbers[:-1] / 2 + numbers[1:] / 2
        return Attributes(Variables(used, "the cases"), ordered, midpoints)


def _numbers_in(contents: ColumnContents) -> Table | None:
    """A column's distinct numbers in order, if it holds nothing else."""
    is_word = np.isnan(contents.column.numbers[contents.present])
    is_numeric = len(contents.numbers) and not contents.column.has_levels and not is_word.any()
    return contents.numbers if is_numeric else None
