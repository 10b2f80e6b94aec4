"""Writing Hugin NET in the part of the language that pyAgrum and pgmpy read too."""

import re
from collections.abc import Iterable, Mapping

from bayes.formats import properties, writing
from bayes.formats.spelling import Spelling, identifier, respelt, without_accents
from bayes.model import NetworkData, Table
from bayes.model.decision_network_data import kind_of
from bayes.model.metadata import Extra, Position
from bayes.model.positions import all_positions

NODE_SIZE = "node_size = (120 50);"
NAME = re.compile(r"(?!(?:net|node|potential|data|experience)\Z)[A-Za-z_]\w*", re.ASCII)
KEY = re.compile(r"(?!HR|(?:name|ID|states|subtype|state_values|node_size)\Z)" + NAME.pattern, re.A)
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff]")
# pgmpy finds statements by these words, even inside a string.
STATEMENT = re.compile(r"node(?= +[\w-])|potential(?=\s*\()|(?:states|data)(?=\s*=)")
PGMPY_LABEL = re.compile(r"(?:(?![(),/\\])[!-~])+")


def plain(text: str) -> str:
    """The nearest text that all three read as one string; pyAgrum has no escape for a quote."""
    text = CONTROL.sub(" ", text).replace('"', "'").replace("/*", "/ *")
    return STATEMENT.sub(lambda word: word[0].capitalize(), text)


DIALECT = properties.Dialect(plain, KEY.fullmatch, "HR_Desc", "HR_State_")


def upside_down(positions: Mapping[str, Position]) -> dict[str, Position]:
    """Hugin's y grows upwards. The picture is turned over in place, so twice changes nothing."""
    heights = [y for _, y in positions.values()]
    axis = min(heights, default=0) + max(heights, default=0)
    return {name: (x, axis - y) for name, (x, y) in positions.items()}


def write(network: NetworkData) -> str:
    """A network as NET text."""
    ids = dict(zip(network.variables, respelt(network.variables, NAME.fullmatch), strict=True))
    spelling, kept = Spelling(), _kept(network.metadata.extras, "net")
    name = spelling.record("name", plain(network.name) or "network", network.name)
    texts = {"name": name} | properties.written(network.metadata, spelling, DIALECT)
    size = [] if any(line.startswith("node_size") for line in kept) else [NODE_SIZE]
    lines = _block("net", [*_attributes(texts), *size, *kept])
    for_hugin = any(line.startswith("HR") for line in kept)
    positions = upside_down(all_positions(network))
    for name in network.variables:
        attributes = _node(network, name, ids[name], positions[name], for_hugin)
        keyword = kind_of(network, name).replace("chance", "node")
        lines += _block(f"{keyword} {ids[name]}", attributes)
    for name, parents in network.parents.items():
        family = " ".join([ids[name], *(["|"] if parents else []), *map(ids.__getitem__, parents)])
        title = f"potential ( {family} )".replace("node ", "node\n")  # as in STATEMENT
        kept = _kept(network.metadata.node(name).extras, "potential")
        if kind_of(network, name) != "decision":
            kept.insert(0, f"data = {_nested(writing.table_of(network, name))};")
        lines += _block(title, kept)
    return "\n".join(lines) + "\n"


def _node(
    network: NetworkData, name: str, written: str, position: Position, for_hugin: bool
) -> list[str]:
    """A node's attributes. pyAgrum reads only ASCII states, but Hugin's own file keeps others."""
    variable, metadata, spelling = network.variables[name], network.metadata.node(name), Spelling()

    def is_label(text: str) -> bool:
        return bool(text) and plain(text) == text and (for_hugin or text.isascii())

    labels = respelt(variable.labels, is_label, _ascii_label)
    spelling.record("name", written, name)
    spelling.record_states(labels, variable)
    titled = metadata._replace(label=metadata.label or name)
    texts = _attributes(properties.written(titled, spelling, DIALECT, variable))
    place = f"position = ({position[0]} {position[1]});"
    states = [] if kind_of(network, name) == "utility" else _states(labels)
    return [texts[0], place, *states, *texts[1:], *_kept(metadata.extras, "node")]


def _ascii_label(text: str) -> str:
    label = plain(without_accents(text))
    return label if label and label.isascii() else identifier(text)


def _states(labels: list[str]) -> list[str]:
    """pgmpy splits labels at spaces and punctuation, and takes no notice of comment signs.

    So a comment gives it labels that it can read, and another hides the true ones from it.
    """
    simple = respelt(labels, PGMPY_LABEL.fullmatch)
    true, for_pgmpy = (f"= ({' '.join(map(_string, texts))});" for texts in (labels, simple))
    if simple == labels:
        return [f"states {true}"]
    return [f"% for pgmpy: states {for_pgmpy}", "states % for other programs", f"  {true}"]


def _kept(extras: Iterable[Extra], place: str) -> list[str]:
    return [extra.text for extra in extras if extra.place == place]


def _block(title: str, lines: Iterable[str]) -> list[str]:
    return [title, "{", *(f"  {line}" for line in lines), "}"]


def _attributes(texts: Mapping[str, str]) -> list[str]:
    return [f"{key} = {_string(text)};" for key, text in texts.items()]


def _string(text: str) -> str:
    return '"' + text.replace("\\", r"\\").replace("\n", r"\n") + '"'


def _nested(table: Table) -> str:
    """A table with one pair of brackets for each axis."""
    groups = [f"({row})" for row in writing.rows(table)]
    for size in reversed(table.shape[:-1]):
        starts = range(0, len(groups), size)
        groups = ["(" + "\n    ".join(groups[at : at + size]) + ")" for at in starts]
    return groups[0]
