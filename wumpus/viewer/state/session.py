"""Everything that the window shows, and the commands that change it."""

from dataclasses import replace
from enum import Enum
from pathlib import Path

from wumpus.knowledge import Knowledge
from wumpus.viewer.state.analysis import LOGICAL_AGENTS, Overlay, PositionAnalysis, analyse
from wumpus.viewer.state.background import BackgroundCache
from wumpus.viewer.state.executor import Executor
from wumpus.viewer.state.form import SetupForm
from wumpus.viewer.state.live_episode import LiveEpisode
from wumpus.viewer.state.sandbox import Sandbox, Tool
from wumpus.viewer.state.setup import Setup
from wumpus.viewer.state.solver import BackgroundSolver
from wumpus.viewer.state.timeline import Timeline
from wumpus.viewer.state.true_utilities import TrueUtilities
from wumpus.viewer.state.view import Camera, ViewOptions
from wumpus.world import Cave, Replay, Square, load_map, load_replay, save_map, save_replay

NOTICE_SECONDS = 6
OPENABLE = (".json", ".txt")  # replays and maps


class Mode(Enum):
    """The window's tabs."""

    WATCH = "Watch"
    PLAY = "Play"
    COMPARE = "Side by side"
    SANDBOX = "Sandbox"


class Dialog(Enum):
    """The dialogs that open over the window."""

    SETUP = "Setup"
    FILES = "Files"
    HELP = "Help"


class Saving(Enum):
    """What can be saved, with the name of its file."""

    REPLAY = "replay.json"
    MAP = "cave.txt"
    PNG = "wumpus.png"
    SVG = "wumpus.svg"
    GIF = "wumpus.gif"


