"""Caves drawn from the agent's beliefs. It never sees the true one.

They lie side by side in the bits of one integer, so that one operation acts on them all.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, reduce
from importlib import import_module
from importlib.util import find_spec
from itertools import accumulate, pairwise
from operator import or_
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wumpus.knowledge import Beliefs
from wumpus.knowledge.beliefs.pits import PitPosterior, pit_posterior
from wumpus.knowledge.beliefs.wumpus import WumpusLikelihood
from wumpus.world.squares import ROW, Size, Square, Squares, only

# A set of squares in each cave of a batch. `&`, `|` and `^` act cave by cave, and `bit_count`
# counts over all of them.
SquaresPerCave: TypeAlias = int

# GMP's integers give the same results as Python's, and are three times as fast at this length.
# A browser does without them.
long_integer: Callable[[int], int] = import_module("gmpy2").mpz if find_spec("gmpy2") else int
ONE = long_integer(1)

CACHED_BITS = 2**26

# The first positions get the most samples: they recur in every game, and their outcome varies most.
FIRST_CAVES, USUAL_CAVES, FEWEST_CAVES = 4096, 256, 16
MOST_WORK = 2**21  # caves × squares × visited squares
PITS, BREEZES, STENCHES = range(3)  # streams of random numbers


def without(squares: SquaresPerCave, others: SquaresPerCave) -> SquaresPerCave:
    """`squares & ~others`, without the negative number, which would take twice as long."""
    return squares ^ squares & others


class CaveBatch:
    """Which bit is which square of which cave. Get one from `batch_of`.

    A spare column and a spare row keep a shift from reaching the next row or the next cave.
    """

    def __init__(self, size: Size, caves: int) -> None:
        self.caves, self._height, self._row = caves, size[1], size[0] + 1
        self._block = self._row * (size[1] + 1)  # bits for each cave
        self._starts = ((ONE << self._block * caves) - 1) // ((1 << self._block) - 1)
        self._ends = self._starts << self._block - 1  # each cave's last bit, which is spare
        self._bodies = self._ends - self._starts
        kept = min(256, CACHED_BITS // (self._block * caves))
        self.everywhere = lru_cache(kept)(self._everywhere)
        self._in_so_many = lru_cache(kept)(self._choose_caves)
        self._ranks = lru_cache(self._draw_ranks)

    def _everywhere(self, squares: Squares) -> SquaresPerCave:
        """The same squares in every cave."""
        row = (1 << self._row - 1) - 1
        rows = ((squares._bits >> y * ROW & row) << y * self._row for y in range(self._height))
        return sum(rows) * self._starts

    def at(self, square: Square) -> SquaresPerCave:
        """One square, in every cave."""
        return self._starts << (square[1] - 1) * self._row + square[0] - 1

    def numbered(self, start: int, stop: int) -> SquaresPerCave:
        """All of the caves with the numbers in this range."""
        return (ONE << stop * self._block) - (ONE << start * self._block)

    def random(self, probability: float, stream: int) -> SquaresPerCave:
        """A random set that has each square in this share of the caves. Streams are independent.

        The caves are drawn once, so that the same beliefs always get the same value, and options
        are compared on common random numbers.
        """
        return self._in_so_many(round(probability * self.caves), stream)

    def _choose_caves(self, caves: int, stream: int) -> SquaresPerCave:
        chosen = np.packbits(self._ranks(stream) < caves, bitorder="little")
        return long_integer(int.from_bytes(chosen.tobytes(), "little"))

    def _draw_ranks(self, stream: int) -> NDArray[np.int16]:
        draws = np.random.PCG64(stream).random_raw((self.caves, self._block))
        return draws.argsort(axis=0).astype(np.int16)

    def beside(self, squares: SquaresPerCave) -> SquaresPerCave:
        """The squares that share an edge with one of these; also some spare bits."""
        row = self._row
        two = squares | squares << row - 1  # a row up, these are the south and west neighbours
        return (two | two << row + 1) >> row  # and one square up and right, the east and north

    def beside_two(self, squares: SquaresPerCave) -> SquaresPerCave:
        """The squares that share an edge with two or more of these; also some spare bits."""
        east, west = squares << 1, squares >> 1
        north, south = squares << self._row, squares >> self._row
        return (east | west) & (north | south) | east & west | north & south

    def holding(self, squares: SquaresPerCave) -> SquaresPerCave:
        """Every square of each cave that holds any of these squares.

        In such a cave, and in no other, the addition carries into the last bit.
        """
        carries = squares + self._bodies & self._ends
        return carries - (carries >> self._block - 1)

    def count(self, caves: SquaresPerCave) -> int:
        """How many caves there are in a result of `holding`."""
        return (caves & self._starts).bit_count()

    def first(self, squares: SquaresPerCave) -> SquaresPerCave:
        """The first of these squares in each cave: subtracting 1 clears the lowest bit."""
        return without(squares, (squares | self._ends) - self._starts)

    def avoiding(self, squares: SquaresPerCave, worse: SquaresPerCave) -> SquaresPerCave:
        """In each cave, these squares less the worse ones, unless that would leave none."""
        return without(squares, worse & self.holding(without(squares, worse)))


@lru_cache(maxsize=64)
def batch_of(size: Size, caves: int) -> CaveBatch:
    """The layout for so many caves, each of this size at most."""
    return CaveBatch(size, caves)


class SampledCaves(NamedTuple):
    """Equally likely caves, without their gold."""

    batch: CaveBatch
    squares: SquaresPerCave
    pits: SquaresPerCave
    wumpus: SquaresPerCave  # if it lives
    breezy: SquaresPerCave  # as the sensors would read them
    smelly: SquaresPerCave


def sample_caves(beliefs: Beliefs, target: Square) -> SampledCaves:
    """Stratified samples of the size, the wumpus and each pit, given no pit on the target."""
    known = beliefs.knowledge
    largest = reduce(or_, [size.squares for size in beliefs.sizes])
    batch = batch_of(largest.extent(), _how_many(len(largest), len(known.visited)))

    squares = pits = wumpus = 0
    pits_in: dict[Squares, SquaresPerCave] = {}  # many sizes share the area where pits may lie
    # Each square of a sampled cave stands for one game, so a larger size needs fewer samples.
    weights = [s.weight * (1 - s.pits.at(target)) * s.gold_per_square for s in beliefs.sizes]
    for size, (start, stop) in zip(beliefs.sizes, _strata(weights, 0, batch.caves), strict=True):
        if start < stop:
            inside = batch.numbered(start, stop) & batch.everywhere(size.squares)
            squares |= inside
            if (area := size.pits.evidence.pit_area) not in pits_in:
                pits_in[area] = _pits(batch, size.pits, target)
            pits |= inside & pits_in[area]
            if known.wumpus_alive:
                assert isinstance(size.wumpus, WumpusLikelihood), "it must not wander"
                wumpus |= _wumpus(batch, size.wumpus, size.squares, start, stop)

    breezy, smelly = batch.beside(pits), batch.beside(wumpus)
    if misread := min(known.rules.noise, 1 - known.rules.noise):
        breezy ^= batch.random(misread, BREEZES)
        smelly ^= batch.random(misread, STENCHES)
    visited = batch.everywhere(known.visited)
    unvisited = without(squares, visited)
    reversed_ = visited if known.rules.noise > 0.5 else 0  # such a sensor is read the other way
    breezy = breezy & unvisited | batch.everywhere(known.breezy) ^ reversed_
    smelly &= unvisited  # what the stenches so far tell is all in the wumpus's likelihood
    return SampledCaves(batch, squares, pits, wumpus, breezy, smelly if known.wumpus_alive else 0)


def _how_many(squares: int, visited: int) -> int:
    """The number of caves to sample: a power of 2, so that few layouts are needed."""
    caves = min(max(FIRST_CAVES // visited, USUAL_CAVES), MOST_WORK // (squares * visited))
    return 1 << max(caves, FEWEST_CAVES).bit_length() - 1


def _pits(batch: CaveBatch, posterior: PitPosterior, target: Square) -> SquaresPerCave:
    """Each square's pit, from its posterior once the target is known to have none."""
    evidence = posterior.evidence
    if posterior.at(target):
        posterior = pit_posterior(evidence._replace(pit_area=evidence.pit_area - only(target)))
    pits = batch.random(evidence.prior, PITS) & batch.everywhere(posterior.other)
    for square, chance in posterior.inferred.items():
        pits |= batch.at(square) & batch.random(chance, PITS)
    return pits


@lru_cache(maxsize=256)
def _wumpus(
    batch: CaveBatch, likelihood: WumpusLikelihood, squares: Squares, start: int, stop: int
) -> SquaresPerCave:
    """One wumpus in each of the caves from start to stop."""
    weights = {at: weight for group, weight in likelihood.groups for at in group & squares}
    strata = zip(weights, _strata(weights.values(), start, stop), strict=True)
    return sum(batch.at(square) & batch.numbered(a, b) for square, (a, b) in strata if a < b)


def _strata(weights: Iterable[float], start: int, stop: int) -> Iterator[tuple[int, int]]:
    """The numbers from start to stop, cut into ranges in proportion to the weights."""
    sums = list(accumulate(weights, initial=0.0))
    return pairwise(start + round((stop - start) * each / (sums[-1] or 1)) for each in sums)
