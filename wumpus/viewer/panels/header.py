"""The frame that every reasoning panel has: a title, and buttons to enlarge or close it."""

from functools import partial

from wumpus.viewer.state.view import ViewOptions
from wumpus.viewer.ui import theme
from wumpus.viewer.ui.boxes import Box, cut_right, cut_top
from wumpus.viewer.ui.canvas import Canvas
from wumpus.viewer.ui.flow import FlowLayout
from wumpus.viewer.ui.theme import HEADING, Colour
from wumpus.viewer.ui.widgets import button

SIDE = 28  # of a button


def begin_panel(
    canvas: Canvas,
    box: Box,
    view: ViewOptions,
    title: str,
    closable: bool = False,
    enlargeable: bool = True,
    colour: Colour = theme.PANEL,
) -> FlowLayout:
    """Draw a panel's frame, and give the flow for what it holds."""
    canvas.panel(box, colour)
    room = box.grown(-28, -20)
    strip = cut_top(room, SIDE, gap=6)
    if view.board_only:  # which has no buttons
        closable = enlargeable = False
    if closable:
        close, keys = partial(view.select, None), () if view.enlarged else ("escape",)
        place = cut_right(strip, SIDE, gap=6)
        button(canvas, place, "Close", close, *keys, icon="icon-close", label="")
    if enlargeable:
        draw_enlarge_button(canvas, cut_right(strip, SIDE, gap=6), view)
    canvas.text(title, strip.midleft, HEADING, width=strip.width)
    return FlowLayout(canvas, room)


def draw_enlarge_button(canvas: Canvas, box: Box, view: ViewOptions) -> None:
    if view.enlarged:
        name, icon, tip, keys = "Shrink", "icon-shrink", "Back to the board", ("x", "escape")
        button(canvas, box, name, view.flip_enlarged, *keys, icon=icon, label="", tip=tip)
    else:
        name, icon, tip = "Enlarge", "icon-enlarge", "Fill the window with the reasoning"
        button(canvas, box, name, view.flip_enlarged, "x", icon=icon, label="", tip=tip)
