"""The heuristic value of entering a square: what a simple explorer scores in sampled caves.

The rollout policy: enter all that looks safe; when stuck, gamble; stop when that does not pay. It
is simpler than the agent that it serves, and like that agent it acts on percepts only.
"""

from collections.abc import Iterator
from functools import reduce
from math import inf
from operator import or_

from wumpus.agents.sampled_caves import SquaresPerCave, sample_caves, without
from wumpus.knowledge import Beliefs, Knowledge, believe
from wumpus.knowledge.beliefs.posterior import BELOW, gold_probability
from wumpus.knowledge.cache import StateKey, state_key
from wumpus.world import Rules, Square, Squares

# In a small cave, many histories lead to one belief state, so its values are kept.
FEW_SQUARES, MOST_VALUES = 64, 2**16
_values: dict[tuple[Rules, StateKey, Square], float] = {}

TURNING_BACK = 3  # actions lost on a square with a warning: a half turn, and a step back


def heuristic_value(known: Knowledge, target: Square) -> float:
    """The points expected after a step towards `target` that does not kill.

    The search may stop after any round, so it is worth the best of its running scores.
    """
    key = known.rules, state_key(known), target
    if (value := _values.get(key)) is None:
        value = max(running_scores(known, target))
        if len(_values) >= MOST_VALUES:
            _values.clear()
        if len(known.grid.all) <= FEW_SQUARES:
            _values[key] = value
    return value


def running_scores(known: Knowledge, target: Square) -> Iterator[float]:
    """The mean score of searching on from `target` for 0, 1, 2, ... rounds, and then leaving."""
    rules = known.rules
    way_home = rules.step_cost * (sum(target) + 2)  # straight back, three turns, and the climb
    yield rules.gold_reward * gold_probability(known, target) - way_home
    beliefs = believe(known)
    if rules.gold_reward * beliefs.gold(target) < rules.step_cost / 2:
        return  # finding the gold takes half of the squares on average, and at least a step each

    search, before_gamble = Rollouts(beliefs, target), -inf
    search.enter(search.batch.at(target) & search.unvisited, walked=False)
    while True:
        while safe := safe_squares(search):
            search.enter(safe)
            yield search.score - way_home
        if search.score <= before_gamble or not (gamble := best_gamble(search)):
            return
        before_gamble = search.score
        search.enter(gamble)
        yield search.score - way_home


