"""The most likely sequence of states, by the Viterbi algorithm.

It is the filter with a maximum in place of the sum. mₜ(x) is the probability of the best path that
ends in state x, together with the evidence so far:

    mₜ(Xₜ) = P(eₜ | Xₜ) maxₓ P(Xₜ | x) mₜ₋₁(x)

The best last state ends the best path. Going back, the state before it is the x that gave that
maximum. All of this is done on logarithms, so products are sums.

If a model never returns to some state, mₜ falls ever further behind there. Such a chain never
forgets how it started, which makes a scan slow. So the first try rounds mₜ up to a floor. That can
only flatter a path, so a best path that never touches the floor is the true one.
"""

from collections.abc import Iterable

import numpy as np

from bayes.data.evidence_rows import Codes
from bayes.documents import Block, Tabular, counted
from bayes.model import Table, Variable
from bayes.model.dynamic_network_data import DynamicNetworkData
from bayes.sampling.direct import SampleColumn, Samples
from bayes.temporal.arithmetic import MAX_LOGS
from bayes.temporal.chain import ChainTables, StateChain
from bayes.temporal.chunks import Chunks, Scanned, When, at
from bayes.temporal.filtering import forward
from bayes.temporal.steps import Steps

FLOOR = -30.0  # below the best state. By chance alone, a path makes that up once in e³⁰ steps
LONG = 100  # steps in an average sequence. A chain forgets anyway wherever a sequence begins
FLOORED = MAX_LOGS._replace(divide=lambda a, b: np.maximum(a - b, FLOOR))


def viterbi(chain: StateChain) -> tuple[Scanned, Scanned]:
    """The messages mₜ, and the best path as the states after and before each step."""
    earlier, best, _ = messages = forward(chain)  # the chain's arithmetic makes each sum a maximum

    def step_back(state: Codes, t: When) -> tuple[Codes, float]:
        return first_best(at(earlier, t) + chain.leading_to(state, t)), 0.0

    return messages, chain.chunks.scan(step_back, first_best(best[-1]), backwards=True)


def _best_path(model: DynamicNetworkData, steps: Steps) -> tuple[Chunks, Scanned, Table]:
    """The path in its chunks, and what each step adds to ln P. A floor is tried if it may help."""
    has_zeros = not all(model.later.factors[name].table.all() for name in model.interface)
    if has_zeros and len(steps) > LONG * np.count_nonzero(steps.is_first):
        chain = StateChain(ChainTables(model, steps.observed, FLOORED), steps)
        messages, path = viterbi(chain)
        is_on_path = path.before[:, None] == np.arange(chain.tables.states)[:, None]
        if not (is_on_path & (messages.after == FLOOR)).any() and messages.totals.min() > -np.inf:
            return chain.chunks, path, messages.totals
        del messages  # the second run needs its memory
    chain = StateChain(ChainTables(model, steps.observed, MAX_LOGS), steps)
    messages, path = viterbi(chain)
    return chain.chunks, path, messages.totals


def first_best(scores: Table) -> Codes:
    """`scores.argmax(axis=0)`, which numpy itself finds slowly when the columns are short."""
    if len(scores) >= min(scores.shape[1], 256):
        return np.asarray(scores.argmax(axis=0))
    from_the_end = np.arange(len(scores), 0, -1, dtype=np.uint8)[:, None]
    is_best = (scores == scores.max(axis=0)).view(np.uint8)
    return np.asarray(len(scores) - (is_best * from_the_end).max(axis=0))


class LikeliestSequence(Samples):
    """A column of states for each variable, and ln P(those, evidence) as `log_probability`."""

    log_probability: float
    steps: Steps

    def _blocks(self) -> Iterable[Block]:
        title = f"Most likely sequence: {counted(self.count, 'step')}"
        return [
            table._replace(title=title) for table in super()._blocks() if isinstance(table, Tabular)
        ]


def most_likely(model: DynamicNetworkData, steps: Steps) -> LikeliestSequence:
    """The best path's states, for every variable but the sensors."""
    names = [name for name in model.variables if name not in model.sensors]
    chunks, path, log_totals = _best_path(model, steps)
    if (log_probability := float(log_totals.sum())) == -np.inf:
        raise steps.impossible(int(chunks.joined(log_totals).argmin()))
    found, states = {}, chunks.joined(path.before)
    for name in reversed(model.interface[1:]):
        states, found[name] = np.divmod(states, model.variables[name].size)
    found |= dict.fromkeys(model.interface[:1], states)
    if others := [name for name in names if name not in found]:
        chain = StateChain(ChainTables(model, steps.observed.union(others), MAX_LOGS), steps)
        found |= {name: _within_steps(chain, name, path) for name in others}
    sequence = LikeliestSequence(_column(model.variables[n], found[n], steps) for n in names)
    sequence.log_probability, sequence.steps = log_probability, steps
    return sequence


def _column(variable: Variable, codes: Codes, steps: Steps) -> SampleColumn:
    narrow = codes.astype(np.min_scalar_type(variable.size - 1))
    return SampleColumn(variable, steps.in_table_order(narrow))


def _within_steps(chain: StateChain, name: str, path: Scanned) -> Codes:
    """The best state of a variable outside the interface, which then counts as observed."""
    codes = chain.column(name)
    for t in chain.chunks:
        if codes[t].min() < 0:
            before, after = chain.certain(path.after[t]), chain.certain(path.before[t])
            codes[t] = first_best(chain.joint([name], before, after, t))
    return chain.chunks.joined(codes)
