"""Getting past a wumpus that wanders: a short expectimax search on the filter's belief.

A move is a step, a shot or a wait. The wumpus moves after each of its actions, and then comes a
stench or none. The search ends at a goal, whose worth is given. A leaf is worth the best goal,
walked to blindly. That is a plan which the agent could really follow, so looking further ahead can
only raise a value, and the agent never gains by putting a danger off until past its horizon.

Beliefs here are not normalised: each entry is P(the wumpus's square ∧ alive ∧ the percepts on the
way). Values are counted from death, so the probability that is lost on the way adds nothing.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import IntEnum, auto
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from bayes.model import Table
from wumpus.agents.routes import Route, RouteProblem, shortest_route
from wumpus.knowledge.beliefs.wandering import WumpusModel, wumpus_model
from wumpus.knowledge.history import Observation
from wumpus.world.grid import HEADINGS, Grid, Heading, Pose, ahead
from wumpus.world.squares import START, Square, Squares, only
from wumpus.world.terms import CLIMB, FORWARD, GRAB, SHOOT, Action

WAIT = GRAB  # with no gold to take, it only lets time pass

LEAST_REACH = 0.01  # a position that is less likely than this is a leaf
LEAST_HIT = 0.2  # a shot that is less likely to hit is not tried
# Away from a stench, a wait lasts until the wumpus has moved with this probability. One action
# would change too little for a short search to see the point of waiting.
LONG_WAIT = 0.5
HALF_TURN = 2  # actions: the chances to strike of a wumpus from which the explorer turns back


class Stage(IntEnum):
    """How the hunt stands."""

    ARMED = auto()
    MISSED = auto()
    KILLED = auto()


class Goals(NamedTuple):
    """What the explorer may head for, each with its worth on arrival, and the squares between."""

    squares: tuple[Square, ...]  # to enter next
    worth: float  # of any of those; if there is none, of the best square that is not worth it
    way_out: float  # the worth of climbing out
    passable: Squares


class Evasion:
    """The values of positions and moves on one map.

    Args:
        model: How the wumpus moves and smells.
        goals: Gives the goals at each stage.
    """

    def __init__(self, model: WumpusModel, goals: Callable[[Stage], Goals]) -> None:
        self.model, self.rules, self.goals = model, model.rules, cache(goals)
        self._walks: dict[tuple[Pose, Stage], Table] = {}

    def value(self, pose: Pose, stage: Stage, belief: Table, depth: int) -> float:
        """The value of the best move, searched so many moves deep."""
        if depth == 0 or belief.sum() < LEAST_REACH:
            return self._leaf_value(pose, stage, belief)
        moves = self.moves(pose, stage, belief)
        return max(self.move_value(pose, stage, belief, move, depth) for move in moves)

    def _leaf_value(self, pose: Pose, stage: Stage, belief: Table) -> float:
        """The value of the best goal, walked to blindly."""
        values: list[float] = self.blind_walks(pose, stage).dot(belief).tolist()
        return max(values)  # of so few, far quicker than numpy's

    def moves(self, pose: Pose, stage: Stage, belief: Table) -> Iterator[Route]:
        """The climb, the steps and the shots, each with the turns before it; and the wait."""
        goals, grid, (square, facing) = self.goals(stage), self.model.grid, pose
        least_hit = LEAST_HIT * belief.sum()
        if square == START:
            yield _turn_and(grid, pose, facing, CLIMB)
        for heading in HEADINGS:
            if (target := ahead(square, heading)) in goals.passable or target in goals.squares:
                yield _turn_and(grid, pose, heading, FORWARD)
            if stage is Stage.ARMED:
                hit = Observation(square, Pose(square, heading), wumpus_alive=False, stench=False)
                if belief @ self.model.likelihoods(hit)[0] > least_hit:
                    yield _turn_and(grid, pose, heading, SHOOT)
        yield _turn_and(grid, pose, facing, WAIT)

    def move_value(self, pose: Pose, stage: Stage, belief: Table, move: Route, depth: int) -> float:
        """Σ over the percepts of the value of what follows, less the cost of the move."""
        model, rules, action, end = self.model, self.rules, move.actions[-1], move.end
        reach, actions = float(belief.sum()), float(len(move.actions))
        if action is CLIMB:
            return reach * (self.goals(stage).way_out - rules.step_cost)
        if action is WAIT and rules.wander < LONG_WAIT and self._is_calm(pose.square, belief):
            model, actions = _hurried(model), LONG_WAIT / rules.wander
        value = -reach * actions * rules.step_cost

        for _ in move.actions[:-1]:  # the turns
            belief = model.spread(belief)
            belief[model.state(pose.square)] = 0
        shot = end if action is SHOOT else None
        of_action, of_no_stench = model.likelihoods(Observation(end.square, shot, True, False))
        _, of_stench = model.likelihoods(Observation(end.square, shot, True, True))
        if shot:
            after_kill = self._leaf_value(end, Stage.KILLED, belief - belief * of_action)
            value += after_kill - float(belief.sum()) * rules.arrow_cost
            stage = Stage.MISSED
        belief = model.spread(belief * of_action)

        if end.square in self.goals(stage).squares and action is FORWARD:
            return value + self._arrival_value(end, stage, belief)
        percepts = of_no_stench, of_stench
        return value + sum(self.value(end, stage, belief * each, depth - 1) for each in percepts)

    def _arrival_value(self, pose: Pose, stage: Stage, belief: Table) -> float:
        """The worth of reaching a goal. From a stench there, the explorer turns back or shoots."""
        model, worth = self.model, self.goals(stage).worth
        value = worth * float(belief @ _on_arrival(model, pose.square))
        chances = {at: float(belief[model.state(at)]) for at in _spared(model, pose.square)}
        if stage is Stage.ARMED and sum(chances.values()) > LEAST_REACH:
            value += max(0.0, *(self._gain_of_shot(pose, each, chances) for each in HEADINGS))
        return value

    def _gain_of_shot(self, pose: Pose, heading: Heading, chances: dict[Square, float]) -> float:
        """By how much a shot beats turning back, given the chance of each adjacent square."""
        armed, missed, killed = (self.goals(stage).worth for stage in Stage)
        turns = len(_turn_and(self.model.grid, pose, heading, SHOOT).actions) - 1
        gain = 0.0
        for square, spared in _spared(self.model, pose.square).items():
            escapes = spared**HALF_TURN
            after = killed if square == ahead(pose.square, heading) else missed * escapes
            shooting = (after - self.rules.arrow_cost) * spared**turns
            gain += chances[square] * (shooting - armed * escapes)
        return gain

    def blind_walks(self, pose: Pose, stage: Stage) -> Table:
        """The value of walking to each goal, the way out last, for each square of the wumpus."""
        if (walks := self._walks.get((pose, stage))) is None:
            goals, rows = self.goals(stage), []
            worths = dict.fromkeys(goals.squares, goals.worth) | {START: goals.way_out}
            for square, worth in worths.items():
                problem = self.route_problem(pose, square, stage)
                survival, actions = _blind_walk(self.model, problem, stage)
                rows.append(worth * survival - actions * self.rules.step_cost)
            walks = self._walks[pose, stage] = np.array(rows)
        return walks

    def best_goal(self, pose: Pose, stage: Stage, belief: Table) -> Square:
        """The square to enter that is best reached from a pose; the start, if there is none."""
        squares = self.goals(stage).squares
        if pose.square in squares:
            return pose.square
        return squares[(self.blind_walks(pose, stage)[:-1] @ belief).argmax()] if squares else START

    def risk_of_move(self, belief: Table, move: Route) -> float:
        """P(being eaten during a move, its turns included)."""
        model, eaten = self.model, 0.0
        for action, pose in zip(move.actions, (*move.poses[1:], move.end), strict=True):
            here, shot = model.state(pose.square), pose if action is SHOOT else None
            of_action, _ = model.likelihoods(Observation(pose.square, shot, True, False))
            eaten += belief[here]
            belief = model.spread(belief * of_action)
            eaten, belief[here] = eaten + belief[here], 0
        return float(eaten)

    def risk_of_leaving(self, pose: Pose, stage: Stage, belief: Table) -> float:
        """P(being eaten on a blind walk to the way out)."""
        survival, _ = _blind_walk(self.model, self.route_problem(pose, START, stage), stage)
        return max(float(belief @ (1 - survival)), 0.0)

    def route_problem(self, pose: Pose, goal: Square, stage: Stage) -> RouteProblem:
        """The request for the shortest route to a goal."""
        passable, last = self.goals(stage).passable, CLIMB if goal == START else None
        return RouteProblem(self.model.grid, pose, only(goal), passable, last=last)

    def _is_calm(self, square: Square, belief: Table) -> bool:
        """Is the wumpus no likelier to be beside the square than to be on an average square?"""
        beside = sum(belief[self.model.state(each)] for each in _spared(self.model, square))
        return bool(beside * len(belief) <= belief.sum())


@lru_cache(maxsize=2**12)
def _turn_and(grid: Grid, pose: Pose, heading: Heading, action: Action) -> Route:
    here = only(pose.square)
    route = shortest_route(RouteProblem(grid, pose, here, here, facing=heading, last=action))
    end = Pose(ahead(*route.end), heading) if action is FORWARD else route.end
    return route._replace(end=end).first_action_only()


@lru_cache(maxsize=64)
def _hurried(model: WumpusModel) -> WumpusModel:
    """The model in which one step stands for a long wait."""
    return wumpus_model(replace(model.rules, wander=LONG_WAIT), model.grid)


@lru_cache(maxsize=2**13)
def _blind_walk(model: WumpusModel, problem: RouteProblem, stage: Stage) -> tuple[Table, int]:
    """P(the explorer survives a route | the wumpus's square before it), and the route's length."""
    route = shortest_route(problem)
    survival, after_actions = np.ones(len(model.grid.all)), list(route.poses[1:])
    if stage is Stage.KILLED:
        return survival, len(route.actions)
    if problem.last is None:  # after a climb, the wumpus has no move
        survival = _on_arrival(model, route.end.square).copy()
        after_actions.append(route.end)
    for square, _ in reversed(after_actions):  # it must not be there before its move, or after
        survival[model.state(square)] = 0
        survival = model.expected_next(survival)
        survival[model.state(square)] = 0
    return survival, len(route.actions)


@lru_cache(maxsize=2**9)
def _on_arrival(model: WumpusModel, goal: Square) -> Table:
    """P(the explorer can turn back from a goal uneaten | the wumpus's square on arrival)."""
    survival = np.ones(len(model.grid.all))
    survival[model.state(goal)] = 0
    for square, spared in _spared(model, goal).items():
        survival[model.state(square)] = spared**HALF_TURN
    return survival


@lru_cache(maxsize=2**9)
def _spared(model: WumpusModel, square: Square) -> dict[Square, float]:
    """For each adjacent square, the chance that a wumpus there does not move onto this one."""
    neighbours = model.grid.neighbours
    return {at: 1 - model.rules.wander / len(neighbours(at)) for at in sorted(neighbours(square))}
