"""Reading a student's network in a story's terms: which node is which, and which state.

A name counts wherever it can be recognised. Where it cannot, as with GeNIe's Node1 and State0,
every pairing is tried, and the one that fits the story best is taken.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property, partial
from itertools import islice, permutations, product
from pathlib import Path

import numpy as np

from bayes import BayesError, Network
from bayes.formats import read_model
from bayes.formats.builder import Effects, NetworkBuilder
from bayes.model import NetworkData, Table
from bayes.model.dag import Arrow, Dag
from bayes.model.factor import ROW_TOLERANCE
from bayes.model.variable import TRUTH_PAIRS
from wumpus.runner.failures import AgentFailed, Failure

YES, NO = zip(*TRUTH_PAIRS[:-1], ("present", "absent"), ("on", "off"), strict=True)
LEAST_LIKENESS = 0.8  # of a misspelt name
MOST_PAIRINGS = 1000  # of unrecognised nodes; six of them have 720
MOST_TIES = 6  # pairings that fit the graph equally well, and are told apart by the tables
MOST_NODES = 20

TableFaults = dict[str, str]  # a sentence for each node that has a row which is no distribution


class LenientBuilder(NetworkBuilder):
    """Takes a missing table, or a row that is no distribution, as uniform: no row of the story is.

    One mistyped number then costs its row, and not the whole file.
    """

    def __init__(self, faults: TableFaults, name: str) -> None:
        super().__init__(name, to_fit=True)
        self._faults = faults

    def define(
        self, name: str, parents: Sequence[str], table: Table | Effects | None, line: int
    ) -> None:
        if isinstance(table, np.ndarray) and name not in self.kinds:
            sums = table.sum(axis=-1)
            whole = 100 if np.allclose(sums, 100, rtol=ROW_TOLERANCE) else 1  # percentages
            sound = np.isclose(sums, whole, rtol=ROW_TOLERANCE) & (table >= 0).all(axis=-1)
            if not sound.all():
                row = ", ".join(f"{p:g}" for p in table[~sound][0])
                self._faults[self.variables[name].name] = (
                    f"A row must hold probabilities that sum to 1, but one holds {row}."
                )
            table = np.where(sound[..., None], table / whole, 1 / table.shape[-1])
        super().define(name, parents, table, line)


def load_leniently(path: Path) -> tuple[Network, TableFaults]:
    """A student's network, and the faults in its tables; `AgentFailed` if there is no network."""
    faults = TableFaults()
    try:
        model = read_model(path, partial(LenientBuilder, faults))
    except BayesError as error:  # without the lecturer's folders
        cause = str(error).replace(str(path), path.name)
    else:
        if type(model) is not NetworkData:
            cause = "it is no plain Bayesian network: use chance nodes alone"
        elif len(model.variables) > MOST_NODES:
            cause = f"it has more than {MOST_NODES} nodes"
        else:
            network = Network(model.nodes.values())
            network.metadata = model.metadata
            return network, faults
    raise AgentFailed(Failure("unreadable", cause, at_load=True))


@dataclass(frozen=True, eq=False)
class Interpretation:
    """A student's network, with the story's name for each of its nodes and states."""

    story: Network
    network: Network
    names: Mapping[str, str]  # the student's name for each of the story's variables that is there
    states: Mapping[str, Sequence[int]]  # where its states are, if there are as many
    guessed: Sequence[str] = ()  # the variables whose name or states were not recognised

    @property
    def extra(self) -> list[str]:
        """The nodes that stand for nothing in the story."""
        return [name for name in self.network.order if name not in self.names.values()]

    @cached_property
    def graph(self) -> Dag:
        """The student's graph under the story's names. An extra node keeps its place."""
        known = {theirs: ours for ours, theirs in self.names.items()}
        name = {theirs: known.get(theirs, f"extra {theirs}") for theirs in self.network.order}
        parents = self.network.parents
        return Dag({name[n]: tuple(map(name.__getitem__, parents[n])) for n in name}, "the network")

    @cached_property
    def arrows(self) -> list[Arrow]:
        """The arrows between the story's variables. A path through extra nodes counts as one."""
        causes: dict[str, list[str]] = {}
        for name in self.graph.order:
            found = ([p] if p in self.names else causes[p] for p in self.graph.parents[name])
            causes[name] = list(dict.fromkeys(cause for each in found for cause in each))
        return [(cause, name) for name in self.names for cause in causes[name]]

    @property
    def guesses(self) -> str:
        """What each unrecognised name was taken for."""
        taken = []
        for name in self.guessed:
            variable = self.network.variables[self.names[name]]
            pairs = zip(self.states.get(name, ()), self.story.variables[name].states, strict=False)
            states = ", ".join(f"{variable.states[at]} = {state}" for at, state in pairs)
            taken.append(f"{variable.name} = {name} ({states})")
        return "; ".join(taken)

    def conditional(self, name: str) -> Table | None:
        """The student's P(name | its causes in the story); NaN where those are impossible."""
        family = self.story.factors[name].names
        if not self.states.keys() >= set(family):
            return None
        table = _conditional(self.network, [self.names[member] for member in family])
        return table[np.ix_(*(self.states[member] for member in family))]


