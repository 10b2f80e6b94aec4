"""Drawing the tile of one square."""

from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from wumpus.agents.decisions import IF_RIGHT
from wumpus.viewer.ui import theme
from wumpus.viewer.ui.boxes import Box, Point, inset
from wumpus.viewer.ui.canvas import Canvas, Medium
from wumpus.viewer.ui.shapes import Picture
from wumpus.viewer.ui.theme import Colour, TextStyle, mix

TILE = Box(0, 0, 100, 100)
FACE = inset(TILE, 2.5)
NUMBERED, CAPTIONED = 26, 84  # the least sides, in pixels, on which numbers and words are legible
MOST_PIXELS = 16_000_000  # in the tiles kept of one size
PATTERNS = 3
NODE = 29  # the radius of a node of the network
# What a tile shows of its contents if it is too small for a sprite.
DOTS = {"pit": theme.BLACK, "wumpus": theme.LIME, "wumpus-dead": theme.SOFT, "gold": theme.AMBER}
MARKS = {  # a sprite, its centre and its side
    "breeze": ("breeze", (18, 18), 21),
    "stench": ("stench", (82, 18), 21),
    "wrong breeze": ("misread", (18, 18), 31),
    "wrong stench": ("misread", (82, 18), 31),
    "ladder": ("ladder", (16, 82), 24),
    "gold": ("gold", (80, 80), 32),
    "proved deadly": ("skull", (84, 17), 22),  # on a tile whose number speaks of pits alone
    IF_RIGHT: ("icon-help", (82, 18), 24),
}


class TileKind(IntEnum):
    """What kind of square it is, to the agent."""

    FLOOR = auto()  # visited
    FOG = auto()
    CHANCE = auto()  # carries a probability
    SAFE = auto()  # by proof
    DEADLY = auto()  # by proof
    PIT_NODE = auto()  # of the network
    BREEZE_NODE = auto()
    ROCK = auto()  # beyond a wall that the agent has yet to find


class Tile(NamedTuple):
    """All that decides how a tile looks."""

    kind: TileKind
    pattern: int = 0
    number: str = ""
    level: int = 0  # the probability, in hundredths
    word: str = ""
    muted: bool = False
    safest: bool = False
    marks: tuple[str, ...] = ()  # small sprites, for the corners
    contents: tuple[str, ...] = ()  # what is really here
    edges: tuple[int, ...] = ()  # a node's arrows, as angles to its neighbours in degrees
    differs: bool = False  # the number is an agent's own, and is not the exact one
    dotted: bool = False  # particles fill its middle, so its word or else its number goes below


class Tileset(NamedTuple):
    """The tiles of one size."""

    side: int  # in pixels
    medium: Medium
    light: bool

    @classmethod
    def on(cls, canvas: Canvas, side: float) -> "Tileset":
        return cls(canvas.pixels(side), canvas.medium, canvas.light)

    def picture(self, tile: Tile) -> Picture:
        """A tile's picture, which is drawn when it is first needed."""
        drawn = _drawn(self)
        if tile not in drawn:
            if len(drawn) * self.side**2 > MOST_PIXELS:
                drawn.clear()
            canvas = Canvas((self.side, self.side), self.medium, (100, 100), self.light)
            _draw(canvas, tile)
            drawn[tile] = canvas.picture()
        return drawn[tile]


@lru_cache(maxsize=4)
def _drawn(tileset: Tileset) -> dict[Tile, Picture]:
    return {}


def _seen_side(canvas: Canvas) -> float:
    """A tile's side, in the pixels that the eye sees."""
    return canvas.size[0] / canvas.medium.density


def _draw(canvas: Canvas, tile: Tile) -> None:
    canvas.fill(theme.ROCK)
    if tile.kind is TileKind.ROCK:
        return
    colour = _colour(tile)
    if _seen_side(canvas) < 10:  # too small for anything but a colour
        canvas.fill(DOTS[tile.contents[-1]] if tile.contents else colour)
    elif tile.kind in (TileKind.PIT_NODE, TileKind.BREEZE_NODE):
        _draw_node(canvas, tile, colour)
    else:
        _draw_background(canvas, tile, colour)
        _draw_contents(canvas, tile)
        _draw_label(canvas, tile, colour)
    for mark in tile.marks:
        sprite, centre, side = MARKS[mark]
        if mark in ("breeze", "stench", "proved deadly", IF_RIGHT):
            canvas.disc(centre, 14, mix(theme.INK, colour, 0.25))
        canvas.sprite(sprite, centre, side)
    if tile.differs:
        canvas.outline(inset(TILE, 1.5), theme.CORAL, 9, 3.5)
        canvas.disc((17, 17), 10.5, theme.DEEP_CORAL)
        canvas.sprite("icon-close", (17, 17), 17, theme.WHITE)
    if tile.safest:
        canvas.outline(inset(TILE, 1.5), theme.AMBER, 9, 3.5)
        canvas.disc((17, 17), 10.5, theme.INK)
        canvas.sprite("icon-star", (17, 16.5), 17, theme.AMBER)


