"""Sampling by hand: rejection, likelihood weighting, and one step of Gibbs sampling.

The random numbers are uniform. Keeping only the draws that make a good exercise could still pick
freak samples, so the answer must be neither rare nor near certain, and the estimate must be close.
"""

from collections.abc import Mapping
from math import prod
from random import Random

from bayes import Network
from bayes.documents import RichText, Tabular, joined, number
from bayes.model import Factor, State, Variable, describe
from bayes.working import SamplingWorking
from bayes.working.draws import TracedSample, VariableDraw
from bayes.working.gibbs import GibbsWorking
from wumpus.classroom.exercises.exercise import Exercise, Part, Passage, is_informative, written_out
from wumpus.classroom.exercises.kinds.query import Question
from wumpus.classroom.exercises.scenarios import Attempt, Scenario, require, spelt

SAMPLES = 8
LEAST_CHANCE = 0.1  # of the state that is asked about, and of the others together
LEAST_KEPT = 0.25  # the chance of the evidence, for rejection
MOST_ERROR = 0.2  # of an estimate


def rejection(attempt: Attempt) -> Exercise:
    """Samples from given numbers, of which some are rejected, and those that are kept disagree."""
    asked = Question.draw(attempt, observed=1)
    scenario, target, state, evidence = asked
    network, exact = scenario.network, _estimable(asked)
    require(network.probability(evidence) >= LEAST_KEPT)
    working = _drawn(network, evidence, "rejection", SAMPLES, attempt.rng, target)
    kept, hits = int(working.total), int(working.totals[target.index(state)])
    require(3 <= kept < SAMPLES and 0 < hits < kept and 2 * hits != kept)
    require(_is_fair(hits / kept, exact, asked))
    entries = [draw.row[draw.state] for draw in working.samples[0].draws]
    require(is_informative(chance := prod(entries), []))

    task = f"Estimate {asked} by rejection sampling, with these random numbers. "
    task += _rule(scenario)
    numbers = [[draw.number or 0 for draw in sample.draws] for sample in working.samples]
    header = ["sample", *network.order]
    rows = [[str(count), *map(_decimals, row)] for count, row in enumerate(numbers, 1)]
    listed = "; ".join(", ".join(map(str, sample.states.values())) for sample in working.samples)
    parts = [
        Part(
            f"Draw the {SAMPLES} samples, each in the order {', '.join(network.order)}.",
            listed,
            marks=4,
        ),
        Part("How many of the samples are kept?", kept, 0),
        Part.probability(f"What estimate of {asked} do they give?", hits / kept, marks=1),
        Part.probability("What is the probability of drawing the states of sample 1?", chance),
    ]
    draws = [
        [str(count), *map(_draw_text, sample.draws), "rejected" if sample.rejected else "kept"]
        for count, sample in enumerate(working.samples, 1)
    ]
    solution: Passage = [
        "(a) The states drawn so far pick the row of each table. A cell shows the random number,"
        " the interval of that row in which it lies, and so the state.",
        Tabular("The samples", [*header, ""], draws, labels=1),
        f"(b) A sample is kept only if it has {describe(evidence)}. That leaves {kept}.",
        f"(c) {target.name}={state} in {hits} of those, so the estimate is {hits} / {kept}"
        f" = {number(hits / kept)}. The exact value is {number(exact, 3)}.",
        RichText(
            "(d) A sample is drawn with its probability in the joint distribution, the product of"
            " one entry from each table: ",
            written_out("×", entries, chance),
        ),
    ]
    return Exercise(
        "Rejection sampling",
        [*scenario.with_tables(), Tabular("Random numbers", header, rows, labels=1), task],
        parts,
        solution,
        asked.data() | {"order": list(network.order), "random_numbers": numbers, "exact": exact},
        asked.shape,
        work=SAMPLES * attempt.size,
    )


def weights(attempt: Attempt) -> Exercise:
    """Two samples that disagree on the target and differ in weight, and the estimate from them."""
    asked = Question.draw(attempt, observed=2)
    scenario, target, state, evidence = asked
    network, exact = scenario.network, _estimable(asked)
    working = _drawn(network, evidence, "likelihood-weighting", 2, attempt.rng, target)
    first, second = sorted(working.samples, key=lambda sample: sample.states[target.name] != state)
    require(first.states[target.name] == state != second.states[target.name])
    require(min(first.weight, second.weight) > 1e-3)
    estimate = first.weight / working.total
    require(_is_fair(estimate, exact, asked) and is_informative(estimate, [0.5]))
    require(is_informative(first.weight, []) and is_informative(second.weight, []))

    task = f"Likelihood weighting, with the evidence {describe(evidence)}, gives two samples."
    rows = [
        [str(at), *map(str, sample.states.values())] for at, sample in enumerate([first, second], 1)
    ]
    parts = [
        Part.probability("Find the weight of sample 1.", first.weight),
        Part.probability("Find the weight of sample 2.", second.weight),
        Part.probability(f"From the two, estimate {asked}.", estimate),
    ]
    total = joined(" + ", [number(first.weight), number(second.weight)])
    solution: Passage = [
        "A weight is the product, over the evidence variables alone, of the probability of the"
        " observed state given the parents' states in that sample.",
        _weight_table("(a) Sample 1", first),
        _weight_table("(b) Sample 2", second),
        RichText(
            f"(c) Only sample 1 has {target.name}={state}, so the estimate is its share of the"
            " weight: ",
            *(number(first.weight), " / (", total, ") = ", number(estimate)),
            f". The exact value is {number(exact, 3)}.",
        ),
    ]
    samples = [spelt(sample.states) for sample in (first, second)]
    return Exercise(
        "Likelihood weighting",
        [*scenario.with_tables(), task, Tabular("Samples", ["", *network.order], rows, labels=1)],
        parts,
        solution,
        asked.data() | {"samples": samples, "exact": exact},
        asked.shape,
        work=len(evidence),
    )


