"""Scores as tables and sentences, for the terminal and the report alike."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, compress, pairwise

from bayes.documents import Tabular, counted, percent
from wumpus.agents.search import is_solvable
from wumpus.experiments.evaluation.sampled import OUTCOMES
from wumpus.experiments.experiment import ADJUSTED_EPISODES, EPISODES, REVIEWED_EPISODES
from wumpus.experiments.inspection import FEW_AGENTS
from wumpus.experiments.reports.flags import shared_ranks
from wumpus.experiments.statistics.intervals import ConfidenceInterval
from wumpus.experiments.statistics.results import (
    AgentResult,
    ComparisonData,
    Difference,
    ScoreEstimates,
    SweepData,
)

FIGURES = ("score", "adjusted", "wins", "deaths")
WHY_SO_MANY = {
    EPISODES: "the default",
    ADJUSTED_EPISODES: "the default with --adjust in this setting",
    REVIEWED_EPISODES: "the default, which leaves time to look for your agent's mistakes",
}


def headline(result: ComparisonData | SweepData) -> str:
    """Which caves were played, under which rules."""
    first = _first(result)
    varied = result.parameter if isinstance(result, SweepData) else ""
    experiment, setting = first.experiment, first.experiment.setting
    games = first.agents[0].episodes
    if experiment.exact:
        caves = "Exact, over all caves"
    elif experiment.maps:
        caves = f"{counted(games, 'map')} from {experiment.maps}"
    else:
        caves = f"{counted(games, 'cave')} of seed {experiment.seed}"
    stated = setting.in_words(without=[varied, "size"] if experiment.maps else [varied])
    return f"{'Interrupted. ' if result.interrupted else ''}{caves}: {stated}"


def _first(result: ComparisonData | SweepData) -> ComparisonData:
    return result.comparisons[0] if isinstance(result, SweepData) else result


def is_class(comparison: ComparisonData) -> bool:
    students = sum(bool(each.student) for each in comparison.experiment.programs)
    return len(comparison.agents) > FEW_AGENTS or students > 1


def student_labels(comparison: ComparisonData) -> dict[str, str]:
    """Each agent's label by its name: in a class, its student, if no other agent has that too."""
    programs = comparison.experiment.programs
    labels = {each.name: (is_class(comparison) and each.student) or each.name for each in programs}
    uses = Counter(labels.values())
    return {name: label if uses[label] == 1 else name for name, label in labels.items()}


def by_student(comparison: ComparisonData) -> ComparisonData:
    """The same figures, with the agents and their differences under those labels.

    Files and commands keep the paths.
    """
    label = student_labels(comparison)
    return replace(
        comparison,
        agents=tuple(replace(each, name=label[each.name]) for each in comparison.agents),
        differences=tuple(replace(d, a=label[d.a], b=label[d.b]) for d in comparison.differences),
    )


def ordered(comparison: ComparisonData) -> list[AgentResult]:
    """A few agents as they were named; a class by score."""
    agents = list(comparison.agents)
    return ranked(comparison) if is_class(comparison) else agents


def ranked(comparison: ComparisonData) -> list[AgentResult]:
    return sorted(comparison.agents, key=lambda agent: -agent.estimate)


def ranks(comparison: ComparisonData) -> dict[str, str]:
    """Each agent's rank, such as "2=" for a shared one. A flagged agent has none."""
    agents = [each for each in comparison.agents if not each.borrowed]
    numbers = shared_ranks([float(points(each.estimate, comparison)) for each in agents])
    return {each.name: "flagged" for each in comparison.agents} | {
        agent.name: f"{rank}=" if numbers.count(rank) > 1 else str(rank)
        for agent, rank in zip(agents, numbers, strict=True)
    }


def is_tied(a: AgentResult, b: AgentResult, comparison: ComparisonData) -> bool:
    return points(a.estimate, comparison) == points(b.estimate, comparison)


def listed(names: Sequence[str], most: int | None = FEW_AGENTS) -> str:
    """The names as in a sentence.

    >>> listed("abc"), listed("abcdef")
    ('a, b and c', 'a, b, c and 3 more')
    """
    if most and len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else names[0]


