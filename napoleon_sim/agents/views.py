"""From a deal to a view at any of its turns, and back."""

from dataclasses import replace

from napoleon_sim.rules.cards import (
    JOKER,
    SUITS,
    count,
    each,
    joker_naming,
    lowest,
    position,
)
from napoleon_sim.rules.contracts import PASS, Contract, Rules
from napoleon_sim.rules.deal import Deal, Phase
from napoleon_sim.rules.pack import FULL_SIZE, Pack
from napoleon_sim.rules.view import NO_BID, View, view_of


class WholeView(View):
    """A view with the rules and the calls behind it, as a bidder or a search needs."""

    deal: Deal
    """The deal with all that the seat can't see taken out."""


def whole_view(deal: Deal, random: int) -> WholeView:
    """Give the view of the seat to move, whether it must call, discard or play."""
    deal = deal.seen_by(deal.to_move)
    view = view_of(deal, random)
    if deal.phase is Phase.DISCARDING:
        view = view._replace(legal=view.hand)
    if deal.phase is Phase.BIDDING:
        unspoken = (NO_BID,) * (deal.dealt_in - len(deal.calls))
        view = view._replace(legal=0, beating=0, winner=0, bids=view.bids + unspoken)
    if deal.contract == PASS:
        view = view._replace(declarer=0, target=NO_BID, no_trumps=False)
    whole = WholeView(*view)
    whole.deal = deal
    return whole


def deal_like(view: View) -> Deal:
    """Give a deal in which a card player has this view. The stakes aren't known."""
    seat, known = view.seat - 1, view.hand | view.played | view.unseen | view.beating
    stripped = position(lowest(known)) // len(SUITS) * len(SUITS)
    pack = Pack(FULL_SIZE - stripped, joker=bool((known | view.trumps) & JOKER))
    thrown = pack.cards & ~(view.hand | view.played | view.unseen)
    leads_lowest = not view.plays and view.legal != view.hand
    bid = Contract("", 0, 0, 0, not view.no_trumps, draw=count(thrown), leads_lowest=leads_lowest)
    ladder, calls = list[Contract](), []
    for target in view.bids[: view.players]:
        if target != NO_BID:
            ladder.append(replace(bid, name=f"bid {len(ladder) + 1}", target=target))
        calls.append(PASS if target == NO_BID else len(ladder))
    settle = "every-bidder" if view.every_bidder else "declarer"
    rules = Rules("", tuple(ladder), pack, "void", settle)
    hands = [view.hand | view.shown[seat] if own == seat else None for own in range(view.players)]
    plays = list(view.plays)
    if plays[:1] == [JOKER] and not view.no_trumps:
        plays[0] = joker_naming(lowest(view.trumps))
    return Deal(rules, hands, calls, plays, stock=[*each(thrown)], discards=thrown)
