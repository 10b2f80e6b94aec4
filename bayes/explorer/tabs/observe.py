"""Observe: click a state, and see every posterior move."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bayes.documents import counted, percent
from bayes.documents.elements import Element, element
from bayes.drawing.cards import VISIBLE_CHANGE
from bayes.errors import listing
from bayes.explorer import controls as ui
from bayes.explorer.beliefs import NetworkBeliefs, beliefs, explanation, operations
from bayes.explorer.document import Document
from bayes.explorer.evidence import node_heading, observe, state_buttons, visit
from bayes.explorer.state import ExplorerState, event
from bayes.explorer.tab_view import TabView, mark, posterior_looks
from bayes.explorer.tabs import decide
from bayes.model import Explanation, State
from bayes.model.structure_notes import arrows_into, never_observed
from bayes.pages.events import MalformedEvent, action

QUICK_OPERATIONS = 100_000  # past this, the explanation is found only when it is asked for
MOST_CHANGES, MOST_EXPLAINED = 6, 40
HINT = "Click a state to observe it, and again to retract it. Click a name for its table."
SETTING_HINT = (
    "Click a state to set it, which cuts the arrows into its node. Click again to undo that."
)
CLICK_EFFECTS = {"observe": "Observe", "set": "Set"}


class Change(NamedTuple):
    """How one probability has moved."""

    name: str
    row: int
    before: float
    now: float


def press(state: ExplorerState, name: str, row: int | None) -> ExplorerState:
    """A state is observed; a name is selected."""
    if row is None:
        return state.selecting(None if name == state.selected else name)
    return observe(state, name, row)


@event
def toggle_explanation(state: ExplorerState) -> ExplorerState:
    """Mark the most probable explanation on the graph, or stop."""
    return state.but(explaining=not state.explaining)


@event
def choose_click_effect(state: ExplorerState, value: str) -> ExplorerState:
    """Make a click on a state observe it, or set it."""
    if value not in CLICK_EFFECTS or state.document.decision_network:
        raise MalformedEvent("no such effect of a click")
    return state.but(setting=value == "set")


def tab_view(state: ExplorerState) -> TabView:
    """The posteriors beside what they were, P(evidence), and the most probable explanation."""
    if state.document.decision_network:
        return decide.tab_view(state, state.document.decision_network)
    network, observations = state.network, state.document.observations
    now, looks = beliefs(network, observations), posterior_looks(state)
    before = {} if now.failed else _earlier_bars(state)
    for name, bars in before.items():
        looks[name] = looks[name]._replace(before=bars)
    wanted = state.explaining or operations(network) <= QUICK_OPERATIONS
    likeliest = explanation(network, observations) if wanted and not now.failed else None
    if likeliest and state.explaining:
        for name, value in likeliest.items():
            looks[name] = looks[name]._replace(chosen=network.variables[name].index(value))
    mark(looks, [state.selected], "selected")
    panel = [
        _evidence(state, now),
        _node(state, state.selected, now) if state.selected else None,
        _changes(state, now, before) if before else None,
        None if now.failed else _explanation(state, now, likeliest, wanted),
    ]
    arrows = {arrow: "lit" for arrow in state.document.diagram.routes if state.selected in arrow}
    other = action(choose_click_effect, value="observe" if state.setting else "set")
    keys = {"m": action(toggle_explanation), "x": other}
    return TabView(panel, looks, arrows, SETTING_HINT if state.setting else HINT, keys)


def _earlier_bars(state: ExplorerState) -> dict[str, tuple[float, ...]]:
    """The unobserved variables' posteriors before the last step, which may be an undo."""
    document = state.document
    if not (last := state.previous) or last.source is not document.source:
        return {}
    old, new, observed = last.network.variables, document.network.variables, document.observed
    earlier = beliefs(last.mutilated, last.observations).bars.items()
    return {n: bars for n, bars in earlier if n in new and n not in observed and old[n] == new[n]}


