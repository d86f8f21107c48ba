"""How many fewer deals a command plays by default, for a player that runs as plain Python.

They are divided by 50. A player that takes over 50 microseconds a card gets a tenth of that, and a
tenth again for each further factor of ten. To time it, up to 24 made-up positions are put to it
first. `advise` and `review` then sample a fixed number of deals in place of reaching a precision,
and `solve` shrinks ten times further.
"""

import itertools
import random
import statistics
from collections.abc import Iterable, Iterator
from dataclasses import replace
from time import perf_counter

from napoleon_sim.kernel.players import Choose, InPython, Player, stop_if_debugger_quit
from napoleon_sim.kernel.purity import ONE_AT_A_TIME, borrowing_generators
from napoleon_sim.rules.cards import HAND_SIZE, each, lowest, union
from napoleon_sim.rules.contracts import PASS, Rules
from napoleon_sim.rules.deal import Deal
from napoleon_sim.rules.view import View, view_of

_LEAST_SLOWDOWN = 50
_USUAL_SECONDS = 50e-6
"""The time for one card up to which the slowdown is the least. Most take under half that."""
_STEP = 10
"""The slowdown rises by whole steps of this factor, so that it is the same from run to run."""
_TIMED_TURNS = 24
_FEWEST_TIMED_TURNS = 3
_PATIENCE = 0.5
"""In seconds."""


def slowdown_of(players: Iterable[Player], rules: Rules, seats: int) -> int:
    """Give what a default number of deals is divided by: 1, unless a player runs in Python."""
    players = list(players)
    least = _LEAST_SLOWDOWN if rules.stock_size and any(p.discards_slowly for p in players) else 1
    codes = [each.code for each in players if isinstance(each.code, InPython)]
    for code in codes:
        if not code.slowdown:
            with ONE_AT_A_TIME, borrowing_generators():
                code.slowdown = _timed(code.choose, rules, rules.dealt_in(seats))
    return max((code.slowdown for code in codes), default=least)


def _timed(choose: Choose, rules: Rules, seats: int) -> int:
    """Go by the median turn, which neither a busy machine nor a stop in a debugger moves."""
    seconds: list[float] = []
    for view in itertools.islice(_some_views(rules, seats), _TIMED_TURNS):
        start = perf_counter()
        try:
            choose(view)
        except (Exception, SystemExit) as error:  # a fault is for the run itself to report
            stop_if_debugger_quit(error)
        seconds.append(perf_counter() - start)
        if len(seconds) >= _FEWEST_TIMED_TURNS and sum(seconds) > _PATIENCE:
            break
    slowdown, limit = _LEAST_SLOWDOWN, _USUAL_SECONDS
    while statistics.median(seconds) > limit:
        slowdown, limit = slowdown * _STEP, limit * _STEP
    return slowdown


def _some_views(rules: Rules, seats: int) -> Iterator[View]:
    dice, calls = random.Random(0), [rules.parse_bid(None), *[PASS] * (seats - 1)]
    rules = replace(rules, ladder=tuple(replace(bid, draw=0) for bid in rules.ladder))
    while True:
        cards = dice.sample([*each(rules.pack.cards)], HAND_SIZE * seats)
        deal = Deal(rules, [union(cards[seat::seats]) for seat in range(seats)], calls)
        while deal.trick < HAND_SIZE - 1:
            yield view_of(deal, dice.getrandbits(31))
            deal.apply(lowest(deal.playable))
