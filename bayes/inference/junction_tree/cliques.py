"""From an elimination order to a junction tree whose cliques suit numpy.

A call to numpy costs as much as thousands of multiplications, so small cliques are merged. A large
clique is split into products of two tables, each one matrix product, so it is never built whole.
"""

from bisect import insort
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, starmap
from typing import NamedTuple, TypeAlias

from bayes.inference.ordering import Buckets, EliminationOrder, Scope, Sizes, size_of

Slot: TypeAlias = int
"""A table's number: first the leaves, which are the tables given, then each clique's message."""

MOST_OPERANDS = 24  # of one call to einsum
MOST_NEIGHBOURS = 3  # in a distribute pass, the message to each is a product of all the others'
SMALLEST_TRIED = 6  # tables, among which the cheapest pair to contract is chosen
WRITE_COST = 4  # an entry of a result costs about so many multiplications


class TreeOptions(NamedTuple):
    """How a tree will be used, and so how it is built. This changes the time, never the answer."""

    small: int  # cliques are merged up to this many entries
    large: int  # a clique with more entries is computed by matrix products
    budget: float  # the time that the search for an order may take, in collect passes
    distributes: bool = False  # whether a distribute pass follows the collect pass
    keeps_messages: bool = False  # whether the collected messages are needed afterwards
    full_order: bool = False  # whether even the last few variables are put in order
    has_rows: bool = False  # whether the last variable numbers the rows of a batch


REUSED_BUDGET = 30  # for a plan that is run many times

QUERY = TreeOptions(small=512, large=4096, budget=0.5)
MARGINALS = TreeOptions(384, 512, budget=1.5, distributes=True, keeps_messages=True)
# Its small messages share their calls to numpy, so it merges less.
COMPILED = MARGINALS._replace(small=64, large=256, budget=REUSED_BUDGET)
MPE = TreeOptions(small=256, large=1024, budget=3, keeps_messages=True)
# With a row axis on every table, numpy's overhead is slight, and merging would only add work.
# The budget is low because rows that share messages run far quicker than the estimate.
BATCH = TreeOptions(small=0, large=1024, budget=0.02, has_rows=True)
# In the distribute pass, every message has the row axis, even in a clique without evidence.
BATCH_MARGINALS = BATCH._replace(large=0, budget=0.1, distributes=True, keeps_messages=True)


class Clique(NamedTuple):
    """Multiplies some tables and sums the product down to its separator."""

    inputs: list[Slot]
    separator: Collection[int]
    size: int


@dataclass(slots=True)
class OpenClique:
    """A clique that its parent may still absorb; `summed` is the size of what it sums out."""

    leaves: list[Slot]
    messages: list[Slot]
    separator: Collection[int]
    size: int
    summed: int

    def absorb(self, other: "OpenClique", size: int) -> None:
        """Take in another clique's tables, and sum out its variables too."""
        self.leaves += other.leaves
        self.messages += other.messages
        self.size = size
        self.summed *= other.summed


