"""Take the README's picture of the table from the Practise screen, at a phone's width.

    python -m analyses.table_picture [SEED]

It needs Chromium on the PATH, and Playwright, which the tests use too.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

PICTURE = Path(__file__).parents[1] / "docs/table.png"
_SEED = 1

# Practice takes no seed, so that no player can learn one. A picture needs the same deal each time.
_SEEDED_NAP = """
import random
from napoleon_sim import cli
from napoleon_sim.practice import match

match._RANDOM = random.Random({seed})
cli.main()
"""
_QUICK_AND_UNGUIDED = "localStorage['nap-pace'] = 0; localStorage['nap-guide'] = 'off'"


def play_to_a_trick(page: Page) -> None:
    """Deal and pass, so that another player declares and it is your turn to follow."""
    page.get_by_role("link", name="Practise").click()
    page.get_by_role("button", name="Deal", exact=True).click()
    page.get_by_role("button", name="Pass").click()
    page.wait_for_selector("#hand button:enabled")
    page.wait_for_selector("#match[data-busy=no]")


def photograph(address: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 390, "height": 800}, reduced_motion="reduce")
        page.add_init_script(_QUICK_AND_UNGUIDED)
        page.goto(address)
        play_to_a_trick(page)
        page.locator("#table").screenshot(path=PICTURE)


def main(seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        nap = [sys.executable, "-c", _SEEDED_NAP.format(seed=seed)]
        command = [*nap, "serve", "--port", "0", "--data", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                [address] = re.findall(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())
                photograph(address)
            finally:
                server.terminate()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else _SEED)
