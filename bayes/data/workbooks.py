"""The sheets of a workbook, with each cell as the text that it displays."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

from bayes.data.column import displayed
from bayes.data.number_formats import number_formats, with_formats_applied
from bayes.errors import DataError, did_you_mean
from bayes.files import MEGABYTE

Rows: TypeAlias = Iterator[Iterator[str]]

ZIP_MAGIC, XLS_MAGIC = b"PK\3\4", b"\xd0\xcf\x11\xe0"
MOST_EMPTY_CELLS = 5_000_000  # in the rectangle around a sheet's cells, which is read whole
PLACE = re.compile(rb'<c r="([A-Z]{1,3})([0-9]{1,7})"[^>]*(?<!/)>')
CELL = re.compile(rb'<c r="\w+"([^>]*)(?<!/)>(.*?)</c>', re.DOTALL)
MARKUP = re.compile(rb"<f\b[^>]*(?<!/)>[^<]*|<[^>]*>")  # tags, and formulas


def is_workbook(content: bytes) -> bool:
    """Whether a file starts as .xlsx, .ods or .xls files do."""
    return content.startswith((ZIP_MAGIC, XLS_MAGIC))


def sheets_in(content: bytes, path: Path, sheet: str | None, limit: int) -> dict[str, Rows]:
    """The named sheet, or else each visible one, by its title."""
    from python_calamine import CalamineError, SheetTypeEnum, SheetVisibleEnum, load_workbook

    try:
        if content.startswith(ZIP_MAGIC):
            content = _as_displayed(ZipFile(io.BytesIO(content)), path, limit)
        book = load_workbook(io.BytesIO(content))
        if sheet is not None and sheet not in book.sheet_names:
            raise DataError(f"{path}: no sheet {sheet!r}. {did_you_mean(sheet, book.sheet_names)}")
        shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        titles = [info.name for info in book.sheets_metadata if (info.typ, info.visible) == shown]
        merges = b"opendocument" not in content[:100]  # the library cannot list those of .ods
        return {
            title: _rows(book.get_sheet_by_name(title, load_merged_cells=merges), merges)
            for title in (titles if sheet is None else [sheet])
        }
    except (CalamineError, BadZipFile, ZlibError, RuntimeError) as error:
        fault = f"this is not a workbook that can be read ({error}); save the sheet as CSV"
        raise DataError(f"{path}: {fault}") from None


def _rows(sheet: Any, has_merges: bool) -> Rows:
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges if has_merges else ():
        if top < len(rows) and left < len(rows[top]):
            is_title = rows[top].count("") == len(rows[top]) - 1
            for row in [] if is_title else rows[top : bottom + 1]:
                row[left : right + 1] = [rows[top][left]] * len(row[left : right + 1])
    while rows and not "".join(map(_text, rows[-1])).strip():
        rows.pop()
    return (map(_text, row) for row in rows)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # the digits that spreadsheets keep
    return cell if isinstance(cell, str) else displayed(getattr(cell, "value", cell))


def _as_displayed(archive: ZipFile, path: Path, limit: int) -> bytes:
    """The .xlsx file with 57%, $5 and 007 as it shows them, and without cells that display nothing.

    The library reads no number formats, and makes room for every cell up to the farthest one.
    """
    if sum(member.file_size for member in archive.infolist()) > limit:
        raise DataError(f"{path}: holds more than the limit of {limit / MEGABYTE:g} MB")
    parts = {name: archive.read(name) for name in archive.namelist()}
    formats = number_formats(parts.get("xl/styles.xml", b""))
    strings = re.findall(rb"<si>.*?</si>|<si/>", parts.get("xl/sharedStrings.xml", b""), re.DOTALL)

    def unless_blank(cell: re.Match[bytes]) -> bytes:
        text = MARKUP.sub(b"", cell[2])
        if b' t="s"' in cell[1]:
            text = MARKUP.sub(b"", b"".join(strings[int(text) :][:1]))
        return cell[0] if text.strip() else b""

    with ZipFile(result := io.BytesIO(), "w") as copy:
        for name, part in parts.items():
            is_far = (is_sheet := "worksheets/" in name) and _far_corner(part)
            if is_far and (corner := _far_corner(part := CELL.sub(unless_blank, part))):
                raise DataError(f"{path}: a sheet reaches {corner}, far from its other cells")
            copy.writestr(
                name, with_formats_applied(part, formats) if is_sheet and formats else part
            )
    return result.getvalue()


def _far_corner(sheet: bytes) -> str:
    """The corner of the rectangle around a sheet's cells, if that has too many empty ones."""
    if not (cells := PLACE.findall(sheet)):
        return ""
    letters = max({column for column, _ in cells}, key=lambda column: (len(column), column))
    width = sum((letter - 64) * 26**at for at, letter in enumerate(letters[::-1]))
    is_far = width * int(cells[-1][1]) > MOST_EMPTY_CELLS + 10 * len(cells)
    return (letters + cells[-1][1]).decode() if is_far else ""
