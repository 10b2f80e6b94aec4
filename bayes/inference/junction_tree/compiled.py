"""One junction tree for any hard evidence, compiled so that its small messages go together.

A call to numpy costs as much as a thousand multiplications, and most messages need far fewer. So
the small tables lie end to end in one array, `memory`, and a small message becomes a list of terms:
"multiply the numbers at these addresses, and add the product at that one". All the messages whose
inputs are ready form a layer, and three calls compute all of its terms. This is an arithmetic
circuit (Darwiche, 2003), in which the large messages remain matrix products.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from math import log
from operator import itemgetter
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bayes.inference.junction_tree.cliques import Slot
from bayes.inference.junction_tree.marginals import (
    PackedMarginals,
    Packing,
    on_small_edges,
    one_by_one,
)
from bayes.inference.junction_tree.propagation import Slots, Workspace, run, sum_product
from bayes.inference.junction_tree.query_plan import QueryPlan
from bayes.inference.junction_tree.schedule import Contraction, TreePlan
from bayes.inference.limits import may_have_underflowed
from bayes.inference.ordering import Scope, Sizes, size_of
from bayes.model import Findings, Table
from bayes.model.factor import aligned

Addresses: TypeAlias = NDArray[np.intp]

MOST_TERMS = 2048  # a message with more is quicker as a matrix product
MOST_TERMS_IN_ALL = 2**21  # so that their addresses take under 100 MB
ONE = 0  # the address of the number 1, which pads the shorter terms of a layer


class MemoryMap:
    """Where each entry of the small tables lies in memory."""

    def __init__(self, slots: Iterable[Slot], scopes: Sequence[Scope], sizes: Sizes) -> None:
        self._sizes, self.length = sizes, ONE + 1
        self.places: dict[Slot, slice] = {}
        self.addresses: dict[Slot, Addresses] = {}
        for slot in slots:
            start, self.length = self.length, self.length + size_of(scopes[slot], sizes)
            self.places[slot] = slice(start, self.length)
            shape = [sizes[variable] for variable in scopes[slot]]
            self.addresses[slot] = np.arange(start, self.length).reshape(shape)

    def view(self, memory: Table, slot: Slot) -> Table:
        """One table, as a part of the memory."""
        return memory[self.places[slot]].reshape(self.addresses[slot].shape)

    def terms(self, steps: list[Contraction]) -> Addresses:
        """A column for each term of some steps: the address of its sum, then of its operands."""
        rows = 1 + max([len(step.inputs) for step in steps], default=1)
        blocks = [np.empty((rows, 0), np.intp)]
        for step in steps:
            order = (*set().union(*step.scopes).difference(step.scope), *step.scope)
            block = np.full([rows, *[self._sizes[variable] for variable in order]], ONE)
            block[0] = self.addresses[step.result]
            for row, (slot, scope) in enumerate(zip(step.inputs, step.scopes, strict=True), 1):
                block[row] = aligned(self.addresses[slot], scope, order)
            blocks.append(block.reshape(rows, -1))
        return np.concatenate(blocks, axis=1)


class Layer(NamedTuple):
    """The terms of some small messages; then the large messages that can follow them."""

    sums: Addresses
    operands: Addresses
    large: list[Contraction]
    stored: list[Slot]  # those of the large steps' results that belong in memory


def _small_steps(steps: list[Contraction], sizes: Sizes) -> list[Contraction]:
    """The steps to turn into terms: the smallest ones, for as long as there is room."""
    counted = [(size_of(set().union(*step.scopes), sizes), step) for step in steps]
    small, room = [], MOST_TERMS_IN_ALL
    for terms, step in sorted(counted, key=itemgetter(0)):
        if terms <= min(MOST_TERMS, room):
            small.append(step)
            room -= terms
    return small


class Circuit:
    """Some steps in layers, and the tables that they start from.

    The `outputs` lie end to end in memory, in the order given.
    """

    def __init__(
        self, plan: TreePlan, steps: list[Contraction], given: Slots, outputs: list[Slot]
    ) -> None:
        self._sizes, self._workspace_entries = plan.sizes, plan.workspace_entries
        small = _small_steps(steps, plan.sizes)
        slots = dict.fromkeys(outputs + [slot for s in small for slot in (*s.inputs, s.result)])
        self._map = memory_map = MemoryMap(slots, plan.schedule.scopes, plan.sizes)
        self._outputs = slice(ONE + 1, memory_map.places[outputs[-1]].stop)
        self._memory = np.zeros(memory_map.length)
        self._memory[ONE] = 1
        for slot in given.keys() & slots:
            memory_map.view(self._memory, slot)[...] = given[slot]
        self._large = {slot: table for slot, table in given.items() if slot not in slots}
        self._layers = self._in_layers(steps, {step.result for step in small})
        large_inputs = {s for layer in self._layers for step in layer.large for s in step.inputs}
        self._read_by_large_steps = large_inputs & slots.keys()

    def _in_layers(self, steps: list[Contraction], small: Collection[Slot]) -> list[Layer]:
        """Put each step in the first layer that has its inputs."""
        places = self._map.places
        depth: defaultdict[Slot, int] = defaultdict(int)
        for step in steps:
            depth[step.result] = max(map(depth.__getitem__, step.inputs)) + (step.result in small)
        steps = sorted(steps, key=lambda step: depth[step.result])
        last_reader = {slot: step for step in steps for slot in step.inputs if slot not in places}
        layers, possible = [], self._memory > 0
        for _, group in groupby(steps, key=lambda step: depth[step.result]):
            layer = list(group)
            terms = self._map.terms([step for step in layer if step.result in small])
            # Evidence only makes more zeros, so a term that is zero without any can be left out.
            terms = terms.compress(possible[terms[1:]].all(axis=0), axis=1)
            possible[terms[0]] = True
            large = [
                step._replace(freed=[s for s in step.inputs if last_reader.get(s) is step])
                for step in layer
                if step.result not in small
            ]
            stored = [step.result for step in large if step.result in places]
            for slot in stored:
                possible[places[slot]] = True
            layers.append(Layer(terms[0], terms[1:], large, stored))
        return layers

    def evaluate(self, findings: Iterable[tuple[Slot, int, int]]) -> Table:
        """The outputs, if some given tables are zero except at one state of one axis."""
        memory_map, memory, tables = self._map, self._memory.copy(), self._large.copy()
        for slot in self._read_by_large_steps:
            tables[slot] = memory_map.view(memory, slot)
        for slot, axis, state in findings:
            if slot in self._large:
                table = tables[slot] = tables[slot].copy()
            else:
                table = memory_map.view(memory, slot)
            by_state = table.swapaxes(0, axis)
            by_state[:state] = by_state[state + 1 :] = 0
        arithmetic = sum_product
        if self._workspace_entries:
            arithmetic = Workspace(self._workspace_entries).sum_product(self._sizes)
        for sums, operands, large, stored in self._layers:
            np.add.at(memory, sums, np.multiply.reduce(memory.take(operands)))
            if large:
                run(large, tables, arithmetic)
                for slot in stored:
                    memory[memory_map.places[slot]] = tables[slot].ravel()
        return memory[self._outputs]


class CompiledTree:
    """Keeps the cliques' potentials, and enters each finding by zeroing part of one."""

    def __init__(self, plan: QueryPlan) -> None:
        """Start from a plan for all marginals with nothing observed."""
        graph, schedule, tree = plan.graph, plan.tree_plan.schedule, plan.tree_plan.tree
        potentials, variables = tree.potentials(), set().union(*plan.tree_plan.scopes)
        backward = schedule.distribute({}, one_by_one(on_small_edges(tree, potentials, variables)))
        tables = dict(enumerate(plan.leaves(graph.observe(None))))
        run([step for step in schedule.collect if step.result in potentials], tables, sum_product)
        tables[backward.seed] = np.ones(())
        steps = [step for step in schedule.collect + backward.steps if step.result not in tables]
        given = {slot: tables[slot] for step in steps for slot in step.inputs if slot in tables}
        outputs = [tree.root, *[belief.result for belief in backward.beliefs]]
        self._circuit = Circuit(plan.tree_plan, steps, given, outputs)
        self._packing = Packing([belief.scope[0] for belief in backward.beliefs], graph.sizes)
        self._log_bound = graph.log_bound
        # Each variable's findings are entered in the smallest potential over it, along its axis.
        self._entry_points = {
            name: (slot, axis)
            for slot in sorted(given, key=lambda slot: -given[slot].size)
            for axis, name in enumerate(graph.names(schedule.scopes[slot]))
        }

    def marginals(self, findings: Findings) -> PackedMarginals | None:
        """Every marginal given hard evidence; None if the evidence needs log space."""
        points = self._entry_points
        entered = [(*points[name], at) for name, at in findings.hard.items() if name in points]
        outputs = self._circuit.evaluate(entered)
        if may_have_underflowed(total := outputs.item(0), self._log_bound):
            return None
        return self._packing.normalised(outputs[1:], log(total))
