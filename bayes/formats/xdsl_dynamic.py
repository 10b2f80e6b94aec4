"""Dynamic networks in XDSL.

<nodes> holds the first step. Its nodes with dynamic="plate" repeat at every step, and the others
never change. <dynamic> holds the later table of each node that has a parent in the previous step.
It lists only those parents; the table's rows run over the ordinary parents first.

Both of a node's tables so have the same ordinary parents. Where ours differ, the file has them all,
and a property says which of them each table uses.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from bayes.errors import FormatError, InvalidNetwork
from bayes.formats.builder import LineError, NetworkBuilder
from bayes.formats.genie import GenieLayout, Icon, by_place, indented
from bayes.formats.markup import XmlElement
from bayes.model import Factor, NetworkData, Node, NoisyMax, Variable
from bayes.model.dynamic_network_data import (
    MOST_UNROLLED_NODES,
    ONE_STEP_BACK,
    DynamicNetworkData,
    longer_lag,
    previous,
)
from bayes.model.metadata import Extra
from bayes.model.positions import COLUMN, ROW, all_positions

Define: TypeAlias = Callable[[XmlElement, NetworkBuilder], None]
NumberLines: TypeAlias = Callable[[Factor], tuple[str, list[str]]]

PARENTS_USED = "parents_used"  # a property: positions among the parents, at first and then later
DEFAULT_SLICES = "10"
UNROLL = "unroll the network in GeNIe first"


class Plate:
    """The nodes of a dynamic file, and the later definitions of those that have one."""

    def __init__(self, nodes: Sequence[XmlElement], dynamic: XmlElement) -> None:
        self.nodes = {node.attributes.get("id", ""): node for node in nodes}
        self.repeated = {name for name, node in self.nodes.items() if _is_on_plate(name, node)}
        self.later: dict[str, XmlElement] = {}
        self.slices, self._line = dynamic.attributes.get("numslices", DEFAULT_SLICES), dynamic.line
        if not self.slices.isdecimal() or not 0 < len(self.slices.lstrip("0")) < 10:
            raise LineError(dynamic.line, f"numslices is a count of steps, not {self.slices!r:.40}")
        for element in dynamic.children:
            self._add(element)
        for name, node in self.nodes.items():
            if name not in self.repeated and (moving := self.repeated.intersection(_parents(node))):
                cause = f"{name!r} is outside the plate, but its parent {min(moving)!r} is inside"
                raise LineError(node.line, cause)

    def _add(self, element: XmlElement) -> None:
        name, lagged = element.attributes.get("id", ""), _parents(element)
        for member in (name, *lagged):
            if member not in self.repeated:
                raise LineError(
                    element.line, f"<dynamic> names {member!r}, which is not on the plate"
                )
        if element.attributes.get("order", "1") != "1":
            order = element.attributes["order"][:20]
            cause = longer_lag(lagged[0] if lagged else name)
            raise LineError(element.line, f"{name!r} has an arc of order {order}: {cause}")
        if name in self.later:
            raise LineError(element.line, f"{name!r} has more than one table for the later steps")
        self.later[name] = element

    def _node_at(self, name: str, named: Callable[[str, int], str], step: int) -> XmlElement:
        """A node's element at some step, with its identifier and its parents' for that step."""
        node = source = self.nodes[name]
        parents = [named(parent, step) for parent in _parents(node)]
        if step and name in self.later:
            source = self.later[name]
            parents += [named(parent, step - 1) for parent in _parents(source)]
        listed = XmlElement("parents", {}, source.line, [], " ".join(parents))
        rest = [c for c in source.children if c.tag not in ("state", "parents", "property")]
        children = [*node.all("state"), listed, *rest]
        return XmlElement(source.tag, {"id": named(name, step)}, source.line, children)

    def unrolled(self, canvas: GenieLayout) -> list[XmlElement]:
        """Every slice's nodes, named as GeNIe names them: Rain, Rain_1, Rain_2 and so on."""
        if (slices := int(self.slices)) * len(self.repeated) > MOST_UNROLLED_NODES:
            cause = f"{slices:,} slices pass the limit of {MOST_UNROLLED_NODES:,} nodes"
            raise LineError(self._line, cause)

        def named(name: str, step: int) -> str:
            return f"{name}_{step}" if step and name in self.repeated else name

        xs = [icon.position[0] for icon in canvas.icons.values() if icon.position]
        width, nodes = max(xs, default=0) - min(xs, default=0) + COLUMN, list(self.nodes.values())
        canvas.extras = [extra for extra in canvas.extras if not extra.text.startswith("<plate")]
        for step in range(1, slices):
            for name in filter(self.repeated.__contains__, self.nodes):
                nodes.append(self._node_at(name, named, step))
                icon = canvas.icons.get(name) or Icon()
                canvas.icons[named(name, step)] = replace(
                    icon,
                    name=f"{icon.name} (t={step})" if icon.name not in ("", name) else "",
                    position=icon.position and (icon.position[0] + step * width, icon.position[1]),
                    extras=[extra for extra in icon.extras if extra.place != "arrows"],
                )
        return nodes

    def model(
        self, first: NetworkData, builder: NetworkBuilder, define: Define
    ) -> DynamicNetworkData:
        """The dynamic network, given the network of its first step and the builder of that."""

        def named(name: str, step: int) -> str:
            return name if step else name + ONE_STEP_BACK

        later = NetworkBuilder(first.name)
        for written, (name, states) in builder.variables.items():
            labels, line = builder.states[written], self.nodes[written].line
            later.declare(written, labels, line, (name, states))
            later.declare(named(written, 0), labels, line, (name + ONE_STEP_BACK, states))
            later.define(named(written, 0), (), np.full(len(states), 1 / len(states)), line)
        for written in self.nodes:
            if written in self.repeated:
                define(self._node_at(written, named, 1), later)
            else:  # it keeps its state
                same = np.eye(later.reserve([written, named(written, 0)], self._line)[0])
                later.define(written, [named(written, 0)], same, self._line)
        cpts, nodes, initial = later.network().factors, [], []
        used = first.metadata.property_texts(PARENTS_USED)
        for written, (name, _) in builder.variables.items():
            pair = first.factors[name], cpts[name]
            if name in used:
                with suppress(ValueError, IndexError):  # edited since, so every parent counts
                    at_first, after = used[name].split("/")
                    pair = _narrowed(pair[0], at_first), _narrowed(pair[1], after)
            nodes.append(Node.from_factor(pair[1]))
            if written in self.later or written not in self.repeated:
                initial.append(Node.from_factor(pair[0]))
        extras = (*first.metadata.extras, Extra("xdsl", "slices", self.slices))
        metadata = first.metadata.with_property(PARENTS_USED, {})._replace(extras=extras)
        try:
            return DynamicNetworkData(nodes, initial, first.name, metadata)
        except InvalidNetwork as error:
            raise LineError(self._line, str(error)) from None


