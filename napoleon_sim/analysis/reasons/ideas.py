"""Which idea lies behind a lead, a card or a discard.

Each idea is a condition on the position, and a way in which the better choice would then gain. It
is named only if the choice gains in that way in most of the deals in which it gains at all.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis.reasons.replays import Replay
from napoleon_sim.kernel import Array
from napoleon_sim.rules.cards import Cards, count, each, highest, run_of, suit_of
from napoleon_sim.rules.deal import Deal, Phase
from napoleon_sim.rules.ideas import Idea

_FEWEST_GAINS = 6
"""Fewer deals than this can bear out no idea."""


class Point(NamedTuple):
    """An idea, as it applies to one position."""

    idea: Idea
    cards: Cards = 0
    """The cards that it keeps, sets up or gets rid of."""
    way: str = ""
    """Which form of the idea it is, where there are several."""


Candidates = Iterator[tuple[Point, Array]]
"""The ideas that fit a position, likeliest first, each with the deals that bear it out."""


@dataclass(frozen=True)
class Choice:
    """Two ways to part with cards, on the deals in which the first wins more.

    Each array has shape (deals,).
    """

    deal: Deal
    unseen: Cards
    card: Cards
    other: Cards
    good: Replay
    """The deals after `card`."""
    bad: Replay
    """The same deals after `other`."""

    @property
    def trumps(self) -> Cards:
        return int(self.good.trumps[0])

    @property
    def rest(self) -> Cards:
        """The cards that the better choice keeps."""
        return int(self.good.hand[0]) & self.deal.hand & ~self.card

    @property
    def defends(self) -> bool:
        return self.deal.to_move != self.deal.declarer

    @property
    def declarers(self) -> Array:
        return self.good.deals.hands_played[:, self.deal.declarer]

    def suit(self, card: Cards) -> Cards:
        return self.trumps if card & self.trumps else suit_of(card)

    def run(self, card: Cards) -> Cards:
        """Give the card with its equals."""
        return run_of(card, self.rest | self.card, self.suit(card) & (self.unseen | self.deal.hand))

    def is_best(self, card: Cards) -> bool:
        """Say whether no unseen card of its suit is higher."""
        return card > self.unseen & self.suit(card)

    def gains(self, cards: Cards) -> Array:
        """Say where these cards take more tricks for the better choice."""
        return self.good.tricks_by(cards) > self.bad.tricks_by(cards)

    def taker(self, played: Replay) -> Array:
        """Give the card that takes the present trick."""
        return np.asarray(played.takers[self.deal.trick])

    def is_ours(self, played: Replay) -> Array:
        """Say where the seat's side takes the present trick."""
        return np.asarray((self.taker(played) & self.declarers == 0) == self.defends)

    def with_ruff(self, cards: Cards) -> Array:
        """Say where one of these trumps takes a trick by ruffing, after the better choice."""
        return np.asarray((self.good.is_ruffed & (self.good.takers & cards != 0)).any(axis=0))

    def set_up(self, cards: Cards) -> Cards:
        """Find the equals, among these of the cards kept, that most often gain a trick."""
        runs = (self.run(card) & self.rest for card in each(cards & self.rest))
        return max(runs, key=lambda run: self.gains(run).sum(), default=0)


def point_of(choice: Choice) -> Point | None:
    """Find the first idea that one half of the deals suggests, and the other half bears out."""
    if len(choice.good) < _FEWEST_GAINS:
        return None
    for point, shows in _candidates(choice):
        if min(shows[::2].mean(), shows[1::2].mean()) > 1 / 2:
            return point
    return None


def _candidates(choice: Choice) -> Candidates:
    deal = choice.deal
    if deal.bid.is_misere:
        yield from _against_misere(choice) if choice.defends else _at_misere(choice)
        if len(deal.settled) == 1:
            return
    if deal.phase is Phase.DISCARDING:
        yield from _keeping(choice)
    elif deal.table:
        yield from _following(choice)
    elif choice.trumps != choice.bad.trumps[0]:
        yield from _naming_trumps(choice)
    elif choice.card & choice.trumps:
        yield from _leading_a_trump(choice)
    else:
        yield from _leading_a_side_card(choice)


def _naming_trumps(choice: Choice) -> Candidates:
    own = choice.deal.hand & choice.trumps
    others = choice.deal.hand & int(choice.bad.trumps[0])
    gains, top = choice.gains(own & ~others), highest(others & ~own)
    if count(own) > count(others):
        yield Point(Idea.NAME_TRUMPS, own, "longer"), choice.gains(own)
    if top and choice.is_best(top):
        yield (
            Point(Idea.KEEP_A_WINNER, choice.run(top), "side"),
            gains & (choice.good.won & top != 0),
        )
    yield Point(Idea.NAME_TRUMPS, own), gains


