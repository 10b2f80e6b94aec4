"""`wumpus exercises`, and the files that it writes."""

import base64
import json
import os
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from itertools import pairwise
from xml.etree import ElementTree

import pytest

import bayes
from wumpus.classroom.exercises import KINDS, make_exercises, write_exercises
from wumpus.cli import main

ODD = ["<i>a&b</i>", r"\input{x}$%#_^~", '[é]*"雨"--', "{1:NM:=1}", "<<x>>\x01"]
TITLE = r"<i>R&D</i> \end{document} 50%/{{ 1 }}"


@pytest.fixture(scope="module")
def exercises():
    return make_exercises(seed=3)


@pytest.fixture(scope="module")
def odd_exercises():
    names = dict(zip(bayes.examples.burglary().order, ODD, strict=True))
    nodes = [
        bayes.Node.from_array(names[name], ODD[:2], [names[p] for p in cpt.names[:-1]], cpt.table)
        for name, cpt in bayes.examples.burglary().factors.items()
    ]
    too_rare = {"sampling", "weight", "counts", "information"}
    kinds = [name for name, kind in KINDS.items() if kind.takes_a_network and name not in too_rare]
    return make_exercises(kinds=kinds, seed=3, network=bayes.Network(nodes, ODD[1]))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_the_sheet_holds_no_answer_and_the_key_holds_all(exercises, tmp_path):
    files = write_exercises(exercises, tmp_path / "week.html", seed=987654)
    assert [file.name for file in files] == ["week.html", "week-key.html"]
    sheet, key = (Page(file.read_text("utf-8")) for file in files)
    assert sheet.tags.count("section") == key.tags.count("section") == len(KINDS)
    assert sheet.tags.count("svg") == 10
    assert "987654" in key.text and "987654" not in sheet.text
    for exercise in exercises:
        for part in exercise.parts:
            prompt = part.prompt.replace("_", "")  # a subscript
            assert f"{prompt} {part.shown}" in key.text and prompt in sheet.text
        assert exercise.solution[0] not in sheet.text


def test_moodle_can_mark_each_part_and_find_each_figure(exercises, tmp_path):
    """The elements and the syntax of embedded answers are those that Moodle's importer reads."""
    (file,) = write_exercises(exercises, tmp_path / "bank.xml")
    assert file.read_text("utf-8").startswith("<?xml")
    quiz = ElementTree.parse(file).getroot()
    assert [entry.findtext("category/text").split("/")[-1] for entry in quiz[::2]] == list(KINDS)
    for exercise, question in zip(exercises, quiz[1::2], strict=True):
        assert question.findtext("name/text")
        for field in question.find("questiontext"), question.find("generalfeedback"):
            files = {file.get("name"): base64.b64decode(file.text) for file in field.iter("file")}
            assert re.findall(r'"@@PLUGINFILE@@/(.+?)"', field.findtext("text")) == list(files)
            assert all(ElementTree.fromstring(svg).tag.endswith("}svg") for svg in files.values())
        feedback = Page(question.findtext("generalfeedback/text")).text
        assert all(
            block.replace("_", "") in feedback
            for block in exercise.solution
            if isinstance(block, str)
        )
        if question.get("type") == "numerical":
            answer = question.find("answer[@fraction='100']")
            assert float(answer.findtext("text")) == exercise.answer
            assert float(answer.findtext("tolerance")) == pytest.approx(
                exercise.answer * 0.006, 0.1
            )
            continue
        assert question.get("type") == "cloze"
        text, found = question.findtext("questiontext/text"), []
        for kind, body in re.findall(r"\{1:(NUMERICAL|MULTICHOICE):(.*?)\}", text):
            (right,) = [choice[1:] for choice in body.split("~") if choice.startswith("=")]
            found.append(float(right.split(":")[0]) if kind == "NUMERICAL" else right)
        assert found == pytest.approx(exercise.answer)


