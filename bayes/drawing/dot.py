"""A network's graph in the DOT language of Graphviz."""

from bayes.drawing.diagram import cards_for, line_width, sizes_of
from bayes.drawing.layout import arrows_of
from bayes.drawing.placement import at_own_positions
from bayes.model import NetworkData
from bayes.model.decision_network_data import kind_of
from bayes.model.structure_notes import arrows_into

SHAPES = {"chance": "", "decision": ", style=solid", "utility": ", shape=diamond, style=solid"}


def to_dot(network: NetworkData) -> str:
    """The graph as DOT text, in which every name stays text."""
    node = {name: f"n{at}" for at, name in enumerate(network.variables)}
    # Of Graphviz's engines, neato leaves a node where it is pinned. Its y grows upwards.
    placed = at_own_positions(network, sizes_of(cards_for(network, bars=False, tables=False)))
    centres = placed.centres if placed else {}
    pins = {name: f', pos="{x:.0f},{-y:.0f}!"' for name, (x, y) in centres.items()}
    labels = {name: _quoted(network.metadata.node(name).label or name) for name in node}
    kinds = {name: kind_of(network, name) for name in node}
    styles = {
        (a, b): ["style=dashed"] if kinds[b] == "decision" else [] for a, b in arrows_of(network)
    }
    for child in node:
        for parent, is_arbitrary, strength in arrows_into(network, child):
            if is_arbitrary:
                styles[parent, child].append("dir=none")
            if strength is not None:
                styles[parent, child].append(f"penwidth={line_width(strength):.1f}")
    options = {arrow: f" [{', '.join(parts)}]" if parts else "" for arrow, parts in styles.items()}
    lines = [
        *(["layout=neato; inputscale=72;"] if pins else []),
        "node [shape=box, style=rounded];",
        *(
            f"{node[name]} [label={labels[name]}{SHAPES[kinds[name]]}{pins.get(name, '')}];"
            for name in node
        ),
        *(f"{node[a]} -> {node[b]}{options[a, b]};" for a, b in options),
    ]
    return "\n  ".join([f"digraph {_quoted(network.name)} {{", *lines]) + "\n}\n"


def _quoted(text: str) -> str:
    """In a label, Graphviz reads both backslash escapes and HTML entities."""
    escapes = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "&": "&amp;"}
    return f'"{text.translate(str.maketrans(escapes))}"'
