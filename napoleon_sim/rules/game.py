"""One deal, step by step, in plain Python: the rules as a reader would check them.

Seats are counted from 0 here and in the kernel, and from 1 wherever a user sees them.
"""

import copy
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from napoleon_sim.errors import NapError
from napoleon_sim.rules.cards import (
    CLUBS,
    DIAMONDS,
    HAND_SIZE,
    HEARTS,
    JOKER,
    SPADES,
    Cards,
    bare,
    beaters,
    best_suit,
    each,
    either,
    joker_naming,
    lowest,
    name,
    names,
    position,
    run_of,
    suit_of,
    sure_trump_tricks,
)
from napoleon_sim.rules.contracts import MAX_PLAYERS, PASS, Call, Rules

NO_BID = -1


class View(NamedTuple):
    """All that one seat may know when it is to play. docs/players.md explains each field."""

    hand: Cards
    legal: Cards
    played: Cards
    unseen: Cards
    table: Cards
    trumps: Cards
    led: Cards
    beating: Cards
    players: int
    seat: int
    declarer: int
    winner: int
    declarer_to_play: bool
    trick: int
    turn: int
    target: int
    no_trumps: bool
    every_bidder: bool
    my_target: int
    my_tricks: int
    declarer_tricks: int
    bids: tuple[int, ...]
    tricks: tuple[int, ...]
    shown: tuple[Cards, ...]
    voids: tuple[Cards, ...]
    random: int
    plays: Sequence[Cards] = ()

    def __repr__(self) -> str:
        """Show a line for each field, with cards and suits by their names."""
        lines = []
        for field, value in zip(self._fields, self, strict=True):
            text = _IN_WORDS.get(field, str)
            if field == "plays":
                value = " ".join(map(name, self.plays)) or _NONE
            elif isinstance(value, tuple):
                value = " / ".join(map(text, value[: self.players]))
            else:
                value = text(value)
            lines.append(f"  {field:<17}{value}")
        return "\n".join(["View", *lines])


def _cards_in(cards: Cards) -> str:
    return " ".join(names(cards)) or _NONE


def _suits_in(cards: Cards) -> str:
    suits = {"spades": SPADES, "hearts": HEARTS, "diamonds": DIAMONDS, "clubs": CLUBS, "JK": JOKER}
    return " ".join(word for word, suit in suits.items() if cards & suit) or _NONE


_NONE = "-"
_IN_WORDS: dict[str, Callable[[Any], str]] = {
    **dict.fromkeys(("hand", "legal", "played", "unseen", "table", "beating", "shown"), _cards_in),
    **dict.fromkeys(("trumps", "led", "voids"), _suits_in),
}


