"""Slips of the keyboard and the mouse lose nothing, and a lecture's keys always step."""

import pytest

import bayes

pytestmark = pytest.mark.xdist_group("browser")

STEP_FITS = "[document.querySelector('.step')].every(b => b.scrollHeight <= b.clientHeight + 1)"
WIDTH_OF_CO = "document.querySelector('[data-node=CO]').getBoundingClientRect().width"


@pytest.fixture
def editing(shared):
    return shared("served").click("Edit").pick("Alarm")


def arrows(user):
    return user.page.locator(".arrow").count()


def test_a_search_without_a_match_keeps_the_keyboard(editing):
    editing.press("/", "z", "z", "Enter", "Backspace")
    assert editing.page.get_by_label("Find a node").input_value() == "z"
    assert editing.node("Alarm").count() == 1


def test_undo_in_a_cell_shows_the_networks_numbers(editing):
    cell = editing.page.get_by_label("Row 4, column 1")
    assert editing.fill("Row 4, column 1", "0.5").figure("Alarm") == "50.0%"
    assert editing.press("Control+z").figure("Alarm") == "0.3%" and cell.input_value() == "0.001"
    assert editing.press("Control+y").figure("Alarm") == "50.0%" and cell.input_value() == "0.5"


def test_a_double_click_deletes_one_arrow(editing):
    editing.page.get_by_label("Delete the arrow from Burglary").dblclick(delay=100)
    assert arrows(editing.settle()) == 3


def test_keys_in_the_list_of_parents_wait_for_enter(editing):
    editing.pick("MaryCalls").page.get_by_label("Add a parent").focus()
    assert arrows(editing.press("ArrowDown", "ArrowDown")) == 4
    assert arrows(editing.press("Enter")) == 5 and "Alarm, Earthquake)" in editing.text()
    editing.page.get_by_label("Add a parent").select_option("Burglary")
    assert arrows(editing.settle()) == 6


def test_a_stale_tab_changes_nothing(editing, visit):
    stale = visit(editing.page.url).settle()
    editing.click("Delete the arrow from Burglary")
    before = editing.figure("Alarm")
    assert "another tab" in stale.fill("Row 2, column 1", "0.5").text(".status")
    assert stale.page.locator(".status textarea").input_value() == "0.5"
    assert stale.figure("Alarm") == before and arrows(stale) == 3
    assert stale.page.get_by_label("Row 2, column 1").input_value() != "0.5"
    stale.page.close()


def test_a_reload_does_not_put_the_keyboard_in_a_field(editing):
    editing.click("New node").page.reload()
    assert editing.settle().press("e", "Tab").node("A").count() == 1


def test_leaving_in_the_middle_of_typing_asks_first(editing):
    editing.page.get_by_label("Description").fill("Half a sentence")
    leave = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    assert editing.page.evaluate(leave) and not editing.press("Tab").page.evaluate(leave)


def test_a_cell_shows_all_of_its_number(editing):
    editing.click("Add a state").fill("Row 1, column 1", "0.00009999")
    cell = editing.page.get_by_label("Row 1, column 1")
    assert cell.input_value() == "9.999e-05"
    assert cell.evaluate("cell => cell.scrollWidth <= cell.clientWidth")


def test_the_stepping_keys_step_wherever_the_focus_is(shared):
    user = shared("served").observe("JohnCalls").observe("MaryCalls")
    user.click("Why", "Enumeration", "Last step", "First step")
    for at, label in enumerate(["Query variable", "Step", "Last step"]):
        user.page.get_by_label(label, exact=True).focus()
        user.press("ArrowRight", "PageDown", "PageUp")
        assert user.text(".player small") == f"{at + 2} of 26"
        assert user.press(" ").page.get_by_label("Pause").count() == 1
        user.press(" ", "Home", *["ArrowRight"] * (at + 1))
    assert user.page.get_by_label("Query variable").input_value() == "Burglary"


def test_each_step_of_a_large_working_fits_and_is_close(serve, public_data):
    alarm = bayes.load(public_data / "networks/alarm.bif.gz")
    user = serve(alarm, {"BP": "LOW", "HRBP": "HIGH", "SAO2": "LOW"}, size=(1280, 800))
    far = user.node("CO").bounding_box()["width"]
    user.click("Why")
    widths = []
    for _ in range(int(user.text(".player small").split()[-1])):
        assert user.page.evaluate(STEP_FITS), user.text(".step")
        widths.append(user.press("ArrowRight").page.evaluate(WIDTH_OF_CO))
    assert sorted(widths)[len(widths) // 2] > 1.5 * far


def test_a_step_opens_at_its_top(serve):
    die = bayes.Network([bayes.Node("Die", dict.fromkeys(range(50), 0.02))])
    user = serve(die, size=(1280, 560)).click("Why", "Variable elimination", "Step forward")
    step = user.click("Show all 50 rows").page.locator(".step")
    assert step.evaluate("box => (box.scrollTop = 999, box.scrollTop)") > 0
    assert user.press("ArrowRight") and step.evaluate("box => box.scrollTop") == 0
