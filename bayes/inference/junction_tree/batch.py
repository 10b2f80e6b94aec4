"""A batch of queries: one junction tree for many rows of evidence.

The row number is one more variable, which is never summed out. A column with empty cells becomes a
factor over its variable and the row: 1 for each state that the row allows. A full column needs no
summing at all: each row picks its own slice of the tables that mention it.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import accumulate, pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from bayes.errors import ImpossibleEvidence
from bayes.inference.junction_tree import propagation
from bayes.inference.junction_tree.cliques import BATCH, BATCH_MARGINALS, Slot
from bayes.inference.junction_tree.engine import JunctionTreeEngine
from bayes.inference.junction_tree.marginals import on_small_edges, one_by_one
from bayes.inference.junction_tree.patterns import (
    SHARED_ENTRIES,
    Combine,
    EvidenceRows,
    Patterns,
    combined,
    distinct_rows,
    shared_steps,
    unshared,
)
from bayes.inference.junction_tree.schedule import Contraction, TreePlan
from bayes.inference.limits import MEMORY_LIMIT
from bayes.inference.ordering import INTRACTABLE, Scope, Sizes
from bayes.model import Evidence, Table
from bayes.model.factor import aligned, logarithm

MOST_ROWS = 2048  # in a chunk: enough to hide the cost of calling numpy
FEWEST_ROWS = 256  # unless memory forbids
CHUNK_BYTES = 2**25  # few enough to stay in the processor's cache
MOST_SHARING_ROWS = 2**14  # in a chunk whose rows share their messages
SHARING_SECONDS = 15e-6  # what finding the patterns adds to each step
FEW_TARGETS = 8  # up to here, a query for each is quicker than all the marginals


class Chunk(NamedTuple):
    """Some rows, and their collect pass: its steps and its leaves."""

    rows: slice
    steps: list[Contraction]
    leaves: list[Table]


class BatchTree:
    """The plan for a batch, on some factors. The `full` columns have no empty cell.

    The collect pass ends in the posterior of `targets`. If that is None, a distribute pass follows.
    """

    def __init__(
        self,
        engine: JunctionTreeEngine,
        columns: EvidenceRows,
        factors: Sequence[int],
        full: Collection[int],
        targets: Scope | None,
    ) -> None:
        self.engine, self._columns, self._factors, self._full = engine, columns, factors, full
        graph = engine.graph
        self.row = row = len(graph.sizes)
        self._partial = [v for v in columns.codes if v not in full and v not in graph.constants]
        scopes = [self._restricted_scope(graph.scopes[factor]) for factor in factors]
        scopes += [(variable, row) for variable in self._partial] + [(row,)]
        keep, options = [*(targets or ()), row], BATCH_MARGINALS if targets is None else BATCH

        def planned(most_rows: int, budget: float, order: Sequence[int] = ()) -> TreePlan:
            self._length = _even_length(columns.rows, most_rows)
            sizes = [*graph.sizes, self._length]
            return TreePlan(scopes, sizes, keep, options._replace(budget=budget), order)

        self.tree_plan = planned(MOST_ROWS, budget=options.budget * ceil(columns.rows / MOST_ROWS))
        elimination = self.tree_plan.elimination
        self.seconds_per_row = elimination.seconds / self._length
        if elimination.largest <= INTRACTABLE and self.tree_plan.peak_bytes > CHUNK_BYTES:
            row_bytes = ceil(self.tree_plan.peak_bytes / self._length)
            affordable = max(1, MEMORY_LIMIT // 2 // row_bytes)
            fewer = min(affordable, max(FEWEST_ROWS, CHUNK_BYTES // row_bytes))
            if fewer < self._length:
                self.tree_plan = planned(fewer, budget=0, order=list(elimination.separators))

    def _restricted_scope(self, scope: Scope) -> Scope:
        hidden = [v for v in scope if v not in self._full and v not in self.engine.graph.constants]
        return (*hidden, self.row) if any(v in self._full for v in scope) else tuple(hidden)

    def _leaves(self, rows: slice, combine: Combine) -> tuple[list[Table], dict[Slot, Patterns]]:
        """The tables for some rows, and the patterns of those that have a row axis."""
        graph, patterns = self.engine.graph, {}
        codes = {variable: column[rows] for variable, column in self._columns.codes.items()}
        leaves: list[Table] = []
        for factor, restricted in zip(self._factors, self.tree_plan.scopes, strict=False):
            table, scope = graph.tables[factor], graph.scopes[factor]
            if full := [variable for variable in scope if variable in self._full]:
                observed = [Patterns(graph.sizes[v], codes[v]) for v in full]
                patterns[len(leaves)], states = combine(observed)
                table = aligned(table, scope, [v for v in scope if v not in full] + full)
                picks = np.ravel_multi_index(states, table.shape[-len(full) :])
                table = table.reshape(*table.shape[: -len(full)], -1).take(picks, axis=-1)
            shape = [-1 if v == self.row else graph.sizes[v] for v in restricted]
            leaves.append(table.reshape(shape))
        for variable in self._partial:  # 0 is an empty cell, which allows every state
            size = graph.sizes[variable]
            patterns[len(leaves)], [cells] = combine([Patterns(size + 1, codes[variable] + 1)])
            numbers = np.arange(1, size + 1, dtype=cells.dtype)
            leaves.append(((cells == numbers[:, None]) | (cells == 0)).astype(float))
        alike = Patterns(1, np.zeros(rows.stop - rows.start, np.intp))
        patterns[len(leaves)], _ = combine([alike])
        return [*leaves, np.ones(patterns[len(leaves)].size)], patterns

    def chunks(self) -> Iterator[Chunk]:
        """The batch in parts that fit in memory.

        Rows share the messages of a collect pass alone, so those chunks can be longer. A message of
        the distribute pass depends on nearly all of the evidence.
        """
        self.tree_plan.check_memory(MEMORY_LIMIT)
        plan, total = self.tree_plan, self._columns.rows
        length = self._length
        pays = self.seconds_per_row * total >= SHARING_SECONDS * len(plan.schedule.collect)
        if shares := pays and not plan.options.distributes:
            # A leaf has a pattern for each state that occurs, which limits the rows.
            most = min(MOST_SHARING_ROWS, SHARED_ENTRIES // max(self.engine.graph.sizes))
            length = _even_length(total, max(length, most))
        for start in range(0, total, length):
            rows = slice(start, min(start + length, total))
            leaves, patterns = self._leaves(rows, combined if shares else unshared)
            steps = shared_steps(plan, patterns) if shares else plan.schedule.collect
            yield Chunk(rows, steps, leaves)

    @cached_property
    def _workspace(self) -> propagation.Workspace:
        return propagation.Workspace(self.tree_plan.workspace_entries)

    def collected(self) -> Iterator[tuple[slice, propagation.Collected]]:
        """Each chunk's rows, and its collect pass, whose tables the next chunk overwrites."""
        graph = self.engine.graph
        for rows, steps, leaves in self.chunks():
            arithmetic = self._workspace.sum_product([*graph.sizes, rows.stop - rows.start])
            try:
                collected = propagation.collect(
                    steps, leaves, graph.log_bound, arithmetic, self.row
                )
            except propagation.ZeroProbability as zero:
                row = rows.start + zero.row
                with self.naming(row):  # the error from this row alone names the conflict
                    self.engine.checked_log_total(self.evidence_in(row))
                raise
            yield rows, collected

    @contextmanager
    def naming(self, row: int) -> Iterator[None]:
        """Says which row it was, if its evidence proves impossible."""
        try:
            yield
        except ImpossibleEvidence as error:
            number = self._columns.number(row)
            raise ImpossibleEvidence(f"row {number + 1}: {error}", number) from None

    def evidence_in(self, row: int) -> Evidence:
        """One row's evidence."""
        seen = [(self.engine.graph.variables[v], at[row]) for v, at in self._columns.codes.items()]
        return {variable.name: variable.states[code] for variable, code in seen if code >= 0}


