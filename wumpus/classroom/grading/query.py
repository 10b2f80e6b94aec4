"""The `query` assignment: a posterior in a Bayesian network."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from random import Random
from string import ascii_uppercase
from typing import Any, NamedTuple, TypedDict

from bayes import Network, Node
from bayes.documents import Verbatim, with_code
from wumpus.classroom.grading.cases import (
    NOT_NORMALISED,
    PARTIAL_CREDIT,
    PERCENTAGES,
    Answer,
    Case,
    UsualError,
    agree,
    are_percentages,
    in_proportion,
)
from wumpus.classroom.grading.functions import CASES_IN_LEVEL, FunctionAssignment, Level
from wumpus.classroom.grading.grades import AssignmentOptions, TaskText
from wumpus.classroom.grading.handouts import glossary, way_to_start
from wumpus.classroom.submissions.candidates import Wanted

WANTED = Wanted.functions(["query"], "query.py")
STATES = {2: ["yes", "no"], 3: ["low", "medium", "high"]}
MOST_WORLDS = 1500  # so that a sum over the full joint distribution is quick enough
LEAST_CHANGE = 0.03  # that the evidence makes

EVIDENCE_IGNORED = UsualError(
    "evidence ignored", "You return P(target). Sum only over the worlds that fit the evidence."
)
FORWARD_ONLY = UsualError(
    "evidence not weighed",
    "You fix the observed variables, but leave their own table entries out of the product. "
    "Those entries are how an effect tells of its causes.",
)
NO_PRIOR = UsualError(
    "the target's prior left out",
    "P(x | e) is not in proportion to P(e | x) alone. Multiply by the target's own entry too.",
)
SWAPPED = UsualError(
    "prior swapped with its complement",
    "You read the tables the wrong way round: one state gets another's probability.",
)
UNWEIGHTED = UsualError(
    "worlds counted without their weights",
    "Every state gets the same share. Weigh each world by the product of its table entries.",
)
ONE_OBSERVATION = UsualError(
    "only one observation used", "Condition on every variable in `evidence`, not on one of them."
)
PARENTS_REVERSED = UsualError(
    "parents in the wrong order", "A table's key has the parents' states in the order of `parents`."
)
WRONG_NUMBERS = (
    EVIDENCE_IGNORED, FORWARD_ONLY, NO_PRIOR, SWAPPED, UNWEIGHTED, ONE_OBSERVATION,
    PARENTS_REVERSED,
)  # fmt: skip
REVERSED = UsualError(
    "states exchanged", "The numbers are right, but on the wrong states.", PARTIAL_CREDIT
)

EXAMPLE = """\
>>> network = {
...     "Rain": {
...         "states": ["yes", "no"],
...         "parents": [],
...         "table": {(): {"yes": 0.2, "no": 0.8}},
...     },
...     "Late": {
...         "states": ["yes", "no"],
...         "parents": ["Rain"],
...         "table": {
...             ("yes",): {"yes": 0.6, "no": 0.4},
...             ("no",): {"yes": 0.1, "no": 0.9},
...         },
...     },
... }
>>> round(query(network, "Rain", {"Late": "yes"})["yes"], 4)
0.6"""

TASK = TaskText(
    "Inference in a Bayesian network",
    [
        with_code(
            "Write `query(network, target, evidence)`, which gives the distribution "
            "P(target | evidence)."
        ),
        glossary(
            {
                "`network`": "a dict from each variable's name to its node, with parents before "
                "their children",
                '`node["states"]`': "a list of two or more strings",
                '`node["parents"]`': "a list of names",
                '`node["table"]`': "a dict from a tuple of the parents' states, in their order, to "
                "`{state: probability}`",
                "`target`": "the name of a variable that is not observed",
                "`evidence`": "a dict from the name of each observed variable to its state; it "
                "may be empty",
                "the result": "a dict from each of the target's states to its probability",
            }
        ),
        Verbatim(EXAMPLE),
        way_to_start(
            "A world gives every variable a state, and its probability is a product with one entry "
            "from each table. No network has more than 1,500 worlds, so inference by enumeration "
            "is quick enough."
        ),
    ],
)


class PlainNode(TypedDict):
    """A variable as a student's function gets it."""

    states: list[str]
    parents: list[str]
    table: dict[tuple[str, ...], dict[str, float]]


PlainNetwork = dict[str, PlainNode]


def network_of(plain: PlainNetwork) -> Network:
    return Network(
        Node(name, node["table"] if node["parents"] else node["table"][()], node["parents"])
        for name, node in plain.items()
    )


def posterior(plain: PlainNetwork, target: str, evidence: dict[str, str]) -> Answer:
    distribution = network_of(plain).query(target, evidence)
    return {state: float(distribution[state]) for state in plain[target]["states"]}


