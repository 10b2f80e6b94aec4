"""A file as rows of cells, before it is known which are cases: CSV in any dialect, or a sheet."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import chain, count, islice
from pathlib import Path
from typing import TypeAlias

import numpy as np

from bayes.data.column import Column, MissingText, numbered
from bayes.data.evidence_rows import Codes
from bayes.data.spelling import canonical
from bayes.data.workbooks import Rows, is_workbook, sheets_in
from bayes.errors import DataError, FormatError, listing
from bayes.files import MEGABYTE, plain_cell, plain_lines, read_bytes, text_and_encoding

Expected: TypeAlias = Collection[str] | None  # the variables, which help to find the table

MOST_BYTES = 256 * MEGABYTE
NAME_ENCODING = "name its encoding (--encoding, or encoding= in Python)"
SEPARATORS = "\t;|,"  # of two that fit as well, the first is less likely to be text
END = "\0"  # the cell that ends each row. No text file holds it
TOP = 100  # rows, among which the header is
BLOCK = 1 << 16  # characters that are split at once, to stay in the processor's cache


class CellGrid:
    """Cell c holds `texts[codes[c]]`. Rows may differ in length: each ends with the code 0."""

    def __init__(self, texts: list[str], codes: Codes, separator: str = ",") -> None:
        self.texts, self.codes, self.separator = ["", *texts[1:]], codes, separator
        ends = np.flatnonzero(codes == 0)
        self.starts = np.append(0, ends + 1)[:-1]
        self.widths = ends - self.starts
        self.lines = np.arange(1, len(ends) + 1)  # on which each row starts
        self.kinds: Codes = np.arange(len(ends))  # rows of one kind are known to be equal
        self.source, self.unit = "", "row"  # for messages
        self.misquoted = 0  # the line of a quote that is never closed, or closed in mid-cell
        is_filled = np.array([bool(text.strip()) for text in self.texts])
        self.filled = np.add.reduceat(is_filled.take(codes), self.starts, dtype=np.int32)

    @classmethod
    def of_rows(cls, rows: Iterable[Iterable[str]]) -> "CellGrid":
        """The grid with these cells."""
        texts, codes = numbered(chain(END, chain.from_iterable(chain(row, END) for row in rows)))
        return cls(texts, codes[1:])

    def row(self, row: int) -> list[str]:
        """A row's cells, without padding."""
        codes = self.codes[self.starts[row] :][: self.widths[row]]
        return [self.texts[code].strip() for code in codes.tolist()]

    def columns(self, rows: Codes, names: list[str]) -> list[Column]:
        """The first cells of some rows. A row that stops short has empty ones.

        Each column is built from one example of each kind of row, and then spread over the rows.
        """
        examples = np.full(len(self.kinds), -1)
        examples[kinds := self.kinds[rows]] = rows
        which = (examples >= 0).cumsum()[kinds] - 1
        examples = examples[examples >= 0]
        starts, widths, columns = self.starts[examples], self.widths[examples], []
        for at, name in enumerate(names):
            texts, codes = self.texts, self.codes.take(starts + np.minimum(widths, at))
            if len(texts) > len(codes):  # sorting the rows is then quicker than counting every text
                used, codes = np.unique(codes, return_inverse=True)
                texts = [texts[code] for code in used.tolist()]
            column = Column(name, texts, codes, separator=self.separator).take(slice(None))
            narrow = column.codes.astype(np.min_scalar_type(-len(column.values) - 1))
            columns.append(replace(column, codes=narrow.take(which)))
        return columns

    def named(self, rows: Iterable[int], names: Expected) -> list[int]:
        """How many of the names each row holds."""
        wanted = set(map(canonical, names or ()))
        cells = [self.row(row) if wanted else [] for row in rows]
        spelt = {cell: canonical(cell) for cell in set(chain.from_iterable(cells))}
        return [len(wanted.intersection(map(spelt.get, row))) for row in cells]


def grid_in_file(
    path: Path, names: Expected, skip: set[int], encoding: str | None, sheet: str | None
) -> CellGrid:
    """A file's cells."""
    try:
        content = read_bytes(path, MOST_BYTES)
    except FormatError as error:
        raise DataError(str(error)) from None
    if is_workbook(content):
        return _sheet_of_cases(path, sheets_in(content, path, sheet, MOST_BYTES), names)
    if sheet is not None:
        raise DataError(f"{path}: this is not a workbook, so it has no sheet {sheet!r}")
    grid = csv_grid(_text(content, path, encoding), names, skip)
    if grid.misquoted:
        raise DataError(f"{path}, line {grid.misquoted}: a quote is misplaced")
    grid.source, grid.unit = str(path), "line"
    return grid


