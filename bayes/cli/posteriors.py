"""A query's request, and its answers for one set of evidence."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import exp
from typing import Any, Literal, NamedTuple, Self

from bayes.arguments import SAMPLING_METHODS, Method, OnProgress
from bayes.causal.effects import check_effect
from bayes.cli.inputs import AnyModel, refuse_comparison
from bayes.cli.output import (
    CommandOutput,
    bar,
    progress,
    spelt_evidence,
    spelt_states,
)
from bayes.decision_network import DecisionNetwork
from bayes.documents import aligned, decimal
from bayes.errors import (
    BayesError,
    InvalidQuery,
    NotIdentifiable,
    SamplingFailed,
    TooLarge,
    UnknownVariable,
    listing,
)
from bayes.inference.junction_tree import JunctionTreeEngine
from bayes.model import Distribution, Evidence, Marginals, ModelData, Node, describe
from bayes.model.interventions import describe_intervention
from bayes.model.network_data import all_factors
from bayes.model.propositions import Event, indicator, parse_proposition
from bayes.network import MarkovField, Network
from bayes.sampling import Estimate

MOST_JOINT_ROWS = 100_000
ALL_OBSERVED = "every variable is observed, so there is none to ask about"
FEW_TARGETS = 4  # up to here, a query for each is cheaper than finding every marginal


class QueryRequest(NamedTuple):
    """What is asked of a model, and by which method."""

    model: AnyModel
    targets: list[str]
    evidence: Evidence
    method: Literal[Method, "direct"]
    samples: int | None
    seed: int | None
    blocks: bool = True  # for Gibbs
    settings: Evidence | None = None  # the interventions, which the model has already undergone
    heading: Sequence[str] = ()  # what to say of them above an answer

    def after(self, settings: Evidence, *, assume_causal: bool, has_cases: bool) -> Self:
        """The same question, put to the model after some interventions."""
        if not settings:
            return self
        if not isinstance(model := self.model, Network):
            raise InvalidQuery("--do needs a Bayesian network; a Markov field has no arrows to cut")
        for name, state in settings.items():
            if not isinstance(seen := self.evidence.get(name, state), Mapping) and seen != state:
                raise InvalidQuery(
                    f"{name!r} is set to {state}, so it cannot be observed as {seen}"
                )
        after = model.do(settings, assume_causal=True)
        if not assume_causal:
            asked = None if has_cases or not self.targets else self.targets
            with advice_as_options():
                check_effect(model, settings, asked, self.evidence)
        heading = [describe_intervention(model, settings)]
        return self._replace(model=after, settings=settings, heading=heading)

    def asking(self, questions: Sequence[str | Event]) -> Self:
        """The same request for these targets. Each proposition becomes a Boolean variable."""
        model, targets = self.model, list(map(str, questions))
        tables = [indicator(each, model.variables) for each in questions if isinstance(each, Event)]
        if tables and isinstance(model, Network):
            model = Network([*model.nodes.values(), *map(Node.from_factor, tables)], model.name)
        elif tables:
            variables = [*model.variables.values(), *(table.variables[-1] for table in tables)]
            model = MarkovField(variables, [*all_factors(model), *tables], model.name)
        return self._replace(model=model, targets=targets)

    @property
    def is_sampled(self) -> bool:
        """Whether the answer will be an estimate."""
        return self.method in SAMPLING_METHODS

    @property
    def unobserved(self) -> list[str]:
        """The variables without hard evidence."""
        seen = {name for name, finding in self.evidence.items() if not isinstance(finding, Mapping)}
        return [name for name in self.model.variables if name not in seen]

    def options(self, advance: OnProgress) -> dict[str, Any]:
        """The keyword arguments that choose the method."""
        sampling = {"samples": self.samples, "seed": self.seed, "blocks": self.blocks}
        return {"method": self.method} | (
            sampling | {"progress": advance} if self.is_sampled else {}
        )

    def data(self) -> dict[str, object]:
        """The keys that every JSON answer starts with."""
        evidence = spelt_evidence(self.evidence)
        data: dict[str, object] = {
            "network": self.model.name,
            "method": self.method,
            "evidence": evidence,
        }
        return data | ({"do": spelt_evidence(self.settings)} if self.settings else {})


def questions_in(model: ModelData, texts: Sequence[str]) -> list[str | Event]:
    """What is asked about, each once: the names of variables, and propositions."""
    found: dict[str, str | Event] = {}
    for text in texts:
        if text in model.variables:
            found[text] = text
            continue
        try:
            proposition = parse_proposition(text, model.variables)
        except BayesError:
            refuse_comparison(model, text)
            raise
        # As in `query burglary Burglary JohnCalls=true`, where --given was surely forgotten.
        if len(proposition.terms) == 1 and "=" in text and model.variables.keys() & set(texts):
            raise UnknownVariable(f"no variable {text!r}; for evidence, write --given {text}")
        name = proposition.text
        found[name] = name if name in model.variables else proposition
    return list(found.values())


def acting(
    diagram: DecisionNetwork, targets: list[str], evidence: Evidence, *, whole: bool
) -> tuple[Network, list[str], list[str]]:
    """The network that `DecisionNetwork.query` would ask; the targets; and a heading.

    The targets are by default the unobserved chance nodes. An answer about the `whole` network,
    such as an explanation, keeps them as they are, and needs the policy of every decision.
    """
    from bayes.decisions.problem import DecisionProblem
    from bayes.decisions.solution import ORDER_ADVICE, nodes_for_query

    problem = DecisionProblem(diagram, JunctionTreeEngine(diagram), evidence)
    if not targets and not whole:
        unobserved = [name for name in diagram.variables if name not in problem.findings.hard]
        if not (targets := [name for name in unobserved if diagram.kind(name) == "chance"]):
            raise InvalidQuery("every chance node is observed, so there is none to ask about")
    concerned = [*targets, *problem.open] if whole else targets
    try:
        network = Network(nodes_for_query(problem, concerned), diagram.name)
    except InvalidQuery as error:
        advice = "Draw an arrow from each decision to the next, or take them with --given"
        raise InvalidQuery(str(error).replace(ORDER_ADVICE, advice)) from None
    followed = [name for name in problem.open if name in network.ancestors(concerned)]
    heading = [f"With the best policy for {listing(followed)}:"] if followed else []
    return network, targets, heading


@contextmanager
def advice_as_options() -> Iterator[None]:
    """Respell the advice in an error for the command: method="gibbs" becomes --method gibbs."""
    try:
        yield
    except NotIdentifiable as error:
        message = error.advising("--require ", "--assume-causal")
        raise NotIdentifiable(message, can_assume=False) from None
    except (InvalidQuery, SamplingFailed, TooLarge) as error:
        message = re.sub(r'\bmethod="([a-z-]+)"', r"--method \1", str(error))
        raise type(error)(re.sub(r"(Try|or) samples=", r"\1 --samples ", message)) from None


@advice_as_options()
def posteriors(request: QueryRequest) -> CommandOutput:
    """Each target's distribution."""
    model, targets, evidence, *_ = request
    if request.is_sampled and not (targets or request.unobserved):
        raise InvalidQuery(ALL_OBSERVED)
    with progress("Sampling" if request.is_sampled else "Computing") as advance:
        options = request.options(advance)
        together = not targets or len(targets) > (1 if request.is_sampled else FEW_TARGETS)
        found = model.marginals(evidence, **options) if together else {}
        answers = {
            name: found[name] if name in found else model.query(name, evidence, **options)
            for name in targets or found
        }
        lines, data = _p_evidence(request, found)
    data["posteriors"] = {name: spelt_states(answer) for name, answer in answers.items()}
    if estimates := {name: a for name, a in answers.items() if isinstance(a, Estimate)}:
        data["sampling"] = {name: _sampling_statistics(e) for name, e in estimates.items()}
    tables = [line for answer in answers.values() for line in _table(answer)]
    return CommandOutput([*request.heading, *tables, *lines], request.data() | data)


