"""Browsers that are old, or that let a page keep nothing."""

import re
from pathlib import Path

from playwright.sync_api import expect

import napoleon_sim
from tests.reference import HAND
from tests.web.pages import boldest, deal, press, tap

AFTER_SAFARI_15 = (
    r"\(\?<[=!]|\bstatic \{|\.(toSorted|toReversed|toSpliced|with|groupBy|fromAsync|withResolvers"
    r"|canParse|requestSubmit|checkVisibility|union|intersection|difference)\(|AbortSignal\.(any|time)"
)
BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
    Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}"""


def test_no_script_uses_what_safari_15_is_known_to_lack():
    scripts = list(Path(napoleon_sim.__file__).parent.rglob("*.js"))
    assert len(scripts) > 10
    assert [own.name for own in scripts if re.search(AFTER_SAFARI_15, own.read_text("utf-8"))] == []


def test_a_browser_that_is_too_old_is_told_so(page):
    page.add_init_script("delete AbortSignal.prototype.throwIfAborted")
    page.reload()
    expect(page.locator("#page-error")).to_contain_text("This browser is too old")
    expect(page.locator("#advise-page")).to_be_hidden()


def test_every_page_works_with_storage_blocked(page):
    page.add_init_script(BLOCK_STORAGE)
    page.reload()
    page.get_by_label("Tap them below").fill(HAND)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Bid 3")).to_be_visible()
    deal(page)
    page.get_by_role("link", name="Drills").click()
    page.locator("#new-drill [value=calls]").click()
    page.locator("#drill").get_by_role("button", name="Stop").click()
    expect(page.locator("#new-drill")).to_be_visible()
    page.get_by_role("link", name="Review").click()
    page.locator("#typing-box summary").click()
    page.locator("#log [name=log]").fill(f"Ann: {HAND} / Bob: ? | nap")
    page.locator("#review-it").click()
    expect(page.locator("#reviewed")).to_contain_text("Bidding Nap cost")


def test_no_screen_scrolls_sideways_with_large_text_or_names_a_strategy(open_page, server):
    page = open_page(server.address, color_scheme="dark")
    page.evaluate("document.documentElement.style.fontSize = '200%'")

    def check(ready):
        expect(page.locator(ready).first).to_be_visible()
        page.evaluate("document.querySelectorAll('details').forEach((own) => (own.open = true))")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert not re.search(r"[a-z]\+[a-z]|\bexpert\b", page.locator("main").inner_text())

    tap(page, HAND)
    check("#answer table")
    deal(page, rounds=1, players=2)
    while boldest(page).inner_text() != "Play again":
        press(page, boldest(page))
        check("#table")
    check("#coach h3")
    for name, ready in [("Progress", "#figures table"), ("Review", "#log"), ("Drills", "#due")]:
        page.get_by_role("link", name=name).click()
        check(ready)
    page.get_by_role("link", name="Learn", exact=True).click()
    check("#topic table")
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", paper))) < 50
