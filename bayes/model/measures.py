"""Numbers, dates and durations as people write them: 57%, $1,250, 31/12/2020 or 1:30:00.

One text cannot tell whether 1,500 has a decimal comma, or 3/4/2020 starts with the day. So each
convention is tried on a whole column of them, and the one that reads most of it wins.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from math import isfinite, isnan, nan
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Scale: TypeAlias = Literal["number", "date", "duration"]
"""What a number measures. A date is held as seconds since 1970, and a duration as seconds."""

_NUMBER = r"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{0} ]\d{{3}})+)(?:[{1}]\d*)?|[{1}]\d+)"
_EXPONENT = r"(?:[eE][+-]?\d+)?|[+-]?[iI]nf"
WITH_POINT = re.compile(_NUMBER.format(",", ".") + _EXPONENT, re.ASCII)  # 1,234.5
WITH_COMMA = re.compile(_NUMBER.format(".", ",") + _EXPONENT, re.ASCII)  # 1.234,5
FROM_COMMA = str.maketrans(",", ".", ". ")
PLAIN_SIGNS = str.maketrans("\u2212\u2013\xa0\u202f\u2009", "--   ")  # minus signs and spaces
CURRENCY = r"[A-Z]{0,2}[$¢£¥\u20a0-\u20bf]"
UNIT_SIGN = re.compile(rf"{CURRENCY}|[%‰]|°[CF]?")
UNIT_AFTER = rf"{UNIT_SIGN.pattern}|/?[^\W\d_]+(?:/[^\W\d_]+)?"
UNIT = re.compile(rf"^([+-]?)({CURRENCY}) ?|(?<=\d) ?({UNIT_AFTER})$")
MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_FIELD = rf"(\d{{1,4}}|(?:{'|'.join(MONTHS)})[a-z]*)"
DATE = re.compile(
    rf"{_FIELD}[-/. ]+{_FIELD}(?:[-/., ]+{_FIELD})?(?:,? (\d\d?:[\d:.]+) ?([ap]m)?)?", re.IGNORECASE
)
ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9:.]+)?")
DURATION = re.compile(r"(?:(-?\d+) days?,? ?\+?)?(?:(-?)(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?)?")
ACCOUNTING = re.compile(rf"\((?:{CURRENCY}[\d.,]+|\d+,\d{{3}}[\d.,]*|\d+\.\d+)\)")  # negative
SCALED = re.compile(rf"[kKM]|[mb]n|(?i:thousand|[mb]illion)s?|{CURRENCY}[a-zA-Z]+")
BARE = "bare numbers that may be"
DIGIT = re.compile(r"\d|^[+-]?[iI]nf$")


class Measures(NamedTuple):
    """What some texts measure."""

    numbers: NDArray[np.float64]  # one for each text; NaN for a word
    scale: Scale = "number"
    doubt: str = ""  # set if another convention reads the same texts as other numbers
    unit: str = ""

    def in_doubt_if_bare(self, unit: str, is_bare: Any = ...) -> "Measures":
        """The same, in doubt if a bare number may not be in a unit: 0.8 for %, or 50 for $k."""
        if not (is_share := unit in ("%", "‰")) and not SCALED.fullmatch(unit):
            return self
        sizes = abs(self.numbers[is_bare])
        sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
        if is_share and 2 * ((sizes < 2) & (sizes != 1)).sum() > len(sizes):
            return self._replace(doubt=f"{BARE} shares or percentages; write them with {unit}")
        if not is_share and len(sizes):
            return self._replace(doubt=f"{BARE} in {unit} or not; write them with it")
        return self


class TwoReadings(ValueError):
    """A text that two conventions read as different numbers or dates."""


def measures_in(texts: list[str], separator: str, unit: str | None = None) -> Measures:
    """The texts as numbers. `separator` is their file's, which hints at its decimal mark.

    Only one `unit` is read, by default their commonest. A bare number counts as in that unit.

    >>> measures_in(["$1,250", "-$3.50", "free"], ",").numbers.tolist()
    [1250.0, -3.5, nan]
    >>> measures_in(["1.5 h", "90 min", "2"], ",", "h").numbers.tolist()
    [1.5, nan, 2.0]
    """
    numbers = np.full(len(texts), nan)
    places = [at for at, text in enumerate(texts) if DIGIT.search(text)]
    plain = [t if t.isascii() else t.translate(PLAIN_SIGNS) for t in map(texts.__getitem__, places)]
    if any(ACCOUNTING.fullmatch(text) for text in plain if text[0] == "("):
        plain = [re.sub(r"^\((.*)\)$", r"-\1", text) for text in plain]
    best, unread = Measures(numbers[places]), len(plain)
    for rival in _readings(plain, separator, unit) if plain else ():
        is_word = np.isnan(rival.numbers)
        if is_word.sum() < unread:
            best, unread = rival._replace(doubt=""), int(is_word.sum())
        elif rival.doubt and (is_word == np.isnan(best.numbers)).all():
            differs = (rival.numbers != best.numbers)[~is_word].any()
            best = best._replace(doubt=rival.doubt) if differs else best
    numbers[places] = best.numbers
    measures, unit = best._replace(numbers=numbers), unit or best.unit
    return measures.in_doubt_if_bare(unit, [t[-1:].isdigit() for t in texts]) if unit else measures


def measure_of(text: str, unit: str = "") -> tuple[Scale, float]:
    """What one text measures; ValueError if nothing, and `TwoReadings` if that is in doubt."""
    try:
        measures = Measures(np.array([float(text)])).in_doubt_if_bare(unit)
    except ValueError:
        measures = measures_in([text.strip()], "", unit)
    (number,), scale, doubt, _ = measures
    if doubt:
        form = f"with {unit}" if doubt.startswith(BARE) else "like 1250, 1.25 or 2020-12-31"
        raise TwoReadings(f"It has two readings. Write it {form}.")
    if isnan(number):
        raise ValueError(text)
    return scale, float(number)


def measure_text(number: float, scale: Scale = "number", unit: str = "") -> str:
    """The standard spelling, which `measure_of` reads back.

    >>> measure_text(2.0), measure_text(86400, "date"), measure_text(5400, "duration")
    ('2', '1970-01-02', '01:30:00')
    >>> [measure_text(-2.5, unit=unit) for unit in ("$", "%", "kg", "$/h")]
    ['-$2.5', '-2.5%', '-2.5 kg', '-$2.5/h']
    """
    if not isfinite(number):
        return repr(float(number))
    if scale == "number":
        digits = repr(abs(float(number))).removesuffix(".0")
        money = re.match(CURRENCY, unit)
        before, after = (money[0], unit[money.end() :]) if money else ("", unit)
        space = "" if before or _is_sign(unit) else " "
        return f"{'-' if number < 0 else ''}{before}{digits}{space}{after}"
    if scale == "date":
        return str(datetime(1970, 1, 1) + timedelta(seconds=number)).removesuffix(" 00:00:00")
    minutes, seconds = divmod(round(abs(number), 6), 60)
    clock = f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    return ("-" if number < 0 else "") + clock.rstrip("0").rstrip(".")


def unit_in(text: str) -> str:
    """What a text has before and after its number, as "kg", "$" or "$/h"."""
    return "".join([before or after for _, before, after in UNIT.findall(text)])


def other_unit(text: str, unit: str) -> str:
    """The unit of the number in a text, if it has one that is not this one.

    >>> [other_unit(text, "h") for text in ("90 min", "2 h", "2", "room 2b")]
    ['min', '', '', '']
    """
    found = unit_in(text)
    as_wanted, as_found = (measures_in([text], ",", each).numbers[0] for each in (unit, found))
    return found if isnan(as_wanted) and not isnan(as_found) else ""


def singular(unit: str) -> str:
    """One spelling for day and days. But m is not ms."""
    return unit.removesuffix("s") if len(unit) > 3 and unit.isalpha() else unit


def _is_sign(unit: str) -> bool:
    return not unit or bool(UNIT_SIGN.fullmatch(unit))


def _readings(texts: list[str], separator: str, wanted: str | None) -> Iterator[Measures]:
    """The texts under each convention that may apply, with what a tie would leave in doubt."""
    numbers, bare, unit = _read(_with_point, texts), texts, ""
    if np.isnan(numbers).any():
        bare, unit = _without_unit(texts, wanted)
        numbers = _read(_with_point, bare) if unit else numbers
    yield Measures(numbers, unit=unit)
    if (has_commas := any("," in text for text in bare)) or separator == ";":
        # $1,250 is never 1.25.
        is_sure = separator == "," or (has_commas and unit[:1] in ("$", "£"))
        doubt = "numbers whose mark may be a decimal mark or separate thousands; remove such marks"
        yield Measures(_read(_with_comma, bare), "number", "" if is_sure else doubt, unit)
    if np.isnan(numbers).any():
        yield Measures(_read(_duration, texts), "duration")
        yield Measures(_read(partial(_date, day_first=True), texts), "date")
        if not all(map(ISO_DATE.match, texts)):
            doubt = "dates that may start with the day or the month; write them as 2020-12-31"
            yield Measures(_read(partial(_date, day_first=False), texts), "date", doubt)


def _read(convention: Callable[[str], float], texts: list[str]) -> NDArray[np.float64]:
    """Each text's number. Most conventions read nothing, which a sample shows more quickly."""

    def number(text: str) -> float:
        try:
            return convention(text)
        except ValueError:
            return nan

    if all(isnan(number(text)) for text in texts[:: len(texts) // 500 + 1]):
        return np.full(len(texts), nan)
    return np.fromiter(map(number, texts), float, len(texts))


def _with_point(text: str) -> float:
    return float(text.replace(",", "").replace(" ", "")) if WITH_POINT.fullmatch(text) else nan


def _with_comma(text: str) -> float:
    return float(text.translate(FROM_COMMA)) if WITH_COMMA.fullmatch(text) else nan


def _without_unit(texts: list[str], wanted: str | None) -> tuple[list[str], str]:
    """The texts without the wanted unit or else their commonest, and that unit if any has it.

    Where no unit is wanted, one currency may stand, since that does not scale a number.
    """
    units = list(map(unit_in, texts))
    counts = Counter(units)
    unit = wanted or max(counts, key=lambda found: (bool(found), counts[found]))
    alike = {found for found in counts if singular(found) == singular(unit)}
    if not (unit and alike) or (wanted == "" and not re.fullmatch(CURRENCY, unit)):
        return texts, ""
    # Letters may scale a number, as in 5k. So nearly all must have them, and the rest are words.
    takes_bare = wanted or _is_sign(unit)
    if not takes_bare and sum(counts[found] for found in alike) < 0.9 * len(texts):
        return texts, ""
    return [
        UNIT.sub(r"\1", text) if found in alike else text if takes_bare else ""
        for text, found in zip(texts, units, strict=True)
    ], unit


def _duration(text: str) -> float:
    """A duration such as 1:30, 1:30:00 or 2 days 01:30:00, in seconds."""
    if not (parts := DURATION.fullmatch(text)):
        return nan
    days, hours, minutes, seconds = (float(part or 0) for part in parts.group(1, 3, 4, 5))
    return days * 86400 + (-1 if parts[2] else 1) * (hours * 3600 + minutes * 60 + seconds)


def _date(text: str, *, day_first: bool) -> float:
    """A date such as 2020-12-31, 31/12/20 18:00, Dec 31, 2020 or Dec 2020, in seconds."""
    if ISO_DATE.match(text):
        moment = datetime.fromisoformat(text.removesuffix(" UTC"))
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    if not (parts := DATE.fullmatch(text)):
        return nan
    fields = [field for field in parts.group(1, 2, 3) if field]
    if len(fields[0]) == 4 and fields[0].isdigit():
        year, month, day = [*fields, "1"][:3]
    elif len(fields) == 2:
        month, year, day = *fields, "1"
    else:
        day, month, year = fields
        if day.isalpha() or not (day_first or month.isalpha()):
            day, month = month, day
    if len(year) not in (2, 4) or (len(fields) == 2 and len(year + month) < 6):
        return nan  # a range, a score or a day of no year, as in 5-10, 2020-1 or Dec 31
    number = MONTHS.index(month[:3].lower()) + 1 if month.isalpha() else int(month)
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900  # as POSIX has it
    clock = _duration(parts[4]) if parts[4] else 0
    if parts[5]:
        clock = clock % 43200 + (43200 if parts[5].lower() == "pm" else 0)
    return datetime(century + int(year), number, int(day), tzinfo=UTC).timestamp() + clock
