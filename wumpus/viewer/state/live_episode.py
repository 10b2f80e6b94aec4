"""One game, played in the background some way ahead of the step that is shown."""

from collections.abc import Sequence
from itertools import pairwise

from wumpus.agents import AgentDecision
from wumpus.runner.failures import Failure
from wumpus.runner.self_report import SelfReport
from wumpus.viewer.state.executor import Task
from wumpus.viewer.state.players import Player
from wumpus.viewer.state.snapshot import Snapshot, highlights
from wumpus.viewer.state.solver import BackgroundSolver
from wumpus.world.rules import DEATHS

LOOKAHEAD = 1000  # steps


class LiveEpisode:
    """The snapshots of a game so far, and the player who adds to them; None is the user."""

    def __init__(
        self, past: Sequence[Snapshot], player: Player | None, solver: BackgroundSolver
    ) -> None:
        self.snapshots, self.player, self._solver = list(past), player, solver
        self.highlights = [each for pair in pairwise(past) for each in highlights(*pair)]
        self.failure: Failure | None = None
        self.finished = player is None  # no more snapshots will come
        self.held = False  # none are wanted, although the game may go on
        self._playing: Task[Snapshot] | None = None
        self._began = 0  # the step from which that task plays
        self.update(self.last)

    @property
    def name(self) -> str:
        return self.player.name if self.player else "you"

    @property
    def last(self) -> int:
        return len(self.snapshots) - 1

    @property
    def busy(self) -> bool:
        """Whether it is being played, or has yet to be played far enough."""
        return self._playing is not None or self._behind

    @property
    def _behind(self) -> bool:
        return not (self.finished or self.held) and self.last < self._shown + LOOKAHEAD // 2

    def at(self, step: int) -> Snapshot:
        """The snapshot after so many steps; the last, if the game is shorter."""
        return self.snapshots[min(step, self.last)]

    def decision_at(self, step: int) -> AgentDecision | None:
        """The decision that the next action carries out, valued from this step on."""
        return self.snapshots[step + 1].underway if step < self.last else None

    def report_at(self, step: int) -> SelfReport | None:
        """What a user's agent says of this step; after a death, of the step before."""
        if step < self.last or self.at(step).game.outcome in DEATHS:
            return self.at(step + 1).report
        return None

    @property
    def offers_beliefs(self) -> bool:
        return bool((report := self.snapshots[-1].report) and report.pits is not None)

    def new_decision(self, step: int) -> AgentDecision | None:
        """The decision taken at this step, if any."""
        following = self.at(step + 1).decision
        return None if following is self.at(step).decision else following

    def add(self, snapshot: Snapshot) -> None:
        self.highlights += highlights(self.snapshots[-1], snapshot)
        self.snapshots.append(snapshot)

    def update(self, step: int) -> None:
        """Keep the player ahead of this step."""
        self._shown = step
        if self.player and self._behind and not self._playing:
            self._began = self.last
            self._playing = self.player.play(step + LOOKAHEAD - self.last, self._solver)
        if task := self._playing:
            done = task.done  # read first, since more may come meanwhile
            for snapshot in task.take():
                self.add(snapshot)
            if done:
                self._playing, self.failure = None, Failure.of(task.error) if task.error else None
                over = self.snapshots[-1].game.over
                self.finished = over or bool(task.error) or self.last == self._began

    def hold_at(self, step: int) -> None:
        """Play no further, and forget whatever has been played beyond this step."""
        if self.last > step:
            self.stop()
            del self.snapshots[step + 1 :]
            self.finished, self.failure = False, None
        self.held = True

    def stop(self) -> None:
        if self._playing:
            self._playing.finish()
        self._playing, self.finished = None, True
        if self.player:
            self.player.stop()
