"""`info`, `sample`, `fit`, `draw` and `convert`; the manual; and the command as a process."""

import io
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import bayes
from bayes.cli import exports, main

DOCS = Path(__file__).parents[3] / "docs"
WEATHER = "Sky,Late,Wet\nsun,no,no\nsun,no,no\nsun,yes,no\nrain,yes,yes\n"


def test_info(shell):
    overview = shell.json("info burglary")
    assert (overview["arrows"], overview["parameters"]) == (4, 10)
    assert overview["variables"]["Alarm"]["parents"] == ["Burglary", "Earthquake"]
    node = shell.json("info burglary Burglary")["variables"]["Burglary"]
    assert node["table"] == [0.001, 0.999]
    assert set(node["markov_blanket"]) == {"Alarm", "Earthquake"}


def test_samples_in_blocks_can_be_fitted_back(shell, monkeypatch):
    monkeypatch.setattr(exports, "CELLS_AT_ONCE", 3000)
    shell("sample sprinkler 5000 --seed 1 -o cases.csv.gz")
    assert shell.json("fit sprinkler cases.csv.gz -o fitted.net")["cases"] == 5000
    assert bayes.load("fitted.net").query("Rain", {"Cloudy": True})[True] == pytest.approx(
        0.8, 0.05
    )


def test_json_holds_the_same_samples_as_csv(shell, monkeypatch):
    monkeypatch.setattr(exports, "CELLS_AT_ONCE", 20)
    drawn = shell.json("sample asia -n 7 --seed 2")
    rows = [line.split(",") for line in shell("sample asia 7 --seed 2").splitlines()]
    assert rows == [drawn["variables"], *drawn["samples"]] and len(rows) == 8


@pytest.mark.parametrize("arrows", ["Sky->Late, Sky -> Wet", "Sky->*"])
def test_fitting_arrows(shell, arrows):
    Path("c.csv").write_text(WEATHER)
    shell(f"fit '{arrows}' c.csv --smoothing 1 -o n.xdsl")
    network = bayes.load("n.xdsl")
    assert network.parents == {"Sky": (), "Late": ("Sky",), "Wet": ("Sky",)}
    assert network.query("Late", {"Sky": "sun"})["yes"] == pytest.approx((1 + 1) / (3 + 2))


def test_fitting_with_a_hidden_variable_and_confidence_in_the_old_tables(shell):
    Path("c.csv").write_text("Toothache,Catch\nyes,yes\n")
    assert "Cavity" in shell.error("fit dentist c.csv")
    fitted = shell.json("fit dentist c.csv --hidden Cavity --confidence 1000")["variables"]
    assert fitted["Cavity"]["table"][0] == pytest.approx((200 + 27 / 31) / 1001, abs=1e-5)


def test_the_options_that_say_how_cases_are_read(shell):
    Path("c.csv").write_text("Town,Age,n\nŁódź,10,3\n-,30,1\nPlzeň,70,1\n", "cp1250")
    options = "--encoding cp1250 --missing - --weights n --bins Age=18,65 --states Town=Łódź,Plzeň"
    shell(f"fit 'Age->*' c.csv {options} -o n.bif")
    assert shell.json("query n.bif Town -g Age=17.5")["posteriors"]["Town"]["Łódź"] == 1
    assert bayes.load("n.bif").query("Age")[5] == pytest.approx(0.6)
    found = shell.json("fit 'H->Age' c.csv --encoding cp1250 --hidden H=2 --restarts 2")
    assert found["starts"] == 2 and len(found["variables"]["H"]["states"]) == 2


def test_drawing(shell):
    assert shell("draw dentist").count(" -> ") == 2
    shell("draw dentist -o d.SVG")
    assert "Toothache" in "".join(ElementTree.parse("d.SVG").getroot().itertext())


