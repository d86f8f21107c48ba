"""What the other seats' calls and cards say about their hands.

A call lower than any that the bidder makes there (for a solved bidder, than 95% of its calls) is
read broadly. Any other call that it never makes is read as its nearest call; failing that, as
`chances` would mean it; failing that, as any hand. The same happens to the seat with the fewest
hands when under one draw in 16,000 fits. A note says so, and also when a call fits under 100 hands,
when a card is one that most likely hands wouldn't have played, or when deals that fit are so slow
to find that sampling stops short of the precision.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from napoleon_sim.analysis.advice.notes import Note, NoteKind
from napoleon_sim.errors import NapError
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import CERTAIN, BidTable, auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.inference import TOUCHING, Evidence, call_chances
from napoleon_sim.kernel.jobs.modelled import ModelledSampler
from napoleon_sim.kernel.jobs.sampler import Clue, Sampler
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import Cards, count
from napoleon_sim.rules.contracts import PASS, Call, Rules
from napoleon_sim.rules.deal import Deal, Phase
from napoleon_sim.strategies import load_bidder
from napoleon_sim.strategies.bidders import BEST_HEURISTIC

_PILOT_DEALS = 64
"""A pilot sample must find this many deals that fit, or the calls are read more loosely."""
_PILOT_TRIES = 1_000_000
"""The pilot sample makes at most this many draws."""
_PILOT_SEED = 0
"""It is fixed, so that how a call is read doesn't depend on the user's seed."""
_TRIES_ALLOWED = 60_000_000
"""The sampler makes about this many draws in a second or so."""
_FEW_HANDS = 100
"""A call that fewer hands than this would make gets a note."""
_NEGLIGIBLE_SHARE = 0.05
"""A mixed bidder that calls so low with at most this share of hands is taken never to."""
_WEAKEST_SHARE = 1 / 3
"""A call too low for the bidder is read as at least this share of its weakest hands.

Reading it as only the very worst would have the advice bet on that, and lose to someone who is
merely timid.
"""


class Reading(NamedTuple):
    """A sampler of the deals that fit the calls and cards, with what it had to assume."""

    sampler: Sampler
    notes: list[Note]
    affordable: int
    """How many deals that fit can be found in a second or so."""


class _Meaning(NamedTuple):
    """One way to read a call."""

    chances: Array | None
    """Each class's weight of making the call, shape (classes,), or `None` if all are alike."""
    told: Note | None = None
    """How the call was read, if not at face value."""


