"""What a network's graph says: its factorisation, its independences, and another order's arrows."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import prod
from random import Random
from typing import NamedTuple

import numpy as np

from bayes import Network, Node
from bayes.documents import Tabular
from bayes.model.joint import families_in_order
from bayes.model.paths import GraphPath, PathFinder
from wumpus.classroom.exercises.exercise import Exercise, Part, Passage
from wumpus.classroom.exercises.scenarios import Attempt, Scenario, graph_figure, require
from wumpus.world.phrases import in_words

CLAIMS, MOST_PATHS = 4, 3
COUNTING_RULE = (
    "A table has a row for each combination of the parents' states. A row sums to 1, so it needs"
    " one number fewer than the variable has states."
)


def factorisation(attempt: Attempt) -> Exercise:
    """The joint as a product of tables, and the numbers that this saves."""
    scenario = _with_more_states(attempt.scenario(), attempt.rng)
    network = scenario.network
    count, in_full = network.parameter_count(), network.joint_parameter_count()
    require(count < in_full)
    sizes = {name: network.variables[name].size for name in network.order}
    product = f"P({', '.join(sizes)}) = {network.factorisation()}"
    parts = [
        Part("Write the joint distribution as a product, as the graph dictates.", product, marks=2),
        Part(
            "How many independent numbers do the network's tables need in all?", count, 0, marks=2
        ),
        Part("How many would the full joint distribution need, without the graph?", in_full, 0),
    ]
    solution: Passage = [
        f"(a) Each variable is conditioned on its parents: {product}",
        f"(b) {COUNTING_RULE}",
        _parameter_table(network),
        f"(c) The joint has an entry for each world, and they sum to 1:"
        f" {' × '.join(map(str, sizes.values()))} − 1 = {in_full}.",
    ]
    given = _graph_and_sizes(scenario)
    title = "Factorisation and parameters"
    return Exercise(title, given, parts, solution, scenario.data(), tuple(sizes), len(sizes))


def _with_more_states(scenario: Scenario, rng: Random) -> Scenario:
    """A story in which two or three variables have 3 to 5 states. Its tables are never shown."""
    if not scenario.degrees:
        return scenario
    old = scenario.network
    require(len(scenario.degrees) >= 2)
    chosen = rng.sample(list(scenario.degrees), min(len(scenario.degrees), rng.randint(2, 3)))
    graded = {name: rng.randint(3, 5) for name in chosen}
    numbers = np.random.default_rng(rng.getrandbits(32))  # so that every arrow is a dependence
    nodes = []
    for name in old.order:
        shape = [graded.get(member, 2) for member in old.factors[name].names]
        states = [f"grade{at + 1}" for at in range(shape[-1])] if name in graded else [True, False]
        table = numbers.dirichlet(np.full(shape[-1], 4), shape[:-1])
        nodes.append(Node.from_array(name, states, old.parents[name], table))
    meanings = {
        name: scenario.degrees[name] if name in graded else f"whether {meaning}"
        for name, meaning in scenario.meanings.items()
    }
    return scenario._replace(network=Network(nodes, old.name), meanings=meanings)


def _graph_and_sizes(scenario: Scenario) -> Passage:
    """The story and its graph, beside each variable's number of states."""
    network, meanings = scenario.network, scenario.meanings
    header = ["variable", "states", "meaning"][: 3 if meanings else 2]
    rows = [
        [name, str(network.variables[name].size), meanings.get(name, "")][: len(header)]
        for name in network.order
    ]
    legend = Tabular("The variables", header, rows, labels=1)
    return [scenario.setting, graph_figure(network), legend]


def _parameter_table(network: Network) -> Tabular:
    rows = []
    for name in network.order:
        *parents, child = (cpt := network.factors[name]).variables
        sizes = [parent.size for parent in parents]
        count = " × ".join(map(str, sizes)) + f" = {prod(sizes)}" if sizes[1:] else prod(sizes)
        names = ", ".join(network.parents[name]) or "none"
        rows.append([name, names, str(count), str(child.size - 1), str(cpt.parameter_count())])
    total = " + ".join(row[-1] for row in rows) + f" = {network.parameter_count()}"
    header = ["variable", "parents", "rows", "numbers in a row", "numbers"]
    return Tabular("Independent numbers", header, rows, [f"In all: {total}"], labels=1)


class IndependenceClaim(NamedTuple):
    """Two variables, the observed ones, and every path between the two."""

    x: str
    y: str
    given: tuple[str, ...]
    paths: list[GraphPath]
    holds: bool

    def explanation(self, label: str) -> Iterator[str]:
        """The verdict, and then each path that it rests on."""
        if self.holds:
            yield f"{label} Yes: every path is blocked."
        else:
            yield f"{label} No: one active path is enough."
        for path in self.paths if self.holds else self.paths[:1]:
            deciding = [junction for junction in path.junctions if junction.blocks][
                :1
            ] or path.junctions
            yield f"Path {path}: {' '.join(junction.reason for junction in deciding)}"


