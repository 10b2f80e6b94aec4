"""What every writer shares: a node's numbers, in full."""

from bayes.model import NetworkData, Table
from bayes.model.decision_network_data import DecisionNetworkData


def table_of(network: NetworkData, name: str) -> Table:
    """A chance node's probabilities, or a utility node's utilities."""
    if isinstance(network, DecisionNetworkData) and name in network.utilities:
        return network.utilities[name].table
    return network.factors[name].table


def rows(table: Table, separator: str = " ") -> list[str]:
    """Each row along the last axis, with digits enough to read back the very same numbers."""
    length = table.shape[-1] if table.ndim else 1
    return [separator.join(map(repr, row)) for row in table.reshape(-1, length).tolist()]
