"""What `expert`'s network is told. Every feature is a whole number below `network.VALUES`.

Cards are described by how many unseen cards outrank them, never by their names, so what it
learns carries over between suits, tricks and packs. A change here needs new weights.
"""

from typing import NamedTuple

from napoleon_sim.rules.cards import HAND_SIZE, Cards, above, below, count, highest, lowest, suit_of
from napoleon_sim.rules.game import View

SITUATIONS = 20
_NO_CARD = 13


def distinct_cards(view: View) -> Cards:
    """One of each run of legal cards that nothing still in play comes between: its highest."""
    gone = view.played & ~view.table
    shadow = view.legal >> 4
    shadow |= (shadow & gone) >> 4
    shadow |= (shadow & gone) >> 4
    return view.legal & ~shadow


class Others(NamedTuple):
    """What the other seats have shown."""

    declarer_voids: Cards
    declarer_shown: Cards
    void_once: Cards
    """The suits that a defender still to play has shown out of."""
    all_void: Cards
    """The suits that every seat still to play has shown out of."""
    out_of_trumps: int
    bids_alive: int
    """Overcalled bids that are neither made nor lost, with a seat still to play counted twice."""
    winner_needs: int


def survey(view: View) -> Others:
    # Seat by seat, since the compiler can't vectorise a loop over a tuple.
    bids, tricks, shown, voids = view.bids, view.tricks, view.shown, view.voids
    others = _with_seat(
        Others(0, 0, 0, -1, 0, 0, 0), view, 1, bids[0], tricks[0], shown[0], voids[0]
    )
    others = _with_seat(others, view, 2, bids[1], tricks[1], shown[1], voids[1])
    others = _with_seat(others, view, 3, bids[2], tricks[2], shown[2], voids[2])
    others = _with_seat(others, view, 4, bids[3], tricks[3], shown[3], voids[3])
    others = _with_seat(others, view, 5, bids[4], tricks[4], shown[4], voids[4])
    return _with_seat(others, view, 6, bids[5], tricks[5], shown[5], voids[5])


def _with_seat(
    others: Others, view: View, seat: int, bid: int, tricks: int, shown: Cards, voids: Cards
) -> Others:
    is_other, is_declarer = (seat <= view.players) & (seat != view.seat), seat == view.declarer
    is_defender = is_other & (not is_declarer)
    is_to_play = is_other & (shown & view.table == 0)
    needs = _needs(bid, tricks, view.trick) if view.every_bidder & is_defender else 0
    return Others(
        others.declarer_voids | (voids if is_declarer else 0),
        others.declarer_shown | (shown if is_declarer else 0),
        others.void_once | (voids if is_to_play & is_defender else 0),
        others.all_void & (voids if is_to_play else -1),
        others.out_of_trumps + (is_other & (voids & view.trumps != 0)),
        others.bids_alive + (1 + is_to_play if needs else 0),
        needs if seat == view.winner else others.winner_needs,
    )


def _needs(target: int, tricks: int, trick: int) -> int:
    """The tricks that a bid still needs; 6 for a Misère still alive; 0 if it is decided."""
    needed = target - tricks
    is_open = (needed > 0) & (needed <= HAND_SIZE - trick)
    return 6 if (target == 0) & (tricks == 0) else needed if is_open else 0


def is_at_stake(view: View, others: Others) -> bool:
    mine = _needs(view.my_target, view.my_tricks, view.trick)
    return _needs(view.target, view.declarer_tricks, view.trick) + mine + others.bids_alive > 0


def situation_of(view: View) -> int:
    """Each aim, in each part of a trick, has weights of its own."""
    is_misere, mine = view.target == 0, _needs(view.my_target, view.my_tricks, view.trick)
    if view.trick + view.turn == 0:
        return 18 + is_misere
    if view.seat == view.declarer:
        aim, is_late = 0 + is_misere, view.turn == view.players - 1
    else:
        aim, is_late = 4 + (mine == 6) if mine else 2 + is_misere, not view.declarer_to_play
    return 3 * aim + (1 + is_late if view.turn else 0)