def shown_differences(comparison: ComparisonData) -> list[Difference]:
    """Every pair of a few agents, or each agent of a class minus the next; the better one first."""
    agents = ranked(comparison)
    pairs = pairwise(agents) if is_class(comparison) else combinations(agents, 2)
    return [comparison.difference(a.name, b.name) for a, b in pairs]


def score_table(comparison: ComparisonData) -> Tabular:
    """Each agent's score, wins, deaths and errors, and its gap to the optimum where known."""
    rows, optimum = [], comparison.optimum
    rank = ranks(comparison) if is_class(comparison) else {}
    leads = {
        each.a: _marked(points(each.estimate, comparison), each)
        for each in shown_differences(comparison)
        if is_class(comparison)
    }
    for agent in ordered(comparison):
        gap = "" if optimum is None else points(optimum - agent.estimate, comparison)
        figures = *_figures(agent, comparison), f"{agent.errors:,}", gap, leads.get(agent.name, "")
        rows.append([agent.name, rank.get(agent.name, ""), *figures])
    return _without_empty_columns(["agent", "rank", *FIGURES, "errors", "gap", "over next"], rows)


def outcome_table(comparison: ComparisonData) -> Tabular:
    """How each agent's games ended."""
    rows = [
        [
            agent.name,
            *(percent(share, 1) for share in agent.outcomes.values()),
            f"{agent.steps:.1f}",
        ]
        for agent in ordered(comparison)
    ]
    return Tabular("", ["ended by", *OUTCOMES, "steps"], rows, labels=1, align="lr")


def sweep_tables(sweep: SweepData) -> Iterator[Tabular]:
    """Each agent's figures at each value; then its paired lead over the first agent."""
    base, figures, leads = sweep.comparisons[0].agents[0].name, [], []
    for value, comparison in sweep.points:
        for number, agent in enumerate(comparison.agents):
            figures.append([str(value), agent.name, *_figures(agent, comparison)])
            if number:
                lead = _leads(comparison.difference(agent.name, base), comparison)
                leads.append([str(value), agent.name, *lead])
    labels = [sweep.parameter.replace("_", " "), "agent"]
    yield _without_empty_columns([*labels, *FIGURES], figures, len(labels))
    if leads:
        yield _without_empty_columns([*labels, f"lead over {base}", "adjusted"], leads, len(labels))


def _without_empty_columns(header: list[str], rows: list[list[str]], labels: int = 1) -> Tabular:
    used = [any(column) for column in zip(*rows, strict=True)]
    header, *rows = ([*compress(row, used)] for row in [header, *rows])
    return Tabular("", header, rows, labels=labels, align="l" * labels + "r")


def verdicts(comparison: ComparisonData) -> Iterator[str]:
    """What the paired differences show, in words. A class has them in its table."""
    if is_class(comparison):
        if not comparison.experiment.exact:
            unclear = [each.within_noise for each in shown_differences(comparison)]
            yield (
                f"Of the {len(unclear)} paired leads over the next agent, {sum(unclear)} may be "
                "chance. A ~ marks a lead that is within the noise."
            )
        return
    for difference in shown_differences(comparison):
        a, b, lead = difference.a, difference.b, difference.estimate
        if comparison.experiment.exact:
            tie = f"{a} and {b} have the same expected score."
            yield f"{a} beats {b} by {lead:.3f} points a game." if lead > 1e-9 else tie
            continue
        interval = "95% interval {:z.1f} to {:z.1f}".format(*difference.estimate_ci)
        if difference.tied and not lead:
            yield f"{a} and {b} scored the same in every game that was played ({interval})."
            continue
        if difference.adjusted is not None:
            interval += (
                f"; {_estimate(difference.score, difference.score_ci, comparison)} unadjusted"
            )
        if difference.within_noise:
            yield (
                f"{a} leads {b} by {lead:.1f} points a game ({interval}), which is "
                "within the noise: these games do not show which is better."
            )
        else:
            yield f"{a} beats {b} by {lead:.1f} points a game ({interval})."


