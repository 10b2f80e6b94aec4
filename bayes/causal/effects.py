"""The effect of an intervention, and the counterfactual: what would have happened under one."""

from collections.abc import Collection, Iterable
from contextlib import suppress

import numpy as np

from bayes.causal.adjustment import argument_for
from bayes.causal.identification import check_identifiable, refusal, without_arrows
from bayes.documents import Block
from bayes.errors import ImpossibleEvidence, NotIdentifiable, TooLarge, listing
from bayes.inference.junction_tree import JunctionTreeEngine
from bayes.model import (
    Distribution,
    Evidence,
    Findings,
    NetworkData,
    NoisyMax,
    Targets,
    describe,
)
from bayes.model.interventions import intervened_nodes
from bayes.model.network_data import nodes_with
from bayes.model.structure_notes import never_observed
from bayes.model.unseen_rows import unseen_rows

MOST_WEIGHT_UNSEEN = 0.05  # on table rows without a case; it bounds the error that they can cause


class Effect(Distribution):
    """A distribution under an intervention. Its `argument` says in words how it was found."""

    __slots__ = ("_notation", "argument")

    def __init__(
        self, targets: Targets, answer: Distribution, notation: str, argument: str
    ) -> None:
        super().__init__(targets, answer.table, answer.evidence)
        self._notation, self.argument = notation, argument

    @property
    def notation(self) -> str:
        """What this is the distribution of, as in P(WetGrass | do(Sprinkler=True))."""
        return self._notation

    def _blocks(self) -> Iterable[Block]:
        return [*super()._blocks(), self.argument]


def effect(
    network: NetworkData, targets: Targets, settings: Evidence, assume_causal: bool
) -> Effect:
    """P(targets | do(settings)), from the network with the arrows into what is set cut."""
    after, names = _after(network, settings), [variable.name for variable in targets]
    try:
        check_effect(network, settings, names)
        argument = argument_for(network, set(settings), set(names))
    except NotIdentifiable:
        if not assume_causal:
            raise
        argument = "The network is taken at its word; the cases alone cannot give this effect."
    notation = f"P({', '.join(names)} | do({describe(settings)}))"
    return Effect(targets, JunctionTreeEngine(after).query(targets, None), notation, argument)


def check_effect(
    network: NetworkData,
    settings: Evidence,
    targets: Collection[str] | None = None,
    evidence: Evidence | None = None,
) -> None:
    """Refuse P(targets | do(settings), evidence) unless the cases give it. By default, ask of all.

    This is the one rule behind `do`, `effect`, the command and the explorer.
    """
    findings = Findings.read(network.variables, evidence)
    asked = None if targets is None else [*targets, *findings.soft]
    check_identifiable(network, settings, asked, findings.hard)
    with suppress(ImpossibleEvidence):  # which the query itself reports
        _check_overlap(network, settings, targets, evidence or {})


def _check_overlap(
    network: NetworkData, settings: Evidence, targets: Collection[str] | None, evidence: Evidence
) -> None:
    """Refuse an effect that rests on table rows that the cases never met (positivity)."""
    affected = network.descendants(settings) - settings.keys()
    if targets is not None:
        affected &= without_arrows(network, into=settings).ancestors([*targets, *evidence])
    unseen = {name: rows for name in sorted(affected) if (rows := unseen_rows(network, name)).any()}
    if not unseen:
        return
    engine = JunctionTreeEngine(_after(network, settings))
    for name, rows in unseen.items():
        parents = network.variables.targets(network.parents[name])
        try:
            weight = engine.query(parents, evidence).table[rows].sum()
        except TooLarge:
            share = "an unknown share"
        else:
            share = f"{weight:.0%}" if weight > MOST_WEIGHT_UNSEEN else ""
        if share:
            reason = f"{share} of it rests on rows of the table of {name!r} on which no case fell"
            raise refusal(settings, f"{reason}. Collect such cases")


def _after(network: NetworkData, settings: Evidence) -> NetworkData:
    return NetworkData(nodes_with(network, intervened_nodes(network, settings)), network.name)


def counterfactual(
    network: NetworkData,
    targets: Targets,
    settings: Evidence,
    evidence: Evidence,
    assume_causal: bool,
) -> Effect:
    """What the targets would have been under the settings, given what was in fact observed.

    A twin network holds both worlds. A variable that the settings can change has a twin in the
    imagined world, and the worlds share all the others, which carry what the evidence has shown.
    """
    set_nodes = intervened_nodes(network, settings)
    names = [variable.name for variable in targets]
    seen = Findings.read(network.variables, evidence).hard
    # To set what was so in any case changes nothing, unless another setting would have moved it.
    changes = [n.name for n in set_nodes if n.name not in seen or n.table[seen[n.name]] < 1]
    imagined = without_arrows(network, into=settings)
    twinned = network.descendants(changes) & imagined.ancestors(names)
    twinned &= imagined.descendants(twinned.intersection(settings))
    if not assume_causal:
        _check_learnt_parts(network, settings, names, evidence)
    _check_mechanisms(network, (twinned - settings.keys()) & network.ancestors(evidence))

    primes = "′" * (1 + max(name.count("′") for name in network.variables))
    twin = {name: name + primes for name in network.order if name in twinned}
    sources = {**network.nodes, **{node.name: node for node in set_nodes}}
    twins = [sources[name].renamed(twin[name], parents=twin) for name in twin]
    both = NetworkData([*network.nodes.values(), *twins], network.name)
    asked = both.variables.targets([twin.get(name, name) for name in names])
    given = f" | {describe(evidence)}" if evidence else ""
    notation = f"P({', '.join(names)} under do({describe(settings)}){given})"
    argument = f"By a twin network, with a second copy of {listing(list(twin)) or 'nothing'}."
    return Effect(targets, JunctionTreeEngine(both).query(asked, evidence), notation, argument)


def _check_learnt_parts(
    network: NetworkData, settings: Evidence, targets: list[str], evidence: Evidence
) -> None:
    """Refuse an answer that rests on an arbitrary direction, or on a hidden variable's table."""
    if hidden := never_observed(network) & network.ancestors([*targets, *evidence]):
        raise NotIdentifiable(
            f"the counterfactual depends on {listing(sorted(hidden))}, which no case observed."
            " Measure that"
        )
    check_identifiable(network, settings, targets, evidence)
    _check_overlap(network, settings, targets, {})


def _check_mechanisms(network: NetworkData, names: set[str]) -> None:
    """Refuse chance nodes that both worlds have, and of which the evidence says something."""

    def is_deterministic(name: str) -> bool:
        cpt = network.factors[name]
        tables = [*cpt.effects, cpt.leak] if isinstance(cpt, NoisyMax) else [cpt.table]
        return all(np.isin(table, (0, 1)).all() for table in tables)

    if chancy := [name for name in network.order if name in names and not is_deterministic(name)]:
        raise NotIdentifiable(
            f"a counterfactual needs deterministic mechanisms, but {listing(chancy)} depends on"
            " chance: a table does not say how the same case would have turned out under other"
            " parents. Put the chance in a parent of its own, and use Node.deterministic",
            can_assume=False,
        )
