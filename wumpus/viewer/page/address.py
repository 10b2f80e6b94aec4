"""A position as the fragment of a page's address, such as `seed=7&step=19&why=2,4`.

The names are those of the command's options. A name that an address leaves out keeps the value
that the page opened with. An address can choose among agents, but never names a file to run.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import TypeAlias, TypeVar
from urllib.parse import parse_qsl, urlencode

from bayes.errors import did_you_mean
from wumpus.agents import AGENTS
from wumpus.viewer.notation import parse_size, parse_square, parse_visits
from wumpus.viewer.position import ShownPosition
from wumpus.viewer.state.analysis import PHASES, Overlay
from wumpus.viewer.state.players import ReplayPlayer
from wumpus.viewer.state.sandbox import Sandbox, Tool
from wumpus.viewer.state.session import Mode, Session
from wumpus.viewer.state.setup import Setup
from wumpus.viewer.state.view import ViewOptions
from wumpus.world import (
    RULES,
    START,
    Action,
    Cave,
    Game,
    InvalidSetting,
    Replay,
    Size,
    Square,
    cave_names,
    load_map,
)

T = TypeVar("T")
Fields: TypeAlias = dict[str, str]

MODES = {"watch": Mode.WATCH, "play": Mode.PLAY, "versus": Mode.COMPARE, "sandbox": Mode.SANDBOX}
OVERLAYS = {overlay.name.lower(): overlay for overlay in Overlay}
SWITCH, THEMES = {"0": False, "1": True, "": True}, {"dark": False, "light": True}
MOVES = {action.name.removeprefix("TURN_")[0]: action for action in Action}
SETTINGS = (
    "mode", "rules", "pit-prior", "noise", "death-penalty", "assumed-prior", "agent", "versus",
    "overlay", "reveal", "enlarge", "board-only", "theme", "hints", "wander", "phase", "particles",
)  # fmt: skip
CAVE = ("seed", "map", "size", "pits", "wumpus", "gold")
MOMENT = ("visited", "moves", "player", "step", "why", "board")


def position_of(session: Session) -> ShownPosition:
    """What a session shows. One that is playing has no step."""
    timeline, mode = session.timeline, session.mode
    if mode is Mode.SANDBOX:
        return ShownPosition(session.setup, mode, session.view, sandbox=session.sandbox)
    if isinstance(player := timeline.episode.player, ReplayPlayer):
        replay: Replay | None = player.replay
    else:
        by_hand = any(snapshot.by_user for snapshot in timeline.episode.snapshots)
        replay = timeline.to_replay() if by_hand else None
    step = None if timeline.playback.playing else timeline.sought or timeline.playback.target
    return ShownPosition(session.setup, mode, session.view, replay, step)


def address_of(position: ShownPosition, opening: ShownPosition) -> str:
    """The cave, the moment, and those settings that differ from the page's opening position."""
    usual = _settings(opening)
    changed = {name: text for name, text in _settings(position).items() if text != usual[name]}
    if position.mode is not opening.mode or "versus" in changed:
        changed = {"mode": _name_in(MODES, position.mode)} | changed
    return urlencode(_cave(position) | changed | _moment(position), safe=",;:")


def _settings(position: ShownPosition) -> Fields:
    setup, view = position.setup, position.view
    rules = position.sandbox.rules if position.sandbox else setup.rules
    assumed = None if position.sandbox else setup.assumed_prior
    values = (
        _name_in(MODES, position.mode), rules.name, rules.pit_prior, rules.noise,
        rules.death_penalty, "" if assumed is None else assumed, setup.agent, setup.rival,
        _name_in(OVERLAYS, view.overlay), int(view.reveal), int(view.enlarged),
        int(view.board_only), _name_in(THEMES, view.light), int(view.hints), rules.wander,
        _name_in(PHASES, view.phase), view.particles,
    )  # fmt: skip
    return dict(zip(SETTINGS, map(str, values), strict=True))


