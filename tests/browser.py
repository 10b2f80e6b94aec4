"""Chromium for the tests, a site with Pyodide, JupyterLab and Firefox.

A package of browser tests imports the fixtures `browser` and `site` into its conftest.py. It
needs an __init__.py, so that they end with it: while Playwright runs, nothing can use asyncio.

The exported page needs a local copy of Pyodide: make one with .ci/copy-pyodide, and name its folder
in BAYES_PYODIDE. With that set, a missing browser is a failure; without it, these tests skip.
"""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import pytest

PYODIDE = os.environ.get("BAYES_PYODIDE")
BROWSERS = ("chromium", "google-chrome", "chromium-browser")
UNWANTED_FEATURES = [
    # Even unseen, each window would load these pages of Chromium's own, at a second's work each.
    "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess",
    # This list replaces Playwright's, so it repeats what matters there.
    "AimEnabled", "NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch",
    "AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "HttpsUpgrades",
    "MediaRouter", "PaintHolding", "ThirdPartyStoragePartitioning",
]  # fmt: skip
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    f"--disable-features={','.join(UNWANTED_FEATURES)}",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # it reaches nothing else
]


@pytest.fixture(scope="package")
def browser():
    if not PYODIDE:
        pytest.skip("the tests in a browser are slow, and run only where BAYES_PYODIDE is set")
    if not (path := next(filter(None, map(shutil.which, BROWSERS)), None)):
        pytest.fail("there is no Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


class PageDriver:
    """Does what a user does, and waits for the answer."""

    def __init__(self, browser, url, size=(1280, 720), **options):
        """`browser` may be a context instead, for another tab with the same storage."""
        if hasattr(browser, "new_context"):
            options["viewport"] = {"width": size[0], "height": size[1]}
            options = {"has_touch": True, "reduced_motion": "reduce", **options}
        self.page = page = browser.new_page(**options)
        self.faults = []
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.dismiss()))
        page.on("request", self._stay_local)
        page.goto(url)

    def _stay_local(self, request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            self.faults.append(request.url)

    def settle(self):
        self.page.wait_for_selector('.page[aria-busy="false"]')
        assert not self.faults
        return self

    def text(self, selector="aside"):
        return " ".join(self.page.locator(selector).inner_text().split())

    def click(self, *labels, exact=True):
        for label in labels:
            self.page.get_by_role("button", name=label, exact=exact).first.click()
            self.settle()
        return self

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()
        return self

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)
        return self.press("Enter")

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()
        return self.settle()

    def middle(self, locator):
        box = locator.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class QuietFiles(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")  # as Pyodide's own distribution does
        if "sandboxed" in self.path:  # as course sites serve uploads
            self.send_header("Content-Security-Policy", "sandbox allow-scripts")
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    """A folder, and the address at which a web server publishes it, with Pyodide in it."""
    if not PYODIDE:
        pytest.skip("BAYES_PYODIDE names no copy of Pyodide")
    folder = tmp_path_factory.mktemp("site")
    (folder / "pyodide").symlink_to(Path(PYODIDE).resolve())
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def jupyterlab(tmp_path, sources):
    """The address of a notebook in a JupyterLab that keeps all its files in a scratch folder."""
    if not find_spec("jupyterlab"):
        (pytest.fail if "BAYES_PYODIDE" in os.environ else pytest.skip)("there is no JupyterLab")
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [blank | {"source": source} for source in sources]
    notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}
    (tmp_path / "lecture.ipynb").write_text(json.dumps(notebook))
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    token = secrets.token_hex()
    environment = os.environ | dict.fromkeys(folders, str(tmp_path)) | {"JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--ip=127.0.0.1", "--port=0"]
    command += ["--allow-root", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command += ["--LanguageServerManager.autodetect=False", "--ServerApp.terminals_enabled=False"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as process:
        try:
            while not (started := list(tmp_path.glob("jpserver-*-open.html"))):
                assert process.poll() is None
                time.sleep(0.02)
            about = started[0].with_name(started[0].name.replace("-open.html", ".json"))
            yield f"{json.loads(about.read_text())['url']}lab/tree/lecture.ipynb?token={token}"
        finally:
            process.terminate()


class Firefox:
    """Debian's Firefox, which Playwright cannot drive, through its Marionette protocol.

    A message is its length, a colon, and `[0, number, command, parameters]` in JSON.
    """

    def __init__(self, stream):
        self._stream = stream
        self._read()
        self.call("NewSession")
        self.call("SetTimeouts", implicit=120_000)

    def _read(self):
        length = b""
        while (byte := self._stream.read(1)) not in (b":", b""):
            length += byte
        return json.loads(self._stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._read()
        assert not error, error
        return result.get("value") if isinstance(result, dict) else result

    def _find(self, selector):
        return self.call("FindElement", using="css selector", value=selector)

    def _act(self, kind, actions):
        self.call("PerformActions", actions=[{"type": kind, "id": kind, "actions": actions}])
        return self.settle()

    def settle(self):
        self._find('.page[aria-busy="false"]')
        return self

    def open(self, url):
        self.call("Navigate", url=url)
        return self.settle()

    def click(self, selector):
        move = {"type": "pointerMove", "origin": self._find(selector), "x": 0, "y": 0}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        return self._act("pointer", [move, *presses])

    def press(self, keys):
        """Each character is a key. WebDriver's codes from U+E000 on stand for the special ones."""
        for key in keys:
            self._act("key", [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")])
        return self

    def text(self, selector):
        script = "return arguments[0].textContent"
        return self.call("ExecuteScript", script=script, args=[self._find(selector)])


@pytest.fixture
def firefox(tmp_path):
    if not (path := shutil.which("firefox-esr")):
        pytest.skip("there is no firefox-esr")
    # Any free port; and no address but loopback is looked up, so it reaches nothing else.
    preferences = {"marionette.port": 0, "network.dns.disabled": True}
    lines = [f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in preferences.items()]
    (tmp_path / "user.js").write_text("\n".join(lines))
    command = [path, "--headless", "--marionette", "--no-remote", "--profile", tmp_path]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=os.environ | {"HOME": str(tmp_path)}, **quiet) as process:
        try:
            port = tmp_path / "MarionetteActivePort"
            while not (port.exists() and port.read_text()):
                assert process.poll() is None
                time.sleep(0.02)
            with socket.create_connection(("127.0.0.1", int(port.read_text()))) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()
