"""The game and its probabilities as plain ASCII, for terminals."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import NamedTuple

from bayes.documents import Tabular, as_text, percent
from bayes.signs import ASCII_SIGNS
from wumpus.agents import AgentDecision
from wumpus.agents.decisions import IF_RIGHT
from wumpus.knowledge import Beliefs, Knowledge, PitLayouts, believe, deduce
from wumpus.knowledge.beliefs.posterior import TIE
from wumpus.runner.self_report import SelfReport
from wumpus.viewer.state.analysis import (
    SquareExplanation,
    analyse,
    explain,
    rests_on_probability,
)
from wumpus.viewer.state.own_beliefs import compared_beliefs
from wumpus.viewer.state.snapshot import Snapshot
from wumpus.viewer.wording import (
    BEYOND_LOGIC,
    ENDINGS,
    UNREADABLE,
    WAIT,
    action_name,
    utility_text,
)
from wumpus.viewer.working import (
    METHOD,
    SUPERSCRIPTS,
    layout_working,
    probabilities,
    reason_for_prior,
    remarks,
    risk_remarks,
)
from wumpus.world import Action, Game, ImpossiblePercepts, InvalidSetting, Size, Square, Squares

ARROWS = ">^<v"
CELL = 7
VIEW = 10  # squares a side that fit a terminal
KEY = "Chance of death on the frontier. * safest; >^<v the agent; . visited; B breeze; S stench"
ESTIMATE_KEY = "An expected utility marked ~ is the agent's estimate."
LOGIC_KEY = "What logic proves: safe, deadly or ? unknown. . visited; B breeze; S stench"


class TextOptions(NamedTuple):
    """A square to explain, and whether to show only what logic knows."""

    why: Square | None = None
    by_logic: bool = False


def describe(known: Knowledge, options: TextOptions) -> str:
    """A position's whole board, and the explanation that was asked for."""
    beliefs = believe(known)  # refuses percepts that no cave gives
    if options.by_logic:
        columns, rows = (range(1, side + 1) for side in known.grid.size)
        marks = _verdicts(known, known.grid.all)
        proved = board(columns, rows, lambda at: _visited(known, at) or marks.get(at, "?"))
        return f"{proved}\n\n{_logic_key(known)}{_why(known, options)}"
    return posterior_boards(beliefs) + _why(known, options)


def _logic_key(known: Knowledge) -> str:
    return LOGIC_KEY + (f"\nThe proofs hold only {IF_RIGHT}." if known.rules.noise else "")


def board(columns: range, rows: range, cell: Callable[[Square], str]) -> str:
    """A board with its coordinates, top row first."""
    lines = [f"{y:>3} |" + "".join(f"{cell((x, y)):>{CELL}}" for x in columns) for y in rows[::-1]]
    ruler = "    +" + "-" * CELL * len(columns)
    return "\n".join([*lines, ruler, "     " + "".join(f"{x:>{CELL}}" for x in columns)])


def posterior_boards(beliefs: Beliefs) -> str:
    """P(pit) and P(wumpus) on every square, and the safest of the frontier."""
    known = beliefs.knowledge

    def of(chance: Callable[[Square], float]) -> str:
        columns, rows = (range(1, side + 1) for side in known.grid.size)
        return board(
            columns, rows, lambda at: _visited(known, at) or percent(chance(at), 1, trim=True)
        )

    parts = [f"P(pit)\n{of(beliefs.pit)}", f"P(wumpus)\n{of(beliefs.wumpus)}"]
    notes = [". visited; B breeze; S stench"]
    if safest := beliefs.safest():
        risk = percent(beliefs.risk(safest[0]), 1, trim=True)
        squares = ", ".join(map(str, safest))
        notes.append(f"Safest on the frontier, with a risk of {risk}: {squares}")
    return "\n\n".join([*parts, "\n".join(notes)])


def position(game: Game, knowledge: Knowledge, by_logic: bool = False) -> str:
    """The board around the agent with the frontier's risks, and a line of status."""
    columns, rows = _view(game.square, game.cave.size)
    in_view = Squares(product(columns, rows))
    marks = (_verdicts if by_logic else _risks)(knowledge, in_view)

    def cell(square: Square) -> str:
        if square == game.square:
            return ARROWS[game.facing] + _visited(knowledge, square).strip(".")
        return _visited(knowledge, square) or marks.get(square, "?")

    status = (
        f"Step {game.steps}, score {game.score}, at {game.square}. Percepts: {game.percept}."
        f" Arrow: {'yes' if game.has_arrow else 'no'}. Gold: {'yes' if game.has_gold else 'no'}."
    )
    return f"{board(columns, rows, cell)}\n{status}"


def narrate(
    first: Snapshot, following: Iterable[Snapshot], start: int, options: TextOptions
) -> Iterator[str]:
    """A game from step `start` on: a board at each decision, its reasons, and each action.

    A square's explanation follows the first board, and any later one at which it has changed.
    """
    yield _logic_key(first.knowledge) if options.by_logic else f"{KEY}\n{ESTIMATE_KEY}"
    before, shown, explained = first, None, ""
    for after in following:
        assert after.action is not None
        if not 0 <= start <= before.game.steps:
            before = after
            continue
        known, decision = before.knowledge, after.decision
        if decision is not before.decision or known.visited != shown:
            if decision is None:  # nothing says that this agent uses the prior that it was told
                known = known._replace(rules=first.game.rules)
            yield "\n" + position(before.game, known, options.by_logic)
            if (explanation := _why(known, options)) != explained:
                yield (explained := explanation)[1:] + "\n"
            if after.underway:
                yield _reasons(after.underway, options.by_logic)
            if after.report and not options.by_logic:
                yield from _own_beliefs(after.report, before.knowledge)
            shown = known.visited
        reason = after.report.reason if after.report else ""
        is_new = reason and not (before.report and before.report.reason == reason)
        grabs_nothing = after.action is Action.GRAB and not before.game.percept.glitter
        name = WAIT if grabs_nothing and known.rules.wander else action_name(after.action)
        yield f"  -> {name}: {reason}" if is_new else f"  -> {name}"
        before = after
    end = before.game
    if not 0 <= start <= end.steps:
        raise InvalidSetting(f"there is no step {start}: the game has steps 0 to {end.steps}")
    if start == end.steps and options.why:
        yield _why(before.knowledge, options)[1:]
    if end.outcome is None:
        yield "\nThe replay ends here."
    else:
        yield f"\n{ENDINGS[end.outcome]} at step {end.steps}. Score: {end.score}."


