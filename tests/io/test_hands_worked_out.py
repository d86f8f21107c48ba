"""The reader works out as much as it did, hands included, from the deals that a release read."""

import json
from pathlib import Path

import pytest

from napoleon_sim.io.deal_log import read_log
from napoleon_sim.io.rule_file import from_document

PINNED = sorted(Path(__file__).parents[1].glob("released/*/remembered.json"))


@pytest.mark.parametrize("pinned", PINNED, ids=lambda path: path.parent.name)
def test_each_has_the_same_chips_hands_and_names(pinned):
    for then in json.loads(pinned.read_text()):
        [(_, deal)] = read_log(then["line"].encode(), from_document(then["rules"], ""), [])
        now = {"chips": deal.chips, "hands": deal.known.hands, "names": list(deal.names)}
        assert then | now == then