@advice_as_options()
def joint_posterior(request: QueryRequest) -> CommandOutput:
    """The targets' distribution together."""
    targets, rows = request.targets or request.unobserved, 1
    if not targets:
        raise InvalidQuery(ALL_OBSERVED)
    for name in targets:
        if (rows := rows * request.model.variables[name].size) > MOST_JOINT_ROWS:
            raise TooLarge(f"--joint shows at most {MOST_JOINT_ROWS:,} rows; name fewer variables")
    with progress("Sampling" if request.is_sampled else "Computing") as advance:
        answer = request.model.query(targets, request.evidence, **request.options(advance))
        lines, data = _p_evidence(request, {})
    data["joint"] = {
        "variables": targets,
        "states": [_states(key) for key in answer],
        "probabilities": answer.table.ravel(),
    }
    if isinstance(answer, Estimate):
        errors = list(answer.standard_error.values())
        data["sampling"] = _sampling_statistics(answer) | {"standard_error": errors}
    return CommandOutput([*request.heading, *_table(answer), *lines], request.data() | data)


def explanation(request: QueryRequest, *, marginal: bool) -> CommandOutput:
    """The likeliest joint state of all the unobserved variables or, if `marginal`, the targets."""
    model, targets, evidence, *_ = request
    if targets and not marginal:
        raise InvalidQuery("--mpe explains all the unobserved variables; name none, or use --map")
    if marginal and not targets:
        raise InvalidQuery("--map needs some variables to ask about; for all of them, use --mpe")
    with progress("Computing"):
        best = model.map(targets, evidence) if marginal else model.mpe(evidence)
        posterior = best.log_probability - model.log_probability(evidence)
    title = "Most probable explanation" + (f" of {describe(evidence)}" if evidence else "")
    if marginal:
        title = "Most probable states" + (f" given {describe(evidence)}" if evidence else "")
    states = {name: str(state) for name, state in best.items()}
    ending = f"P({'states' if marginal else 'explanation'} | evidence) = {_from_log(posterior)}"
    data = {"explanation": states, "log_joint": best.log_probability, "log_posterior": posterior}
    lines = [*request.heading, title, *aligned(list(states.items())), ending]
    return CommandOutput(lines, request.data() | data)


