"""The pocket page, from a file and with the network off."""

import random
import re

import numpy as np
import pytest
from playwright.sync_api import expect

import napoleon_sim as nap
from analyses.study import REPORTS
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.rules.cards import each, names, position, pretty
from napoleon_sim.rules.pack import Pack

TABLE = {"players": 3, "pack": 24, "joker": True, "min_bid": 3}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    out = tmp_path_factory.mktemp("pocket") / "nap.html"
    return out, nap.pocket(out, deals=200_000, **TABLE)


def tap(page, cards):
    for card in cards:
        page.locator(f"#pack button[value='{position(card)}']").click()


def test_it_is_small_and_close_to_advise(made):
    assert made[0].stat().st_size == made[1].size < 3_000_000
    assert made[1].cost < 0.15  # a hard table, and a sixth of the usual deals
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
        shown = [
            float(text.replace("\u2212", "-"))
            for text in page.locator("#chips b").all_inner_texts()
        ]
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
