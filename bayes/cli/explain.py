"""`bayes explain`: what matters to one posterior."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

from bayes.cli import inputs
from bayes.cli.options import FileArgument, GivenOption, JsonFlag, LikelihoodOption
from bayes.cli.output import CommandOutput, progress, spelt_evidence
from bayes.documents import Block, as_text

if TYPE_CHECKING:
    from bayes import analysis


def explain(
    file: FileArgument,
    target: Annotated[str, Parameter(help="NAME=STATE; or NAME, for its likeliest state.")],
    /,
    *,
    given: GivenOption = (),
    likelihood: LikelihoodOption = (),
    top: Annotated[int, Parameter(validator=validators.Number(gte=1))] = 10,
    json: JsonFlag = False,
) -> None:
    """Explain a posterior: what each finding did, what to observe next, which parameters matter.

    Args:
        given: An observation, NAME=STATE. Repeat it for each.
        top: How many rows of each ranking to give; by default, 10.
    """
    network = inputs.network_named(file)
    evidence = inputs.evidence(network, given, likelihood)
    names_state = "=" in target and target not in network.variables
    event = inputs.settings(network, [target], "the target") if names_state else None
    name = next(iter(event)) if event else target
    with progress("Explaining"):
        sensitivity = network.sensitivity(event or name, evidence)
        impact, information = network.impact(name, evidence), network.information(name, evidence)
    impact = impact.about(sensitivity.event[name])
    blocks: list[Block] = [
        impact.table(top) if impact else "",
        information.table(top) if information else "",
        sensitivity.table(top),
        sensitivity.verdict,
    ]
    least = sensitivity.least_reversal
    data: dict[str, object] = {
        "network": network.name,
        "evidence": spelt_evidence(evidence),
        "target": name,
        "state": str(sensitivity.event[name]),
        "posterior": sensitivity.posterior,
        "prior": impact.prior[impact.state],
        "entropy": information.entropy,
        "impact": [
            {
                "variable": observed,
                "without": {str(state): chance for state, chance in finding.without.items()},
                "change": finding.change,
                "distance": finding.distance,
                "conflict": finding.conflict,
            }
            for observed, finding in islice(impact.items(), top)
        ],
        "information": dict(islice(information.items(), top)),
        "sensitivity": list(map(_parameter_data, islice(sensitivity.influential(), top))),
        "least_reversal": least and _parameter_data(least),
    }
    CommandOutput([as_text(blocks, spaced=True)], data).show(json)


def _parameter_data(parameter: analysis.Parameter) -> dict[str, object]:
    return {
        "node": parameter.node,
        "state": str(parameter.state),
        "parents": spelt_evidence(parameter.parents),
        "value": parameter.value,
        "derivative": parameter.derivative,
        "range": parameter.range,
        "reversal": parameter.reversal,
    }