def _leading_a_trump(choice: Choice) -> Candidates:
    card, good, bad = choice.card, choice.good, choice.bad
    wins, lower = choice.taker(good) == card, choice.set_up(choice.trumps & card - 1)
    played = good.tricks[choice.deal.trick].sum(axis=0) & choice.trumps & ~card
    draws = (played & choice.declarers if choice.defends else played) != 0
    is_led_low = choice.other & choice.trumps > card
    if is_led_low:
        higher = choice.run(choice.other)
        yield Point(Idea.FORCE_OUT, higher, "low"), ~wins & choice.gains(higher)
        yield Point(Idea.KEEP_A_TRUMP, higher, "ruff"), choice.with_ruff(higher)
        yield Point(Idea.KEEP_A_TRUMP, higher, "entry"), good.won & higher != 0
    elif choice.is_best(card):
        yield Point(Idea.DRAW_TRUMPS, lower, "set up"), draws & choice.gains(lower)
    else:
        equals = choice.run(card)
        gains = choice.gains(lower | equals if lower & equals else lower)
        yield Point(Idea.FORCE_OUT, lower, "lead"), ~wins & gains
    side = choice.set_up(~choice.trumps)
    is_ruffed = (bad.is_ruffed & (bad.tricks.sum(axis=1) & side != 0)).any(axis=0)
    yield Point(Idea.DRAW_TRUMPS, side, "protect"), draws & is_ruffed & choice.gains(side)
    yield Point(Idea.DRAW_TRUMPS, side, "set up"), draws & choice.gains(side)
    is_beaten = choice.taker(bad) != choice.other
    if choice.other & choice.trumps and not is_led_low:
        yield Point(Idea.DRAW_TRUMPS, way="high"), draws & wins & is_beaten
    yield Point(Idea.DRAW_TRUMPS, card, "win"), draws & wins & choice.gains(choice.run(card))
    yield Point(Idea.DRAW_TRUMPS, way="declarer's" if choice.defends else ""), draws
    yield Point(Idea.CASH_A_WINNER, card, "first"), wins
    yield from _keeping(choice)


def _leading_a_side_card(choice: Choice) -> Candidates:
    card, good = choice.card, choice.good
    taker, is_ours = choice.taker(good), choice.is_ours(good)
    wins, is_ruffed = taker == card, good.is_ruffed[choice.deal.trick]
    way = "" if choice.is_best(card) else "chance"
    yield Point(Idea.CASH_A_WINNER, card, way), wins & choice.gains(choice.run(card))
    if choice.defends:
        yield Point(Idea.LEAD_FOR_A_RUFF), is_ours & is_ruffed
        yield Point(Idea.LEAD_TO_A_PARTNER), is_ours & ~wins & ~choice.is_ours(choice.bad)
        yield Point(Idea.FORCE_A_RUFF, way="declarer's"), ~is_ours & is_ruffed
    else:
        trump = choice.set_up(choice.trumps)
        yield Point(Idea.FORCE_A_RUFF, trump), is_ruffed & choice.gains(trump)
    mate = choice.set_up(suit_of(card))
    yield Point(Idea.FORCE_OUT, mate, "lead"), ~wins & ~is_ruffed & choice.gains(mate)
    yield from _keeping(choice)
    later = choice.set_up(choice.rest)
    yield Point(Idea.GIVE_UP_A_LOSER, later), ~wins & choice.gains(later)
    yield Point(Idea.CASH_A_WINNER, card, "first"), wins
    if choice.defends:
        yield Point(Idea.GIVE_UP_A_LOSER, way="declarer's"), ~is_ours


def _following(choice: Choice) -> Candidates:
    deal, card, other = choice.deal, choice.card, choice.other
    taker, is_ours = choice.taker(choice.good), choice.is_ours(choice.good)
    wins, saves = taker == card, is_ours & ~choice.is_ours(choice.bad)
    is_ruff, kept = bool(card & choice.trumps & ~deal.led), choice.run(other) & choice.rest
    is_cheaper = other & deal.beating and (other > card or not other & choice.suit(card))
    if card & deal.beating and is_cheaper:
        yield Point(Idea.WIN_CHEAPLY, kept), wins & (choice.good.won & kept != 0)
    elif card & deal.beating:
        if other & deal.beating:
            idea = Idea.RUFF_HIGH if is_ruff else Idea.PLAY_HIGH
        else:
            idea = Idea.RUFF if is_ruff else Idea.TAKE_THE_TRICK
        yield Point(idea), saves
        is_forced = ~is_ours & (taker != choice.taker(choice.bad))
        yield Point(Idea.FORCE_OUT, way="ruff" if is_ruff else "follow"), is_forced
        yield Point(idea), saves | is_forced
        yield Point(Idea.TAKE_THE_TRICK, way="lead"), wins & (choice.taker(choice.bad) != other)
    elif other & deal.beating and choice.defends:
        yield Point(Idea.LEAVE_PARTNERS_TRICK, kept), is_ours & (choice.good.won & kept != 0)
        yield Point(Idea.LEAVE_PARTNERS_TRICK, way="lead"), is_ours
    yield from _keeping(choice)
    if other & deal.beating and not card & deal.beating:
        way = "no ruff" if other & ~deal.led else "hold up"
        yield Point(Idea.DUCK, kept, way), choice.good.won & kept != 0


