"""One position: reading it from a question's arguments, and what a player sees there."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Unpack

from napoleon_sim.agents.views import whole_view
from napoleon_sim.analysis.advice.glimpses import Glimpses
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.api.options import DEFAULT_PLAYERS, Shared, setting_up, whole
from napoleon_sim.errors import NapError, option, quoted
from napoleon_sim.io.notation import parse_cards, parse_hand
from napoleon_sim.rules.cards import HAND_SIZE, Cards, CardsLike, bare, count, each, name
from napoleon_sim.rules.contracts import (
    MAX_PLAYERS,
    PASS,
    PEEP,
    CallsLike,
    Rules,
    split_calls,
    titled,
)
from napoleon_sim.rules.deal import UNSEEN, Deal, Phase
from napoleon_sim.rules.view import View

HoldsLike = str | Iterable[str] | Mapping[int, CardsLike]
"""Text such as `2:AS KS`, a list of such texts, or a dict from seats to their cards."""
_MOST_RANDOM = 2**31 - 1


def view(
    hand: CardsLike,
    *,
    bids: CallsLike | None = None,
    seat: int | None = None,
    played: CardsLike | None = None,
    drawn: CardsLike | None = None,
    discarded: CardsLike | None = None,
    peeped: CardsLike | None = None,
    random: int = 0,
    **options: Unpack[Shared],
) -> View:
    """Show what a player dealt `hand` sees, after the calls `bids` and the cards `played`.

    `seat` is by default the one whose turn it is. `random` becomes the field of that name. Two or
    more calls are a whole auction, unless `players` or `seat` shows that it is still going on.
    """
    told = Position.read(bids, seat, played, drawn, discarded, peeped)
    if told.plays and len(parse_cards(hand)) < HAND_SIZE:
        raise NapError("In play, give all five cards that you were dealt, played ones too.")
    is_calling = told.seat > len(told.calls) and not told.is_after_auction

    def usual_players(rules: Rules) -> int:
        if is_calling:
            return max(DEFAULT_PLAYERS, rules.players_for(told.seat))
        return told.players(rules, DEFAULT_PLAYERS)

    with setting_up(options, usual_players) as setup:
        check_dealt(hand, setup.rules)
        number = whole(random, "random", 0, 0, _MOST_RANDOM)
        if is_calling or told.leaves_a_call(setup):
            return whole_view(told.in_auction(setup, parse_hand(hand)), number)
        is_void = set(told.calls) == {"pass"} and setup.rules.forced_seat(setup.players) is None
        if is_void and not options.get("players"):
            raise NapError(
                f"All {len(told.calls)} passed, so the deal is thrown in: "
                f"if others have still to call, give {option('players')}."
            )
        if not told.seat:
            onlooker = told._replace(drawn=0, discarded=0, peeped=0).stepped(setup, 0)
            told = told._replace(seat=onlooker.to_move + 1)
        return whole_view(told.in_play(setup, parse_hand(hand)), number)


class Position(NamedTuple):
    """What a question says has happened, before it is checked against the rules."""

    calls: list[str]
    seat: int
    """Counted from 1, or 0 if it isn't said."""
    plays: list[Cards]
    drawn: Cards
    discarded: Cards
    peeped: Cards

    @classmethod
    def read(
        cls,
        bids: CallsLike | None,
        seat: int | None,
        played: CardsLike | None = None,
        drawn: CardsLike | None = None,
        discarded: CardsLike | None = None,
        peeped: CardsLike | None = None,
    ) -> "Position":
        calls, widow = split_calls(() if bids is None else bids), set_of(peeped)
        if count(widow) > 1:
            raise NapError(f"The widow is one card: give just that in {option('peeped')}.")
        number = whole(seat, "seat", 0, 1, MAX_PLAYERS)
        return cls(
            calls, number, parse_cards(played or ""), set_of(drawn), set_of(discarded), widow
        )

    @property
    def is_after_auction(self) -> bool:
        return bool(self.plays or self.drawn or self.discarded) or 0 < self.seat <= len(self.calls)

    def players(self, rules: Rules, usual: int) -> int:
        """Give the size of table that a whole auction implies. A final bid may cut it short."""
        finals = [bid.name for bid in rules.ladder if bid.is_final]
        fewest = rules.players_for(len(self.calls))
        return max(usual, fewest) if len(self.calls) < 2 or self.calls[-1] in finals else fewest

    def leaves_a_call(self, setup: Setup) -> bool:
        """Say whether nothing but calls is told, and a seat has still to choose its own."""
        if self.is_after_auction or len(self.calls) >= setup.dealt_in:
            return False
        high = max(setup.rules.parse_calls(self.calls), default=PASS)
        return not (high and setup.rules.contract(high).is_final)

    def in_auction(self, setup: Setup, hand: Cards) -> Deal:
        """Give the deal as the seat that is next to call sees it."""
        before = len(self.calls)
        setup.rules.check_turn(before, setup.players)
        if self.seat not in (0, before + 1):
            raise NapError(
                f"Seat {self.seat} speaks after {self.seat - 1} calls, not {before}: "
                f"list them in {option('bids')}."
            )
        deal = self._start(setup, hand, before).after(*setup.rules.parse_calls(self.calls))
        return deal.after(PEEP) if self.peeped else deal

    def in_play(self, setup: Setup, hand: Cards) -> Deal:
        """Give the deal as the seat sees it, at what must be its turn to discard or to play."""
        deal = self.stepped(setup, hand)
        if not 1 <= self.seat <= deal.dealt_in:
            raise NapError(f"The play needs your seat: give {option('seat')} 1 to {deal.dealt_in}.")
        if deal.is_over:
            raise NapError("All five tricks are over: give only the cards played before your turn.")
        if deal.to_move + 1 != self.seat:
            raise NapError(
                f"Trick {deal.trick + 1}: it is seat {deal.to_move + 1}'s turn, not seat "
                f"{self.seat}'s: give every card played before yours."
            )
        return deal

    def stepped(self, setup: Setup, hand: Cards) -> Deal:
        """Take a deal through its whole auction, any exchange and the cards played."""
        seat = self.seat - 1
        deal = self._after_auction(self._start(setup, hand, seat))
        if deal.is_over:
            raise NapError("All passed, so the deal is thrown in and has no play: check the calls.")
        if deal.phase is Phase.DISCARDING and deal.declarer == seat:
            self._check_own_draw(deal)
            return deal.after(self.discarded, *self.plays) if self.discarded else deal
        if (self.drawn or self.discarded) and self.seat:
            raise NapError(
                f"Seat {self.seat} draws nothing after these calls: check {option('bids')} and "
                f"the rules, or leave out {option('drawn')} and {option('discarded')}."
            )
        return deal.after(*([UNSEEN] if deal.phase is Phase.DISCARDING else []), *self.plays)

    def _start(self, setup: Setup, hand: Cards, seat: int) -> Deal:
        """Give the deal before any call. The hand may be the five that were kept after a draw."""
        if self.peeped and not setup.rules.peep:
            raise NapError(
                f"These rules have no peep: leave out {option('peeped')}, or change the rules."
            )
        drawn = self.drawn or self.peeped or (0 if self.discarded & hand else self.discarded)
        if self.peeped & ~drawn:
            raise NapError(
                f"The widow is drawn first: put it among the cards in {option('drawn')}."
            )
        setup.rules.pack.check(hand | drawn | self.discarded)
        if twice := drawn & hand:
            raise NapError(
                f"{name(twice)} is both in the hand and among the cards to draw: give the hand "
                "that you were dealt."
            )
        return setup.deal_for(seat, hand, (), [*each(self.peeped), *each(drawn ^ self.peeped)])

    def _after_auction(self, deal: Deal) -> Deal:
        miscounted = NapError(
            f"The play needs all {deal.dealt_in} calls, not {len(self.calls)}: "
            f"list them in {option('bids')}."
        )
        for word in self.calls:
            if deal.phase is not Phase.BIDDING:
                raise miscounted
            if self.peeped and deal.to_move + 1 == self.seat:
                deal.apply(PEEP)
            deal.apply(deal.rules.parse_call(word, deal.spoken))
        while deal.phase is Phase.BIDDING:
            if not (deal.contract and deal.bid.is_final):
                raise miscounted
            deal.apply(PASS)
        return deal

    def _check_own_draw(self, deal: Deal) -> None:
        if len(deal.stock) != deal.bid.draw:
            raise NapError(
                f"The bidder of {titled(deal.bid.name)} draws {deal.bid.draw} here, not "
                f"{len(deal.stock)}: give the hand that you were dealt, and what you took in "
                f"{option('drawn')}."
            )
        if self.plays and not self.discarded:
            raise NapError(f"The play needs what you threw: give it in {option('discarded')}.")


