"""What a saved file would lack: what its format cannot hold, and extras that are out of date."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import TypeVar
from zlib import crc32

from bayes.errors import listing
from bayes.formats.interval_means import with_means_noted
from bayes.formats.spelling import storable
from bayes.formats.writing import table_of
from bayes.model import Factor, Metadata, NetworkData, NodeMetadata, NoisyMax
from bayes.model.decision_network_data import DecisionNetworkData, kind_of, unweighted
from bayes.model.metadata import Extra, FrozenDict

MetadataT = TypeVar("MetadataT", Metadata, NodeMetadata)

NOT_IN_UAI = {
    "position": "positions",
    "label": "labels",
    "state_labels": "labels",
    "description": "descriptions",
    "state_descriptions": "descriptions",
}
SUFFIXES = {"xdsl": ".xdsl", "hugin": ".net", "xmlbif": ".xml"}


def with_checksums(network: NetworkData) -> Metadata:
    """The metadata of a network as it was read, with a checksum of what each extra describes."""

    def checksummed(name: str, metadata: MetadataT) -> MetadataT:
        extras = (e._replace(checksum=_checksum(network, name, e)) for e in metadata.extras)
        return metadata._replace(extras=tuple(extras))

    nodes = network.metadata.nodes
    dependent = {name for name, node in nodes.items() for e in node.extras if e.depends_on}
    changed = {name: checksummed(name, nodes[name]) for name in dependent}
    return checksummed("", network.metadata.with_nodes(changed))


def _checksum(network: NetworkData, name: str, extra: Extra) -> int:
    if not extra.depends_on:
        return 0
    if extra.depends_on == "structure":
        return crc32(repr([cpt.variables for cpt in network.factors.values()]).encode())
    cpt = network.factors[name]
    if kind_of(network, name) != "chance" and extra.depends_on != "states":
        family = [network.variables[member] for member in (*network.parents[name], name)]
        table = table_of(network, name).tobytes() if extra.depends_on == "table" else b""
        return crc32(repr(family).encode() + table)
    variables = cpt.variables[-1:] if extra.depends_on == "states" else cpt.variables
    numbers = extra.depends_on == "table" and not isinstance(cpt, NoisyMax)
    return crc32(repr(variables).encode() + (cpt.table.tobytes() if numbers else b""))


class Losses:
    """A network cut down to the extras that one format can take, and an account of the rest."""

    def __init__(self, network: NetworkData, format: str, full: Iterable[Factor]) -> None:
        """`full` are the tables that are written out in full."""
        self._format = format
        self.network = copy(network)
        self.unsupported: dict[str, str] = {}  # each kind of thing, and the format that holds it
        self.outdated: dict[str, None] = {}
        noted = with_means_noted(network)
        nodes = {name: self._kept(name, node) for name, node in noted.nodes.items()}
        self.network.metadata = self._kept("", network.metadata)._replace(nodes=FrozenDict(nodes))
        held = self.network
        if isinstance(held, DecisionNetworkData) and held.weights and format != "xdsl":
            sums = listing(list(held.weights))
            self.unsupported[f"weighted sums ({sums}), whose weights go into the utilities"] = (
                "xdsl"
            )
            self.network = unweighted(held)
        if noisy := [f.names[-1] for f in full if isinstance(f, NoisyMax) and not f.is_small]:
            kind = f"the compact form of the noisy nodes ({listing(noisy)})"
            self.unsupported[kind] = "" if format == "xdsl" else "xdsl"
        odd = [n for n, v in network.variables.items() if any(storable(s) != s for s in v.states)]
        if odd:
            self.unsupported[f"the type of the states of {listing(odd)}, which become text"] = ""

    def _kept(self, name: str, metadata: MetadataT) -> MetadataT:
        if self._format == "uai":
            kinds = (kind for field, kind in NOT_IN_UAI.items() if getattr(metadata, field, None))
            self.unsupported |= dict.fromkeys(kinds, "xdsl")
        kept = []
        for extra in metadata.extras:
            if extra.checksum != _checksum(self.network, name, extra):
                self.outdated[extra.kind] = None
            elif extra.format != self._format:
                self.unsupported[extra.kind] = extra.format
            else:
                kept.append(extra)
        return metadata._replace(extras=tuple(kept))

    def messages(self) -> Iterator[str]:
        """A sentence for each cause of loss, to follow the file's name."""
        if unsupported := {kind: format for kind, format in self.unsupported.items() if kind}:
            suffixes = {SUFFIXES.get(format, "") for format in unsupported.values()}
            if suffixes == {".xdsl", ".net"} and self._format == "uai":
                suffixes = {".net"}  # which holds every field of the metadata too
            advice = f"; {suffix} can" if len(suffixes) == 1 and (suffix := min(suffixes)) else ""
            yield f"cannot hold {', '.join(unsupported)}{advice}"
        if outdated := ", ".join(filter(None, self.outdated)):
            yield f"leaves out {outdated}: the tables, states or arrows behind them have changed"
