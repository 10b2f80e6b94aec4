"""A hidden cause and a fallible test: Bayes' rule, the best choice, and the value of the test."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import bayes
from bayes.documents import RichText, Tabular, joined, number
from bayes.working import EnumerationWorking
from wumpus.classroom.exercises.exercise import (
    UTILITY_RULE,
    Exercise,
    Part,
    Passage,
    is_informative,
    written_out,
)
from wumpus.classroom.exercises.scenarios import Attempt, require

UTILITY_TOLERANCE = 0.15  # rounding the answer, and the posterior before it, costs up to 0.1

UtilitiesByAction = dict[str, dict[bool, int]]  # for each action, with the cause and without


class Screening(NamedTuple):
    """A base rate, a test's two rates and its result; and the story's words for them."""

    prior: float
    hit: float
    false_alarm: float
    is_positive: bool
    text: str
    causes: tuple[str, str]  # the symbols for the cause, and for its absence
    effects: tuple[str, str]
    keys: tuple[str, ...]  # what the symbols mean, the cause first
    cause_clause: str
    effect_clause: str
    observation: str
    choice: str
    actions: tuple[str, str]  # the cautious one first

    @property
    def network(self) -> bayes.Network:
        """Cause → Effect."""
        return _network(self.prior, self.hit, self.false_alarm)

    @property
    def seen(self) -> str:
        """The symbol for what was observed."""
        return self.effects[not self.is_positive]

    def working(self, effect: bool) -> EnumerationWorking:
        """P(Cause | Effect=effect), by enumeration."""
        return _working(self.prior, self.hit, self.false_alarm, effect)

    def total_probability(self, effect: bool) -> tuple[str, str]:
        """P(e) = P(c) P(e | c) + P(¬c) P(e | ¬c), and then the same in numbers."""
        symbol, working = self.effects[not effect], self.working(effect)
        formula = " + ".join(f"P({cause}) P({symbol} | {cause})" for cause in self.causes)
        products = [[number(entry.value) for entry in leaf.path] for leaf in working.tree.leaves()]
        numbers = joined(" + ", [joined(" × ", factors) for factors in products])
        left = f"P({symbol})"
        return f"{left} = {formula}", joined(" = ", [left, numbers, number(working.total)])

    def posterior(self) -> tuple[str, str]:
        """P(c | e) = P(c) P(e | c) / P(e), and then the same in numbers."""
        cause, working = self.causes[0], self.working(self.is_positive)
        product = joined(" × ", [number(entry.value) for entry in working.tree.children[0].path])
        left = f"P({cause} | {self.seen})"
        formula = f"{left} = P({cause}) P({self.seen} | {cause}) / P({self.seen})"
        quotient = RichText(product, " / ", number(working.total))
        return formula, joined(" = ", [left, quotient, number(working.posterior[True])])

    def data(self) -> dict[str, object]:
        """The numbers, for a program."""
        rates = {"prior": self.prior, "hit_rate": self.hit, "false_alarm_rate": self.false_alarm}
        return rates | {"positive": self.is_positive}


@lru_cache(maxsize=8)  # an exercise asks for each several times
def _network(prior: float, hit: float, false_alarm: float) -> bayes.Network:
    effect = bayes.Node("Effect", {True: hit, False: false_alarm}, ["Cause"])
    return bayes.Network([bayes.Node("Cause", prior), effect])


@lru_cache(maxsize=8)
def _working(prior: float, hit: float, false_alarm: float, effect: bool) -> EnumerationWorking:
    network = _network(prior, hit, false_alarm)
    return EnumerationWorking(network, (network.variables["Cause"],), {"Effect": effect})


def bayes_rule(attempt: Attempt) -> Exercise:
    """The probability of a test's result, and of the cause given a result."""
    case = _screening(attempt, [0.02, 0.03, 0.04, 0.05, 0.08, 0.1, 0.15])
    chance, answer = case.working(True).total, case.working(case.is_positive).posterior[True]
    require(is_informative(chance, [case.prior, case.hit, case.false_alarm]))
    require(is_informative(answer, [case.prior, case.hit, 1 - case.hit, case.false_alarm]))
    parts = [
        Part.probability(f"What is the probability that {case.effect_clause}?", chance),
        Part.probability(
            f"{case.observation} What is the probability that {case.cause_clause}?", answer
        ),
    ]
    formula, numbers = case.total_probability(True)
    solution = [" ".join(case.keys), f"(a) {formula}", numbers]
    if not case.is_positive:
        opposite = f"P({case.seen}) = 1 − "
        solution += [RichText("So ", opposite, number(chance), " = ", number(1 - chance))]
    formula, numbers = case.posterior()
    solution += [f"(b) By Bayes' rule, {formula}", numbers]
    shape = case.causes, case.seen
    return Exercise("Bayes' rule", [case.text], parts, solution, case.data(), shape, 1)


