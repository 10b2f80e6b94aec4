"""The one table of cases behind fitting, batches of queries and the command."""

import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from dataclasses import replace
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeAlias, TypedDict, TypeVar, Unpack

import numpy as np

from bayes.data import spelling
from bayes.data.column import Column, Provenance, displayed
from bayes.data.evidence_rows import UNOBSERVED, Codes
from bayes.data.frames import column_of, table_in_memory
from bayes.data.frequencies import first_subtotal, may_count_cases
from bayes.data.spelling import UNKNOWN_STATE, matched_headings
from bayes.data.states import DEFAULT_BINS, SETTLE, Bins, ColumnContents
from bayes.data.summary_rows import summary_fault, summary_rows
from bayes.errors import DataError, UnknownState, UnknownVariable, did_you_mean, listing
from bayes.model import State, Table, Variable, Variables

COUNTS = (
    "The column {0!r} is not used as counts. If it says how many cases each row stands for, add"
    " --weights {0} (weights={0!r} in Python)"
)
AS_TEXT = "{!r} is read as {} texts. If they are numbers, give them all one plain unit, or none"
T = TypeVar("T")
Cases: TypeAlias = Any
"""A CSV or .xlsx file's path, a data frame, columns by name, a list of rows, or a `Dataset`."""


class UnknownCell(DataError, UnknownState):
    """A cell that is not one of its variable's states."""


class MisspeltHeading(DataError, UnknownVariable):
    """A column that was meant for a variable, but does not name one."""


class Reading(TypedDict, total=False):
    """How a table of cases is read: the keyword options of `Dataset`."""

    states: Mapping[Any, Iterable[State]] | None  # for each named column, in their order
    bins: int | Mapping[Any, Bins] | None  # a count; or by name (* for others), a count or cuts
    weights: str | Iterable[float] | None  # how many cases a row counts for: a column, or numbers
    missing: str | Iterable[object] | None  # all the texts that mean "not observed"
    encoding: str | None  # of a CSV file that is not Unicode
    sheet: str | None  # of a workbook
    header: bool | None  # False if a file has none; True takes the first row, and all under it
    skip: int | Iterable[int] | None  # the lines of a file to leave out, from 1


class EncodedCases(NamedTuple):
    """Cases as the algorithms read them."""

    codes: Codes  # a row for each case and a column for each variable: a state's position, or -1
    weights: Table | None
    faults: dict[int, str]  # for each row that has a cell which is no state, what is wrong


