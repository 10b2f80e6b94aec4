"""The viewer's use of agents: playing a game, explaining a replay, and giving hints."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import count, islice, pairwise
from pathlib import Path

from bayes import BayesError
from wumpus.agents import AGENTS, Agent, AgentDecision, Briefing, Kind, Option, Reasoner
from wumpus.agents.decisions import ShotOutcome
from wumpus.knowledge import Knowledge
from wumpus.runner.episode import run_episode
from wumpus.runner.isolation import AgentLoader, AgentTask
from wumpus.runner.loading import seeded
from wumpus.runner.self_report import SelfReport
from wumpus.runner.time_limit import TimedAgent
from wumpus.viewer.state.executor import Send, Submit, Task
from wumpus.viewer.state.setup import Setup
from wumpus.viewer.state.snapshot import Snapshot
from wumpus.viewer.state.solver import OPTIMAL, BackgroundSolver
from wumpus.world import Action, IllegalAction, Replay, Rules, Size, WumpusError

FALLBACK_AGENT = "probabilistic"  # gives the hints for an agent that has no reasons
QUICK_SQUARES = 36  # in a cave of this size, `probabilistic` decides within a few frames
BATCH_SECONDS = 0.25  # a worker plays for this long before it reports, and takes its next job
GAMES_KEPT = 4
USERS_WORKER = "users' code"

_numbers = count()
_games_in_worker: dict[int, Iterator[list[Snapshot]]] = {}  # each gives a decision's steps a time


def needs_worker(agent: str, rules: Rules, size: Size) -> bool:
    """Whether a built-in agent thinks too long to do so between a page's frames."""
    hard = rules.noise or rules.wander or rules.size_hidden or size[0] * size[1] > QUICK_SQUARES
    return agent in (OPTIMAL, "planner") or (agent == "probabilistic" and bool(hard))


def worker_for(agent: str, rules: Rules, size: Size, solver: BackgroundSolver) -> Submit | None:
    """The worker in which an agent has to think, if it cannot do so beside the drawing."""
    if agent == OPTIMAL:
        return partial(solver.submit, rules, size)
    if solver.executor.holds_up_frames and needs_worker(agent, rules, size):
        return partial(solver.executor.submit_to, "agents")
    return None


class Player(ABC):
    """What makes a game's moves. Iterating over it plays them here and now."""

    name: str

    def __init__(self, thinker: str, first: Snapshot, remake: Callable[[], "Player"]) -> None:
        """`thinker` is the agent that is asked for moves. A worker calls `remake` for a copy."""
        self._thinker, self._first = thinker, first
        self._remake: Callable[[], Player] | None = remake
        self._number = next(_numbers)

    @abstractmethod
    def __iter__(self) -> Iterator[Snapshot]: ...

    @cached_property
    def _moves(self) -> Iterator[Snapshot]:
        return iter(self)

    def play(self, steps: int, solver: BackgroundSolver) -> Task[Snapshot]:
        """Play on in the background, for about so many steps at most. At the end it gives none."""
        if worker := self._worker(solver):
            make, self._remake = self._remake, None  # only the first job begins the game
            return worker(partial(_play_in_worker, self._number, make))
        return solver.executor.submit(islice(self._moves, steps))

    def _worker(self, solver: BackgroundSolver) -> Submit | None:
        rules, size = self._first.knowledge.rules, self._first.game.cave.size
        return worker_for(self._thinker, rules, size, solver)

    def stop(self) -> None:  # noqa: B027
        """End its process, if it has one."""


def _play_in_worker(number: int, make: Callable[[], Player] | None, send: Send) -> None:
    """Play on in a game. A message has whole decisions, so that their steps still share them."""
    games, deadline = _games_in_worker, time.perf_counter() + BATCH_SECONDS
    if make:
        games[number] = _by_decision(make())
        for old in list(games)[:-GAMES_KEPT]:
            del games[old]
    elif number not in games:
        raise WumpusError("the worker that was playing this game has ended")
    batch: list[Snapshot] = []
    try:
        for steps in games[number]:
            batch += steps
            if time.perf_counter() > deadline:
                break
    finally:  # the steps before an error are shown too
        send(*batch)


def _by_decision(snapshots: Iterable[Snapshot]) -> Iterator[list[Snapshot]]:
    steps: list[Snapshot] = []
    for snapshot in snapshots:
        steps.append(snapshot)
        left = snapshot.underway.chosen.route.actions if snapshot.underway else ()
        if len(left) <= 1:
            yield steps
            steps = []
    yield steps


