"""A decision network under some evidence, set up for elimination."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from math import prod
from typing import NamedTuple

import numpy as np

from bayes.decisions.elimination import ActionValues, DecisionElimination
from bayes.decisions.timing import DecisionOrder, InformationOrder, requisite_only, timeline
from bayes.errors import InvalidQuery
from bayes.inference.conditioning import Conditioned, impossible
from bayes.inference.junction_tree import JunctionTreeEngine
from bayes.inference.ordering import staged_order
from bayes.model import Evidence, Factor, Findings, Node, Table
from bayes.model.decision_network_data import DecisionNetworkData, at_random, causes, utility_terms
from bayes.model.factor import LogFactor, unchecked
from bayes.model.interventions import intervened_nodes

FEW_HISTORIES = 2**8  # combinations of observations, up to which none is tested for being requisite
SMALL_JOINT = 2**12  # entries, up to which a joint table costs next to nothing
FEW_HIDDEN = 8  # variables, up to which planning a junction tree costs more than it saves


class EliminationResult(NamedTuple):
    """What elimination leaves: the maximum expected utility, and each decision's action values."""

    utility: Table  # one number or, if a decision was left open, one for each of its actions
    values: dict[str, ActionValues]
    chronological: list[str]  # the decisions and observations, in the order of time


class DecisionProblem:
    """A decision network, with what is known before any decision that is still `open`.

    Evidence on a decision says that it has been made.
    """

    def __init__(
        self, diagram: DecisionNetworkData, engine: JunctionTreeEngine, evidence: Evidence | None
    ) -> None:
        self.diagram, self.engine = diagram, engine
        self.findings = findings = Findings.read(diagram.variables, evidence)
        self.open = [name for name in diagram.decisions if name not in findings.hard]
        self.terms = list(utility_terms(diagram).values())
        check_evidence(diagram, findings.hard, findings.soft)

    def nodes(self) -> dict[str, Node]:
        """The chance nodes and the decisions: one that is made is certain, and the rest random."""
        diagram, evidence = self.diagram, self.findings.evidence
        made = {name: evidence[name] for name in diagram.decisions if name in evidence}
        nodes = [at_random(n) for n in diagram.nodes.values() if diagram.kind(n.name) != "utility"]
        return {node.name: node for node in nodes + intervened_nodes(diagram, made)}

    def eliminate(
        self,
        order: DecisionOrder,
        observing: Mapping[str, Sequence[str]] | None = None,
        leave_open: str | None = None,
    ) -> EliminationResult:
        """Solve the problem, perhaps with some more variables observed before some decisions.

        A decision that is left open is made first of all, and each of its actions is valued.
        """
        stages = [[leave_open]] if leave_open else []
        for decision, observations in self._timeline(order, observing or {}, leave_open).items():
            if observations:
                stages.append(observations)
            if decision in self.open and decision != leave_open:
                stages.append([decision])
        chronological = [name for stage in stages for name in stage]
        given, probabilities = self._probabilities(chronological)
        terms = [_restricted(term, given) for term in self.terms]
        turns = _backwards(stages, probabilities + terms, given)

        elimination = DecisionElimination(given.variables.values(), turns, probabilities, terms)
        utility, values = np.zeros(()), {}
        with np.errstate(divide="ignore"):
            for name in turns:
                if name == leave_open:
                    utility = elimination.action_utilities(given.variables[name]).table
                elif self.diagram.kind(name) == "decision":
                    values[name] = elimination.max_out(given.variables[name])
                else:
                    elimination.sum_out(given.variables[name])
            if not elimination.is_possible():
                raise impossible(self.findings, self.findings.evidence)
        return EliminationResult(utility + elimination.constant_utility(), values, chronological)

    def _timeline(
        self, order: DecisionOrder, observing: Mapping[str, Sequence[str]], leave_open: str | None
    ) -> InformationOrder:
        """When each observation is first needed. A variable with one state is known anyway."""
        diagram, variables = self.diagram, self.diagram.variables
        constants = [name for name, states in variables.values() if len(states) == 1]
        steps = timeline(diagram, order, [*self.findings.hard, *constants], observing)
        valued = {name for term in diagram.utilities for name in diagram.parents[term]}
        signals = [name for name in chain.from_iterable(steps.values()) if name not in valued]
        if prod([variables[name].size for name in signals]) <= FEW_HISTORIES:
            return steps
        known = {*self.findings.hard, leave_open or ""}
        return requisite_only(diagram, steps, known, self.findings.soft)

    def _probabilities(self, visible: list[str]) -> tuple[Conditioned, list[Factor]]:
        """The factors that matter, given the evidence, in the forms that elimination takes.

        If few variables bear on the choices directly, the junction tree sums out all the rest.
        """
        diagram, findings = self.diagram, self.findings
        direct = dict.fromkeys(chain(visible, *map(diagram.parents.__getitem__, diagram.utilities)))
        uncertain = [name for name in direct if diagram.kind(name) == "chance"]
        relevant = causes(diagram, [*uncertain, *findings.evidence])
        chance = [n for n in diagram.variables if n in relevant and diagram.kind(n) == "chance"]
        if len(chance) > len(direct) + FEW_HIDDEN:
            unknown = [name for name in direct if name in relevant and name not in findings.hard]
            variables = tuple(diagram.variables[name] for name in unknown)
            limit = max([SMALL_JOINT, *(term.table.size for term in self.terms)])
            if prod([variable.size for variable in variables]) <= limit:
                given = Conditioned(diagram, findings, [])
                table = self.engine.query(variables, findings.evidence).table
                return given, [LogFactor.of(given.restrict(unchecked(Factor, variables, table)))]
        given = Conditioned(diagram, findings, [diagram.factors[name] for name in chance])
        probabilities = []
        for cpt in given.tables:
            factor, is_observed = _restricted(cpt, given), cpt.variables[-1].name in given.observed
            probabilities.append(LogFactor.of(factor) if is_observed else factor)
        return given, probabilities + [LogFactor.of(given.restrict(f)) for f in given.likelihoods]


