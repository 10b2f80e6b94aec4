"""How a position is shown: the switches, the camera and the selection."""

from dataclasses import dataclass, field

from wumpus.viewer.state.analysis import Overlay, Phase
from wumpus.world import InvalidSetting, Square

PARTICLE_COUNTS = (5, 10, 20, 50, 100, 200, 500, 1000)  # on the slider


@dataclass
class Camera:
    """The zoom and the pan. With None, a small cave is shown whole and a large one is followed."""

    cell: float | None = None  # the side of a square, in units
    centre: tuple[float, float] | None = None  # in the cave's coordinates


@dataclass
class ViewOptions:
    """The window's switches, camera and selection. None of it changes the current game."""

    overlay: Overlay = Overlay.RISK
    reveal: bool = False
    hints: bool = True
    grading: bool = False
    skip_breezy: bool = True  # whether a new cave must have no breeze at the start
    camera: Camera = field(default_factory=Camera)
    selected: Square | None = None
    pane: int = -1  # the board on which the square is selected
    option: str = ""  # the label of the option whose utility is explained, in place of a square
    page: int = 0
    enlarged: bool = False  # whether the reasoning fills the window
    board_only: bool = False  # whether the bars and panels are left out
    light: bool = False
    phase: Phase = Phase.FINISHED  # of the last step, where the wumpus wanders
    particles: int = 100

    def __post_init__(self) -> None:
        most = PARTICLE_COUNTS[-1]
        if not 1 <= self.particles <= most:
            raise InvalidSetting(f"there are from 1 to {most:,} particles, not {self.particles:,}")

    def show_phase(self, phase: Phase) -> None:
        self.phase = phase

    def choose(self, overlay: Overlay) -> None:
        self.overlay, self.page = overlay, 0

    def flip(self, switch: str) -> None:
        setattr(self, switch, not getattr(self, switch))

    def select(self, square: Square | None, pane: int = -1) -> None:
        self.selected, self.option, self.pane, self.page = square, "", pane, 0

    def flip_enlarged(self) -> None:
        self.enlarged, self.page = not self.enlarged, 0

    def turn_to(self, page: int) -> None:
        self.page = page
