"""What to call after a peep, for each card that the widow may be.

The calls are chosen on other deals than those that value the peep.
"""

from functools import partial

import numpy as np

from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.values.judges import DEFAULT_PRECISION, LARGEST_BATCH, Effort, Judge
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.rules.contracts import PASS, PEEP
from napoleon_sim.rules.deal import Deal

_USUAL_DEALS = 1 << 17
"""The replies are chosen on so many deals at the default precision, and on at least an eighth."""
_WORTH_A_CHANGE = 0.1
"""In chips, how much better a call must seem than a pass, or than the best call without a look."""


def with_replies(judge: Judge, effort: Effort, deal: Deal) -> Option:
    """Give the option to peep, with replies that are chosen on other deals than will value it."""
    trial, calls = judge.trial, deal.rules.legal_calls(deal.spoken)
    peep = Option((*deal.spoken, PEEP), peeps=(*deal.peeps, deal.to_move))
    share = np.clip((DEFAULT_PRECISION / (effort.precision or DEFAULT_PRECISION)) ** 2, 1 / 8, 8)
    deals = effort.deals or min(trial.table.usual(int(_USUAL_DEALS * share)), judge.affordable)
    job = partial(trial.by_widow, [*map(peep.replying, calls)], Block.CHOOSING_LEADS)
    runner = judge.setup.runner
    found = runner.total(job, deals, label="Peeping", largest=LARGEST_BATCH).sums
    runner.raise_if_stopped()
    chips = found["sums"] / np.maximum(found["counts"], 1).astype(float) / trial.table.parts_a_chip
    chips[list({PASS, int(found["sums"].sum(axis=1).argmax())})] += _WORTH_A_CHANGE
    return peep._replace(replies=tuple(calls[at] for at in chips.argmax(axis=0)))