def _conditional(network: Network, family: Sequence[str]) -> Table:
    """A node's own table if it has these parents: that holds even for impossible rows."""
    if set((cpt := network.factors[family[-1]]).names) == set(family):
        return cpt.aligned([network.variables[name] for name in family])
    joint = network.query(list(family)).table
    with np.errstate(invalid="ignore"):
        return np.asarray(joint / joint.sum(axis=-1, keepdims=True))


def read_as(story: Network, network: Network) -> Interpretation:
    """The reading that agrees with the names, and otherwise fits the story best."""
    spellings = {n: [n, network.metadata.node(n).label] for n in network.order}
    named = _recognised({name: [name] for name in story.order}, spellings)
    ours = [name for name in story.order if name not in named]
    theirs = [name for name in network.order if name not in named.values()]
    # Pad with None, for a variable that has no node.
    pairings = permutations([*theirs, *[None] * (len(ours) - len(theirs))], len(ours))
    readings = (
        Interpretation(
            story, network, named | {a: b for a, b in zip(ours, each, strict=True) if b}, {}
        )
        for each in dict.fromkeys(islice(pairings, MOST_PAIRINGS))
    )
    fits = {reading: _graph_fit(reading) for reading in readings}
    top = max(fits.values())
    best = (reading for reading, fit in fits.items() if fit == top)
    return max((_with_states(reading, ours) for reading in islice(best, MOST_TIES)), key=_table_fit)


def _graph_fit(reading: Interpretation) -> tuple[int, int]:
    """How many variables have the right number of states, and then how many arrows are right."""
    story, variables = reading.story, reading.network.variables
    sizes = sum(story.variables[a].size == variables[b].size for a, b in reading.names.items())
    return sizes, sum(2 * (a in story.arrows) + (a[::-1] in story.arrows) for a in reading.arrows)


def _with_states(reading: Interpretation, unnamed: Sequence[str]) -> Interpretation:
    """The same reading, with the best order for each variable's states."""
    story, network, names = reading.story, reading.network, reading.names
    orders = {name: found for name in names if (found := list(_state_orders(reading, name)))}
    guessed = [name for name in names if name in unnamed or len(orders.get(name, ())) > 1]
    choices = (dict(zip(orders, each, strict=True)) for each in product(*orders.values()))
    return max(
        (Interpretation(story, network, names, each, guessed) for each in choices), key=_table_fit
    )


def _table_fit(reading: Interpretation) -> float:
    """Less for each row that is wrong, and a little less the further off it is."""
    misfit = 0.0
    for name, cpt in reading.story.factors.items():
        got = reading.conditional(name)
        errors = np.ones_like(cpt.table) if got is None else np.nan_to_num(got - cpt.table, nan=1)
        misfit += float(np.sqrt(np.abs(errors).max(axis=-1)).sum())
    return -misfit


def _state_orders(reading: Interpretation, name: str) -> Iterator[Sequence[int]]:
    """Each way to find the story's states among a node's that agrees with their names."""
    ours, node = reading.story.variables[name].states, reading.names[name]
    theirs, about = reading.network.variables[node].states, reading.network.metadata.node(node)
    if len(ours) != len(theirs):
        return
    synonyms = {"yes": YES, "no": (*NO, "not", "none")}
    found = _recognised(
        {str(state): synonyms.get(str(state), [str(state)]) for state in ours},
        {str(at): [str(s), about.state_labels.get(s, "")] for at, s in enumerate(theirs)},
    )
    for order in permutations(range(len(ours))):
        if all(
            found.get(str(state), str(at)) == str(at) for state, at in zip(ours, order, strict=True)
        ):
            yield order


def _recognised(
    ours: Mapping[str, Sequence[str]], theirs: Mapping[str, Sequence[str]]
) -> dict[str, str]:
    """Pairs whose spellings are alike, the most alike first. A tie pairs nothing."""
    likeness = {
        (a, b): max(_likeness(word, text) for word in ours[a] for text in theirs[b])
        for a, b in product(ours, theirs)
    }
    found: dict[str, str] = {}
    for a, b in sorted(likeness, key=likeness.__getitem__, reverse=True):
        free = (
            value
            for (x, y), value in likeness.items()
            if (x == a) != (y == b) and x not in found and y not in found.values()
        )
        is_best = likeness[a, b] >= LEAST_LIKENESS and all(likeness[a, b] > v for v in free)
        if is_best and a not in found and b not in found.values():
            found[a] = b
    return found


def _likeness(word: str, text: str) -> float:
    """1 for the same word in any case; less for a misspelling, or a word of a longer name."""
    parts = [part.lower() for part in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", text)]
    word = word.lower()
    within = max((SequenceMatcher(None, word, part).ratio() for part in parts), default=0)
    return max(SequenceMatcher(None, word, "".join(parts)).ratio(), 0.95 * within)
