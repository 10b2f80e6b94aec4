"""A picture of one position, for programs that run the game themselves."""

import numpy as np
import pygame
from numpy.typing import NDArray

from wumpus.knowledge import Knowledge
from wumpus.viewer.board.cave import Scene, draw_board
from wumpus.viewer.board.explorer import Motion
from wumpus.viewer.board.tile_map import TrueCave
from wumpus.viewer.painters.pixels import PIXELS, paint
from wumpus.viewer.panels.decision import BANNERS
from wumpus.viewer.panels.status import draw_brief_status
from wumpus.viewer.state.analysis import Overlay, analyse
from wumpus.viewer.state.view import Camera
from wumpus.viewer.ui import theme
from wumpus.viewer.ui.boxes import cut_top, inset
from wumpus.viewer.ui.canvas import Canvas
from wumpus.viewer.window.display import open_display
from wumpus.world import Game

SIZE = (576, 608)  # multiples of 16, as video encoders like


def draw_position(surface: pygame.Surface, game: Game, knowledge: Knowledge) -> None:
    """The board with its risks, under a line of status. The end of a game lifts the fog."""
    canvas = Canvas(surface.size, PIXELS, SIZE)
    canvas.fill(theme.PANEL)
    room = inset(canvas.bounds, 12)
    title = BANNERS[game.outcome][0] if game.outcome else f"Step {game.steps}"
    draw_brief_status(canvas, cut_top(room, 34, gap=4), title, game)
    truth = TrueCave.of(game) if game.over else None
    scene = Scene(analyse(knowledge), Overlay.RISK, truth, Motion(game, game))
    draw_board(canvas, room, Camera(), scene)
    paint(surface, canvas.shapes)


def rgb_array(game: Game, knowledge: Knowledge) -> NDArray[np.uint8]:
    """The picture as rows of pixels. It needs no display.

    >>> from wumpus.world import RULES, load_map
    >>> game = Game.start(load_map("textbook"), RULES["aima"])
    >>> rgb_array(game, Knowledge.start(game.rules, (4, 4), game.percept)).shape
    (608, 576, 3)
    """
    surface = pygame.Surface(SIZE)
    draw_position(surface, game, knowledge)
    return np.ascontiguousarray(pygame.surfarray.array3d(surface).swapaxes(0, 1))


class PositionWindow:
    """A window that shows the positions it is given, at most so many a second."""

    def __init__(self, rate: float) -> None:
        self._window: pygame.Window | None = open_display(SIZE)
        self._clock, self._rate = pygame.Clock(), rate
        pygame.register_quit(self.close)  # as when another environment closes its own window

    def show(self, game: Game, knowledge: Knowledge) -> None:
        """Once the window has been closed, this does nothing."""
        if self._window and any(event.type == pygame.WINDOWCLOSE for event in pygame.event.get()):
            self.close()
        if self._window:
            draw_position(self._window.get_surface(), game, knowledge)
            self._window.flip()
            self._clock.tick(self._rate)

    def close(self) -> None:
        if self._window:
            self._window.destroy()
            self._window = None
