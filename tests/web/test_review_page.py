"""The Review page, used as on a small phone."""

import re

import pytest
from playwright.sync_api import expect

import napoleon_sim as nap
from tests.reference import HAND
from tests.web.pages import is_in_view

RASH = f"<b>Ann: {HAND} / ? | nap | AS QS KS 3C 9S 7C 4H 8H"


@pytest.fixture
def log(page):
    page.get_by_role("link", name="Review").click()
    return page.get_by_label("A deal a line")


def review(page):
    page.get_by_role("button", name="Review", exact=True).click()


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


@pytest.mark.parametrize("good", [[], [RASH]], ids=["alone", "beside a good one"])
def test_a_bad_line_is_marked_in_place_until_it_is_mended(page, log, good):
    lines = [*good, *["# a note that is long enough to wrap on a phone"] * 20, "AS KS | 9 |"]
    log.fill("\n".join(lines))
    page.reload()
    review(page)
    expect(page.locator("#marks mark")).to_have_text(lines[-1])
    expect(page.locator("#bad-lines")).to_contain_text(f"Line {len(lines)}: ")
    assert is_in_view(page, "#marks mark") and is_in_view(page, "#bad-lines")
    assert log.evaluate("box => box.scrollHeight <= box.clientHeight + 1")
    page.get_by_role("button", name=f"Line {len(lines)}").click()
    page.keyboard.type("# ")
    expect(page.locator("#marks mark")).to_have_count(0)
    assert good or "400" in page.faults.pop()