class Rollouts:
    """One rollout in each sampled cave, all played at once, after a step onto `target` is survived.

    The gold is not sampled. It is as likely on one unvisited square of one cave as on any other, so
    each such square stands for a game with the gold there: won when the square is entered alive,
    lost if the explorer dies first, and paying for actions only until then.
    """

    def __init__(self, beliefs: Beliefs, target: Square) -> None:
        known = beliefs.knowledge
        self.rules, self.caves = known.rules, sample_caves(beliefs, target)
        self.batch = batch = self.caves.batch
        everywhere, squares = batch.everywhere, self.caves.squares

        self.visited = everywhere(known.visited) & squares
        self.wumpus, self.smelly = self.caves.wumpus, self.caves.smelly
        eaten = batch.holding(self.wumpus & batch.at(target))
        # The squares still to be searched, in the caves where the explorer lives.
        self.unvisited = without(squares, self.visited | eaten)
        self.frontier = batch.beside(self.visited) & self.unvisited
        self.armed = squares if known.has_arrow else 0

        # A square looks free of a danger if the percepts make that less likely than it was.
        pit_prior = known.rules.pit_prior * BELOW
        wumpus_prior = beliefs.gold(target) * BELOW  # like the gold, it lies on any square alike
        maybe_pit = reduce(or_, [size.pits.frontier for size in beliefs.sizes])
        frontier, support = known.frontier, beliefs.wumpus_squares
        no_pit = frontier - Squares(at for at in maybe_pit if beliefs.pit(at) >= pit_prior)
        no_wumpus = Squares(at for at in frontier & support if beliefs.wumpus(at) < wumpus_prior)
        self.no_pit = everywhere(no_pit) | self.visited if pit_prior else squares
        self.no_wumpus = squares
        if known.wumpus_alive:
            self.no_wumpus = without(squares, everywhere(support - no_wumpus))

        self._games = self.unvisited.bit_count() or 1
        self._points = 0.0

    @property
    def score(self) -> float:
        """The mean points so far, over all the games."""
        return self._points / self._games

    def enter(self, squares: SquaresPerCave, walked: bool = True) -> None:
        """Step onto these squares, and perceive. In each cave they are taken in a random order."""
        batch, rules, entered = self.batch, self.rules, squares.bit_count()
        if walked:
            moving = batch.holding(squares)
            warnings = (squares & (self.caves.breezy | self.smelly)).bit_count()
            actions = (entered + TURNING_BACK * warnings) / batch.count(moving)
            still_on = (self.unvisited & moving).bit_count() - entered / 2
            self._points -= rules.step_cost * (actions + 1) * still_on  # 1: further from home

        self.unvisited ^= squares
        self._points += rules.gold_reward * entered
        if deadly := squares & (self.caves.pits | self.wumpus):
            dying = batch.holding(deadly)
            too_late = ((squares & dying).bit_count() + deadly.bit_count()) / 2
            unsearched = self.unvisited & dying
            self._points -= (rules.gold_reward + rules.death_penalty) * too_late
            self._points -= rules.death_penalty * unsearched.bit_count()
            self.unvisited ^= unsearched

        self.visited |= squares
        self.frontier = (self.frontier | batch.beside(squares)) & self.unvisited
        self.no_pit |= squares | batch.beside(without(squares, self.caves.breezy))
        self.no_wumpus |= batch.beside(without(squares, self.smelly))

    def shoot(self, targets: SquaresPerCave) -> None:
        """Where the arrow is left, spend it to clear these squares of the wumpus."""
        if targets := targets & self.armed:
            shooting, hit = self.batch.holding(targets), self.batch.holding(targets & self.wumpus)
            self.armed = without(self.armed, shooting)
            self.wumpus, self.smelly = without(self.wumpus, hit), without(self.smelly, hit)
            self.no_wumpus |= targets | hit
            cost = self.rules.arrow_cost + self.rules.step_cost
            self._points -= cost * (self.unvisited & shooting).bit_count()


def safe_squares(search: Rollouts) -> SquaresPerCave:
    """The frontier squares that look safe, once the arrow has been spent on the first stench."""
    batch, frontier = search.batch, search.frontier
    search.shoot(without(frontier, search.no_wumpus))
    safe = frontier & search.no_pit & search.no_wumpus
    if not safe:  # there is one wumpus, so blaming one square clears the others
        stenches, suspects = search.visited & search.smelly, without(frontier, search.no_wumpus)
        blamed = _only_causes(search, stenches, suspects) | suspects & batch.beside_two(stenches)
        search.no_wumpus |= batch.holding(blamed) ^ blamed
        safe = frontier & search.no_pit & search.no_wumpus
    if search.rules.noise:  # a stench may be missed, so an arrow that is left goes on a last square
        search.shoot(batch.first(without(safe, batch.holding(search.unvisited ^ safe))))
    return safe


def best_gamble(search: Rollouts) -> SquaresPerCave:
    """In each cave, a frontier square whose breezes are better explained by other squares."""
    batch, breezes = search.batch, search.visited & search.caves.breezy
    suspects = without(search.frontier, search.no_pit)
    proved = _only_causes(search, breezes, suspects)
    unproved = without(breezes, batch.beside(proved))  # those that no proved pit explains
    blamed = proved | suspects & batch.beside_two(unproved)
    beside_pits = batch.beside(blamed)

    gambles = without(search.frontier, blamed)
    explained = without(gambles & search.no_wumpus, batch.beside(without(breezes, beside_pits)))
    gambles = explained or batch.avoiding(gambles, without(gambles, search.no_wumpus))
    gambles = batch.avoiding(gambles, batch.beside(unproved))  # as safe as the prior
    gambles = batch.avoiding(gambles, beside_pits)  # no breeze there opens more
    return batch.first(batch.avoiding(gambles, batch.beside_two(breezes)))


def _only_causes(
    search: Rollouts, warnings: SquaresPerCave, suspects: SquaresPerCave
) -> SquaresPerCave:
    """The suspects that are the only one beside some warning."""
    return suspects & search.batch.beside(without(warnings, search.batch.beside_two(suspects)))