@dataclass(frozen=True, eq=False)
class QueryCase(Case):
    """A network, a target and the evidence."""

    network: PlainNetwork
    target: str
    evidence: dict[str, str]

    @property
    def arguments(self) -> dict[str, Any]:
        return deepcopy({"network": self.network, "target": self.target, "evidence": self.evidence})

    @cached_property
    def expected(self) -> Answer:
        return posterior(self.network, self.target, self.evidence)

    @property
    def complexity(self) -> tuple[int, int]:
        return len(self.network), len(self.evidence)

    def usual_errors(self, got: Answer) -> Iterator[UsualError]:
        if in_proportion(got, self.expected):
            yield PERCENTAGES if are_percentages(got, self.expected) else NOT_NORMALISED
        yield from dict.fromkeys(e for e, answer in self.known_wrong if agree(got, answer, answer))

    def wrong_answers(self) -> Iterator[tuple[UsualError, Answer]]:
        network, target, evidence = self.network, self.target, self.evidence

        def changed(nodes: PlainNetwork) -> Answer:
            return posterior(network | nodes, target, evidence)

        yield EVIDENCE_IGNORED, posterior(network, target, {})
        yield FORWARD_ONLY, changed({name: _uniform(network[name]) for name in evidence})
        yield UNWEIGHTED, _uniform(network[target])["table"][()]
        yield NO_PRIOR, changed({target: _uniform(network[target])})
        yield REVERSED, _reversed(self.expected)
        roots = [name for name, node in network.items() if not node["parents"]]
        for names, swap in product([roots, list(network)], [_reversed, _complement]):
            yield SWAPPED, changed({name: _with_rows(network[name], swap) for name in names})
        for name, state in evidence.items():
            yield ONE_OBSERVATION, posterior(network, target, {name: state})
        parents = (
            [network[name]["states"] for name in node["parents"]] for node in network.values()
        )
        if all(states == states[::-1] for states in parents):  # or else a key would be missing
            yield (
                PARENTS_REVERSED,
                changed({n: _with_parents_reversed(node) for n, node in network.items()}),
            )


def _uniform(node: PlainNode) -> PlainNode:
    row = dict.fromkeys(node["states"], 1 / len(node["states"]))
    return PlainNode(states=node["states"], parents=[], table={(): row})


def _with_rows(node: PlainNode, change: Callable[[Answer], dict[str, float]]) -> PlainNode:
    return node | {"table": {key: change(row) for key, row in node["table"].items()}}


def _with_parents_reversed(node: PlainNode) -> PlainNode:
    return node | {"parents": node["parents"][::-1]}


def _reversed(row: Answer) -> dict[str, float]:
    return dict(zip(row, list(row.values())[::-1], strict=True))


def _complement(row: Answer) -> dict[str, float]:
    return {state: (1 - p) / (len(row) - 1) for state, p in row.items()}


class QueryLevel(NamedTuple):
    """How a level's networks and queries are drawn."""

    name: str
    variables: range
    causes: range  # how many of the target's ancestors are observed
    others: range  # and how many other variables
    most_states: int = 2


LEVELS = (
    QueryLevel("No evidence", range(2, 5), range(1), range(1)),
    QueryLevel("From cause to effect", range(2, 5), range(1, 2), range(1)),
    QueryLevel("From effect to cause", range(2, 5), range(1), range(1, 2)),
    QueryLevel("Several observations", range(4, 7), range(2), range(2, 4)),
    QueryLevel("Larger networks, with three states", range(6, 9), range(2), range(1, 4), 3),
)


def create(options: AssignmentOptions) -> FunctionAssignment:
    rng = Random(f"query {options.seed}")
    levels = tuple(Level(level.name, cases_of(level, rng)) for level in LEVELS)
    return FunctionAssignment("query", "query", WANTED, options.seed, levels, TASK)


def cases_of(level: QueryLevel, rng: Random) -> tuple[Case, ...]:
    """Queries in ever larger networks."""
    counts = (len(level.variables) * at // CASES_IN_LEVEL for at in range(CASES_IN_LEVEL))
    return tuple(_case(level, level.variables[at], rng) for at in counts)


def _case(level: QueryLevel, variables: int, rng: Random) -> QueryCase:
    """A query whose answer is neither the prior, nor uniform, nor in a table of a root."""
    while True:
        plain = _network(variables, level.most_states, rng)
        network, target = network_of(plain), rng.choice(list(plain))
        causes = sorted(network.ancestors(target) - {target})
        others = sorted(plain.keys() - {target, *causes})
        wanted = rng.choice(level.causes), rng.choice(level.others)
        too_large = network.joint_parameter_count() >= MOST_WORLDS
        if wanted[0] > len(causes) or wanted[1] > len(others) or too_large:
            continue
        observed = sorted(rng.sample(causes, wanted[0]) + rng.sample(others, wanted[1]))
        case = QueryCase(plain, target, {n: rng.choice(plain[n]["states"]) for n in observed})
        prior, answer = posterior(plain, target, {}), case.expected
        change = max(abs(answer[state] - prior[state]) for state in answer)
        lopsided = max(answer.values()) - min(answer.values()) > LEAST_CHANGE
        if lopsided and (change > LEAST_CHANGE if observed else causes):
            return case


def _network(variables: int, most_states: int, rng: Random) -> PlainNetwork:
    """Each variable comes after its parents, and has probabilities in steps of 0.05."""
    network: PlainNetwork = {}
    for name in ascii_uppercase[:variables]:
        parents = rng.sample(list(network), min(len(network), rng.choice([0, 1, 1, 2, 2])))
        states = list(STATES[rng.randint(2, most_states)])
        keys = product(*(network[parent]["states"] for parent in parents))
        table = {key: random_row(states, rng) for key in keys}
        network[name] = PlainNode(states=states, parents=parents, table=table)
    return network


def random_row(states: list[str], rng: Random) -> dict[str, float]:
    cuts = [0, *sorted(rng.sample(range(1, 20), len(states) - 1)), 20]
    return {state: (b - a) / 20 for state, (a, b) in zip(states, pairwise(cuts), strict=True)}
