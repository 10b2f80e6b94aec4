"""Intervals: the states of a variable that stands for a number, a date or a duration."""

import re
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from functools import lru_cache
from itertools import pairwise
from math import inf, isfinite, nextafter
from typing import Self

from bayes.errors import InvalidNetwork, InvalidQuery
from bayes.model.measures import (
    CURRENCY,
    ISO_DATE,
    UNIT_AFTER,
    Scale,
    measure_of,
    measure_text,
    singular,
    unit_in,
)

_DIGITS = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?"
_NUMBER = rf"[+-]?(?:inf|(?:{CURRENCY})?{_DIGITS}(?: ?(?:{UNIT_AFTER}))?)"
_BOUND = rf"\s*({_NUMBER}|{ISO_DATE.pattern}|-?[0-9]+:[0-9]{{2}}:[0-9.]+)\s*"
NOTATION = re.compile(rf"([\[\](]){_BOUND}[,;]{_BOUND}([\[\])])", re.IGNORECASE)


class Interval(str):
    """A range of numbers or dates. It is its own text, so every file and page can hold it.

    >>> adult = Interval.between(18, 65)
    >>> adult, adult.low, 18 in adult, 65 in adult
    ('[18, 65)', 18.0, True, False)
    >>> 1.5 in Interval("(0, 1.5]"), 1.5 in Interval("[0;1.5[")  # from pandas; from pyAgrum
    (True, False)
    >>> Interval("[2020-03-01, 2020-06-01)").holds("2020-04-15")
    True
    >>> Interval.between(1, 2.5, unit="h"), Interval("[$5, $10)").holds("$7.50")
    ('[1 h, 2.5 h)', True)
    """

    low: float
    high: float
    least: float  # the least and greatest floats inside, which settle open and closed ends
    greatest: float
    scale: Scale | None  # None if both ends are infinite: it then holds everything
    unit: str
    case_mean: float | None = None  # of the cases from which it was learnt
    case_range: tuple[float, ...] = ()  # the lowest and the highest of those cases

    def __new__(cls, text: str) -> Self:
        parts, ends = NOTATION.fullmatch(text), []
        unit = unit_in(parts[3]) or unit_in(parts[2]) if parts else ""
        with suppress(ValueError):  # a date that no calendar has, or two units
            ends = [measure_of(parts[2], unit), measure_of(parts[3], unit)] if parts else []
        scales = {scale for scale, bound in ends if isfinite(bound)}
        if not parts or not ends or len(scales) > 1 or ends[0][1] > ends[1][1]:
            raise InvalidNetwork(f"{text!r} is not an interval such as '[0, 1.5)'")
        self = super().__new__(cls, text)
        self.low, self.high, self.scale = ends[0][1], ends[1][1], next(iter(scales), None)
        self.unit = unit
        self.least = self.low if parts[1] == "[" or self.low == -inf else nextafter(self.low, inf)
        self.greatest = (
            self.high if parts[4] == "]" or self.high == inf else nextafter(self.high, -inf)
        )
        return self

    @classmethod
    def between(cls, low: float, high: float, scale: Scale = "number", unit: str = "") -> Self:
        """The numbers from `low` up to, but not including, `high`."""
        first, last = measure_text(low, scale, unit), measure_text(high, scale, unit)
        return cls(f"{'(' if low == -inf else '['}{first}, {last})")

    def with_mean(self, mean: float | None, case_range: Sequence[float] = ()) -> Self:
        """The same interval, with the mean, and perhaps the range, of the cases that lie in it."""
        other = copy(self)
        other.case_mean, other.case_range = mean, tuple(case_range)
        return other

    @property
    def mean(self) -> float:
        """The mean of the cases from which it was learnt; or else its middle.

        >>> Interval("[10, 20)").mean, Interval("[20, inf)").with_mean(26.5).mean
        (15.0, 26.5)
        """
        if self.case_mean is not None:
            return self.case_mean
        if not isfinite(middle := (self.low + self.high) / 2):
            raise InvalidQuery(
                f"the interval {self} has an open end, and no cases to give it a mean"
            )
        return middle

    def holds(self, value: float | str) -> bool:
        """Whether a number lies in the interval, or the number, date or duration in a text."""
        measure = measure_of(value, self.unit) if isinstance(value, str) else ("number", value)
        return self.scale in (measure[0], None) and self.least <= measure[1] <= self.greatest

    def __contains__(self, item: str | float) -> bool:  # type: ignore[override]
        return super().__contains__(item) if isinstance(item, str) else self.holds(item)


def as_intervals(states: Sequence[object]) -> tuple[Interval, ...]:
    """The states as intervals, if all spell one in one unit and none overlap; otherwise nothing."""
    if not states or not NOTATION.fullmatch(str(states[0])):
        return ()
    parsed = _parsed(tuple(map(str, states)))
    # A state that is already an interval may know its cases' mean.
    return tuple(s if isinstance(s, Interval) else p for s, p in zip(states, parsed, strict=False))


def may_be_minutes(intervals: Sequence[Interval], texts: Sequence[str]) -> bool:
    """Whether texts such as 5:30, which are read as hours, may mean minutes for these intervals.

    They may if the intervals count seconds, or if all that these know lies within the first hour.
    """
    if intervals[0].scale != "duration" or any(text.count(":") > 1 for text in texts):
        return False
    clocks = [text for text in texts if ":" in text]
    known = [
        n for each in intervals for n in (each.low, each.high, *each.case_range) if isfinite(n)
    ]
    has_hours = any(text.lstrip(" -0")[0] != ":" for text in clocks)
    return bool(clocks) and (any(n % 60 for n in known) or (has_hours and max(known) < 3600))


@lru_cache(maxsize=1024)
def _parsed(texts: tuple[str, ...]) -> tuple[Interval, ...]:
    with suppress(InvalidNetwork):
        intervals = tuple(map(Interval, texts))
        first, last = intervals[0], intervals[-1]
        if first.startswith("(") and first.endswith("[") and last.endswith(")"):
            first.least, last.greatest = -inf, inf  # how pyAgrum marks ends that take any number
        ordered = sorted(intervals, key=lambda interval: interval.least)
        has_one_unit = len({singular(interval.unit) for interval in intervals}) == 1
        if has_one_unit and all(a.greatest < b.least for a, b in pairwise(ordered)):
            return intervals
    return ()
