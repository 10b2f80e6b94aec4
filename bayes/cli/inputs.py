"""From the words of a command line to a model, targets and evidence."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeGuard

import bayes
from bayes.cli.output import note
from bayes.errors import FormatError, InvalidQuery, UnknownVariable, listing

if TYPE_CHECKING:
    from bayes import DecisionNetwork, DynamicNetwork, MarkovField, Network
    from bayes.model import Evidence, ModelData, State, Variable
    from bayes.model.evidence import Likelihoods

AnyModel: TypeAlias = "Network | MarkovField"


def model_named(name: str) -> AnyModel | DecisionNetwork | DynamicNetwork:
    """The model in a file or, if there is no such file, the example of that name."""
    path = Path(name)
    if name in bayes.examples.__all__ and not path.is_file():
        example: Network | DecisionNetwork | DynamicNetwork = getattr(bayes.examples, name)()
        return example
    if not path.exists():
        examples = ", ".join(bayes.examples.__all__)
        raise FormatError(f"{name}: no such file, nor an example ({examples})")
    return bayes.load(path)


def is_dynamic(model: object) -> TypeGuard[DynamicNetwork]:
    """Whether a model is a dynamic network, found without loading the code for those."""
    from bayes.model.dynamic_network_data import DynamicNetworkData

    return isinstance(model, DynamicNetworkData)


def dynamic_network_named(name: str) -> DynamicNetwork:
    """As `model_named`, for a command that needs a dynamic network."""
    if not is_dynamic(model := model_named(name)):
        advice = "Try the example umbrella"
        if isinstance(model, bayes.DecisionNetwork):
            advice = "It has decisions, so any steps in it are unrolled; `bayes decide` solves it"
        raise InvalidQuery(f"{name} holds no dynamic network to filter. {advice}")
    return model


def anything_named(name: str) -> AnyModel | DecisionNetwork:
    """As `model_named`, for a command that knows nothing of time."""
    return _static(model_named(name), name)


def _static(model: object, name: str) -> AnyModel | DecisionNetwork:
    if isinstance(model, (bayes.Network, bayes.MarkovField, bayes.DecisionNetwork)):
        return model
    raise InvalidQuery(
        f"{name} holds a dynamic network, which this command cannot use. `bayes filter` follows"
        " it through time, and in Python it has `unroll` and `fit`"
    )


def outline_named(name: str) -> AnyModel | DecisionNetwork:
    """As `model_named`. A dynamic network gives its first two steps, which have all its tables."""
    if not is_dynamic(model := model_named(name)):
        return _static(model, name)
    note(f"{name} holds a dynamic network. These are its first two steps")
    return model.unroll(2)


def as_graph(model: object, name: str) -> Network | DecisionNetwork:
    """The model of some name, for a command that needs arrows."""
    if isinstance(static := _static(model, name), bayes.MarkovField):
        raise _no_arrows(name)
    return static


def decision_network_named(name: str) -> DecisionNetwork:
    """As `anything_named`, for a command that needs a decision network."""
    if not isinstance(model := anything_named(name), bayes.DecisionNetwork):
        raise InvalidQuery(
            f"{name} has no decision or utility nodes, so there is nothing to decide."
            " Try the example used_piano"
        )
    return model


def network_named(name: str) -> Network:
    """As `anything_named`, for a command that needs a Bayesian network."""
    return as_network(model_named(name), name)


def as_network(model: object, name: str) -> Network:
    """The model of some name, if it is a Bayesian network."""
    if isinstance(graph := as_graph(model, name), bayes.DecisionNetwork):
        raise InvalidQuery(
            f"{name} holds a decision network; this command needs a Bayesian network."
            " To solve it, use `bayes decide`"
        )
    return graph


def _no_arrows(name: str) -> InvalidQuery:
    return InvalidQuery(f"{name} holds a Markov field; this command needs a Bayesian network")


def names_listed(texts: Iterable[str], known: Container[str]) -> list[str]:
    """Names between commas, unless a whole text is one, such as Pit(1,2)."""
    parts = ([text] if text in known else map(str.strip, text.split(",")) for text in texts)
    return [name for names in parts for name in names]


def targets(model: ModelData, names: Iterable[str]) -> list[str]:
    """The names, each once, if they are all variables."""
    for name in names:
        if "=" in name and name not in model.variables:
            raise UnknownVariable(f"no variable {name!r}; for evidence, write --given {name}")
    return [model.variables[name].name for name in dict.fromkeys(names)]


def evidence(
    model: ModelData,
    given: Iterable[str],
    likelihoods: Iterable[str] = (),
    evid: Path | None = None,
) -> Evidence:
    """All that the options say was observed; they may not disagree."""
    found: dict[str, State | Likelihoods] = dict(bayes.load_evidence(evid, model)) if evid else {}
    for name, seen in _findings(model, given, likelihoods):
        if found.setdefault(name, seen) != seen:
            raise InvalidQuery(f"{name!r} is observed twice, as {found[name]} and as {seen}")
    return found


def settings(model: ModelData, texts: Iterable[str], option: str = "--do") -> dict[str, State]:
    """The states that an option sets; they may not disagree."""
    found: dict[str, State] = {}
    for text in texts:
        variable, written = _assignment(model, text, f"{option} takes NAME=STATE")
        name, state = variable.name, variable.states[variable.index(written)]
        if found.setdefault(name, state) != state:
            raise InvalidQuery(f"{name!r} is set twice, to {found[name]} and to {state}")
    return found


def _findings(
    model: ModelData, given: Iterable[str], likelihoods: Iterable[str]
) -> Iterator[tuple[str, State | Likelihoods]]:
    for text in given:
        variable, state = _assignment(model, text, "--given takes NAME=STATE")
        yield variable.name, variable.states[variable.index(state)]
    for text in likelihoods:
        variable, weights = _assignment(model, text, "--likelihood takes NAME=NUMBER,NUMBER...")
        yield variable.name, _weights(variable, weights)


def _assignment(model: ModelData, text: str, usage: str) -> tuple[Variable, str]:
    """Both sides of NAME=VALUE, either of which may hold a '=' too, as in CO2=>=7.5."""
    sides = [(text[: sign.start()], text[sign.end() :]) for sign in re.finditer("=", text)]
    sides += [(name.strip(), value.strip()) for name, value in sides]
    for name, value in sides:
        if name in model.variables:
            return model.variables[name], value
    refuse_comparison(model, text)
    if not sides:
        raise InvalidQuery(f"{usage}, not {text!r}")
    return model.variables[sides[0][0]], sides[0][1]  # which fails, and offers the nearest name


def refuse_comparison(model: ModelData, text: str) -> None:
    """Explain what to write in place of a text such as BMI>=30."""
    name, *bound = (part.strip() for part in re.split("[<>≤≥]", text, maxsplit=1))
    if bound and name in model.variables:
        variable = model.variables[name]
        number = " or a number" if variable.intervals else ""
        raise InvalidQuery(
            f"{text!r}: < and > cannot be used. Write {name}= and one state{number}."
            f" Its states are {listing([repr(label) for label in variable.labels])}"
        ) from None


def _weights(variable: Variable, text: str) -> Likelihoods:
    try:
        return dict(zip(variable.states, map(float, text.split(",")), strict=True))
    except ValueError:
        states = ", ".join(variable.labels)
        message = f"--likelihood {variable.name} needs a number for each of {states}, not {text!r}"
        raise InvalidQuery(message) from None
