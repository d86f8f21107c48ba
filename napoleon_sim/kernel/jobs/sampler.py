"""Deals that fit what one seat knows.

A hand's weight is its chance of making its seat's call and of playing its seat's cards. The seats
with the rarest hands draw from weighted lists, the others are dealt from what is left and kept by
their weights, and any clash or misfit starts the whole draw again. So kept deals follow the true
odds exactly, and each counts as one. Retrying only the seat that failed would not.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, cast

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import all_hands, classes_of, single_cards
from napoleon_sim.kernel.engine.randomness import GUESSING, following, random_bits, scaled, scramble
from napoleon_sim.kernel.jit import inline, kernel
from napoleon_sim.kernel.jobs.exchanges import Exchange
from napoleon_sim.kernel.jobs.inference import Evidence
from napoleon_sim.kernel.keys import hand_key
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import HAND_SIZE, Cards, count, each, union
from napoleon_sim.rules.deal import UNSEEN, Deal, Phase
from napoleon_sim.rules.pack import Pack

_HEAVIEST = 1 << 24
"""The weight of a list's likeliest hand. The least likely still has 1."""

_SHARE_SAMPLED = 4
"""A sample that stands in for a long list has one part in this many of `longest_list`."""
_TRIES_A_HAND = 30
"""How hard that sample is looked for."""
_MOST_HOLDINGS = 400_000
"""If a declarer may have held more sets of cards after its draw, a sample of so many stands in."""
_SIDE_BY_SIDE = 512
"""So many deals are tried together, a seat at a time, in loops that vectors can run."""
_STRAGGLERS = 8
"""Once no more than one hand in so many is short of cards, those are filled one by one."""
_POSITIVE = (1 << 62) - 1
"""A mask that shows the compiler that a number isn't negative, which spares it a test."""


class Clue(NamedTuple):
    """What is known of one seat's five cards, or of one card of the stock."""

    held: Cards = 0
    banned: Cards = 0
    chances: Array | None = None
    """The chance that a hand would have made this seat's call, with shape (classes,)."""
    size: int = HAND_SIZE
    exchange: Exchange | None = None
    """With one, the seat is dealt all that it had before discarding, and keeps the cards `held`."""


def one_known(players: int, seat: int, hand: Cards) -> list[Clue]:
    return [Clue(hand if other == seat else 0) for other in range(players)]


def clues_in(table: Table, deal: Deal) -> list[Clue]:
    """Give a clue for each seat, and then for each card of the stock that may yet matter.

    Once the declarer has discarded, its discards stand for the stock.
    """
    clues = [
        Clue(shown, deal.out_of_reach(seat)) if hand is None else Clue(hand)
        for seat, (hand, shown) in enumerate(zip(deal.hands, deal.shown, strict=True))
    ]
    stock = [*deal.stock, *[UNSEEN] * HAND_SIZE][: deal.rules.stock_size]
    if deal.phase is Phase.DISCARDING:
        clues[deal.declarer], stock = Clue(deal.dealt[deal.declarer] or 0), stock[: deal.bid.draw]
    elif deal.phase is not Phase.BIDDING:
        stock = list(each(deal.discards))
        if deal.bid.draw and not stock:
            size, exchange = HAND_SIZE + deal.bid.draw, Exchange(table, deal)
            clues[deal.declarer] = clues[deal.declarer]._replace(size=size, exchange=exchange)
    return clues + [Clue(card, size=1) for card in stock]


class _Plan(NamedTuple):
    """A sampler as its kernel sees it."""

    seats: Array
    """A row for each seat, in the order in which they are drawn, with the columns named below."""
    lists: Array
    """The hands that fit, for each seat that has a list, end to end."""
    running: Array
    """The weights of `lists`, summed from the start of each."""
    guides: Array
    """For each equal share of a list's weight, the first of its hands that reaches that share."""
    class_of_key: Array
    chances: Array
    unseen: Array


class _Tries(NamedTuple):
    """The tries that are made side by side, with no gaps. Each array has shape (tries,)."""

    deals: Array
    states: Array
    """Each deal has its own stream of random numbers, so none depends on the others."""
    taken: Array
    hands: Array
    """What the seat that is being filled would get."""
    chances: Array
    places: Array
    """Where each try is about to look in a table."""
    failed_deals: Array
    failed_states: Array