class AgentPlayer(Player):
    """A built-in agent, or a user's in its own process, which goes on from `past`."""

    def __init__(self, spec: str, setup: Setup, past: Sequence[Snapshot]) -> None:
        program, briefing = setup.program(spec), setup.briefing(past[-1].game.cave.size)
        needed = past if program.code else past[-2:]  # a user's agent has to play it all again
        super().__init__(spec, past[-1], partial(AgentPlayer, spec, setup.portable, tuple(needed)))
        self.name, self._has_runner = Path(spec).name, bool(program.code and program.runner)
        play = partial(_play, briefing, tuple(past), program.code is not None)
        self._task = AgentTask(play, program, echo=True)

    def __iter__(self) -> Iterator[Snapshot]:
        now, decision = self._first, None
        try:
            for action, new_decision, report in self._task:
                decision = new_decision or decision
                yield (now := now.after(action, decision, self._thinker, report=report))
        except BayesError as error:  # a limit of inference, which needs no traceback
            raise WumpusError(str(error)) from None

    def _worker(self, solver: BackgroundSolver) -> Submit | None:
        if self._has_runner:
            return partial(solver.executor.submit_to, USERS_WORKER)
        return super()._worker(solver)

    def stop(self) -> None:
        self._task.process.stop()


def _play(
    briefing: Briefing, past: Sequence[Snapshot], users_code: bool, load: AgentLoader
) -> Iterator[tuple[Action, AgentDecision | None, SelfReport | None]]:
    """The agent's actions after `past`, each with its decision if that is new, and any report."""
    agent = (seeded(load()) if users_code else load())(briefing)
    inner = agent.agent if isinstance(agent, TimedAgent) else agent
    if isinstance(inner, Reasoner) and len(past) > 1:
        inner.resume(past[-1].knowledge)
    elif users_code:  # it can only learn where it is by playing the same game again
        for step, (before, after) in enumerate(pairwise(past)):
            if agent.act(before.game.percept) is not after.action:
                raise IllegalAction(
                    f"it would have moved otherwise at step {step + 1}, so it cannot know "
                    f"where it is. Go back to step {step} and hand back there"
                )
    last = None
    for action, _ in run_episode(past[-1].game, agent):
        decision = _decision_of(inner)
        report = agent.self_report() if isinstance(agent, TimedAgent) else None
        yield action, _checked(decision) if decision and decision is not last else None, report
        last = decision


def _checked(decision: AgentDecision) -> AgentDecision:
    """A copy with the types that the window draws: a user's `Reasoner` may give it anything.

    Copying a lazy decision values its options here, and not while a frame is drawn.
    """

    def copy(option: Option) -> Option:
        risk, utility = (None if n is None else float(n) for n in (option.risk, option.utility))
        target = int(option.target[0]), int(option.target[1])
        outcomes = tuple(ShotOutcome(bool(a), float(p), float(u)) for a, p, u in option.outcomes)
        kind, estimated = Kind(option.kind), bool(option.estimated)
        return Option(kind, target, option.route, risk, utility, estimated, outcomes)

    options = tuple(map(copy, decision.options))
    return AgentDecision(decision.knowledge, copy(decision.chosen), options, str(decision.reason))


class ReplayPlayer(Player):
    """Stored actions. A built-in agent gives its reasons for as long as it would do the same."""

    def __init__(self, replay: Replay, briefing: Briefing, first: Snapshot) -> None:
        self.name, self.replay = f"{replay.agent} (replay)", replay
        # A replay must not be able to make us run a file, or wait while the game is solved.
        thinker = replay.agent if replay.agent in AGENTS and replay.agent != OPTIMAL else ""
        super().__init__(thinker, first, partial(ReplayPlayer, replay, briefing, first))
        self._briefing = briefing

    def __iter__(self) -> Iterator[Snapshot]:
        now, name = self._first, self.replay.agent
        agent = AGENTS[name](self._briefing) if self._thinker else None
        last = decision = None
        for action in self.replay.actions:
            try:
                if agent and agent.act(now.game.percept) is not action:
                    agent = None
            except (WumpusError, BayesError):
                agent = None
            if (latest := _decision_of(agent)) is not last:
                last, decision = latest, _checked(latest) if latest else None
            yield (now := now.after(action, decision, name, by_user=name == "you"))


def hinting_agent(setup: Setup) -> str:
    """The agent of the setup if it is built in and gives reasons, and else the usual one."""
    maker = AGENTS.get(setup.agent)
    reasons = isinstance(maker, type) and issubclass(maker, Reasoner)
    return setup.agent if reasons else FALLBACK_AGENT


def hint(name: str, setup: Setup, knowledge: Knowledge) -> AgentDecision:
    """What a built-in agent would do here."""
    agent = AGENTS[name](setup.briefing(knowledge.grid.size))
    assert isinstance(agent, Reasoner)
    return _checked(agent.decide(knowledge))


def _decision_of(agent: Agent | None) -> AgentDecision | None:
    return agent.decision if isinstance(agent, Reasoner) else None
