"""The pocket page, from a file and with the network off."""

import random
import re
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import napoleon_sim as nap
from analyses.study import REPORTS
from napoleon_sim.analysis.pocket import look_up, pocket_of
from napoleon_sim.api.options import setting_up
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.present.pocket import pocket_page
from napoleon_sim.present.pocket.site import site_files
from napoleon_sim.rules.cards import JOKER, each, lowest, name, names, pretty, suit_of
from napoleon_sim.rules.contracts import PEEP, titled
from napoleon_sim.rules.pack import Pack
from napoleon_sim.rules.view import Draw
from napoleon_sim.strategies.players.expert.discards import discard
from tests.possible import possible_chips

TABLE = {"players": 3, "pack": 24, "joker": True, "min_bid": 3}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    out = tmp_path_factory.mktemp("pocket") / "nap.html"
    return out, nap.pocket(out, site=out.with_name("site"), deals=200_000, **TABLE)


def spoken(card):
    """Name a card as a screen reader does."""
    if card == JOKER:
        return "joker"
    rank, suit = name(card)
    ranks = {"A": "ace", "K": "king", "Q": "queen", "J": "jack", "T": "10"}
    suits = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
    return f"{ranks.get(rank, rank)} of {suits[suit]}"


def tap(page, cards):
    for card in cards:
        page.locator("#pack").get_by_role("button", name=spoken(card)).click()


def test_it_is_small_and_close_to_advise(made):
    assert made[0].stat().st_size == made[1].size < 3_000_000
    assert made[1].low < 0.05  # a sixth of the usual deals, so the margin is about 0.2
    shipped = (REPORTS / "standard/pocket.html").read_text("utf-8")
    assert float(re.search(r"Following it costs (-?[\d.]+)", shipped)[1]) < 0.02


def test_it_shows_what_advise_does_in_any_suits(made, open_page):
    page, dice = open_page(made[0].as_uri(), 360, offline=True), random.Random(1)
    expect(page.locator("footer")).to_contain_text("Following it costs")
    for bids in ("", "3", "pass,3") * 3:
        hand = dice.sample(list(each(Pack(24, True).cards)), 5)
        page.get_by_role("button", name="New deal").click()
        for call in filter(None, bids.split(",")):
            page.locator("#calls").get_by_role("button", name=call).click()
        tap(page, hand)
        advice = nap.advise(names(sum(hand)), bids=bids, deals=8000, **TABLE)
        options = advice.options.set_index("call")
        shown = shown_chips(page)
        assert max(shown) == pytest.approx(options.chips.max(), abs=0.8)
        assert options.cost.iloc[np.argmax(shown)] < 0.5
        lead = re.search(r"lead ([^,.\ufe0e]+)", page.get_by_role("status").inner_text())
        assert not lead or lead[1] in pretty(names(sum(hand))).split()


def test_the_shipped_one_works_by_keyboard_and_has_no_blunder_with_rare_hands(open_page):
    page = open_page((REPORTS / "standard/pocket.html").as_uri(), 360, offline=True)
    expect(page.get_by_role("status")).to_have_text("Tap your five cards.")
    page.get_by_role("button", name="ace of spades").focus()
    for key in ["Space", "ArrowRight"] * 4 + ["ArrowDown", "Space"]:
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_contain_text("Bid 4 and lead A♠")
    page.get_by_role("button", name="New deal").click()
    tap(page, parse_cards("AS AH AD AC KD"))
    expect(page.get_by_role("status")).to_contain_text("Bid Nap and lead A♦")


def shown_chips(page):
    texts = page.locator("#chips b").all_inner_texts()
    return [float(text.replace("\u2212", "-")) for text in texts]


def test_the_shipped_one_shows_no_more_than_a_sure_bid_wins(open_page):
    page = open_page((REPORTS / "standard/pocket.html").as_uri(), offline=True)
    for _ in range(3):
        page.locator("#calls").get_by_role("button", name="Pass").click()
    tap(page, parse_cards("AS KS QS JS 2D"))
    assert shown_chips(page)[0] == 0
    assert 11 < shown_chips(page)[4] <= 12


def test_it_shows_the_whole_stake_of_a_bid_that_cannot_fail(made, open_page):
    page = open_page(made[0].as_uri(), offline=True)
    for _ in range(2):
        page.locator("#calls").get_by_role("button", name="Pass").click()
    tap(page, parse_cards("AH KH QH JH TH"))  # of which only one can lose to the joker
    assert shown_chips(page)[:3] == [0, 6, 8]


