"""The `pits` assignment: P(pit) on every square, from the breezes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, product
from math import isclose
from random import Random
from typing import Any, NamedTuple

from bayes.documents import Figure, Verbatim, with_code
from wumpus.classroom.boards import probability_board
from wumpus.classroom.grading.cases import (
    NOT_NORMALISED,
    PARTIAL_CREDIT,
    PERCENTAGES,
    Answer,
    Case,
    UsualError,
    agree,
    are_percentages,
    in_proportion,
)
from wumpus.classroom.grading.functions import CASES_IN_LEVEL, FunctionAssignment, Level
from wumpus.classroom.grading.grades import AssignmentOptions, TaskText
from wumpus.classroom.grading.handouts import glossary, way_to_start
from wumpus.classroom.positions import random_breezes
from wumpus.classroom.submissions.candidates import Wanted
from wumpus.knowledge import pit_probabilities
from wumpus.runner.failures import Failure
from wumpus.world import Size, Square, Squares, grid_of

WANTED = Wanted.functions(["pit_probabilities"], "pits.py")
USUAL_PRIOR = 0.2
OTHER_PRIORS = 0.05, 0.1, 0.15, 0.3, 0.35, 0.4  # not 0.5, which hides errors in the weights
MOST_FRONTIER = 10

EVIDENCE_IGNORED = UsualError(
    "evidence ignored", "You return the prior. The breezes should change it on the frontier."
)
SWAPPED = UsualError(
    "prior swapped with its complement",
    "In a layout's weight, each pit counts `prior`, and each square without one `1 - prior`. "
    "You have them the other way round.",
)
UNWEIGHTED = UsualError(
    "layouts counted without their weights",
    "You treat all layouts that fit the breezes as equally likely. One with k pits on n squares "
    "has the weight prior**k * (1 - prior)**(n - k).",
)
PITS_ONLY = UsualError(
    "empty squares left out of the weights",
    "A layout's weight needs a factor `1 - prior` for each square without a pit, too.",
)
FIXED_PRIOR = UsualError("prior fixed at 0.2", "Use the argument `prior`: it is not always 0.2.")
CALM_IGNORED = UsualError(
    "calm squares ignored", "No breeze is evidence too: there is no pit beside a calm square."
)
ONE_PIT = UsualError(
    "exactly one pit for each breeze", "A breeze means at least one pit beside it; maybe more."
)
COMPLEMENT = UsualError(
    "P(no pit) returned", "You return 1 - P(pit) on the frontier.", PARTIAL_CREDIT
)
TRANSPOSED = UsualError(
    "x and y exchanged", "A square is (x, y): its column first, and then its row.", PARTIAL_CREDIT
)
OFF_FRONTIER = UsualError(
    "wrong off the frontier",
    "Your frontier is right. A visited square has no pit, and the breezes say nothing of a square "
    "beyond the frontier, which keeps the prior.",
    PARTIAL_CREDIT,
)
OFF_BOARD = UsualError(
    "off-board neighbours",
    "You count squares outside the cave among a square's neighbours, as if they could hold pits. "
    "Keep only those with x from 1 to the width, and y from 1 to the height.",
    PARTIAL_CREDIT,
)

EXAMPLE = """\
>>> breezes = {(1, 1): False, (1, 2): True, (2, 1): True}
>>> pits = pit_probabilities((4, 4), breezes, 0.2)
>>> round(pits[1, 3], 4), round(pits[2, 2], 4), round(pits[4, 4], 4), pits[1, 1]
(0.3103, 0.8621, 0.2, 0.0)"""

TASK = TaskText(
    "Where are the pits?",
    [
        with_code(
            "A cave is a grid of squares (x, y), with (1, 1) at the bottom left. Each square but "
            "(1, 1) holds a pit with the probability `prior`, independently of the others. A "
            "square has a breeze exactly when a pit shares a side with it. An explorer has visited "
            "some squares, and found no pit on them."
        ),
        with_code(
            "Write `pit_probabilities(size, breezes, prior)`, which gives the probability of a pit "
            "on every square."
        ),
        glossary(
            {
                "`size`": "a tuple `(width, height)`",
                "`breezes`": "a dict from each visited square to `True` if it has a breeze, or "
                "else `False`",
                "`prior`": "a number between 0 and 1",
                "the result": "a dict from every square to P(pit | all that is known)",
            }
        ),
        Verbatim(EXAMPLE),
        way_to_start(
            "List the layouts of pits that would give these breezes, and work out the prior "
            "probability of each. Large caves have far too many layouts to list, so ask which "
            "squares the breezes can say anything about. No case has more than ten unvisited "
            "squares beside the visited ones."
        ),
    ],
)


@dataclass(frozen=True, eq=False)
class PitsCase(Case):
    """A cave's size, the breezes on its visited squares, and the prior."""

    size: Size
    breezes: dict[Square, bool]
    prior: float

    @property
    def arguments(self) -> dict[str, Any]:
        return {"size": self.size, "breezes": dict(self.breezes), "prior": self.prior}

    @cached_property
    def expected(self) -> Answer:
        return pit_probabilities(self.size, self.breezes, self.prior)

    @cached_property
    def frontier(self) -> list[Square]:
        visited = Squares(self.breezes)
        return sorted(grid_of(self.size).beside(visited) - visited)

    @property
    def complexity(self) -> tuple[int, int]:
        return len(self.frontier), len(self.expected)

    def boards(self, got: Answer | None) -> tuple[Figure, ...]:
        exact = probability_board("Expected", self.size, self.breezes, self.expected)
        if got is None:
            return (exact,)
        return exact, probability_board("Got", self.size, self.breezes, got, self.wrong_keys(got))

    def usual_errors(self, got: Answer) -> Iterator[UsualError]:
        exact = {square: self.expected[square] for square in self.frontier}
        if not self.wrong_keys({key[::-1]: p for key, p in got.items() if type(key) is tuple}):
            yield TRANSPOSED
        if agree(got, exact, exact):
            outside = any(p and key not in self.expected for key, p in got.items())
            yield OFF_BOARD if outside else OFF_FRONTIER
        elif len(self.frontier) <= MOST_FRONTIER and got.keys() & exact:
            yield from (
                error for error, answer in self.known_wrong if answer and agree(got, answer, exact)
            )
            if are_percentages(got, exact):
                yield PERCENTAGES
            # Any number is in proportion to a single value, so only several tell the scale.
            elif self.has_linked_breezes:
                yield from self.possible_errors(got)

    def possible_errors(self, got: Answer) -> Iterator[UsualError]:
        """Each group may have a scale of its own, as may a square that logic settles."""
        signs = all((got.get(at, 0) > 0) == (self.expected[at] > 0) for at in self.frontier)
        scaled = not agree(got, self.expected, self.frontier)
        if signs and scaled and all(in_proportion(got, group) for group in self._groups):
            yield NOT_NORMALISED

    def hint(self, failure: Failure) -> str:
        square = re.match(r"KeyError: \((-?\d+), (-?\d+)\)", failure.cause)
        outside = square and tuple(map(int, square.groups())) not in self.expected
        return f"Off-board neighbours: {OFF_BOARD.advice}" if outside else ""

    @property
    def has_linked_breezes(self) -> bool:
        """Whether breezes share an open square, so that those beside them differ in risk."""
        return any(max(group.values()) - min(group.values()) > 0.01 for group in self._groups)

    @cached_property
    def _groups(self) -> list[Answer]:
        """The squares that logic leaves open, in groups that are independent of each other."""
        groups: list[set[Square]] = []
        for visited in self.breezes:
            beside = {at for at in grid_of(self.size).neighbours(visited) if self.expected[at]}
            if beside and not any(isclose(self.expected[at], 1) for at in beside):
                linked = [group for group in groups if group & beside]
                groups = [group for group in groups if not group & beside] + [beside.union(*linked)]
        return [{at: self.expected[at] for at in group} for group in groups]

    def wrong_answers(self) -> Iterator[tuple[UsualError, Answer]]:
        prior, felt = self.prior, self.breezes

        def with_prior(other: float) -> Answer:
            return pit_probabilities(self.size, felt, other)

        def if_fitting(fits: Callable[[Square, frozenset[Square]], bool]) -> Answer:
            if not (layouts := self._layouts(fits)):
                return {}
            total = sum(layouts.values())
            return {
                square: sum(weight for pits, weight in layouts.items() if square in pits) / total
                for square in self.frontier
            }

        beside = grid_of(self.size).neighbours
        yield EVIDENCE_IGNORED, dict.fromkeys(self.frontier, prior)
        yield SWAPPED, with_prior(1 - prior)
        yield UNWEIGHTED, with_prior(0.5)
        yield PITS_ONLY, with_prior(prior / (1 + prior))
        yield FIXED_PRIOR, with_prior(USUAL_PRIOR)
        yield CALM_IGNORED, if_fitting(lambda at, pits: not felt[at] or self._fits(at, pits))
        yield ONE_PIT, if_fitting(lambda at, pits: len(pits & beside(at)) == felt[at])
        yield COMPLEMENT, {square: 1 - self.expected[square] for square in self.frontier}
        for sides in (2, 1), (2, 0), (0, 1):
            yield OFF_BOARD, self.without_walls(*sides)

    def without_walls(self, before: int, after: int) -> Answer:
        """The answer in a cave with more rows and columns before these, and after them."""
        size = self.size[0] + before + after, self.size[1] + before + after
        moved = {(x + before, y + before): felt for (x, y), felt in self.breezes.items()}
        pits = pit_probabilities(size, {(1, 1): False} | moved, self.prior)  # too far to matter
        return {(x, y): pits[x + before, y + before] for x, y in self.frontier}

    def _fits(self, visited: Square, pits: frozenset[Square]) -> bool:
        return bool(pits & grid_of(self.size).neighbours(visited)) == self.breezes[visited]

    def _layouts(
        self, fits: Callable[[Square, frozenset[Square]], bool]
    ) -> dict[frozenset[Square], float]:
        """The frontier's layouts that fit every visited square, with their prior probabilities."""
        count, layouts = len(self.frontier), {}
        for has_pit in product((False, True), repeat=count):
            pits = frozenset(compress(self.frontier, has_pit))
            if all(fits(visited, pits) for visited in self.breezes):
                layouts[pits] = self.prior ** len(pits) * (1 - self.prior) ** (count - len(pits))
        return layouts