def d_separation(attempt: Attempt) -> Exercise:
    """Four claims of independence, of which some hold, and some turn on a common effect."""
    scenario, rng = attempt.scenario(), attempt.rng
    network = scenario.network
    apart = [(x, y) for x, y in combinations(network.order, 2) if x not in network.parents[y]]
    require(len(apart) >= 2)
    pairs = (rng.sample(apart, len(apart)) * 2)[:CLAIMS]
    claims = [_claim(network, *pair, rng) for pair in pairs]
    require(len({claim[:3] for claim in claims}) == CLAIMS)
    require(len({claim.holds for claim in claims}) == 2)
    require(sum(not claim.given for claim in claims) <= 1)
    junctions = [junction for claim in claims for junction in claim.paths[0].junctions]
    if any(len(parents) > 1 for parents in network.parents.values()):
        require(any(junction.kind == "collider" and not junction.blocks for junction in junctions))
    parts, solution = [], list[str]()
    for letter, claim in zip("abcd", claims, strict=True):
        given = f"given {in_words(claim.given)}" if claim.given else "when nothing is observed"
        prompt = f"Are {claim.x} and {claim.y} d-separated {given}?"
        parts.append(Part(prompt, "yes" if claim.holds else "no", choices=("yes", "no")))
        solution += claim.explanation(f"({letter})")
    data = scenario.data() | {"claims": [[c.x, c.y, list(c.given)] for c in claims]}
    shape = network.order, frozenset(claim[:3] for claim in claims)
    work = sum(len(path.junctions) for claim in claims for path in claim.paths)
    return Exercise("D-separation", scenario.with_graph(), parts, solution, data, shape, work)


def _claim(network: Network, x: str, y: str, rng: Random) -> IndependenceClaim:
    """Where it can, a coin decides whether the claim holds, so that guessing gains nothing."""
    others = [name for name in network.order if name not in (x, y)]
    choices = [given for count in range(3) for given in combinations(others, count)]
    holds = rng.random() < 0.5
    rng.shuffle(choices)
    given = next((g for g in choices if network.d_separated(x, y, g) == holds), choices[0])
    paths, are_all = PathFinder(network, given).between(x, y)
    require(are_all and len(paths) <= MOST_PATHS)
    return IndependenceClaim(x, y, given, paths, network.d_separated(x, y, given))


def reordering(attempt: Attempt) -> Exercise:
    """The network that the chain rule builds in another order: larger, but not complete."""
    scenario = _with_more_states(attempt.scenario(), attempt.rng)
    old, size = scenario.network, attempt.size
    order = attempt.rng.sample(old.order, size)
    parents = {family[-1]: tuple(family[:-1]) for family in families_in_order(old, order)}
    arrows = sum(map(len, parents.values()))
    require(sum(map(len, old.parents.values())) < arrows < max(size * (size - 1) // 2, 4))
    new = old.reordered(order)
    require(dict(new.parents) == parents)  # no arrow is lost to numbers that are not shown
    task = (
        "Build a network for the same joint distribution by adding the variables in the order"
        f" {', '.join(order)}. Give each the fewest parents that the graph above allows."
    )
    listed = "; ".join(f"{name}: {', '.join(names) or 'none'}" for name, names in parents.items())
    parts = [
        Part("Give the parents of each variable, and draw the new network.", listed, marks=4),
        Part("How many arrows does the new network have?", arrows, 0),
        Part("How many independent numbers do its tables need?", new.parameter_count(), 0, marks=2),
    ]
    solution: Passage = [
        "(a) An earlier variable is a parent unless the other earlier ones d-separate it from the"
        " new variable in the original graph.",
        Tabular(
            "Choosing parents", ["new", "earlier", "parent?", "why"], [*_parent_tests(old, order)]
        ),
        graph_figure(new),
        f"(b) There are {arrows} arrows, against {sum(map(len, old.parents.values()))} before.",
        f"(c) {COUNTING_RULE} The original network needs {old.parameter_count()}.",
        _parameter_table(new),
    ]
    given, data = [*_graph_and_sizes(scenario), task], scenario.data() | {"order": order}
    return Exercise("Reordering", given, parts, solution, data, tuple(order), arrows)


def _parent_tests(network: Network, order: Sequence[str]) -> Iterator[list[str]]:
    """A row for each variable and each earlier one: whether that is its parent, and why."""
    for at, name in enumerate(order):
        for earlier in order[:at]:
            given = [other for other in order[:at] if other != earlier]
            path = PathFinder(network, given).between(earlier, name)[0][0]
            condition = f" given {in_words(given)}" if given else ""
            if not path.junctions:
                why = "an arrow joins them"
            else:
                why = f"{path} is active" if path.is_active else f"d-separated{condition}"
            yield [name, earlier, "yes" if path.is_active else "no", why]
