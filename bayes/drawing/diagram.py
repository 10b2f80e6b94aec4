"""A network's cards and arrows in their places: one picture, for files and for the explorer."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from bayes.documents.elements import Element, element
from bayes.drawing.arrows import ArrowShape, Diamond, Rectangle, card_boxes, routes
from bayes.drawing.cards import Card, Look, card_for, draw_card
from bayes.drawing.placement import CardSize, Placement
from bayes.model import NetworkData
from bayes.model.dag import Arrow

MARGIN = 18
PLAIN = Look()


class Diagram:
    """The geometry of a picture, which stays the same while its bars and highlights change."""

    def __init__(
        self, cards: Mapping[str, Card], placement: Placement, arrows: Iterable[Arrow]
    ) -> None:
        self.cards, self.placement = cards, placement
        self.boxes = card_boxes(placement, sizes_of(cards))
        self.boxes |= {n: Diamond(*self.boxes[n]) for n, card in cards.items() if card.is_diamond}
        self.routes = routes(arrows, self.boxes, placement.lanes)
        extents = [*self.boxes.values(), *(route.extent for route in self.routes.values())]
        self.bounds = Rectangle.around(extents, MARGIN)

    def draw(self, looks: Mapping[str, Look], arrows: Mapping[Arrow, str]) -> list[Element]:
        """The arrows, with any classes given for them, and over those the cards."""
        lines = [
            _arrow(arrow, route, arrows.get(arrow, ""), self.cards[arrow[1]])
            for arrow, route in self.routes.items()
        ]
        cards = [
            draw_card(card, self.boxes[n], looks.get(n, PLAIN)) for n, card in self.cards.items()
        ]
        # An arrow that passes behind a card must not seem to start there, so it shows through.
        hidden = [
            route.line
            for arrow, route in self.routes.items()
            if route.is_hidden and "dim" not in arrows.get(arrow, "")
        ]
        through = element("path", "through", d="".join(hidden)) if hidden else None
        return [
            element("g", "arrows", lines),
            element("g", "nodes", cards),
            element("g", "", through),
        ]


def cards_for(network: NetworkData, *, bars: bool, tables: bool) -> dict[str, Card]:
    """A card for each node."""
    return {name: card_for(network, name, bars=bars, table=tables) for name in network.variables}


def sizes_of(cards: Mapping[str, Card]) -> dict[str, CardSize]:
    """Each card's size."""
    return {name: card.size for name, card in cards.items()}


def line_width(strength: float) -> float:
    """The width in pixels of an arrow that this share of a bootstrap's resamples have."""
    return 0.5 + 4.0 * strength


@lru_cache(maxsize=8192)
def _arrow(arrow: Arrow, route: ArrowShape, classes: str, child: Card) -> Element:
    """An arrow. One that only informs a decision is dashed, and one that is cut is dotted.

    One whose direction is arbitrary has no head, and a bootstrap's strength sets the width.
    """
    style = " cut" if "cut" in classes.split() else " informs" if child.kind == "decision" else ""
    noted = {parent: note for parent, *note in child.arrows}
    is_arbitrary, strength = noted.get(arrow[0], (False, None))
    width = None if strength is None else line_width(strength)
    return element(
        "g",
        f"arrow {classes}".strip(),
        element("path", "reach", d=route.line) if "editable" in classes else None,
        element(
            "path",
            f"line{style}",
            d=route.headless if is_arbitrary else route.line,
            stroke_width=width,
        ),
        None if is_arbitrary else element("path", "tip", d=route.head),
        data_parent=arrow[0],
        data_child=arrow[1],
    )
