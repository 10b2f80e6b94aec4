"""The options that an agent weighed, the one it chose, and why; and how the game ended."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from bayes.documents import counted, percent
from wumpus.agents import AgentDecision, Kind, Option
from wumpus.runner.failures import Failure
from wumpus.viewer.panels.board_view import draw_spinner
from wumpus.viewer.panels.pane import Pane
from wumpus.viewer.state.analysis import PositionAnalysis, rests_on_probability, verdict
from wumpus.viewer.state.snapshot import Snapshot
from wumpus.viewer.ui import theme
from wumpus.viewer.ui.boxes import Box, cut_left, cut_right
from wumpus.viewer.ui.canvas import Canvas, Control
from wumpus.viewer.ui.flow import FlowLayout
from wumpus.viewer.ui.theme import CAPTION, DISPLAY, HEADING, LABEL, LEAD, SMALL, STRONG, Colour
from wumpus.viewer.ui.widgets import table_row
from wumpus.viewer.wording import (
    BEYOND_LOGIC,
    ENDINGS,
    WAIT,
    action_name,
    signed,
    utility_text,
    with_minus_signs,
)
from wumpus.world import Outcome, Square

ICONS = {
    Kind.GO: "icon-steps",
    Kind.SHOOT: "arrow",
    Kind.GRAB: "gold",
    Kind.WAIT: "icon-pause",
    Kind.LEAVE: "ladder",
}
BANNERS: dict[Outcome, tuple[str, str, Colour]] = {
    Outcome.GOLD: ("Out with the gold!", "gold", theme.ACCENT),
    Outcome.LEFT: ("Left empty-handed", "ladder", theme.SKY),
    Outcome.PIT: (ENDINGS[Outcome.PIT], "pit", theme.CORAL),
    Outcome.WUMPUS: (ENDINGS[Outcome.WUMPUS], "wumpus", theme.CORAL),
    Outcome.TIME_OUT: ("Out of time", "icon-steps", theme.SOFT),
}
TIPS = {
    "LOGIC": "What the percepts prove of this option",
    "RISK": "The chance that this option kills",
    "EXPECTED": "The points that the agent expects from here; ≈ marks an estimate",
    "TRUE": "What it really gets on average, over all that it may perceive and do next",
}
FRONTIER_COLUMN = 70  # the width of a column
FRONTIER_ROW = 24


class TableColumn(NamedTuple):
    """A column of the options' table. A cell of None is still being computed."""

    heading: str
    width: float
    cells: Sequence[str | None]


def add_decision(flow: FlowLayout, pane: Pane, decision: AgentDecision, roomy: bool) -> None:
    canvas, reason = flow.canvas, decision.reason
    if pane.logic_only:
        table = [_verdicts(decision)]
        reason = BEYOND_LOGIC if rests_on_probability(decision) else reason
    else:
        table = _table(decision.options, pane)
    flow.text(with_minus_signs(reason), LEAD if roomy else SMALL)
    flow.gap(8 if roomy else 2)
    flow.row(20, partial(_draw_headings, canvas, table))
    for number in range(len(decision.options)):
        flow.row(36 if roomy else 29, partial(_draw_option, canvas, pane, table, number))
    if roomy:
        flow.row(SMALL.leading, partial(_draw_route, canvas, decision.chosen))


def _verdicts(decision: AgentDecision) -> TableColumn:
    """Of the options, only a step can be other than safe, unless the wumpus may come."""
    known = decision.knowledge
    staying = verdict(known, known.pose.square) if known.rules.wander else "safe"
    cells = [
        verdict(known, it.target) if it.kind is Kind.GO else staying for it in decision.options
    ]
    return TableColumn("LOGIC", 104, cells)


def _table(options: Sequence[Option], pane: Pane) -> list[TableColumn]:
    """One utility: the agent's own, by which it chose. If it has none, the true one."""
    risks = ["–" if each.risk is None else percent(each.risk, 0) for each in options]
    table = [TableColumn("RISK", 44, risks)]
    if any(each.utility is not None for each in options):
        table.append(TableColumn("EXPECTED UTILITY", 126, [utility_text(each) for each in options]))
    elif (true := pane.true_utilities()) != ():
        cells = [signed(each, 1) for each in true] if true else [None] * len(options)
        table.append(TableColumn("TRUE UTILITY", 110, cells))
    return table


def _draw_headings(canvas: Canvas, table: list[TableColumn], row: Box) -> None:
    cells = [("OPTION", 0), *((heading, width) for heading, width, _ in table)]
    cut_right(row, 10)
    _, *boxes = table_row(canvas, row, cells, CAPTION, theme.FAINT)
    for (heading, _, _), box in zip(table, boxes, strict=True):
        canvas.controls.append(Control(heading, box, tip=TIPS[heading.split()[0]]))


def _draw_option(
    canvas: Canvas, pane: Pane, table: list[TableColumn], number: int, row: Box
) -> None:
    assert isinstance(pane.decision, AgentDecision)
    row.height -= 4
    option = pane.decision.options[number]
    lit = option == pane.decision.chosen
    fill, ink = (theme.AMBER, theme.INK) if lit else (theme.RAISED, theme.TEXT)
    if option.utility is not None and not pane.logic_only:
        name = f"Rival: {option.label}" if pane.index == 0 else option.label
        ask, tip = (
            partial(pane.session.ask_how, option.label, pane.index),
            "How its utility adds up",
        )
        canvas.controls.append(Control(name, row.copy(), ask, tip=tip, role="button"))
        fill = theme.mix(fill, theme.TEXT, 0.12) if row.holds(canvas.pointer) else fill
    canvas.panel(row, fill, 8)
    row = row.grown(-20, 0)
    icon = "icon-check" if lit else ICONS[option.kind]
    canvas.symbol(icon, cut_left(row, 20, gap=4).centre, 20, ink)
    cells = [(option.label, 0), *((each.cells[number] or "", each.width) for each in table)]
    boxes = table_row(canvas, row, cells, STRONG, ink)
    if table[-1].cells[number] is None:
        draw_spinner(canvas, cut_right(boxes[-1], 20).centre, ink)