def decision(attempt: Attempt) -> Exercise:
    """The expected utility of two actions, neither of which is always the better."""
    rng, case = attempt.rng, _screening(attempt, [0.05, 0.1, 0.15, 0.2, 0.25])
    (cautious, bold), utilities = case.actions, _utilities(attempt, case)
    choice = bayes.Decision(case.network, utilities, depends_on="Cause")
    evidence = {"Effect": case.is_positive}
    values = choice.expected_utilities(evidence)
    best = max(values, key=values.__getitem__)
    require(abs(values[cautious] - values[bold]) >= 1)
    # Most draws would simply follow the test, and a student could guess the choice from that.
    require(
        (best == cautious) != case.is_positive
        or rng.random() < (0.22 if case.is_positive else 0.06)
    )
    posterior, blind = case.working(case.is_positive).posterior, choice.expected_utilities()
    require(is_informative(posterior[True], [case.prior, case.hit]))
    require(all(abs(values[action] - blind[action]) > 4 * UTILITY_TOLERANCE for action in blind))

    given = [f"{case.text} {case.observation}", *_choice(case, utilities)]
    parts = [_utility_part(f"Find the expected utility of “{a}”.", values[a]) for a in values]
    parts.append(Part("Which action is the rational choice?", best, choices=case.actions))
    solution = [
        " ".join(["First update the belief.", *case.keys]),
        *case.total_probability(case.is_positive),
        *case.posterior(),
        "Then weight each outcome's utility by its probability.",
    ]
    working = _expected_utilities(utilities, posterior[True], values)
    solution += [RichText(f"({letter}) ", line) for letter, line in zip("ab", working, strict=True)]
    before = max(blind, key=blind.__getitem__)
    remark = f"Without the evidence, it would be “{before}”" + (" too" if before == best else "")
    solution.append(f"(c) The choice is “{best}”, with the higher expected utility. {remark}.")
    data = case.data() | _utility_data(utilities)
    return Exercise("Expected utility", given, parts, solution, data, (case.causes, case.seen), 1)


def information(attempt: Attempt) -> Exercise:
    """What a test is worth, where its result changes the choice."""
    case = _screening(attempt, [0.1, 0.2, 0.25, 0.3, 0.4])._replace(is_positive=True)
    utilities = _utilities(attempt, case)
    choice = bayes.Decision(case.network, utilities, depends_on="Cause")
    value, blind = choice.value_of_information("Effect"), choice.expected_utilities()
    require(value >= 1)
    without = max(blind.values())
    parts = [
        _utility_part("Find the maximum expected utility, if nothing is observed first.", without),
        _utility_part(
            f"Find it if you first learn whether {case.effect_clause}.", without + value, 5
        ),
        _utility_part("What is the value of this information?", value, 1),
    ]
    solution = [
        " ".join(case.keys),
        "(a) With nothing observed, weight each outcome's utility by its prior probability.",
        *_expected_utilities(utilities, case.prior, blind),
        RichText("The larger is ", number(without), "."),
        "(b) For each result, update the belief and take the better action.",
    ]
    terms = []
    for result in (case, case._replace(is_positive=False)):
        working = result.working(result.is_positive)
        values = choice.expected_utilities({"Effect": result.is_positive})
        solution += [result.total_probability(result.is_positive)[1], result.posterior()[1]]
        solution += _expected_utilities(utilities, working.posterior[True], values, result.seen)
        terms.append(joined(" × ", map(number, [working.total, max(values.values())])))
    solution += [
        RichText(
            "Average over the results: ", joined(" + ", terms), " = ", number(without + value)
        ),
        RichText(
            "(c) The value is the gain: ", written_out("−", [without + value, without], value)
        ),
    ]
    given = [case.text, *_choice(case, utilities)]
    data = case.data() | _utility_data(utilities)
    del data["positive"]
    shape = case.causes, max(blind, key=blind.__getitem__)
    return Exercise("The value of information", given, parts, solution, data, shape, 1)


