"""One position: reading it from a question's arguments, and what a player sees there."""

from collections.abc import Sequence
from typing import Unpack

from napoleon_sim.analysis.setup import Setup
from napoleon_sim.api.options import DEFAULT_PLAYERS, Shared, setting_up, whole
from napoleon_sim.errors import NapError, option
from napoleon_sim.io.notation import parse_cards, parse_hand
from napoleon_sim.rules.cards import HAND_SIZE, Cards, CardsLike
from napoleon_sim.rules.contracts import CallsLike, split_calls
from napoleon_sim.rules.deal import Deal, Phase
from napoleon_sim.rules.view import View, view_of

_MOST_RANDOM = 2**31 - 1


def view(
    hand: CardsLike,
    *,
    bids: CallsLike | None = None,
    seat: int | None = None,
    played: CardsLike | None = None,
    random: int = 0,
    **options: Unpack[Shared],
) -> View:
    """Show what a player dealt `hand` sees, after the calls `bids` and the cards `played`.

    `seat` is by default the one whose turn it is. `random` becomes the field of that name.
    """
    words, plays = split_calls(() if bids is None else bids), parse_cards(played or "")
    if plays and len(parse_cards(hand)) < HAND_SIZE:
        raise NapError("In play, give all five cards that you were dealt, played ones too.")
    with setting_up(options, len(words) if len(words) > 1 else DEFAULT_PLAYERS) as setup:
        held, number = parse_hand(hand), whole(seat, "seat", 0, 1, setup.players)
        number = number or _stepped(setup, 0, 0, words, plays).to_move + 1
        deal = position_in_play(setup, held, number, words, plays)
        return view_of(deal, whole(random, "random", 0, 0, _MOST_RANDOM))


def position_in_play(
    setup: Setup, hand: Cards, number: int, words: Sequence[str], plays: Sequence[Cards]
) -> Deal:
    """Give the deal as the seat of this number sees it, at what must be its turn to play."""
    setup.rules.pack.check(hand)
    deal = _stepped(setup, hand, number, words, plays)
    if not 1 <= number <= deal.dealt_in:
        raise NapError(f"The play needs your seat: give {option('seat')} 1 to {deal.dealt_in}.")
    if deal.is_over:
        raise NapError("All five tricks are over: give only the cards played before your turn.")
    if deal.to_move + 1 != number:
        raise NapError(
            f"Trick {deal.trick + 1}: it is seat {deal.to_move + 1}'s turn, not seat "
            f"{number}'s: give every card played before yours."
        )
    return deal


def _stepped(
    setup: Setup, hand: Cards, number: int, words: Sequence[str], plays: Sequence[Cards]
) -> Deal:
    """Take a deal through its whole auction, and then through the cards played."""
    deal = setup.deal_for(number - 1, hand, ())
    miscounted = NapError(
        f"The play needs all {deal.dealt_in} calls, not {len(words)}: "
        f"list them in {option('bids')}."
    )
    for word in words:
        if deal.phase is not Phase.BIDDING:
            raise miscounted
        deal.apply(setup.rules.parse_call(word, deal.spoken))
    if deal.phase is Phase.BIDDING:
        raise miscounted
    if deal.is_over:
        raise NapError("All passed, so the deal is thrown in and has no play: check the calls.")
    return deal.after(*plays)
