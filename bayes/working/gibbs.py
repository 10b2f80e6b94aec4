"""The working of Gibbs sampling: one chain, which redraws one variable at each step."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bayes.arguments import Seed
from bayes.documents import MOST_ROWS, Block, RichText, Tabular, number, rows_left_out
from bayes.errors import InvalidQuery, SamplingFailed
from bayes.inference.conditioning import Conditioned
from bayes.model import (
    Evidence,
    Factor,
    Findings,
    ModelData,
    NetworkData,
    State,
    Table,
    Targets,
    Variable,
    describe,
)
from bayes.model.factor import variables_of
from bayes.model.network_data import all_factors
from bayes.sampling.draws import GivenNumbers, SampleBatch, cpts_in_order, generator, repeated
from bayes.sampling.full_conditionals import ChainStates, mentioning
from bayes.sampling.gibbs import CHAINS
from bayes.sampling.possible_states import describe_trap, initial_states, trapped_variables
from bayes.working.draws import interval_of, uniform_numbers
from bayes.working.sampling import SAMPLES_WRITTEN, CountedWorking, picked
from bayes.working.steps import SMALLEST_TOTAL, WorkingStep, factor_formula, too_long

MOST_FACTORS_WRITTEN = 6


class GibbsStep(NamedTuple):
    """One variable, redrawn given its Markov blanket."""

    variable: str
    blanket: tuple[str, ...]
    formula: str  # as in P(Rain | Cloudy=True, Sprinkler=True, WetGrass=True)
    factors: list[tuple[str, Table]]  # each one's formula, and its entry for each state
    product: Table
    row: dict[State, float]  # the product, normalised
    number: float
    state: State
    states: dict[str, State]  # of every variable, after this step

    @property
    def interval(self) -> tuple[float, float]:
        """The random numbers that give this state: from the first, up to but not the second."""
        return interval_of(self.row, self.state)


class GibbsWorking(CountedWorking):
    """The textbook's Gibbs sampler, from a `start` through some `steps`. Each step is a sample.

    `trapped` names the variables that zeros may keep from reaching all their possible states. If
    there are any, the steps are still shown and counted, but `posterior` is None.
    """

    method = "gibbs"

    def __init__(
        self,
        model: ModelData,
        targets: Targets,
        evidence: Evidence | None,
        samples: int | None,
        seed: Seed,
        random_numbers: Iterable[float] | None,
        start: Mapping[str, State] | None,
    ) -> None:
        findings = Findings.read(model.variables, evidence)
        if isinstance(model, NetworkData):
            tables = list(cpts_in_order(model).values())
        else:
            tables = all_factors(model)
        given = Conditioned(model, findings, tables)
        numbers = uniform_numbers(1, len(model.variables), samples, seed, random_numbers)
        # With given numbers there is no seed, and the working must still come out the same.
        rng = generator(seed if random_numbers is None else 0)
        first = _first_state(given, tables, start or {}, rng)
        chain = ChainStates(given, first, chains=1, blocks=False)
        if not chain.variables:
            raise InvalidQuery("every variable is observed, so Gibbs sampling has none to redraw")
        self.start = {name: v.states[first[name][0]] for name, v in model.variables.items()}
        self.trapped = trapped_variables(given)
        self.steps: list[GibbsStep] = []
        states, factors = self.start, mentioning(tables)
        for uniform, update in zip(numbers, cycle(chain.updates(blocking_ratio=0))):
            update.resample(chain.table, GivenNumbers(uniform[None]))
            variable = update.variable
            states = states | {variable.name: variable.states[int(chain.table[update.row, 0])]}
            self.steps.append(_step(given, variable, factors[variable], states, float(uniform[0])))
        self._count(targets, findings.evidence, [(step.states, 1) for step in self.steps])
        if self.trapped:
            self.posterior = None

    def _opening(self) -> list[str]:
        given = f", given {describe(self._evidence)}" if self._evidence else ""
        return [
            f"Gibbs sampling{given}. Each step redraws one variable, given its Markov blanket, and"
            " the new state counts as a sample. The states divide [0, 1) in the order shown, and"
            " the random number picks one.",
            f"Start: {describe(self.start)}",
        ]

    def _conclusion(self) -> str:
        if self.trapped:
            return f"These samples give no estimate: {describe_trap(self.trapped)}"
        return f"Count the states after each step, and divide by the total, {len(self.steps):,}"

    def step_table(self, at: int) -> Tabular:
        """One step: a row for each state of its variable, with the product of the factors."""
        step = self.steps[at]
        shown = step.factors[:MOST_FACTORS_WRITTEN]
        more = ["…"] if len(step.factors) > len(shown) else []
        header = [step.variable, *(formula for formula, _ in shown), *more, "product", "normalised"]
        rows = []
        for i, (state, p) in enumerate(islice(step.row.items(), MOST_ROWS)):
            entries = [number(row[i]) for _, row in shown]
            rows.append([str(state), *entries, *more, number(step.product[i]), number(p)])
        footer = [
            *rows_left_out(len(step.row)),
            _picked(step),
            f"New state: {describe(step.states)}",
        ]
        return Tabular(f"Step {at + 1}: {step.formula}", header, rows, footer, labels=1)

    def _walk(self) -> Iterator[WorkingStep]:
        yield WorkingStep("start", " ".join(self._opening()), tuple(self.start), None, self.start)
        for at, step in enumerate(self.steps):
            text = RichText(f"Redraw {step.variable} from {step.formula}. ", _picked(step))
            table = self.step_table(at)._replace(footer=rows_left_out(len(step.row)))
            nodes = (*step.blanket, step.variable)
            yield WorkingStep("resample", text, nodes, step.variable, step.states, table)
        if self._targets or self.trapped:
            names = tuple(target.name for target in self._targets) or tuple(self.trapped)
            counts = self._estimate() if self._targets else None
            yield WorkingStep("estimate", self._conclusion(), names, table=counts)

    def blocks(self) -> Iterator[Block]:
        yield from self._opening()
        yield from map(self.step_table, range(min(len(self.steps), SAMPLES_WRITTEN)))
        if len(self.steps) > SAMPLES_WRITTEN:
            yield f"... and {len(self.steps) - SAMPLES_WRITTEN:,} more, taken in the same way"
        if self._targets or self.trapped:
            yield self._conclusion()
        if self._targets:
            yield self._estimate()


def _picked(step: GibbsStep) -> str:
    return picked(step.variable, step.row, step.number, step.state)


def _first_state(
    given: Conditioned, tables: list[Factor], start: Mapping[str, State], rng: Generator
) -> SampleBatch:
    """A possible state that agrees with `start`, whose other variables are picked at random."""
    model, hard, soft = given.model, given.findings.hard, given.findings.soft
    if not isinstance(start, Mapping):
        raise InvalidQuery(f"a start maps names to states, as in {{'A': True}}: {start!r:.60}")
    fixed = {name: model.variables[name].index(state) for name, state in start.items()}
    for name, at in fixed.items():
        if hard.get(name, at) != at or (name in soft and not soft[name][at]):
            raise InvalidQuery(f"the evidence rules out starting from {name}={start[name]}")
    given = Conditioned(model, Findings(hard | fixed, soft), tables)
    try:
        states = initial_states(given, CHAINS, rng)
    except SamplingFailed:
        if not start:
            raise
        raise InvalidQuery(
            f"found no possible state with {describe(start)} and the evidence"
        ) from None
    observed = {name: repeated(at, 1) for name, at in given.observed.items()}
    return {name: codes[-1:] for name, codes in states.items()} | observed


def _step(
    given: Conditioned,
    variable: Variable,
    factors: list[Factor],
    states: dict[str, State],
    uniform: float,
) -> GibbsStep:
    """Read a step back from the model's tables, so that sampling itself records nothing."""
    name, model = variable.name, given.model
    blanket = {v.name: states[v.name] for v in variables_of(factors) if v != variable}
    rows = [(factor_formula(f.names, blanket, model), f.restrict(blanket).table) for f in factors]
    if name in given.findings.soft:
        rows.append(("soft evidence", given.findings.soft[name]))
    with np.errstate(over="ignore", invalid="ignore"):
        product = np.prod([row for _, row in rows], axis=0)
    if not SMALLEST_TOTAL < product.sum() < 1 / SMALLEST_TOTAL:
        raise too_long(f"products beyond {SMALLEST_TOTAL} to {1 / SMALLEST_TOTAL}")
    row = dict(zip(variable.states, (product / product.sum()).tolist(), strict=True))
    formula = f"P({name} | {describe(blanket)})" if blanket else f"P({name})"
    return GibbsStep(
        name, tuple(blanket), formula, rows, product, row, uniform, states[name], states
    )
