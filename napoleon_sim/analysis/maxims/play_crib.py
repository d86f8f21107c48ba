"""A table's maxims, with what following them costs, what each gains, and an example of each."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis.compare import cost_at_table
from napoleon_sim.analysis.maxims.choosing import choose_maxims, tried_for_maxims
from napoleon_sim.analysis.maxims.crediting import gains_of, without
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.cards import Cards, bare
from napoleon_sim.rules.deal import Deal
from napoleon_sim.strategies.players.maxims import cards_by, player_by
from napoleon_sim.strategies.players.maxims.catalogue import Maxim

CHOOSING_HANDS = 400_000
"""The maxims are chosen on so many hands, of which a deal has one for each player."""
SCORING_HANDS = 300_000
"""Their cost is measured on so many others."""
_CREDITING_SHARE = 3
"""The gains are measured on one deal for every so many that measure the cost."""
_DEALS_A_LOOK = 2_000
"""Examples are looked for in so many deals at a time."""


class Example(NamedTuple):
    """A turn at which the table's own player did as a maxim says, and gained by it."""

    deal: Deal
    """The deal up to that turn."""
    card: Cards
    instead: Cards
    """The card that would be played without the maxim."""


class Credited(NamedTuple):
    maxim: Maxim
    gain: Estimate
    """The chips a deal that are lost by dropping it from the list."""
    example: Example | None


class PlayCrib(NamedTuple):
    entries: list[Credited]
    cost: Estimate
    """The chips a deal that following it gives up, at a table of those that it was chosen for."""
    deals: int
    """The deals behind the cost."""
    gain_deals: int

    @property
    def maxims(self) -> list[Maxim]:
        return [entry.maxim for entry in self.entries]


def maxims_for(setup: Setup, field: Entrant, hands: int = CHOOSING_HANDS) -> list[Maxim]:
    """Choose the maxims for one player at a table of `field`."""
    return choose_maxims(setup, field, math.ceil(hands / setup.players))


def play_crib_for(
    setup: Setup, field: Entrant, choosing: int = CHOOSING_HANDS, scoring: int = SCORING_HANDS
) -> PlayCrib:
    """Choose the maxims on some hands, as `maxims_for` does, and score them on others."""
    maxims = maxims_for(setup, field, choosing)
    deals, costing = (math.ceil(hands / setup.players) for hands in (choosing, scoring))
    crediting = math.ceil(costing / _CREDITING_SHARE)
    cost = cost_at_table(setup, field._replace(player=player_by(maxims)), field, costing)
    gains = gains_of(setup, field, maxims, crediting)
    examples = examples_of(setup.table([field]), maxims, deals)
    return PlayCrib(list(map(Credited, maxims, gains, examples)), cost, costing, crediting)


def examples_of(table: Table, maxims: Sequence[Maxim], deals: int) -> list[Example | None]:
    """Find the first example of each maxim among the deals that chose it."""
    found: dict[Maxim, Example] = {}
    for first in range(0, deals, _DEALS_A_LOOK):
        tried = tried_for_maxims(table, first, min(_DEALS_A_LOOK, deals - first))
        tried = tried.where(np.flatnonzero(cards_by(maxims, tried.turns) == tried.turns.card))
        for maxim in set(maxims) - found.keys():
            instead = cards_by(without(maxims, maxim), tried.turns)
            if len(fits := np.flatnonzero(tried.gain_of(instead) < 0)):
                at = fits[tried.numbers[fits].argmin()]
                deal = transcribe(table, int(tried.numbers[at]), 1).deal(table, 0)
                later = deal.plays[tried.turns.step[at] :]
                before = deal.before(len(deal.moves) - len(later))
                found[maxim] = Example(before, bare(later[0]), int(instead[at]))
        if len(found) == len(maxims):
            break
    return [found.get(maxim) for maxim in maxims]