def _is_on_plate(name: str, node: XmlElement) -> bool:
    """The attribute is taken off, so that it does not come back in an unrolled network's file."""
    kind = node.attributes.pop("dynamic", "contemporal")
    if kind not in ("plate", "contemporal"):
        cause = f"{name!r} is tied to the first or the last slice alone (dynamic={kind!r:.20})"
        raise LineError(node.line, f"{cause}; {UNROLL}")
    return kind == "plate"


def _parents(node: XmlElement) -> list[str]:
    return listed.words() if (listed := node.optional("parents")) else []


def _narrowed(cpt: Factor, positions: str) -> Factor:
    """A table over only some of its parents. It is a ValueError if the others matter."""
    *parents, child = cpt.variables
    family = [*(parents[int(at)] for at in positions.split()), child]
    unused = {parent.name: parent.states[0] for parent in parents if parent not in family}
    if len(set(family)) < len(family):
        raise ValueError(positions)
    narrow = Factor(family, cpt.restrict(unused).aligned(family))
    if (narrow.aligned(cpt.variables) != cpt.table).any():
        raise ValueError(positions)
    return narrow


class PlateTables:
    """A dynamic network's tables as XDSL lays them out: the `first` step, and the `later` ones."""

    def __init__(self, model: DynamicNetworkData, is_compact: Callable[[Factor], bool]) -> None:
        twofold = model.initial or model.first.order[:1]  # with none, the file would be static
        self.later: dict[str, Factor] = {}
        nodes, on_plate, used = [], {}, {}
        for name in model.variables:
            pair = model.first.factors[name], model.later.factors[name]
            families = _families(model, name, name in twofold)
            is_noisy = all(
                isinstance(f, NoisyMax) and f.highest_first and is_compact(f) for f in pair
            )
            if differs := families != (pair[0].variables, pair[1].variables):
                used[name] = " / ".join(map(_positions, pair, families))
            if differs or not is_noisy:
                pair = _widened(pair[0], families[0]), _widened(pair[1], families[1])
            nodes.append(Node.from_factor(pair[0]))
            about = model.metadata.node(name)
            extras = [*about.extras, Extra("xdsl", "<node>", ' dynamic="plate"')]
            if name in twofold:
                self.later[name] = pair[1]
                extras = [extra for extra in extras if extra.place != "deterministic"]
            on_plate[name] = about._replace(extras=tuple(extras))
        metadata = model.metadata.with_nodes(on_plate).with_property(PARENTS_USED, used)
        try:
            self.first = NetworkData(nodes, model.name, metadata)
        except InvalidNetwork as error:
            cause = "needs the same arrows within every step, and with the first step's"
            raise FormatError(f"{cause}, {error}") from None
        if not any(extra.text.startswith("<plate") for extra in metadata.extras):
            self.first.metadata = metadata._replace(extras=(_frame(self.first), *metadata.extras))

    def lines(self, ids: Mapping[str, str], number_lines: NumberLines) -> Iterator[str]:
        """The element <dynamic>, given each variable's identifier."""
        slices = "".join(by_place(self.first.metadata.extras)["slices"]) or DEFAULT_SLICES
        yield f'<dynamic numslices="{slices}">'
        for name, cpt in self.later.items():
            tag, numbers = number_lines(cpt)
            lagged = (ids[n.removesuffix(ONE_STEP_BACK)] for n in cpt.names if n not in ids)
            inside = indented([f"<parents>{' '.join(lagged)}</parents>", *numbers])
            yield from indented([f'<{tag} id="{ids[name]}" order="1">', *inside, f"</{tag}>"])
        yield "</dynamic>"


