"""How `probabilistic` decides if the wumpus wanders. It does so anew after every action.

*Where* to go is decided as ever, but as if the wumpus were dead and each action cost more, by the
average risk of being eaten. That gives the goals. *How* and *when* to go there, and whether to
shoot, is then searched for on the filter's belief: see `evasion`.
"""

from dataclasses import replace
from functools import lru_cache, partial, reduce
from heapq import nsmallest
from operator import or_

import numpy as np

from bayes.model import Table
from wumpus.agents.decisions import (
    GOING_HOME,
    GRABBING,
    AgentDecision,
    Kind,
    Option,
    against_leaving,
    compared,
    utility,
    worded,
)
from wumpus.agents.evaluation import AgentFunction
from wumpus.agents.evasion import Evasion, Goals, Stage
from wumpus.agents.options import fetch, leave, short_cuts
from wumpus.agents.routes import Route, shortest_route
from wumpus.knowledge import Beliefs, Knowledge, believe, proved_safe
from wumpus.knowledge.beliefs.wandering import FilteredWumpus, wumpus_model
from wumpus.world.grid import EAST, Pose, ahead, grid_of
from wumpus.world.rules import MAX_REWARD, Rules
from wumpus.world.squares import AT_START, NO_SQUARES, START, Square, only
from wumpus.world.terms import CLIMB, FORWARD, SHOOT

DEPTH = 3  # moves
MOST_GOALS = 4  # of the safe squares, the nearest
SPARE_ACTIONS = 12  # kept in hand before the time-out, for a detour round the wumpus
LATE = "Time is running out, so I leave."

# The chance of being eaten in an average action, in units of wander rate / area. Every second
# action is a step, which comes beside about 2 new squares. The wumpus then has about 3 chances to
# strike, each of a third of the rate. An arrow ends about half of such meetings early.
HAZARD = {Stage.ARMED: 0.5, Stage.MISSED: 1.0, Stage.KILLED: 0.0}


def decide_with_wandering(known: Knowledge, policy: AgentFunction) -> AgentDecision:
    """The best step, the best shot, waiting and leaving; and the choice among them."""
    if not known.wumpus_alive:
        return _as_if_still(known, policy(without_wandering(known)))
    (search, belief), stage = _search(known, policy), _stage(known)

    def valued(move: Route) -> Option:
        points = search.move_value(known.pose, stage, belief, move, DEPTH)
        return _option(known, move, search.risk_of_move(belief, move), points)

    way_out = _way_out(known, search, belief)
    moves = [valued(m) for m in search.moves(known.pose, stage, belief) if CLIMB not in m.actions]
    if _is_late(known) and _is_worth_the_gold(known.rules, way_out):
        moves = [move for move in moves if move.kind is not Kind.WAIT]
    by_kind = ([move for move in moves if move.kind is kind] for kind in Kind)
    options = (*(max(each, key=utility) for each in by_kind if each), way_out)
    chosen = max(options, key=utility)
    if utility(chosen) < utility(way_out) + 1e-6:  # the same plan, but for rounding
        chosen = way_out
    if known.gold is not None and chosen.kind is not Kind.SHOOT:  # only a shot is more urgent
        grab = fetch(known, NO_SQUARES).valued(0.0, utility(chosen) - known.rules.step_cost, True)
        return AgentDecision.of(known, grab, GRABBING)
    goal = search.best_goal(chosen.route.end, stage, belief)
    return AgentDecision(known, chosen, options, _reason(known, chosen, options, goal))


def quick_value(known: Knowledge, policy: AgentFunction) -> float:
    """The points to be expected, from a search of only one move."""
    if not known.wumpus_alive:
        return utility(policy(without_wandering(known)).chosen)
    search, belief = _search(known, policy)
    return search.value(known.pose, _stage(known), belief, depth=1) - known.rules.death_penalty


def without_wandering(known: Knowledge, extra_cost: int = 0) -> Knowledge:
    """The same position, had a first shot killed the wumpus on (2, 1). Actions may cost more."""
    first_shot = Pose(START, EAST)
    return known._replace(
        rules=_still_rules(known.rules, extra_cost),
        smelly=known.visited & known.grid.around(only(ahead(*first_shot))),
        survived=AT_START,
        shot=first_shot,
        wumpus_alive=False,
        history=None,
    )


@lru_cache(maxsize=256)
def _still_rules(rules: Rules, extra_cost: int) -> Rules:
    return replace(rules, wander=0.0, step_cost=min(rules.step_cost + extra_cost, MAX_REWARD))


def _as_if_still(known: Knowledge, still: AgentDecision) -> AgentDecision:
    """The decision of `without_wandering`, to be followed for one action."""
    options = tuple(each._replace(route=each.route.first_action_only()) for each in still.options)
    if still.chosen.kind is Kind.GO and _is_late(known):
        return AgentDecision.of(known, options[-1], LATE)
    return AgentDecision(known, options[still.options.index(still.chosen)], options, still.reason)


