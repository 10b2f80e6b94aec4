"""Telling a table of frequencies: its column of counts, and its subtotals."""

import re
from collections.abc import Collection, Iterator

import numpy as np

from bayes.data.column import Column
from bayes.model import Table

COUNT_HEADING = re.compile(r"n|counts?|freq(uency)?|cases", re.IGNORECASE)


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
