"""BIF, the Bayesian Interchange Format 0.15, with the dialects of the tools that write it.

Reading takes two passes. One takes out comments and properties and masks the punctuation in quoted
names; what is left is so plain that the other can cut it up with `str.split`, which is fast.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import product

from bayes.errors import FormatError
from bayes.files import MEGABYTE
from bayes.formats import properties, writing
from bayes.formats.bif_tables import TableReader, split_names
from bayes.formats.builder import MOST_BYTES, LineError, NetworkBuilder, excerpt, unsupported_node
from bayes.formats.properties import Dialect, Properties
from bayes.formats.quoting import error_at, masked, unmasked, with_intervals_masked
from bayes.formats.spelling import Spelling, respelt
from bayes.model import NetworkData

SKIPPED = re.compile(
    r"""  "[^"\n]*"?  |  //[^\n]*  |  /\*(?s:.*?)(?:\*/|\Z)
        | property (?<![^\s{;]property) (?=[\s"]) (?!\s*+[,{}|)])
          (?: [^;{}"]++ | "[^"\n]*" | \{[^{}\n]*\} | [^;}] )*+ ;?""",
    re.VERBOSE,
)
FUNCTION = re.compile(r'property[\s"]+function[\s="]+(\w+)[\s"]*;')
NEXT_PROPERTY = re.compile(r"\n\s*property\s")  # DXpress may leave out a semicolon
BLOCK = re.compile(r"\s*+([A-Za-z]++)([^{]*+)\{([^}]*+)\}")
TYPE = re.compile(r"\s*type\s+discrete\s*\[\s*(\d{1,9})\s*\]\s*\{", re.IGNORECASE)
VARIABLE_END = re.compile(r"\s*+;?\s*+(?:function \w+;\s*+)?\}")

# What pyAgrum takes for a name. In a variable's, pgmpy would take "table2" for a table of 2.
WORD = r"(?!(?:network|variable|probability|property|type|discrete|table|default)\Z)"
WORD += r"(?:[A-Za-z_]|[0-9]+(?![eE])[A-Za-z_])[A-Za-z0-9_.-]*"
STATE = re.compile(rf"{WORD}|-?[0-9]+")
NAME = re.compile(rf"(?!.*(?:table|default)[0-9eE.-]){WORD}")
BLOCK_WORD = re.compile("variable|probability")  # pgmpy starts a block at each, in a network's too
BARE_VALUE = re.compile(r"[A-Za-z0-9_.+-]+|\([0-9 ,.+-]*\)")
SUBSTITUTES = str.maketrans({'"': "'", ";": ",", "=": ":", "\\": "|"})


def _plain(text: str) -> str:
    """The nearest text that pyAgrum and pgmpy take for one value."""
    return re.sub(r"[\x00-\x1f\ud800-\udfff]", " ", text).translate(SUBSTITUTES).strip()


def _plain_in_network(text: str) -> str:
    return BLOCK_WORD.sub(lambda word: word[0].capitalize(), _plain(text))


DIALECT = Dialect(_plain, lambda key: key != "function" and NAME.fullmatch(key))
NETWORK_DIALECT = Dialect(
    _plain_in_network, lambda k: DIALECT.is_key(k) and not BLOCK_WORD.search(k)
)


class PlainText:
    """BIF without comments, quotes and properties, but with all its lines; and those properties."""

    def __init__(self, text: str) -> None:
        self._texts: list[str] = []
        self.offsets: list[int] = []  # where each property would stand in the plain text
        self._growth = 0
        if '"' in text or "/" in text or "property" in text:
            text = SKIPPED.sub(self._replace, text)
        self.text = text

    def _replace(self, match: re.Match[str]) -> str:
        skipped = match[0]
        if skipped[0] == '"':
            if len(skipped) == 1 or skipped[-1] != '"':
                raise error_at(match.string, match.start(), "a quote is not closed on its line")
            new = f" {masked(skipped[1:-1])} "
        else:
            new = " " + "\n" * skipped.count("\n") if "\n" in skipped else " "
            if "function" in skipped and (function := FUNCTION.fullmatch(skipped)):
                new = f"function {function[1]};{new}"
            elif skipped[0] == "p":
                text = skipped[len("property") :].removesuffix(";")
                for part in NEXT_PROPERTY.split(text) if "\n" in text else (text,):
                    self._texts.append(part.strip())
                    self.offsets.append(match.start() + self._growth)
        self._growth += len(new) - len(skipped)
        return new

    def properties(self, start: int, end: int) -> Properties:
        """The properties that stood between two offsets. JavaBayes quotes each as a whole."""
        texts = self._texts[bisect_left(self.offsets, start) : bisect_left(self.offsets, end)]
        return properties.parsed(texts, _unquoted) if texts else {}


def _unquoted(text: str) -> str:
    return text[1:-1] if text[:1] == text[-1:] == '"' and text.count('"') == 2 else text


def read(text: str, builder: NetworkBuilder) -> NetworkData:
    """The network in some BIF text."""
    plain = PlainText(text)
    tables, has_intervals = [], False
    described: dict[str, tuple[Properties, Spelling]] = {}
    for keyword, title, body, line, start, end in _blocks(plain.text):
        texts = plain.properties(start, end) if plain.offsets else {}
        if keyword == "probability":
            tables.append((title, body, line, texts))
            continue
        name, meaning = unmasked(title.strip()), None
        if keyword == "network":
            spelling = properties.take_spelling(texts)
            builder.name = spelling.meant("name", name) if name else builder.name
            builder.metadata = properties.read_network(texts, spelling, DIALECT)
            continue
        labels = _states(name, body, line)
        has_intervals |= ";" in body
        if texts:
            described[name] = texts, (spelling := properties.take_spelling(texts))
            meaning = spelling.variable(name, labels)
        builder.declare(name, labels, line, meaning)
    reader = TableReader(builder)
    for title, body, line, texts in tables:
        child = reader.read(title, with_intervals_masked(body) if has_intervals else body, line)
        if texts:
            described.setdefault(child, ({}, Spelling()))[0].update(texts)
    for written, (texts, spelling) in described.items():
        name, states = builder.variables[written]
        builder.node_metadata[name] = properties.read_node(texts, spelling, DIALECT, name, states)
    if "function max;" in plain.text:  # DXpress's dialect
        builder.make_isolated_nodes_uniform()
    return builder.network()


def _blocks(text: str) -> Iterator[tuple[str, str, str, int, int, int]]:
    """Each block's keyword, title, body, line and span. A variable's body ends with its states."""
    position, counted, line = 0, 0, 1
    while block := BLOCK.match(text, position):
        keyword, title, body = block.groups()
        if (keyword := keyword.lower()) not in ("network", "variable", "probability"):
            break
        line += text.count("\n", counted, counted := block.start(1))
        position = block.end()
        if keyword == "variable" and "{" in body:
            if not (end := VARIABLE_END.match(text, position)):
                raise error_at(text, position, f"expected '}}' to end variable {excerpt(title)}")
            position = end.end()
        elif "{" in body:
            raise LineError(line, f"this {keyword} block is not closed by '}}'")
        yield keyword, title, body, line, counted, position
    if rest := text[position:].strip():
        found = excerpt(unmasked(rest[:200]))
        raise error_at(text, position, f"expected a whole variable or probability, found {found}")


def _states(name: str, body: str, line: int) -> list[str]:
    if not (declared := TYPE.match(body)):
        if "continuous" in body:
            raise unsupported_node(line, name, "a continuous node")
        raise LineError(line, "expected 'type discrete [ n ] { states };' in this variable")
    count = int(declared[1])
    states = split_names(body[declared.end() :], count)
    if len(states) != count:
        raise LineError(line, f"{name!r} should have {count} states, not {len(states)}")
    return states


def write(network: NetworkData) -> str:
    """A network as BIF text, in the part of the language that pyAgrum and pgmpy read."""
    spelling = Spelling()
    title = spelling.record("name", _plain_in_network(network.name) or "x", network.name)
    texts = properties.written(network.metadata, spelling, NETWORK_DIALECT)
    quoted = title if NAME.fullmatch(title) else f'"{title}"'
    lines = [f"network {quoted} {{", *_property_lines(texts), "}"]
    written = respelt(network.variables, NAME.fullmatch, key=str.lower)  # pgmpy ignores their case
    ids = dict(zip(network.variables, written, strict=True))
    states = {n: respelt(v.labels, STATE.fullmatch) for n, v in network.variables.items()}
    _check_size(network, states)
    for name, spelt in states.items():
        lines += _variable_lines(network, name, ids[name], spelt)
    for name, parents in network.parents.items():
        given = f" | {', '.join(ids[parent] for parent in parents)}" if parents else ""
        lines.append(f"probability ( {ids[name]}{given} ) {{")
        labels = product(*(states[parent] for parent in parents))
        for label, row in zip(labels, writing.rows(network.factors[name].table, ", "), strict=True):
            lines.append(f"  ({', '.join(label)}) {row};" if parents else f"  table {row};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def _check_size(network: NetworkData, states: dict[str, list[str]]) -> None:
    """Each row names its parents' states, so the labels alone can pass the limit on a file."""
    widths = {name: sum(map(len, spelt)) / len(spelt) + 2 for name, spelt in states.items()}
    size = sum(
        cpt.table[..., 0].size * sum(map(widths.__getitem__, cpt.names[:-1]))
        for cpt in network.factors.values()
    )
    if size > MOST_BYTES:
        raise FormatError(f"would pass the limit of {MOST_BYTES // MEGABYTE} MB; try .xdsl")


def _variable_lines(network: NetworkData, name: str, written: str, labels: list[str]) -> list[str]:
    variable, metadata, spelling = network.variables[name], network.metadata.node(name), Spelling()
    spelling.record("name", written, name)
    spelling.record_states(labels, variable)
    texts = {"position": str(metadata.position)} if metadata.position else {}
    texts |= properties.written(metadata, spelling, DIALECT, variable)
    declaration = f"  type discrete [ {len(labels)} ] {{ {', '.join(labels)} }};"
    return [f"variable {written} {{", declaration, *_property_lines(texts), "}"]


def _property_lines(texts: Properties) -> list[str]:
    values = {
        key: text if BARE_VALUE.fullmatch(text) else f'"{text}"' for key, text in texts.items()
    }
    return [f"  property {key} = {value};" for key, value in values.items()]