def _text(content: bytes, path: Path, encoding: str | None) -> str:
    try:
        text, assumed = text_and_encoding(content, path, encoding)
    except FormatError as error:
        raise DataError(f"{error}; {NAME_ENCODING}") from None
    if "\0" in text:
        raise DataError(f"{path}: this is not a text file; save the sheet as CSV or .xlsx")
    if assumed:
        advice = f"if its letters look wrong, {NAME_ENCODING}"
        warnings.warn(f"{path} is not Unicode, and was read as {assumed}; {advice}", stacklevel=5)
    return plain_lines(text)


def _sheet_of_cases(path: Path, sheets: dict[str, Rows], names: Expected) -> CellGrid:
    """The one sheet that names a variable or has several columns: the others hold notes."""

    def promise(grid: CellGrid) -> tuple[bool, bool]:
        top = np.flatnonzero(grid.filled)[:TOP]
        return any(grid.named(top, names)), bool(grid.filled.max() > 1)

    grids = {title: CellGrid.of_rows(rows) for title, rows in sheets.items()}
    promises = {title: promise(grid) for title, grid in grids.items() if grid.filled.any()}
    if not promises:
        raise DataError(f"{path}: there is no table in this file")
    tables = [title for title, found in promises.items() if found == max(promises.values())]
    if len(tables) > 1:
        raise DataError(
            f"{path}: the sheets {listing(list(map(repr, tables)))} each hold a table;"
            " choose one (--sheet, or sheet= in Python)"
        )
    grids[tables[0]].source = f"{path}, sheet {tables[0]!r}"
    return grids[tables[0]]


def csv_grid(text: str, names: Expected, skip: Collection[int]) -> CellGrid:
    """The cells of CSV text, split by the separator that finds most names, or most even rows."""
    lines = text.split("\n")
    while len(lines) > 1 and not lines[-1].strip(" "):
        lines.pop()
    kept = (line for number, line in enumerate(lines, 1) if line.strip() and number not in skip)
    top = list(islice(kept, 2 * TOP)) or [""]

    def fit(separator: str) -> tuple[int, int]:
        grid = _split(top, separator)
        evenness = Counter(grid.widths[grid.widths > 1].tolist())
        return max(grid.named(range(len(grid.widths)), names)), max(evenness.values(), default=0)

    present = [separator for separator in SEPARATORS if separator in "".join(top)] or [","]
    separator = max(present, key=fit) if len(present) > 1 else present[0]
    # Cases repeat, so each distinct line is split once; unless some cell spans lines.
    distinct, which = numbered(lines)
    grid = _split(distinct, separator)
    if len(grid.starts) < len(distinct) or grid.misquoted:
        return _split(lines, separator)
    grid.kinds, grid.starts, grid.widths = which, grid.starts[which], grid.widths[which]
    grid.filled, grid.lines = grid.filled[which], np.arange(1, len(lines) + 1)
    return grid


def _split(lines: list[str], separator: str) -> CellGrid:
    """`loadtxt` wants rows of one length, so it is given many lines as one row, with END cells."""
    text = "\n".join([*lines, ""])
    quoted = re.compile(f'(?<![^{separator}\n]) *("(?:[^"]|"")*+("?))(?=( *[{separator}\n])?)')
    # R quotes all text, and so its header, but not its NA. Padding tells a quoted NA apart.
    if is_from_r := re.fullmatch(f'"[^"]*"([{separator}]"[^"]*")*', lines[0]):
        text = re.sub(r'"NA(?<!""NA)"', '"NA "', text)
    if '"' in text and ' "' in text:  # a quote after padding would be taken for text
        text = quoted.sub(r"\1", text)
    numbering, line_end = defaultdict(count(1).__next__, {END: 0}), f"{separator}{END}{separator}"
    blocks, start, size = [], 0, BLOCK
    while start < len(text):
        end = text.find("\n", start + size) + 1 or len(text)
        row = text[start:end].replace("\n", line_end)[:-1]
        codes = np.loadtxt([row], np.int32, None, separator, numbering.__getitem__, quotechar='"')
        if codes.flat[-1] and end < len(text):  # the block ends inside quotes
            size *= 2
        else:
            blocks.append(np.append(codes, 0) if codes.flat[-1] else codes)
            start, size = end, BLOCK
    texts = [plain_cell(cell.replace(line_end, "\n")) for cell in numbering]
    if is_from_r and "NA" in numbering:
        texts[numbering["NA"]] = MissingText("NA")
    grid = CellGrid(texts, np.concatenate(blocks), separator)
    if any(breaks := [cell.count(END) for cell in numbering][1:]):  # some cell spans lines
        extra = np.add.reduceat(np.array([0, *breaks]).take(grid.codes), grid.starts)
        grid.lines += extra.cumsum() - extra
        for cell in quoted.finditer(text):
            if "\n" in cell[1] and not (cell[2] and cell[3]):
                grid.misquoted = text.count("\n", 0, cell.start()) + 1
                break
    return grid
