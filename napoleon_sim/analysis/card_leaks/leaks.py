"""The costliest leaks in a strategy's card play, each with an example."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.card_leaks.choosing import choose_leaks, try_other_cards
from napoleon_sim.analysis.card_leaks.costing import mend_leaks
from napoleon_sim.analysis.compare import one_swing
from napoleon_sim.analysis.figures import Detail, Sampled, figures
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.io.typed_deal import typed_line
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.cards import name

_EFFORT = 24_000_000
"""The default amount of work, in deals played by the cheapest player."""
_OWN_COST = 60
"""What sorting the turns adds to each deal, where the cheapest player's deal costs 1."""
_MOST_TO_CHOOSE_ON = 2_000_000
"""Leaks are chosen on at most this many deals, as each leaves about a hundred bytes in memory."""
_BATCH = 1 << 12
"""A batch has at most this many deals, so that their views fit the processor's cache."""
_COLUMNS = [
    *("situation", "chosen", "better", "role", "cost", "low", "high"),
    *("example", "trick", "seat", "card", "better_card"),
]


@figures
class CardLeaks(Sampled):
    strategy: str
    card_leaks: pd.DataFrame
    rule_flags: Detail[str]


def find_card_leaks(setup: Setup, entrant: Entrant, deals: int | None) -> CardLeaks:
    """Choose leaks at a table of `entrant` on some deals, and cost them on `deals` others."""
    table, runner = setup.table([entrant]), setup.runner
    deals = deals or table.usual(max(_EFFORT // (entrant.player.cost + _OWN_COST), 10))
    tried = runner.total(
        partial(try_other_cards, table),
        min(deals, _MOST_TO_CHOOSE_ON),
        label="Trying other cards",
        largest=_BATCH,
    )
    runner.raise_if_stopped()
    leaks, rows = choose_leaks(np.concatenate(tried.kept)), []
    if leaks:
        job = partial(mend_leaks, table, leaks)
        total = runner.total(job, deals, label="Costing the leaks", largest=_BATCH)
        deals, examples = total.deals, np.concatenate(total.kept)
        for at, first in zip(*np.unique(examples["leak"], return_index=True), strict=True):
            sums = total.sums["gains"][at], total.sums["squares"][at]
            swing = one_swing(setup) * table.parts_a_chip
            cost = stats.mean(*sums, deals, 2 * table.most_worth * setup.players, swing)
            rows.append(
                leaks[at].in_words(setup.rules)
                | cost.scaled(1 / setup.players / table.parts_a_chip).named("cost")
                | _example(table, *examples[first].tolist()[1:])
            )
    frame = pd.DataFrame(rows, columns=_COLUMNS)
    return CardLeaks(
        strategy=entrant.name,
        card_leaks=frame[frame.cost > 0].sort_values("cost", ascending=False, ignore_index=True),
        rule_flags=setup.rules.flags,
        **setup.result_fields(deals),
    )


def _example(table: Table, deal: int, seat: int, step: int, better: int) -> dict[str, Any]:
    """Write a deal as a person would type it, and say which of its cards is the fault."""
    played = transcribe(table, deal, 1).deal(table, 0)
    return {
        "example": typed_line(played),
        "trick": step // table.dealt_in + 1,
        "seat": seat + 1,
        "card": name(played.plays[step]),
        "better_card": name(better),
    }
