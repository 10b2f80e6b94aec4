"""A picture as an SVG file. Colours are attributes, since slide programs ignore style sheets."""

from collections.abc import Mapping
from functools import cache

from bayes.documents.elements import Element, element, markup
from bayes.drawing.cards import CELL_SIZE, STATE_SIZE, TITLE_SIZE, Look
from bayes.drawing.diagram import Diagram, cards_for, sizes_of
from bayes.drawing.layout import arrows_of
from bayes.drawing.placement import place
from bayes.inference.junction_tree import JunctionTreeEngine
from bayes.model import Evidence, Findings, NetworkData
from bayes.model.dag import Arrow

INK, SOFT, EDGE, LINE = "#1b1428", "#554f78", "#8c86b2", "#66608f"
AMBER, MINT, CORAL, SKY, BROWN = "#ffc83d", "#067a5c", "#c72c41", "#1266c4", "#9a6200"
MIDDLE, BOLD = {"text_anchor": "middle"}, {"font_weight": "bold"}

PAINT: Mapping[str, Mapping[str, object]] = {
    "card": {"fill": "white", "stroke": EDGE, "stroke_width": 1.3},
    "card observed": {"fill": "white", "stroke": AMBER, "stroke_width": 3},
    "card decision": {"fill": "#e3f0ff", "stroke": SKY, "stroke_width": 1.6},
    "card decision observed": {"fill": "#e3f0ff", "stroke": AMBER, "stroke_width": 3},
    "card utility": {"fill": "#d9f5ec", "stroke": MINT, "stroke_width": 1.6},
    "name": {"font_size": TITLE_SIZE, **MIDDLE, **BOLD},
    "track": {"fill": "#efedf8"},
    "outline": {"fill": "none", "stroke": MINT, "stroke_width": 2.5},
    "bar": {"fill": "#b3c0fb"},
    "bar observed": {"fill": AMBER},
    "label observed": BOLD,
    "figure": {"text_anchor": "end", **BOLD},
    "figure middle": {**MIDDLE, **BOLD},
    "up": {"fill": MINT},
    "down": {"fill": CORAL},
    "cell": {"font_size": CELL_SIZE, **MIDDLE},
    "cell head": {"font_size": CELL_SIZE, "fill": SOFT, **MIDDLE, **BOLD},
    "rule": {"stroke": EDGE},
    "pill": {"fill": SOFT},
    "caption": {"fill": "white", "font_size": CELL_SIZE, **MIDDLE, **BOLD},
    "line": {"fill": "none", "stroke": LINE, "stroke_width": 1.8},
    "line informs": {
        "fill": "none",
        "stroke": LINE,
        "stroke_width": 1.8,
        "stroke_dasharray": "7 5",
    },
    "line cut": {"fill": "none", "stroke_dasharray": "3 7"},
    "tip": {"fill": LINE},
    "through": {"fill": "none", "stroke": LINE, "stroke_width": 1.8, "opacity": 0.3},
    "reach": {"fill": "none"},
}
MARKS = {
    **dict.fromkeys(["selected", "lit"], SKY),
    **dict.fromkeys(["active", "added", "current"], MINT),
    **dict.fromkeys(["blocked", "refused", "cut"], CORAL),
    "fixed": AMBER,
    "reversed": BROWN,
}
"""The classes that light a node or an arrow, and their colours."""
TINTS = {"tint1": "#fcebe2", "tint2": "#f9d1bb", "tint3": "#f5b694", "tint4": "#f19b6d"}


def to_svg(network: NetworkData, evidence: Evidence | None = None, *, tables: bool = False) -> str:
    """The graph. With evidence, even none at all, each node has bars for its posterior."""
    return markup(picture(network, evidence, tables=tables), xml=True) + "\n"


def picture(
    network: NetworkData, evidence: Evidence | None = None, *, tables: bool = False
) -> Element:
    """The same as a tree, for a document."""
    cards = cards_for(network, bars=evidence is not None, tables=tables)
    looks = {} if evidence is None else _posteriors(network, evidence)
    placement = place(network, sizes_of(cards), may_pack=evidence is not None)
    diagram = Diagram(cards, placement, arrows_of(network))
    return _svg(network.metadata.label or network.name, diagram, looks, {})


def _posteriors(network: NetworkData, evidence: Evidence) -> dict[str, Look]:
    findings = Findings.read(network.variables, evidence)
    hard, soft = findings.hard, findings.soft
    looks = {name: Look.certain(network.variables[name].size, at) for name, at in hard.items()}
    for name, posterior in JunctionTreeEngine(network).marginals(evidence).items():
        looks[name] = Look(
            tuple(posterior.table.tolist()), tag="soft evidence" if name in soft else ""
        )
    return looks


def svg_file(
    title: str, diagram: Diagram, looks: Mapping[str, Look], arrows: Mapping[Arrow, str]
) -> str:
    """The text of the file."""
    return markup(_svg(title, diagram, looks, arrows), xml=True) + "\n"


def _svg(
    title: str, diagram: Diagram, looks: Mapping[str, Look], arrows: Mapping[Arrow, str]
) -> Element:
    left, top, right, bottom = map(round, diagram.bounds)
    size = {"width": right - left, "height": bottom - top}
    root = element(
        "svg",
        "",
        element("title", "", title),
        element("rect", x=left, y=top, fill="white", **size),
        diagram.draw(looks, arrows),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"{left} {top} {right - left} {bottom - top}",
        role="img",
        font_family="Helvetica, Arial, sans-serif",
        font_size=STATE_SIZE,
        fill=INK,
        **size,
    )
    return _painted(root, None)


def _painted(tree: Element, mark: str | None) -> Element:
    """An element with paint in place of its classes. A lit group passes its colour on."""
    tag, attributes, children = tree
    paint, mark, tint = _paint(attributes.get("class", ""), mark)
    if tint:
        card = next(c for c in children if isinstance(c, Element) and c.tag == "rect")
        tinted = card._replace(attributes=card.attributes | {"style": f"fill:{tint}"})
        children = tuple(tinted if c is card else c for c in children)
    kept = {k: v for k, v in attributes.items() if k != "class" and not k.startswith("data-")}
    if "stroke-width" in kept and not mark:  # an arrow's strength
        paint = paint | {"stroke-width": kept["stroke-width"]}
    inside = [c if isinstance(c, str) else _painted(c, mark) for c in children]
    return Element(tag, kept | paint, tuple(inside))


@cache
def _paint(written: str, mark: str | None) -> tuple[dict[str, str], str | None, str | None]:
    """For some classes inside a lit group or not: their attributes, their mark and their tint."""
    classes = written.split() or [""]
    mark = next((MARKS[name] for name in classes if name in MARKS), mark)
    paint = dict(PAINT.get(written) or PAINT.get(classes[0], {}))
    if mark and classes[0] in ("card", "line"):
        paint |= {"stroke": mark, "stroke_width": 3.5}
    if mark and classes[0] in ("tip", "pill"):
        paint |= {"fill": mark}
    if "dim" in classes:
        paint |= {"opacity": 0.3}
    tint = next((TINTS[name] for name in classes if name in TINTS), None)
    return element("", **paint).attributes, mark, tint
