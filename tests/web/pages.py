"""A server in a process of its own, and ways to use its page."""

import re
import subprocess
import sys
from contextlib import contextmanager

NAP_WITH_ROUGH_SOLVES = """
from napoleon_sim import cli
from napoleon_sim.analysis.solver import first_use
from napoleon_sim.analysis.survey import primer

first_use._MOST_DEALS = 200_000
primer._DEALS = primer._DEALS.shared_by(20)
cli.main()
"""


class Server:
    def __init__(self, folder):
        self.folder, self.port = folder, "0"
        self.start()

    def start(self):
        flags = ["--port", self.port, "--data", self.folder]
        command = [sys.executable, "-c", NAP_WITH_ROUGH_SOLVES, "serve", *flags]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address, self.port = re.search(
            r"(http://127\.0\.0\.1:(\d+)/)", self.process.stdout.readline()
        ).groups()

    def kill(self):
        self.process.kill()
        self.process.communicate()


def deal(page, **fields):
    page.get_by_role("link", name="Practise").click()
    for name, value in fields.items():
        if name in ("rounds", "chips"):
            page.locator(f"#new-match [name={name}]").fill(str(value))
        else:
            choose(page, **{name: value})
    page.get_by_role("button", name="Deal").click()
    page.wait_for_selector("#moves button")


def press(page, button):
    with page.expect_response(re.compile("/(moves|back)$")):
        button.click()
    page.wait_for_selector("#match[data-busy=no]")


def boldest(page):
    return page.locator("#hand button:enabled, #moves button:not(.quiet)").last


def is_in_view(page, selector):
    box = page.locator(selector).bounding_box()
    return box["y"] >= -1 and box["y"] + box["height"] <= page.viewport_size["height"] + 1


def tap(page, cards):
    for card in cards.split():
        page.locator(f"#pack [data-card={card!r}]").click()


def choose(page, **choices):
    """Set some of the table's controls, each once the server has described the one before."""
    for name, value in choices.items():
        page.locator(f"select[name={name}]").select_option(str(value))
        page.wait_for_selector("#your-table[data-busy=no]")


@contextmanager
def holding_up(page, route):
    """Requests to `route` that are made inside get no answer until it ends."""
    held = []
    page.route(route, lambda request: held.append(request))
    yield held
    for request in held:
        request.continue_()
    page.unroute(route)
