"""The format of the UAI inference competitions, BAYES and MARKOV, and its .evid files.

A model is a product of tables, in each of which the last variable changes fastest. The format has
no names: variables and states are numbered from 0.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from math import prod
from warnings import warn

from bayes.errors import BayesError, FormatError, InvalidNetwork
from bayes.formats import writing
from bayes.formats.builder import MOST_STATES, LineError, NetworkBuilder, excerpt, numbers
from bayes.formats.spelling import NAMES_NOTE, Meaning, listed_names, restored, storable
from bayes.model import (
    Evidence,
    Factor,
    FieldData,
    Findings,
    NetworkData,
    State,
    Table,
    Variable,
    typed_states,
)
from bayes.model.metadata import annotated

COMMENT = re.compile(r"#[^\n]*")
NOTE = re.compile(rf"^# {NAMES_NOTE} (.*)", re.MULTILINE)  # version 0.1 wrote states as text
TYPED_NOTE = re.compile(r"^# bayes_names_2 (.*)", re.MULTILINE)
PROPERTIES_NOTE = re.compile(r"^# bayes_properties_1 (.*)", re.MULTILINE)


class WordReader:
    """The words of a file, taken in turn, with the line that the last one came from."""

    def __init__(self, text: str) -> None:
        self._lines = enumerate(COMMENT.sub("", text).split("\n"), start=1)
        self._pending = iter(list[str]())
        self.line = 1

    def take(self, count: int) -> list[str]:
        """The next `count` words, or as many as are left."""
        words = list(islice(self._pending, count))
        while len(words) < count and (following := next(self._lines, None)):
            if on_line := following[1].split():
                self.line, self._pending = following[0], iter(on_line)
                words += islice(self._pending, count - len(words))
        return words

    def whole(self, what: str, least: int, most: int) -> int:
        """The next word, which must be a whole number in a range."""
        word = next(self._pending, "") or "".join(self.take(1))
        if not (word.isdecimal() and len(word) < 20 and least <= int(word) <= most):
            bounds = f"{least:,}" if least == most else f"{least:,} to {most:,}"
            raise LineError(self.line, f"expected {what} ({bounds}), found {excerpt(word)}")
        return int(word)

    def finish(self) -> None:
        """Check that nothing is left."""
        for word in self.take(1):
            raise LineError(self.line, f"expected the end of the file, found {excerpt(word)}")


def read(text: str, builder: NetworkBuilder) -> NetworkData | FieldData:
    """The model in some UAI text: a network if it says BAYES and is one, else a field."""
    words = WordReader(text)
    if (kind := "".join(words.take(1)).upper()) not in ("BAYES", "MARKOV"):
        raise LineError(words.line, f"expected BAYES or MARKOV, found {excerpt(kind)}")
    _declare(words, builder, _notes(text))
    names = list(builder.states)
    count = words.whole("a number of tables", 0, MOST_STATES)
    scopes = [_scope(words, names) for _ in range(count)]
    tables = [_table(words, builder.reserve(scope, line)) for scope, line in scopes]
    words.finish()
    factors = []
    for (scope, _), (table, line) in zip(scopes, tables, strict=True):
        try:
            factors.append(Factor([builder.variables[name] for name in scope], table))
        except InvalidNetwork as error:
            raise LineError(line, str(error)) from None
    if kind == "BAYES" and (network := _as_network(builder, factors)):
        _restore_properties(text, network)
        return network
    return FieldData(builder.variables.values(), factors, name=builder.name)


def _restore_properties(text: str, network: NetworkData) -> None:
    """Among the properties are the notes that keep a learnt arrow from passing for a cause."""
    for note in PROPERTIES_NOTE.findall(text):
        with suppress(ValueError, TypeError, RecursionError, BayesError):  # it no longer fits
            name, properties = json.loads(note)
            variable = network.variables[name] if name else None
            network.metadata = annotated(network.metadata, variable, {"properties": properties})


def _notes(text: str) -> list[Meaning]:
    """The model's name, and then each variable's with its states, if we wrote the file."""
    if "# bayes_names" not in text:
        return []
    if listed := [names for note in NOTE.findall(text) if (names := listed_names(note))]:
        return [(name, typed_states(states)) for name, *states in listed]
    try:
        notes = list(map(json.loads, TYPED_NOTE.findall(text)))
        return [(str(name), restored(list(map(storable, states)))) for name, *states in notes]
    except (ValueError, TypeError, RecursionError):
        return []


def _declare(words: WordReader, builder: NetworkBuilder, notes: list[Meaning]) -> None:
    """The variables, named by our own closing comments if those still fit the file."""
    sizes, room = [], MOST_STATES
    for _ in range(words.whole("a number of variables", 1, MOST_STATES)):
        sizes.append(words.whole("a number of states within the limit", 1, room))
        room -= sizes[-1]
    if [len(states) for _, states in notes] != [0, *sizes]:
        notes = [(builder.name, ()), *_numbered(sizes)]
    builder.name = notes[0][0]
    for name, states in notes[1:]:
        builder.declare(name, map(str, states), words.line, (name, states))


def _numbered(sizes: Iterable[int]) -> list[Meaning]:
    return [(str(at), tuple(map(str, range(size)))) for at, size in enumerate(sizes)]


def _scope(words: WordReader, names: Sequence[str]) -> tuple[list[str], int]:
    count = words.whole("the number of variables in a table", 0, len(names))
    return [names[words.whole("a variable", 0, len(names) - 1)] for _ in range(count)], words.line


def _table(words: WordReader, shape: list[int]) -> tuple[Table, int]:
    count = words.whole("the size of a table", prod(shape), prod(shape))
    line = words.line
    return numbers(words.take(count), count, line).reshape(shape), line


def _as_network(builder: NetworkBuilder, factors: Sequence[Factor]) -> NetworkData | None:
    """The network with these tables; None if they are not CPTs, as when evidence is folded in."""
    builder.may_be_field = True
    try:
        for factor in factors:
            if not (names := factor.names):
                raise LineError(1, "a table has no variable")
            builder.define(names[-1], names[:-1], factor.table, line=1)
        return builder.network()
    except LineError as error:
        warn(f"the file says BAYES, but {error}; so it is read as a Markov field", stacklevel=5)
        return None


def write(model: NetworkData | FieldData) -> str:
    """A model as UAI text. Names and properties are comments, after all that a solver reads."""
    variables = list(model.variables.values())
    positions = {variable.name: str(at) for at, variable in enumerate(variables)}
    if isinstance(model, NetworkData):
        kind, factors = "BAYES", list(model.factors.values())
    else:
        kind, factors = "MARKOV", list(model.factors)
    lines = [kind, str(len(variables)), " ".join(str(v.size) for v in variables), str(len(factors))]
    lines += [" ".join([str(len(f.names)), *(positions[n] for n in f.names)]) for f in factors]
    for factor in factors:
        lines += ["", str(factor.table.size), *writing.rows(factor.table)]
    if variables != _numbered(variable.size for variable in variables):
        notes = [[model.name], *([v.name, *map(storable, v.states)] for v in variables)]
        lines += ["", *(f"# bayes_names_2 {json.dumps(note)}" for note in notes)]
    if isinstance(model, NetworkData):
        properties = {name: node.properties for name, node in model.metadata.nodes.items()}
        for name, texts in ({"": model.metadata.properties} | properties).items():
            if texts:
                lines.append(f"# bayes_properties_1 {json.dumps([name, dict(texts)])}")
    return "\n".join(lines) + "\n"


def read_evidence(text: str, variables: Sequence[Variable]) -> dict[str, State]:
    """A count and as many (variable, state) pairs; older files first count their cases."""
    words = WordReader(text)
    lines = [on_line for line in COMMENT.sub("", text).split("\n") if (on_line := line.split())]
    if len(lines) > 2 and lines[0] == [str(len(lines) - 1)] and all(len(n) % 2 for n in lines):
        raise LineError(1, f"this file holds {len(lines) - 1} cases; only one can be read")
    if lines and sum(map(len, lines)) % 2 == 0:
        words.whole("pairs after the first number, or else a count of cases", 1, 1)
    evidence: dict[str, State] = {}
    for _ in range(words.whole("a number of observations", 0, len(variables))):
        variable = variables[words.whole("a variable", 0, len(variables) - 1)]
        state = variable.states[words.whole(f"a state of {variable.name}", 0, variable.size - 1)]
        if evidence.setdefault(variable.name, state) != state:
            raise LineError(words.line, f"variable {variable.name} is observed in two states")
    words.finish()
    return evidence


def write_evidence(evidence: Evidence, variables: Mapping[str, Variable]) -> str:
    """Evidence as a .evid file for the model's UAI file."""
    findings = Findings.read(variables, evidence)
    hard = findings.hard
    if findings.soft:
        raise FormatError("cannot hold soft evidence")
    pairs = [f"{at} {hard[name]}" for at, name in enumerate(variables) if name in hard]
    return " ".join([str(len(pairs)), *pairs]) + "\n"
