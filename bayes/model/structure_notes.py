"""What learning left open about each node. It is kept in properties, and so in files.

A network without these notes was written by hand, and is taken at its word. Names in a note are
percent-encoded, so that every format holds the note as it is.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, Protocol, Self
from urllib.parse import quote, unquote

from bayes.errors import InvalidNetwork
from bayes.model.dag import Arrow
from bayes.model.factor import Factor
from bayes.model.metadata import FrozenDict, Metadata
from bayes.model.node import Node

NEVER_OBSERVED = "never_observed"  # "true" for a hidden variable
ARBITRARY = "arbitrary_directions"  # the parents whose arrows could be reversed: "A, B"
STRENGTHS = "arrow_strengths"  # each parent's share of the bootstrap's resamples: "A: 0.9, B: 1.0"
UNSEEN = "rows_without_cases"  # see bayes.model.unseen_rows
NOTES = (NEVER_OBSERVED, ARBITRARY, STRENGTHS, UNSEEN)


class NotedNetwork(Protocol):
    """What these functions need of a network, whose own module builds on them."""

    metadata: Metadata
    factors: Mapping[str, Factor]
    parents: Mapping[str, tuple[str, ...]]


def never_observed(network: NotedNetwork) -> set[str]:
    """The hidden variables."""
    texts = network.metadata.property_texts(NEVER_OBSERVED)
    return {name for name, text in texts.items() if text == "true"}


def undirected_arrows(network: NotedNetwork) -> set[Arrow]:
    """The arrows whose direction is arbitrary."""
    return {
        arrow for name in network.metadata.nodes for arrow, _ in _noted(network, name, ARBITRARY)
    }


def arrows_into(network: NotedNetwork, name: str) -> Iterator[tuple[str, bool, float | None]]:
    """For each arrow with a note: the parent, whether it is arbitrary, and its strength."""
    arbitrary = dict(_noted(network, name, ARBITRARY))
    strengths = dict(_noted(network, name, STRENGTHS))
    for arrow in arbitrary | strengths:
        yield arrow[0], arrow in arbitrary, strengths.get(arrow)


def _noted(network: NotedNetwork, child: str, key: str) -> list[tuple[Arrow, float]]:
    """The arrows that one property lists, each with its number, if the network still has them."""
    text = network.metadata.node(child).properties.get(key)
    if text is None:
        return []
    try:
        entries = (entry.partition(":") for entry in text.split(","))
        numbers = {unquote(name.strip()): float(share or 1) for name, _, share in entries}
    except ValueError:
        raise damaged_note(key, child, text, "A: 0.9, B: 1") from None
    return [((p, child), numbers[p]) for p in network.parents[child] if p in numbers]


def damaged_note(key: str, name: str, text: str, example: str) -> InvalidNetwork:
    """The error for a node's note that cannot be read."""
    fault = f"the property {key} of {name!r} must read like {example!r}, not {text!r:.80}"
    return InvalidNetwork(fault, name)


def with_hidden(network: NotedNetwork, hidden: Collection[str]) -> Metadata:
    """The network's metadata, with just these variables noted as never observed."""
    return network.metadata.with_property(NEVER_OBSERVED, dict.fromkeys(hidden, "true"))


def with_arrows(
    network: NotedNetwork, undirected: Collection[Arrow], strengths: Mapping[Arrow, float] = {}
) -> Metadata:
    """The network's metadata, with just these arbitrary directions and strengths."""
    arbitrary: dict[str, list[str]] = {}
    shares: dict[str, list[str]] = {}
    for parent, child in ((p, c) for c in network.parents for p in network.parents[c]):
        if (parent, child) in undirected:
            arbitrary.setdefault(child, []).append(quote(parent))
        if (parent, child) in strengths:
            shares.setdefault(child, []).append(f"{quote(parent)}: {strengths[parent, child]:.4g}")
    metadata = network.metadata
    for key, entries in {ARBITRARY: arbitrary, STRENGTHS: shares}.items():
        metadata = metadata.with_property(key, {n: ", ".join(entries[n]) for n in entries})
    return metadata


def after_renaming(before: NotedNetwork, after: NotedNetwork, new: Mapping[str, str]) -> Metadata:
    """The metadata of a network whose variables have new names, with its arrows' notes in those."""
    notes = {
        (new.get(parent, parent), new.get(child, child)): (is_arbitrary, strength)
        for child in before.metadata.nodes
        for parent, is_arbitrary, strength in arrows_into(before, child)
    }
    strengths = {arrow: share for arrow, (_, share) in notes.items() if share is not None}
    return with_arrows(after, {arrow for arrow in notes if notes[arrow][0]}, strengths)


class NotedNode(Node):
    """A node of a learnt network, which takes its notes into any network that is built from it."""

    __slots__ = ("notes",)

    notes: Mapping[str, str]

    def renamed(self, name: str, parents: Mapping[str, str] = {}) -> Self:
        node = super().renamed(name, parents)
        node.notes = _about_parents(self.notes, dict(zip(self.parents, node.parents, strict=True)))
        return node

    def with_probability(self, *change: Any, **named: Any) -> Node:
        node = NotedNode.from_factor(super().with_probability(*change, **named)._factor())
        node.notes = self.notes
        return node


def notes_on(network: NotedNetwork, name: str) -> dict[str, str]:
    """Those of a node's properties that are notes."""
    properties = network.metadata.node(name).properties
    return {key: text for key, text in properties.items() if key in NOTES}


def node_of(network: NotedNetwork, name: str) -> Node:
    """One of a network's nodes, with its notes if it has any."""
    cpt = network.factors[name]
    if not (notes := notes_on(network, name)):
        return Node.from_factor(cpt)
    node = NotedNode.from_factor(cpt)
    node.notes = _about_parents(notes, {parent: parent for parent in node.parents})
    return node


def with_notes_of(nodes: Iterable[Node], metadata: Metadata) -> Metadata:
    """The metadata, with each note that some node brings and that it lacks."""
    noted = {}
    for node in nodes:
        if isinstance(node, NotedNode) and node.notes:
            about = metadata.node(node.name)
            properties = FrozenDict({**node.notes, **about.properties})
            noted[node.name] = about._replace(properties=properties)
    return metadata.with_nodes(noted) if noted else metadata


def _about_parents(notes: Mapping[str, str], names: Mapping[str, str]) -> dict[str, str]:
    """Notes whose lists of parents have only the keys of `names`, each under its new name."""
    notes = dict(notes)
    for key in notes.keys() & {ARBITRARY, STRENGTHS}:
        entries = (entry.partition(":") for entry in notes[key].split(","))
        listed = {unquote(name.strip()): colon + share for name, colon, share in entries}
        notes[key] = ", ".join(
            quote(names[name]) + listed[name] for name in listed if name in names
        )
    return {key: text for key, text in notes.items() if text}
