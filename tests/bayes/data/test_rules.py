"""The five rules by which a table is read, each with the cases that once broke it."""

import csv
import tracemalloc
import warnings
from datetime import date, datetime, timedelta

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from pytest import approx

import bayes
from bayes import DataError, Dataset, fit

PETS = [
    [("cat", "dog")[n % 2], n % 5 + 1, ("north", "south")[n % 3 == 0], ("yes", "no")[n % 4 == 0]]
    for n in range(30)
]
HEADER = ["pet", "mood", "area", "insured"]
COUNTS = [["no", "no", 90], ["no", "yes", 10], ["yes", "no", 20], ["yes", "yes", 80]]


@pytest.fixture
def file(tmp_path):
    def write(*rows, separator=","):
        with (tmp_path / "c.csv").open("w", newline="", encoding="utf-8") as stream:
            csv.writer(stream, delimiter=separator).writerows(rows)
        return tmp_path / "c.csv"

    return write


def workbook(path, rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(path / "c.xlsx")
    return path / "c.xlsx"


def read(source, **options):
    """Each variable's states, and each case's."""
    data = Dataset(source, **options)
    variables = data.variables()
    return {name: v.states for name, v in variables.items()}, data.encode(variables).codes.tolist()


# A column has one type.

HUMIDITY = [n * 37 % 101 for n in range(300)]


def test_percentages_give_an_arrow_and_select_their_interval(file):
    rows = ([f"{n}%" if n % 7 else n, n > 60] for n in HUMIDITY)
    net = bayes.learn(file(["Humidity", "Rain"], *rows))
    assert len(net.arrows) == 1 and net.variables["Humidity"].size == 5
    assert net.query("Rain", {"Humidity": "95%"}) == net.query("Rain", {"Humidity": 95})


def test_a_unicode_minus_and_accountants_brackets_are_a_minus():
    assert Dataset({"v": ["($1,023)", "$7", "($5)"]}).columns["v"].numbers.tolist() == [
        -1023,
        7,
        -5,
    ]
    assert read({"v": ["−2", "1", "-2"]}) == ({"v": (-2, 1)}, [[0], [1], [0]])


@pytest.mark.parametrize("strays", [["<1", ">99", "ND", "err"], ["$5"], ["5k"], ["2020-01-01"]])
def test_any_other_cell_among_numbers_is_refused_with_its_place(file, strays):
    cells = [f"{n}%" for n in HUMIDITY[:100]] + strays + HUMIDITY[100:]
    with pytest.raises(DataError, match="line 102: column 'v' holds numbers, but also"):
        bayes.learn(file(["v", "w"], *([cell, "x"] for cell in cells)))


def test_beside_a_few_numbers_a_word_is_a_state_only_if_it_recurs():
    assert read({"v": [2, 3, "5more"] * 9})[0] == {"v": ("2", "3", "5more")}
    with pytest.raises(DataError, match=r"row 11: .* also 'l'"):
        read({"v": [1, 2] * 5 + ["l"] + [1, 2]})


DAYS = [date(2023, 1, 1) + timedelta(3 * n) for n in range(100)]


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%b %d, %Y", "%d-%b-%y", "%Y/%m/%d"]
)
def test_dates_are_binned(file, form):
    path = file(["Day", "Late"], *([day.strftime(form), day.month > 6] for day in DAYS))
    net = fit("Day->Late", path)
    assert net.variables["Day"].states[:2] == ("(-inf, 2023-03-02)", "[2023-03-02, 2023-05-01)")
    assert list(net.query("Day").values()) == approx([0.2] * 5)
    assert net.query("Late", {"Day": date(2023, 2, 1)})[True] == 0
    with pytest.raises(DataError, match="Give a date"):
        net.query_batch({"Day": [2023]})


def test_dates_that_may_start_with_the_day_or_the_month_are_not_guessed():
    cases = {"Day": [f"{a}/{b}/2020" for a in range(1, 7) for b in range(1, 7)], "v": [1, 2] * 18}
    assert "'Day' (dates that may start with the day" in fit("v->*", cases).summary()
    with pytest.raises(DataError, match="row 1: column 'Day' holds dates that may start"):
        fit("Day->v", cases)


