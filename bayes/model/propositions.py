"""Propositions about variables, which are true in some possible worlds and false in the rest."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product
from operator import and_
from typing import NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bayes.errors import InvalidQuery
from bayes.model.factor import Factor, checked_shape
from bayes.model.variable import State, Variable, Variables, function_arguments, truth_words

Worlds: TypeAlias = NDArray[np.bool_]
"""Whether something holds, with an axis for each variable; of length 1 where it plays no part."""

Predicate: TypeAlias = Callable[[Variables], Worlds]


@dataclass(frozen=True, eq=False, repr=False)
class Event:
    """A proposition; `&`, `|` and `~` are and, or and not.

    >>> (event("Cavity") | event("Toothache")) & ~event("Weather", "rain", "snow")
    (Cavity ∨ Toothache) ∧ ¬(Weather ∈ {rain, snow})
    """

    text: str
    names: tuple[str, ...]
    terms: tuple[Predicate | np.ufunc, ...]  # in postfix order, to be evaluated without recursion
    _compound: bool = False

    def holds(self, variables: Variables) -> Worlds:
        """The worlds over these variables in which the event is true."""
        stack: list[Worlds] = []
        for term in self.terms:
            if isinstance(term, np.ufunc):
                stack[-term.nin :] = [term(*stack[-term.nin :])]
            else:
                stack.append(term(variables))
        return stack[0]

    @staticmethod
    def where(test: Callable[..., object], *names: str) -> "Event":
        """The event that `test`, given the states of the named variables, is true."""

        def holds(variables: Variables) -> Worlds:
            named = [variables[name] for name in names]
            truths = [
                bool(test(*states)) for states in product(*(function_arguments(v) for v in named))
            ]
            return _worlds(named, truths, variables)

        label = getattr(test, "__name__", "test").replace("<lambda>", "test")
        return Event(f"{label}({', '.join(names)})", names, (holds,))

    def __and__(self, other: "Event") -> "Event":
        return self._joined("∧", np.logical_and, other)

    def __or__(self, other: "Event") -> "Event":
        return self._joined("∨", np.logical_or, other)

    def __invert__(self) -> "Event":
        return Event(f"¬{self._operand()}", self.names, (*self.terms, np.logical_not))

    def __bool__(self) -> NoReturn:
        raise InvalidQuery("combine events with &, | and ~, not with 'and', 'or' and 'not'")

    def __repr__(self) -> str:
        return self.text

    def _operand(self) -> str:
        return f"({self.text})" if self._compound else self.text

    def _joined(self, sign: str, join: np.ufunc, other: "Event") -> "Event":
        right = as_event(other)
        return Event(
            f"{self._operand()} {sign} {right._operand()}",
            tuple(dict.fromkeys(self.names + right.names)),
            (*self.terms, *right.terms, join),
            _compound=True,
        )


Proposition: TypeAlias = Event | Mapping[str, State]
"""An event, or the states of some variables, which must all hold."""


def event(name: str, *states: State) -> Event:
    """The event that the variable is in one of the states; with none, that it is true."""

    def holds(variables: Variables) -> Worlds:
        variable = variables[name]
        chosen = [variable.index(state) for state in states or [True]]
        return _worlds([variable], [at in chosen for at in range(variable.size)], variables)

    listed = ", ".join(map(str, states))
    text = f"{name} ∈ {{{listed}}}" if len(states) > 1 else f"{name}={listed}" if states else name
    return Event(text, (name,), (holds,), _compound=len(states) > 1)


def as_event(proposition: Proposition) -> Event:
    """The event that a proposition stands for."""
    if isinstance(proposition, Event):
        return proposition
    if not isinstance(proposition, Mapping):
        raise InvalidQuery(f"{proposition!r} is no event; write event('A') or {{'A': True}}")
    parts = [event(name, state) for name, state in proposition.items()]
    return reduce(and_, parts) if parts else Event.where(lambda: True)


def indicator(proposition: Event, variables: Variables) -> Factor:
    """The table of a Boolean variable that is true exactly where the proposition is."""
    family = [*(variables[name] for name in proposition.names), Variable(proposition.text)]
    shape = checked_shape(family, "the proposition's table")
    holds = np.broadcast_to(proposition.holds(Variables(family[:-1], "it")), shape[:-1])
    return Factor(family, np.stack([holds, ~holds], axis=-1).astype(float))


def _worlds(named: Sequence[Variable], truths: Sequence[bool], variables: Variables) -> Worlds:
    table = np.reshape(truths, [variable.size for variable in named])
    return Factor(named, table).aligned(list(variables.values())) > 0


_LETTER = r"[^\s()=!≠&|∧∨¬~]"
_END_OF_WORD = f"(?!{_LETTER})"
_OR, _AND = f"(?i:or){_END_OF_WORD}|∨", f"(?i:and){_END_OF_WORD}|[∧&]"
_NOT = f"(?i:not){_END_OF_WORD}|[¬~!]"


def parse_proposition(text: str, variables: Variables) -> Event:
    """A proposition as people type it, with `not`, `and` and `or`, which bind in that order.

    >>> from bayes.examples import dentist
    >>> parse_proposition("Cavity or not Catch and Toothache=false", dentist().variables)
    Cavity ∨ (¬Catch ∧ Toothache=False)
    """
    try:
        return _PropositionReader(text, variables).whole()
    except RecursionError:
        raise InvalidQuery("the proposition is nested too deeply") from None


class _PropositionReader:
    """Recursive descent. A name may hold spaces or signs, so the known names are tried first."""

    def __init__(self, text: str, variables: Variables) -> None:
        self._text, self._rest, self._variables = text, text.strip(), variables

    def whole(self) -> Event:
        found = self._disjunction()
        if self._rest.startswith("|"):  # it could mean either of two things
            self._refuse("'or' for a disjunction, or --given for a condition")
        if self._rest:
            self._refuse("'and' or 'or'")
        return found

    def _disjunction(self) -> Event:
        found = self._conjunction()
        while self._take(_OR):
            found |= self._conjunction()
        return found

    def _conjunction(self) -> Event:
        found = self._operand()
        while self._take(_AND):
            found &= self._operand()
        return found

    def _operand(self) -> Event:
        name = self._known(self._variables)
        if not name and self._take(_NOT):
            return ~self._operand()
        if not name and self._take(r"\("):
            inner = self._disjunction()
            return inner if self._take(r"\)") else self._refuse("')'")
        variable = self._variables[name or self._word("a variable")]
        if not (sign := self._take("!=|≠|==?")):
            return self._is_true(variable)
        written = self._known(map(str, variable.states)) or self._word("a state")
        found = event(variable.name, variable.states[variable.index(written)])
        return found if sign[0] == "=" else ~found

    def _is_true(self, variable: Variable) -> Event:
        """What a name means on its own, if the states are true and false, or yes and no."""
        if variable.is_boolean:
            return event(variable.name)
        if words := truth_words(variable):
            return event(variable.name, variable.states[words["true"]])
        example = f"{variable.name}={variable.states[0]}"
        self._refuse(f"a state of {variable.name!r}, as in {example},")

    def _known(self, words: Iterable[str]) -> str:
        """The longest of some words that comes next, if any does."""
        for word in sorted(filter(self._rest.startswith, words), key=len, reverse=True):
            if self._take(re.escape(word) + _END_OF_WORD):
                return word
        return ""

    def _word(self, what: str) -> str:
        return self._take(f"{_LETTER}+") or self._refuse(what)

    def _take(self, pattern: str) -> str:
        if not (found := re.match(pattern, self._rest)):
            return ""
        self._rest = self._rest[found.end() :].lstrip()
        return found[0]

    def _refuse(self, expected: str) -> NoReturn:
        place = f"before {self._rest!r:.30}" if self._rest else "at the end"
        raise InvalidQuery(f"in {self._text!r:.80}, expected {expected} {place}")
