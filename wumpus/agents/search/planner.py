"""Expectimax with iterative deepening, and `probabilistic`'s heuristic at the leaves.

It searches only where `probabilistic` has no safe step and its options are close. Each pass follows
the likeliest lines further than the last, and the last pass that fits in the budget decides. The
budget counts positions, not seconds, so the same knowledge always gives the same decision.
"""

import math
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from wumpus.agents.agent import Briefing, Reasoner
from wumpus.agents.decisions import AgentDecision, Kind, Option, utility
from wumpus.agents.options import go, homeward, is_safe, safest_steps
from wumpus.agents.probabilistic import (
    decide_by_utility,
    valued_decision,
    valued_shots,
    valued_step,
)
from wumpus.agents.search.belief_state import BeliefState, TranspositionTable
from wumpus.agents.search.bounds import BranchAndBound
from wumpus.agents.search.expectimax import Expectimax, ValuedMacro
from wumpus.agents.search.macro_actions import CLIMB_OUT, MacroAction, Move
from wumpus.agents.search.optimal import check_wumpus_stays
from wumpus.agents.search.reporting import best_decision, decision_from
from wumpus.knowledge import Knowledge, believe, memoized
from wumpus.world import START, Percept, Pose, Rules, only

BUDGET = 60  # positions
LEAVING_FACTOR = 8  # multiplies the budget while leaving leads narrowly, since leaving is final
SHOT_SURCHARGE = 5  # positions charged in addition for one whose estimate has to weigh shots
HIDDEN_SIZE_FACTOR = 2  # multiplies the charge, since beliefs are then a mixture over sizes
MOST_CANDIDATES = 3  # of each kind, for the decision itself
# These three are shares of the gold's reward.
FIRST_MARGIN = 0.12  # how far an option's estimate may trail the best and still be searched
LATER_MARGIN = 0.06  # the same, beyond the first move
ESTIMATE_ERROR = 0.03  # a lead this small may be the error of an estimate
HORIZON_FACTOR = 0.7  # a pass expands the leaves at least this likely, relative to the likeliest


MOST_UNVISITED, MOST_UNVISITED_NOISY = 6, 5  # squares, in an endgame
MOST_STATES = 100_000  # kept from one decision to the next


class Planner(Reasoner):
    """Plays as `probabilistic` does, but looks ahead at what a gamble or a shot would reveal."""

    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        check_wumpus_stays("planner", briefing.rules)

    def decide(self, knowledge: Knowledge) -> AgentDecision:
        return decide_by_search(knowledge)


@memoized
def decide_by_search(knowledge: Knowledge) -> AgentDecision:
    """Solve an endgame; before that, search the options that are in doubt, if any are."""
    if is_endgame(knowledge) and not knowledge.gold_found:
        return decide_exactly(knowledge)
    greedy, options = decide_by_utility(knowledge), in_doubt(knowledge)
    result = DepthLimitedSearch(knowledge, options).deepest() if options else None
    if result and result.is_conclusive(greedy):
        return decision_from(knowledge, result.valued, estimated=True)
    return greedy


def in_doubt(knowledge: Knowledge) -> list[Option]:
    """The gambles and shots that might be best; none if the estimates leave no doubt."""
    rules = knowledge.rules
    if knowledge.gold_found or any(is_safe(rules, step) for step in safest_steps(knowledge)):
        return []
    beliefs, greedy = believe(knowledge), decide_by_utility(knowledge)
    threshold = utility(greedy.chosen) - FIRST_MARGIN * rules.gold_reward
    stake = rules.gold_reward + rules.death_penalty
    gambles = [
        valued_step(knowledge, go(knowledge, only(square), risk))
        for square, risk in beliefs.frontier_risks().items()
        if rules.gold_reward - stake * risk * beliefs.exists(square) > threshold
    ]
    options = [
        option
        for kind in (gambles, valued_shots(knowledge))
        for option in sorted(kind, key=utility, reverse=True)[:MOST_CANDIDATES]
        if utility(option) > threshold
    ]
    may_leave = utility(homeward(knowledge)) > threshold
    return options if len(options) + may_leave > 1 else []