_SEAT, _HELD, _BANNED, _SIZE, _START, _STOP, _IS_DRAWN, _CHANCES, _TOP = _COLUMNS = range(9)


@dataclass(frozen=True)
class Sampler:
    pack: Pack
    clues: Sequence[Clue]
    evidence: Evidence | None = None
    longest_list: int | None = None
    """Where more hands than this fit a seat, a sample of them stands in, which is quicker."""
    dead: Cards = 0
    """Cards that are dealt to nobody, such as a widow that was seen."""

    @property
    def unseen(self) -> Cards:
        return self.pack.cards & ~union(clue.held for clue in self.clues) & ~self.dead

    def narrows(self, seat: int) -> bool:
        clue = self.clues[seat]
        return (
            bool(clue.banned or clue.exchange) or clue.chances is not None or self.has_played(seat)
        )

    def has_played(self, seat: int) -> bool:
        """Tell whether a seat has a hidden hand, of which its played cards say something."""
        is_hidden = count(self.clues[seat].held) < self.clues[seat].size
        return is_hidden and self.evidence is not None and bool(self.evidence.steps_of(seat))

    def fitting(self, seat: int) -> tuple[Array, Array]:
        """Give every hand that fits one seat's own clue, in ascending order, and its weight."""
        if self.clues[seat].exchange:
            return self._holdings[:2]
        if seat not in self._fitting:
            hands, weights = self._some(seat) if self._is_too_long(seat) else self._all(seat)
            if self.evidence and self.has_played(seat) and len(hands):
                weights = _whole(weights * self.evidence.likelihoods(seat, hands).prod(axis=0))
            self._fitting[seat] = hands, weights
        return self._fitting[seat]

    def how_many(self, seat: int) -> int:
        """Count the hands that fit one seat's own clue."""
        return int(self._weights(seat)[1].sum())

    @property
    def most_layouts(self) -> float:
        """A bound on the deals that fit, which is infinite if they can't all be listed."""
        if self._drawer is not None and self._ways(self._drawer) > _MOST_HOLDINGS:
            return math.inf
        return math.prod(
            self.how_many(seat) if self.narrows(seat) else self._ways(seat)
            for seat in range(len(self.clues))
        )

    @cached_property
    def layouts(self) -> tuple[Array, Array]:
        """Every deal that fits, with shape (rows, deals), and its weight, with shape (deals,)."""
        hands, weights = np.zeros((0, 1), np.int64), np.ones(1)
        for own, chances in map(self.fitting, range(len(self.clues))):
            fits = np.flatnonzero(hands.sum(axis=0)[:, None] & own == 0)
            so_far, added = np.divmod(fits, len(own)) if len(weights) > 1 else (fits * 0, fits)
            hands = np.vstack([hands.take(so_far, axis=1), own.take(added)])
            weights = weights.take(so_far) * chances.take(added)
        weights = _whole(weights) if weights.max() > _HEAVIEST else weights.astype(np.int64)
        return self._after_discards(hands), weights

    def draw(self, seed: int, first: int, deals: int, tries: int = 1 << 62) -> tuple[Array, int]:
        """Give `Deals.hands`, shape (rows, deals), and the tries used, which may run out first."""
        hands, used = self._drawn(self._plan, seed, first, deals, tries)
        return self._after_discards(hands), used

    def _drawn(
        self, plan: _Plan, seed: int, first: int, deals: int, tries: int
    ) -> tuple[Array, int]:
        hands, found = np.zeros((len(self.clues), deals), np.int64), np.zeros(deals, bool)
        room = _Tries(*np.zeros((len(_Tries._fields), _SIDE_BY_SIDE + 1), np.int64))
        used = _draw(plan, room, seed, first, tries, hands, found)
        return hands if found.all() else hands.compress(found, axis=1), used

    def _weights(self, seat: int) -> tuple[Array, Array]:
        """Give the weights of a seat's hands, and how many have each, if possible with no list."""
        clue = self.clues[seat]
        if clue.chances is None or clue.exchange or self.has_played(seat) or self.longest_list:
            weights = self.fitting(seat)[1]
            return weights, np.broadcast_to(1, len(weights))
        *_, sizes = _classed_hands(self.pack, self.unseen & ~clue.banned, clue.held)
        return clue.chances * (sizes > 0), sizes * (clue.chances > 0)

    def _ways(self, seat: int, barred: int = 0) -> int:
        """Count the ways to fill a hand, with so many of the unseen cards ruled out."""
        clue = self.clues[seat]
        return math.comb(max(count(self.unseen) - barred, 0), clue.size - count(clue.held))

    @cached_property
    def _drawer(self) -> int | None:
        return next((seat for seat, clue in enumerate(self.clues) if clue.exchange), None)

    @cached_property
    def _holdings(self) -> tuple[Array, Array, Array]:
        """What the drawer may have held, in ascending order, with each one's weight and five."""
        seat = cast(int, self._drawer)
        clue, most = self.clues[seat], self.longest_list or _MOST_HOLDINGS
        exchange = cast(Exchange, clue.exchange)
        known = clue.held | exchange.deal.widow
        if self._ways(seat) <= most:
            holdings = all_hands(self.unseen, known, clue.size)
        else:
            alone = Sampler(self.pack, [Clue(known, size=clue.size)], dead=~self.unseen)
            holdings = np.unique(alone.draw(known ^ self.unseen, 0, most)[0])
        banned = clue.banned & ~clue.held
        kept, weights = exchange.weighed(holdings, clue.held, banned, clue.chances)
        holdings, weights, kept = (own[weights > 0] for own in (holdings, weights, kept))
        if self.evidence and self.has_played(seat) and len(kept):
            weights *= self.evidence.likelihoods(seat, kept, holdings ^ kept).prod(axis=0)
        return holdings, _whole(weights) if len(kept) else weights, kept

    def _after_discards(self, hands: Array) -> Array:
        """Leave any drawer with five cards, and add a row for each of its discards."""
        if self._drawer is None:
            return hands
        holdings, _, kept = self._holdings
        fives = kept.take(np.searchsorted(holdings, hands[self._drawer]))
        thrown, hands[self._drawer] = hands[self._drawer] ^ fives, fives
        return np.vstack([hands, single_cards(thrown, self.clues[self._drawer].size - HAND_SIZE)])

    def _is_too_long(self, seat: int) -> bool:
        ways = self._ways(seat, count(self.unseen & self.clues[seat].banned))
        return ways > (self.longest_list or ways)

    def _all(self, seat: int) -> tuple[Array, Array]:
        clue = self.clues[seat]
        if clue.chances is None:
            hands = all_hands(self.unseen & ~clue.banned, clue.held, clue.size)
            return hands, np.ones(len(hands), np.uint16)
        hands, classes, _ = _classed_hands(self.pack, self.unseen & ~clue.banned, clue.held)
        chances = clue.chances.take(classes)
        fits = np.flatnonzero(chances > 0)
        return hands.take(fits), chances.take(fits)

    def _some(self, seat: int) -> tuple[Array, Array]:
        """Sample the hands that fit. They are drawn by their calls, and so have equal weights."""
        clue, wanted = self.clues[seat], (self.longest_list or 0) // _SHARE_SAMPLED
        plan = self._plan_of([seat], [], self.unseen & ~clue.banned, listed=[])
        hands, _ = self._drawn(plan, clue.held ^ self.unseen, 0, wanted, _TRIES_A_HAND * wanted)
        return np.sort(hands[seat]), np.ones(hands.shape[1], np.uint16)

    @cached_property
    def _fitting(self) -> dict[int, tuple[Array, Array]]:
        return {}

    @cached_property
    def _plan(self) -> _Plan:
        seats = range(len(self.clues))
        needs_list = self.has_played if self.longest_list else self.narrows
        listed = [seat for seat in seats if needs_list(seat) or seat == self._drawer]
        kept = {}
        for seat in listed:
            weights, sizes = self._weights(seat)
            share = (weights * sizes).sum() / weights.max() / self._ways(seat)
            kept[seat] = 0 if self._is_too_long(seat) else share
        drawn, taken = [], 0
        for seat in sorted(listed, key=kept.__getitem__):
            # A draw from a list trades the chance of a misfit for the chance of a clash.
            if seat == self._drawer or kept[seat] < self._ways(seat, taken) / self._ways(seat):
                drawn.append(seat)
                taken += self.clues[seat].size - count(self.clues[seat].held)
        dealt = sorted(set(seats) - set(drawn), key=lambda seat: kept.get(seat, 1))
        looked_up = [seat for seat in dealt if self.has_played(seat)]
        return self._plan_of(dealt, drawn, self.unseen, [*drawn, *looked_up])

    def _plan_of(
        self, dealt: list[int], drawn: list[int], unseen: Cards, listed: list[int]
    ) -> _Plan:
        rows = np.zeros((len(drawn) + len(dealt), len(_COLUMNS)), np.int64)
        lists, running, chances = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)], list[Array]()
        for row, seat in zip(rows, [*drawn, *dealt], strict=True):
            clue = self.clues[seat]
            row[[_SEAT, _HELD, _SIZE, _IS_DRAWN]] = seat, clue.held, clue.size, seat in drawn
            row[_BANNED] = 0 if seat in drawn else clue.banned  # a list has only what fits
            if seat in listed:
                hands, weights = self.fitting(seat)
                start = sum(map(len, lists))
                row[[_START, _STOP, _TOP]] = start, start + len(hands), weights.max()
                lists.append(hands)
                running.append(weights.cumsum(dtype=np.int64))
            elif clue.chances is not None:
                row[[_CHANCES, _TOP]] = len(chances), max(clue.chances.max(), 1)
                chances.append(clue.chances)
        return _Plan(
            rows,
            np.concatenate(lists),
            np.concatenate(running),
            np.concatenate([np.zeros(0, np.int32), *map(_guide_to, running[1 : len(drawn) + 1])]),
            classes_of(self.pack).of_key,
            np.array(chances or [np.zeros(1)], np.uint16),
            np.array(list(each(unseen)), np.int64),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Send only the fields, as the lists are rebuilt faster than they are sent."""
        return Sampler, (self.pack, self.clues, self.evidence, self.longest_list, self.dead)


@lru_cache(maxsize=1)
def _classed_hands(pack: Pack, cards: Cards, held: Cards) -> tuple[Array, Array, Array]:
    """Give all the hands, the class of each, and how many are in each class.

    Before the play, every other seat has the same ones.
    """
    hands, classes = all_hands(cards, held), classes_of(pack)
    own = classes.of_hands(hands)
    return hands, own, np.bincount(own, minlength=len(classes.hands))


def _guide_to(running: Array) -> Array:
    share = (running[-1] + len(running) - 1) // len(running)
    ending = np.bincount((running + (share - 1)) // share, minlength=len(running))
    return np.asarray(ending[: len(running)].cumsum(dtype=np.int32))


def _whole(weights: Array) -> Array:
    return np.asarray(np.ceil(weights * (_HEAVIEST / weights.max())), np.int64)


@kernel
def _draw(
    plan: _Plan, tries: _Tries, seed: int, first: int, most: int, hands: Array, found: Array
) -> int:
    """Fill in `hands`, mark the deals that were `found`, and give the tries used."""
    used = begun = failed = 0
    while used < most and (failed or begun < len(found)):
        while failed < _SIDE_BY_SIDE and begun < len(found):
            tries.failed_deals[failed] = begun
            tries.failed_states[failed] = random_bits(seed, first + begun, GUESSING)
            begun, failed = begun + 1, failed + 1
        live, failed = min(failed, most - used), 0
        used += live
        for at in range(live):
            tries.deals[at], tries.states[at] = tries.failed_deals[at], tries.failed_states[at]
            tries.taken[at] = 0
        for index in range(len(plan.seats)):
            row = plan.seats[index]
            for at in range(live):
                tries.states[at] = following(tries.states[at], 1)
                tries.chances[at] = scramble(tries.states[at])
            if row[_IS_DRAWN]:
                _pick(plan, row, tries, live)
            else:
                _deal(plan, row, tries, live)
                _weigh(plan, row, tries, live)
            live, failed = _sift(row, tries, live, failed, hands[row[_SEAT]])
        for at in range(live):
            found[tries.deals[at]] = True
    return used


@inline
def _pick(plan: _Plan, row: Array, tries: _Tries, live: int) -> None:
    """Pick hands of a list by their weights. The guide lands only a step or so short of each."""
    start, stop = row[_START], row[_STOP]
    whole = plan.running[stop - 1] & _POSITIVE
    share = (whole + stop - start - 1) // (stop - start) & _POSITIVE
    is_even = whole == row[_TOP] * (stop - start)
    for at in range(live):
        drawn = (tries.chances[at] & _POSITIVE) % whole
        place = start + drawn // share
        if not is_even:
            place = start + plan.guides[place]
            while plan.running[place] <= drawn:
                place += 1
        tries.places[at] = place
    for at in range(live):
        tries.hands[at] = plan.lists[tries.places[at] & _POSITIVE]


@inline
def _deal(plan: _Plan, row: Array, tries: _Tries, live: int) -> None:
    """Add unseen cards to each hand until it is full. One that is already taken adds nothing."""
    size, unseen, short = row[_SIZE], len(plan.unseen), live * (count(row[_HELD]) < row[_SIZE])
    for at in range(live):
        tries.hands[at] = row[_HELD]
    while short * _STRAGGLERS > live:
        for at in range(live):
            tries.places[at] = scaled(scramble(following(tries.states[at], 1)), unseen)
        for at in range(live):
            tries.places[at] = plan.unseen[tries.places[at] & _POSITIVE]
        short = 0
        for at in range(live):
            is_short = count(tries.hands[at]) < size
            tries.states[at] = following(tries.states[at], is_short)
            tries.hands[at] |= tries.places[at] * is_short & ~tries.taken[at]
            short += count(tries.hands[at]) < size
    for at in range(live if short else 0):
        while count(tries.hands[at]) < size:
            tries.states[at] = following(tries.states[at], 1)
            card = plan.unseen[scaled(scramble(tries.states[at]), unseen)]
            tries.hands[at] |= card & ~tries.taken[at]


@inline
def _weigh(plan: _Plan, row: Array, tries: _Tries, live: int) -> None:
    """Keep each dealt hand by its weight, and otherwise empty it."""
    top, weights = row[_TOP] & _POSITIVE, tries.places
    if not top:
        return
    if row[_STOP]:
        for at in range(live):
            weights[at] = _listed_weight(plan, row, tries.hands[at])
    else:
        chances = plan.chances[row[_CHANCES]]
        for at in range(live):
            tries.places[at] = hand_key(tries.hands[at])
        for at in range(live):
            tries.places[at] = plan.class_of_key[tries.places[at] & _POSITIVE]
        for at in range(live):
            weights[at] = chances[tries.places[at] & _POSITIVE]
    for at in range(live):
        tries.hands[at] *= (tries.chances[at] & _POSITIVE) % top < weights[at]


@inline
def _sift(row: Array, tries: _Tries, live: int, failed: int, hands: Array) -> tuple[int, int]:
    """Part the tries by whether the seat's hand fits, with no branch, and count both kinds."""
    kept, banned = 0, row[_BANNED] & ~row[_HELD]
    for at in range(live):
        deal, state = tries.deals[at], tries.states[at]
        hand, taken = tries.hands[at], tries.taken[at]
        hands[deal & _POSITIVE] = hand
        tries.deals[kept], tries.states[kept], tries.taken[kept] = deal, state, taken | hand
        tries.failed_deals[failed], tries.failed_states[failed] = deal, state
        fits = (hand != 0) & (hand & (taken | banned) == 0)
        kept, failed = kept + fits & _POSITIVE, failed + 1 - fits & _POSITIVE
    return kept, failed


@inline
def _listed_weight(plan: _Plan, row: Array, hand: Cards) -> int:
    at = _first_over(plan.lists, row[_START], row[_STOP], hand - 1)
    before = plan.running[at - 1] if at > row[_START] else 0
    return int(plan.running[at] - before) if plan.lists[at] == hand else 0


@inline
def _first_over(values: Array, start: int, stop: int, limit: int) -> int:
    """Find the first value over a limit in an ascending stretch, or else its last."""
    size = stop - start
    while size > 1:
        half = size >> 1
        start += half if values[start + half - 1] <= limit else 0
        size -= half
    return start
