"""A newcomer's way through the page: Learn, a guided deal, and a habit's cure."""

import re

import pytest

from tests.web.pages import press

expect = pytest.importorskip("playwright.sync_api").expect

NAME_OF_A_STRATEGY = re.compile(r"solved|expert|greedy|[a-z]\+[a-z]")


def names_no_strategy(page):
    return not NAME_OF_A_STRATEGY.search(page.locator("body").text_content())


def test_a_newcomer_reads_their_tables_lessons_and_is_guided_through_a_deal(page):
    topic = page.locator("#topic")
    page.get_by_role("link", name="Learn", exact=True).click()
    expect(topic).to_contain_text("Each of the 4 players")
    page.locator("select[name=players]").select_option("3")
    for said in ("Each of the 3 players", "Having no card of a suit", "Points needed"):
        expect(topic).to_contain_text(said)
        assert names_no_strategy(page)
        page.locator("#next-topic").click()
    expect(topic.locator("li").first).to_contain_text("Open with the top of your longest suit")

    page.get_by_role("button", name="Try a guided deal").click()
    expect(page.locator(".by-rule")).to_contain_text("so the crib")
    expect(page.locator("#lesson")).to_contain_text("A bid promises")
    while not page.get_by_role("button", name="Guide me again").count():
        assert names_no_strategy(page)
        passing = page.locator("#moves [data-move=pass]")
        way_on = page.locator("#hand [data-mark=right], #moves .primary")
        press(page, passing if passing.count() else way_on.first)
        page.wait_for_selector("#moves .primary, .by-rule:not(:has-text('Looking up'))")
        if page.locator("#hand.choosing").count():
            expect(page.locator("#lesson")).to_contain_text(re.compile("You defend|played out"))
            expect(page.locator(".by-rule")).to_contain_text(re.compile("axim|only card|any card"))
    press(page, page.get_by_role("button", name="Next deal"))
    expect(page.locator("#lesson")).to_be_empty()


def test_a_habit_has_a_cure_and_a_drill(page):
    cure = {"drill": "overbid", "cure": "Count first."}
    cost = {"cost": 1, "low": 0.5, "high": 1.5}
    progress = cost | {
        "deals": 3,
        "parts": [cost | {"part": "calls", "deals": 3}],
        "yardsticks": [cost | {"strategy": "counter+greedy"}],
        "course": [],
        "habits": ["You overbid."],
        "cures": [cure],
        "notice": "",
    }
    page.route("**/api/progress", lambda asked: asked.fulfill(json=progress))
    page.get_by_role("link", name="Progress").click()
    expect(page.locator(".habits")).to_contain_text("Count first.")
    with page.expect_request("**/api/drills") as asked:
        page.get_by_role("button", name="Drill this").click()
    assert asked.value.post_data_json["kind"] == "overbid"
    expect(page.locator("#drill-lesson")).to_have_text("Count first.")
    expect(page.locator("#drill-moves [data-move=pass]")).to_be_visible()
    assert names_no_strategy(page)
