"""What an observation would tell about a target, and what each one that was made has done."""

from collections.abc import Iterable, Mapping
from itertools import islice
from math import log2
from typing import NamedTuple

import numpy as np

from bayes.documents import Block, Printable, Tabular, number, percent, rows_left_out
from bayes.errors import InvalidQuery
from bayes.inference.junction_tree import JunctionTreeEngine
from bayes.model import Distribution, Evidence, Findings, State, Table, Targets, Variable, describe

ROWS_SHOWN = 12  # of a ranking that is printed
ROUNDING = 1e-12  # a difference of probabilities, or a number of bits, that counts as 0


def check_unobserved(targets: Targets, findings: Findings) -> None:
    """Refuse a target whose posterior nothing can change."""
    for target in targets:
        if target.name in findings.hard:
            why = "has only one state" if target.size == 1 else "is observed"
            raise InvalidQuery(f"{target.name!r} {why}, so there is nothing to explain")


def signed(value: float) -> str:
    """A change, with its sign."""
    return f"{value:+.4g}" if value else "0"


def about_the_middle(values: Iterable[float]) -> list[tuple[float, float]]:
    """Bars that run left or right from the middle, as far as each value is below or above 0."""
    listed = list(values)
    scale = 2 * max(map(abs, listed), default=0) or 1
    return [(0.5 + min(value, 0) / scale, 0.5 + max(value, 0) / scale) for value in listed]


class Information(Printable, dict[str, float]):
    """For each unobserved variable, the bits that it would tell about the target; the most first.

    Attributes:
        posterior: The target's posterior.
        entropy: Its uncertainty in bits, which is the most that any variable can tell.
    """

    def __init__(self, bits: Mapping[str, float], posterior: Distribution) -> None:
        super().__init__(sorted(bits.items(), key=lambda item: -round(item[1], 12)))
        self.posterior, chances = posterior, posterior.table[posterior.table > 0]
        self.entropy = abs(float(chances @ np.log2(chances)))

    def table(self, most: int = ROWS_SHOWN) -> Tabular:
        """The first rows of the ranking."""
        shown = dict(islice(self.items(), most))
        shares = [min(bits / self.entropy, 1) if bits else 0 for bits in shown.values()]
        pairs = zip(shown.items(), shares, strict=True)
        rows = [[name, number(bits, 4), percent(share)] for (name, bits), share in pairs]
        entropy = f"{self.entropy:.4g} bits of entropy"
        title = f"Information about {self.posterior.notation}, which has {entropy}"
        header, footer = ["observing", "bits", "of the entropy"], rows_left_out(len(self), most)
        return Tabular(title, header, rows, footer, 1, bars=shares)

    def _blocks(self) -> list[Block]:
        return [self.table()]


def information(
    engine: JunctionTreeEngine, target: Variable, evidence: Evidence | None
) -> Information:
    """I(T; X | e) = Σₜ P(t | e) Σₓ P(x | t, e) log₂ (P(x | t, e) / P(x | e)), for each X.

    One propagation for each state t gives every P(X | t, e).
    """
    check_unobserved((target,), engine.graph.observe(evidence))
    posterior = engine.query((target,), evidence)
    possible = {state: chance for state, chance in posterior.items() if chance}
    given = [engine.marginals({**(evidence or {}), target.name: state}) for state in possible]
    if not (names := list(given[0])):
        return Information({}, posterior)
    # A row for each t. The states of all the variables X lie side by side in it.
    conditional = np.array([np.concatenate([each[n].table for n in names]) for each in given])
    weights = np.array(list(possible.values()))
    marginal = weights @ conditional
    ratio = np.ones(conditional.shape)
    np.divide(conditional, marginal, out=ratio, where=(conditional > 0) & (marginal > 0))
    starts = np.cumsum([0, *(len(given[0][name]) for name in names[:-1])])
    bits = np.add.reduceat(weights @ (conditional * np.log2(ratio)), starts)
    bits[bits < ROUNDING / 100] = 0  # an independent variable
    return Information(dict(zip(names, bits.tolist(), strict=True)), posterior)


