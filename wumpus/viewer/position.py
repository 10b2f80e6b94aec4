"""What a host opens: a game or a sandbox, a step of it, and how it is shown."""

from copy import deepcopy
from dataclasses import dataclass, field

from wumpus.viewer.state.executor import Executor
from wumpus.viewer.state.sandbox import Sandbox
from wumpus.viewer.state.session import Mode, Session
from wumpus.viewer.state.setup import Setup
from wumpus.viewer.state.view import ViewOptions
from wumpus.world import Replay


@dataclass(frozen=True)
class ShownPosition:
    """Without a `step`, the game plays from its start. In Play, `replay` has the moves so far."""

    setup: Setup
    mode: Mode = Mode.WATCH
    view: ViewOptions = field(default_factory=ViewOptions)
    replay: Replay | None = None
    step: int | None = None
    sandbox: Sandbox | None = None

    @property
    def agents(self) -> list[str]:
        """Those that play."""
        setup = self.setup
        return [setup.rival, setup.agent] if self.mode is Mode.COMPARE else [setup.agent]

    def open(self, executor: Executor) -> Session:
        session = Session(self.setup, executor, self.mode, self.replay)
        self._show_in(session)
        return session

    def replace(self, session: Session) -> None:
        """Show it in a session that is open, whose workers keep what they know."""
        session.start(self.setup, self.replay, self.mode)
        self._show_in(session)

    def wait_for_step(self, session: Session) -> None:
        """Return once the step is on show. `InvalidSetting` if the game has no such step."""
        if self.step is not None:
            session.timeline.seek(self.step)

    def _show_in(self, session: Session) -> None:
        session.view, session.sandbox = deepcopy(self.view), self.sandbox or session.sandbox
        if self.step is not None or self.view.selected:
            session.timeline.head_for(self.step or 0)
