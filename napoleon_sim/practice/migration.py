"""Reading what an earlier version of the practice file holds.

A row is brought up to date as it is read, so a file that is read-only or damaged opens too.
"""

from typing import Any

from napoleon_sim.rules.cards import HAND_SIZE, each
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.rules.gathering import places_of


def round_up_to_date(stored: dict[str, Any], rules: Rules) -> dict[str, Any]:
    """Give a round its pack and its moves. Version 1 kept the hands, the calls and the plays."""
    if "pack" in stored:
        return stored
    hands = stored["dealt"]
    by_place = {
        place: card
        for seat, hand in enumerate(hands)
        for place, card in zip(places_of(seat, len(hands)), hand, strict=True)
    }
    top = [by_place[place] for place in range(HAND_SIZE * len(hands))]
    pack = [*top, *(card for card in each(rules.pack.cards) if card not in top)]
    return {"pack": pack, "moves": stored["calls"] + stored["plays"], "hinted": stored["hinted"]}
