"""Numbers, squares and actions, as text for the screen."""

import re
from fractions import Fraction

from bayes.documents import percent
from wumpus.agents import Option
from wumpus.world import Action, Outcome

LARGEST_DENOMINATOR = 500
ENDINGS = {
    Outcome.GOLD: "Climbed out with the gold",
    Outcome.LEFT: "Climbed out without the gold",
    Outcome.PIT: "Fell into a pit",
    Outcome.WUMPUS: "Eaten by the wumpus",
    Outcome.TIME_OUT: "Ran out of time",
}
UNREADABLE = "Its beliefs and reason cannot be read: {}"
WAIT = "wait (a grab with nothing to take)"  # the rules have no action for waiting
BEYOND_LOGIC = "This choice rests on probabilities, which the other overlays show."


def action_name(action: Action) -> str:
    return action.name.lower().replace("_", " ")


def share(probability: float) -> str:
    """A fraction in its lowest terms, if that is exact and small; else a percentage.

    >>> share(16 / 29), share(9 / 45), share(0.123456)
    ('16/29', '1/5', '12.3%')
    """
    fraction = Fraction(probability).limit_denominator(LARGEST_DENOMINATOR)
    exact = abs(fraction - probability) <= 1e-11 * probability
    return (
        str(fraction) if exact and fraction.denominator > 1 else percent(probability, 1, trim=True)
    )


def believed_and_exact(believed: float, exact: float, places: int = 2) -> tuple[str, str]:
    """A user's agent's number, which may be no probability at all, and the exact one.

    >>> believed_and_exact(0.072, 9 / 29), believed_and_exact(31.03, 9 / 29, 0)
    (('7.20%', '31.03%'), ('31', '31%'))
    """

    def written(probability: float) -> str:
        text = percent(probability, places)  # which gives a certainty no places
        return f"{probability:.{places}%}" if text in ("0%", "100%") else text

    return written(believed) if 0 <= believed <= 1 else f"{believed:.3g}", written(exact)


def signed(points: float, decimals: int = 0) -> str:
    """Points won or lost.

    >>> signed(12), signed(-3.25, 1), signed(0)
    ('+12', '−3.2', '0')
    >>> signed(-123456789, 1)
    '−123.5M'
    """
    if abs(points) >= 1e7:
        return f"{points / 1e6:+.4g}M".replace("-", "−")
    return f"{points:+,.{decimals}f}".replace("-", "−") if round(points, decimals) else "0"


def with_minus_signs(sentence: str) -> str:
    """As in `signed`. An agent writes a hyphen, which every terminal has."""
    return re.sub(r"(?<= )-(?=\d)", "−", sentence)


def points(amount: float, estimated: bool) -> str:
    """Points to be expected. An estimate is marked, and claims no decimals.

    >>> points(539.68, estimated=True), points(-1, estimated=False)
    ('≈ +540', '−1.0')
    """
    return f"≈ {signed(amount)}" if estimated else signed(amount, 1)


def utility_text(option: Option) -> str:
    return "–" if option.utility is None else points(option.utility, option.estimated)
