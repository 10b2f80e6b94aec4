"""The true expected utility of each option, found by walking the agent's own future.

A walk takes seconds, so it runs in a worker, which keeps the values for the next question.
"""

from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple, TypeAlias

from bayes import BayesError
from wumpus.agents import AGENTS, AgentDecision, Briefing, Option, Reasoner
from wumpus.agents.evaluation import PolicyEvaluation
from wumpus.knowledge import Knowledge, deduce
from wumpus.viewer.state.executor import Executor, Send, Task
from wumpus.world import NO_SQUARES, Rules, Size, WumpusError

Utilities: TypeAlias = tuple[float, ...]  # one for each option; none if the future is too large

# The others draw random numbers, know their true utilities, or are users' code.
WALKED_AGENTS = ("logical", "safest", "probabilistic", "planner")
MOST_SQUARES, MOST_NOISY_SQUARES = 15, 8  # still to explore; each multiplies the futures
# So many noisy squares give `safest` up to about 270,000. A walk that gives up was a wasted wait.
MOST_POSITIONS = 400_000
BATCH = 200  # steps of a game that one job answers for
MOST_ANSWERS = 5000
WORKER = "true utilities"


class UtilityQuery(NamedTuple):
    """Some options of a built-in agent. Its knowledge holds the rules that it was told."""

    agent: str
    true_rules: Rules
    knowledge: Knowledge
    options: tuple[Option, ...]

    @staticmethod
    def of(agent: str, true_rules: Rules, decision: AgentDecision | None) -> "UtilityQuery | None":
        """None if there is nothing to ask: the agent cannot be walked, or its values are exact."""
        if decision is None or agent not in WALKED_AGENTS or true_rules.wander:
            return None
        exact = not any(each.estimated or each.utility is None for each in decision.options)
        if exact and decision.knowledge.rules == true_rules:
            return None
        return UtilityQuery(agent, true_rules, decision.knowledge, decision.options)

    @property
    def policy(self) -> tuple[str, Rules, Rules, Size]:
        """Queries that agree on this can share their work."""
        return self.agent, self.true_rules, self.knowledge.rules, self.knowledge.grid.size


class TrueUtilities:
    """The answers so far, and the one job that is working on more."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._answers: dict[UtilityQuery, Utilities] = {}
        self._asked: list[UtilityQuery] = []  # of the job, and not yet answered
        self._walk = Task[Utilities]()

    @property
    def busy(self) -> bool:
        return bool(self._asked)

    def get(self, query: UtilityQuery, later: Iterable[UtilityQuery] = ()) -> Utilities | None:
        """The answer, or None if it is not known yet. Later queries are answered along with it."""
        if not is_small(query.knowledge):
            return ()
        if query not in self._answers and not self.busy:
            if len(self._answers) > MOST_ANSWERS:
                self._answers.clear()
            alike = (each for each in islice(later, BATCH) if each.policy == query.policy)
            self._asked = [query, *alike]
            self._walk = self._executor.submit_to(WORKER, partial(_walk, tuple(self._asked)))
            self.update()
        return self._answers.get(query)

    def update(self) -> None:
        """Store the answers that have come. If the worker has failed, the game goes on without."""
        done = self._walk.done  # read first, since more may come meanwhile
        for utilities in self._walk.take():
            self._answers[self._asked.pop(0)] = utilities
        while done and self._asked:
            self._answers[self._asked.pop()] = ()

    def stop(self) -> None:
        """End the worker, and forget its work."""
        self._executor.end(WORKER)
        self._answers, self._asked, self._walk = {}, [], Task()


def is_small(known: Knowledge) -> bool:
    """Whether few enough squares are left to explore. Proved pits may wall the others off.

    They count even once the gold is found: the way home may cross them, with new percepts.
    """
    noisy = bool(known.rules.noise)
    most, pits = (MOST_NOISY_SQUARES, NO_SQUARES) if noisy else (MOST_SQUARES, deduce(known).pit)
    reached = new = known.visited
    while new and len(reached - known.visited) <= most:
        new = known.grid.beside(new) - reached - pits
        reached |= new
    return not new


@lru_cache(maxsize=2)  # an agent and its rival
def _evaluation(agent: str, true_rules: Rules, told: Rules, size: Size) -> PolicyEvaluation:
    policy = partial(_decide, AGENTS[agent](Briefing(told, size)), told)
    return PolicyEvaluation(policy, MOST_POSITIONS)


def _walk(queries: tuple[UtilityQuery, ...], send: Send) -> None:
    evaluation = _evaluation(*queries[0].policy)
    failed_at = None  # until another square is visited, a second try would fail as slowly
    for query in queries:
        known, utilities = query.knowledge._replace(rules=query.true_rules), Utilities()
        try:
            if known.visited != failed_at:
                utilities = tuple(evaluation.option_value(known, each) for each in query.options)
        except (WumpusError, BayesError):  # too many positions, or percepts it cannot explain
            failed_at = known.visited
        send(utilities)


def _decide(agent: object, told: Rules, known: Knowledge) -> AgentDecision:
    """The agent goes by the rules that it was told, while percepts follow the true ones."""
    assert isinstance(agent, Reasoner)
    return agent.decide(known if known.rules == told else known._replace(rules=told))
