"""The `filter` assignment: the belief of a hidden Markov model after some observations."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

import numpy as np

from bayes.documents import Verbatim, with_code
from bayes.model import Table
from bayes.temporal.filtering import predict, update
from bayes.temporal.transitions import SparseTransition
from wumpus.classroom.grading.cases import (
    NOT_NORMALISED,
    PARTIAL_CREDIT,
    PERCENTAGES,
    Answer,
    Case,
    UsualError,
    agree,
    are_percentages,
    in_proportion,
)
from wumpus.classroom.grading.functions import CASES_IN_LEVEL, FunctionAssignment, Level
from wumpus.classroom.grading.grades import AssignmentOptions, TaskText
from wumpus.classroom.grading.handouts import glossary, way_to_start
from wumpus.classroom.grading.query import random_row
from wumpus.classroom.submissions.candidates import Wanted
from wumpus.runner.failures import Failure

WANTED = Wanted.functions(["filter_belief"], "filter.py")
PLACES, SIGNS = ["cave", "ledge", "pool", "tunnel"], ["quiet", "rustle", "roar"]
LONG = 2000  # steps, after which a product that is never normalised is 0
LEAST_CHANGE = 0.02  # that a transposed transition model must make

UNSCALED = NOT_NORMALISED._replace(
    advice="Your numbers are in the right proportions, but do not sum to 1. After weighing, divide "
    "by their sum. Do so at every step, or a long product shrinks to 0."
)
TRANSPOSED = UsualError(
    "transition transposed",
    "`transition[a][b]` is the chance of going from a to b. The prediction for b sums "
    "`belief[a] * transition[a][b]` over a; you have a and b the other way round.",
    PARTIAL_CREDIT,
)
LATE_START = UsualError(
    "first prediction skipped",
    "The prior is the belief one step before the first observation, so predict before that too.",
    PARTIAL_CREDIT,
)
WRONG_ORDER = UsualError(
    "weighed before predicting",
    "An observation is of the state after its step. So predict first, and then weigh.",
    PARTIAL_CREDIT,
)
EXTRA_STEP = UsualError(
    "one prediction too many",
    "Return the belief at the step of the last observation, and not at the step after it.",
    PARTIAL_CREDIT,
)
NO_PREDICTION = UsualError(
    "prediction skipped",
    "You never use `transition`. The state may change at each step, so predict before you weigh.",
)
GAPS_SKIPPED = UsualError(
    "gaps skipped", "Time passes in a step with no observation too: predict, and do not weigh."
)
EVIDENCE_IGNORED = UsualError(
    "evidence ignored", "You only predict. Weigh each state by `sensor[state][observation]`."
)
BELIEF_FORGOTTEN = UsualError(
    "belief not carried forward",
    "Your answer is as if only the last step counted. Take every step, each from the belief that "
    "the one before gave.",
)
EARLY_RETURN = UsualError(
    "only the first step taken",
    "Your answer is the belief after the first step. Is your `return` inside the loop?",
)
IN_PLACE = UsualError(
    "belief changed while predicting",
    "You store one state's prediction, and then use it for the next state's. Every sum must read "
    "the old belief, so build the prediction in a new dict.",
    PARTIAL_CREDIT,
)

EXAMPLE = """\
>>> prior = {"rain": 0.5, "dry": 0.5}
>>> transition = {
...     "rain": {"rain": 0.7, "dry": 0.3},
...     "dry": {"rain": 0.1, "dry": 0.9},
... }
>>> sensor = {
...     "rain": {"umbrella": 0.9, "none": 0.1},
...     "dry": {"umbrella": 0.2, "none": 0.8},
... }
>>> for seen in [None], ["umbrella"], ["umbrella", None, "none"]:
...     print(round(filter_belief(prior, transition, sensor, seen)["rain"], 4))
0.4
0.75
0.0862"""

TASK = TaskText(
    "Tracking a hidden state",
    [
        "Something moves from state to state, unseen. At each step it first moves, and then a "
        "sensor may give an observation, which depends on the new state alone.",
        with_code(
            "Write `filter_belief(prior, transition, sensor, observations)`, which gives the "
            "distribution of the state at the last step, given all the observations."
        ),
        glossary(
            {
                "`prior`": "`{state: probability}` at step 0, which is not observed",
                "`transition[a][b]`": "the probability that the state a is followed by b",
                "`sensor[s][o]`": "the probability of the observation o in the state s",
                "`observations`": "a list, for the steps 1, 2 and so on; `None` where nothing was "
                "observed",
                "the result": "a dict from each state to its probability",
            }
        ),
        Verbatim(EXAMPLE),
        with_code(
            "The steps are numbered as in the textbook. The manual's `DynamicNetwork.filter` can "
            "observe step 0 too, so give it an empty first step to get the same answers."
        ),
        way_to_start(
            "Keep one belief, and take the steps in turn: predict, weigh by the observation, and "
            f"normalise. The longest cases have {LONG:,} steps."
        ),
    ],
)

PlainTable = dict[str, dict[str, float]]


@dataclass(frozen=True, eq=False)
class FilterCase(Case):
    """A hidden Markov model, and what was observed at each step."""

    prior: dict[str, float]
    transition: PlainTable
    sensor: PlainTable
    observations: list[str | None]

    @property
    def arguments(self) -> dict[str, Any]:
        tables = {"prior": self.prior, "transition": self.transition, "sensor": self.sensor}
        return deepcopy(tables) | {"observations": list(self.observations)}

    @cached_property
    def expected(self) -> Answer:
        return self.belief(self.observations)

    @property
    def complexity(self) -> tuple[int, int]:
        return len(self.observations), len(self.prior)

    @cached_property
    def matrix(self) -> Table:
        return np.array([list(row.values()) for row in self.transition.values()])

    def belief(
        self, observations: Sequence[str | None], matrix: Table | None = None, still: int = 0
    ) -> Answer:
        """The forward algorithm. In the first `still` steps, it makes no prediction."""
        moves = SparseTransition.of(self.matrix if matrix is None else matrix)
        belief = np.array(list(self.prior.values()))
        likelihoods = {
            seen: np.array([row[seen] if seen else 1 for row in self.sensor.values()])
            for seen in set(observations)
        }
        for step, seen in enumerate(observations):
            predicted = belief if step < still else predict(belief, moves)
            belief = update(predicted, likelihoods[seen]).belief
        return dict(zip(self.prior, belief.tolist(), strict=True))

    def usual_errors(self, got: Answer) -> Iterator[UsualError]:
        if in_proportion(got, self.expected) and not agree(got, self.expected, self.prior):
            yield PERCENTAGES if are_percentages(got, self.expected) else UNSCALED
        yield from (error for error, answer in self.known_wrong if in_proportion(got, answer))

    def possible_errors(self, got: Answer) -> Iterator[UsualError]:
        if len(self.observations) == LONG and got and not any(got.values()):
            yield UNSCALED

    def hint(self, failure: Failure) -> str:
        is_zero = failure.kind.startswith("ZeroDivision") or "nan" in failure.message
        if len(self.observations) == LONG and is_zero:
            return "A long product of probabilities shrinks to 0, so normalise at every step."
        if None in self.observations and failure.cause == "KeyError: None":
            return "`None` stands for a step with no observation: predict, and do not weigh."
        return ""

    def is_rounded(self, got: Answer) -> bool:
        """Rounding at every step drifts further than rounding at the end."""
        is_short = all(p == round(p, 3) for p in got.values())
        is_near = agree(got, self.expected, [*got, *self.prior], LEAST_CHANGE / 2)
        return super().is_rounded(got) or (is_short and is_near)

    def _in_place(self) -> Table:
        """The matrix that a prediction amounts to if each new entry replaces an old one at once."""
        matrix = np.eye(len(self.prior))
        for state, column in enumerate(self.matrix.T):
            matrix[:, state] = matrix @ column
        return matrix

    def wrong_answers(self) -> Iterator[tuple[UsualError, Answer]]:
        seen = self.observations
        yield TRANSPOSED, self.belief(seen, self.matrix.T)
        yield IN_PLACE, self.belief(seen, self._in_place())
        yield LATE_START, self.belief(seen, still=1)
        yield WRONG_ORDER, self.belief([*seen, None], still=1)
        yield EXTRA_STEP, self.belief([*seen, None])
        yield NO_PREDICTION, self.belief(seen, still=len(seen))
        yield GAPS_SKIPPED, self.belief([sign for sign in seen if sign])
        yield EVIDENCE_IGNORED, self.belief([None] * len(seen))
        yield BELIEF_FORGOTTEN, self.belief(seen[-1:])
        yield EARLY_RETURN, self.belief(seen[:1])


class FilterLevel(NamedTuple):
    """How a level's models and observations are drawn."""

    name: str
    states: range
    steps: range
    gaps: float  # the share of the steps that have no observation


