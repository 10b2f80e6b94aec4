"""Computing each message of a batch once for each distinct pattern of the evidence that it uses.

A message depends only on the findings in the subtree that sends it. Far from the root these are
few, so thousands of rows have only a handful of patterns among them. A table's row axis then has
an entry for each pattern, and each step first picks the entries that it must multiply.
"""

from collections.abc import Callable, Mapping, Sequence
from math import prod
from typing import NamedTuple, TypeAlias

import numpy as np

from bayes.data.evidence_rows import Codes
from bayes.inference.junction_tree.cliques import Slot
from bayes.inference.junction_tree.propagation import Arithmetic, Slots, run
from bayes.inference.junction_tree.schedule import Contraction, TreePlan
from bayes.inference.ordering import Sizes
from bayes.model.factor import Table

FEW_COMBINATIONS = 32  # up to here, computing them all is quicker than finding those that occur
MARKED_PER_ROW = 32  # combinations, up to which marking those that occur is quicker than sorting
FEW_PATTERNS = 0.25  # for each row; up to here, sharing a message always pays
MOST_DISTINCT = 0.8  # of the rows; above this, leaving out the repeats saves too little
SHARED_ENTRIES = 2**23  # in all the shared messages together
CACHED_ENTRIES = 2**18  # a table of more does not stay in the processor's cache
BLOCK_ENTRIES = 2**16  # picked from one table at a time
SHORTEST_BLOCK = 128  # patterns, unless memory forbids, so that numpy's inner loop is long


class EvidenceRows(NamedTuple):
    """For each variable that some row observes, by its number, the state in every row."""

    rows: int
    codes: dict[int, Codes]
    numbers: Codes | None = None  # if the rows were taken from a larger table, their places there

    def full(self) -> set[int]:
        """The variables that every row observes."""
        return {variable for variable, column in self.codes.items() if column.min() >= 0}

    def take(self, rows: Codes) -> "EvidenceRows":
        """Some of the rows."""
        return EvidenceRows(len(rows), {v: column[rows] for v, column in self.codes.items()}, rows)

    def number(self, row: int) -> int:
        """A row's place in the table that it was taken from."""
        return row if self.numbers is None else int(self.numbers[row])


class Patterns(NamedTuple):
    """How many patterns a table has, and which of them each row has."""

    size: int
    of_row: Codes


Combine: TypeAlias = Callable[[Sequence[Patterns]], tuple[Patterns, Sequence[Codes]]]


def unshared(parts: Sequence[Patterns]) -> tuple[Patterns, Sequence[Codes]]:
    """As `combined`, with a pattern for each row."""
    rows = len(parts[0].of_row)
    return Patterns(rows, np.arange(rows)), [part.of_row for part in parts]


def combined(parts: Sequence[Patterns]) -> tuple[Patterns, Sequence[Codes]]:
    """The combinations of some patterns that the rows have; and each part's pattern in each.

    >>> first, second = Patterns(2, np.array([1, 0, 1] * 50)), Patterns(40, np.ones(150, int))
    >>> both, picks = combined([first, second])
    >>> both.size, both.of_row[:3].tolist(), np.array(picks).tolist()
    (2, [1, 0, 1], [[0, 1], [1, 1]])
    """
    sizes, rows = [part.size for part in parts], len(parts[0].of_row)
    if len(parts) == 1 and sizes[0] <= rows:
        return parts[0], [np.arange(sizes[0])]
    if prod(sizes) >= 2**63:
        return unshared(parts)
    keys = parts[0].of_row
    for part in parts[1:]:
        keys = np.multiply(keys, part.size, dtype=np.intp) + part.of_row
    if prod(sizes) <= min(FEW_COMBINATIONS, rows):
        distinct, of_row = np.arange(prod(sizes)), keys
    elif prod(sizes) <= MARKED_PER_ROW * rows:
        occurs, numbers = np.zeros(prod(sizes), bool), np.empty(prod(sizes), np.intp)
        occurs[keys] = True
        distinct = np.flatnonzero(occurs)
        numbers[distinct] = np.arange(len(distinct))
        of_row = numbers.take(keys)
    else:
        distinct, of_row = np.unique(keys, return_inverse=True)
    return Patterns(len(distinct), of_row), np.unravel_index(distinct, sizes)


