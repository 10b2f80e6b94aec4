"""Small networks to ask about: from a story with fresh numbers, or from a lecturer's network."""

import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from math import prod
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bayes import Network, Node
from bayes.documents import Figure, Tabular
from bayes.documents.elements import Element
from bayes.drawing.svg import picture
from bayes.formats import bif
from bayes.model import Factor, State, Table
from bayes.model.dag import Dag
from bayes.model.printing import conditional_table
from wumpus.classroom.exercises.exercise import Passage

GRAPH_SCALE = 0.75  # of a drawing for a screen
MOST_ENTRIES = 64  # in a table that is printed
MOST_HIDDEN_ENTRIES = 2**12  # in a table of an exercise that shows only the graph


class Unsuitable(Exception):
    """This attempt would make a poor exercise; another is drawn."""


def require(condition: object) -> None:
    """Give up the attempt unless the condition holds."""
    if not condition:
        raise Unsuitable


class StoryVariable(NamedTuple):
    """A variable of stories.toml, which explains the fields."""

    means: str
    parents: tuple[str, ...] = ()
    degree: str = ""
    weak: bool = False
    common: bool = False


class Scenario(NamedTuple):
    """A small network, and the words that introduce it."""

    network: Network
    setting: str
    meanings: Mapping[str, str]
    degrees: Mapping[str, str]  # the meanings of those that could have more than two states

    @property
    def is_true_or_false(self) -> bool:
        """Whether every variable has the states True and False, in that order."""
        return all(_is_true_or_false(cpt) for cpt in self.network.factors.values())

    def legend(self) -> Passage:
        """What the variables mean, where that is known."""
        rows = [[name, meaning] for name, meaning in self.meanings.items()]
        title = "Each variable is true when ..." if self.is_true_or_false else "The variables"
        return [Tabular(title, [], rows, labels=1)] if rows else []

    def with_graph(self) -> Passage:
        """The story, the graph and the legend."""
        return [self.setting, graph_figure(self.network), *self.legend()]

    def with_tables(self) -> Passage:
        """The same, and then each variable's table."""
        cpts = [self.network.factors[name] for name in self.network.order]
        require(all(cpt.table.size <= MOST_ENTRIES for cpt in cpts))
        return [*self.with_graph(), "", *map(self._table, cpts)]

    def _table(self, cpt: Factor) -> Tabular:
        """A narrow table. As in the textbook, a column for False is left to the reader."""
        table = conditional_table(cpt.variables, cpt.table)
        if not self.is_true_or_false:
            return table._replace(header=[*cpt.names[:-1], *map(str, cpt.variables[-1].states)])
        return table._replace(header=table.header[:-1], rows=[row[:-1] for row in table.rows])

    def data(self, **states: Mapping[str, State]) -> dict[str, object]:
        """The network as BIF text, and some assignments with their states as text."""
        return {"network": bif.write(self.network)} | {k: spelt(v) for k, v in states.items()}


def graph_figure(network: Network) -> Figure:
    """The network's graph, at a size for paper."""
    return _drawn(tuple(network.parents.items()))


@lru_cache(maxsize=1024)  # many attempts differ only in their numbers
def _drawn(families: tuple[tuple[str, tuple[str, ...]], ...]) -> Figure:
    nodes = (
        Node.from_array(name, [""], parents, np.ones([1] * (len(parents) + 1)))
        for name, parents in families
    )
    svg = _without_tooltips(picture(Network(nodes)))
    size = {side: f"{GRAPH_SCALE * int(svg.attributes[side]):.0f}" for side in ("width", "height")}
    arrows = ", ".join(f"{parent} → {name}" for name, parents in families for parent in parents)
    return Figure(svg._replace(attributes=svg.attributes | size), f"The arrows: {arrows}.")


def _without_tooltips(tree: Element) -> Element:
    kept = (child for child in tree.children if isinstance(child, str) or child.tag != "title")
    children = (child if isinstance(child, str) else _without_tooltips(child) for child in kept)
    return tree._replace(children=tuple(children))


def true_or_false_rows(chances_of_true: ArrayLike) -> Table:
    """A table with a column for True and one for False, from round numbers."""
    chances = np.asarray(chances_of_true)[..., None]
    return np.concatenate([chances, 1 - chances], axis=-1).round(2)


def spelt(states: Mapping[str, State]) -> dict[str, str]:
    """An assignment with its states spelt as in a file."""
    return {name: str(state) for name, state in states.items()}


