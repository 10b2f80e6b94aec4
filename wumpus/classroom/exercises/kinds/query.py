"""A query by enumeration or by variable elimination, in which all of the evidence matters."""

from functools import reduce
from math import prod
from operator import mul
from typing import NamedTuple

from bayes.documents import RichText, joined, number
from bayes.model import State, Variable, describe
from bayes.working import EliminationWorking, EnumerationWorking
from wumpus.classroom.exercises.exercise import Exercise, Part, is_informative
from wumpus.classroom.exercises.scenarios import MOST_ENTRIES, Attempt, Scenario, require, spelt

LEAST_EVIDENCE = 2e-9  # its probability
MOST_PRODUCTS = 12
MOST_FACTOR_ROWS = 9  # in a factor that summing out makes


class Question(NamedTuple):
    """P(target=state | evidence) in a scenario's network."""

    scenario: Scenario
    target: Variable
    state: State
    evidence: dict[str, State]

    @classmethod
    def draw(cls, attempt: Attempt, observed: int) -> "Question":
        """A target, and states for so many other variables."""
        scenario, rng = attempt.scenario(), attempt.rng
        variables = list(scenario.network.variables.values())
        target, *seen = rng.sample(variables, 1 + observed)
        state = True if attempt.network is None else rng.choice(target.states)
        evidence = {v.name: rng.choice(v.states) for v in variables if v in seen}
        return cls(scenario, target, state, evidence)

    def __str__(self) -> str:
        return f"P({self.target.name}={self.state} | {describe(self.evidence)})"

    @property
    def hidden(self) -> list[str]:
        """The variables that are neither asked about nor observed."""
        asked = {self.target.name, *self.evidence}
        return [name for name in self.scenario.network.order if name not in asked]

    @property
    def entries(self) -> list[float]:
        """The numbers in the target's own table."""
        return [*self.scenario.network.factors[self.target.name].table.flat]

    def answer_worth_asking(self) -> float:
        """The answer, if it stands in no table of the target, and every observation changes it."""
        network, name, evidence = self.scenario.network, self.target.name, self.evidence
        fewer = {left: {n: s for n, s in evidence.items() if n != left} for left in evidence}
        require(not any(network.d_separated(name, left, rest) for left, rest in fewer.items()))
        require(all(cpt.table.size <= MOST_ENTRIES for cpt in network.factors.values()))
        joint = reduce(mul, network.factors.values())  # so small that no plan would pay

        def p(states: dict[str, State]) -> float:
            return float(joint.restrict(states).table.sum())

        require(p(evidence) > LEAST_EVIDENCE)
        answer, *guesses = (
            p(given | {name: self.state}) / p(given) for given in [evidence, {}, *fewer.values()]
        )
        require(is_informative(answer, [*guesses, *self.entries]))
        return answer

    def require_hidden_to_matter(self) -> None:
        """No hidden variable may be one that a student can simply leave out."""
        network, name = self.scenario.network, self.target.name
        require(all(network.children[hidden] for hidden in self.hidden))
        require(not any(network.d_separated(name, other, self.evidence) for other in self.hidden))

    def data(self) -> dict[str, object]:
        """The question, for a program."""
        return self.scenario.data(target={self.target.name: self.state}, evidence=self.evidence)

    @property
    def shape(self) -> tuple[object, ...]:
        """What is asked, whatever the numbers."""
        return self.scenario.network.order, str(self)


def enumeration(attempt: Attempt) -> Exercise:
    """One target and, in a network of three or more, one hidden variable; the rest are observed."""
    asked = Question.draw(attempt, observed=max(attempt.size - 2, 1))
    network, target = asked.scenario.network, asked.target
    asked.require_hidden_to_matter()
    require(target.size * prod(network.variables[n].size for n in asked.hidden) <= MOST_PRODUCTS)
    answer = asked.answer_worth_asking()
    working = EnumerationWorking(network, (target,), asked.evidence)
    *steps, _, _ = working.blocks()  # the end is written for the one state that is asked about
    totals = [branch.total for branch in working.tree.children]
    return Exercise(
        "Inference by enumeration",
        asked.scenario.with_tables(),
        [Part.probability(f"Find {asked} by enumeration.", answer, marks=5)],
        [*steps, _normalising(asked, totals, answer)],
        asked.data(),
        asked.shape,
        work=sum(len(leaf.path) for leaf in working.tree.leaves()),
    )


def elimination(attempt: Attempt) -> Exercise:
    """Two variables summed out in a given order: an entry of each new factor, and the answer."""
    asked, rng = Question.draw(attempt, observed=attempt.size - 3), attempt.rng
    asked.require_hidden_to_matter()
    answer, order = asked.answer_worth_asking(), rng.sample(asked.hidden, 2)
    working = EliminationWorking(asked.scenario.network, (asked.target,), asked.evidence, order)
    known = [entry for term in working.factors for entry in term.factor.table.flat]
    parts, rows = [], []
    for term, when in zip(working.steps, ("first", "next"), strict=False):
        require(1 < term.factor.table.size <= MOST_FACTOR_ROWS)
        rows.append(
            {variable.name: rng.choice(variable.states) for variable in term.factor.variables}
        )
        require(is_informative(value := float(term.factor.restrict(rows[-1]).table), known))
        require(is_informative(answer, [value]))
        prompt = f"Sum out {term.variable} {when}. Find the new factor's entry for "
        parts.append(Part.probability(f"{prompt}{describe(rows[-1])}.", value))
    task = (
        f"Find {asked} by variable elimination. To sum out a variable, multiply only the factors"
        " that mention it. Normalise only at the end."
    )
    *steps, _, _ = working.blocks()
    totals = working.steps[-1].factor.table.tolist()
    return Exercise(
        "Variable elimination",
        [*asked.scenario.with_tables(), task],
        [*parts, Part.probability(f"Find {asked}.", answer)],
        [*steps, _normalising(asked, totals, answer)],
        asked.data() | {"order": order, "rows": list(map(spelt, rows))},
        (*asked.shape, *order),
        work=sum(term.factor.table.size for term in working.steps),
    )


def _normalising(asked: Question, totals: list[float], answer: float) -> str:
    share, total = totals[asked.target.index(asked.state)], joined(" + ", map(number, totals))
    return RichText(f"Normalise: {asked} = ", number(share), " / (", total, ") = ", number(answer))