def _is_late(known: Knowledge) -> bool:
    """Is there only just time to get out? The search itself does not count actions."""
    rules, walk = known.rules, len(leave(known, NO_SQUARES).route.actions)
    size = known.visited.extent() if rules.size_hidden else known.grid.size
    actions = known.past.length + walk + SPARE_ACTIONS
    return rules.is_time_up(size, actions, -rules.step_cost * actions - rules.arrow_cost)


def _is_worth_the_gold(rules: Rules, way_out: Option) -> bool:
    """Would the gold pay for this walk's risk? If not, a time-out is better than trying it."""
    risk = way_out.risk or 0.0
    return risk * rules.death_penalty <= (1 - risk) * rules.gold_reward


def _stage(known: Knowledge) -> Stage:
    return Stage.ARMED if known.has_arrow else Stage.MISSED


def _search(known: Knowledge, policy: AgentFunction) -> tuple[Evasion, Table]:
    """The search, and its first belief. A hidden size is averaged over, in the largest cave."""
    beliefs = believe(known)
    grid = grid_of(reduce(or_, [size.squares for size in beliefs.sizes]).extent())
    belief = np.zeros((grid.height, grid.width))
    for size in beliefs.sizes:
        assert isinstance(size.wumpus, FilteredWumpus)
        width, height = size.wumpus.model.grid.size
        belief[:height, :width] += size.weight * size.wumpus.belief.reshape(height, width)
    return Evasion(
        wumpus_model(known.rules, grid), partial(_goals, beliefs, policy)
    ), belief.ravel()


def _goals(beliefs: Beliefs, policy: AgentFunction, stage: Stage) -> Goals:
    """What `policy` would head for, if the wumpus only made each action dearer."""
    known, rules = beliefs.knowledge, beliefs.knowledge.rules
    area = sum(size.weight * len(size.squares) for size in beliefs.sizes)
    at_stake = rules.death_penalty + rules.gold_reward / 2
    still = without_wandering(known, round(HAZARD[stage] * rules.wander / area * at_stake))
    way_out = rules.death_penalty + (rules.gold_reward if known.gold_found else 0)
    safe = proved_safe(still)
    passable = known.visited | short_cuts(still, safe)
    decision = policy(still)
    if (step := decision.options[0]).kind is not Kind.GO:  # the gold is found, or no step is left
        return Goals((), 0.0, way_out, passable)
    worth = rules.death_penalty + utility(step) + still.rules.step_cost * len(step.route.actions)
    (x, y), others = known.pose.square, (safe & known.frontier) - only(step.target)
    nearest = nsmallest(MOST_GOALS - 1, others, key=lambda at: abs(at[0] - x) + abs(at[1] - y))
    squares = (step.target, *nearest) if decision.chosen is step and not _is_late(known) else ()
    return Goals(squares, worth, way_out, passable)


def _way_out(known: Knowledge, search: Evasion, belief: Table) -> Option:
    """The shortest way out, walked blindly."""
    stage, rules = _stage(known), known.rules
    route = shortest_route(search.route_problem(known.pose, START, stage)).first_action_only()
    points = float(search.blind_walks(known.pose, stage)[-1] @ belief)
    risk = search.risk_of_leaving(known.pose, stage, belief)
    return Option(Kind.LEAVE, START, route, risk, points - rules.death_penalty)


def _option(known: Knowledge, move: Route, eaten: float, points: float) -> Option:
    """A move as an option, given the chance of being eaten during it, and its value from death."""
    beliefs, (target, _), action = believe(known), move.end, move.actions[-1]
    risk = eaten + (1 - eaten) * beliefs.pit(target)
    if action is SHOOT:
        target = max(known.grid.ray(move.end) & beliefs.wumpus_squares, key=beliefs.wumpus)
    kind = {FORWARD: Kind.GO, SHOOT: Kind.SHOOT}.get(action, Kind.WAIT)
    return Option(kind, target, move, risk, points - known.rules.death_penalty, estimated=True)


def _reason(known: Knowledge, chosen: Option, options: tuple[Option, ...], goal: Square) -> str:
    scores = against_leaving(chosen, options[-1])
    if chosen.kind is Kind.SHOOT:
        hit = believe(known).wumpus_in(known.grid.ray(chosen.route.end))
        return f"The wumpus is in that line with probability {hit:.0%}, so I shoot: {scores}."
    if chosen.kind is Kind.WAIT:
        rival = max((option for option in options if option is not chosen), key=utility)
        scores = compared(chosen, rival, "acting now")
        return f"Better to let the wumpus move first, so I wait: {scores}."
    if chosen.kind is Kind.LEAVE:
        why = LATE if _is_late(known) else "Going on is not worth its risks, so I leave."
        return GOING_HOME if known.has_gold else why
    if goal != chosen.target or goal == START:
        aim = "the way out" if goal == START else goal
        return f"I make for {aim} by way of {chosen.target}: {scores}."
    if chosen.risk:
        return f"{chosen.target} is worth its {worded(chosen.risk)}: {scores}."
    return f"The wumpus cannot reach {chosen.target} yet: {scores}."
