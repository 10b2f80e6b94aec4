"""A model as the engine sees it, with numbered variables; and which factors a query needs."""

from collections.abc import Iterable, Mapping, Sequence, Set

import numpy as np

from bayes.inference.ordering import Scope
from bayes.model import Evidence, Findings, ModelData, NetworkData, Table, Variable
from bayes.model.dag import closure
from bayes.model.network_data import all_factors, chains_of, log_bound_of

EVERY_STATE = slice(None)
FEW_VARIABLES = 10  # summing out so few is quicker than testing which are requisite


class FactorGraph:
    """Variables and the factors whose product is their joint distribution, up to a constant.

    If it is `directed`, factor i is the distribution of variable i given its parents. A large noisy
    node becomes a chain, unless `full_tables` are asked for. The chains' auxiliary variables are
    numbered after the model's variables, which are the only ones in `by_name`.
    """

    def __init__(self, model: ModelData, full_tables: bool = False) -> None:
        self.by_name, self.log_bound = model.variables, log_bound_of(model)
        self.directed = isinstance(model, NetworkData)
        self.variables = list(model.variables.values())
        self.chains = chains = {} if full_tables else chains_of(model)
        factors = all_factors(model)
        if chains:
            links = [link for chain in chains.values() for link in chain[:-1]]
            factors = [chains.get(cpt.names[-1], [cpt])[-1] for cpt in factors] + links
            self.variables += [link.variables[-1] for link in links]
        self.numbers = numbers = {v.name: number for number, v in enumerate(self.variables)}
        self.sizes = [len(variable.states) for variable in self.variables]
        self.tables = [factor.table for factor in factors]
        self.scopes = [tuple([numbers[v.name] for v in f.variables]) for f in factors]
        # A variable with one state is treated as observed, which saves an axis.
        self.constants = {number for number, size in enumerate(self.sizes) if size == 1}

    def scope(self, variables: Iterable[Variable]) -> Scope:
        """The numbers of some variables."""
        return tuple([self.numbers[variable.name] for variable in variables])

    def observe(self, evidence: Evidence | None) -> Findings:
        """The checked evidence, in which each variable with one state is observed too."""
        findings = Findings.read(self.by_name, evidence)
        for number in self.constants:
            findings.hard[self.variables[number].name] = 0
        return findings

    def relevant(self, variables: Iterable[int]) -> Sequence[int]:
        """The factors that some variables' joint needs: in a network, theirs and their ancestors'.

        Every other variable is barren: summing it out, children first, gives 1.
        """
        if not self.directed:
            return range(len(self.scopes))
        return sorted(closure(self.scopes.__getitem__, variables))

    def requisite(self, asked: Scope, hard: Set[int]) -> Sequence[int]:
        """The relevant factors, less those that the evidence d-separates from some variables.

        Those only scale the answer, unless they scale it to zero: see `doubtful`.
        """
        relevant = self.relevant([*asked, *hard])
        if not self.directed or len(relevant) - len(hard) < FEW_VARIABLES:
            return relevant
        scopes = self.scopes
        mentioning: dict[int, list[int]] = {v: [] for v in relevant if v not in hard}
        for factor in relevant:
            for variable in scopes[factor]:
                if variable in mentioning:
                    mentioning[variable].append(factor)
        kept, waiting = set(), list(asked)
        while waiting:
            if (factor := waiting.pop()) not in kept:
                kept.add(factor)
                for variable in scopes[factor]:
                    if variable in mentioning:
                        waiting += mentioning.pop(variable)
        return sorted(kept)

    def with_zeros(self, variables: Iterable[int]) -> list[int]:
        """Those of a network's variables whose tables hold a zero. A field's have no tables."""
        if not self.directed:
            return []
        return [v for v in variables if np.count_nonzero(self.tables[v]) < self.tables[v].size]

    def doubtful(self, observed: Iterable[int], hard: Mapping[int, int]) -> Scope:
        """Those of some observed variables whose states may be impossible.

        One world in which a finding can happen proves it possible, far more cheaply than a sum over
        all of them. In the world that is tried, each ancestor takes its likeliest state.
        """
        world, found = dict(hard), []
        for finding in observed:
            waiting = [finding]
            while waiting:
                parents = self.scopes[waiting[-1]][:-1]
                for parent in parents:
                    if parent not in world:
                        waiting.append(parent)
                        break
                else:
                    variable = waiting.pop()
                    row = self.tables[variable][tuple(map(world.__getitem__, parents))]
                    if variable != finding:
                        world[variable] = int(row.argmax())
                    elif not row[hard[finding]]:
                        found.append(finding)
        return tuple(found)

    def states(self, findings: Findings) -> dict[int, int]:
        """The position of each observed variable's state, by the variable's number."""
        numbers = self.numbers
        return {numbers[name]: state for name, state in findings.hard.items()}

    def unobserved(self, findings: Findings) -> list[tuple[int, Variable]]:
        """The model's variables on which no hard evidence was given, with their numbers."""
        evidence, soft = findings.evidence, findings.soft
        return [
            (number, variable)
            for number, variable in enumerate(self.by_name.values())
            if variable.name not in evidence or variable.name in soft
        ]

    def names(self, variables: Iterable[int]) -> list[str]:
        """The names of some variables."""
        return [self.variables[variable].name for variable in variables]


def restricted(table: Table, scope: Scope, states: Mapping[int, int]) -> Table:
    """A view of the entries that agree with some states, without those variables' axes."""
    return table[tuple([states.get(variable, EVERY_STATE) for variable in scope])]
