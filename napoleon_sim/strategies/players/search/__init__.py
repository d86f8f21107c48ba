"""The player that looks ahead: it tries each card on deals that fit every call and card so far.

It starts with 384 deals, and doubles them up to 3,072 while the choice is close. It plays
`expert`'s card unless another is better by a standard error. Of the real deal it reads only its own
hand.

What it wins from `expert` is a lower bound on what that gives away. Part of it can't be trained
away: `expert` never varies its cards, so each tells `search` more than a person's would.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from napoleon_sim.kernel.jobs.inference import Evidence, call_chances
from napoleon_sim.kernel.jobs.sampler import Sampler, clues_in
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import Cards, bare, highest, lowest
from napoleon_sim.rules.deal import Deal
from napoleon_sim.strategies.players.expert import EXPERT

_FIRST_DEALS = 384
_MOST_DEALS = 3072
_MOST_TRIES = 200_000
"""At most this many draws are made, in all, for deals that fit."""
_LONGEST_LIST = 4096
"""If more hands than this fit one seat, a sample of them stands in."""
_CONVINCING = 1.0
"""The standard errors by which a card must beat the usual one in order to replace it."""
_CLEAR = 2.5
"""The lead, in standard errors, at which no more deals are drawn."""


def look_ahead(table: Table, deal: Deal, usual: Cards) -> Cards:
    """Keep to the usual card, unless sampled deals show that another is better."""
    pick = lowest if deal.table else highest
    cards = [usual, *(pick(equals) for equals in deal.choices if not equals & bare(usual))]
    if len(cards) == 1 or deal.is_decided:
        return usual
    options = [Option.so_far(deal).then(card) for card in cards]
    for sampler in _samplers(table, deal):
        if len(best := _race(Trial(table, sampler, deal.to_move), options).plays):
            return best[-1]
    return usual


def _race(trial: Trial, options: list[Option]) -> Option:
    """Give the best option, or an empty one if next to no deal fits."""
    gains, tries = np.zeros((len(options), 0)), _MOST_TRIES
    while True:
        deals = gains.shape[1]
        hands, used = trial.sampler.draw(trial.table.seed, deals, deals or _FIRST_DEALS, tries)
        if deals + hands.shape[1] < _FIRST_DEALS // 8:
            return Option(())
        chips, tries = trial.worths_with(options, hands, deals)[0], tries - used
        gains = np.hstack([gains, chips - chips[0]])
        errors = gains.sum(axis=1) / np.sqrt((gains**2).sum(axis=1) + 1)
        is_open = -_CONVINCING < errors[1:].max() < _CLEAR and gains.any()
        if not is_open or not tries or gains.shape[1] >= _MOST_DEALS:
            return options[np.argmax(gains.sum(axis=1) * (errors > _CONVINCING))]


def _samplers(table: Table, deal: Deal) -> Iterator[Sampler]:
    """Give a sampler of hands that fit their calls, and then one of any that fit the cards."""
    plain, called = clues_in(table, deal), clues_in(table, deal)
    for seat, (entrant, call) in enumerate(zip(table.seats, deal.calls, strict=False)):
        may_be_forced = seat == table.rules.forced_seat(table.players) and deal.contract == 1
        if seat != deal.to_move and not may_be_forced:
            chances = call_chances(table, entrant.bids, tuple(deal.calls[:seat]), call)
            called[seat] = called[seat]._replace(chances=chances)
    for clues in (called, plain):
        sampler = Sampler(table.rules.pack, clues, Evidence(table, deal), _LONGEST_LIST, deal.widow)
        played = filter(sampler.has_played, range(table.dealt_in))
        if all(len(sampler.fitting(seat)[0]) for seat in played):
            yield sampler


SEARCH = replace(
    EXPERT,
    name="search",
    think=look_ahead,
    description="Tries each card on deals that fit every call and card so far; slow.",
    is_random=True,
    reads_calls=True,
    cost=200_000,
)
