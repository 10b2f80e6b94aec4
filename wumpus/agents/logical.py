"""The agent that acts on entailment alone, and two that take a risk where it would leave."""

from wumpus.agents.agent import Reasoner
from wumpus.agents.decisions import IF_RIGHT, AgentDecision, Kind, Option
from wumpus.agents.options import fetch, go, leave, route_to, shots, take_the_gold
from wumpus.knowledge import Knowledge, believe, deduce, memoized
from wumpus.knowledge.beliefs.posterior import TIE
from wumpus.world import START, Squares, ahead, only
from wumpus.world.terms import FORWARD, SHOOT


@memoized
def decide_by_proof(knowledge: Knowledge) -> AgentDecision:
    """Take the gold; else explore what is proved safe; else shoot to open a way; else leave."""
    proved, frontier = deduce(knowledge), knowledge.frontier
    if knowledge.gold_found:
        return take_the_gold(knowledge, fetch(knowledge, proved.safe))
    if safe := proved.safe & frontier:
        option = go(knowledge, safe, None if knowledge.rules.noise else 0.0)
        return _on_proof(knowledge, option, f"{option.target} is the nearest square proved safe.")

    guarded = frontier & proved.no_pit  # only the wumpus may be in the way
    if guarded and knowledge.has_arrow and not knowledge.wumpus_wanders:

        def merit(shot: Option) -> tuple[int, int]:
            hit = knowledge.grid.ray(shot.route.end) & proved.maybe_wumpus & frontier
            return len(hit), -len(shot.route.actions)

        shot = max(shots(knowledge, guarded), key=merit)
        reason = f"{shot.target} has no pit, so a shot makes it safe, hit or miss."
        return _on_proof(knowledge, shot, reason)

    reason = "No unvisited square is proved safe, so I leave."
    if guarded and knowledge.wumpus_wanders:
        reason = "The wumpus may reach any square that I could enter next, so I leave."
    if proved.contradictions:
        reason = "The percepts contradict each other and nothing is proved safe, so I leave."
    return AgentDecision.of(knowledge, leave(knowledge, proved.safe), reason)


def _on_proof(knowledge: Knowledge, option: Option, reason: str) -> AgentDecision:
    """A decision that rests on a proof. Under noise, its reason says what the proof assumes."""
    if knowledge.rules.noise:
        reason = f"{IF_RIGHT.capitalize()}, {reason}"
    return AgentDecision.of(knowledge, option, reason)


class Logical(Reasoner):
    """Enters only squares proved safe."""

    def decide(self, knowledge: Knowledge) -> AgentDecision:
        return decide_by_proof(knowledge)


def is_stuck(decision: AgentDecision) -> bool:
    """Is this the decision to leave without the gold?"""
    return decision.chosen.kind is Kind.LEAVE and not decision.knowledge.has_gold


def decide_in_hope(knowledge: Knowledge) -> AgentDecision:
    """As `decide_by_proof`; but if only a wandering wumpus is in the way, hope that it stays put.

    That is: explore what has no pit, and shoot first if the wumpus may be on the very next square.
    """
    decision = decide_by_proof(knowledge)
    if not knowledge.wumpus_wanders:
        return decision
    proved = deduce(knowledge)
    if is_stuck(decision) and (no_pit := proved.no_pit & knowledge.frontier):
        option = go(knowledge, no_pit - proved.maybe_wumpus or no_pit)
        reason = f"{option.target} has no pit, and I hope that the wumpus keeps away."
        decision = _on_proof(knowledge, option, reason)
    square, facing = knowledge.pose
    target = ahead(square, facing)
    if decision.actions == (FORWARD,) and target in proved.maybe_wumpus and knowledge.has_arrow:
        shot = Option(Kind.SHOOT, target, route_to(knowledge, only(square), SHOOT, facing))
        return AgentDecision.of(knowledge, shot, f"The wumpus may be on {target}: shoot first.")
    return decision


class LogicalGuess(Reasoner):
    """When stuck, tries a random frontier square that is not proved deadly."""

    _guess = START

    def decide(self, knowledge: Knowledge) -> AgentDecision:
        decision = decide_in_hope(knowledge)
        if is_stuck(decision) and (unknown := knowledge.frontier - deduce(knowledge).deadly):
            if not (knowledge.rules.wander and self._guess in unknown):  # else it is on its way
                self._guess = self.briefing.rng.choice(list(unknown))
            guess = self._guess
            reason = f"Nothing is proved safe, so I guess: {guess}."
            return AgentDecision.of(knowledge, go(knowledge, only(guess)), reason)
        return decision


class Safest(Reasoner):
    """When stuck, tries the frontier square least likely to kill, whatever the risk."""

    def decide(self, knowledge: Knowledge) -> AgentDecision:
        decision = decide_in_hope(knowledge)
        return (_least_risk(knowledge) or decision) if is_stuck(decision) else decision


@memoized
def _least_risk(knowledge: Knowledge) -> AgentDecision | None:
    beliefs = believe(knowledge)
    safest = beliefs.safest()
    if not safest or (risk := beliefs.risk(safest[0])) >= 1 - TIE:
        return None
    option = go(knowledge, Squares(safest), risk)
    reason = f"Nothing is proved safe; {option.target} is the least likely to kill, at {risk:.0%}."
    return AgentDecision.of(knowledge, option, reason)
