"""Reasoning over time: the types and functions that users call. `bayes.temporal` does the work."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike

from bayes import hooks
from bayes.arguments import Names, OnProgress, Seed, check_whole
from bayes.data.dataset import Cases, Reading
from bayes.errors import InvalidNetwork, TooLarge
from bayes.learning.report import FitReport
from bayes.model import Evidence, Marginals, Node, Variable
from bayes.model.dynamic_network_data import (
    MOST_UNROLLED_NODES,
    DynamicNetworkData,
    previous,
    unrolled_metadata,
    unrolled_nodes,
)
from bayes.network import Network
from bayes.temporal import answers
from bayes.temporal.answers import AnswerTooLarge, FilterMethod, StepBatch
from bayes.temporal.posteriors import filter_in_parts
from bayes.temporal.steps import Steps

if TYPE_CHECKING:
    from bayes.sampling import Samples
    from bayes.temporal.online import OnlineFilter
    from bayes.temporal.viterbi import LikeliestSequence
    from bayes.working import Working

FilterMethodName: TypeAlias = Literal["exact", "particles"]

USE_PARTICLES = "Estimate the filter's beliefs with the method 'particles'"
USE_SMALLER = "Learning a hidden variable needs exact smoothing, so use a smaller model"
USE_FILTER = (
    "Filtering needs less memory and, with the method 'particles', works for a model of any size"
)


class DynamicNetwork(DynamicNetworkData):
    """A dynamic Bayesian network: the same variables at every step, and arrows between steps.

    Its queries read `steps`: any table of cases with a row for each step, in which an empty cell is
    unobserved. `by` names a column that tells sequences apart, and `hidden` any columns to ignore.

    Args:
        nodes: A `Node` for each variable. A parent may be `previous(name)`.
        initial: For the first step, a node in place of each one that has such a parent.
        name: What messages and files call the network.

    >>> model = DynamicNetwork(
    ...     [Node("Rain", {True: 0.7, False: 0.3}, parents=[previous("Rain")]),
    ...      Node("Umbrella", {True: 0.9, False: 0.2}, parents=["Rain"])],
    ...     initial=[Node("Rain", 0.5)],
    ... )
    >>> model.filter({"Umbrella": [True, True]}).probability("Rain", True).round(3).tolist()
    [0.818, 0.883]
    """

    @classmethod
    def _from_data(cls, data: DynamicNetworkData) -> Self:
        model = cls.__new__(cls)
        vars(model).update(vars(data))
        return model

    def filter(
        self,
        steps: Cases,
        targets: Names | None = None,
        *,
        by: str | None = None,
        hidden: Names = (),
        method: FilterMethodName = "exact",
        samples: int | None = None,
        seed: Seed = None,
        **reading: Unpack[Reading],
    ) -> StepBatch:
        """The belief at each step, given the evidence up to and including that step.

        Rows are steps in the order given. The answer's `log_probability` has, for each row,
        ln P(its sequence's evidence so far).

        Args:
            steps: A table with a row of evidence for each step.
            targets: The variables to ask about; by default, all that some step leaves unobserved.
            by: The column that tells sequences apart, if there are several.
            hidden: Variables whose columns are not evidence.
            method: "exact", or "particles" for a particle filter.
            samples: How many particles; by default, 10,000.
            seed: Makes the particles repeatable.
            reading: How the table is read, as in `Dataset`: `missing`, `sheet` and so on.
        """
        read = Steps.read(self, steps, by, hidden, reading)
        how = FilterMethod(method, samples, seed)
        asked = self._targets(targets, read.complete)
        with _advising(USE_PARTICLES if method != "particles" else ""):
            return StepBatch(read, asked, answers.filtered(self, read, asked, how))

    def start_filter(
        self, *, method: FilterMethodName = "exact", samples: int | None = None, seed: Seed = None
    ) -> OnlineFilter:
        """A filter to `update` one step at a time, in constant memory. Options as for `filter`.

        >>> from bayes.examples import umbrella
        >>> round(umbrella().start_filter().update({"Umbrella": True})["Rain"][True], 3)
        0.818
        """
        from bayes.temporal.online import OnlineFilter

        with _advising(USE_PARTICLES if method != "particles" else ""):
            return OnlineFilter(self, FilterMethod(method, samples, seed))

    def predict(
        self,
        steps: Cases = (),
        targets: Names | None = None,
        *,
        ahead: int = 1,
        by: str | None = None,
        hidden: Names = (),
        method: FilterMethodName = "exact",
        samples: int | None = None,
        seed: Seed = None,
        **reading: Unpack[Reading],
    ) -> StepBatch:
        """The belief at each of the next `ahead` steps after the last. Options as for `filter`."""
        check_whole("ahead", 0 if ahead is None else ahead, 1)
        read = Steps.read(self, steps, by, hidden, reading)
        how = FilterMethod(method, samples, seed)
        with _advising(USE_PARTICLES if method != "particles" else ""):
            return answers.predicted(self, read, self._targets(targets, ()), how, ahead)

    def smooth(
        self,
        steps: Cases,
        targets: Names | None = None,
        *,
        by: str | None = None,
        hidden: Names = (),
        **reading: Unpack[Reading],
    ) -> StepBatch:
        """The belief at each step, given its whole sequence's evidence. Options as for `filter`."""
        read = Steps.read(self, steps, by, hidden, reading)
        asked = self._targets(targets, read.complete)
        with _advising(USE_FILTER):
            return StepBatch(read, asked, answers.smoothed(self, read, asked))

    def most_likely(
        self, steps: Cases, *, by: str | None = None, hidden: Names = (), **reading: Unpack[Reading]
    ) -> LikeliestSequence:
        """The likeliest sequence of states: a column for each variable that has a child.

        A gap in any other variable, a sensor, is summed out. Options as for `filter`.

        >>> from bayes.examples import umbrella
        >>> umbrella().most_likely({"Umbrella": [True, True, False, True, True]})["Rain"]
        Rain: True, True, False, True, True
        """
        from bayes.temporal.viterbi import most_likely

        with _advising(USE_FILTER):
            return most_likely(self, Steps.read(self, steps, by, hidden, reading))

    def log_probability(
        self, steps: Cases, *, by: str | None = None, hidden: Names = (), **reading: Unpack[Reading]
    ) -> float:
        """ln P(all the evidence), which is -inf if it is impossible. Options as for `filter`."""
        read = Steps.read(self, steps, by, hidden, reading)
        with _advising(f"{USE_PARTICLES}: its answer has a log_probability for each step"):
            return sum(passes.log_probability for _, passes in filter_in_parts(self, read))

    def stationary(self) -> Marginals:
        """Each variable's distribution in the long run, without evidence.

        If that depends on the start, it is the one that the first step leads to. If the states go
        round a cycle, it is the share of the time that is spent in each.
        """
        from bayes.temporal.stationary import stationary

        with _advising("Estimate it from a long sequence, which `sample` can draw"):
            return stationary(self)

    def sample(self, n: int, seed: Seed = None, *, sequences: int | None = None) -> Samples:
        """A simulated sequence, as a table with a column for each variable.

        Args:
            n: How many steps.
            seed: Makes them repeatable: a whole number, or a numpy generator.
            sequences: If given, so many sequences of `n` steps, numbered in the column "id".
        """
        from bayes.sampling.draws import checked_count
        from bayes.temporal.simulation import sample

        check_whole("sequences", sequences, 1)
        return sample(self, checked_count(n, least=0), sequences, seed)

    def unroll(self, steps: int) -> Network:
        """The ordinary network of the first so many steps, with names such as Rain_0 and Rain_1."""
        check_whole("the number of steps", 0 if steps is None else steps, 1)
        if steps * len(self.variables) > MOST_UNROLLED_NODES:
            raise TooLarge(f"{steps:,} steps pass the limit of {MOST_UNROLLED_NODES:,} nodes")
        return Network(unrolled_nodes(self, steps), self.name, unrolled_metadata(self, steps))

    def fit(
        self,
        steps: Cases,
        *,
        by: str | None = None,
        hidden: Names = (),
        smoothing: float | None = None,
        confidence: float = 0.0,
        restarts: int | None = None,
        max_iterations: int = 500,
        seed: Seed = 0,
        progress: OnProgress | None = None,
        **reading: Unpack[Reading],
    ) -> FittedDynamicNetwork:
        """The model whose tables best fit the steps, by Baum-Welch, starting from these tables.

        A variable without a column is hidden. `by` and `hidden` are as for `filter`, and the other
        options as for `bayes.fit`. If these tables do not tell the hidden states apart, several
        random starts are tried, and those states' meanings may be swapped. A zero in a hidden
        variable's table stays zero without smoothing. Each round takes a few steps of Baum-Welch
        and extrapolates from them. In the result, `initial_nodes` has the first step's tables.
        """
        from bayes.learning.fitting import FitOptions
        from bayes.temporal.baum_welch import baum_welch

        options = FitOptions(smoothing, confidence, (), restarts, max_iterations, seed, progress)
        with _advising(USE_SMALLER):
            model, report = baum_welch(self, Steps.read(self, steps, by, hidden, reading), options)
        fitted = FittedDynamicNetwork._from_data(model)
        vars(fitted).update(vars(report))
        return fitted

    def baum_welch_step(
        self, steps: Cases, *, by: str | None = None, hidden: Names = (), **reading: Unpack[Reading]
    ) -> DynamicNetwork:
        """The model after one plain E step and M step, as worked by hand. Options as for `fit`."""
        from bayes.temporal.baum_welch import baum_welch_step

        with _advising(USE_SMALLER):
            stepped = baum_welch_step(self, Steps.read(self, steps, by, hidden, reading))
        return DynamicNetwork._from_data(stepped)

    def working(
        self,
        steps: Cases,
        step: int | None = None,
        *,
        hidden: Names = (),
        **reading: Unpack[Reading],
    ) -> Working:
        """The filter's arithmetic, which prints as text and can be written as HTML or LaTeX.

        Args:
            steps: One sequence, as for `filter`.
            step: The one step to show, counted from 0; by default, all.
        """
        from bayes.temporal.working import FilterWorking

        check_whole("step", step, 0)
        return FilterWorking(self, Steps.read(self, steps, None, hidden, reading), step)

    def save(self, path: str | PathLike[str]) -> None:
        """Write an .xdsl file, as GeNIe does, whole or not at all. No other format can hold it."""
        from bayes.formats import write_model

        write_model(self, path)

    def explore(self, evidence: Evidence | None = None) -> Any:
        """The explorer, as a notebook widget. Evidence names the steps, as in Umbrella_1."""
        return hooks.explore(self, evidence)

    def _repr_svg_(self) -> str:
        return self.unroll(2).to_svg()

    def _targets(self, targets: Names | None, known: Iterable[str]) -> list[Variable]:
        if targets is not None:
            return list(self.variables.targets(targets))
        unknown = [variable for name, variable in self.variables.items() if name not in known]
        return unknown or list(self.variables.values())

    def __repr__(self) -> str:
        counts = f"{len(self.variables):,} variables, {len(self.later.arrows):,} arrows"
        return f"<DynamicNetwork {self.name!r}: {counts}>"


class FittedDynamicNetwork(DynamicNetwork, FitReport):
    """A dynamic network learnt from sequences, with a report of the fit."""


def hmm(initial: ArrayLike, transition: ArrayLike, sensor: ArrayLike) -> DynamicNetwork:
    """A hidden Markov model over "State" and "Observation", whose states are 0, 1, ...

    Args:
        initial: P(State = i) at the first step.
        transition: Row i is the distribution of the next state, given state i.
        sensor: Row i is the distribution of the observation, given state i.

    >>> model = hmm([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.9, 0.1], [0.2, 0.8]])
    >>> model.filter([0, 0])["State"].round(3).tolist()
    [[0.818, 0.182], [0.883, 0.117]]
    """
    (size,), (_, readings) = _shape("initial", initial, 1), _shape("sensor", sensor, 2)
    nodes = [
        Node.from_array("State", range(size), [previous("State")], transition),
        Node.from_array("Observation", range(readings), ["State"], sensor),
    ]
    return DynamicNetwork(nodes, [Node.from_array("State", range(size), (), initial)], "hmm")


def _shape(name: str, numbers: ArrayLike, axes: int) -> tuple[int, ...]:
    try:
        if len(shape := np.shape(numbers)) == axes:
            return shape
    except ValueError:  # its rows differ in length
        pass
    wanted = "a probability for each state" if axes == 1 else "a row of equal length for each state"
    raise InvalidNetwork(f"`{name}` needs {wanted}, not {numbers!r:.80}")


@contextmanager
def _advising(advice: str) -> Iterator[None]:
    """Ends the refusal of a large model with what to do instead."""
    try:
        yield
    except TooLarge as refusal:
        alone = isinstance(refusal, AnswerTooLarge) or not advice
        raise TooLarge(str(refusal) if alone else f"{refusal}. {advice}") from None
