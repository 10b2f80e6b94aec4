"""A square's explanation in words and numbers, the same for the window and the terminal."""

from collections.abc import Iterable
from typing import NamedTuple

from bayes.documents import number, percent
from wumpus.agents.decisions import IF_RIGHT
from wumpus.knowledge import PitLayout, PitLayouts
from wumpus.viewer.state.analysis import SquareExplanation
from wumpus.viewer.tracking_words import arithmetic, risk_arithmetic
from wumpus.viewer.wording import share
from wumpus.world import START, only
from wumpus.world.phrases import in_words

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
RAISE = str.maketrans("0123456789", SUPERSCRIPTS)
DIGITS = 4  # of a product
METHOD = "A layout's product, divided by the sum of all products, is its probability."


class LayoutLine(NamedTuple):
    """A layout's arithmetic. Without a layout, it stands for all that are not listed."""

    layout: PitLayout | None
    factors: str
    product: str
    weight: str


class LayoutWorking(NamedTuple):
    """Enumeration over the layouts, step by step."""

    given: str
    lines: list[LayoutLine]
    addition: str
    normalisation: str
    remarks: list[str]  # on factors other than the prior's


class Remark(NamedTuple):
    """A proof, or another short account under a title."""

    title: str
    sentences: tuple[str, ...]
    claim: str = ""  # what is proved, if anything


def layout_working(why: SquareExplanation, found: PitLayouts, most_factors: int) -> LayoutWorking:
    """Products with more than `most_factors` factors are written with powers."""
    lines = [
        LayoutLine(
            layout,
            _factors(layout, most_factors),
            number(layout.product, DIGITS),
            share(layout.weight),
        )
        for layout in found.layouts
    ]
    holding = [line.product for line in lines if line.layout and why.square in line.layout.pits]
    if found.rest:
        product = number(found.product_of(found.rest), DIGITS)
        lines.append(LayoutLine(None, "all the rest", product, share(found.rest)))
    if found.rest_with_pit:
        holding.append(f"{number(found.product_of(found.rest_with_pit), DIGITS)} from the rest")
    total, terms = number(found.total, DIGITS), " + ".join(line.product for line in lines)
    numerator = " + ".join(holding) or "0"
    numerator = f"({numerator})" if " " in numerator else numerator
    return LayoutWorking(
        _given(why, found),
        lines,
        f"Sum = {terms} = {total}" if len(lines) > 1 else f"Sum = {total}",
        f"P(pit) = {numerator} / {total} = {share(found.pit)}",
        _other_factors(why, found),
    )


def _given(why: SquareExplanation, found: PitLayouts) -> str:
    breezy = why.analysis.knowledge.breezy
    readings = {
        "a breeze": [square for square in found.percepts if square in breezy],
        "no breeze": [square for square in found.percepts if square not in breezy],
    }
    evidence = [f"{name} at {in_words(at, 3)}" for name, at in readings.items() if at]
    count = f"{len(found.layouts)} layouts fit" if len(found.layouts) > 1 else "one layout fits"
    count = "the likeliest layouts are" if found.rest else count
    return f"Given {'; '.join(evidence) or 'no reading nearby'}, {count}:"


def _factors(layout: PitLayout, most: int) -> str:
    written = _powers(layout.factors, most)
    if _has_bracket(layout) or not written:
        written.append(f"[{number(layout.further, DIGITS)}]")
    return " × ".join(written)


def _powers(factors: Iterable[tuple[float, int]], most: int) -> list[str]:
    """Each factor as often as it occurs or, if that makes more than `most`, as a power."""
    powers = [(number(base, DIGITS), times) for base, times in factors if times]
    if sum(times for _, times in powers) <= most:
        return [base for base, times in powers for _ in range(times)]
    return [base + str(n).translate(RAISE) if n > 1 else base for base, n in powers]


def _has_bracket(layout: PitLayout) -> bool:
    return number(layout.further, DIGITS) != "1"


def _other_factors(why: SquareExplanation, found: PitLayouts) -> list[str]:
    known, remarks = why.analysis.knowledge, []
    if noise := known.rules.noise:
        remarks.append(f"A right reading counts {1 - noise:g}, and a wrong one {noise:g}.")
    if any(map(_has_bracket, found.layouts)):
        size = " and the cave's possible sizes" if known.rules.size_hidden else ""
        remarks.append(
            f"In brackets: how well a layout fits all else, with any further pits{size} summed "
            "out. The best fit counts 1."
        )
    return remarks


