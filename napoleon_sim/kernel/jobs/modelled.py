"""Deals that fit what one seat knows, at a table that doesn't shuffle.

Each is a remembered deal with its suits renamed, and its ranks dealt afresh within their bands. A
remembered deal is weighed by the chance that this would put the known cards where they are, and by
the greatest weight that each seat's call and cards give any hand of its pattern. A hand with less
than that weight is then kept in proportion, and a misfit starts the whole draw again.

Too few remembered deals hold any one hand, which is why ranks are dealt afresh. The bands are A, K,
Q to J, 10 to 6, and 5 to 2. Whole suits alone would be far out, as an ace tends to lie among the
cards of the trick that it led. If under about 300 deals fit, the bands are A, K and the rest, and
then whole suits. Failing that, and once an opponent has drawn, the unseen cards are dealt as if
shuffled, and a note says so. `search` always thinks of them so.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine.randomness import GUESSING, following, random_bits, scaled, scramble
from napoleon_sim.kernel.jit import inline, kernel
from napoleon_sim.kernel.jobs.patterns import BANDS, Patterns, pattern_at, patterns_of
from napoleon_sim.kernel.jobs.run_model import RunModel
from napoleon_sim.kernel.jobs.sampler import Sampler
from napoleon_sim.rules.cards import HAND_SIZE, Cards, count, lowest, union

_MOST_LIKE = 1 << 18
"""At most so many remembered deals are kept for one question."""
_FEWEST_LIKE = 300
"""Bands are too fine if the remembered deals that fit are worth fewer than so many equal ones."""
_PILOT_DEALS = 32
_PILOT_TRIES = 6400
"""Bands are no use either if this many tries don't find so many deals."""
_FRACTION = 1 << 53


class _Plan(NamedTuple):
    """A sampler as its kernel sees it."""

    patterns: Patterns
    like: Array
    """The patterns of remembered deals that are equally likely, with shape (deals, seats)."""
    held: Array
    """With shape (rows,). Rows after the seats have a card of the stock each."""
    unseen: Cards
    lists: Array
    """The hands that fit each seat of which more is known than its cards, end to end."""
    starts: Array
    """Where each seat's list starts, and then where the last ends."""
    chances: Array
    """For each of `lists`, its weight as a share of the greatest in its pattern."""


@dataclass(frozen=True)
class ModelledSampler(Sampler):
    """Where no remembered deals are like enough, it draws as if the pack were shuffled."""

    model: RunModel = field(kw_only=True)

    @classmethod
    def like(cls, plain: Sampler, model: RunModel) -> "ModelledSampler":
        found = cls(plain.pack, plain.clues, plain.evidence, dead=plain.dead, model=model)
        vars(found).update(vars(plain))  # with the lists that it has made
        return found

    @property
    def is_as_if_shuffled(self) -> bool:
        return self._modelled is None

    @property
    def most_layouts(self) -> float:
        return np.inf

    def draw(self, seed: int, first: int, deals: int, tries: int = 1 << 62) -> tuple[Array, int]:
        if self._modelled is None:
            return super().draw(seed, first, deals, tries)
        return _drawn(self._modelled, seed, first, deals, tries)

    @cached_property
    def _modelled(self) -> _Plan | None:
        """The plan for the finest bands that serve. None follows a hidden hand through a draw."""
        if any(clue.exchange for clue in self.clues):
            return None
        plans = filter(None, (self._plan_for(patterns_of(self.pack, own)) for own in BANDS))
        for plan in plans:
            if _drawn(plan, 0, 0, _PILOT_DEALS, _PILOT_TRIES)[0].shape[1] == _PILOT_DEALS:
                return plan
        return None

    def _plan_for(self, patterns: Patterns) -> _Plan | None:
        seats, held = self.model.dealt_in, [clue.held for clue in self.clues]
        weights = np.array([_chances_of_holding(patterns, own) for own in held[:seats]])
        lists, chances = [np.zeros(0, np.int64)] * seats, [np.zeros(0, np.float32)] * seats
        for seat in filter(self.narrows, range(seats)):
            lists[seat], own = self.fitting(seat)
            which, greatest = patterns.of_hands(lists[seat]), np.zeros(weights.shape[1], own.dtype)
            np.maximum.at(greatest, which, own)
            weights[seat] *= greatest
            chances[seat] = np.divide(own, greatest.take(which), dtype=np.float32)
        undealt = self.pack.cards & ~self.unseen & ~union(held[:seats])
        if (like := _like_deals(self.model, patterns, weights, undealt)) is None:
            return None
        starts = np.cumsum([0, *map(len, lists)])
        listed = np.concatenate(lists), starts, np.concatenate(chances)
        return _Plan(patterns, like, np.array(held), self.unseen, *listed)

    def __reduce__(self) -> tuple[Any, ...]:
        _, fields = super().__reduce__()
        return ModelledSampler.like, (Sampler(*fields), self.model)


def _chances_of_holding(patterns: Patterns, held: Cards) -> Array:
    """Give in proportion the chance that a hand of each pattern has these cards: (patterns,)."""
    chances = np.ones(len(patterns.counts))
    for cell, cards in enumerate(np.bitwise_count(patterns.cells & held).tolist()):
        for earlier in range(cards):
            chances *= (patterns.counts[:, cell] - earlier).clip(min=0)
    return chances


