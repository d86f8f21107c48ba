"""If I declare against random hands, how many tricks do I take?"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.figures import Sampled, figures
from napoleon_sim.analysis.reasons.bids import Outlook, outlook_of
from napoleon_sim.analysis.reasons.replays import replay
from napoleon_sim.analysis.seating import check_opponents, names_of
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.judges import Counting, Effort, Judge, Sampling, Value, is_counted
from napoleon_sim.analysis.values.leads import top_of_run
from napoleon_sim.analysis.values.suits import SuitNames
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import passing
from napoleon_sim.kernel.jobs.sampler import Sampler, one_known
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.rules.cards import TRICK_COUNTS, Cards, name, names
from napoleon_sim.rules.contracts import NUMBERS, PASS, Contract

_DEFAULT_DEALS = 200_000
_REPLAYED_SHARE = 17
"""One in so many of the deals is played again for the reasons."""


@figures
class Odds(Sampled):
    hand: list[str]
    bid: str | None
    """Without one, each row is played for."""
    lead: str | None
    exact: bool
    play: str
    opponents: str
    tricks: pd.DataFrame
    discussed: str
    """The bid that the reasons are about: the one asked for, or the highest usually made."""
    _makes: Estimate
    _outlook: Outlook | None


class _Declared(NamedTuple):
    """One bid, played against random hands."""

    bid: Contract
    judge: Judge
    option: Option
    value: Value

    @property
    def by_tricks(self) -> Array:
        """How often each number of tricks is taken, shape (6,)."""
        return np.asarray(self.value.outcomes.sum(axis=0))

    @property
    def makes(self) -> Estimate:
        return self.value.make_chance(self.bid, is_exact=self.judge.is_exact)


def odds_of(
    setup: Setup,
    hand: Cards,
    bid: Contract | None,
    lead: Cards,
    players: Sequence[Player],
    effort: Effort,
) -> Odds:
    """`players` are the declarer's, and then one for all the defenders or one for each."""
    check_opponents(players[1:], setup.players)
    bids = [bid] if bid else [Contract(number, 1, 1) for number in NUMBERS]
    suits = SuitNames(hand, [lead])
    inside = suits.inside(hand), suits.inside(top_of_run(lead, hand))
    played = [_declare(setup, *inside, each, players, effort) for each in bids]
    setup.runner.insist(unless=bid)  # the rows must be of the same deals
    is_exact, deals = played[-1].judge.is_exact, played[-1].value.deals
    whole = played[-1].by_tricks.sum()
    # Playing for more tricks is one way of playing for fewer.
    reached = [
        max(own.by_tricks[tricks:].sum() for own in played[0 if bid else max(tricks - 1, 0) :])
        for tricks in range(TRICK_COUNTS)
    ]
    discussed = next((own for own in reversed(played) if own.makes.value >= 1 / 2), played[0])
    outlook = None
    if not setup.runner.interrupted:
        with setup.runner.optional():
            [replayed] = replay(discussed.judge, [discussed.option], deals // _REPLAYED_SHARE)
            outlook = outlook_of(discussed.judge.trial, replayed, discussed.bid, suits)
    rows = [
        {"tricks": tricks, "exactly": (count - beyond) / whole}
        | stats.share(count, whole, is_exact or not tricks).named("at_least")
        for tricks, (count, beyond) in enumerate(zip(reached, [*reached[1:], 0], strict=True))
    ]
    return Odds(
        hand=names(hand),
        bid=bid.name if bid else None,
        lead=name(lead) if lead else None,
        exact=is_exact,
        play=players[0].name,
        opponents=names_of(players[1:]),
        tricks=pd.DataFrame(rows),
        discussed=discussed.bid.name,
        _makes=discussed.makes,
        _outlook=outlook,
        **setup.about(deals),
    )


def _declare(
    setup: Setup, hand: Cards, lead: Cards, bid: Contract, players: Sequence[Player], effort: Effort
) -> _Declared:
    setup = replace(setup, rules=replace(setup.rules, ladder=(bid,)))
    mine, *theirs = (Entrant("", passing(setup.rules, setup.players), each) for each in players)
    sampler = Sampler(setup.rules.pack, one_known(setup.players, 0, hand))
    trial = Trial(setup.table([mine, *theirs * ((setup.players - 1) // len(theirs))]), sampler, 0)
    deals, is_exact = effort.deals or _DEFAULT_DEALS, is_counted(trial, effort, options=1)
    judge = (
        Counting(setup, trial, deals) if is_exact else Sampling(setup, trial, Effort(deals), deals)
    )
    option = Option((1, *[PASS] * (setup.players - 1)), lead)
    return _Declared(bid, judge, option, judge.score([option])[option])