def _families(
    model: DynamicNetworkData, name: str, has_two: bool
) -> tuple[tuple[Variable, ...], ...]:
    """The variables of a node's two tables in the file. A later table needs a lagged parent."""
    child = model.variables[name]
    later = model.later.factors[name].variables[:-1]
    parents = dict.fromkeys([*later, *model.first.factors[name].variables[:-1]])
    within = [parent for parent in parents if parent.name in model.variables]
    lagged = [parent for parent in parents if parent not in within]
    if has_two and not lagged:
        lagged = [child._replace(name=previous(name))]
    return (*within, child), (*within, *lagged, child)


def _positions(cpt: Factor, family: Sequence[Variable]) -> str:
    return " ".join(str(family.index(parent)) for parent in cpt.variables[:-1])


def _widened(cpt: Factor, family: Sequence[Variable]) -> Factor:
    """A table in full, over some parents in some order, of which it may ignore a few."""
    return Factor(family, np.broadcast_to(cpt.aligned(family), [v.size for v in family]))


def _frame(network: NetworkData) -> Extra:
    """GeNIe's picture of the plate, around all the nodes."""
    xs, ys = zip(*all_positions(network).values(), strict=True)
    right, bottom = max(xs) - min(0, *xs) + 2 * COLUMN, max(ys) - min(0, *ys) + 2 * ROW
    text = f'<plate leftwidth="20" rightwidth="20">0 0 {right} {bottom}</plate>'
    return Extra("xdsl", "before icons", text)
