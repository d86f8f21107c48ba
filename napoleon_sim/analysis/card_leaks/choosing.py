"""Choosing the leaks: try every other card, and search for the rules that would have gained most.

A rule sees only what the seat saw, so it can't gain by knowing where the cards lay.
"""

import heapq
import itertools
from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis.card_leaks.situations import (
    FACTS,
    MOVES,
    SCENES,
    Leak,
    Topic,
    facts_of,
    scenes_of,
)
from napoleon_sim.analysis.card_leaks.trying import other_cards
from napoleon_sim.analysis.card_leaks.turns import CardTurns
from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.jobs.other_cards import sums_by_fact
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import HAND_SIZE

MOST_LEAKS = 8
_MOST_FACTS = 4
_BEAM = 2
"""How many rules are carried on to one more fact, by each of two measures."""
_ERRORS_DEDUCTED = 3
"""The standard errors that are taken off a rule's gain, as thousands of rules are tried."""
_PER_FACT = 0.93
"""What a rule's merit is multiplied by for each fact, so that a short one beats a like long one."""
_NEARLY_ALL = 0.97
"""A fact describes a leak if it keeps this share of it."""
_INFORMATIVE_SHARE = 0.8
"""A fact is worth telling if it holds at under this share of the scene's turns."""
_DESCRIPTIONS = (Topic.CHOSEN, Topic.PLACE, Topic.CONTRACT, Topic.TRICK)
_TOPICS = np.array([fact.topic for fact in FACTS])

_NO_CHANGE = HAND_SIZE
_TRIED = np.dtype(
    [
        ("facts", np.int64),
        ("gains", np.int32, HAND_SIZE + 1),  # for each legal card from the lowest, and no change
        ("picks", np.uint8, len(MOVES)),  # which of those each move comes to
        ("scene", np.uint8),
    ],
    align=True,
)


def try_other_cards(table: Table, first: int, count: int) -> Sums:
    """Give as `keep` a record of each turn at which another card would have changed the chips."""
    tried = other_cards(table, np.arange(first, first + count) + Block.CHOOSING_CARD_LEAKS)
    return {"keep": _records(tried.turns, tried.gains.T)}


def _records(turns: CardTurns, gains: Array) -> Array:
    tried = np.empty(len(turns), _TRIED)
    tried["facts"], tried["gains"], tried["scene"] = facts_of(turns), gains, scenes_of(turns)
    for number, move in enumerate(MOVES):
        card = move.card(turns)
        is_change = (card != 0) & (card != turns.card)
        place = np.bitwise_count(turns.legal & card - 1)
        tried["picks"][:, number] = np.where(is_change, place, _NO_CHANGE)
    return tried


def choose_leaks(tried: Array) -> list[Leak]:
    """Pick the best rule, and then the best for the turns that it leaves alone, and so on."""
    scenes = [_SceneRecords(tried[tried["scene"] == scene]) for scene in range(len(SCENES))]
    # A rule seldom gets better as turns are taken, so only the one on top is searched for again.
    every = itertools.product(range(len(SCENES)), range(len(MOVES)))
    heap = [(-np.inf, -1, Leak(scene, (), move)) for scene, move in every]
    leaks: list[Leak] = []
    while heap and len(leaks) < MOST_LEAKS:
        worth, leaks_then, leak = heapq.heappop(heap)
        records = scenes[leak.scene]
        if leaks_then == len(leaks):
            leaks.append(leak._replace(facts=records.described(leak)))
            records.take(leaks[-1])
            heapq.heappush(heap, (worth, -1, leak))
            continue
        merit, facts = records.of_move(leak.move).best_rule()
        if merit > 0:
            heapq.heappush(heap, (-merit, len(leaks), leak._replace(facts=facts)))
    return leaks


