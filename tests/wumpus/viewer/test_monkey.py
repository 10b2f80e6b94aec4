"""Random events, and no crash. For a longer hunt, set the two variables below."""

import os
import random
from itertools import cycle

import pygame

from wumpus.viewer.state.session import Mode

EVENTS = int(os.environ.get("WUMPUS_MONKEY_EVENTS", "1500"))
SEED = int(os.environ.get("WUMPUS_MONKEY_SEED", "1"))
SLOW = {"Export GIF", "ctrl+g", "Grade my moves", "Agent: optimal", "Rival: optimal"}
SLOW |= {"Open in explorer", "o"}
TYPED = [*"0123456789.", "backspace", "tab", "shift+tab", "escape", "up", "down", "x"]


def test_random_events_never_crash_the_window(launch):
    user, rng, modes = launch(pixels=(640, 400)), random.Random(SEED), set()

    def anywhere():
        return rng.uniform(-20, 660), rng.uniform(-20, 420)

    tabs = cycle("wpvb")
    for turn in range(EVENTS // 4):
        if turn % 80 == 0:  # chance alone might miss a tab
            for key in "escape", "escape", "escape", "escape", next(tabs):
                user.post_key(key)
            user.window.tick(0)
            modes.add(user.session.mode)
        controls = [each for each in user.window.canvas.controls if each.name not in SLOW]
        control = rng.choice([each for each in controls if each.name != "ctrl+q"])
        if control.keys and rng.random() < 0.6:
            user.post_key(rng.choice(control.keys))
        elif control.box:
            at = user.pixel(control.name, rng.random(), rng.random())
            user.post(pygame.MOUSEBUTTONDOWN, pos=at, button=1)
        if rng.random() < 0.3:
            user.post_key(rng.choice(TYPED))
        if rng.random() < 0.1:
            user.post(pygame.MOUSEMOTION, pos=user.window.input.pointer)
            user.post(pygame.MOUSEWHEEL, y=rng.randint(-9, 9))
        user.post(
            pygame.MOUSEBUTTONUP, pos=rng.choice([user.window.input.pointer, anywhere()]), button=1
        )
        for _ in range(2):
            user.post(pygame.MOUSEMOTION, pos=anywhere())
        user.window.tick(rng.choice([0, 0.02, 0.3, 5]))
        modes.add(user.session.mode)
        if "Board" in [each.name for each in user.window.canvas.controls]:
            at = user.pixel("Board", rng.random(), rng.random())
            if rng.random() < 0.2:
                user.post(pygame.MOUSEBUTTONDOWN, pos=at, button=1)
                user.post(pygame.MOUSEBUTTONUP, pos=at, button=1)
    assert user.window.open and modes == set(Mode)
