"""`bayes info`: what a model is made of."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import log10, prod
from typing import TYPE_CHECKING, Any

import bayes
from bayes.cli import inputs
from bayes.cli.inputs import AnyModel
from bayes.cli.options import FileArgument, JsonFlag
from bayes.cli.output import CommandOutput, progress
from bayes.documents import aligned, as_text, decimal
from bayes.errors import InvalidQuery, TooLarge, listing
from bayes.files import MEGABYTE

if TYPE_CHECKING:
    from bayes import DecisionNetwork, Factor, Metadata, Network, NodeMetadata

MOST_FACTORS_WRITTEN_OUT = 12
MOST_TABLE_ROWS = 200
MOST_NOISY_ENTRIES = 2**20


def info(file: FileArgument, /, *variables: str, json: JsonFlag = False) -> None:
    """Describe a network: its variables, arrows, parameters and the cost of exact inference.

    Args:
        variables: Show these variables' tables and Markov blankets instead.
    """
    model = inputs.outline_named(file)
    names = inputs.targets(model, variables)
    (node_details(model, names) if names else _overview(model)).show(json)


def _overview(model: AnyModel | DecisionNetwork) -> CommandOutput:
    """The model's size, its variables, and what exact inference would cost."""
    cost, width = (
        _to_solve(model) if isinstance(model, bayes.DecisionNetwork) else _exact_cost(model)
    )
    variables: dict[str, dict[str, Any]] = {
        name: {"states": variable.labels} for name, variable in model.variables.items()
    }
    header, rows = ["variable", "states"], [[n, listing(v["states"])] for n, v in variables.items()]
    data: dict[str, object] = {"network": model.name, "variables": variables}
    if isinstance(model, bayes.DecisionNetwork):
        header.insert(1, "kind")
        for row, name in zip(rows, model.variables, strict=True):
            variables[name] |= _kind(model, name)
            row[1:] = [model.kind(name), listing(variables[name]["states"])]
    if not isinstance(model, bayes.MarkovField):
        header.append("parents")
        for row, (name, parents) in zip(rows, model.parents.items(), strict=True):
            row.append(", ".join(parents))
            variables[name]["parents"] = list(parents)
        summary, counts = _sizes(model)
        summary[1:1] = _text_lines(model.metadata)
        data |= _metadata(model.metadata)
        for name, node in model.metadata.nodes.items():
            variables[name] |= _metadata(node)
        if any(node.label for node in model.metadata.nodes.values()):
            header.append("label")
            for row in rows:
                row.append(_one_line(model.metadata.node(row[0]).label))
    else:
        size = f"{len(rows):,} variables, {len(model.factors):,} factors"
        summary = [f"{model.name}: a Markov field; {size}"]
        counts = {"factors": len(model.factors)}
    lines = [*summary, cost, "", *aligned([header, *rows])]
    return CommandOutput(lines, data | counts | {"width": width})


def _to_solve(diagram: DecisionNetwork) -> tuple[str, None]:
    decisions = listing(list(diagram.decisions)) or "none"
    return f"Decisions: {decisions}. `bayes decide` solves it", None


def _kind(diagram: DecisionNetwork, name: str) -> dict[str, Any]:
    """A node's kind, and its states: a utility node has none."""
    kind = diagram.kind(name)
    return {"kind": kind, "states": [] if kind == "utility" else diagram.variables[name].labels}


def _exact_cost(model: AnyModel) -> tuple[str, int | None]:
    """What all the marginals would cost, and the width, unless no order was found at all."""
    try:
        with progress("Planning"):
            plan = model.plan()
    except TooLarge as refusal:
        return f"Without evidence, {refusal}", None
    cost = (
        f"Exact inference without evidence: width {plan.width}, largest table "
        f"{_count(plan.largest_table)} numbers, about {_count(plan.memory // MEGABYTE + 1)} MB"
    )
    return cost, plan.width


def _sizes(network: Network | DecisionNetwork) -> tuple[list[str], dict[str, object]]:
    from bayes.model.decision_network_data import node_counts

    arrows = sum(map(len, network.parents.values()))
    if isinstance(network, bayes.DecisionNetwork):
        title = f"{network.name}: a decision network; {node_counts(network)}, {arrows:,} arrows"
        return [title], {"arrows": arrows}
    needed, joint = network.parameter_count(), network.joint_parameter_count()
    size = f"{len(network.variables):,} variables, {arrows:,} arrows"
    lines = [
        f"{network.name}: a Bayesian network; {size}",
        f"Free parameters: {needed:,}; the full joint would need {_count(joint)}",
    ]
    if len(network.variables) <= MOST_FACTORS_WRITTEN_OUT:
        lines.append(network.factorisation())
    return lines, {"arrows": arrows, "parameters": needed, "log10_joint_size": log10(joint + 1)}


