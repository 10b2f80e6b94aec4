"""Whether an effect is identifiable: the same in every network that fits the cases as well.

Such a network may differ in the directions that are arbitrary, and in anything about the hidden
variables. An effect that is identifiable can therefore be read from this network as it stands.
"""

from collections.abc import Collection, Iterable, Iterator

from bayes.errors import NotIdentifiable, listing
from bayes.model import NetworkData
from bayes.model.dag import Arrow, Dag, closure
from bayes.model.structure_notes import never_observed, undirected_arrows

MOST_MEASUREMENTS_TRIED = 20


def check_identifiable(
    network: NetworkData,
    causes: Collection[str],
    targets: Collection[str] | None = None,
    given: Collection[str] = (),
) -> None:
    """Refuse P(targets | do(causes), given) unless it is identifiable. By default, ask of all."""
    hidden, causes = never_observed(network), set(causes)
    asked = set(network.variables.keys() - hidden if targets is None else targets) - causes
    given = set(given) - causes
    check_directions(network, causes, asked | given)
    if hidden and not is_identifiable(network, hidden, causes, asked, given):
        measure = _to_measure(network, hidden, causes, asked, given)
        raise refusal(causes, f"it depends on what was never observed. Measure {measure}")


def check_directions(network: NetworkData, causes: set[str], targets: set[str]) -> None:
    """Refuse an effect that depends on the direction of an undirected edge."""
    if edges := list(_open_directions(network, causes, targets)):
        listed, (first, second) = listing([f"{a} - {b}" for a, b in edges]), edges[0]
        reason = f"they cannot tell the direction of {listed}. Learn again with the true direction"
        raise refusal(causes, reason, [f"{first}->{second}", f"{second}->{first}"])


def refusal(causes: Iterable[str], reason: str, required: Iterable[str] = ()) -> NotIdentifiable:
    """The error for an effect that the cases cannot give."""
    effect = f"this effect of {listing(sorted(causes))}"
    return NotIdentifiable(f"the cases cannot give {effect}, since {reason}", required)


def _open_directions(network: NetworkData, causes: set[str], targets: set[str]) -> Iterator[Arrow]:
    """The undirected edges by which a path that may be causal leaves a cause for a target.

    Without hidden variables, an effect is identifiable exactly if there is none (Perković, 2020).
    """
    undirected = undirected_arrows(network)

    def beside(name: str) -> list[str]:
        children = [child for child in network.children[name] if (name, child) in undirected]
        return children + [
            parent for parent in network.parents[name] if (parent, name) in undirected
        ]

    def sure_parents(name: str) -> list[str]:
        return [parent for parent in network.parents[name] if (parent, name) not in undirected]

    for cause in sorted(causes):
        barred = causes | closure(sure_parents, [cause])  # a path through these is not its effect

        def onwards(name: str, barred: set[str] = barred) -> set[str]:
            return {*network.children[name], *beside(name)} - barred

        for neighbour in beside(cause):
            if neighbour not in barred and closure(onwards, [neighbour]) & targets:
                yield cause, neighbour


def is_identifiable(
    graph: Dag, hidden: set[str], causes: set[str], targets: set[str], given: set[str]
) -> bool:
    """The complete identification algorithm (Tian and Pearl; Shpitser and Pearl's ID and IDC)."""
    if hidden & (targets | given):
        return False
    for name in sorted(given):  # rule 2 of the do-calculus: seeing it may be the same as setting it
        if without_arrows(graph, causes, {name}).d_separated(
            targets, name, causes | given - {name}
        ):
            causes, given = causes | {name}, given - {name}
    ancestors = without_arrows(graph, into=causes).ancestors(targets | given)
    if ancestors & causes & hidden:
        return False
    observed = graph.parents.keys() - hidden
    # The effect is a sum of products of one factor for each c-component of these ancestors.
    return all(
        _factor_is_identifiable(graph, hidden, component, observed)
        for component in _c_components(graph, hidden, ancestors - causes - hidden)
    )


def _factor_is_identifiable(
    graph: Dag, hidden: set[str], wanted: set[str], known: set[str]
) -> bool:
    """Whether the factor of one c-component follows from that of a larger set of variables.

    A factor can be split into its c-components' factors, and summed over non-ancestors. If neither
    makes the larger set any smaller, the two form a hedge.
    """

    def parents(name: str) -> Iterable[str]:
        return [parent for parent in graph.parents[name] if parent in known or parent in hidden]

    while True:
        known = next(part for part in _c_components(graph, hidden, known) if part >= wanted)
        ancestors = closure(parents, wanted) - hidden
        if ancestors in (wanted, known):
            return ancestors == wanted
        known = ancestors


def _c_components(graph: Dag, hidden: set[str], names: set[str]) -> Iterator[set[str]]:
    """Some observed variables, in groups that hidden common causes join."""
    confounders = closure(lambda name: hidden.intersection(graph.parents[name]), names) - names
    members, left = names | confounders, set(names)

    def joined(name: str) -> Iterable[str]:
        children = members.intersection(graph.children[name]) if name in confounders else set()
        return children | confounders.intersection(graph.parents[name])

    while left:
        component = closure(joined, [left.pop()]) - confounders
        left -= component
        yield component


def _to_measure(
    graph: Dag, hidden: set[str], causes: set[str], targets: set[str], given: set[str]
) -> str:
    """Any one hidden variable that would be enough, or else all that bear on the question."""
    relevant = sorted(hidden & graph.ancestors(targets | given))
    enough = [
        name
        for name in relevant[:MOST_MEASUREMENTS_TRIED]
        if is_identifiable(graph, hidden - {name}, causes, targets, given)
    ]
    return " or ".join(enough) or listing(relevant)


def without_arrows(graph: Dag, into: Collection[str] = (), out_of: Collection[str] = ()) -> Dag:
    """The graph, less the arrows into some variables and out of some others."""
    parents = {
        name: () if name in into else tuple(p for p in graph.parents[name] if p not in out_of)
        for name in graph.parents
    }
    return Dag(parents, "the network")
