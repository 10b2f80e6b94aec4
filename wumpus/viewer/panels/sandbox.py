"""The sandbox: draw percepts and a map, and watch the posteriors move."""

from dataclasses import replace
from functools import partial
from typing import Any

from wumpus.viewer.board.cave import Scene
from wumpus.viewer.board.projection import Projection
from wumpus.viewer.board.tile_map import TrueCave
from wumpus.viewer.panels.board_view import add_cursor_keys, draw_board_view, draw_heading, facts_of
from wumpus.viewer.panels.decision import add_frontier
from wumpus.viewer.panels.header import begin_panel
from wumpus.viewer.panels.places import PanelBoxes
from wumpus.viewer.panels.why import draw_why, explanation_of
from wumpus.viewer.state.analysis import Overlay, PositionAnalysis
from wumpus.viewer.state.sandbox import EXERCISE, Sandbox, Tool
from wumpus.viewer.state.session import Saving, Session
from wumpus.viewer.ui import theme
from wumpus.viewer.ui.boxes import Box, columns, cut_grid, cut_left, cut_right, cut_top, inset
from wumpus.viewer.ui.canvas import Canvas, Slide
from wumpus.viewer.ui.theme import LABEL, SMALL
from wumpus.viewer.ui.widgets import button, slider

TOOLS = {
    Tool.ASK: ("icon-help", "a", "Click a square to ask why"),
    Tool.VISIT: ("icon-steps", "f", "Mark squares visited"),
    Tool.BREEZE: ("breeze", "z", "Toggle breezes"),
    Tool.STENCH: ("stench", "s", "Toggle stenches"),
    Tool.PIT: ("pit", "i", "Dig pits in the map"),
    Tool.WUMPUS: ("wumpus", "m", "Place the wumpus in the map"),
    Tool.GOLD: ("gold", "g", "Place the gold in the map"),
}


def draw_sandbox(canvas: Canvas, places: PanelBoxes, session: Session) -> Projection | None:
    """The board, the settings, and the reasoning."""
    analysis = session.analysis(session.sandbox.knowledge)
    with canvas.group("Cave"):
        shown = _draw_board(canvas, places.boards[0], session, _scene(session, analysis))
    if places.status:
        with canvas.group("Settings"):
            _draw_settings(canvas, places.status, session)
    if places.reasoning:
        with canvas.group("Reasoning"):
            draw_sandbox_reasoning(canvas, places.reasoning, session)
    return shown


def _draw_board(
    canvas: Canvas, box: Box, session: Session, scene: Scene | None
) -> Projection | None:
    sandbox, room = session.sandbox, inset(box, 12)
    canvas.panel(box, theme.PANEL)
    if not session.view.board_only:
        facts = ["{}×{}".format(*sandbox.size), *facts_of(sandbox.rules)]
        draw_heading(canvas, room, "Sandbox", facts, session.background.busy)
    if scene is None:
        return None
    if session.view.selected:
        canvas.shortcut("space", partial(session.use_tool, session.view.selected))
    add_cursor_keys(canvas, session, scene, "")
    return draw_board_view(canvas, room, session, scene, session.use_tool, "Board")


def _scene(session: Session, analysis: PositionAnalysis | None) -> Scene | None:
    if analysis is None:
        return None
    sandbox, view = session.sandbox, session.view
    why = explanation_of(session, analysis, session.overlay)
    truth = TrueCave(sandbox.size, sandbox.pits, sandbox.wumpus, sandbox.gold)
    evidence = analysis.conflicting_squares if analysis.problem else why.evidence if why else ()
    return Scene(analysis, session.overlay, truth, selected=view.selected, evidence=evidence)


def draw_sandbox_reasoning(canvas: Canvas, box: Box, session: Session) -> None:
    """The selected square's explanation, or a summary."""
    view, analysis = session.view, session.analysis(session.sandbox.knowledge)
    if view.selected and not (analysis and analysis.problem):
        draw_why(canvas, box, session, explanation_of(session, analysis, session.overlay))
    else:
        _draw_summary(canvas, box, session, analysis)
    if view.enlarged and (scene := _scene(session, analysis)):
        add_cursor_keys(canvas, session, scene, "")


