"""A variable keeps the unit of its column, and a number in another unit selects no state."""

from datetime import timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pytest import approx

import bayes
from bayes import DataError, Dataset, Interval, UnknownState, Variable
from bayes.sklearn import BayesianNetworkClassifier

HOURS = np.arange(1, 61) / 4
STUDY = {"Time": [f"{hours:g} h" for hours in HOURS], "Pass": HOURS >= 6}


@pytest.fixture(scope="module")
def net():
    return bayes.fit("Time->Pass", STUDY, bins={"Time": [6]})


@pytest.mark.parametrize(
    ("form", "cut"),
    [
        ("{}%", "1500%"),
        ("{} %", "1500%"),
        ("${:,}", "$1500"),
        ("{:,} €", "€1500"),
        ("£{:,}.00", "£1500"),
        ("{}°C", "1500°C"),
        ("{}kg", "1500 kg"),
        ("{} km/h", "1500 km/h"),
    ],
    ids=ascii,
)
def test_intervals_show_the_unit_of_their_column(form, cut):
    numbers = np.arange(0, 3000, 30)
    data = Dataset({"v": list(map(form.format, numbers))}, bins={"v": [1500]})
    variables = data.variables()
    assert variables["v"].states == (f"(-inf, {cut})", f"[{cut}, inf)")
    assert [state.mean for state in variables["v"].states] == [735, 2235]
    assert (data.encode(variables).codes[:, 0] == (numbers >= 1500)).all()


def test_a_number_is_bare_or_in_the_variables_unit(net):
    for given in "1.5 h", "1,5h", "1.5", 1.5:
        assert net.query("Pass", {"Time": given})[True] == 0
    batch = net.query_batch({"Time": ["1.5 h", "7", "9h"]}, "Pass")
    assert batch["Pass"][:, 0].tolist() == [0, 1, 1]


@pytest.mark.parametrize("given", ["90 min", "2k", "€9", "57%", "2 H"])
def test_another_unit_is_refused(net, given):
    with pytest.raises(UnknownState, match="is not that of its states"):
        net.query("Pass", {"Time": given})
    with pytest.raises(DataError, match=r"row 1: .* is not that of its states"):
        net.query_batch({"Time": [given]})
    with pytest.raises(DataError, match=r"row 1: .* is not that of its states"):
        bayes.fit(net, {"Time": [given], "Pass": [True]})


def test_only_the_rows_in_another_unit_are_marked(net):
    batch = net.query_batch({"Time": ["90 min", "7 h", "30 min"]}, "Pass", errors="mark")
    assert list(batch.errors) == [0, 2] and batch["Pass"][1, 0] == 1


@pytest.mark.parametrize("states", [["[0, 1000)", "[1000, inf)"], [2, 57]])
@pytest.mark.parametrize("given", ["2k", "57%", "2 kg"])
def test_states_without_a_unit_take_none(states, given):
    with pytest.raises(UnknownState, match="The unit"):
        Variable("v", states).index(given)
    with pytest.raises(DataError, match="The unit"):
        Dataset({"v": [given]}).encode({"v": Variable("v", states)})


@pytest.mark.parametrize("suffix", [".bif", ".xdsl", ".net", ".xmlbif"])
def test_a_file_keeps_the_unit(net, tmp_path, suffix):
    net.save(path := tmp_path / f"study{suffix}")
    time = bayes.load(path).variables["Time"]
    assert (time.unit, time.index("7 h"), time.states[0].mean) == ("h", 1, approx(3))


def test_cut_points_may_have_only_the_columns_unit(net):
    assert Dataset(STUDY, bins={"Time": ["6 h"]}).variables()["Time"] == net.variables["Time"]
    with pytest.raises(DataError, match="The unit of 'Time' is h"):
        Dataset(STUDY, bins={"Time": ["90 min"]}).variables()


def test_intervals_may_be_written_with_one_unit():
    assert Variable("v", ["[-$5, $0)", "[0, $9.5]"]).index("-$2") == 0
    assert Interval("[0, 1e3 m/s)").high == 1000
    assert not Variable("v", ["[0 g, 500 g)", "[600 kg, 700 kg)"]).intervals
    with pytest.raises(bayes.InvalidNetwork):
        Interval("[5 g, 7 kg)")


def test_a_plural_is_the_same_unit_but_a_prefix_is_not():
    years = ["1 year", *(f"{count} years" for count in range(2, 40))]
    assert Dataset({"v": years}, bins=2).variables()["v"].unit == "years"
    assert Variable("v", ["[0, 2 years)", "[2 years, inf)"]).index("1 year") == 0
    with pytest.raises(UnknownState):
        Variable("v", ["[0, 2 m)", "[2 m, inf)"]).index("1 ms")


