"""What a network holds beside its probabilities: labels, descriptions, positions and properties.

No probability depends on any of it.
"""

from collections.abc import ItemsView, Iterable, Iterator, Mapping
from math import isfinite
from numbers import Real
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

from bayes.errors import InvalidNetwork, did_you_mean
from bayes.model.variable import State, Variable, Variables

KeyT = TypeVar("KeyT")
ItemT = TypeVar("ItemT")

Position: TypeAlias = tuple[int, int]
"""The middle of a node, in pixels: x grows to the right, and y downwards."""

Dependency: TypeAlias = Literal["", "states", "family", "table", "structure"]


class FrozenDict(Mapping[KeyT, ItemT]):
    """A mapping that cannot be changed; unlike a mapping proxy, it can be pickled."""

    __slots__ = ("_items",)

    def __init__(self, items: Mapping[KeyT, ItemT] | Iterable[tuple[KeyT, ItemT]] = ()) -> None:
        self._items = dict(items)

    def __getitem__(self, key: KeyT) -> ItemT:
        return self._items[key]

    def __iter__(self) -> Iterator[KeyT]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def items(self) -> ItemsView[KeyT, ItemT]:
        return self._items.items()

    def __repr__(self) -> str:
        return repr(self._items)


EMPTY: Mapping[Any, Any] = FrozenDict()


class Extra(NamedTuple):
    """Something that only one format holds, such as a colour in XDSL, as that format's text."""

    format: str
    place: str  # where that format's writer puts it back
    text: str
    kind: str = ""  # what to call it if it is lost; nothing, if no user would miss it
    depends_on: Dependency = ""  # the part of the network that it describes
    checksum: int = 0  # of that part, when the file was read


class NodeMetadata(NamedTuple):
    """How one node is shown and explained."""

    label: str = ""
    description: str = ""
    position: Position | None = None
    state_labels: Mapping[State, str] = EMPTY
    state_descriptions: Mapping[State, str] = EMPTY
    properties: Mapping[str, str] = EMPTY
    extras: tuple[Extra, ...] = ()


NO_NODE_METADATA = NodeMetadata()


class Metadata(NamedTuple):
    """How a network is shown and explained. `nodes` lists only the nodes that have something."""

    label: str = ""
    description: str = ""
    properties: Mapping[str, str] = EMPTY
    nodes: Mapping[str, NodeMetadata] = EMPTY
    extras: tuple[Extra, ...] = ()

    def node(self, name: str) -> NodeMetadata:
        """A node's metadata, which may be empty."""
        return self.nodes.get(name, NO_NODE_METADATA)

    def with_nodes(self, changed: Mapping[str, NodeMetadata]) -> "Metadata":
        """A copy in which some nodes have other metadata."""
        nodes = {**self.nodes, **changed}
        return self._replace(nodes=FrozenDict((n, node) for n, node in nodes.items() if any(node)))

    def property_texts(self, key: str) -> dict[str, str]:
        """The text of a property, for each node that has it."""
        return {n: node.properties[key] for n, node in self.nodes.items() if key in node.properties}

    def with_property(self, key: str, texts: Mapping[str, str]) -> "Metadata":
        """A copy in which some nodes have a property, and all the others lack it."""
        changed = {}
        for name in {**self.property_texts(key), **texts}:
            node = self.node(name)
            others = {other: text for other, text in node.properties.items() if other != key}
            properties = {**others, key: texts[name]} if name in texts else others
            changed[name] = node._replace(properties=FrozenDict(properties))
        return self.with_nodes(changed) if changed else self


NO_METADATA = Metadata()


def annotated(
    metadata: Metadata, variable: Variable | None, fields: Mapping[str, object]
) -> "Metadata":
    """A copy with some fields of a variable's node, or else of the network, checked and set."""
    known = NodeMetadata._fields[:-1] if variable else ("label", "description", "properties")
    owner = repr(variable.name) if variable else "a network"
    for field in fields:
        if field not in known:
            raise InvalidNetwork(f"{owner} has no {field!r}. {did_you_mean(field, known)}")
    checked = {field: _checked(field, fields[field], variable, owner) for field in fields}
    if variable is None:
        return metadata._replace(**checked)
    return metadata.with_nodes({variable.name: metadata.node(variable.name)._replace(**checked)})


def restricted(metadata: Metadata, variables: Variables) -> "Metadata":
    """The part that is about these variables and their states."""
    if not metadata.nodes:
        return metadata
    nodes = {
        n: _restricted(node, variables[n]) for n, node in metadata.nodes.items() if n in variables
    }
    return metadata._replace(nodes=FrozenDict(nodes))


def _restricted(node: NodeMetadata, variable: Variable) -> NodeMetadata:
    if not (node.state_labels or node.state_descriptions):
        return node
    labels, descriptions = (
        FrozenDict((state, texts[state]) for state in variable.states if state in texts)
        for texts in (node.state_labels, node.state_descriptions)
    )
    return node._replace(state_labels=labels, state_descriptions=descriptions)


def _checked(field: str, value: Any, variable: Variable | None, owner: str) -> Any:
    if field in ("label", "description"):
        wanted = "text"
        if isinstance(value, str):
            return value
    elif field == "position":
        wanted = "two numbers (x, y), or None"
        if value is None:
            return None
        pair = list(value) if isinstance(value, Iterable) else []
        if len(pair) == 2 and all(isinstance(number, Real) and isfinite(number) for number in pair):
            return round(pair[0]), round(pair[1])
    elif field == "properties" or variable is None:
        wanted = "a mapping from text to text"
        if isinstance(value, Mapping) and _all_text([*value, *value.values()]):
            return FrozenDict(value)
    else:
        wanted = "a mapping from states to text"
        if isinstance(value, Mapping) and _all_text(value.values()):
            states = variable.states
            return FrozenDict(
                (states[variable.index(s)], text) for s, text in value.items() if text
            )
    raise InvalidNetwork(f"the {field} of {owner} must be {wanted}, not {value!r:.80}")


def _all_text(items: Iterable[object]) -> bool:
    return all(isinstance(item, str) for item in items)
