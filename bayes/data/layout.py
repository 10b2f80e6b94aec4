"""Finding the header and the cases among the rows of a sheet.

A row at the top or the bottom that is unlike the rest is never a case, and a row that is like the
rest is never the header. Titles and notes are skipped; any other such row is refused.
"""

import re
import unicodedata
from collections.abc import Collection, Mapping
from itertools import compress, groupby, pairwise, takewhile
from typing import Any, NamedTuple, NoReturn

import numpy as np

from bayes.data.column import Column, Provenance
from bayes.data.evidence_rows import Codes
from bayes.data.grid import TOP, CellGrid, Expected
from bayes.data.spelling import canonical, matched_headings, names_none
from bayes.data.summary_rows import summary_fault, summary_rows
from bayes.errors import DataError, listing
from bayes.model.measures import UNIT_AFTER, singular

EMPTY, NUMBER, REPEATED, NEW = range(4)  # the kinds of cell; the last two are words
MOST_COLUMNS = 100  # the first few are enough to judge a row by
FEWEST_CASES = 4  # in the middle of a table, to tell what its columns never hold
YEARS = range(1600, 2100)
PROSE = re.compile(r"^[#*†©(\[]+\s*\w|\w:(\s|$)|(\S+\s+){4}\S")  # a footnote, label or sentence
UNIT_NOTE = re.compile(rf"[(\[]({UNIT_AFTER})[)\]]")
NO_HEADER = (
    "this row looks like a case, and no header is above it. If the table has none, add --no-header"
    " (header=False in Python); if this is it, --header; if it is a title, --skip"
)


class RowCells(NamedTuple):
    """How many of a row's cells speak for its being a case, and how many against."""

    repeated: int  # for: words that other rows have in the same column, or declared states
    numbers: int  # for: numbers or dates, in columns that have others
    new: int  # against: of a kind that the column's cases never hold
    misfits: int  # those of the new ones that are words in a column of numbers
    gaps: int  # against: empty, in a column that the cases always fill

    @property
    def is_case(self) -> bool:
        """Most cells speak for it; or it has numbers, and no word where the cases have numbers."""
        return self.repeated + self.numbers > self.new or (self.numbers > 0 and not self.misfits)

    @property
    def is_odd(self) -> bool:
        """Nearly all its words are new, and one new word is not all: that may be a rare state."""
        against = self.misfits + self.gaps
        return self.new > 4 * self.repeated and self.numbers <= against and self.new + against > 1