class Attempt(NamedTuple):
    """What one attempt at an exercise starts from."""

    rng: Random
    turn: int  # picks the story, so that stories take turns
    size: int  # of the network
    network: Network | None  # the lecturer's

    def scenario(self) -> Scenario:
        """A connected network of `size` variables."""
        if self.network is None:
            return _from_story(*self.story("stories.toml"), self.size, self.rng)
        return _from_network(self.network, self.size, self.rng)

    def story(self, file: str) -> tuple[str, dict[str, Any]]:
        """The name and the contents of the story in a file whose turn it is."""
        stories = _stories(file)
        return stories[self.turn % len(stories)]


@cache
def _stories(file: str) -> list[tuple[str, dict[str, Any]]]:
    return list(tomllib.loads((files(__package__) / file).read_text("utf-8")).items())


def _is_true_or_false(cpt: Factor) -> bool:
    return list(map(str, cpt.variables[-1].states)) == ["True", "False"]


def _ancestral_set(graph: Dag, size: int, rng: Random) -> list[str]:
    """Connected variables that include all their ancestors, so that their tables stay right."""
    members = graph.ancestors(rng.choice(graph.order))
    while len(members) < size:
        children = sorted({child for name in members for child in graph.children[name]} - members)
        require(children)
        members |= graph.ancestors(rng.choice(children))
    require(len(members) == size)
    return [name for name in graph.order if name in members]


def _from_network(whole: Network, size: int, rng: Random) -> Scenario:
    part = _part_of(whole, tuple(_ancestral_set(whole, size, rng)))
    notes = {name: whole.metadata.node(name) for name in part.variables}
    meanings = {
        name: note.label for name, note in notes.items() if note.label not in ("", None, name)
    }
    is_whole = size == len(whole.variables)
    setting = "Consider this network." if is_whole else "Consider this part of a larger network."
    return Scenario(part, setting, meanings, {})


@lru_cache(maxsize=64)  # a small network has few parts, and each is tried many times
def _part_of(whole: Network, names: tuple[str, ...]) -> Network:
    cpts = [whole.factors[name] for name in names]
    for cpt in cpts:
        require(cpt.variables[-1].size > 1)
        require(prod(variable.size for variable in cpt.variables) <= MOST_HIDDEN_ENTRIES)
    return Network([Node.from_factor(Factor(cpt.variables, cpt.table)) for cpt in cpts], whole.name)


def _from_story(title: str, story: dict[str, Any], size: int, rng: Random) -> Scenario:
    variables, graph = _story_variables(title), _story_graph(title)
    # A cause with only one effect can go unmentioned without making the story false.
    optional = [n for n in graph.order if not graph.parents[n] and len(graph.children[n]) == 1]
    graph = _story_graph(title, frozenset(name for name in optional if rng.random() < 0.3))
    names, parents = _ancestral_set(graph, size, rng), graph.parents
    nodes = []
    for name in names:
        table = true_or_false_rows(_chances(variables[name], len(parents[name]), rng))
        nodes.append(Node.from_array(name, (True, False), parents[name], table))
    meanings = {name: variables[name].means for name in names}
    degrees = {name: variables[name].degree for name in names if variables[name].degree}
    return Scenario(Network(nodes, title), story["setting"], meanings, degrees)


@cache
def _story_variables(title: str) -> dict[str, StoryVariable]:
    story = dict(_stories("stories.toml"))[title]
    return {name: StoryVariable(**fields) for name, fields in story.items() if name != "setting"}


@cache
def _story_graph(title: str, dropped: frozenset[str] = frozenset()) -> Dag:
    parents = {
        name: tuple(parent for parent in variable.parents if parent not in dropped)
        for name, variable in _story_variables(title).items()
        if name not in dropped
    }
    return Dag(parents, title)


def _chances(variable: StoryVariable, parents: int, rng: Random) -> ArrayLike:
    """P(true) for each row, true parents first: round numbers that rise with each true parent."""
    if not parents:
        return rng.choice([0.4, 0.6, 0.7] if variable.common else [0.1, 0.2, 0.25, 0.3, 0.4])
    if variable.weak:
        return [rng.choice([0.3, 0.4, 0.5]), rng.choice([0.05, 0.1])]
    neither = rng.choice([0.05, 0.1, 0.2])
    if parents == 1:
        return [rng.choice([0.6, 0.7, 0.75, 0.8, 0.9]), neither]
    first, second = rng.sample([0.4, 0.5, 0.6, 0.7], 2)
    return [[rng.choice([0.8, 0.9, 0.95]), first], [second, neither]]
