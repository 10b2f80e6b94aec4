"""The window and its event loop."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path

import pygame

from bayes import BayesError
from bayes.files import write_text
from wumpus.knowledge import Knowledge
from wumpus.viewer.painters.pixels import PIXELS, repaint
from wumpus.viewer.panels.places import BOTTOM_BAR
from wumpus.viewer.screen import draw_frame, picture_size
from wumpus.viewer.state.session import Mode, Saving, Session
from wumpus.viewer.ui import theme
from wumpus.viewer.ui.boxes import Box
from wumpus.viewer.ui.canvas import SCREEN, Canvas
from wumpus.viewer.ui.shapes import Shape
from wumpus.viewer.ui.theme import GAP, STRONG
from wumpus.viewer.window.display import open_display
from wumpus.viewer.window.explorer import ExplorerPages
from wumpus.viewer.window.input import InputState
from wumpus.world import Size, WumpusError

NOTICE_WIDTH = 760
FRAME_SECONDS = 1 / 60
WAITING_SECONDS = 1 / 15  # between frames in which only a spinner moves
IDLE_SECONDS = 1 / 40  # between looks at the event queue, while nothing moves
LONGEST_TICK = 0.1  # a stall, such as a resize, does not skip part of the game
GIL_SECONDS = 0.0005  # how long a background thread may keep a frame waiting
ACTION_EVENTS = (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL)


class Window:
    """Shows a session. A frame is drawn only when something may have changed."""

    def __init__(self, session: Session, size: Size | None = None) -> None:
        self.session, self.input = session, InputState()
        self.explorer, self.open = ExplorerPages(session.executor), True
        self._recording: Iterator[float | None] | None = None
        self._window = open_display(size)
        self._full_screen = False
        self.draw()

    @property
    def surface(self) -> pygame.Surface:
        return self._window.get_surface()

    @property
    def busy(self) -> bool:
        return self.session.busy or self.explorer.busy or self._recording is not None

    def run(self) -> None:
        """Until the user closes it."""
        sys.setswitchinterval(GIL_SECONDS)
        last = time.perf_counter()
        try:
            while self.open:
                now = time.perf_counter()
                pause = self.tick(min(now - last, LONGEST_TICK))
                last = now
                time.sleep(max(0, now + pause - time.perf_counter()))
            self._window.hide()
            while self._recording:  # a GIF that was asked for is not lost
                self._record()
        finally:
            self.close()

    def close(self) -> None:
        self.session.close()
        self.explorer.close()
        self._window.destroy()

    def tick(self, seconds: float) -> float:
        """Take the events, let time pass, and draw. Returns the seconds until the next tick."""
        events = pygame.event.get()
        stale = False
        for event in events:
            if stale and event.type in ACTION_EVENTS:  # the last may have changed the controls
                self.draw()
            with self._reporting():
                self._handle(event)
                self._carry_out(self.session.take_request())
            stale = True
        changed = self.session.update(seconds)
        opening, recording = self.explorer.busy, self._recording is not None
        with self._reporting():
            self._record()
            if notice := self.explorer.take_notice():
                self.session.notify(notice)
        if events or changed or opening or recording:
            self.draw(over=() if events else self.canvas.shapes)  # an event may bring a new surface
        if events or recording or self.session.timeline.moving:
            return FRAME_SECONDS
        return WAITING_SECONDS if self.busy else IDLE_SECONDS

    def draw(self, over: Sequence[Shape] = ()) -> None:
        """Show a new frame. Where it has the same shapes as it is drawn `over`, they stay."""
        session, surface = self.session, self.surface
        canvas = self.canvas = draw_frame(session, surface.size, PIXELS, self.input.pointer)
        canvas.shortcut("ctrl+q", self._quit)
        canvas.shortcut("f11", self._toggle_full_screen)
        if not session.dialog:
            canvas.shortcut("ctrl+p", partial(session.ask_for, Saving.PNG))
            if session.mode is not Mode.SANDBOX:
                canvas.shortcut("ctrl+g", partial(session.ask_for, Saving.GIF))
        self.input.decorate(canvas)
        if session.notice:
            _draw_notice(canvas, session.notice)
        repaint(surface, over, canvas.shapes)
        self._window.flip()

    def _handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self._quit()
        elif event.type == pygame.DROPFILE:
            self.session.open_file(Path(event.file))
        else:
            if hasattr(event, "pos"):  # on a dense screen, a point is several pixels
                density = self.surface.width / self._window.size[0]
                event.pos = event.pos[0] * density, event.pos[1] * density
            self.input.handle(event, self.canvas)

    def _carry_out(self, request: Saving | Knowledge | None) -> None:
        if isinstance(request, Knowledge):
            self.explorer.open(request)
        elif request:
            self._save(request, _unused_path(Path(request.value)))

    def _save(self, saving: Saving, path: Path) -> None:
        from wumpus.viewer.slides import slide_text  # these would delay the first frame
        from wumpus.viewer.window import pictures

        session = self.session
        if saving is Saving.GIF:
            if self._recording is None:
                frames = pictures.record_gif(session, path, picture_size(session, SCREEN))
                self._recording, self._gif_path = frames, path
                session.notify("Recording…")
            return
        if saving is Saving.PNG:
            pictures.save_png(draw_frame(session, self.surface.size, PIXELS), path)
        elif saving is Saving.SVG:
            write_text(path, slide_text(session, self.surface.size))
        else:
            session.save(saving, path)
        self._notify_saved(path)

    def _record(self) -> None:
        """Take a recording one frame further."""
        if recording := self._recording:
            self._recording = None  # and so it stays, if recording fails
            for share in recording:
                self._recording, notice = recording, self.session.notice
                self.session.notify(notice if share is None else f"Recording… {share:.0%}")
                return
            self._notify_saved(self._gif_path)

    def _notify_saved(self, path: Path) -> None:
        self.session.notify(f"Saved {path.name} in {path.parent}")

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Show in the window what goes wrong with a file or a setting."""
        try:
            yield
        except (WumpusError, BayesError, OSError) as error:
            self.session.notify(str(error))

    def _toggle_full_screen(self) -> None:
        self._full_screen = not self._full_screen
        if self._full_screen:
            self._window.set_fullscreen(desktop=True)
        else:
            self._window.set_windowed()

    def _quit(self) -> None:
        self.open = False


def _draw_notice(canvas: Canvas, notice: str) -> None:
    """A message that floats above the bottom bar."""
    most = min(NOTICE_WIDTH, canvas.bounds.width - 60)
    lines = canvas.lines(notice, STRONG, most)[:4]
    width = min(most, max(canvas.measure(line[:300], STRONG) for line in lines)) + 40
    height = len(lines) * STRONG.leading + 20
    bottom = canvas.bounds.bottom - BOTTOM_BAR - 3 * GAP
    box = Box(canvas.bounds.centre_x - width / 2, bottom - height, width, height)
    canvas.panel(box, theme.TEXT)
    canvas.paragraph(notice, box.grown(-36, -20), STRONG, theme.PANEL)


def _unused_path(name: Path) -> Path:
    """A file in the current folder that does not exist: the name with a number."""
    paths = (name.with_stem(f"{name.stem}-{number}").absolute() for number in count(1))
    return next(path for path in paths if not path.exists())
