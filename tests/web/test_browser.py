"""The page, used as on a small phone."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

import napoleon_sim as nap

NAP_WITH_ROUGH_SOLVES = """
from napoleon_sim import cli
from napoleon_sim.analysis import seating

seating._MOST_DEALS = 200_000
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


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    running = Server(tmp_path_factory.mktemp("practice"))
    yield running
    running.kill()


@pytest.fixture
def page(open_page, server):
    return open_page(server.address)


def deal(page, **fields):
    page.get_by_role("link", name="Practise").click()
    for name, value in fields.items():
        field = page.locator("#new-match").get_by_label(name.capitalize()).first
        (field.fill if name in ("rounds", "chips") else field.select_option)(str(value))
    page.get_by_role("button", name="Deal").click()
    page.wait_for_selector("#moves button")


def press(page, button):
    with page.expect_response("**/moves"):
        button.click()
    page.wait_for_selector("#match[data-busy=no]")


def boldest(page):
    return page.locator("#hand button:enabled, #moves button:not(.quiet)").last


def is_in_view(page, selector):
    box = page.locator(selector).bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= page.viewport_size["height"]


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
    deal(page, rounds=2, players=2)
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
    expect(page.locator("#coach")).to_contain_text("Over the whole match")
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
    page.reload()
    page.get_by_role("button", name="Practise as <b>Ann").click()
    expect(page.locator("#reviewed")).to_contain_text("added to Drills")
    page.get_by_label("Or upload").set_input_files(tmp_path / "log.txt")
    page.get_by_role("button", name="Review").click()
    expect(page.get_by_role("table", name="Skill and luck")).to_contain_text("Bob")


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
    expect(page.locator("#answer")).to_contain_text("against counter, bold")


def test_the_chart_of_tricks_agrees_with_the_chance_of_making_the_bid():
    advice = nap.advise("4S 3S AD 2D 8C", bids="1")
    makes = advice.options.set_index("call").makes[advice.best]
    assert advice.tricks.chance[int(advice.best) :].sum() == pytest.approx(makes)


def test_six_players_fit_one_view_with_a_hint_and_play_on_in_debt(open_page, server):
    page = open_page(server.address, 390, 720)
    deal(page, players=6, rounds=20, chips=1, opponents="never")
    page.get_by_role("button", name="Hint").click()
    expect(page.locator("#prompt")).to_contain_text("Hint: ")
    assert is_in_view(page, "#table")
    while "in debt" not in page.locator("#prompt").inner_text():
        press(page, boldest(page))
        assert is_in_view(page, "#table")
    expect(page.locator("#coach")).to_contain_text(
        re.compile(r"Bidding Nap cost about \d+ chips; .* because")
    )


def test_a_match_survives_a_kill_in_mid_trick_a_double_click_and_a_second_tab(page, server):
    deal(page, players=3, opponents="always-2")
    press(page, page.get_by_role("button", name="Pass"))
    other = page.context.new_page()
    other.goto(f"{server.address}#practise")
    expect(other.locator("#hand button:enabled").first).to_be_visible()
    page.locator("#hand button:enabled").first.dblclick()
    expect(page.locator("#hand button")).to_have_count(4)
    press(other, other.locator("#hand button:enabled").first)  # stale, so it only catches up
    assert other.locator("#hand").inner_text() == page.locator("#hand").inner_text()

    server.kill()
    page.locator("#hand button:enabled").first.click()
    expect(page.locator("#practise-error")).to_contain_text("isn't answering")
    server.start()
    press(page, page.get_by_role("button", name="Try again"))
    expect(page.locator("#hand button")).to_have_count(3)
    assert "ERR_CONNECTION" in page.faults.pop()


def test_other_rules_are_solved_with_progress_and_spell_misere_one_way(page, server):
    page.get_by_role("link", name="Practise").click()
    for name, value in (("Rules", "foster"), ("Pack", "24"), ("Joker", "true"), ("Players", "2")):
        page.locator("#new-match").get_by_label(name).select_option(value)
    page.locator("#new-match").get_by_label("Opponents").select_option("never")
    page.get_by_role("button", name="Deal").click()
    expect(page.locator("#practise-status")).to_contain_text("Solving these rules")
    page.get_by_role("button", name="Hint").click()
    expect(page.get_by_role("table", name="Every call")).to_contain_text("Misère")
    assert not re.search("misere|misère|Misere", page.locator("#match").inner_text())
    widest = "hand=JK+AS+TS+TH+9D&players=2&rules=foster&pack=24&joker=true&score=99,101"
    page.goto(f"{server.address}?{widest}&rounds_left=1")
    expect(page.get_by_role("table", name="Every call")).to_contain_text("Joker")


def test_drills_work_by_keyboard_and_survive_a_reload(page):
    page.get_by_role("link", name="Drills").click()
    page.get_by_role("button", name="Opening leads").click()
    expect(page.locator("#drill-hand button:focus")).to_be_visible()
    hand = page.locator("#drill-hand").inner_text()
    page.reload()
    expect(page.locator("#drill-hand button:focus")).to_be_visible()
    assert page.locator("#drill-hand").inner_text() == hand
    page.keyboard.press("Enter")
    expect(page.locator("#drill-prompt")).to_contain_text("cost about")
    page.keyboard.press("Enter")
    expect(page.locator("#drill-prompt")).to_contain_text("Your lead")
    expect(page.locator("#drill-round")).to_contain_text("of 1")


def test_progress_shows_a_figure_and_the_history_can_be_deleted(page):
    deal(page, players=2, rounds=10, opponents="never")
    while boldest(page).inner_text() != "Play again":
        press(page, boldest(page))
    page.get_by_role("link", name="Progress").click()
    expect(page.get_by_role("heading", name="You give away")).to_be_visible()
    expect(page.get_by_role("img", name="Chips given away")).to_be_visible()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete them").click()
    expect(page.locator("#figures")).to_contain_text("your figure appears here")
    page.go_back()
    expect(page.get_by_role("heading", name="Play an evening")).to_be_visible()