def _utilities(attempt: Attempt, case: Screening) -> UtilitiesByAction:
    """Round numbers, such that each action is the better one in one state."""
    rng, (cautious, bold) = attempt.rng, case.actions
    return {
        cautious: {True: rng.choice([40, 50, 60]), False: rng.choice([65, 70, 75, 80, 90])},
        bold: {True: rng.choice([0, 10, 20]), False: 100},
    }


def _choice(case: Screening, utilities: UtilitiesByAction) -> Passage:
    rows = [[action, *map(str, row.values())] for action, row in utilities.items()]
    return [
        f"{case.choice} The table gives the utility of each outcome.",
        Tabular("Utilities", ["action", f"if {case.cause_clause}", "if not"], rows, labels=1),
    ]


def _utility_part(prompt: str, answer: float, marks: int = 2) -> Part:
    return Part(prompt, answer, UTILITY_TOLERANCE, rule=UTILITY_RULE, marks=marks)


def _expected_utilities(
    utilities: UtilitiesByAction, chance: float, values: dict[str, float], given: str = ""
) -> Iterator[str]:
    """Each action's sum, where the cause has this chance."""
    for action, row in utilities.items():
        pairs = [(chance, row[True]), (1 - chance, row[False])]
        terms = joined(" + ", [joined(" × ", map(number, pair)) for pair in pairs])
        name = f"EU({action} | {given})" if given else f"EU({action})"
        yield joined(" = ", [name, terms, number(values[action])])


def _utility_data(utilities: UtilitiesByAction) -> dict[str, object]:
    return {"utilities": {action: list(row.values()) for action, row in utilities.items()}}


def _screening(attempt: Attempt, priors: list[float]) -> Screening:
    rng = attempt.rng
    is_positive = rng.random() < 0.75
    if attempt.network is not None:
        return _from_arrow(attempt, attempt.network, is_positive)
    _, story = attempt.story("screenings.toml")
    rates = {
        "prior": rng.choice(priors),
        "hit": rng.choice([0.7, 0.75, 0.8, 0.85, 0.9, 0.95]),
        "false_alarm": rng.choice([0.02, 0.04, 0.05, 0.08, 0.1, 0.15, 0.2]),
    }
    (cause, cause_clause), (effect, effect_clause) = story["cause"], story["effect"]
    return Screening(
        rates["prior"],
        rates["hit"],
        rates["false_alarm"],
        is_positive,
        text=story["text"].format(**{name: f"{rate:.0%}" for name, rate in rates.items()}),
        causes=(cause, f"¬{cause}"),
        effects=(effect, f"¬{effect}"),
        keys=(f"“{cause}” means that {cause_clause}.", f"“{effect}” means that {effect_clause}."),
        cause_clause=cause_clause,
        effect_clause=effect_clause,
        observation=story["positive" if is_positive else "negative"],
        choice=story["choice"],
        actions=tuple(story["actions"]),
    )


def _from_arrow(attempt: Attempt, network: bayes.Network, is_positive: bool) -> Screening:
    """A state at each end of one of the network's arrows, with their probabilities rounded."""
    rng = attempt.rng
    child = network.variables[rng.choice(network.order)]
    require(network.parents[child.name])
    parent = network.variables[rng.choice(network.parents[child.name])]
    states = {end.name: rng.choice(end.states) for end in (parent, child)}
    cause, effect = (bayes.event(name, state) for name, state in states.items())
    prior = network.probability(cause)
    require(1e-4 < prior <= 0.5)
    exact = prior, network.probability(effect, cause), network.probability(effect, ~cause)
    prior, hit, false_alarm = (float(f"{rate:.3g}") for rate in exact)
    require(1e-4 < false_alarm < hit < 1)
    causes, effects = ((f"{name}={state}", f"{name}≠{state}") for name, state in states.items())
    text = (
        "To three significant figures,"
        f" P({cause}) = {prior:g}, P({effect} | {cause}) = {hit:g} and"
        f" P({effect} | {causes[1]}) = {false_alarm:g}."
    )
    return Screening(
        prior,
        hit,
        false_alarm,
        is_positive,
        text,
        causes,
        effects,
        keys=(f"{causes[1]} stands for any other state of {parent.name}.",),
        cause_clause=causes[0],
        effect_clause=effects[0],
        observation=f"You observe {effects[not is_positive]}.",
        choice=f"You can take a precaution against {cause}, or take the risk.",
        actions=("precaution", "risk"),
    )
