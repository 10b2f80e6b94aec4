"""What an experiment holds fixed: the rules, what the agents are told, and the caves."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import shake_128
from pathlib import Path
from typing import NamedTuple

from wumpus.world import Cave, Game, Rules, Size, load_map, random_cave
from wumpus.world.errors import InvalidCave, InvalidSetting, WumpusError
from wumpus.world.grid import check_size

MOST_EPISODES = 10**9
MOST_MAPS = 100_000
NOT_MAPS = re.compile(r"\..*|readme.*|desktop\.ini|thumbs\.db|.*\.(py|md|html|json)", re.IGNORECASE)


class NotExact(WumpusError):
    """An agent or a setting whose score cannot be worked out exactly."""


@dataclass(frozen=True)
class Setting:
    """The rules, the caves' size if it is not the rules' own, and the prior the agents assume."""

    rules: Rules
    size: Size | None = None
    assumed_prior: float | None = None

    def __post_init__(self) -> None:
        if self.size is not None:
            check_size(self.size)
        self.rules.assuming(self.assumed_prior)  # refuses one that is no probability

    @cached_property
    def believed_rules(self) -> Rules:
        """The rules as the agents are told them."""
        return self.rules.assuming(self.assumed_prior)

    @property
    def cave_size(self) -> Size | None:
        """The size of every random cave, or None if each draws its own."""
        return self.size or self.rules.default_size

    def in_words(self, without: Collection[str] = ()) -> str:
        """The facts that decide the games, except those named."""
        rules, believed = self.rules, self.believed_rules
        facts = {
            "rules": f"{rules.name} rules",
            "size": self.cave_size and "{}x{}".format(*self.cave_size),
            "pit_prior": f"pit prior {rules.pit_prior:g}",
            "assumed_prior": believed != rules and f"assumed prior {believed.pit_prior:g}",
            "noise": rules.noise and f"noise {rules.noise:g}",
            "wander": rules.wander and f"wander {rules.wander:g}",
            "death_penalty": f"death penalty {rules.death_penalty:g}",
        }
        return ", ".join(str(fact) for name, fact in facts.items() if fact and name not in without)

    def exact_size(self) -> Size:
        """The caves' size, which the agents must be told if their scores are to be exact."""
        if self.rules.size_hidden or self.cave_size is None:
            raise NotExact(
                f"no exact scores under the {self.rules.name} rules, which hide the cave's size. "
                "Sample with --episodes instead."
            )
        if self.rules.wander:
            raise NotExact(
                "no exact scores with --wander: the wumpus has too many paths to list. "
                "Sample with --episodes instead."
            )
        return self.cave_size

    @property
    def stake(self) -> int:
        """The most that one win or one death is worth."""
        return max(self.rules.gold_reward, self.rules.death_penalty)

    def score_limits(self, may_fail: bool) -> tuple[int, int]:
        """How far out the rare games may lie: a death, or an error, and a win."""
        return -self.stake * (2 if may_fail else 1), self.rules.gold_reward

    @property
    def mean_area(self) -> float:
        """The mean number of squares in a random cave."""
        sizes = [(self.cave_size, 1.0)] if self.cave_size else self.rules.sizes
        return sum(width * height * chance for (width, height), chance in sizes)

    def error_score(self, size: Size) -> int:
        """A failed game's score, the lowest possible: the arrow, every action, and death."""
        rules = self.rules
        walking = rules.step_cost * rules.action_limit(size)
        return -(rules.arrow_cost + walking + rules.death_penalty)


class MapFile(NamedTuple):
    """A cave, and the file that it came from."""

    path: str
    cave: Cave


@dataclass(frozen=True)
class Episodes:
    """Games that every agent plays. Each has a seed, which gives its cave unless there are maps."""

    setting: Setting
    seeds: range
    maps: tuple[MapFile, ...] = ()
    adjusted: bool = False  # whether each game's luck is worked out
    reviewed_until: int | None = None  # games with lower seeds are searched for mistakes
    secret: int | None = None  # if given, `seeds` only number the games: see `game_seed`

    @classmethod
    def random(cls, setting: Setting, seed: int, count: int) -> "Episodes":
        """Random caves. No two values of `seed` share a game's seed."""
        if not 1 <= count <= MOST_EPISODES:
            raise InvalidSetting(f"episodes are from 1 to {MOST_EPISODES:,}, not {count:,}")
        return cls(setting, range(seed * MOST_EPISODES, seed * MOST_EPISODES + count))

    @classmethod
    def from_folder(cls, setting: Setting, seed: int, folder: Path) -> "Episodes":
        """Each map of a folder once, in order of name."""
        if not folder.is_dir():
            raise InvalidCave(f"there is no folder of maps {folder}")
        files = [path for path in folder.iterdir() if not NOT_MAPS.fullmatch(path.name)]
        paths = sorted(str(path) for path in files if path.is_file())
        if not paths:
            raise InvalidCave(f"there are no map files directly in {folder}")
        if len(paths) > MOST_MAPS:
            raise InvalidCave(f"{folder} holds more than the limit of {MOST_MAPS:,} maps")
        maps = tuple(MapFile(path, load_map(path)) for path in paths)
        return replace(cls.random(setting, seed, len(maps)), maps=maps)

    def __len__(self) -> int:
        return len(self.seeds)

    def __getitem__(self, part: slice) -> "Episodes":
        return replace(self, seeds=self.seeds[part], maps=self.maps[part])

    def reviewed_count(self, is_users: bool) -> int:
        """How many of the first games are reviewed. Unadjusted, only those of users' agents are."""
        if self.reviewed_until is None or not (self.adjusted or is_users):
            return 0
        return len(range(self.seeds.start, min(self.seeds.stop, self.reviewed_until)))

    def __iter__(self) -> Iterator[tuple[int, Game]]:
        """Each seed, with the initial state of its game."""
        rules, size = self.setting.rules, self.setting.size
        seeds = self.seeds if self.secret is None else map(self.game_seed, range(len(self)))
        for index, seed in enumerate(seeds):
            cave = self.maps[index].cave if self.maps else random_cave(rules, seed, size)
            yield seed, Game.start(cave, rules, seed)

    def game_seed(self, index: int) -> int:
        """A game's seed. With a secret it is a hash, which gives away no other game's seed."""
        if self.secret is None:
            return self.seeds[index]
        key = f"game {self.seeds[index]} of {self.secret}"
        return int.from_bytes(shake_128(key.encode()).digest(6))  # JavaScript holds it exactly

    def map_path(self, index: int) -> str | None:
        """The file of a game's cave, if it has one."""
        return self.maps[index].path if self.maps else None
