"""The whole picture: every panel in its place."""

from bisect import bisect_left
from functools import partial

from wumpus.viewer.board.cave import shown_size
from wumpus.viewer.panels.bars import draw_overlays, draw_sidebar, draw_top_bar, overlay_boxes
from wumpus.viewer.panels.dialogs import draw_dialog
from wumpus.viewer.panels.game_view import draw_game_reasoning, draw_game_view
from wumpus.viewer.panels.places import (
    BOTTOM_BAR,
    STACK_GAP,
    PanelBoxes,
    board_alone,
    room_for_board,
    side_by_side,
    stacked,
)
from wumpus.viewer.panels.playback_bar import draw_timeline
from wumpus.viewer.panels.sandbox import draw_sandbox, draw_sandbox_reasoning, draw_tools
from wumpus.viewer.state.session import Mode, Saving, Session
from wumpus.viewer.ui import theme
from wumpus.viewer.ui.boxes import Box, Point, cut_bottom, inset
from wumpus.viewer.ui.canvas import OFF_SCREEN, SCREEN, Canvas, Medium
from wumpus.viewer.ui.shapes import Pixel
from wumpus.viewer.ui.theme import GAP

MAGNIFICATIONS = (1, 1.15, 1.3, 1.45, 1.6, 1.8, 2, 2.2, 2.4, 2.6, 2.8, 3.1, 3.4)
LEAST_MAGNIFICATION = 1.45  # except on a phone; a panel that then does not fit has pages
STEPS_COUNTED = 100  # after a saved picture's step, for its timeline; most 4x4 games are shorter


def least_room(session: Session) -> Point:
    """The units that a picture of the session needs, across and down."""
    if not session.view.board_only or session.view.enlarged or session.dialog:
        return SCREEN
    if session.mode is Mode.SANDBOX:
        return room_for_board(session, session.sandbox.size)
    timeline = session.timeline
    known = timeline.episode.at(timeline.playback.step).knowledge
    return room_for_board(
        session, shown_size(known, timeline.cave.size if session.view.reveal else (0, 0))
    )


def picture_size(session: Session, usual: Pixel) -> Pixel:
    """The size of a picture for which none is given. A board alone is no wider than it needs."""
    if (room := least_room(session)) == SCREEN:
        return usual
    scale = min(usual[0] / room[0], usual[1] / room[1])
    return round(room[0] * scale), round(room[1] * scale)


def draw_frame(
    session: Session,
    size: Pixel,
    medium: Medium,
    pointer: Point = OFF_SCREEN,
    room: Point | None = None,
) -> Canvas:
    """The session as it stands. In a narrow `room` the panels stack, and the canvas grows."""
    view = session.view
    canvas = Canvas(size, medium, room or least_room(session), view.light, pointer)
    if view.board_only:  # the keys of all that is left out still work
        unseen = Canvas(size, medium)
        _draw_panels(unseen, side_by_side(inset(unseen.bounds, GAP), session), session)
        canvas.controls += [each._replace(box=Box()) for each in unseen.controls if each.keys]
    inside = inset(canvas.bounds, STACK_GAP if canvas.narrow and not view.board_only else GAP)
    if view.enlarged:
        canvas.fill(theme.BACKGROUND)
        _draw_enlarged(canvas, inside, session)
    else:
        arrange = board_alone if view.board_only else stacked if canvas.narrow else side_by_side
        places = arrange(inside, session)
        if arrange is stacked and not session.dialog:
            canvas.set_height(max(canvas.bounds.height, inside.top))
        canvas.fill(theme.BACKGROUND)
        _draw_panels(canvas, places, session)
    if session.mode is not Mode.SANDBOX:
        canvas.shortcut("ctrl+s", partial(session.ask_for, Saving.REPLAY))
    if session.dialog:
        draw_dialog(canvas, session, session.dialog)
    return canvas


def draw_when_ready(session: Session, size: Pixel, medium: Medium) -> Canvas:
    """The frame, once all the background work that it needs is done."""
    while True:
        canvas = draw_frame(session, size, medium)
        if not session.busy:
            return canvas
        while session.busy:
            session.executor.wait(0.002)
            session.update(0)


def hold_still(session: Session) -> None:
    """Play the game only as far as a saved picture needs, which is then the same on every run."""
    session.timeline.hold(ahead=0 if session.view.board_only else STEPS_COUNTED)


def _draw_panels(canvas: Canvas, places: PanelBoxes, session: Session) -> None:
    in_sandbox = session.mode is Mode.SANDBOX
    if places.top_bar:
        with canvas.group("Tabs"):
            draw_top_bar(canvas, places.top_bar, session)
    if places.overlays:
        with canvas.group():
            boxes = overlay_boxes(canvas, places.overlays.copy(), session.overlays)
            draw_overlays(canvas, boxes, session, theme.TAB)
    shown = (draw_sandbox if in_sandbox else draw_game_view)(canvas, places, session)
    if places.bottom_bar:
        with canvas.group("Tools" if in_sandbox else "Playback"):
            if in_sandbox:
                draw_tools(canvas, places.bottom_bar, session)
            else:
                draw_timeline(canvas, places.bottom_bar, session.timeline)
    if places.sidebar:
        with canvas.group("Legend"):
            draw_sidebar(canvas, places.sidebar, session, shown)


def _draw_enlarged(canvas: Canvas, room: Box, session: Session) -> None:
    """The reasoning alone, as large as fits. A game keeps its timeline, for stepping."""
    in_sandbox = session.mode is Mode.SANDBOX
    has_bar = not (in_sandbox or session.view.board_only)
    bar = cut_bottom(room, 96 if canvas.narrow else BOTTOM_BAR, GAP) if has_bar else None
    draw = draw_sandbox_reasoning if in_sandbox else draw_game_reasoning

    def magnified(factor: float) -> Canvas:
        large = canvas.scratch(factor)
        with large.group("Reasoning"):
            draw(large, room.scaled(1 / factor), session)
        return large

    playback = session.timeline.playback
    if not playback.fraction or session.magnification[0] != playback.step:  # else it still holds
        factors = [each for each in MAGNIFICATIONS if canvas.narrow or each >= LEAST_MAGNIFICATION]
        fitting = bisect_left(factors, True, lo=1, key=lambda factor: magnified(factor).cramped)
        session.magnification = playback.step, factors[fitting - 1]
    canvas.include(magnified(session.magnification[1]))
    if bar:
        with canvas.group("Playback"):
            draw_timeline(canvas, bar, session.timeline)
    canvas.shortcut("l", partial(session.view.flip, "light"))
