"""XDSL, the format of GeNIe and SMILE. In its tables the child's state changes fastest."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from math import prod
from warnings import warn

import numpy as np

from bayes.formats import genie, writing, xdsl_decisions, xdsl_noisy
from bayes.formats.builder import LineError, NetworkBuilder, unsupported_node
from bayes.formats.genie import (
    GenieLayout,
    Icon,
    attribute_extras,
    by_place,
    extra,
    indented,
    noted,
)
from bayes.formats.markup import XmlElement, parse
from bayes.formats.properties import Properties, take_spelling
from bayes.formats.spelling import (
    IDENTIFIER,
    NAMES_NOTE,
    NOTE,
    Spelling,
    listed_names,
    respelt,
    without_symbols,
)
from bayes.formats.tables import Words, child_last, row_number
from bayes.formats.xdsl_dynamic import Plate, PlateTables
from bayes.model import (
    Factor,
    Metadata,
    NetworkData,
    NodeMetadata,
    NoisyMax,
    State,
    Table,
    typed_states,
)
from bayes.model.decision_network_data import DecisionNetworkData, NodeKind
from bayes.model.decision_nodes import UTILITY_STATES
from bayes.model.dynamic_network_data import DynamicNetworkData
from bayes.model.metadata import EMPTY, Extra, FrozenDict, Position
from bayes.model.positions import CORNER, all_positions

READABLE: dict[str, NodeKind] = {
    "cpt": "chance",
    "deterministic": "chance",
    "noisymax": "chance",
    "decision": "decision",
    "utility": "utility",
    "mau": "utility",
}
KINDS = {
    "equation": "a continuous (equation) node",
    "maux": "a utility given by an expression",
    "noisyadder": "a noisy-adder node, which is not supported",
}
NUMBERS = ("probabilities", "resultingstates", "strengths", "parameters", "utilities", "weights")
UNICODE_IDENTIFIER = re.compile(r"[^\W\d]\w*")
LOWEST_FIRST = ("order of states", "highest first")  # in a note: they were the other way round


def read(text: str, builder: NetworkBuilder) -> NetworkData | DynamicNetworkData:
    """The network in some XDSL text. A dynamic one that has decisions is unrolled."""
    root = parse(text, any_case=False)
    nodes = root.one("nodes").children
    canvas = GenieLayout(root.all("extensions"))
    dynamic = root.optional("dynamic")
    plate = Plate(nodes, dynamic) if dynamic and dynamic.children else None
    if plate and any(READABLE.get(node.tag) != "chance" for node in nodes):
        nodes, plate = plate.unrolled(canvas), None
    _read_network(root, canvas, builder)
    spellings = [_declare(node, canvas, builder) for node in nodes]
    for node in nodes:
        _define(node, builder)
    identifiers = chain(builder.states, *builder.states.values())
    if not text.isascii() and not "".join(identifiers).isascii():
        builder.add_extras([Extra("xdsl", "Unicode identifiers", "yes")])
    network = builder.network()
    _warn_of_agrum(canvas, network)
    if plate:
        return plate.model(network, builder, _define)
    named = zip(network.variables, spellings, strict=True)
    reverse = [name for name, spelling in named if LOWEST_FIRST in spelling.meanings]
    return xdsl_noisy.with_states_reversed(network, reverse)


def _read_network(root: XmlElement, canvas: GenieLayout, builder: NetworkBuilder) -> None:
    properties = _properties(
        element for group in root.all("properties") for element in group.children
    )
    spelling, identifier = take_spelling(properties), root.attributes.get("id") or builder.name
    title = spelling.meant("label", canvas.name)
    builder.name = str(spelling.meanings.get(("name", identifier), _full_name(identifier, title)))
    label = "" if title == builder.name else title
    description = spelling.meant("description", canvas.comment)
    builder.metadata = Metadata(label, description, _meant(properties, spelling))
    builder.add_extras([*attribute_extras(root, "<smile>", {"version", "id"}, ""), *canvas.extras])
    place = "before nodes"
    for child in root.children:
        if child.tag in ("nodes", "extensions"):
            place = f"after {child.tag}"
        elif child.tag not in ("properties", "dynamic"):
            builder.add_extras(
                [extra(child, place, "" if place == "before nodes" else "structure")]
            )


def _full_name(identifier: str, title: str) -> str:
    """GeNIe makes a network's identifier from its title, which is then the better name."""
    return title if title and without_symbols(title) == identifier else identifier


