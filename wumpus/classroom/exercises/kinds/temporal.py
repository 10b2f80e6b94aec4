"""A hidden Markov model with two states: filtering, smoothing, Viterbi and a particle step."""

from itertools import product
from typing import NamedTuple

import numpy as np

from bayes.documents import RichText, Script, Tabular, joined, number
from bayes.model import Table
from bayes.temporal.filtering import FilterStep, predict, update
from bayes.temporal.particles import particle_step
from bayes.temporal.transitions import SparseTransition
from wumpus.classroom.exercises.exercise import Exercise, Part, Passage, is_informative, written_out
from wumpus.classroom.exercises.scenarios import Attempt, require, true_or_false_rows

STATES = (True, False)  # so state 0 is True
PARTICLES = 5
HUNDREDTHS = [count / 100 for count in range(1, 100)]


class HiddenProcess(NamedTuple):
    """A story's model, and what was seen at the steps 1, 2 and so on."""

    story: dict[str, str]
    prior: Table
    transition: Table  # a row for each previous state
    sensor: Table  # a row for each state, and a column for each sign
    seen: tuple[bool, ...]

    @classmethod
    def draw(cls, attempt: Attempt, steps: int) -> "HiddenProcess":
        """Round numbers. The two rows of the transition model differ, so its direction matters."""
        rng, (_, story) = attempt.rng, attempt.story("chains.toml")
        stays, leaves = rng.sample([0.6, 0.7, 0.8, 0.9], 2)
        prior = rng.choice([0.2, 0.3, 0.4, 0.5, 0.6])
        signs = [rng.choice([0.7, 0.8, 0.9]), rng.choice([0.1, 0.2, 0.3, 0.4])]
        seen = tuple(rng.choice(STATES) for _ in range(steps))
        prior_row, transition = true_or_false_rows(prior), true_or_false_rows([stays, 1 - leaves])
        return cls(story, prior_row, transition, true_or_false_rows(signs), seen)

    def state(self, step: int | str, value: bool | None = None) -> str:
        """The hidden variable at a step, as in Rain₂ or Rain₂=True."""
        return _symbol(self.story["state"][0], step, value)

    def signs(self, first: int, last: int) -> str:
        """What was seen from one step to another."""
        name, steps = self.story["sign"][0], range(first, last + 1)
        return joined(", ", [_symbol(name, step, self.seen[step - 1]) for step in steps])

    def likelihood(self, step: int) -> Table:
        """The chance of what was seen at a step, in each state."""
        return self.sensor[:, STATES.index(self.seen[step - 1])]

    def filtered(self) -> list[FilterStep]:
        """The forward algorithm, from the prior at step 0."""
        belief, steps = self.prior, []
        for step in range(1, len(self.seen) + 1):
            predicted = predict(belief, SparseTransition.of(self.transition))
            steps.append(update(predicted, self.likelihood(step)))
            belief = steps[-1].belief
        return steps

    def given(self, start: int | None) -> Passage:
        """The story, its tables and the evidence. The prior is that of the step `start`."""
        story, now, before = self.story, self.state("t"), self.state("t−1")
        sign = _symbol(story["sign"][0], "t")

        def table(parent: str, child: str, rows: Table) -> Tabular:
            cells = [[str(state), number(row[0])] for state, row in zip(STATES, rows, strict=True)]
            return Tabular(_p(child, parent), [parent, RichText(child, "=True")], cells, labels=1)

        prior = [] if start is None else [_p(self.state(start, True)), " = ", number(self.prior[0])]
        return [
            RichText(
                f"{story['setting']} A step is one {story['step']}. At step t, ",
                *(now, f" means that {story['state'][1]}, and "),
                *(sign, f" means that {story['sign'][1]}. Only ", sign, " is observed."),
            ),
            table(before, now, self.transition),
            table(now, sign, self.sensor),
            RichText(*prior),
            RichText("The evidence is ", self.signs(1, len(self.seen)), "."),
        ]

    def exercise(
        self, title: str, given: Passage, parts: list[Part], solution: Passage, **data: object
    ) -> Exercise:
        """An exercise on this model."""
        tables = {"prior": self.prior, "transition": self.transition, "sensor": self.sensor}
        data |= {name: table.tolist() for name, table in tables.items()}
        shape = self.story["setting"], self.seen
        return Exercise(title, given, parts, solution, data | {"seen": list(self.seen)}, shape, 1)

    def entries(self) -> list[float]:
        """The numbers that a student could copy from a table."""
        return [*self.prior, *self.transition.flat, *self.sensor.flat]


def _symbol(name: str, step: int | str, value: bool | None = None) -> str:
    plain = f"_{step}" if len(str(step)) == 1 else f"_({step})"
    return RichText(name, Script(str(step), plain), "" if value is None else f"={value}")


def _p(what: str, given: str = "") -> str:
    return RichText("P(", what, " | " if given else "", given, ")")


def _products(left: Table, right: Table) -> list[str]:
    return [joined(" × ", map(number, pair)) for pair in zip(left, right, strict=True)]


