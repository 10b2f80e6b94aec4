"""The game as a Gymnasium environment: `gymnasium.make("wumpus.gym:Wumpus-v0")`."""

from collections.abc import Callable
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from wumpus.knowledge import Knowledge, believe
from wumpus.viewer.text import position
from wumpus.world import (
    Action,
    Game,
    IllegalAction,
    InvalidSetting,
    Outcome,
    Rules,
    Size,
    Square,
    grid_of,
    load_map,
    random_cave,
    rules_named,
)
from wumpus.world.game import PERCEPTS
from wumpus.world.grid import check_size
from wumpus.world.rules import DEATHS

if TYPE_CHECKING:
    from wumpus.viewer.window.single_board import PositionWindow

ACTIONS = {int(action): action for action in Action}
OBSERVATIONS = {percept: np.array(percept, dtype=np.int8) for percept in PERCEPTS.values()}


class WumpusEnv(gymnasium.Env[Any, Any]):
    """A thin wrapper over `Game.step`. The reward is the change in score."""

    metadata = {"render_modes": ["human", "rgb_array", "ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        rules: str | Rules = "aima",
        size: Size | None = None,
        map: str | PathLike[str] | None = None,
        beliefs: bool = False,
        render_mode: str | None = None,
        **changes: Any,
    ) -> None:
        """`changes` replace fields of the rules, as in `pit_prior=0.1` or `noise=0.05`."""
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InvalidSetting(
                f"the render mode is human, rgb_array or ansi, not {render_mode!r}"
            )
        self.rules = replace(rules_named(rules) if isinstance(rules, str) else rules, **changes)
        self.render_mode = render_mode
        self._cave = None if map is None else load_map(map)
        self._size = self._cave.size if self._cave else size or self.rules.default_size
        if self._size is not None:
            check_size(self._size)
        self._belief_size = self._largest_size() if beliefs else None
        self._spec: EnvSpec | None = None
        self._game: Game | None = None
        self._known: Knowledge | None = None  # followed only where it is shown or observed
        self._window: PositionWindow | None = None
        self.action_space = spaces.Discrete(len(Action))
        self.observation_space = (
            _belief_space(self._belief_size) if self._belief_size else spaces.MultiBinary(5)
        )

    @property
    def spec(self) -> EnvSpec | None:
        """What `make` built, with the rules' limit on actions as its `max_episode_steps`.

        The limit grows with the cave, so one number in `register` would cut large games short.
        """
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        limit = self.rules.action_limit(self._largest_size())
        self._spec = spec and replace(spec, max_episode_steps=limit)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Start a game. `seed=N` gives the cave of `wumpus play --seed N`."""
        super().reset(seed=seed)
        if seed is None:
            seed = int(self.np_random.random() * 2**53)
        cave = self._cave or random_cave(self.rules, seed, self._size)
        self._game = game = Game.start(cave, self.rules, seed)
        observation = OBSERVATIONS[game.percept].copy()
        if self._belief_size or self.render_mode:
            told = self.rules.told_size(cave.size)
            self._known = Knowledge.start(self.rules, told, game.percept)
            observation = self._shown(observation, self._known)
        return observation, {"seed": seed}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Death and climbing out terminate a game; the rules' limit truncates it."""
        before, move = self._game, ACTIONS.get(int(action))
        if before is None:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        if move is None:
            raise IllegalAction(f"an action is a number from 0 to 5, not {action!r}")
        self._game = game = before.step(move)
        outcome, reward = game.outcome, float(game.score - before.score)
        observation = OBSERVATIONS[game.percept].copy()
        if self._known is not None:
            if outcome not in DEATHS:
                self._known = self._known.after(move, game.percept)
            observation = self._shown(observation, self._known)
        if outcome is None:
            return observation, reward, False, False, {}
        truncated = outcome is Outcome.TIME_OUT
        return observation, reward, not truncated, truncated, {"outcome": str(outcome)}

    def render(self) -> Any:
        """The board with the frontier's risks: as text, as pixels, or in a window."""
        if self._game is None or self._known is None or self.render_mode is None:
            return None
        if self.render_mode == "ansi":
            return position(self._game, self._known)
        from wumpus.viewer.window import single_board

        if self.render_mode == "rgb_array":
            return single_board.rgb_array(self._game, self._known)
        self._window = self._window or single_board.PositionWindow(rate=self.metadata["render_fps"])
        self._window.show(self._game, self._known)
        return None

    def close(self) -> None:
        if self._window is not None:
            self._window.close()
            self._window = None

    def _shown(self, percept: NDArray[np.int8], known: Knowledge) -> Any:
        """Update any window, and add any belief maps to the observation."""
        if self.render_mode == "human":
            self.render()
        if self._belief_size is None:
            return percept
        return {"percept": percept, **_belief_maps(known, self._belief_size)}

    def _largest_size(self) -> Size:
        """The largest cave that the player must allow for, so as not to give a hidden size away."""
        sizes = [size for size, _ in self.rules.sizes if self.rules.size_hidden or not self._size]
        sizes += [self._size] if self._size else []
        return max(width for width, _ in sizes), max(height for _, height in sizes)


def _belief_space(size: Size) -> spaces.Dict:
    maps = ("pit", "wumpus", "gold", "visited")
    return spaces.Dict(
        {
            "percept": spaces.MultiBinary(5),
            "pose": spaces.MultiDiscrete([*size, 4]),
            "holding": spaces.MultiBinary(2),
            **{name: spaces.Box(0.0, 1.0, size, np.float32) for name in maps},
        }
    )


def _belief_maps(known: Knowledge, size: Size) -> dict[str, NDArray[Any]]:
    beliefs, ((x, y), facing) = believe(known), known.pose
    inside = {at: chance for at in grid_of(size).all if (chance := beliefs.exists(at))}

    def board(chance: Callable[[Square], float]) -> NDArray[np.float32]:
        """P(the square exists ∧ the thing is there), at [x - 1, y - 1]."""
        values = np.zeros(size, dtype=np.float32)
        for at, exists in inside.items():
            values[at[0] - 1, at[1] - 1] = exists * chance(at)
        return values

    return {
        "pose": np.array([x - 1, y - 1, facing], dtype=np.int64),
        "holding": np.array([known.has_arrow, known.has_gold], dtype=np.int8),
        "pit": board(beliefs.pit),
        "wumpus": board(beliefs.wumpus if known.wumpus_alive else lambda _: 0.0),
        "gold": board(beliefs.gold),
        "visited": board(lambda square: square in known.visited),
    }


gymnasium.register("Wumpus-v0", entry_point="wumpus.gym:WumpusEnv")
