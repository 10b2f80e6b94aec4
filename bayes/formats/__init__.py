"""Network files: BIF, XMLBIF, Hugin NET, GeNIe XDSL and UAI, plain or gzipped.

Each format is a module with `read(text, builder)` and `write(model)`, and a row in FORMATS.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from math import prod
from os import PathLike
from pathlib import Path
from typing import NamedTuple
from warnings import warn

from bayes.errors import FormatError, LossWarning
from bayes.files import MEGABYTE, decode, plain_lines, read_bytes, read_text, write_text
from bayes.formats.builder import MOST_BYTES, MOST_NUMBERS, LineError, NetworkBuilder
from bayes.formats.interval_means import take_noted_means
from bayes.formats.losses import Losses, with_checksums
from bayes.formats.unread import XML_ROOT, unread_format
from bayes.model import Evidence, Factor, ModelData, NetworkData, NoisyMax, State
from bayes.model.decision_network_data import DecisionNetworkData
from bayes.model.dynamic_network_data import DynamicNetworkData
from bayes.model.network_data import all_factors

__all__ = [
    "format_for", "load_evidence", "read_model", "read_structure", "save_evidence", "write_model",
]  # fmt: skip

COMPACT_ADVICE = "only .xdsl keeps it compact, if each parent has a state without effect"
LONGEST_MESSAGE = 500
OPENING_LENGTH = 1 << 16  # how far into a file to look for its format's opening


class Format(NamedTuple):
    """A format's module, its files' suffixes, and how its files begin, after any comments."""

    module: str
    suffixes: tuple[str, ...]
    opening: str


FORMATS = (
    Format("bif", (".bif",), r"(?i:network|variable|probability)\b"),
    Format("xdsl", (".xdsl",), XML_ROOT + r"smile\b"),
    Format("xmlbif", (".xml", ".xmlbif", ".bifxml"), XML_ROOT + r"(?i:bif|network)\b"),
    Format("hugin", (".net", ".hugin"), r"(?:net|class|node|discrete)\b"),
    Format("uai", (".uai",), r"(?i:bayes|markov)\s+[\d#]"),
)
COMMENTS = re.compile(r"(?:\s++|(?://|%|#).*+|/\*(?s:.*?)\*/)*+")
GZIP_SUFFIX = re.compile(r"\.gz\Z", re.IGNORECASE)
XML_ENCODING = re.compile(rb"""<\?xml[^>]{,60}encoding=["'](?!utf|us-|ascii)([\w-]+)""", re.I)


def read_model(
    path: str | PathLike[str], new_builder: Callable[[str], NetworkBuilder] = NetworkBuilder
) -> ModelData:
    """The model in a file. Its content tells the format; only UAI can hold a Markov field.

    `new_builder` is given the file's stem. Its builder decides what to do about a faulty table.
    """
    file = Path(path)
    stem, suffix = _stem_and_suffix(file)
    opening, by_content = "", None
    try:
        with _naming(file):
            text = _text(file)
            opening = COMMENTS.sub("", text[:OPENING_LENGTH], count=1)
            by_content = next(
                (known for known in FORMATS if re.match(known.opening, opening)), None
            )
            if not (chosen := by_content or _format_of_suffix(suffix)):
                raise LineError(1, "this is not a BIF, XMLBIF, Hugin NET, GeNIe XDSL or UAI file")
            builder = new_builder(stem)
            model: ModelData = import_module(f"{__name__}.{chosen.module}").read(text, builder)
    except FormatError:
        if cause := unread_format(opening, "" if by_content else suffix):
            raise FormatError(f"{file}: {cause}") from None
        raise
    network = model.first if isinstance(model, DynamicNetworkData) else model
    if isinstance(network, NetworkData):
        take_noted_means(network)
        network.metadata = with_checksums(network)
    return model


def read_structure(path: str | PathLike[str]) -> NetworkData:
    """The network in a file, to be fitted: a missing table or a row of placeholders is uniform."""
    model = read_model(path, partial(NetworkBuilder, to_fit=True))
    if isinstance(model, DynamicNetworkData):
        raise FormatError(f"{path} holds a dynamic network; load it, and call its `fit`")
    if isinstance(model, DecisionNetworkData) or not isinstance(model, NetworkData):
        kind = "a decision network" if isinstance(model, NetworkData) else "a Markov field"
        raise FormatError(f"{path} holds {kind}; only a Bayesian network can be fitted")
    return model