def test_a_few_numbers_keep_their_unit_too():
    variables = Dataset({"v": ["$5", 7, "$1,000", "1,000"]}).variables()
    assert variables["v"].states == ("$5", "$7", "$1000")
    assert Dataset({"v": [5, 1000]}).encode(variables).codes.tolist() == [[0], [2]]


@pytest.mark.parametrize("step", [1, 12])
def test_the_classifier_does_not_take_another_unit_for_an_empty_cell(step):
    times, passed = STUDY["Time"][::step] * step, STUDY["Pass"][::step].tolist() * step
    model = BayesianNetworkClassifier().fit(pd.DataFrame({"Time": times}), passed)
    assert model.predict(pd.DataFrame({"Time": ["1 h", "14.1 h"]})).tolist() == [False, True]
    for other in "90 min", "$8k":
        with pytest.raises(DataError, match="row 2: no state"):
            model.predict(pd.DataFrame({"Time": ["1 h", other]}))


def test_a_comma_in_dollars_separates_thousands_but_in_euros_is_in_doubt(tmp_path):
    (path := tmp_path / "c.tsv").write_text("Fee\tPaid\n$1,250\tyes\n$7\tno\n")
    assert Dataset(path).columns["Fee"].numbers.tolist() == [1250, 7]
    assert Interval("[$1000, inf)").holds("$1,250")
    with pytest.raises(UnknownState, match="two readings"):
        Variable("Petrol", ["[€0, €2)", "[€2, inf)"]).index("1,659 €")


def test_states_without_a_unit_take_one_currency():
    price = {"v": Variable("v", ["[0, 1000)", "[1000, inf)"])}
    assert price["v"].index("$1,500") == Variable("v", [5, 10]).index("$10") == 1
    codes = Dataset({"v": ["$5", "$2,000", "€7"]}).encode(price, strict=False).codes
    assert codes.tolist() == [[0], [1], [-1]]


def test_a_few_amounts_are_matched_by_their_numbers():
    cases = {"Power": ["1.50 mW", "2 mW", "2 mW", "off"], "On": [True, True, False, False]}
    net = bayes.fit("Power->On", cases)
    assert [net.variables["Power"].index(given) for given in (1.5, "2mW", "2.0")] == [0, 1, 1]
    assert net.query_batch({"Power": [1.5, "2mW", "OFF"]}, "On")["On"][:, 0].tolist() == [1, 0.5, 0]
    assert net.query("Power", {"On": True}).mean() == 1.75
    with pytest.raises(DataError, match="The unit 'MW'"):
        net.query_batch({"Power": ["2 MW"]})


@pytest.mark.parametrize("stray", ["90 min", "12", "12 hours"])
def test_a_stray_among_numbers_with_a_unit_is_named(stray):
    with pytest.raises(DataError, match=f"row 61: .* holds numbers, but also '{stray}';"):
        Dataset({"Time": [*STUDY["Time"], stray]}).variables()


def test_many_numbers_that_are_read_as_text_are_pointed_out():
    with pytest.warns(UserWarning, match="'Area' is read as 30 texts"):
        Dataset({"Area": [f"{pay} sq ft" for pay in range(20, 50)] * 3}).variables()


def test_a_number_marks_missing_values_with_any_unit():
    variables = Dataset(
        {"v": ["1 h", "2 h", "999.0 h", "-9 h"]}, missing=[999, "-9.00 h"]
    ).variables()
    assert variables["v"].states == ("1 h", "2 h")


def test_a_bare_fraction_is_not_taken_for_a_percentage():
    damp = Variable("Damp", ["(-inf, 60%)", "[60%, inf)"])
    assert [damp.index(given) for given in (0, 1, "0.8%", 80)] == [0, 0, 0, 1]
    assert Dataset({"Damp": [0.8, 80]}).encode({"Damp": damp}).codes.tolist() == [[0], [1]]
    with pytest.raises(UnknownState, match="two readings"):
        damp.index(0.8)
    for cells in [0.8, 0.35], [0.8, 1.02], ["10%", "80%", "0.8"]:
        with pytest.raises(DataError, match="may be shares or percentages"):
            Dataset({"Damp": cells}).encode({"Damp": damp})
    with pytest.raises(DataError, match="may be shares or percentages"):
        Dataset({"Damp": ["10%", "80%", "0.8"]}).variables()