def read_table(table: Table, deal: Deal, clues: Sequence[Clue], dead: Cards = 0) -> Reading:
    """Add to what is known of each hand that it would have made its seat's call and its plays.

    Where no deal fits, the seat with the fewest hands is read more loosely, until one does.
    """
    calls, is_in_play = deal.spoken, deal.phase is Phase.PLAYING
    hidden = [seat for seat in range(len(calls)) if count(clues[seat].held) < clues[seat].size]
    meanings = {seat: _meanings(table, calls, seat) for seat in hidden}
    chosen = {seat: next(meanings[seat]) for seat in hidden}
    evidence, blocked = Evidence(table, deal) if is_in_play else None, set[int]()
    while True:
        read = {seat: meaning.chances for seat, meaning in chosen.items()}
        called = [
            clue._replace(chances=read.get(seat, clue.chances)) for seat, clue in enumerate(clues)
        ]
        sampler = Sampler(table.rules.pack, called, evidence, dead=dead)
        sizes = {seat: sampler.how_many(seat) for seat in hidden if sampler.narrows(seat)}
        is_of_a_kind = deal.to_move not in hidden and sampler.narrows(deal.to_move)
        if is_of_a_kind and not sampler.how_many(deal.to_move):
            raise NapError("No hand of that kind can be made of the cards left: check the cards.")
        if all(sizes.values()):
            found, tries = sampler.draw(_PILOT_SEED, 0, _PILOT_DEALS, _PILOT_TRIES)
            if found.shape[1] == _PILOT_DEALS:
                break
            if evidence:
                evidence = None
                continue
        loosenable = [seat for seat in hidden if read[seat] is not None]
        if not loosenable:
            raise NapError(
                "No deal fits those cards and the suits that seats have shown out of: "
                "check the cards for a revoke."
            )
        seat = min(loosenable, key=sizes.__getitem__)
        if not chosen[seat].told:
            blocked.add(seat)
        chosen[seat] = next(meanings[seat])

    notes = [Note(NoteKind.CARDS_UNREAD)] if is_in_play and not evidence else []
    # Passes all round to the dealer are rare for a bold bidder, but nothing to remark on.
    is_passed_round = (
        table.dealt_in > 2
        and not any(calls[: table.dealt_in - 1])
        and len(calls) >= table.dealt_in - 1
    )
    for seat in hidden:
        about: dict[str, Any] = {
            "seat": seat,
            "call": table.rules.calls[calls[seat]],
            "who": table.seats[seat].name,
        }
        if (told := chosen[seat].told) and (calls[seat] or not is_passed_round):
            notes.append(told._replace(**about, is_blocked=seat in blocked))
        if read[seat] is not None and sizes[seat] < _FEW_HANDS and not clues[seat].held:
            notes.append(Note(NoteKind.FEW_HANDS, number=sizes[seat])._replace(**about))
        if evidence and sampler.has_played(seat):
            odd = _unlikely_plays(evidence, seat, found[seat])
            notes += [Note(NoteKind.ODD_CARD, card=card)._replace(**about) for card in odd]
    if table.model:
        sampler = ModelledSampler.like(sampler, table.model)
        notes += [Note(NoteKind.AS_IF_SHUFFLED)] if sampler.is_as_if_shuffled else []
    return Reading(sampler, notes, _TRIES_ALLOWED * _PILOT_DEALS // tries)


def _unlikely_plays(evidence: Evidence, seat: int, likely: Array) -> list[Cards]:
    """List the seat's cards that its player wouldn't have played from most `likely` hands."""
    fits = (evidence.likelihoods(seat, np.ascontiguousarray(likely)) >= TOUCHING).mean(axis=1)
    steps = zip(evidence.steps_of(seat), fits, strict=True)
    return [evidence.deal.plays[step] for step, share in steps if share < 1 / 2]


def _meanings(table: Table, calls: tuple[Call, ...], seat: int) -> Iterator[_Meaning]:
    """Yield the readings of one seat's call, from the most faithful to the loosest."""
    rules, call, bids = table.rules, calls[seat], table.seats[seat].bids
    nodes = auction_tree(rules, table.players).nodes
    here, unopposed = nodes[calls[:seat]], nodes[(PASS,) * seat]
    face_value = call_chances(table, bids, calls[:seat], call)
    if seat == table.players - 1 == rules.forced_seat(table.players) and sum(calls) == call == 1:
        # For that dealer, they are one call.
        face_value = face_value + call_chances(table, bids, calls[:seat], PASS)
    # A solved bidder keeps traces of low calls that it has all but given up.
    rare = _NEGLIGIBLE_SHARE if bids.is_mixed else 0
    by_group = bids.by_group(here)[:, : len(rules.calls)]
    is_misere = np.array([False, *(bid.is_misere for bid in rules.ladder)])
    up_to = (by_group * ~is_misere).cumsum(axis=1)
    shares = bids.sizes @ up_to / bids.sizes.sum() / CERTAIN
    if rules.peep:  # a call that is seldom made blind may be common after a look
        shares[call] = max(
            shares[call], np.average(face_value, weights=classes_of(rules.pack).weights) / CERTAIN
        )
    if not is_misere[call] and shares[call] <= rare:
        high = int(np.argmax(shares >= min(_WEAKEST_SHARE, shares[-1])))
        if 0 < shares[high] < 1:
            told = Note(NoteKind.AT_MOST, like=rules.calls[high])
            yield _Meaning(up_to[bids.groups, high], told)
    elif face_value.any():
        yield _Meaning(None if face_value.min() == face_value.max() else face_value)

    def nearby(bidder: BidTable, whose: str, reach: float) -> Iterator[_Meaning]:
        for near in _nearest(rules, call, reach):
            chances = bidder.chances(unopposed, near)
            if chances.min() < chances.max():
                yield _Meaning(
                    chances, Note(NoteKind.AS_OPENING, like=rules.calls[near], detail=whose)
                )

    yield from nearby(bids, "", reach=1)
    yield from nearby(load_bidder(BEST_HEURISTIC, rules, table.players), BEST_HEURISTIC, 5)
    yield _Meaning(None, Note(NoteKind.ANY_HAND))


def _nearest(rules: Rules, call: Call, reach: float) -> list[Call]:
    """List the calls that promise within `reach` tricks of this one, nearest first.

    A bid is never read as a pass, nor Misère as another bid.
    """
    tricks = {PASS: 0} | {rung: bid.target or -9 for rung, bid in enumerate(rules.ladder, start=1)}
    if call == PASS:
        tricks[PASS] = min((target for target in tricks.values() if target > 0), default=1) - 1
    else:
        del tricks[PASS]
    distance = {other: abs(target - tricks[call]) for other, target in tricks.items()}
    return sorted(
        (other for other in distance if distance[other] <= reach), key=distance.__getitem__
    )
