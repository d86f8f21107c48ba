"""`sense` as a plain function of a view: the twin against which its vector code is tested."""

from napoleon_sim.rules.cards import (
    ACES,
    HAND_SIZE,
    JOKER,
    Cards,
    above,
    best_suit,
    count,
    either,
    highest,
    lowest,
    masters,
    suit_of,
)
from napoleon_sim.rules.view import View


def sense(view: View) -> Cards:
    """Remembers the cards, draws trumps while that pays, defends as a team, and knows Misere."""
    needed = view.my_target - view.my_tricks
    has_own_bid = 0 < needed <= HAND_SIZE - view.trick
    if view.my_target == 0 and view.my_tricks == 0:
        return _duck(view)
    if view.target == 0 and not has_own_bid:
        return _duck(view) if view.turn and not _declarer_is_safe(view) else _force(view)
    if view.turn:
        return _follow(view, has_own_bid or view.seat == view.declarer)
    if view.trick == 0:
        return _open(view)
    return _lead_as_declarer(view) if view.seat == view.declarer else _lead_in_defence(view)


def _open(view: View) -> Cards:
    """The top of the best suit, unless one trick is enough and an ace makes sure of it."""
    aces = view.legal & ACES if view.target == 1 else 0
    return highest(either(aces, best_suit(view.legal)))


def _lead_as_declarer(view: View) -> Cards:
    trumps, side = view.legal & view.trumps, view.legal & ~view.trumps
    needed = view.target - view.my_tricks
    can_spare_a_trick = needed < HAND_SIZE - view.trick
    # A last trump that can be beaten is likelier to win the one trick still needed by ruffing.
    is_for_ruffing = needed <= 1 and count(trumps) == 1 and not masters(trumps, view.unseen)
    draws = not can_spare_a_trick or (_trumps_may_be_out(view) and not is_for_ruffing)
    return highest(either(trumps if draws else 0, either(side, trumps)))


def _trumps_may_be_out(view: View) -> bool:
    trumps, shown_out = view.trumps, 0
    for voids in view.voids:
        shown_out += voids & trumps != 0
    return view.unseen & trumps != 0 and shown_out < view.players - 1


def _lead_in_defence(view: View) -> Cards:
    """Trumps when the declarer needs just one more trick, as the books say; else a side card."""
    trumps, side = view.legal & view.trumps, view.legal & ~view.trumps
    pulls = trumps & ~_declarer_voids(view) if view.target - view.declarer_tricks == 1 else 0
    return highest(either(pulls, either(side, trumps)))


def _follow(view: View, for_itself: bool) -> Cards:
    winners = view.legal & view.beating
    is_last = view.turn == view.players - 1
    if for_itself:
        is_contested = not is_last
    else:
        # A partner's trick is left alone, unless the declarer may yet beat it cheaply.
        is_contested = view.declarer_to_play
        is_safe = view.beating & view.unseen & view.led == 0 and winners & view.led != 0
        if view.winner != view.declarer and (is_safe or not is_contested):
            winners = 0
    if is_contested and winners & view.led:
        return _cheapest_equal(highest(winners), view)
    return lowest(either(winners, _spare(view)))


def _cheapest_equal(card: Cards, view: View) -> Cards:
    """The lowest winner that no more unseen cards can beat than can beat this one."""
    if card == JOKER:
        return card
    return lowest(masters(view.legal & view.beating, view.unseen & ~above(card) & suit_of(card)))


def _spare(view: View) -> Cards:
    """Side cards, and first those of a suit that the declarer can't lead."""
    side = either(view.legal & ~view.trumps, view.legal)
    return either(side & _declarer_voids(view), side)


def _duck(view: View) -> Cards:
    """The highest card that loses the trick, or the one most likely to be overtaken."""
    losers = view.legal & ~view.beating
    return highest(losers) if losers else lowest(view.legal)


def _force(view: View) -> Cards:
    """Against Misère: lead low where the declarer must follow, and shed high cards when safe."""
    if view.turn:
        return highest(view.legal)
    return lowest(either(view.legal & ~_declarer_voids(view), view.legal))


def _declarer_is_safe(view: View) -> bool:
    return not view.declarer_to_play and view.winner != view.declarer


def _declarer_voids(view: View) -> Cards:
    return view.voids[view.declarer - 1]
