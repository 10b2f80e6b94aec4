"""Bounds on expected utilities, which settle most of `probabilistic`'s choices without rollouts.

If one option's lower bound beats every other's upper bound, that option is the best. This saves
time and changes no choice: a test compares it with `weigh_options`.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from wumpus.agents.decisions import Option, utility
from wumpus.agents.heuristic import heuristic_value, running_scores
from wumpus.agents.options import (
    distinct_shots,
    fetch,
    homeward,
    is_safe,
    safe_step,
    safest_steps,
    shot_can_wait,
)
from wumpus.knowledge import Knowledge, believe, proved_safe
from wumpus.world import NO_SQUARES, START

# The agent's two formulas. Given a bound on the value of what follows, each gives a bound itself.
StepUtility: TypeAlias = Callable[[Knowledge, Option, float], float]
ValuedShot: TypeAlias = Callable[[Knowledge, Option, Callable[[Knowledge], float]], Option]


def obvious_choice(
    known: Knowledge, step_utility: StepUtility, valued_shot: ValuedShot
) -> Option | None:
    """What `weigh_options` would choose, if bounds show that; otherwise None."""
    if known.gold_found:  # there is no alternative, and the way to the gold needs no safe squares
        return fetch(known, NO_SQUARES if known.gold else proved_safe(known))

    if step := safe_step(known):
        return step if _beats_leaving(known, step, step_utility) else None
    way_out = homeward(known)
    if must_leave(known):
        return way_out

    steps = safest_steps(known)
    if len(steps) == 1 and shot_can_wait(known, steps[0], pays=True):
        return steps[0] if _beats_leaving(known, steps[0], step_utility) else None

    shots = [] if known.rules.noise else distinct_shots(known)
    if len(shots) == 1:
        least = utility(valued_shot(known, shots[0], partial(_least_utility, step_utility)))
        if least > utility(way_out) and _beats_every_step(known, least, step_utility):
            return shots[0]
    return None


def must_leave(known: Knowledge) -> bool:
    """Is leaving best, even with no wumpus in the way and the gold only one step further?"""
    rules, beliefs = known.rules, believe(known)
    risk = min([beliefs.pit(at) * beliefs.exists(at) for at in known.frontier], default=1.0)
    return (1 - risk) * rules.gold_reward - risk * rules.death_penalty < utility(homeward(known))


def _beats_leaving(known: Knowledge, step: Option, step_utility: StepUtility) -> bool:
    """Is a step worth more than a straight walk home, with no turn, and the climb?"""
    leaving = -known.rules.step_cost * (sum(known.pose.square) - sum(START) + 1)
    lower_bounds = running_scores(known, step.target)  # the heuristic value is their maximum
    return any(step_utility(known, step, each) > leaving for each in lower_bounds)


def _least_utility(step_utility: StepUtility, known: Knowledge) -> float:
    """At worst the agent looks at one safe square, if there is one, and leaves."""
    if step := safe_step(known):
        return step_utility(known, step, next(running_scores(known, step.target)))
    return utility(homeward(known))


def _beats_every_step(known: Knowledge, points: float, step_utility: StepUtility) -> bool:
    """Is every step risky, and worth less than this? Its best case is tried before its rollouts."""
    return all(
        not is_safe(known.rules, step)
        and (
            points > step_utility(known, step, known.rules.gold_reward)
            or points > step_utility(known, step, heuristic_value(known, step.target))
        )
        for step in safest_steps(known)
    )
