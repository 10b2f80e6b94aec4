"""The types and functions that users call. Each hands over to the module that does the work.

Sampling, learning, drawing and file formats are imported when first used, to keep start-up short.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from math import prod
from os import PathLike
from typing import TYPE_CHECKING, Any, Self, Unpack

import numpy as np

from bayes import hooks
from bayes.arguments import Names, OnProgress, ScoreName, Seed, names_in
from bayes.inference.junction_tree import JunctionTreeEngine
from bayes.learning.report import FitReport
from bayes.model import Evidence, Factor, FieldData, NetworkData, Node, State, Variable
from bayes.model.factor import checked_shape, pointwise_product
from bayes.model.interventions import intervened_nodes
from bayes.model.joint import JointTable, checked_order, families_in_order, minimal_node
from bayes.model.metadata import NO_METADATA, Metadata, annotated
from bayes.model.network_data import nodes_with
from bayes.model.propositions import Event, Proposition, as_event
from bayes.model.structure_notes import notes_on, undirected_arrows, with_arrows
from bayes.queries import Queryable

if TYPE_CHECKING:
    from bayes.analysis import Impact, Information, Sensitivity
    from bayes.causal.effects import Effect
    from bayes.data.dataset import Cases, Reading
    from bayes.learning.fitting import FitKeywords, Hidden, OnUnknown
    from bayes.learning.goodness_of_fit import Score
    from bayes.learning.structure.equivalence import EquivalenceClass
    from bayes.learning.structures import Structure
    from bayes.sampling import Samples


class Network(NetworkData, Queryable):
    """A Bayesian network: checked when it is made, and never changed.

    Args:
        nodes: A `Node` for each variable, in any order.
        name: What messages and files call the network.
        metadata: Labels, descriptions and positions; `annotate` is the easy way to set them.

    >>> net = Network([Node("Rain", 0.2), Node("Late", {True: 0.6, False: 0.1}, parents=["Rain"])])
    >>> net.query("Rain", evidence={"Late": True})
    P(Rain | Late=True)
      True   0.6
      False  0.4
    """

    def __init__(
        self, nodes: Iterable[Node], name: str = "network", metadata: Metadata = NO_METADATA
    ) -> None:
        super().__init__(nodes, name, metadata)
        self._engine = JunctionTreeEngine(self)

    def replace(self, *nodes: Node) -> Network:
        """A new network, in which each of these nodes replaces the node of its name.

        >>> net = Network([Node("Rain", 0.2)])
        >>> net.replace(net.nodes["Rain"].with_probability(True, 0.5)).query("Rain")[True]
        0.5
        """
        return Network(nodes_with(self, nodes), self.name, self.metadata)

    def do(self, settings: Evidence, *, assume_causal: bool = False) -> Network:
        """The network after an intervention: each variable is set, and loses its parents.

        Args:
            settings: Each variable's state or, to set it at random, its states' probabilities.
            assume_causal: Take a learnt network at its word. Otherwise `NotIdentifiable` is raised
                if the result depends on an arbitrary direction, a hidden variable, or table rows
                that had no case.

        >>> net = Network([Node("Rain", 0.2), Node("Wet", {True: 1, False: 0}, parents=["Rain"])])
        >>> net.do({"Wet": True}).query("Rain")[True]
        0.2
        """
        from bayes.causal.effects import check_effect

        nodes = intervened_nodes(self, settings)
        if not assume_causal:
            check_effect(self, settings)
        return self.replace(*nodes)

    def effect(self, target: Names, settings: Evidence, *, assume_causal: bool = False) -> Effect:
        """P(target | do(settings)), with the argument by which the cases give it.

        One target's effect may be identifiable where the whole network's is not. The other
        arguments are as in `do`.

        >>> from bayes.examples import sprinkler
        >>> sprinkler().effect("WetGrass", {"Sprinkler": True})
        P(WetGrass | do(Sprinkler=True))
          True   0.945
          False  0.055
        Back-door argument: adjust for Cloudy.
        """
        from bayes.causal.effects import effect

        return effect(self, self.variables.targets(target), settings, assume_causal)

    def adjustment_sets(
        self, cause: Names, target: Names, *, assume_causal: bool = False
    ) -> Sequence[frozenset[str]]:
        """The minimal sets of observed variables that block every back-door path, smallest first.

        An empty list says that no set does, and an empty set that nothing need be adjusted for.

        >>> from bayes.examples import sprinkler
        >>> sprinkler().adjustment_sets("Sprinkler", "WetGrass")
        [{'Cloudy'}, {'Rain'}]
        """
        from bayes.causal.adjustment import adjustment_sets
        from bayes.causal.identification import check_directions

        causes, targets = set(names_in(cause)), set(names_in(target))
        self.variables.targets([*names_in(cause), *names_in(target)])  # each is known, and once
        if not assume_causal:
            check_directions(self, causes, targets)
        return adjustment_sets(self, causes, targets)

    def counterfactual(
        self,
        target: Names,
        settings: Evidence,
        evidence: Evidence | None = None,
        *,
        assume_causal: bool = False,
    ) -> Effect:
        """What the target would have been under the settings, in a case with this evidence.

        The nodes between the settings and the evidence must be deterministic, since a table does
        not say how one case would have turned out otherwise. If not, `NotIdentifiable` is raised.

        >>> wet = Node.deterministic("Wet", lambda rain, hose: rain or hose, ["Rain", "Hose"])
        >>> net = Network([Node("Rain", 0.2), Node("Hose", 0.5), wet])
        >>> round(net.counterfactual("Wet", {"Hose": False}, {"Wet": True})[True], 4)
        0.3333
        """
        from bayes.causal.effects import counterfactual

        targets = self.variables.targets(target)
        return counterfactual(self, targets, settings, evidence or {}, assume_causal)

    def annotate(self, name: str | None = None, /, **fields: Any) -> Self:
        """A new network with some metadata set, for the named node or else for the whole network.

        Both have a `label`, a `description` and `properties`. A node also has a `position`,
        `state_labels` and `state_descriptions`. New `properties` replace the old ones, except for
        the notes on what learning left open, which `do` needs.

        >>> net = Network([Node("Rain", 0.2)]).annotate("Rain", position=(80, 40))
        >>> net.metadata.node("Rain").position
        (80, 40)
        """
        variable = None if name is None else self.variables[name]
        if variable and isinstance(properties := fields.get("properties"), Mapping):
            fields["properties"] = {**notes_on(self, variable.name), **properties}
        network = object.__new__(type(self))  # it shares the tables, and the engine's plans
        vars(network).update(vars(self), metadata=annotated(self.metadata, variable, fields))
        vars(network).pop("nodes", None)  # they carry notes from the metadata
        return network

    def probability(self, proposition: Proposition, given: Proposition | None = None) -> float:
        """P(proposition | given), as a number.

        Each is a mapping from names to states, or events combined with `&`, `|` and `~`.

        >>> from bayes import event, examples
        >>> round(examples.dentist().probability(event("Cavity") | event("Toothache")), 6)
        0.28
        """
        observed = None if isinstance(given, Event) else given
        events = [as_event(proposition), *([given] if isinstance(given, Event) else [])]
        names = list(dict.fromkeys(name for event in events for name in event.names))
        posterior = self.query(names or self.order[:1], observed)
        return Joint._of(posterior.variables, posterior.table).probability(*events)

    def information(self, target: str, evidence: Evidence | None = None) -> Information:
        """What to observe next: each variable's mutual information with the target, in bits.

        The answer maps names to bits, the most informative first.

        >>> from bayes.examples import burglary
        >>> list(burglary().information("Burglary", {"JohnCalls": True}))
        ['Alarm', 'MaryCalls', 'Earthquake']
        """
        from bayes.analysis import information

        return information(self._engine, self.variables[target], evidence)

    def impact(self, target: str, evidence: Evidence | None = None) -> Impact:
        """How far each finding moves the target's posterior, and which findings conflict.

        The answer maps the observed names to their effects, the strongest first.

        >>> from bayes.examples import burglary
        >>> calls = burglary().impact("Burglary", {"JohnCalls": True, "MaryCalls": True})
        >>> round(calls["MaryCalls"].change, 3), calls.conflicts
        (0.268, [])
        """
        from bayes.analysis import impact

        return impact(self._engine, self.variables[target], evidence)

    def sensitivity(
        self, event: Mapping[str, State] | str, evidence: Evidence | None = None
    ) -> Sensitivity:
        """How P(event | evidence) depends on each probability in the tables, the strongest first.

        Args:
            event: States by name, as in {"Burglary": True}; or a name, for its likeliest state.
            evidence: As for `query`.

        >>> from bayes.examples import burglary
        >>> first = burglary().sensitivity({"Burglary": True}, {"Alarm": True})[0]
        >>> first.node, first.state, first.value, round(first.derivative)
        ('Burglary', True, 0.001, 234)
        """
        from bayes.analysis import sensitivity

        return sensitivity(self, self._engine, event, evidence)

    def joint(self) -> Joint:
        """The full joint distribution: P(x₁, …, xₙ) = Π P(xᵢ | parents(Xᵢ))."""
        variables = list(self.variables.values())
        checked_shape(variables, f"the full joint of {self.name!r}")
        return Joint._of(variables, pointwise_product(self.factors.values()).aligned(variables))

    def sample(self, n: int, seed: Seed = None) -> Samples:
        """Independent samples of every variable, by direct sampling, as a table of columns.

        Args:
            n: How many samples.
            seed: Makes them repeatable: a whole number, or a numpy generator.

        >>> list(Network([Node("Sure", 1.0)]).sample(3, seed=1)["Sure"])
        [True, True, True]
        """
        from bayes.sampling import sample

        return sample(self, n, seed=seed)

    def weighted_samples(self, evidence: Evidence, n: int, seed: Seed = None) -> Samples:
        """Samples that agree with the evidence, each with its likelihood weight.

        Args:
            evidence: The observed states, which every sample takes.
            n: How many samples.
            seed: Makes them repeatable: a whole number, or a numpy generator.
        """
        from bayes.sampling import weighted_samples

        return weighted_samples(self, evidence, n, seed=seed)

    def fit(self, data: Cases, **options: Unpack[FitKeywords]) -> FittedNetwork:
        """A network with these arrows and tables learnt from cases; `bayes.fit` has the options."""
        return fit(self, data, **options)

    def score(
        self, data: Cases, *, unknown: OnUnknown = "raise", **reading: Unpack[Reading]
    ) -> Score:
        """How well the network predicts some cases: their log-likelihood, BIC and AIC.

        Args:
            data: A table of cases, best of ones that the network was not learnt from.
            unknown: With "skip", a cell that is none of its variable's states counts as empty.
            reading: How the cases are read, as in `Dataset`: `weights`, `missing` and so on.
        """
        from bayes.data.dataset import Dataset
        from bayes.learning.goodness_of_fit import score

        return score(self, self._engine, Dataset(data, self.variables, **reading), unknown)

    def arrow_contributions(
        self, data: Cases, *, score: ScoreName = "bic", **reading: Unpack[Reading]
    ) -> dict[tuple[str, str], float]:
        """For each (parent, child), how much the score would fall without that arrow.

        The greatest comes first, and a negative one says that the graph is better without it.
        Each is counted on the cases that observe the child and all its parents; if there are none,
        the arrow is left out.

        Args:
            data: A table of cases.
            score: "bic", "aic" or "bdeu".
            reading: How the cases are read, as in `Dataset`.
        """
        from bayes.data.dataset import Dataset
        from bayes.learning.structure.judging import arrow_contributions

        return arrow_contributions(self, Dataset(data, self.variables, **reading), score)

    def equivalence_class(self) -> EquivalenceClass:
        """The arrows that every graph with the same independences has, and the other edges."""
        from bayes.learning.structure.equivalence import equivalence_class

        return equivalence_class(self.parents)

    def parameter_count(self) -> int:
        """How many free parameters the tables hold; a noisy node has a row for each cause."""
        return sum(cpt.parameter_count() for cpt in self.factors.values())

    def joint_parameter_count(self) -> int:
        """How many free parameters a full joint distribution over the same variables holds."""
        return prod(variable.size for variable in self.variables.values()) - 1

    def factorisation(self) -> str:
        """The joint distribution as a product, as in P(A) P(B | A)."""
        parents = {name: ", ".join(self.parents[name]) for name in self.order}
        return " ".join(f"P({n} | {given})" if given else f"P({n})" for n, given in parents.items())

    def reordered(self, order: Sequence[str]) -> Network:
        """The same joint distribution, rebuilt by the chain rule in another order.

        Each variable gets as few of the earlier ones for parents as it can.

        >>> from bayes.examples import burglary
        >>> order = ["MaryCalls", "JohnCalls", "Alarm", "Burglary", "Earthquake"]
        >>> burglary().parameter_count(), burglary().reordered(order).parameter_count()
        (10, 13)
        """
        families = list(families_in_order(self, order))  # refuses a vast table before any work
        nodes = [minimal_node(self.query(family)) for family in families]
        network = Network(nodes, self.name, self.metadata)
        if undirected_arrows(self):  # the cases chose none of the new directions
            network.metadata = with_arrows(network, set(network.arrows))
        return network

    def explore(self, evidence: Evidence | None = None) -> Any:
        """The explorer, as a notebook widget. Its `network` and `evidence` follow what is done."""
        return hooks.explore(self, evidence)

    def to_dot(self) -> str:
        """The graph in Graphviz's language."""
        from bayes.drawing import to_dot

        return to_dot(self)

    def to_svg(self, evidence: Evidence | None = None, *, tables: bool = False) -> str:
        """A picture of the graph, as SVG text.

        Args:
            evidence: If given, even as {}, each node shows its posterior as bars.
            tables: Whether each node shows its conditional probability table.
        """
        from bayes.drawing import to_svg

        return to_svg(self, evidence, tables=tables)

    _repr_svg_ = to_svg

    def __repr__(self) -> str:
        counts = f"{len(self.variables):,} variables, {len(self.arrows):,} arrows"
        return f"<Network {self.name!r}: {counts}>"


