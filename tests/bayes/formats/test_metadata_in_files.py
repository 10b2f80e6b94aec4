"""Files keep what their users stored, or say what they lose."""

import json
import re
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import bayes
from bayes.cli import main

pytestmark = pytest.mark.filterwarnings("error::bayes.LossWarning")

SUFFIXES = [".bif", ".xml", ".net", ".xdsl"]
CASES = {"Rain": ["yes", "no", "no", "no"], "Wet": ["yes", "yes", "no", "no"]}
ICON = """<name>{}</name><interior color="{}"/><outline color="000080" width="2"/>
<font color="000000" name="Arial" size="8"/><position>{}</position>"""
GENIE = f"""<smile version="1.0" id="Garden" numsamples="500" discsamples="10000">
<properties><property id="Author">R &amp; D</property></properties>
<algparams><epis proplen="2"/></algparams>
<nodes><cpt id="Rain" diagtype="target"><state id="yes" label="It pours" fault="true"/>
<state id="no"/><probabilities>0.2 0.8</probabilities><property id="Unit">day</property></cpt>
<cpt id="Wet"><state id="yes"/><state id="no"/><parents>Rain</parents>
<probabilities>0.9 0.1 0.3 0.7</probabilities></cpt></nodes>
<observationcost><node id="Wet"><cost>3</cost></node></observationcost>
<extensions><genie version="1.0" app="GeNIe 4" name="Our garden" faultnameformat="user">
<comment>Two lines
of "text"</comment>
<node id="Rain">{ICON.format("Rain today", "ffcc00", "10 20 95 61")}<comment>By gauge</comment>
<state id="yes" faultname="Storm"><fix>Wait</fix><comment>Over 1 mm</comment></state>
<barchart active="true" width="128" height="64"/><link title="Data" path="rain.txt"/></node>
<submodel id="Outside">{ICON.format("Outside", "abcdef", "200 20 300 60")}
<submodel id="Lawn">{ICON.format("Lawn", "abcdef", "5 5 50 50")}
<node id="Wet">{ICON.format("Wet", "e5f6f7", "30 140 150 190")}</node></submodel></submodel>
<textbox><caption>a &lt; b</caption><position>0 0 9 9</position></textbox>
<arccomment parent="Rain" child="Wet">Soaks</arccomment></genie></extensions>
<cases><case name="Monday"><evidence node="Rain" state="yes"/></case></cases></smile>"""
HUGIN = r"""net { node_size = (80 40); HR_Desc = "Our\ngarden"; HR_Grid_X = "10"; Author = "Us"; }
node Rain { label = "Rain today"; position = (50 300); states = ("yes" "no");
  HR_Desc = "By \"gauge\""; HR_State_0 = "Over 1 mm"; HR_State_1 = ""; HR_Group = "2"; }
node Wet { label = ""; position = (90 100); states = ("yes" "no");
  subtype = number; state_values = (1 0); }
potential (Rain) { data = (0.2 0.8); experience = (12); }
potential (Wet | Rain) { model_nodes = (); model_data = (if (Rain == "yes", 1, 0));
  data = ((1 0) (0 1)); }"""


def outline(text):
    """Every element, its attributes and its text, but for the numbers and the program's name."""
    root = ElementTree.fromstring(text)
    root.find("extensions/genie").set("app", "")
    for element in root.iter("probabilities"):
        element.text = ""
    return ElementTree.canonicalize(ElementTree.tostring(root), strip_text=True)


def test_genie_metadata_is_read(read):
    metadata = read("n.xdsl", GENIE).metadata
    assert metadata[:3] == ("Our garden", 'Two lines\nof "text"', {"Author": "R & D"})
    rain = ("Rain today", "By gauge", (52, 40), {"yes": "It pours"}, {"yes": "Over 1 mm"})
    assert metadata.node("Rain")[:6] == (*rain, {"Unit": "day"})


def test_fitting_a_genie_file_changes_only_its_numbers(tmp_path, capsys):
    (path := tmp_path / "n.xdsl").write_text(GENIE)
    bayes.write_cases(cases := tmp_path / "c.csv", CASES)
    assert main(["fit", str(path), str(cases), "-o", str(fitted := tmp_path / "f.xdsl")]) == 0
    assert outline(fitted.read_text()) == outline(GENIE)
    assert bayes.load(fitted).factors["Rain"].table.tolist() == [0.25, 0.75]