def _p_evidence(request: QueryRequest, found: object) -> tuple[list[str], dict[str, object]]:
    """How probable the evidence is, as lines and as data, if the method is exact."""
    model, evidence = request.model, request.evidence
    if request.is_sampled:
        return [], {}
    try:
        known = found.log_probability if isinstance(found, Marginals) else None
        log = model.log_probability(evidence) if known is None else known
        lines = [f"P(evidence) = {_from_log(log)}"] if evidence else []
    except TooLarge:  # it can need parts of the model that the posteriors did not
        log, lines = None, ["P(evidence) is too large a sum to work out"]
    if not isinstance(model, MarkovField):
        return lines, {"log_probability": log}
    log_z = model.log_partition(evidence)
    return [*lines, f"ln Z = {log_z:.6f}"], {"log_probability": log, "log_partition": log_z}


def _from_log(log: float) -> str:
    return f"{exp(log):.6g}" if abs(log) < 700 else f"exp({log:.6f})"


def _table(answer: Distribution) -> Iterator[str]:
    """A distribution with a bar for each row, and error bars if it is an estimate."""
    rows = []
    for key, probability in zip(answer, answer.table.ravel().tolist(), strict=True):
        number = decimal(probability)
        if isinstance(answer, Estimate):
            number += f" ± {decimal(answer.standard_error[key])}"
        rows.append([*_states(key), number, bar(probability)])
    if len(answer.variables) > 1:
        rows.insert(0, [*(variable.name for variable in answer.variables), "", ""])
    yield answer.notation
    yield from aligned(rows)
    if isinstance(answer, Estimate):
        yield f"  {answer.summary}"


def _sampling_statistics(estimate: Estimate) -> dict[str, object]:
    return {
        "standard_error": spelt_states(estimate.standard_error),
        "samples": estimate.samples,
        "effective_sample_size": estimate.effective_sample_size,
        "acceptance_rate": estimate.acceptance_rate,
    }


def _states(key: object) -> list[str]:
    return [str(state) for state in (key if isinstance(key, tuple) else [key])]
