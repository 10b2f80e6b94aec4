"""Sampling sequences: draw each step's variables from their tables, given the step before."""

import numpy as np

from bayes.arguments import Seed
from bayes.errors import TooLarge
from bayes.model import Variable
from bayes.model.dynamic_network_data import DynamicNetworkData, previous
from bayes.sampling import draws
from bayes.sampling.direct import SampleColumn, Samples, prior_sample
from bayes.sampling.draws import Conditionals, GivenNumbers, SampleBatch, SampleCodes
from bayes.temporal.chunks import Chunks, When, at
from bayes.temporal.population import step_cpts

MOST_CELLS = 2**26  # each has a random number of eight bytes
SEQUENCE_COLUMN = "id"


def sample(model: DynamicNetworkData, length: int, sequences: int | None, seed: Seed) -> Samples:
    """One sequence of some length; or several, one after another, with a column that numbers them.

    The random numbers are drawn first. Then a step is a function of the one before, and can be
    scanned in chunks like a filter: two runs on the same numbers stay together once they meet.
    """
    names, count = list(model.variables), 1 if sequences is None else sequences
    if (total := length * count) * len(names) > MOST_CELLS:
        cause = f"{total:,} steps of {len(names):,} variables pass the limit"
        raise TooLarge(f"{cause} of {MOST_CELLS:,} cells")
    largest = max(variable.size for variable in model.variables.values())
    chunks, code_type = Chunks.for_scan(total, largest), np.min_scalar_type(largest - 1)
    numbers = chunks.cut(draws.generator(seed).random((total, len(names))).T, 0)
    is_first = chunks.cut(np.arange(total) % max(1, length) == 0, True)
    first, later = (draws.conditionals(step_cpts(model, net)) for net in (model.first, model.later))

    def drawn(tables: Conditionals, numbers: np.ndarray, given: SampleBatch) -> SampleCodes:
        batch = prior_sample(tables, numbers.shape[1], GivenNumbers(numbers.T), given)
        return np.array([batch[name] for name in names], code_type)

    def step(before: SampleCodes, t: When) -> tuple[SampleCodes, float]:
        given = {previous(name): before[names.index(name)] for name in model.interface}
        now = drawn(later, at(numbers, t), given)
        if len(firsts := np.flatnonzero(at(is_first, t))):
            now[:, firsts] = drawn(first, at(numbers, t)[:, firsts], {})
        return now, 0.0

    states = chunks.joined(chunks.scan(step, np.zeros((len(names), chunks.count), code_type)).after)
    columns = list(map(SampleColumn, model.variables.values(), states))
    if sequences is not None:
        heading = SEQUENCE_COLUMN
        while heading in names:
            heading += "_"
        ids = np.arange(count, dtype=np.min_scalar_type(count)).repeat(length)
        columns.insert(0, SampleColumn(Variable(heading, range(count)), ids))
    return Samples(columns)