def test_a_double_tap_a_sixth_card_and_a_reload_change_nothing_and_large_text_fits(made, open_page):
    page = open_page(made[0].as_uri(), offline=True)
    page.locator("#calls").get_by_role("button", name="Pass").dblclick()
    tap(page, parse_cards("AH KH QH JH TH 9C"))
    expect(page.get_by_role("alert")).to_contain_text("Your hand is full")
    for _ in ("as tapped", "after a reload"):
        expect(page.locator("#heard")).to_contain_text("Calls so far: Pass. ")
        expect(page.locator("#held")).to_contain_text("10♥")
        page.reload()
    assert "+expert" not in page.locator("body").inner_text()
    page.evaluate("document.documentElement.style.fontSize = '200%'")  # `open_page` checks the fit


def test_whatever_its_tables_hold_it_shows_possible_chips_in_every_auction(
    open_page, tmp_path, rough_solves, monkeypatch
):
    monkeypatch.setattr("napoleon_sim.analysis.pocket._MOST_FIGURES", 0)  # so that pages are shared
    with setting_up({"players": 3, "pack": 24, "min_bid": 3, "settle": "every-bidder"}) as setup:
        tables, *rest = pocket_of(setup, 1000)
    rules = setup.rules
    for end, chips in enumerate((-99, 99)):
        planted = tables._replace(chips=[np.full_like(page, chips) for page in tables.chips])
        (tmp_path / "nap.html").write_bytes(pocket_page(setup, planted, *rest))
        page = open_page((tmp_path / "nap.html").as_uri())
        tap(page, parse_cards("KS QS 9H TC 9D"))  # which is sure of nothing
        for _, before in tables.pages:
            for at, call in enumerate(before):
                place = rules.legal_calls(before[:at]).index(call)
                page.locator("#calls button").nth(place).dispatch_event("click")
            limits = [possible_chips(rules, 3, (*before, c)) for c in rules.legal_calls(before)]
            assert shown_chips(page) == [own[end] for own in limits]
            for _ in before:
                page.locator("#undo").dispatch_event("click")


CLUB = {
    "pack": 24,
    "joker": True,
    "draw": 1,
    "peep": 1,
    "dealer_sits_out": 3,
    "ladder": [3, "nullo", "4-low", "garnet"],
    "contracts": {
        "nullo": {"tricks": 0, "trumps": False, "draw": 2},
        "4-low": {"tricks": 4, "draw": 0, "lead": "lowest"},
        "garnet": {"tricks": 5, "draw": 5, "win": 10, "lose": 10, "final": True},
    },
}


def test_it_peeps_throws_and_leads_low_at_a_table_with_every_such_rule(
    open_page, tmp_path, rough_solves
):
    with setting_up({"players": 3, "rules": CLUB}) as setup:
        contents = pocket_of(setup, 3000)
    (tmp_path / "nap.html").write_bytes(pocket_page(setup, *contents))
    page, dice, rules = open_page((tmp_path / "nap.html").as_uri()), random.Random(1), setup.rules
    verdict = page.get_by_role("status")
    expect(verdict).to_have_text("Tap your five cards.")

    def press(*buttons):  # all at once, as a click by Playwright is slow
        page.evaluate(
            """(names) => names.forEach((name) => [...document.querySelectorAll("button")]
                .find((own) => [own.dataset.card, own.textContent].includes(name)).click())""",
            [own if isinstance(own, str) else name(own) for own in buttons],
        )

    def thrown():
        return sum(parse_cards(re.search("hrow (.*) and", verdict.inner_text())[1]))

    for _ in range(12):
        cards = dice.sample(list(each(rules.pack.cards)), 10)
        deal = setup.deal_for(0, sum(cards[:5]), (), cards[5:6])
        press("New deal", *cards[:5])
        blind = look_up(contents.tables, deal)
        assert shown_chips(page) == pytest.approx([own for own, _ in blind.values()], abs=0.11)
        assert (verdict.inner_text() == "Peep.") == (np.argmax(shown_chips(page)) == len(blind) - 1)
        low = blind[rules.calls.index("4-low")][1]
        assert low == lowest(sum(cards[:5]) & suit_of(low))
        press("I peeped", cards[5])
        seen = look_up(contents.tables, deal.after(PEEP))
        assert shown_chips(page) == pytest.approx([own for own, _ in seen.values()], abs=0.08)
        for bid in filter(lambda bid: bid.draw, rules.ladder):
            held = sum(cards[: 5 + bid.draw])
            press("New deal", *cards[:5], f"Drew for {titled(bid.name)}", *cards[5 : 5 + bid.draw])
            draw = Draw(
                held, 0, rules.pack.cards ^ held, 2, bid.target, not bid.trumps, bid.leads_lowest
            )
            assert thrown() == discard(draw)
    press("Pass")
    expect(page.locator("#heard")).to_contain_text("You speak last.")