class PitsLevel(NamedTuple):
    """How a level's positions are drawn."""

    name: str
    sizes: list[Size]
    visited: range
    breezes: range
    priors: tuple[float, ...] = (USUAL_PRIOR,)
    uncertain: bool = True  # whether logic leaves some frontier square open
    linked: bool = False  # whether its breezes must share a square, which simple rules get wrong
    at_far_wall: bool = False  # whether the top or the right wall must matter, as it seldom does


TINY = [(2, 2), (3, 2), (2, 3), (3, 3)]
LEVELS = (
    PitsLevel("Logic is enough", TINY, range(1, 5), range(3), uncertain=False),
    PitsLevel("One breeze", TINY, range(1, 4), range(1, 2)),
    PitsLevel(
        "Several breezes", [(3, 3), (4, 4)], range(3, 8), range(2, 5), linked=True, at_far_wall=True
    ),
    PitsLevel(
        "Other priors",
        [(5, 3), (3, 5), (4, 3)],
        range(4, 8),
        range(2, 5),
        OTHER_PRIORS,
        at_far_wall=True,
    ),
    PitsLevel("Large caves", [(8, 7), (7, 9), (9, 9)], range(7, 15), range(3, 8), OTHER_PRIORS),
)


def create(options: AssignmentOptions) -> FunctionAssignment:
    rng = Random(f"pits {options.seed}")
    levels = tuple(Level(level.name, _cases(level, rng)) for level in LEVELS)
    return FunctionAssignment("pits", "pit_probabilities", WANTED, options.seed, levels, TASK)


def _cases(level: PitsLevel, rng: Random) -> tuple[Case, ...]:
    """Different positions of a level, the smallest first."""
    cases: dict[str, PitsCase] = {}
    while len(cases) < CASES_IN_LEVEL:
        case = _position(level, rng)
        if (
            len(case.breezes) in level.visited
            and sum(case.breezes.values()) in level.breezes
            and 0 < len(case.frontier) <= MOST_FRONTIER
            and any(0.001 < case.expected[at] < 0.999 for at in case.frontier) == level.uncertain
            and (case.has_linked_breezes or not level.linked)
            and not (
                level.at_far_wall and agree(case.without_walls(0, 1), case.expected, case.frontier)
            )
        ):
            cases[repr(case)] = case
    return tuple(sorted(cases.values(), key=lambda case: case.complexity))


def _position(level: PitsLevel, rng: Random) -> PitsCase:
    grid = grid_of(rng.choice(level.sizes))
    breezes = random_breezes(grid, rng.choice(level.visited), rng, USUAL_PRIOR)
    return PitsCase(grid.size, breezes, rng.choice(level.priors))
