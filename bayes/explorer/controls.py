"""The page's controls, as elements. Each carries the event that the front end sends for it."""

from collections.abc import Iterable, Mapping, Sequence
from math import exp, floor, inf, log

from bayes.documents import MOST_ROWS, RichText, Tabular, html
from bayes.documents.elements import Content, Element, element
from bayes.documents.rich_text import Span
from bayes.drawing.lettering import amount
from bayes.explorer.document import Document
from bayes.model import NetworkData, node_tables
from bayes.model.printing import TableStyle
from bayes.pages.events import PageEvent, encoded

ICONS = {
    "back": "M15 5l-7 7 7 7",
    "close": "M6 6l12 12M18 6L6 18",
    "down": "M5 9l7 7 7-7",
    "first": "M18 5l-7 7 7 7M6 5v14",
    "fit": "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
    "forward": "M9 5l7 7-7 7",
    "grip": "M5 8h14M5 12h14M5 16h14",
    "help": "M8.5 8.5a3.5 3.5 0 1 1 5 3.2c-1 .5-1.5 1.2-1.5 2.8M12 19v.1",
    "last": "M6 5l7 7-7 7M18 5v14",
    "minus": "M5 12h14",
    "open": "M3 6h6l2 3h10v10H3z",
    "pause": "M8 5v14M16 5v14",
    "play": "M7 5l12 7-12 7z",
    "plus": "M5 12h14M12 5v14",
    "redo": "M15 5l5 5-5 5M20 10H9a4.5 4.5 0 0 0 0 9h3",
    "save": "M12 4v11M7 10l5 5 5-5M4 20h16",
    "table": "M4 5h16v14H4zM4 10h16M11 5v14",
    "theme": "M19 14.5A8 8 0 0 1 9.5 5a8 8 0 1 0 9.5 9.5z",
    "undo": "M9 5l-5 5 5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3",
    "up": "M5 15l7-7 7 7",
}


def icon(name: str) -> Element:
    """A small picture in the colour of the text."""
    outline = element("path", d=ICONS[name])
    return element("svg", "icon", outline, viewBox="0 0 24 24", aria_hidden=True)


def button(content: Content, sent: PageEvent | None, classes: str = "", **more: object) -> Element:
    """A button. Without an event it is disabled, but keeps the keyboard's focus."""
    disabled = sent is None and not more.keys() & {"data_local", "data_open"}
    more = {"data_click": encoded(sent), "aria_disabled": disabled, **more}
    return element("button", classes, content, type="button", **more)


def icon_button(name: str, label: str, sent: PageEvent | None, **more: object) -> Element:
    """A button that shows a picture, and says its label when pointed at."""
    return button(icon(name), sent, "square", title=label, aria_label=label, **more)


def choices(options: Mapping[str, str], chosen: str, sent: PageEvent) -> Element:
    """A row of buttons, of which one is pressed. Each sends its key as `value`."""
    buttons = [
        button(label, {**sent, "value": key}, aria_pressed=str(key == chosen).lower())
        for key, label in options.items()
    ]
    return element("div", "choices", buttons, role="group")


def switch(label: str, sent: PageEvent, *, on: bool) -> Element:
    """A setting that is on or off."""
    content = [element("span", "knob"), label]
    return button(content, sent, "switch", role="switch", aria_checked=str(on).lower())


def menu(
    label: str, options: Mapping[str, str], chosen: str, sent: PageEvent, **more: object
) -> Element:
    """A drop-down list, which sends the chosen key as `value`."""
    items = [element("option", "", text, value=key) for key, text in options.items()]
    return element(
        "select", "", items, value=chosen, aria_label=label, data_change=encoded(sent), **more
    )


def node_menu(
    label: str, document: Document, names: Iterable[str], chosen: str | None, sent: PageEvent
) -> Element:
    """A drop-down list of nodes. With none chosen, it shows its label and keys wait for Enter."""
    titles = {name: document.full_title(name) for name in names}
    options = dict(sorted(titles.items(), key=lambda option: option[1].casefold()))
    if chosen:
        return menu(label, options, chosen, sent)
    return menu(label, {"": f"{label}…"} | options, "", sent, data_enter=encoded(sent))