def _like_deals(
    model: RunModel, patterns: Patterns, weights: Array, undealt: Cards
) -> Array | None:
    """Give `_Plan.like`, if enough deals fit. `weights` has shape (seats, patterns).

    Most deals are passed over at a glance at the most telling seat, by a chance that is made good.
    """
    by_naming = weights.astype(np.float32).take(patterns.renamed, axis=1)
    best = by_naming.max(axis=2)
    usual = best @ patterns.sizes / patterns.sizes.sum()
    if not usual.all():
        return None
    telling = int((usual / best.max(axis=1)).argmin())
    looked_at = (best[telling] / usual[telling] * (_MOST_LIKE / model.packs.size)).clip(max=1)
    out = np.bitwise_count(patterns.cells & undealt).astype(np.int64)
    like, found = np.zeros((_MOST_LIKE, len(weights)), np.uint16), np.zeros(_MOST_LIKE)
    scan = _Scan(model.packs, model.places, telling, looked_at, by_naming, out, out.nonzero()[0])
    _find_like(patterns, scan, like, found)
    if not found.any() or found.sum() ** 2 < _FEWEST_LIKE * (found**2).sum():
        return None
    marks = (np.arange(_MOST_LIKE) + 1 / 2) * (found.sum() / _MOST_LIKE)
    return np.asarray(like.take(np.searchsorted(found.cumsum(), marks), axis=0))


class _Scan(NamedTuple):
    packs: Array
    places: Array
    telling: int
    looked_at: Array
    """The chance of a closer look at a deal, by the telling seat's pattern."""
    by_naming: Array
    """Each seat's weight, with shape (seats, patterns, namings of the suits)."""
    out: Array
    """How many cards of each cell are known to be in no hand."""
    cells_out: Array


@kernel
def _find_like(patterns: Patterns, scan: _Scan, like: Array, weights: Array) -> None:
    """Fill in the patterns and weights of deals that fit, each under one naming of the suits."""
    found, cards, own = 0, scan.packs.shape[1], scan.places[scan.telling]
    for row in range(len(scan.packs)):
        pack = scan.packs[row]
        for depth in range(cards):
            chance = scan.looked_at[pattern_at(patterns, pack, depth, own)]
            if chance and _fraction(2 * (row * cards + depth) + 1) < chance:
                for seat in range(len(scan.places)):
                    like[found, seat] = pattern_at(patterns, pack, depth, scan.places[seat])
                weights[found] = _name_suits(patterns, scan, like[found], row * cards + depth)
                weights[found] /= chance
                found += weights[found] > 0
                if found == len(like):
                    return


@inline
def _name_suits(patterns: Patterns, scan: _Scan, deal: Array, number: int) -> float:
    """Rename a deal's suits in a way that is picked by its weight, and sum the ways' weights."""
    total, picked, namings = 0.0, 0, patterns.renamed.shape[1]
    for naming in range(namings):
        weight = 1.0
        for seat in range(len(deal)):
            weight *= scan.by_naming[seat, deal[seat], naming]
        for at in range(len(scan.cells_out) if weight else 0):
            cell = scan.cells_out[at]
            left = count(patterns.cells[cell])
            for seat in range(len(deal)):
                left -= patterns.counts[patterns.renamed[deal[seat], naming], cell]
            for earlier in range(scan.out[cell]):
                weight *= max(left - earlier, 0)
        total += weight
        if weight and _fraction(2 * (number * namings + naming)) * total < weight:
            picked = naming
    for seat in range(len(deal)):
        deal[seat] = patterns.renamed[deal[seat], picked]
    return total


@inline
def _fraction(number: int) -> float:
    """Give the random number under 1 that belongs to a whole number."""
    return (scramble(following(0, number)) & _FRACTION - 1) / _FRACTION


def _drawn(plan: _Plan, seed: int, first: int, deals: int, tries: int) -> tuple[Array, int]:
    hands = np.zeros((len(plan.held), deals), np.int64)
    drawn, used = _draw(plan, seed, first, tries, hands)
    return hands[:, :drawn], used


@kernel
def _draw(plan: _Plan, seed: int, first: int, tries: int, hands: Array) -> tuple[int, int]:
    used = 0
    for deal in range(hands.shape[1]):
        state, fits = random_bits(seed, first + deal, GUESSING), False
        while not fits:
            if used == tries:
                return deal, used
            used, state = used + 1, following(state, 1)
            fits = _try_once(plan, scramble(state), hands[:, deal])
    return hands.shape[1], used


@inline
def _try_once(plan: _Plan, state: int, hands: Array) -> bool:
    like, patterns, free = plan.like[scaled(state, len(plan.like))], plan.patterns, plan.unseen
    for seat in range(len(like)):
        hand = plan.held[seat]
        for card in range(HAND_SIZE):
            cell, state = patterns.members[like[seat], card], following(state, 1)
            if count(hand & patterns.cells[cell]) < patterns.counts[like[seat], cell]:
                hand |= _any_of(free & ~hand & patterns.cells[cell], state)
        start, stop, state = plan.starts[seat], plan.starts[seat + 1], following(state, 1)
        if start < stop:
            at = start + np.searchsorted(plan.lists[start:stop], hand)
            if at == stop or plan.lists[at] != hand or _fraction(state) >= plan.chances[at]:
                return False
        hands[seat], free = hand, free & ~hand
    for row in range(len(like), len(hands)):
        state = following(state, 1)
        hands[row] = plan.held[row] or _any_of(free, state)
        free &= ~hands[row]
    return True


@inline
def _any_of(cards: Cards, state: int) -> Cards:
    for _ in range(scaled(scramble(state), count(cards))):
        cards &= cards - 1
    return lowest(cards)