class FittedNetwork(Network, FitReport):
    """A network learnt from cases, with a report of the fit."""


class MarkovField(FieldData, Queryable):
    """A distribution in proportion to a product of factors, whose rows need not sum to 1.

    >>> a, b = Variable("A"), Variable("B")
    >>> agree = MarkovField([a, b], [Factor([a, b], [[3, 1], [1, 3]])])
    >>> agree.query("A", evidence={"B": True})[True]
    0.75
    """

    def __init__(
        self, variables: Iterable[Variable], factors: Iterable[Factor], name: str = "field"
    ) -> None:
        super().__init__(variables, factors, name)
        self._engine = JunctionTreeEngine(self)

    def log_partition(self, evidence: Evidence | None = None) -> float:
        """ln of the sum of the factors' product, over all states that agree with the evidence."""
        return self._engine.log_total(evidence)

    def __repr__(self) -> str:
        counts = f"{len(self.variables):,} variables, {len(self.factors):,} factors"
        return f"<MarkovField {self.name!r}: {counts}>"


class Joint(JointTable):
    """A joint distribution, from the probability of each tuple of states; one left out has 0.

    >>> coins = Joint(["A", "B"], {("H", "H"): 0.5, ("H", "T"): 0.25, ("T", "T"): 0.25})
    >>> coins.probability({"A": "H"}, given={"B": "T"})
    0.5
    """

    __slots__ = ()

    def to_network(self, order: Sequence[str] | None = None, name: str = "network") -> Network:
        """A network with this joint, by the chain rule in some order, with minimal parents."""
        variables = self._by_name()
        names = checked_order(variables, list(variables) if order is None else order)
        nodes = [minimal_node(self.marginal(names[: at + 1])) for at in range(len(names))]
        return Network(nodes, name=name)


