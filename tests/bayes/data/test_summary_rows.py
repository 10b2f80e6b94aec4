"""Rows of totals, medians and the like are refused, and cases that resemble them are not."""

import re

import numpy as np
import pandas as pd
import pytest

from bayes import DataError, Dataset

NUMBERS = ["pulse", "heat"]


def patients(count=100):
    rng = np.random.default_rng(count)
    return pd.DataFrame(
        {
            "name": [f"Patient {number}" for number in range(count)],
            "ward": rng.choice(["east", "west"], count),
            "pulse": rng.integers(40, 140, count),
            "heat": rng.normal(38, 0.7, count).round(1),
        }
    )


def with_rows(table, labels, statistics, step=1):
    numbers = table.select_dtypes("number").agg(statistics).round(2)
    rows = numbers.assign(**{table.columns[0]: labels})
    return pd.concat([table, rows][::step])[table.columns]


@pytest.mark.parametrize("columns", [["name", "pulse"], ["ward", "heat"], list(patients())])
@pytest.mark.parametrize("count", [8, 101, 3000])
@pytest.mark.parametrize(
    ("label", "statistic"),
    [
        ("Median", "median"),
        ("Max", "max"),
        ("Min.", "min"),
        ("Std dev", "std"),
        ("N", "count"),
        ("Class average", "mean"),
        ("Variance", "var"),
    ],
)
def test_a_named_statistic_is_no_case(columns, count, label, statistic):
    table = patients(count)[columns]
    assert len(Dataset(table)) == count
    with pytest.raises(DataError, match=f"row {count + 1}: this row looks like totals or other"):
        Dataset(with_rows(table, [label], [statistic]))


@pytest.mark.parametrize("statistic", ["mean", "median", "min", "max", "std"])
def test_the_numbers_tell_a_statistic_in_any_language(statistic):
    with pytest.raises(DataError, match="row 101: this row looks like totals"):
        Dataset(with_rows(patients(), ["Kennzahl"], [statistic]))


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    ("labels", "statistics"),
    [
        (["Total", "Average"], ["sum", "mean"]),
        (["Summe", "Mittel"], ["sum", "mean"]),
        (["count", "mean", "std", "min", "max"],) * 2,
    ],
)
def test_a_block_of_statistics_is_refused_at_once(tmp_path, step, labels, statistics):
    table = with_rows(patients()[["name", *NUMBERS]], labels, statistics, step)
    table.to_csv(path := tmp_path / "c.csv", index=False)
    lines = [(102 if step > 0 else 2) + at for at in range(len(labels))]
    with pytest.raises(
        DataError, match=f"line {lines[0]}: this row and {len(lines) - 1} more"
    ) as refusal:
        Dataset(path)
    assert f"skip={lines}" in str(refusal.value)
    assert len(Dataset(path, skip=lines)) == 100


def test_an_average_is_no_case_even_if_it_was_weighted():
    table = patients(30)[["name", "heat"]]
    table.loc[30] = ["Average", 36.5]
    with pytest.raises(DataError, match="row 31"):
        Dataset(table)


@pytest.mark.parametrize("name", ["Max", "Min Li", "SD", "Var"])
def test_a_case_may_have_the_name_of_a_statistic(name):
    table = patients(31)[["name", "pulse"]]
    table.loc[31] = [name, table["pulse"].median()]
    assert len(Dataset(table)) == 32


def test_the_ends_of_a_sorted_table_are_cases():
    table = pd.concat([patients(3000)[["name", "heat"]]] * 2).sort_values("heat")
    table["name"] = [f"Visit {number}" for number in range(6000)]
    assert len(Dataset(table)) == 6000
    assert len(Dataset({"rating": ["Excellent", "Good", "Average"], "n": [12, 40, 9]})) == 3


PUPILS = "Ann,55,61 Bob,72,48 Cy,64,80 Di,41,57 Ed,88,69 Flo,59,73 Gus,67,52 Hal,78,66"


@pytest.mark.parametrize(
    "rows",
    [
        f"{PUPILS} Average,65.5,63.25 High,88,80 Low,41,48",
        f"{PUPILS} Oben,88,80 Unten,41,48 Average,65.5,63.25",
        f"{PUPILS} Total,524,506 Target,70,70",
        f"{PUPILS} Boys,72.75,62.25 Girls,58.25,64.25",
        f"{PUPILS} East-total,232,246 West-total,292,260",
        f"{PUPILS} Responses,8,8",
        f"{PUPILS} Total,524,506 Target,500,500 Gap,24,6",
        PUPILS.replace("Ed", "East-total,232,246 Ed"),
        PUPILS.replace("Ed", "East-average,58,61.5 Ed") + " West-average,73,65",
        PUPILS.replace("Ed", ",232,246 Ed") + " ,292,260 Total,524,506",
        PUPILS.replace("Hal", "East-total,446,440 Hal") + " West-total,78,66 Total,524,506",
        f"Average,65,63 {PUPILS} Total,524,506",
        PUPILS.replace("Ed", "Subtotal,232,246 Ed") + " Subtotal,292,260",
        PUPILS.replace("Ed", "Subtotal,232,246 Ed") + " Subtotal,292,260 Total,524,506",
    ],
    ids=range(14),
)
def test_the_advice_leaves_just_the_cases(tmp_path, rows):
    (path := tmp_path / "c.csv").write_text("\n".join(["Pupil,Maths,Art", *rows.split()]))
    lines = [at for at, row in enumerate(rows.split(), 2) if row not in PUPILS.split()]
    with pytest.raises(DataError, match=re.escape(f"skip={lines}")):
        Dataset(path)
    assert len(Dataset(path, skip=lines)) == 8


def test_in_a_frame_notes_do_not_hide_totals():
    table = with_rows(patients(20)[["name", *NUMBERS]], ["Total"], ["sum"]).reset_index(drop=True)
    table.loc[21], table.loc[22] = None, ["Source: the ward", None, None]
    with pytest.raises(DataError, match="row 21: this row and 2 more"):
        Dataset(table)


def test_counts_under_words_are_no_case():
    answers = {"who": [*"ABCDEFGH", "Yes"], "a": ["y", "n"] * 4 + [4], "b": ["y"] * 8 + [8]}
    with pytest.raises(DataError, match="row 9"):
        Dataset(answers)


def test_a_max_with_the_top_grade_is_a_case_if_his_other_cells_are_usual():
    grades = {"who": [*"ABCDEFG", "Max"], "sex": ["f", "m"] * 4, "grade": [5, 3, 1, 2, 4, 4, 3, 5]}
    assert len(Dataset(grades)) == 8


def test_subtotal_may_be_a_state():
    operations = {"resection": ["Total", "Subtotal"] * 5, "age": [9, 4, 7, 12, 5, 8, 3, 6, 10, 11]}
    assert len(Dataset(operations)) == 10


@pytest.mark.parametrize("order", [list, sorted])
def test_average_may_be_a_state_with_an_average_score(order):
    rows = order([("Good", 80), ("Poor", 40), ("Average", 60)] * 4)
    assert len(Dataset([{"rating": rating, "score": score} for rating, score in rows])) == 12


def test_cases_that_were_added_under_a_total_stay():
    table = patients(30)[["name", *NUMBERS]]
    table = pd.concat([with_rows(table[:25], ["Total"], ["sum"]), table[25:]])
    with pytest.raises(DataError, match="row 26: this row looks"):
        Dataset(table)