def _cave(position: ShownPosition) -> Fields:
    setup = position.setup
    if position.sandbox:
        return _contents(position.sandbox)
    if setup.map is None:
        size = setup.size or setup.rules.default_size
        return {"seed": str(setup.seed), "size": "{}x{}".format(*size) if size else ""}
    seed = {"seed": str(setup.seed)} if setup.seed else {}
    named = _is_named(setup.map_name, setup.map)
    return {"map": setup.map_name} | seed | ({} if named else _contents(setup.map))


@lru_cache(maxsize=1)
def _is_named(name: str, cave: Cave) -> bool:
    return name in cave_names() and load_map(name) == cave


def _contents(cave: Cave | Sandbox) -> Fields:
    places = {"pits": cave.pits, "wumpus": [cave.wumpus], "gold": [cave.gold]}
    written = {name: _squares(filter(None, squares)) for name, squares in places.items()}
    return {"size": "{}x{}".format(*cave.size)} | {name: at for name, at in written.items() if at}


def _moment(position: ShownPosition) -> Fields:
    fields, view = {}, position.view
    if sandbox := position.sandbox:
        fields["visited"] = ";".join(_visit(sandbox, at) for at in sorted(sandbox.visited))
    elif replay := position.replay:
        letters = {action: letter for letter, action in MOVES.items()}
        fields = {
            "player": replay.agent,
            "moves": "".join(map(letters.__getitem__, replay.actions)),
        }
    if position.step is not None:
        fields["step"] = str(position.step)
    if view.selected:
        fields["why"] = _squares([view.selected])
        if view.pane == 0:
            fields["board"] = "rival"
    return fields


def _visit(sandbox: Sandbox, square: Square) -> str:
    senses = {"breeze": sandbox.breezy, "stench": sandbox.smelly}
    felt = ",".join(sense for sense, squares in senses.items() if square in squares)
    return f"{_squares([square])}:{felt}".removesuffix(":")


def _squares(squares: Iterable[Square]) -> str:
    return ";".join(f"{x},{y}" for x, y in sorted(squares))


def _name_in(names: dict[str, T], value: T) -> str:
    return next(name for name in names if names[name] == value)


def position_at(address: str, opening: ShownPosition) -> ShownPosition:
    """The position that an address names. `InvalidSetting` says what is wrong with one."""
    pairs = parse_qsl(address, keep_blank_values=True)
    given = {name.strip().lower().replace("_", "-"): text.strip() for name, text in pairs}
    names = (*SETTINGS, *CAVE, *MOMENT)
    for name in given.keys() - names:
        raise InvalidSetting(f"there is no setting {name!r}. {did_you_mean(name, names)}")
    implied = {"mode": "versus"} if "versus" in given else {}
    fields = _settings(opening) | implied | given
    mode, setup = _chosen(fields, "mode", MODES), _setup(fields, opening)
    same_cave = given.keys().isdisjoint(CAVE)
    if mode is Mode.SANDBOX:
        sandbox = _sandbox(fields, setup, opening.sandbox if same_cave else None)
        view = _view(fields, sandbox.size)
        return ShownPosition(replace(setup, size=sandbox.size), mode, view, sandbox=sandbox)
    if "wumpus" in fields or "gold" in fields or "pits" in fields:
        setup = setup.on_map(_sandbox(fields, setup, None).cave(), fields.get("map") or "map")
    cave, replay = setup.start().cave, opening.replay if same_cave else None
    if "moves" in fields:
        moves = tuple(_chosen({"move": move}, "move", MOVES) for move in fields["moves"].upper())
        replay = Replay(cave, setup.rules, setup.seed, fields.get("player", "you"), moves)
        if (last := _last_step(replay)) < len(moves):
            raise InvalidSetting(f"moves has {len(moves)}, but the game ends with move {last}")
    step = _number(fields, "step", int) if "step" in fields else None
    if step is not None and step < 0:
        raise InvalidSetting(f"there is no step {step}")
    replay = None if mode is Mode.COMPARE else replay
    return ShownPosition(setup, mode, _view(fields, cave.size), replay, step)


