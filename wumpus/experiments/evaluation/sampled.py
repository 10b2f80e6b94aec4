"""One agent playing a sequence of sampled episodes."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wumpus.agents import Briefing
from wumpus.experiments.evaluation.luck import luck_of
from wumpus.experiments.evaluation.pool import infrequent_collection
from wumpus.experiments.evaluation.regret import Regret, regrets_of
from wumpus.experiments.setting import MOST_EPISODES, Episodes, Setting
from wumpus.runner.episode import run_episode
from wumpus.runner.failures import AgentFailed, Failure
from wumpus.runner.game_tree import game_tree
from wumpus.runner.isolation import AgentLoader, AgentTask
from wumpus.runner.loading import seeded
from wumpus.runner.programs import AgentProgram
from wumpus.world import Action, Game, Outcome
from wumpus.world.terms import ACTIONS

# How a game of an experiment can end.
OUTCOMES = (*map(str, Outcome), "error")
OUTCOME_CODES = {outcome: code for code, outcome in enumerate(Outcome)}
ERROR = OUTCOMES.index("error")

# A user's file is run afresh whenever the seed is a multiple of this. What its class remembers
# between games then does not depend on how they are divided among processes.
BLOCK = 100

EpisodeRow = tuple[float, int, int, bool]  # as in COLUMNS
COLUMNS = np.dtype([("score", "f8"), ("outcome", "u1"), ("steps", "u4"), ("winnable", "?")])

# A game is reported as its actions' numbers, if they are wanted, then any failure, then its row.
# Each action is sent at once, so the luck of a game is known even if its process dies.
GameEvent = int | Failure | EpisodeRow
StoppingRule = Callable[[EpisodeRow, Failure | None], bool]  # asked after each game


class AgentRecord(NamedTuple):
    """One agent's results in a sequence of episodes."""

    games: NDArray[Any]  # of COLUMNS
    failures: dict[int, Failure]  # by index in `games`
    luck: list[float]  # of every game, if the scores are to be adjusted
    regrets: list[list[Regret]]  # of the first games, as far as they are reviewed
    seconds: float  # without the time to start
    actions: Sequence[list[Action]] = ()  # of those games, if they were asked for


@infrequent_collection()
def play_episodes(
    program: AgentProgram,
    episodes: Episodes,
    enough: StoppingRule | None = None,
    keep_actions: bool = False,
) -> AgentRecord:
    """Play every episode, unless told to stop. A failure, even of the process, costs one game."""
    reviewed = episodes.reviewed_count(is_users=program.code is not None)
    analysed = episodes if episodes.adjusted else episodes[:reviewed]
    rows: list[EpisodeRow] = []
    failures: dict[int, Failure] = {}
    actions: list[list[Action]] = [[] for _ in analysed.seeds]
    unplayed: set[int] = set()  # because the file did not run
    began = time.perf_counter()
    stopped = False
    while not stopped and (rest := episodes[len(rows) :]):
        try:
            if program.load_failure:
                raise AgentFailed(program.load_failure)
            task = partial(_play_in_blocks if program.code else _play, rest, analysed.seeds)
            for event in (events := iter(AgentTask(task, program))):
                if isinstance(event, int):
                    actions[len(rows)].append(ACTIONS[event])
                elif isinstance(event, Failure):
                    failures[len(rows)] = event
                else:
                    if program.code and not rows:
                        began = time.perf_counter()
                    rows.append(event)
                    if enough and (stopped := enough(event, failures.get(len(rows) - 1))):
                        events.close()
        except AgentFailed as error:
            lost, failure = _lost(program, episodes[len(rows) :], error.failure)
            for _, game in lost:
                if error.failure.at_load:
                    unplayed.add(len(rows))
                failures[len(rows)] = failure
                rows.append(_failed(episodes.setting, game))
            program = program.after_failures(failures.values())
            stopped = enough is not None and enough(rows[-1], error.failure)

    # Analysed here, outside a user's process and its time limit.
    luck, regrets = [], list[list[Regret]]()
    for index, ((_, start), taken) in enumerate(zip(analysed, actions[: len(rows)], strict=False)):
        if episodes.adjusted:
            luck.append(0.0 if index in unplayed else luck_of(episodes.setting, start, taken))
        if index < reviewed:
            regrets.append(regrets_of(start, taken))
    games = np.fromiter(rows, COLUMNS, len(rows))
    kept = actions[:reviewed] if keep_actions else ()
    return AgentRecord(games, failures, luck, regrets, time.perf_counter() - began, kept)


def _play(episodes: Episodes, recorded: range, load: AgentLoader) -> Iterator[GameEvent]:
    """Each game, played to its end by a new agent; with its actions if its seed is `recorded`."""
    make, rules = load(), episodes.setting.believed_rules
    tree = game_tree(make, episodes.setting.rules, rules)
    for number, (seed, start) in zip(episodes.seeds, episodes, strict=True):
        game, cave, record = start, start.world.cave, number in recorded
        try:
            if tree and not record:
                game = tree.end_of(start)
            else:
                for action, game in run_episode(start, make(Briefing(rules, cave.size, seed))):  # noqa: B007
                    if record:
                        yield int(action)
        except Exception as error:
            yield Failure.of(error)
            yield _failed(episodes.setting, game)
        else:
            assert game.outcome is not None
            yield (
                game.score,
                OUTCOME_CODES[game.outcome],
                game.steps,
                game.has_gold or cave.winnable,
            )


def _play_in_blocks(episodes: Episodes, recorded: range, load: AgentLoader) -> Iterator[GameEvent]:
    """The games of a user's agent, whose file is run afresh for each block."""
    while episodes:
        block = _first_block(episodes)
        yield from _play(block, recorded, lambda: seeded(load()))
        episodes = episodes[len(block) :]


def _first_block(episodes: Episodes) -> Episodes:
    return episodes[: BLOCK - episodes.seeds.start % BLOCK]


def _lost(program: AgentProgram, episodes: Episodes, failure: Failure) -> tuple[Episodes, Failure]:
    """What a failure costs: the next game, or its block if the file did not run."""
    if program.load_failure:
        return episodes, failure
    lost = _first_block(episodes) if failure.at_load else episodes[:1]
    # Only a file that fails on the experiment's very first game is given up for good.
    first_game = episodes.seeds.start % MOST_EPISODES == 0
    return lost, failure._replace(at_load=failure.at_load and first_game)


def _failed(setting: Setting, game: Game) -> EpisodeRow:
    return setting.error_score(game.cave.size), ERROR, game.steps, game.cave.winnable