class Likeness:
    """Compares the rows at each end of a table with its middle half, which surely holds cases."""

    def __init__(
        self, grid: CellGrid, rows: Codes, names: Expected, missing: set[str] | None
    ) -> None:
        self._filled = grid.filled
        self.usual_filled = np.sort(grid.filled[rows])[3 * len(rows) // 4]  # notes may be many
        full = rows[~self.is_sparse(rows)]
        middle = full[max(1, len(full) // 4) : len(full) - len(full) // 4]
        self.middle = middle[:: len(middle) // TOP + 1]

        # The cells of a sample, with a row for each of its rows.
        self._sample = np.unique([*rows[:TOP], *self.middle, *rows[-TOP:]])
        columns = grid.columns(self._sample, [""] * min(grid.widths[full].max(), MOST_COLUMNS))
        self._columns = [column.with_missing(missing) for column in columns]
        self._codes = np.transpose([column.codes for column in columns])
        variables = names.values() if isinstance(names, Mapping) else ()
        states = {canonical(str(state)) for v in variables for state in getattr(v, "states", ())}
        self._kinds = np.transpose([_kinds(c, states)[c.codes] for c in self._columns])

        # A word is repeated if another full row has it; two notes that start alike are no cases.
        is_full = np.isin(self._sample, full).astype(float)
        self._elsewhere = np.transpose([c.counts(is_full)[c.codes] - is_full for c in columns])
        self._elsewhere -= (self._kinds == NUMBER).mean(axis=0) > 0.5  # among numbers it takes two
        self._kinds[(self._kinds == NEW) & (self._elsewhere > 0)] = REPEATED

        # What each column of the cases holds.
        usual = self._kinds[np.isin(self._sample, self.middle)]
        empty, numbers, repeated, new = ((usual == kind).sum(axis=0) for kind in range(4))
        self._is_numeric = numbers > repeated + new
        self._takes_numbers = (numbers > 0) | (repeated + new == 0)
        self._is_closed = self._is_numeric | ((repeated > 0) & (new == 0))  # unlike free text
        self._is_always_filled = (empty == 0) & (len(usual) > 0)

    def is_sparse(self, rows: Any) -> Any:
        """Whether rows fill at most half as many cells as is usual, as titles and notes do."""
        return 2 * self._filled[rows] <= self.usual_filled

    def cells(self, row: int, *, as_header: bool = False) -> RowCells:
        """What the cells of a row near either end say. A header's copies do not speak for it."""
        kinds = self._kinds[at := int(np.searchsorted(self._sample, row))]
        if as_header and (copies := (self._codes == self._codes[at]).all(axis=1).sum() - 1):
            kinds = np.where((kinds == REPEATED) & (self._elsewhere[at] <= copies), NEW, kinds)
        numbers = (kinds == NUMBER) & self._takes_numbers
        new = np.isin(kinds, (NUMBER, NEW)) & self._is_closed & ~numbers
        gaps = (kinds == EMPTY) & self._is_always_filled
        numbers &= not _are_labels(list(compress(self._columns, numbers)), at)
        counts = np.sum([kinds == REPEATED, numbers, new, new & self._is_numeric, gaps], axis=1)
        return RowCells(*counts.tolist())


def _kinds(column: Column, states: Collection[str]) -> Codes:
    """The kind of each value, before it is known which words are repeated."""
    kinds = np.where(np.isnan(column.numbers), EMPTY, NUMBER)
    for at, word in column.words.items():
        is_state = states and canonical(word) in states
        kinds[at] = REPEATED if is_state else EMPTY if at in column.marks else NEW
    return kinds


def _are_labels(columns: list[Column], row: int) -> bool:
    """Whether a row's numbers are headings: 0, 1, 2, or years above numbers that are not."""
    numbers = [float(column.numbers[column.codes[row]]) for column in columns]
    steps = {b - a for a, b in pairwise(numbers)}
    if numbers == [0, 1] or (len(numbers) > 2 and len(steps) == 1 and steps != {0}):
        return True
    usual = (float(np.nanmedian(column.numbers)) // 1 for column in columns)
    return all(n in YEARS for n in numbers) and any(n not in YEARS for n in usual)


class Layout:
    """The rows of a grid, which `table` narrows down to the cases."""

    def __init__(
        self, grid: CellGrid, names: Expected, missing: set[str] | None, skip: set[int]
    ) -> None:
        self.grid, self.names, self._skipped = grid, names, skip
        self.rows: Codes = np.flatnonzero(~np.isin(grid.lines, list(skip)))
        self.notes: list[str] = []
        if not len(written := self._written()):
            raise DataError(f"{grid.source}: there is no table in this file")
        self.likeness = Likeness(grid, written, names, missing)

    def table(self, has_header: bool | None) -> tuple[list[Column], Provenance]:
        """The cases. If `has_header`, that is every row under the first; else the cells tell."""
        header = -1 if has_header is False else self._written()[0] if has_header else self._header()
        self._skip(self.rows < header, "above the header")
        self.rows = self.rows[self.rows != header]
        is_judged = not has_header and self.likeness.usual_filled > 1  # one column tells nothing
        for step in (1, -1) if is_judged else ():
            self._trim_end(step)
        if header < 0:
            headings = [""] * (least := int(self.grid.widths[self._written()[0]]))
        else:
            least = _reach(headings := self.grid.row(header))
            self._check_units(header + 1, headings)
        self._drop_blank_lines(least, len(headings), "first row" if header < 0 else "header")
        columns = self.grid.columns(self.rows, headings)
        if not has_header:
            self._refuse_summaries(columns := self._without_repeats(columns, header))
        line, numbers = 0 if header < 0 else self.grid.lines[header], self.grid.lines[self.rows]
        return columns, Provenance(numbers, self.grid.source, self.grid.unit, line, self.notes)

    def _written(self) -> Codes:
        """The rows that hold anything."""
        return self.rows[self.grid.filled[self.rows] > 0]

    def _header(self) -> int:
        """Of the rows above the first case, the one that names most variables, or the fullest."""
        top: list[int] = self._written()[:TOP].tolist()
        named = dict(zip(top, self.grid.named(top, self.names), strict=True))
        above = list(takewhile(lambda row: not self._is_full_case(row), top))
        is_named_below = any(named.values()) and not any(map(named.get, above))
        candidates = top if is_named_below else above or top[:1]
        header = max(candidates, key=lambda row: (named[row], self._headings(row)))
        first_case = top[len(above)] if len(above) < len(top) else header
        if first_case < header:  # as where a sheet was sorted with its header
            self._refuse_rows([first_case], "this row looks like a case, but lies above the header")
        if not named[header] and self.likeness.cells(header, as_header=True).is_case:
            self._refuse(header, NO_HEADER)
        if not named[header] and self.likeness.is_sparse(header) and self.grid.row(header)[0]:
            self._refuse(first_case, NO_HEADER)  # only a title is above it
        if self.names and not named[header]:
            raise DataError(f"{self.grid.source}: {names_none(self.grid.row(header), self.names)}")
        return header

    def _headings(self, row: int) -> int:
        """How many columns a row would name. The first, of labels, often has no heading."""
        first, *others = self.grid.row(row)
        return len({first, *filter(None, others)})

    def _is_full_case(self, row: int) -> bool:
        return not self.likeness.is_sparse(row) and self.likeness.cells(row, as_header=True).is_case

    def _check_units(self, row: int, headings: list[str]) -> None:
        """A row such as (min) under the header is a note, but must agree with the variables'."""
        if not isinstance(self.names, Mapping) or row in self.rows or row >= len(self.grid.lines):
            return
        names = matched_headings(headings, self.names)
        for name, cell in zip(names, self.grid.row(row), strict=False):
            unit, given = getattr(self.names.get(name), "unit", ""), UNIT_NOTE.fullmatch(cell)
            if unit and given and singular(given[1]) != singular(unit):
                self._refuse(row, f"the unit of {name!r} is {unit}, not {given[1]!r}")

    def _trim_end(self, step: int) -> None:
        """Work inwards to the first case: skip up to the last note, and refuse any odd row."""
        odd, is_known = list[int](), len(self.likeness.middle) >= FEWEST_CASES
        for row, inner in pairwise(self._written()[::step][: TOP // 2].tolist()):
            cells = self.likeness.cells(row)
            is_bare = self.likeness.is_sparse(row) and not cells.repeated + cells.numbers
            if not (cells.is_odd or is_bare):
                break
            if self._is_note(row, cells, is_apart=abs(row - inner) > 1):
                self._skip(step * self.rows < step * inner, "as notes")
                odd = []
            elif cells.misfits or (is_known and (cells.is_odd or self._is_lone(row))):
                odd.append(row)
        if odd:
            self._refuse_rows(sorted(odd), f"{self._text(min(odd))} is unlike the other rows")

    def _is_note(self, row: int, cells: RowCells, *, is_apart: bool) -> bool:
        """Whether a row that is unlike the cases is surely none: set apart, cut short, or prose."""
        if not self.likeness.is_sparse(row):
            return is_apart and cells.misfits > 0
        is_short = (self.grid.widths[row] < self.grid.widths[self.likeness.middle]).all()
        is_prose = self.grid.filled[row] == 1 and PROSE.search(self.grid.row(row)[0])
        return is_apart or bool(cells.gaps and (is_short or is_prose))

    def _is_lone(self, row: int) -> bool:
        """Whether a row has one cell, as no case does, and that is not shaped like their names."""
        middle, cells = self.likeness.middle, self.grid.row(row)
        if self.grid.filled[row] > 1 or (self.grid.filled[middle[0] : middle[-1]] == 1).any():
            return False
        return _shape(cells[0]) not in {_shape(self.grid.row(case)[0]) for case in middle}

    def _drop_blank_lines(self, least: int, most: int, model: str) -> None:
        """A row of empty cells stays, and so does a blank line inside a table of one column."""
        widths, is_written = self.grid.widths[self.rows], self.grid.filled[self.rows] > 0
        for row in self.rows[is_written & ((widths < least) | (widths > most))].tolist():
            cells = self.grid.row(row)
            if len(cells) < least or _reach(cells) > most:
                found = len(cells) if len(cells) < least else _reach(cells)
                self._refuse_rows([row], f"the {model} has {least} cells, but this row has {found}")
        self.rows = self.rows[is_written | (widths >= max(least, min(most, 2)))]

    def _without_repeats(self, columns: list[Column], header: int) -> list[Column]:
        """The columns without the rows that repeat the header, as where files were joined."""
        is_sure = header >= 0 and self.likeness.cells(header, as_header=True).misfits
        fold = str.casefold if is_sure else str  # or else rain, wet would repeat Rain, Wet
        headings = [fold(column.name) for column in columns]
        names, found = set(headings) - {""}, np.zeros(len(self.rows), np.int32)
        for column in columns:
            if any(is_name := [fold(value.strip()) in names for value in column.values]):
                found += column.per_row(is_name, False, bool)
        repeats = found > max(1, len(names) // 2)
        if not repeats.any() or self._is_full_case(header) or "".join(names).isdigit():
            return columns  # a heading may be a number, or a state as Rain is beside Sun
        if not is_sure and (repeats[0] or 4 * repeats.sum() > len(repeats) > 8):
            self._refuse(header, NO_HEADER)  # copies that follow at once, or so often, are cases
        for at in np.flatnonzero(repeats).tolist():
            cells = list(map(fold, self.grid.row(row := self.rows[at])))
            repeats[at] = cells[: _reach(cells)] == headings[: _reach(headings)]
            if repeats[at] and at and self.grid.filled[row - 2 : row].tolist() == [0, 1]:
                repeats[at - 1] = True  # its title, after a blank row
            if not repeats[at] and len(names.intersection(cells)) == found[at]:
                fault = "the header is repeated in another order, or with other columns"
                self._refuse(row, f"{fault}; give all the cases the same columns")
        self._skip(repeats, "as repeats of the header")
        return [column.take(~repeats) for column in columns]

    def _refuse_summaries(self, columns: list[Column]) -> None:
        if len(written := self._written()) < len(self.rows):
            columns = [column.take(self.grid.filled[self.rows] > 0) for column in columns]
        if found := summary_rows(columns):
            rows = written[found].tolist()
            texts = listing(list(map(self._text, rows)), 5)
            self._refuse_rows(rows, f"{summary_fault(found)}: {texts}")

    def _skip(self, chosen: Any, why: str) -> None:
        skipped = self.rows[chosen & (self.grid.filled[self.rows] > 0)].tolist()
        if skipped:
            self.notes.append(f"Skipped {why}: {listing(list(map(self._text, skipped)), 3)}")
        self.rows = self.rows[~chosen]

    def _text(self, row: int) -> str:
        return repr(" ".join(filter(None, self.grid.row(row)))[:60])

    def _refuse_rows(self, rows: list[int], fault: str) -> NoReturn:
        lines = sorted({*self.grid.lines[rows].tolist(), *self._skipped})
        option = f"--skip {','.join(map(str, lines))} (skip={lines} in Python)"
        them = "them" if len(rows) > 1 else "it"
        self._refuse(
            rows[0], f"{fault}. To leave {them} out, add {option}; --header keeps every row"
        )

    def _refuse(self, row: int, fault: str) -> NoReturn:
        raise DataError(f"{self.grid.source}, {self.grid.unit} {self.grid.lines[row]}: {fault}")


def _shape(text: str) -> str:
    """The runs of capitals, small letters, digits and so on: alike for Ann Lee and Bo Smith."""
    return " ".join(kind for kind, _ in groupby(map(unicodedata.category, text)))


def _reach(cells: list[str]) -> int:
    """The number of cells up to the last one that is filled."""
    return max((at + 1 for at, cell in enumerate(cells) if cell), default=0)
