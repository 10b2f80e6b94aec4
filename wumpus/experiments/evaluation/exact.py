"""An agent's true expected score, from the tree of everything that it may perceive.

Caves that an agent cannot tell apart get the same actions, so one history of percepts stands for
all of them, with their total probability. At a branch, one history keeps the agent, and each
other gets a fresh agent that is fed the same percepts.

Several processes can share a tree. Each walks its top, and then its own share of the subtrees.
"""

import math
import pickle
import random
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from wumpus.agents import Agent, AgentMaker, Briefing
from wumpus.agents.agent import has_used_rng
from wumpus.experiments.evaluation.pool import infrequent_collection
from wumpus.experiments.setting import NotExact, Setting
from wumpus.knowledge import Knowledge, first_percepts, predict
from wumpus.runner.failures import AgentFailed, Failure
from wumpus.runner.isolation import AgentLoader, AgentTask
from wumpus.runner.programs import AgentProgram
from wumpus.world import Action, Outcome, Percept

MOST_HISTORIES = 1_000_000
MOST_TIMEOUTS = 10
SUBTREES = 500  # enough for shares of about equal size
# The tree's size is estimated from a sample of some width: roughly at first, and again if it proves
# large. The walk is refused if an estimate is above the limit by more than its margin of error.
FIRST_WIDTH, FIRST_MARGIN = 50, 3.0
SECOND_WIDTH, SECOND_MARGIN, SECOND_ESTIMATE_AFTER = 2000, 1.3, 150_000

UNREPEATABLE = "it acted differently when it was given the same percepts again"


class Leaf(NamedTuple):
    """A whole game, as the agent sees it, and the probability of the caves that give it."""

    probability: float
    score: float
    outcome: str
    steps: int
    failure: Failure | None = None


class BriefedAgent(NamedTuple):
    """An agent, and the briefing that tells whether it has drawn a random number."""

    agent: Agent
    briefing: Briefing


class PerceptHistory(NamedTuple):
    """A game so far: a percept before each action, and the latest, not yet acted on."""

    probability: float
    knowledge: Knowledge
    percepts: tuple[Percept, ...]
    actions: tuple[Action, ...] = ()
    score: int = 0
    briefed: BriefedAgent | None = None  # one that has seen it all, unless a sibling took it


class Subtree(NamedTuple):
    """The games below one history, and how many histories they have."""

    number: int
    histories: int
    leaves: list[Leaf]


@infrequent_collection()
def walk(
    program: AgentProgram, setting: Setting, part: int, parts: int
) -> list[Subtree] | NotExact:
    """One of several parts of an agent's tree, or the reason why it has no exact score."""
    try:
        if program.load_failure:
            raise AgentFailed(program.load_failure)
        task = partial(_walk, setting, program.code is not None, part, parts)
        return list(AgentTask(task, program))
    except NotExact as error:
        return error
    except AgentFailed as error:
        if not error.failure.at_load:
            return NotExact(f"it stopped its process ({error})")
        everything = Leaf(1.0, setting.error_score(setting.exact_size()), "error", 0, error.failure)
        return [] if part else [Subtree(-1, 0, [everything])]


def joined(subtrees: Sequence[Subtree]) -> list[Leaf]:
    """Every game that an agent can have, in an order that does not depend on the parts."""
    leaves = [leaf for each in sorted(subtrees, key=attrgetter("number")) for leaf in each.leaves]
    timeouts = sum(bool(leaf.failure and leaf.failure.timeout) for leaf in leaves)
    _check_limits(sum(each.histories for each in subtrees), timeouts)
    if not math.isclose(math.fsum(leaf.probability for leaf in leaves), 1):
        raise NotExact(UNREPEATABLE)  # the parts did not find the same top
    return leaves


def _check_limits(histories: float = 0, timeouts: int = 0) -> None:
    if histories > MOST_HISTORIES:
        raise NotExact(f"its tree is past the limit of {MOST_HISTORIES:,} histories")
    if timeouts > MOST_TIMEOUTS:
        raise NotExact(f"it ran out of time in more than {MOST_TIMEOUTS} positions")


def _walk(
    setting: Setting, isolated: bool, part: int, parts: int, load: AgentLoader
) -> Iterator[Subtree]:
    return HistoryTree(load(), setting, isolated).subtrees(part, parts)