def field(label: str, text: str, sent: PageEvent, **more: object) -> Element:
    """A line of text, which is sent as `value` on Enter or on leaving it."""
    more = {"aria_label": label, "spellcheck": "false", "autocomplete": "off", **more}
    return element("input", value=text, data_change=encoded(sent), **more)


def slider(label: str, value: float, most: int, sent: PageEvent, **more: object) -> Element:
    """A slider from 0 up, which sends its `value` while it is dragged."""
    more = {"aria_label": label, "data_input": encoded(sent), **more}
    return element("input", type="range", min=0, max=most, value=repr(value), **more)


def section(
    title: str, *content: Content, beside: Content = None, classes: str = "", **more: object
) -> Element:
    """A box in the panel, under a small heading."""
    heading = element("header", "", element("h2", "", title), beside) if title else None
    return element("section", classes, heading, content, **more)


def row(*content: Content) -> Element:
    """Some controls, side by side."""
    return element("div", "row", content)


def say(text: Content, classes: str = "") -> Element:
    """A paragraph: `lead` for the main point, `soft` for a hint, `fault` for a refusal."""
    return element("p", classes, text, role="alert" if "fault" in classes else None)


def tile(label: str, figure: str, classes: str = "") -> Element:
    """A large figure under its label."""
    parts = [element("span", "", label), element("strong", "", figure)]
    return element("div", f"tile {classes}".strip(), parts)


def table(header: Sequence[str], rows: Iterable[Sequence[Span]], lit: int | None = None) -> Element:
    """A table of text or controls. One row may be lit."""
    cells = [[cell if isinstance(cell, str) else RichText(cell) for cell in row] for row in rows]
    return html.table(Tabular("", header, cells, lit=lit))


def node_table(network: NetworkData, name: str) -> Content:
    """A node's probabilities, utilities or weights, under their formula. A decision has none."""
    style = TableStyle(MOST_ROWS, MOST_ROWS, number, amount, "P({state})")
    if (found := node_tables.node_table(network, name, style)) is None:
        return None
    return [say(f"Its table: {found.title}", "formula"), html.table(found._replace(title=""))]


def sortable_item(
    content: Content,
    move: PageEvent,
    at: int,
    count: int,
    *,
    lit: bool,
    title: str,
    focus: str = "",
) -> Element:
    """An item of a list that can be dragged, or moved by buttons. `move` gains a `position`."""
    up, down = ({**move, "position": to} if 0 <= to < count else None for to in (at - 1, at + 1))
    return element(
        "li",
        "",
        element("span", "grip", icon("grip")),
        content,
        icon_button("up", f"Move {title} up", up, data_autofocus=lit and focus == "up"),
        icon_button("down", f"Move {title} down", down, data_autofocus=lit and focus == "down"),
        data_sort=encoded(move),
        data_reveal=lit,
    )


def number(value: float) -> str:
    """Four significant digits, without an exponent unless it is needed.

    Unlike `documents.number`, it is plain text, as a card or a tooltip needs.

    >>> number(0.284172), number(0.00001197), number(2.5e-9), number(1)
    ('0.2842', '0.00001197', '2.5 × 10⁻⁹', '1')
    """
    if 1e-6 <= value < 1e-4:
        return f"{value:.{3 - floor(log(value, 10))}f}".rstrip("0")
    digits, _, exponent = f"{value:.4g}".partition("e")
    return _scientific(digits, int(exponent)) if exponent else digits


def from_logarithm(logarithm: float) -> str:
    """The number with this natural logarithm, even if no float can hold it.

    >>> from_logarithm(-1000)
    '5.076 × 10⁻⁴³⁵'
    """
    if abs(logarithm) < 600 or logarithm == -inf:
        return number(exp(logarithm))
    exponent = floor(logarithm / log(10))
    return _scientific(f"{exp(logarithm - exponent * log(10)):.4g}", exponent)


def whole(count: int) -> str:
    """A count, in full while that can be read."""
    return f"{count:,}" if count < 10**9 else from_logarithm(log(count))


def _scientific(digits: str, exponent: int) -> str:
    return f"{digits} × 10{str(exponent).translate(str.maketrans('-0123456789', '⁻⁰¹²³⁴⁵⁶⁷⁸⁹'))}"
