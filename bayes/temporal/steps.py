"""A table of cases as sequences in time: a row for each step."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self
from warnings import warn

import numpy as np
from numpy.typing import NDArray

from bayes.arguments import Names, names_in
from bayes.data.column import Column, numbered
from bayes.data.dataset import Cases, Dataset, Reading
from bayes.data.evidence_rows import UNOBSERVED, Codes
from bayes.errors import DataError, ImpossibleEvidence, InvalidQuery
from bayes.model import Evidence, Table, Variables, describe
from bayes.model.dynamic_network_data import DynamicNetworkData

MOST_LABELS_CHECKED = 5000  # reading dates is slow, and a table out of order shows it early
GOES_BACK = (
    "goes back in time. Rows are steps in the order given, so sort them, or tell sequences apart"
    " with `by`"
)
SKIPS = "skips ahead. Each row is one step, so add a row with just its date for each missing step"


@dataclass(frozen=True)
class Steps:
    """One or more sequences, laid end to end. A *position* counts steps along all of them."""

    variables: Variables
    data: Dataset
    codes: Codes  # a row for each variable, a column for each position: a state's number, or -1
    is_first: NDArray[np.bool_]  # whether a sequence starts at each position
    rows: Codes | None = None  # each position's row in the table, if that is not the position
    by: str | None = None

    @classmethod
    def read(
        cls,
        model: DynamicNetworkData,
        cases: Cases,
        by: str | None = None,
        hidden: Names = (),
        reading: Reading | None = None,
    ) -> Self:
        """The steps in a table. Each value in the column `by` is a sequence."""
        ignored = [model.variables[name].name for name in names_in(hidden)]
        if by is not None and (not isinstance(by, str) or by in model.variables):
            raise InvalidQuery(f"`by` names a column that tells sequences apart, not {by!r:.80}")
        names = [*model.variables, *([] if by is None else [by])]
        data = Dataset(_as_table(model, cases), names, **(reading or {}))
        data.refuse_other_states(model.variables)
        if data.weights is not None:
            raise InvalidQuery("the steps of a sequence cannot have weights")
        labels = [name for name in data.columns if name not in model.variables]
        if by is not None or (labels and data.origin):
            data = _without_blank_rows(data)
        sequences = np.zeros(len(data), np.int8) if by is None else _sequence_numbers(data, by)
        columns = data.columns  # `by` is set aside, or it would be reported as unused
        data.columns = {name: column for name, column in columns.items() if name != by}
        codes = data.encode(model.variables, ignored, counted=False).codes.T
        data.columns = columns
        is_first, rows = _changes(sequences), None
        if len(set(ids := sequences[is_first].tolist())) < len(ids):  # some sequence is in pieces
            rows = np.argsort(numbered(sequences.tolist())[1], kind="stable")
            codes, is_first = codes[:, rows], _changes(sequences[rows])
        steps = cls(model.variables, data, codes, is_first, rows, by)
        steps._check_dates(labels)
        return steps

    def _check_dates(self, labels: list[str]) -> None:
        """Warn if a column of dates runs backwards or skips steps: rows are taken as they come."""
        for name in (label for label in labels if label != self.by):
            column = self._opening(self.data.columns[name])
            if column.measures.scale == "date" and not column.measures.doubt:
                lapses = np.diff(column.per_row(column.numbers, np.nan, float))
                lapses[self.is_first[1 : len(column.codes)]] = np.nan
                for is_odd, fault in (lapses < 0, GOES_BACK), (_skips(lapses), SKIPS):
                    for before in np.flatnonzero(is_odd)[:1].tolist():
                        warn(f"{self.place(before + 1)}: {name!r} {fault}", stacklevel=4)

    def __len__(self) -> int:
        return len(self.is_first)

    @cached_property
    def observed(self) -> frozenset[str]:
        """The variables that some step observes."""
        seen = self.codes.max(axis=1, initial=UNOBSERVED) >= 0
        return frozenset(name for name, some in zip(self.variables, seen, strict=True) if some)

    @cached_property
    def complete(self) -> frozenset[str]:
        """The variables that every step observes."""
        seen = self.codes.min(axis=1, initial=0) >= 0
        return self.observed & {n for n, every in zip(self.variables, seen, strict=True) if every}

    def part(self, start: int, stop: int) -> Self:
        """The steps between two positions, which may begin in the middle of a sequence."""
        return replace(self, codes=self.codes[:, start:stop], is_first=self.is_first[start:stop])

    def extended(self, ahead: int) -> tuple[Self, Codes]:
        """These steps, with so many empty ones after each sequence; and the positions of those."""
        ends = np.append(np.flatnonzero(self.is_first)[1:], len(self)).repeat(ahead)
        rows = np.insert(np.arange(len(self)) if self.rows is None else self.rows, ends, 0)
        is_first = np.insert(self.is_first, ends, False)
        is_first[0] = True
        codes = np.insert(self.codes, ends, UNOBSERVED, axis=1)
        return replace(self, codes=codes, is_first=is_first, rows=rows), ends + np.arange(len(ends))

    def sequence_names(self) -> list[Any]:
        """The value of the column `by` in each sequence."""
        column = self.data.column(self.by or "")
        return [column.cell(self.row(start)) for start in np.flatnonzero(self.is_first).tolist()]

    def label_column(self) -> Column | None:
        """The first column that labels the steps, such as a year or a weekday.

        It is no variable, has no gap, and changes at every step. Numbers and dates must rise.
        """
        for name, column in self.data.columns.items():
            if name in self.variables or name == self.by:
                continue
            start = self._opening(column)
            has_gap = start.per_row([not text for text in start.texts], True, bool).any()
            falls = np.diff(start.per_row(start.numbers, np.nan, float)) <= 0
            stays = np.diff(start.codes) == 0
            if not has_gap and self.is_first[1 : len(start.codes)][falls | stays].all():
                return column
        return None

    def _opening(self, column: Column) -> Column:
        """A column's cells at the first positions, which are enough to show how it runs."""
        count = min(len(self), MOST_LABELS_CHECKED)
        return column.take(np.arange(count) if self.rows is None else self.rows[:count])

    def row(self, position: int) -> int:
        """A position's row in the table."""
        return position if self.rows is None else int(self.rows[position])

    def in_table_order(self, by_position: NDArray[Any]) -> NDArray[Any]:
        """Answers for the positions, put in the rows that they came from."""
        if self.rows is None:
            return by_position
        by_row = np.empty_like(by_position)
        by_row[self.rows] = by_position
        return by_row

    def evidence(self, position: int) -> Evidence:
        """What one step observes."""
        codes = zip(self.variables.values(), self.codes[:, position].tolist(), strict=True)
        return {variable.name: variable.states[code] for variable, code in codes if code >= 0}

    def place(self, position: int) -> str:
        """Where a step is, for a message. Steps count from 0, in each sequence."""
        row, start = self.row(position), int(np.flatnonzero(self.is_first[: position + 1])[-1])
        sequence = f" of {self.by} {self.data.column(self.by).cell(row)}" if self.by else ""
        return f"{self.data.place(row)} (step {position - start:,}{sequence})"

    def impossible(self, position: int) -> ImpossibleEvidence:
        """The error for the first step whose evidence has probability zero."""
        earlier = "" if self.is_first[position] else ", given the steps before it"
        cause = f"the evidence {describe(self.evidence(position))} is impossible{earlier}"
        return ImpossibleEvidence(f"{self.place(position)}: {cause}", self.row(position))


