"""CSV files as people and spreadsheets save them."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bayes import DataError, read_cases, write_cases
from bayes.model import Variable

VARIABLES = {
    "Wet_grass": Variable("Wet_grass"),
    "Sky": Variable("Sky", ["grün", "None"]),
    "Dose": Variable("Dose", ["0.5", "1"]),
}
CLEAN = "Wet_grass,Sky,Dose\nTrue,grün,0.5\nFalse,None,\nTrue,,1\n"
CASES = {
    "Wet_grass": ["True", "False", "True"],
    "Sky": ["grün", "None", None],
    "Dose": ["0.5", None, "1"],
}
LAYOUTS = {
    "clean": CLEAN.encode(),
    "excel": CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "bom and pipes": CLEAN.replace(",", "|").encode("utf-8-sig"),
    "sep line": ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
    "title": ("Garden survey,,\nMade on,Monday,\n,,\n\n" + CLEAN).encode(),
    "empty rows": (CLEAN.replace("\nFalse", "\n\n \nFalse") + "\n \n").encode(),
    "padding": CLEAN.replace(",", " , ").replace(" 0.5", ' "0.5"').encode(),
    "empty columns": CLEAN.replace("\n", ",,\n").encode(),
    "joined files": CLEAN.replace("\nFalse", "\nWet_grass,Sky,Dose\nFalse").encode(),
    "r": '"Wet_grass","Sky","Dose"\nTrue,"grün",0.5\nFalse,"None",NA\nTrue,NA,1'.encode(),
}


@pytest.fixture
def cases(tmp_path):
    def read(content, *arguments, **options):
        (tmp_path / "c.csv").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return read_cases(tmp_path / "c.csv", *arguments, **options)

    return read


@pytest.mark.filterwarnings("ignore:.*is not Unicode")
@pytest.mark.parametrize("variables", [VARIABLES, list(VARIABLES), None], ids=type)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layout_changes_nothing(cases, layout, variables):
    assert cases(LAYOUTS[layout], variables) == CASES


def test_declared_names_may_be_respelt_and_other_columns_are_left_out(cases):
    text = "id;DOSE;sky;wet grass\n1;0,50;GRU\u0308N;TRUE\n2;#N/A;none;no\n3;1.0E+00;;1\n"
    assert cases(text, VARIABLES) == CASES


def test_a_state_is_never_taken_for_an_empty_cell_or_for_its_neighbour(cases):
    variables = {"v": Variable("v", ["NA", "AA", "Aa"])}
    assert cases("v\nNA\nAa\nAA\n?\n", variables) == {"v": ["NA", "Aa", "AA", None]}
    with pytest.raises(DataError, match="line 2: no state 'aa'"):
        cases("v\naa\n", variables)


def test_keeping_all(cases):
    found = cases("id,Sky\n7,None\n,\n\n", VARIABLES, keep_all=True)
    assert found == {"id": ["7", None], "Sky": ["None", None]}


@pytest.mark.parametrize(
    ("text", "variables", "words"),
    [
        (CLEAN + "True,grun,1", VARIABLES, "line 5: no state 'grun' of .*Did you mean 'grün'"),
        (CLEAN.replace("Dose", "Doze"), VARIABLES, "line 1: no variable 'Doze'. Did you mean"),
        (CLEAN.replace("Dose", "sky"), VARIABLES, "line 1: two columns are headed 'Sky'"),
        (CLEAN + "True,None,0,5", VARIABLES, "line 5: the header has 3 cells, but this row has 4"),
        (CLEAN + "True,None", None, "line 5: the header has 3 cells, but this row has 2"),
        (CLEAN + "True,Grün,1", None, "line 5: column 'Sky' holds both 'grün' and 'Grün'"),
        ('id,Sky\n"1,None\n2,None\n', VARIABLES, "line 2: a quote"),
        ('Sky,note\nNone,"oops\nNone,\nNone,\n', VARIABLES, "quote"),
        ("a,b\n1,2", VARIABLES, r"the headings \('a', 'b'\) name none of Wet_grass"),
        (CLEAN + "Total,,1.5", None, "line 5: this row looks like totals .*: 'Total"),
        (CLEAN + "True,None,#DIV/0!", None, "line 5: column 'Dose' holds the spreadsheet error"),
        ('n\n"1,500"', {"n": Variable("n", ["1.5", "1500"])}, "line 2: no state '1,500'"),
        ("\n\n", None, "no table"),
        ("PK\3\4\0\0", None, "save the sheet as CSV"),
    ],
)
def test_a_refusal_names_the_place_and_the_cause(cases, text, variables, words):
    with pytest.raises(DataError, match=rf"c\.csv.*{words}"):
        cases(text, variables)


def test_writing(tmp_path):
    columns = {"=a": ["@x", None], "b": np.array([-0.5, np.nan]), "c": np.array([True, False])}
    write_cases(tmp_path / "c.csv", columns)
    assert (tmp_path / "c.csv").read_bytes() == b"'=a,b,c\n'@x,-0.5,True\n,,False\n"


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text("ab=+-'\",;\t \né1", min_size=1, max_size=4), min_size=1, unique=True))
def test_any_declared_states_come_back(tmp_path, states):
    write_cases(tmp_path / "c.csv.gz", {"v": states, "w": ["x"] * len(states)})
    variables = {"v": Variable("v", states), "w": Variable("w", ["x"])}
    assert read_cases(tmp_path / "c.csv.gz", variables)["v"] == states
