"""Finding the rows of a table that summarise the others, as totals or medians do."""

from functools import reduce
from itertools import takewhile
from typing import Any

import numpy as np

from bayes.data.column import Column, displayed
from bayes.data.judged_row import FEWEST_CASES, MOST_ROWS, RARE, UNUSUAL, JudgedRow, Verdict
from bayes.model.measures import DIGIT

MOST_REMARKS = 3  # more rows than this beyond a total are cases that were added later
SUBTOTALS = ("total", "average")  # how their labels end


def summary_rows(columns: list[Column]) -> list[int]:
    """The rows that summarise the cases: at the top, at the bottom, or under each group."""
    if len(rows := range(len(columns[0].codes))) < 3 or all(map(_has_only_a_few_words, columns)):
        return []
    found = {*_at_end(columns, rows), *_at_end(columns, rows[::-1])}
    for called in filter(None, map(_called_subtotals, columns)):
        if found.intersection(called) or _summarises_all_above(columns, called[0], UNUSUAL):
            found.update(called)
    if (unlabelled := _unlabelled(columns)) and _summarises_all_above(columns, unlabelled[0], RARE):
        found.update(unlabelled)
    return sorted(found)


def summary_fault(rows: list[int]) -> str:
    """The message for such rows, which follows the place of the first."""
    subject = f"this row and {len(rows) - 1} more look" if len(rows) > 1 else "this row looks"
    return f"{subject} like totals or other statistics of the cases"


def _has_only_a_few_words(column: Column) -> bool:
    return len(column.values) < 100 and not DIGIT.search("".join(column.texts))


def _called_subtotals(column: Column) -> list[int]:
    """The rows whose cell ends as the label of a subtotal does."""
    words = "".join(map(str, column.values)).lower() if _has_texts(column) else ""
    if not any(word in words for word in SUBTOTALS):
        return []
    is_called = [text.lower().rstrip(" :").endswith(SUBTOTALS) for text in column.texts]
    return list(np.flatnonzero(column.per_row(is_called, False, bool)).tolist())


def _unlabelled(columns: list[Column]) -> list[int]:
    """The first row whose first cell lacks its text, and the other rows that have its gaps."""

    def gaps(column: Column) -> Any:
        return column.per_row([not text for text in column.texts], True, bool)

    if not _has_texts(columns[0]) or not len(rows := np.flatnonzero(gaps(columns[0]))):
        return []
    empty = [column for column in columns if not displayed(column.cell(rows[0]))]
    return list(np.flatnonzero(reduce(np.logical_and, map(gaps, empty))).tolist())


def _has_texts(column: Column) -> bool:
    """Whether a column starts with text, as those of a file do; others hold no labels."""
    return any(isinstance(value, str) for value in column.values[:MOST_ROWS])


def _summarises_all_above(columns: list[Column], row: int, most: float) -> bool:
    """Whether it does, as the first group's subtotal would; a sum's chance must be below `most`."""
    judged = JudgedRow(columns, range(len(columns[0].codes) - 1, row - 1, -1))
    return judged.chance_of([np.sum]) < most or judged.chance_of([np.mean]) < RARE


def _at_end(columns: list[Column], inwards: range) -> list[int]:
    """The summaries in the longest block of rows whose innermost summarises the rest."""
    outermost = JudgedRow(columns, inwards[:1])
    deepest = min(MOST_ROWS, len(inwards) - FEWEST_CASES) if outermost.has_a_rare_word() else 1
    for block in (inwards[:size] for size in range(deepest, 1, -1)):
        if not (innermost := JudgedRow(columns, block)).verdict:
            continue
        others = [JudgedRow(columns, block, row) for row in block[:-1]]
        is_borne_out = any(
            other.verdict >= Verdict.AT_THE_END and other.values != innermost.values
            for other in others
        )
        if innermost.verdict == Verdict.BESIDE_ANOTHER and not all(each.verdict for each in others):
            continue
        if is_borne_out or innermost.verdict == Verdict.ANYWHERE:
            # A row that shows nothing is a remark, unless a total under it shows it to be a case.
            beyond = takewhile(lambda each: not each.is_called, others)
            remarks = [each.row for each in beyond if not (each.verdict or each.has_known_words)]
            remarks = remarks if len(remarks) <= MOST_REMARKS else []
            return [innermost.row, *remarks, *(o.row for o in others if o.verdict or not o.values)]
    is_summary = outermost.verdict >= Verdict.AT_THE_END or outermost.has_sums()
    return [outermost.row] if is_summary else []