def equally_likely(**outcomes: Iterable[State]) -> Joint:
    """The joint in which every combination of the variables' outcomes is as likely as any other.

    >>> equally_likely(Coin="HT", Die=range(1, 7))["H", 6] == 1 / 12
    True
    """
    variables = [Variable(n, list(s) if isinstance(s, str) else s) for n, s in outcomes.items()]
    shape = checked_shape(variables, "the joint")
    return Joint._of(variables, np.full(shape, 1 / prod(shape)))


def load_structure(path: str | PathLike[str]) -> Network:
    """The network in a file, to be fitted: a missing table or a row of placeholders is uniform."""
    from bayes.formats import read_structure

    return Network._from_data(read_structure(path))


def fit(
    structure: Structure,
    data: Cases,
    *,
    smoothing: float | None = None,
    confidence: float = 0.0,
    hidden: Hidden = (),
    unknown: OnUnknown = "raise",
    restarts: int | None = None,
    max_iterations: int = 500,
    seed: Seed = 0,
    progress: OnProgress | None = None,
    **reading: Unpack[Reading],
) -> FittedNetwork:
    """The maximum-likelihood network of this structure, by EM if some cells are empty.

    Args:
        structure: A network or its file; arrows, as in "A->B, A->C" or as (parent, child) pairs;
            each variable's parents; or a table with the columns from and to.
        data: A table of cases: a file's path, a data frame, or columns by name.
        smoothing: A pseudo-count for each entry of each table; 1 is Laplace's rule. By default, a
            network that was learnt with smoothing keeps it, and any other structure has none.
        confidence: A pseudo-count for each row, shared as the given network's probabilities are.
        hidden: The variables that have no column. Without a network, map each to its states.
        unknown: With "skip", a cell that is none of its variable's states counts as empty.
        restarts: From how many random starts EM learns a hidden variable; by default, 32.
        max_iterations: The most rounds of EM.
        seed: For those starts.
        progress: Is called with (rounds done, most rounds).
        reading: How the cases are read, as in `Dataset`: `states`, `bins`, `weights` and so on.

    >>> cases = {"Flu": [True, True, False, False], "Fever": [True, True, True, False]}
    >>> fit({"Fever": ["Flu"]}, cases).query("Fever", {"Flu": False})[True]
    0.5
    """
    from bayes.data.dataset import Dataset
    from bayes.learning.fitting import FitOptions, fit_parameters

    options = FitOptions(
        smoothing, confidence, hidden, restarts, max_iterations, seed, progress, unknown
    )
    network, report = fit_parameters(structure, partial(Dataset, data, **reading), options)
    fitted = FittedNetwork._from_data(network)
    vars(fitted).update(vars(report))
    return fitted
