"""The options of the commands that show a picture, and showing it where they say."""

import sys
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Group, Parameter, validators

from bayes.files import check_writable, write_text
from wumpus.cli.options import described
from wumpus.viewer.notation import parse_square, parse_window
from wumpus.world import InvalidSetting, Size, WumpusError

if TYPE_CHECKING:
    from wumpus.viewer.position import ShownPosition
    from wumpus.viewer.state.session import Session
    from wumpus.viewer.state.view import ViewOptions

DISPLAY = Group("The display")
SCREENSHOT_HELP = "Save a picture as this PNG or SVG file, without a window."
BROWSER_HELP = "Show it in your browser, and print its address."
PORT_HELP = "The port for --browser, on this computer only; by default, any free one."
EXPORT_HELP = "Write one HTML file, which works in any browser with nothing installed."
RUNTIME_HELP = "The address of a copy of Pyodide for that file; by default, its public one."
WINDOW_HELP = "Width x height in pixels, of the window or the picture: 640x400 to 7680x4320."
PORTS = Parameter(validator=validators.Number(gte=0, lte=65535))
PHASE_HELP = "With --wander, how much of the last step the wumpus or particles overlay shows."
OverlayName = Literal["risk", "pit", "wumpus", "logic", "network", "particles"]
PhaseName = Literal["before", "spread", "sharpen", "move", "weigh", "resample"]
ThemeName = Literal["dark", "light"]


@Parameter(name="*", group=DISPLAY, negative="")
@dataclass(frozen=True, kw_only=True)
class DisplayOptions:
    """Where the picture goes, and what it shows."""

    text: Annotated[bool, described("Use the terminal instead of a window.")] = False
    browser: Annotated[bool, described(BROWSER_HELP)] = False
    port: Annotated[int, described(PORT_HELP), PORTS] = 0
    export: Annotated[Path | None, described(EXPORT_HELP)] = None
    runtime: Annotated[str | None, described(RUNTIME_HELP)] = None
    screenshot: Annotated[Path | None, described(SCREENSHOT_HELP)] = None
    overlay: Annotated[OverlayName | None, described("What the unvisited squares show.")] = None
    phase: Annotated[PhaseName | None, described(PHASE_HELP)] = None
    particles: Annotated[int, described("How many particles, from 1 to 1,000.")] = 100
    why: Annotated[str | None, described("Explain the square X,Y.")] = None
    enlarge: Annotated[bool, described("Fill the window with the reasoning panel.")] = False
    board_only: Annotated[bool, described("Leave out the toolbars and panels.")] = False
    theme: Annotated[ThemeName, described("The window's colours.")] = "dark"
    window: Annotated[str | None, described(WINDOW_HELP)] = None
    force: Annotated[bool, described("Overwrite a file that exists.")] = False

    def pixels(self) -> Size | None:
        return None if self.window is None else parse_window(self.window)

    def check(self, record: Path | None = None) -> None:
        """Fail before any work if the options disagree, or a file could not be saved."""
        self.pixels()
        pictures = self.screenshot or record
        if self.text and pictures:
            raise InvalidSetting("--text makes no picture; choose one or the other")
        places = {"--text": self.text, "--browser": self.browser, "--export": self.export}
        places |= {"--screenshot" if self.screenshot else "--record": bool(pictures)}
        if len(chosen := [name for name in places if places[name]]) > 1:
            raise InvalidSetting(f"choose one of {chosen[0]} and {chosen[1]}")
        if self.runtime and not self.export:
            raise InvalidSetting("--runtime is for a page that --export writes")
        if self.window and (self.browser or self.export):
            raise InvalidSetting("a page takes the size of the browser; leave out --window")
        if self.port and not self.browser:
            raise InvalidSetting("--port is for --browser")
        files = [
            (self.screenshot, ".png", ".svg"),
            (self.export, ".html", ".htm"),
            (record, ".gif"),
        ]
        for path, *suffixes in files:
            if isinstance(path, Path):
                if path.suffix.lower() not in suffixes:
                    endings = " or ".join(map(str, suffixes))
                    raise InvalidSetting(f"{path}: the name must end in {endings}")
                check_writable(path, overwrite=self.force)

    def in_terminal(self, record: Path | None = None) -> bool:
        """Whether to use the terminal: because that is asked for, or there is no display."""
        if self.text or self.browser or self.export or self.screenshot or record:
            return self.text
        check_pygame()
        from wumpus.viewer.window.display import has_display

        if not has_display():
            print("There is no display, so this runs in the terminal.", file=sys.stderr)
            return True
        return False

    def view(
        self, size: Size, overlay: OverlayName = "risk", reveal: bool = False
    ) -> "ViewOptions":
        """The switches for a cave of this size, with the `overlay` to show if none is asked for."""
        from wumpus.viewer.state.analysis import PHASES, Overlay
        from wumpus.viewer.state.view import ViewOptions

        return ViewOptions(
            overlay=Overlay[(self.overlay or overlay).upper()],
            reveal=reveal,
            selected=parse_square(self.why, size),
            enlarged=self.enlarge,
            board_only=self.board_only,
            light=self.theme == "light",
            phase=PHASES[self.phase or "sharpen"],
            particles=self.particles,
        )

    def save_screenshot(self, session: "Session") -> None:
        from wumpus.viewer.screen import draw_when_ready, picture_size
        from wumpus.viewer.slides import SLIDE, slide_text

        if (path := self.screenshot) is None:
            return
        size = self.pixels() or picture_size(session, SLIDE)
        if path.suffix.lower() == ".svg":
            write_text(path, slide_text(session, size, wait=True))
        else:
            check_pygame()
            from wumpus.viewer.painters.pixels import PIXELS
            from wumpus.viewer.window.pictures import save_png

            save_png(draw_when_ready(session, size, PIXELS), path)
        print(f"Saved {path}")

    def show(self, position: "ShownPosition") -> None:
        """In a window or the browser, until the user ends it; or as an exported page."""
        from wumpus.viewer.state.executor import ThreadedExecutor

        if self.export:
            from wumpus.viewer.page.hosts import export

            write_text(self.export, export(position, self.runtime))
            print(f"Saved {self.export}")
        elif self.browser:
            self._serve(position)
        else:
            from wumpus.viewer.window.loop import Window

            with closing(position.open(ThreadedExecutor())) as session:
                position.wait_for_step(session)
                Window(session, self.pixels()).run()

    def _serve(self, position: "ShownPosition") -> None:
        from bayes.pages.server import PageServer
        from wumpus.viewer.page.hosts import ServedTabs

        page = ServedTabs(position)
        with closing(page), PageServer(page, self.port) as server:
            position.wait_for_step(page.state.session)
            print(server.url, flush=True)
            print("The cave is at that address. Press Ctrl+C to stop it.", file=sys.stderr)
            server.show()
            with suppress(KeyboardInterrupt):
                server.serve_forever()


USUAL_DISPLAY = DisplayOptions()


def check_pygame() -> None:
    """Refuse to go on with the `pygame` package, which installs over pygame-ce."""
    mend = "\n  pip uninstall -y pygame pygame-ce\n  pip install pygame-ce"
    try:
        import pygame
    except ImportError as error:
        raise WumpusError(f"cannot load pygame-ce ({error}). To mend it:{mend}") from None
    if not getattr(pygame, "IS_CE", False):
        raise WumpusError(f"the package pygame has overwritten pygame-ce. To mend it:{mend}")
