"""A variable keeps the unit of its column, and a number in another unit selects no state."""

import numpy as np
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
@pytest.mark.parametrize("given", ["2k", "57%", "$2"])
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
    with pytest.raises(DataError, match="numbers in h to cut at"):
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
    with pytest.raises(DataError, match=r"row 2: .* The unit 'min'"):
        model.predict(pd.DataFrame({"Time": ["1 h", "90 min"]}))


def test_a_comma_in_dollars_separates_thousands_but_in_euros_is_in_doubt(tmp_path):
    (path := tmp_path / "c.tsv").write_text("Fee\tPaid\n$1,250\tyes\n$7\tno\n")
    assert Dataset(path).columns["Fee"].numbers.tolist() == [1250, 7]
    assert Interval("[$1000, inf)").holds("$1,250")
    with pytest.raises(UnknownState, match="two readings"):
        Variable("Petrol", ["[€0, €2)", "[€2, inf)"]).index("1,659 €")
