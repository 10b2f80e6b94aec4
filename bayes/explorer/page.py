"""The explorer as a page: its one step from state to state, and what the hosts need of it."""

from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from bayes.causal.effects import check_effect
from bayes.documents.elements import Element
from bayes.errors import BayesError, FormatError, NotIdentifiable
from bayes.explorer.document import Document
from bayes.explorer.graph_pane import picture
from bayes.explorer.open_save import written
from bayes.explorer.snapshot import restored, snapshot
from bayes.explorer.state import HANDLERS, ExplorerState, event
from bayes.explorer.view import view
from bayes.files import replacing
from bayes.pages.events import action
from bayes.pages.export import exported_page
from bayes.pages.front_end import FrontEnd
from bayes.pages.session import Download, Kept, Page, PageSession

STATIC = Path(__file__).with_name("static")
FRONT_END = FrontEnd(
    "explorer",
    "bayes explorer",
    tuple(STATIC / f"{name}.css" for name in ("page", "panel", "graph", "small")),
    tuple(STATIC / f"{name}.js" for name in ("camera", "gestures", "sorting", "explorer")),
)


def step(state: ExplorerState, sent: object) -> ExplorerState:
    """The next state. Whatever `bayes` refuses leaves the state as it was, with the reason."""
    state = state.but(notice=None, focus="", download=None, overwrite=False)
    try:
        following = HANDLERS.dispatch(state, sent)
        if following.document is not state.document:
            _check_effects(following)
        return following
    except NotIdentifiable as error:
        remedy = ("Take the network at its word", action(assume_causal, then=sent))
        return state.refusing(f"Nothing was changed: {error.reason}.", remedy=remedy)
    except BayesError as error:
        return state.refusing(str(error))


def _check_effects(state: ExplorerState) -> None:
    """Whatever the event, a learnt network may show only effects that its cases can give."""
    document = state.document
    if document.intervened and document.source not in state.trusted:
        check_effect(document.network, document.settings, None, document.evidence)


@event
def assume_causal(state: ExplorerState, then: object) -> ExplorerState:
    """Take a learnt network's arrows for causes from now on, and do what was refused."""
    return HANDLERS.dispatch(state.but(trusted=state.trusted | {state.document.source}), then)


class ExplorerPage(Page[ExplorerState]):
    """It writes no file but `host_file`, and that only when the user has agreed."""

    front_end = FRONT_END
    immutable = True

    def __init__(self, host_file: Path | None = None) -> None:
        self._host_file = host_file and host_file.absolute()
        self._expected = self._host_file and self._host_file.read_bytes()

    def step(self, state: ExplorerState, event: object) -> ExplorerState:
        return step(state, event)

    def view(self, state: ExplorerState) -> Element:
        return view(state)

    def commit(self, state: ExplorerState) -> Download | None:
        if state.overwrite and (file := self._host_file):
            try:
                self._replace(file, written(state.document.to_save(), file.name).content)
            except OSError as error:
                raise FormatError(f"Nothing was saved: {error}") from None
        return state.download

    def _replace(self, file: Path, content: bytes) -> None:
        """Write the file, unless it now holds work that the explorer has not seen."""
        with replacing(file) as draft:
            draft.write_bytes(content)
            if file.is_file() and file.read_bytes() != self._expected:
                raise FormatError(
                    f"Nothing was saved: another program has changed {file.name} since it was"
                    " opened. To keep both versions, choose a format under Save."
                )
        self._expected = content

    def kept(self, state: ExplorerState) -> Kept:
        if state.document is state.original and not state.past + state.future:
            return Kept("")
        return Kept(
            snapshot(state),
            sha256(state.work_at_risk.encode()).hexdigest() if state.work_at_risk else "",
        )


def session_of(document: Document, host_file: Path | None = None) -> PageSession[ExplorerState]:
    """An explorer of a document, which came from `host_file` if that is given."""
    source = (host_file.name, document.source) if host_file else None
    return PageSession(ExplorerPage(host_file), ExplorerState(document, host_file=source))


def export(document: Document, runtime: str | None = None) -> str:
    """The explorer as one HTML file."""
    original, title = (
        snapshot(ExplorerState(document)),
        f"{document.network.name} – {FRONT_END.title}",
    )
    still = picture(ExplorerState(_first_document(original)))
    return exported_page(resume, original, title=title, picture=still, runtime=runtime)


def resume(original: str, kept: str) -> PageSession[ExplorerState]:
    """An exported page's session: its original network, or the work that the browser has kept."""
    first = _first_document(original)
    state = restored(kept) if kept else ExplorerState(first)
    return PageSession(ExplorerPage(), state.but(original=first))


@lru_cache(maxsize=1)  # so that an export's picture and its first view share one inference
def _first_document(original: str) -> Document:
    first = restored(original).document
    return first.but(opened_digest=first.digest)
