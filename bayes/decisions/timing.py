"""The order in which the decisions are made, and what is known by each of them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain
from typing import TypeAlias

from bayes.errors import InvalidQuery, listing
from bayes.model.dag import Dag, reachable
from bayes.model.decision_network_data import DecisionNetworkData

DecisionOrder: TypeAlias = tuple[str, ...]

InformationOrder: TypeAlias = dict[str, list[str]]
"""Each decision in turn, with the chance variables that are first observed just before it."""


def earlier_decisions(diagram: DecisionNetworkData) -> dict[str, frozenset[str]]:
    """For each decision, those from which arrows lead to it."""
    upstream: dict[str, frozenset[str]] = {}
    for name in diagram.order:
        inherited = frozenset[str]().union(*[upstream[p] for p in diagram.parents[name]])
        upstream[name] = inherited | {name} if diagram.kind(name) == "decision" else inherited
    return {name: upstream[name] - {name} for name in diagram.decisions}


def _form_a_chain(diagram: DecisionNetworkData) -> bool:
    """Whether arrows lead from each decision to the next."""
    latest: dict[str, int] = {}  # the number of the last decision upstream of each node
    made = 0
    for name in diagram.order:
        latest[name] = max(map(latest.__getitem__, diagram.parents[name]), default=0)
        if diagram.kind(name) == "decision":
            if latest[name] < made:
                return False
            latest[name] = made = made + 1
    return True


def possible_orders(diagram: DecisionNetworkData) -> Iterator[DecisionOrder]:
    """The orders that the arrows allow, except those that only swap simultaneous decisions."""
    decisions = diagram.decisions
    if _form_a_chain(diagram):
        yield decisions
        return
    earlier = earlier_decisions(diagram)
    beginnings: list[DecisionOrder] = [()]
    while beginnings:
        made = set(order := beginnings.pop())
        if not (left := [name for name in decisions if name not in made]):
            yield order
            continue
        ready = [name for name in left if earlier[name] <= made]
        known = made.union(*[diagram.parents[name] for name in made])
        observations = {frozenset(diagram.parents[name]) - known for name in ready}
        if len(observations) == 1 and all(n in ready or earlier[n].issuperset(ready) for n in left):
            beginnings.append((*order, *ready))
        else:
            beginnings += [(*order, name) for name in reversed(ready)]


def unordered_decisions(diagram: DecisionNetworkData) -> list[str]:
    """The decisions that the arrows put neither before nor after some other one."""
    earlier = earlier_decisions(diagram)
    return [
        name
        for name in earlier
        if any(n != name and n not in earlier[name] and name not in earlier[n] for n in earlier)
    ]


def checked_order(diagram: DecisionNetworkData, order: Sequence[str]) -> DecisionOrder:
    """An order that a user gave, if it has every decision once and goes against no arrow."""
    if len(order) != len(diagram.decisions) or set(order) != set(diagram.decisions):
        names = listing([repr(name) for name in diagram.decisions])
        raise InvalidQuery(f"the order must name each decision once: {names}")
    earlier = earlier_decisions(diagram)
    for at, name in enumerate(order):
        for other in sorted(earlier[name].difference(order[:at])):
            raise InvalidQuery(f"the arrows put the decision {other!r} before {name!r}")
    return tuple(order)


def timeline(
    diagram: DecisionNetworkData,
    order: DecisionOrder,
    known: Collection[str],
    extra: Mapping[str, Sequence[str]],
) -> InformationOrder:
    """No forgetting: what a decision's parents, or `extra`, reveal is known ever after."""
    seen, steps = {*known, *order}, {}
    for decision in order:
        revealed = dict.fromkeys([*diagram.parents[decision], *extra.get(decision, ())])
        steps[decision] = [name for name in revealed if name not in seen]
        seen.update(revealed)
    return steps


def requisite_only(
    diagram: DecisionNetworkData,
    steps: InformationOrder,
    given: Collection[str],
    soft: Collection[str],
) -> InformationOrder:
    """The timeline with each observation put off until the first decision that it can affect.

    From the last decision back: an observation is requisite unless the others d-separate it from
    the utilities that the decision influences. `given` is known from the start.
    """
    parents = {**diagram.parents, **dict.fromkeys(diagram.decisions, ())}
    sensors = {f"{name}\0": (name,) for name in soft}  # soft evidence is an observed child
    past = {name for decision, observations in steps.items() for name in (decision, *observations)}
    needed_by: dict[str, str] = {}
    for decision in reversed(steps):
        if decision not in given:
            graph = Dag(parents | sensors, diagram.name)
            influenced = graph.descendants(decision).intersection(diagram.utilities)
            reached = reachable(graph, influenced, past.union(given, sensors))
            parents[decision] = tuple((reached & past) - {decision})
            needed_by |= dict.fromkeys(parents[decision], decision)
        past -= {decision, *steps[decision]}
    reduced: InformationOrder = {decision: [] for decision in steps}
    for name in chain.from_iterable(steps.values()):
        if name in needed_by:
            reduced[needed_by[name]].append(name)
    return reduced
