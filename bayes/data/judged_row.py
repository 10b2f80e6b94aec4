"""How surely one row is a statistic of the others, by its label and by its numbers."""

import re
from collections.abc import Callable
from decimal import Decimal
from enum import IntEnum
from functools import cached_property, partial, reduce
from itertools import compress, islice
from math import prod
from statistics import NormalDist, mode
from typing import Any, TypeAlias

import numpy as np

from bayes.data.column import Column, displayed
from bayes.model import Table
from bayes.model.measures import measures_in

Statistic: TypeAlias = Callable[[Table], Any]

SAMPLE_SD, SAMPLE_VARIANCE = partial(np.std, ddof=1), partial(np.var, ddof=1)
QUARTILES: list[Statistic] = [partial(np.quantile, q=0.25), partial(np.quantile, q=0.75)]
CENTRES: list[Statistic] = [np.sum, np.mean, np.median, SAMPLE_SD]
EXTREMES: list[Statistic] = [np.min, np.max, len]  # which the end of a sorted table may have too
NAMED: dict[str, list[Statistic]] = {  # by the words of a label that name them
    r"(sub)?totals?|sum": [np.sum, len],
    r"mean|average|avg": [np.mean],
    r"m[eé]dian[ae]?": [np.median],
    r"quartile|^q[13]$": QUARTILES,
    r"m[ií]n(imum|imo)?|low(est)?|best|worst": [np.min],
    r"m[aá]x(imum|imo)?|high(est)?|best|worst|top": [np.max],
    r"sd|s\.d|std|st\w*\W*dev\w*": [SAMPLE_SD, np.std],
    r"var(iance)?": [SAMPLE_VARIANCE, np.var],
    r"range": [np.ptp],
    r"mode": [lambda numbers: mode(numbers.tolist())],
    r"n|count|number": [len],
}
SUMMARY_WORD = re.compile(  # unlike Max or SD, so the numbers need not bear it out
    r"(?i)\b((sub)?totals?|sum|mean|average|median|overall|quartile|standard (deviation|error))\b"
)
MOST_ROWS = 10  # of summaries at one end
LONGEST_LABEL = 5  # in words
FEWEST_CASES = 5  # beside which a label may be judged: Excellent, Good and Average are all cases
MOST_CASES = 20_000  # beyond which only an odd or a telling label is worth the time of a median
UNLABELLED_COLUMNS = 9  # of numbers, which are enough to judge a row that has no label
RARE, UNUSUAL = 1 / 2000, 1 / 20  # chances that an agreement is an accident


class Verdict(IntEnum):
    """How surely a row is a summary."""

    NO = 0
    BESIDE_ANOTHER = 1
    AT_THE_END = 2
    ANYWHERE = 3


