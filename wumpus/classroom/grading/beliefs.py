"""Marking an agent's own pit probabilities, by the rules of the `pits` assignment."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice

from bayes.documents import Tabular, percent
from wumpus.classroom.boards import probability_board
from wumpus.classroom.grading.cases import (
    UNEXPLAINED,
    Answer,
    UsualError,
    comparison,
    diagnose,
    differences,
)
from wumpus.classroom.grading.grades import Finding, SchemeLine, points_text
from wumpus.classroom.grading.pits import EVIDENCE_IGNORED, PitsCase
from wumpus.experiments.commands import play_command
from wumpus.experiments.setting import Episodes
from wumpus.experiments.statistics.own_beliefs import BeliefCheck, OwnBeliefs
from wumpus.runner.programs import AgentProgram
from wumpus.world import Size, Squares

FEWEST_POSITIONS = 20  # in which beliefs must be right, for their full points
MOST_DIAGNOSED, MOST_TELLING = 20, 4  # positions with wrong beliefs, which stand for the rest


def mark_beliefs(
    beliefs: OwnBeliefs | None, worth: float, program: AgentProgram, episodes: Episodes
) -> tuple[SchemeLine, list[Finding]]:
    """The points for beliefs, and a finding for each reason why any were lost."""
    if beliefs is None:
        text = "Your agent has no method `pit_beliefs`, or never met a square that was in doubt."
        missing = [Finding("Your beliefs: missing", text, "beliefs: missing", worth)]
        return SchemeLine("Beliefs", 0, worth, "none to check"), missing if worth else []
    # An agent that hardly explores meets too few positions to show that it can infer.
    met, needed = len(beliefs.checks), min(FEWEST_POSITIONS, len(episodes) // 10)
    a_position, findings = worth / max(met, needed), []
    if unreadable := sum(bool(check.report.problem) for check in beliefs.checks):
        title, lost = "Your beliefs could not be read", a_position * unreadable
        findings.append(Finding(title, beliefs.problem, "beliefs: unreadable", lost))
    if met < needed and worth:
        text = f"Your agent met only {met} of the {needed} positions that full marks need."
        lost = a_position * (needed - met)
        findings.append(
            Finding("Your beliefs: too few positions", text, "explores too little", lost)
        )
    causes = sorted(_causes(beliefs, episodes), key=lambda each: each[0].credit)  # slips last
    for error, positions, check in causes:
        left = worth - sum(finding.lost for finding in findings)
        lost = left * (1 - error.kept(positions / met)) if error.credit else a_position * positions
        findings.append(_finding(error, check, lost, program, episodes))
    points = max(worth - sum(finding.lost for finding in findings), 0)
    detail = f"right in {sum(each.right for each in beliefs.checks)} of {met} different positions"
    return SchemeLine("Beliefs", points, worth, detail), [*findings, _calibration(beliefs)]


def _causes(
    beliefs: OwnBeliefs, episodes: Episodes
) -> Iterator[tuple[UsualError, float, BeliefCheck]]:
    """Each error, about how many positions it spoils, and the smallest of those."""
    wrong = [each for each in beliefs.checks if not (each.right or each.report.problem)]
    wrong.sort(key=lambda each: len(each.knowledge.visited))
    sample, rules = wrong[:: len(wrong) // MOST_DIAGNOSED + 1], episodes.setting.believed_rules
    errors = [UNEXPLAINED] * len(sample)
    if not (rules.noise or rules.size_hidden) and 0 < rules.pit_prior < 1:
        # Only positions with linked breezes tell some errors apart, so a few more are consulted.
        answers = map(_as_answer, (each for each in wrong if each not in sample))
        telling = islice((each for each in answers if each[0].has_linked_breezes), MOST_TELLING)
        found = diagnose([*map(_as_answer, sample), *telling])
        errors = [error or UNEXPLAINED for error in found[: len(sample)]]
    elif all(set(each.own.values()) == {rules.pit_prior} for each in sample):
        errors = [EVIDENCE_IGNORED] * len(sample)  # which shows under any rules
    for error in dict.fromkeys(errors):
        share = errors.count(error) / len(errors)
        yield error, share * len(wrong), sample[errors.index(error)]


def _finding(
    error: UsualError, check: BeliefCheck, lost: float, program: AgentProgram, episodes: Episodes
) -> Finding:
    known = check.knowledge
    breezes = {square: square in known.breezy for square in known.visited}
    wrong = differences(check.own, check.exact)
    game = next(at for at in count() if episodes.game_seed(at) == check.seed)
    return Finding(
        title=f"Your beliefs: {error.name}"
        + (f", {points_text(lost)} points lost" if lost else ""),
        text=f"{error.advice} This is one of the smallest such positions:",
        error=f"beliefs: {error.name}",
        lost=lost,
        code=play_command(program, episodes, game, check.step) or "",
        table=comparison(check.own, check.exact),
        boards=(
            probability_board("Exact", known.grid.size, breezes, check.exact),
            probability_board("Yours", known.grid.size, breezes, check.own, wrong),
        ),
    )


def _calibration(beliefs: OwnBeliefs) -> Finding:
    text = (
        f"Logic left a frontier square open in {len(beliefs.checks):,} different positions. Your "
        f"probabilities were right in {percent(beliefs.share_right, 1)} of them"
    )
    text += (
        "." if beliefs.mean_error is None else f", with a mean error of {beliefs.mean_error:.4f}."
    )
    rows = [
        [percent(each.predicted, 0), percent(each.observed, 0), f"{each.squares:,}"]
        for each in beliefs.calibration
    ]
    if rows:
        text += " With sound beliefs, the first two columns differ only by chance."
    table = Tabular("", ["you said", "held a pit", "squares"], rows, align="r") if rows else None
    return Finding("Your beliefs, and their calibration", text, table=table)


def _as_answer(check: BeliefCheck) -> tuple[PitsCase, Answer]:
    """The position as a case of `pits`. Only the frontier is judged, so the rest is filled in."""
    known = check.knowledge
    case = _case(known.grid.size, known.visited, known.breezy, known.rules.pit_prior)
    return case, {at: p for at, p in case.expected.items() if at not in check.exact} | check.own


@lru_cache(maxsize=1000)
def _case(size: Size, visited: Squares, breezy: Squares, prior: float) -> PitsCase:
    """Kept, with its usual errors' answers, since a class's agents meet the same positions."""
    return PitsCase(size, {square: square in breezy for square in visited}, prior)
