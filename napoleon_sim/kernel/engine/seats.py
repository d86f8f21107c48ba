"""Asking the players for their cards. Each kind of player is a routine that fills in `card`.

A player is compiled by itself and called by its address, so one engine serves every table.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

import numpy as np
from numba.core.errors import NumbaError

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine.card_bytes import bytes_of, masks_of, plays_of
from napoleon_sim.kernel.engine.lanes import Lanes
from napoleon_sim.kernel.engine.network import offer, pick
from napoleon_sim.kernel.engine.plain_players import ask_compiled, ask_traced
from napoleon_sim.kernel.engine.plans import following_plans
from napoleon_sim.kernel.engine.python_players import Blame, ask_in_python
from napoleon_sim.kernel.engine.randomness import random_in_play
from napoleon_sim.kernel.engine.scripts import NO_SEAT, Script
from napoleon_sim.kernel.players import (
    Choices,
    IllegalCard,
    InPython,
    InVectors,
    Outcome,
    Player,
    Shape,
    Traced,
)
from napoleon_sim.kernel.simd import Bound, Buffer, Callback, Memory, Vector, routine, when, where
from napoleon_sim.kernel.table import Table
from napoleon_sim.kernel.turn import Stage, Turn
from napoleon_sim.rules.cards import HAND_SIZE, count
from napoleon_sim.rules.deal import Deal

_NO_WEIGHTS = np.zeros((0, 0, 0, 0), np.int16)


def seats_by_player(table: Table, scripts: Sequence[Script]) -> dict[Player, Array]:
    """Give each player a bit for every seat that it has, with shape (scripts,)."""
    seatings = np.array([script.entrants_at(table) for script in scripts])
    players = [each.player for each in table.entrants]
    bits = 1 << np.arange(table.players)
    return {own: np.array([each == own for each in players])[seatings] @ bits for own in players}


def roster_of(lanes: Memory, table: Table, scripts: Sequence[Script]) -> tuple[list[Bound], Array]:
    """Give the routines to call at each turn, and a bit for each seat that they play.

    The bits have shape (scripts, routines).
    """
    roster, seats = [], []
    for player, bits in seats_by_player(table, scripts).items():
        own = [_asking(lanes, player, partial(_blame, lanes, table, scripts))]
        if player.think:
            own.append(Callback(partial(_think, lanes, table, scripts)))
        roster += own
        seats += [bits] * len(own)
    if any(script.plan.seat != NO_SEAT for script in scripts):
        planner, bits = following_plans(lanes, [script.plan for script in scripts])
        roster, seats = [*roster, planner], [*seats, bits]
    return roster, np.column_stack(seats)


def _asking(lanes: Memory, player: Player, blame: Blame) -> Bound:
    code, network = player.code, player.network
    if isinstance(code, InVectors):
        weights, shape = (network.weights, network.shape) if network else (_NO_WEIGHTS, None)
        return _ask_vector_code.bind(lanes, weights, choose=code.choose, shape=shape)
    if isinstance(code, Traced):
        return ask_traced(lanes, code)
    if isinstance(code, InPython):
        return ask_in_python(lanes, code, blame)
    try:
        return ask_compiled(lanes, code)
    except NumbaError:  # it counts on six seats, and Python will say where
        return ask_in_python(lanes, InPython(code), blame)


@routine
def _ask_vector_code(
    lanes: Lanes,
    weights: Buffer,
    *,
    choose: Callable[[Turn, Stage], Vector | Choices],
    shape: Shape | None,
) -> None:
    def ask(deals: Lanes, stage: Stage) -> None:
        answer = choose(deals, stage)
        card = offer(deals, cast(Choices, answer), shape) if shape else cast(Vector, answer)
        deals.card = where(deals.is_asked, card, deals.card)

    for vector in lanes.vectors():
        with when(vector.is_asked.any()):
            for deals in vector.at_each_trick():
                with when(deals.turn == 0):
                    ask(deals, Stage.OPENING if deals.places == HAND_SIZE else Stage.LEADING)
                with when(deals.turn != 0):
                    ask(deals, Stage.FOLLOWING)
                if shape:
                    pick(deals, weights, shape)


def _think(lanes: Memory, table: Table, scripts: Sequence[Script]) -> None:
    """Let a player that looks ahead think again, wherever it has a choice of card."""
    table = _seated(lanes, table, scripts)
    for lane in asked_lanes(lanes):
        whole = _deal_in(lanes, table, lane)
        deal = whole.seen_by(whole.to_move)
        if (think := table.seats[deal.to_move].player.think) and count(deal.playable) > 1:
            usual = plays_of(
                np.append(lanes["plays"][: len(deal.plays), lane], lanes["card"][lane])
            )
            # A seed of its own, with which it can't deal the real cards again.
            seed = random_in_play(table.seed, lanes["number"][lane], len(deal.plays))
            card = think(replace(table.without_search(), seed=seed), deal, int(usual[-1]))
            lanes["card"][lane] = bytes_of([card])[0]


def illegal_card(lanes: Memory, table: Table, scripts: Sequence[Script]) -> IllegalCard:
    """Describe the first deal in which the player that was being asked has given no card."""
    lane = next(lane for lane in asked_lanes(lanes) if not lanes["card"][lane])
    return _blame(lanes, table, scripts, lane, None)


def _blame(
    lanes: Memory, table: Table, scripts: Sequence[Script], lane: int, outcome: Outcome | None
) -> IllegalCard:
    table = _seated(lanes, table, scripts)
    deal = _deal_in(lanes, table, lane)
    random = random_in_play(table.seed, lanes["number"][lane], len(deal.plays))
    return IllegalCard(table.seats[deal.to_move].player, deal, random, outcome)


def _seated(lanes: Memory, table: Table, scripts: Sequence[Script]) -> Table:
    return table.seating(
        [table.entrants[at] for at in scripts[int(lanes["script"])].entrants_at(table)]
    )


def asked_lanes(lanes: Memory) -> list[int]:
    waiting = lanes["waiting"][: lanes["active"]]
    return np.flatnonzero(waiting & lanes["asked_seats"]).tolist()


def _deal_in(lanes: Memory, table: Table, lane: int) -> Deal:
    """Give one lane's deal in plain Python."""
    seats, dealt = table.dealt_in, masks_of(lanes["dealt"][:, :, lane])
    hands = np.roll(dealt[:seats].sum(axis=1), -lanes["shift"])
    return Deal(
        table.rules,
        [hand or None for hand in hands.tolist()],
        lanes["calls"][:seats, lane].tolist(),
        plays_of(lanes["plays"][: lanes["trick"] * seats + lanes["turn"], lane]).tolist(),
        stock=dealt[seats, : table.rules.stock_size].tolist(),
        peeps=[seat for seat in range(seats) if lanes["peeps"][lane] >> seat & 1],
        discards=int(lanes["thrown"][lane]),
        players=table.players,
    )