def _metadata(metadata: Metadata | NodeMetadata) -> dict[str, Any]:
    """The fields that are set, for JSON."""
    fields = {
        field: value
        for field, value in metadata._asdict().items()
        if value and field not in ("nodes", "extras")
    }
    return {
        field: {str(key): text for key, text in value.items()}
        if isinstance(value, Mapping)
        else value
        for field, value in fields.items()
    }


def _text_lines(metadata: Metadata | NodeMetadata) -> Iterator[str]:
    """The labels, descriptions and properties, a line for each."""
    for field, value in _metadata(metadata).items():
        if isinstance(value, str):
            yield f"  {field}: {_one_line(value)}"
        elif isinstance(value, dict):
            title = "property" if field == "properties" else f"{field[len('state_') : -1]} of"
            yield from (_one_line(f"{title} {key}: {text}", "  ") for key, text in value.items())


def _one_line(text: str, indent: str = "") -> str:
    """A file's text, without what a terminal would take for a command."""
    return indent + " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _count(number: int) -> str:
    """A whole number of any size.

    >>> _count(31), _count(2**5000)
    ('31', '10^1505')
    """
    return f"{number:,}" if number < 10**12 else f"10^{log10(number):.0f}"


def node_details(model: AnyModel | DecisionNetwork, names: Sequence[str]) -> CommandOutput:
    """Some variables' tables, and their places in the graph."""
    if isinstance(model, bayes.MarkovField):
        raise InvalidQuery("a Markov field has no table for each variable; name none")
    lines: list[str] = []
    variables = tables(model, names)
    for name in names:
        links = {"children": model.children[name]}
        if isinstance(model, bayes.Network):
            links["Markov blanket"] = model.markov_blanket(name)
        lines += table_lines(model, name)
        lines += [f"  {title}: {', '.join(nodes) or 'none'}" for title, nodes in links.items()]
        lines += _text_lines(model.metadata.node(name))
        variables[name] |= _metadata(model.metadata.node(name))
        variables[name] |= {
            title.lower().replace(" ", "_"): nodes for title, nodes in links.items()
        }
    return CommandOutput(lines, {"network": model.name, "variables": variables})


def tables(
    network: Network | DecisionNetwork, names: Iterable[str]
) -> dict[str, dict[str, object]]:
    """Each variable's states, parents and table, whose axes are the parents and then itself."""
    return {
        name: {
            "states": network.variables[name].labels,
            "parents": network.parents[name],
            **_definition(network, name),
        }
        for name in names
    }


def _definition(network: Network | DecisionNetwork, name: str) -> dict[str, object]:
    if isinstance(network, bayes.Network):
        return _numbers(network.factors[name])
    if name in network.weights:
        return _kind(network, name) | {"weights": network.weights[name]}
    table = {**network.factors, **network.utilities}[name]
    return _kind(network, name) | ({} if name in network.decisions else _numbers(table))


def _numbers(cpt: Factor) -> dict[str, object]:
    """A table; a noisy node has its effects and leak too, and those alone if the table is vast."""
    from bayes.model import NoisyMax

    if not isinstance(cpt, NoisyMax):
        return {"table": cpt.table}
    fits = prod(variable.size for variable in cpt.variables) <= MOST_NOISY_ENTRIES
    effects = dict(zip(cpt.names, cpt.effects, strict=False))
    lowest = cpt.variables[-1].labels[cpt.lowest]
    noisy = {"effects": effects, "leak": cpt.leak, "lowest": lowest}
    return {"table": cpt.table if fits else None, "noisy_max": noisy}


def table_lines(network: Network | DecisionNetwork, name: str) -> list[str]:
    """A node's table; for a decision, its actions and what is known when it is made."""
    from bayes.model.node_tables import node_table
    from bayes.model.printing import TableStyle

    style = TableStyle(MOST_TABLE_ROWS, probability=decimal, heading="{state}")
    if table := node_table(network, name, style):
        footer = [f"{line}, which --json gives" for line in table.footer]
        return as_text([table._replace(footer=footer)]).split("\n")
    actions, known = network.variables[name].labels, ", ".join(network.parents[name])
    return [
        f"{name}, a decision among {', '.join(actions)}",
        f"  made knowing: {known or 'nothing'}",
    ]
