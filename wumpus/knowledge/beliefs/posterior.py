"""The belief state: how probable everything is that logic leaves open.

Given the cave's size, the pits, the wumpus and the gold are independent, before the percepts and
after. So the posterior is a mixture over sizes, with three factors in each. Where the agent is
told the size, the mixture has one component.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import repeat
from operator import or_
from typing import NamedTuple

from wumpus.knowledge.beliefs.pits import PitEvidence, PitPosterior, pit_posterior
from wumpus.knowledge.beliefs.size import SizeHypothesis, size_hypotheses
from wumpus.knowledge.beliefs.wandering import SMALL_CAVE, FilteredWumpus, filtered_wumpus
from wumpus.knowledge.beliefs.wumpus import WumpusLikelihood, wumpus_likelihood
from wumpus.knowledge.cache import LARGE_ENTRIES, memoized
from wumpus.knowledge.entailment import impossible_percepts
from wumpus.knowledge.state import Knowledge
from wumpus.world.squares import AT_START, START, Square, Squares

TIE = 1e-12  # risks this close differ only by rounding
BELOW = 1 - 1e-9  # a probability under this share of its prior is lower by more than rounding


class BeliefsGivenSize(NamedTuple):
    """The beliefs that follow if the cave has one particular size."""

    weight: float  # P(size | percepts)
    squares: Squares
    pits: PitPosterior
    wumpus: WumpusLikelihood | FilteredWumpus
    wumpus_normaliser: float  # turns a square's likelihood into P(wumpus)
    gold_per_square: float  # P(gold) on each unvisited square


@dataclass(frozen=True, slots=True)
class Beliefs:
    """The exact posteriors that `believe` gives. Those of a square assume that it exists.

    Attributes:
        knowledge: What they are conditioned on.
        sizes: Each size that the cave may have, with its probability and the beliefs given it.
    """

    knowledge: Knowledge
    sizes: tuple[BeliefsGivenSize, ...]

    def exists(self, square: Square) -> float:
        """P(the square lies inside the walls)."""
        return sum([size.weight for size in self.sizes if square in size.squares])

    def pit(self, square: Square) -> float:
        """P(a pit on the square)."""
        return self._mean(square, lambda size: size.pits.at(square), self.knowledge.rules.pit_prior)

    def wumpus(self, square: Square) -> float:
        """P(the wumpus, alive or dead, on the square)."""
        return self._mean(square, lambda size: size.wumpus.at(square) * size.wumpus_normaliser)

    def threat(self, square: Square) -> float:
        """P(meeting the living wumpus on entering the square), onto which it may wander."""
        if not self.knowledge.wumpus_alive:
            return 0.0
        return self._mean(square, lambda size: size.wumpus.threat(square) * size.wumpus_normaliser)

    def risk(self, square: Square) -> float:
        """P(entering the square kills) = P(pit ∨ living wumpus), which may wander onto it."""
        known, total, weight = self.knowledge, 0.0, 0.0
        for chance, squares, pits, wumpus, normaliser, _ in self.sizes:
            if square in squares:
                pit, threat = pits.at(square), wumpus.threat(square) if known.wumpus_alive else 0.0
                total += chance * (pit + threat * normaliser * (1 - pit))
                weight += chance
        return min(total / weight, 1.0) if weight else known.rules.pit_prior

    def gold(self, square: Square) -> float:
        """P(the gold lies on the square)."""
        if square in self.knowledge.visited or square == START:
            return float(square == self.knowledge.gold)
        return self._mean(square, lambda size: size.gold_per_square)

    def wumpus_in(self, squares: Squares) -> float:
        """P(the wumpus is on one of these squares)."""
        return sum(
            size.weight * size.wumpus_normaliser * size.wumpus.total(squares & size.squares)
            for size in self.sizes
        )

    @property
    def wumpus_squares(self) -> Squares:
        """The squares on which the wumpus's probability is above 0, if the cave holds them."""
        return reduce(or_, [size.wumpus.support for size in self.sizes])

    def frontier_risks(self) -> dict[Square, float]:
        """The risk of each frontier square."""
        return {square: self.risk(square) for square in self.knowledge.frontier}

    def safest(self) -> tuple[Square, ...]:
        """The frontier squares least likely to kill."""
        risks = self.frontier_risks()
        least = min(risks.values(), default=0.0)
        return tuple(square for square, risk in risks.items() if risk <= least + TIE)

    def _mean(
        self, square: Square, of: Callable[[BeliefsGivenSize], float], otherwise: float = 0.0
    ) -> float:
        """The mean over the sizes that hold the square."""
        total = weight = 0.0
        for size in self.sizes:
            if square in size.squares:
                total, weight = total + size.weight * of(size), weight + size.weight
        return min(total / weight, 1.0) if weight else otherwise


