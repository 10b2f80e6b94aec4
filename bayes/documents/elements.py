"""SVG and HTML as plain trees. A string in a tree is always text, never markup."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

_SURROGATES = "[\ud800-\udfff]"  # of a file's name in no encoding; UTF-8 has none
_NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
_WITHOUT_END_TAG = {"br", "hr", "img", "input", "link", "meta"}
_SOURCE_CODE = {"script", "style"}  # in HTML, these read no entities


class Element(NamedTuple):
    """A tag, its attributes and its children. As JSON it is a list of those three."""

    tag: str
    attributes: dict[str, str]
    children: tuple["Element | str", ...]


Content: TypeAlias = "Element | str | Iterable[Content] | None"


def element(tag: str, classes: str = "", /, *content: Content, **attributes: object) -> Element:
    """An element. Lists of content are flattened; None, and a False attribute, are left out.

    >>> element("p", "note", "a", None, ["b"], data_x=1.26, hidden=False)
    Element(tag='p', attributes={'class': 'note', 'data-x': '1.3'}, children=('a', 'b'))
    """
    written = {"class": classes} if classes else {}
    for name, value in attributes.items():
        if value is not None and value is not False:
            text = f"{value:.1f}" if isinstance(value, float) else str(value)
            written[name.replace("_", "-")] = "true" if value is True else text
    return Element(tag, written, tuple(_flattened(content)))


def _flattened(content: Iterable[Content]) -> Iterator[Element | str]:
    for item in content:
        if isinstance(item, (Element, str)):
            yield item
        elif item is not None:
            yield from _flattened(item)


def text_of(tree: Element | str) -> str:
    """All the text in a tree, without its tags."""
    return tree if isinstance(tree, str) else "".join(map(text_of, tree.children))


def markup(tree: Element | str, *, xml: bool = False) -> str:
    """A tree as the source of an HTML page, or else of an SVG or XML file.

    >>> markup(element("p", "note", "1 < 2", element("br")))
    '<p class="note">1 &lt; 2<br></p>'
    """
    if isinstance(tree, str):
        return _escaped(tree, xml)
    tag, attributes, children = tree
    start = tag + "".join([f' {k}="{_escaped(value, xml)}"' for k, value in attributes.items()])
    if xml and not children:
        return f"<{start}/>"
    if not xml and tag in _WITHOUT_END_TAG:
        return f"<{start}>"
    if not xml and tag in _SOURCE_CODE:
        source = re.sub("(?i)<(?=/script|/style|!--)", r"\\u003c", text_of(tree))  # no early end
        return f"<{start}>{source}</{tag}>"
    return f"<{start}>{''.join([markup(child, xml=xml) for child in children])}</{tag}>"


def _escaped(text: str, xml: bool) -> str:
    if not text.isprintable():
        text = re.sub(_NOT_IN_XML if xml else _SURROGATES, "\ufffd", text)
    text = text.replace("&", "&amp;").replace('"', "&quot;")
    return text.replace("<", "&lt;").replace(">", "&gt;")
