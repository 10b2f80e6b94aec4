"""What the workings of enumeration and elimination share: the factors, the notes and the end."""

from collections.abc import Iterable, Iterator, Mapping
from math import log

import numpy as np

from bayes.documents import RichText, Script, Tabular, number
from bayes.inference.conditioning import Conditioned
from bayes.inference.limits import may_overflow
from bayes.model import Distribution, Factor, State, Targets
from bayes.model.factor import LogFactor, log_total, variables_of
from bayes.model.network_data import chains_of
from bayes.model.printing import state_table
from bayes.working.steps import SMALLEST_TOTAL, Working, WorkingStep, factor_formula, too_long

MOST_FACTORS = 300


class ExactWorking(Working):
    """The sum-product `expression`, the variables `pruned` from it, and its `total`, 1 / α."""

    posterior: Distribution
    expression: str

    def __init__(self, given: Conditioned) -> None:
        if len(given.tables) > MOST_FACTORS:
            raise too_long(f"{len(given.tables):,} factors")
        self._given, model = given, given.model
        self._evidence = {n: given.variables[n].states[at] for n, at in given.observed.items()}
        self._scopes = [whole.names for whole in given.tables + given.likelihoods]
        used = set(variables_of(given.tables))
        self.pruned = tuple(name for name, v in model.variables.items() if v not in used)

    def _finish(self, targets: Targets, product: Factor) -> None:
        """Normalise the algorithm's last factor."""
        if self._given.log_total(product) < log(SMALLEST_TOTAL):
            raise too_long(f"numbers below {SMALLEST_TOTAL}")
        self.total = float(in_linear_space(product).table.sum())
        self.posterior = self._given.posterior(targets, product)
        self._targets = tuple(target.name for target in targets)

    def _formula(self, at: int, states: Mapping[str, State]) -> str:
        """A factor with the evidence and more states put in, as in P(JohnCalls=True | Alarm)."""
        names, known = self._scopes[at], self._evidence | dict(states)
        if at < len(self._given.tables):
            return factor_formula(names, known, self._given.model)
        [name] = names  # of some soft evidence
        return f"λ({name}={known[name]})" if name in known else f"λ({name})"

    def _nodes(self, names: Iterable[str]) -> tuple[str, ...]:
        """The model's variables among some names: a chain's auxiliary ones are no nodes."""
        return tuple(name for name in dict.fromkeys(names) if name in self._given.model.variables)

    def _opening(self) -> Iterator[WorkingStep]:
        given = self._given
        used = self._nodes(variable.name for variable in variables_of(given.tables))
        yield WorkingStep("expression", self.expression, used)
        if self.pruned:
            note = f"Left out, since they sum to 1: {', '.join(self.pruned)}"
            yield WorkingStep("pruned", note, self.pruned)
        for name, chain in chains_of(given.model).items():
            if chain[0] in given.tables:
                how = f"{name}[i] is its state after i of them"
                yield WorkingStep("note", f"{name} is taken one parent at a time: {how}", (name,))

    def _normalising(self, what: str) -> WorkingStep:
        text = RichText("Normalise", what, ": α = 1 / ", number(self.total))
        return WorkingStep("normalise", text, self._targets, table=self._answer_table())

    def _answer_table(self) -> Tabular:
        answer = self.posterior
        return state_table(answer.notation, answer.variables, answer.table, bars=True)


def sigma(name: str) -> RichText:
    """The sign for a sum over a variable's states."""
    return RichText("Σ", Script(name, f"_{name}"))


def in_linear_space(factor: Factor) -> Factor:
    """The factor with its numbers themselves, not their logarithms."""
    if not isinstance(factor, LogFactor):
        return factor
    if may_overflow(log_total(factor)):
        raise too_long("numbers above 1e+300")
    return Factor(factor.variables, np.exp(factor.table))