class Session:
    """The state of one window or page: its host.

    Only the host knows where files go and how the explorer opens. So a command leaves a `request`,
    which the host carries out: to save something, or to explore a position's pit network.
    """

    def __init__(
        self,
        setup: Setup,
        executor: Executor,
        mode: Mode = Mode.WATCH,
        replay: Replay | None = None,
    ) -> None:
        self.mode, self.view, self.executor = mode, ViewOptions(), executor
        self.background, self.true_utilities = BackgroundCache(executor), TrueUtilities(executor)
        self.timeline = Timeline(setup, BackgroundSolver(executor))
        self.sandbox = Sandbox(setup.believed_rules, self.timeline.cave.size)
        self.tool = Tool.ASK
        self.given_agents = setup.agent, setup.rival  # stay on offer, if they are files
        self.dialog: Dialog | None = None
        self.form = SetupForm(setup)
        self.in_browser = False  # where the browser opens and saves files
        self.files: list[Path] = []  # those on offer in the dialog
        self.notice, self._notice_left = "", 0.0
        self.request: Saving | Knowledge | None = None
        self.last_analyses: dict[int, PositionAnalysis] = {}
        self.magnification = -1, 1.0  # a step, and how far its reasoning was last enlarged
        self._start_players(replay)

    @property
    def setup(self) -> Setup:
        return self.timeline.setup

    @property
    def cave(self) -> Cave:
        """The sandbox's map, or the game's cave."""
        return self.sandbox.cave() if self.mode is Mode.SANDBOX else self.timeline.cave

    @property
    def boards(self) -> int:
        return 1 if self.mode is Mode.SANDBOX else len(self.timeline.episodes)

    @property
    def busy(self) -> bool:
        """Whether anything is being computed in the background."""
        playing = any(episode.busy for episode in self.timeline.episodes)
        return playing or self.background.busy or self.true_utilities.busy

    @property
    def hints_hidden(self) -> bool:
        """Whether the user is playing without hints."""
        return self.mode is Mode.PLAY and not self.view.hints and not self.timeline.over

    @property
    def wanders(self) -> bool:
        """Whether the wumpus on show moves. The sandbox has no time."""
        return self.mode is not Mode.SANDBOX and self.setup.rules.wander > 0

    @property
    def overlays(self) -> list[Overlay]:
        """Those on offer."""
        return [each for each in Overlay if self.wanders or each is not Overlay.PARTICLES]

    @property
    def overlay(self) -> Overlay:
        """The chosen one or, if that is not on offer, the nearest to it."""
        return self.view.overlay if self.view.overlay in self.overlays else Overlay.WUMPUS

    def overlay_of(self, episode: LiveEpisode) -> Overlay:
        """Side by side, a logical agent's board shows only what that agent goes by.

        An agent's own beliefs are of pits, so they take the place of the risk.
        """
        if self.view.overlay is Overlay.RISK and episode.offers_beliefs:
            return Overlay.PIT
        logical = self.mode is Mode.COMPARE and episode.name in LOGICAL_AGENTS
        return Overlay.LOGIC if logical else self.overlay

    def update(self, seconds: float) -> bool:
        """Let time pass, and return whether the picture may have changed."""
        playback, was_busy = self.timeline.playback, self.busy
        before = playback.position, playback.playing
        self.background.update()
        self.true_utilities.update()
        self.timeline.update(seconds)
        changed = was_busy or before != (playback.position, playback.playing)
        self._notice_left -= seconds
        if self.notice and self._notice_left <= 0:
            self.notice, changed = "", True
        return changed

    def analysis(self, knowledge: Knowledge, pane: int = -1) -> PositionAnalysis | None:
        """A position's analysis or, while that is being computed, the one last shown."""
        if analysis := self.background.get(analyse, knowledge):
            self.last_analyses[pane] = analysis
        return self.last_analyses.get(pane)

    def notify(self, notice: str) -> None:
        self.notice, self._notice_left = notice, NOTICE_SECONDS

    def open_dialog(self, dialog: Dialog | None) -> None:
        self.dialog, self.form, self.view.page = dialog, SetupForm(self.setup), 0
        self.timeline.playback.playing = False
        if dialog is Dialog.FILES and not self.in_browser:
            self.files = sorted(f for f in Path().iterdir() if f.suffix.lower() in OPENABLE)

    def ask_for(self, saving: Saving) -> None:
        self.request, self.dialog = saving, None

    def take_request(self) -> Saving | Knowledge | None:
        request, self.request = self.request, None
        return request

    def switch_to(self, mode: Mode) -> None:
        """Change tab. Between watching and playing, control passes at the current step."""
        if mode is self.mode:
            return
        self.mode, timeline = mode, self.timeline
        self._reset_view()
        if mode is Mode.SANDBOX:
            timeline.playback.playing = False
        elif mode is Mode.PLAY:
            timeline.take_over()
        elif mode is Mode.COMPARE:
            self.start(self.setup)
        elif timeline.user_plays:
            timeline.hand_back()
        else:
            timeline.keep_agent()

    def start(self, setup: Setup, replay: Replay | None = None, mode: Mode | None = None) -> None:
        """Start a game from its first step; by default in the tab that is open."""
        timeline = Timeline(setup, self.timeline.solver)
        timeline.playback.speed = self.timeline.playback.speed
        self._stop_game()
        if setup.policies != self.setup.policies:
            self.true_utilities.stop()
        self.timeline, self.dialog = timeline, None
        self.mode = mode or (Mode.WATCH if self.mode is Mode.SANDBOX else self.mode)
        self._reset_view()
        self._start_players(replay)

    def new_cave(self) -> None:
        self.start(self.setup.next_cave(self.view.skip_breezy))

    def flip_skip_breezy(self) -> None:
        self.view.flip("skip_breezy")
        if not self.dialog:
            self.notify(f"New caves {'never' if self.view.skip_breezy else 'may'} start breezy.")

    def apply_form(self) -> None:
        setup = self.form.result()
        if self.mode is Mode.SANDBOX:
            sandbox = replace(self.sandbox, rules=setup.believed_rules)
            self.start(setup, mode=Mode.SANDBOX)
            self.sandbox = sandbox.resized(self.timeline.cave.size)
        else:
            self.start(setup)

    def open_file(self, path: Path) -> None:
        """A replay, a map, or a named cave."""
        if path.suffix.lower() == ".json":
            replay = load_replay(path)
            self.start(self.setup.of_replay(replay, path.name), replay, Mode.WATCH)
        elif self.mode is Mode.SANDBOX:
            self.set_sandbox(self.sandbox.with_map(load_map(path)))
        else:
            self.start(self.setup.on_map(load_map(path), path.name))

    def save(self, saving: Saving, path: Path) -> None:
        """Write the replay or the map."""
        if saving is Saving.REPLAY:
            save_replay(self.timeline.to_replay(), path)
        else:
            save_map(self.cave, path)

    def ask_why(self, square: Square, pane: int = -1) -> None:
        """Select a square and pause, for its explanation. A second click deselects it."""
        again = (square, pane) == (self.view.selected, self.view.pane)
        if self.hints_hidden:
            self.notify("Switch the hints on to ask why.")
        elif again:
            self.view.select(None)
        else:
            self.view.select(square, pane)
            self.timeline.playback.playing = False

    def ask_how(self, option: str, pane: int = -1) -> None:
        """Select an option and pause, to see how its expected utility adds up."""
        self.view.select(None, pane)
        self.view.option, self.timeline.playback.playing = option, False

    def explore(self) -> None:
        """Open the pit network of the position on show; side by side, of the selected board."""
        timeline = self.timeline
        timeline.playback.playing = False
        in_game = timeline.episodes[self.view.pane].at(timeline.playback.step)
        self.request = (self.sandbox if self.mode is Mode.SANDBOX else in_game).knowledge

    def take_tool(self, tool: Tool) -> None:
        self.tool = tool

    def use_tool(self, square: Square) -> None:
        self.view.select(square)
        self.sandbox = self.sandbox.edited(self.tool, square)

    def set_sandbox(self, sandbox: Sandbox) -> None:
        if sandbox.size != self.sandbox.size:
            self._reset_view()
        self.sandbox, self.dialog = sandbox, None

    def play_sandbox(self) -> None:
        setup = replace(self.setup, rules=self.sandbox.rules, assumed_prior=None)
        self.start(setup.on_map(self.sandbox.cave(), "sandbox"))

    def close(self) -> None:
        """Stop all work in the background."""
        self._stop_game()
        self.timeline.solver.stop()
        self.true_utilities.stop()

    def _stop_game(self) -> None:
        """Stop the work that would be of no use in another cave."""
        self.timeline.stop()
        self.background.cancel()

    def _start_players(self, replay: Replay | None) -> None:
        if self.mode is Mode.PLAY:
            self.timeline.take_over()
            for action in replay.actions if replay else ():
                self.timeline.act(action)
        elif replay:
            self.timeline.replay(replay)
        elif self.mode is Mode.COMPARE:
            self.timeline.start_agents(self.setup.rival, self.setup.agent)
        else:
            self.timeline.start_agents(self.setup.agent)
        self.timeline.playback.playing = self.mode in (Mode.WATCH, Mode.COMPARE)

    def _reset_view(self) -> None:
        self.view.camera = Camera()
        self.view.select(None)
        self.last_analyses = {}
