"""Matching cells to a variable's states, and headings to names, despite differences in spelling."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from difflib import get_close_matches
from unicodedata import normalize

import numpy as np

from bayes.data.column import Column, CompoundCell, displayed
from bayes.data.evidence_rows import UNOBSERVED
from bayes.errors import DataError, listing
from bayes.model import Interval, Variable
from bayes.model.interval import may_be_minutes
from bayes.model.measures import DIGIT, measure_text
from bayes.model.variable import amounts, state_hint, truth_words

UNKNOWN_STATE = -2
SAMPLE = 200  # rows, which are enough to see what a column holds
NUMBER = re.compile(r"[+-]?([0-9]{1,20}([.,][0-9]{0,20})?|[.,][0-9]{1,20})([eE][+-][0-9]{1,3})?")
THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}([., \xa0][0-9]{3})+")


def canonical(text: str) -> str:
    """One spelling for texts that differ in case, spacing, a full stop or a number's form.

    >>> canonical("Wet grass") == canonical("wet_grass"), canonical("2,50") == canonical("2.5")
    (True, True)
    """
    text = normalize("NFKC", text).strip()
    if NUMBER.fullmatch(text):
        return str(Decimal(text.replace(",", ".")).normalize() + 0)
    return "".join(text.casefold().replace("_", " ").split()).removesuffix(".") or text


def matched_headings(headings: Iterable[str], names: Collection[str]) -> list[str]:
    """The headings, each in the spelling of the one name that it matches, if there is one."""
    headings = list(headings)
    if all(heading in names for heading in headings):
        return headings
    spelt = {name: canonical(name) for name in names}
    counts = Counter(spelt.values())
    by_spelling = {spelt[name]: name for name in names if counts[spelt[name]] == 1}
    return [h if h in names else by_spelling.get(canonical(h), h) for h in headings]


def names_none(headings: Iterable[str], names: Iterable[str]) -> str:
    """The message for a table that has none of the expected columns."""
    return f"the headings ({listing(list(map(repr, headings)))}) name none of {listing([*names])}"


def state_positions(variable: Variable, column: Column) -> list[int]:
    """For each of a column's values: its state's position, UNOBSERVED, or UNKNOWN_STATE."""
    exact, values = {str(state): at for at, state in enumerate(variable.states)}, column.values
    if intervals := variable.intervals:
        found = _interval_positions(intervals, column)
    else:
        found = [exact.get(v, UNKNOWN_STATE) if type(v) is str else UNKNOWN_STATE for v in values]
    if UNKNOWN_STATE not in found:
        return found
    unit = "" if intervals else variable.unit  # their numbers have been placed
    numbers, scale, doubt, _ = column.measures if intervals else column.measures_with(unit)
    by_amount = {n: at for at, n in enumerate(amounts(variable))} if unit and not doubt else {}
    alike = {word: {at} for word, at in truth_words(variable).items()}
    for text, at in exact.items():
        alike.setdefault(canonical(text), set()).add(at)

    def position(at: int) -> int:
        """The state with this text, or else the only one with the same canonical form."""
        if not (text := displayed(values[at])) or text in exact:
            return exact[text] if text else UNOBSERVED
        if unit and DIGIT.search(text):  # 2 MW is not 2 mW
            return by_amount.get(numbers[at], UNKNOWN_STATE)
        readings = [text]
        if isinstance(values[at], str) and THOUSANDS.fullmatch(text):
            readings.append(re.sub("[., \xa0]", "", text))
        elif not (doubt or np.isnan(numbers[at]) or text.isdigit()):
            readings.append(measure_text(numbers[at], scale))
        states = {state for reading in readings for state in alike.get(canonical(reading), ())}
        if len(states) == 1:
            return states.pop()
        return UNOBSERVED if at in column.marks else UNKNOWN_STATE

    return [position(at) if state == UNKNOWN_STATE else state for at, state in enumerate(found)]


def _interval_positions(intervals: Sequence[Interval], column: Column) -> list[int]:
    numbers, scale, doubt, _ = column.measures_with(intervals[0].unit)
    if scale == "duration" and may_be_minutes(intervals, column.texts):
        doubt = "durations that may start with the hours or the minutes; write them as 00:05:30"
    if doubt:
        raise DataError(f"column {column.name!r} holds {doubt}")
    least, greatest = np.transpose([(each.least, each.greatest) for each in intervals])
    order = np.argsort(least)
    nearest = order[np.searchsorted(least, numbers, "right", order) - 1]
    inside = (least[nearest] <= numbers) & (numbers <= greatest[nearest])
    inside &= intervals[0].scale in (scale, None)
    return list(np.where(inside, nearest, UNKNOWN_STATE).tolist())


def why_no_state(variable: Variable, value: object, *, with_hint: bool) -> str:
    """The message for a value that stands for no state."""
    if isinstance(value, CompoundCell):
        return f"{value:.80} is not one state of {variable.name!r}"
    value = value.strip() if isinstance(value, str) else value
    fault = f"no state {value!r:.80} of variable {variable.name!r}"
    return f"{fault}. {state_hint(variable, value)}" if with_hint else fault


def meant_for(column: Column, variables: list[Variable]) -> list[str]:
    """The variables whose states most of a column's cells are."""
    sample = column.take(slice(None, None, len(column.codes) // SAMPLE + 1))
    counts, fitting = sample.counts(), set()
    for variable in () if sample.measures.doubt else {v.states: v for v in variables}.values():
        found = np.array(state_positions(variable, sample), int)
        if counts[found >= 0].sum() >= max(1, counts[found == UNKNOWN_STATE].sum()):
            fitting.add(variable.states)
    return [variable.name for variable in variables if variable.states in fitting]


def misspelt_name(heading: str, names: list[str]) -> str | None:
    """The name that a heading nearly spells. X1 is no misspelling of X2."""
    spelt, heading = {canonical(name): name for name in names}, canonical(heading)
    for near in get_close_matches(heading, spelt, 1, 0.75):
        if re.sub(r"\d+", "0", near) != re.sub(r"\d+", "0", heading):
            return spelt[near]
    return None