def test_what_refers_to_a_removed_arrow_is_left_out_and_reported(read, tmp_path):
    network = read("n.xdsl", GENIE).replace(bayes.Node("Wet", {"yes": 0.5, "no": 0.5}))
    with pytest.warns(bayes.LossWarning, match="leaves out comments on arrows, costs of obs"):
        network.save(path := tmp_path / "n.xdsl")
    assert "arccomment" not in path.read_text() and "ffcc00" in path.read_text()


def test_a_deterministic_node_stays_one_while_its_table_allows(read, tmp_path):
    text = """<smile><nodes><deterministic id="Fièvre"><state id="a"/><state id="b"/>
    <resultingstates>b</resultingstates></deterministic></nodes></smile>"""
    (network := read("n.xdsl", text)).save(path := tmp_path / "n.xdsl")
    assert '<deterministic id="Fièvre">' in path.read_text(encoding="utf-8")
    assert bayes.load(path).factors["Fièvre"].table.tolist() == [0, 1]
    network.fit({"Fièvre": ["a", "b"]}).save(path)
    assert bayes.load(path).factors["Fièvre"].table.tolist() == [0.5, 0.5]


def test_hugin_metadata_is_read_and_saved(read, tmp_path):
    network = read("n.net", HUGIN)
    assert network.metadata[:3] == ("", "Our\ngarden", {"Author": "Us"})
    rain = ("Rain today", 'By "gauge"', (50, 100), {}, {"yes": "Over 1 mm"})  # y grows upwards
    assert network.metadata.node("Rain")[:5] == rain
    network.save(path := tmp_path / "n.net")
    assert bayes.load(path).metadata == network.metadata
    kept = re.findall(
        r"(?:node_size|HR_G\w+|position|state_values|experience|model_\w+) .*?;", HUGIN
    )
    saved = path.read_text().replace(" ", "")
    assert len(kept) == 9 and all(statement.replace(" ", "") in saved for statement in kept)


def test_hugin_cannot_put_an_old_expression_over_a_fitted_table(read, tmp_path):
    with pytest.warns(bayes.LossWarning, match="experience counts, expressions for tables"):
        read("n.net", HUGIN).fit(CASES).save(path := tmp_path / "n.net")
    assert "model_data" not in path.read_text() and "state_values" in path.read_text()


def test_a_hugin_class_keeps_its_description_and_its_labels_their_accents(read, tmp_path):
    text = """class C { inputs = (); outputs = (a); HR_Desc = "Pluie"; HR_Grid_X = "10";
    node a { states = ("été" "hiver"); } potential (a) { data = (1 0); } }"""
    with pytest.warns(bayes.LossWarning, match="inputs and outputs of a class$"):
        read("n.net", text).save(path := tmp_path / "n.net")
    assert '("été" "hiver")' in path.read_text(encoding="utf-8")
    assert bayes.load(path).metadata.description == "Pluie"


def test_bif_properties_in_each_dialect(read):
    network = read(
        "n.bif",
        """network n { property Source = "Old" \n property size = (20, 12); }
        variable "a" { type discrete [2] {x, y}; /* c */ property "position = (73, 165)" ; }
        variable b { property label = "B; or C"; type discrete [2] {x, y}; property cost = 0; }
        probability (a) { table 1 0; } probability (b) { property checked; table 1 0; }""",
    )
    assert network.metadata.properties == {"Source": "Old", "size": "(20, 12)"}
    assert network.metadata.nodes == {
        "a": bayes.NodeMetadata(position=(73, 165)),
        "b": bayes.NodeMetadata("B; or C", properties={"cost": "0", "checked": ""}),
    }


def without_extras(metadata):
    nodes = {name: node._replace(extras=()) for name, node in metadata.nodes.items()}
    return metadata._replace(nodes=nodes, extras=())


@pytest.mark.parametrize("suffix", [".bif", ".xml", ".net"])
def test_converting_keeps_the_metadata_and_reports_the_rest(read, tmp_path, suffix):
    network = read("n.xdsl", GENIE)
    with pytest.warns(bayes.LossWarning, match=r"cannot hold .*; \.xdsl can") as caught:
        network.save(path := tmp_path / f"n{suffix}")
    assert len(caught) == 1 and caught[0].filename == __file__
    for kind in ("colours", "sizes", "submodels", "text boxes", "saved cases", "links"):
        assert kind in str(caught[0].message)
    assert bayes.load(path).metadata == without_extras(network.metadata)


