"""What the symbols on the board mean."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from wumpus.agents.decisions import IF_RIGHT
from wumpus.viewer.board.tiles import Tile, TileKind, Tileset
from wumpus.viewer.state.analysis import TRACKED, Overlay
from wumpus.viewer.state.session import Mode, Session
from wumpus.viewer.ui import theme
from wumpus.viewer.ui.boxes import Box, columns, cut_grid, cut_left, cut_top
from wumpus.viewer.ui.canvas import Canvas
from wumpus.viewer.ui.theme import CAPTION, HEADING, LABEL, SMALL

SCALES = {
    Overlay.RISK: "P(pit ∨ wumpus)",
    Overlay.PIT: "P(pit)",
    Overlay.WUMPUS: "P(wumpus)",
    Overlay.NETWORK: "P(pit)",
    Overlay.PARTICLES: "Share of particles",
}


class BoardKind(NamedTuple):
    """What decides which symbols a board uses. Without an overlay, it is all fog."""

    overlay: Overlay | None
    agents_beliefs: bool = False


def draw_legend(canvas: Canvas, room: Box, session: Session) -> None:
    """It covers every board on show, each of which may have another overlay."""
    boards = _boards(session)
    if titles := {_scale_title(board) for board in boards if board.overlay in SCALES}:
        _draw_scale(canvas, room, titles.pop() if len(titles) == 1 else "Probability")
    entries = _legend_entries(canvas, session, boards)
    across = 2 if canvas.narrow else 1
    height = min(26, room.height / math.ceil(len(entries) / across))
    strips = cut_grid(room, len(entries), across, height, gap=0)
    for (name, draw), strip in zip(entries.items(), strips, strict=True):
        draw(cut_left(strip, height - 3, gap=8).grown(0, -3))
        canvas.text(name, strip.midleft, SMALL, theme.SOFT)


def _boards(session: Session) -> list[BoardKind]:
    if session.mode is Mode.SANDBOX:
        return [BoardKind(session.overlay)]
    if session.hints_hidden:
        return [BoardKind(None)]
    shown = [(session.overlay_of(each), each.offers_beliefs) for each in session.timeline.episodes]
    return [BoardKind(overlay, offers and overlay is Overlay.PIT) for overlay, offers in shown]


def _scale_title(board: BoardKind) -> str:
    assert board.overlay is not None
    return "Agent's P(pit)" if board.agents_beliefs else SCALES[board.overlay]


def _legend_entries(
    canvas: Canvas, session: Session, boards: list[BoardKind]
) -> dict[str, Callable[[Box], object]]:
    """Each entry's name, and what draws its picture in a box."""

    def tile(which: Tile, box: Box) -> None:
        canvas.place(Tileset.on(canvas, box.width).picture(which), box.centre)

    def sprite(name: str, share: float, box: Box) -> None:
        canvas.symbol(name, box.centre, share * box.width)

    in_game, overlays = session.mode is not Mode.SANDBOX, {board.overlay for board in boards}
    noisy = (session.setup.rules if in_game else session.sandbox.rules).noise > 0
    entries: dict[str, Callable[[Box], object]] = {
        name: partial(tile, each)
        for board in reversed(boards)
        for name, each in _legend_tiles(board, noisy, session.wanders).items()
    }
    if Overlay.NETWORK in overlays:
        entries["May cause"] = lambda box: canvas.text("→", box.centre, HEADING, anchor="center")
        for same_tile in "Further in the fog", "Visited":
            entries.pop(same_tile, None)
        if not noisy:
            entries.setdefault("Proved deadly", partial(sprite, "skull", 0.9))
    if overlays != {Overlay.NETWORK}:
        sprites = {"Breeze": "breeze", "Stench": "stench", "Way out": "ladder"}
        entries |= {name: partial(sprite, each, 0.9) for name, each in sprites.items()}
        if in_game and None not in overlays and not (session.wanders and overlays <= {*TRACKED}):
            entries["Chosen route"] = partial(sprite, "pointer", 0.7)
        if in_game and noisy and (session.view.reveal or session.timeline.over):
            entries["Wrong reading"] = partial(sprite, "misread", 0.9)
    if Overlay.PARTICLES in overlays:
        entries["A particle"] = lambda box: canvas.disc(box.centre, 4, theme.TEXT)
    if session.view.selected and not (session.wanders and overlays <= {*TRACKED}):
        entries["Its evidence"] = lambda box: canvas.outline(box, theme.SKY, 4, 1.5)
    return entries


def _legend_tiles(board: BoardKind, noisy: bool, wanders: bool) -> dict[str, Tile]:
    overlay = board.overlay
    if overlay is Overlay.NETWORK:
        return {
            "Pit: hidden": Tile(TileKind.PIT_NODE, number="20%", level=20),
            "Breeze: true": Tile(TileKind.BREEZE_NODE, level=100),
            "Breeze: false": Tile(TileKind.BREEZE_NODE),
            "Visited: no pit": Tile(TileKind.FLOOR, muted=True),
            "Independent": Tile(TileKind.FOG, muted=True),
        }
    if wanders and overlay in TRACKED:
        nowhere = Tile(TileKind.FOG, muted=True)
        return {"No chance": nowhere, "Visited, no chance": Tile(TileKind.FLOOR)}
    tiles = {}
    if board.agents_beliefs:
        tiles["Not exact"] = Tile(TileKind.CHANCE, level=10, differs=True)
    elif overlay in SCALES:
        tiles["Safest frontier"] = Tile(TileKind.CHANCE, level=10, safest=True)
    if overlay is Overlay.LOGIC and noisy:
        kinds = {"Seems safe": TileKind.SAFE, "Seems deadly": TileKind.DEADLY}
        tiles |= {name: Tile(kind, marks=(IF_RIGHT,)) for name, kind in kinds.items()}
    elif overlay is Overlay.LOGIC or (overlay and not (noisy or board.agents_beliefs)):
        tiles |= {"Proved safe": Tile(TileKind.SAFE), "Proved deadly": Tile(TileKind.DEADLY)}
    if overlay is Overlay.LOGIC:
        tiles["Unknown"] = Tile(TileKind.FOG)
    fog = Tile(TileKind.FOG, muted=True)
    return tiles | {"Further in the fog": fog, "Visited": Tile(TileKind.FLOOR)}


def _draw_scale(canvas: Canvas, room: Box, title: str) -> None:
    canvas.text(title, cut_top(room, 20, gap=4).midleft, LABEL)
    for tenth, box in enumerate(columns(cut_top(room, 14, gap=2), 11, gap=1.5)):
        canvas.panel(box, theme.risk_colour(tenth / 10), 2.5)
    strip = cut_top(room, 18, gap=8)
    canvas.text("0%", strip.midleft, CAPTION, theme.SOFT)
    canvas.text("50%", strip.centre, CAPTION, theme.SOFT, "center")
    canvas.text("100%", strip.midright, CAPTION, theme.SOFT, "midright")
