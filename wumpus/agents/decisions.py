"""A choice as data, and the sentences that several agents give as their reasons."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from wumpus.agents.routes import Route
from wumpus.knowledge import Knowledge
from wumpus.world import Action, Percept, Square

GRABBING = "It glitters: grab it."
GOING_HOME = "I have the gold: take it home."
NO_WAY_ON = "No unvisited square can be survived, so I leave."
IF_RIGHT = "if the readings are right"  # is said of every proof from noisy readings


class Kind(StrEnum):
    """The kinds of thing that an agent sets out to do."""

    GO = "go"
    SHOOT = "shoot"
    GRAB = "grab"
    WAIT = "wait"  # for a wandering wumpus to move
    LEAVE = "leave"


class ShotOutcome(NamedTuple):
    """A hit or a miss, and the points expected after it."""

    hit: bool
    probability: float
    points: float


class Option(NamedTuple):
    """Something that the agent could do next. A logical agent knows no utilities."""

    kind: Kind
    target: Square
    route: Route  # all its actions, the shot, grab or climb included
    risk: float | None = None  # P(death)
    utility: float | None = None  # the points expected from now to the end
    estimated: bool = False  # whether the utility rests on the heuristic
    outcomes: tuple[ShotOutcome, ...] = ()  # where the agent valued a hit and a miss apart

    def valued(self, risk: float, utility: float, estimated: bool = False) -> "Option":
        return Option(self.kind, self.target, self.route, risk, utility, estimated)

    @property
    def label(self) -> str:
        match self.kind:
            case Kind.GO:
                return f"Go to {self.target}"
            case Kind.SHOOT:
                return f"Shoot at {self.target}"
            case Kind.GRAB:
                return "Grab the gold"
            case Kind.WAIT:
                return "Wait"
            case Kind.LEAVE:
                return "Leave"


def utility(option: Option) -> float:
    """The expected utility of an option that has been valued."""
    assert option.utility is not None
    return option.utility


@dataclass(eq=False)
class AgentDecision:
    """The options weighed, the one chosen, and one sentence on why."""

    knowledge: Knowledge
    chosen: Option
    options: tuple[Option, ...]
    reason: str

    def __post_init__(self) -> None:
        self.route = self.chosen.route
        self._successors: dict[Percept, Knowledge] = {}

    @staticmethod
    def of(knowledge: Knowledge, option: Option, reason: str) -> "AgentDecision":
        """The decision for an option that was not compared with others."""
        return AgentDecision(knowledge, option, (option,), reason)

    @property
    def actions(self) -> tuple[Action, ...]:
        """The route, up to the first action that gives a new percept. Then it decides again."""
        return self.route.leg

    def successor(self, percept: Percept) -> Knowledge:
        """What is known once `actions` are done, and the last has brought this percept."""
        known = self._successors.get(percept)
        if known is None:
            leg = self.route.leg
            pose = self.route.poses[len(leg) - 1]
            known = self._successors[percept] = self.knowledge.after(leg[-1], percept, pose)
        return known


class LazyDecision(AgentDecision):
    """A decision whose route is known. Its options are valued only if somebody asks for them."""

    def __init__(
        self, knowledge: Knowledge, route: Route, explain: Callable[[Knowledge], AgentDecision]
    ) -> None:
        """The decision to follow this route, which `explain` would choose too."""
        self.knowledge, self.route, self._explain, self._successors = knowledge, route, explain, {}

    def __getattr__(self, name: str) -> object:
        if name not in ("chosen", "options", "reason"):
            raise AttributeError(name)
        full = self._explain(self.knowledge)
        self.chosen, self.options, self.reason = full.chosen, full.options, full.reason
        return getattr(full, name)


def not_worth_it(safest: Square, risk: float) -> str:
    """Why the agent leaves, though it could go on."""
    if not risk:
        return "Searching on would cost more than the chance of gold is worth, so I leave."
    return f"Even the safest square, {safest}, is not worth its {worded(risk)}, so I leave."


def against_leaving(option: Option, leaving: Option) -> str:
    """An option's expected utility, beside that of climbing out."""
    return compared(option, leaving, "leaving")


def compared(option: Option, rival: Option, name: str) -> str:
    """An option's expected utility, beside a rival's. If they round alike, words compare them."""
    mark = "about " if option.estimated else ""
    ours, theirs = f"{utility(option):+z.0f}", f"{utility(rival):+z.0f}"
    if ours != theirs:
        return f"{mark}{ours}, against {theirs} for {name}"
    relation = "slightly more than" if utility(option) > utility(rival) else "as"
    return f"{mark}{ours}, {relation} for {name}"


def worded(risk: float) -> str:
    """A risk that is not 0, in words that never round it away."""
    return f"{risk:.0%} risk" if risk >= 0.01 else "risk of under 1%"
