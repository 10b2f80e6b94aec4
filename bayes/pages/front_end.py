"""A page's files, joined into the one script and one style sheet that every host needs."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from bayes.documents.elements import element, markup
from bayes.pages.events import MOST_UPLOAD_BYTES

STATIC = Path(__file__).with_name("static")
SHARED_MODULES = ("patch.js", "transfer.js", "storage.js", "controls.js", "client.js")
LOCAL_IMPORT = re.compile(r'^import \{[^}]*\} from "\.[\w./]+\.js";\n', re.MULTILINE)
ONLY_A_PICTURE = (
    "Scripts are off here, so this is only a picture."
    " To use the page, download the file and open it in your browser."
)


class Font(NamedTuple):
    """A font file, and the family and range of weights that style sheets know it by."""

    family: str
    weights: str
    file: Path


FONTS = (
    Font("Page Sans", "100 500", STATIC / "regular.woff2"),
    Font("Page Sans", "600 900", STATIC / "bold.woff2"),
)


class FrontEnd(NamedTuple):
    """What one kind of page adds to the shared script and style sheet.

    Its scripts are joined into one module with the shared ones, so their top-level names must
    differ. One of them may set `behaviours[name]`, which is then called with each new `Client`.
    """

    name: str  # the class of the element that holds the page
    title: str
    style_sheets: tuple[Path, ...] = ()
    scripts: tuple[Path, ...] = ()
    fonts: tuple[Font, ...] = FONTS
    guest: "FrontEnd | None" = None  # a kind of page that this one can open over itself

    def script(self, host: str) -> str:
        """One ES module, for the host "server", "widget" or "exported"."""
        shared = [STATIC / name for name in SHARED_MODULES]
        guests = self.guest.scripts if self.guest else ()
        return joined_scripts(*shared, *self.scripts, *guests, STATIC / f"{host}.js")

    def settings(self) -> dict[str, object]:
        """What the script needs to put the page in an element."""
        return {
            "name": self.name,
            "styles": self._styles(),
            "mostBytes": MOST_UPLOAD_BYTES,
            "guest": self.guest and self.guest.settings(),
        }

    def font_faces(self) -> str:
        """The rules that hold the fonts. They work only in a document, not in a shadow tree."""
        rules = []
        for font in dict.fromkeys(self.fonts + (self.guest.fonts if self.guest else ())):
            source = _data_url(f"font/{font.file.suffix[1:]}", font.file.read_bytes())
            face = f'font-family: "{font.family}"; font-weight: {font.weights}'
            rules.append(f"@font-face {{ {face}; src: url({source}) }}")
        return "\n".join(rules)

    def html(
        self, host: str, title: str = "", settings: Mapping[str, object] = {}, picture: str = ""
    ) -> str:
        """A whole HTML page. Where scripts do not run, it shows `picture`, an SVG file's text."""
        head = element(
            "head",
            "",
            element("meta", charset="utf-8"),
            element("meta", name="viewport", content="width=device-width, initial-scale=1"),
            element("link", rel="icon", href="data:,"),
            element("title", "", title or self.title),
            element("style", "", self.font_faces(), self._styles()),
        )
        still = [element("p", "", ONLY_A_PICTURE if picture else "This page needs JavaScript.")]
        if picture:
            still.append(
                element("img", alt=title, src=_data_url("image/svg+xml", picture.encode()))
            )
        data = json.dumps({**self.settings(), "styles": "", **settings})
        body = element(
            "body",
            "",
            element("div", "", still, id="still"),  # the script removes it
            element("script", "", data, id="settings", type="application/json"),
            element("script", "", self.script(host), type="module"),
            style="margin: 0",
        )
        return f"<!DOCTYPE html>\n{markup(element('html', '', head, body, lang='en'))}\n"

    def _styles(self) -> str:
        sheets = (STATIC / "host.css", *self.style_sheets)
        return "\n".join(path.read_text("utf-8") for path in sheets)


def joined_scripts(*paths: Path) -> str:
    """Some scripts as one, without their imports of each other."""
    return LOCAL_IMPORT.sub("", "\n".join(path.read_text("utf-8") for path in paths))


def _data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"