def draw_tools(canvas: Canvas, box: Box, session: Session) -> None:
    """On a narrow canvas: a row for the percepts, one for the map, and one for the buttons."""
    canvas.panel(box, theme.PANEL)
    room, places = inset(box, 10), []
    if canvas.narrow:
        places = [box for count in (4, 3) for box in cut_grid(room, count, count, 36, gap=6)]
        save, play = columns(room, 2, gap=6)
    else:
        play, save = cut_right(room, 140, gap=6), cut_right(room, 110)
        for tool in TOOLS:
            if heading := {Tool.VISIT: "PERCEPTS", Tool.PIT: "MAP"}.get(tool):
                strip = cut_left(room, canvas.measure(heading, theme.CAPTION) + 16, gap=8)
                canvas.text(heading, strip.midright, theme.CAPTION, theme.FAINT, "midright")
            places.append(cut_left(room, canvas.measure(tool.value, LABEL) + 50, gap=6))
    for (tool, (icon, key, tip)), place in zip(TOOLS.items(), places, strict=True):
        take = partial(session.take_tool, tool)
        name, lit = f"{tool.value} tool", tool is session.tool
        button(canvas, place, name, take, key, icon=icon, on=lit, label=tool.value, tip=tip)
    save_map = partial(session.ask_for, Saving.MAP)
    button(canvas, save, "Save map", save_map, "ctrl+s", icon="icon-files")
    button(canvas, play, "Run the agent", session.play_sandbox, "ctrl+return", icon="icon-play")


def _draw_settings(canvas: Canvas, box: Box, session: Session) -> None:
    canvas.panel(box, theme.PANEL)
    room, sandbox = inset(box, 12), session.sandbox

    def change(rule: str, most: float, share: float) -> None:
        value: Any = round(share * most, 2)
        session.set_sandbox(replace(session.sandbox, rules=replace(sandbox.rules, **{rule: value})))

    for name, rule, most in ("Pit prior", "pit_prior", 1), ("Noise", "noise", 0.5):
        value, move = getattr(sandbox.rules, rule), partial(change, rule, most)
        strip = cut_top(room, 30, gap=3)
        canvas.text(name, cut_left(strip, 68).midleft, LABEL)
        canvas.text(f"{value:.2f}", cut_right(strip, 42).midright, LABEL, theme.ACCENT, "midright")
        slide = Slide(min(1, value / most), round(100 * most), move)
        slider(canvas, strip, name, slide, f"{value:.2f}")

    cut_top(room, 2)
    _draw_resets(canvas, room, session)


def _draw_resets(canvas: Canvas, strip: Box, session: Session) -> None:
    def open_exercise() -> None:
        session.set_sandbox(Sandbox().with_percepts(EXERCISE, {}))
        session.view.choose(Overlay.PIT)

    def sense() -> None:
        session.set_sandbox(session.sandbox.sensed())

    clear = partial(session.set_sandbox, session.sandbox.cleared())
    left, middle, right = columns(strip, 3, gap=6)
    button(canvas, left, "Exercise", open_exercise, "e", tip="The textbook's wumpus exercise")
    button(canvas, middle, "Sense map", sense, "q", tip="Take the percepts from the map")
    button(canvas, right, "Clear", clear, "delete", tip="Start afresh")


def _draw_summary(
    canvas: Canvas, box: Box, session: Session, analysis: PositionAnalysis | None
) -> None:
    view = session.view
    if analysis and (problem := analysis.problem):
        title = "Contradiction" if analysis.impossible else "Too hard to solve"
        flow = begin_panel(canvas, box, view, title, colour=theme.ALERT)
        flow.text(f"{problem[0].upper()}{problem[1:]}.")
        flow.gap(6)
        if analysis.impossible:
            flow.text("Change a percept, or add noise so that one may be wrong.", SMALL, theme.SOFT)
    else:
        by_logic = view.overlay is Overlay.LOGIC
        shown = "proofs" if by_logic else "probabilities"
        flow = begin_panel(canvas, box, view, f"The {shown}")
        flow.text(f"Pick a tool, and click squares. The {shown} follow from the percepts alone.")
        flow.gap(4)
        flow.text("With Why, a click on a square shows the reasoning.", SMALL, theme.SOFT)
        if analysis and not by_logic:
            add_frontier(flow, analysis, session.ask_why)
    flow.draw(view.page, view.turn_to)
