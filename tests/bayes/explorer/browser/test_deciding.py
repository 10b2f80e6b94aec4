"""Interventions and decision networks, in a browser."""

import pytest

import bayes

pytestmark = pytest.mark.xdist_group("browser")


def test_setting_beside_observing(user):
    user.click("Set").observe("Alarm")
    assert (user.figure("Burglary"), user.figure("JohnCalls")) == ("0.1%", "90.0%")
    cut = user.page.locator(".arrow.cut .line")
    assert cut.count() == 2 and "do(Alarm=True)" in user.text(".stage header")
    assert cut.first.evaluate("line => getComputedStyle(line).strokeDasharray") != "none"
    user.observe("Alarm").press("x").observe("Alarm")
    assert user.figure("Burglary") == "37.4%" and cut.count() == 0


def test_deciding_and_saving(user, tmp_path):
    piano = bayes.examples.used_piano().annotate("Gain", label="<b>Gain</b>")
    piano.save(tmp_path / "piano.xdsl")
    user.upload(tmp_path / "piano.xdsl")
    assert (user.figure("Inspect", 0), user.figure("Inspect", 1)) == ("372", "200")
    assert user.page.locator("path.card.utility").count() == 2
    assert user.page.locator("rect.card.decision[rx='0']").count() == 2
    user.observe("Inspect").observe("Report", 1)
    assert user.figure("Buy", 1) == "−60" and "Buy False" in user.text()
    user.save(".net").save_as(tmp_path / "saved.net")
    saved = bayes.load(tmp_path / "saved.net")
    assert saved.solve().expected_utility == pytest.approx(372)
    assert saved.metadata.node("Gain").label == "<b>Gain</b>"