# A row that is unlike the rest is never a case, and a row that is like the rest never the header.


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ([], [[""] * 4, ["Source: town hall", "", "", ""]]),
        ([], [["Quelle: Rathaus", "", "", ""], ["* vorläufig", "", "", ""]]),
        ([], [[], ["Rows", 30]]),
        ([["Pet survey", "", "", "May 2024"]], []),
        ([["Year", 2024], ["Town", "Ely"], []], [["End"]]),
    ],
)
def test_titles_and_notes_are_skipped_with_a_note(file, above, below):
    tidy = read(file(HEADER, *PETS))
    assert read(path := file(*above, HEADER, *PETS, *below)) == tidy
    assert all(row[0] in " ".join(Dataset(path).notes) for row in above + below if row)


@pytest.mark.parametrize(
    "rows",
    [
        [[4.1 + n / 10, 2.5 + n % 3, ("oak", "ash")[n % 2]] for n in range(30)],
        [
            [("low", "high")[n % 2], ("low", "high")[n % 3 > 0], ("ok", "bad")[n % 5 > 2]]
            for n in range(12)
        ],
        [["yes", "on"], ["no", "off"]] * 10,
        [["yes", "on"]] * 3 + [["no", "off"]] * 20,
        [["elm", 4.1]] + [["oak", n / 3] for n in range(9)],
    ],
)
def test_a_first_row_that_is_like_the_rest_is_no_header(file, rows):
    with pytest.raises(DataError, match=r"line 1: .*--no-header"):
        Dataset(file(*rows))
    data = Dataset(file(*rows), header=False)
    assert len(data) == len(rows) and next(iter(data.columns)) == "column 1"
    assert next(iter(Dataset(file(*rows), header=True).columns)) == str(rows[0][0])


@pytest.mark.parametrize("header", [["Land", 1990, 2005], ["", 1, 2, 3], [0, 1, 2]])
def test_years_and_column_numbers_are_headings(file, header):
    rows = [[n * 37 % 3000 + k for k in range(len(header))] for n in range(50)]
    assert len(Dataset(file(header, *rows))) == 50


def test_more_rows_of_headings_are_refused_until_they_are_skipped(file):
    tidy = read(file(HEADER, *PETS))
    path = file(HEADER, ["Which pet?", "How happy?", "Where?", "Insured?"], list("ABCD"), *PETS)
    with pytest.raises(DataError, match=r"line 2: .* --skip 2,3 \(skip=\[2, 3\]"):
        Dataset(path)
    assert read(path, skip=[2, 3]) == tidy


@pytest.mark.parametrize("last", [["Total", "", 200], ["Summe", "alle", 200], ["", "", 200]])
def test_a_row_of_totals_is_no_case(file, last):
    path = file(["Smoker", "Ill", "n"], *COUNTS, last, ["", "", ""])
    with pytest.raises(DataError, match=r"line 6: .*--skip 6"):
        fit("Smoker->Ill", path, weights="n")
    assert fit("Smoker->Ill", path, weights="n", skip=6).query("Smoker")["yes"] == 0.5
    with pytest.raises(DataError, match="row 5: this row looks like totals"):
        fit("Smoker->Ill", pd.read_csv(path).dropna(how="all"), weights="n")


@pytest.mark.parametrize("label", ["Total", ""])
def test_subtotals_are_no_cases(file, label):
    rows = [*COUNTS[:2], ["no", label, 100], *COUNTS[2:], ["yes", label, 100]]
    with pytest.raises(DataError, match=r"line 4: this row .* like totals"):
        fit("Smoker->Ill", file(["Smoker", "Ill", "n"], *rows), weights="n")


