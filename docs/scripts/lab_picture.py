"""Make docs/images/lab.png. It needs Chromium, and a copy of Pyodide named in BAYES_PYODIDE."""

import os
import shutil
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from wumpus.cli import main

PICTURE = Path(__file__).parent.parent / "images" / "lab.png"
ATTEMPT = """\
    calm = [at for at in breezes if not breezes[at]]
    safe = {*breezes, *(each for at in calm for each in neighbours(at, size))}
    return {square: 0.0 if square in safe else prior for square in squares}
"""
SET_TEXT = "(holder, text) => ace.edit(holder).setValue(text, -1)"

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        shutil.copytree(os.environ["BAYES_PYODIDE"], Path(folder, "pyodide"))
        handout = ["--handout", "-o", folder, "--runtime", "pyodide"]
        main(["grade", "--assignment", "pits", *handout])
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 800})
        page.route(
            "**", lambda route: route.fulfill(path=folder + urlsplit(route.request.url).path)
        )
        page.set_default_timeout(120_000)
        page.goto("http://localhost/lab.html")
        page.wait_for_selector('[aria-busy="false"]')
        start, _, _ = Path(folder, "pits.py").read_text("utf-8").partition("    # Your work")
        page.locator(".ace_editor").evaluate(SET_TEXT, start + ATTEMPT)
        page.get_by_role("button", name="Check").click()
        page.get_by_text("of 100 points").wait_for()
        page.wait_for_timeout(1000)
        page.screenshot(path=PICTURE)
