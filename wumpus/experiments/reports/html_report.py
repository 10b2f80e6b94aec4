"""A result as one HTML file that needs nothing beside it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from bayes.documents import Block, Paragraph, Section, Tabular, Verbatim, html_page, percent
from bayes.documents.plots import as_figure, style
from wumpus.experiments.evaluation.observation import observe
from wumpus.experiments.experiment import Experiment
from wumpus.experiments.inspection import FEW_AGENTS
from wumpus.experiments.reports import notes, plots, wording
from wumpus.experiments.reports.verdict import verdict
from wumpus.experiments.setting import Episodes
from wumpus.experiments.statistics.calibration import calibration
from wumpus.experiments.statistics.own_beliefs import OwnBeliefs, own_beliefs
from wumpus.experiments.statistics.results import ComparisonData, SweepData

ExperimentRunner = Callable[[Experiment], ComparisonData]

EXAMPLE_GAMES = 2000  # an exact result has no games to show, so its report plays these
CALIBRATION_GAMES, OWN_BELIEF_GAMES = 5000, 1000
NOT_EXACT = (
    "The scores and the outcomes are exact. The mistakes, the games and the calibration are not: "
    "they come from a sample of random caves."
)


def report(result: ComparisonData | SweepData, run: ExperimentRunner) -> str:
    """The page. `run` plays the example games of an exact result."""
    blocks: list[Block] = [Paragraph(verdict(result), "answer"), wording.headline(result)]
    if result.experiment.exact:
        blocks.append(NOT_EXACT)
    if result.command:
        blocks += ["To reproduce it:", Verbatim(result.command)]
    with style():
        blocks += _sweep(result, run) if isinstance(result, SweepData) else _comparison(result, run)
    names = [program.name for program in result.experiment.programs]
    title = ", ".join(names) if len(names) <= FEW_AGENTS else f"{len(names)} agents"
    return html_page(f"Wumpus: {title}", Section(title, blocks))


def _comparison(result: ComparisonData, run: ExperimentRunner) -> Iterator[Block]:
    examples, result = wording.by_student(_with_games(result, run)), wording.by_student(result)
    table, verdicts = wording.score_table(result), list(wording.verdicts(result))
    scores: list[Block] = [*plots.score_figures(result), " ".join(wording.remarks(result))]
    outcomes, mistakes = plots.outcome_figures(result), notes.mistakes_introduction(examples)
    beliefs, sampled = _own_beliefs(result), _in_a_sample(result)
    belief_notes = _belief_table(beliefs)
    if wording.is_class(result):
        flags = (note for agent in wording.ordered(result) for note in notes.flag_notes(agent))
        yield Section("Scores", [table, *verdicts, *scores])
        yield from _section("For you to look at", flags)
        yield Section("Each agent", list(_each_agent(result, examples, beliefs)))
        yield Section("Outcomes", outcomes)
        if (costliest := notes.mistake_table(examples)).rows:
            yield Section(f"Mistakes{sampled}", [mistakes, costliest])
    else:
        yield Section("Scores", [table, *scores])
        if result.differences:
            yield Section("Differences", [*verdicts, plots.difference_figure(result)])
        yield Section("Outcomes", [wording.outcome_table(result), *outcomes])
        yield from _section("Errors", notes.agent_notes(result))
        yield from _section(f"Mistakes{sampled}", [mistakes, *notes.mistake_notes(examples)])
        yield from _section(
            f"Where the agents differ most{sampled}", notes.contrast_notes(examples)
        )
        belief_notes += [note for each in beliefs.items() for note in _belief_notes(*each)]
    yield from _calibration({"": result})
    yield from _section("Calibration of the agents' own beliefs", belief_notes)


def _in_a_sample(result: ComparisonData | SweepData) -> str:
    """What a heading needs, so that sampled games do not pass for exact."""
    return f", in a sample of {EXAMPLE_GAMES:,} games" if result.experiment.exact else ""


def _each_agent(
    result: ComparisonData, examples: ComparisonData, beliefs: dict[str, OwnBeliefs]
) -> Iterator[Section]:
    """A fold for each agent of a class, with all that is known of it."""
    table, ranks = wording.score_table(result), wording.ranks(result)
    files = {label: name for name, label in wording.student_labels(result).items()}
    for agent, row in zip(wording.ordered(result), table.rows, strict=True):
        name = agent.name
        blocks: list[Block] = [
            "" if files[name] == name else f"From {files[name]}",
            *notes.flag_notes(agent),
            table._replace(rows=[row]).with_columns(range(1, len(row))),
            "",
            (ends := wording.outcome_table(replace(result, agents=(agent,))))
            .with_columns(range(1, len(ends.header)))
            ._replace(labels=0),
            *notes.failure_notes(agent),
        ]
        own = replace(examples, agents=(examples[name],))
        if mistakes := list(notes.mistake_notes(own)):
            blocks += [notes.mistakes_introduction(own), *mistakes]
        blocks += _belief_notes(name, beliefs[name]) if name in beliefs else []
        place = "flagged" if agent.borrowed else f"rank {ranks[name]}"
        errors = f", errors in {agent.errors:,} of {agent.episodes:,} games" if agent.errors else ""
        yield Section(f"{name}: {place}{errors}", blocks, "folded")


def _own_beliefs(result: ComparisonData) -> dict[str, OwnBeliefs]:
    """The pit probabilities of the users' agents that offer them."""
    episodes, labels = _first_games(result, OWN_BELIEF_GAMES), wording.student_labels(result)
    return {
        labels[program.name]: beliefs
        for program in result.experiment.programs[: len(result.agents)]
        if program.code and (beliefs := own_beliefs(observe(program, episodes), episodes))
    }


