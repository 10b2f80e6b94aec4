"""Telling a table of frequencies: its column of counts, and its row of totals."""

import re
from collections.abc import Collection, Iterator
from itertools import compress

import numpy as np

from bayes.data.column import Column, displayed
from bayes.model import Table
from bayes.model.measures import measures_in

COUNT_HEADING = re.compile(r"n|counts?|freq(uency)?|cases", re.IGNORECASE)
UNLABELLED_COLUMNS = 9  # of numbers, which are enough to judge a row that has no label


def may_count_cases(columns: list[Column], used: Collection[str]) -> Iterator[str]:
    """The columns of whole numbers that are headed as counts, or stand beside each combination."""
    sizes = np.log([len(column.values) or 1 for column in columns])
    products = np.exp((sizes.sum() - sizes).clip(0, 99))  # of the other columns' sizes
    for column, combinations in zip(columns, products, strict=True):
        rows, is_headed = len(column.codes), COUNT_HEADING.fullmatch(column.name)
        if not (is_headed or rows - 0.5 < combinations < 4.5 * rows) or column.words:
            continue
        numbers = column.numbers
        is_id = len(numbers) == rows > 4 and np.ptp(numbers) == rows - 1
        if not (is_id or len(numbers) < 2 or (abs(np.ceil(numbers)) > numbers).any()):
            others = [c.codes for c in columns if c is not column and len(c.values) < rows]
            if (is_headed and column.name not in used) or len({*zip(*others, strict=True)}) == rows:
                yield column.name


def is_totals(columns: list[Column], row: int) -> bool:
    """Whether a row has the sums or the means of the others.

    Beside a label that no other row has, one sum shows that. With no word at all, most must be.
    """
    texts = [displayed(column.cell(row)) for column in columns]
    is_word = np.isnan(values := measures_in(texts, columns[0].separator).numbers)
    labels = [c for c in compress(columns, is_word) if (c.codes == c.codes[row]).sum() == 1]
    if is_word.all() or (not labels and any(compress(texts, is_word))):
        return False
    is_rare = any(2 * len(label.values) <= len(label.codes) for label in labels)  # so it is no id
    numeric = list(compress(columns, ~is_word))[: None if labels else UNLABELLED_COLUMNS]
    sums = means = 0
    for column, cell in zip(numeric, values[~is_word], strict=False):
        step = 0 if is_rare else len(column.codes) // 1000 * 10
        if step and (abs(column.take(slice(1, -1, step)).numbers) >= abs(cell)).any():
            continue  # a long column is read whole only if the number is greater than a sample
        numbers = column.per_row(column.numbers, np.nan, float)
        value, others = numbers[row], np.delete(numbers, row)
        if len(others := others[np.isfinite(others)]) < 2:
            continue
        if np.count_nonzero(others) > 1 and abs(others.sum() - value) < abs(value) / 500:  # rounded
            # Sums such as 1 + 2 = 3 or 10 + 20 = 30 are common, and so is one among many columns.
            is_simple = value % 1 == 0 and (abs(value) < 10 or value == 3 * others[0])
            is_short = np.count_nonzero(others) < 4
            is_chance = is_simple or (is_short and (len(numeric) > 2 or not labels))
            sums += not is_chance or any(_stands_out(label, row) for label in labels)
        near = min(others.std() / (10 if is_rare else 30), abs(value) / 100)
        means += bool(abs(others.mean() - value) < near)
    if not labels:
        return 2 * sums > len(numeric)
    return sums > 0 or means == len(numeric) > 1


def first_subtotal(columns: list[Column], weights: Table) -> int | None:
    """The first of the rows with some label, if each weighs as much as the run of rows above."""
    above = np.append(0, weights.cumsum())
    for row in np.flatnonzero((weights == above[:-1]) & (weights > 0))[:9].tolist():
        for column in columns:
            rows = np.flatnonzero(column.codes == column.codes[row])
            starts = np.append(0, rows[:-1] + 1)
            is_sum = np.isclose(weights[rows], above[rows] - above[starts])
            if is_sum.all() and (rows - starts).max() > (1 if len(rows) > 1 else 3):  # not chance
                return int(rows[0])
    return None


def _stands_out(column: Column, row: int) -> bool:
    """Whether a cell is over twice as long as any other in its column."""
    others = (len(text) for at, text in enumerate(column.texts) if at != column.codes[row])
    return len(displayed(column.cell(row))) > 2 * max(others, default=0) > 0
