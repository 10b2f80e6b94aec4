"""Notes on single agents and games: flags, errors, mistakes and contrasts."""

from collections.abc import Iterator

from bayes.documents import Block, Tabular, Verbatim, counted, percent
from wumpus.experiments.reports.flags import flag_notice, twins_notice
from wumpus.experiments.reports.wording import ordered
from wumpus.experiments.statistics.results import (
    AgentResult,
    ComparisonData,
    GameResult,
    Mistake,
    SweepData,
)

MISTAKES_SHOWN, LEAST_MISTAKE = 3, 0.05  # kinds for each agent; points a game
FAILURES_SHOWN = 5  # with their tracebacks, for each agent


def flag_notes(agent: AgentResult) -> Iterator[str]:
    """What a lecturer should know before a student's score stands."""
    if agent.borrowed:
        yield f"{agent.name} is flagged: {flag_notice(agent.borrowed)}."
    if agent.twins:
        yield f"{agent.name} is {twins_notice(agent.twins)}."


def agent_notes(result: ComparisonData | SweepData) -> Iterator[Block]:
    """Each agent's flags and errors together."""
    comparisons = result.points if isinstance(result, SweepData) else [("", result)]
    for number, (value, comparison) in enumerate(comparisons):
        for agent in ordered(comparison):
            yield from () if number else flag_notes(agent)
            yield from failure_notes(agent, f" at {value}" if value != "" else "")


def failure_notes(agent: AgentResult, at: str = "") -> Iterator[Block]:
    """Each cause of errors, the commonest with their first games and their tracebacks."""
    for number, failure in enumerate(agent.failures):
        games = f"{failure.count:,} of {agent.episodes:,} games"
        first = "" if failure.seed is None else f", first with seed {failure.seed}"
        yield f"{agent.name} failed{at} in {games}{first}: {failure.message}"
        if number < FAILURES_SHOWN:
            yield from (Verbatim(text) for text in (failure.traceback, failure.command) if text)


def mistakes_introduction(comparison: ComparisonData) -> str:
    """Which games were searched for mistakes; empty if none were."""
    if not (agents := _reviewed(comparison)):
        return ""
    games = agents[0].reviewed
    sample = ("the first " if games < agents[0].episodes else "") + counted(games, "game")
    return f"What lost most points in {sample}, judged by what was known at the time:"


def _reviewed(comparison: ComparisonData) -> list[AgentResult]:
    return [a for a in ordered(comparison) if a.reviewed and a.errors < a.episodes]


def mistake_notes(comparison: ComparisonData) -> Iterator[Block]:
    """Each reviewed agent's errors and mistakes, the costliest first and with commands."""
    for agent in _reviewed(comparison):
        mistakes = {each.kind: each for each in agent.mistakes}
        shown = [each for each in agent.costs[:MISTAKES_SHOWN] if each[1] >= LEAST_MISTAKE]
        for kind, lost, share in shown:
            cost = f"{lost:.1f} points a game, in {percent(share, 1)} of games"
            if mistake := mistakes.get(kind):
                yield (
                    f"{agent.name}: {kind}, {cost}. At step {mistake.step} in {_cave(mistake)}, "
                    f"it gave away {mistake.regret:.0f}; better: {mistake.better}."
                )
                yield from _commands(mistake)
            else:
                yield f"{agent.name}: {kind}, at least {cost}."
        if rest := [f"{kind} ({lost:.1f})" for kind, lost, _ in agent.costs[len(shown) :]]:
            yield f"{agent.name}, in smaller amounts: {', '.join(rest)}."
        if not agent.costs:
            yield f"{agent.name}: none found."


def mistake_table(comparison: ComparisonData) -> Tabular:
    """What costs each agent most."""
    rows = [
        [agent.name, kind, f"{lost:.1f}", percent(share, 1)]
        for agent in ordered(comparison)
        for kind, lost, share in agent.costs[:1]
        if lost >= LEAST_MISTAKE
    ]
    return Tabular("", ["agent", "costliest cause", "points a game", "of games"], rows, align="llr")


def contrast_notes(comparison: ComparisonData) -> Iterator[Block]:
    """The games in which the agents differ most."""
    for contrast in comparison.contrasts:
        a, b = contrast.ahead, contrast.behind
        yield f"In {_cave(a)}, {a.agent} scored {_score(a)} and {b.agent} {_score(b)}."
        yield from _commands(a, b)


def _score(game: GameResult) -> str:
    return f"{game.score} ({game.outcome})"


def _cave(game: GameResult | Mistake) -> str:
    return game.map or f"the cave of seed {game.seed}"


def _commands(*games: GameResult | Mistake) -> list[Verbatim]:
    return [Verbatim(game.command) for game in games if game.command]
