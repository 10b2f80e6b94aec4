"""The view of a game: one board with its panels, or two side by side."""

from functools import partial

from wumpus.agents import AgentDecision
from wumpus.runner.self_report import SelfReport
from wumpus.viewer.board.cave import Scene
from wumpus.viewer.board.projection import Projection
from wumpus.viewer.panels import status
from wumpus.viewer.panels.board_view import add_cursor_keys, draw_board_view, draw_heading, facts_of
from wumpus.viewer.panels.decision import add_decision, add_ending, add_failure, add_frontier
from wumpus.viewer.panels.feedback import add_grade, add_thinking
from wumpus.viewer.panels.header import begin_panel, draw_enlarge_button
from wumpus.viewer.panels.own_beliefs import add_own_beliefs
from wumpus.viewer.panels.pane import Pane
from wumpus.viewer.panels.places import PanelBoxes
from wumpus.viewer.panels.tracking import NARROW_STRIP, STRIP, draw_tracking
from wumpus.viewer.panels.utility import draw_utility
from wumpus.viewer.panels.why import draw_why
from wumpus.viewer.state.session import Mode, Session
from wumpus.viewer.ui import theme
from wumpus.viewer.ui.boxes import Box, columns, cut_bottom, cut_right, cut_top, inset
from wumpus.viewer.ui.canvas import Canvas
from wumpus.viewer.ui.flow import FlowLayout
from wumpus.viewer.ui.theme import BODY, GAP, LABEL, SMALL
from wumpus.viewer.wording import UNREADABLE, action_name

SLOW_START = "In a browser, the first move in a large or noisy cave takes several seconds."
BRIEF_HEIGHT = 156  # of the panel under a board, side by side


def draw_game_view(canvas: Canvas, places: PanelBoxes, session: Session) -> Projection | None:
    if len(places.boards) > 1:
        return _draw_pair(canvas, places, session)
    pane, (box,) = Pane(session, -1), places.boards
    with canvas.group("Cave"):
        canvas.panel(box, theme.PANEL)
        room = inset(box, 12)
        if not session.view.board_only:
            _draw_cave_heading(canvas, room, session)
        tracking = None if session.view.board_only else pane.tracking()[0]
        height = (NARROW_STRIP if canvas.narrow else STRIP) if tracking else 0
        strip = cut_bottom(room, height, gap=6 if tracking else 0)
        shown = _draw_board(canvas, room, pane)
        if tracking:
            draw_tracking(canvas, strip, session.view, tracking)
    if places.status:
        with canvas.group("Status"):
            status.draw_status(canvas, places.status, session, pane.game)
    if places.moves:
        with canvas.group("Moves"):
            status.draw_moves(canvas, places.moves, session)
    if places.reasoning:
        with canvas.group("Reasoning"):
            _draw_panel(canvas, places.reasoning, pane, roomy=session.mode is not Mode.PLAY)
    return shown


def draw_game_reasoning(canvas: Canvas, box: Box, session: Session) -> None:
    """The reasoning without a board: what has been asked about, or else each agent's decision."""
    panes = [Pane(session, index) for index in range(len(session.timeline.episodes) - 1)]
    panes.append(Pane(session, -1))
    panes = [pane for pane in panes if pane.explains] or panes
    for pane, card in zip(panes, columns(box, len(panes), GAP), strict=True):
        title = pane.episode.name if len(panes) > 1 else ""
        _draw_panel(canvas, card, pane, roomy=True, title=title, enlargeable=pane is panes[-1])
        _add_cursor_keys(canvas, pane, pane.scene())


def _draw_pair(canvas: Canvas, places: PanelBoxes, session: Session) -> Projection | None:
    """Each agent has a card. An explanation takes the place of the other's."""
    panes, shown = [Pane(session, 0), Pane(session, -1)], None
    if places.heading:
        with canvas.group("Cave"):
            enlargeable = not any(pane.explains for pane in panes)
            _draw_pair_heading(canvas, places.heading.copy(), session, enlargeable)
    for pane, other, card in zip(panes, panes[::-1], places.boards, strict=True):
        if other.explains:
            with canvas.group("Reasoning"):
                _draw_panel(canvas, card, other, roomy=True)
            continue
        with canvas.group(pane.episode.name):
            canvas.panel(card, theme.PANEL)
            room = card.grown(-28, -16)
            status.draw_brief_status(canvas, cut_top(room, 34, gap=5), pane.episode.name, pane.game)
            brief = None if session.view.board_only else cut_bottom(room, BRIEF_HEIGHT, gap=2)
            shown = _draw_board(canvas, room, pane)
            if brief and (tracking := pane.tracking()[0]):
                prefix = "Rival: " if pane.index == 0 else ""
                draw_tracking(canvas, brief, session.view, tracking, prefix)
            elif brief:
                _draw_reasoning(FlowLayout(canvas, brief), pane, roomy=False)
    return shown


def _draw_pair_heading(canvas: Canvas, room: Box, session: Session, enlargeable: bool) -> None:
    strip = cut_bottom(room, 28) if canvas.narrow else room
    corner = cut_top(cut_right(strip, 28, gap=6), 26).moved(0, -3)
    pill = cut_top(cut_right(strip, 170, gap=8), 24).moved(0, -2)
    _draw_cave_heading(canvas, room, session)
    if session.timeline.divergence == session.timeline.playback.step:
        canvas.panel(pill, theme.SKY, 12)
        canvas.text("Here they part ways", pill.centre, LABEL, theme.PANEL, "center")
    if enlargeable:
        draw_enlarge_button(canvas, corner, session.view)