def believe(knowledge: Knowledge) -> Beliefs:
    """The exact probability of a pit, the wumpus and the gold on each square, given what is known.

    The result's methods `pit`, `wumpus`, `gold` and `risk` each take a square, and `safest` gives
    the frontier squares least likely to kill. Percepts that no cave gives raise
    `ImpossiblePercepts`.

    >>> from wumpus import RULES
    >>> known = Knowledge.of(RULES["aima"], (4, 4), {(1, 1): False, (1, 2): True, (2, 1): True})
    >>> round(believe(known).pit((2, 2)) * 29, 9), believe(known).safest()
    (25.0, ((3, 1), (1, 3)))
    """
    if knowledge.history and knowledge.grid.width * knowledge.grid.height > SMALL_CAVE:
        return _latest_beliefs(knowledge)  # each holds a number for every square, so few are kept
    return _kept_beliefs(knowledge)


def _beliefs(knowledge: Knowledge) -> Beliefs:
    hypotheses = size_hypotheses(knowledge)
    if knowledge.rules.wander:  # its moves depend on the walls, so each size has its own filter
        rules, past = knowledge.rules, knowledge.past
        filters = [filtered_wumpus(rules, size.grid, past) for size in hypotheses]
        return _posterior(knowledge, hypotheses, filters)
    squares = reduce(or_, [size.grid.all for size in hypotheses]) - AT_START
    return _posterior(knowledge, hypotheses, repeat(wumpus_likelihood(knowledge, squares)))


_kept_beliefs, _latest_beliefs = memoized(_beliefs), lru_cache(LARGE_ENTRIES)(_beliefs)


def believe_about_pits(known: Knowledge) -> Beliefs:
    """Beliefs to be asked about pits only. Once the size is known, they ignore the stenches."""
    if not all(known.walls_found):
        return believe(known)
    anywhere = WumpusLikelihood(((known.grid.all, 1.0),))
    return _posterior(known, size_hypotheses(known), repeat(anywhere))


def _posterior(
    known: Knowledge,
    hypotheses: tuple[SizeHypothesis, ...],
    wumpus_by_size: Iterable[WumpusLikelihood | FilteredWumpus],
) -> Beliefs:
    """Bayes' rule over sizes: P(size | e) ∝ P(size) P(breezes) P(stenches) P(glitter)."""
    possible, found, searched = [], known.gold_found, len(known.visited | AT_START)
    pits_in: dict[Squares, PitPosterior] = {}  # many sizes share the area where pits may lie
    for (prior, grid, pit_area), wumpus in zip(hypotheses, wumpus_by_size, strict=False):
        squares = grid.all
        area, wumpus_total = len(squares), wumpus.total(squares)
        gold_squares = 1 if found else area - searched
        if not (wumpus_total and gold_squares):
            continue
        if (pits := pits_in.get(pit_area)) is None:
            pits = pits_in[pit_area] = pit_posterior(PitEvidence.of(known, pit_area))
        if pits.log_likelihood > -math.inf:
            weight = prior * wumpus_total / (area - 1) * gold_squares / (area - 1)
            gold = 0.0 if found else 1 / gold_squares
            possible.append(BeliefsGivenSize(weight, squares, pits, wumpus, 1 / wumpus_total, gold))
    if not possible:
        raise impossible_percepts(known)
    return Beliefs(known, _normalised(possible))


def _normalised(sizes: list[BeliefsGivenSize]) -> tuple[BeliefsGivenSize, ...]:
    """Multiply each weight by the factors that may be too small for a float, and normalise."""
    if len(sizes) == 1:
        return (BeliefsGivenSize(1.0, *sizes[0][1:]),)
    logs = [size.pits.log_likelihood + size.wumpus.log_scale for size in sizes]
    most = max(logs)
    weights = [size.weight * math.exp(log - most) for size, log in zip(sizes, logs, strict=True)]
    total = sum(weights)
    return tuple(
        [BeliefsGivenSize(w / total, *size[1:]) for size, w in zip(sizes, weights, strict=True)]
    )


def gold_probability(known: Knowledge, square: Square) -> float:
    """P(an unvisited square exists, and holds gold that has not been found).

    Where the size is told, all such squares are alike, and no inference is needed.
    """
    if known.rules.size_hidden:
        sizes = believe(known).sizes
        return sum([size.weight * size.gold_per_square for size in sizes if square in size.squares])
    return 1 / (known.grid.width * known.grid.height - len(known.visited))


def gold_outside_pits(beliefs: Beliefs) -> float:
    """P(gold that has not been found lies on a square without a pit)."""
    total = 0.0
    for size in beliefs.sizes:
        unvisited = size.squares - beliefs.knowledge.visited
        without_pit = len(unvisited) - size.pits.expected_in(unvisited)
        total += size.weight * without_pit * size.gold_per_square
    return total
