"""`wumpus play`: watch an agent, or play."""

import random
import sys
from contextlib import closing
from dataclasses import replace
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wumpus.cli.display import USUAL_DISPLAY, DisplayOptions, check_pygame
from wumpus.cli.options import USUAL_WORLD, WorldOptions, described
from wumpus.world import InvalidSetting, WumpusError, load_map, load_replay

if TYPE_CHECKING:
    from wumpus.runner.failures import Failure
    from wumpus.runner.programs import AgentSpec
    from wumpus.viewer.position import ShownPosition
    from wumpus.viewer.state.setup import Setup

FIRST_CAVE = "gamble"
AGENT_HELP = (
    "random, logical, logical-guess, safest, probabilistic, planner, optimal, or FILE.py:CLASS."
)
VERSUS_HELP = "A second agent, side by side in the same cave."
SEED_HELP = "Gives the cave, the noise and the agent's random numbers, as in an experiment."
RECORD_HELP = "Save the game as this GIF file, without a window."
NOT_WITH_HUMAN = "--human goes with none of --versus, --record and --step"
TIME_HELP = "Seconds that a user's agent may take for one move."


def play(
    *,
    agent: Annotated[str, described(AGENT_HELP)] = "probabilistic",
    versus: Annotated[str | None, described(VERSUS_HELP)] = None,
    human: Annotated[bool, described("Play it yourself, with hints from the agent.")] = False,
    map: Annotated[str | None, described("A map file, or a named cave such as textbook.")] = None,
    seed: Annotated[int | None, described(SEED_HELP)] = None,
    replay: Annotated[Path | None, described("A saved game to watch.")] = None,
    step: Annotated[int | None, described("Start, or take the screenshot, at this step.")] = None,
    reveal: Annotated[bool, described("Lift the fog.")] = False,
    record: Annotated[Path | None, described(RECORD_HELP)] = None,
    time_limit: Annotated[float, described(TIME_HELP)] = 10.0,
    world: WorldOptions = USUAL_WORLD,
    display: DisplayOptions = USUAL_DISPLAY,
) -> int:
    """Watch an agent play, with its probabilities and its reasons."""
    display.check(record)
    if human and record:
        raise InvalidSetting(NOT_WITH_HUMAN)
    position = position_of(
        agent, versus, human, map, seed, replay, step, reveal, time_limit, world, display
    )
    in_terminal = display.in_terminal(record)
    if in_terminal and human:
        raise InvalidSetting("playing it yourself needs a window, or --browser")
    if in_terminal or display.screenshot or record:
        _solve_if_needed(position)
        return _narrate(position) if in_terminal else _save_pictures(position, display, record)
    display.show(position)
    return 0


def position_of(
    agent: "AgentSpec",
    versus: "AgentSpec | None",
    human: bool,
    map: str | PathLike[str] | None,
    seed: int | None,
    replay: str | PathLike[str] | None,
    step: int | None,
    reveal: bool,
    time_limit: float,
    world: WorldOptions,
    display: DisplayOptions,
) -> "ShownPosition":
    """What these options ask to see."""
    from wumpus.viewer.position import ShownPosition
    from wumpus.viewer.state.session import Mode

    if replay and (versus or human or map or seed is not None or world != USUAL_WORLD):
        raise InvalidSetting("a replay brings its own cave, rules and player; give it alone")
    if human and (versus or step):
        raise InvalidSetting(NOT_WITH_HUMAN)
    stored = load_replay(replay) if replay else None
    setup = _setup(world, None if map is None else fspath(map), seed)
    setup = replace(setup, time_limit=time_limit).with_agents(agent, versus or "logical")
    if stored and replay:
        setup = setup.of_replay(stored, Path(replay).name)
    mode = Mode.PLAY if human else Mode.COMPARE if versus else Mode.WATCH
    if (display.overlay == "particles" or display.phase) and not setup.rules.wander:
        raise InvalidSetting("particles and phases track a wumpus that moves; add --wander 0.1")
    view = display.view(setup.start().cave.size, reveal=reveal)
    position = ShownPosition(setup, mode, view, stored, step)
    for name in position.agents:
        setup.check_agent(name)
    return position