class JudgedRow:
    """A row of a block at one end, by default its innermost, beside the rows outside the block."""

    def __init__(self, columns: list[Column], block: range, row: int | None = None) -> None:
        self.row = row = block[-1] if row is None else row
        self._cases = slice(len(block), None) if block.step > 0 else slice(-len(block))
        self._count = len(columns[0].codes) - len(block)
        texts = [displayed(column.cell(row)) for column in columns]
        is_word = np.isnan(values := measures_in(texts, columns[0].separator).numbers)
        self.values = values[~is_word].tolist()
        self._numbers = [*zip(compress(columns, ~is_word), self.values, strict=True)]
        self._words = dict(compress(zip(columns, texts, strict=True), is_word))  # or empty cells
        new = {c: word for c, word in self._words.items() if self._is_new(c)}
        self._labels = {c: word for c, word in new.items() if not word or self._sharing(c) == 1}
        self._label = label = " ".join(self._labels.values()).casefold().strip(" :.")
        self.is_called = bool(SUMMARY_WORD.search(label)) and len(label.split()) <= LONGEST_LABEL
        self._odd_labels = list(filter(self._is_closed, self._labels))
        self.has_known_words = any(self._words[c] for c in self._words if c not in new)

    def has_a_rare_word(self) -> bool:
        """Whether the row has a word or a gap that only a block of summaries could share."""
        return any(self._sharing(column) <= MOST_ROWS for column in self._words)

    @cached_property
    def verdict(self) -> Verdict:
        """What the label and the numbers say together."""
        names = (name for name in NAMED if re.search(rf"\b({name})\b", self._label))
        named = [statistic for name in names for statistic in NAMED[name]]
        is_named = self._has_one_of(named)
        if self.is_called and is_named:
            return Verdict.ANYWHERE
        if self.has_known_words or not self.values:
            return Verdict.NO
        chance = self.chance_of(named if is_named else self._telling())
        if chance < RARE / (2 * MOST_ROWS):  # since so many more rows are tried
            return Verdict.ANYWHERE
        has_a_sign = (self.is_called and self._count >= FEWEST_CASES) or self._has_odd_numbers()
        if is_named or has_a_sign or chance < RARE:
            return Verdict.AT_THE_END
        return Verdict.BESIDE_ANOTHER if chance < UNUSUAL else Verdict.NO

    def has_sums(self) -> bool:
        """Beside a label, one sum shows totals. With no word at all, most numbers must be sums."""
        labels = list(self._labels)
        if not labels and self.has_known_words:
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

    def _telling(self) -> list[Statistic]:
        """The statistics that would tell the row from a case, though its label names none."""
        if self._odd_labels:
            return [*CENTRES, np.min, np.max]
        if self._count > MOST_CASES:
            return []
        is_new = any(self._is_new(column) for column, _ in self._numbers)  # unlike a middling case
        return CENTRES * is_new + EXTREMES * (len(self.values) > 1 and self._is_new_combination())

    def _is_new_combination(self) -> bool:
        """Whether the row has a label, and no case has all of its numbers."""
        same = (c.codes[self._cases] == c.codes[self.row] for c, _ in self._numbers)
        return bool(self._labels) and not reduce(np.logical_and, same).any()

    def _has_odd_numbers(self) -> bool:
        """Whether the row has a label, and several numbers of a kind that no case has."""
        if not (self._labels and FEWEST_CASES <= self._count <= MOST_CASES):
            return False
        odd = (self._is_odd_number(column, cell) for column, cell in self._numbers)
        return len([*islice(filter(None, odd), 2)]) == 2

    def _is_odd_number(self, column: Column, cell: float) -> bool:
        """Whether it is the only fraction among whole numbers, or the only number among words."""
        others = self._others(column)
        if not len(others):
            return len(column.words) > len(column.marks)
        return bool(cell % 1) and len(others) >= FEWEST_CASES and not (others % 1).any()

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

    def chance_of(self, statistics: list[Statistic]) -> float:
        """Roughly how often a case would agree as well with one of some statistics; 1 if none."""
        if not self._has_one_of(statistics):
            return 1
        numbers = (_chance_of(self._number(c, cell), self._others(c)) for c, cell in self._numbers)
        return min(map(self._chance_of_label, self._odd_labels), default=1) * prod(numbers)

    def _chance_of_label(self, column: Column) -> float:
        """Good and Turing's estimate: a new word is as likely as a word that occurs only once."""
        once = np.count_nonzero(column.counts() == 1) if self._words[column] else 0
        return max(1, once) / self._count

    def _number(self, column: Column, cell: float) -> float:
        """The row's number, under its column's decimal mark if that reads it."""
        number = float(column.numbers[column.codes[self.row]])
        return number if np.isfinite(number) else cell

    def _others(self, column: Column) -> Table:
        numbers: Table = column.per_row(column.numbers, np.nan, float)[self._cases]
        return numbers[np.isfinite(numbers)]

    def _sharing(self, column: Column) -> int:
        """How many rows have this row's cell."""
        return int((column.codes == column.codes[self.row]).sum())

    def _is_new(self, column: Column) -> bool:
        return column.codes[self.row] not in column.codes[self._cases]

    def _is_closed(self, column: Column) -> bool:
        """Whether a new word or a gap is odd in a column, as it is not among names."""
        return 2 * len(column.values) <= len(column.codes) or not self._words[column]

    def _stands_out(self, column: Column) -> bool:
        """Whether the label is over twice as long as any other cell in its column."""
        others = (len(text) for at, text in enumerate(column.texts) if at != column.codes[self.row])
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
    if value % 1 and not (others % 1).any():
        expected /= len(others)  # the only fraction
    return max(expected, float(np.mean(abs(others - value) <= near)))
