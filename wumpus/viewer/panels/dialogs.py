"""What opens over the window: setup, files and help."""

import math
from functools import partial
from pathlib import Path

from wumpus.viewer.panels.setup_dialog import draw_setup
from wumpus.viewer.state.session import Dialog, Mode, Saving, Session
from wumpus.viewer.ui import theme
from wumpus.viewer.ui.boxes import Box, columns, cut_grid, cut_left, cut_right, cut_top, inset
from wumpus.viewer.ui.canvas import Canvas, Control
from wumpus.viewer.ui.theme import CAPTION, HEADING, SMALL
from wumpus.viewer.ui.widgets import button, caption, pager
from wumpus.world import cave_names

CHOOSE_FILE = "Open a map or replay"  # a page opens the browser's own dialog for this button
WIDTHS = {Dialog.SETUP: 980, Dialog.FILES: 700, Dialog.HELP: 1020}
FILES_A_PAGE = 12
KEYS = {
    "Time": {
        "Space": "Play or pause", "← →": "Step back or forward", "Home End": "First or last step",
        "PgUp PgDn": "Step, with a clicker", "[ ]": "Slower or faster",
        "D": "Where two agents part",
    },
    "Looking": {
        "1–6 F": "Overlay; its next phase", "R": "Reveal the cave",
        "Click": "Explain a square or option", "Y": "Ask why of the safest",
        "Shift+arrows": "Ask of the next square", "Wheel + −": "Zoom; drag to pan",
        "0": "Whole cave, or follow", "X": "Enlarge the reasoning",
        "L F11": "Light theme; full screen",
    },
    "Playing yourself": {
        "T": "Take over, or hand back", "↑": "Forward", "← →": "Turn",
        "G S C": "Grab, shoot, climb", "Backspace": "Take a move back",
        "H M": "Hints; grade my moves",
    },
    "Sandbox": {
        "A F Z S": "Why, visit, breeze, stench", "I M G": "Pit, wumpus, gold",
        "Arrows": "Move the cursor", "Space": "Use the tool", "E Q": "Exercise; sense the map",
        "Delete": "Clear", "Ctrl+Return": "Run the agent",
    },
    "Caves": {
        "W P V B": "The four tabs", "N": "New cave", "K": "Skip breezy starts",
        "U": "Setup", "O": "Explore the pit network",
    },
    "Files and the rest": {
        "Ctrl+O": "Open, or drop a file", "Ctrl+S": "Save the replay or map",
        "Ctrl+P": "Export a PNG", "Ctrl+G": "Export a GIF", "Tab Return": "Reach any control",
        "Shift+PgDn": "A panel's next page", "Esc": "Close a panel", "Ctrl+Q": "Quit",
    },
}  # fmt: skip
WINDOW_KEYS = ("Ctrl+P", "Ctrl+G", "Ctrl+Q")  # a page leaves these to the browser


def draw_dialog(canvas: Canvas, session: Session, dialog: Dialog) -> None:
    """A dialog is as tall as what it holds. On a phone, it may make the canvas taller."""
    close = partial(session.open_dialog, None)
    width, margin = min(WIDTHS[dialog], canvas.bounds.width - 8), 14 if canvas.narrow else 24
    draw = {Dialog.SETUP: draw_setup, Dialog.FILES: _draw_files, Dialog.HELP: _draw_help}[dialog]
    trial = Box(0, 0, width - 2 * margin, 10_000)
    draw(canvas.scratch(), trial, session)
    height = trial.top + 44 + 2 * margin
    canvas.set_height(max(canvas.bounds.height, height + 8))
    box = Box.around(canvas.bounds.centre, width, height)

    canvas.cover()
    canvas.controls.append(Control("Outside", canvas.bounds, point=lambda _: close()))
    canvas.controls.append(Control("Inside", box, role="dialog", value=lambda: dialog.value))
    canvas.panel(box.grown(3, 3), theme.LINE, 17)
    canvas.panel(box, theme.PANEL, 16)
    room = inset(box, margin)
    strip = cut_top(room, 32, gap=12)
    keys = ("escape", "?", "f1") if dialog is Dialog.HELP else ("escape",)
    button(canvas, cut_right(strip, 32), "Close", close, *keys, icon="icon-close", label="")
    canvas.text(dialog.value, strip.midleft, HEADING)
    draw(canvas, room, session)


def _draw_files(canvas: Canvas, room: Box, session: Session) -> None:
    caption(canvas, room, "Save" if session.in_browser else "Save in the current folder")
    savings = {"Save replay": Saving.REPLAY, "Save map": Saving.MAP, "Export SVG": Saving.SVG}
    if not session.in_browser:
        savings |= {"Export PNG": Saving.PNG, "Export GIF": Saving.GIF}
    boxes = cut_grid(room, len(savings), len(savings), height=38, gap=6)
    for (name, saving), box in zip(savings.items(), boxes, strict=True):
        of_nothing = session.mode is Mode.SANDBOX and saving in (Saving.REPLAY, Saving.GIF)
        button(canvas, box, name, None if of_nothing else partial(session.ask_for, saving))
    cut_top(room, 14)

    if session.in_browser:
        caption(canvas, room, "Open")
        box = cut_top(room, 38, gap=6)
        button(canvas, box, CHOOSE_FILE, lambda: None, icon="icon-files", colour=theme.AMBER)
    else:
        caption(canvas, room, "Open a named cave, or a map or replay from the current folder")
    paths = [*map(Path, cave_names()), *session.files]
    pages = math.ceil(len(paths) / FILES_A_PAGE)
    page = min(session.view.page, pages - 1)
    boxes = cut_grid(room, min(len(paths), FILES_A_PAGE), 2, height=34, gap=6)
    for path, box in zip(paths[page * FILES_A_PAGE :], boxes, strict=False):
        icon = "icon-play" if path.suffix.lower() == ".json" else "icon-new"
        button(canvas, box, path.name, partial(session.open_file, path), icon=icon)
    strip = cut_top(room, 36).grown(0, -6)
    if pages > 1:
        pager(canvas, strip, page, pages, session.view.turn_to)
    canvas.text("You can also drop any map or replay here.", strip.midleft, SMALL, theme.SOFT)


def _draw_help(canvas: Canvas, room: Box, session: Session) -> None:
    canvas.paragraph(
        "The explorer must find the gold and climb out at (1, 1), sensing only its own square: a "
        "breeze beside a pit, a stench beside the wumpus. Each number is the exact probability, "
        "given all that it has sensed.",
        room,
        colour=theme.SOFT,
    )
    cut_top(room, 12)
    lists = columns(room, 1 if canvas.narrow else 3, gap=24)
    for number, (title, keys) in enumerate(KEYS.items()):
        column = lists[number * len(lists) // len(KEYS)]
        caption(canvas, column, title)
        for key, meaning in keys.items():
            if not (session.in_browser and key in WINDOW_KEYS):
                _draw_key(canvas, cut_top(column, 26, gap=3), key, meaning)
        cut_top(column, 12)
    cut_top(room, max(column.top for column in lists) - room.top - 12)


def _draw_key(canvas: Canvas, strip: Box, keys: str, meaning: str) -> None:
    caps = cut_left(strip, 118)
    for key in keys.split():
        cap = cut_left(caps, max(23, canvas.measure(key, CAPTION) + 12), gap=3).grown(0, -3)
        canvas.panel(cap, theme.LINE, 5)
        canvas.text(key, cap.centre, CAPTION, anchor="center")
    canvas.text(meaning, strip.midleft, SMALL, width=strip.width)
