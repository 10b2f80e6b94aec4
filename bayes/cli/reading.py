"""The options that say how to read a table of cases."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import Parameter

from bayes.errors import InvalidQuery

MOST_PLAIN_INTERVALS = 10  # a greater N in NAME=N is more likely meant as a cut point


@Parameter(name="*", group="Reading the table")
@dataclass(frozen=True, kw_only=True)
class CellOptions:
    """Where a file's cases are, and which cells are empty.

    Args:
        missing: A text that means missing in the cases; all others are then states. Repeat it for
            each, or write --missing= for none.
        encoding: The encoding of a CSV file that is not Unicode, such as cp1250.
        sheet: The sheet of a workbook that has the cases.
        header: Take the first row as the header, and all others as cases; or there is none.
        skip: A line to leave out, or several, as in 2-5. Repeat it for each.
    """

    missing: Annotated[Sequence[str], Parameter(allow_leading_hyphen=True)] = ()
    encoding: str | None = None
    sheet: str | None = None
    header: Annotated[bool | None, Parameter(negative="--no-header")] = None
    skip: Sequence[str] = ()

    def reading(self) -> dict[str, Any]:
        """The options as `Dataset` takes them."""
        return {
            "missing": self.missing or None,
            "encoding": self.encoding,
            "sheet": self.sheet,
            "header": self.header,
            "skip": [
                line for text in self.skip for part in text.split(",") for line in _lines(part)
            ],
        }


@dataclass(frozen=True, kw_only=True)
class CaseOptions(CellOptions):
    """The same, where the cases are counted.

    Args:
        weights: The column that says how many cases each row counts for.
    """

    weights: str | None = None

    def reading(self) -> dict[str, Any]:
        return super().reading() | {"weights": self.weights}


@dataclass(frozen=True, kw_only=True)
class TableOptions(CaseOptions):
    """The same, where the table also gives the variables their states.

    Args:
        states: A column's states in their order, as in Risk=low,mid,high. Repeat it for each.
        bins: How many intervals a column of many numbers becomes (by default, 5): N for all,
            NAME=N for one (up to 10), or its cut points, as in Age=18,65. Write a single cut
            point as Age=18.0. Repeat it to combine these.
    """

    states: Sequence[str] = ()
    bins: Sequence[str] = ()

    def reading(self) -> dict[str, Any]:
        from bayes.model import typed_states

        states = {name: typed_states(texts) for name, texts in lists_by_name(self.states).items()}
        return super().reading() | {"states": states, "bins": _bins(self.bins)}


def _lines(text: str) -> range:
    """The lines that a number, or a range such as 2-5, stands for."""
    found = re.fullmatch(r" *([1-9][0-9]{0,6})(?:-([1-9][0-9]{0,6}))? *", text)
    if not found or not (lines := range(int(found[1]), int(found[2] or found[1]) + 1)):
        raise InvalidQuery(f"--skip takes a line's number, or a range such as 2-5, not {text!r}")
    return lines


def lists_by_name(texts: Iterable[str]) -> dict[str, list[str]]:
    """Options such as NAME=a,b,c; a bare NAME has an empty list."""
    sides = [text.partition("=") for text in texts]
    return {name.strip(): _listed(values) for name, _, values in sides}


def _listed(text: str) -> list[str]:
    """The parts between commas; a comma inside an interval, as in [0, 18), parts nothing."""
    from bayes.model.interval import NOTATION

    intervals = [found[0] for found in NOTATION.finditer(text)]
    if intervals and not NOTATION.sub("", text).strip(", "):
        return intervals
    return [part.strip() for part in text.split(",")] if text else []


def _bins(texts: Sequence[str]) -> dict[str, object] | None:
    """The option --bins: a number of intervals or cuts for each name, and * for the others."""
    rules = lists_by_name(f"*={text}" if is_count([text]) else text for text in texts)
    for name, rule in rules.items():
        if name != "*" and is_count(rule) and (number := int(rule[0])) > MOST_PLAIN_INTERVALS:
            raise InvalidQuery(
                f"--bins {name}={number} has two readings. To cut at {number}, write"
                f" --bins {name}={number}.0; for {number} intervals, write --bins {number}, which"
                " applies to each column of many numbers that no other --bins names"
            )
    return {n: int(rule[0]) if is_count(rule) else _cuts(rule) for n, rule in rules.items()} or None


def is_count(texts: Sequence[str]) -> bool:
    """Whether a list is one whole number."""
    return len(texts) == 1 and texts[0].isdecimal()


def _cuts(texts: list[str]) -> list[str]:
    """Numbers or dates. A last comma is allowed: it tells the one cut in Age=18, from a count."""
    from bayes.model.measures import measure_of, singular, unit_in

    with suppress(ValueError):
        cuts = list(filter(None, texts))
        points = [measure_of(cut, unit_in(cut)) for cut in cuts]
        # Or else 38,5 would cut at 5 and at 38, and $1,500 at 1 and at 500.
        if sorted(points) == points and len({singular(unit_in(cut)) for cut in cuts}) == 1:
            return cuts
    raise InvalidQuery(
        "--bins takes N, NAME=N, or rising cut points without thousands marks, as in Temp=36.5,38"
    )