def _even_length(rows: int, most: int) -> int:
    """The length of equal chunks that have at most so many rows."""
    return ceil(rows / ceil(rows / most))


def query_batch(
    engine: JunctionTreeEngine, columns: EvidenceRows, targets: Scope
) -> tuple[list[Table], Table]:
    """Each target's posterior given each row, and ln of each row's total."""
    if len(targets) > 1 and (repeats := distinct_rows(columns, engine.graph.sizes)):
        firsts, of_row = repeats
        answers, log_totals = _answers(engine, columns.take(firsts), targets)
        answers, log_totals = answers.take(of_row, axis=1), log_totals[of_row]
    else:
        answers, log_totals = _answers(engine, columns, targets)
    return [table.T for table in _by_target(answers, targets, engine.graph.sizes)], log_totals


def _by_target(answers: Table, targets: Scope, sizes: Sizes) -> list[Table]:
    """Each target's part of an array that has a row for every state of every target."""
    ends = accumulate([sizes[target] for target in targets], initial=0)
    return [answers[start:end] for start, end in pairwise(ends)]


def _answers(
    engine: JunctionTreeEngine, columns: EvidenceRows, targets: Scope
) -> tuple[Table, Table]:
    """All the posteriors in one array, with a column for each case; and ln of each total."""
    graph = engine.graph
    answers = np.empty((sum(graph.sizes[target] for target in targets), columns.rows))
    posteriors = dict(zip(targets, _by_target(answers, targets, graph.sizes), strict=True))
    log_totals = np.zeros(columns.rows)
    if columns.rows:
        full = columns.full()
        for target in graph.constants.intersection(targets):
            posteriors[target][:] = 1
        for target in full.intersection(targets):
            posteriors[target][:] = columns.codes[target] == np.arange(graph.sizes[target])[:, None]
        asked = {v: posteriors[v] for v in targets if v not in full and v not in graph.constants}
        at_root = tuple(asked) if len(asked) <= 1 else None
        tree = BatchTree(engine, columns, graph.relevant([*targets, *columns.codes]), full, at_root)
        if engine.replanning_pays(tree.seconds_per_row):
            _row_by_row(tree, asked, log_totals)
        else:
            (_all_targets if at_root is None else _one_target)(tree, asked, log_totals)
    return answers, log_totals


