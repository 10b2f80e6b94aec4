"""Inferring a variable from a column: its missing values, its type, its states or intervals."""

import re
from collections.abc import Iterable
from itertools import pairwise
from math import inf
from numbers import Integral
from typing import NoReturn, TypeAlias
from unicodedata import normalize

import numpy as np

from bayes.data.column import Column, CompoundCell, MissingText, Provenance, displayed
from bayes.data.spelling import canonical
from bayes.errors import DataError, listing
from bayes.model import BOOLEAN, Interval, Table, Variable, typed_states
from bayes.model.measures import BARE, ISO_DATE, Scale, measure_text, measures_in

Bins: TypeAlias = int | Iterable[object]
"""How many intervals a column is divided into, or the numbers or dates at which it is cut."""

DEFAULT_BINS = 5
MOST_INTEGERS, MOST_FRACTIONS = 20, 10  # more distinct numbers than this become intervals
MOST_LABELS = 1000  # a column with more distinct texts is no variable, unless it is asked for
MOST_STRAYS = 3  # with more distinct words such as A12 among its numbers, a column holds codes
CODE = re.compile(r"[^\W\d].*\d|\d.*[^\W\d]")
QUANTITY = re.compile(r"\W?[\d.,]+ ?[^\d\s.,:+\u2013-](?!\d)")
ABBREVIATION = re.compile(r"(?!(LOW|MID|MED|HIGH|YES|POS|NEG|OFF|GOOD|BAD|TRUE|FALSE)$)[A-Z]{2,5}")
ZERO_PADDED = re.compile(r"0[0-9]+")  # 007 is a code, not a number
ID = re.compile(r"(?i:(.*[\W_])?(id|key|no\.?|nr|#)|index|row)|.*[a-z]I[dD]|Unnamed: 0")
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")
DASH = re.compile(r"[-–—]+|\.")
PLAIN = {"number": r"^[-+−]?[\d.,](.*[\d.,])?$", "date": ISO_DATE.pattern, "duration": r":\d\d:"}
SETTLE = (
    "list all the texts that mean missing, NA too (--missing TEXT for each, or missing=[...] in"
    " Python; --missing= for none)"
)