class SearchResult(NamedTuple):
    """The macro actions as one pass valued them, and the error that its estimates may cause."""

    valued: list[ValuedMacro]
    error: float

    def is_conclusive(self, greedy: AgentDecision) -> bool:
        """Does the search agree with the greedy choice, or beat it by more than its error?

        Estimates run low, and the value of leaving is exact, so any lead over that will do.
        """
        if greedy.chosen.kind is Kind.LEAVE:
            return True
        move, (best, *others) = _macro(greedy.chosen).move, self.valued
        return all(
            best.utility - points >= self.error for points, macro in others if macro.move == move
        )

    @property
    def barely_leaves(self) -> bool:
        best, *others = self.valued
        rival = max((each.utility for each in others), default=-math.inf)
        return best.macro.move == CLIMB_OUT and best.utility - rival < self.error


class BudgetSpent(Exception):
    """Ends a pass that would look at too many positions."""


class DepthLimitedSearch(Expectimax):
    """The search for one decision. Beyond the first move, it tries what `probabilistic` weighs."""

    def __init__(self, knowledge: Knowledge, options: list[Option]) -> None:
        super().__init__(knowledge.rules, TranspositionTable())
        self._start = self.table.find(knowledge), knowledge.pose
        self._options = {self._start: options}
        self._greedy_decisions: dict[tuple[BeliefState, Pose], AgentDecision] = {}
        self._spent, self._budget = 0, BUDGET
        self._horizon = 1.0  # lines less likely than this end in an estimate
        self._leaves: list[float] = []  # the reach of each such line

    def deepest(self) -> SearchResult | None:
        """The result of the last pass that fits in the budget, if any does."""
        result = None
        with suppress(BudgetSpent):
            while self._horizon:
                self.table.forget_values()
                self._leaves = []
                valued = self.action_values(*self._start)
                unsearched = sum(self._leaves) / len(self._options[self._start])
                result = SearchResult(valued, ESTIMATE_ERROR * self.rules.gold_reward * unsearched)
                self._budget = BUDGET * (LEAVING_FACTOR if result.barely_leaves else 1)
                self._horizon = HORIZON_FACTOR * max(self._leaves, default=0.0)
        return result

    def expand(self, state: BeliefState, pose: Pose, reach: float) -> float:
        greedy = self._greedy(state, pose)
        threshold = utility(greedy.chosen) - LATER_MARGIN * self.rules.gold_reward
        onward = (option for option in greedy.options if option.kind is not Kind.LEAVE)
        options = [option for option in onward if utility(option) > threshold]
        if options and reach >= self._horizon:
            self._options[state, pose] = options
            return super().expand(state, pose, reach)
        if options:
            self._leaves.append(reach)
        return utility(greedy.chosen)

    def value_on_gold(
        self, state: BeliefState, pose: Pose, percept: Percept, reach: float
    ) -> float:
        """A grab, the walk home and the climb."""
        known = state.knowledge.entered(pose, percept)
        walk = self.table.walks(known.grid, known.visited).distance(pose, START)
        return self.gold_taken_home(walk)

    def steps(self, state: BeliefState, pose: Pose, best: float) -> Iterable[MacroAction]:
        return [_macro(each) for each in self._options[state, pose] if each.kind is Kind.GO]

    def shots(self, state: BeliefState, pose: Pose, best: float) -> Iterable[MacroAction]:
        return [_macro(each) for each in self._options[state, pose] if each.kind is Kind.SHOOT]

    def _greedy(self, state: BeliefState, pose: Pose) -> AgentDecision:
        if (state, pose) not in self._greedy_decisions:
            if self._spent >= self._budget:
                raise BudgetSpent
            decision = valued_decision(state.knowledge.at(pose))
            self._greedy_decisions[state, pose] = decision
            weighs_shots = any(each.kind is Kind.SHOOT for each in decision.options)
            charge = 1 + SHOT_SURCHARGE if weighs_shots else 1
            self._spent += charge * (HIDDEN_SIZE_FACTOR if self.rules.size_hidden else 1)
        return self._greedy_decisions[state, pose]


def _macro(option: Option) -> MacroAction:
    return MacroAction(len(option.route.actions), Move(option.kind, option.route.end))


def is_endgame(known: Knowledge) -> bool:
    """Are so few squares left that searching to the end is quick?"""
    most = MOST_UNVISITED_NOISY if known.rules.noise else MOST_UNVISITED
    return not known.rules.size_hidden and len(known.grid.all - known.visited) <= most


def decide_exactly(known: Knowledge) -> AgentDecision:
    """A best move, with exact utilities."""
    if len(_search(known.rules).table.states) > MOST_STATES:
        _search.cache_clear()
    return best_decision(_search(known.rules), known)


@lru_cache(maxsize=1)
def _search(rules: Rules) -> BranchAndBound:
    return BranchAndBound(rules, TranspositionTable())
