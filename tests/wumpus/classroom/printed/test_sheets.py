"""Exams on paper, and a practice sheet in a browser."""

import re
import shutil
import subprocess

import pytest

from wumpus.classroom.exercises import make_exercises, write_exercises

pytestmark = pytest.mark.xdist_group("browser")


def versions_on_pages(pdf):
    text = subprocess.check_output(["pdftotext", pdf, "-"], encoding="utf-8")
    return [set(re.findall(r"version\s(\d)", page)) for page in text.split("\f")[:-1]]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
@pytest.mark.parametrize("form", ["A4", "Letter", "LaTeX"])
def test_each_version_has_its_own_sheets_and_its_number_on_every_page(browser, form, tmp_path):
    exercises = make_exercises(3, ["sampling", "gibbs", "pits"], seed=1, versions=2)
    sheet, _ = write_exercises(exercises, tmp_path / ("e.tex" if form == "LaTeX" else "e.html"))
    if form != "LaTeX":
        with browser.new_page() as page:
            page.goto(sheet.as_uri())
            page.pdf(path=tmp_path / "e.pdf", format=form)
    elif shutil.which("pdflatex"):
        command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "e.tex"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    else:
        pytest.skip("needs LaTeX")
    pages = versions_on_pages(tmp_path / "e.pdf")
    assert pages[0] == {"1"} and pages[-1] == {"2"} and all(len(page) == 1 for page in pages)
    assert pages[::2] == pages[1::2]  # the two sides of each sheet


def test_a_practice_sheet_checks_each_answer_and_then_offers_the_solution(browser, tmp_path):
    exercises = make_exercises(kinds=["decision", "particles", "reordering"], seed=1)
    (file,) = write_exercises(exercises, tmp_path / "practice.html", practice=True)
    with browser.new_page(viewport={"width": 360, "height": 800}) as page:
        page.goto(file.as_uri())
        for exercise, section in zip(exercises, page.locator("section").all(), strict=True):
            offer = section.get_by_text("Show the solution")
            section.get_by_role("button").first.click()
            assert "Type a " in section.inner_text() and not offer.is_visible()
            parts = [part for part in exercise.parts if part.is_marked]
            for part, box in zip(parts, section.locator(".check").all(), strict=True):
                if part.choices:
                    wrong = next(choice for choice in part.choices if choice != part.answer)
                else:
                    wrong = str(part.answer + (2 * part.tolerance or 1))
                for answer, verdict in (wrong, "Not quite"), (part.shown, "Correct"):
                    field = box.get_by_label(part.prompt)
                    if part.choices:
                        field.select_option(label=answer)
                        box.get_by_role("button", name="Check").click()
                    else:
                        field.fill(answer.replace(".", ",").replace("-", "−"))
                        field.press("Enter")
                    assert box.get_by_role("status").inner_text().startswith(verdict)
            assert not section.locator(".answer").first.is_visible()
            offer.click()
            assert section.locator(".answer").first.is_visible()
        verdicts = page.get_by_role("status")
        page.reload()
        assert set(verdicts.all_inner_texts()) == {"Correct."}
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_practice_sheet_says_what_form_to_type_and_keeps_only_its_own_answers(browser, tmp_path):
    def write(seed):
        exercises = make_exercises(kinds=["bayes-rule"], seed=seed)
        return write_exercises(exercises, tmp_path / "p.html", practice=True, force=True)[0]

    with browser.new_page() as page:
        page.goto(write(1).as_uri())
        field, verdict = page.get_by_role("textbox").first, page.get_by_role("status").first
        for typed in "1/3", "31%", "31", "0x0", "":
            field.fill(typed)
            field.press("Enter")
            assert "For 1/3 or 33.3%, type 0.333" in verdict.inner_text()
        assert not page.get_by_text("Show the solution").is_visible()
        for typed in " .196 ", "0,196", "1.96e-1":
            field.fill(typed)
            field.press("Enter")
            assert verdict.inner_text() == "Correct."
        field.fill("0.5")  # and not checked
        page.reload()
        assert (field.input_value(), verdict.inner_text()) == ("0.5", "")
        page.goto(write(2).as_uri())
        assert field.input_value() == ""


def test_a_count_may_be_typed_with_a_decimal_point(browser, tmp_path):
    [exercise] = make_exercises(kinds=["factorisation"], seed=1)
    (file,) = write_exercises([exercise], tmp_path / "p.html", practice=True)
    count = next(part for part in exercise.parts if part.is_marked and not part.choices)
    with browser.new_page() as page:
        page.goto(file.as_uri())
        for ending, verdict in ("", "Correct"), (".", "Correct"), (".0", "Correct"), (".5", "Type"):
            page.get_by_label(count.prompt).fill(count.shown + ending)
            page.keyboard.press("Enter")
            assert verdict in "".join(page.get_by_role("status").all_inner_texts())
