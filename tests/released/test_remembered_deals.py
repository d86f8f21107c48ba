"""Deals with cards left out, in each form that a release read, and what it made of them."""

import json
from pathlib import Path

import pytest

import napoleon_sim as nap

PINNED = sorted(Path(__file__).parent.glob("*/remembered.json"))
QUICKLY = {"deals": 10, "opponents": "random+greedy", "play": "greedy"}


@pytest.mark.slow
@pytest.mark.parametrize("pinned", PINNED, ids=lambda path: path.parent.name)
def test_each_known_hand_is_reviewed_with_the_same_name_and_chips(pinned, tmp_path):
    for then in json.loads(pinned.read_text()):
        if not any(then["hands"]):  # there is nobody to review
            continue
        (tmp_path / "deal.txt").write_text(then["line"], "utf-8")
        review = nap.review(tmp_path / "deal.txt", rules=then["rules"], **QUICKLY).to_dict()
        seats = {row["seat"] - 1: row for row in review["seats"]}
        assert seats.keys() >= {at for at, hand in enumerate(then["hands"]) if hand}, then["line"]
        for at, row in seats.items():
            chips = then["chips"][at] if then["chips"] else None
            assert (row["name"], row["chips"]) == (then["names"][at], chips), then["line"]
