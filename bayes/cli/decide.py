"""`bayes decide`: a decision network, solved."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from bayes.cli import inputs
from bayes.cli.info import MOST_TABLE_ROWS
from bayes.cli.options import GivenOption, JsonFlag, LikelihoodOption
from bayes.cli.output import CommandOutput, progress, spelt_evidence
from bayes.documents import Block, Tabular, as_text
from bayes.errors import InvalidQuery, TooLarge

if TYPE_CHECKING:
    from bayes import DecisionNetwork, Policy, Solution
    from bayes.model import Evidence

MOST_VALUED = 40  # variables whose value of information is shown unasked


def decide(
    file: Annotated[
        str, Parameter(help="A decision network's file, or an example: used_piano, which_square.")
    ],
    /,
    *,
    given: GivenOption = (),
    likelihood: LikelihoodOption = (),
    order: Sequence[str] = (),
    value_of: Sequence[str] = (),
    before: str | None = None,
    json: JsonFlag = False,
) -> None:
    """Solve a decision network: the best policies, and the value of information.

    By default every variable is valued, if there are at most 40.

    Args:
        given: What is already known, or already decided: NAME=STATE. Repeat it for each.
        order: The order of the decisions, if the arrows leave it open: A,B,C.
        value_of: Show the value of observing this variable only. Repeat it for each.
        before: The decision before which it is observed; by default, the first that it can be.
    """
    from bayes.decisions.solution import headline

    diagram = inputs.decision_network_named(file)
    evidence = inputs.evidence(diagram, given, likelihood)
    observed = inputs.targets(diagram, value_of)
    if before and not observed:
        raise InvalidQuery("--before says when the variables of --value-of are observed")
    with progress("Solving"):
        solution = _solved(diagram, evidence, order)
        actions = _next_actions(solution)
        values = _values_of_information(solution, observed, before)
    policies = map(_policy_table, solution.policy.values())
    blocks = [headline(solution), _action_table(solution, actions), *policies, _value_table(values)]
    data: dict[str, object] = {
        "network": diagram.name,
        "evidence": spelt_evidence(evidence),
        "expected_utility": solution.expected_utility,
        "order": solution.order,
        "expected_utilities": actions,
        "policy": {name: _policy_data(policy) for name, policy in solution.policy.items()},
        "value_of_information": values,
    }
    CommandOutput([as_text(blocks, spaced=True)], data).show(json)


def _solved(diagram: DecisionNetwork, evidence: Evidence, order: Sequence[str]) -> Solution:
    from bayes.decisions.solution import ORDER_ADVICE

    try:
        return diagram.solve(evidence, order=inputs.names_listed(order, diagram.variables) or None)
    except InvalidQuery as error:
        advice = f"{ORDER_ADVICE}, as in --order FIRST,SECOND"
        raise InvalidQuery(str(error).replace(ORDER_ADVICE, advice)) from None


def _next_actions(solution: Solution) -> dict[str, float] | None:
    """Each action's expected utility, unless the next decision waits for an observation."""
    if not solution.policy or next(iter(solution.policy.values())).variables:
        return None
    return {str(action): utility for action, utility in solution.expected_utilities().items()}


def _values_of_information(
    solution: Solution, observed: Sequence[str], before: str | None
) -> list[dict[str, Any]] | None:
    """Of each variable asked about; otherwise of all, unless they are too many."""
    from bayes.decisions.solution import first_decision_after, observable

    when = {name: before or first_decision_after(solution, [name]) for name in observed}
    if not when and len(when := dict(observable(solution))) > MOST_VALUED:
        return None
    values = []
    for name, decision in when.items():
        try:
            value = solution.value_of_information(name, before=decision)
        except TooLarge:
            if observed:
                raise
            value = None
        values.append({"variable": name, "before": decision, "value": value})
    return values


def _action_table(solution: Solution, actions: dict[str, float] | None) -> Block:
    from bayes.decisions.solution import rounded

    if actions is None:
        return ""
    rows = [[action, f"{rounded(solution, utility):.10g}"] for action, utility in actions.items()]
    return Tabular(f"Expected utility of each action for {next(iter(solution.policy))}", [], rows)


def _policy_table(policy: Policy) -> Block:
    from bayes.decisions.policy import policy_block

    if isinstance(block := policy_block(policy, MOST_TABLE_ROWS), str):
        return block
    return block._replace(footer=[f"{line}, which --json gives" for line in block.footer])


def _policy_data(policy: Policy) -> dict[str, object]:
    rules = [{"states": [*map(str, case)], "action": str(best)} for case, best in policy.rules()]
    return {"variables": policy.names, "rules": rules}


def _value_table(values: list[dict[str, Any]] | None) -> Block:
    if values is None:
        return "For the value of information, name a variable with --value-of."
    rows = []
    for entry in sorted(values, key=lambda entry: -(entry["value"] or 0)):
        figure = "too large" if entry["value"] is None else f"{entry['value']:.6g}"
        rows.append([entry["variable"], entry["before"], figure])
    return Tabular("Value of information", ["observing", "before", "value"], rows) if rows else ""
