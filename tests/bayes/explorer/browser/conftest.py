"""The explorer in Chromium, through each host."""

from functools import partial

import pytest

import bayes
from bayes.cli import main
from bayes.explorer import open_in_browser
from tests.browser import PageDriver, browser, firefox, site  # noqa: F401


class ExplorerDriver(PageDriver):
    def node(self, name):
        return self.page.locator(f'[data-node="{name}"]')

    def figure(self, name, row=0):
        return self.node(name).locator(".figure").nth(row).text_content()

    def lit(self, classes):
        return set(self.page.locator(f".node.{classes} .name").all_text_contents())

    def observe(self, name, row=0):
        self.node(name).locator(f'[data-state="{row}"]').click()
        return self.settle()

    def pick(self, name):
        self.node(name).locator(".name").click(force=True)
        return self.settle()

    def upload(self, path):
        self.click("Open")
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name="A file…").click()
        chooser.value.set_files(path)
        self.page.wait_for_selector(".dialog[aria-label=Open]", state="detached")
        return self.settle()

    def save(self, suffix):
        with self.page.expect_download() as download:
            self.click("Save").click(suffix, exact=False)
        return download.value


@pytest.fixture(scope="package")
def visit(browser):  # noqa: F811
    return partial(ExplorerDriver, browser)


@pytest.fixture(scope="package")
def served(visit):
    server = open_in_browser(bayes.examples.burglary(), browser=False)
    yield visit(server.url).settle()
    server.shutdown()


@pytest.fixture(scope="package")
def exported(visit, site):  # noqa: F811
    folder, url = site
    assert main(["explore", "--export", str(folder / "page.html"), "--runtime", "pyodide"]) == 0
    return visit(f"{url}/page.html").settle()


@pytest.fixture
def shared(request):
    """Puts a shared page back to the burglary network in Observe. A new page is slow to start."""
    drivers = []

    def shared(host):
        drivers.append(driver := request.getfixturevalue(host))
        driver.page.locator(".explorer").focus()
        driver.press("Escape", "o", "Control+o").click("burglary An alarm", exact=False)
        if driver.page.locator(".dialog").count():
            driver.click("Open without saving")
        return driver

    yield shared
    for driver in drivers:
        assert not driver.faults and not driver.text(".status")


@pytest.fixture(params=["served", "exported"])
def user(shared, request):
    return shared(request.param)


@pytest.fixture
def serve(visit):
    """Opens a network in a page of its own, with any options for the browser."""
    opened = []

    def serve(network=None, evidence=None, **options):
        server = open_in_browser(network or bayes.examples.burglary(), evidence, browser=False)
        opened.append((server, user := visit(server.url, **options).settle()))
        return user

    yield serve
    for server, user in opened:
        user.page.close()
        server.shutdown()
