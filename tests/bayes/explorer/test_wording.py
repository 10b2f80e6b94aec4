"""What the page says is true, and a lecture's steps stay where they were left."""

import re

import pytest

import bayes
from bayes import Network, Node
from bayes.explorer import convergence
from tests.bayes.explorer.conftest import descendants, text_of

CALLS = {"JohnCalls": True, "MaryCalls": True}


@pytest.fixture
def rung(explore):
    page = explore(evidence={"JohnCalls": True}).send("choose_click_effect", value="set")
    return page.send("press", name="Alarm", row=0)


def plain(page):
    return page.panel.replace("\u2060", "")


def test_independence_says_what_is_set(rung):
    rung.send("switch_tab", value="independence").send("press", name="Burglary")
    assert "of all the rest after do(Alarm=True)" in rung.panel
    rung.send("press", name="Earthquake")
    assert "independent given JohnCalls, after do(Alarm=True)" in rung.panel
    rung.send("retract", name="JohnCalls").send("choose_first", value="JohnCalls")
    assert "observed" not in rung.send("choose_second", value="MaryCalls").panel


@pytest.mark.parametrize(
    "clicks",
    [
        ["Why", "Enumeration"],
        ["Why", "Variable elimination"],
        *(["Sample", name] for name in ("Direct", "Rejection", "Weighting", "Gibbs", "Thousands")),
    ],
    ids=" ".join,
)
def test_no_step_takes_what_is_set_for_an_observation(rung, clicks):
    for label in clicks:
        rung.click(label)
    for step in (*range(8), 999):
        text = plain(rung.send("seek", value=str(step)))
        assert "do(Alarm=True)" in text
        assert not re.search(r"(\||given|,|fixes) Alarm=True|P\(Alarm(=True)?\)", text)


def test_a_saved_working_writes_do(rung):
    text = rung.click("Why").click("HTML").state.download.content.decode()
    assert "P(Burglary | JohnCalls=True, do(Alarm=True))" in text and ", Alarm=True)" not in text


def test_direct_sampling_is_headed_by_the_query_that_it_answers(explore):
    page = explore(evidence=CALLS).click("Sample").click("Direct").click("Last step")
    assert "|" not in text_of(page.with_class("query")[0]) and "estimates the prior" in page.panel
    assert "| JohnCalls=True" in text_of(page.click("Rejection").with_class("query")[0])


def test_the_offer_names_all_that_it_retracts(explore):
    page = explore("asia", {"lung": "yes", "smoke": "yes", "tub": "yes"})
    page.send("press", name="either", row=1)
    assert "cannot happen given lung=yes, tub=yes" in page.notice
    page.click("Retract lung=yes and tub=yes, then observe either=no")
    assert page.state.document.evidence == {"smoke": "yes", "either": "no"}


def test_what_moved_follows_undo_and_redo(explore):
    page = explore().send("press", name="JohnCalls", row=0).send("press", name="MaryCalls", row=0)
    assert "Burglary=True 28.4% → 1.6%" in page.send("undo").panel
    assert "Burglary=True 1.6% → 0.1%" in page.send("undo").panel
    assert "Burglary=True 0.1% → 1.6%" in page.send("redo").panel


def test_figures_say_what_they_are(explore):
    page = explore(evidence=CALLS).send("press", name="Burglary")
    assert "Posterior: P(Burglary | JohnCalls=True, MaryCalls=True) True 0.2842" in page.panel
    assert "Its table: P(Burglary) P(True) P(False) 0.001" in page.panel
    assert (
        "Burglary f 1 True 0.001"
        in page.click("Why").click("Variable elimination").click("Step forward").panel
    )


def test_an_edit_that_rules_out_the_evidence_is_explained(explore):
    page = explore(evidence={"Burglary": True}).click("Edit").send("press", name="Burglary")
    assert "give Burglary=True probability 0" in page.fill("Row 1, column 1", "0").notice
    assert page.click("Retract Burglary=True").figures("Burglary") == ["0%", "100%"]
    assert not page.notice


def test_labels_show_wherever_the_cards_show_them(explore, clinic):
    page = explore(clinic, {"Fever": True}).send("search", value="temp")
    assert text_of(page.with_class("matches")[0]).startswith("Temperature (Fever)")
    assert text_of(page.with_class("evidence")[0]).strip() == "Temperature=high"
    assert "P( Temperature | Flu, Cold)" in page.click("Order").panel
    page.click("Edit").send("press", name="Fever")
    assert "Its card shows its label, Temperature" in page.fill("Name", "Heat").notice
    assert page.click("Show the name").state.document.diagram.cards["Heat"].title == "Heat"
    page.fill("Label of state 1", "hot")
    assert page.state.document.diagram.cards["Heat"].states == ("hot", "normal")


def test_a_label_that_only_repeats_the_name_follows_it(explore):
    page = explore(bayes.examples.burglary().annotate("Alarm", label="Alarm"))
    page.send("rename_node", name="Alarm", value="Siren")
    assert page.state.document.diagram.cards["Siren"].title == "Siren" and not page.notice


