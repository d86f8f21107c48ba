"""The main flows again, in WebKit."""

import os
import shutil

import pytest

import napoleon_sim as nap
from tests.reference import HAND
from tests.web.webkit import PROGRAMS, WebKit, soon

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def webkit():
    if not all(map(shutil.which, PROGRAMS)):
        skip = pytest.fail if os.environ.get("NAP_NEEDS_BROWSER") else pytest.skip
        skip("No WebKit here. On Debian: sudo apt-get install webkit2gtk-driver xvfb xauth")
    browser = WebKit()
    try:
        browser.open()
        yield browser
    finally:
        browser.close()


def tap(webkit, cards):
    for card in cards.split():
        webkit.click(f"#pack [data-card='{card}']")


def test_five_cards_give_advice_that_outlasts_a_reload(webkit, server):
    webkit.goto(server.address)
    tap(webkit, HAND)
    webkit.expect("#answer h2", "Bid 3 and lead A♠.")
    webkit.reload()
    webkit.expect("#answer h2", "Bid 3 and lead A♠.")


def test_a_deal_is_played_and_gone_over_with_the_coach(webkit, server):
    webkit.goto(f"{server.address}#practise")
    webkit.evaluate("localStorage['nap-pace'] = 0; localStorage['nap-guide'] = 'off'")
    webkit.reload()
    webkit.expect("#new-match select[name=players]", "4")
    webkit.click("#new-match button.primary")
    move = "[data-busy=no] :is(#hand button:enabled, #moves button:not(.quiet):enabled)"
    while soon(lambda: webkit.text(move)) != "Next deal":
        webkit.click(move)
    webkit.expect("#moves", "Coach: ")
    webkit.click("#moves .quiet")
    webkit.expect("#moves", "Play from here")
    assert webkit.evaluate("document.querySelectorAll('.person').length") == 4


def test_a_drill_is_marked(webkit, server):
    webkit.goto(f"{server.address}#drills")
    webkit.expect("#new-drill select[name=players]", "4")
    webkit.click("#new-drill [value=leads]")
    webkit.click("#drill-hand button:enabled")
    assert soon(lambda: webkit.text("#drill [data-mark=right]"))


def test_a_deal_is_tapped_in_for_review_and_outlasts_a_reload(webkit, server):
    webkit.goto(f"{server.address}#review")
    webkit.expect("#log select[name=rules]", "standard")
    webkit.click("#add-deal")
    for card in HAND.split():
        webkit.click(f"#entry-pack [data-card='{card}']")
    webkit.click("#entry-save")
    webkit.expect("#deals", "Deal 1: All passed.")
    webkit.reload()
    webkit.expect("#deals", "Deal 1: All passed.")


def test_the_pocket_page_advises_from_a_file_and_outlasts_a_reload(webkit, tmp_path, rough_solves):
    nap.pocket(tmp_path / "nap.html", players=3, pack=24, min_bid=3, deals=1000)
    webkit.goto((tmp_path / "nap.html").as_uri())
    tap(webkit, "AS KS QS JS TS")
    webkit.expect("#verdict", "and lead")
    webkit.reload()
    webkit.expect("#verdict", "and lead")
