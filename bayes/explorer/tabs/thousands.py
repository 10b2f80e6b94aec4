"""Thousands: rejection, likelihood weighting and Gibbs converge on the exact answer."""

from math import exp

from bayes.documents import percent
from bayes.documents.elements import Content, Element, element
from bayes.explorer import controls as ui
from bayes.explorer.beliefs import beliefs
from bayes.explorer.convergence import SIZES, Trial, plot, series
from bayes.explorer.playback import player
from bayes.explorer.state import ExplorerState, event
from bayes.explorer.tab_view import TabView, arrows_among, dim_all_but, mark, posterior_looks
from bayes.explorer.workings import with_do
from bayes.pages.events import action

SAMPLERS = {"rejection": "Rejection", "likelihood-weighting": "Weighting", "gibbs": "Gibbs"}
SECONDS = 0.45
SMALL_SHARE = 0.1  # of the samples; a sampler that gets less out of them is called slow
FIRST_SIZE = 10_000  # enough for the samplers to differ, and quick to draw


@event
def choose_sampler(state: ExplorerState, value: str) -> ExplorerState:
    """Choose a sampler. In Thousands all three run, and this chooses whose bars show."""
    return state.but(sampler=value, playing=state.playing and state.thousands)


@event
def choose_plotted_state(state: ExplorerState, value: str) -> ExplorerState:
    """Plot the probability of another of the target's states."""
    row = state.network.variables[state.target].index(value)
    return state.but(plotted_state=row, parameter=0, trial=None)


@event
def draw_again(state: ExplorerState) -> ExplorerState:
    """Use other random numbers. One sample starts over, and Thousands stays at its size."""
    steps = {walk: at for walk, at in state.steps.items() if not walk.startswith("one")}
    return state.but(seed=state.seed + 1, steps=steps, playing=False)


def tab_view(state: ExplorerState, top: Content) -> TabView:
    """The plot so far, each sampler's latest estimate, and one sampler's bars on the graph."""
    network, observations, target = state.network, state.document.observations, state.target
    controls = player(state, len(SIZES), SECONDS, start=SIZES.index(FIRST_SIZE), slider=False)
    looks = posterior_looks(state)
    sizes, row = SIZES[: controls.step + 1], state.plotted_state
    trials = {
        method: list(series(network, observations, target, method, sizes, state.seed))
        for method in SAMPLERS
    }
    shown = state.sampler if state.sampler in SAMPLERS else "rejection"
    relevant = network.ancestors([target, *state.document.observed])
    for name in relevant - state.document.observed.keys():
        estimate = trials[shown][-1].estimates.get(name)
        bars = tuple(estimate.table.tolist()) if estimate else ()
        looks[name] = looks[name]._replace(bars=bars, before=looks[name].bars)
    dim_all_but(looks, relevant)
    mark(looks, [target], "selected", "query")
    bars = beliefs(network, observations).bars.get(target, ())
    exact = bars[row] if bars else None
    states = {str(value): f"= {value}" for value in network.variables[target].states}
    heading = ui.row(
        controls.controls,
        ui.button("Again", action(draw_again)),
        ui.menu("State", states, list(states)[row], action(choose_plotted_state)),
    )
    truth = "no exact answer" if exact is None else f"exact {ui.number(exact)}"
    latest = {method: runs[-1] for method, runs in trials.items()}
    results = [_result(state, method, last, shown) for method, last in latest.items()]
    figures = ui.row(element("b", "grow", f"{sizes[-1]:,} samples each"), element("b", "", truth))
    panel = [
        ui.section("", top, heading),
        ui.section("", plot(trials, target, row, exact), classes="plotted tall"),
        ui.section("", figures, element("div", "entries", results), ui.say(_lesson(state, latest))),
    ]
    hint = f"Bars: the estimates of {SAMPLERS[shown]}. Marks: their distance from the exact answer."
    arrows, subject = arrows_among(state, relevant), tuple(relevant)
    return TabView(panel, looks, arrows, hint, player=controls, subject=subject)


def _result(state: ExplorerState, method: str, last: Trial, shown: str) -> Element:
    figure, detail, row = "", with_do(last.failure, state.document), state.plotted_state
    if estimate := last.estimates.get(state.target):
        margin = float(f"{2 * estimate.standard_error.table[row]:.2g}")
        figure = f"{ui.number(estimate.table[row])} ± {ui.number(margin)}"
        worth = f"{estimate.effective_sample_size:,.0f}"
        detail = f"worth {worth} exact samples"
        if method == "gibbs":
            detail = f"whole sweeps, {detail}"
        if estimate.acceptance_rate is not None:
            detail = f"{percent(1 - estimate.acceptance_rate)} rejected, {worth} kept"
    content = [element("span", "", SAMPLERS[method]), element("small", "", detail), figure]
    sent = action(choose_sampler, value=method)
    return ui.button(content, sent, f"entry result {method}", aria_current=method == shown)


def _lesson(state: ExplorerState, latest: dict[str, Trial]) -> str:
    """Why the samplers differ on this query."""
    document, now = state.document, beliefs(state.network, state.document.observations)
    if len(document.observations) == len(document.intervened):
        return "With no evidence, nothing is rejected. Observe a rare state to see them differ."
    if now.failed:
        return ""
    chance = ui.from_logarithm(now.log_probability)
    lesson = f"Rejection keeps only the samples that match the evidence, a share of {chance}."
    if exp(now.log_probability) < SMALL_SHARE:
        lesson = f"Rejection starves: it keeps only a share P(evidence) = {chance}."
    run = latest["likelihood-weighting"]
    weighted = run.estimates.get(state.target)
    if not weighted or weighted.effective_sample_size < SMALL_SHARE * run.size:
        return (
            f"{lesson} Weighting keeps them all but is slow, since a few carry most of the weight."
        )
    return f"{lesson} Weighting keeps them all, with fairly even weights."
