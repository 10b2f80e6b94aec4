"""The web site, built by the Pages workflow's own command."""

import re
import subprocess
import sys
from html import unescape
from pathlib import Path

from wumpus.classroom.grading.assignments import ASSIGNMENTS
from wumpus.viewer.page.address import position_at
from wumpus.viewer.position import ShownPosition
from wumpus.viewer.state.setup import Setup
from wumpus.world import load_map

ROOT = Path(__file__).parent.parent


def test_the_workflow_uploads_a_folder_in_which_every_link_leads_somewhere(tmp_path):
    workflow = (ROOT / ".github/workflows/pages.yml").read_text()
    script, folder = re.search(r"run: python (\S+) (\S+)", workflow).groups()
    assert f"path: {folder}\n" in workflow
    subprocess.run([sys.executable, ROOT / script, folder], cwd=tmp_path, check=True)
    site, opening = tmp_path / folder, ShownPosition(Setup().on_map(load_map("gamble"), "gamble"))
    index = (site / "index.html").read_text("utf-8")
    links = [unescape(link) for link in re.findall(r'(?:href|src)="([^"]+)"', index)]
    pages = ["cave.html", "explorer.html", *(f"{name}/lab.html" for name in ASSIGNMENTS)]
    assert {*pages, "cave.svg", "practice.html"} <= set(links)
    for name, _, address in (link.partition("#") for link in links):
        assert (site / name).is_file()
        assert (position_at(address, opening) == opening) == (not address)
    for name in pages:
        assert "https://cdn.jsdelivr.net/pyodide/" in (site / name).read_text("utf-8")
