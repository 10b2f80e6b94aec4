"""From each way of writing a node's table to an array with the axes (*parents, child).

A node knows only its parents' names. These functions run once a network has told their states.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from bayes.errors import InvalidNetwork, UnknownState, listing
from bayes.model.factor import Factor, Table, checked_shape, shaped, unchecked
from bayes.model.noisy_max import NoisyMax, checked_rows
from bayes.model.variable import Variable, function_arguments, truth_words

Family: TypeAlias = tuple[Variable, ...]
"""A node's parents, then its own variable."""


def row_title(family: Family, positions: Sequence[int]) -> str:
    """One row of a node's table in probability notation, as in P(Late | Weather=rain)."""
    *parents, child = family
    given = ", ".join(f"{p.name}={p.states[at]}" for p, at in zip(parents, positions, strict=True))
    return f"P({child.name} | {given})" if given else f"P({child.name})"


def _title(family: Family) -> str:
    return f"the table of {family[-1].name!r}"


def from_array(array: ArrayLike, family: Family) -> Table:
    """An array, which must have an axis for each variable."""
    return shaped(array, family, _title(family))


def from_factor(cpt: Factor, family: Family) -> Table:
    """A factor's table, with its rows put in the order of the family's states."""
    table = cpt.table
    for axis, (old, new) in enumerate(zip(cpt.variables, family, strict=True)):
        try:
            if old != new:
                table = table.take([old.index(state) for state in new.states], axis)
        except UnknownState as error:
            raise InvalidNetwork(f"{_title(family)} has no row for a new state: {error}") from None
    return table


def from_rows(rows: Mapping[Any, Any], family: Family) -> Table:
    """A row for each combination of the parents' states, each given once."""
    shape = checked_shape(family, _title(family))
    found: dict[tuple[int, ...], list[float]] = {}
    for key, row in rows.items():
        positions = _row_positions(family, key)
        if positions in found:
            raise InvalidNetwork(f"the row {row_title(family, positions)} is given twice")
        found[positions] = _row_numbers(family, positions, row)
    try:
        return np.array([found[at] for at in product(*map(range, shape[:-1]))]).reshape(shape)
    except KeyError as missing:
        raise InvalidNetwork(f"the row {row_title(family, missing.args[0])} is missing") from None


def _row_positions(family: Family, key: object) -> tuple[int, ...]:
    states = key if isinstance(key, tuple) else (key,)
    if len(states) != len(family) - 1:
        parents = ", ".join(parent.name for parent in family[:-1])
        raise InvalidNetwork(f"{_title(family)} has the key {key!r}; it needs ({parents})")
    try:
        return tuple(map(Variable.index, family, states))
    except UnknownState as error:
        raise InvalidNetwork(f"{_title(family)}: {error}") from None


def _row_numbers(family: Family, positions: Sequence[int], row: Any) -> list[float]:
    """A row's probabilities, in the order of the states."""
    child = family[-1]
    if isinstance(row, (float, Real)) and child.is_boolean:
        if 0 <= (chance := float(row)) <= 1:
            return [chance if true else 1 - chance for true in function_arguments(child)]
        fault = f"holds {row}, which is no probability"
    elif not isinstance(row, Mapping):
        fault = f"is {row!r}; it must map states to probabilities or, if Boolean, be P(True)"
    elif row.keys() != set(child.states):  # so that a misspelt state does not become a new one
        states = [listing([repr(state) for state in keys]) for keys in (row, child.states)]
        fault = f"has the states {states[0]}, but the first row has {states[1]}"
    elif not all(isinstance(number, (float, Real)) for number in row.values()):
        fault = f"must hold numbers: {row!r}"
    else:
        return [float(row[state]) for state in child.states]
    raise InvalidNetwork(f"the row {row_title(family, positions)} {fault}")