class HistoryTree:
    """The histories of one agent."""

    def __init__(self, make: AgentMaker, setting: Setting, isolated: bool) -> None:
        self.make, self.setting, self.size = make, setting, setting.exact_size()
        # In a shared process, other threads draw from the global generators too.
        self.generators = _global_generators() if isolated else None
        self.timeouts: dict[tuple[Percept, ...], Failure] = {}
        self.roots = [
            PerceptHistory(chance, Knowledge.start(setting.rules, self.size, percept), (percept,))
            for chance, percept, _ in first_percepts(setting.rules, self.size)
        ]

    def subtrees(self, part: int, parts: int) -> Iterator[Subtree]:
        """The subtrees of one part. The first part also has the top of the tree."""
        if part == 0:
            _check_limits(self._estimated_size(FIRST_WIDTH) / FIRST_MARGIN)
        top, roots = self._top()
        if part == 0:
            yield top
        walked, second_estimate = 0, SECOND_ESTIMATE_AFTER // parts if part == 0 else None
        for number in range(part, len(roots), parts):
            waiting, found, before = [roots[number]], [], walked
            while waiting:  # depth first
                leaves, branches = self._extend(waiting.pop())
                found += leaves
                waiting += branches
                if (walked := walked + 1) == second_estimate:
                    _check_limits(self._estimated_size(SECOND_WIDTH) / SECOND_MARGIN)
                _check_limits(walked)
            yield Subtree(number, walked - before, found)
        self._check_generators()

    def _top(self) -> tuple[Subtree, list[PerceptHistory]]:
        """The tree, breadth first, until it has enough subtrees; and their roots."""
        waiting, found, walked = deque(self.roots), [], 0
        while 0 < len(waiting) < SUBTREES:
            leaves, branches = self._extend(waiting.popleft())
            found += leaves
            waiting += branches
            _check_limits(walked := walked + 1)
        return Subtree(-1, walked, found), list(waiting)

    def _estimated_size(self, width: int) -> float:
        """Estimate the tree's size from a few histories of each length.

        Each history that is kept stands for `weight` of its length (stochastic enumeration).
        """
        rng, kept, weight, estimate = random.Random(0), self.roots, 1.0, 0.0
        while kept and estimate <= FIRST_MARGIN * MOST_HISTORIES:
            estimate += weight * len(kept)
            longer = [branch for history in kept for branch in self._extend(history)[1]]
            kept = rng.sample(longer, min(len(longer), width))
            weight *= len(longer) / max(len(kept), 1)
            self._check_generators()
        return estimate

    def _extend(self, history: PerceptHistory) -> tuple[list[Leaf], list[PerceptHistory]]:
        """What one more action leads to: games that end, and games that go on."""
        if self.timeouts and history.percepts in self.timeouts:
            return [self._failed(history, self.timeouts[history.percepts])], []
        briefed, failure = history.briefed, None
        try:
            briefed = briefed or self._replayed(history)
            action = briefed.agent.act(history.percepts[-1])
        except NotExact:
            raise
        except Exception as error:
            failure = Failure.of(error)
        if briefed and has_used_rng(briefed.briefing):
            raise NotExact("it uses its random generator")
        if failure:
            return [self._failed(history, failure)], []
        return self._consequences(history, action, briefed)

    def _consequences(
        self, history: PerceptHistory, action: Action, briefed: BriefedAgent | None
    ) -> tuple[list[Leaf], list[PerceptHistory]]:
        rules, knowledge = self.setting.rules, history.knowledge
        actions = (*history.actions, action)
        leaves, branches = [], []
        for chance, percept, outcome in predict(knowledge, action):
            probability = history.probability * chance
            score = history.score + rules.reward(action, knowledge.has_arrow, outcome)
            if outcome is None and rules.is_time_up(self.size, len(actions), score):
                outcome = Outcome.TIME_OUT
            if outcome is None:
                known, percepts = knowledge.after(action, percept), (*history.percepts, percept)
                branches.append(
                    PerceptHistory(probability, known, percepts, actions, score, briefed)
                )
                briefed = None
            else:
                leaves.append(Leaf(probability, score, str(outcome), len(actions)))
        return leaves, branches

    def _replayed(self, history: PerceptHistory) -> BriefedAgent:
        """A fresh agent that has been given all of a history's percepts but the last."""
        briefing = Briefing(self.setting.believed_rules, self.size, 0)
        if not history.actions:
            return BriefedAgent(self.make(briefing), briefing)
        try:
            agent = self.make(briefing)
            same = tuple(map(agent.act, history.percepts[:-1])) == history.actions
        except Exception:
            same = False
        if not same:
            self._check_generators()
            raise NotExact(UNREPEATABLE)
        return BriefedAgent(agent, briefing)

    def _check_generators(self) -> None:
        if self.generators and _global_generators() != self.generators:
            raise NotExact("it uses a random generator")

    def _failed(self, history: PerceptHistory, failure: Failure) -> Leaf:
        if failure.timeout is not None:
            self.timeouts[history.percepts] = failure
            _check_limits(timeouts=len(self.timeouts))
        score = self.setting.error_score(self.size)
        return Leaf(history.probability, score, "error", len(history.actions), failure)


def _global_generators() -> tuple[object, bytes]:
    """The states of `random` and `numpy.random`, which change with every number drawn."""
    return random.getstate(), pickle.dumps(np.random.get_state())
