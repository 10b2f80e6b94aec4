"""The agent that maximises expected utility.

    EU(option) = Σ P(outcome) U(outcome) - the cost of its actions
    the choice = the option with the highest EU

Its options are to step onto a new square, to shoot, and to leave. Utilities are in points.
If the wumpus wanders, `wandering` adds a search for the safest way to carry a choice out.
"""

from collections.abc import Callable

from bayes.decisions import expected_utility
from wumpus.agents.agent import Reasoner
from wumpus.agents.decisions import (
    NO_WAY_ON,
    AgentDecision,
    Kind,
    LazyDecision,
    Option,
    against_leaving,
    not_worth_it,
    utility,
    worded,
)
from wumpus.agents.evaluation import consequences
from wumpus.agents.heuristic import heuristic_value
from wumpus.agents.options import (
    distinct_shots,
    homeward,
    safe_step,
    safest_steps,
    shot_can_wait,
    shot_outcomes,
    take_the_gold,
)
from wumpus.agents.utility_bounds import must_leave, obvious_choice
from wumpus.agents.wandering import decide_with_wandering
from wumpus.knowledge import Knowledge, believe, memoized


class Probabilistic(Reasoner):
    """Goes to the safest frontier square, shoots or leaves, whichever is worth most."""

    def decide(self, knowledge: Knowledge) -> AgentDecision:
        return decide_by_utility(knowledge)


@memoized
def decide_by_utility(known: Knowledge) -> AgentDecision:
    """The decision of `weigh_options`. Where bounds show its choice, it runs only when read."""
    if known.rules.wander:
        return decide_with_wandering(known, decide_by_utility)
    if obvious := obvious_choice(known, step_utility, valued_shot):
        return LazyDecision(known, obvious.route, valued_decision)
    return valued_decision(known)


def weigh_options(known: Knowledge, look_ahead: bool = True) -> AgentDecision:
    """Value a step, a shot and leaving, and choose the one with the highest expected utility."""
    way_out = homeward(known)  # its utility is certain: any gold, less the walk
    if known.gold_found:
        return take_the_gold(known, way_out)

    steps = [valued_step(known, step) for step in safest_steps(known)]
    step = max(steps, key=utility, default=None)
    shot = None
    if not (step and shot_can_wait(known, step, pays=utility(step) > utility(way_out))):
        shot = max(valued_shots(known), key=utility, default=None)
    if look_ahead and step and shot:
        step, shot = _second_look(known, step, shot)

    options = tuple(option for option in (step, shot, way_out) if option)
    chosen = max(options, key=utility)
    if chosen is shot and utility(shot) == utility(way_out):  # even a free shot must gain something
        chosen = way_out
    return AgentDecision(known, chosen, options, _reason(chosen, step, way_out))


valued_decision = memoized(weigh_options)  # for those who need the utilities, whatever the bounds


def valued_step(known: Knowledge, step: Option) -> Option:
    """A step with its expected utility. The heuristic estimates what surviving it is worth."""
    points = step_utility(known, step, if_survived=heuristic_value(known, step.target))
    return step.valued(step.risk or 0.0, points, estimated=True)


def step_utility(known: Knowledge, step: Option, if_survived: float) -> float:
    """EU(step) = P(death) U(death) + P(survival) U(survival) - the cost of its actions."""
    risk = step.risk * believe(known).exists(step.target) if step.risk else 0.0  # a wall only bumps
    lottery = (risk, -known.rules.death_penalty), (1 - risk, if_survived)
    return expected_utility(lottery) - known.rules.step_cost * len(step.route.actions)


def valued_shots(known: Knowledge) -> list[Option]:
    """The shots at frontier squares, each followed by the best option after a hit or a miss."""
    return [valued_shot(known, shot, best_utility) for shot in distinct_shots(known)]


def valued_shot(known: Knowledge, shot: Option, value: Callable[[Knowledge], float]) -> Option:
    """EU(shot) = P(hit) value(after a hit) + P(miss) value(after a miss) - the cost of the shot."""
    outcomes = shot_outcomes(known, shot, value)
    cost = known.rules.step_cost * len(shot.route.actions) + known.rules.arrow_cost
    points = expected_utility([(each.probability, each.points) for each in outcomes]) - cost
    return shot._replace(risk=0.0, utility=points, estimated=True, outcomes=outcomes)


def best_utility(known: Knowledge) -> float:
    """The expected utility of the best option. If bounds show that to be leaving, it is quick."""
    if not (known.gold_found or safe_step(known)) and must_leave(known):
        return utility(homeward(known))
    return utility(valued_decision(known).chosen)


def _second_look(known: Knowledge, step: Option, shot: Option) -> tuple[Option, Option]:
    """With noisy sensors, value a leading shot and a good step again, one percept further ahead.

    Under noise the heuristic's rollouts use the arrow badly, so they undervalue keeping it.
    """
    if known.rules.noise and 0 < utility(step) < utility(shot):
        step = step._replace(utility=_one_step_ahead(known, step))
        shot = valued_shot(known, shot, _best_one_step_ahead)
    return step, shot


def _one_step_ahead(known: Knowledge, step: Option) -> float:
    """The mean, over what a step may reveal, of the best option after that."""
    outcomes = consequences(known, step.route.actions)
    return outcomes.expected_value(
        lambda after: utility(weigh_options(after, look_ahead=False).chosen)
    )


def _best_one_step_ahead(known: Knowledge) -> float:
    steps = [_one_step_ahead(known, step) for step in safest_steps(known)]
    return max([utility(homeward(known)), *steps])


def _reason(chosen: Option, step: Option | None, way_out: Option) -> str:
    scores = against_leaving(chosen, way_out)
    if chosen.kind is Kind.SHOOT:
        return f"A shot at {chosen.target} may open a way: {scores}."
    if step is None:
        return NO_WAY_ON
    if chosen is not step:
        return not_worth_it(step.target, step.risk or 0.0)
    if step.risk:
        return f"{step.target} is worth its {worded(step.risk)}: {scores}."
    return f"{step.target} is safe, and the gold may lie there or beyond."
