"""Explain: which variables, findings and parameters matter to one posterior."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from math import ceil

from bayes.analysis import Impact, Information, Parameter, Sensitivity
from bayes.analysis.findings import about_the_middle, signed
from bayes.documents import percent
from bayes.documents.elements import Content, Element, element
from bayes.drawing.cards import Look
from bayes.errors import BayesError, listing
from bayes.explorer import controls as ui
from bayes.explorer import network_edits
from bayes.explorer.document import Observations, evidence_of
from bayes.explorer.edit_events import probability_in
from bayes.explorer.state import ExplorerState, event
from bayes.explorer.tab_view import TabView, mark, posterior_looks
from bayes.explorer.tabs.thousands import choose_plotted_state
from bayes.explorer.workings import query_line
from bayes.model import State
from bayes.network import Network
from bayes.pages.events import MalformedEvent, PageEvent, action, within

ASPECTS = {"information": "What to observe", "impact": "Findings", "sensitivity": "Parameters"}
MOST_LISTED, TINTS = 12, 4
HINT = "Click a name to ask about it, or a state to observe it. A deeper tint matters more."


@event
def choose_aspect(state: ExplorerState, value: str) -> ExplorerState:
    """Rank the unobserved variables, the findings or the parameters."""
    if value not in ASPECTS:
        raise MalformedEvent("no such aspect")
    return state.but(aspect=value)


@event
def choose_parameter(state: ExplorerState, rank: int) -> ExplorerState:
    """Put one of the listed parameters on the slider."""
    return state.but(parameter=within(rank, MOST_LISTED + 1), trial=None)


@event
def try_value(state: ExplorerState, value: str) -> ExplorerState:
    """Show what the posterior would be with another value. The network stays as it is."""
    return state.but(trial=probability_in(value))


@event
def keep_value(state: ExplorerState) -> ExplorerState:
    """Write the value that is being tried into the network."""
    if state.trial is None or not (listed := _listed(_sensitivity(state))):
        return state
    network, chosen = state.document.network, listed[min(state.parameter, len(listed) - 1)]
    edited = network_edits.with_parameter(network, chosen, state.trial)
    return state.recording(state.document.edited(edited))


@lru_cache(maxsize=4)
def _information(network: Network, observations: Observations, target: str) -> Information:
    return network.information(target, evidence_of(network, observations))


@lru_cache(maxsize=4)
def _impact(network: Network, observations: Observations, target: str) -> Impact:
    return network.impact(target, evidence_of(network, observations))


@lru_cache(maxsize=4)
def _derivatives(
    network: Network, observations: Observations, target: str, row: int
) -> Sensitivity:
    asked = {target: network.variables[target].states[row]}
    return network.sensitivity(asked, evidence_of(network, observations))


def _question(state: ExplorerState) -> tuple[Network, Observations, str]:
    """What is set is part of the network, and no finding."""
    document = state.document
    seen = tuple(pair for pair in document.observations if pair[0] not in document.intervened)
    return state.network, seen, state.target


def _sensitivity(state: ExplorerState) -> Sensitivity:
    """Here what is set counts as evidence too, so that its made-up table has no effect."""
    return _derivatives(
        state.network, state.document.observations, state.target, state.plotted_state
    )


def tab_view(state: ExplorerState) -> TabView:
    """One of the three rankings, with the graph tinted to match."""
    looks = posterior_looks(state)
    if state.target in state.document.observed:
        return TabView(ui.section("", query_line(state)), looks, hint=HINT)
    top = ui.section(
        "", query_line(state), ui.choices(ASPECTS, state.aspect, action(choose_aspect))
    )
    try:
        show = {"information": _variables, "impact": _findings, "sensitivity": _parameters}
        panel = show[state.aspect](state, looks)
    except BayesError as error:
        panel = ui.section("", ui.say(f"There is no answer: {error}.", "fault"))
    mark(looks, [state.target], "selected", "query")
    return TabView([top, panel], looks, hint=HINT)


def _tint(looks: dict[str, Look], sizes: Mapping[str, float]) -> None:
    """Shade each node by its share of the largest size. One that hardly matters stays plain."""
    largest = max(sizes.values(), default=0)
    for name, size in sizes.items():
        if size > largest / 100:
            mark(looks, [name], f"tint{ceil(TINTS * (size / largest))}")


def _entry(
    label: str,
    figure: str,
    ends: tuple[float, float],
    sent: PageEvent | None,
    *,
    chosen: bool = False,
) -> Element:
    """A line of a ranking, over its bar."""
    bar = element("i", style=f"left: {ends[0]:.1%}; width: {ends[1] - ends[0]:.1%}")
    content = [element("span", "", label), element("b", "", figure), bar]
    return ui.button(content, sent, "entry ranked", aria_current=chosen)


def _variables(state: ExplorerState, looks: dict[str, Look]) -> Content:
    bits, title = _information(*_question(state)), state.document.title
    _tint(looks, bits)
    telling = [(name, size) for name, size in bits.items() if size > 0]
    entries = [
        _entry(
            title(name),
            ui.number(size),
            (0, min(size / bits.entropy, 1)),
            action(show_node, name=name),
        )
        for name, size in telling[:MOST_LISTED]
    ]
    lead = (
        f"{title(state.target)} has {ui.number(bits.entropy)} bits of uncertainty. Observing a"
        " variable removes this many of them, on average."
    )
    listed = (
        element("div", "entries", entries) if entries else ui.say("Nothing else tells about it.")
    )
    return ui.section(
        "Mutual information", ui.say(lead), listed, beside=_count(len(telling)), classes="tall"
    )


@event
def show_node(state: ExplorerState, name: str) -> ExplorerState:
    """Bring a node to the middle, and keep the query."""
    return state.framing(state.network.variables[name].name)


def _count(count: int) -> Element | None:
    return (
        element("small", "", f"the first {MOST_LISTED} of {count:,}")
        if count > MOST_LISTED
        else None
    )


def _event(state: ExplorerState, value: State) -> str:
    document = state.document
    return f"{document.title(state.target)}={document.state_title(state.target, value)}"


def _findings(state: ExplorerState, looks: dict[str, Look]) -> Content:
    impact, title = _impact(*_question(state)), state.document.finding_title
    if not impact:
        return ui.section(
            "Impact", ui.say("Observe some states, to see what each one does."), classes="tall"
        )
    _tint(looks, {name: finding.distance for name, finding in impact.items()})
    mark(looks, impact.conflicts, "", "conflicts")
    shown = dict(islice(impact.items(), MOST_LISTED))
    bars = about_the_middle(finding.change for finding in shown.values())
    entries = [
        _entry(title(name), signed(finding.change), ends, action(show_node, name=name))
        for (name, finding), ends in zip(shown.items(), bars, strict=True)
    ]
    before, after = (percent(chances[impact.state]) for chances in (impact.prior, impact.posterior))
    lead = (
        f"The evidence takes {_event(state, impact.state)} from {before} to {after}. Each finding"
        " adds this much probability to what the others give."
    )
    conflicts = [f"{title(name)} ({impact[name].conflict:.2g} bits)" for name in impact.conflicts]
    note = (
        f"Made less likely by the other findings: {listing(conflicts)}."
        if conflicts
        else "No finding conflicts with the others."
    )
    listed = element("div", "entries", entries)
    return ui.section(
        "Impact", ui.say(lead), listed, ui.say(note), beside=_count(len(impact)), classes="tall"
    )


def _listed(rows: Sensitivity) -> list[Parameter]:
    """The most influential parameters, and then the one of the least reversal."""
    listed = list(islice(rows.influential(), MOST_LISTED))
    least = rows.least_reversal
    return [*listed, least] if least and least not in listed else listed


def _parameters(state: ExplorerState, looks: dict[str, Look]) -> Content:
    rows, states = _sensitivity(state), state.network.variables[state.target].states
    options = {str(value): _event(state, value) for value in states}
    menu = ui.menu("State", options, str(states[state.plotted_state]), action(choose_plotted_state))
    if not (listed := _listed(rows)):
        return ui.section("Sensitivity", menu, ui.say("No parameter moves it."))
    chosen = listed[min(state.parameter, len(listed) - 1)]
    if state.trial is not None:  # only the target's bars follow, so the others would be untrue
        looks |= {name: Look() for name, look in looks.items() if look.observed is None}
        bars = tuple(chosen.distribution_at(state.trial).table.tolist())
        looks[state.target] = Look(bars, before=tuple(rows.distribution.table.tolist()))
    _tint(looks, rows.by_node)
    mark(looks, [chosen.node], "current")
    entries = [
        _entry(
            row.notation,
            signed(row.derivative),
            ends,
            action(choose_parameter, rank=at),
            chosen=row is chosen,
        )
        for at, (row, ends) in enumerate(
            zip(listed, about_the_middle(row.derivative for row in listed), strict=True)
        )
    ]
    return [
        ui.section("", ui.row(menu), _slider(state, chosen)),
        ui.section(
            "Derivative by each parameter",
            element("div", "entries reveals", entries),
            ui.say(rows.verdict, "soft"),
            classes="fills tall",
        ),
    ]


def _slider(state: ExplorerState, chosen: Parameter) -> Content:
    value, (low, high) = chosen.value if state.trial is None else state.trial, chosen.range
    slider = ui.slider("Parameter", value, 1, action(try_value), step="any")
    can_keep = state.trial is not None and not state.document.timeline
    keep = ui.button(
        "Keep",
        action(keep_value) if can_keep else None,
        title="Write this value into the table",
    )
    return [
        ui.say(f"{chosen.notation} = {ui.number(value)}", "formula"),
        element("div", "row player", slider, keep),
        ui.row(
            ui.tile("Posterior", percent(chosen.posterior_at(value))),
            ui.tile("Its range", f"{percent(low)} to {percent(high)}"),
        ),
    ]
