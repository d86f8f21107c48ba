"""The state of the engine: many deals side by side, one in each lane, all at the same point."""

from collections.abc import Iterator
from copy import copy
from functools import lru_cache
from typing import Self, cast

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import Sight
from napoleon_sim.kernel.simd import (
    Memory,
    Span,
    Value,
    Vector,
    folded,
    per_lane,
    rows,
    single,
    singles,
    smallest,
    when,
    where,
)
from napoleon_sim.kernel.table import Table
from napoleon_sim.kernel.turn import BARE_JOKER, STEPS, SUIT_BITS, Hand, Turn
from napoleon_sim.rules.cards import HAND_SIZE
from napoleon_sim.rules.contracts import MAX_PLAYERS, MOST_CALLS, Rules

MOST_FEATURES = 64
GOAL, NO_TRUMPS, WIN, LOSE, DRAW, LEADS_LOWEST, TAKES_POOL = _TERMS = range(7)
"""The terms of a call. All but its goal are as a `Contract` or the `Rules` give them."""


class Lanes(Turn):
    """All that is known of the deals in hand. A player sees only the part that is a `Turn`."""

    # The table
    seed = single()
    pack = single()
    """Its cards, as a mask."""
    everyone = single()
    """How many seats are in the settling, with any dealer who sits out."""
    parts_a_chip = single()
    may_lead_lowest = single()
    """Whether any bid must."""
    ladder = single()
    """How many calls there are, with the pass."""
    terms = singles(MOST_CALLS, len(_TERMS))

    # The deal
    first = single()
    """How many of the job's deals came before these."""
    round = single()
    """Which of the job's `rounds` these are."""
    number = per_lane(np.int64)
    dealt = rows(MAX_PLAYERS + 1, HAND_SIZE)
    """Each hand's cards in ascending order, and then the `stock`. `hand_of` says whose each is."""
    keys = rows(MAX_PLAYERS, dtype=np.uint32)
    """Each hand's key, which fixes its class."""
    keys_after_look = rows(MAX_PLAYERS, dtype=np.uint32)
    """Each hand's `key_after_look`, where a seat may peep."""
    script = single()
    """The number of the script by which the deals are now played."""
    shift = single()

    # The auction
    speaker = single()
    groups = rows(2, MAX_PLAYERS, dtype=np.uint32)
    """Each hand's group, blind and after a look, for the bidder that `grouped_for` names."""
    grouped_for = singles(MAX_PLAYERS)
    cell = per_lane(np.uint32)
    nodes = rows(MAX_PLAYERS, dtype=np.uint16)
    """The node of the auction at which each seat calls."""
    calls = rows(MAX_PLAYERS)
    """Each seat's call, in which a forced bid is the lowest bid."""
    spoken = rows(MAX_PLAYERS)
    """Each seat's call as it was made, which the next script may take over."""
    answers = rows(len(Sight) - 1, MAX_PLAYERS)
    """Where seats may peep, what each would call blind, whether it looks, and its call if so."""
    peeps = per_lane()
    """A bit for each seat that has paid to look."""
    is_forced = per_lane()
    is_void = per_lane()
    """Whether the lane is past the job's last deal, or its script can't be followed."""
    contract = per_lane()
    """The highest call, which is a pass in a deal that is thrown in."""

    # The exchange
    held = per_lane(np.int64)
    """A mask of the declarer's cards, with those that it has `drawn`."""
    drawn = per_lane(np.int64)
    thrown = per_lane(np.int64)
    kept = rows(HAND_SIZE)
    discards = rows(HAND_SIZE)
    """The cards that were `thrown`, and then zeros."""

    # The play
    must_lead_low = per_lane()
    """Whether the card now due must be the lowest of its suit."""
    hands = rows(MAX_PLAYERS, HAND_SIZE)
    """The cards left, ascending and then zeros, with the hands in this trick's order of play."""
    winning_turn = per_lane()
    """Where the winner of the trick so far comes in that order."""
    given = per_lane()
    """The card that a script or the job gives for this step, or 0."""
    waiting = per_lane()
    """A bit for the seat to play, if its player is to be asked."""
    asked_seats = single()
    """A bit for each seat of the player that is being asked."""
    card = per_lane()
    """The player's answer."""
    chosen = rows(STEPS)
    """The players' answers by step, which differ from `plays` where a card was given."""

    # The settling
    chips = rows(MAX_PLAYERS, dtype=np.int32)
    """What each seat wins, with what it pays into the pool or takes from it."""
    pool = per_lane(np.int32)
    """With `stakes`, this is the `Carry` for which the deal is played."""
    stakes = per_lane(np.int32)
    ante = per_lane(np.int32)
    """What each seat paid in before the deal, where that counts towards its `chips`."""
    pool_gain = per_lane(np.int32)
    pool_taker = per_lane()
    forfeits = per_lane()
    """A bit for each seat whose Nap has failed."""

    # For a player that takes a `View`
    shown = rows(MAX_PLAYERS + 1, dtype=np.int64)
    """Masks of the cards that each seat has played, and last of those that any has."""
    steps_shown = singles(MAX_PLAYERS + 1)
    """How many of the plays are in each of those, which is brought up to date only when read."""

    # For a network
    options = rows(HAND_SIZE)
    """The cards that are to be scored, each in its place of the hand. A lone one isn't."""
    scores = rows(HAND_SIZE, dtype=np.uint32)
    situation = per_lane()
    features = rows(MOST_FEATURES)

    places = HAND_SIZE
    """How many cards `hand` shows. Code that is compiled for one trick needs only those left."""
    heeds_low_lead = True
    """Whether `legal` allows for a forced low lead. Code for a table without one is quicker."""

    @property
    def hand(self) -> Hand:
        return Hand(self.hands[self.turn, place] for place in range(self.places))

    def own_discard(self, place: Vector) -> Vector:
        return where(self.seat == self.declarer, self.discards[place])

    def stock(self, place: Value) -> Vector:
        """Give an undealt card, counted from the top, for a place under `stock_size`."""
        return self.dealt[self.players, place]

    @property
    def legal(self) -> Hand:
        """The cards that the seat may play."""
        cards, lower_suits, legal = self.hand.following(self.led), self.led & 0, []
        if not self.heeds_low_lead:
            return cards
        for card in cards:
            is_high = (card & lower_suits != 0) | (card >= BARE_JOKER)
            legal.append(where(is_high & (self.must_lead_low != 0), 0, card))
            lower_suits |= card & SUIT_BITS
        return Hand(legal)

    def worth(self, seat: Value) -> Vector:
        """Give a seat's chips with its share of what the pool gained, in parts of a chip."""
        return self.chips[seat] * self.parts_a_chip + self.pool_gain

    def at_each_trick(self) -> Iterator[Self]:
        """Have a block compiled once for each trick with a choice, and run the one that is due."""
        for trick in range(HAND_SIZE - 1):
            with when(self.trick == trick):
                deals = copy(self)
                deals.places = HAND_SIZE - trick
                yield deals

    @property
    def span(self) -> Span:
        """Where this vector's deals are among the job's, for reading and writing its arrays."""
        own = cast(Span, self.lanes)
        return Span(self.first + own.first, own.lanes, smallest(self.active - own.first, own.lanes))

    @property
    def is_asked(self) -> Vector:
        return self.waiting & self.asked_seats != 0

    def hand_of(self, seat: Value) -> Vector:
        """Give the row of `dealt` that a seat holds."""
        return self.round_the_table(seat + self.shift)

    def round_the_table(self, seat: Vector) -> Vector:
        """Give the seat that a count comes to, which may have gone past the dealer once."""
        return smallest(seat, seat - self.players)  # less than nothing wraps round to the top

    def term(self, column: int, calls: Vector) -> Vector:
        """Look up one of the terms of each deal's call, in the width of `calls`."""
        [found] = folded(
            self.ladder,
            [calls & 0],
            lambda call, last: [where(calls == call, self.terms[call, column], last[0])],
        )
        return found