def reason_for_prior(why: SquareExplanation) -> Remark | None:
    """Why the percepts leave a square's chance of a pit at the prior, if they do."""
    known, square = why.analysis.knowledge, why.square
    proved = any(proof.claim in ("pit", "no pit") for proof in why.proofs)
    if proved or not why.has_probabilities or square == START or square in known.visited:
        return None
    keeps = f"{square} keeps the prior, {known.rules.pit_prior:g}"
    keeps += ", wherever the cave's shape allows pits." if known.rules.pits_in_square else "."
    sensors, causes = why.sensors, why.explained_by
    if not (why.layouts and why.layouts.percepts):
        cause = "No breeze has been read" if sensors else "No visited square lies"
        sentence = f"{cause} beside it, so a pit here is independent of the percepts. {keeps}"
        return Remark("Independence", (sentence,))
    if known.rules.noise == 0.5:
        return Remark("Independence", (f"Readings are wrong as often as right, so {keeps}",))
    if not causes:
        return None
    explain = (
        f"pits at {in_words(causes)} explain"
        if len(causes) > 1
        else f"pit at {in_words(causes)} explains"
    )
    breezes = "breezes" if len(sensors) > 1 else "breeze"
    sentence = f"The proved {explain} the {breezes} at {in_words(sensors)}, so {keeps}"
    return Remark("Explaining away", (sentence,))


def remarks(why: SquareExplanation) -> list[Remark]:
    """The proofs, and a sentence on each hazard that they and the layouts leave unexplained."""
    known = why.analysis.knowledge
    trust = f", {IF_RIGHT}" if known.rules.noise else ""
    proofs = [Remark(f"Proved: {each.claim}{trust}", each.steps, each.claim) for each in why.proofs]
    settled = {proof.claim.removeprefix("no ") for proof in why.proofs}
    if why.has_probabilities:
        return proofs + _other_probabilities(why, settled)
    hazards = {"pit": "a pit", "wumpus": "the wumpus"}
    if things := " or ".join(name for key, name in hazards.items() if key not in settled):
        allowed = f"The percepts allow {things} here, but do not force it."
        for conflict in why.analysis.deductions.contradictions[:1]:
            allowed = (
                f"The readings contradict each other: {conflict}. Logic withdraws what rests on "
                f"them, and cannot rule out {things} here."
            )
        return [*proofs, Remark("Not proved", (allowed,))]
    return proofs


def probabilities(why: SquareExplanation) -> dict[str, float]:
    """The square's probabilities by name; none where only logic is asked."""
    beliefs, at = why.analysis.beliefs, why.square
    if beliefs is None or not why.has_probabilities:
        return {}
    return {"pit": beliefs.pit(at), "wumpus": beliefs.wumpus(at), "risk": beliefs.risk(at)}


def wumpus_remarks(why: SquareExplanation) -> list[Remark]:
    """The filter's arithmetic for a wandering wumpus."""
    assert why.analysis.beliefs
    return [Remark(*each) for each in arithmetic(why.analysis.beliefs, why.square).items()]


def risk_remarks(why: SquareExplanation) -> list[Remark]:
    """The arithmetic of the risk, where a wandering wumpus makes it more than the two chances."""
    beliefs = why.analysis.beliefs
    if not (beliefs and why.has_probabilities and beliefs.knowledge.rules.wander):
        return []
    sentences = risk_arithmetic(beliefs, why.square)
    return [Remark("The risk of stepping here", sentences)] if sentences else []


def _other_probabilities(why: SquareExplanation, settled: set[str]) -> list[Remark]:
    known = why.analysis.knowledge
    if known.rules.wander:
        return wumpus_remarks(why)
    if known.rules.noise and (why.square == START or why.square in known.visited):
        certain = "No noise can cast doubt on the start, or on a square that was survived."
        return [Remark("Safe", (certain,))]
    return [] if "wumpus" in settled else [Remark("Wumpus", (_wumpus_probability(why),))]


def _wumpus_probability(why: SquareExplanation) -> str:
    known, chance = why.analysis.knowledge, percent(probabilities(why)["wumpus"], 1, trim=True)
    stenches = list(known.smelly)
    evidence = f"the stench at {in_words(stenches, 3)}" if stenches else "the lack of any stench"
    evidence += "" if known.has_arrow else " and the arrow's flight"
    if (noise := known.rules.noise) and why.analysis.beliefs:
        if not why.analysis.beliefs.wumpus(why.square) and not known.has_arrow:
            return "The arrow's flight rules this square out."
        smelly = known.grid.around(only(why.square)) & known.visited
        wrong = len(smelly - known.smelly) + len(known.smelly - smelly)
        weight = " × ".join(_powers([(noise, wrong), (1 - noise, len(known.visited) - wrong)], 0))
        return (
            f"With the wumpus here, {wrong} of the {len(known.visited)} stench readings would be "
            f"wrong. That has the weight {weight}. Its share of all squares' weights is {chance}."
        )
    if not all(known.walls_found):
        return f"Given {evidence}, and averaged over the cave's possible sizes: {chance}."
    places = len(why.analysis.deductions.maybe_wumpus)
    return f"Given {evidence}, {places:,} squares could hold it, all alike: 1/{places}."
