"""Making many exercises: attempts are drawn until one is sound, new, and of the usual length."""

import warnings
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from random import Random

from bayes import Network, TooLarge
from bayes.documents import counted
from bayes.errors import did_you_mean
from wumpus.classroom.exercises.exercise import Exercise
from wumpus.classroom.exercises.kinds import KINDS
from wumpus.classroom.exercises.scenarios import Attempt, Unsuitable
from wumpus.world import InvalidSetting

MOST_EXERCISES = 5_000
ATTEMPTS = 1_500  # in a row without a new exercise, before a kind counts as used up
ATTEMPTS_A_STORY = 60
STRIDE = 7  # from a story that gives nothing to one that the next few exercises will not use
CANDIDATES = 16  # new exercises, of which the one least like the earlier ones is kept
PILOT = 15  # exercises from which a kind's usual length is found
ENOUGH_ALIKE = 5  # of them with the same length, which is then usual
WORK_RATIO = 1.6  # of the longest exercise of a kind to the shortest


class Variants:
    """The exercises of one kind, each unlike those before it."""

    def __init__(self, name: str, network: Network | None) -> None:
        self._name, self._kind, self._network = name, KINDS[name], network
        self._questions: set[str] = set()
        self._answers: Counter[Hashable] = Counter()
        self._shapes: Counter[Hashable] = Counter()
        self._size = self._least_work = 0
        self._last_resemblance = (0, 0)
        for size in self._kind.sizes:  # the same trial for every seed, so that all are as hard
            attempts = self._attempts(Random(0), range(ATTEMPTS // 2), size)
            if works := _pilot_lengths(attempts):
                self._size, self._least_work = size, _start_of_fullest_band(works)
                break

    def __len__(self) -> int:
        return len(self._questions)

    def _attempts(self, rng: Random, turns: Iterable[int], size: int) -> Iterator[Exercise]:
        for turn in turns:
            with suppress(Unsuitable, TooLarge):
                yield self._kind.make(Attempt(rng, turn, size, self._network))

    def draw(self, rng: Random, turn: int) -> Exercise | None:
        """A new exercise, if any is left; where possible, with new answers and a new shape."""
        turns = (
            turn + at // ATTEMPTS_A_STORY * STRIDE for at in range(ATTEMPTS if self._size else 0)
        )
        new = (
            exercise
            for exercise in self._attempts(rng, turns, self._size)
            if _in_band(exercise.work, self._least_work)
            and exercise.question not in self._questions
        )
        found = []
        for exercise in islice(new, CANDIDATES):
            found.append(exercise)
            if self._resemblance(exercise) <= self._last_resemblance:
                break
        if not found:
            self._size = 0
            return None
        best = min(found, key=self._resemblance)
        self._last_resemblance = self._resemblance(best)
        self._questions.add(best.question)
        self._answers[_answers(best)] += 1
        self._shapes[best.shape] += 1
        return best._replace(kind=self._name)

    def _resemblance(self, exercise: Exercise) -> tuple[int, int]:
        """How many earlier exercises have the same answers, and how many the same shape."""
        return self._answers[_answers(exercise)], self._shapes[exercise.shape]


def _pilot_lengths(exercises: Iterator[Exercise]) -> list[int]:
    works = []
    for exercise in islice(exercises, PILOT):
        works.append(exercise.work)
        if works.count(exercise.work) == ENOUGH_ALIKE:
            break
    return works


def _in_band(work: int, least: int) -> bool:
    return least <= work <= WORK_RATIO * least


def _start_of_fullest_band(works: list[int]) -> int:
    """The least work to allow, so that as many of these exercises as possible are allowed."""
    return max(sorted(works), key=lambda least: sum(_in_band(work, least) for work in works))


def _answers(exercise: Exercise) -> tuple[str, ...]:
    return tuple(part.shown for part in exercise.parts)


def make_exercises(
    count: int | None = None,
    kinds: Sequence[str] = (),
    *,
    seed: int,
    network: Network | None = None,
    versions: int = 1,
) -> list[Exercise]:
    """`count` different exercises for each version, taking the kinds in turn; by default one each.

    >>> [exercise.kind for exercise in make_exercises(3, ["query", "pits"], seed=1)]
    ['query', 'pits', 'query']
    """
    names = _kind_names(kinds, network)
    wanted = len(names) if count is None else count
    if min(wanted, versions) < 1 or wanted * versions > MOST_EXERCISES:
        limit = f"from 1 to {MOST_EXERCISES:,} exercises in all"
        raise InvalidSetting(f"ask for {limit}, not {wanted:,} in each of {versions:,} versions")
    rng, made = Random(seed), list[Exercise]()
    variants = {name: Variants(name, network) for name in dict.fromkeys(names)}
    turns = Counter({source: rng.randrange(1000) for source in ("stories", "screenings")})
    turns["chains"] = turns["stories"]

    def drawn(name: str) -> Exercise | None:
        turns[KINDS[name].source] += 1
        return variants[name].draw(rng, turns[KINDS[name].source])

    waiting = list(names)
    while waiting and len(made) < wanted:
        name = waiting.pop(0)
        if exercise := drawn(name):
            made.append(exercise)
            waiting.append(name)
        elif kinds or not waiting:
            raise _used_up(name, len(variants[name]), network)
        elif not variants[name]:
            wanted -= count is None
            warnings.warn(f"the network gives no exercise of the kind {name!r}", stacklevel=2)
    for version, first in list(product(range(2, versions + 1), made)):
        if not (exercise := drawn(first.kind)):
            raise _used_up(first.kind, len(variants[first.kind]), network)
        made.append(exercise._replace(version=version))
    return made


def _kind_names(kinds: Sequence[str], network: Network | None) -> list[str]:
    for name in kinds:
        if name not in KINDS:
            raise InvalidSetting(f"no kind of exercise {name!r}. {did_you_mean(name, KINDS)}")
    return list(kinds) or [n for n, kind in KINDS.items() if kind.takes_a_network or not network]


def _used_up(name: str, found: int, network: Network | None) -> InvalidSetting:
    where = " in this network" if network else ""
    if not found:
        what = f"no exercise of the kind {name!r}{where} is both short and worth asking"
        return InvalidSetting(f"{what}; choose other kinds")
    what = f"found only {counted(found, 'different exercise')} of the kind {name!r}{where}"
    return InvalidSetting(f"{what}; ask for fewer, or for other kinds")