def remarks(result: ComparisonData | SweepData) -> Iterator[str]:
    """How to read the tables."""
    if not result.experiment.exact:
        yield from _sampling_remarks(result)
    yield from (
        _sweep_remarks(result) if isinstance(result, SweepData) else _comparison_remarks(result)
    )


def _sampling_remarks(result: ComparisonData | SweepData) -> Iterator[str]:
    """How many games were played and whether they were adjusted, with the reason for a default."""
    asked, first = result.experiment, _first(result)
    games = first.agents[0].episodes
    why = ""
    if asked.episodes is None and asked.maps is None and not first.interrupted:
        why = f" ({WHY_SO_MANY[games]}; see --episodes)"
    yield f"Every agent played the same {counted(games, 'cave')}{why}. ± gives 95% intervals."
    if first.experiment.adjusted:
        yield "Adjusted scores estimate the same means, with the luck of the draw taken out."
    elif asked.adjust is None and asked.maps is None:
        yield (
            "--adjust would take the luck out of the scores, and find more mistakes. It makes "
            "games slower, so it is the default only on 4x4, without noise or a wandering wumpus."
        )


def _sweep_remarks(sweep: SweepData) -> Iterator[str]:
    if any(cell[:1] == "~" for table in sweep_tables(sweep) for row in table.rows for cell in row):
        yield "A lead marked ~ is within the noise."
    for value, each in sweep.points:
        if each.interrupted and not sweep.experiment.exact:
            yield f"At {value}, only {counted(each.agents[0].episodes, 'cave')} could be played."


def _comparison_remarks(result: ComparisonData) -> Iterator[str]:
    setting = result.experiment.setting
    if result.winnable is not None:
        yield f"In {percent(result.winnable, 1)} of these caves the gold could be fetched at all."
    if result.optimum is not None:
        score = "adjusted score" if result.experiment.adjusted else "score"
        chance = "" if result.experiment.exact else f" It is as uncertain as the {score}."
        yield f"The gap is to {result.optimum:.3f}, the most that any agent can expect.{chance}"
    elif result.experiment.exact and is_solvable(setting.rules, setting.cave_size):
        yield "Once `optimal` has played in this setting, each agent's gap to it is shown too."


def _figures(agent: AgentResult, comparison: ComparisonData) -> list[str]:
    rates = (agent.win_rate, agent.win_rate_ci), (agent.death_rate, agent.death_rate_ci)
    if comparison.experiment.exact:
        shares = [percent(rate, 2) for rate, _ in rates]
    else:
        shares = [f"{percent(rate, 1)} ± {100 * _margin(rate, ends):.1f}" for rate, ends in rates]
    return [*_scores(agent, comparison), *shares]


def _scores(result: ScoreEstimates, comparison: ComparisonData) -> list[str]:
    """The plain figure and the adjusted one, which may be empty."""
    adjusted = _estimate(result.estimate, result.estimate_ci, comparison)
    plain = _estimate(result.score, result.score_ci, comparison)
    return [plain, "" if result.adjusted is None else adjusted]


def _leads(difference: Difference, comparison: ComparisonData) -> list[str]:
    """The same with signs; the figure that decides is marked if it is within the noise."""
    leads = ["+" + lead if lead[:1].isdigit() else lead for lead in _scores(difference, comparison)]
    deciding = 0 if difference.adjusted is None else 1
    leads[deciding] = _marked(leads[deciding], difference)
    return leads


def _marked(lead: str, difference: Difference) -> str:
    return f"~ {lead}" if difference.within_noise else lead


def _estimate(score: float, interval: ConfidenceInterval, comparison: ComparisonData) -> str:
    margin = "" if comparison.experiment.exact else f" ± {_margin(score, interval):.1f}"
    return points(score, comparison) + margin


def points(score: float, comparison: ComparisonData) -> str:
    return f"{score:z.3f}" if comparison.experiment.exact else f"{score:z.1f}"


def _margin(value: float, interval: ConfidenceInterval) -> float:
    return max(value - interval[0], interval[1] - value)
