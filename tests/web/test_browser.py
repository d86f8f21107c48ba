"""The page in real Chromium. Set CHROMIUM to its path if it isn't on the PATH."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

import napoleon_sim as nap

NAMES = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PATIENCE = 90_000


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        skip = pytest.fail if os.environ.get("NAP_NEEDS_BROWSER") else pytest.skip
        skip("No Chromium here. On Debian: sudo apt-get install chromium")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture(scope="module")
def address(browser):
    command = [sys.executable, "-m", "napoleon_sim", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        server.terminate()


@pytest.fixture
def page(browser, address):
    """A phone's page, which fails the test on a console error or a request to anywhere else."""
    page = browser.new_page(viewport={"width": 375, "height": 700}, reduced_motion="reduce")
    page.set_default_timeout(PATIENCE)
    page.faults = []
    page.on("console", lambda message: message.type == "error" and page.faults.append(message.text))
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    page.on("request", lambda sent: sent.url.startswith(address) or page.faults.append(sent.url))
    page.goto(address)
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.faults == []
    page.close()


def test_tapping_five_cards_gives_advice_that_can_be_bookmarked(page):
    page.get_by_label("Seat 1").select_option("2")
    for card in ("ace of spades", "king of spades", "9 of spades", "4 of hearts", "2 of diamonds"):
        page.get_by_role("button", name=card).click()
    best = nap.advise("AS KS 9S 4H 2D", bids="2").options.chips.max()
    for _ in ("as asked", "after a reload"):
        expect(page.get_by_role("heading", name="Bid 3 and lead A♠.")).to_be_visible()
        expect(page.locator("tr.best")).to_contain_text(f"{best:+.2f} ±")
        expect(page.get_by_label("Seat 1")).to_have_value("2")
        expect(page.locator("#pack [aria-pressed=true]")).to_have_count(5)
        page.reload()


def test_the_pack_works_by_keyboard_alone(page):
    page.get_by_role("button", name="Clear").focus()
    page.keyboard.press("Tab")
    for key in ["Space", "ArrowRight"] * 5:
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="Bid nap")).to_be_visible()


def test_a_bad_hand_is_shown_as_text(page):
    page.get_by_label("Tap them below").fill("<b>AS")
    page.keyboard.press("Enter")
    expect(page.locator("#advise-error")).to_contain_text("Can't read '<b>AS' as cards")
    assert "400" in page.faults.pop()  # the browser's own note of the refusal


def test_a_whole_match_with_a_hint_and_a_reload(page, tmp_path):
    page.get_by_role("link", name="Practise").click()
    page.get_by_label("Rounds").fill("2")
    page.get_by_role("button", name="Deal").click()
    page.get_by_role("button", name="Hint").click()
    expect(page.get_by_role("table", name="Every call")).to_be_visible()
    hand = page.locator("#hand").inner_text()
    page.reload()
    expect(page.get_by_role("button", name="Pass")).to_be_focused()
    assert page.locator("#hand").inner_text() == hand

    ready = page.locator("#hand button:enabled:focus, #moves button:focus")
    while ready.inner_text() != "Play again":
        with page.expect_response("**/moves"):
            page.keyboard.press("Enter")
        page.wait_for_selector("#match[data-busy=no]")
    expect(page.locator("#prompt")).to_contain_text("the match, with")
    expect(page.get_by_role("heading", name="How much was luck")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the log").click()
    download.value.save_as(tmp_path / "match.jsonl")
    assert nap.review(tmp_path / "match.jsonl", deals=10).reviewed == 2


def test_a_pasted_or_uploaded_log_is_reviewed(page, tmp_path):
    deal = "<b>Ann: AS KS 9S 4H 2D / ? | nap | AS QS KS 3C 9S 7C 4H 8H"
    (tmp_path / "log.txt").write_text(deal.replace("<b>Ann", "Bob"), encoding="utf-16")
    page.get_by_role("link", name="Review").click()
    page.get_by_label("A deal a line").fill(deal)
    page.get_by_role("button", name="Review").click()
    expect(page.locator("#reviewed li").first).to_contain_text("<b>Ann: Bidding Nap cost about")
    page.get_by_label("Or upload").set_input_files(tmp_path / "log.txt")
    page.get_by_role("button", name="Review").click()
    expect(page.get_by_role("table", name="Skill and luck")).to_contain_text("Bob")
