"""Playing deals out at a table, whatever kinds of player sit there."""

from dataclasses import replace

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine.compiling import addresses_of
from napoleon_sim.kernel.engine.deal import Deals, bytes_of, masks_of, plays_of
from napoleon_sim.kernel.engine.lanes import new_lanes, new_rows
from napoleon_sim.kernel.engine.randomness import random_in_play
from napoleon_sim.kernel.engine.tricks import play_tricks
from napoleon_sim.kernel.players import IllegalCard, Player
from napoleon_sim.kernel.simd.routines import WIDEST
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import HAND_SIZE, count
from napoleon_sim.rules.game import Game

_NOTHING = np.zeros((0, WIDEST), np.uint8)


def play(
    table: Table,
    deals: Deals,
    calls: Array,
    given: Array = _NOTHING,
    *,
    asked_from: int = 0,
    only: int | None = None,
    until: int | None = None,
    chosen: Array = _NOTHING,
    described: Array = _NOTHING,
) -> Array:
    """The tricks by seat, after `until` cards or all of them.

    By step, `given` has cards to play in place of the players', or 0 to leave it to them, and
    `chosen` gets the players' own. They aren't asked before step `asked_from`, nor at all unless
    they sit in the seat `only`, if there is one. `described` gets a
    network's choices, situation and features at the last step.
    """
    steps = HAND_SIZE * table.players if until is None else until
    if any(seat.player.think for seat in table.seats):
        given = _thought_out(table, deals, calls, given, steps)
        if len(chosen):
            chosen[:] = given
        asked_from, chosen = steps, _NOTHING
    seats: dict[Player, int] = {}
    for seat, entrant in enumerate(table.seats):
        if only in (None, seat):
            seats[entrant.player] = seats.get(entrant.player, 0) | 1 << seat
    roster = np.array([(bits, *addresses_of(player)) for player, bits in seats.items()])
    lanes, tricks = new_lanes(table.rules, table.players, table.seed), np.zeros_like(calls)
    dealt = (deals.cards, calls, deals.numbers, deals.count)
    if not play_tricks(lanes, roster, *dealt, given, asked_from, steps, chosen, described, tricks):
        raise _illegal_card(table, deals, calls, lanes[0])
    return tricks


def _thought_out(table: Table, deals: Deals, calls: Array, given: Array, steps: int) -> Array:
    """All the cards, a step at a time, so that a player may think again about each of its own."""
    quick = table.at_first_thought()
    plays, usual = (new_rows(deals.count, steps) for _ in range(2))
    plays[: len(given)] = given if len(given) else 0
    live = np.flatnonzero(calls[:, : deals.count].any(axis=0)).tolist()
    games = {deal: _game_of(table, deals, calls, deal) for deal in live}
    for step in range(steps):
        play(quick, deals, calls, plays[:step], asked_from=step, until=step + 1, chosen=usual)
        cards = plays_of(np.where(plays, plays, usual)[: step + 1])[step]
        for deal, game in games.items():
            think = table.seats[game.seat].player.think
            if think and not plays[step, deal] and count(game.legal) > 1:
                # A seed of its own, with which it can't deal the real cards again.
                seed = random_in_play(table.seed, deals.numbers[deal], step)
                cards[deal] = think(replace(quick, seed=seed), game.seen(), int(cards[deal]))
            game.play(int(cards[deal]))
        plays[step] = bytes_of(cards)
    return plays


def _game_of(table: Table, deals: Deals, calls: Array, deal: int) -> Game:
    hands = masks_of(deals.cards[..., deal]).sum(axis=1)
    return Game(table.rules, hands.tolist(), calls[:, deal].tolist())


def _illegal_card(table: Table, deals: Deals, calls: Array, lanes: np.void) -> IllegalCard:
    lane = np.argmax(lanes["is_asked"] > lanes["card"])
    number, step = lanes["numbers"][lane], lanes["trick"] * table.players + lanes["turn"]
    game = _game_of(table, deals, calls, int(np.argmax(deals.numbers == number)))
    for card in plays_of(lanes["plays"][:step, lane]).tolist():
        game.play(card)
    return IllegalCard(
        table.seats[game.seat].player, game, random_in_play(table.seed, number, step)
    )
