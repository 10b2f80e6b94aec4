"""The options that a reasoning agent has, and which of them are worth weighing."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from heapq import nlargest

from wumpus.agents.decisions import GOING_HOME, GRABBING, AgentDecision, Kind, Option, ShotOutcome
from wumpus.agents.routes import Route, RouteProblem, shortest_route
from wumpus.knowledge import Knowledge, believe, predict, proved_safe
from wumpus.knowledge.beliefs.posterior import BELOW, TIE
from wumpus.world.grid import HEADINGS, OPPOSITE, Heading, Pose
from wumpus.world.rules import Rules
from wumpus.world.squares import AT_START, NO_SQUARES, START, Square, Squares, only, rectangle
from wumpus.world.terms import CLIMB, GRAB, SHOOT, Action

MOST_TARGETS = 3  # squares weighed for a gamble, and for a shot


def route_to(
    known: Knowledge,
    goals: Squares,
    last: Action | None = None,
    facing: Heading | None = None,
    also_open: Squares = NO_SQUARES,
) -> Route:
    """A shortest route over visited squares."""
    problem = RouteProblem(known.grid, known.pose, goals, known.visited, also_open, facing, last)
    route = shortest_route(problem)
    return route.first_action_only() if known.rules.wander else route


def go(knowledge: Knowledge, goals: Squares, risk: float | None = None) -> Option:
    """Go to the nearest of these squares."""
    route = route_to(knowledge, goals)
    return Option(Kind.GO, route.end.square, route, risk)


def leave(knowledge: Knowledge, safe: Squares) -> Option:
    """Go home, over visited squares and short cuts, and climb out."""
    route = route_to(knowledge, AT_START, CLIMB, also_open=short_cuts(knowledge, safe))
    return Option(Kind.LEAVE, START, route, 0.0)


def short_cuts(knowledge: Knowledge, safe: Squares) -> Squares:
    """The unvisited safe squares that are known to exist."""
    squares = safe - knowledge.visited
    if squares and not all(knowledge.walls_found):
        squares &= rectangle(knowledge.visited.extent())
    return squares


def fetch(knowledge: Knowledge, safe: Squares) -> Option:
    """Once the gold is found: grab it, or take it home."""
    if knowledge.gold is None:
        return leave(knowledge, safe)
    return Option(Kind.GRAB, knowledge.gold, route_to(knowledge, only(knowledge.gold), GRAB), 0.0)


def take_the_gold(knowledge: Knowledge, option: Option) -> AgentDecision:
    """The decision to `fetch`, which has no alternative."""
    return AgentDecision.of(knowledge, option, GOING_HOME if knowledge.has_gold else GRABBING)


def shots(knowledge: Knowledge, targets: Squares) -> Iterator[Option]:
    """For each target, and each direction from which it can be hit, the quickest shot."""
    grid = knowledge.grid
    for target in targets:
        for heading in HEADINGS:
            if behind := grid.ray(Pose(target, OPPOSITE[heading])) & knowledge.visited:
                route = route_to(knowledge, behind, SHOOT, heading)
                yield Option(Kind.SHOOT, target, route, 0.0)


def shot_outcomes(
    knowledge: Knowledge, shot: Option, value: Callable[[Knowledge], float]
) -> tuple[ShotOutcome, ...]:
    """A hit and a miss, where each is possible, with the value of the position after it."""
    aiming = knowledge.at(shot.route.end)
    return tuple(
        ShotOutcome(percept.scream, chance, value(aiming.after(SHOOT, percept)))
        for chance, percept, _ in predict(aiming, SHOOT)
    )


def negligible(rules: Rules, risk: float) -> bool:
    """Does this much risk, with life and gold at stake, cost no more than one action?"""
    return risk * (rules.death_penalty + rules.gold_reward) <= rules.step_cost or risk <= TIE


def is_safe(rules: Rules, option: Option) -> bool:
    """Is this a step whose risk is negligible?"""
    return option.kind is Kind.GO and negligible(rules, option.risk or 0.0)


@lru_cache(maxsize=8)  # a decision asks for it twice
def homeward(knowledge: Knowledge) -> Option:
    """The option to leave, after grabbing any gold that has been seen, with its exact utility."""
    rules, safe = knowledge.rules, proved_safe(knowledge)
    option = fetch(knowledge, safe)
    actions = len(option.route.actions)
    if option.kind is Kind.GRAB:
        actions += len(leave(knowledge.at(option.route.end), safe).route.actions)
    reward = rules.gold_reward if knowledge.gold_found else 0
    return option.valued(0.0, reward - rules.step_cost * actions)


def safe_step(known: Knowledge) -> Option | None:
    """The step onto the nearest square that is proved safe, if there is one."""
    safe = proved_safe(known) & known.frontier
    return go(known, safe, 0.0) if safe else None


def safest_steps(known: Knowledge) -> list[Option]:
    """The steps onto the squares of least risk, nearest first.

    If that square looks safe, the agent will enter its equals too, so only the nearest is given.
    """
    if safe := safe_step(known):
        return [safe]
    risks = {at: risk for at, risk in believe(known).frontier_risks().items() if risk < 1 - TIE}
    least = min(risks.values(), default=1.0)
    safest = Squares(at for at, risk in risks.items() if negligible(known.rules, risk - least))
    steps: list[Option] = []
    while safest and len(steps) < MOST_TARGETS:
        step = go(known, safest)
        steps.append(Option(Kind.GO, step.target, step.route, risks[step.target]))
        if negligible(known.rules, least) or _looks_safe(known, step.target):
            break
        safest -= only(step.target)
    return steps


def _looks_safe(known: Knowledge, square: Square) -> bool:
    """Have noisy readings made a square less dangerous than one of which nothing is known?"""
    rules, beliefs = known.rules, believe(known)
    wumpus_prior = beliefs.gold(square) if known.wumpus_alive else 0.0  # any square alike
    return bool(rules.noise) and beliefs.risk(square) < (rules.pit_prior + wumpus_prior) * BELOW


def shot_can_wait(known: Knowledge, step: Option, pays: bool) -> bool:
    """Is the step safe, or one that `pays` with too little risk from the wumpus to merit a shot?

    A later shot costs no more, and is aimed with more knowledge.
    """
    rules = known.rules
    if is_safe(rules, step) or not known.has_arrow:
        return True
    at_stake = believe(known).wumpus(step.target) * (rules.gold_reward + rules.death_penalty)
    return pays and bool(rules.noise) and at_stake < rules.arrow_cost


def distinct_shots(known: Knowledge) -> list[Option]:
    """Shots at the frontier squares with the most risk from the wumpus.

    Of shots that pass through the same possible squares of the wumpus, only the quickest is kept.
    """
    if not known.has_arrow:
        return []
    beliefs = believe(known)
    possible = beliefs.wumpus_squares
    suspects = known.frontier & possible
    targets = nlargest(MOST_TARGETS, suspects, key=lambda at: beliefs.risk(at) - beliefs.pit(at))
    quickest: dict[Squares, Option] = {}
    for shot in sorted(shots(known, Squares(targets)), key=lambda each: len(each.route.actions)):
        quickest.setdefault(known.grid.ray(shot.route.end) & possible, shot)
    return list(quickest.values())
