"""Real Chromium. Set CHROMIUM to its path if it isn't on the PATH."""

import os
import shutil

import pytest

from tests.web.pages import Server

playwright_api = pytest.importorskip("playwright.sync_api")

NAMES = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")


CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)


QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--disable-gpu",
    "--no-first-run",
]


PATIENCE = 90_000
NO_PAUSES = "try { localStorage['nap-pace'] ??= 0; localStorage['nap-guide'] ??= 'off' } catch {}"


def pytest_itemcollected(item):
    if "browser" in item.fixturenames:
        item.add_marker("slow")


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        skip = pytest.fail if os.environ.get("NAP_NEEDS_BROWSER") else pytest.skip
        skip("No Chromium here. On Debian: sudo apt-get install chromium")
    playwright_api.expect.set_options(timeout=PATIENCE)
    with playwright_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def open_page(browser):
    """A phone's page, which fails the test on a console error or a request to anywhere else."""
    contexts, faults = [], []

    def opened(address, width=320, height=700, **how):
        contexts.append(
            browser.new_context(
                viewport={"width": width, "height": height}, reduced_motion="reduce", **how
            )
        )
        contexts[-1].add_init_script(NO_PAUSES)
        contexts[-1].set_default_timeout(PATIENCE)
        page, own = contexts[-1].new_page(), (address, "data:", "blob:")
        page.faults = faults
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(address)
        return page

    yield opened
    for context in contexts:
        for page in context.pages:
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        context.close()
    assert faults == []


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    running = Server(tmp_path_factory.mktemp("practice"))
    yield running
    running.kill()


@pytest.fixture
def page(open_page, server):
    return open_page(server.address)