def _declare(node: XmlElement, canvas: GenieLayout, builder: NetworkBuilder) -> Spelling:
    identifier = node.attributes.get("id", "")
    if node.tag not in READABLE:
        raise unsupported_node(node.line, identifier, KINDS.get(node.tag, f"a {node.tag} node"))
    kind = READABLE[node.tag]
    states = [] if kind == "utility" else node.all("state")
    # GeNIe leaves the states of a node without identifiers when they stand for numbers.
    labels = [element.attributes.get("id") or f"State{at}" for at, element in enumerate(states)]
    if kind == "utility":
        labels = list(UTILITY_STATES)
    properties = _properties(node.all("property"))
    spelling = take_spelling(properties)
    if properties and (listed := listed_names(properties.pop(NAMES_NOTE, ""))):
        spelling.add_listed("name", listed[:1])
        spelling.add_listed("state", typed_states(listed[1:]))
    name, meant = builder.declare(
        identifier, labels, node.line, spelling.variable(identifier, labels), kind
    )
    icon = canvas.icons.get(identifier) or Icon()
    extras, state_labels = icon.extras + _node_extras(node), {}
    for label, state in zip(labels, states, strict=False):
        if len(state.attributes) > 1 or "id" not in state.attributes:
            state_labels[label] = state.attributes.get("label", "")
            extras += attribute_extras(state, f"<state> {label}", {"id", "label"}, genie.SETTINGS)
    title = spelling.meant("label", icon.name)
    builder.node_metadata[name] = NodeMetadata(
        "" if title == name else title,
        spelling.meant("description", icon.comment),
        icon.position,
        _by_state(state_labels, "label", labels, meant, spelling),
        _by_state(icon.state_comments, "comment", labels, meant, spelling),
        _meant(properties, spelling),
        tuple(extras),
    )
    return spelling


def _node_extras(node: XmlElement) -> list[Extra]:
    extras = attribute_extras(node, "<node>", {"id"}, genie.SETTINGS)
    if node.tag == "deterministic":
        extras.append(Extra("xdsl", "deterministic", "yes"))
    place = "before numbers"
    for child in node.children:
        if child.tag in NUMBERS:
            place = "after numbers"
            if child.tag == "strengths":
                extras.append(Extra("xdsl", "strengths", child.text, "", "family"))
        elif child.tag not in ("state", "parents", "property"):
            extras.append(extra(child, place, "states"))
    return extras


def _properties(elements: Iterable[XmlElement]) -> Properties:
    return {element.attributes.get("id", ""): element.text for element in elements}


def _meant(properties: Properties, spelling: Spelling) -> Mapping[str, str]:
    if not properties:
        return EMPTY
    return FrozenDict(
        (spelling.meant("property name", key), spelling.meant(f"property {key}", text))
        for key, text in properties.items()
    )


def _by_state(
    texts: Mapping[str, str], field: str, labels: Words, states: Sequence[State], spelling: Spelling
) -> Mapping[State, str]:
    if not texts:
        return EMPTY
    meant = (spelling.meant(f"{field} {label}", texts.get(label, "")) for label in labels)
    return FrozenDict((state, text) for state, text in zip(states, meant, strict=True) if text)


def _define(node: XmlElement, builder: NetworkBuilder) -> None:
    child, listed = node.attributes.get("id", ""), node.optional("parents")
    parents = listed.words() if listed else []
    if node.tag not in READABLE:  # in a later step's definition
        raise unsupported_node(node.line, child, KINDS.get(node.tag, f"a {node.tag} node"))
    shape = builder.reserve([*parents, child], node.line, compact=node.tag in ("noisymax", "mau"))
    if READABLE[node.tag] != "chance":
        xdsl_decisions.define(node, parents, shape, builder)
    elif node.tag == "noisymax":
        builder.define(child, parents, xdsl_noisy.read_effects(node, shape), node.line)
    elif node.tag == "deterministic":
        table = _deterministic(node.one("resultingstates"), builder.states[child], shape)
        builder.define(child, parents, table, node.line)
    else:
        given = node.optional("probabilities")
        words, line = (given.words(), given.line) if given else ([], node.line)
        builder.define(child, parents, child_last(words, shape, line), node.line)


def _deterministic(results: XmlElement, states: Words, shape: list[int]) -> Table:
    words, count = results.words(), prod(shape[:-1])
    if len(words) != count:
        raise LineError(results.line, f"expected {count:,} resulting states, found {len(words):,}")
    positions = {word: row_number([word], [states], results.line) for word in dict.fromkeys(words)}
    table = np.zeros((count, len(states)))
    table[np.arange(count), [positions[word] for word in words]] = 1
    return table.reshape(shape)


def _warn_of_agrum(canvas: GenieLayout, network: NetworkData) -> None:
    """aGrUM reverses the parents in tables that it made, but not in those that it loaded."""
    if canvas.app.startswith("aGrUM") and max(map(len, network.parents.values())) > 1:
        warn(
            "aGrUM wrote this file, and orders the rows of tables with several parents unlike"
            " GeNIe. They are read as GeNIe reads them; to be sure, have aGrUM save BIF instead",
            stacklevel=5,
        )


def is_compact(cpt: Factor) -> bool:
    """Whether a table is written as a noisy-MAX node."""
    return isinstance(cpt, NoisyMax) and xdsl_noisy.can_hold(cpt)


