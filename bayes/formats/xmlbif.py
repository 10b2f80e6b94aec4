"""XMLBIF 0.3 and 0.2, as JavaBayes, Weka, AIspace, BNJ and aGrUM write them."""

import re
from collections.abc import Iterable

from bayes.formats import properties, writing
from bayes.formats.builder import LineError, NetworkBuilder, numbers, unsupported_node
from bayes.formats.markup import XmlElement, escaped, parse, plain
from bayes.formats.spelling import Spelling, respelt
from bayes.formats.tables import Words, child_first, child_last, from_rows, row_number, words_of
from bayes.model import NetworkData, Table
from bayes.model.decision_network_data import NodeKind, kind_of
from bayes.model.decision_nodes import UTILITY_STATES
from bayes.model.metadata import Extra
from bayes.model.positions import all_positions

CHANCE = ("nature", "chance", "discrete", "")
KINDS: dict[str, NodeKind] = {"decision": "decision", "utility": "utility"}
# pgmpy fails on a property with a second equals sign, so a text gets the full-width one.
DIALECT = properties.Dialect(
    lambda text: plain(text).replace("=", "＝"), re.compile(r"(?!fast\Z)\w+(?:[ .-]\w+)*").fullmatch
)


def read(text: str, builder: NetworkBuilder) -> NetworkData:
    """The network in some XMLBIF text."""
    root = parse(text, any_case=True)
    network = root if root.tag == "network" else root.one("network")
    title = network.optional("name")
    texts = properties.parsed(element.text for element in network.all("property"))
    spelling = properties.take_spelling(texts)
    builder.name = spelling.meant("name", title.text) if title and title.text else builder.name
    builder.metadata = properties.read_network(texts, spelling, DIALECT)
    definitions = network.all("definition", "probability")
    of_tables = {
        element.one("for").text: found
        for element in definitions
        if (found := element.all("property"))
    }
    for variable in network.all("variable"):
        _declare(builder, variable, of_tables)
    for definition in definitions:
        # Version 0.3 renamed the element, and made the child's state change fastest.
        old = definition.tag == "probability" and root.attributes.get("version") != "0.3"
        child = definition.one("for").text
        parents = [given.text for given in definition.all("given")]
        shape = builder.reserve([*parents, child], definition.line)
        labels: list[Words] = [builder.states[parent] for parent in parents]
        is_decision = builder.kinds.get(child) == "decision"
        table = None if is_decision else _table(definition, labels, shape, old)
        builder.define(child, parents, table, definition.line)
    return builder.network()


def _declare(
    builder: NetworkBuilder, variable: XmlElement, of_tables: dict[str, list[XmlElement]]
) -> None:
    name = variable.one("name").text
    kind: NodeKind = "chance"
    for word in [variable.attributes.get("type", ""), *[k.text for k in variable.all("type")]]:
        if (word := word.lower()) in KINDS:
            kind = KINDS[word]
        elif word not in CHANCE:
            raise unsupported_node(variable.line, name, f"a {word} node")
    outcomes = [state.text for state in variable.all("outcome", "value")]
    labels = list(UTILITY_STATES) if kind == "utility" else outcomes
    texts = properties.parsed(
        [element.text for element in variable.all("property") + of_tables.get(name, [])]
    )
    spelling = properties.take_spelling(texts)
    meaning = spelling.variable(name, labels)
    name, states = builder.declare(name, labels, variable.line, meaning, kind)
    # aGrUM declares the variable once more, with its type, and then ignores the outcomes.
    fast = texts.pop("fast", None)
    extras = (Extra("xmlbif", "fast", fast, "", "states"),) if fast else ()
    builder.node_metadata[name] = properties.read_node(
        texts, spelling, DIALECT, name, states, extras
    )


def _table(
    definition: XmlElement, parents: list[Words], shape: list[int], old: bool
) -> Table | None:
    """An ENTRY overrides the TABLE, which overrides the DEFAULT."""
    rest = None
    if whole := definition.optional("table"):
        rest = (child_first if old else child_last)(words_of(whole.text), shape, whole.line)
    elif default := definition.optional("default"):
        rest = numbers(words_of(default.one("table").text), shape[-1], default.line)
    rows: dict[int, str] = {}
    for entry in definition.all("entry"):
        number = row_number([value.text for value in entry.all("value")], parents, entry.line)
        if number in rows:
            raise LineError(entry.line, "this row is given twice")
        rows[number] = entry.one("table").text
    return from_rows(rows, rest, parents, shape, definition.line)


def write(network: NetworkData) -> str:
    """A network as XMLBIF 0.3."""
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<BIF VERSION="0.3">', "<NETWORK>"]
    spelling = Spelling()
    title = spelling.record("name", _names([network.name])[0], network.name)
    lines.append(f"<NAME>{escaped(title)}</NAME>")
    lines += _property_lines(properties.written(network.metadata, spelling, DIALECT))
    names = dict(zip(network.variables, _names(network.variables), strict=True))
    positions = all_positions(network)
    for name, variable in network.variables.items():
        labels, spelling = _names(variable.labels), Spelling()
        spelling.record("name", names[name], name)
        spelling.record_states(labels, variable)
        metadata = network.metadata.node(name)
        texts = {"position": str(positions[name])} | {e.place: e.text for e in metadata.extras}
        texts |= properties.written(metadata, spelling, DIALECT, variable)
        kind = KINDS.get(kind_of(network, name), "nature")
        lines += [f'<VARIABLE TYPE="{kind}">', f"  <NAME>{escaped(names[name])}</NAME>"]
        lines += [f"  <OUTCOME>{escaped(label)}</OUTCOME>" for label in labels]
        lines += [*_property_lines(texts), "</VARIABLE>"]
    for name, parents in network.parents.items():
        lines += ["<DEFINITION>", f"  <FOR>{escaped(names[name])}</FOR>"]
        lines += [f"  <GIVEN>{escaped(names[parent])}</GIVEN>" for parent in parents]
        if kind_of(network, name) != "decision":
            table = " ".join(writing.rows(writing.table_of(network, name)))
            lines.append(f"  <TABLE>{table}</TABLE>")
        lines.append("</DEFINITION>")
    return "\n".join([*lines, "</NETWORK>", "</BIF>", ""])


def _names(names: Iterable[str]) -> list[str]:
    """Names without control characters, and spaced as pyAgrum would space them."""

    def respell(name: str) -> str:
        return " ".join(plain(name).split()) or "x"

    return respelt(names, lambda name: respell(name) == name, respell)


def _property_lines(texts: properties.Properties) -> list[str]:
    return [f"  <PROPERTY>{key} = {escaped(text)}</PROPERTY>" for key, text in texts.items()]