def _last_step(replay: Replay) -> int:
    game = Game.start(replay.cave, replay.rules, replay.seed)
    for action in replay.actions:
        game = game if game.over else game.step(action)
    return game.steps


def _setup(fields: Fields, opening: ShownPosition) -> Setup:
    setup = opening.setup
    agents = {name: name for name in (*AGENTS, setup.agent, setup.rival)}
    rules = replace(
        _chosen(fields, "rules", {**RULES, setup.rules.name: setup.rules}),
        pit_prior=_number(fields, "pit-prior", float),
        noise=_number(fields, "noise", float),
        wander=_number(fields, "wander", float),
        death_penalty=_number(fields, "death-penalty", int),
    )
    setup = replace(
        setup,
        rules=rules,
        assumed_prior=_number(fields, "assumed-prior", float) if fields["assumed-prior"] else None,
        agent=_chosen(fields, "agent", agents),
        rival=_chosen(fields, "versus", agents),
    )
    if not fields.keys().isdisjoint(CAVE):
        seed = _number(fields, "seed", int) if "seed" in fields else 0
        setup = replace(setup, seed=seed, map=None, map_name="")
    if "size" in fields:
        setup = replace(setup, size=parse_size(fields["size"]) if fields["size"] else None)
    if "map" in fields and "wumpus" not in fields:
        name = _chosen(fields, "map", {name: name for name in cave_names()})
        setup = setup.on_map(load_map(name), name)
    return setup


def _sandbox(fields: Fields, setup: Setup, opened: Sandbox | None) -> Sandbox:
    sandbox = opened or Sandbox(size=setup.size or Sandbox.size)
    sandbox = replace(sandbox, rules=setup.believed_rules)
    if setup.map and "map" in fields:
        sandbox = sandbox.with_map(setup.map)
    for name, tool in ("pits", Tool.PIT), ("wumpus", Tool.WUMPUS), ("gold", Tool.GOLD):
        for text in dict.fromkeys(fields.get(name, "").split(";")):
            if square := parse_square(text or None, sandbox.size):
                if square == START:
                    raise InvalidSetting(f"{name} names the start, which is always empty")
                sandbox = sandbox.edited(tool, square)
    if "visited" in fields:
        sandbox = sandbox.with_percepts(*parse_visits(filter(None, fields["visited"].split(";"))))
    _ = sandbox.knowledge  # refuses squares outside the cave
    return sandbox


def _view(fields: Fields, size: Size) -> ViewOptions:
    return ViewOptions(
        overlay=_chosen(fields, "overlay", OVERLAYS),
        reveal=_chosen(fields, "reveal", SWITCH),
        hints=_chosen(fields, "hints", SWITCH),
        selected=parse_square(fields.get("why") or None, size),
        pane=0 if fields.get("board") == "rival" and fields["mode"] == "versus" else -1,
        enlarged=_chosen(fields, "enlarge", SWITCH),
        board_only=_chosen(fields, "board-only", SWITCH),
        light=_chosen(fields, "theme", THEMES),
        phase=_chosen(fields, "phase", PHASES),
        particles=_number(fields, "particles", int),
    )


def _chosen(fields: Fields, name: str, choices: Mapping[str, T]) -> T:
    for text in fields[name], fields[name].lower():
        if text in choices:
            return choices[text]
    listed = ", ".join(filter(None, choices))
    raise InvalidSetting(f"{name} is one of {listed}, not {fields[name]!r}")


def _number(fields: Fields, name: str, kind: Callable[[str], T]) -> T:
    try:
        return kind(fields[name])
    except ValueError:
        wanted = "a whole number" if kind is int else "a number"
        raise InvalidSetting(f"{name} is {wanted}, not {fields[name]!r}") from None