def test_a_row_of_one_cell_is_a_case_if_that_is_shaped_like_the_names_above(file):
    named = [["name", *HEADER], *([f"P{n}", *pet] for n, pet in enumerate(PETS))]
    assert len(Dataset(file(*named, ["P77", *[""] * 4]))) == 31
    with pytest.raises(DataError, match=r"line 32: 'Draft' is unlike .*--skip 32"):
        Dataset(file(*named, ["Draft", *[""] * 4]))


def test_a_row_that_may_be_a_case_is_never_skipped_and_can_be_kept(file):
    path = file(HEADER, ["great crested newt", "", "", ""], *PETS)
    with pytest.raises(DataError, match=r"line 2: .*--header keeps every row"):
        Dataset(path)
    assert len(Dataset(path, header=True)) == 31


def test_cases_that_spell_the_header_in_other_letters_are_kept(file):
    rows = [["dry", "dry"]] * 20 + [["rain", "wet"]] * 2 + [["dry", "dry"]]
    assert len(Dataset(file(["Rain", "Wet"], *rows))) == 23


def test_joined_tables_lose_their_titles_and_headers(file):
    path = file(["May", "", "", ""], HEADER, *PETS, [], ["June", "", "", ""], HEADER, *PETS)
    assert len(data := Dataset(path)) == 60 and "'June'" in data.notes[-1]


def test_a_title_is_no_header(file):
    with pytest.raises(DataError, match=r"line 2: .*--no-header"):
        Dataset(file(["Survey", ""], *(pet[2:] for pet in PETS)))


def test_totals_at_the_top_and_means_are_no_cases(file):
    towns = [[name, 7 * n * n + 3, n * 1.5 % 4] for n, name in enumerate("ABCDEFGH")]
    with pytest.raises(DataError, match=r"line 2: this row looks like totals .*: 'All"):
        Dataset(file(["town", "a", "b"], ["All", sum(town[1] for town in towns), 2], *towns))
    with pytest.raises(DataError, match=r"line 10: this row looks like totals .*: 'Mittel"):
        Dataset(file(["town", "a", "b"], *towns, ["Mittel", *np.mean([t[1:] for t in towns], 0)]))


@pytest.mark.parametrize(
    "last",
    [["newt", 3, "north", "no"], ["cat", "", "", ""], ["", 2, "", ""], ["Total", 1, "east", "no"]],
)
def test_an_unusual_case_is_kept(file, last):
    assert len(Dataset(file(HEADER, last, *PETS, last))) == 32
    assert len(Dataset(file(HEADER, *PETS, last))) == 31


# A cell means what the sheet displays, and the same in every form of the table.


def test_merged_cells_fill_their_range(tmp_path):
    def merge(sheet):
        for cells in ("A1:C1", "A3:A4", "A5:A6"):
            sheet.merge_cells(cells)

    path = workbook(tmp_path, [["Clinic"], ["Smoker", "Ill", "n"], *COUNTS], merge)
    net = fit("Smoker->Ill", path, weights="n")
    assert [net.query("Ill", {"Smoker": s})["yes"] for s in ("yes", "no")] == approx([0.8, 0.1])


def test_a_cell_formatted_as_a_percentage_is_that_percentage(tmp_path):
    def as_percentages(sheet):
        for cell in sheet["A"]:
            cell.number_format = "0%" if cell.row % 2 else "0.0%"

    path = workbook(tmp_path, [["v", "w"], *([n / 100, 0.5] for n in HUMIDITY)], as_percentages)
    assert read(path) == read({"v": [f"{n}%" for n in HUMIDITY], "w": [0.5] * 300})


def test_a_cell_formatted_with_leading_zeros_is_a_code(tmp_path):
    def padded(sheet):
        sheet["A2"].number_format = sheet["A3"].number_format = "00000"

    path = workbook(tmp_path, [["zip", "w"], [2134, "x"], [90210, "x"]], padded)
    assert read(path)[0]["zip"] == ("02134", "90210")


def test_a_frame_is_headed_as_a_file_is():
    assert list(Dataset(pl.DataFrame({"": ["x"], "b ": ["y"]})).columns) == ["column 1", "b"]
    table = pytest.importorskip("pyarrow").table([["x"], ["y"], ["z"]], ["a", "b", "b"])
    assert fit({"a": []}, table).variables["a"].states == ("x",)


