"""The options for reading a table, and commands that must leave their input alone."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import bayes
import wumpus.cli


def test_the_options_that_a_refusal_names_settle_it(shell):
    Path("c.csv").write_text("1.5,oak\n2.5,ash\n1.5,oak\n2.5,ash\n1.5,oak\nTotal,\n")
    assert "line 1: this row looks like a case" in shell.error("learn c.csv")
    assert "--skip 6" in shell.error("learn c.csv --no-header")
    assert shell.json("learn c.csv --no-header --skip 6")["cases"] == 5
    assert shell.json("learn c.csv --header --skip 1,5-6")["cases"] == 2
    assert "--skip takes" in shell.error("learn c.csv --skip 5-2")


def test_dates_are_cut_and_given_as_dates(shell):
    days = [f"2024-03-{day:02},{'wet' if day < 11 else 'dry'}\n" for day in range(1, 31)]
    Path("c.csv").write_text("Day,Sky\n" + "".join(days))
    shell("fit Day->Sky c.csv --bins Day=2024-03-11 -o n.bif")
    assert bayes.load("n.bif").variables["Day"].states[1] == "[2024-03-11, inf)"
    assert bayes.load("n.bif").query("Sky", {"Day": "10 March 2024"})["wet"] == 1
    assert "Give a date" in shell.error("query n.bif Sky -g Day=2024")


def test_an_unused_column_that_may_matter_is_named_once(shell):
    Path("c.csv").write_text("JohnCalls,Neighbour\ntrue,true\nfalse,true\n")
    code, _, err = shell.run("query burglary Burglary --cases c.csv")
    assert code == 0 and err.count("'Neighbour' is not used") == 1


@pytest.mark.parametrize(
    "line",
    [
        "sample a.xml 3 -o a.xml --force",
        "sample a.xml 3 --output=./a.xml --force",
        "convert a.xml link.xml --force",
        "fit a.xml t.csv -o a.xml --force",
        "query a.xml --cases t.csv -o t.csv",
        "query a.xml --cases t.csv -o t.csv --force",
        "wumpus exercises --network a.xml -o a.xml --force",
    ],
)
def test_no_command_writes_over_its_input(shell, capsys, line):
    bayes.examples.sprinkler().save("a.xml")
    bayes.write_cases("t.csv", bayes.examples.sprinkler().sample(9, seed=0))
    os.link("a.xml", "link.xml")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    if line.startswith("wumpus"):
        assert wumpus.cli.main(line.split()[1:]) == 1
        assert "is also an input" in capsys.readouterr().err
    else:
        assert "is also an input" in shell.error(line)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    bayes.examples.asia().save("a.xml")  # once the command is over, the file is like any other


def test_no_command_writes_over_a_file_in_a_folder_that_it_reads(shell, capsys):
    Path("caves").mkdir()
    wumpus.save_map(wumpus.load_map("textbook"), "caves/a.txt")
    before = Path("caves/a.txt").read_text()
    line = "compare logical --maps caves --summary caves/a.txt --force"
    assert wumpus.cli.main(line.split()) == 1 and "an input of this" in capsys.readouterr().err
    assert Path("caves/a.txt").read_text() == before


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
def test_a_full_disk_is_named(shell):
    assert "/dev/full: No space left" in shell.error("sample asia -o /dev/full")
    program = "import sys, bayes.cli; sys.exit(bayes.cli.main(['sample', 'asia']))"
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([sys.executable, "-c", program], stdout=full, stderr=subprocess.PIPE)
    assert done.stderr == b"bayes: standard output: No space left on device\n"
    assert done.returncode == 1


@pytest.mark.parametrize(
    ("name", "cases", "columns"),
    [("titanic.csv", 891, 8), ("mushrooms.csv.gz", 8124, 23), ("sachs.tsv.gz", 5400, 11)],
)
def test_a_network_is_learnt_from_each_public_table(shell, public_data, name, cases, columns):
    found = shell.json(f"learn {(public_data / 'tables' / name).as_posix()} -o n.bif")
    assert found["cases"] == cases and len(found["arrows"]) >= columns // 2
    assert len(bayes.load("n.bif").variables) == columns