def _draw_panel(
    canvas: Canvas, box: Box, pane: Pane, roomy: bool, title: str = "", enlargeable: bool = True
) -> None:
    """A square's explanation, an option's, or the decision."""
    if pane.asked:
        draw_why(canvas, box, pane.session, pane.why)
    elif option := pane.option:
        draw_utility(canvas, box, pane, option)
    else:
        hint = pane.hint_agent and f"Hint from {pane.hint_agent}"
        usual = "Your move" if pane.session.mode is Mode.PLAY else "Decision"
        title = title or hint or ("The end" if pane.game.over else usual)
        flow = begin_panel(canvas, box, pane.session.view, title, enlargeable=enlargeable)
        _draw_reasoning(flow, pane, roomy)


def _draw_cave_heading(canvas: Canvas, room: Box, session: Session) -> None:
    setup, (width, height) = session.setup, session.timeline.cave.size
    hidden = setup.rules.size_hidden and not (session.view.reveal or session.timeline.over)
    facts = ["size hidden" if hidden else f"{width}×{height}", *facts_of(setup.rules)]
    if setup.assumed_prior is not None:
        facts.insert(2, f"assumed {setup.assumed_prior:g}")
    if session.wanders:
        facts.append(f"wumpus wanders {setup.rules.wander:g}")
    title = setup.map_name or f"Seed {setup.seed}"
    draw_heading(canvas, room, title, facts, session.background.busy)


def _draw_board(canvas: Canvas, box: Box, pane: Pane) -> Projection | None:
    if (scene := pane.scene()) is None:
        return None
    session = pane.session
    _add_cursor_keys(canvas, pane, scene)
    name = "Rival's board" if pane.index == 0 else "Board"
    click = partial(session.ask_why, pane=pane.index)
    return draw_board_view(canvas, box, session, scene, click, name)


def _add_cursor_keys(canvas: Canvas, pane: Pane, scene: Scene | None) -> None:
    if scene and pane.index == pane.session.view.pane:
        add_cursor_keys(canvas, pane.session, scene, "shift+")


def _draw_reasoning(flow: FlowLayout, pane: Pane, roomy: bool) -> None:
    """What the player is about to do; or how its game ended."""
    session, episode, style = pane.session, pane.episode, BODY if roomy else SMALL
    analysis = None if pane.logic_only else pane.analysis  # the source of all probabilities
    if session.mode is Mode.PLAY and session.view.grading:
        add_grade(flow, session, pane.step)
    if pane.game.over:
        add_ending(flow, pane.snapshot, analysis, roomy)
    elif episode.failure and pane.step == episode.last:
        add_failure(flow, episode.failure, pane.step)
    elif session.hints_hidden:
        flow.text("Find the gold, grab it, and climb out where you came in.", style)
        flow.gap(6)
        senses = "A breeze blows beside a pit, and a stench hangs beside the wumpus."
        flow.text(senses, style, theme.SOFT)
    else:
        _add_next_action(flow, pane, roomy)
        if analysis and analysis.problem and analysis.problem != pane.decision:
            flow.text(f"No probabilities: {analysis.problem}.", SMALL, theme.CORAL)
        if analysis and pane.report and pane.report.pits is not None:
            add_own_beliefs(flow, analysis, pane.report.pits, roomy)
        elif analysis and roomy and pane.index == -1:
            add_frontier(flow, analysis, session.ask_why)
    flow.draw(session.view.page, session.view.turn_to)


def _add_next_action(flow: FlowLayout, pane: Pane, roomy: bool) -> None:
    episode, playing = pane.episode, pane.session.mode is Mode.PLAY
    following = episode.at(pane.step + 1)
    if isinstance(pane.decision, AgentDecision):
        add_decision(flow, pane, pane.decision, roomy)
    elif pane.decision:
        flow.text(f"No hint: {pane.decision}.", SMALL, theme.CORAL)
    elif playing or (pane.step == episode.last and not episode.finished):
        session, sought = pane.session, pane.session.timeline.sought
        add_thinking(
            flow, session.timeline.solver, f"Playing to step {sought}…" if sought else "Thinking…"
        )
        if session.executor.holds_up_frames and not (pane.step or session.timeline.solver.share):
            flow.text(SLOW_START, SMALL, theme.SOFT)
    elif pane.step < episode.last and following.action is not None:
        report = pane.report or SelfReport()
        who = "This was your move." if following.by_user else "This agent gives no reasons."
        who = f"“{report.reason}”" if report.reason else who
        flow.text(f"Next: {action_name(following.action)}. {who}")
        if report.problem:
            flow.text(UNREADABLE.format(report.problem), SMALL, theme.CORAL)
        if report.pits is None and not (following.by_user or pane.logic_only):
            flow.text(
                "The probabilities on show are the exact ones, and not its own.", SMALL, theme.SOFT
            )
    else:
        flow.text("The replay ends here. Take over to play on.")
