"""A node's card: its name, a bar for each state, and its conditional probability table."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from bayes.documents import percent
from bayes.documents.elements import Element, element
from bayes.drawing.arrows import Rectangle
from bayes.drawing.lettering import amount, shortened, text_width
from bayes.drawing.placement import CardSize
from bayes.errors import listing
from bayes.model import NetworkData
from bayes.model.decision_network_data import NodeKind, kind_of
from bayes.model.node_tables import node_table
from bayes.model.printing import TableStyle
from bayes.model.structure_notes import arrows_into

TITLE_SIZE, STATE_SIZE, CELL_SIZE = 16, 14, 12.5
HEADER, ROW, CELL, INSET, INDENT = 30, 23, 18, 5, 7
FIGURE_WIDTH = 66  # a percentage, and the sign of its change
POINT = 16  # how far a hexagon's corners stand out
MOST_BARS = 10
LONGEST_TITLE, LONGEST_STATE = 48, 32
VISIBLE_CHANGE = 0.0005
TABLE_STYLE = TableStyle(16, 6, "{:.4g}".format, amount, "P({state})")

TableLines = tuple[tuple[str, ...], ...]


class Card(NamedTuple):
    """What a node shows whatever the evidence. Without `states`, it has no bars."""

    name: str
    title: str
    tooltip: str
    states: tuple[str, ...]
    table: TableLines
    size: CardSize
    kind: NodeKind = "chance"
    arrows: tuple[tuple[str, bool, float | None], ...] = ()  # what is noted of those into it

    @property
    def is_diamond(self) -> bool:
        """Whether this is a utility node's diamond; around a table, it is a hexagon."""
        return self.kind == "utility" and not self.table


class Look(NamedTuple):
    """What a card shows at one moment."""

    bars: tuple[float, ...] = ()
    before: tuple[float, ...] = ()  # what the bars are compared with
    observed: int | None = None
    chosen: int | None = None  # a state that is outlined, such as the one just sampled
    classes: str = ""
    tag: str = ""
    figures: tuple[str, ...] = ()  # in place of percentages, such as expected utilities

    @classmethod
    def certain(cls, states: int, observed: int) -> "Look":
        """The look of an observed node."""
        return cls(tuple(float(at == observed) for at in range(states)), observed=observed)


def card_for(network: NetworkData, name: str, *, bars: bool, table: bool) -> Card:
    """The card of one node, large enough for its text."""
    about, states = network.metadata.node(name), network.variables[name].states
    title = shortened(about.label or name, LONGEST_TITLE)
    labels = tuple(shortened(about.state_labels.get(s) or str(s), LONGEST_STATE) for s in states)
    tooltip = f"{name}: {listing([str(state) for state in states])}\n{about.description}".strip()
    kind, cells = kind_of(network, name), _cells(network, name) if table else ()
    if kind == "utility":
        tooltip = f"{name}: a utility\n{about.description}".strip()
        return Card(name, title, tooltip, (), cells, _utility_size(title, cells, bars), kind)
    widths = [text_width(title, TITLE_SIZE) + 2 * INDENT, sum(_column_widths(cells))]
    height = HEADER + (len(cells) * CELL + INSET if cells else 0)
    if bars:
        more = [_others(len(labels))] if len(labels) > MOST_BARS else []
        widths += [text_width(s, STATE_SIZE) + FIGURE_WIDTH + 2 * INDENT for s in [*labels, *more]]
        height += min(len(labels), MOST_BARS) * ROW + INSET - 2
    size = CardSize(round(max(widths) + 2 * INSET), height)
    return Card(
        name,
        title,
        tooltip,
        labels if bars else (),
        cells,
        size,
        kind,
        tuple(arrows_into(network, name)),
    )


def _utility_size(title: str, cells: TableLines, has_figure: bool) -> CardSize:
    """Text fits in a diamond if (its width / the diamond's) + (its height / the diamond's) ≤ 1."""
    text = max(text_width(title, TITLE_SIZE), FIGURE_WIDTH if has_figure else 0)
    if cells:
        width = max(text + 2 * INDENT, sum(_column_widths(cells))) + 2 * (INSET + POINT)
        return CardSize(round(width), HEADER + CELL * (len(cells) + has_figure) + INSET)
    return (
        CardSize(round(1.8 * text + 14), 84) if has_figure else CardSize(round(1.5 * text + 20), 56)
    )


@lru_cache(maxsize=8192)
def draw_card(card: Card, box: Rectangle, look: Look) -> Element:
    """A card in its place. It uses no `transform`: thousands of those slow a browser down."""
    observed = " observed" if look.observed is not None else ""
    return element(
        "g",
        f"node{observed} {look.classes}".strip(),
        element("title", "", card.tooltip),
        _utility(card, box, look)
        if card.kind == "utility"
        else _variable(card, box, look, observed),
        _tag(look.tag, box) if look.tag else None,
        data_node=card.name,
    )


def _variable(card: Card, box: Rectangle, look: Look, observed: str) -> Iterator[Element]:
    """A chance node has round corners, and a decision square ones."""
    classes, radius = ("card decision", 0) if card.kind == "decision" else ("card", 10)
    yield _rectangle(f"{classes}{observed}", box, radius)
    yield element("text", "name", card.title, x=box.centre.x, y=box.top + 20.5)
    yield from _bars(card, box, look)
    yield from _table(card.table, box)


