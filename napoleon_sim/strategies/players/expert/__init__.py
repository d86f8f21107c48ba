"""The default player: a small network, trained by self-play, scores each card that it may play.

`expert` says what it does, for one view. `expert_in_lanes` does the same three times as fast, by
working out the features of many deals at once. analyses/train_expert.py makes the weights.
"""

from functools import cache
from pathlib import Path

import numpy as np

from napoleon_sim.kernel.core.lanes import LANES, Array, Lanes
from napoleon_sim.kernel.core.network import aligned, packed, packed_score, score
from napoleon_sim.kernel.core.views import moment_of, view_of
from napoleon_sim.rules.cards import HAND_SIZE, Cards, count, each, either, lowest, nth
from napoleon_sim.rules.game import View
from napoleon_sim.strategies.players.baselines import greedy
from napoleon_sim.strategies.players.expert.features import (
    Others,
    card_features,
    distinct_cards,
    is_at_stake,
    situation_of,
    survey,
    table_features,
)

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")


@cache
def shipped_weights() -> Array:
    with np.load(WEIGHTS_FILE) as stored:
        return aligned(stored["weights"])


def expert(view: View) -> Cards:
    """A small network trained by self-play: strong at every contract, and fast."""
    others = survey(view)
    if card := clincher(view):
        return card
    if not is_at_stake(view, others):
        return greedy(view)

    def worth(card: Cards) -> tuple[int, int]:
        features = table_features(view, others) + card_features(view, others, card)
        return score(shipped_weights(), situation_of(view), features), -card

    return max(each(distinct_cards(view)), key=worth)


def clincher(view: View) -> Cards:
    """The cheapest card that, played last to a trick, makes or defeats the only bid at stake.

    A network gets this right nearly always. A rule gets it right always.
    """
    needed, is_declarer = view.target - view.declarer_tricks, view.seat == view.declarer
    defeats = (view.winner == view.declarer) & (needed == HAND_SIZE - view.trick)
    decides = (view.turn == view.players - 1) & (needed == 1 if is_declarer else defeats)
    return lowest(view.legal & view.beating) if decides & (not view.every_bidder) else 0


def expert_in_lanes(lanes: Lanes) -> None:
    network_in_lanes(lanes)
    now, asked = moment_of(lanes), lanes.asked
    for lane in range(LANES if now.turn == now.players - 1 else 0):
        view, card, choices = view_of(lanes, lane, now), lanes.card[lane], lanes.choices[lane]
        sure = clincher(view) if asked >> view.seat - 1 & 1 else 0
        lanes.card[lane], lanes.choices[lane] = either(sure, card), 0 if sure else choices


def network_in_lanes(lanes: Lanes) -> None:
    describe(lanes)
    weights, waiting = lanes.memory, 0
    for lane in range(lanes.active):  # a list, so that the next loop has no branch to mispredict
        lanes.key[waiting] = lane
        waiting += lanes.choices[lane] != 0
    for index in range(waiting):
        lane = lanes.key[index]
        cards, situation = lanes.choices[lane], lanes.situation[lane]
        table = lanes.table_features[0, lane], lanes.table_features[1, lane]
        best, top = 0, -(1 << 40)
        for choice in range(count(cards)):
            card = lanes.card_features[choice, 0, lane], lanes.card_features[choice, 1, lane]
            worth = packed_score(weights, situation, table, card)
            best, top = lowest(cards) if worth > top else best, max(worth, top)
            cards ^= lowest(cards)
        lanes.card[lane] = best


def describe(lanes: Lanes) -> None:
    """Play the cards that need no thought, and fill in `choices` and their features elsewhere."""
    now, asked = moment_of(lanes), lanes.asked
    for lane in range(LANES):
        view = view_of(lanes, lane, now)
        others, cards, card = survey(view), distinct_cards(view), lanes.card[lane]
        is_asked, matters = asked >> view.seat - 1 & 1 != 0, is_at_stake(view, others)
        matters &= lanes.contract[lane] != 0
        easy = cards if matters else greedy(view)
        lanes.card[lane] = easy if is_asked else card
        lanes.choices[lane] = cards if is_asked & (easy & easy - 1 != 0) else 0
        lanes.situation[lane] = situation_of(view)
        words = packed(table_features(view, others))
        lanes.table_features[0, lane], lanes.table_features[1, lane] = words
        lanes.notes[0, lane], lanes.notes[1, lane] = others.declarer_voids, others.declarer_shown
        lanes.notes[2, lane], lanes.notes[3, lane] = others.void_once, others.all_void
    for choice in range(HAND_SIZE - now.trick):
        any_choices = 0
        for lane in range(LANES):
            notes = lanes.notes
            others = Others(notes[0, lane], notes[1, lane], notes[2, lane], notes[3, lane], 0, 0, 0)
            card = nth(lanes.choices[lane], choice)
            words = packed(card_features(view_of(lanes, lane, now), others, card))
            lanes.card_features[choice, 0, lane], lanes.card_features[choice, 1, lane] = words
            any_choices |= card
        if not any_choices:
            break
