"""The exchange: the declarer draws from the stock, and discards back to five."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import numpy as np

from napoleon_sim.kernel.engine.card_bytes import mask_of, mask_of_all, take_lowest
from napoleon_sim.kernel.engine.lanes import DRAW, LEADS_LOWEST, Lanes
from napoleon_sim.kernel.engine.scripts import AS_DRAWN, Deals, Script
from napoleon_sim.kernel.engine.seats import asked_lanes, seats_by_player
from napoleon_sim.kernel.functions import make_compilable
from napoleon_sim.kernel.players import (
    Discard,
    IllegalDiscard,
    InPython,
    Outcome,
    Player,
    stop_if_debugger_quit,
)
from napoleon_sim.kernel.purity import ONE_AT_A_TIME, borrowing_generators, seed_generators
from napoleon_sim.kernel.simd import (
    Bound,
    Buffer,
    Callback,
    Callees,
    Memory,
    Vector,
    call_plain,
    counting,
    folded,
    lane_by_lane,
    routine,
    when,
    where,
)
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import HAND_SIZE, count
from napoleon_sim.rules.view import Draw


def exchange_stages(
    lanes: Memory, table: Table, deals: Deals, scripts: Sequence[Script]
) -> list[Bound]:
    """Give the routine that fills in `kept` and `discards`, if any deal may need it."""
    if not table.rules.stock_size or deals.tricks is not None:
        return []
    seats = seats_by_player(table, scripts)
    roster = [
        Callback(partial(_ask_in_python, lanes, player, player.discard))
        if isinstance(player.discard, InPython)
        else _ask_compiled.bind(lanes, discard=player.discard)
        for player in seats
    ]
    given = np.array([(each.discards, each.discards == AS_DRAWN) for each in scripts], np.int64)
    return [_exchange.bind(lanes, given, roster, np.column_stack([*seats.values()]))]


@routine
def _exchange(lanes: Lanes, given: Buffer, roster: Callees, seats: Buffer) -> None:
    """`given` has each script's discards, and whether those are `AS_DRAWN`."""
    for deals in lanes.vectors():
        _draw(deals)
        deals.must_lead_low = deals.term(LEADS_LOWEST, deals.contract)
        has_drawn = (deals.drawn != 0) & (deals.held != deals.drawn)
        scripted = where(given[lanes.script, 1], deals.drawn, given[lanes.script, 0])
        deals.thrown = where(has_drawn, scripted)
        deals.waiting = where(has_drawn & (scripted == 0), 1 << deals.declarer)
    for player in counting(roster.count):
        lanes.asked_seats = seats[lanes.script, player]
        roster[player]()
    for deals in lanes.vectors():
        kept = deals.held ^ deals.thrown
        for place in range(HAND_SIZE):
            deals.kept[place], kept = take_lowest(kept)
        folded(lanes.stock_size, [deals.thrown], partial(_lay_aside, deals))


def _draw(deals: Lanes) -> None:
    def own_cards(hand: Vector, cards: list[Vector]) -> list[Vector]:
        return [where(hand == own, deals.dealt[hand, at], card) for at, card in enumerate(cards)]

    def with_card(place: Vector, drawn: list[Vector]) -> list[Vector]:
        return [drawn[0] | mask_of(where(place < draw, deals.stock(place)))]

    own, draw = deals.hand_of(deals.declarer), deals.term(DRAW, deals.contract)
    [deals.drawn] = folded(deals.stock_size, [draw.to(64) & 0], with_card)
    deals.held = mask_of_all(folded(deals.players, [own & 0] * HAND_SIZE, own_cards)) | deals.drawn


def _lay_aside(deals: Lanes, place: Vector, left: list[Vector]) -> list[Vector]:
    deals.discards[place], others = take_lowest(left[0])
    return [others]


@routine
def _ask_compiled(lanes: Lanes, *, discard: Discard) -> None:
    """Ask one of the package's own functions, whose answers are trusted."""
    make_compilable(discard)

    def ask(held: Vector, drawn: Vector, goal: Vector, no_trumps: Vector, low: Vector) -> Vector:
        terms: Any = lanes.pack & ~held, lanes.players, goal.to(64) - 1, no_trumps != 0, low != 0
        return call_plain(discard, Draw._make([held, drawn, *terms]))

    for deals in lanes.vectors():
        with when(deals.is_asked.any()):
            parts = deals.held, deals.drawn, deals.goal, deals.no_trumps, deals.must_lead_low
            deals.thrown |= lane_by_lane(ask, *parts, only=deals.is_asked)


def _ask_in_python(lanes: Memory, player: Player, code: InPython) -> None:
    pack, players = int(lanes["pack"]), int(lanes["players"])
    held, drawn, goal, no_trumps, low = (
        lanes[field].tolist() for field in ("held", "drawn", "goal", "no_trumps", "must_lead_low")
    )
    with ONE_AT_A_TIME, borrowing_generators() if code.is_seeded else nullcontext():
        for lane in asked_lanes(lanes):
            if code.is_seeded:
                seed_generators(hash((int(lanes["seed"]), int(lanes["number"][lane]))) % 2**31)
            terms = players, goal[lane] - 1, bool(no_trumps[lane]), bool(low[lane])
            draw = Draw(held[lane], drawn[lane], pack & ~held[lane], *terms)
            lanes["thrown"][lane] = _checked_answer(player, code, draw)


def _checked_answer(player: Player, code: InPython, draw: Draw) -> int:
    try:
        outcome = Outcome.of_answer(code.choose(draw))
    except (Exception, SystemExit) as error:
        stop_if_debugger_quit(error)
        raise IllegalDiscard(player, draw, Outcome.of_error(error)) from error
    thrown = outcome.answer
    if not isinstance(thrown, int) or thrown & ~draw.hand or count(thrown) != count(draw.drawn):
        raise IllegalDiscard(player, draw, outcome)
    return thrown
