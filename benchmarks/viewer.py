"""Frame times, CPU while paused, and the waits for the first frame and for saved pictures.

Frames go through the real loop. Where there is no display, SDL's dummy driver stands in, and the
times leave out the copy to the screen.
"""

import os
import statistics
import subprocess
import sys
import threading
import time
from dataclasses import replace
from tempfile import TemporaryDirectory

from wumpus.agents import AGENTS
from wumpus.runner.episode import run_episode
from wumpus.viewer.state.executor import ThreadedExecutor
from wumpus.viewer.state.session import Mode, Session
from wumpus.viewer.state.setup import Setup
from wumpus.viewer.window.display import has_display
from wumpus.viewer.window.loop import FRAME_SECONDS, GIL_SECONDS, Window
from wumpus.world import RULES, load_map

import pygame  # isort: skip  (after wumpus.viewer, which silences its greeting)

FULL_HD, FOUR_K = (1920, 1080), (3840, 2160)
FRAMES = 300
FIRST_FRAME = """
from wumpus.cli import main
from wumpus.viewer.window.loop import Window
Window.run = lambda window: (print(flush=True), window.close())  # the first frame is up by now
main(["play", "--window", "1920x1080"])
"""
PICTURES = (
    "--screenshot a.png",
    "--agent logical --step 0 --board-only --screenshot a.svg",
    "--agent logical --step 0 --screenshot a.svg",  # which shows the true utilities
    "--size 30x30 --pit-prior 0.05 --seed 14 --step 0 --screenshot a.png",
    "--export a.html",
    "--record a.gif",
)

SMALL = Setup().on_map(load_map("gamble"), "gamble")


def long_game(size):
    """The first cave of this size in which `safest` lasts 400 steps."""
    setup = Setup(replace(RULES["aima"], pit_prior=0.05), size, agent="safest")
    while True:
        setup = setup.next_cave(skip_breezy=True)
        steps = run_episode(setup.start(), AGENTS["safest"](setup.briefing(size)))
        if any(game.steps == 400 and not game.over for _, game in steps):
            return setup


def spin(stop):
    while not stop.is_set():
        pass


def settle(window):
    while window.session.busy:
        time.sleep(0.05)
        window.tick(0)


def frame_times(
    setup, mode=Mode.WATCH, pixels=FULL_HD, start=0, keys=(), rival_work=None, at_once=False
):
    """Milliseconds for each frame drawn while a game plays."""
    session = Session(setup, ThreadedExecutor(), mode)
    session.timeline.seek(start)
    window, times = Window(session, pixels), []
    if not at_once:
        settle(window)
    for key in keys:
        pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key))
    if at_once:
        session.ask_how("Go to (2, 1)")  # whose details hold its true utility
    stop = threading.Event()
    if rival_work:
        session.executor.call(lambda: rival_work(stop))
    while len(times) < FRAMES:
        if not session.timeline.playback.playing:
            session.timeline.toggle()
        shown, began = window.canvas, time.perf_counter()
        window.tick(FRAME_SECONDS)
        if window.canvas is not shown:
            times.append(1000 * (time.perf_counter() - began))
    stop.set()
    window.close()
    return times


def cpu_while_paused(seconds=3):
    session = Session(SMALL, ThreadedExecutor())
    session.timeline.seek(1)
    window = Window(session, FULL_HD)
    settle(window)
    threading.Timer(seconds, pygame.event.post, [pygame.Event(pygame.QUIT)]).start()
    began = time.process_time()
    window.run()
    return (time.process_time() - began) / seconds


def first_frame():
    """Seconds from starting Python to the first frame."""
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", FIRST_FRAME], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        return time.perf_counter() - began


def saving_time(options):
    """Seconds for `wumpus play` with these options, from start to exit."""
    with TemporaryDirectory() as folder:
        command, began = [sys.executable, "-m", "wumpus", "play", *options.split()], time.time()
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return time.time() - began


def main():
    if not has_display():
        os.environ["SDL_VIDEODRIVER"] = "dummy"
        pygame.display.quit()
    pygame.display.init()
    sys.setswitchinterval(GIL_SECONDS)
    large = long_game((50, 50))
    print(f"Video driver: {pygame.display.get_driver()}\n")
    print(
        "| frames while playing | median, ms | 95%, ms | slowest, ms |\n| --- | --: | --: | --: |"
    )
    for name, options in {
        "4x4, 1080p": {"setup": SMALL},
        "4x4 side by side, 1080p": {"setup": SMALL, "mode": Mode.COMPARE},
        "50x50 following the explorer, 1080p": {"setup": large, "start": 300},
        "50x50 whole, 1080p": {"setup": large, "start": 300, "keys": (pygame.K_0,)},
        "50x50 whole, as a network, 1080p": {
            "setup": large,
            "start": 300,
            "keys": (pygame.K_0, pygame.K_5),
        },
        "200x200 following the explorer, 1080p": {"setup": long_game((200, 200))},
        "4x4 while Python thinks flat out, 1080p": {"setup": SMALL, "rival_work": spin},
        "4x4 while `planner`'s true utilities are found, 1080p": {
            "setup": replace(SMALL, agent="planner"),
            "at_once": True,
        },
        "4x4, 2160p": {"setup": SMALL, "pixels": FOUR_K},
    }.items():
        times = frame_times(**options)
        median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"| {name} | {median:.1f} | {high:.1f} | {max(times):.0f} |")
    print("\n| the window | figure |\n| --- | --: |")
    print(f"| CPU while paused, of one core | {cpu_while_paused():.2%} |")
    wait = statistics.median(first_frame() for _ in range(5))
    print(f"| launch to first frame, median of 5 | {wait:.2f} s |")
    for options in PICTURES:
        print(f"| `wumpus play {options}` | {saving_time(options):.2f} s |")


if __name__ == "__main__":
    main()
