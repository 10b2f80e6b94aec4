"""What the number formats of an .xlsx file add to a cell's digits: a unit, or leading zeros."""

import re
from collections import Counter
from html import unescape

from bayes.model.measures import CURRENCY, UNIT_SIGN, measure_text, unit_in

# Text in quotes, escaped, as a currency or plain; then padding, colours and signs.
LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|([$£¥€°])|[_*].|\[[^\]]*\]|[-+▲▼]')
DIGITS = re.compile(r" *(?:General|[0#?,.]*[0#?]) *(%?) *")
NUMBER_CELL = re.compile(  # its column, row, style and value, which may follow a formula
    rb'<c r="([A-Z]+)([0-9]+)"(?: s="([0-9]+)"| t="n"| cm="[0-9]+")*>'
    rb"\s*(?:<f[^>]*>(?:[^<]*</f>)?\s*)?<v>([-+.0-9eE]+)</v>\s*</c>"
)


def number_formats(styles: bytes) -> dict[bytes, str]:
    """What each cell style adds, if anything, by the style's number."""
    custom = re.findall(rb'numFmtId="(\d+)" formatCode="([^"]*)"', styles)
    codes = {b"9": "%", b"10": "%"} | {number: _added_by(code) for number, code in custom}
    cell_styles = styles.partition(b"<cellXfs")[2].partition(b"</cellXfs>")[0]
    used = re.findall(rb'<xf\b(?:[^>]*numFmtId="(\d+)")?', cell_styles)
    return {b"%d" % at: codes[number] for at, number in enumerate(used) if codes.get(number)}


def with_formats_applied(sheet: bytes, formats: dict[bytes, str]) -> bytes:
    """A sheet's XML, in which each number that shows more than its digits has become that text."""
    units = _column_units(sheet, formats)

    def shown(cell: re.Match[bytes]) -> bytes:
        column, row, style, number = cell.groups(b"0")
        if not (added := formats.get(style) or units.get(column)):
            return cell[0]
        return b'<c r="%b%b" t="str"><v>%b</v></c>' % (column, row, _formatted(number, added))

    return NUMBER_CELL.sub(shown, sheet)


def _column_units(sheet: bytes, formats: dict[bytes, str]) -> dict[bytes, str]:
    """By a column's letters, the unit such as kg that most of its numbers show.

    Cells that were added later often lack the format. Beside a sign, bare numbers are read anyway.
    """
    units = {
        s: u for s, u in formats.items() if not (u.isdigit() or UNIT_SIGN.fullmatch(u.strip()))
    }
    cells = NUMBER_CELL.findall(sheet) if units else []
    in_column = Counter(column for column, *_ in cells)
    with_unit = Counter((column, units[style]) for column, _, style, _ in cells if style in units)
    return {c: unit for (c, unit), count in with_unit.items() if 2 * count > in_column[c]}


def _formatted(number: bytes, added: str) -> bytes:
    """A cell's number with what its format adds."""
    if added.isdigit():
        return number.zfill(len(added))
    shown = float(f"{float(number) * (100 if added == '%' else 1):.15g}")
    return measure_text(shown, unit=added.strip()).encode()


def _added_by(format_code: bytes) -> str:
    """Zeros, a true percent sign, or a space and a unit. A quoted percent sign scales nothing.

    >>> list(map(_added_by, [b"000", b"+0.0%", b'0" kg"', b"[$USD-409] #,##0;[Red]-0", b'"Q"0']))
    ['000', '%', ' kg', ' USD', '']
    """
    code = unescape(format_code.decode(errors="replace")).partition(";")[0]
    if re.fullmatch("00+", code):
        return code
    if not (digits := DIGITS.fullmatch(LITERAL.sub("", code))):
        return ""  # a date, or a number that is shown in thousands
    literal = "".join(map("".join, LITERAL.findall(code))).strip(" .+-")
    is_label = re.match(r'["\\]', code) and not re.match(CURRENCY, literal)  # as in Week 3
    is_unit = literal and not is_label and unit_in(measure_text(1, unit=literal)) == literal
    return digits[1] or (f" {literal}" if is_unit else "")
