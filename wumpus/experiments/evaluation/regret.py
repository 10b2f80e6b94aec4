"""The regret of each move: the points that it gave away, given what was known at the time.

A move is a walk and a choice. The walk is compared with the shortest, which is exact. The choice is
compared with `probabilistic`'s, both valued one percept ahead. Those values are estimates, so a
choice is a mistake only if it trails by more than their error.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from bayes import BayesError
from wumpus.agents import Kind, Option, Route
from wumpus.agents.decisions import utility
from wumpus.agents.evaluation import consequences
from wumpus.agents.options import negligible, route_to
from wumpus.agents.probabilistic import decide_by_utility
from wumpus.experiments.evaluation.moves import PlayedMove, moves_of, pose_of, position_value
from wumpus.knowledge import Knowledge, believe
from wumpus.world import Action, Game, ImpossiblePercepts, Outcome, Pose, ahead, only

VALUE_ERROR = 0.04  # of the gold's worth: how far the estimates of two choices may be out
SHORTEST_WAY = "take the shortest way"


class MistakeKind(StrEnum):
    """The ways to give points away."""

    NEEDLESS_RISK = "needless risk"
    POOR_SQUARE = "poor choice of square"
    MISSED_SHOT = "missed shot"
    WASTED_SHOT = "wasted shot"
    LEFT_EARLY = "leaving too early"
    LEFT_GOLD = "leaving the gold behind"
    WASTED_STEPS = "wasted steps"
    OUT_OF_TIME = "running out of time"


class Regret(NamedTuple):
    """One mistake, made after `step` actions, and what would have been better."""

    kind: MistakeKind
    points: float
    step: int
    better: str


def regrets_of(start: Game, actions: Sequence[Action]) -> list[Regret]:
    """A game's mistakes, judged under the true rules, by one who sees what the agent sees."""
    rules, found = start.rules, list[Regret]()
    known = Knowledge.start(rules, rules.told_size(start.cave.size), start.percept)
    with suppress(ImpossiblePercepts, BayesError):  # a map that the rules cannot give; a huge cave
        for move in moves_of(start, known, actions):
            if move.result.outcome is Outcome.TIME_OUT:
                found.append(_time_out(move))
            else:
                found += (_regrets_with_wandering if rules.wander else _regrets)(move)
    return found


def _time_out(move: PlayedMove) -> Regret:
    best = decide_by_utility(move.knowledge).chosen
    lost = utility(best) - (move.result.score - move.walk[0].score)
    return Regret(MistakeKind.OUT_OF_TIME, max(lost, 0.0), move.walk[0].steps, _advice(best))


def _regrets(move: PlayedMove) -> Iterator[Regret]:
    known = move.knowledge
    shortest = _fewest_actions(move, known.pose)
    if (wasted := len(move.walk) - shortest) > 0:
        detour = next(
            (
                before
                for taken, (before, after) in enumerate(zip(move.walk, move.walk[1:], strict=False))
                if taken + 1 + _fewest_actions(move, pose_of(after)) > shortest
            ),
            move.walk[0],
        )
        points = wasted * known.rules.step_cost
        yield Regret(MistakeKind.WASTED_STEPS, points, detour.steps, SHORTEST_WAY)

    best = decide_by_utility(known).chosen
    if not _is_as_good(move, best) and (loss := _loss(move, best, min(shortest, len(move.walk)))):
        at = move.walk[0 if move.action is Action.CLIMB else -1]  # where it turned for home
        better = SHORTEST_WAY if move.result.outcome is Outcome.GOLD else _advice(best)
        yield Regret(_kind(move, best), loss, at.steps, better)