LEVELS = (
    FilterLevel("Prediction alone", range(2, 4), range(1, 4), 1),
    FilterLevel("One observation", range(2, 4), range(1, 2), 0),
    FilterLevel("Several observations", range(2, 4), range(2, 5), 0),
    FilterLevel("Steps with no observation", range(3, 5), range(3, 7), 0.4),
    FilterLevel("Long sequences", range(3, 5), range(LONG, LONG + 1), 0),
)


def create(options: AssignmentOptions) -> FunctionAssignment:
    rng = Random(f"filter {options.seed}")
    levels = []
    for level in LEVELS:
        cases = [_case(level, rng) for _ in range(CASES_IN_LEVEL)]
        levels.append(Level(level.name, tuple(sorted(cases, key=lambda case: case.complexity))))
    return FunctionAssignment("filter", "filter_belief", WANTED, options.seed, tuple(levels), TASK)


def _case(level: FilterLevel, rng: Random) -> FilterCase:
    """A case whose answer tells the right algorithm from every usual error that can show in it."""
    while True:
        states = PLACES[: rng.choice(level.states)]
        signs, steps = SIGNS[: len(states)], rng.choice(level.steps)
        transition = {state: _sticky_row(state, states, rng) for state in states}
        sensor = {state: random_row(signs, rng) for state in states}
        seen = [None if rng.random() < level.gaps else rng.choice(signs) for _ in range(steps)]
        prior = random_row(states, rng)
        if 0 < level.gaps < 1 and not (seen[-1] and seen[-2] is None):
            continue
        # The last few steps settle a long case, and are quicker to try.
        short = FilterCase(prior, transition, sensor, seen[-12:])
        hidden = {GAPS_SKIPPED} if not level.gaps else set()
        hidden |= {EVIDENCE_IGNORED, WRONG_ORDER} if level.gaps == 1 else set()
        hidden |= {BELIEF_FORGOTTEN, EARLY_RETURN} if steps == 1 else set()
        hidden |= {LATE_START} if steps > 3 else set()
        wrong = (answer for error, answer in short.wrong_answers() if error not in hidden)
        if not any(agree(answer, short.expected, states, LEAST_CHANGE) for answer in wrong):
            return FilterCase(prior, transition, sensor, seen)


def _sticky_row(state: str, states: list[str], rng: Random) -> dict[str, float]:
    """A state tends to last, so that earlier observations go on mattering."""
    row = random_row(states, rng)
    return {other: round((p + (other == state)) / 2, 3) for other, p in row.items()}