def write(network: NetworkData, plate: PlateTables | None = None) -> str:
    """A network as XDSL, parents first. With a `plate`, it is a dynamic network's first step."""
    noisy = {n: f for n, f in network.factors.items() if isinstance(f, NoisyMax) and is_compact(f)}
    lowest_first = {name for name, cpt in noisy.items() if not cpt.highest_first}
    network = xdsl_noisy.with_states_reversed(network, lowest_first)
    kept = by_place(network.metadata.extras)
    is_valid = (UNICODE_IDENTIFIER if kept["Unicode identifiers"] else IDENTIFIER).fullmatch
    ids = dict(zip(network.order, respelt(network.order, is_valid), strict=True))
    positions = _on_canvas(all_positions(network))
    nodes, icons = [], {}
    for name in network.order:
        variable, metadata = network.variables[name], network.metadata.node(name)
        labels, spelling = respelt(variable.labels, is_valid), Spelling()
        spelling.record("name", ids[name], name)
        spelling.record_states(labels, variable)
        if name in lowest_first:
            spelling.record(*LOWEST_FIRST, "lowest first")
        icon = genie.icon_lines(ids[name], variable, labels, metadata, positions[name], spelling)
        icons[name] = icon
        nodes += _node_lines(network, name, ids, labels, spelling)
    identifier, spelling = respelt([network.name], is_valid)[0], Spelling()
    if _full_name(identifier, network.metadata.label or network.name) != network.name:
        spelling.meanings["name", identifier] = network.name
    extensions = genie.extension_lines(network.name, network.metadata, icons, spelling)
    properties = _property_lines(network.metadata.properties, spelling)
    lines = ["<properties>", *indented(properties), "</properties>"] if properties else []
    lines += [*kept["before nodes"], "<nodes>", *indented(nodes), "</nodes>", *kept["after nodes"]]
    if plate:
        lines += plate.lines(ids, lambda cpt: _number_lines(cpt, [], by_place(())))
    lines += [*extensions, *kept["after extensions"]]
    attributes = "".join(kept["<smile>"]) or ' numsamples="10000"'
    opening = f'<smile version="1.0" id="{identifier}"{attributes}>'
    declaration = '<?xml version="1.0" encoding="UTF-8"?>'
    return "\n".join([declaration, opening, *indented(lines), "</smile>", ""])


def _on_canvas(positions: dict[str, Position]) -> dict[str, Position]:
    """GeNIe's canvas starts at 0, so a picture that starts before that is moved onto it."""
    least = map(min, zip(*positions.values(), strict=True))
    dx, dy = (
        corner - start if start < 0 else 0 for corner, start in zip(CORNER, least, strict=True)
    )
    return {name: (x + dx, y + dy) for name, (x, y) in positions.items()}


def _node_lines(
    network: NetworkData, name: str, ids: Mapping[str, str], labels: Words, spelling: Spelling
) -> list[str]:
    node, parents = network.metadata.node(name), network.parents[name]
    kept, lines = by_place(node.extras), []
    if isinstance(network, DecisionNetworkData) and network.kind(name) != "chance":
        tag, numbers = xdsl_decisions.number_lines(network, name)
    else:
        tag, numbers = _number_lines(network.factors[name], labels, kept)
    states = () if READABLE[tag] == "utility" else network.variables[name].states
    for label, state in zip(labels, states, strict=False):
        text = node.state_labels.get(state)
        title = f' label="{noted(text, f"label {label}", spelling)}"' if text else ""
        lines.append(f'<state id="{label}"{title}{"".join(kept[f"<state> {label}"])} />')
    if parents:
        lines.append(f"<parents>{' '.join(ids[parent] for parent in parents)}</parents>")
    lines += [*kept["before numbers"], *numbers, *kept["after numbers"]]
    lines += _property_lines(node.properties, spelling)
    opening = f'<{tag} id="{ids[name]}"{"".join(kept["<node>"])}>'
    return [opening, *indented(lines), f"</{tag}>"]


def _number_lines(
    cpt: Factor, labels: Words, kept: Mapping[str, list[str]]
) -> tuple[str, list[str]]:
    """The node's tag, and the lines that define its distribution."""
    if isinstance(cpt, NoisyMax) and is_compact(cpt):
        return "noisymax", xdsl_noisy.effect_lines(cpt, "".join(kept["strengths"]))
    if kept["deterministic"] and np.isin(cpt.table, (0, 1)).all():
        results = " ".join(labels[at] for at in cpt.table.argmax(axis=-1).flat)
        return "deterministic", [f"<resultingstates>{results}</resultingstates>"]
    return "cpt", [f"<probabilities>{' '.join(writing.rows(cpt.table))}</probabilities>"]


def _property_lines(properties: Mapping[str, str], spelling: Spelling) -> list[str]:
    """A user's properties, and then our note on all that was written before."""
    lines = []
    keys = respelt(properties, re.compile(r"(?!bayes_)\w[\w.-]*").fullmatch)
    for key, (meant, text) in zip(keys, properties.items(), strict=True):
        spelling.record("property name", key, meant)
        lines.append(f'<property id="{key}">{noted(text, f"property {key}", spelling)}</property>')
    if spelling.meanings:
        lines.append(f'<property id="{NOTE}">{spelling.note()}</property>')
    return lines