def check_dealt(hand: CardsLike, rules: Rules) -> None:
    """Refuse a hand that seems to have the draw in it, and say where that goes."""
    if rules.stock_size and (size := len(parse_cards(hand, may_be_unknown=True))) > HAND_SIZE:
        raise NapError(
            f"A hand is five cards, not {size}: give those that you were dealt, "
            f"and what you drew in {option('drawn')}."
        )


def set_of(cards: CardsLike | None) -> Cards:
    """Read some different cards, in any order."""
    found = 0
    for card in map(bare, parse_cards(cards or "")):
        if card & found:
            raise NapError(f"{name(card)} is given twice: give different cards.")
        found |= card
    return found


def glimpses_of(dead: CardsLike | None, holds: HoldsLike | None) -> Glimpses:
    if isinstance(holds, Mapping):
        pairs = list(holds.items())
    else:
        pairs = [*map(_seat_and_cards, [holds] if isinstance(holds, str) else holds or [])]
    held: dict[int, Cards] = {}
    for number, cards in pairs:
        seat = whole(number, "a seat", 0, 1, MAX_PLAYERS) - 1
        held[seat] = held.get(seat, 0) | set_of(cards)
    return Glimpses(set_of(dead), held)


def _seat_and_cards(text: str) -> tuple[int, str]:
    if not (parts := re.fullmatch(r"\s*(\d)\s*:\s*(\S.*)", str(text))):
        raise NapError(f'{option("holds")} can\'t be {quoted(text)}: write it like "2:AS KS".')
    return int(parts[1]), parts[2]
