"""An experiment before it is run: who plays, in which caves, and where."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from statistics import fmean

from wumpus.experiments.commands import RULE_FLAGS, command
from wumpus.experiments.setting import Episodes, Setting
from wumpus.runner.loading import AgentFile
from wumpus.runner.programs import (
    TIME_LIMIT,
    AgentProgram,
    AgentSpec,
    ProgramFinder,
    find_programs,
    program_in_file,
)
from wumpus.world import InvalidSetting, Rules, Size, rules_named

EPISODES = 10_000
# With --adjust, where that is not the default. An interval allows for one unseen win or death,
# which is 3,700 points divided by the games. So fewer games could not give ± 2, however steady.
ADJUSTED_EPISODES = 2000
# With a user's agent and no adjustment. The games that are left out pay for finding its mistakes.
REVIEWED_EPISODES = 5000

REVIEWED_GAMES = 2000  # searched for mistakes, where the adjustment values their positions anyway
# Otherwise one of these is divided by the squares of a cave. The second is for plain random games.
REVIEWED_SQUARES, FEW_REVIEWED_SQUARES = 5000, 750
COSTLY_VALUES = 5  # and by this with noise or wandering, where every step is a gamble


@dataclass(frozen=True)
class Experiment:
    """The arguments of `compare` and `sweep`. None stands for the default."""

    agents: Sequence[AgentSpec]
    _: KW_ONLY
    episodes: int | None = None  # random caves
    exact: bool = False  # or all caves
    maps: str | PathLike[str] | None = None  # or those of a folder
    adjust: bool | None = None  # take the luck out; by default, where `adjusts_by_default`
    seed: int = 0
    rules: Rules | str = "aima"
    size: Size | None = None
    pit_prior: float | None = None
    noise: float | None = None
    wander: float | None = None
    death_penalty: int | None = None
    assumed_prior: float | None = None  # the pit prior that the agents are told
    time_limit: float = TIME_LIMIT  # seconds for each move of a user's agent
    jobs: int | None = None
    scheduler: str | None = None
    keep_rows: bool = True
    finder: ProgramFinder = program_in_file  # `classroom` has one that reads a class's folder

    def __post_init__(self) -> None:
        if isinstance(self.agents, str):
            raise InvalidSetting(f"agents are given as a list: [{self.agents!r}]")
        if (self.episodes is not None) + self.exact + (self.maps is not None) > 1:
            raise InvalidSetting("choose one of --episodes, --exact and --maps")
        if self.maps is not None and self.size is not None:
            raise InvalidSetting("maps have sizes of their own, so --size does not go with --maps")
        if self.maps is not None and self.adjust:
            raise InvalidSetting("--adjust needs random caves, so it does not go with --maps")
        setting = self.setting  # made now, so that a bad value is refused before any game
        if self.exact:
            setting.exact_size()

    @cached_property
    def setting(self) -> Setting:
        """The rules, with any changes to them."""
        rules = rules_named(self.rules) if isinstance(self.rules, str) else self.rules
        changes = {name: value for name in RULE_FLAGS if (value := getattr(self, name)) is not None}
        return Setting(replace(rules, **changes), self.size, self.assumed_prior)

    @cached_property
    def programs(self) -> list[AgentProgram]:
        """The agents, with folders and patterns expanded."""
        return find_programs(self.agents, self.time_limit, self.finder)

    @cached_property
    def adjusted(self) -> bool:
        """Whether the luck is taken out."""
        if self.exact or self.maps is not None:
            return False
        return adjusts_by_default(self.setting) if self.adjust is None else self.adjust

    @cached_property
    def sample(self) -> Episodes:
        """The games of a sampled experiment."""
        if self.maps is not None:
            games = Episodes.from_folder(self.setting, self.seed, Path(self.maps))
        else:
            count = self._usual_episodes() if self.episodes is None else self.episodes
            games = Episodes.random(self.setting, self.seed, count)
        reviewed_until = games.seeds.start + self._games_to_review(games)
        return replace(games, adjusted=self.adjusted, reviewed_until=reviewed_until)

    def _usual_episodes(self) -> int:
        if self.adjusted:
            return EPISODES if adjusts_by_default(self.setting) else ADJUSTED_EPISODES
        reviewed = self.adjust is None and any(program.code for program in self.programs)
        return REVIEWED_EPISODES if reviewed and not self.exact else EPISODES

    def _games_to_review(self, games: Episodes) -> int:
        """How many of the first games are searched for mistakes."""
        setting, rules = self.setting, self.setting.rules
        if self.adjust is False:
            return 0
        # The adjustment knows a fixed size. If that is hidden, the review values other positions.
        if self.adjusted and not (rules.size_hidden and setting.cave_size):
            return REVIEWED_GAMES
        areas = [math.prod(each.cave.size) for each in games.maps]
        area = fmean(areas) if areas else setting.mean_area
        squares = REVIEWED_SQUARES if self.adjusted or games.maps else FEW_REVIEWED_SQUARES
        return int(squares / area / (COSTLY_VALUES if rules.noise or rules.wander else 1))

    def inputs(self) -> Iterator[Path]:
        """The files that no output may replace: agents, the modules that they import, and maps."""
        for program in self.programs:
            if isinstance(program.code, AgentFile):
                yield from program.code.files
                handed_in = Path(program.name)
                yield from (handed_in, *handed_in.parents)  # one of which may be an archive
        if self.maps is not None:
            yield from (Path(each.path) for each in self.sample.maps)

    def command(self, verb: str = "compare", *flags: str) -> str | None:
        """The command line that runs it, if its agents and rules can be named in one."""
        agents = [fspath(a) if isinstance(a, str | PathLike) else None for a in self.agents]
        if self.exact:
            caves = ["--exact"]
        elif self.maps is not None:
            caves = ["--maps", fspath(self.maps), "--seed", str(self.seed)]
        else:
            caves = ["--episodes", str(len(self.sample)), "--seed", str(self.seed)]
        limit = [] if self.time_limit == TIME_LIMIT else ["--time-limit", str(self.time_limit)]
        adjust = {None: [], True: ["--adjust"], False: ["--no-adjust"]}[self.adjust]
        return command([verb, *agents, *flags, *caves, *adjust, *limit], self.setting)


def adjusts_by_default(setting: Setting) -> bool:
    """Only in the textbook's cave: 4x4, with true sensors and a wumpus that stays.

    There positions recur, so their values are soon all known. Elsewhere an adjusted game costs up
    to a hundred plain ones. In the time of 10,000 plain games, too few could be played to narrow
    the intervals much, least of all that of a paired difference. See benchmarks/waiting.py.
    """
    return setting.cave_size == (4, 4) and not (setting.rules.noise or setting.rules.wander)