def _normalised(asked: str, left: Table, right: Table) -> list[str]:
    """The working of α left(x) right(x), for the state True."""
    weights = left * right
    sides = zip(STATES, left, right, weights, strict=True)
    products = [RichText(f"{s}: ", written_out("×", [a, b], w)) for s, a, b, w in sides]
    share = RichText(number(weights[0]), " / ", number(weights.sum()))
    return [
        RichText("Multiply, for each state. ", joined("; ", products)),
        RichText("Normalise: ", joined(" = ", [asked, share, number(weights[0] / weights.sum())])),
    ]


def _filter_step(chain: HiddenProcess, step: int, belief: Table, predicted: Table) -> list[str]:
    """The working of one step from a belief: predict, weigh by the evidence, and normalise."""
    state = chain.state(step, True)
    sums = joined(" + ", _products(belief, chain.transition[:, 0]))
    prediction = joined(" = ", [_p(state, chain.signs(1, step - 1)), sums, number(predicted[0])])
    return [
        RichText("Predict: ", prediction),
        RichText("Weigh each state by the chance that it gives ", chain.signs(step, step), "."),
        *_normalised(_p(state, chain.signs(1, step)), predicted, chain.likelihood(step)),
    ]


def _find(asked: str, answer: float, marks: int = 2) -> Part:
    return Part.probability(RichText("Find ", asked, "."), float(answer), marks)


def filtering(attempt: Attempt) -> Exercise:
    """A prediction, and then the belief after one piece of evidence and after two."""
    chain = HiddenProcess.draw(attempt, 2)
    first, second = chain.filtered()
    require(is_informative(first.predicted[0], chain.entries()))
    for step in first, second:
        require(is_informative(step.belief[0], [step.predicted[0], *chain.entries()]))
    parts = [
        _find(_p(chain.state(1, True)), first.predicted[0], marks=1),
        _find(_p(chain.state(1, True), chain.signs(1, 1)), first.belief[0]),
        _find(_p(chain.state(2, True), chain.signs(1, 2)), second.belief[0], marks=3),
    ]
    a, b, *rest = _filter_step(chain, 1, chain.prior, first.predicted)
    c, *end = _filter_step(chain, 2, first.belief, second.predicted)
    solution = [RichText("(a) ", a), RichText("(b) ", b), *rest, RichText("(c) ", c), *end]
    return chain.exercise("Filtering", chain.given(start=0), parts, solution)


def smoothing(attempt: Attempt) -> Exercise:
    """The forward and backward messages at step 1, and their product."""
    chain = HiddenProcess.draw(attempt, 2)
    forward, later = chain.filtered()[0], chain.likelihood(2)
    backward = chain.transition @ later
    smoothed = update(forward.belief, backward).belief[0]
    require(is_informative(forward.belief[0], chain.entries()))
    require(is_informative(backward[0], chain.entries()))
    require(is_informative(smoothed, [forward.belief[0], *chain.entries()]))
    messages = [_p(chain.signs(2, 2), chain.state(1, state)) for state in STATES]
    asked = _p(chain.state(1, True), chain.signs(1, 2))
    parts = [
        _find(_p(chain.state(1, True), chain.signs(1, 1)), forward.belief[0]),
        _find(messages[0], backward[0]),
        _find(asked, smoothed),
    ]
    solution = [
        "(a) This is the forward message: one step of filtering.",
        *_filter_step(chain, 1, chain.prior, forward.predicted),
        "(b) This is the backward message. Sum over the next state.",
        *(
            joined(" = ", [message, joined(" + ", _products(row, later)), number(value)])
            for message, row, value in zip(messages, chain.transition, backward, strict=True)
        ),
        "(c) Smoothing combines the forward message with the backward one.",
        *_normalised(asked, forward.belief, backward),
    ]
    return chain.exercise("Smoothing", chain.given(start=0), parts, solution)


