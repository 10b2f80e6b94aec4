"""Labels, descriptions and positions are set without changing the network, and stay with it."""

import pickle

import pytest

import bayes

PLAIN = bayes.examples.dentist()
NET = PLAIN.annotate(description="A visit").annotate(
    "Catch", label="Probe catches", position=(10.4, 20), state_labels={"true": "caught"}
)


def test_annotating_gives_a_new_network():
    assert PLAIN.metadata == bayes.Metadata()
    assert NET.metadata.description == "A visit"
    expected = bayes.NodeMetadata("Probe catches", "", (10, 20), {True: "caught"})
    assert NET.metadata.nodes == {"Catch": expected}
    assert NET.annotate("Catch", label="", position=None, state_labels={}).metadata.nodes == {}
    assert NET.query("Catch")[True] == PLAIN.query("Catch")[True]
    with pytest.raises(TypeError):
        NET.metadata.node("Catch").state_labels[False] = "missed"


@pytest.mark.parametrize(
    "change",
    [
        lambda net: net.replace(bayes.Node("Catch", 0.5)),
        lambda net: net.fit(PLAIN.sample(50, seed=1)),
        lambda net: net.reordered(net.order[::-1]),
        lambda net: pickle.loads(pickle.dumps(net)),
    ],
)
def test_metadata_stays(change):
    assert change(NET).metadata == NET.metadata


def test_fitting_adds_only_the_note_of_a_hidden_variable():
    fitted = NET.fit({"Catch": [True, None] * 20, "Toothache": [True, False] * 20}, hidden="Cavity")
    assert fitted.metadata == NET.annotate("Cavity", properties={"never_observed": "true"}).metadata


def test_what_was_said_of_a_node_or_a_state_goes_with_it():
    other = NET.replace(bayes.Node("Catch", {"no": 0.5, "yes": 0.5}))
    assert other.metadata.node("Catch") == bayes.NodeMetadata("Probe catches", "", (10, 20))
    assert bayes.Network([NET.nodes["Cavity"]], metadata=NET.metadata).metadata.nodes == {}


@pytest.mark.parametrize(
    ("name", "fields", "words"),
    [
        ("Cach", {"label": "x"}, "Did you mean 'Catch'"),
        ("Catch", {"lable": "x"}, "Did you mean 'label'"),
        ("Catch", {"label": 1}, "must be text"),
        ("Catch", {"position": (1, float("nan"))}, "two numbers"),
        ("Catch", {"state_labels": {"maybe": "x"}}, "no state 'maybe'"),
        ("Catch", {"properties": {"cost": 1}}, "from text to text"),
        (None, {"position": (1, 2)}, "a network has no 'position'"),
    ],
)
def test_bad_fields_are_refused(name, fields, words):
    with pytest.raises(bayes.BayesError, match=words):
        NET.annotate(name, **fields)