class Dataset:
    """A table of cases: a column for each variable, a row for each case.

    >>> data = Dataset({"id": ["a", "b", "c"], "Rooms": [2.0, None, 1.0]})
    >>> variables = data.variables()
    >>> variables["Rooms"].states, data.encode(variables).codes.tolist()
    ((1, 2), [[1], [-1], [0]])
    >>> data.notes
    ["Left out: 'id' (an id)"]
    """

    columns: dict[str, Column]
    _places: Provenance

    def __init__(
        self, source: Cases, names: Collection[str] | None = None, **reading: Unpack[Reading]
    ) -> None:
        """Read a table. Headings are respelt as the `names` of the variables that are expected."""
        for key in reading.keys() - Reading.__annotations__:
            raise TypeError(f"no option {key!r}. {did_you_mean(key, Reading.__annotations__)}")
        states, bins, missing = reading.get("states"), reading.get("bins"), reading.get("missing")
        skip, header = set(_listed(reading.get("skip"))), reading.get("header")
        if states is not None and not isinstance(states, Mapping):
            raise DataError(f"states maps each column's name to its states, not {states!r:.80}")
        if bins is not None and not isinstance(bins, (int, Mapping)):
            raise DataError(f"bins is a count, or maps columns' names to theirs, not {bins!r:.80}")
        if not all(isinstance(line, Integral) and int(line) > 0 for line in skip):
            raise DataError(f"skip lists the numbers of lines, from 1, not {reading['skip']!r:.80}")
        marks = None if missing is None else set(map(str, _listed(missing)))
        self.frame: Any = source if hasattr(source, "shape") else None  # that the cases came in
        self.weights: Table | None = None
        self._declared: dict[str, Variable] = {}
        self._bins: Mapping[str, Bins] = {}
        self._other_bins: Bins = DEFAULT_BINS
        if isinstance(source, (str, PathLike)):
            from bayes.data.grid import grid_in_file  # here, to keep start-up short
            from bayes.data.layout import Layout

            encoding, sheet = reading.get("encoding"), reading.get("sheet")
            grid = grid_in_file(Path(source), names, skip, encoding, sheet)
            columns, self._places = Layout(grid, names, marks, skip).table(header)
        elif header is False or skip:
            raise DataError("header=False and skip are for a file; in memory, drop the rows")
        elif isinstance(source, Dataset):
            vars(self).update(vars(source))
            columns = list(source.columns.values())
        else:
            columns, rows = table_in_memory(source)
            self._places = Provenance(range(1, rows + 1))
            if columns and not header and (found := summary_rows(columns)):
                fault = (
                    f"{summary_fault(found)}. Drop such rows or, if all are cases, pass header=True"
                )
                raise DataError(f"{self.place(found[0])}: {fault}")
            if isinstance(source, dict) and hasattr(source, "weights"):  # our samples
                self.weights = None if (source.weights == 1).all() else source.weights
        self.columns = _by_name(columns, names or (), marks)
        declared = self._by_heading(states or {}, names).items()
        self._declared = self._declared | {name: Variable(name, given) for name, given in declared}
        self._given_bins = bins is not None
        if bins is not None:
            by_name = dict(bins) if isinstance(bins, Mapping) else {"*": bins}
            self._other_bins = by_name.pop("*", DEFAULT_BINS)
            self._bins = self._by_heading(by_name, names)
        if (weights := reading.get("weights")) is not None:
            self.weights = self._checked_weights(weights)

    def __len__(self) -> int:
        return len(self._places.numbers)

    def __repr__(self) -> str:
        return f"<Dataset of {len(self):,} rows: {listing(list(self.columns))}>"

    @property
    def origin(self) -> str:
        """The file's name and a colon, to start a message; nothing for a table in memory."""
        return f"{self._places.source}: " if self._places.source else ""

    @property
    def notes(self) -> list[str]:
        """What was skipped, left out, assumed or divided into intervals, in words."""
        return list(dict.fromkeys(self._places.notes))

    def place(self, row: int) -> str:
        """Where a row is, for a message: its line in a file, or its number from 1."""
        return self._places.of(row)

    def column(self, name: str) -> Column:
        """The one column of this name."""
        if name not in self.columns:
            hint = did_you_mean(name, self.columns)
            raise DataError(f"{self.origin}no column for {name!r}. {hint}")
        if self.columns[name].is_repeated:
            raise DataError(self._in_header(f"two columns are headed {name!r}; rename one"))
        return self.columns[name]

    def contents(self, name: str) -> ColumnContents:
        """What a column holds."""
        return ColumnContents(self.column(name), self.columns.values(), self._places)

    def without(self, names: Iterable[str]) -> Self:
        """The other columns."""
        part, dropped = copy(self), self._by_heading(dict.fromkeys(names), None)
        part.columns = {name: self.columns[name] for name in self.columns if name not in dropped}
        return part

    def take(self, rows: Any) -> Self:
        """Some of the rows, chosen by position or by a mask."""
        part, chosen = copy(self), np.arange(len(self))[rows]
        part.columns = {name: column.take(chosen) for name, column in self.columns.items()}
        part.weights = None if self.weights is None else self.weights[chosen]
        part._places = self._places._replace(numbers=np.take(self._places.numbers, chosen))
        part.frame = None
        return part

    def renamed(self, names: Iterable[str]) -> Self:
        """The same cells, with these names for the columns in their order."""
        other, named = copy(self), zip(names, self.columns.values(), strict=True)
        other.columns = {name: replace(column, name=name) for name, column in named}
        return other

    def variables(self, names: Iterable[str] = (), *, others: bool | None = None) -> Variables:
        """The variables of the named columns, and of the `others` (by default, if none is named).

        Of the other columns, ids, free text and empty ones are left out, and `notes` says so.
        """
        named = dict.fromkeys(names)
        rest = [name for name in self.columns if name not in named]
        found, left_out, with_na = [], [], []
        for name in [*named, *rest] if others or (others is None and not named) else named:
            if name in self._declared:
                found.append(self.with_means(self._declared[name]))
                continue
            contents = self.contents(name)
            bins = self._bins.get(name)
            if name not in named and bins is None and (reason := contents.why_no_variable()):
                left_out.append(f"{name!r} ({reason})")
                continue
            if bins is None and contents.has_many_numbers():
                bins = self._other_bins
            found.append(self.with_means(contents.variable(bins, self.weights)))
            if bins is not None:
                self._note(f"{name!r} is divided into {listing(list(map(str, found[-1].states)))}")
            elif contents.has_unread_numbers():
                self._note(AS_TEXT.format(name, found[-1].size), warn=True)
            taken = [interval for interval in found[-1].intervals if interval.case_range]
            if isinstance(bins, Iterable) and len(taken) == 1 < found[-1].size:
                self._note(f"Every case of {name!r} lies in one interval", warn=True)
            with_na.append((contents.na_reading, repr(name)))
        for reading in ("a state", "missing"):
            if columns := [name for na_reading, name in with_na if na_reading == reading]:
                self._note(f"NA is read as {reading} in {listing(columns)}; if it is not, {SETTLE}")
        if left_out:
            self._note(f"Left out: {listing(left_out, 20)}")
        return Variables(found, "the cases")

    def with_means(self, variable: Variable) -> Variable:
        """A variable whose intervals each know the mean of these cases, if any lie in it."""
        if not (intervals := variable.intervals) or variable.name not in self.columns:
            return variable
        column = self.column(variable.name)
        numbers, scale, *_ = column.measures_with(variable.unit)
        states, counts = list(variable.states), column.counts(self.weights)
        for at, interval in enumerate(intervals):
            inside = (interval.least <= numbers) & (numbers <= interval.greatest)
            inside &= np.isfinite(numbers)
            if interval.scale in (scale, None) and counts[inside].any():
                mean = np.average(numbers[inside], weights=counts[inside])
                counted = numbers[inside & (counts > 0)]
                ends = float(counted.min()), float(counted.max())
                states[at] = interval.with_mean(float(np.clip(mean, *ends)), ends)
        return Variable(variable.name, states)

    def refuse_other_states(self, variables: Mapping[str, Variable]) -> None:
        """Refuse `states` or `bins` for variables that have their own, rather than ignore them."""
        if self._given_bins or any(variables.get(v.name, v) != v for v in self._declared.values()):
            raise DataError(
                "a network has its own states, so leave out states and bins. To divide a column"
                ' of numbers, name its states as intervals, such as "(-inf, 950)" and "[950, inf)"'
            )

    def encode(
        self,
        variables: Mapping[str, Variable],
        ignored: Collection[str] = (),
        *,
        strict: bool = True,
        counted: bool = True,
    ) -> EncodedCases:
        """Each cell as its state's position. A variable without a column, or `ignored`, has none.

        A cell that is no state is an error or, unless `strict`, unobserved and among the `faults`.
        Where cases are `counted`, and not answered one by one, a column of counts is pointed out.
        """
        self._check_unused_columns(variables, ignored)
        is_unweighted = counted and self.weights is None
        for name in may_count_cases([*self.columns.values()], variables) if is_unweighted else ():
            self._note(COUNTS.format(name), warn=name not in variables)
        most = max((variable.size for variable in variables.values()), default=0)
        dtype = np.min_scalar_type(-most - 1)
        codes = np.full((len(variables), len(self)), UNOBSERVED, dtype)
        faults: dict[int, str] = {}
        for encoded, (name, variable) in zip(codes, variables.items(), strict=True):
            if name not in self.columns or name in ignored:
                continue
            positions = spelling.state_positions(variable, column := self.column(name))
            encoded[:] = column.per_row(positions, UNOBSERVED, dtype)
            if UNKNOWN_STATE in positions:
                # To find the nearest state is slow, so only a column's first fault offers it.
                for at, row in enumerate(np.flatnonzero(encoded == UNKNOWN_STATE).tolist()):
                    fault = spelling.why_no_state(variable, column.cell(row), with_hint=not at)
                    if strict:
                        raise UnknownCell(f"{self.place(row)}: {fault}")
                    faults.setdefault(row, fault)
                encoded[encoded == UNKNOWN_STATE] = UNOBSERVED
        return EncodedCases(codes.T, self.weights, faults)

    def _note(self, note: str, *, warn: bool = False) -> None:
        self._places = self._places._replace(notes=[*self._places.notes, note])
        if warn:
            warnings.warn(f"{self.origin}{note}", stacklevel=6)

    def _in_header(self, fault: str) -> str:
        return f"{self._places.of(None)}: {fault}".removeprefix(": ")

    def _by_heading(self, settings: Mapping[Any, T], names: Collection[str] | None) -> dict[str, T]:
        """Settings for columns, under the headings that they name."""
        headings = matched_headings(map(str, settings), self.columns)
        for heading in set(headings).difference(names or ()):
            self.column(heading)  # refuses a misspelt name
        return dict(zip(headings, settings.values(), strict=True))

    def _check_unused_columns(self, used: Mapping[str, Variable], ignored: Collection[str]) -> None:
        unused = [column for name, column in self.columns.items() if name not in used]
        absent = [v for name, v in used.items() if name not in self.columns and name not in ignored]
        none_used = len(unused) == len(self.columns) > 0
        for column in unused if absent else ():
            meant = [v.name for v in absent] if none_used else spelling.meant_for(column, absent)
            if name := spelling.misspelt_name(column.name, meant):
                fault = f"no variable {column.name!r}. Did you mean {name!r}?"
                raise MisspeltHeading(self._in_header(fault))
            if meant and not none_used:
                doubt = f"its cells would fit a variable that has no column: {listing(meant)}"
                self._note(f"The column {column.name!r} is not used, but {doubt}", warn=True)
        if none_used:
            raise MisspeltHeading(self.origin + spelling.names_none(self.columns, used))

    def _checked_weights(self, weights: str | Iterable[float]) -> Table:
        if isinstance(weights, (str, int)):
            column = self.columns.pop(*self._by_heading({weights: None}, ()))
        elif len((column := column_of("weights", weights)).codes) != len(self):
            raise DataError(f"there are {len(column.codes):,} weights for {len(self):,} rows")
        numbers: Table = column.per_row(column.numbers, np.nan, float)
        columns = [column, *self.columns.values()]
        if column.measures.doubt:
            raise DataError(f"{self.origin}column {column.name!r} holds {column.measures.doubt}")
        for row in np.flatnonzero(~(np.isfinite(numbers) & (numbers >= 0))).tolist():
            if any(displayed(other.cell(row)) for other in columns):
                fault = f"a weight is a number, 0 or more, not {column.cell(row)!r}"
                raise DataError(f"{self.place(row)}: {fault}")
            numbers[row] = 0
        if isinstance(weights, str) and (total := first_subtotal(columns[1:], numbers)) is not None:
            raise DataError(f"{self.place(total)}: this row looks like totals; leave it out")
        return numbers


def _by_name(
    columns: list[Column], names: Collection[str], missing: Collection[str] | None
) -> dict[str, Column]:
    """A repeated heading is an error only if it is used. Its later columns get their numbers."""
    given = (c.name if c.name in names else c.name.strip() for c in columns)
    headings = matched_headings([h or f"column {at}" for at, h in enumerate(given, 1)], names)
    counts, by_name = Counter(headings), dict[str, Column]()
    for number, (heading, column) in enumerate(zip(headings, columns, strict=True), 1):
        name = f"{heading} (column {number})" if heading in by_name else heading
        if name != column.name or counts[name] > 1:
            column = replace(column, name=name, is_repeated=counts[name] > 1)
        if columns[number - 1].name or any(column.texts):  # or else it is only a margin
            by_name[name] = column.with_missing(missing)
    return by_name


def _listed(option: object) -> list[Any]:
    if isinstance(option, Iterable) and not isinstance(option, str):
        return list(option)
    return [] if option is None else [option]
