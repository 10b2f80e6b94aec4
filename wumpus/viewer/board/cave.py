"""The board: walls, tiles, the planned route, and the explorer."""

import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import compress, pairwise, product
from typing import NamedTuple

from wumpus.agents import Kind, Option
from wumpus.knowledge import Knowledge
from wumpus.viewer.board.explorer import Motion, draw_explorer, draw_explorer_aside
from wumpus.viewer.board.particles import draw_particles
from wumpus.viewer.board.projection import Projection, between, project
from wumpus.viewer.board.tile_map import OwnPits, TileMap, TrueCave, tile_map
from wumpus.viewer.board.tiles import Tile, Tileset, places_in
from wumpus.viewer.state.analysis import Overlay, PositionAnalysis
from wumpus.viewer.state.tracking import Tracking
from wumpus.viewer.state.view import Camera
from wumpus.viewer.ui import theme
from wumpus.viewer.ui.boxes import Box, Point
from wumpus.viewer.ui.canvas import Canvas
from wumpus.viewer.ui.shapes import Picture, Placed, Sprite
from wumpus.world import START, Size, Square

AXIS, WALL = 30, 13  # room for the coordinates, and the thickness of a wall
MIN_HIDDEN_SIDE = 4  # squares a side that are drawn of a cave of hidden size
BOULDER = 24  # the spacing of the stones in a wall


class Scene(NamedTuple):
    """All that a board shows."""

    analysis: PositionAnalysis
    overlay: Overlay | None
    truth: TrueCave | None = None
    motion: Motion | None = None
    plan: Option | None = None
    selected: Square | None = None
    evidence: Sequence[Square] = ()
    own_pits: OwnPits = ()
    tracking: Tracking | None = None
    phase_done: float = 1  # the share of the tracking's phase that has passed

    @property
    def walk(self) -> tuple[Square, Square] | None:
        """Where a wumpus in view is walking from, and to."""
        motion = self.motion
        walks = self.truth and motion and motion.before.wumpus != motion.after.wumpus
        return (motion.before.wumpus, motion.after.wumpus) if motion and walks else None

    @property
    def tiles(self) -> TileMap:
        glitter, motion = None, self.motion
        if motion and motion.before.percept.glitter and motion.after.percept.glitter:
            glitter = None if motion.before.over else motion.before.square
        truth = self.truth._replace(wumpus=None) if self.truth and self.walk else self.truth
        return tile_map(self.analysis, self.overlay, truth, glitter, self.own_pits, self.tracking)

    @property
    def size(self) -> Size:
        return shown_size(self.analysis.knowledge, self.truth.size if self.truth else (0, 0))


def shown_size(knowledge: Knowledge, revealed: Size) -> Size:
    """The cave; or, while its walls are hidden, a little more than has been seen of it."""
    grid = knowledge.grid
    if not knowledge.rules.size_hidden:
        return grid.size
    seen = knowledge.visited.extent()
    width = min(grid.width, max(MIN_HIDDEN_SIDE, seen[0] + 2, revealed[0]))
    height = min(grid.height, max(MIN_HIDDEN_SIDE, seen[1] + 2, revealed[1]))
    return width, height


def draw_board(canvas: Canvas, box: Box, camera: Camera, scene: Scene) -> Projection:
    """Draw the cave in a box, and return where its squares lie."""
    room = Box(box.left + AXIS, box.top + WALL, box.width - AXIS - WALL, box.height - AXIS - WALL)
    focus = scene.selected or (scene.motion.place if scene.motion else START)
    shown = project(camera, room, scene.size, focus, canvas.scale)
    with canvas.group():
        _draw_walls(canvas, shown, scene.analysis.knowledge.grid.size)
    with canvas.group():
        draw_axes(canvas, shown)
    with canvas.group(clip=shown.window):
        draw_tiles(canvas, shown, scene.tiles.__getitem__)
        for square in scene.evidence:
            canvas.outline(shown.box(square), theme.SKY, shown.cell * 0.09, shown.cell * 0.025)
        if scene.motion and (walk := scene.walk):
            _draw_walk(canvas, shown, scene.tiles, walk, scene.motion.eased)
        if scene.tracking and scene.tracking.particles:
            with canvas.group():
                draw_particles(canvas, shown, scene.tracking, scene.phase_done)
        if scene.motion and (scene.overlay is Overlay.NETWORK or scene.tracking):
            draw_explorer_aside(canvas, shown, scene.motion)
        elif scene.motion:
            if scene.plan:
                _draw_route(canvas, shown, scene.plan, scene.motion)
            draw_explorer(canvas, shown, scene.motion)
        if scene.selected:
            canvas.sprite("reticle", shown.centre(scene.selected), shown.cell)
    return shown


def _draw_walk(
    canvas: Canvas, shown: Projection, tiles: TileMap, walk: tuple[Square, Square], done: float
) -> None:
    """The wumpus between two squares. It sets off and arrives just where their tiles show it."""
    ends, sides = [], []
    for x, y in walk:
        (across, down), size = places_in(tiles[x, y])[0]
        ends.append((x + across / 100 - 0.5, y - down / 100 + 0.5))
        sides.append(size / 100)
    east, north = between(ends[0], ends[1], done)
    hop = 0.08 * abs(math.sin(2 * math.pi * done))
    side = shown.cell * (sides[0] + done * (sides[1] - sides[0]))
    canvas.sprite("wumpus", shown.centre((east, north + hop)), side)


