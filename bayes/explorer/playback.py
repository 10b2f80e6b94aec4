"""Stepping forward and back through a working or a run, by hand or by the clock."""

from typing import NamedTuple

from bayes.documents.elements import Element, element
from bayes.explorer import controls as ui
from bayes.explorer.state import ExplorerState, event
from bayes.pages.events import PageEvent, action


class StepControls(NamedTuple):
    """The step to show, the buttons and keys that change it, and the event that the clock sends."""

    step: int
    controls: Element
    keys: dict[str, PageEvent]
    later: tuple[PageEvent, float] | None


@event
def advance(
    state: ExplorerState, by: int, last: int, playing: bool = False, start: int = 0
) -> ExplorerState:
    """Go some steps forward or back. Playing stops at the last step, and starts over from there."""
    here = min(state.steps.get(state.walk, start), last)
    step = 0 if playing and here == last else max(0, min(here + by, last))
    return state.stepped_to(step, playing=playing and step < last)


@event
def seek(state: ExplorerState, value: str) -> ExplorerState:
    """Go to a step, by its number."""
    return state.stepped_to(int(value) if value.isdecimal() and len(value) < 9 else 0)


@event
def pause(state: ExplorerState) -> ExplorerState:
    """Stop the clock."""
    return state.but(playing=False)


def player(
    state: ExplorerState, steps: int, seconds: float, *, start: int = 0, slider: bool = True
) -> StepControls:
    """The controls for so many steps, which the clock shows for so many seconds each."""
    last, playing = steps - 1, state.playing
    step = min(state.steps.get(state.walk, start), last)
    move = action(advance, last=last, start=start)
    first, back, forward, end = ({**move, "by": by} for by in (-steps, -1, 1, steps))
    tick = {**move, "by": 1, "playing": True}
    toggle, label = (action(pause), "Pause") if playing else (tick, "Play")
    track = ui.slider("Step", step, last, action(seek))
    controls = element(
        "div",
        "row player",
        ui.icon_button("first", "First step", first if step else None),
        ui.icon_button("back", "Step back", back if step else None),
        ui.button(ui.icon(label.lower()), toggle, "primary", aria_label=label, title=label),
        ui.icon_button("forward", "Step forward", forward if step < last else None),
        ui.icon_button("last", "Last step", end if step < last else None) if slider else None,
        [track, element("small", "", f"{step + 1:,} of {steps:,}")] if slider else None,
    )
    keys = {"ArrowLeft": back, "ArrowRight": forward, "PageUp": back, "PageDown": forward}
    others = {" ": toggle, "Home": first, "End": end}
    return StepControls(step, controls, {**keys, **others}, (tick, seconds) if playing else None)
