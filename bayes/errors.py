"""Everything that `bayes` raises on purpose, and the wording that its messages share."""

from collections.abc import Iterable

MOST_CHOICES_LISTED = 8


class BayesError(Exception):
    """The base of every error that `bayes` raises on purpose."""

    __module__ = "bayes"

    def __init_subclass__(cls) -> None:
        # A traceback then shows the public name, such as bayes.UnknownVariable.
        if cls.__module__ == __name__:
            cls.__module__ = "bayes"


class InvalidNetwork(BayesError):
    """A variable, table or graph that defines no probability distribution."""

    def __init__(self, message: str, variable: str | None = None) -> None:
        super().__init__(message)
        self.variable = variable  # whose table or parents are at fault, where that is known


class InvalidQuery(BayesError):
    """A malformed query: an unknown method, no target, a negative likelihood."""


class UnknownName(BayesError, KeyError):
    """A failed look-up; also a `KeyError`, so that `in` and `get` work on our mappings."""

    def __str__(self) -> str:
        return BaseException.__str__(self)  # KeyError would put the message in quotes


class UnknownVariable(UnknownName):
    """A name that is not one of the variables."""


class UnknownState(UnknownName):
    """A value that is not one of a variable's states."""


class ImpossibleEvidence(BayesError):
    """Evidence of probability zero, for which no posterior is defined."""

    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(message)
        self.row = row  # in a batch of cases, counted from 0


class NotIdentifiable(BayesError):
    """A causal question whose answer the cases, or the network's tables, leave open.

    The advice is also held as data, so that a command or a page can put it in its own words.
    """

    def __init__(self, reason: str, required: Iterable[str] = (), can_assume: bool = True) -> None:
        self.reason = reason  # the message without any advice that names an option
        self.required = tuple(required)  # arrows such as "A->B"; the true one would settle it
        self.can_assume = can_assume  # whether `assume_causal` would give an answer
        super().__init__(reason)

    def __str__(self) -> str:
        return self.advising("required=", "assume_causal=True")

    def advising(self, require: str, assume: str) -> str:
        """The message, with this spelling of the two options."""
        parts = [self.reason]
        if self.required:
            parts.append(require + " or ".join(f'"{arrow}"' for arrow in self.required))
        if self.can_assume:
            parts.append(f"or take the network at its word with {assume}")
        return ", ".join(parts)


class TooLarge(BayesError):
    """A job past a stated limit, refused before it starts."""


class SamplingFailed(BayesError):
    """A sampler that cannot give a reliable estimate."""


class FormatError(BayesError):
    """A network that cannot be read from a file, or written to one."""


class DataError(BayesError):
    """A table of cases that cannot be used."""


class LossWarning(UserWarning):
    """A network is saved without something that the file cannot hold."""

    __module__ = "bayes"


def did_you_mean(word: object, choices: Iterable[object]) -> str:
    """A sentence that offers the nearest choice, or lists the choices if none is near.

    >>> did_you_mean("JonCalls", ["JohnCalls", "MaryCalls"])
    "Did you mean 'JohnCalls'?"
    >>> did_you_mean("aA", ["AA", "Aa", "bb"])
    "Did you mean 'AA' or 'Aa'?"
    >>> did_you_mean("snow", ["sunny", "rain"])
    "Choose from 'sunny', 'rain'."
    """
    from difflib import get_close_matches

    listed = list(choices)
    spellings = [str(choice).casefold() for choice in listed]
    if nearest := get_close_matches(str(word).casefold(), spellings, n=1):
        alike = [repr(c) for c, spelt in zip(listed, spellings, strict=True) if spelt in nearest]
        return f"Did you mean {' or '.join(dict.fromkeys(alike))}?"
    if not listed:
        return "There are none."
    return f"Choose from {listing([repr(choice) for choice in listed])}."


def listing(items: list[str], most: int = MOST_CHOICES_LISTED) -> str:
    """The items with commas between, cut short if they are many.

    >>> listing(list("abcde"), most=2)
    'a, b and 3 more'
    """
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest
