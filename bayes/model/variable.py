"""Discrete random variables."""

import re
from collections.abc import Iterable, Iterator, Mapping, ValuesView
from contextlib import suppress
from copy import copy
from itertools import compress
from math import nan
from typing import Any, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np

from bayes.arguments import Names
from bayes.errors import (
    InvalidNetwork,
    InvalidQuery,
    UnknownState,
    UnknownVariable,
    did_you_mean,
    listing,
)
from bayes.model.interval import Interval, as_intervals, may_be_minutes
from bayes.model.measures import DIGIT, TwoReadings, measure_of, measures_in, other_unit, unit_in

State: TypeAlias = str | bool | int
ValueT = TypeVar("ValueT")

BOOLEAN: tuple[State, ...] = (True, False)
NO_STATES = frozenset({type(None), list, dict, set})  # an empty cell, or not hashable
TRUTH_PAIRS = [("true", "false"), ("yes", "no"), ("y", "n"), ("t", "f"), ("1", "0")]
INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")  # only as Python spells it: not 01, +1 or 1.0


class TruthWord(int):
    """A state such as "no" as the number 0 or 1, which still equals and prints as its text.

    >>> no = TruthWord("no")
    >>> bool(no), no == "no", no.upper(), sum([no, TruthWord("Yes")])
    (False, True, 'NO', 1)
    """

    text: str

    def __new__(cls, text: str) -> Self:
        word = super().__new__(cls, any(text.lower() == yes for yes, _ in TRUTH_PAIRS))
        word.text = text
        return word

    def __eq__(self, other: object) -> bool:
        return other == (self.text if isinstance(other, str) else int(self))

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.text)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return repr(self.text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.text, name)


class _NameAndStates(NamedTuple):
    name: str
    states: tuple[State, ...]


class Variable(_NameAndStates):
    """A name, and the states of which exactly one holds.

    >>> Variable("Weather", ["sunny", "rain"]).index("rain")
    1
    >>> Variable("Alarm", ["FALSE", "TRUE"]).index(True)
    1
    >>> Variable("Age", ["[0, 18)", "[18, 65)", "[65, inf)"]).index(53)
    1
    """

    __slots__ = ()

    def __new__(cls, name: str, states: Iterable[State] = BOOLEAN) -> Self:
        if not isinstance(name, str) or not name:
            raise InvalidNetwork(f"a variable's name must be some text, not {name!r}")
        if states is not BOOLEAN:
            states = _checked_states(name, states)
        return tuple.__new__(cls, (name, states))

    @property
    def size(self) -> int:
        """The number of states."""
        return len(self.states)

    @property
    def labels(self) -> list[str]:
        """The states as text."""
        return [str(state) for state in self.states]

    @property
    def is_boolean(self) -> bool:
        """Whether the states are true and false, however they are spelt."""
        spellings = (str(state).lower() for state in self.states)
        return self.states is BOOLEAN or sorted(spellings) == ["false", "true"]

    @property
    def intervals(self) -> tuple[Interval, ...]:
        """The states as intervals, if the variable stands for a number; otherwise nothing."""
        return as_intervals(self.states)

    @property
    def unit(self) -> str:
        """The unit of the numbers in the states, such as "kg" or "%"; empty if they have none."""
        if intervals := self.intervals:
            return intervals[0].unit
        numbers, _, _, unit = measures_in(labels := self.labels, ",")
        unread = compress(labels, np.isnan(numbers))  # such as "none"; but "2 g" has another unit
        return "" if not unit or any(map(DIGIT.search, unread)) else unit

    def index(self, state: object, *_: object) -> int:
        """The position of a state, given as itself, as text, or as a number in its interval."""
        try:
            return self.states.index(state)
        except (ValueError, TypeError):  # some values, such as pandas.NA, refuse to be compared
            return self._index_by_spelling(state)

    def _index_by_spelling(self, state: object) -> int:
        if isinstance(state, float) and state.is_integer():
            state = int(state)  # as pandas keeps a column of numbers that has gaps
        spelling, spellings = str(state), [str(known) for known in self.states]
        if spelling in spellings:
            return spellings.index(spelling)
        if (self.is_boolean or spelling.isdigit()) and spelling.lower() in truth_words(self):
            return truth_words(self)[spelling.lower()]
        with suppress(ValueError):  # another form of a number, such as 1.0 or 0.50
            if "." in spelling:
                return spellings.index(repr(float(spelling)).removesuffix(".0"))
        intervals, unit = self.intervals, self.unit
        try:
            if not intervals and (unit or unit_in(spelling)):
                scale, number = measure_of(spelling, unit)
                return amounts(self).index(number if scale == "number" else nan)
            if intervals and may_be_minutes(intervals, [spelling]):
                raise TwoReadings("It has two readings. Write it like 00:05:30.")
            return [interval.holds(spelling) for interval in intervals].index(True)
        except ValueError as error:
            hint = str(error) if isinstance(error, TwoReadings) else state_hint(self, state)
        raise UnknownState(f"no state {state!r} of variable {self.name!r}. {hint}")


def amounts(variable: Variable) -> list[float]:
    """The number in each state, as 5 in "5 mg"; NaN for a word. Dates and durations have none."""
    numbers, scale, *_ = measures_in(variable.labels, ",")
    return list(numbers.tolist()) if scale == "number" else []


