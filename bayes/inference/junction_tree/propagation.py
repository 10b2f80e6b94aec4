"""Message passing: `collect` towards the root, then `distribute`, which calibrates the tree.

A collect pass whose total may have underflowed is repeated in log space.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from operator import attrgetter
from typing import NamedTuple, TypeAlias

import numpy as np

from bayes.inference import limits
from bayes.inference.junction_tree import kernels
from bayes.inference.junction_tree.cliques import Slot
from bayes.inference.junction_tree.kernels import Kernel
from bayes.inference.junction_tree.schedule import Contraction, DistributePass
from bayes.inference.ordering import Sizes, size_of
from bayes.model.factor import Table, logarithm

Slots: TypeAlias = dict[Slot, Table]
BeliefTables: TypeAlias = list[tuple[Contraction, Table]]  # each belief, with the step that made it
Arithmetic: TypeAlias = Callable[[Contraction], Kernel]  # gives the function for a step


class ZeroProbability(Exception):
    """The message in a slot is zero: everywhere or, in a batch, for one row."""

    def __init__(self, slot: Slot, row: int = 0) -> None:
        self.slot, self.row = slot, row


sum_product: Arithmetic = attrgetter("kernel")
"""Sum-product on ordinary numbers."""


def log_sum_product(step: Contraction) -> Kernel:
    """Sum-product in log space."""

    def kernel(*operands: Table) -> Table:
        if max(table.size for table in operands) > kernels.FEW_ENTRIES:
            quick = kernels.through_probabilities(step.kernel, operands)
            if quick is not None:
                return quick
        return kernels.in_logs(np.logaddexp, operands, step.scopes, step.scope)

    return kernel


def log_max_product(step: Contraction) -> Kernel:
    """Max-product in log space: the largest term in place of the sum."""
    return lambda *operands: kernels.in_logs(np.maximum, operands, step.scopes, step.scope)


class Workspace:
    """One array that holds the large messages of a collect and a distribute pass.

    Getting fresh memory for each of hundreds of messages can take longer than computing them.
    """

    def __init__(self, entries: int) -> None:
        self._array = np.empty(entries)

    def sum_product(self, sizes: Sizes) -> Arithmetic:
        """Sum-product that writes large messages into the array, for as long as it has room.

        Each call starts again with the whole array, and so overwrites an earlier pass's messages.
        """
        unused = self._array
        parts: dict[Slot, Table] = {}  # where each message is, until it is freed
        freed: defaultdict[int, list[Table]] = defaultdict(list)  # parts to use again, by length

        def kernel_for(step: Contraction) -> Kernel:
            nonlocal unused
            kernel = step.kernel
            if step.is_large:
                entries = size_of(step.scope, sizes)
                if not freed[entries] and entries <= len(unused):
                    freed[entries].append(unused[:entries])
                    unused = unused[entries:]
                if freed[entries]:
                    parts[step.result] = part = freed[entries].pop()
                    kernel = partial(kernel, out=part.reshape([sizes[v] for v in step.scope]))
                elif len(step.inputs) == 1:  # its result may be a view of its input
                    parts.pop(step.inputs[0], None)
            for slot in step.freed:
                if slot in parts:
                    freed[len(parts[slot])].append(parts.pop(slot))
            return kernel

        return kernel_for if len(unused) else sum_product


class Collected(NamedTuple):
    """The result of a collect pass. In a batch, `log_total` has an entry for each row."""

    tables: Slots
    arithmetic: Arithmetic  # the one that it used, and that the distribute pass goes on with
    posterior: Table  # the root's message, normalised
    log_total: Table


def collect(
    steps: list[Contraction],
    leaves: list[Table],
    log_bound: float,
    ordinary: Arithmetic = sum_product,
    row: int | None = None,
) -> Collected:
    """The collect pass, in log space if need be. `row` is the variable that numbers a batch."""
    axes = _summed_axes(steps[-1], row)
    if not limits.may_overflow(log_bound):
        tables = dict(enumerate(leaves))
        run(steps, tables, ordinary)
        root = tables[steps[-1].result]
        total = np.add.reduce(root, axes, keepdims=True)
        if not limits.may_have_underflowed(total.item() if row is None else total.min(), log_bound):
            return Collected(tables, ordinary, root / total, np.log(total))
    tables = collect_logs(steps, leaves, log_sum_product)
    root = tables[steps[-1].result]
    log_total = np.logaddexp.reduce(root, axis=axes, keepdims=True)
    if log_total.min() == -np.inf:
        raise ZeroProbability(steps[-1].result, int(log_total.argmin()))
    weights = np.exp(root - log_total)
    posterior = weights / weights.sum(axis=axes, keepdims=True)
    return Collected(tables, log_sum_product, posterior, log_total)


def collect_logs(steps: list[Contraction], leaves: list[Table], arithmetic: Arithmetic) -> Slots:
    """The collect pass in log space, which stops at the first message that is all zero."""
    tables = dict(enumerate(map(logarithm, leaves)))
    for step in steps:
        run([step], tables, arithmetic)
        if tables[step.result].max() == -np.inf:
            raise ZeroProbability(step.result)
    return tables


def distribute(start: Collected, plan: DistributePass, normalised: bool = False) -> BeliefTables:
    """The beliefs, each in proportion to a posterior; or, if `normalised`, equal to it."""
    tables, arithmetic, root, log_total = start
    if in_log_space := arithmetic is log_sum_product:
        tables[plan.seed] = -log_total
    else:
        tables[plan.seed] = np.exp(-log_total) if normalised else np.ones(root.shape)
    run(plan.steps, tables, arithmetic)
    beliefs = [(step, tables[step.result]) for step in plan.beliefs]
    tables.clear()  # a batch's next chunk needs the memory
    return [(step, np.exp(belief)) for step, belief in beliefs] if in_log_space else beliefs


def _summed_axes(root: Contraction, row: int | None) -> tuple[int, ...] | None:
    return None if row is None else tuple(at for at, v in enumerate(root.scope) if v != row)


def run(steps: Iterable[Contraction], tables: Slots, arithmetic: Arithmetic) -> None:
    """Carry out the steps, adding their results to the tables and dropping those used up."""
    table_in = tables.__getitem__
    try:
        for step in steps:
            if step.in_blocks:
                tables[step.result] = step.in_blocks(tables, arithmetic)
            else:
                tables[step.result] = arithmetic(step)(*map(table_in, step.inputs))
            for slot in step.freed:
                del tables[slot]
    except MemoryError:
        raise limits.too_large("more memory than is free") from None