def table_features(view: View, others: Others) -> tuple[int, ...]:
    """What is the same for every card."""
    trumps, unseen, led = view.trumps, view.unseen, view.led
    their_trumps = others.declarer_shown & trumps
    to_declarer = view.declarer - view.seat + (view.players if view.declarer < view.seat else 0)
    is_ruffed = (view.table & trumps != 0) & (led != trumps)
    pack = count(unseen | view.hand | view.played)
    behind = (others.declarer_voids & led != 0) + 2 * (others.void_once & led != 0)
    return (
        (view.players - 2) * 6 + view.turn,
        view.trick * 7 + _needs(view.target, view.declarer_tricks, view.trick),
        view.trick * 7 + _needs(view.my_target, view.my_tricks, view.trick),
        (min(pack // 4 - 6, 3) * 2 + view.no_trumps) * 6 + view.target,
        (to_declarer * 2 + (view.winner == view.declarer)) * 3 + (led == trumps) + 2 * is_ruffed,
        (others.declarer_voids & trumps != 0) * 6 + others.out_of_trumps,
        count(view.beating & unseen & (trumps if is_ruffed else led)) + 14 * is_ruffed,
        count(their_trumps) * 9 + min(count(unseen & below(lowest(their_trumps))), 8)
        if their_trumps
        else 0,
        (behind + 4 * (others.all_void & trumps != 0)) * 4 + view.trick,
        min(others.bids_alive, 3) * 7 + others.winner_needs,
        count(unseen & trumps) * 3 + min(count(others.declarer_shown & ~trumps), 2),
    )


def card_features(view: View, others: Others, card: Cards) -> tuple[int, ...]:
    """The card, and the hand that it would leave."""
    suit, unseen, kept = suit_of(card), view.unseen, view.hand ^ card
    trumps = suit if (view.trick + view.turn == 0) & (not view.no_trumps) else view.trumps
    is_trump, wins = 0 + (card & trumps != 0), 0 + (card & view.beating != 0)
    first = highest(kept & trumps)
    second = highest(kept & trumps ^ first)
    best = highest(kept & ~trumps)
    next_best = highest(kept & ~trumps ^ best)
    third_best = highest(kept & ~trumps ^ best ^ next_best)
    voids = (others.declarer_voids & suit != 0) + 2 * (others.void_once & suit != 0)
    voids += 4 * (others.all_void & suit != 0) + 8 * (others.declarer_shown & suit != 0)
    return (
        _outranked(card, unseen) + 14 * (2 if is_trump else wins),
        count(unseen & below(card)) + 14 * is_trump,
        count(kept & above(card)) * 5 + count(kept & below(card)) + 24 * is_trump,
        ((wins * 2 + is_trump) * 2 + (card & view.led != 0)) * 4 + view.trick,
        voids + 16 * is_trump,
        min(count(view.played & suit), 7) * 5 + count(kept & ~trumps & card - 1),
        _outranked(highest(kept & suit), unseen) + 14 * is_trump,
        count(kept & trumps) * 7 + _needs(view.my_target, view.my_tricks, view.trick),
        _outranked(first, unseen),
        _outranked(second, unseen),
        _outranked(lowest(kept & trumps ^ first ^ second), unseen),
        _side_card(best, kept, unseen, others),
        _side_card(next_best, kept, unseen, others),
        _side_card(third_best, kept, unseen, others),
        _outranked(lowest(kept & suit_of(best)) if best else 0, unseen)
        + 14 * (next_best & suit_of(best) != 0),
    )


def _outranked(card: Cards, unseen: Cards) -> int:
    return count(unseen & above(card)) if card else _NO_CARD


def _side_card(card: Cards, kept: Cards, unseen: Cards, others: Others) -> int:
    is_guarded, is_dead = kept & below(card) != 0, others.declarer_voids & card != 0
    return _outranked(card, unseen) + (28 if is_dead else 14 * is_guarded)