def viterbi(attempt: Attempt) -> Exercise:
    """The most likely of the eight sequences of three states."""
    chain = HiddenProcess.draw(attempt, 3)
    best, paths = chain.prior * chain.likelihood(1), [[state] for state in STATES]
    starts = zip(STATES, _products(chain.prior, chain.likelihood(1)), best, strict=True)
    rows = [["1", str(state), RichText(terms, " = ", number(m)), ""] for state, terms, m in starts]
    for step in 2, 3:
        ways = best * chain.transition.T  # a row for each new state, a column for each old one
        require(all(map(_has_clear_winner, ways)))
        old, best, earlier = best, ways.max(axis=1) * chain.likelihood(step), ways.argmax(axis=1)
        paths = [[*paths[at], state] for at, state in zip(earlier, STATES, strict=True)]
        for at, state in enumerate(STATES):
            rivals = joined(", ", _products(old, chain.transition[:, at]))
            terms = RichText("max(", rivals, ") × ", number(chain.likelihood(step)[at]))
            value = RichText(terms, " = ", number(best[at]))
            rows.append([str(step), str(state), value, str(STATES[earlier[at]])])
        if step == 2:
            halfway = float(best[0])
    path, chance = paths[best.argmax()], float(best.max())
    require(_has_clear_winner(best) and is_informative(halfway, []) and is_informative(chance, []))
    # Most likeliest sequences simply copy the evidence, and a student could guess that.
    require(tuple(path) != chain.seen or attempt.rng.random() < 0.3)

    m = RichText("m", Script("t", "_t"), "(x)")
    task = RichText(
        *("Let ", m, " be the largest joint probability of the evidence up to step t and a "),
        "sequence of states that ends in x at step t. Do not normalise it.",
    )
    choices = tuple(", ".join(map(str, states)) for states in product(STATES, repeat=3))
    answer = ", ".join(map(str, path))
    parts = [
        _find(RichText("m", Script("2", "_2"), "(True)"), halfway),
        Part("Which sequence of three states is the most likely?", answer, None, choices, marks=2),
        Part.probability("Find the joint probability of that sequence and the evidence.", chance),
    ]
    solution: Passage = [
        "(a) For each state, keep only the best way to reach it, and note where that came from.",
        Tabular("The Viterbi algorithm", ["step", "x", m, "from"], rows, labels=2),
        f"(b) At step 3, {path[-1]} has the larger value. Follow “from” backwards: {answer}.",
        RichText("(c) That larger value is the joint probability: ", number(chance)),
    ]
    given = [*chain.given(start=1), task]
    return chain.exercise("The most likely sequence", given, parts, solution)


def _has_clear_winner(pair: Table) -> bool:
    """Whether rounding cannot change which of two numbers is the larger."""
    return bool(pair.max() > 1.03 * pair.min())


def particles(attempt: Attempt) -> Exercise:
    """One step of a particle filter, from given particles and random numbers."""
    rng, chain = attempt.rng, HiddenProcess.draw(attempt, 1)
    start = np.array([rng.randrange(2) for _ in range(PARTICLES)])
    chain = chain._replace(prior=np.bincount(start, minlength=2) / PARTICLES)
    moving, choosing = (np.array(rng.sample(HUNDREDTHS, PARTICLES)) for _ in range(2))
    walk = SparseTransition.of(chain.transition)
    step = particle_step(
        start, lambda x: walk.sample(x, moving), chain.likelihood(1).take, choosing
    )
    ends, is_true = step.weights.cumsum() / step.weights.sum(), step.moved == 0
    require(np.abs(moving - chain.transition[start, 0]).min() > 0.005)
    require(np.abs(choosing[:, None] - ends[:-1]).min() > 0.005)
    moved, kept = int(is_true.sum()), int((step.resampled == 0).sum())
    estimate = float(step.weights[is_true].sum() / step.weights.sum())
    exact = chain.filtered()[0].belief[0]
    require(0 < chain.prior[0] < 1 and (step.moved != start).any() and moved != kept)
    require(is_informative(estimate, chain.entries()) and abs(estimate - exact) <= 0.25)

    labels = [str(count) for count in range(1, PARTICLES + 1)]
    rows = [
        [label, str(STATES[state]), f"{u:.2f}", f"{v:.2f}"]
        for label, state, u, v in zip(labels, start, moving, choosing, strict=True)
    ]
    given: Passage = [
        *chain.given(start=None),
        "Take one step of a particle filter. A particle moves to True if its number is below the"
        " probability of True. To resample, let the moved particles divide [0, 1) in their order,"
        " in proportion to their weights; each number picks one.",
        Tabular("", ["particle", chain.state(0), "to move", "to resample"], rows, labels=1),
    ]
    asked = _p(chain.state(1, True), chain.signs(1, 1))
    parts = [
        Part("How many particles are True after they move?", moved, 0),
        Part.probability(RichText("From the weights, estimate ", asked, "."), estimate),
        Part("How many particles are True after resampling?", kept, 0, marks=2),
    ]
    rows = [
        [label, str(STATES[state]), number(weight), f"{low:.3f} to {high:.3f}"]
        for label, state, weight, low, high in zip(
            labels, step.moved, step.weights, [0, *ends], ends, strict=False
        )
    ]
    share = joined(" / ", map(number, [step.weights[is_true].sum(), step.weights.sum()]))
    solution: Passage = [
        f"(a) Each particle's old state picks a row of the transition model. {moved} end up True.",
        Tabular("", ["particle", chain.state(1), "weight", "interval"], rows, labels=1),
        RichText(
            "(b) A weight is the chance of the evidence in that state. The estimate is True's share"
            " of the weight: ",
            joined(" = ", [share, number(estimate)]),
            f". From the same starting belief, exact filtering gives {number(exact, 3)}.",
        ),
        f"(c) The numbers pick the particles {', '.join(labels[at] for at in step.chosen)}."
        f" That makes {kept} True.",
    ]
    numbers = {"moving": moving.tolist(), "resampling": choosing.tolist()}
    states = [STATES[state] for state in start]
    return chain.exercise("A particle filter", given, parts, solution, particles=states, **numbers)
