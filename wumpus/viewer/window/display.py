"""Whether there is a screen, and opening a window on it."""

import os
import sys

import pygame

from wumpus.viewer.notation import SMALLEST_WINDOW
from wumpus.viewer.painters.pixels import sprite_image
from wumpus.viewer.ui.canvas import SCREEN
from wumpus.world import Size

TITLE = "wumpus-bayes"
SHARE_OF_DESKTOP = 0.82
DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
INVISIBLE_DRIVERS = ("offscreen", "dummy")


def has_display() -> bool:
    """SDL falls back on a driver that shows nothing; that counts only if it was asked for."""
    if sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, DISPLAY_VARIABLES)):
        return False  # without asking SDL, whose search would print complaints
    try:
        _start_video()
    except pygame.error:
        return False
    driver = pygame.display.get_driver()
    return driver not in INVISIBLE_DRIVERS or driver == os.environ.get("SDL_VIDEODRIVER")


def open_display(size: Size | None) -> pygame.Window:
    """A window that can be resized; by default it fills most of the desktop."""
    _start_video()
    if size is None:
        width, height = pygame.display.get_desktop_sizes()[0]
        scale = SHARE_OF_DESKTOP * min(width / SCREEN[0], height / SCREEN[1])
        size = round(SCREEN[0] * scale), round(SCREEN[1] * scale)
    window = pygame.Window(TITLE, size, resizable=True, allow_high_dpi=True)
    window.minimum_size = min(size[0], SMALLEST_WINDOW[0]), min(size[1], SMALLEST_WINDOW[1])
    window.set_icon(sprite_image("wumpus", 64))
    pygame.key.set_repeat(400, 70)
    return window


def _start_video() -> None:
    # SDL reads this hint as it starts. Without it, Windows blurs the window on a scaled display.
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    pygame.display.init()