def _evidence(state: ExplorerState, now: NetworkBeliefs) -> Element:
    document = state.document
    effect = ui.choices(
        CLICK_EFFECTS, "set" if state.setting else "observe", action(choose_click_effect)
    )
    content = []
    if now.is_too_large:
        text = "Exact answers for this network need too much memory. Sample can estimate them."
        content.append(ui.say(text, "fault"))
    elif count := len(document.observations) - len(document.intervened):
        given = f" | {_settings(document)}" if document.intervened else ""
        label = f"P(evidence{given}), of {counted(count, 'observation')}"
        content.append(ui.tile(label, ui.from_logarithm(now.log_probability), "large"))
    elif not document.intervened:
        content.append(ui.say("Nothing is observed, so each bar is a prior probability.", "lead"))
        if about := state.network.metadata.description:
            content.append(ui.say(about, "soft"))
    if document.intervened:
        cut = [" → ".join(map(document.title, arrow)) for arrow in sorted(document.cut_arrows)]
        text = f"{_settings(document)} cuts {listing(cut) or 'no arrow'}."
        content.append(ui.say(f"{text} What is set tells nothing of its causes."))
        if document.source in state.trusted:
            content.append(ui.say("This takes the learnt network at its word.", "soft"))
    return ui.section("Evidence", content, beside=effect)


def _settings(document: Document) -> str:
    return listing([document.finding_title(name) for name in document.settings])


def _node(state: ExplorerState, name: str, now: NetworkBeliefs) -> Element:
    document = state.document
    given = listing(list(document.findings.values()), most=4)
    belief = f"Posterior: P({name} | {given})" if given else f"Prior: P({name})"
    unused = f"{document.finding_title(name)} overrides it." if name in document.intervened else ""
    return ui.section(
        "Node",
        node_heading(state, name),
        [ui.say(note, "soft") for note in _learnt_notes(document, name)],
        ui.say(belief, "formula") if name in now.bars else None,
        state_buttons(state, name, now.bars.get(name, ())),
        ui.node_table(document.network, name),
        ui.say(unused, "soft") if unused else None,
    )


def _learnt_notes(document: Document, name: str) -> Iterator[str]:
    """What learning left open about a node and the arrows into it."""
    if name in never_observed(document.network):
        yield "It was never observed in the cases."
    for parent, is_arbitrary, strength in arrows_into(document.network, name):
        line = f"The line from {document.title(parent)}"
        if is_arbitrary:
            yield f"{line} has no head, since the cases cannot tell its direction."
        if strength is not None:
            share = percent(strength, 0)
            yield f"{line} was found in {share} of the resamples, as its width shows."


def _largest_changes(
    now: NetworkBeliefs, before: Mapping[str, tuple[float, ...]]
) -> Iterator[Change]:
    """For each variable, the state that moved most; the first, among those that moved equally."""
    for name, old in before.items():
        moves = [round(abs(a - b), 12) for a, b in zip(now.bars[name], old, strict=True)]
        if max(moves) >= VISIBLE_CHANGE:
            at = moves.index(max(moves))
            yield Change(name, at, old[at], now.bars[name][at])


def _changes(
    state: ExplorerState, now: NetworkBeliefs, before: Mapping[str, tuple[float, ...]]
) -> Element:
    changes = sorted(_largest_changes(now, before), key=lambda move: -abs(move.now - move.before))
    entries = [
        ui.button(
            [
                element(
                    "span", "", _assignment(state, name, state.network.variables[name].states[row])
                ),
                element("small", "", f"{percent(old)} →"),
                element("b", "up" if new > old else "down", percent(new)),
            ],
            action(visit, name=name),
            "entry",
        )
        for name, row, old, new in changes[:MOST_CHANGES]
    ]
    count = element("small", "", f"{len(changes):,} of {counted(len(before), 'node')}")
    content = element("div", "entries", entries) if entries else ui.say("Nothing visibly.", "soft")
    return ui.section("What moved", content, beside=count)


def _assignment(state: ExplorerState, name: str, value: State) -> str:
    return f"{state.document.title(name)}={state.document.state_title(name, value)}"


def _explanation(
    state: ExplorerState, now: NetworkBeliefs, likeliest: Explanation | None, wanted: bool
) -> Element:
    title = "Most probable explanation"
    toggle = ui.switch("Show", action(toggle_explanation), on=state.explaining)
    if likeliest is None:
        why = "It needs too much memory." if wanted else "This network is large: Show finds it."
        return ui.section(title, ui.say(why, "soft"), beside=toggle)
    chips = [element("span", "chip", _assignment(state, *item)) for item in likeliest.items()]
    if (more := len(chips) - MOST_EXPLAINED) > 0:
        chips[MOST_EXPLAINED:] = [element("small", "", f"and {more:,} more")]
    chance = ui.from_logarithm(likeliest.log_probability - now.log_probability)
    summary = f"The likeliest states of all the others, together. Given the evidence, P = {chance}."
    return ui.section(title, ui.say(summary, "soft"), element("div", "chips", chips), beside=toggle)