class Game:
    """A deal after its auction, with `plays` already played. An illegal card raises `NapError`.

    A hand of `None` is one that the onlooker can't see.
    """

    seat: int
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
        calls: Sequence[Call],
        plays: Iterable[Cards] = (),
    ) -> None:
        self.rules, self.hands, self.players = rules, list(hands), len(hands)
        self.spoken = tuple(calls)
        """The calls as they were made, in which a forced bid is a pass."""
        self.calls = list(calls)
        """The calls as they are settled, in which a forced bid is the lowest bid."""
        forced = rules.forced_seat(self.players)
        if not any(calls) and forced is not None:
            self.calls[forced] = 1
        self.contract = max(self.calls)
        self.declarer = self.calls.index(self.contract)
        self.plays: list[Cards] = []
        self.trumps: Cards = 0
        self.tricks = [0] * self.players
        self.shown = [0] * self.players
        """For each seat, the cards that it has played."""
        self.voids = [0] * self.players
        """For each seat, the whole of every suit that it has failed to follow."""
        self._start_trick(leader=self.declarer)
        for card in plays:
            self.play(card)

    @property
    def is_over(self) -> bool:
        return self.contract == PASS or len(self.plays) == HAND_SIZE * self.players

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
        """The cards that the seat to play is known to hold."""
        return (self.hands[self.seat] or 0) & ~self.played

    @property
    def legal(self) -> Cards:
        """The cards that the seat may play: those of the suit led, or failing that any."""
        return either(self.hand & self.led, self.hand)

    def suit_of(self, card: Cards) -> Cards:
        """Give the whole suit that this card follows, in which the joker counts as a trump."""
        return self.trumps if card & self.trumps else suit_of(card)

    def equals(self, card: Cards) -> Cards:
        """Give this card and those of the hand that touch it, counting the cards already gone."""
        if not self.plays and card >= JOKER:
            return card
        return run_of(card, self.hand, self.suit_of(card) & (~self.played | self.winning_card))

    @property
    def choices(self) -> list[Cards]:
        """The legal cards, in sets of those that touch and so come to the same thing."""
        return list(dict.fromkeys(map(self.equals, each(self.legal))))

    @property
    def is_decided(self) -> bool:
        """Whether every settled bid is made or lost, whatever is played from here."""
        least, live_trumps = list(self.tricks), self.trumps & (~self.played | self.winning_card)
        for seat, hand in enumerate(self.hands):
            trumps = (hand or 0) & live_trumps
            least[seat] += sure_trump_tricks(trumps, live_trumps & ~trumps)
        open_tricks = HAND_SIZE - sum(least)
        return all(
            self.rules.payoff(call, tricks) == self.rules.payoff(call, tricks + open_tricks)
            for call, tricks in zip(map(self.settled_call, range(self.players)), least, strict=True)
        )

    def play(self, card: Cards) -> None:
        """Play a card for the seat whose turn it is. The first card of the deal names trumps."""
        lead, card = card, bare(card)
        self._check(card)
        if not self.plays:
            lead = self._name_trumps(lead)
        if not self.led:
            self.led = self.suit_of(card)
        if not card & self.led and self.led != JOKER:
            self.voids[self.seat] |= self.led
        if card & self.beating:
            self.winner, self.winning_card = self.seat, card
            self.beating = beaters(card, self.trumps)
        self.plays.append(card if self.plays else lead)
        self.shown[self.seat] |= card
        self.table |= card
        self.seat = (self.seat + 1) % self.players
        if len(self.plays) % self.players == 0:
            self.tricks[self.winner] += 1
            self._start_trick(leader=self.winner)

    def settled_call(self, seat: int) -> Call:
        """Give the seat's call, if chips will change hands for it."""
        return self.calls[seat] if self.rules.every_bidder or seat == self.declarer else PASS

    @property
    def chips(self) -> list[int]:
        """What each seat wins with the tricks that it has taken."""
        return self.chips_for(self.tricks)

    def chips_for(self, tricks: Sequence[int]) -> list[int]:
        """Give what each seat would win. A settled bid collects from, or pays, every other seat."""
        chips = [0] * self.players
        for bidder in range(self.players):
            stake = self.rules.payoff(self.settled_call(bidder), tricks[bidder])
            for other in range(self.players):
                chips[bidder] += stake
                chips[other] -= stake
        return chips

    def copy(self) -> "Game":
        twin = copy.copy(self)
        vars(twin).update({key: own[:] for key, own in vars(self).items() if isinstance(own, list)})
        return twin

    def seen(self) -> "Game":
        """Give the deal as the seat to play sees it."""
        hands = [hand if seat == self.seat else None for seat, hand in enumerate(self.hands)]
        return Game(self.rules, hands, self.spoken, self.plays)

    def view(self, random: int = 0) -> View:
        """Give what a player is shown when the seat to play must choose a card."""

        def target(call: Call) -> int:
            return self.rules.contract(call).target if call else NO_BID

        def by_seat(values: list[int], absent: int = 0) -> tuple[int, ...]:
            return (*values, *[absent] * (MAX_PLAYERS - self.players))

        return View(
            hand=self.hand,
            legal=self.legal,
            played=self.played,
            unseen=self.rules.pack.cards & ~self.hand & ~self.played,
            table=self.table,
            trumps=self.trumps,
            led=self.led,
            beating=self.beating & self.rules.pack.cards,
            players=self.players,
            seat=self.seat + 1,
            declarer=self.declarer + 1,
            winner=self.winner + 1,
            declarer_to_play=not self.shown[self.declarer] & self.table,
            trick=self.trick,
            turn=len(self.plays) % self.players,
            target=target(self.contract),
            no_trumps=not self.rules.contract(self.contract).trumps,
            every_bidder=self.rules.every_bidder,
            my_target=target(self.settled_call(self.seat)),
            my_tricks=self.tricks[self.seat],
            declarer_tricks=self.tricks[self.declarer],
            bids=by_seat([target(call) for call in self.calls], absent=NO_BID),
            tricks=by_seat(self.tricks),
            shown=by_seat(self.shown),
            voids=by_seat(self.voids),
            random=random,
            plays=tuple(map(bare, self.plays)),
        )

    def _name_trumps(self, lead: Cards) -> Cards:
        """Set the trumps from the opening lead, and give that lead as it is recorded.

        The joker is always a trump. Led with no word, it names its holder's best suit.
        """
        self.trumps = self.rules.pack.cards & JOKER
        if not self.rules.contract(self.contract).trumps:
            return bare(lead)
        if lead == JOKER:
            if not self.hand:
                raise NapError("A joker that opens names trumps: write it like JK:S.")
            lead = joker_naming(lowest(best_suit(self.hand)))
        self.trumps |= CLUBS << (position(lead) & 3)
        return lead

    def _start_trick(self, leader: int) -> None:
        self.seat = self.winner = leader
        self.table = self.led = self.winning_card = 0
        self.beating = self.rules.pack.cards

    def _check(self, card: Cards) -> None:
        """Refuse a card that the seat to play can't have played, and say why."""
        if self.is_over:
            raise NapError(f"{name(card)} comes after the deal is over: take it out.")
        self.rules.pack.check(card)
        holders = [seat for seat, hand in enumerate(self.hands) if hand and hand & card]
        who, is_seen = f"seat {self.seat + 1}", self.hands[self.seat] is not None
        if card & self.played:
            fault = "has already been played"
        elif holders and holders != [self.seat]:
            fault = f"is out of turn: it is seat {holders[0] + 1}'s card, and {who} is to play"
        elif is_seen and not holders:
            fault = f"is out of turn: {who} is to play, and doesn't hold it"
        elif is_seen and not card & self.legal:
            fault = f"is a revoke: {who} could follow suit with {name(lowest(self.legal))}"
        elif card & self.voids[self.seat]:
            fault = f"shows a revoke: {who} didn't follow that suit earlier"
        else:
            return
        raise NapError(
            f"Trick {self.trick + 1}: {name(card)} {fault}. Check the cards and their order."
        )