def test_a_visit_to_other_tabs_keeps_the_step(explore):
    page = explore(evidence=CALLS).click("Why").send("seek", value="5")
    shown = page.panel
    page.click("Sample").click("Step forward").click("Independence").send("press", name="Alarm")
    page.click("Edit").send("move_node", name="Earthquake", x=9, y=0)
    assert page.click("Why").panel == shown and "2 of" in page.click("Sample").panel
    assert "1 of" in page.click("Why").send("press", name="Alarm").panel


def test_the_selected_node_is_the_query_of_a_fresh_working(explore):
    assert explore().send("press", name="Alarm").click("Why").state.target == "Alarm"


def test_thousands_opens_on_the_lesson(explore):
    page = explore(evidence=CALLS).click("Sample").click("Thousands")
    assert "10,000 samples each" in page.panel
    assert (
        "Rejection starves" in page.panel and "Weighting keeps them all but is slow" in page.panel
    )
    estimate, margin = map(float, page.with_class("result", "gibbs")[0].children[-1].split(" ± "))
    assert abs(estimate - 0.2842) < 2 * margin and len(page.with_class("marker")) > 15


def test_the_figures_under_the_plot_are_two_standard_errors(explore):
    page = explore("sprinkler").click("Sample").click("Thousands")
    margin = float(page.with_class("result", "rejection")[0].children[-1].split(" ± ")[1])
    assert margin == pytest.approx(2 * (0.5 * 0.5 / 10_000) ** 0.5, rel=0.05)


def test_gibbs_redraws_one_variable_given_its_blanket(explore):
    page = explore(evidence=CALLS).click("Sample").click("Gibbs").click("Step forward")
    assert page.nodes("current") == {"Burglary"} and page.nodes("lit") == {"Alarm", "Earthquake"}
    blanket = re.search(r"Redraw Burglary from P\(Burglary \| (.*?)\)", plain(page))[1]
    given = {name: state == "True" for name, state in re.findall(r"(\w+)=(\w+)", blanket)}
    exact = page.network.query("Burglary", given)[True]
    assert page.figures("Burglary")[0] == bayes.documents.percent(exact)


def test_a_gibbs_run_that_failed_is_not_repeated_at_other_sizes(explore):
    convergence.trial.cache_clear()
    page = explore("asia", {"dysp": "yes"}).click("Sample").click("Thousands")
    small = sum(size < 500 for size in convergence.SIZES)
    assert convergence.trial.cache_info().misses == 2 * 10 + small + 1
    assert "either" in text_of(page.with_class("result", "gibbs")[0])


def test_gibbs_says_where_single_moves_cannot_work(explore):
    page = explore("asia", {"dysp": "yes"}).click("Sample").click("Gibbs").click("Last step")
    assert "give no estimate" in page.panel
    assert "one variable at a time" in page.click("Thousands").panel


@pytest.fixture
def chain(explore):
    links = [Node.noisy_or(f"n{at + 1}", {f"n{at}": 0.5}, 0.1) for at in range(14)]
    return lambda last: explore(Network([Node("n0", 0.5), *links]), {last: True}).click("Why")


def test_a_tree_that_is_cut_says_so(chain):
    page = chain("n7")
    assert "Evaluation tree, 254 lines" in page.panel and "193 more lines" in page.panel
    assert "193 earlier lines" in page.send("seek", value="380").panel


def test_the_camera_follows_each_step_in_a_large_network(chain):
    page = chain("n14").send("seek", value="20")
    [window] = page.with_class("window")
    heights = [
        float(edges[3]) - float(edges[1]) + float(edges[2]) - float(edges[0])
        for edges in (window.attributes[key].split() for key in ("data-subject", "data-bounds"))
    ]
    assert heights[0] < heights[1] / 2


def test_a_long_table_starts_with_its_first_rows(explore):
    page = explore(Network([Node("Die", dict.fromkeys(range(20), 0.05))])).click("Why")

    def rows():
        return sum(tree.tag == "tr" for tree in descendants(page.with_class("step")[0])) - 1

    assert page.click("Last step") and rows() == 8
    assert page.click("Show all 20 rows") and rows() == 20


@pytest.mark.parametrize(
    "clicks", [["Burglary", "Earthquake"], ["Earthquake", "Burglary"], ["Alarm", "MaryCalls"]]
)
def test_two_clicks_give_that_pair_whatever_was_carried_over(explore, clicks):
    page = explore().click("Why").send("press", name="Burglary").click("Independence")
    for name in clicks:
        assert name in page.send("press", name=name).nodes("selected")
    assert [page.state.selected, page.state.other] == clicks


def test_a_verdict_is_explained_and_is_neither_good_nor_bad(explore):
    page = explore().click("Independence").send("press", name="Burglary")
    for second, words in [("Earthquake", "whatever the tables"), ("Alarm", "changes the belief")]:
        assert words in page.send("press", name=second).panel
        assert page.with_class("verdict")[0].attributes["class"] == "verdict"