def state_hint(variable: Variable, value: object) -> str:
    """What to give in place of a value that is none of a variable's states."""
    intervals, unit, labels = variable.intervals, variable.unit, listing(variable.labels)
    if intervals and intervals[0].scale not in ("number", None):
        return f"Give a {intervals[0].scale} in one of {labels}."
    is_numeric = intervals or unit or all(type(s) is int for s in variable.states)
    if is_numeric and (given := other_unit(str(value).strip(), unit)):
        return f"The unit {given!r} is not that of its states: {labels}."
    if intervals:
        return f"Give a number in one of {labels}."
    return f"Choose from {labels}." if unit else did_you_mean(value, variable.states)


def function_arguments(variable: Variable) -> tuple[State, ...]:
    """The states to pass to a user's function, for which any text, even "no", would be true."""
    if variable.states is BOOLEAN or not truth_words(variable):
        return variable.states
    if variable.is_boolean:
        return tuple(str(state).lower() == "true" for state in variable.states)
    return tuple(TruthWord(state) if isinstance(state, str) else state for state in variable.states)


def truth_words(variable: Variable) -> dict[str, int]:
    """If the states mean yes and no: for each word such as "y" or "false", its position."""
    spellings = [str(state).lower() for state in variable.states[:3]]
    for pair in TRUTH_PAIRS:
        if sorted(spellings) == sorted(pair):
            yes = spellings.index(pair[0])
            pairs = TRUTH_PAIRS[:1] if pair == ("1", "0") else TRUTH_PAIRS
            return {word: at for a, b in pairs for word, at in ((a, yes), (b, 1 - yes))}
    return {}


def typed_states(texts: Iterable[str]) -> tuple[State, ...]:
    """The states that some texts spell: all integers, all Booleans, all intervals, or else text.

    Nothing is lost: `str` of each state is the text that it came from.

    >>> typed_states(["1", "2"]), typed_states(["False", "True"]), typed_states(["01", "1"])
    ((1, 2), (False, True), ('01', '1'))
    """
    texts = tuple(texts)
    if all(map(INTEGER.fullmatch, texts)):
        return tuple(map(int, texts))
    if {"True", "False"}.issuperset(texts):
        return tuple(text == "True" for text in texts)
    return tuple(map(copy, as_intervals(texts))) or texts  # copies, since a reader adds their means


def _checked_states(name: str, states: Iterable[State]) -> tuple[State, ...]:
    if isinstance(states, str) or not isinstance(states, Iterable):
        raise InvalidNetwork(f"the states of {name!r} must be a list, not {states!r}")
    states = tuple(states.tolist() if hasattr(states, "tolist") else states)
    if not NO_STATES.isdisjoint(map(type, states)):
        raise InvalidNetwork(f"the states of {name!r} must be text, integers or Booleans")
    if not states:
        raise InvalidNetwork(f"variable {name!r} has no states")
    # 1 and "1" would be one state in a file, and 1 and True are one key of a mapping.
    for spellings in (states, tuple(map(str, states))):
        if len(set(spellings)) < len(states):
            twice = next(state for state in spellings if spellings.count(state) > 1)
            raise InvalidNetwork(f"variable {name!r} has the state {twice!r} twice")
    return states


Targets: TypeAlias = tuple[Variable, ...]
"""The variables that one query asks about."""


class ByName(Mapping[str, ValueT]):
    """A read-only mapping from variable names, whose error for a typo suggests the nearest name."""

    __slots__ = ("_items", "_owner")

    def __init__(self, items: dict[str, ValueT], owner: str) -> None:
        self._items, self._owner = items, owner

    def __getitem__(self, name: str) -> ValueT:
        try:
            return self._items[name]
        except (KeyError, TypeError):
            hint = did_you_mean(name, self._items)
            raise UnknownVariable(f"no variable {name!r} in {self._owner}. {hint}") from None

    def __contains__(self, name: object) -> bool:
        return name in self._items

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def values(self) -> ValuesView[ValueT]:
        return self._items.values()

    def __repr__(self) -> str:
        return repr(self._items)


class Variables(ByName[Variable]):
    """A model's variables, by their distinct names."""

    __slots__ = ()

    def __init__(self, variables: Iterable[Variable], owner: str) -> None:
        named: dict[str, Variable] = {}
        for variable in variables:
            if variable.name in named:
                raise InvalidNetwork(f"{owner} has two variables {variable.name!r}", variable.name)
            named[variable.name] = variable
        super().__init__(named, owner)

    def targets(self, names: Names) -> Targets:
        """The query variables that some names stand for: at least one, and none twice."""
        if isinstance(names, str):
            return (self[names],)
        # Evidence that is passed in their place would otherwise be read as a list of names.
        if isinstance(names, (Mapping, set, Variable)) or not isinstance(names, Iterable):
            raise InvalidQuery(f"the targets are a name or a list of names, not {names!r:.80}")
        targets = tuple(self[name] for name in names)
        if not targets or len(set(targets)) < len(targets):
            raise InvalidQuery(f"name one or more variables to ask about, each once: {names!r}")
        return targets