def test_names_stay_text(odd_exercises, tmp_path):
    for file in write_exercises(odd_exercises, tmp_path / "e.html", title=TITLE):
        page = Page(file.read_text("utf-8"))
        assert "i" not in page.tags and all(name in page.text for name in [*ODD, TITLE])
    (file,) = write_exercises(odd_exercises, tmp_path / "e.xml", title=TITLE)
    quiz = ElementTree.parse(file).getroot()
    for text in quiz.iterfind("question/questiontext/text"):
        assert "i" not in Page(text.text).tags and "{1:NM" not in text.text
    figures = [ElementTree.fromstring(base64.b64decode(file.text)) for file in quiz.iter("file")]
    assert set(ODD[:4]) <= {text for figure in figures for text in figure.itertext()}


def test_moodle_finds_no_emoticon_outside_a_nolink_span(tmp_path):
    names = "yhn"  # (y), (h) and (n) are emoticons
    nodes = [bayes.Node("y", 0.3)]
    nodes += [bayes.Node(b, {True: 0.8, False: 0.1}, [a]) for a, b in pairwise(names)]
    made = make_exercises(
        3, ["query", "sampling", "factorisation"], seed=1, network=bayes.Network(nodes)
    )
    (file,) = write_exercises(made, tmp_path / "e.xml")
    html = " ".join(text.text for text in ElementTree.parse(file).iterfind("question/*/text"))
    assert "P(y)" in html
    assert not re.search(r"\([yhn]\)", re.sub(r'<span class="nolink">.*?</span>', "", html))


def test_marks_add_up(exercises, tmp_path):
    sheet, _ = write_exercises(exercises, tmp_path / "e.html")
    text = Page(sheet.read_text("utf-8")).text
    parts, wholes = (re.findall(rf"\{bracket}(\d+)\smark", text) for bracket in "[(")
    assert len(parts) == sum(len(e.parts) for e in exercises) and len(wholes) == len(exercises)
    assert f"{sum(map(int, parts))} marks in all" in text
    assert sum(map(int, parts)) == sum(map(int, wholes))


def has_latex():
    found = shutil.which("kpsewhich") and subprocess.run(["kpsewhich", "tikz.sty"], check=False)
    return found and found.returncode == 0


@pytest.mark.skipif(not has_latex(), reason="needs LaTeX with TikZ")
def test_latex_compiles(exercises, odd_exercises, tmp_path):
    for file in write_exercises(exercises + odd_exercises, tmp_path / "e.tex", title=TITLE, seed=1):
        command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", file.name]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        assert "Overfull" not in file.with_suffix(".log").read_text("latin-1")


def test_a_seed_gives_the_same_file_in_any_process(exercises, tmp_path):
    command = [sys.executable, "-m", "wumpus", "exercises", "--seed", "3", "-o", "1.json"]
    subprocess.run(command, cwd=tmp_path, check=True, env=os.environ | {"PYTHONHASHSEED": "1"})
    write_exercises(exercises, tmp_path / "2.json")
    assert (tmp_path / "1.json").read_bytes() == (tmp_path / "2.json").read_bytes()
    assert [e["kind"] for e in json.loads((tmp_path / "1.json").read_bytes())] == list(KINDS)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-o e.pdf", ".html, .tex, .xml"),
        ("-o e.tex --practice", "it is .html"),
        ("-o old.html", "old-key.html already exists"),
        ("-o nowhere/e.html", "no folder"),
        ("-o e.html --kind pit", "'pits'"),
        ("-o e.html --count 0", "from 1 to"),
        ("-o e.html --count 100 --versions 100", "5,000"),
        ("-o e.html --network none.bif", "no such file"),
    ],
)
def test_a_bad_request_names_its_cause_and_writes_nothing(
    arguments, cause, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old-key.html").write_text("mine")
    assert main(["exercises", *arguments.split()]) == 1
    assert cause in capsys.readouterr().err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
