"""The means of learnt intervals, which a file holds as a property of their node."""

from contextlib import suppress

from bayes.model import Interval, Metadata, NetworkData

PROPERTY = "interval_means"  # for each state, mean:lowest:highest or UNKNOWN, with spaces between
UNKNOWN = "none"


def with_means_noted(network: NetworkData) -> Metadata:
    """The network's metadata, with that property for each node whose intervals have means."""
    words = {name: list(map(_word, states)) for name, states in network.variables.values()}
    texts = {name: " ".join(words[name]) for name in words if set(words[name]) != {UNKNOWN}}
    return network.metadata.with_property(PROPERTY, texts)


def _word(state: object) -> str:
    if not isinstance(state, Interval) or state.case_mean is None:
        return UNKNOWN
    return ":".join(map(repr, [state.case_mean, *state.case_range]))


def take_noted_means(network: NetworkData) -> None:
    """Move the means of a network that has just been read from its metadata to its intervals.

    If another program has changed the states, a mean that no longer fits its interval is ignored.
    """
    for name, text in network.metadata.property_texts(PROPERTY).items():
        for state, word in zip(network.variables[name].states, text.split(), strict=False):
            with suppress(ValueError):
                mean, *ends = map(float, word.split(":"))
                if isinstance(state, Interval) and state.low <= mean <= state.high:
                    state.case_mean = mean
                    state.case_range = tuple(ends) if len(ends) == 2 else ()
    network.metadata = network.metadata.with_property(PROPERTY, {})