def _own_beliefs(report: SelfReport, known: Knowledge) -> Iterator[str]:
    """A user's agent's P(pit) on the frontier, against the exact one."""
    if report.problem:
        yield "  " + UNREADABLE.format(report.problem)
    if report.pits is not None:
        for belief in compared_beliefs(analyse(known), report.pits):
            believed, exact = belief.texts
            mark = "  differs" if belief.differs else ""
            yield f"  P(pit) at {belief.square}: its own {believed:>7}, exact {exact:>7}{mark}"


def _reasons(decision: AgentDecision, by_logic: bool) -> str:
    lines = []
    for option in decision.options:
        risk = "" if option.risk is None else f"risk {percent(option.risk, 1, trim=True):>6}"
        utility = "" if option.utility is None else f"expected utility {utility_text(option):>8}"
        mark = "[x]" if option == decision.chosen else "[ ]"
        numbers = "" if by_logic else f"{risk}   {utility}"
        lines.append(f"  {mark} {option.label:<20} {numbers}".rstrip())
    reason = BEYOND_LOGIC if by_logic and rests_on_probability(decision) else decision.reason
    return _in_ascii("\n".join([*lines, f"  {reason}"]))


def _why(known: Knowledge, options: TextOptions) -> str:
    """What the window's Why panel shows, after an empty line; nothing if no square is asked of."""
    if options.why is None or options.why not in known.grid:
        return ""
    why = explain(analyse(known), options.why, options.by_logic)
    chances = ", ".join(
        f"{name} {percent(chance, 1, trim=True)}" for name, chance in probabilities(why).items()
    )
    lines = ["", "", f"Why {why.square}? {chances}".rstrip()]
    if reason := reason_for_prior(why):
        lines += [reason.title, *(f"  {sentence}" for sentence in reason.sentences)]
    if why.layouts:
        lines += _layouts(why, why.layouts)
    for title, sentences, _ in remarks(why) + risk_remarks(why):
        lines += [title, *(f"  {sentence}" for sentence in sentences)]
    return _in_ascii("\n".join(lines))


def _layouts(why: SquareExplanation, found: PitLayouts) -> list[str]:
    """A table with a row for each layout, its key, the sum and the normalisation."""
    working, prior = (
        layout_working(why, found, most_factors=5),
        why.analysis.knowledge.rules.pit_prior,
    )
    rows = [["", *(f"{x},{y}" for x, y in found.squares), "factors", "product", "probability"]]
    for layout, factors, value, weight in working.lines:
        pits = [("P" if at in layout.pits else "-") if layout else "" for at in found.squares]
        counts = layout and why.square in layout.pits
        rows.append(["*" if counts else "", *pits, _in_ascii(factors), value, weight])
    key = f"P a pit, {prior:g}; - no pit, {1 - prior:g}; * counts: it has a pit at {why.square}."
    notes = [key, *working.remarks, METHOD]
    table = as_text([Tabular(working.given, rows[0], rows[1:])])
    return [table, *notes, working.addition, working.normalisation]


def _in_ascii(text: str) -> str:
    """Not every console has more."""
    return re.sub(f"[{SUPERSCRIPTS}]+", r"^\g<0>", text).translate(ASCII_SIGNS)


def _verdicts(known: Knowledge, in_view: Squares) -> dict[Square, str]:
    """The squares in view that are proved safe or deadly."""
    proved = deduce(known)
    safe = dict.fromkeys(proved.safe & in_view, "safe")
    return safe | dict.fromkeys(proved.deadly & in_view, "deadly")


def _risks(known: Knowledge, in_view: Squares) -> dict[Square, str]:
    """The risk of each frontier square in view, starred if no other anywhere is safer."""
    try:
        beliefs = believe(known)
    except ImpossiblePercepts:  # the agent was told a prior under which this cannot happen
        return {}
    risks = {square: beliefs.risk(square) for square in known.frontier & in_view}
    least = min(risks.values(), default=0.0)
    if least:  # a safer square may lie out of view
        least = min(beliefs.frontier_risks().values())
    return {
        at: ("*" if risk <= least + TIE else "") + percent(risk, 1, trim=True)
        for at, risk in risks.items()
    }


def _visited(known: Knowledge, square: Square) -> str:
    """The marks of a visited square; nothing for any other."""
    if square not in known.visited:
        return ""
    percept = known.percept_at(square)
    return ("B" if percept.breeze else "") + ("S" if percept.stench else "") or "."


def _view(centre: Square, size: Size) -> tuple[range, range]:
    def span(axis: int) -> range:
        first = max(1, min(centre[axis] - VIEW // 2, size[axis] - VIEW + 1))
        return range(first, min(first + VIEW, size[axis] + 1))

    return span(0), span(1)
