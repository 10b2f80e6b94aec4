"""The three samplers on one query at growing sample sizes, and a plot of their estimates."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import ceil, floor, log10, sqrt
from typing import NamedTuple

import numpy as np

from bayes.documents.elements import Element, element
from bayes.errors import BayesError
from bayes.explorer.document import Observations, evidence_of
from bayes.network import Network
from bayes.sampling import Estimate, SamplingRun
from bayes.sampling.gibbs import CHAINS

SIZES = (10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000)
WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 470, 290, 46, 458, 8, 252
# A square, a circle and a triangle, by how far aside each sampler's series is drawn.
MARKERS = {-6: "m-3.5-3.5h7v7h-7z", 0: "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", 6: "m0-5l5 8.5h-10z"}


class Trial(NamedTuple):
    """One run of a sampler: an estimate for each variable that it drew, or why it has none."""

    size: int
    estimates: Mapping[str, Estimate]
    failure: str = ""


def series(
    network: Network,
    observations: Observations,
    target: str,
    method: str,
    sizes: Sequence[int],
    seed: int,
) -> Iterator[Trial]:
    """A run at each size. Gibbs burns in as long at any size, so a failure is not repeated."""
    failure = ""
    for size in sizes:
        run = (
            Trial(size, {}, failure)
            if failure
            else trial(network, observations, target, method, size, seed)
        )
        if method == "gibbs" and size >= CHAINS:
            failure = run.failure
        yield run


@lru_cache(maxsize=6 * len(SIZES))
def trial(
    network: Network, observations: Observations, target: str, method: str, size: int, seed: int
) -> Trial:
    """A separate run, with the error bars that `query` gives. Gibbs is the form without blocks."""
    if method == "gibbs" and size < CHAINS:
        return Trial(size, {}, f"it runs {CHAINS} chains, so it starts at {CHAINS} samples")
    evidence = evidence_of(network, observations)
    drawn = network.ancestors([target, *evidence]) - evidence.keys()
    names = [name for name in network.order if name in drawn]
    run = SamplingRun(
        network, evidence, method, size, np.random.default_rng([seed, size]), blocks=False
    )
    try:
        found = run.estimates([(network.variables[name],) for name in names])
    except BayesError as error:
        return Trial(size, {}, str(error))
    return Trial(size, dict(zip(names, found, strict=True)))


class _Axes(NamedTuple):
    low: float
    high: float

    def x(self, size: int) -> float:
        return (
            LEFT + 14 + (RIGHT - LEFT - 28) * log10(size / SIZES[0]) / log10(SIZES[-1] / SIZES[0])
        )

    def y(self, chance: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (chance - self.low) / (self.high - self.low)

    def clipped(self, chance: float) -> float:
        return self.y(min(max(chance, self.low), self.high))

    def level(self, classes: str, chance: float) -> Element:
        return element("path", classes, d=f"M{LEFT} {self.y(chance):.1f}H{RIGHT}")


def plot(
    trials: Mapping[str, Sequence[Trial]], target: str, row: int, exact: float | None
) -> Element:
    """Each sampler's estimate of one probability, with two standard errors either way."""
    reach = 1.0 if exact is None else max(4 * sqrt(exact * (1 - exact) / 40), 1e-4)
    axes = _Axes(max((exact or 0) - reach, 0), min((exact or 0) + reach, 1))
    marks = [
        element("g", f"series {method}", _marks(axes, runs, target, row, shift))
        for shift, (method, runs) in zip(MARKERS, trials.items(), strict=True)
    ]
    truth = None if exact is None else axes.level("exact", exact)
    about = {"role": "img", "aria_label": "Each sampler's estimate, by the number of samples"}
    return element(
        "svg", "plot", _grid(axes), truth, marks, viewBox=f"0 0 {WIDTH} {HEIGHT}", **about
    )


def _grid(axes: _Axes) -> Iterator[Element]:
    span = axes.high - axes.low
    unit = 10.0 ** floor(log10(span / 5))
    gap = next(unit * times for times in (1, 2, 5, 10) if span / (unit * times) <= 6)
    for tick in range(ceil(axes.low / gap), floor(axes.high / gap + 1e-9) + 1):
        yield axes.level("grid", tick * gap)
        yield element("text", "beside", f"{tick * gap:.6g}", x=LEFT - 5, y=axes.y(tick * gap) + 4)
    for size in SIZES[::3]:
        yield element("path", "grid", d=f"M{axes.x(size):.1f} {TOP}V{BOTTOM}")
        yield element("text", "", f"{size:,}", x=axes.x(size), y=BOTTOM + 18)
    legend = "samples   ·   dashed: exact   ·   bars and ±: two standard errors"
    yield element("text", "", legend, x=(LEFT + RIGHT) / 2, y=HEIGHT - 3)


def _marks(
    axes: _Axes, trials: Sequence[Trial], target: str, row: int, shift: int
) -> Iterator[Element]:
    points = [
        (axes.x(run.size) + shift, float(found.table[row]), float(found.standard_error.table[row]))
        for run in trials
        if (found := run.estimates.get(target)) is not None
    ]
    yield element(
        "polyline", points=" ".join(f"{x:.1f},{axes.clipped(p):.1f}" for x, p, _ in points)
    )
    for x, chance, error in points:
        low, high = axes.clipped(chance - 2 * error), axes.clipped(chance + 2 * error)
        yield element("path", "error", d=f"M{x:.1f} {low:.1f}V{high:.1f}")
        off_scale = not axes.low <= chance <= axes.high  # drawn hollow, at the edge
        outline = f"M{x:.1f} {axes.clipped(chance):.1f}{MARKERS[shift]}"
        yield element("path", "marker hollow" if off_scale else "marker", d=outline)
