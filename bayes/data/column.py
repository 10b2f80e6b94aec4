"""One column of a table, held as its distinct values and a code for each row.

All that is slow, such as matching a spelling or parsing a number, is then done once for each value.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple, Self

import numpy as np

from bayes.data.evidence_rows import UNOBSERVED, Codes, blocks
from bayes.model import Table
from bayes.model.measures import DIGIT, Measures, measure_text, measures_in

MARKS = frozenset(["?", "*", "na", "n/a", "#n/a", "nan", "null", "<na>"])  # of a missing value
SIGNS = re.compile(r"\W\W+|[^\w*?]")  # a cell without letters or digits, other than a mark


class MissingText(str):
    """A cell's text that is known to mean "not observed"."""


class CompoundCell(str):
    """The text of a cell such as a list, which can pass through a batch but is no state."""


@dataclass(frozen=True, eq=False)
class Column:
    """Row r holds `values[codes[r]]`; the code -1, and the value None, are an empty cell."""

    name: str
    values: Sequence[Any]
    codes: Codes
    has_levels: bool = False  # the values are a categorical's levels: in order, and perhaps unused
    has_marks: bool = True  # texts such as ? and NA may mark missing values
    separator: str = ","  # the file's, which hints at its decimal mark
    is_repeated: bool = False  # another column has the same heading

    def per_row(self, per_value: Sequence[Any] | Table, empty: object, dtype: Any = object) -> Any:
        """An array with an entry for each row, from one entry for each value."""
        table = np.empty(len(per_value) + 1, dtype)
        table[:-1], table[-1] = per_value, empty
        parts = (table.take(self.codes[part]) for part in blocks(len(self.codes)))
        return np.concatenate([table[:0], *parts])

    def cell(self, row: int) -> Any:
        """One row's value."""
        return None if self.codes[row] < 0 else self.values[self.codes[row]]

    def cells(self) -> list[Any]:
        """Each row's value, without padding; None for an empty cell."""
        values = [v.strip() or None if isinstance(v, str) else v for v in self.values]
        return list(self.per_row(values, None).tolist())

    def counts(self, weights: Table | None = None) -> Table:
        """How many rows hold each value."""
        shifted = np.add(self.codes, 1, dtype=np.intp)
        return np.bincount(shifted, weights, len(self.values) + 1)[1:].astype(float)

    def take(self, rows: Any) -> Self:
        """The column of some rows only, without the values that they do not hold."""
        part = replace(self, codes=self.codes[rows])
        if self.has_levels:
            return part
        used = np.flatnonzero(part.counts())
        renumbered = np.full(len(self.values) + 1, UNOBSERVED, np.int32)
        renumbered[used] = np.arange(len(used))
        values = [self.values[at] for at in used.tolist()]
        return replace(part, values=values, codes=renumbered.take(part.codes))

    def with_missing(self, texts: Collection[str] | None) -> Self:
        """The column in which these texts, and no others, mean "not observed"; if any are given."""
        if texts is None:
            return self

        is_marked = np.zeros(len(self.values), bool)
        if any(map(DIGIT.search, texts)) and (unit := self.measures.unit):  # 999 marks 999.0 kg
            is_marked = np.isin(self.numbers, measures_in([*texts], self.separator, unit).numbers)

        def marked(value: Any, by_number: bool) -> Any:
            if (
                by_number
                or (text := str(value).strip()) in texts
                or text.removesuffix(".0") in texts
            ):
                return MissingText(value)
            return str(value) if isinstance(value, MissingText) else value

        return replace(self, values=list(map(marked, self.values, is_marked)), has_marks=False)

    @cached_property
    def texts(self) -> list[str]:
        """What each value displays."""
        return list(map(displayed, self.values))

    @cached_property
    def measures(self) -> Measures:
        """Each value as a number, a date or a duration: whichever most of them are."""
        if {int, float, type(None)}.issuperset(map(type, self.values)):
            return Measures(np.array(self.values, float))
        return measures_in(self.texts, self.separator)

    def measures_with(self, unit: str) -> Measures:
        """Each value as `measures` has it, but NaN if it has any other unit than this one."""
        if self.measures.unit in ("", unit) and (not unit or len(self.words) == len(self.marks)):
            return self.measures if self.measures.unit else self.measures.in_doubt_if_bare(unit)
        return measures_in(self.texts, self.separator, unit)

    @property
    def numbers(self) -> Table:
        """Each value's number, or NaN."""
        return self.measures.numbers

    @cached_property
    def words(self) -> dict[int, str]:
        """The texts that measure nothing."""
        unread = np.flatnonzero(np.isnan(self.numbers)).tolist()
        return {at: text for at in unread if (text := displayed(self.values[at]))}

    @cached_property
    def marks(self) -> dict[int, str]:
        """The words that mark a missing value. Na is sodium, and * beside ** is a rating."""
        states = ("Na", "*") if any(map(SIGNS.fullmatch, self.words.values())) else ("Na",)
        words = self.words.items() if self.has_marks else ()
        marks = {at: word for at, word in words if word.casefold() in MARKS and word not in states}
        is_all = len(marks) == len(self.words) > 2 and np.isnan(self.numbers).all()
        return {} if is_all else marks  # a column of nothing but several marks is about them


class Provenance(NamedTuple):
    """Where a table's rows came from, for messages, and which others were skipped."""

    numbers: Codes | range  # of each row's line in a file, or else from 1
    source: str = ""  # the file, and perhaps its sheet
    unit: str = "row"
    header: int = 0  # the number of its line, if there is one
    notes: Sequence[str] = ()

    def of(self, row: int | None) -> str:
        """The place of a row or, for None, of the header."""
        number = self.header if row is None else self.numbers[row]
        return ", ".join(filter(None, [self.source, f"{self.unit} {number}" if number else ""]))


def numbered(cells: Iterable[Any]) -> tuple[list[Any], Codes]:
    """The distinct cells, and each cell's position among them."""
    numbering: dict[Any, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(numbering.__getitem__, cells), np.int32)
    return list(numbering), codes


def displayed(value: Any) -> str:
    """A cell's text, as a file would hold it. It is empty for None, NaN, NaT and NA."""
    if isinstance(value, str):
        return "" if isinstance(value, MissingText) else value.strip()
    if value is None or (value == value) is not True:  # pandas.NA is not even unequal to itself
        return ""
    if not isinstance(value, timedelta):
        return str(value).strip()
    days, rest = divmod(value.total_seconds(), 86400)
    return measure_text(value.total_seconds(), "duration") if rest else f"{days:.0f} days"
