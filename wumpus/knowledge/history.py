"""The percepts in their order, which matters once the wumpus wanders."""

from collections.abc import Callable, Hashable, Iterable
from threading import Lock
from typing import Generic, NamedTuple, TypeVar

from wumpus.world.grid import Pose
from wumpus.world.squares import Square, Squares

Context = TypeVar("Context", bound=Hashable)
Summary = TypeVar("Summary")


class Origin(NamedTuple):
    """What was sensed before the wumpus could first move: in a game, only the first percept."""

    visited: Squares
    smelly: Squares


class Observation(NamedTuple):
    """All that one action, which the explorer survived, tells of the wumpus."""

    square: Square  # where the explorer stands after it
    shot: Pose | None  # where the arrow flew from, if it flew in this action
    wumpus_alive: bool
    stench: bool


class History:
    """An immutable list of observations. It shares all but its last with the history before it."""

    __slots__ = ("_hash", "before", "last", "length", "origin")

    def __init__(
        self,
        origin: Origin,
        before: "History | None" = None,
        last: Observation | None = None,
    ) -> None:
        self.origin, self.before, self.last = origin, before, last
        self.length: int = 0 if before is None else before.length + 1
        self._hash = hash(origin if before is None else (before, last))

    @staticmethod
    def of(origin: Origin, observations: Iterable[Observation]) -> "History":
        history = History(origin)
        for observation in observations:
            history = history.then(observation)
        return history

    def then(self, observation: Observation) -> "History":
        """This history, and one more observation."""
        return History(self.origin, self, observation)

    @property
    def observations(self) -> list[Observation]:
        """From the first to the last."""
        history, found = self, []
        while history.before and history.last:
            found.append(history.last)
            history = history.before
        return found[::-1]

    def __hash__(self) -> int:
        return self._hash

    # A game may be longer than Python's limit on recursion, so these two use loops.

    def __eq__(self, other: object) -> bool:
        if not (isinstance(other, History) and self.origin == other.origin):
            return False
        a: History | None = self
        b: History | None = other
        while a is not b and a and b and a.last == b.last:
            a, b = a.before, b.before
        return a is b

    def __reduce__(self) -> tuple[object, tuple[Origin, list[Observation]]]:
        return History.of, (self.origin, self.observations)


class RecursiveEstimate(Generic[Context, Summary]):
    """A function of a history that follows from its value one observation earlier.

    The latest values are kept, so following a game costs one `step` for each action.

    Args:
        first: Gives the estimate at the origin.
        step: Gives the next estimate from the last one and an observation.
        kept: How many estimates to keep.
    """

    def __init__(
        self,
        first: Callable[[Context, Origin], Summary],
        step: Callable[[Context, Summary, Observation], Summary],
        kept: int,
    ) -> None:
        self._first, self._step, self._kept = first, step, kept
        self._known: dict[tuple[Context, History], Summary] = {}
        self._lock = Lock()  # the viewer's agents think in threads

    def __call__(self, context: Context, history: History) -> Summary:
        waiting: list[tuple[History, Observation]] = []
        while (estimate := self._known.get((context, history))) is None:
            if history.before is None or history.last is None:
                estimate = self._keep(context, history, self._first(context, history.origin))
                break
            waiting.append((history, history.last))
            history = history.before
        for later, observation in reversed(waiting):
            estimate = self._keep(context, later, self._step(context, estimate, observation))
        return estimate

    def _keep(self, context: Context, history: History, estimate: Summary) -> Summary:
        with self._lock:
            if len(self._known) >= self._kept:
                self._known = dict(list(self._known.items())[self._kept // 2 :])
            self._known[context, history] = estimate
        return estimate