def test_uai_reports_what_it_lacks_before_it_replaces_a_file(tmp_path):
    network = bayes.examples.dentist().annotate("Catch", position=(1, 2), label="Probe")
    (path := tmp_path / "n.uai").write_text("old")
    with pytest.raises(
        bayes.LossWarning, match=r"n\.uai cannot hold positions, labels; \.xdsl can"
    ):
        network.save(path)
    assert path.read_text() == "old"


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".uai"])
def test_a_learnt_arrow_is_no_cause_after_a_file_either(tmp_path, suffix):
    cases = {"é, a: b": [0] * 20 + [1] * 20, "2 c": [0] * 19 + [1] * 21}
    learnt = bayes.learn(cases)
    learnt.save(path := tmp_path / f"n{suffix}")
    loaded = bayes.load(path)
    assert without_extras(loaded.metadata) == learnt.metadata
    with pytest.raises(bayes.NotIdentifiable):
        loaded.do({"2 c": 1})


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_network_without_metadata_gains_none(tmp_path, suffix):
    nodes = bayes.examples.asia().nodes.values()
    network = bayes.Network([bayes.Node("2 é", 0.5), *reversed([*nodes])], "é é")
    network.save(path := tmp_path / f"n{suffix}")
    assert without_extras(bayes.load(path).metadata) == bayes.Metadata()
    bayes.load(path).save(tmp_path / "n.uai")


WORDS = ["label", "position", "HR_Desc", "states", "name", "software", "fast", "function", "ID"]
WORDS += ["bayes_spelling_1", "node x", '"q"', "a=b;", "//", "%41", "\\n", "(1, 2)", "max", "a\nb"]
TEXT = st.sampled_from(WORDS) | st.text(max_size=4)
TEXTS = {"label": TEXT, "description": TEXT, "properties": st.dictionaries(TEXT, TEXT, max_size=2)}
BY_STATE = st.dictionaries(st.booleans(), TEXT)


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    whole=st.fixed_dictionaries(TEXTS),
    node=st.fixed_dictionaries(TEXTS | {"state_labels": BY_STATE, "state_descriptions": BY_STATE}),
)
def test_any_text_is_kept(tmp_path, suffix, whole, node):
    network = bayes.Network([bayes.Node("Wet lawn", 0.5)], "garden").annotate(**whole)
    network = network.annotate("Wet lawn", **node, position=(7, 300))
    network.save(path := tmp_path / f"n{suffix}")
    assert without_extras(bayes.load(path).metadata) == network.metadata


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_text_edited_in_another_tool_wins(tmp_path, suffix):
    network = bayes.Network([bayes.Node("a", 0.5)]).annotate("a", description="Old\x01")
    network.save(path := tmp_path / f"n{suffix}")
    path.write_text(re.sub("(?<!')Old", "New", path.read_text()))  # but not in the note
    assert bayes.load(path).metadata.node("a").description.strip() == "New"


@pytest.mark.parametrize("name", ["benefits.xdsl", "jayes_rain.xdsl"])
def test_real_genie_files_are_saved_as_they_were(public_data, tmp_path, name):
    source = public_data / "network-files" / name
    bayes.load(source).save(path := tmp_path / name)

    def elements(file):
        root = ElementTree.fromstring(outline(file.read_bytes()))
        nodes = [*root.find("nodes"), *root.find("extensions/genie")]
        return root.attrib, sorted(map(ElementTree.tostring, nodes))

    assert elements(path) == elements(source)


def test_info_shows_the_metadata(tmp_path, capsys):
    (path := tmp_path / "n.xdsl").write_text(GENIE)
    assert main(["info", str(path)]) == main(["info", str(path), "Rain"]) == 0
    shown = capsys.readouterr().out
    assert '  description: Two lines of "text"\n' in shown and "  Rain today\n" in shown
    assert "  label of yes: It pours\n" in shown and "  property Unit: day\n" in shown
    assert main(["info", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["variables"]["Rain"]["position"] == [52, 40]
