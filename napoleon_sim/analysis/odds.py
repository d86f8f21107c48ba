"""If I declare against random hands, how many tricks do I take?"""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.figures import Sampled, figures
from napoleon_sim.analysis.seating import check_opponents, names_of
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.judges import Counting, Effort, Sampling, is_counted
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
    played = [_tricks(setup, hand, each, lead, players, effort) for each in bids]
    setup.runner.insist(unless=bid)  # the rows must be of the same deals
    (_, is_exact, deals), whole = played[-1], played[-1][0].sum()
    # Playing for more tricks is one way of playing for fewer.
    reached = [
        max(counts[tricks:].sum() for counts, _, _ in played[0 if bid else max(tricks - 1, 0) :])
        for tricks in range(TRICK_COUNTS)
    ]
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
        **setup.about(deals),
    )


def _tricks(
    setup: Setup, hand: Cards, bid: Contract, lead: Cards, players: Sequence[Player], effort: Effort
) -> tuple[Array, bool, int]:
    """How often each number is taken, whether that is exact, and over how many deals."""
    setup, suits = (
        replace(setup, rules=replace(setup.rules, ladder=(bid,))),
        SuitNames(hand, [lead]),
    )
    mine, *theirs = (Entrant("", passing(setup.rules, setup.players), each) for each in players)
    sampler = Sampler(setup.rules.pack, one_known(setup.players, 0, suits.inside(hand)))
    trial = Trial(setup.table([mine, *theirs * ((setup.players - 1) // len(theirs))]), sampler, 0)
    deals, is_exact = effort.deals or _DEFAULT_DEALS, is_counted(trial, effort, options=1)
    judge = Counting(setup, trial) if is_exact else Sampling(setup, trial, Effort(deals), deals)
    calls = (1, *[PASS] * (setup.players - 1))
    [value] = judge.score([Option(calls, suits.inside(top_of_run(lead, hand)))]).values()
    return value.outcomes.sum(axis=0), is_exact, value.deals
