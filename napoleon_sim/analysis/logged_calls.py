"""Which of a person's calls in a log can tell how they bid, and why the others can't."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from napoleon_sim.io.recalled import Recalled
from napoleon_sim.kernel.bidders import LOOK, Sight
from napoleon_sim.rules.cards import TRICK_COUNTS, Cards, best_five
from napoleon_sim.rules.contracts import PASS, Call, Rules

MOST_CALLS = 3_000


class Unused(StrEnum):
    """Why a deal's call is left out."""

    ABSENT = "not at the table, or sitting out"
    PASSED = "a pass with an unseen hand"
    OVERCALLED = "an overcalled bid with an unseen hand"
    NO_RESULT = "a bid with neither its hand nor its result"
    PEEPED = "a call after a peep, with the hand or the widow unseen"
    OTHER_RULES = "under other rules than most"


class LoggedCall(NamedTuple):
    """One of the person's calls."""

    rules: Rules
    players: int
    before: tuple[Call, ...]
    hand: Cards | None
    call: Call
    sight: Sight = Sight.BLIND
    """Where it is `CHOOSING`, the call is whether they peeped."""
    is_made: bool = False
    """How the bid ended, if the hand wasn't seen."""


class Evidence(NamedTuple):
    calls: list[LoggedCall]
    """They are all under the same rules."""
    left_out: dict[Unused, list[int]]
    """The numbers of the deals that each reason holds for."""
    unread_from: int | None
    """The number of the first deal that wasn't read, as there were calls enough."""


def evidence_in(log: Iterable[tuple[int, Recalled]], seat: int, name: str) -> Evidence:
    """Gather the calls of the person with this `name`, or else of the `seat`, counted from 1."""
    calls, unread_from = list[tuple[int, LoggedCall]](), None
    left_out: dict[Unused, set[int]] = {reason: set() for reason in Unused}
    for number, deal in log:
        if len(calls) >= MOST_CALLS:
            unread_from = number
            break
        for found in _calls_in(deal, (deal.seat_of(name) if name else seat) - 1):
            if isinstance(found, Unused):
                left_out[found].add(number)
            else:
                calls.append((number, found))
    tables = Counter(call.rules for _, call in calls)
    rules = max(tables, key=tables.__getitem__, default=None)
    left_out[Unused.OTHER_RULES] = {number for number, call in calls if call.rules != rules}
    return Evidence(
        [call for _, call in calls if call.rules == rules],
        {reason: sorted(numbers) for reason, numbers in left_out.items() if numbers},
        unread_from,
    )


def _calls_in(recalled: Recalled, seat: int) -> Iterator[LoggedCall | Unused]:
    """Yield a seat's choice to peep and its call, or else why the call is of no use."""
    deal = recalled.known
    if not 0 <= seat < deal.dealt_in:
        yield Unused.ABSENT
        return
    hand = deal.dealt[seat]
    call = LoggedCall(deal.rules, deal.players, deal.spoken[:seat], hand, deal.spoken[seat])
    if hand and deal.rules.peep:
        yield call._replace(call=LOOK if seat in deal.peeps else PASS, sight=Sight.CHOOSING)
    if seat not in deal.peeps:
        yield call if hand else _by_its_result(recalled, seat, call)
    elif hand and deal.widow:
        five = best_five(hand | deal.widow)
        yield call._replace(hand=five, sight=Sight.OF_USE if five != hand else Sight.NO_USE)
    else:
        yield Unused.PEEPED


def _by_its_result(recalled: Recalled, seat: int, call: LoggedCall) -> LoggedCall | Unused:
    if call.call == PASS:
        return Unused.PASSED
    if seat != recalled.known.declarer:
        return Unused.OVERCALLED
    tricks, gaps = [], recalled.gaps
    if recalled.tricks:
        tricks = [recalled.tricks[seat]]
    elif gaps and recalled.written.outcome:  # it may be another seat's bid that is undecided
        tricks = [own for own in range(TRICK_COUNTS) if gaps.allows(gaps.takes(seat, [own]))]
    ends = set(map(recalled.known.bid.is_made, tricks))
    return call._replace(is_made=ends.pop()) if len(ends) == 1 else Unused.NO_RESULT
