"""Sizes, squares and percepts as people type them, in a command or an address."""

import re
from collections.abc import Iterable

from wumpus.world import InvalidSetting, Size, Square
from wumpus.world.grid import check_size

VISIT = re.compile(r"\(?\s*(\d{1,9})\s*,\s*(\d{1,9})\s*\)?(?:\s*[:=]\s*(.*))?")
SENSES = {"b": "b", "breeze": "b", "s": "s", "stench": "s", "bs": "bs", "sb": "bs", "none": ""}
SMALLEST_WINDOW, LARGEST_WINDOW = (640, 400), (7680, 4320)


def parse_pair(text: str, example: str) -> tuple[int, int]:
    """Two whole numbers, as in 10x6 or (2, 3). `example` begins the message for anything else."""
    match = re.fullmatch(r"[\s(]*(\d{1,9})\s*[x×,]\s*(\d{1,9})[\s)]*", text, re.IGNORECASE)
    if not match:
        raise InvalidSetting(f"{example}, not {text!r}")
    return int(match[1]), int(match[2])


def parse_size(text: str) -> Size:
    """A size as people type it.

    >>> parse_size("10x6"), parse_size("5")
    ((10, 6), (5, 5))
    """
    both = f"{text}x{text}" if re.fullmatch(r"\s*\d{1,9}\s*", text) else text
    size = parse_pair(both, "a size looks like 4x4 or 10x6")
    check_size(size)
    return size


def parse_window(text: str) -> Size:
    """The size of a window or a picture, in pixels."""
    size = parse_pair(text, "a window's size looks like 1920x1080")
    if not all(SMALLEST_WINDOW[axis] <= size[axis] <= LARGEST_WINDOW[axis] for axis in (0, 1)):
        limits = "{}x{} to {}x{}".format(*SMALLEST_WINDOW, *LARGEST_WINDOW)
        raise InvalidSetting(f"a window is {limits} pixels, not {text}")
    return size


def parse_square(text: str | None, size: Size) -> Square | None:
    """The square that `--why` names, if any."""
    if text is None:
        return None
    x, y = parse_pair(text, "a square looks like 2,3")
    if not (0 < x <= size[0] and 0 < y <= size[1]):
        raise InvalidSetting(f"{(x, y)} lies outside the {size[0]}x{size[1]} cave")
    return x, y


def parse_visits(visits: Iterable[str]) -> tuple[dict[Square, bool], dict[Square, bool]]:
    """Whether there was a breeze, and whether a stench, on each visited square.

    >>> parse_visits(["1,1", "2,1:breeze"])
    ({(1, 1): False, (2, 1): True}, {(1, 1): False, (2, 1): False})
    """
    felt: dict[Square, set[str]] = {}
    for visit in visits:
        match = VISIT.fullmatch(visit.strip().lower())
        words = re.findall(r"[^\s,+:]+", match[3] or "") if match else []
        if not match or not set(words) <= SENSES.keys():
            raise InvalidSetting(f"a visit looks like 1,1 or 2,1:breeze,stench, not {visit!r}")
        square, senses = (int(match[1]), int(match[2])), {s for w in words for s in SENSES[w]}
        if felt.setdefault(square, senses) != senses:
            raise InvalidSetting(f"{square} is given twice, with different percepts")
    return {sq: "b" in s for sq, s in felt.items()}, {sq: "s" in s for sq, s in felt.items()}
