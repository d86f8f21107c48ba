"""One whole deal, from the shuffle to the chips, in plain Python that a reader can check.

Seats are counted from 0 here and in the kernel, and from 1 wherever a user sees them.
"""

import copy
import itertools
from collections.abc import Callable, Collection, Iterable, Sequence
from enum import StrEnum

from napoleon_sim.errors import NapError
from napoleon_sim.rules.cards import (
    CLUBS,
    HAND_SIZE,
    JOKER,
    SUITS,
    Cards,
    bare,
    beaters,
    best_suit,
    count,
    each,
    either,
    joker_naming,
    lowest,
    name,
    names,
    run_of,
    suit_of,
    sure_trump_tricks,
    union,
)
from napoleon_sim.rules.contracts import PASS, PEEP, Call, Contract, Rules
from napoleon_sim.rules.pool import MAX_STAKES, Carry

Move = int
"""A call or `PEEP`, the declarer's discards as one mask, or a card. The phase says which."""

UNSEEN: Cards = 0
"""A card of the stock, or the discards, where the onlooker can't see them."""


class Phase(StrEnum):
    BIDDING = "bidding"
    DISCARDING = "discarding"
    PLAYING = "playing"
    OVER = "over"


class Deal:
    """A deal as far as it has gone, which `apply` takes one move further.

    A hand of `None` is one that the onlooker can't see.
    """

    phase: Phase
    to_move: int
    """The seat whose turn it is."""
    winner: int
    """The seat that is winning the trick in progress."""
    winning_card: Cards
    table: Cards
    """The cards of the trick in progress."""
    led: Cards
    """The whole of the suit that was led to this trick, or 0 before its lead."""
    beating: Cards
    """Every card that would take the trick from the winning card."""

    def __init__(
        self,
        rules: Rules,
        hands: Sequence[Cards | None],
        calls: Iterable[Call] = (),
        plays: Sequence[Cards] = (),
        *,
        stock: Sequence[Cards] = (),
        peeps: Collection[int] = (),
        discards: Cards | None = None,
        players: int | None = None,
        carry: Carry | None = None,
    ) -> None:
        """Deal `hands`, and go on through whatever has happened since. The calls are trusted.

        `stock` has the undealt cards from the top, as far as they are known. `peeps` has the seats
        that paid to look. `players` counts any dealer who sits out. `carry` has the antes and the
        dealer's chip already in its pool, and is by default that of an evening's first deal.
        """
        self.rules, self.dealt, self.stock = rules, tuple(hands), tuple(stock)
        self.dealt_in = len(hands)
        self.players = players or rules.players_for(self.dealt_in)
        self.carry = carry or rules.first_carry(self.players)
        self.hands = list(hands)
        """Each seat's cards, with those that it has played, and the declarer's after any draw."""
        self.moves: list[Move] = []
        self.peeps: list[int] = []
        self.spoken: tuple[Call, ...] = ()
        """The calls as they were made, in which a forced bid is a pass."""
        self.calls: list[Call] = []
        """The calls as they are settled, in which a forced bid is the lowest bid."""
        self.contract, self.declarer = PASS, 0
        """The highest call so far, and its seat."""
        self.discards = UNSEEN
        self.plays: list[Cards] = []
        self.trumps: Cards = 0
        self.tricks = [0] * self.dealt_in
        self.shown = [0] * self.dealt_in
        """For each seat, the cards that it has played."""
        self.voids = [0] * self.dealt_in
        """For each seat, the whole of every suit that it has failed to follow."""
        self.phase = Phase.BIDDING
        self._start_trick(leader=0)

        for call in calls:
            if self.to_move in peeps:
                self._peep()
            self._call(call)
        if self.phase is Phase.BIDDING and self.to_move in peeps:
            self._peep()
        if self.phase is Phase.DISCARDING and (plays or discards is not None):
            self._discard(discards or UNSEEN)
        for card in plays:
            self._play(card)

    @property
    def is_over(self) -> bool:
        return self.phase is Phase.OVER

    @property
    def bid(self) -> Contract:
        """The contract, or during the auction the highest bid. There must be one."""
        return self.rules.contract(self.contract)

    @property
    def is_forced(self) -> bool:
        """Whether all passed, and the rules made a seat play."""
        return self.contract != PASS and not any(self.spoken)

    @property
    def widow(self) -> Cards:
        return self.stock[0] if self.stock else UNSEEN

    @property
    def drawn(self) -> Cards:
        """The cards that the declarer has taken from the stock, as far as they are known."""
        has_drawn = self.phase is not Phase.BIDDING and self.contract != PASS
        return union(self.stock[: self.bid.draw]) if has_drawn else 0

    @property
    def trick(self) -> int:
        """How many tricks are complete."""
        return sum(self.tricks)

    @property
    def played(self) -> Cards:
        """Every card that has been played, including those on the table."""
        return sum(self.shown)

    @property
    def hand(self) -> Cards:
        """The cards that the seat to move is known to hold."""
        return (self.hands[self.to_move] or 0) & ~self.played

    @property
    def playable(self) -> Cards:
        """The cards that the seat may play: those of the suit led, or failing that any."""
        if not self.plays and self.bid.leads_lowest:
            return union(lowest(self.hand & CLUBS << suit) for suit in range(len(SUITS)))
        return either(self.hand & self.led, self.hand)

    @property
    def legal(self) -> list[Move]:
        """Every move that the seat may make. A joker opens in one way for each suit."""
        if self.phase is Phase.BIDDING:
            calls = self.rules.legal_calls(self.spoken)
            may_peep = self.rules.peep and len(calls) > 1 and self.to_move not in self.peeps
            return [*calls, PEEP] if may_peep else calls
        if self.phase is Phase.DISCARDING:
            return [union(own) for own in itertools.combinations(each(self.hand), self.bid.draw)]
        if self.is_over:
            return []
        cards = list(each(self.playable))
        if JOKER in cards and not self.plays and self.bid.trumps:
            cards[:1] = [joker_naming(1 << suit) for suit in reversed(range(len(SUITS)))]
        return cards

    def name_of(self, move: Move) -> str:
        """Name a move that the seat might make now."""
        if self.phase is Phase.BIDDING:
            return self.rules.name_of(move)
        return " ".join(names(move)) if self.phase is Phase.DISCARDING else name(move)

    def apply(self, move: Move) -> None:
        """Make a move for the seat whose turn it is. One that isn't legal raises `NapError`."""
        if self.phase is Phase.DISCARDING:
            self._discard(move)
        elif self.phase is not Phase.BIDDING:
            self._play(move)
        elif move != PEEP:
            self._call(self.rules.parse_call(self.rules.calls[move], self.spoken))
        elif PEEP in self.legal:
            self._peep()
        else:
            raise NapError(f"Seat {self.to_move + 1} may not peep now: make a call.")

    def after(self, *moves: Move) -> "Deal":
        """Give a copy of the deal in which these moves have been made."""
        twin = copy.copy(self)
        vars(twin).update({key: own[:] for key, own in vars(self).items() if isinstance(own, list)})
        for move in moves:
            twin.apply(move)
        return twin

    def before(self, step: int) -> "Deal":
        """Give the deal as it stood after its first `step` moves."""
        start = Deal(
            self.rules, self.dealt, stock=self.stock, players=self.players, carry=self.carry
        )
        return start.after(*self.moves[:step])

    def seen_by(self, seat: int) -> "Deal":
        """Give the deal with all that this seat can't see taken out."""
        has_drawn = bool(self.drawn) and seat == self.declarer
        seen = self.bid.draw if has_drawn else int(seat in self.peeps)
        return self.with_cards(
            [hand if other == seat else None for other, hand in enumerate(self.dealt)],
            self.stock[:seen],
            self.discards if has_drawn else UNSEEN,
            self.plays,
        )

    def renamed(self, rename: Callable[[Cards], Cards]) -> "Deal":
        """Give the same deal with other names for its suits."""
        return self.with_cards(
            [hand and rename(hand) for hand in self.dealt],
            [*map(rename, self.stock)],
            rename(self.discards),
            [*map(rename, self.plays)],
        )

    def with_cards(
        self,
        hands: Sequence[Cards | None],
        stock: Sequence[Cards],
        discards: Cards,
        plays: Sequence[Cards],
    ) -> "Deal":
        """Give the deal that has the same auction, and these cards."""
        return Deal(
            self.rules,
            hands,
            self.spoken,
            plays,
            stock=stock,
            peeps=self.peeps,
            discards=None if self.phase is Phase.DISCARDING else discards,
            players=self.players,
            carry=self.carry,
        )

    def suit_of(self, card: Cards) -> Cards:
        """Give the whole suit that this card follows, in which the joker counts as a trump."""
        return self.trumps if card & self.trumps else suit_of(card)

    @property
    def live(self) -> Cards:
        """The cards that may still bear on a trick: not those that are gone, or known discards."""
        return ~(self.played | self.discards) | self.winning_card

    def equals(self, card: Cards) -> Cards:
        """Give this card and those of the hand that touch it, counting the cards already gone."""
        if not self.plays and (card >= JOKER or self.bid.leads_lowest):
            return card
        return run_of(card, self.hand, self.suit_of(card) & self.live)

    @property
    def choices(self) -> list[Cards]:
        """The playable cards, in sets of those that touch and so come to the same thing."""
        return list(dict.fromkeys(map(self.equals, each(self.playable))))

    @property
    def is_decided(self) -> bool:
        """Whether every settled bid is made or lost, whatever is played from here."""
        if self.phase is Phase.BIDDING:
            return False
        least, live_trumps = list(self.tricks), self.trumps & self.live
        for seat, hand in enumerate(self.hands):
            trumps = (hand or 0) & live_trumps
            least[seat] += sure_trump_tricks(trumps, live_trumps & ~trumps)
        open_tricks = HAND_SIZE - sum(least)
        return all(
            self.rules.payoff(call, least[seat])
            == self.rules.payoff(call, least[seat] + open_tricks)
            for seat, call in self.settled.items()
        )

    @property
    def settled(self) -> dict[int, Call]:
        """The bids for which chips will change hands, by their seats."""
        bids = {seat: call for seat, call in enumerate(self.calls) if call != PASS}
        return bids if self.rules.every_bidder or not bids else {self.declarer: self.contract}

    @property
    def chips(self) -> list[int]:
        """What each player wins with the tricks taken. Whatever the sum lacks is in the pool."""
        return self.chips_for(self.tricks)

    def chips_for(self, tricks: Sequence[int]) -> list[int]:
        """Give what each player would win. A settled bid collects from, or pays, all the others."""
        chips, pool, takers = [0] * self.players, self.pool, []
        for bidder, call in self.settled.items():
            stake = self.rules.payoff(call, tricks[bidder]) * self.carry.stakes
            chips = [own - stake for own in chips]
            chips[bidder] += stake * self.players
            if self.rules.takes_pool(call) and self.rules.contract(call).is_made(tricks[bidder]):
                takers.append(bidder)
            elif self.rules.takes_pool(call):
                forfeit = self.rules.pool.forfeit(self.pool)
                chips[bidder] -= forfeit
                pool += forfeit
        for seat in self.peeps:
            chips[seat] -= self.rules.peep
        if takers:
            chips[takers[-1]] += pool
        return chips

    @property
    def pool(self) -> int:
        """The chips in the pool while the deal is played, with the peeps so far."""
        return self.carry.pool + self.rules.peep * len(self.peeps)

    @property
    def left(self) -> Carry:
        """What the finished deal leaves to the next, before that one is `opened`."""
        is_doubled = self.contract == PASS and self.rules.doubles_stakes
        stakes = min(2 * self.carry.stakes, MAX_STAKES) if is_doubled else 1
        return Carry(self.carry.pool - sum(self.chips), stakes)

    def _peep(self) -> None:
        self.moves.append(PEEP)
        self.peeps.append(self.to_move)

    def _call(self, call: Call) -> None:
        self.moves.append(call)
        self.spoken += (call,)
        self.calls.append(call)
        if call > self.contract:
            self.contract, self.declarer = call, self.to_move
        self.to_move += 1
        if self.to_move == self.dealt_in:
            self._close_auction()

    def _close_auction(self) -> None:
        forced = self.rules.forced_seat(self.players)
        if self.contract == PASS and forced is not None:
            self.calls[forced] = self.contract = 1
            self.declarer = forced
        self._start_trick(leader=self.declarer)
        if self.contract == PASS:
            self.phase = Phase.OVER
        elif self.bid.draw:
            self.phase, hand = Phase.DISCARDING, self.hands[self.declarer]
            is_seen = hand and count(self.drawn) == self.bid.draw
            self.hands[self.declarer] = (hand or 0) | self.drawn if is_seen else None
        else:
            self.phase = Phase.PLAYING

    def _discard(self, cards: Cards) -> None:
        if self.hand:
            if strays := cards & ~self.hand:
                raise NapError(
                    f"{name(lowest(strays))} can't be thrown, as it is neither in the hand nor "
                    "drawn: check the cards."
                )
            if count(cards) != self.bid.draw:
                raise NapError(
                    f"Discarding {' '.join(names(cards)) or 'nothing'} leaves "
                    f"{count(self.hand & ~cards)} cards: throw {self.bid.draw}, to keep five."
                )
            self.hands[self.declarer] = self.hand & ~cards
        self.moves.append(cards)
        self.discards, self.phase = cards, Phase.PLAYING

    def _play(self, card: Cards) -> None:
        """Play a card. The first of the deal names trumps."""
        lead, card = card, bare(card)
        self._check(card)
        if not self.plays:
            lead = self._name_trumps(lead)
        if not self.led:
            self.led = self.suit_of(card)
        if not card & self.led and self.led != JOKER:
            self.voids[self.to_move] |= self.led
        if card & self.beating:
            self.winner, self.winning_card = self.to_move, card
            self.beating = beaters(card, self.trumps)

        self.plays.append(card if self.plays else lead)
        self.moves.append(self.plays[-1])
        self.shown[self.to_move] |= card
        self.table |= card
        self.to_move = (self.to_move + 1) % self.dealt_in
        if len(self.plays) % self.dealt_in == 0:
            self.tricks[self.winner] += 1
            self._start_trick(leader=self.winner)
        if self.trick == HAND_SIZE:
            self.phase = Phase.OVER

    def _name_trumps(self, lead: Cards) -> Cards:
        """Set the trumps from the opening lead, and give that lead as it is recorded.

        The joker is always a trump. Led with no word, it names its holder's best suit.
        """
        if lead == JOKER and self.bid.trumps:
            if not self.hand:
                raise NapError("A joker that opens names trumps: write it like JK:S.")
            lead = joker_naming(lowest(best_suit(self.hand)))
        self.trumps = self.rules.trumps_after(lead, self.bid)
        return lead if self.bid.trumps else bare(lead)

    def _start_trick(self, leader: int) -> None:
        self.to_move = self.winner = leader
        self.table = self.led = self.winning_card = 0
        self.beating = self.rules.pack.cards

    def out_of_reach(self, seat: int) -> Cards:
        """Give the cards that a seat can't hold, as it would have had to play one of them."""
        if seat == self.declarer and self.plays and self.bid.leads_lowest:
            return self.voids[seat] | suit_of(self.plays[0]) & self.plays[0] - 1
        return self.voids[seat]

    def _check(self, card: Cards) -> None:
        """Refuse a card that the seat to play can't have played, and say why."""
        if self.phase is not Phase.PLAYING:
            when = "after the deal is over" if self.is_over else "before the auction is over"
            raise NapError(f"{name(card)} comes {when}: take it out.")
        self.rules.pack.check(card)
        holders = [seat for seat, hand in enumerate(self.hands) if hand and hand & card]
        who, is_seen = f"seat {self.to_move + 1}", self.hands[self.to_move] is not None
        must_lead_low = not self.plays and self.bid.leads_lowest
        drawn_by_them = self.drawn if self.to_move == self.declarer else 0
        if card & self.played:
            fault = "has already been played"
        elif card & self.discards:
            fault = "has been discarded"
        elif card & union(self.stock) & ~drawn_by_them:
            fault = f"was in the stock, so {who} can't hold it"
        elif holders and holders != [self.to_move]:
            fault = f"is out of turn: it is seat {holders[0] + 1}'s card, and {who} is to play"
        elif is_seen and not holders:
            fault = f"is out of turn: {who} is to play, and doesn't hold it"
        elif must_lead_low and (card == JOKER or (is_seen and not card & self.playable)):
            fault = "can't open, as this bid must lead the lowest card of a suit"
        elif is_seen and not card & self.playable:
            fault = f"is a revoke: {who} could follow suit with {name(lowest(self.playable))}"
        elif card & self.voids[self.to_move]:
            fault = f"shows a revoke: {who} didn't follow that suit earlier"
        elif card & self.out_of_reach(self.to_move):
            fault = "is lower than the opening lead, which had to be the lowest of its suit"
        else:
            return
        raise NapError(
            f"Trick {self.trick + 1}: {name(card)} {fault}. Check the cards and their order."
        )
