"""Who holds what, and which of those cards the choice turns on."""

import numpy as np
import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.advice.verdict import Verdict
from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.reasons.facts import Fact
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.rules.cards import HAND_SIZE, count, name, names

_DEALS = 8192
"""The chances are measured on this many deals, unless they are exact."""
_MOST_TRIES = 20_000_000
"""At most this many draws are made to find those deals."""


def holdings_of(verdict: Verdict, deciding: Fact | None) -> pd.DataFrame:
    """Give a row for each other seat and unseen card, and mark those of the `deciding` fact."""
    trial, is_exact, suits = verdict.judge.trial, verdict.judge.is_exact, verdict.suits
    if is_exact:
        hands, weights = trial.sampler.layouts
    else:
        hands, _ = trial.sampler.draw(trial.table.seed, Block.PLACING_CARDS, _DEALS, _MOST_TRIES)
        weights = np.ones(hands.shape[1], np.int64)
    unseen, whole, rows = parse_cards(names(suits.outside(trial.sampler.unseen))), weights.sum(), []
    for seat, clue in enumerate(trial.sampler.clues[: trial.table.dealt_in]):
        for card in unseen if seat != trial.seat else ():
            inside = suits.inside(card)
            is_proved = is_exact or bool(inside & clue.banned) or count(clue.held) == HAND_SIZE
            chance = stats.share(int(weights @ (hands[seat] & inside != 0)), int(whole), is_proved)
            decides = deciding is not None and seat in deciding.seats and card & deciding.turns_on
            rows.append(
                {"seat": seat + 1, "card": name(card), **chance.named("chance")}
                | {"decides": bool(decides)}
            )
    return pd.DataFrame(rows)
