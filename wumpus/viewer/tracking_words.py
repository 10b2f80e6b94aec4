"""One step of the wumpus's filter in words and numbers, for the window and the terminal."""

from collections.abc import Iterator

import numpy as np

from bayes.documents import number
from bayes.model import Table
from wumpus.knowledge import Beliefs
from wumpus.knowledge.beliefs.wandering import WumpusModel
from wumpus.knowledge.history import Observation
from wumpus.viewer.state.tracking import ExactStep, exact_step, likeliest_model, likeliest_size
from wumpus.world import Rules, Square

DIGITS = 3


def arithmetic(beliefs: Beliefs, square: Square) -> dict[str, tuple[str, ...]]:
    """How the last step gave a square its P(wumpus): some sentences under each title."""
    model = likeliest_model(beliefs)
    if square not in model.grid:
        return {"Wumpus": (f"The likeliest cave, {_size(model)}, has no such square.",)}
    step, at = exact_step(model, beliefs.knowledge.past), model.state(square)
    if step.seen is None:
        start = "It may start on any square but the first. Given the first percept, P(wumpus) ="
        return {"Wumpus": _said(size_in_words(model), f"{start} {_n(step.after[at])}.")}
    total, weighted = float(step.spread @ step.likelihood), step.spread[at] * step.likelihood[at]
    acted = action_in_words(step)
    spreading = _said(
        size_in_words(model),
        f"Before the last action, P(wumpus) was {_n(step.before[at])}.",
        acted and f"{acted} That makes it {_n(step.acted[at])}.",
        *_moves(model, step, square),
    )
    sharpening = _said(
        percept_in_words(step.seen, model.rules),
        f"Weigh: {_n(step.spread[at])} × {_n(step.likelihood[at])} ≈ {_n(weighted)}",
        f"Divide by the sum over all squares: {_n(weighted)} / {_n(total)} ≈ {_n(step.after[at])}",
    )
    return {"Wumpus: the belief spreads": spreading, "Then it sharpens": sharpening}


def _moves(model: WumpusModel, step: ExactStep, square: Square) -> list[str]:
    """The sum over where it came from."""
    if step.seen and not step.seen.wumpus_alive:
        return ["A dead wumpus stays where it fell."]
    at = model.state(square)
    return [
        f"It stays: {_n(step.acted[at])} × {1 - model.rules.wander:g}",
        *_arrivals(model, step.acted, square),
        f"In all, about {_n(step.spread[at])}",
    ]


def _arrivals(model: WumpusModel, belief: Table, square: Square) -> Iterator[str]:
    """The chance that its next move is onto a square, from each side."""
    rate, neighbours = model.rules.wander, model.grid.neighbours
    for source in sorted(neighbours(square)):
        if chance := belief[model.state(source)]:
            yield f"It comes from {source}: {_n(chance)} × {rate:g}/{len(neighbours(source))}"


def risk_arithmetic(beliefs: Beliefs, square: Square) -> tuple[str, ...]:
    """How P(pit) and the wumpus's next move give the risk of stepping onto a square."""
    if not beliefs.knowledge.wumpus_alive:
        return ("The wumpus is dead, so the risk is P(pit).",)
    size, model = likeliest_size(beliefs), likeliest_model(beliefs)
    if square not in model.grid:
        return ()
    belief = exact_step(model, beliefs.knowledge.past).after
    pit, threat = size.pits.at(square), size.wumpus.threat(square)
    risk = pit + (1 - pit) * threat
    averaged = f"Averaged over the cave's possible sizes: {_n(beliefs.risk(square))}"
    return _said(
        size_in_words(model),
        "The wumpus may be here, or arrive as you do.",
        f"It is here: {_n(belief[model.state(square)])}",
        *_arrivals(model, belief, square),
        f"Together, about {_n(threat)}",
        "Risk = P(pit) + P(no pit) × that",
        f"= {_n(pit)} + {_n(1 - pit)} × {_n(threat)} ≈ {_n(risk)}",
        averaged if model.rules.size_hidden else "",
    )


def action_in_words(step: ExactStep) -> str:
    """What the action showed before the wumpus moved; empty if it changed no belief."""
    if step.seen is None or np.allclose(step.acted, step.before):
        return ""
    if step.seen.shot:
        return "The arrow missed." if step.seen.wumpus_alive else "The arrow hit."
    return f"The wumpus was not at {step.seen.square} when the explorer came."


def percept_in_words(seen: Observation, rules: Rules) -> str:
    sensed = f"There is {'a' if seen.stench else 'no'} stench at {seen.square}"
    if rules.noise:
        near, far = (
            (1 - rules.noise, rules.noise) if seen.stench else (rules.noise, 1 - rules.noise)
        )
        itself = "The explorer lives, so that square weighs 0." if seen.wumpus_alive else ""
        weights = f"Squares next to it weigh {near:g}, and those further off {far:g}."
        return f"{sensed}. {weights} {itself}".strip()
    place = "next to it" if seen.stench and seen.wumpus_alive else "on it or next to it"
    return f"{sensed}, so the wumpus is {'' if seen.stench else 'not '}{place}."


def size_in_words(model: WumpusModel) -> str:
    return f"Take the likeliest size, {_size(model)}." if model.rules.size_hidden else ""


def _size(model: WumpusModel) -> str:
    return "{}×{}".format(*model.grid.size)


def _n(value: float) -> str:
    return number(value, DIGITS)


def _said(*sentences: str) -> tuple[str, ...]:
    return tuple(filter(None, sentences))
