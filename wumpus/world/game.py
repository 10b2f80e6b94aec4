"""The game: a pure step from one immutable state to the next, and what the sensors read."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from wumpus.world.cave import Cave, chance_numbers, misread_squares
from wumpus.world.errors import IllegalAction
from wumpus.world.grid import EAST, LEFT_OF, RIGHT_OF, Grid, Heading, Pose, ahead, grid_of
from wumpus.world.rules import Rules
from wumpus.world.squares import START, Square, Squares
from wumpus.world.terms import (
    CLIMB,
    FORWARD,
    GRAB,
    SHOOT,
    TURN_LEFT,
    TURN_RIGHT,
    Action,
    Outcome,
    Percept,
)

# There are only 32 percepts, and finding one is quicker than making it.
PERCEPTS = {senses: Percept(*senses) for senses in product((False, True), repeat=5)}


class Game(NamedTuple):
    """One moment of a game. It never changes: `start` gives the first, and `step` the next.

    Attributes:
        world: What stays the same throughout the game. Agents never see it.
        percept: What the agent senses now.
        wumpus: Where the wumpus is now, alive or dead. Agents never see it.
        square: Where the agent stands, as (x, y); the start is (1, 1).
        facing: The way it faces.
        score: The points so far.
        steps: How many actions it has taken.
        outcome: Why the game ended; None while it goes on.

    >>> from wumpus import RULES, load_map
    >>> game = Game.start(load_map("textbook"), RULES["aima"]).step(Action.FORWARD)
    >>> game.square, game.percept.breeze, game.score, game.over
    ((2, 1), True, -1, False)
    """

    world: "World"
    percept: Percept
    wumpus: Square
    square: Square = START
    facing: Heading = EAST
    score: int = 0
    steps: int = 0
    has_arrow: bool = True
    has_gold: bool = False
    wumpus_alive: bool = True
    outcome: Outcome | None = None

    @staticmethod
    def start(cave: Cave, rules: Rules, seed: int = 0) -> "Game":
        """The first moment: the agent stands on (1, 1) and faces east, with one arrow.

        Args:
            cave: Where everything lies, from `random_cave` or `load_map`.
            rules: One of `RULES`, or a copy with changes.
            seed: Fixes which readings noise makes wrong, and the moves of a wandering wumpus.
        """
        world = World(cave, rules, grid_of(cave.size))
        if rules.noise:
            world.misread_breezes = misread_squares(cave.size, rules.noise, "breeze", seed)
        if rules.wander:
            world.seed = seed
            stench = world.wandering_stench(START, cave.wumpus, time=0)
            return Game(world, world.percept_at(START)._replace(stench=stench), cave.wumpus)
        if rules.noise:
            world.misread_stenches = misread_squares(cave.size, rules.noise, "stench", seed)
        return Game(world, world.percept_at(START), cave.wumpus)

    def step(self, action: Action) -> "Game":
        """The moment after an action: the transition model.

        An action that can do nothing here, such as a grab without a glitter, only costs its point.
        An action after the end of the game raises `IllegalAction`.
        """
        (
            world, percept, wumpus, square, facing, score, steps,
            has_arrow, has_gold, wumpus_alive, outcome,
        ) = self  # fmt: skip
        if outcome is not None:
            raise IllegalAction(f"the game is over ({outcome}): no more actions")
        cave, rules, had_arrow, steps = world.cave, world.rules, has_arrow, steps + 1
        stench, breeze, glitter = percept.stench, percept.breeze, percept.glitter  # until it moves
        bump = scream = False

        if action is FORWARD:
            if (target := ahead(square, facing)) in world.grid:
                square, (stench, breeze, gold, pit, _) = target, world.contents(target)
                glitter = gold and not has_gold
                if pit:
                    outcome = Outcome.PIT
                elif square == wumpus and wumpus_alive:
                    outcome = Outcome.WUMPUS
            else:
                bump = True
        elif action is TURN_LEFT:
            facing = LEFT_OF[facing]
        elif action is TURN_RIGHT:
            facing = RIGHT_OF[facing]
        elif action is GRAB:
            has_gold, glitter = has_gold or glitter, False
        elif action is SHOOT:
            if has_arrow and wumpus in world.grid.ray(Pose(square, facing)):
                wumpus_alive, scream = False, True
            has_arrow = False
        elif action is CLIMB:
            if square == START:
                outcome = Outcome.GOLD if has_gold else Outcome.LEFT
        else:
            raise IllegalAction(f"{action!r} is not a wumpus.Action")

        if rules.wander:  # the wumpus moves after the action, and before the percept
            if wumpus_alive and outcome is None:
                wumpus = world.wumpus_move(wumpus, steps)
                outcome = Outcome.WUMPUS if wumpus == square else None
            stench = world.wandering_stench(square, wumpus, steps)
        percept = PERCEPTS[stench, breeze, glitter, bump, scream]

        score += rules.reward(action, had_arrow, outcome)
        if outcome is None and rules.is_time_up(cave.size, steps, score):
            outcome = Outcome.TIME_OUT
        fields = (
            world, percept, wumpus, square, facing, score, steps,
            has_arrow, has_gold, wumpus_alive, outcome,
        )  # fmt: skip
        return tuple.__new__(Game, fields)  # as `Game(*fields)`, which takes twice as long

    @property
    def cave(self) -> Cave:
        """Where everything lay at the start."""
        return self.world.cave

    @property
    def rules(self) -> Rules:
        """The rules that the game is played by."""
        return self.world.rules

    @property
    def over(self) -> bool:
        """Whether the game has ended; `outcome` says why."""
        return self.outcome is not None


@dataclass(slots=True, unsafe_hash=True)  # not `frozen`, which would triple the cost of making one
class World:
    """What stays the same throughout a game: the cave, the rules, and all that chance decides."""

    cave: Cave
    rules: Rules
    grid: Grid
    misread_breezes: frozenset[Square] = frozenset()
    misread_stenches: frozenset[Square] = frozenset()
    seed: int = 0  # of a wandering wumpus's moves, and of its misread stenches

    def contents(self, square: Square) -> tuple[bool, bool, bool, bool, bool]:
        """The sensor model: a square's stench and breeze, as read; its gold, pit and wumpus."""
        cave, beside = self.cave, self.grid.neighbours(square)
        wumpus = cave.wumpus == square
        stench = wumpus or cave.wumpus in beside
        breeze = not beside.isdisjoint(cave.pits)
        if self.rules.noise:
            stench ^= square in self.misread_stenches
            breeze ^= square in self.misread_breezes
        return stench, breeze, cave.gold == square, square in cave.pits, wumpus

    def wumpus_move(self, wumpus: Square, time: int) -> Square:
        """Where the wumpus is after the action with this number, if it was here before."""
        whether, where = chance_numbers("wander", self.seed, time)
        if whether >= self.rules.wander:
            return wumpus
        neighbours = sorted(self.grid.neighbours(wumpus))
        return neighbours[int(where * len(neighbours))]

    def wandering_stench(self, square: Square, wumpus: Square, time: int) -> bool:
        """The stench, as read. With a wumpus that wanders, noise strikes each reading afresh."""
        stench, noise = wumpus == square or wumpus in self.grid.neighbours(square), self.rules.noise
        misread = noise > 0 and chance_numbers("stench", self.seed, time)[0] < noise
        return stench != misread

    def percept_at(self, square: Square) -> Percept:
        """The stench, breeze and glitter on a square, while all things lie where they began."""
        stench, breeze, glitter, _, _ = self.contents(square)
        return PERCEPTS[stench, breeze, glitter, False, False]

    @property
    def breezy(self) -> Squares:
        return Squares(square for square in self.grid.all if self.percept_at(square).breeze)

    @property
    def smelly(self) -> Squares:
        return Squares(square for square in self.grid.all if self.percept_at(square).stench)
