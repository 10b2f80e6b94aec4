"""Error bars that allow for what a run's samples did not show.

If a rare cause explains the evidence, likelihood weighting may never draw it. Its weights then look
even, and the variance that they give is far too small. The true variance of an estimate p from N
samples is

    E[w² ([x] - p)²] / (N E[w]²),

and these moments of the weight w can be found without the run: exactly where that is cheap, and
else by pilot runs. A pilot is importance sampling from altered tables, which visit what the true
ones seldom do. A poor pilot may fail to widen an error bar, but never changes an estimate.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from math import exp, inf, log, prod
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bayes.errors import ImpossibleEvidence, SamplingFailed
from bayes.inference.conditioning import Conditioned
from bayes.inference.junction_tree import JunctionTreeEngine
from bayes.inference.ordering import Buckets
from bayes.model import (
    Evidence,
    Factor,
    Findings,
    ModelData,
    NetworkData,
    Node,
    NoisyMax,
    Table,
    Targets,
    Variable,
    describe,
)
from bayes.model.factor import LogFactor, logarithm, unchecked
from bayes.model.joint import conditional
from bayes.sampling import draws
from bayes.sampling.counts import Frequencies, WeightSums
from bayes.sampling.direct import prior_sample
from bayes.sampling.draws import Cpts, SampleBatch
from bayes.sampling.likelihood_weighting import log_likelihood

UNINFORMATIVE = 0.5  # a standard error so large that two of them span every probability
SIGNIFICANT = 3.0  # standard errors between two estimates, for the gap to count as an error
CHEAP_SECONDS = 0.01  # of exact inference, as the planner counts them
LOG_VAST = 600.0
SMALLEST_SQUARE = 1e-300  # a square that underflowed would make possible evidence impossible
PILOT_SAMPLES = 2_000
FLATTENED_DRAWS = 2.0  # in an average sample; with many more, none would be a likely sample
MOST_TILTED_ENTRIES = 2**10  # in a tilted table, unless the true one has more


class Moment(NamedTuple):
    """ln E[wᵏ], and for each query the share of E[wᵏ] that falls on each of its states.

    The first moment is P(evidence), and its shares are the posterior.
    """

    log_mean: float
    shares: list[Table]


def with_variance_floor(targets: Targets, found: Frequencies, findings: Findings) -> Frequencies:
    """Add the variance of two more samples, so that an unseen state does not look impossible.

    Only a probability that the evidence itself fixes keeps a variance of 0.
    """
    possible = np.zeros(found.variances.shape, bool)
    possible[tuple(findings.hard.get(v.name, slice(None)) for v in targets)] = True
    floor = 2 / (found.effective_sample_size + 2) ** 2
    uncertain = possible & (possible.sum() > 1)
    return found._replace(variances=np.where(uncertain, found.variances + floor, 0.0))


def with_missed_weight(
    network: ModelData,
    cpts: Cpts,
    findings: Findings,
    queries: Sequence[Targets],
    found: list[Frequencies],
    sums: WeightSums,
    rng: Generator,
) -> list[Frequencies]:
    """Raise each variance to what the weights' moments show, or refuse if it then says nothing."""
    largest = [likelihoods.max() for likelihoods in findings.soft.values()]
    for name, observed in findings.hard.items():
        if not isinstance(cpt := cpts[name], NoisyMax) or cpt.is_small:
            largest.append(cpt.table[..., observed].max())
    log_usual = sums.log_mean + log(sums.samples / sums.effective_sample_size)  # ln(Σw² / Σw)
    if sum(map(log, largest)) <= log_usual + log(2):
        return found  # the variance floor allows for unseen samples of about the usual weight
    assert isinstance(network, NetworkData)
    exact = exact_moments(cpts, findings, queries)
    for moments in [exact] if exact else _pilot_moments(network, cpts, findings, queries, rng):
        found = list(_widened(found, *moments, sums))
    for targets, estimate in zip(queries, found, strict=True):
        if estimate.widened and estimate.variances.max() > UNINFORMATIVE**2:
            raise SamplingFailed(
                f"the {sums.samples:,} samples missed most of the weight, so they say nothing about"
                f" {', '.join(repr(v.name) for v in targets)}: what best explains"
                f" {describe(findings.evidence)} is too rare for them to have drawn"
            )
    return found