def _keeping(choice: Choice) -> Candidates:
    """Yield what may be gained by keeping the cards that the worse choice parts with."""
    deal, good, trumps = choice.deal, choice.good, choice.trumps
    over_declarer = (good.takers * (good.tricks[:, 0] & choice.declarers != 0)).sum(axis=0)
    for card in each(choice.other):
        run, suit = choice.run(card) & choice.rest, choice.suit(card) & choice.rest
        gains, top = choice.gains(run), choice.run(highest(suit)) & choice.rest
        if card & trumps and deal.phase is Phase.DISCARDING:
            yield Point(Idea.KEEP_A_TRUMP, suit, "every"), choice.gains(suit)
        is_under = choice.card & deal.led and deal.winning_card & deal.led > card
        if card & trumps and not is_under:
            yield Point(Idea.KEEP_A_TRUMP, run, "ruff"), gains & choice.with_ruff(run)
        if choice.is_best(card):
            yield Point(Idea.KEEP_A_WINNER, run, "under" if is_under else ""), gains
        elif is_under:
            idea = Idea.KEEP_A_TRUMP if card & trumps else Idea.KEEP_HIGH_CARDS
            yield Point(idea, run, "under"), choice.gains(suit)
        if top != run and not choice.is_best(highest(top)) and not choice.card & choice.suit(card):
            yield Point(Idea.KEEP_A_GUARD, top | run), choice.gains(top)
        if card & trumps:
            yield Point(Idea.KEEP_A_TRUMP, run), choice.gains(suit)
        elif choice.defends:
            yield Point(Idea.KEEP_THE_SUIT, run), choice.gains(suit) & (over_declarer & suit != 0)
        if count(suit) > 1 and not choice.card & choice.suit(card):
            yield Point(Idea.KEEP_A_LONG_SUIT, suit), choice.gains(suit)
        yield Point(Idea.KEEP_HIGH_CARDS, run), gains
    for card in each(choice.card & ~trumps):
        if not choice.rest & suit_of(card):
            yield (
                Point(Idea.MAKE_A_VOID, card),
                choice.gains(trumps) & choice.with_ruff(choice.rest),
            )
    if count(choice.other) > 1:
        yield Point(Idea.KEEP_HIGH_CARDS, choice.other), choice.gains(choice.other)


def _at_misere(choice: Choice) -> Candidates:
    deal, fatal = choice.deal, choice.bad.first_won
    is_discard = deal.phase is Phase.DISCARDING
    if not is_discard:
        idea = Idea.DUCK if deal.table else Idea.LEAD_LOW
        yield Point(idea, choice.other), choice.taker(choice.bad) == choice.other
    is_shed = fatal & (choice.card if is_discard else choice.run(choice.card)) != 0
    yield Point(Idea.SHED_A_DANGER, choice.card), is_shed
    if choice.trumps != choice.bad.trumps[0]:
        yield Point(Idea.NAME_TRUMPS, choice.other, "misère"), fatal & choice.bad.trumps != 0
    for card in each(choice.other):
        yield Point(Idea.KEEP_A_LOW_CARD, card), fatal & choice.suit(card) & ~card != 0
    later_leads = choice.good.tricks[deal.trick + 1 :, 0].sum(axis=0)
    for card in each(choice.card):
        yield Point(Idea.SHED_A_DANGER, card, "suit"), fatal & choice.suit(card) != 0
        if not choice.rest & choice.suit(card):
            yield Point(Idea.MAKE_A_VOID, card, "misère"), later_leads & choice.suit(card) != 0


def _against_misere(choice: Choice) -> Candidates:
    deal, good, other = choice.deal, choice.good, choice.other
    is_caught = good.takers & choice.declarers != 0
    idea = Idea.DUCK if deal.table else Idea.LEAD_LOW
    yield Point(idea, way="declarer's"), is_caught[deal.trick]
    fatal = good.takers[is_caught.argmax(axis=0), np.arange(len(good))]
    yield Point(Idea.KEEP_A_LOW_CARD, other, "declarer's"), fatal & choice.suit(other) > other
    is_in_the_way = choice.bad.won & choice.run(choice.card) != 0
    if deal.table:
        yield Point(Idea.TAKE_THE_TRICK, way="lead"), choice.taker(good) == choice.card
    yield Point(Idea.SHED_A_DANGER, choice.card, "declarer's"), is_in_the_way
    if not deal.table:
        follows = good.tricks[deal.trick].sum(axis=0) & choice.declarers & choice.suit(choice.card)
        yield Point(Idea.LEAD_LOW, way="strip"), follows != 0
    elif other & deal.beating:
        yield Point(Idea.LEAVE_PARTNERS_TRICK, way="lead"), choice.taker(choice.bad) == other
    yield (
        Point(Idea.SHED_A_DANGER, choice.card, "suit"),
        choice.bad.won & choice.suit(choice.card) & ~good.won != 0,
    )