def gibbs(attempt: Attempt) -> Exercise:
    """One variable redrawn. It has a child, and its Markov blanket leaves some variable out."""
    scenario, rng = attempt.scenario(), attempt.rng
    network = scenario.network
    name, observed = rng.sample(network.order, 2)
    variable, blanket = network.variables[name], network.markov_blanket(name)
    require(network.children[name] and 1 < len(blanket) < attempt.size - 1)
    current = _drawn(network, {}, "direct", 1, rng).samples[0].states
    others = {other: state for other, state in current.items() if other != name}
    state = True if attempt.network is None else rng.choice(variable.states)
    entries = [entry for cpt in network.factors.values() for entry in cpt.table.flat]
    require(is_informative(chance := network.query(name, others)[state], entries))
    uniform = rng.randrange(1, 100) / 100
    working = GibbsWorking(network, (), others, 1, None, [uniform], {name: current[name]})
    (step,) = working.steps
    require(min(abs(uniform - end) for end in step.interval) > 0.005)

    task = (
        f"Gibbs sampling, with the evidence {observed}={current[observed]}, has reached the state"
        f" {describe(current)}. Its next step redraws {name}."
    )
    outcome = "yes" if step.state == state else "no"
    parts = [
        Part(f"Name the variables in the Markov blanket of {name}.", ", ".join(blanket)),
        Part.probability(f"With what probability does this step set {name}={state}?", chance, 3),
        Part(
            f"{_rule(scenario)} With the number {uniform:.2f}, is {name}={state} afterwards?",
            outcome,
            choices=("yes", "no"),
        ),
    ]
    solution: Passage = [
        f"(a) Its parents, its children and their other parents: {', '.join(blanket)}.",
        f"(b) Only the tables that mention {name} matter. Multiply their entries, and normalise.",
        working.step_table(0)._replace(title=step.formula),
        f"(c) {outcome.capitalize()}: the step sets {name}={step.state}.",
    ]
    data = scenario.data(
        target={name: state}, evidence={observed: current[observed]}, state=current
    )
    return Exercise(
        "A step of Gibbs sampling",
        [*scenario.with_tables(), task],
        parts,
        solution,
        data | {"random_number": uniform},
        shape=(network.order, step.formula),
        work=len(step.factors) * variable.size,
    )


def _estimable(asked: Question) -> float:
    """The exact answer, if a handful of samples can tell anything about it."""
    require(LEAST_CHANCE <= (exact := asked.answer_worth_asking()) <= 1 - LEAST_CHANCE)
    return exact


def _is_fair(estimate: float, exact: float, asked: Question) -> bool:
    return abs(estimate - exact) <= MOST_ERROR and is_informative(estimate, asked.entries)


def _rule(scenario: Scenario) -> str:
    if scenario.is_true_or_false:
        return "A variable is True when its number is below its probability of being True."
    return "The states divide [0, 1) in the order of their table's columns; the number picks one."


def _drawn(
    network: Network,
    evidence: Mapping[str, State],
    method: str,
    count: int,
    rng: Random,
    *targets: Variable,
) -> SamplingWorking:
    sampled = [name for name in network.order if method == "rejection" or name not in evidence]
    columns = [rng.sample(_hundredths(network.factors[name]), count) for name in sampled]
    numbers = [column[at] for at in range(count) for column in columns]
    return SamplingWorking(network, targets, evidence, method, count, None, numbers)


def _hundredths(cpt: Factor) -> list[float]:
    """The numbers of two places, but for any on a boundary between states."""
    boundaries = cpt.table.cumsum(axis=-1).round(9).ravel().tolist()
    return sorted({count / 100 for count in range(1, 100)}.difference(boundaries))


def _decimals(value: float) -> str:
    return f"{value:.2f}"


def _draw_text(draw: VariableDraw) -> str:
    start, end = map(number, draw.interval)
    return RichText(f"{_decimals(draw.number or 0)} in [", start, ", ", end, f"): {draw.state}")


def _weight_table(title: str, sample: TracedSample) -> Tabular:
    fixed = {draw.variable: draw for draw in sample.draws if draw.number is None}
    rows = []
    for name, draw in fixed.items():
        given = describe({parent: sample.states[parent] for parent in draw.parents})
        formula = f"P({name}={draw.state}{' | ' if given else ''}{given})"
        rows.append([formula, number(draw.row[draw.state])])
    product = written_out("×", [draw.row[draw.state] for draw in fixed.values()], sample.weight)
    return Tabular(title, [], rows, [RichText("weight = ", product)], labels=1)