def _skips(lapses: Table) -> NDArray[np.bool_]:
    """Where a regular series misses a step. Months are regular enough; most events are not."""
    known = lapses[lapses > 0]
    usual = np.median(known) if len(known) else np.inf
    is_regular = 3 * np.count_nonzero(abs(known - usual) <= usual / 8) > 2 * len(known)
    return np.asarray(is_regular & (lapses > 1.5 * usual))


def _as_table(model: DynamicNetworkData, cases: Cases) -> Cases:
    """A list of rows may have None for an empty one. A single column is for the only sensor."""
    if isinstance(cases, (list, tuple)):
        first: object = next((step for step in cases if step is not None), {})
        if isinstance(first, Mapping):
            return [{} if step is None else step for step in cases]
        if isinstance(first, (list, tuple, np.ndarray)):
            raise DataError(
                "give several sequences as one table, with a column that tells them apart, and"
                " name that column in `by`"
            )
    elif isinstance(cases, np.ndarray) and cases.shape[1:] in ((), (1,)) and not cases.dtype.names:
        cases = cases.ravel()
    elif isinstance(cases, (str, Mapping, Dataset, np.ndarray)) or not _is_one_column(cases):
        return cases
    elif (name := getattr(getattr(cases, "variable", cases), "name", None)) in model.variables:
        return {name: cases}  # a series, or a column of samples, that says what it holds
    if len(model.sensors) != 1:
        example = f"{{{next(reversed(list(model.variables)))!r}: [...]}}"
        raise DataError(f"say which variable these are states of, as in {example}")
    return {model.sensors[0]: cases}


def _is_one_column(cases: Cases) -> bool:
    """Whether it is a series, a range or the like, and no table."""
    return hasattr(cases, "__len__") and len(getattr(cases, "shape", "1")) == 1


def _without_blank_rows(data: Dataset) -> Dataset:
    """Where steps are labelled, as by a day or an id, a row without even a label is no step."""
    rows = np.arange(len(data))
    for column in sorted(data.columns.values(), key=lambda column: len(column.values)):
        if not len(rows) or ("" not in column.texts and column.codes.min() >= 0):
            return data
        part = column.take(rows)
        rows = rows[part.per_row([not text for text in part.texts], True, bool)]
    return data.take(np.delete(np.arange(len(data)), rows)) if len(rows) else data


def _sequence_numbers(data: Dataset, by: str) -> Codes:
    """A number for each row's sequence."""
    column = data.column(by)
    texts, numbers = numbered(column.texts)
    if "" in texts:
        numbers = np.where(numbers == texts.index(""), -1, numbers)
    sequences: Codes = column.per_row(numbers.tolist(), -1, np.int32)
    if sequences.min(initial=0) < 0:
        place = data.place(int(sequences.argmin()))
        raise DataError(f"{place}: {by!r} is empty, so the row is in no sequence")
    return sequences


def _changes(numbers: Codes) -> NDArray[np.bool_]:
    """Where each run of equal numbers begins."""
    begins = np.ones(len(numbers), bool)
    np.not_equal(numbers[1:], numbers[:-1], out=begins[1:])
    return begins