def _widened(
    found: Sequence[Frequencies], first: Moment, second: Moment, sums: WeightSums
) -> Iterator[Frequencies]:
    """Each estimate, with its true variance where that is larger.

    A vast weight makes the true variance vast, even if it is so rare that it adds nothing to the
    posterior. So no more is counted than the square of what the run is seen to lack.
    """
    log_mean = max(sums.log_mean, first.log_mean)  # either may have missed some weight
    seen = exp(first.log_mean - log_mean)
    spread = exp(min(second.log_mean - 2 * log_mean, LOG_VAST)) / sums.samples
    for estimate, posterior, squares in zip(found, first.shares, second.shares, strict=True):
        p = estimate.probabilities
        true = spread * (squares * (1 - p) ** 2 + (1 - squares) * p**2)
        yield _at_least(estimate, np.minimum(true, (seen * (posterior - p)) ** 2))


def with_missed_states(found: Frequencies, blocked: Frequencies) -> Frequencies:
    """Widen the error bars of Gibbs without blocks, where a run with blocks disagrees with it.

    Single moves can take so long to enter some states that all the chains miss them alike.
    """
    squared_gap = (found.probabilities - blocked.probabilities) ** 2
    differs = squared_gap > SIGNIFICANT**2 * (found.variances + blocked.variances)
    return _at_least(found, np.where(differs, squared_gap, blocked.variances))


def _at_least(found: Frequencies, variances: Table) -> Frequencies:
    raised = np.where(found.variances > 0, np.maximum(found.variances, variances), 0.0)
    widened = found.widened or bool((raised > 4 * found.variances).any())
    return found._replace(variances=raised, widened=widened)


def exact_moments(
    cpts: Cpts, findings: Findings, queries: Sequence[Targets], seconds: float = CHEAP_SECONDS
) -> tuple[Moment, Moment] | None:
    """The moments of w and w² by exact inference, unless that would take longer than `seconds`.

    w² is the weight in a network where each finding is made twice, on a twin of its variable.
    """
    nodes = [Node.from_factor(cpt) for cpt in cpts.values()]
    if (first := _exact_moment(nodes, findings.evidence, queries, seconds)) is None:
        return None
    twice, log_scale = dict(findings.evidence), 0.0
    for name in findings.hard:
        twin = name + "'"
        while twin in cpts or twin in twice:
            twin += "'"
        nodes.append(Node.from_factor(cpts[name]).renamed(twin))
        twice[twin] = twice[name]
    for name, likelihoods in findings.soft.items():
        squares = np.maximum((likelihoods / likelihoods.max()) ** 2, SMALLEST_SQUARE)
        states = cpts[name].variables[-1].states
        twice[name] = dict(zip(states, np.where(likelihoods > 0, squares, 0), strict=True))
        log_scale += 2 * log(likelihoods.max())
    if (second := _exact_moment(nodes, twice, queries, seconds)) is None:
        return None
    return first, second._replace(log_mean=second.log_mean + log_scale)


def _exact_moment(
    nodes: list[Node], evidence: Evidence, queries: Sequence[Targets], seconds: float
) -> Moment | None:
    engine = JunctionTreeEngine(NetworkData(nodes))
    together = len(queries) > 1  # then each is about one unobserved variable
    targets = () if together else sum(queries, ())
    if engine.rough_seconds(targets, evidence, seconds) > seconds:
        return None
    try:
        if together:
            found = engine.marginals(evidence)
            return Moment(found.log_probability, [found[v.name].table for (v,) in queries])
        shares = [engine.query(query, evidence).table for query in queries]
        return Moment(engine.checked_log_total(evidence), shares)
    except ImpossibleEvidence:
        return Moment(-inf, [])