def _setup(world: WorldOptions, map: str | None, seed: int | None) -> "Setup":
    from wumpus.classroom.submissions.downloads import runnable
    from wumpus.viewer.state.setup import Setup

    rules, size = world.to_rules(), world.to_size()
    setup = Setup(rules, size, seed or 0, assumed_prior=world.assumed_prior, locate=runnable)
    if map is not None:
        cave = load_map(map)
        if size not in (None, cave.size):
            raise InvalidSetting("{} is {}x{}; leave out --size".format(map, *cave.size))
        return setup.on_map(cave, Path(map).name)
    if seed is not None:
        return setup
    if (size, rules.name, rules.pit_prior) == (None, USUAL_WORLD.rules, USUAL_WORLD.pit_prior):
        return setup.on_map(load_map(FIRST_CAVE), FIRST_CAVE)
    return replace(setup, seed=random.randrange(100_000)).next_cave(skip_breezy=True)


def _solve_if_needed(position: "ShownPosition") -> None:
    """Without a window, the game is solved first, with a progress bar in the terminal."""
    if "optimal" in position.agents:
        from wumpus.agents.search import solve
        from wumpus.experiments.reports.terminal import progress_bar

        setup = position.setup
        with progress_bar() as progress:
            solve(setup.believed_rules, setup.start().cave.size, partial(progress, "Solving"))


def _narrate(position: "ShownPosition") -> int:
    from wumpus.runner.failures import Failure
    from wumpus.viewer.state.analysis import LOGICAL_AGENTS, Overlay
    from wumpus.viewer.state.players import AgentPlayer, ReplayPlayer
    from wumpus.viewer.state.snapshot import Snapshot
    from wumpus.viewer.text import TextOptions, narrate

    setup, stored, agents, view = position.setup, position.replay, position.agents, position.view
    first, code = Snapshot.first(setup.start(), setup.believed_rules), 0
    for spec in agents:
        by_logic = view.overlay is Overlay.LOGIC or (len(agents) > 1 and spec in LOGICAL_AGENTS)
        name = stored.agent if stored else spec
        print(f"{name} in {setup.map_name or f'the cave of seed {setup.seed}'}")
        player = (
            ReplayPlayer(stored._replace(agent=""), setup.briefing(stored.cave.size), first)
            if stored  # without its agent's name, which would add that agent's reasons
            else AgentPlayer(spec, setup, [first])
        )
        try:
            options = TextOptions(view.selected, by_logic)
            for text in narrate(first, player, position.step or 0, options):
                print(text)
        except InvalidSetting:
            raise
        except WumpusError as error:
            code = _report(name, Failure.of(error))
        finally:
            player.stop()
    return code


def _save_pictures(position: "ShownPosition", display: DisplayOptions, record: Path | None) -> int:
    from wumpus.viewer.screen import hold_still, picture_size
    from wumpus.viewer.state.executor import InlineExecutor
    from wumpus.viewer.ui.canvas import SCREEN

    with closing(position.open(InlineExecutor())) as session:
        timeline = session.timeline
        if display.screenshot:
            timeline.seek(position.step)
        if record:
            check_pygame()
            from wumpus.viewer.window.pictures import save_gif

            save_gif(session, record, display.pixels() or picture_size(session, SCREEN))
            print(f"Saved {record}")
        else:  # a recording has played the whole game
            hold_still(session)
        display.save_screenshot(session)
    codes = [_report(each.name, each.failure) for each in timeline.episodes if each.failure]
    return max(codes, default=0)


def _report(agent: str, failure: "Failure") -> int:
    headline = f"wumpus: {agent} stopped. {failure.cause}"
    print(headline, *failure.short_traceback, sep="\n  ", file=sys.stderr)
    return 1
