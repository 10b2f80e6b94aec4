"""PNG and GIF files of a session, which need no display."""

import math
from collections.abc import Generator, Iterator
from copy import copy, deepcopy
from pathlib import Path

import pygame
from PIL import Image
from pygame import Surface

from bayes.files import replacing
from wumpus.viewer.painters.pixels import PIXELS, paint, repaint
from wumpus.viewer.screen import draw_frame
from wumpus.viewer.state.background import BackgroundCache
from wumpus.viewer.state.playback import STEP_SECONDS, Playback
from wumpus.viewer.state.session import Session
from wumpus.viewer.ui.canvas import Canvas
from wumpus.viewer.ui.shapes import Shape
from wumpus.world import Size

FRAME_MILLISECONDS = 60
TIME_LAPSE_MILLISECONDS = 180  # where a frame skips whole steps, more frames are no smoother
LAST_FRAME_MILLISECONDS = 3500
LONGEST_GIF = 30  # seconds; a longer game is sped up to fit
MOST_PIXELS = 400_000_000  # in all frames together, which are held in memory


def save_png(canvas: Canvas, path: Path) -> None:
    with replacing(path) as draft:
        _image_of(canvas).save(draft, "PNG", compress_level=6)


def save_gif(session: Session, path: Path, size: Size) -> None:
    for share in record_gif(session, path, size):
        if share is None:
            session.executor.wait(0.002)


def record_gif(session: Session, path: Path, size: Size) -> Iterator[float | None]:
    """Save the whole game as a GIF, a little at a time, so that a window can go on meanwhile.

    Yields the share that is done after each frame, and None while it waits for background work.
    """
    clone = _copy_of(session)
    timeline = clone.timeline
    while not timeline.finished:
        for episode in timeline.episodes:
            episode.update(episode.last)
        yield None
    length = sum(STEP_SECONDS + timeline.pause_at(step) for step in range(timeline.last))
    affordable = MOST_PIXELS / (size[0] * size[1]) * FRAME_MILLISECONDS / 1000
    speed = timeline.playback.speed = max(1, math.ceil(length / min(LONGEST_GIF, affordable)))
    skips_steps = speed * FRAME_MILLISECONDS / 1000 > STEP_SECONDS
    milliseconds = TIME_LAPSE_MILLISECONDS if skips_steps else FRAME_MILLISECONDS

    samples = []
    for share in 1, 0.75, 0.5, 0.25, 0:
        timeline.playback.jump_to(round(share * timeline.last))
        samples.append(_image_of((yield from _finished_frame(clone, size))))
    film = Film(size, _palette_of(samples))

    timeline.playback.playing, shown = True, None
    while True:
        if timeline.playback.position != shown:
            shown = timeline.playback.position
            film.add((yield from _finished_frame(clone, size)))
            yield shown / max(1, timeline.last)
        film.durations[-1] += milliseconds
        if timeline.ended:
            break
        timeline.update(milliseconds / 1000)
    film.durations[-1] = LAST_FRAME_MILLISECONDS

    writing = session.executor.call(lambda: film.save(path))
    while not writing.done:
        yield None
    writing.result()


class Film:
    """A GIF's frames. Each is the one before it, with only what has changed painted again."""

    def __init__(self, size: Size, palette: Image.Image) -> None:
        self.durations: list[int] = []  # in milliseconds
        self._frames: list[Image.Image] = []
        self._surface, self._shapes, self._palette = Surface(size), list[Shape](), palette

    def add(self, canvas: Canvas) -> None:
        area = repaint(self._surface, self._shapes, canvas.shapes)
        changed = _copied(self._surface.subsurface(area))
        frame = changed.quantize(palette=self._palette, dither=Image.Dither.NONE)
        if self._frames:
            patch, frame = frame, self._frames[-1].copy()
            frame.paste(patch, area.topleft)
        self._shapes = canvas.shapes
        self._frames.append(frame)
        self.durations.append(0)

    def save(self, path: Path) -> None:
        first, *rest = self._frames
        with replacing(path) as draft:
            first.save(
                draft, "GIF", save_all=True, append_images=rest, duration=self.durations, loop=0
            )


def _copy_of(session: Session) -> Session:
    """A copy that shares the episodes, but has its own playback and view."""
    clone = copy(session)
    clone.timeline, clone.view = copy(session.timeline), deepcopy(session.view)
    clone.timeline.playback, clone.timeline.furthest, clone.dialog = Playback(), 0, None
    clone.timeline.sought = None
    clone.background, clone.last_analyses = BackgroundCache(session.executor), {}
    return clone


def _finished_frame(session: Session, size: Size) -> Generator[None, None, Canvas]:
    """Draw a frame, and draw it again once any background work for it is done."""
    canvas = draw_frame(session, size, PIXELS)
    workers = session.background, session.true_utilities
    while busy := [worker for worker in workers if worker.busy]:
        yield None
        for worker in busy:
            worker.update()
        if not all(worker.busy for worker in busy):
            canvas = draw_frame(session, size, PIXELS)
    return canvas


def _image_of(canvas: Canvas) -> Image.Image:
    paint(surface := Surface(canvas.size), canvas.shapes)
    return _copied(surface)


def _copied(surface: Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def _palette_of(samples: list[Image.Image]) -> Image.Image:
    """One palette for all frames, so that what stands still is stored once."""
    width, height = samples[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for number, sample in enumerate(samples):
        sheet.paste(sample, (0, number * height))
    return sheet.quantize(255, Image.Quantize.FASTOCTREE)