def _colour(tile: Tile) -> Colour:
    vivid = {
        TileKind.FLOOR: theme.FLOOR,
        TileKind.FOG: theme.FOG if tile.muted else theme.LINE,
        TileKind.CHANCE: theme.risk_colour(tile.level / 100),
        TileKind.PIT_NODE: theme.risk_colour(tile.level / 100) if tile.number else theme.LINE,
        TileKind.BREEZE_NODE: theme.FLOOR,
        TileKind.SAFE: theme.DEEP_MINT,
        TileKind.DEADLY: theme.DEEP_CORAL,
    }[tile.kind]
    share = 0.3 if tile.kind is TileKind.FLOOR else 0.11
    return mix(theme.FOG, vivid, share) if tile.muted else vivid


def _draw_node(canvas: Canvas, tile: Tile, colour: Colour) -> None:
    """A disc with its halves of the arrows: their tails at a pit, and their heads at a breeze."""
    is_pit, side = tile.kind is TileKind.PIT_NODE, _seen_side(canvas)
    ground = Tile(TileKind.FOG if is_pit else TileKind.FLOOR, muted=True)
    canvas.panel(FACE, _colour(ground), 8)
    for angle in tile.edges:
        canvas.sprite("edge-tail" if is_pit else "edge-head", TILE.centre, 100, theme.TEXT, angle)
    canvas.disc(TILE.centre, NODE + 2, theme.TEXT)
    canvas.disc(TILE.centre, NODE, colour)
    word, ink = tile.word if side >= CAPTIONED else "", theme.ink_on(colour)
    middle = (50, 44 if word else 50)
    if not is_pit:
        canvas.sprite("breeze" if tile.level else "icon-close", middle, 28 if word else 38)
    elif side >= NUMBERED:
        canvas.text(tile.number or "?", middle, TextStyle(18 if word else 21, True), ink, "center")
    if word:
        canvas.text(word, (50, 63), TextStyle(11 if len(word) < 7 else 9, True), ink, "center")
    for thing, centre in zip(tile.contents, [(84, 84), (84, 16), (16, 16)], strict=False):
        canvas.sprite(thing, centre, 28)


def _draw_background(canvas: Canvas, tile: Tile, colour: Colour) -> None:
    if tile.kind is TileKind.FLOOR and not tile.muted:
        canvas.sprite(f"floor-{tile.pattern}", TILE.centre, 100)
        return
    if tile.muted:
        canvas.panel(FACE, colour, 8)
        canvas.sprite(f"fog-{tile.pattern}", TILE.centre, 100)
    else:  # a raised tile
        canvas.panel(FACE, mix(colour, theme.INK, 0.4), 8)
        canvas.panel(Box(FACE.left, FACE.top, FACE.width, FACE.height - 4), colour, 8)
    if tile.kind is TileKind.DEADLY:
        canvas.sprite("hatch", TILE.centre, 96)


def places_in(tile: Tile) -> list[tuple[tuple[int, int], int]]:
    """The centre and side of each thing in a tile: small where the explorer needs the room."""
    aside = [((78, 77), 38), ((48, 80), 32), ((22, 77), 32)]
    central = [((50, 47), 74), ((30, 42), 46), ((72, 40), 42)]
    return aside if tile.kind is TileKind.FLOOR else central


def _draw_contents(canvas: Canvas, tile: Tile) -> None:
    for thing, (centre, side) in zip(tile.contents, places_in(tile), strict=False):
        canvas.sprite(thing, centre, side)


def _draw_label(canvas: Canvas, tile: Tile, colour: Colour) -> None:
    side = _seen_side(canvas)
    proof = {TileKind.SAFE: "shield", TileKind.DEADLY: "skull"}.get(tile.kind)
    word = tile.word if side >= CAPTIONED and not tile.muted else ""
    ink = theme.FAINT if tile.muted and tile.kind is not TileKind.FLOOR else theme.ink_on(colour)
    if tile.contents:
        if proof:
            canvas.sprite(proof, (82, 82), 24)
        elif tile.number and side >= NUMBERED:
            canvas.panel(Box(25, 73, 50, 22), theme.INK, 11)
            canvas.text(tile.number, (50, 83.5), TextStyle(16, True), theme.WHITE, "center")
        return
    middle = (50, 45 if word else 49)
    if proof and tile.muted:
        canvas.sprite("icon-check", middle, 28, mix(colour, theme.MINT, 0.55))
    elif proof:
        canvas.sprite(proof, middle, 38 if word else 48)
    elif tile.dotted:
        if not word and side >= NUMBERED:
            canvas.text(tile.number, (50, 79), TextStyle(21, True), ink, "center")
    elif tile.number and side >= NUMBERED:
        size = (17 if tile.muted else 29) if side >= CAPTIONED else (26 if tile.muted else 33)
        _draw_fitted(canvas, tile.number, middle, TextStyle(size, not tile.muted), ink)
    if word:
        style = TextStyle(12.5 if len(word) < 12 else 10.5, True)
        canvas.text(word, (50, 77), style, mix(ink, colour, 0.15), "center")


def _draw_fitted(canvas: Canvas, text: str, at: Point, style: TextStyle, ink: Colour) -> None:
    """A word a line, made smaller if need be."""
    lines = text.split()
    widest = max(canvas.measure(line, style) for line in lines)
    style = style._replace(size=min(style.size, style.size * 90 / widest, 72 / len(lines)))
    for number, line in enumerate(lines):
        down = (number - (len(lines) - 1) / 2) * style.size * 1.15
        canvas.text(line, (at[0], at[1] + down), style, ink, "center")
