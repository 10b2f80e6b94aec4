"""Why a square has its probability: a proof, or the pit layouts whose weights add up to it."""

from functools import partial

from bayes.documents import percent
from wumpus.viewer.panels.header import begin_panel
from wumpus.viewer.panels.layouts import add_layouts
from wumpus.viewer.state.analysis import (
    TRACKED,
    Overlay,
    PositionAnalysis,
    SquareExplanation,
    explain,
)
from wumpus.viewer.state.session import Session
from wumpus.viewer.ui import theme
from wumpus.viewer.ui.boxes import Box, columns, cut_top
from wumpus.viewer.ui.canvas import Canvas
from wumpus.viewer.ui.flow import FlowLayout
from wumpus.viewer.ui.theme import BODY, LABEL, LEAD, SMALL, TextStyle
from wumpus.viewer.working import (
    Remark,
    probabilities,
    reason_for_prior,
    remarks,
    risk_remarks,
    wumpus_remarks,
)


def explanation_of(
    session: Session, analysis: PositionAnalysis | None, overlay: Overlay
) -> SquareExplanation | None:
    """The explanation of the selected square, once it has been computed."""
    square = session.view.selected
    if square is None or analysis is None or square not in analysis.knowledge.grid:
        return None
    return session.background.get(explain, analysis, square, overlay is Overlay.LOGIC)


def draw_why(canvas: Canvas, box: Box, session: Session, why: SquareExplanation | None) -> None:
    view = session.view
    flow = begin_panel(canvas, box, view, f"Why {view.selected}?", closable=True)
    if why is None:
        return
    if chances := probabilities(why):
        flow.row(28, partial(_draw_probabilities, canvas, chances))
    if session.wanders and session.overlay in TRACKED and why.has_probabilities:
        # The board shows no pits, so their layouts would only distract.
        for remark in wumpus_remarks(why) + risk_remarks(why):
            _add_remark(flow, remark, SMALL)
        flow.draw(view.page, view.turn_to)
        return
    risks = risk_remarks(why) if session.overlay is Overlay.RISK else []
    for remark in risks:
        _add_remark(flow, remark, SMALL)
    if reason := reason_for_prior(why):
        _add_remark(flow, reason, LEAD)
    words = FlowLayout(canvas, flow.room)
    for remark in remarks(why):
        _add_remark(words, remark, SMALL if why.layouts and not reason else BODY)
    if why.layouts and reason:  # the sum only confirms the reason, so it comes last
        flow.extend(words)
        add_layouts(flow, why, why.layouts, title="The same by enumeration")
    elif why.layouts:
        add_layouts(flow, why, why.layouts, reserve=words.height, title="The pit" if risks else "")
        flow.extend(words)
    else:
        flow.extend(words)
    flow.draw(view.page, view.turn_to)


def _add_remark(flow: FlowLayout, remark: Remark, style: TextStyle) -> None:
    title, sentences, claim = remark
    flow.caption(
        title, theme.MINT if claim.startswith("no ") else theme.CORAL if claim else theme.FAINT
    )
    for sentence in sentences:
        flow.text(sentence, style)
    flow.gap(4)


def _draw_probabilities(canvas: Canvas, chances: dict[str, float], row: Box) -> None:
    for (name, chance), chip in zip(chances.items(), columns(cut_top(row, 24), 3, 6), strict=True):
        colour = theme.risk_colour(chance)
        canvas.panel(chip, colour, 8)
        text = f"{name} {percent(chance, 1, trim=True)}"
        canvas.text(text, chip.centre, LABEL, theme.ink_on(colour), "center")
