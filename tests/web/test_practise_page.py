"""The Practise, Drills and Progress pages, used as on a small phone."""

import re
from itertools import combinations

from playwright.sync_api import expect

import napoleon_sim as nap
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.practice.match import PracticeMatch
from napoleon_sim.practice.position import shown_to
from napoleon_sim.rules.cards import each
from napoleon_sim.rules.contracts import PASS
from napoleon_sim.rules.deal import Deal
from napoleon_sim.strategies import as_strategies, load_entrants
from napoleon_sim.web.rule_controls import described
from tests.reference import HAND
from tests.web.pages import boldest, choose, deal, holding_up, is_in_view, press

MATCH_KEY = "localStorage['nap-match']"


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
        re.compile(r"Bidding Nap cost about \d+ chips; .* was better\. \w")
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
    choose(page, rules="foster", pack=24, joker="true", players=2, opponents="never")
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
    expect(page.locator("#drill-round")).to_contain_text(
        re.compile("1 right, 0 wrong|0 right, 1 wrong")
    )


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


def test_new_match_is_heeded_while_the_cards_are_moving(page):
    page.evaluate("localStorage['nap-pace'] = 1")  # which Reduce Motion, on here, mustn't hurry
    page.reload()
    page.get_by_role("link", name="Practise").click()
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.get_by_role("button", name="Deal").click()
    expect(page.locator("#prompt")).to_contain_text("Three cards each")
    page.clock.run_for(1000)
    expect(page.locator("#prompt")).to_contain_text("Three cards each")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="New match").click()
    expect(page.get_by_role("heading", name="Play an evening")).to_be_visible()
    page.clock.run_for(20_000)
    expect(page.locator("#match")).to_be_hidden()


def test_a_short_screen_returns_to_the_trick_and_shows_what_is_on_its_way(open_page, server):
    page = open_page(server.address, 320, 400)
    deal(page, players=4, opponents="never")
    with holding_up(page, "**/hint"):
        page.get_by_role("button", name="Hint").click()
        assert is_in_view(page, "#moves .waiting")
    page.get_by_role("button", name="Why?").click()
    assert not is_in_view(page, "#people")
    with holding_up(page, "**/coach"):
        while boldest(page).inner_text() != "Next deal":
            press(page, boldest(page))
            assert is_in_view(page, "#people") and is_in_view(page, "#hand")
        expect(page.locator("#moves .waiting")).to_have_text("Coach")
    expect(page.locator("#moves")).to_contain_text(re.compile(r"Coach: (\d|no) slip"))


def test_a_forced_bid_is_told_as_forced_and_the_joker_can_be_led(page):
    match = PracticeMatch(load_rules("foster", joker=True), 2, 1, 100, [], first_speaker=1)
    match.deal_from(parse_cards("AH KH 3C JK KS 9S 4C 5C 4H 2D"))
    match.played[-1].deal = match.deal.after(PASS, PASS)
    state = match.state() | {"id": "planted", "notice": ""}
    page.route("**/api/matches**", lambda request: request.fulfill(json=state))
    page.get_by_role("link", name="Practise").click()
    page.get_by_role("button", name="Deal").click()
    expect(page.locator("#prompt")).to_contain_text("All pass, so you must play for 1.")
    page.get_by_role("button", name="joker").click()
    with page.expect_request("**/moves") as sent:
        page.get_by_role("button", name="hearts", exact=True).click()
    assert sent.value.post_data_json["move"] == "JK:H"


def test_a_peep_a_discard_and_the_pool_are_played_and_told(page):
    match = PracticeMatch(load_rules("peep"), 2, 1, 100, [])
    match.deal_from(parse_cards("AS KS QS 2C 3C 4D 9S 2D 5D 7H JS"))
    others = load_entrants(as_strategies(["never+greedy"]), match.rules, 2)

    def answer(route):
        if route.request.url.endswith("/moves"):
            match.move(route.request.post_data_json["move"], others)
        route.fulfill(json=match.state() | {"id": "planted", "notice": ""})

    page.route(re.compile(r"/api/matches(/planted/moves)?$"), answer)
    page.route("**/coach", lambda route: None)
    deal(page)
    expect(page.locator("#at-stake")).to_have_text("Pool: 3 chips")
    press(page, page.get_by_role("button", name="Peep"))
    expect(page.locator("#at-stake")).to_have_text("Pool: 4 chips · Widow: J♠")
    press(page, page.get_by_role("button", name="Nap", exact=True))
    expect(page.locator("#prompt")).to_have_text("You draw J♠. Pick 1 card to throw.")
    throw = page.get_by_role("button", name="Throw")
    for card, is_ready in [("AS", True), ("2D", False), ("AS", True)]:
        page.locator(f"#hand [data-card={card!r}]").click()
        assert throw.is_enabled() == is_ready
    press(page, throw)
    expect(page.locator("#at-stake")).to_contain_text("You threw 2♦")
    for _ in range(5):
        press(page, page.locator("#hand button:enabled").first)
    expect(page.locator("#prompt")).to_contain_text("You win 13 chips. The pool of 4 is won.")


