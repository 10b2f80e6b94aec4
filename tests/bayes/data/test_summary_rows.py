"""Rows of totals, medians and the like are refused, and cases that resemble them are not."""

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
    with pytest.raises(DataError, match=f"line {lines[0]}: the {len(lines)} rows") as refusal:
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
