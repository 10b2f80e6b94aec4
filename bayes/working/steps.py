"""What every working has: its steps in order, beside its written forms."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from bayes.documents import Tabular
from bayes.errors import TooLarge
from bayes.model import Distribution, ModelData, NetworkData, State
from bayes.working.writing import Written

SMALLEST_TOTAL = 1e-200


class WorkingStep(NamedTuple):
    """One step, for showing a working a step at a time beside its graph."""

    kind: str
    text: str
    nodes: tuple[str, ...] = ()  # all that the step concerns
    focus: str | None = None  # the one that it sums out, branches on or samples
    states: Mapping[str, State] = {}  # of the branch or the sample so far
    table: Tabular | None = None


class Working(Written):
    """A recorded run. It prints as text, shows as tables in a notebook, and writes LaTeX."""

    posterior: Distribution | None

    @cached_property
    def walkthrough(self) -> list[WorkingStep]:
        """Every step in order, with the nodes that it concerns."""
        return list(self._walk())

    @abstractmethod
    def _walk(self) -> Iterator[WorkingStep]: ...


def factor_formula(names: Iterable[str], states: Mapping[str, State], model: ModelData) -> str:
    """A table with some states put in: P(Rain=True | Cloudy), or in a Markov field φ(A, B=True)."""
    parts = [f"{name}={states[name]}" if name in states else name for name in names]
    if not isinstance(model, NetworkData):
        return f"φ({', '.join(parts)})"
    return f"P({parts[-1]} | {', '.join(parts[:-1])})" if parts[:-1] else f"P({parts[-1]})"


def too_long(what: str) -> TooLarge:
    """The refusal of a working that nobody could read."""
    return TooLarge(f"the working would show {what}")