def test_without_script_it_shows_the_short_crib_and_no_dead_buttons(made, open_page):
    page = open_page(made[0].as_uri(), height=640, java_script_enabled=False)
    assert page.locator("button:visible").count() == 0
    expect(page.locator(".card").first).to_contain_text("Example:")
    card = page.locator(".card").first.bounding_box()
    assert card["y"] + card["height"] < 640
    expect(page.locator(".maxims")).to_contain_text("Open with the top of your longest suit")


@pytest.mark.parametrize("lack", ["window.DecompressionStream", "Array.prototype.at"])
def test_a_browser_that_is_too_old_is_told_so_and_gets_the_short_crib(made, open_page, lack):
    page = open_page(made[0].as_uri())
    page.add_init_script(f"delete {lack}")
    page.reload()
    assert "too old" in page.text_content("#verdict")
    assert (page.is_visible(".card"), page.is_visible("#clear")) == (True, False)


@contextmanager
def hosting(folder):
    """A static host on a free port, as a user's would be, with the site in a folder of it."""
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/site/"
        finally:
            server.shutdown()


def test_the_site_can_be_installed_and_works_once_its_server_has_stopped(made, open_page):
    with hosting(made[0].parent) as address:
        page = open_page(address)
        expect(page.locator("#offline")).to_contain_text("Ready to work with no network")
        tools = page.context.new_cdp_session(page)
        faults = tools.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {fault["errorId"] for fault in faults} <= {"in-incognito"}  # as every test's page is
    tools.send("Network.clearBrowserCache")
    # Many a site does this to all the caches of its host, and not only to its own.
    page.evaluate("caches.keys().then((all) => Promise.all(all.map((own) => caches.delete(own))))")
    tools.send("ServiceWorker.enable")
    tools.send("ServiceWorker.stopAllWorkers")
    for ending in ("", "index.html", "?from=home"):
        page.goto(address + ending)
        page.get_by_role("button", name="New deal").click()
        tap(page, parse_cards("JK AS KS QS JS"))
        expect(page.get_by_role("status")).to_contain_text("Bid Nap")
        expect(page.locator("#offline")).to_contain_text("Ready")
    for size in (180, 192, 512):
        assert Image.open(made[0].with_name("site") / f"icon-{size}.png").size == (size, size)


def test_a_site_that_is_published_again_replaces_the_phones_copy(made, open_page, tmp_path):
    site = shutil.copytree(made[0].with_name("site"), tmp_path / "site")
    with hosting(tmp_path) as address, setting_up(TABLE) as setup:
        page = open_page(address)
        expect(page.locator("#offline")).to_contain_text("Ready")
        newer = (site / "index.html").read_bytes().replace(b"<h1>Pocket", b"<h1>Newer")
        for file, data in site_files(setup, newer).items():
            (site / file).write_bytes(data)
        page.evaluate("""async () => {
            const workers = navigator.serviceWorker;
            const changed = new Promise((done) => workers.oncontrollerchange = done);
            await (await workers.ready).update();
            await changed;
        }""")
    page.reload()
    expect(page.locator("h1")).to_contain_text("Newer")


def test_a_site_replaces_only_another_site(made, cli, tmp_path):
    shutil.copy(REPORTS / "standard/index.html", tmp_path)
    code, _, [line] = cli("pocket", "--site", tmp_path)
    assert (code, "isn't a pocket page, so it stays" in line) == (2, True)
    with pytest.raises(nap.NapError, match="isn't a Nap report"):
        nap.report(made[0].with_name("site"))
    site = shutil.copytree(made[0].with_name("site"), tmp_path / "site")
    assert nap.pocket(site=site, deals=1000, **TABLE).out is None
    assert "give --out nap.html, or --site" in cli("pocket")[2][0]