def _pilot_moments(
    network: NetworkData, cpts: Cpts, findings: Findings, queries: Sequence[Targets], rng: Generator
) -> Iterator[tuple[Moment, Moment]]:
    """The moments from a pilot with flattened tables, and from one tilted towards the evidence.

    A sample from the proposal distribution Q counts as P(sample, evidence) / Q(sample).
    """
    upstream, true = draws.cpts_in_order(network, list(findings.evidence)), draws.conditionals(cpts)
    downstream = {name: true[name] for name in cpts if name not in upstream}
    given = Conditioned(network, findings, list(upstream.values()))
    restricted = dict(zip([cpt.names[-1] for cpt in given.tables], given.factors, strict=False))
    hidden = {name: cpt for name, cpt in restricted.items() if name not in given.observed}
    likelihoods = [restricted[name] for name in restricted if name not in hidden]
    likelihoods += given.factors[len(restricted) :]
    for tables in hidden, _tilted(hidden, likelihoods):
        proposal = draws.flattened(tables, FLATTENED_DRAWS)
        sampler = {**draws.conditionals(proposal), **downstream}
        first, second = WeightSums(queries), WeightSums(queries)
        for count in draws.batch_sizes(PILOT_SAMPLES, len(cpts) + len(hidden)):
            observed = {name: draws.repeated(at, count) for name, at in given.observed.items()}
            batch = prior_sample(sampler, count, rng, given=observed)
            log_joint = _log_product(given.factors, batch, count)
            log_ratio = log_joint - _log_product(proposal.values(), batch, count)
            logs = [log_likelihood(name, true, findings, batch) for name in findings.evidence]
            first.add_weighted(batch, log_ratio)
            second.add_weighted(batch, log_ratio + sum(logs))
        if first.total:
            yield _mean(first), _mean(second)


def _log_product(factors: Iterable[Factor], batch: SampleBatch, count: int) -> Table:
    """ln of the factors' product at each sample."""
    total = np.zeros(count)
    for factor in factors:
        total += logarithm(factor.table).take(draws.positions(factor.variables, batch, count))
    return total


def _mean(sums: WeightSums) -> Moment:
    shares = [weights / sums.total for weights, _ in sums.weights_and_squares()]
    return Moment(sums.log_mean, shares)


def _tilted(cpts: Cpts, likelihoods: Sequence[Factor]) -> Cpts:
    """Roughly P(X | earlier variables, evidence) ∝ P(X | parents) λ(X, earlier variables).

    This finds an explanation that takes several rare causes at once. λ comes from eliminating the
    variables, children first. Where a table would grow too large, a variable is averaged out of λ.
    """
    logs: dict[str, Factor] = {name: LogFactor.of(cpt) for name, cpt in cpts.items()}
    priors: dict[Variable, Factor] = {}  # as if each variable's parents were independent

    def averaged(factor: Factor, variable: Variable) -> Factor:
        return (factor * priors[variable]).sum_out(variable.name)

    for cpt in logs.values():
        priors[cpt.variables[-1]] = reduce(averaged, cpt.variables[:-1], cpt)
    buckets, proposal = Buckets[str, Factor](reversed(logs)), {}
    for likelihood in likelihoods:
        buckets.put(LogFactor.of(likelihood), likelihood.names)
    for name, bucket in buckets:
        product = logs[name]
        variables = product.variables
        for message in sorted(bucket, key=lambda f: float(f.table.min()) - float(f.table.max())):
            for variable in [v for v in message.variables if v not in variables]:
                if variable.size * prod(v.size for v in variables) <= MOST_TILTED_ENTRIES:
                    variables = (variable, *variables)
                else:
                    message = averaged(message, variable)
            product *= message
        rows = draws.scaled_exp(product.aligned(variables))
        proposal[name] = unchecked(Factor, variables, conditional(rows))
        buckets.put(message := product.sum_out(name), message.names)
    return {name: proposal[name] for name in cpts}