def test_a_drill_shows_its_table_and_earlier_tricks_and_marks_both_cards(page):
    plays = parse_cards("AH 5H 4H KH 8H 2D 3C JC")
    held = parse_cards(HAND)
    shown = shown_to(2, Deal(load_rules(), [None, None, sum(held)], [3, 0, 0], plays), held)
    drill = shown | {"id": 1, "turn": 0, "phase": "playing", "opponents": "“Bold”"}
    drill["table"] = described(load_rules("pub", joker=True))
    marked = {"right": False, "reason": "", "answers": ["9S"], "days": None}
    page.route("**/answer", lambda request: request.fulfill(json=marked))
    page.route("**/api/drills", lambda request: request.fulfill(json=drill))
    page.get_by_role("link", name="Drills").click()
    page.get_by_role("button", name="Defence").click()
    expect(page.locator("#drill-earlier span")).to_have_text(["4♥", "A♥", "5♥", "2♦", "K♥", "8♥"])
    expect(page.locator("#drill-people .trick .face")).to_have_count(2)
    expect(page.locator("#drill-setting")).to_have_text(
        re.compile("3 players, 28 cards, a joker, a lowest bid of 3, Misère.* Opponents: “Bold”")
    )
    page.locator("#drill-hand [data-card=AS]").click()
    expect(page.locator("#drill [data-mark=wrong]")).to_have_attribute("data-card", "AS")
    expect(page.locator("#drill [data-mark=right]")).to_have_attribute("data-card", "9S")


def test_no_tap_in_drills_is_dropped_and_a_deleted_puzzle_is_not_shown(page, server):
    with holding_up(page, "**/api/puzzles"):
        page.get_by_role("link", name="Drills").click()
        page.get_by_role("button", name="Calls").click()
        expect(page.locator("#drill-prompt")).to_contain_text("Your call")
    with holding_up(page, "**/answer"):
        page.get_by_role("button", name="Pass").click()
        expect(page.locator("#drill .waiting")).to_have_text("Pass")
        page.get_by_role("button", name="Stop").click()
        expect(page.locator("#drill")).to_be_hidden()
    page.get_by_role("button", name="Calls").click()
    expect(page.locator("#drill")).to_be_visible()
    page.get_by_role("link", name="Progress").click()
    page.request.delete(f"{server.address}api/history")
    page.get_by_role("link", name="Drills").click()
    expect(page.get_by_role("heading", name="Your own mistakes")).to_be_visible()
    expect(page.locator("#drill")).to_be_hidden()
    assert "404" in page.faults.pop()


def test_the_coach_steps_to_a_slip_marks_it_and_lets_the_deal_be_played_again(page, server):
    deal(page, players=2, rounds=1, opponents="never")
    press(page, page.get_by_role("button", name="Nap", exact=True))
    press(page, boldest(page))
    press(page, page.get_by_role("button", name="Take back"))
    expect(page.locator("#hand button")).to_have_count(5)
    expect(page.locator("#setting")).to_contain_text("count in Progress")
    while boldest(page).inner_text() != "Play again":
        press(page, boldest(page))
    state = page.request.get(f"{server.address}api/matches/{page.evaluate(MATCH_KEY)}").json()
    step = next(at for at, own in enumerate(state["events"]) if "card" in own)
    led = state["events"][step]["card"]
    better = next(card for card in state["dealt"] if card != led)
    slip = {"step": step, "chosen": led, "best": better, "grade": "error", "deals": 1}
    coaching = page.request.get(f"{server.address}api/matches/{state['id']}/coach").json()
    coaching["decisions"] = [slip | {"verdict": "A slip."}]
    page.route("**/coach", lambda request: request.fulfill(json=coaching))
    page.reload()
    page.get_by_role("button", name="Coach: 1 slip").click()
    expect(page.locator("#hand [data-mark=wrong]")).to_have_attribute("data-card", led)
    expect(page.locator("#hand [data-mark=right]")).to_have_attribute("data-card", better)
    page.get_by_role("button", name="Next move").dblclick()
    expect(page.locator("#people .trick .face")).to_have_count(2)
    page.get_by_role("button", name="See it").click()
    press(page, page.get_by_role("button", name="Play from here"))
    expect(page.locator("#hand button:enabled")).to_have_count(5)


def test_a_double_click_deals_once_and_seven_sit_round_the_trick_without_overlap(page):
    match = PracticeMatch(load_rules(), 7, 1, -1, [], first_speaker=1)
    match.deal_from(list(each(match.rules.pack.cards)))
    for move in [1, *[PASS] * 6]:
        match.deal.apply(move)
    while match.deal.to_move != match.seat_of(0):
        match.deal.apply(match.deal.legal[0])
    state, asked = match.state() | {"id": "planted", "notice": ""}, []
    page.route("**/api/matches", lambda route: asked.append(route))
    page.get_by_role("link", name="Practise").click()
    page.get_by_role("button", name="Deal").dblclick()
    expect(page.locator("#practise-status")).to_contain_text("Shuffling")
    [route] = asked
    route.fulfill(json=state)
    expect(page.locator("#prompt")).to_contain_text("Your card")
    expect(page.get_by_role("img", name="4 cards face down")).to_have_count(6)
    expect(page.get_by_role("group", name="Ney")).to_contain_text(re.compile("\u22121 chip(?!s)"))
    boxes = [own.bounding_box() for own in page.locator(".person, .trick .rank").all()]
    assert len(boxes) == 13 and not any(overlap(*pair) for pair in combinations(boxes, 2))
    assert is_in_view(page, "#table")


def overlap(one, other):
    return all(
        one[edge] < other[edge] + other[size] and other[edge] < one[edge] + one[size]
        for edge, size in (("x", "width"), ("y", "height"))
    )