class ColumnContents:
    """What a column holds, where no states are declared for it."""

    def __init__(self, column: Column, table: Iterable[Column], places: Provenance) -> None:
        self.column, self._places, self._counts = column, places, column.counts()
        self.numbers = np.unique(column.numbers[np.isfinite(column.numbers)])
        self._words = {at: word for at, word in column.words.items() if at not in column.marks}
        self.na_reading = self._na_reading(table)
        if column.has_levels or self.na_reading == "a state":
            marks = column.marks.items()
            self._words |= {at: word for at, word in marks if column.has_levels or word == "NA"}
        self.present = sorted([*np.flatnonzero(~np.isnan(column.numbers)).tolist(), *self._words])
        self._rows = self._counts[self.present].sum()
        self._word_rows = self._counts[[*self._words]].sum()
        self._is_numeric = (  # most cells, or most distinct ones, are numbers or dates
            (2 * self._word_rows < self._rows or len(self._words) < len(self.numbers))
            and not column.has_levels
            and not any(type(v) is str and ZERO_PADDED.fullmatch(v) for v in column.values)
        )
        self._has_fractions = bool((self.numbers % 1).any())

    def has_many_numbers(self) -> bool:
        """Whether the column holds too many distinct numbers or dates for each to be a state."""
        most = MOST_FRACTIONS if self._has_fractions else MOST_INTEGERS
        return bool(self._is_numeric) and len(self.numbers) > most

    def has_unread_numbers(self) -> bool:
        """Whether many of its words are numbers with a unit that is not read, as in 50 sq ft."""
        return len([*filter(QUANTITY.match, self._words.values())]) > MOST_INTEGERS

    def why_no_variable(self) -> str | None:
        """Why the column is no variable, as in "an id"; None if it may be one."""
        if not self.present:
            return "empty"
        if isinstance(self.column.values[self.present[0]], CompoundCell):
            return "lists"
        distinct, words = np.count_nonzero(self._counts[self.present]), self._words.values()
        (_, scale, doubt, unit), is_unique = self.column.measures, distinct == self._rows > 1
        if self._has_fractions and not words and scale == "number":
            return None
        # R and pandas give their row labels no heading; but a file may have no headings at all.
        has_headings = self._places.header or not self._places.source
        is_index = has_headings and self.column.name == "column 1"
        if (is_index or ID.fullmatch(self.column.name)) and (is_unique or distinct > 100):
            return "an id"
        if not self.has_many_numbers():
            is_text = len(words) > MOST_STRAYS or not self._is_numeric or scale != "number"
            most = 7 if is_unique else min(MOST_LABELS, max(MOST_INTEGERS, self._rows / 2))
            return "an id or free text" if is_text and distinct > most else None
        most = 0 if scale == "duration" else MOST_INTEGERS  # 9:12 beside 9.12 may be anything
        if len(words) > most or len([*filter(CODE.search, words)]) > MOST_STRAYS:
            return "codes or free text"
        if is_unique and not unit and distinct == np.ptp(self.numbers) + 1:
            return "an id"  # the rows' numbers
        return doubt if doubt and scale == "date" else None

    def variable(self, bins: Bins | None, weights: Table | None) -> Variable:
        """The variable for the column; no order of the rows matters to it."""
        column, (numbers, scale, doubt, _) = self.column, self.column.measures
        if not self.present:
            raise DataError(f"the column {column.name!r} is empty, so its states are unknown")
        # Beside a few numbers, a word that recurs is a state, as in 1, 2, 3, more.
        is_stray = self._word_rows == len(self._words) < self._rows / 10 and scale == "number"
        if self._words and (bins is not None or (self._is_numeric and is_stray)):
            fault = f"holds {scale}s, but also {self._listed_words()}"
            self._refuse(self._words, f"{fault}; correct that, declare the states, or {SETTLE}")
        if doubt and (bins is not None or doubt.startswith(BARE)):
            self._refuse(self.present, f"holds {doubt}")
        if bins is not None:
            return Variable(column.name, intervals_for(column, bins, weights))
        spellings = self.spellings()
        order = range(len(numbers)) if column.has_levels else np.argsort(numbers).tolist()
        texts = list(dict.fromkeys(text for at in order if (text := spellings[at]) is not None))
        if {"True", "False"}.issuperset(texts) and not (column.has_levels and len(texts) > 1):
            return Variable(column.name, BOOLEAN)
        states = list(typed_states(texts))
        if not column.has_levels and (self._words or not self._is_numeric):
            states.sort(key=lambda state: state.least if isinstance(state, Interval) else state)
        return Variable(column.name, states)

    def spellings(self) -> list[str | None]:
        """For each value, the text of its state, or None if it is missing."""
        column = self.column
        texts = {at: column.texts[at] for at in self.present}
        if not self._words and (self._is_numeric or column.has_levels):
            texts = self._number_spellings(texts)
        elif {"true", "false"}.issuperset(map(str.lower, texts.values())):
            texts = {at: text.capitalize() for at, text in texts.items()}
        elif not column.has_levels:
            texts = self._checked_words(texts)
        return [texts.get(at) for at in range(len(column.values))]

    def _number_spellings(self, texts: dict[int, str]) -> dict[int, str]:
        """One spelling for each number, as 1 for 1.0. Texts such as 5% or 3 May 2020 are kept."""
        numbers, scale, doubt, unit = self.column.measures
        is_plain = any(re.search(PLAIN[scale], text) for text in texts.values())
        if doubt or (not is_plain and len(set(texts.values())) == len(self.numbers)):
            return texts
        standard = {  # a float would lose the last digits of a long code
            at: text if text.isdigit() and not unit else measure_text(numbers[at], scale, unit)
            for at, text in texts.items()
        }
        fractions = {at: texts[at] for at, text in standard.items() if "." in text}
        if len(fractions) <= MOST_FRACTIONS:
            self._checked_words(fractions)  # 1.1 and 1.10 may be two versions
        return standard

    def _na_reading(self, table: Iterable[Column]) -> str:
        """What NA is among words: a state beside EU and APAC, or beside R's NA; else missing."""
        column, words = self.column, self._words.values()
        found = [at for at, word in column.marks.items() if word == "NA"]
        if not found or not words or column.has_levels:
            return ""
        if any(isinstance(value, MissingText) and value == "NA" for value in column.values):
            return "a state"
        if not all(map(ABBREVIATION.fullmatch, words)):
            return "missing"
        if any({*c.words.values()} == {"NA"} and np.isfinite(c.numbers).any() for c in table):
            fault = f"holds NA, which may be a state here but is missing elsewhere; {SETTLE}"
            self._refuse(found, fault)
        return "a state"

    def _checked_words(self, texts: dict[int, str]) -> dict[int, str]:
        """The texts, unless one is in doubt: 'Aa' and 'AA' may be one state or two."""
        spelt, first = {at: canonical(text) for at, text in texts.items()}, dict[str, int]()
        is_answer = self._is_numeric or {"yes", "no", "true", "false"} & {*spelt.values()}
        for at, text in texts.items():
            if isinstance(self.column.values[at], CompoundCell):
                self._refuse([at], f"holds {text:.80}, which is not one state")
            if SPREADSHEET_ERROR.fullmatch(text):
                self._refuse([at], f"holds the spreadsheet error {text}")
            if is_answer and self.column.has_marks and DASH.fullmatch(text):
                fault = f"holds {self._listed_words()}, and a dash or a dot may mean missing"
                self._refuse([at], f"{fault}; {SETTLE}")
            texts[at] = texts[known := first.setdefault(spelt[at], at)]
            if normalize("NFC", texts[at]) != normalize("NFC", text):
                pair = sorted([known, at], key=lambda value: (self.column.codes == value).argmax())
                both = " and ".join(repr(self.column.values[value]) for value in pair)
                advice = "spell them alike or, if they are two states, declare the states"
                self._refuse(pair[1:], f"holds both {both}; {advice}")
        return texts

    def _listed_words(self) -> str:
        return listing(sorted(set(map(repr, self._words.values()))))

    def _refuse(self, values: Iterable[int], fault: str) -> NoReturn:
        row = int(np.isin(self.column.codes, list(values)).argmax())
        raise DataError(f"{self._places.of(row)}: column {self.column.name!r} {fault}")


