"""Who holds what, and which of those cards the choice turns on."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.advice.advisor import Verdict
from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.rules.cards import HAND_SIZE, Cards, count, names

_DEALS, _MOST_TRIES = 8192, 20_000_000
_MOST_NAMED, _TELLING = 3, 0.07
"""A card decides a choice if its place has this correlation with what the choice gains."""


def holdings_of(verdict: Verdict, contenders: Sequence[Option]) -> pd.DataFrame:
    """A row for each other seat and each unseen card."""
    trial, is_exact = verdict.judge.trial, verdict.judge.is_exact
    drawn, _ = trial.sampler.draw(trial.table.seed, Block.PLACING_CARDS, _DEALS, _MOST_TRIES)
    hands, weights = trial.sampler.layouts if is_exact else (drawn, np.ones(drawn.shape[1], int))
    chips = trial.on(contenders, drawn)[0].astype(float)
    gains, rows = chips[0] - chips[-1], []
    for seat in set(range(trial.table.players)) - {trial.seat}:
        clue = trial.sampler.clues[seat]
        for card in map(
            verdict.suits.inside, _in_order(verdict.suits.outside(trial.sampler.unseen))
        ):
            is_proved = is_exact or bool(card & clue.banned) or count(clue.held) == HAND_SIZE
            chance = stats.share(
                int(weights[hands[seat] & card != 0].sum()), int(weights.sum()), is_proved
            )
            bearing = _correlation(drawn[seat] & card != 0, gains)
            rows.append(
                {
                    "seat": seat + 1,
                    "card": verdict.suits.name(card),
                    **chance.named("chance"),
                    "bearing": bearing,
                }
            )
    frame = pd.DataFrame(rows).sort_values("seat", kind="stable", ignore_index=True)
    bearing = frame.pop("bearing")
    return frame.assign(
        decides=frame.index.isin(bearing[bearing > _TELLING].nlargest(_MOST_NAMED).index)
    )


def _in_order(cards: Cards) -> list[Cards]:
    return parse_cards(names(cards))


def _correlation(is_held: Array, gains: Array) -> float:
    spread = is_held.std() * gains.std()
    return abs(float((is_held * (gains - gains.mean())).mean() / spread)) if spread else 0.0
