"""The cribs on a phone, and on small paper."""

import pytest

import napoleon_sim as nap
from analyses.study import REPORTS

PAPER = {"A5": (148, 210), "A6": (105, 148)}
MARGIN = 8
"""In millimetres, as the report's style sets it."""

STRAYS = """() => [...document.querySelectorAll(".crib, .crib *")].filter((part) =>
    part.getBoundingClientRect().right > innerWidth + 0.5
    || part.scrollWidth > part.clientWidth + 1 && part.clientWidth
).map((part) => part.textContent.trim().slice(0, 60))"""


def pixels(millimetres):
    return int((millimetres - 2 * MARGIN) / 25.4 * 96)


def check_nothing_is_clipped(report, open_page):
    page = open_page((report / "index.html").as_uri(), 320)
    assert page.locator(".crib table").count() >= 8
    assert page.evaluate(STRAYS) == []
    page.emulate_media(media="print")
    for width, height in PAPER.values():
        page.set_viewport_size({"width": pixels(width), "height": pixels(height)})
        assert page.evaluate(STRAYS) == []
        for whole in page.locator(".card, .crib table").all():
            assert whole.bounding_box()["height"] <= pixels(height)


@pytest.mark.parametrize("rules", ["standard", "pub"])
def test_no_shipped_crib_is_clipped(rules, open_page):
    check_nothing_is_clipped(REPORTS / rules, open_page)


def test_nor_is_one_with_every_bid_and_a_joker(open_page, tmp_path, rough_solves):
    nap.report(tmp_path, rules="foster", joker=True, pack=28, quick=True)
    check_nothing_is_clipped(tmp_path, open_page)