def write_model(model: ModelData, path: str | PathLike[str]) -> None:
    """Write a model, whole or not at all, in the format that the file's suffix names.

    What the file will lack is told in a `LossWarning`, before anything is replaced.
    """
    file = Path(path)
    chosen = format_for(file).module
    module = import_module(f"{__name__}.{chosen}")
    write, later = module.write, list[Factor]()
    try:
        if isinstance(model, DynamicNetworkData):
            if chosen != "xdsl":
                raise FormatError("cannot hold a dynamic network; .xdsl can, or else unroll it")
            plate = module.PlateTables(model, module.is_compact)
            model, write, later = plate.first, partial(write, plate=plate), [*plate.later.values()]
        if chosen != "uai" and not isinstance(model, NetworkData):
            raise FormatError("cannot hold a Markov field; only .uai can")
        full = [
            f for f in all_factors(model) + later if not (chosen == "xdsl" and module.is_compact(f))
        ]
        if isinstance(model, DecisionNetworkData):
            if chosen in ("bif", "uai"):
                raise FormatError("cannot hold a decision network; .xdsl, .net and .xml can")
            full += model.utilities.values()
        _check_sizes(full)
        losses = Losses(model, chosen, full) if isinstance(model, NetworkData) else None
        text = write(losses.network if losses else model)
        if len(text.encode()) > MOST_BYTES:
            raise FormatError(f"would pass the limit of {MOST_BYTES // MEGABYTE} MB")
    except (FormatError, UnicodeEncodeError) as error:
        raise FormatError(f"{file}: {error}") from None
    for message in losses.messages() if losses else ():
        warn(f"{file} {message}", LossWarning, stacklevel=3)
    write_text(file, text)


def _check_sizes(factors: list[Factor]) -> None:
    """Refuse tables that could not be loaded again, before any noisy node is written out."""
    sizes = [prod(variable.size for variable in factor.variables) for factor in factors]
    if sum(sizes) <= MOST_NUMBERS:
        return
    cause = f"would pass the limit of {MOST_NUMBERS:,} numbers"
    if isinstance(largest := factors[sizes.index(max(sizes))], NoisyMax):
        cause += f" with the full table of the noisy node {largest.names[-1]!r}; {COMPACT_ADVICE}"
    raise FormatError(cause)


def load_evidence(path: str | PathLike[str], model: ModelData) -> dict[str, State]:
    """The observations in a UAI .evid file, which numbers a model's variables and states."""
    from bayes.formats.uai import read_evidence

    with _naming(file := Path(path)):
        return read_evidence(read_text(file, MOST_BYTES), list(model.variables.values()))


def save_evidence(evidence: Evidence, model: ModelData, path: str | PathLike[str]) -> None:
    """Write observations as a UAI .evid file."""
    from bayes.formats.uai import write_evidence

    write_text(Path(path), write_evidence(evidence, model.variables))


def format_for(file: Path) -> Format:
    """The format that a file's suffix asks for."""
    if chosen := _format_of_suffix(_stem_and_suffix(file)[1]):
        return chosen
    suffixes = ", ".join(known.suffixes[0] for known in FORMATS)
    raise FormatError(f"{file}: the name must end in one of {suffixes}, and may then end in .gz")


@contextmanager
def _naming(file: Path) -> Iterator[None]:
    try:
        yield
    except LineError as error:
        cause = str(error)[:LONGEST_MESSAGE]  # it may quote a runaway word
        raise FormatError(f"{file}, line {error.line}: {cause}") from None


def _text(file: Path) -> str:
    content = read_bytes(file, MOST_BYTES)
    declared = XML_ENCODING.match(content)
    if not declared:
        return plain_lines(decode(content, file))
    try:
        return plain_lines(content.decode(declared[1].decode()))
    except (LookupError, UnicodeError) as error:
        raise LineError(1, f"the declared encoding does not fit: {error}") from None


def _stem_and_suffix(file: Path) -> tuple[str, str]:
    stem, dot, suffix = GZIP_SUFFIX.sub("", file.name).rpartition(".")
    return stem or suffix, dot + suffix.lower()


def _format_of_suffix(suffix: str) -> Format | None:
    return next((known for known in FORMATS if suffix in known.suffixes), None)
