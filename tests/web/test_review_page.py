"""The Review page, used as on a small phone."""

import json
import re

import pytest
from playwright.sync_api import expect

import napoleon_sim as nap
from tests.reference import HAND
from tests.web.pages import choose, is_in_view

RASH = f"<b>Ann: {HAND} / ? | nap | AS QS KS 3C 9S 7C 4H 8H"


@pytest.fixture
def log(page):
    page.get_by_role("link", name="Review").click()
    return typing_box(page)


def typing_box(page):
    page.get_by_text("Type or upload", exact=True).click()
    return page.get_by_label("A deal a line")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def tap(page, cards, pile=None):
    if pile:
        page.locator(f"#open-{pile}").click()
    for card in cards.split():
        page.locator("#entry-gap" if card == "?" else f"#entry-pack [data-card={card!r}]").click()


def pick(page, **choices):
    for name, value in choices.items():
        page.locator(f"#entry-{name.replace('_', '-')}").select_option(str(value))


def review(page):
    press(page, "Review")


def test_a_typed_log_is_told_as_in_the_terminal_and_gives_its_puzzles_once(page, server, log):
    page.request.delete(f"{server.address}api/history")
    log.fill(RASH)
    review(page)
    told = nap.review(RASH.encode())
    for sentence in (
        *told.summary,
        *told.understood,
        *told.mistakes.iloc[0][["title", "hand", "verdict"]],
    ):
        expect(page.locator("#reviewed")).to_contain_text(sentence)
    page.reload()
    for said in ("added to Drills", "Nothing new"):
        page.get_by_role("button", name="Practise as <b>Ann").click()
        expect(page.locator("#reviewed")).to_contain_text(said)


def test_an_unnamed_hand_gives_puzzles_from_every_seat_that_it_sat_in(page, server, log):
    page.request.delete(f"{server.address}api/history")
    log.fill(f"{HAND} / ? | nap pass |\n? / 7C 5D 4H 3S 2C | pass nap |")
    review(page)
    page.get_by_role("button", name="Practise your mistakes").click()
    expect(page.locator("#reviewed")).to_contain_text("2 puzzles added")


def test_an_uploaded_log_is_reviewed_and_outlasts_a_reload(page, log, tmp_path):
    (tmp_path / "log.txt").write_text(RASH.replace("<b>Ann", "Zoë"), encoding="utf-16")
    page.get_by_label("Or upload").set_input_files(tmp_path / "log.txt")
    expect(page.get_by_role("table", name="Skill and luck")).to_contain_text("Zoë")
    page.reload()
    expect(log).to_have_value(re.compile("^Zoë: "))


def test_a_bad_line_is_marked_at_once_and_hides_no_other_error(page, log):
    lines = [RASH, *["# a note that is long enough to wrap on a phone"] * 20, "AS KS | 9 |"]
    log.fill("\n".join(lines))
    expect(page.locator("#marks mark")).to_have_text(lines[-1])
    assert log.evaluate("box => box.scrollHeight <= box.clientHeight + 1")
    page.get_by_label("One person only").fill("Zed")
    review(page)
    expect(page.locator("#review-error")).to_contain_text("Zed")
    expect(page.locator("#deals .error")).to_contain_text(f"Line {len(lines)}: ")
    assert is_in_view(page, "#bad-lines") and "400" in page.faults.pop()
    press(page, f"Edit: Line {len(lines)}")
    assert is_in_view(page, "#marks mark")
    page.keyboard.type("# ")
    expect(page.locator("#bad-lines")).to_be_hidden()


def test_a_deal_is_tapped_in_understood_and_edited_and_no_stale_account_stays(page, log):
    account = page.locator("#reviewed")
    press(page, "Add a deal")
    press(page, "Add it")
    expect(page.locator("#entry-status")).to_have_text("Tap your five cards.")
    tap(page, "2D AS KS 9S 4H")
    pick(page, seat=1, call_2=3)
    page.reload()
    page.get_by_label("Made it").check()
    tap(page, "AS KS", "plays")
    expect(page.locator("#entry-status")).to_have_text("You bid 3 and made it: you +9.")
    press(page, "Add it")
    expect(log).to_have_value("? / Me: AS KS 9S 4H 2D / ? / ? | pass 3 pass pass | AS KS made")
    review(page)
    expect(account).to_contain_text("You finished 9 chips up")
    press(page, "Edit: Deal 1")
    page.get_by_label("Went down").check()
    press(page, "Keep it")
    expect(page.locator("#deals li")).to_contain_text(["Deal 1: You bid 3 and went down: you -9."])
    expect(account).to_be_empty()
    review(page)
    expect(account).to_contain_text("You finished 9 chips down")
    choose(page, min_bid=4)
    expect(account).to_be_empty()
    expect(page.locator("#bad-lines")).to_contain_text("1 line can")


def test_a_peep_a_discard_and_the_pool_are_tapped_in_and_open_again_by_their_rules(page, log):
    choose(page, rules="peep")
    press(page, "Add a deal")
    tap(page, "AS KS QS 9S 2D")
    pick(page, players=3, call_1=5)
    page.get_by_label("You peeped").check()
    expect(page.locator("#entry-status")).to_contain_text("plays for the pool")
    page.get_by_label("Chips in the pool, before").fill("6")
    tap(page, "JS", "widow")
    tap(page, "2D", "thrown")
    tap(page, "AS ? 3S", "plays")
    page.get_by_label("Made it").check()
    press(page, "Add it")
    line = (
        "Me: AS KS QS 9S 2D / ? / ? | peep 5 pass pass, pool 6, widow JS, threw 2D | AS ? 3S made"
    )
    expect(log).to_have_value(line)
    page.get_by_text("Your evenings").click()
    press(page, "Start a new evening")
    choose(page, rules="standard")
    press(page, "Open")
    expect(page.locator("#deals")).to_contain_text("You bid Nap and made it: you +26.")
    press(page, "Edit: Deal 1")
    expect(page.locator("#pile-plays .played")).to_contain_text(["You", "?", "Seat 3"])
    page.evaluate("document.documentElement.style.fontSize = '200%'")


def test_the_last_releases_draft_opens_and_no_tab_overwrites_another(page, server):
    newer = json.dumps({"version": 2, "changed": 9e12, "text": "from a later release"})
    stored = {"nap-review-draft": json.dumps({"text": RASH, "name": "<b>Ann", "causes": []})}
    page.evaluate("own => Object.assign(localStorage, own)", stored | {"nap-evening-x": newer})
    page.goto(f"{server.address}?#review")
    log = typing_box(page)
    expect(log).to_have_value(RASH)
    expect(page.get_by_label("One person only")).to_have_value("<b>Ann")
    other = page.context.new_page()
    other.goto(f"{server.address}#review")
    typing_box(other).fill(f"{RASH}\n# second tab")
    expect(log).to_have_value(f"{RASH}\n# second tab")
    # A tab that was asleep hears of no change, and nor does one that makes it.
    page.evaluate("""() => {
        const key = sessionStorage["nap-open-evening"];
        localStorage[key] = localStorage[key].replace("second tab", "unheard");
    }""")
    log.fill("# first tab")
    expect(page.locator("#evening-warning")).to_contain_text("separate")
    kept = page.evaluate("Object.values(localStorage)")
    assert newer in kept and all(any(own in each for each in kept) for own in ("unheard", "first"))