def distinct_rows(columns: EvidenceRows, sizes: Sizes) -> tuple[Codes, Codes] | None:
    """The rows that repeat no earlier one, and each row's place among them; None if most are."""
    alike = Patterns(1, np.zeros(columns.rows, np.intp))
    for variable, codes in columns.codes.items():
        alike, _ = combined([alike, Patterns(sizes[variable] + 1, codes + 1)])
        if alike.size > MOST_DISTINCT * columns.rows:
            return None
    _, first, of_row = np.unique(alike.of_row, return_index=True, return_inverse=True)
    return np.unique(first[of_row], return_inverse=True)


def shared_steps(plan: TreePlan, leaves: Mapping[Slot, Patterns]) -> list[Contraction]:
    """The collect pass, on leaves whose row axes run over their patterns.

    Near the root, few rows are alike. Those steps come last, and run for every row.
    """
    patterns, room = dict(leaves), SHARED_ENTRIES
    shared: list[Contraction] = []
    by_row: dict[Slot, Contraction] = {}
    for step in plan.schedule.collect:
        varying = [slot for slot in step.inputs if slot in patterns]
        varying.sort(key=lambda slot: -patterns[slot].size)  # the largest is then read in order
        if not by_row.keys().isdisjoint(step.inputs):
            by_row[step.result] = step
        elif not varying:
            shared.append(step)
        else:
            joint, picks = combined([patterns[slot] for slot in varying])
            entries = joint.size * _width(plan, step.result)
            if entries > room or not _sharing_pays(plan, step, joint):
                by_row[step.result] = step
                continue
            patterns[step.result], room = joint, room - entries
            for slot in varying:  # no later step needs these, and each has an entry for every row
                del patterns[slot]
            picked = dict(zip(varying, picks, strict=True))
            shared.append(_on_picks(plan, [step], picked) if len(varying) > 1 else step)
    root = plan.schedule.collect[-1]
    copy = Contraction([root.result], [root.scope], root.result + 1, root.scope, np.asarray, [])
    last = [*by_row.values(), copy]  # there is a last step even if the root's message is shared
    picked = {s: patterns[s].of_row for step in last for s in step.inputs if s in patterns}
    entries, largest = max((patterns[slot].size * _width(plan, slot), slot) for slot in picked)
    # In the order of the largest table's patterns, a block of rows reads just a part of it.
    order = picked[largest].argsort() if entries > CACHED_ENTRIES else None
    return [*shared, _on_picks(plan, last, picked, order)]


def _width(plan: TreePlan, slot: Slot) -> int:
    """A table's entries for each row or pattern."""
    return plan.tree.size(plan.schedule.scopes[slot]) // plan.sizes[-1]


def _sharing_pays(plan: TreePlan, step: Contraction, patterns: Patterns) -> bool:
    """Whether the patterns are few, or picking the result costs less than picking the inputs."""
    share = patterns.size / len(patterns.of_row)
    inputs = sum(_width(plan, slot) for slot in step.inputs)
    return share <= FEW_PATTERNS or _width(plan, step.result) < (1 - share) * inputs


def _on_picks(
    plan: TreePlan, steps: list[Contraction], picks: dict[Slot, Codes], order: Codes | None = None
) -> Contraction:
    """One step that runs these on the picked patterns, in blocks that fit the processor's cache."""
    row, scopes, last = len(plan.sizes) - 1, plan.schedule.scopes, steps[-1]
    count, widest = max(map(len, picks.values())), max(_width(plan, slot) for slot in picks)
    length = min(plan.sizes[row], max(SHORTEST_BLOCK, BLOCK_ENTRIES // widest))

    def compute(tables: Slots, arithmetic: Arithmetic) -> Table:
        result = np.empty([count if v == row else plan.sizes[v] for v in last.scope])
        axes_before = (slice(None),) * last.scope.index(row)
        for start in range(0, count, length):
            block, span = tables.copy(), slice(start, start + length)
            part = span if order is None else order[span]
            for slot, chosen in picks.items():
                block[slot] = tables[slot].take(chosen[part], axis=scopes[slot].index(row))
            run(steps, block, arithmetic)
            result[(*axes_before, part)] = block[last.result]
        return result

    return last._replace(in_blocks=compute)