def new_lanes(table: Table) -> Memory:
    lanes, rules = Memory(Lanes), table.rules
    lanes["players"], lanes["everyone"] = table.dealt_in, table.players
    lanes["seed"], lanes["parts_a_chip"] = table.seed, table.parts_a_chip
    lanes["stock_size"] = rules.stock_size
    lanes["may_lead_lowest"] = any(bid.leads_lowest for bid in rules.ladder)
    lanes["ladder"], lanes["terms"] = len(rules.calls), _terms_of(rules)
    lanes["pack"], lanes["stripped"] = rules.pack.cards, rules.pack.stripped
    lanes["has_joker"], lanes["every_bidder"] = rules.pack.joker, rules.every_bidder
    return lanes


@lru_cache(maxsize=64)
def _terms_of(rules: Rules) -> Array:
    terms = np.zeros((MOST_CALLS, len(_TERMS)), np.int64)
    for call, bid in enumerate(rules.ladder, start=1):
        terms[call, [GOAL, NO_TRUMPS, WIN, LOSE]] = (
            bid.target + 1,
            not bid.trumps,
            bid.win,
            bid.lose,
        )
        terms[call, [DRAW, LEADS_LOWEST]] = bid.draw, bid.leads_lowest
        terms[call, TAKES_POOL] = rules.takes_pool(call)
    return terms