class FindingImpact(NamedTuple):
    """What one finding does, when all the others are known."""

    without: Distribution
    """The target's posterior, given only the other findings."""
    distance: float
    """How much probability the finding moves between the target's states: 0 to 1."""
    change: float
    """What it adds to the probability of `Impact.state`. If negative, it pulls against the rest."""
    conflict: float
    """log₂ (P(finding) / P(finding | the others)). Above 0, the others make it less likely."""


class Impact(Printable, dict[str, FindingImpact]):
    """What each finding does to the target's posterior, by variable; the strongest first.

    Attributes:
        posterior: The target's posterior, given all the evidence.
        prior: Its distribution without any.
        state: The state whose probability the evidence as a whole raises most.
    """

    def __init__(
        self,
        findings: Mapping[str, FindingImpact],
        posterior: Distribution,
        prior: Distribution,
        state: State,
    ) -> None:
        super().__init__(sorted(findings.items(), key=lambda item: -round(item[1].distance, 12)))
        self.posterior, self.prior, self.state = posterior, prior, state

    def about(self, state: State) -> "Impact":
        """The same, with each `change` told for another of the target's states."""
        target = self.posterior.variables[0]
        state = target.states[target.index(state)]
        changed = {}
        for name, finding in self.items():
            change = self.posterior[state] - finding.without[state] if finding.distance else 0.0
            changed[name] = finding._replace(change=change)
        return Impact(changed, self.posterior, self.prior, state)

    @property
    def conflicts(self) -> list[str]:
        """The findings that the others make less likely; the most surprising first."""
        names = [name for name, finding in self.items() if finding.conflict > 0]
        return sorted(names, key=lambda name: -round(self[name].conflict, 12))

    def table(self, most: int = ROWS_SHOWN) -> Tabular:
        """The first rows of the ranking."""
        shown = dict(islice(self.items(), most))
        state, evidence = self.state, self.posterior.evidence
        rows = [
            [
                describe({name: evidence[name]}),
                number(finding.without[state], 4),
                signed(finding.change),
                f"{finding.conflict:.2g} bits" if finding.conflict > 0 else "none",
            ]
            for name, finding in shown.items()
        ]
        event = describe({self.posterior.variables[0].name: state})
        move = f"from {self.prior[state]:.4g} to {self.posterior[state]:.4g}"
        title = f"The evidence takes P({event}) {move}"
        header = ["finding", "without it", "it adds", "conflict with the others"]
        bars = about_the_middle(finding.change for finding in shown.values())
        return Tabular(title, header, rows, rows_left_out(len(self), most), 1, bars=bars)

    def _blocks(self) -> list[Block]:
        return [self.table() if self else "Nothing is observed, so no finding has an impact."]


def impact(engine: JunctionTreeEngine, target: Variable, evidence: Evidence | None) -> Impact:
    """Leave out each finding in turn."""
    findings = Findings.read(engine.graph.by_name, evidence)
    check_unobserved((target,), findings)
    posterior, prior = engine.query((target,), evidence), engine.query((target,), None)
    raised = int((posterior.table - prior.table).round(12).argmax())
    impacts = {}
    for name in findings.evidence:
        variable = engine.graph.by_name[name]
        others = {other: seen for other, seen in findings.evidence.items() if other != name}
        if variable == target:  # soft evidence
            joint = np.diag(engine.query((target,), others).table)
        else:
            joint = engine.query((target, variable), others).table
        likelihood = _likelihood(variable, findings)
        alone = engine.query((variable,), None).table @ likelihood
        conflict = log2(alone / max(joint.sum(axis=0) @ likelihood, np.finfo(float).tiny))
        without = joint.sum(axis=1)
        moved = posterior.table - without
        moved[abs(moved) <= ROUNDING * without] = 0
        impacts[name] = FindingImpact(
            Distribution([target], without, others),
            float(abs(moved).sum() / 2),
            float(moved[raised]),
            conflict if abs(conflict) > ROUNDING else 0.0,
        )
    return Impact(impacts, posterior, prior, target.states[raised])


def _likelihood(variable: Variable, findings: Findings) -> Table:
    """P(the finding | state), for each state of its variable."""
    if variable.name in findings.soft:
        return findings.soft[variable.name]
    return np.eye(1, variable.size, findings.hard[variable.name]).ravel()
