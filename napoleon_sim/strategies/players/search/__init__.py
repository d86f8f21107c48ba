"""The player that looks ahead: it tries each card on sampled deals that fit what it has seen."""

from dataclasses import replace

import numpy as np

from napoleon_sim.kernel.bidders import auction_tree
from napoleon_sim.kernel.jobs.moments import added
from napoleon_sim.kernel.jobs.sampler import Clue, Sampler
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import Cards, each
from napoleon_sim.rules.game import Game
from napoleon_sim.strategies.players.expert import EXPERT

_FIRST_LOOK, _MOST_DEALS, _MOST_TRIES = 256, 2048, 400_000
_CONVINCING = 2.0
"""Standard errors by which a card must beat the usual one to replace it."""


def look_ahead(table: Table, game: Game, usual: Cards) -> Cards:
    """Keep to the usual card, unless sampled deals show that another is better."""
    cards = [usual, *each(game.legal ^ usual)]
    sampler = _sampler(table, game)
    trial = Trial(table, sampler, game.seat)
    options = [Option(tuple(game.calls), plays=(*game.plays, card)) for card in cards]
    sums, deals = trial.sampled(options, 0, 0, 0), 0
    while True:
        more = deals or _FIRST_LOOK
        sums, deals = added([sums, trial.sampled(options, 0, deals, more)]), deals + more
        products, gains = sums["products"], sums["sums"] - sums["sums"][0]
        errors = gains / np.sqrt(products.diagonal() + products[0, 0] - 2 * products[0] + 1)
        if deals >= _MOST_DEALS or not 1 < errors.max() < 2 * _CONVINCING:
            return cards[np.argmax(gains * (errors > _CONVINCING))]


def _sampler(table: Table, game: Game) -> Sampler:
    """Hands that fit their calls, or if next to none do, any that fit the cards."""
    nodes = auction_tree(table.rules, table.players).nodes
    plain = [Clue(*known) for known in zip(game.shown, game.voids, strict=True)]
    plain[game.seat] = Clue(game.hands[game.seat] or 0)
    clues = list(plain)
    for seat, (entrant, call) in enumerate(zip(table.seats, game.calls, strict=True)):
        may_be_forced = seat == table.rules.forced_seat(table.players) and game.contract == 1
        if seat != game.seat and not may_be_forced:
            chances = entrant.bids.chances(nodes[tuple(game.calls[:seat])], call)
            clues[seat] = clues[seat]._replace(chances=chances)
    sampler = Sampler(table.rules.pack, clues, may_list=False)
    found, _ = sampler.draw(table.seed, 0, _FIRST_LOOK // 8, _MOST_TRIES)
    return (
        sampler if found.shape[1] == _FIRST_LOOK // 8 else Sampler(table.rules.pack, plain, False)
    )


SEARCH = replace(
    EXPERT,
    name="search",
    think=look_ahead,
    description="Tries each card on sampled deals that fit what it has seen; slow.",
    is_random=True,
    reads_calls=True,
    cost=200_000,
)
