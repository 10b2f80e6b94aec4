"""Random models, and a brute force in plain Python that shares no code with the engines."""

import itertools
import math
from functools import cache, partial

import numpy as np
import pytest

import bayes
from bayes.inference.junction_tree import (
    batch,
    compiled,
    engine,
    factor_graph,
    kernels,
    patterns,
    plan,
    schedule,
)
from bayes.inference.junction_tree.cliques import TreeOptions


def random_table(rng, shape):
    """Uneven numbers, a fifth of them zero, and no row all zero."""
    table = rng.random(shape) ** 3 * (rng.random(shape) > 0.2)
    table[..., 0] += table.sum(axis=-1) == 0
    return table


def random_network(rng, count):
    sizes = rng.choice([1, 2, 2, 2, 3, 4], count)
    nodes = []
    for child in range(count):
        parents = rng.permutation(child)[: rng.integers(4)]
        table = random_table(rng, [*sizes[parents], sizes[child]])
        table /= table.sum(axis=-1, keepdims=True)
        states = [f"s{state}" for state in range(sizes[child])]
        nodes.append(bayes.Node.from_array(f"v{child}", states, [f"v{p}" for p in parents], table))
    return bayes.Network([nodes[i] for i in rng.permutation(count)])


def random_field(rng, count):
    sizes = rng.choice([1, 2, 2, 3], count)
    variables = [bayes.Variable(f"v{i}", range(size)) for i, size in enumerate(sizes)]
    factors = [bayes.Factor([], 2.5)]
    for _ in range(count):
        scope = rng.permutation(count)[: rng.integers(1, 4)]
        table = 9 * random_table(rng, sizes[scope])
        table.flat[0] += 0.5  # so that something is possible
        factors.append(bayes.Factor([variables[i] for i in scope], table))
    return bayes.MarkovField(variables, factors)


class BruteForce:
    """A model's joint distribution, one world at a time."""

    def __init__(self, model):
        self.model = model
        factors = model.factors.values() if isinstance(model, bayes.Network) else model.factors
        self.worlds = []
        for states in itertools.product(*(v.states for v in model.variables.values())):
            world = dict(zip(model.variables, states, strict=True))
            entries = [
                f.table[tuple(v.states.index(world[v.name]) for v in f.variables)] for f in factors
            ]
            self.worlds.append((world, math.prod(entries)))
        self.partition = sum(weight for _, weight in self.worlds)
        self._weighted = {}

    def weighted(self, evidence):
        """The possible worlds and their weights, which are kept, since every regime asks again."""
        if (key := repr(evidence)) not in self._weighted:
            self._weighted[key] = list(self._possible(evidence))
        return iter(self._weighted[key])

    def _possible(self, evidence):
        for world, weight in self.worlds:
            for name, seen in evidence.items():
                weight *= seen[world[name]] if isinstance(seen, dict) else seen == world[name]
            if weight:
                yield world, weight / self.partition

    def probability(self, evidence):
        return sum(weight for _, weight in self.weighted(evidence))

    def posterior(self, targets, evidence):
        variables = [self.model.variables[name] for name in targets]
        table = np.zeros([len(variable.states) for variable in variables])
        for world, weight in self.weighted(evidence):
            table[tuple(v.states.index(world[v.name]) for v in variables)] += weight
        return table / table.sum()


def random_evidence(rng, model, soft=0.2):
    evidence = {}
    for name in rng.permutation(list(model.variables))[: rng.integers(5)]:
        states = model.variables[name].states
        likelihoods = {state: 3 * rng.random() for state in states}
        evidence[str(name)] = (
            likelihoods if rng.random() < soft else states[rng.integers(len(states))]
        )
    return evidence


def random_model(seed):
    rng = np.random.default_rng(seed)
    return (random_network if seed % 3 else random_field)(rng, rng.integers(4, 9)), rng


@cache
def brute_force(seed):
    return BruteForce(random_model(seed)[0])


@pytest.fixture(params=range(12))
def case(request):
    """A fresh random network or field, its brute force, and a source of random evidence."""
    model, rng = random_model(request.param)
    return model, brute_force(request.param), partial(random_evidence, rng, model)


@pytest.fixture(params=["as shipped", "large", "logarithms", "large logarithms", "large replanned"])
def regime(request, monkeypatch):
    """Makes small models take the paths that are meant for large or improbable ones."""
    if "large" in request.param:
        for module in (engine, plan, batch):
            for name, options in vars(module).copy().items():
                if isinstance(options, TreeOptions):
                    monkeypatch.setattr(
                        module, name, options._replace(small=min(options.small, 3), large=4)
                    )
        monkeypatch.setattr(compiled, "MOST_TERMS", 12)
        monkeypatch.setattr(compiled, "MOST_TERMS_IN_ALL", 60)
        monkeypatch.setattr(engine, "FEW_OBSERVED", 0.6)
        monkeypatch.setattr(kernels, "FEW_ENTRIES", 1)
        monkeypatch.setattr(schedule, "LARGE_RESULT", 2)
        monkeypatch.setattr(factor_graph, "FEW_VARIABLES", 0)
        monkeypatch.setattr(kernels, "BLOCK", 4)
        monkeypatch.setattr(kernels, "LONG_AXIS", 3)
        monkeypatch.setattr(batch, "FEWEST_ROWS", 3)
        monkeypatch.setattr(batch, "CHUNK_BYTES", 1)
        monkeypatch.setattr(batch, "MOST_SHARING_ROWS", 7)
        monkeypatch.setattr(batch, "SHARING_SECONDS", 0)
        monkeypatch.setattr(patterns, "FEW_COMBINATIONS", 2)
        monkeypatch.setattr(patterns, "CACHED_ENTRIES", 3)
        monkeypatch.setattr(patterns, "FEW_PATTERNS", 0.8)
    if "replanned" in request.param:
        monkeypatch.setattr(engine, "PLANNING", 0)
        monkeypatch.setattr(batch, "FEW_TARGETS", 2)
        monkeypatch.setattr(schedule, "LARGEST_WORKSPACE", 30)  # so that it runs out
    if "logarithms" in request.param:
        monkeypatch.setattr("bayes.inference.limits.LOG_SMALLEST_TOTAL", 100)