def intervals_for(column: Column, bins: Bins, weights: Table | None) -> list[Interval]:
    """The intervals that `bins` asks for. The outer ones are open, so any number has one."""
    numbers, scale, _, unit = column.measures
    if isinstance(bins, Integral) and int(bins) > 0:
        cuts = equal_frequency_cuts(numbers, column.counts(weights), int(bins), scale)
    else:
        given = bins if isinstance(bins, Iterable) and not isinstance(bins, str) else [None]
        points, found, doubt, _ = measures_in(list(map(displayed, given)), ",", unit)
        if doubt:
            raise DataError(f"the cut points of {column.name!r} are {doubt}")
        if np.isnan(points).any() or (found != scale and len(points)):
            fault = f"bins are a number of intervals or {scale}s to cut at, not {bins!r}"
            raise DataError(f"{fault}. The unit of {column.name!r} is {unit}" if unit else fault)
        cuts = points.tolist()
    ends = pairwise(sorted({-inf, *cuts, inf}))
    return [Interval.between(low, high, scale, unit) for low, high in ends]


def equal_frequency_cuts(numbers: Table, counts: Table, bins: int, scale: Scale) -> list[float]:
    """Cut points that put about as many cases in each interval, and never part equal numbers.

    Each interval takes its share of the cases that are left, so one common number, such as 0,
    does not use up several intervals.

    >>> counts = np.array([90, 1, 1, 1, 1])
    >>> equal_frequency_cuts(np.array([0, 1.2, 2.7, 3.1, 4.9]), counts, 3, "number")
    [0.6, 3.0]
    """
    usable = np.isfinite(numbers) & (counts > 0)
    distinct, which = np.unique(numbers[usable], return_inverse=True)
    below = np.r_[0, np.bincount(which, counts[usable]).cumsum()]  # cases below each number
    cuts, start = [], 0
    for remaining in range(min(bins, len(distinct)), 1, -1):
        if start + 1 >= len(distinct):
            break
        share = below[start] + (below[-1] - below[start]) / remaining
        start += 1 + int(abs(below[start + 1 : -1] - share).argmin())
        low, high = distinct[start - 1 : start + 1].tolist()
        cuts.append(_roundest(low, high) if scale == "number" else high)
    return cuts


def _roundest(low: float, high: float) -> float:
    """A number with few digits that is above `low` and at most `high`."""
    middle = low / 2 + high / 2
    rounded = (float(f"{near:.{digits}g}") for digits in range(1, 17) for near in (middle, high))
    return next((cut for cut in rounded if low < cut <= high), high)