def _utility(card: Card, box: Rectangle, look: Look) -> Iterator[Element]:
    (x, y), (left, top, right, bottom) = box.centre, box
    flat = 0 if card.is_diamond else (right - left) / 2 - POINT  # half the length of the top edge
    corners = [
        (left, y),
        (x - flat, top),
        (x + flat, top),
        (right, y),
        (x + flat, bottom),
        (x - flat, bottom),
    ]
    outline = "L".join(f"{across:.1f} {down:.1f}" for across, down in corners)
    yield element("path", "card utility", d=f"M{outline}z")
    baseline = y + (-2 if look.figures else 5.5) if card.is_diamond else top + 20.5
    yield element("text", "name", card.title, x=x, y=baseline)
    for figure in look.figures:
        yield element("text", "figure middle", figure, x=x, y=baseline + 19)
    yield from _table(card.table, Rectangle(left + POINT, top, right - POINT, bottom))


def _rectangle(classes: str, box: Rectangle, radius: int | None) -> Element:
    left, top, right, bottom = map(float, box)
    return element(
        "rect", classes, x=left, y=top, width=right - left, height=bottom - top, rx=radius
    )


def _others(states: int) -> str:
    return f"{states - MOST_BARS + 1} others"


def _bars(card: Card, box: Rectangle, look: Look) -> Iterator[Element]:
    """A row for each state. If there are too many, the likeliest have rows, and the rest share."""
    shown = every = list(range(len(card.states)))
    if len(every) > MOST_BARS:
        marked = (look.observed, look.chosen)
        ranked = sorted(every, key=lambda at: (at not in marked, look.bars and -look.bars[at]))
        shown = sorted(ranked[: MOST_BARS - 1])
    rows: list[tuple[int | None, str, list[int]]] = [(at, card.states[at], [at]) for at in shown]
    if len(shown) < len(every):
        rows.append((None, _others(len(every)), sorted({*every} - {*shown})))
    for row, (state, label, members) in enumerate(rows):
        now = sum(look.bars[at] for at in members) if look.bars else None
        before = sum(look.before[at] for at in members) if look.before else None
        observed = " observed" if state is not None and state == look.observed else ""
        figure = "" if now is None else percent(now)
        if card.kind == "decision":  # its bars compare utilities, which are no shares of anything
            figure = look.figures[state] if look.figures and state is not None else ""
            now = now if figure else None
        top = box.top + HEADER + row * ROW
        track = Rectangle(box.left + INSET, top, box.right - INSET, top + ROW - 2)
        yield element(
            "g",
            "state",
            _bar(track, label, figure, now or 0, observed),
            _change(track, before, now) if now is not None and before is not None else None,
            _rectangle("outline", track, 5) if state is not None and state == look.chosen else None,
            data_state=state,
        )


def _part(track: Rectangle, start: float, end: float) -> Rectangle:
    """The stretch of a track between two probabilities."""
    width = track.right - track.left
    return track._replace(left=track.left + width * start, right=track.left + width * end)


def _bar(
    track: Rectangle, label: str, figure: str, length: float, observed: str
) -> Iterator[Element]:
    baseline = track.top + 15.5
    yield _rectangle("track", track, 5)
    yield _rectangle(f"bar{observed}", _part(track, 0, length), 5)
    yield element("text", f"label{observed}", label, x=track.left + INDENT, y=baseline)
    yield element("text", f"figure{observed}", figure, x=track.right - INDENT, y=baseline)


def _change(track: Rectangle, before: float, now: float) -> Iterator[Element]:
    """A line under what the bar has gained or lost, and a triangle beside its figure."""
    if abs(now - before) >= VISIBLE_CHANGE:
        way, (y, rise) = ("up", (14, -7)) if now > before else ("down", (7, 7))
        yield _rectangle(
            way, _part(track, *sorted([before, now]))._replace(top=track.bottom - 3), None
        )
        left = track.right - INDENT - text_width(percent(now), STATE_SIZE) - 9
        yield element("path", way, d=f"M{left:.1f} {track.top + y:.1f}h8l-4 {rise}z")


def _tag(text: str, card: Rectangle) -> Element:
    """A word at the lower right corner, where it hides fewest arrowheads."""
    right, top = card.right + 8, card.bottom - 5
    pill = Rectangle(right - max(22, text_width(text, CELL_SIZE) + 14), top, right, top + 20)
    caption = element("text", "caption", text, x=pill.centre.x, y=top + 14.5)
    return element("g", "tag", _rectangle("pill", pill, 10), caption)


def _cells(network: NetworkData, name: str) -> TableLines:
    """A node's table as lines of short cells. A decision has none."""
    if (table := node_table(network, name, TABLE_STYLE)) is None:
        return ()
    blanks = [""] * (len(table.header) - 1)
    lines = [table.header, *table.rows, *([note, *blanks] for note in table.footer)]
    return tuple(tuple(shortened(cell, LONGEST_STATE) for cell in line) for line in lines)


def _column_widths(cells: TableLines) -> list[float]:
    columns = zip(*cells, strict=True)
    return [max(text_width(cell, CELL_SIZE) for cell in column) + 12 for column in columns]


def _table(cells: TableLines, card: Rectangle) -> Iterator[Element]:
    if not cells:
        return
    left, right = card.left + INSET, card.right - INSET
    top = card.bottom - INSET - len(cells) * CELL
    widths = _column_widths(cells)
    ends = zip(accumulate(widths), widths, strict=True)
    middles = [left + (end - width / 2) * (right - left) / sum(widths) for end, width in ends]
    yield element("path", "rule", d=f"M{left:.1f} {top + CELL:.1f}H{right:.1f}")
    for row, line in enumerate(cells):
        for x, cell in zip(middles, line, strict=True):
            yield element(
                "text", "cell" if row else "cell head", cell, x=x, y=top + row * CELL + 14
            )
