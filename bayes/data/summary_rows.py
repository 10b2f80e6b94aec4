"""Telling the rows at either end of a table that summarise the others, as totals or medians do."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from itertools import compress
from math import prod
from statistics import NormalDist
from typing import Any, TypeAlias

import numpy as np

from bayes.data.column import Column, displayed
from bayes.model import Table
from bayes.model.measures import measures_in

Statistic: TypeAlias = Callable[[Table], Any]

SAMPLE_SD, SAMPLE_VARIANCE = partial(np.std, ddof=1), partial(np.var, ddof=1)
USUAL: list[Statistic] = [np.sum, np.mean, np.median, SAMPLE_SD]
NAMED: dict[str, list[Statistic]] = {  # by the words of a label that name them
    r"(sub)?totals?|sum": [np.sum, len],
    r"mean|average|avg": [np.mean],
    r"m[eé]dian[ae]?": [np.median],
    r"m[ií]n(imum|imo)?|lowest": [np.min],
    r"m[aá]x(imum|imo)?|highest": [np.max],
    r"sd|s\.d|std|st\w*\W*dev\w*": [SAMPLE_SD, np.std],
    r"var(iance)?": [SAMPLE_VARIANCE, np.var],
    r"range": [np.ptp],
    r"n|count": [len],
}
NO_NAME_OF_A_CASE = re.compile(  # unlike Max or SD, so the numbers need not bear it out
    r"(?i)((grand|overall|weighted) )?(totals?|sum|mean|average|median|overall)\W*"
    r"|(standard|std\.?) (deviation|error)\W*"
)
MOST_ROWS = 10  # of summaries at one end
FEWEST_CASES = 5  # beside which a label may be judged: Excellent, Good and Average are all cases
MOST_CASES = 20_000  # beyond which only an odd or a telling label is worth the time of a median
UNLABELLED_COLUMNS = 9  # of numbers, which are enough to judge a row that has no label
RARE = 1 / 2000  # a chance below which an agreement is no accident


def summary_rows(columns: list[Column]) -> range:
    """The rows at the bottom or the top that summarise the cases; none, if all are cases."""
    count = len(columns[0].codes)
    for end in (range(count)[::-1], range(count)) if count > 2 else ():
        outermost = _Row(columns, end[:1])
        deepest = min(MOST_ROWS, count - FEWEST_CASES) if outermost.has_a_rare_word() else 1
        for block in (end[:size] for size in range(deepest, 1, -1)):
            if _Row(columns, block).has_statistics():
                rows = (_Row(columns, block, row) for row in block)
                distinct = {row.values for row in rows if row.has_statistics()}
                if 2 * len(distinct) >= len(block):
                    return block[:: block.step]
        if outermost.has_sums() or outermost.has_statistics() or outermost.is_called_a_summary():
            return range(end[0], end[0] + 1)
    return range(0)


def summary_fault(rows: range) -> str:
    """The message for such rows, which follows the place of the first."""
    subject = f"the {len(rows)} rows from here look" if len(rows) > 1 else "this row looks"
    return f"{subject} like totals or other statistics of the cases"


class _Row:
    """A row of a block at one end, by default its innermost, beside the rows outside the block."""

    def __init__(self, columns: list[Column], block: range, row: int | None = None) -> None:
        self._row = row = block[-1] if row is None else row
        self._cases = slice(len(block), None) if block.step > 0 else slice(-len(block))
        self._count = len(columns[0].codes) - len(block)
        texts = [displayed(column.cell(row)) for column in columns]
        is_word = np.isnan(values := measures_in(texts, columns[0].separator).numbers)
        self._numbers = [*zip(compress(columns, ~is_word), values[~is_word].tolist(), strict=True)]
        self.values = tuple(values[~is_word])
        self._words = dict(compress(zip(columns, texts, strict=True), is_word))  # or empty cells
        self._labels = {c: word for c, word in self._words.items() if self._is_new(c)}
        self._odd_labels = list(filter(self._is_closed, self._labels))
        self._has_known_words = any(self._words[c] for c in self._words if c not in self._labels)

    def has_a_rare_word(self) -> bool:
        """Whether the row has a word or a gap that only a block of summaries could share."""
        return any((c.codes == c.codes[self._row]).sum() <= MOST_ROWS for c in self._words)

    def is_called_a_summary(self) -> bool:
        """Whether the label says so, and no other word is that of a case."""
        is_called = any(map(NO_NAME_OF_A_CASE.fullmatch, self._labels.values()))
        return is_called and not self._has_known_words and self._count >= FEWEST_CASES

    def has_statistics(self) -> bool:
        """Whether all its numbers are one statistic: the one that it names, or beyond chance."""
        label = " ".join(self._labels.values()).casefold()
        named = [
            each for name in NAMED if re.search(rf"\b({name})\b", label) for each in NAMED[name]
        ]
        return self._has_one_of(named) or (
            self._has_one_of(self._likely()) and self._chance() < RARE
        )

    def has_sums(self) -> bool:
        """Beside a label, one sum shows totals. With no word at all, most numbers must be sums."""
        labels = list(self._labels)
        if not labels and self._has_known_words:
            return False
        numbers, sums = self._numbers[: None if labels else UNLABELLED_COLUMNS], 0
        for column, cell in numbers:
            step = 0 if self._odd_labels else len(column.codes) // 1000 * 10
            if step and (abs(column.take(slice(1, -1, step)).numbers) >= abs(cell)).any():
                continue  # a long column is read whole only if the number is greater than a sample
            value, others = self._number(column, cell), self._others(column)
            terms = np.count_nonzero(others)
            if terms > 1 and abs(others.sum() - value) < abs(value) / 500:  # rounded
                # Sums such as 1 + 2 = 3 or 10 + 20 = 30 are common, as is one among many columns.
                is_simple = value % 1 == 0 and (abs(value) < 10 or value == 3 * others[0])
                is_chance = is_simple or (terms < 4 and (len(numbers) > 2 or not labels))
                sums += not is_chance or any(map(self._stands_out, labels))
        return sums > 0 if labels else 2 * sums > len(numbers)

    def _likely(self) -> list[Statistic]:
        """The statistics that would tell the row from a case, though its label names none."""
        if self._has_known_words:
            return []
        if self._odd_labels:
            return [*USUAL, np.min, np.max]  # otherwise the table may only be sorted
        is_new = any(self._is_new(column) for column, _ in self._numbers)  # unlike a middling case
        return USUAL if is_new and self._count <= MOST_CASES else []

    def _has_one_of(self, statistics: list[Statistic]) -> bool:
        for column, cell in self._numbers if statistics else ():
            value, others = self._number(column, cell), self._others(column)
            near = _rounding(value)
            statistics = [
                s for s in statistics if len(others) > 1 and abs(s(others) - value) <= near
            ]
            if not statistics:
                return False
        return bool(statistics and self._numbers)

    def _chance(self) -> float:
        """Roughly how often a case would have such a label and just these numbers."""
        numbers = (_chance_of(self._number(c, cell), self._others(c)) for c, cell in self._numbers)
        return min(map(self._chance_of_label, self._odd_labels), default=1) * prod(numbers)

    def _chance_of_label(self, column: Column) -> float:
        """Good and Turing's estimate: a new word is as likely as a word that occurs only once."""
        once = np.count_nonzero(column.counts() == 1) if self._words[column] else 0
        return max(1, once) / self._count

    def _number(self, column: Column, cell: float) -> float:
        """The row's number, under its column's decimal mark if that reads it."""
        number = float(column.numbers[column.codes[self._row]])
        return number if np.isfinite(number) else cell

    def _others(self, column: Column) -> Table:
        numbers: Table = column.per_row(column.numbers, np.nan, float)[self._cases]
        return numbers[np.isfinite(numbers)]

    def _is_new(self, column: Column) -> bool:
        return column.codes[self._row] not in column.codes[self._cases]

    def _is_closed(self, column: Column) -> bool:
        """Whether a new word or a gap is odd in a column, as it is not among names."""
        return 2 * len(column.values) <= len(column.codes) or not self._words[column]

    def _stands_out(self, column: Column) -> bool:
        """Whether the label is over twice as long as any other cell in its column."""
        others = (
            len(text) for at, text in enumerate(column.texts) if at != column.codes[self._row]
        )
        return len(self._words[column]) > 2 * max(others, default=0) > 0


def _rounding(value: float) -> float:
    """How far a number may lie from the one that was rounded to it.

    >>> _rounding(38.0), _rounding(38.25)
    (0.5000..., 0.0050...)
    """
    exponent = Decimal(f"{value:.12g}").as_tuple().exponent
    return 10.0 ** min(0, int(exponent)) / 2 + abs(value) * 1e-11 if np.isfinite(value) else 0


def _chance_of(value: float, others: Table) -> float:
    """How often a case has about this number: as the others do, or as a normal curve says."""
    near, curve = _rounding(value), NormalDist(others.mean(), others.std() or 1)
    expected = curve.cdf(value + near) - curve.cdf(value - near)
    return max(expected, float(np.mean(abs(others - value) <= near)))
