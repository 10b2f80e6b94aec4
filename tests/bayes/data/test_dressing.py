"""A tidy table, dressed as people save them, gives the same network or a refusal with the line."""

import csv
import random
import re
from datetime import date, timedelta

import openpyxl
import pytest

from bayes import DataError, fit

WORDS = [["yes", "no"], ["*", "**", "***"], ["ash", "elm", "holm oak", "none"], ["grün", "rot"]]
NUMBER_FORMS = ["{}", "{}%", "${:,}", "{:,} €"]
DATE_FORMS = ["%Y-%m-%d", "%d/%m/%Y", "%b %d, %Y"]
TITLES = [["Survey"], ["Erhebung", "", "Mai 2024"], ["Year:", 2024], []]
NOTES = [["Source: town hall"], ["* provisoire"], ["Stand", "31.12.2024"], ["Draft"]]


def tidy_table(rng):
    rows = rng.choice([40, 90, 400])
    makers = {
        "words": lambda: rng.choices(rng.choice(WORDS), k=rows),
        "scores": lambda: rng.choices(range(1, 6), k=rows),
        "amounts": lambda: rng.sample(range(-500, 5000), rows),
        "days": lambda: [date(2020, 1, 1) + timedelta(n) for n in rng.sample(range(900), rows)],
    }
    kinds = ["words", *rng.choices(list(makers), k=rng.randint(2, 4))]
    columns = {f"{kind} {at}": makers[kind]() for at, kind in enumerate(kinds)}
    return columns | {"n": [rng.randint(1, 9) for _ in range(rows)]}


def dressed_cells(rng, name, cells):
    if name.startswith("amounts"):
        form = rng.choice(NUMBER_FORMS)
        return [form.format(cell).replace("-", rng.choice("-−")) for cell in cells]
    if name.startswith("days"):
        form = rng.choice(DATE_FORMS)
        return [cell.strftime(form) for cell in cells]
    return cells


def dressed_rows(rng, columns):
    """The rows, and the positions of those that are neither the header nor cases."""
    cells = [dressed_cells(rng, name, column) for name, column in columns.items()]
    width = len(cells)
    questions = [[f"What is {name}?" for name in columns], [f"Q{at}" for at in range(width)]]
    totals = [rng.choice(["Total", "Gesamt", ""]), *[""] * (width - 2), sum(columns["n"])]
    above = rng.sample(TITLES, rng.randint(0, 2))
    under = questions[: rng.choice([0, 0, 1, 2])]
    below = (
        rng.choice([[], [], [totals]])
        + rng.choice([[], [[]]])
        + rng.sample(NOTES, rng.randint(0, 2))
    )
    rows = [*above, list(columns), *under, *map(list, zip(*cells, strict=True)), *below]
    true_rows = {len(above), *range(len(above) + 1 + len(under), len(rows) - len(below))}
    if rng.random() < 0.5:  # as a spreadsheet saves them
        rows = [row + [""] * (width - len(row)) for row in rows]
    return rows, set(range(len(rows))) - true_rows


def saved(rng, rows, folder):
    if rng.random() < 0.15:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(folder / "c.xlsx")
        return folder / "c.xlsx"
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16"])
    has_commas = any("," in str(cell) for row in rows for cell in row)
    with (folder / "c.csv").open("w", newline="", encoding=encoding) as file:
        csv.writer(
            file,
            delimiter="," if has_commas else rng.choice(",;\t|"),  # elsewhere 1,250 is ambiguous
            quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
            lineterminator=rng.choice(["\n", "\r\n"]),
        ).writerows(rows)
    return folder / "c.csv"


@pytest.mark.parametrize("seed", range(10))
def test_dressing_changes_nothing_or_is_refused_with_the_line(tmp_path, seed):
    rng = random.Random(seed)
    for _ in range(12):
        columns = tidy_table(rng)
        rows, extra = dressed_rows(rng, columns)
        path, skip, found = saved(rng, rows, tmp_path), [], None
        structure = rng.choice(["words 0->*", {name: ["words 0"] for name in list(columns)[1:-1]}])
        while found is None:  # do as each refusal advises, which must never lose a case
            try:
                found = fit(structure, path, weights="n", skip=skip)
            except DataError as refusal:
                lines = list(map(int, re.search(r"--skip ([\d,]+)", str(refusal))[1].split(",")))
                assert re.search(f"(line|row) {min({*lines} - {*skip})}:", str(refusal))
                assert all(line - 1 in extra for line in lines)
                skip = lines
        expected = fit(structure, columns, weights="n")
        assert re.sub("[%$€]", "", repr(found.variables)) == repr(expected.variables)
        for name, factor in expected.factors.items():
            assert found.factors[name].table == pytest.approx(factor.table)
