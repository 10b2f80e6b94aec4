"""`wumpus sandbox`: draw percepts, and watch the posteriors move."""

from dataclasses import replace
from typing import Annotated

from wumpus.cli.display import USUAL_DISPLAY, DisplayOptions
from wumpus.cli.options import USUAL_WORLD, WorldOptions, described
from wumpus.cli.probabilities import FELT
from wumpus.viewer.notation import parse_visits
from wumpus.world import InvalidSetting, load_map


def sandbox(
    *visited: Annotated[str, described(f"Squares to start with, each as X,Y, {FELT} if felt.")],
    exercise: Annotated[bool, described("Open the textbook's wumpus exercise.")] = False,
    map: Annotated[str | None, described("A map file, or a named cave, to edit.")] = None,
    world: WorldOptions = USUAL_WORLD,
    display: DisplayOptions = USUAL_DISPLAY,
) -> None:
    """Mark percepts by hand and watch the posteriors move, or draw a map."""
    from wumpus.viewer.position import ShownPosition
    from wumpus.viewer.state.executor import InlineExecutor
    from wumpus.viewer.state.sandbox import EXERCISE, Sandbox
    from wumpus.viewer.state.session import Mode
    from wumpus.viewer.state.setup import Setup
    from wumpus.viewer.text import TextOptions, describe

    display.check()
    if world.wander:
        raise InvalidSetting("a sandbox's percepts have no order in time; --wander is for `play`")
    setup = Setup(world.to_rules(), world.to_size(), assumed_prior=world.assumed_prior)
    state = Sandbox(setup.believed_rules, setup.size or Sandbox.size)
    if map is not None:
        state = state.with_map(load_map(map))
    if visited or exercise:
        breezes, stenches = parse_visits(visited)
        state = state.with_percepts(EXERCISE | breezes if exercise else breezes, stenches)
    known = state.knowledge  # refuses squares outside the cave

    view = display.view(state.size, "pit" if exercise else "risk")
    position = ShownPosition(replace(setup, size=state.size), Mode.SANDBOX, view, sandbox=state)
    if display.in_terminal():
        print(describe(known, TextOptions(view.selected, display.overlay == "logic")))
    elif display.screenshot:
        display.save_screenshot(position.open(InlineExecutor()))
    else:
        display.show(position)
