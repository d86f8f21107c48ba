"""The Advise page, used as on a small phone."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

import napoleon_sim as nap
from tests.reference import HAND
from tests.web.pages import choose, holding_up, is_in_view, tap


def test_tapping_five_cards_gives_advice_that_can_be_bookmarked(page):
    page.locator("#call-1").select_option("2")
    for card in ("ace of spades", "king of spades", "9 of spades", "4 of hearts", "2 of diamonds"):
        page.get_by_role("button", name=card).click()
    best = nap.advise("AS KS 9S 4H 2D", bids="2").options.chips.max()
    for _ in ("as asked", "after a reload"):
        expect(page.get_by_role("heading", name="Bid 3 and lead A♠.")).to_be_visible()
        expect(page.locator("tr.best")).to_contain_text(f"{best:+.2f} ±")
        expect(page.locator("#call-1")).to_have_value("2")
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


def test_typing_another_hand_changes_the_advice_and_back_returns_to_the_first(page):
    for hand, verdict in (("AS KS 9S 4H 2D", "Bid 3"), ("♥AKQJ10", "Bid Nap")):
        page.get_by_label("Tap them below").fill(hand)
        expect(page.locator("#answer")).to_be_empty()
        page.keyboard.press("Tab")
        expect(page.get_by_role("heading", name=verdict)).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name="Bid 3")).to_be_visible()


def test_the_score_and_opponents_who_differ_reach_the_advice(open_page, server):
    question = "?hand=AS+KS+9S+4H+2D&players=3&opponents=counter&opponents=sure&score=80,110,110"
    page = open_page(server.address)
    page.goto(f"{server.address}{question}&rounds_left=0")
    expect(page.locator("#answer")).to_contain_text("The score changes the advice")
    page.get_by_label("In seat 3").select_option("bold")
    expect(page.locator("#answer")).to_contain_text("against “Rule of thumb”, “Bold”")


def test_the_chart_of_tricks_agrees_with_the_chance_of_making_the_bid():
    advice = nap.advise("4S 3S AD 2D 8C", bids="1")
    makes = advice.options.set_index("call").makes[advice.best]
    assert advice.tricks.chance[int(advice.best) :].sum() == pytest.approx(makes)


def test_progress_errors_and_the_answer_show_where_the_finger_is(open_page, server):
    page = open_page(server.address, 320, 480)
    solving = {"label": "Solving these rules", "done": 1, "total": 4}
    page.route("**/api/solving?*", lambda request: request.fulfill(json=solving))
    with holding_up(page, "**/api/advice?*") as held:
        tap(page, HAND)
        expect(page.locator("#advise-status")).to_have_text("Solving these rules: 25%")
        assert is_in_view(page, "#advise-status")
        page.locator("#call-1").select_option("3")  # which mustn't call the solve off
        assert len(held) == 1
    expect(page.locator("#advise-status")).to_have_text("Pass.")
    assert is_in_view(page, "#advise-status")
    page.get_by_label("Tap them below").fill("JK KS 9S 4H 2D")
    page.keyboard.press("Enter")
    expect(page.locator("#advise-error")).to_contain_text("turn on “Joker”")
    assert is_in_view(page, "#advise-error") and "400" in page.faults.pop()


def test_each_score_has_its_owner_and_clear_forgets_the_calls(page):
    choose(page, players=3)
    page.get_by_text("Play to the score").click()
    for label, chips in (("Your chips", 80), ("on your left", 105), ("on your right", 115)):
        page.get_by_label(label).fill(str(chips))
    page.locator("#call-1").select_option("pass")
    with page.expect_request("**/api/advice?*") as asked:
        tap(page, HAND)
    assert "score=115%3B80%3B105" in asked.value.url
    expect(page.get_by_label("Chips of seat 1, on your right")).to_have_value("115")
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("#calls select")).to_have_count(1)
    expect(page.locator("#call-1")).to_have_value("")


def test_other_rules_keep_your_changes_say_so_and_follow_you_to_other_pages(page):
    choose(page, players=6, pack=32, joker="true", rules="foster")
    expect(page.locator("#your-changes")).to_contain_text("32 cards, a joker")
    expect(page.locator("#about-rules")).to_contain_text("Misère")
    page.get_by_role("button", name="Undo them").click()
    expect(page.locator("#your-changes")).to_be_hidden()
    choose(page, opponents="counter", rules="pub")
    expect(page.locator("#too-many")).to_contain_text("only 5 players")
    expect(page.locator("[name=players]")).to_have_value("5")
    expect(page.locator("#call-1 option")).to_have_text(
        ["That's me", "Pass", "3", "Misère", "4", "Nap"]
    )
    expect(page.locator("#about-opponents")).to_contain_text("length of its best suit")
    choose(page, min_bid=2, misere="no")
    expect(page.locator("#call-1 option")).to_have_text(["That's me", "Pass", "2", "3", "4", "Nap"])
    page.get_by_text("Stakes and other rules").click()
    page.get_by_label("Nap wins").fill("6")
    page.keyboard.press("Tab")
    for _ in ("here", "after a reload, on another page"):
        expect(page.locator("#your-changes")).to_contain_text("bid of 2, no Misère, Nap at 6/5")
        page.goto(page.url.partition("?")[0].partition("#")[0] + "#practise")
    expect(page.locator("#new-match #your-changes")).to_be_visible()


def test_a_pocket_page_for_another_table_is_not_offered(page):
    saved = {"body": "<p>", "headers": {"Content-Disposition": "attachment"}}
    page.route("**/api/pocket?*", lambda request: request.fulfill(**saved))
    page.get_by_role("button", name="Make a pocket page").click()
    expect(page.get_by_role("link", name="Download the pocket page")).to_be_visible()
    choose(page, players=3)
    expect(page.locator("#pocket-status")).to_contain_text("The table has changed")


def test_cards_tapped_as_they_fall_give_the_terminals_card_and_reason(page):
    status = page.locator("#advise-status")
    choose(page, players=3)
    page.locator("#call-1").select_option("3")
    page.locator("#call-2").select_option("pass")
    tap(page, HAND)
    page.get_by_role("button", name="Follow the play").click()
    expect(status).to_contain_text("Seat 1 is next")
    tap(page, "9S")
    expect(page.locator("#advise-error")).to_contain_text("out of turn")
    assert "400" in page.faults.pop()
    page.get_by_role("button", name="Undo 9♠").click()
    played = "AH 5H 4H KH 8H"
    with holding_up(page, "**/api/position?*"):  # no tap waits for the one before
        tap(page, played)
    advice = nap.advise(HAND, bids="3,pass,pass", seat=3, played=played)
    for _ in ("as tapped", "after a reload"):
        expect(status).to_have_text(
            f"{advice.account().headline} {advice.reasons[0].split('. ')[0].rstrip('.')}."
        )
        expect(page.get_by_role("table", name="Tricks so far").locator("span")).to_have_count(5)
        assert is_in_view(page, "#advise-status")
        page.reload()


def test_cards_left_blank_give_the_call_and_the_odds_of_that_kind_of_hand(page):
    kind, status = "AS KS AH ? ?", page.locator("#advise-status")
    tap(page, "AS KS AH")
    page.get_by_role("button", name="Leave blank").click()
    expect(status).to_have_text(nap.advise(kind).account().headline)
    page.get_by_role("button", name="See the odds").click()
    page.get_by_text("Any hand of a kind").click()
    page.get_by_label("Only hands where").fill("trumps>=3")
    page.keyboard.press("Enter")
    odds = nap.odds(kind, where="trumps>=3")
    for _ in ("as asked", "after a reload"):
        expect(status).to_have_text(odds.account().headline)
        expect(page.locator("#answer")).to_contain_text(odds.reasons[0])
        expect(page.locator("figure.odds + p")).to_contain_text("Every deal counts")
        widths = page.locator(".reach").evaluate_all("bars => bars.map(bar => bar.offsetWidth)")
        shares = odds.tricks.at_least[1:] / odds.tricks.at_least[1]
        assert [width / widths[0] for width in widths] == pytest.approx(list(shares), abs=0.02)
        page.reload()


def test_a_large_pool_turns_a_bid_into_nap(page):
    tap(page, HAND)
    expect(page.locator("#advise-status")).to_contain_text("Bid ")
    page.get_by_text("Play for a pool").click()
    for pool in (0, 9000):
        page.get_by_label("Chips in the pool, which").fill(str(pool))
        page.keyboard.press("Tab")
        advice = nap.advise(HAND, pool=pool)
        expect(page.locator("#answer")).to_contain_text(advice.reasons[-1])
        assert (advice.best == "5") == bool(pool)


def test_an_answer_that_arrives_leaves_the_list_that_is_open_alone(page):
    with holding_up(page, "**/api/advice?*"):
        tap(page, HAND)
        options = [page.query_selector(f"{box} option") for box in ("#call-1", "[name=opponents]")]
    expect(page.locator("#advise-status")).to_contain_text("Bid 3")
    assert all(option.evaluate("option => option.isConnected") for option in options)


def test_a_stake_that_cannot_be_is_refused_at_its_box_and_blank_rounds_show_as_none(page):
    page.get_by_text("Stakes and other rules").click()
    box = page.get_by_label("3 wins")
    box.fill("-2")
    box.blur()
    assert "greater than or equal to 0" in box.evaluate("box => box.validationMessage")
    page.get_by_text("Play to the score").click()
    rounds = page.get_by_label("Rounds after this one")
    rounds.fill("")
    rounds.blur()
    expect(rounds).to_have_value("0")
    expect(page.locator("#table-error")).to_be_empty()


def test_the_widow_is_seen_drawn_and_thrown_at_a_table_whose_dealer_sits_out(page, server):
    table = "rules=peep&players=3&dealer_sits_out=3&opponents=counter"
    page.goto(f"{server.address}?{table}&hand=AS+KS+QS+9S+2D")
    status = page.locator("#advise-status")
    page.locator("#peeped").select_option("JS")
    expect(status).to_contain_text("Bid Nap")
    page.get_by_role("button", name="Follow the play").click()
    expect(page.locator("#calls select")).to_have_count(3)  # your seat, and two calls
    expect(status).to_contain_text("Throw 2♦")
    tap(page, "2D AS")
    expect(status).to_contain_text("Seat 2 is next")
    page.reload()
    for card in ("A♠", "2♦"):
        page.get_by_role("button", name=f"Undo {card}").click()
    expect(page.locator("#what-to-tap")).to_have_text("Tap what you throw: 1 to go")


def asked_after(page, action):
    with page.expect_request("**/api/advice?*") as asked:
        action()
    return parse_qs(urlsplit(asked.value.url).query)


def test_a_hand_is_picked_one_way_however_it_is_written_and_whatever_the_pack(page):
    assert is_in_view(page, "select[name=players]")
    page.route("**/api/advice?*", lambda request: None)
    page.get_by_label("Tap them below").fill("A♠ K♠")
    page.keyboard.press("Enter")
    expect(page.locator("#advise-status")).to_have_text("Pick 3 more.")
    tap(page, "9S 4H 2D 3C")
    expect(page.locator("#hand-full")).to_be_visible()
    expect(page.get_by_label("Tap them below")).to_have_value(HAND)
    choose(page, pack=32)
    tap(page, "2D 4H")
    expect(page.locator("#advise-status")).to_have_text("Pick 2 more.")


def test_a_new_hand_leaves_the_last_deal_behind_and_says_that_the_score_is_old(page, server):
    page.route("**/api/advice?*", lambda request: None)
    page.goto(f"{server.address}?players=2&hand={HAND}&bids=3,pass&seat=1&played=AS+3S&score=9,7")
    expect(page.locator("#tricks span")).to_have_count(2)
    page.get_by_label("Tap them below").fill("AH KH QH 4C 2C")
    assert "played" not in asked_after(page, lambda: page.keyboard.press("Enter"))
    expect(page.locator("#tricks span")).to_have_count(0)
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("button", name="Update them").click()
    expect(page.get_by_label("Your chips")).to_be_focused()


def test_an_opponent_stays_the_same_person_when_your_seat_changes(page, server):
    page.route("**/api/advice?*", lambda request: None)
    address = f"{server.address}?players=3&opponents=bold&opponents=never&hand={HAND}"
    assert asked_after(page, lambda: page.goto(address))["opponents"] == ["bold", "never"]
    moved = asked_after(page, lambda: page.locator("#call-1").select_option("pass"))
    assert moved["opponents"] == ["never", "bold"]  # who is still on your left, in seat 3
    assert asked_after(page, page.reload)["opponents"] == ["never", "bold"]


def test_a_bookmark_leaves_your_table_alone_and_its_odds_name_its_rules_and_misere(page, server):
    choose(page, players=3)
    page.goto(f"{server.address}?rules=pub&hand=8S+9H+QH+8D+JC&ask=odds")
    expect(page.locator("#answer .setting")).to_contain_text(
        "4 players, 28 cards, a lowest bid of 3"
    )
    made = nap.odds("8S 9H QH 8D JC", rules="pub", bid="misere").tricks.exactly[0]
    expect(page.get_by_role("row", name="Misère")).to_contain_text(f"{made:.0%}")
    assert not re.search(r"\w\+\w|expert", page.locator("#answer").text_content())
    expect(page.get_by_role("button", name="Go back to your own")).to_be_visible()
    page.goto(server.address)
    expect(page.locator("select[name=players]")).to_have_value("3")