def impossible_rows(engine: JunctionTreeEngine, columns: EvidenceRows) -> list[int]:
    """The rows whose evidence has probability zero, found in one pass that none of them stops."""
    tree = BatchTree(engine, columns, engine.graph.relevant([*columns.codes]), columns.full(), ())
    logs = np.zeros(columns.rows)
    if engine.replanning_pays(tree.seconds_per_row):
        logs[:] = [engine.log_total(tree.evidence_in(row)) for row in range(columns.rows)]
    else:
        for rows, steps, leaves in tree.chunks():
            tables = dict(enumerate(map(logarithm, leaves)))
            propagation.run(steps, tables, propagation.log_max_product)
            logs[rows] = tables[steps[-1].result]
    return list(np.flatnonzero(logs == -np.inf).tolist())


def _one_target(tree: BatchTree, posteriors: dict[int, Table], log_totals: Table) -> None:
    """The posterior of at most one target, from the collect pass alone."""
    root = tree.tree_plan.schedule.collect[-1]
    for rows, collected in tree.collected():
        log_totals[rows] = collected.log_total.ravel()
        for target, posterior in posteriors.items():
            posterior[:, rows] = aligned(collected.posterior, root.scope, [target, tree.row])


def _all_targets(tree: BatchTree, posteriors: dict[int, Table], log_totals: Table) -> None:
    carry = (tree.row,)
    wanted = one_by_one(on_small_edges(tree.tree_plan.tree, set(), set(posteriors), carry))
    plan = tree.tree_plan.schedule.distribute({}, wanted, carry)
    for rows, collected in tree.collected():
        log_totals[rows] = collected.log_total
        for step, table in propagation.distribute(collected, plan):
            weights = table if step.scope[1] == tree.row else table.T
            np.divide(weights, weights.sum(axis=0), out=posteriors[min(step.scope)][:, rows])


def _row_by_row(tree: BatchTree, posteriors: dict[int, Table], log_totals: Table) -> None:
    """For a model so large that pruning and planning for each row saves more than it costs."""
    engine, graph = tree.engine, tree.engine.graph
    for row in range(len(log_totals)):
        evidence = tree.evidence_in(row)
        with tree.naming(row):
            log_totals[row] = engine.checked_log_total(evidence)
            found = engine.marginals(evidence) if len(posteriors) > FEW_TARGETS else {}
        for target, table in posteriors.items():
            known = found.get(graph.variables[target].name)
            table[:, row] = (known or engine.query((graph.variables[target],), evidence)).table