class JunctionTree:
    """Cliques in the order of the collect pass; the last one's message is over `keep`."""

    def __init__(
        self,
        scopes: Sequence[Scope],
        sizes: Sizes,
        elimination: EliminationOrder,
        keep: Collection[int],
        options: TreeOptions,
    ) -> None:
        self.sizes, self.options = sizes, options
        self._most_inputs = MOST_NEIGHBOURS if options.distributes else MOST_OPERANDS
        self.variables: list[Collection[int]] = list(scopes)  # of the table in each slot
        self.cliques: dict[Slot, Clique] = {}
        self.root = self._close(self._root_clique(elimination, keep))

    def size(self, variables: Iterable[int]) -> int:
        """The number of entries of a table over some variables."""
        return size_of(variables, self.sizes)

    def _root_clique(self, elimination: EliminationOrder, keep: Collection[int]) -> OpenClique:
        """Make a clique of each variable's bucket, and attach it where its message would go."""
        buckets: Buckets[int, Slot] = Buckets(elimination.separators)
        for slot, scope in enumerate(self.variables):
            buckets.put(slot, scope)
        cliques = [
            OpenClique(leaves, [], elimination.separators[variable], size, self.sizes[variable])
            for (variable, leaves), size in zip(buckets, elimination.clique_sizes, strict=True)
        ]
        cliques.append(root := OpenClique(buckets.rest, [], keep, elimination.rest_size, 1))
        for child in cliques[:-1]:
            self._attach(cliques[buckets.first_turn(child.separator)], child)
        return root

    def _attach(self, parent: OpenClique, child: OpenClique) -> None:
        """Merge a child in if that makes a small clique, or none larger; else link the two."""
        together = parent.size * child.summed
        if together <= self.options.small or together == child.size:
            parent.absorb(child, together)
        else:
            parent.messages.append(self._close(child))

    def _close(self, clique: OpenClique) -> Slot:
        """Add a clique to the tree, split up if need be, and give the slot of its message."""
        if clique.size > self.options.large:
            pair = self._down_to_two(clique.leaves + clique.messages, clique.separator)
            return self._add(pair, clique.separator, self.size(self._union(pair)))
        leaves = clique.leaves
        if self.options.distributes:
            leaves = self._products(leaves, MOST_OPERANDS)
        inputs = self._at_most(self._most_inputs, leaves + clique.messages)
        return self._add(inputs, clique.separator, clique.size)

    def _at_most(self, count: int, slots: list[Slot]) -> list[Slot]:
        """The same product, in at most `count` tables."""
        while len(slots) > count:
            slots = self._products(slots, self._most_inputs)
        return slots

    def _products(self, slots: list[Slot], most: int) -> list[Slot]:
        """Multiply the tables in groups, and sum nothing out."""
        products = []
        for start in range(0, len(slots), most):
            group = slots[start : start + most]
            if len(group) > 1:
                variables = self._union(group)
                group = [self._add(group, variables, self.size(variables))]
            products += group
        return products

    def _union(self, slots: list[Slot]) -> set[int]:
        return set().union(*[self.variables[slot] for slot in slots])

    def _down_to_two(self, slots: list[Slot], separator: Collection[int]) -> list[Slot]:
        """Contract the cheapest pair among the smallest tables, again and again."""
        if len(slots) <= 2:
            return slots
        scopes = {slot: set(self.variables[slot]) for slot in slots}
        mentions = Counter(chain(separator, *scopes.values()))
        sizes = {slot: self.size(scope) for slot, scope in scopes.items()}
        slots = sorted(scopes, key=sizes.__getitem__)

        def candidate(first: Slot, second: Slot) -> tuple[int, Slot, Slot, set[int], int]:
            """A pair's cost, the pair, the variables that others need, and its clique's size."""
            a, b = scopes[first], scopes[second]
            needed = {v for v in a | b if mentions[v] > (v in a) + (v in b)}
            products = self.size(a | b)
            return products + WRITE_COST * self.size(needed), first, second, needed, products

        while len(slots) > 2:
            pairs = combinations(slots[:SMALLEST_TRIED], 2)
            _, first, second, needed, products = min(starmap(candidate, pairs))
            mentions.subtract(scopes[first] & scopes[second])
            slots.remove(first)
            slots.remove(second)
            product = self._add([first, second], needed, products)
            scopes[product], sizes[product] = needed, self.size(needed)
            insort(slots, product, key=sizes.__getitem__)
        return slots

    def _add(self, inputs: list[Slot], separator: Collection[int], size: int) -> Slot:
        slot = len(self.variables)
        self.variables.append(separator)
        self.cliques[slot] = Clique(inputs, separator, size)
        return slot

    def potentials(self) -> set[Slot]:
        """The clique potentials: products of leaves in which nothing is summed out."""
        found: set[Slot] = set()
        for slot, (inputs, separator, size) in self.cliques.items():
            of_leaves = all(below in found or below not in self.cliques for below in inputs)
            if of_leaves and size == self.size(separator) and slot != self.root:
                found.add(slot)
        return found

    def leaves_under(self, slot: Slot) -> list[Slot]:
        """The leaves that a message is made from, nearest first."""
        found = [slot]
        for below in found:
            if below in self.cliques:
                found.extend(self.cliques[below].inputs)
        return [slot for slot in found if slot not in self.cliques]

    def peak_entries(self) -> int:
        """A bound on the entries held at once. A step may copy each of its operands twice."""
        sizes = [self.size(variables) for variables in self.variables]
        leaves = sum(sizes[: -len(self.cliques)])
        held = peak = 0
        for slot, clique in self.cliques.items():
            operands = sum(sizes[below] for below in clique.inputs)
            held += sizes[slot]
            peak = max(peak, held + 2 * operands + sizes[slot])
            if not self.options.keeps_messages:
                held -= sum(sizes[below] for below in clique.inputs if below in self.cliques)
        # In the distribute pass, each message is freed once used, which makes room for the next.
        return peak + (2 * leaves + max(sizes) if self.options.distributes else leaves)