def from_function(function: Callable[..., object], family: Family) -> Table:
    """Probability 1 for the state that the function gives."""
    *parents, child = family
    shape = checked_shape(family, _title(family))
    outcomes = [function(*states) for states in product(*[function_arguments(p) for p in parents])]
    try:
        positions = [_outcome_position(child, outcome) for outcome in outcomes]
    except UnknownState as error:
        raise InvalidNetwork(f"the function of {child.name!r} gave {error}") from None
    table = np.zeros((len(positions), child.size))
    table[np.arange(len(positions)), positions] = 1
    return table.reshape(shape)


def _outcome_position(child: Variable, outcome: object) -> int:
    """The state that a function gave. A truth value names yes or no, however they are spelt."""
    if isinstance(outcome, (int, np.bool_)) and outcome in (0, 1) and (words := truth_words(child)):
        return words["true" if outcome else "false"]
    return child.index(outcome)


def from_effects(
    effects: Sequence[ArrayLike], leak: ArrayLike, highest_first: bool, family: Family
) -> NoisyMax:
    """A noisy-MAX from an array for each parent, with the axes (parent, child)."""
    *parents, child = family

    def checked(rows: ArrayLike, cause: str, *axes: Variable) -> Table:
        title = f"the effect of {cause} on the noisy-MAX node {child.name!r}"
        return checked_rows(shaped(rows, axes, title), title, child.name)

    tables = [
        checked(effect, repr(p.name), p, child) for p, effect in zip(parents, effects, strict=True)
    ]
    return NoisyMax(family, tables, checked(leak, "the leak", child), highest_first)


def from_noisy(cpt: NoisyMax, family: Family) -> NoisyMax:
    """A noisy-MAX, with its rows put in the order of the family's states."""
    child, old = family[-1], zip(cpt.variables, cpt.effects, strict=False)
    effects = [
        from_factor(unchecked(Factor, (parent, child), effect), (new, child))
        for new, (parent, effect) in zip(family, old, strict=False)
    ]
    return from_effects(effects, cpt.leak, cpt.highest_first, family)


def noisy_or(chances: Sequence[float], leak: float, family: Family) -> NoisyMax:
    """The noisy-MAX in which only a true parent has an effect."""
    effects = []
    for parent, chance in zip(family, chances, strict=False):
        if not truth_words(parent):
            raise InvalidNetwork(
                f"noisy-OR {family[-1].name!r}: {parent.name!r} is not Boolean, nor yes and no."
                " For other states, use Node.noisy_max"
            )
        effects.append(
            [[chance, 1 - chance] if true else [0, 1] for true in function_arguments(parent)]
        )
    return from_effects(effects, [leak, 1 - leak], True, family)


def noisy_max(causes: Sequence[Mapping[Any, Table]], leak: Table, family: Family) -> NoisyMax:
    """A noisy-MAX from each parent's rows by state. A state without a row has no effect."""
    effects = []
    for parent, rows in zip(family, causes, strict=False):
        effects.append(np.eye(1, len(leak)).repeat(parent.size, axis=0))
        for state, row in rows.items():
            effects[-1][_position(parent, state, family[-1])] = row
    return from_effects(effects, leak, False, family)


def effect_row(child: Variable, cause: str, chances: object) -> Table:
    """One cause's row. Unless the lowest state is given, it takes what the others leave."""
    if not isinstance(chances, Mapping) or not all(isinstance(p, Real) for p in chances.values()):
        raise InvalidNetwork(f"noisy-MAX {child.name!r}: {cause} must map states to chances")
    given = {_position(child, state, child): chance for state, chance in chances.items()}
    given.setdefault(0, max(0, 1 - sum(given.values())))
    return np.array([given.get(at, 0) for at in range(child.size)], float)


def _position(variable: Variable, state: object, child: Variable) -> int:
    try:
        return variable.index(state)
    except UnknownState as error:
        raise InvalidNetwork(f"noisy-MAX {child.name!r}: {error}") from None