def _belief_table(beliefs: dict[str, OwnBeliefs]) -> list[Block]:
    rows = [
        [name, f"{len(each.checks):,}", percent(each.share_right, 1), _mean_error(each.mean_error)]
        for name, each in beliefs.items()
    ]
    text = (
        "The pit probabilities that agents gave for the frontier, wherever logic left a square "
        "open, against the exact ones."
    )
    header = ["agent", "positions", "exactly right", "mean error"]
    return [text, Tabular("", header, rows, align="lr")] if rows else []


def _belief_notes(name: str, beliefs: OwnBeliefs) -> Iterator[Block]:
    right = f"{percent(beliefs.share_right, 1)} of {len(beliefs.checks):,} positions"
    yield f"{name}: its pit probabilities were right in {right}. {beliefs.problem}".strip()
    if beliefs.calibration:
        caption = "How often such squares held a pit. Sound beliefs lie on the diagonal."
        yield plots.beliefs_figure(beliefs.calibration, caption)


def _first_games(result: ComparisonData, most: int) -> Episodes:
    """The first games that were played; for an exact result, random ones."""
    played = most if result.experiment.exact else result.agents[0].episodes
    return result.experiment.sample[: min(played, most)]


def _mean_error(error: float | None) -> str:
    return "" if error is None else f"{error:.4f}"


def _sweep(result: SweepData, run: ExperimentRunner) -> Iterator[Block]:
    name = result.parameter.replace("_", " ")
    scores = as_figure(plots.sweep_plot(result), f"Mean scores and paired differences by {name}")
    remarks = " ".join(wording.remarks(result))
    yield Section(f"Scores by {name}", [scores, "", *wording.sweep_tables(result), remarks])
    ends = {f" at {name} {at}": each for at, each in (result.points[0], result.points[-1])}
    for where, comparison in ends.items():
        yield Section(f"Outcomes{where}", plots.outcome_figures(comparison))
    yield from _calibration(ends)
    value, widest = max(result.points, key=lambda point: _spread(point[1]))
    examples = _with_games(widest, run)
    contrasts = notes.contrast_notes(examples)
    mistakes = [notes.mistakes_introduction(examples), *notes.mistake_notes(examples)]
    where = f", at {name} {value}{_in_a_sample(result)}"
    yield from _section(f"Where the agents differ most{where}", contrasts)
    yield from _section(f"Mistakes{where}", mistakes)
    yield from _section("Errors and flags", notes.agent_notes(result))


def _spread(comparison: ComparisonData) -> float:
    return max((abs(difference.estimate) for difference in comparison.differences), default=0)


def _with_games(result: ComparisonData, run: ExperimentRunner) -> ComparisonData:
    if not result.experiment.exact or result.interrupted:
        return result
    adjust = result.experiment.adjust is not False  # which also finds the mistakes
    return run(replace(result.experiment, exact=False, episodes=EXAMPLE_GAMES, adjust=adjust))


def _calibration(comparisons: dict[str, ComparisonData]) -> Iterator[Section]:
    curves = {}
    for where, comparison in comparisons.items():
        experiment = comparison.experiment
        episodes = _first_games(comparison, CALIBRATION_GAMES)
        for name in dict.fromkeys(str(e.spec) for e in experiment.programs if e.code is None):
            if bins := calibration(name, episodes):
                curves[name + where] = bins
    if curves:
        text = (
            "The risk that an agent gave to one frontier square in each game, "
            "against how often such a square was deadly, with 95% intervals. "
            "Sound beliefs lie on the diagonal."
        )
        yield Section("Calibration", [text, plots.calibration_figure(curves)])


def _section(title: str, blocks: Iterable[Block]) -> list[Section]:
    """A section, unless there is nothing to say."""
    said = [block for block in blocks if block]
    return [Section(title, said)] if said else []