def _draw_walls(canvas: Canvas, shown: Projection, known: Size) -> None:
    """A wall on each side where the cave is known to end; none where it goes on, or may."""
    window = shown.window
    left, bottom = shown.centre((0.5, 0.5))
    right, top = shown.centre((known[0] + 0.5, known[1] + 0.5))
    frame = window.grown(WALL, WALL)
    xs = list(
        compress([frame.left, frame.right], [left > window.left - 1, right < window.right + 1])
    )
    ys = list(
        compress([frame.top, frame.bottom], [top > window.top - 1, bottom < window.bottom + 1])
    )
    for x in xs:
        canvas.shapes += _wall((x, window.top), (x, window.bottom), 90, canvas.scale)
    for y in ys:
        canvas.shapes += _wall((window.left, y), (window.right, y), 0, canvas.scale)
    for corner in product(xs, ys):
        canvas.sprite("cornerstone", corner, BOULDER * 1.25)


@lru_cache(maxsize=8)  # walls are a third of a frame's shapes, and seldom move
def _wall(start: Point, end: Point, angle: int, scale: float) -> tuple[Sprite, ...]:
    count, side = max(1, round(math.dist(start, end) / BOULDER)), round(BOULDER * 1.25 * scale)
    places = [between(start, end, (n + 0.5) / count) for n in range(count)]
    return tuple(
        Sprite(
            f"boulder-{(n * n + n // 3) % 3}",
            (round(x * scale), round(y * scale)),
            side,
            None,
            angle,
        )
        for n, (x, y) in enumerate(places)
    )


def draw_axes(canvas: Canvas, shown: Projection) -> None:
    every = next((n for n in (1, 2, 5, 10, 20) if n * shown.cell >= 26), 50)
    window, style = shown.window, theme.CAPTION
    columns, rows = shown.visible()
    for x in columns:
        at = shown.centre((x, 1))[0]
        if x % every == 0 and window.left < at < window.right:
            canvas.text(
                str(x), (at, window.bottom + WALL + 11), style, theme.FAINT, "center", spoken=False
            )
    for y in rows:
        at = shown.centre((1, y))[1]
        if y % every == 0 and window.top < at < window.bottom - 2:
            canvas.text(
                str(y), (window.left - WALL - 5, at), style, theme.FAINT, "midright", spoken=False
            )


def draw_tiles(canvas: Canvas, shown: Projection, tile_of: Callable[[Square], Tile]) -> None:
    tiles, (columns, rows) = Tileset.on(canvas, shown.cell), shown.visible()
    left, bottom = canvas.to_pixel(shown.corner)
    at = left + (columns[0] - 1) * tiles.side, bottom - rows[-1] * tiles.side
    canvas.shapes.append(Placed(_sheet(tiles, tile_of, columns, rows), at))


@lru_cache(maxsize=4)  # it stays the same while the explorer walks
def _sheet(
    tiles: Tileset, tile_of: Callable[[Square], Tile], columns: range, rows: range
) -> Picture:
    side, first, top = tiles.side, columns[0], rows[-1]
    picture_of = cache(tiles.picture)
    placed = [
        Placed(picture_of(tile_of((x, y))), ((x - first) * side, (top - y) * side))
        for y in rows
        for x in columns
    ]
    return Picture((len(columns) * side, len(rows) * side), tuple(placed))


def _draw_route(canvas: Canvas, shown: Projection, plan: Option, motion: Motion) -> None:
    """Dots along what is left of the way, and a pointer at the square that it leads to."""
    here, squares = motion.before.square, list(plan.route.squares)
    path = squares[squares.index(here) :] if here in squares else [here, *squares]
    legs = list(pairwise(path))
    for number, (start, end) in enumerate(legs):
        entering = plan.kind is Kind.GO and number == len(legs) - 1
        for share in (0.2, 0.35) if entering else (0.2, 0.4, 0.6, 0.8, 1):
            if number or share > 0.25 + motion.eased * (motion.after.square != here):
                at = shown.centre(between(start, end, share))
                canvas.disc(at, max(1.5, shown.cell * 0.03), theme.AMBER)
        if entering:
            at = shown.centre(between(start, end, 0.53))
            angle = round(math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))) % 360
            canvas.sprite("pointer", at, shown.cell * 0.2, angle=angle)
    if plan.kind is Kind.SHOOT:
        target = shown.box(plan.target)
        canvas.outline(target, theme.CORAL, shown.cell * 0.09, shown.cell * 0.035)
        badge = target.right - shown.cell * 0.18, target.top + shown.cell * 0.18
        canvas.disc(badge, shown.cell * 0.15, theme.INK)
        canvas.sprite("arrow", badge, shown.cell * 0.27, angle=90 * plan.route.end.facing)