class _SceneRecords:
    """The records of one scene, and which of its turns the leaks so far have taken."""

    def __init__(self, tried: Array) -> None:
        self._facts, self._gains = tried["facts"].copy(), tried["gains"].ravel()
        self._picks, self._is_taken = tried["picks"].T.copy(), np.zeros(len(tried), bool)

    def take(self, leak: Leak) -> None:
        required = _set_of(leak.facts)
        is_changed = self._picks[leak.move] != _NO_CHANGE
        self._is_taken |= is_changed & (self._facts & required == required)

    def described(self, leak: Leak) -> tuple[int, ...]:
        """Add facts that hardly narrow a leak, but that tell a reader where to look."""
        facts, records = leak.facts, self.of_move(leak.move)
        usual = sums_by_fact(self._facts, np.ones((len(self._facts), 3), np.int64), 0)
        is_informative = usual[: len(FACTS), 0] < _INFORMATIVE_SHARE * len(self._facts)
        for topic in _DESCRIPTIONS:
            merits, _, shares = records.with_each_fact(facts)
            fits = (topic == _TOPICS) & _is_free(facts) & (merits[:-1] >= _NEARLY_ALL * merits[-1])
            if topic != Topic.CHOSEN:
                fits &= is_informative & (shares[:-1] >= _NEARLY_ALL)
            facts = (*facts, *np.flatnonzero(fits)[:1].tolist())
        return facts

    def of_move(self, move: int) -> "_MoveRecords":
        at = np.flatnonzero(self._picks[move] != _NO_CHANGE)
        gains = self._gains.take(at * (HAND_SIZE + 1) + self._picks[move].take(at))
        at, gains = at[gains != 0], gains[gains != 0].astype(np.int64)
        values = np.column_stack([gains, gains**2, gains * self._is_taken.take(at)])
        return _MoveRecords(self._facts.take(at) | 1 << len(FACTS), values)


class _MoveRecords(NamedTuple):
    """The turns at which one move would have changed the chips."""

    facts: Array
    """The facts at each turn as bits, shape (turns,), with one more bit that is always set."""
    values: Array
    """The gain, its square, and the gain if the turn is taken, with shape (turns, 3)."""

    def best_rule(self) -> tuple[float, tuple[int, ...]]:
        """Give the best merit that a beam search finds, and the facts that have it."""
        best: tuple[float, tuple[int, ...]] = (0.0, ())
        beam: list[tuple[int, ...]] = [()] if len(self.facts) else []
        for size in range(_MOST_FACTS + 1):
            by_merit, by_promise = (dict[tuple[int, ...], float]() for _ in range(2))
            for facts in beam:
                merits, promises, _ = self.with_each_fact(facts)
                best = max(best, (merits[-1] * _PER_FACT**size, facts), key=lambda own: own[0])
                for scores, found in ((merits, by_merit), (promises, by_promise)):
                    scores = np.where(_is_free(facts), scores[:-1], -np.inf)
                    for fact in np.argsort(-scores, kind="stable")[:_BEAM].tolist():
                        found[tuple(sorted((*facts, fact)))] = scores[fact]
            found_by = (by_merit, by_promise)
            tops = (heapq.nlargest(_BEAM, own, key=own.__getitem__) for own in found_by)
            beam = list(dict.fromkeys(itertools.chain(*tops)))
        return best

    def with_each_fact(self, facts: tuple[int, ...]) -> tuple[Array, Array, Array]:
        """Measure the rule with each further fact, and last with none.

        Its *merit* is what it surely gains, with the turns that are taken counted against it. Its
        *promise* is how far it does better than the rule without that fact, which leads the search
        through rules that lose. The third figure is its share of that rule's turns, by stakes.
        """
        sums = sums_by_fact(self.facts, self.values, _set_of(facts))[: len(FACTS) + 1]
        gains, squares, taken = sums.T
        fresh, shares = gains - taken - np.abs(taken), squares / max(squares[-1], 1)
        return fresh - _ERRORS_DEDUCTED * np.sqrt(squares), fresh - shares * fresh[-1], shares


def _set_of(facts: tuple[int, ...]) -> int:
    return sum(1 << fact for fact in facts)


def _is_free(facts: tuple[int, ...]) -> Array:
    """Tell for each fact whether none of these is on its topic."""
    return np.asarray((_TOPICS[:, None] != _TOPICS[list(facts)]).all(axis=1))