@pytest.mark.parametrize(
    "line",
    [
        "convert asia old.bif",
        "sample asia -o old.bif",
        "fit Sky->Late c.csv -o old.bif",
        "query asia --cases c.csv -o old.bif",
    ],
)
def test_a_file_is_replaced_only_by_force(shell, line):
    Path("old.bif").write_text("precious")
    Path("c.csv").write_text("Sky,Late,smoke\nsun,no,yes\n")
    assert "--force" in shell.error(line)
    assert Path("old.bif").read_text() == "precious"
    shell(f"{line} --force")
    assert Path("old.bif").read_text() != "precious"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("convert asia a.json", "must end in one of .bif"),
        ("convert asia no/a.bif", "no folder"),
        ("draw asia -o a.png", ".svg"),
        ("sample asia 0", ">= 1"),
        ("sample asia --seed -1", ">= 0"),
        ("fit 'Sky->' c.csv", "arrows are written"),
        ("fit 'Sky->Late->Sky' c.csv", "cycle"),
        ("fit 'Sky->Lat' c.csv", "Did you mean"),
        ("fit asia c.csv", "name none of asia"),
    ],
)
def test_mistakes_get_a_short_message(shell, line, words):
    Path("c.csv").write_text(WEATHER)
    assert words in shell.error(line)


SESSION = re.compile(r"^\$ (.*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)
MANUAL = {page.stem: page.read_text("utf-8") for page in sorted(DOCS.glob("analysts/*.md"))}


@pytest.mark.parametrize("page", [page for page, text in MANUAL.items() if "\n$ bayes" in text])
def test_the_manual_shows_what_the_commands_print(shell, page):
    sessions = SESSION.findall(MANUAL[page])
    assert len(sessions) > (10 if page == "command" else 0)
    for line, shown in sessions:
        if line.startswith("cat "):
            Path(line.removeprefix("cat ")).write_text(shown)
            continue
        code, out, err = shell.run(line.removeprefix("bayes "))
        pattern = ".*".join(map(re.escape, shown.split("...")))
        assert code == 0, line + "\n" + err
        if shown:  # a page may leave out the notes, or all that is printed
            assert any(re.fullmatch(pattern, text, re.DOTALL) for text in (err + out, out)), out


def process(*arguments):
    command = [sys.executable, "-m", "bayes", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def printed_in(encoding, line, monkeypatch):
    """What a command prints on a console with some encoding."""
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", console := io.TextIOWrapper(io.BytesIO(), encoding))
        assert main(line.split()) == 0
    return console.buffer.getvalue().decode(encoding)


def test_a_console_that_is_not_utf8(shell, monkeypatch):
    bayes.Network([bayes.Node("雨", 0.5)]).save("n.bif")
    text = printed_in("ascii", "query n.bif", monkeypatch)
    assert r"P(\u96e8)" in text and "0.500000  ###" in text and not shell.capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
def test_signs_stay_readable_in_a_code_page(encoding, monkeypatch, capsys):
    text = printed_in(encoding, "query burglary Burglary -g JohnCalls=true --working", monkeypatch)
    assert re.search("= (α|alpha) .*(Σ|sum)_Alarm", text) and "\\" not in text
    assert not capsys.readouterr().err


@pytest.mark.parametrize(("file", "code"), [(None, 141), ("a?.csv", 1)])
def test_windows_calls_a_closed_pipe_an_invalid_argument(file, code):
    program = f"""if True:
        import cyclopts, errno, bayes.cli.running
        def fail(): raise OSError(errno.EINVAL, "Invalid argument", {file!r})
        raise SystemExit(bayes.cli.running.run(cyclopts.App(default_command=fail), [], ()))"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (done.returncode, bool(done.stderr)) == (code, bool(file))


def test_a_reader_that_stops_early_sees_no_traceback():
    with process("sample", "asia", "100000") as running:
        assert running.stdout.readline().startswith(b"asia,")
        running.stdout.close()
        assert running.stderr.read() == b""


def test_help_loads_no_numpy():
    script = "import sys, bayes.cli; bayes.cli.main(['fit', '--help'])"
    script += "; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