def test_a_stray_space_far_from_the_table_costs_no_memory(tmp_path):
    path = workbook(
        tmp_path, map(list, ["ab", "xy", "uv"]), lambda sheet: sheet.cell(1048576, 20, " ")
    )
    tracemalloc.start()
    try:
        rows, (_, peak) = len(Dataset(path)), tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert rows == 2 and peak < 20e6


COLUMNS = {
    "stars": (["*", "**", "***", None] * 3, ("*", "**", "***")),
    "none": (["yes", "none", None] * 3, ("none", "yes")),
    "marks": (["a", "?", "NA", "b", "*", None] * 3, ("a", "b")),
    "marks among numbers": (["1", "NA", "2.0", None] * 3, (1, 2)),
    "fractions": ([0.1, 0.7, None] * 3, ("0.1", "0.7")),
    "dates": ([n and date(2020, 1, n) for n in [1, 2, None] * 3], ("2020-01-01", "2020-01-02")),
    "times": (
        [datetime(2020, 1, 1), datetime(2020, 1, 1, 9, 30), None] * 3,
        ("2020-01-01", "2020-01-01 09:30:00"),
    ),
    "many dates": ([*DAYS, None], None),
    "durations": (
        [timedelta(minutes=90), timedelta(days=1), timedelta(hours=30), None] * 3,
        ("01:30:00", "24:00:00", "30:00:00"),
    ),
    "days": ([timedelta(2), timedelta(10), None] * 3, ("2 days", "10 days")),
    "many durations": ([*(timedelta(minutes=7 * n) for n in range(1, 40)), None], None),
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_every_form_of_a_table_is_read_alike(tmp_path, kind):
    cells, states = COLUMNS[kind]
    columns = {"v": cells, "w": ["x"] * len(cells)}
    pd.DataFrame(columns).to_csv(tmp_path / "c.csv", index=False)
    expected = read(tmp_path / "c.csv")
    assert expected[0]["v"] == states if states else len(expected[0]["v"]) == 5
    narrow = pl.DataFrame(columns).cast({pl.Float64: pl.Float32})
    forms = [
        columns,
        pd.DataFrame(columns),
        narrow,
        narrow.to_dicts() if states != ("0.1", "0.7") else columns,
    ]
    forms.append(workbook(tmp_path, [list(columns), *zip(*columns.values(), strict=True)]))
    forms.append({name: series.to_numpy() for name, series in pd.DataFrame(columns).items()})
    for form in forms:
        assert read(form) == expected
    pytest.importorskip("pyarrow")
    assert read(narrow.to_arrow()) == expected
    assert read({series.name: series.to_arrow() for series in narrow}) == expected


def test_a_byte_of_no_known_encoding_is_refused_with_the_option(tmp_path):
    (tmp_path / "c.csv").write_bytes(b"pet,area\ncat,s\x81d\n")
    with pytest.raises(DataError, match="--encoding"):
        Dataset(tmp_path / "c.csv")
    assert read(tmp_path / "c.csv", encoding="cp850")[0]["area"] == ("süd",)


# Only the columns in use can stop the work.


def test_a_repeated_heading_matters_only_if_it_is_used(file):
    path = file(["pet", "Other", "area", "Other"], *PETS)
    assert fit({"pet": []}, path).query("pet")["cat"] == 0.5
    assert len(bayes.learn(path, columns=["pet", "area"]).variables) == 2
    for data in (path, Dataset(path)):
        with pytest.raises(DataError, match="line 1: two columns are headed 'Other'"):
            fit("pet->Other", data)


def test_faults_in_other_columns_do_not_matter(file):
    rows = [
        [pet, f"1.{n + 100}", "#REF!", ("Yes", "yes", "-")[n % 3]]
        for n, (pet, *_) in enumerate(PETS)
    ]
    assert fit({"pet": []}, file(HEADER, *rows, separator=";")).query("pet")["cat"] == 0.5


def test_settings_do_not_respell_a_heading():
    data = Dataset({"age": [1, 2], "N": [1, 1]}, bins={"Age": [2]}, weights="n")
    assert list(data.variables()) == ["age"] and data.variables()["age"].intervals


# An unused column that may matter is named.


def test_a_renamed_column_of_evidence_is_named():
    net, calls = bayes.examples.burglary(), [True, False]
    with pytest.warns(UserWarning, match="'Neighbour' is not used, .*MaryCalls"):
        batch = net.query_batch({"JohnCalls": calls, "Neighbour": calls}, "Burglary")
    assert "'Neighbour'" in batch.notes[0]
    with warnings.catch_warnings(action="error"):
        net.query_batch({"JohnCalls": calls, "name": ["Ann", "Bo"], "Burglary": calls}, "Burglary")


@pytest.mark.parametrize("heading", ["n", "Anzahl"])
def test_a_column_of_counts_is_named(file, heading):
    path = file(["Smoker", "Ill", heading], *COUNTS)
    with pytest.warns(UserWarning, match=f"--weights {heading}"):
        assert f"'{heading}' is not used" in fit("Smoker->Ill", path).summary()
    assert f"--weights {heading}" in bayes.learn(path).summary()
    with warnings.catch_warnings(action="error"):
        assert "--weights" not in fit("Smoker->Ill", path, weights=heading).summary()
        assert (
            "--weights"
            not in fit("a->b", {"id": range(6), "a": [*"xy"] * 3, "b": [*"uvw"] * 2}).summary()
        )
        assert "--weights" not in fit("pet->area", file(HEADER, *PETS)).summary()


@pytest.mark.parametrize(("step", "row"), [(1, 5), (-1, 1)])
def test_totals_in_memory_are_refused_without_weights(step, row):
    table = {"Shop": ["a", "b", "a", "b", "Total"][::step], "Sold": [12, 31, 45, 17, 105][::step]}
    with pytest.raises(DataError, match=f"row {row}: this row looks like totals"):
        bayes.Dataset(table)
    assert len(bayes.Dataset(table, header=True)) == 5


def horses(count):
    rng = np.random.default_rng(count)
    pulses, heats = rng.integers(40, 140, count), rng.normal(38, 0.7, count).round(1)
    kinds = rng.choice(["lived", "died", ""], (2, count)).tolist()
    return ["first", "pulse", "heat", "then"], [
        *zip(kinds[0], pulses, heats, kinds[1], strict=True)
    ]


@pytest.mark.parametrize("count", [30, 300, 3000])
@pytest.mark.parametrize(("label", "summary"), [("", np.sum), ("Average", np.mean)])
def test_sums_need_no_label_and_means_may_be_rounded(file, count, label, summary):
    header, rows = horses(count)
    assert len(Dataset(file(header, *rows))) == count
    last = [label, *summary([row[1:3] for row in rows], axis=0).round(1), ""]
    with pytest.raises(DataError, match=f"line {count + 2}: this row looks like totals"):
        Dataset(file(header, *rows, last))


@pytest.mark.parametrize("text", ["3,525", "3/4/2020"])
def test_evidence_with_two_readings_is_refused(text):
    period = bayes.Variable("Period", ["[0, 10)", "[10, inf)"])
    assert [period.index(plain) for plain in ("3,52", "3.525", "3,525.5")] == [0, 0, 1]
    with pytest.raises(bayes.UnknownState, match="It has two readings"):
        period.index(text)


def test_cut_points_that_part_nothing_are_pointed_out():
    with pytest.warns(UserWarning, match="Every case of 'Seen' lies in one interval"):
        Dataset({"Seen": ["30%", "80%", None]}, bins={"Seen": [5, 7.5]}).variables()
    with pytest.raises(DataError, match="may be shares or percentages"):
        Dataset({"Seen": ["30%", "80%", None]}, bins={"Seen": [0.5, 0.75]}).variables()
