"""A test case with an exact answer, and the diagnosis of wrong answers."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from bayes.documents import Figure, Tabular, rows_left_out
from wumpus.runner.failures import Failure
from wumpus.runner.self_report import TOLERANCE

Answer = Mapping[Any, float]
PARTIAL_CREDIT = 0.5  # of the points, where only one small step is wrong
NEAR = 1e-3  # an answer this close is rounded; and rounding must not hide another error
# Which cases a slip spoils depends on how the rest is written. So one that shows in this share of
# them costs its whole price, however many others it leaves right by luck.
WIDESPREAD = 1 / 3
MOST_ROWS = 8


class UsualError(NamedTuple):
    """A mistake that students often make, which is known by the numbers that it gives."""

    name: str
    advice: str
    credit: float = 0.0  # above 0 for a slip: the share of the points that it leaves

    def kept(self, share: float) -> float:
        """The share of the points that a slip leaves, if it shows in this share of the cases."""
        return 1 - (1 - self.credit) * min(share / WIDESPREAD, 1)


NOT_NORMALISED = UsualError(
    "not normalised",
    "Your numbers are in the right proportions, but have the wrong scale. A sum over the worlds "
    "that fit the evidence gives P(x, e). Divide it by P(e), the sum over all of those worlds.",
    PARTIAL_CREDIT,
)
PERCENTAGES = UsualError(
    "percentages", "Return probabilities from 0 to 1, such as 0.31.", PARTIAL_CREDIT
)
ROUNDED = UsualError(
    "rounded",
    f"Your numbers are right but for rounding. They must be within {TOLERANCE} of the exact ones, "
    "so round only what you print.",
    0.9,
)
UNEXPLAINED = UsualError("wrong numbers", "They match none of the usual errors.")


class Case(ABC):
    """One call of a student's function."""

    @property
    @abstractmethod
    def arguments(self) -> dict[str, Any]:
        """By name, in order, and of built-in types alone."""

    @property
    @abstractmethod
    def expected(self) -> Answer: ...

    @property
    @abstractmethod
    def complexity(self) -> tuple[int, int]:
        """The smaller, the easier to work through by hand."""

    @abstractmethod
    def usual_errors(self, got: Answer) -> Iterator[UsualError]:
        """Those that would give this wrong answer, the likeliest first."""

    def wrong_answers(self) -> Iterator[tuple[UsualError, Answer]]:
        """What each usual error would give, where that can be worked out."""
        return iter(())

    @cached_property
    def known_wrong(self) -> list[tuple[UsualError, Answer]]:
        """The same, kept for the rest of the class."""
        return list(self.wrong_answers())

    def possible_errors(self, got: Answer) -> Iterator[UsualError]:
        """Those that fit it only as many others would. They count if other cases show them."""
        return iter(())

    def tidied(self, got: Answer) -> Answer:
        """An answer in the form of the expected one, if other forms mean the same."""
        return got

    def hint(self, failure: Failure) -> str:
        """A sentence on what probably lies behind an exception."""
        return ""

    def is_rounded(self, got: Answer) -> bool:
        keys = [*self.expected, *got]
        places = next((n for n in (1, 2) if all(p == round(p, n) for p in got.values())), 3)
        return agree(got, self.expected, keys, max(0.5 / 10**places + TOLERANCE, NEAR))

    def boards(self, got: Answer | None) -> tuple[Figure, ...]:
        return ()

    def wrong_keys(self, got: Answer) -> list[Any]:
        return differences(got, self.expected)


def differences(got: Answer, expected: Answer) -> list[Any]:
    """Where an answer differs from the exact one. A probability of 0 may be left out."""
    keys = dict.fromkeys([*expected, *got])
    return [key for key in keys if not agree(got, expected, [key], TOLERANCE)]


def comparison(got: Answer, expected: Answer) -> Tabular:
    """Expected against got, where they differ."""

    def shown(answer: Answer, key: object) -> str:
        return f"{answer[key]:z.6g}" if key in answer else "nothing"

    wrong = differences(got, expected)
    rows = [[repr(key), shown(expected, key), shown(got, key)] for key in wrong[:MOST_ROWS]]
    footer = rows_left_out(len(wrong), MOST_ROWS)
    return Tabular("", ["for", "expected", "got"], rows, footer, align="lr")


def agree(one: Answer, other: Answer, keys: Iterable[Any], tolerance: float = NEAR) -> bool:
    return all(abs(one.get(key, 0) - other.get(key, 0)) <= tolerance for key in keys)


def in_proportion(got: Answer, exact: Answer) -> bool:
    """Whether one positive factor turns the exact numbers into these."""
    scale = sum(got.get(key, 0) for key in exact) / (sum(exact.values()) or 1)
    return scale > 0 and agree({key: got.get(key, 0) / scale for key in exact}, exact, exact)


def are_percentages(got: Answer, exact: Answer) -> bool:
    return any(exact.values()) and agree({key: p / 100 for key, p in got.items()}, exact, exact)


def diagnose(wrong: Sequence[tuple[Case, Answer]]) -> list[UsualError | None]:
    """The usual error behind each wrong answer, if any. The one that explains most is tried first.

    One match may be chance. So an error must explain at least two answers and at least a quarter
    of them, unless there is only one.
    """
    matches = {
        at: [*([ROUNDED] if case.is_rounded(got) else []), *case.usual_errors(got)]
        for at, (case, got) in enumerate(wrong)
    }
    shown = Counter(error for errors in matches.values() for error in errors)
    for at, (case, got) in enumerate(wrong):
        matches[at] += (e for e in case.possible_errors(got) if shown[e] > 1)
    found: list[UsualError | None] = [None] * len(wrong)
    while counts := Counter(
        error for errors in matches.values() for error in dict.fromkeys(errors)
    ):
        error, count = counts.most_common(1)[0]
        if count < min(len(wrong), max(2, len(wrong) / 4)):
            break
        for at in [at for at, errors in matches.items() if error in errors]:
            found[at] = error
            del matches[at]
    return found