def test_a_number_in_thousands_needs_its_unit():
    pay = Dataset({"v": [f"${n}k" for n in range(20, 80)]}, bins=2).variables()["v"]
    assert pay.states == ("(-inf, $50k)", "[$50k, inf)") and pay.index("$65k") == 1
    for given in 20000, "$20,000":
        with pytest.raises(UnknownState):
            pay.index(given)


@pytest.mark.parametrize(
    ("code", "unit"),
    [
        ('"$"#,##0.00', "$"),
        ("#,##0\\ [$€-407];[Red]\\-#,##0\\ [$€-407]", "€"),
        ('_("£"* #,##0_);_("£"* \\(#,##0\\);_("£"* "-"_);_(@_)', "£"),
        ('0.0" kg"', "kg"),
        ('0"%"', "%"),
        ('0,"k"', ""),
        ('"£"0"k"', "£k"),
        ('+0.0 "kg";-0.0 "kg"', "kg"),
        ("#,##0.00 [$kr.-406]", "kr"),
        ('"Week "0', ""),
        ("#,##0.00", ""),
    ],
    ids=ascii,
)
def test_a_workbooks_number_format_gives_the_unit(tmp_path, code, unit):
    book = openpyxl.Workbook()
    for row in [["v", "w"], [1250, "a"], [-3.5, "b"], [7, "a"]]:
        book.active.append(row)
    book.active["A2"].number_format = book.active["A3"].number_format = code  # A4 was added later
    book.save(tmp_path / "c.xlsx")
    measures = Dataset(tmp_path / "c.xlsx").columns["v"].measures
    assert (measures.numbers.tolist(), measures.unit) == ([1250, -3.5, 7], unit)


def test_a_unit_above_the_table_is_not_its_columns(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Limit", 5], [], ["who", "age", "pet"], *([f"P{n}", n, "cat"] for n in range(9))]:
        book.active.append(row)
    book.active["B1"].number_format = '0" kg"'
    book.save(tmp_path / "c.xlsx")
    assert Dataset(tmp_path / "c.xlsx").variables()["age"].states == tuple(range(9))


def test_a_missing_number_does_not_mark_the_codes_that_start_with_it():
    variables = Dataset({"v": ["9a", "9b", "1st", "1.0b", "9", "1"] * 3}, missing=[9, 1, "1b"])
    assert variables.variables()["v"].states == ("1.0b", "1st", "9a", "9b")


def test_amounts_are_numbers_and_never_durations():
    assert bayes.fit("[T]", {"T": ["1,250 kg", "2,500 kg"]}).query("T").mean() == 1875
    for states, given in (["01:00:00", "02:00:00"], "$3600"), ([86400, 5], "1 days"):
        with pytest.raises(UnknownState):
            Variable("v", states).index(given)


@pytest.mark.parametrize(("unit", "bare"), [("K", 2e4), ("bn", 2e4), ("million", 2e4), ("‰", 0.02)])
def test_every_scaled_unit_must_be_written(unit, bare):
    variable = Variable("v", [f"(-inf, 50 {unit})", f"[50 {unit}, inf)"])
    assert variable.index(f"70 {unit}") == 1
    with pytest.raises(UnknownState, match="two readings"):
        variable.index(bare)


@pytest.mark.parametrize("seconds", [0, 7])
def test_minutes_and_seconds_are_not_taken_for_hours(seconds):
    laps = [timedelta(minutes=minutes, seconds=seconds) for minutes in range(1, 30)]
    variables = Dataset({"Lap": laps}).variables()
    assert variables["Lap"].index("00:05:30") == 0
    with pytest.raises(UnknownState, match="two readings"):
        variables["Lap"].index("5:30")
    with pytest.raises(DataError, match="the hours or the minutes"):
        Dataset({"Lap": ["5:30"]}).encode(variables)


def test_hours_and_minutes_are_read_where_the_cases_had_them():
    data = Dataset({"Wait": [*(f"0:{minutes:02}" for minutes in range(1, 50)), "1:15"]})
    assert data.encode(variables := data.variables()).codes[-1, 0] == 4
    assert variables["Wait"].index("2:30") == 4


@pytest.mark.parametrize(("units", "skip"), [("({}),", []), ("[{}],", []), ("({}),(g)", [2])])
def test_a_row_of_units_must_agree_with_the_network(net, tmp_path, units, skip):
    def answers(unit):
        rows = ["time,Note", units.format(unit), *(f"{n},{n % 3}" for n in range(3, 20))]
        (tmp_path / "c.csv").write_text("\n".join(rows))
        return net.query_batch(tmp_path / "c.csv", "Pass", skip=skip)["Pass"]

    assert len(answers("h")) == 17
    with pytest.raises(DataError, match="line 2: the unit of 'Time' is h, not 'min'"):
        answers("min")