def _draw_route(canvas: Canvas, option: Option, row: Box) -> None:
    runs = [(action_name(each), len(list(same))) for each, same in groupby(option.route.actions)]
    text = "Route: " + ", ".join(name if count == 1 else f"{name} ×{count}" for name, count in runs)
    if option.kind is Kind.WAIT:
        text = f"Route: {WAIT}"
    elif canvas.measure(text[:120], SMALL) > row.width:
        text = f"Route: {len(option.route.actions)} actions"
    canvas.text(text, row.midleft, SMALL, theme.SOFT)


def add_frontier(
    flow: FlowLayout, analysis: PositionAnalysis, ask: Callable[[Square], None]
) -> None:
    """The safest few frontier squares, if there is room left for them."""
    canvas, beliefs = flow.canvas, analysis.beliefs
    room = int((flow.free_height - 34) // FRONTIER_ROW)
    if beliefs and room < min(len(analysis.ranking), 3):
        canvas.cramped = True
    if beliefs is None or room < 2 or not analysis.ranking:
        return

    def draw(texts: list[str], square: Square | None, row: Box) -> None:
        style, colour = (LABEL, theme.SOFT) if square else (CAPTION, theme.FAINT)
        if square:
            press = partial(ask, square)
            canvas.controls.append(Control(f"Why {square}", row.copy(), press, role="button"))
            if row.holds(canvas.pointer):
                canvas.panel(row.grown(12, 0), theme.RAISED, 6)
            if square in analysis.safest:
                at = row.left + canvas.measure(texts[0], style) + 14, row.centre_y
                canvas.sprite("icon-star", at, 15, theme.ACCENT)
        cut_right(row, 10)
        table_row(canvas, row, [(text, FRONTIER_COLUMN) for text in texts], style, colour)

    flow.gap(14)
    flow.row(20, partial(draw, ["FRONTIER", "PIT", "WUMPUS", "RISK"], None))
    for square in analysis.ranking[:room]:
        chances = [percent(read(square), 0) for read in (beliefs.pit, beliefs.threat, beliefs.risk)]
        flow.row(FRONTIER_ROW, partial(draw, [str(square), *chances], square))


def add_ending(
    flow: FlowLayout, snapshot: Snapshot, analysis: PositionAnalysis | None, roomy: bool
) -> None:
    """How the game ended. Without an analysis, no probability is shown."""
    game = snapshot.game
    assert game.outcome is not None
    unit = "point" if abs(game.score) == 1 else "points"
    title, sprite, colour = BANNERS[game.outcome]
    _add_banner(flow, title, sprite, colour, f"{signed(game.score)} {unit}", roomy)
    flow.text(_end_explanation(snapshot, analysis), LEAD if roomy else SMALL)


def _add_banner(
    flow: FlowLayout, title: str, sprite: str, colour: Colour, note: str, roomy: bool
) -> None:
    def draw(box: Box) -> None:
        canvas = flow.canvas
        canvas.panel(box, theme.mix(theme.PANEL, colour, 0.16))
        if box.height > 100:
            canvas.sprite("glow", (box.centre_x, box.top + 58), 116)
            canvas.symbol(sprite, (box.centre_x, box.top + 58), 88)
            canvas.text(title, (box.centre_x, box.bottom - 54), DISPLAY, colour, "center")
            canvas.text(note, (box.centre_x, box.bottom - 22), STRONG, anchor="center")
        else:
            canvas.symbol(sprite, cut_left(box, 76).centre, 54)
            canvas.text(title, (box.left, box.centre_y - 11), HEADING, colour)
            canvas.text(note, (box.left, box.centre_y + 14), STRONG, width=box.width)

    flow.row(182 if roomy else 68, draw)
    flow.gap(12 if roomy else 8)


def _end_explanation(snapshot: Snapshot, analysis: PositionAnalysis | None) -> str:
    game = snapshot.game
    actions = counted(game.steps, "action")
    if game.outcome is Outcome.GOLD:
        shot = "" if game.has_arrow else " and the arrow"
        return f"The gold lay at {game.cave.gold}. Fetching it cost {actions}{shot}."
    if game.outcome is Outcome.TIME_OUT:
        return f"The rules end a game that goes on this long: {actions}."
    if game.outcome is Outcome.LEFT:
        reach = "within reach" if game.cave.winnable else "where pits make it unreachable"
        decision = snapshot.decision
        reason = (
            f"“{decision.reason}” "
            if decision and (analysis or not rests_on_probability(decision))
            else ""
        )
        return f"{reason}The gold lay at {game.cave.gold}, {reach}."
    ending = f"{game.square} held {'a pit' if game.outcome is Outcome.PIT else 'the wumpus'}."
    if game.outcome is Outcome.WUMPUS and game.rules.wander:
        ending = f"The explorer and the wumpus met at {game.square}."
    if analysis and analysis.beliefs and analysis.knowledge == snapshot.knowledge:
        risk = percent(analysis.beliefs.risk(game.square), 0)
        return f"{ending} Given the percepts, the risk of that step was {risk}."
    return ending


def add_failure(flow: FlowLayout, failure: Failure, step: int) -> None:
    _add_banner(flow, "The agent stopped", "bump", theme.CORAL, f"at step {step}", roomy=False)
    flow.text(failure.cause, STRONG)
    flow.gap(6)
    for line in failure.short_traceback:
        flow.text(line, SMALL, theme.SOFT)