def _restricted(factor: Factor, given: Conditioned) -> Factor:
    """As `given.restrict`, which most of a decision network's factors do not need."""
    return factor if given.observed.keys().isdisjoint(factor.names) else given.restrict(factor)


def _backwards(stages: list[list[str]], factors: list[Factor], given: Conditioned) -> list[str]:
    """An elimination order: what is never observed, and then the stages from last to first."""
    unseen = set().union(*[factor.names for factor in factors]).difference(*stages)
    stages = [[name for name in given.variables if name in unseen][::-1], *reversed(stages)]
    order = [name for stage in stages for name in stage]
    if prod([given.variables[name].size for name in order]) <= SMALL_JOINT:
        return order  # any order will do
    return staged_order(factors, given.variables, [stage for stage in stages if stage]).names


def check_evidence(
    diagram: DecisionNetworkData, hard: Collection[str], soft: Collection[str]
) -> None:
    """Refuse evidence that cannot be known before the decisions that are still to be made."""
    names, undecided = [*hard, *soft], [name for name in diagram.decisions if name not in hard]
    for name in names:
        if diagram.kind(name) == "utility":
            raise InvalidQuery(f"{name!r} is a utility node, which cannot be observed")
        if diagram.kind(name) == "decision" and name in soft:
            raise InvalidQuery(f"{name!r} is a decision; give it one action")
    refuse_consequences(diagram, names, undecided, ". Give that decision as evidence too")


def refuse_consequences(
    diagram: DecisionNetworkData, names: Collection[str], decisions: Sequence[str], advice: str = ""
) -> None:
    """Refuse to know a variable before a decision that influences it."""
    if not causes(diagram, names).isdisjoint(decisions):
        name = next(name for name in names if not causes(diagram, [name]).isdisjoint(decisions))
        decision = next(filter(causes(diagram, [name]).__contains__, decisions))
        cause = f"{name!r} follows from the choice of {decision!r}"
        raise InvalidQuery(f"{cause}, so it is not known before it{advice}")
