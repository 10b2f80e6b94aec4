"""The `elimination` assignment: two operations on factors, and then queries on large networks."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from operator import add, itemgetter, mul
from random import Random
from statistics import fmean
from typing import Any

from bayes.documents import Verbatim, with_code
from wumpus.classroom.grading import query
from wumpus.classroom.grading.cases import (
    UNEXPLAINED,
    Answer,
    Case,
    UsualError,
    agree,
    in_proportion,
)
from wumpus.classroom.grading.functions import CASES_IN_LEVEL, FunctionAssignment, Level, titled
from wumpus.classroom.grading.grades import AssignmentOptions, Finding, Grade, TaskText, points_text
from wumpus.classroom.grading.handouts import glossary, way_to_start
from wumpus.classroom.grading.query import STATES, PlainNetwork, PlainNode, QueryCase, random_row
from wumpus.classroom.submissions.candidates import Submission, Wanted
from wumpus.runner.failures import Failure
from wumpus.runner.programs import AgentProgram

Row = tuple[tuple[str, str], ...]  # a state for each variable, in the order of their names
PlainFactor = dict[Row, float]

WANTED = Wanted.functions(["query", "multiply", "sum_out"], "elimination.py")

# The variables of each case's factors. C has three states.
PRODUCTS = [("A", "AB"), ("AB", "B"), ("AB", "BC"), ("A", "C"), ("AC", "AC"), ("ABD", "BCD")]
SUMS = [("AB", "A"), ("AB", "B"), ("C", "C"), ("BC", "C"), ("ABC", "B"), ("ABCD", "A")]
CHAIN, LADDER = 40, 24  # variables, and rungs

ADDED = UsualError("entries added", "The product of two factors multiplies their entries.")
DISAGREEING = UsualError(
    "rows that disagree multiplied",
    "Multiply two rows only if they give the same state to every variable that they share.",
)
NORMALISED = UsualError(
    "factor normalised",
    "A factor need not sum to 1. Normalise only the last one, at the end of the query.",
)
ONE_ROW = UsualError(
    "one row kept, and not the sum",
    "Rows that differ only in that variable become one row. Add their entries; you keep just one.",
)
AVERAGED = UsualError("rows averaged", "Add the entries, and do not divide by their number.")
STILL_THERE = UsualError(
    "variable not removed", "The rows of the result must not mention the variable that went."
)

# What the numbers of a query can be taken for, short of a slip.
NUMERICAL = {error.name for error in (UNEXPLAINED, *query.WRONG_NUMBERS)}

EXAMPLE = """\
>>> rain = {(("Rain", "yes"),): 0.25, (("Rain", "no"),): 0.75}
>>> late = {
...     (("Late", "yes"), ("Rain", "yes")): 0.5,
...     (("Late", "yes"), ("Rain", "no")): 0.125,
... }
>>> both = multiply(rain, late)
>>> both[("Late", "yes"), ("Rain", "no")]
0.09375
>>> sum_out(both, "Rain")
{(('Late', 'yes'),): 0.21875}"""

TASK = TaskText(
    "Variable elimination",
    [
        with_code(
            "A factor is a dict from each row to a number. A row is a tuple of `(name, state)` "
            "pairs, sorted by name. A factor with no variables has the one row `()`. Write three "
            "functions."
        ),
        glossary(
            {
                "`multiply(f, g)`": "the pointwise product of two factors",
                "`sum_out(f, name)`": "the factor that is left when a variable is summed out",
                "`query(network, target, evidence)`": "P(target | evidence), as a dict from each "
                "of the target's states to its probability",
            }
        ),
        Verbatim(EXAMPLE),
        with_code(
            "`evidence` is a dict from the name of each observed variable to its state. `network` "
            "lists parents before their children, and looks like this. The starter turns each of "
            "its tables into a factor for you."
        ),
        Verbatim(query.EXAMPLE),
        way_to_start(
            "Keep only the rows that fit the evidence. Then, for each variable but the target, "
            "multiply the factors that mention it, and sum it out. Multiply what is left, and "
            f"normalise. The large networks have {CHAIN} variables or more, so their joint "
            "distribution is far too large to list. In the last level the order matters: each "
            "time, take the variable whose product would be the smallest."
        ),
    ],
)


class FactorCase(Case):
    """An operation whose answer is a factor."""

    def tidied(self, got: Answer) -> Answer:
        """The order of the pairs in a row means nothing, and nor does a repeated pair."""
        return {_sorted(row): value for row, value in got.items()}

    @property
    def complexity(self) -> tuple[int, int]:
        return 0, len(self.expected)

    def _is(self, got: Answer, wrong: Answer) -> bool:
        return agree(got, wrong, [*got, *wrong])

    def _scale_errors(self, got: Answer) -> Iterator[UsualError]:
        if in_proportion(got, self.expected) and abs(sum(got.values()) - 1) < 0.01:
            yield NORMALISED


def _sorted(row: object) -> object:
    return tuple(sorted(set(row), key=repr)) if isinstance(row, tuple) else row


@dataclass(frozen=True, eq=False)
class ProductCase(FactorCase):
    """Two factors to multiply."""

    f: PlainFactor
    g: PlainFactor

    @property
    def arguments(self) -> dict[str, Any]:
        return {"f": dict(self.f), "g": dict(self.g)}

    @cached_property
    def expected(self) -> Answer:
        return self._joined(mul)

    def _joined(self, combine: Callable[[float, float], float]) -> Answer:
        return {
            _sorted(a + b): combine(self.f[a], self.g[b])
            for a, b in product(self.f, self.g)
            if len({*a, *b}) == len(dict(a + b))
        }

    def usual_errors(self, got: Answer) -> Iterator[UsualError]:
        yield from self._scale_errors(got)
        if self._is(got, self._joined(add)):
            yield ADDED
        # Without the check, a row holds both states, or else one factor's state replaces the other.
        ways: list[dict[object, list[float]]] = [defaultdict(list) for _ in range(3)]
        for a, b in product(self.f, self.g):
            rows = a + b, tuple(dict(a + b).items()), tuple(dict(b + a).items())
            for entries, row in zip(ways, rows, strict=True):
                entries[_sorted(row)].append(self.f[a] * self.g[b])
        if any(self._is(got, _each(keep, entries)) for entries in ways for keep in (sum, *ONE_OF)):
            yield DISAGREEING


@dataclass(frozen=True, eq=False)
class SumCase(FactorCase):
    """A factor, and a variable to sum out of it."""

    f: PlainFactor
    name: str

    @property
    def arguments(self) -> dict[str, Any]:
        return {"f": dict(self.f), "name": self.name}

    @cached_property
    def expected(self) -> Answer:
        return _each(sum, self._entries)

    @cached_property
    def _entries(self) -> Mapping[object, list[float]]:
        entries: dict[object, list[float]] = defaultdict(list)
        for row, value in self.f.items():
            entries[tuple(pair for pair in row if pair[0] != self.name)].append(value)
        return entries

    def usual_errors(self, got: Answer) -> Iterator[UsualError]:
        if got and got.keys() <= self.f.keys():
            yield STILL_THERE
        if any(self._is(got, _each(keep, self._entries)) for keep in (max, *ONE_OF)):
            yield ONE_ROW
        if self._is(got, _each(fmean, self._entries)):
            yield AVERAGED
        yield from self._scale_errors(got)


ONE_OF = itemgetter(0), itemgetter(-1)  # what is left if each entry overwrites another


def _each(keep: Callable[[list[float]], float], entries: Mapping[object, list[float]]) -> Answer:
    return {row: keep(values) for row, values in entries.items()}


@dataclass(frozen=True, eq=False)
class LargeCase(QueryCase):
    """A query on a network whose joint distribution cannot be listed."""

    advice: str

    def hint(self, failure: Failure) -> str:
        return self.advice if failure.stalled or "MemoryError" in failure.kind else ""


class EliminationAssignment(FunctionAssignment):
    """Its later levels rest on the first two."""

    def mark(self, submission: Submission, program: AgentProgram) -> Grade:
        """Wrong numbers from a query say nothing of it while an operation that it uses is wrong."""
        grade = super().mark(submission, program)
        operations = [each for each in grade.findings if not each.code.startswith("query")]
        if not (cause := next((each for each in operations if not each.traceback), None)):
            return grade
        spoilt = [
            each for each in grade.findings if each not in operations and each.error in NUMERICAL
        ]
        if not spoilt:
            return grade
        lost, function = sum(each.lost for each in spoilt), cause.code.partition("(")[0]
        queries = Finding(
            titled("wrong queries", f"{points_text(lost)} points lost"),
            f"Mend `{function}` first: no query that uses it can be right, so these were not "
            "diagnosed.",
            cause.error,
            lost,
        )
        kept = [each for each in grade.findings if each not in spoilt]
        return replace(grade, findings=(*kept, queries))


def create(options: AssignmentOptions) -> FunctionAssignment:
    rng = Random(f"elimination {options.seed}")
    products = (ProductCase(_factor(a, rng), _factor(b, rng)) for a, b in PRODUCTS)
    sums = (SumCase(_factor(names, rng), name) for names, name in SUMS)
    too_large = "Do not list the worlds: sum out one variable at a time, in the network's order."
    bad_order = "Here the order matters. Each time, take the variable with the smallest product."
    levels = (
        Level("The product of factors", tuple(products), "multiply"),
        Level("Summing out", tuple(sums), "sum_out"),
        Level("Small networks", query.cases_of(query.LEVELS[-2], rng)),
        Level("Too large for the full joint", _large(_chain, too_large, rng)),
        Level("Where the order matters", _large(_ladder, bad_order, rng)),
    )
    return EliminationAssignment("elimination", "query", WANTED, options.seed, levels, TASK)


def _factor(names: str, rng: Random) -> PlainFactor:
    """Entries that all differ, and do not sum to 1."""
    rows = list(product(*([(name, s) for s in STATES[3 if name == "C" else 2]] for name in names)))
    return dict(zip(rows, (n / 100 for n in rng.sample(range(36, 100), len(rows))), strict=True))


def _chain(rng: Random) -> dict[str, list[str]]:
    """Each variable depends on the one before, and often on another close by."""
    names = [f"X{at:02}" for at in range(CHAIN)]
    return {name: names[max(at - rng.randint(1, 2), 0) : at] for at, name in enumerate(names)}


def _ladder(rng: Random) -> dict[str, list[str]]:
    """Two chains, joined by rungs. To eliminate either one first links all of the other."""
    left, right = ([f"{side}{at:02}" for at in range(LADDER)] for side in "LR")
    parents = {name: left[max(at - 1, 0) : at] for at, name in enumerate(left)}
    return parents | {
        name: [left[at], *right[max(at - 1, 0) : at]] for at, name in enumerate(right)
    }


def _large(
    shape: Callable[[Random], dict[str, list[str]]], advice: str, rng: Random
) -> tuple[Case, ...]:
    """The last variable is observed. It descends from all the others, so none can be left out."""
    cases: list[Case] = []
    while len(cases) < CASES_IN_LEVEL:
        network: PlainNetwork = {}
        for name, parents in shape(rng).items():
            table = {
                key: random_row(STATES[2], rng) for key in product(STATES[2], repeat=len(parents))
            }
            network[name] = PlainNode(states=list(STATES[2]), parents=parents, table=table)
        *_, before, target, _, last = network
        evidence = {name: rng.choice(STATES[2]) for name in (before, last)}
        case = LargeCase(network, target, evidence, advice)
        guesses = [query.posterior(network, target, {}), dict.fromkeys(STATES[2], 0.5)]
        if not any(agree(case.expected, guess, guess, query.LEAST_CHANGE) for guess in guesses):
            cases.append(case)
    return tuple(cases)
