"""A board for a document: light, printable, and made of rectangles and text alone."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from bayes.documents.elements import Element
from wumpus.viewer.board.cave import AXIS, draw_axes, draw_tiles
from wumpus.viewer.board.projection import project
from wumpus.viewer.board.tiles import Tile, TileKind
from wumpus.viewer.painters.svg import SvgPainter
from wumpus.viewer.state.view import Camera
from wumpus.viewer.ui import theme
from wumpus.viewer.ui.boxes import Box, inset
from wumpus.viewer.ui.canvas import Canvas, Medium
from wumpus.viewer.ui.lettering import font_width
from wumpus.viewer.ui.shapes import Picture, Placed, Rounded, Shape, Text
from wumpus.world import START, Size, Square

CELL = 56  # pixels
# A document has none of our fonts, and the one that stands in may be a quarter wider.
ANY_FONT = Medium(lambda text, size, bold: 1.25 * font_width(text, size, bold))


def board_svg(
    size: Size,
    labels: Mapping[Square, str],
    visited: Collection[Square],
    chances: Mapping[Square, float] = {},
    marked: Collection[Square] = (),
) -> Element:
    """The window's tiles with these labels, of a few words or a number each.

    A square with one of the `chances` has its colour on the scale. A `marked` one is outlined.

    >>> from bayes.documents.elements import text_of
    >>> text_of(board_svg((2, 2), {(1, 1): "calm", (2, 2): "?"}, visited=[(1, 1)]))
    '1212calm?'
    """

    def tile(square: Square) -> Tile:
        label = labels.get(square, "")
        if square in visited:
            return Tile(TileKind.FLOOR, number=label, muted=True)
        if square in chances and 0 <= chances[square] <= 1:
            return Tile(TileKind.CHANCE, number=label, level=round(100 * chances[square]))
        return Tile(TileKind.FOG, number=label, muted=not label)

    cave = Box(AXIS + 4, 0, CELL * size[0], CELL * size[1])
    pixels = round(cave.right), round(cave.bottom + AXIS + 4)
    canvas = Canvas(pixels, ANY_FONT, pixels, light=True)
    canvas.fill(theme.PANEL)
    shown = project(Camera(), cave, size, START, canvas.scale)
    draw_axes(canvas, shown)
    draw_tiles(canvas, shown, tile)
    for square in marked:
        canvas.outline(inset(shown.box(square), 1), theme.TEXT, 5, stroke=3)
    return SvgPainter().paint(Picture(pixels, tuple(_flat(canvas.shapes))))


def _flat(shapes: Iterable[Shape], x: int = 0, y: int = 0) -> Iterator[Shape]:
    """Only the rectangles and text, each at its final place, which LaTeX can draw too."""
    for shape in shapes:
        if isinstance(shape, Placed):
            yield from _flat(shape.picture.shapes, x + shape.at[0], y + shape.at[1])
        elif isinstance(shape, Rounded):
            left, top, width, height = shape.rect
            yield shape._replace(rect=(x + left, y + top, width, height))
        elif isinstance(shape, Text):
            yield shape._replace(at=(x + shape.at[0], y + shape.at[1]))
