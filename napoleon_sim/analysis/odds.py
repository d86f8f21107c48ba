"""If I declare against random hands, how many tricks do I take?"""

from collections.abc import Sequence

import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.advice.judges import Counting, Effort, Sampling, is_counted
from napoleon_sim.analysis.advice.suits import SuitNames
from napoleon_sim.analysis.figures import Sampled, figures
from napoleon_sim.analysis.seating import check_opponents, names_of
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.kernel.bidders import passing
from napoleon_sim.kernel.jobs.sampler import Sampler, one_known
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.rules.cards import Cards, name, names
from napoleon_sim.rules.contracts import PASS, Call

_DEFAULT_DEALS = 200_000


@figures
class Odds(Sampled):
    hand: list[str]
    bid: str
    lead: str | None
    exact: bool
    play: str
    opponents: str
    tricks: pd.DataFrame


def odds_of(
    setup: Setup,
    hand: Cards,
    bid: Call,
    lead: Cards,
    players: Sequence[Player],
    effort: Effort,
) -> Odds:
    """`players` are the declarer's, and then one for all the defenders or one for each."""
    suits, bids = SuitNames(hand, [lead]), passing(setup.rules, setup.players)
    mine, *theirs = (Entrant(player.name, bids, player) for player in players)
    check_opponents(theirs, setup.players)
    sampler = Sampler(setup.rules.pack, one_known(setup.players, 0, suits.inside(hand)))
    trial = Trial(setup.table([mine, *theirs * ((setup.players - 1) // len(theirs))]), sampler, 0)
    deals, is_exact = effort.deals or _DEFAULT_DEALS, is_counted(trial, effort, options=1)
    judge = Counting(setup, trial) if is_exact else Sampling(setup, trial, Effort(deals), deals)
    calls = (bid, *[PASS] * (setup.players - 1))
    [value] = judge.score([Option(calls, suits.inside(lead))]).values()
    counts = value.outcomes.sum(axis=0)
    rows = [
        {"tricks": tricks, "exactly": count / counts.sum()}
        | stats.share(counts[tricks:].sum(), counts.sum(), is_exact or not tricks).named("at_least")
        for tricks, count in enumerate(counts)
    ]
    return Odds(
        hand=names(hand),
        bid=setup.rules.calls[bid],
        lead=name(lead) if lead else None,
        exact=is_exact,
        play=mine.name,
        opponents=names_of(theirs),
        tricks=pd.DataFrame(rows),
        **setup.about(value.deals),
    )
