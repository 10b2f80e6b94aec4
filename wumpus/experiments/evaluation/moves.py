"""A finished game as a sequence of moves, each with what was known when it began."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wumpus.agents.probabilistic import best_utility, decide_by_utility
from wumpus.agents.wandering import quick_value
from wumpus.knowledge import Knowledge, memoized
from wumpus.world import Action, Game, Pose, ahead


class PlayedMove(NamedTuple):
    """A walk over visited squares, then an action that changes what is known or ends the game."""

    knowledge: Knowledge  # before the walk
    walk: list[Game]  # the state before each action, the last included
    action: Action  # the last
    result: Game

    @property
    def before_action(self) -> Knowledge:
        """What is known just before the last action."""
        return self.knowledge.at(pose_of(self.walk[-1]))


def pose_of(game: Game) -> Pose:
    return Pose(game.square, game.facing)


def moves_of(start: Game, knowledge: Knowledge, actions: Sequence[Action]) -> Iterator[PlayedMove]:
    """The moves that some actions make. A walk that an agent's failure cut short is left out."""
    game, walk, visited = start, [], {start.square}
    for action in actions:
        walk.append(before := game)
        game = before.step(action)
        if (
            game.outcome is not None
            or game.rules.wander  # then every action changes what is known
            or game.square not in visited
            or (game.has_arrow, game.has_gold) != (before.has_arrow, before.has_gold)
            or (game.percept.bump and ahead(game.square, game.facing) in knowledge.grid)
        ):
            yield (move := PlayedMove(knowledge, walk, action, game))
            if game.outcome is None:
                knowledge, walk = move.before_action.after(action, game.percept), []
                visited.add(game.square)


@memoized
def _wandering_value(knowledge: Knowledge) -> float:
    return quick_value(knowledge, decide_by_utility)


def position_value(knowledge: Knowledge) -> float:
    """The points that good play can expect from here, as `probabilistic` estimates them.

    It depends on the position alone: never on a solved game that this machine may have stored.
    """
    if knowledge.rules.wander:
        return _wandering_value(knowledge)
    return best_utility(knowledge)
