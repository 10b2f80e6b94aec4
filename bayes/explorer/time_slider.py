"""The slider that moves a dynamic network's present step."""

from bayes.documents import counted
from bayes.documents.elements import Element, element
from bayes.explorer import controls as ui
from bayes.explorer.state import ExplorerState, event
from bayes.pages.events import MalformedEvent, PageEvent, action, within


@event
def move_in_time(state: ExplorerState, value: str) -> ExplorerState:
    """Make another step the present. It is no edit, so undo passes over it."""
    if not (timeline := state.document.timeline) or not value.isdecimal() or len(value) > 9:
        raise MalformedEvent("no such step")
    if (now := within(int(value), timeline.last + 1)) == timeline.now:
        return state
    following = dict(zip(timeline.at(timeline.now), timeline.at(now), strict=True))
    return state.but(  # a node of the present stays the selection, or the query
        selected=following.get(state.selected or "", state.selected),
        query=following.get(state.query or "", state.query),
    ).showing(state.document.at_time(now))


def time_keys(state: ExplorerState) -> dict[str, PageEvent]:
    """The keys for one step back and one forward, where there is such a step."""
    if not (timeline := state.document.timeline):
        return {}
    steps = {"[": timeline.now - 1, "]": timeline.now + 1}
    return {
        key: action(move_in_time, value=str(step))
        for key, step in steps.items()
        if 0 <= step <= timeline.last
    }


def time_slider(state: ExplorerState) -> Element:
    """The slider, or an empty place if the network is not dynamic."""
    if not (timeline := state.document.timeline):
        return element("div")
    keys = time_keys(state)
    waiting = f"{counted(len(timeline.waiting), 'later finding')} not used"
    return element(
        "div",
        "row player timeline",
        element("strong", "", f"Time {timeline.now}"),
        ui.icon_button("back", "One step earlier", keys.get("[")),
        ui.slider("Time", timeline.now, timeline.last, action(move_in_time)),
        ui.icon_button("forward", "One step later", keys.get("]")),
        element("small", "", waiting if timeline.waiting else ""),
    )