def _regrets_with_wandering(move: PlayedMove) -> Iterator[Regret]:
    """A move is then one action. The full search runs only if a quick one suspects a mistake."""
    known, error = move.knowledge, VALUE_ERROR * move.knowledge.rules.gold_reward
    kept = consequences(known, [move.action]).expected_value(position_value)
    if position_value(known) - kept > error:
        best = decide_by_utility(known).chosen
        loss = consequences(known, best.route.leg).expected_value(position_value) - kept
        if loss > error:
            yield Regret(_kind(move, best), loss, move.walk[0].steps, _advice(best))


def _fewest_actions(move: PlayedMove, start: Pose) -> int:
    """The fewest actions that have the same effect as a move, from a pose on its walk."""
    known, (square, facing) = move.knowledge.at(start), pose_of(move.result)
    if square in known.visited:
        facing_matters = move.action is not Action.CLIMB
        route = route_to(known, only(square), move.action, facing if facing_matters else None)
        return len(route.actions)
    route = route_to(known, only(square))
    return len(route.actions) + (0, 1, 2, 1)[(route.end.facing - facing) % 4]


def _is_as_good(move: PlayedMove, best: Option) -> bool:
    """Is it the same choice? The order in which safe squares are searched is not judged."""
    known, (action, pose) = move.knowledge, _last_of_leg(best.route)
    if move.action is not action:
        return False
    if action is Action.FORWARD:
        both_safe = negligible(known.rules, max(_risk(move), best.risk or 0.0))
        return ahead(*pose) == ahead(*move.before_action.pose) or (
            both_safe and not known.gold_found
        )
    return action is not Action.SHOOT or pose == move.before_action.pose


def _last_of_leg(route: Route) -> tuple[Action, Pose]:
    return route.leg[-1], route.poses[len(route.leg) - 1]


def _loss(move: PlayedMove, best: Option, actions: int) -> float:
    """How far a move's choice trails the best, or 0 if the estimates may be to blame."""
    known, rules = move.knowledge, move.knowledge.rules
    possible = utility(best)  # exact, for leaving and for fetching the gold
    if best.kind in (Kind.GO, Kind.SHOOT):
        possible = min(possible, consequences(known, best.route.leg).expected_value(position_value))
    follows = consequences(move.before_action, [move.action])
    loss = possible - (follows.expected_value(position_value) - rules.step_cost * (actions - 1))
    if loss > (rules.step_cost / 2 if known.gold_found else VALUE_ERROR * rules.gold_reward):
        return loss
    cannot_hit = move.action is Action.SHOOT and not believe(known).wumpus_in(
        known.grid.ray(move.before_action.pose)
    )
    return rules.arrow_cost + rules.step_cost if cannot_hit else 0.0


def _kind(move: PlayedMove, best: Option) -> MistakeKind:
    known = move.knowledge
    if move.action is Action.SHOOT:
        return MistakeKind.WASTED_SHOT
    if move.action is Action.CLIMB:
        if move.result.outcome is Outcome.GOLD:  # a way through unvisited squares was shorter
            return MistakeKind.WASTED_STEPS
        if known.gold_found:
            return MistakeKind.LEFT_GOLD
        return MistakeKind.MISSED_SHOT if best.kind is Kind.SHOOT else MistakeKind.LEFT_EARLY
    if negligible(known.rules, risk := _risk(move)):
        return MistakeKind.WASTED_STEPS
    if best.kind is Kind.SHOOT and believe(known).pit(ahead(*move.before_action.pose)) < risk / 2:
        return MistakeKind.MISSED_SHOT  # the arrow would have removed most of the risk
    safer = best.kind is not Kind.GO or (best.risk or 0.0) < risk
    return MistakeKind.NEEDLESS_RISK if safer else MistakeKind.POOR_SQUARE


def _risk(move: PlayedMove) -> float:
    """P(the move's last action kills, unless it meets a wall). Standing still may do so too."""
    square, facing = move.before_action.pose
    return believe(move.knowledge).risk(
        ahead(square, facing) if move.action is Action.FORWARD else square
    )


def _advice(option: Option) -> str:
    return option.label[0].lower() + option.label[1:]
