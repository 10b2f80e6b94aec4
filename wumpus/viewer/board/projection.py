"""Which part of the cave is in view, and where on the screen each square lies."""

import math
from typing import NamedTuple

from wumpus.viewer.state.view import Camera
from wumpus.viewer.ui.boxes import Box, Point, clamp
from wumpus.world import Size, Square

LEGIBLE, CLOSE, LARGEST = 36, 52, 150  # sides of a square, in units


class Projection(NamedTuple):
    """A cave's place on the screen. A `place` is in the cave's coordinates, with fractions."""

    window: Box  # the part of the screen that the cave covers
    corner: Point  # the cave's bottom left corner, which may lie outside the window
    cell: float
    size: Size
    fit_cell: float  # the cell at which all of the cave would fit
    camera: Camera

    def centre(self, place: Point) -> Point:
        left, bottom = self.corner
        return left + (place[0] - 0.5) * self.cell, bottom - (place[1] - 0.5) * self.cell

    def place(self, point: Point) -> Point:
        left, bottom = self.corner
        return (point[0] - left) / self.cell + 0.5, (bottom - point[1]) / self.cell + 0.5

    def box(self, square: Square) -> Box:
        x, y = self.centre(square)
        return Box(x - self.cell / 2, y - self.cell / 2, self.cell, self.cell)

    def square(self, point: Point) -> Square:
        """The square nearest to a point."""
        x, y = self.place(point)
        return min(max(round(x), 1), self.size[0]), min(max(round(y), 1), self.size[1])

    def visible(self) -> tuple[range, range]:
        """The columns and the rows in the window."""
        left, bottom = self.square((self.window.left, self.window.bottom))
        right, top = self.square((self.window.right, self.window.top))
        return range(left, right + 1), range(bottom, top + 1)

    def zoom(self, factor: float, about: Point | None = None) -> None:
        """Magnify, keeping still the point `about` if one is given."""
        self.camera.cell = clamp((self.camera.cell or self.cell) * factor, self.fit_cell, LARGEST)
        if about:
            x, y = self.place(about)
            self.camera.centre = (
                x - (about[0] - self.window.centre_x) / self.camera.cell,
                y + (about[1] - self.window.centre_y) / self.camera.cell,
            )

    def pan(self, pull: Point) -> None:
        """Drag the cave by a distance on the screen, as far as its edges allow."""
        x, y = self.camera.centre or self.place(self.window.centre)
        reach_x, reach_y = self.window.width / self.cell / 2, self.window.height / self.cell / 2
        self.camera.centre = (
            clamp(x - pull[0] / self.cell, 0.5 + reach_x, self.size[0] + 0.5 - reach_x),
            clamp(y + pull[1] / self.cell, 0.5 + reach_y, self.size[1] + 0.5 - reach_y),
        )

    def fit(self) -> None:
        """Show the whole cave; or, if it is whole already, go back to following the explorer."""
        self.camera.cell = self.fit_cell if self.cell > self.fit_cell else None
        self.camera.centre = None


def project(camera: Camera, room: Box, size: Size, focus: Point, scale: float) -> Projection:
    """Fit a cave into `room`. Unless the camera says otherwise, a large one follows `focus`."""
    fit_cell = min(room.width / size[0], room.height / size[1], LARGEST)
    cell = max(fit_cell, camera.cell or (fit_cell if fit_cell >= LEGIBLE else CLOSE))
    cell = max(1, math.floor(cell * scale)) / scale  # whole pixels keep the tiles crisp
    width, height = min(room.width, cell * size[0]), min(room.height, cell * size[1])
    window = Box.around(room.centre, width, height)
    x, y = camera.centre or focus
    left = clamp(window.centre_x - (x - 0.5) * cell, window.right - cell * size[0], window.left)
    bottom = clamp(window.centre_y + (y - 0.5) * cell, window.bottom, window.top + cell * size[1])
    corner = round(left * scale) / scale, round(bottom * scale) / scale
    return Projection(window, corner, cell, size, fit_cell, camera)


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
