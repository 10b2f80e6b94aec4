"""One or two episodes in the same cave, and the step of them that is shown."""

import math
from itertools import pairwise

from wumpus.agents import AgentDecision, Kind
from wumpus.viewer.state.live_episode import LiveEpisode
from wumpus.viewer.state.playback import Playback
from wumpus.viewer.state.players import AgentPlayer, ReplayPlayer
from wumpus.viewer.state.setup import Setup
from wumpus.viewer.state.snapshot import Highlight, Snapshot, is_gamble
from wumpus.viewer.state.solver import BackgroundSolver, UserMove
from wumpus.world import Action, InvalidSetting, Replay

# Seconds to pause on a step, by how much there is to read.
SHORT_PAUSE, FIRST_PAUSE, LONG_PAUSE = 0.45, 1.2, 2.6


class Timeline:
    """Episodes that are played back together: any rival's first, and the agent's last."""

    def __init__(self, setup: Setup, solver: BackgroundSolver) -> None:
        self.setup, self.solver = setup, solver
        self.first = Snapshot.first(setup.start(), setup.believed_rules)
        self.cave = self.first.game.cave
        self.episodes: list[LiveEpisode] = []
        self.playback = Playback()
        self.furthest = 0  # the furthest step that has been shown
        self.sought: int | None = None  # a step to go to, once it has been played
        self._agreed = 0  # steps on which two episodes are known to agree

    def start_agents(self, *agents: str) -> None:
        """Let these agents play from the start."""
        past = [self.first]
        self._replace([self._episode(agent, past) for agent in agents])

    def replay(self, replay: Replay) -> None:
        player = ReplayPlayer(replay, self.setup.briefing(replay.cave.size), self.first)
        self._replace([LiveEpisode([self.first], player, self.solver)])

    def take_over(self) -> None:
        """Give the user control at the current step."""
        self._continue_with(None)
        self.playback.playing = False

    def hand_back(self) -> None:
        """Let the agent go on from the current step."""
        self._continue_with(self.setup.agent)
        self.playback.playing = True

    def keep_agent(self) -> None:
        """Drop the rival, if there is one."""
        for rival in self.episodes[:-1]:
            rival.stop()
        self.episodes = self.episodes[-1:]
        self.playback.jump_to(min(self.playback.step, self.episode.last))

    def act(self, action: Action) -> None:
        """The user's move. Made at an earlier step, it replaces all that followed."""
        step = self.playback.target
        if not self.episode.at(step).game.over:
            if step < self.episode.last:
                self.playback.jump_to(step)
                self.take_over()
            self.episode.add(self.episode.at(step).after(action, by_user=True))
            self.playback.move_to(step + 1)

    def stop(self) -> None:
        for episode in self.episodes:
            episode.stop()

    @property
    def episode(self) -> LiveEpisode:
        return self.episodes[-1]

    @property
    def user_plays(self) -> bool:
        return self.episode.player is None

    @property
    def over(self) -> bool:
        return self.episode.at(self.playback.step).game.over

    @property
    def last(self) -> int:
        """The furthest step that can be shown yet, with the decisions taken there."""
        unfinished = [max(0, episode.last - 1) for episode in self.episodes if not episode.finished]
        reach = min(unfinished) if unfinished else max(episode.last for episode in self.episodes)
        return max(reach, self.playback.target)

    @property
    def finished(self) -> bool:
        return all(episode.finished for episode in self.episodes)

    @property
    def ended(self) -> bool:
        return self.playback.position >= self.last and self.finished

    @property
    def moving(self) -> bool:
        """Whether playback is advancing: it is neither paused nor waiting for a move."""
        playback = self.playback
        advancing = playback.playing and playback.target < self.last
        return advancing or playback.position != playback.target

    @property
    def divergence(self) -> int | None:
        """The first step from which two agents act differently."""
        one, other = self.episodes[0], self.episodes[-1]
        while one is not other and self._agreed < min(one.last, other.last):
            if one.snapshots[self._agreed + 1].action != other.snapshots[self._agreed + 1].action:
                return self._agreed
            self._agreed += 1
        return None

    def is_late(self, step: int) -> bool:
        """Whether half of the actions that the rules allow are used up.

        Exact values are of belief states, which do not count actions. Past this point the limit
        could cut short the play that they assume.
        """
        return step > self.setup.rules.action_limit(self.cave.size) / 2

    def user_moves(self, until: int) -> tuple[UserMove, ...]:
        pairs = pairwise(self.episode.snapshots[: until + 1])
        return tuple(
            UserMove(after.game.steps, before.knowledge, after.action)
            for before, after in pairs
            if after.by_user and after.action is not None
        )

    def to_replay(self) -> Replay:
        """The agent's game, or the user's, as far as it has been played."""
        snapshots, player = self.episode.snapshots[1:], self.episode.player
        actions = tuple(snapshot.action for snapshot in snapshots if snapshot.action is not None)
        name = player.replay.agent if isinstance(player, ReplayPlayer) else self.episode.name
        if self.setup.assumed_prior is not None:  # its reasons cannot be had from the rules alone
            name += f", assuming {self.setup.assumed_prior:g}"
        agent = "you" if any(snapshot.by_user for snapshot in snapshots) else name
        return Replay(self.cave, self.setup.rules, self.setup.seed, agent, actions)

    def toggle(self) -> None:
        """Play or pause; at the end, play again."""
        if self.ended:
            self.playback.jump_to(0)
        self.playback.playing = not self.playback.playing

    def seek(self, step: int | None) -> None:
        """Wait for a step and go there: by default the key step, or else the last."""
        self.sought = None
        while not self._played_past(math.inf if step is None else step):
            if step is None and self._key_step() is not None:
                break
            self._play_on()
        end = max(episode.last for episode in self.episodes)
        if step is None:
            step = end if (key := self._key_step()) is None else key
        elif not 0 <= step <= end:
            raise InvalidSetting(f"there is no step {step}: the game has steps 0 to {end}")
        self.playback.jump_to(step)
        self.furthest = step

    def hold(self, ahead: int) -> None:
        """Have just so many steps played after the current one, however fast the agents are."""
        last = self.playback.step + ahead + 1  # a step's decision comes with the next snapshot
        while not self._played_past(last):
            self._play_on()
        for episode in self.episodes:
            episode.hold_at(last)
        self._agreed, self.sought = 0, None

    def head_for(self, step: int) -> None:
        """Go to a step as soon as it has been played, or to the end of a shorter game."""
        self.sought, self.playback.playing = step, False
        self.update(0)

    def step(self, direction: int) -> None:
        """Go a step on or back. One that an agent has yet to decide is shown as soon as it has."""
        wanted = max((self.sought or self.playback.target) + direction, 0)
        is_coming = wanted > self.last and not (self.finished or self.user_plays)
        self.sought = wanted if is_coming else None
        self.playback.move_to(min(wanted, self.last))

    def update(self, seconds: float) -> None:
        for episode in self.episodes:
            episode.update(self.sought or self.playback.target)
        if self.sought is not None and (self.finished or self.last >= self.sought):
            self.playback.jump_to(min(self.sought, self.last))
            self.sought = None
        self.playback.advance(seconds, self.last, self.pause_at)
        self.furthest = max(self.furthest, self.playback.step)
        if self.ended:
            self.playback.playing = False

    def pause_at(self, step: int) -> float:
        """Pause where something is decided, and longer where the choice is hard."""
        decisions = [found for each in self.episodes if (found := each.new_decision(step))]
        if step == self.divergence or any(map(_is_hard, decisions)):
            return LONG_PAUSE
        return FIRST_PAUSE if step == 0 else SHORT_PAUSE if decisions else 0

    def _played_past(self, step: float) -> bool:
        return all(each.finished or each.last > step for each in self.episodes)

    def _play_on(self) -> None:
        for episode in self.episodes:
            episode.update(episode.last)
        self.solver.executor.wait(0.002)

    def _key_step(self) -> int | None:
        """The step that a screenshot shows: where two agents diverge, or one first takes a risk."""
        gambles = (step for step, event in self.episode.highlights if event is Highlight.GAMBLE)
        return self.divergence if len(self.episodes) > 1 else next(gambles, None)

    def _episode(self, agent: str | None, past: list[Snapshot]) -> LiveEpisode:
        player = AgentPlayer(agent, self.setup, past) if agent else None
        return LiveEpisode(past, player, self.solver)

    def _continue_with(self, agent: str | None) -> None:
        """Cut the game at the current step, and give it to an agent, or with None to the user."""
        step = min(self.playback.step, self.episode.last) if self.episodes else 0
        past = self.episode.snapshots[: step + 1] if self.episodes else [self.first]
        self.playback.position = self.playback.target = self.furthest = step
        self._replace([self._episode(agent, past)])

    def _replace(self, episodes: list[LiveEpisode]) -> None:
        self.stop()
        self.episodes, self._agreed, self.sought = episodes, 0, None


def _is_hard(decision: AgentDecision) -> bool:
    chosen = decision.chosen
    gives_up = chosen.kind is Kind.LEAVE and not decision.knowledge.has_gold
    return is_gamble(decision) or chosen.kind is Kind.SHOOT or gives_up
