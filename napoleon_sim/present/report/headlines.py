"""The report's findings: what changes a player's results, the largest first."""

from collections.abc import Iterator

from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.survey.findings import BOOKS, Findings
from napoleon_sim.analysis.survey.leads import HABITS
from napoleon_sim.analysis.survey.mistakes import (
    ALWAYS_PEEPING,
    NEVER_PEEPING,
    TOO_HIGH,
    TOO_LOW,
    shunning,
)
from napoleon_sim.present.display import percent, plus_minus
from napoleon_sim.present.reasons import chips_in_words
from napoleon_sim.rules.contracts import titled

_WORTH_SAYING = 0.02
"""A finding that is worth fewer chips a deal is left out."""
_SLIP_RATE = 0.1
"""A slip is weighed as if it were made this often, and a habit as if always."""


def headlines(found: Findings) -> list[str]:
    """Word the findings. Each helper yields sentences, with the chips a deal that each is worth."""
    helpers = _bidding, _contracts, _slips, _peeps, _play, _leads
    findings = [finding for helper in helpers for finding in helper(found)]
    return [line for chips, line in sorted(findings, reverse=True) if chips >= _WORTH_SAYING]


def _chips(value: float, low: float, high: float) -> str:
    return plus_minus(value, low, high, sign="")


def _bidding(found: Findings) -> Iterator[tuple[float, str]]:
    pairs, table = found.close.league.pairs, found.tables[found.setup.players]
    books = pairs[pairs.strategy.isin([*BOOKS, "counter"]) & (pairs.field == "solved")]
    best = books.loc[books.chips_per_deal.idxmax()]
    cost = Estimate(-best.chips_per_deal, -best.high, -best.low)
    yield (
        cost.value - table.short_crib.cost.value,
        f"Bid by the crib. Counting trumps and aces, as the old books do, gives up {_chips(*cost)} "
        f"chips a deal at best. The short crib gives up {_chips(*table.short_crib.cost)}.",
    )


def _contracts(found: Findings) -> Iterator[tuple[float, str]]:
    table = found.tables[found.setup.players].simulation
    for bid in table.contracts.itertuples():
        for slip in found.close.slips.itertuples():
            if slip.mistake == shunning(bid.bid):
                cost = _chips(slip.per_deal, slip.per_deal_low, slip.per_deal_high)
                yield (
                    slip.per_deal,
                    f"Don't shun {titled(bid.bid)}. It is the contract in "
                    f"{percent(bid.share)} of deals and is made "
                    f"{percent(bid.rate)} of the time; never bidding it costs {cost} chips a deal.",
                )


def _slips(found: Findings) -> Iterator[tuple[float, str]]:
    slips = {slip.mistake: slip for slip in found.close.slips.itertuples()}
    if TOO_HIGH in slips and TOO_LOW in slips:
        high, low = slips[TOO_HIGH], slips[TOO_LOW]
        dearer = "Overbidding" if high.cost > low.cost else "Underbidding"
        yield (
            _SLIP_RATE * max(high.per_deal, low.per_deal),
            f"{dearer} is the dearer slip. A step too high costs "
            f"{_chips(high.cost, high.low, high.high)} "
            f"chips each time, and a step too low {_chips(low.cost, low.low, low.high)}.",
        )


def _peeps(found: Findings) -> Iterator[tuple[float, str]]:
    slips = {slip.mistake: slip for slip in found.close.slips.itertuples()}
    if NEVER_PEEPING in slips and ALWAYS_PEEPING in slips:
        never, always = slips[NEVER_PEEPING], slips[ALWAYS_PEEPING]
        costs = [
            _chips(own.per_deal, own.per_deal_low, own.per_deal_high) for own in (never, always)
        ]
        yield (
            max(never.per_deal, always.per_deal),
            f"Choose when to peep. The best bidder peeps at "
            f"{percent(never.turns / found.deals.mistakes)} of its turns. Never peeping costs "
            f"{costs[0]} chips a deal, and always peeping {costs[1]}.",
        )


def _play(found: Findings) -> Iterator[tuple[float, str]]:
    [duel] = found.close.careless_play.pairs.itertuples()
    cost = Estimate(-duel.chips_per_deal, -duel.high, -duel.low)
    losses = (
        -found.close.careless_play.breakdown.query("bid != 'all'")
        .groupby("bid")
        .chips_per_deal.sum()
    )
    where = ""
    if losses.max() > cost.value / 2:
        where = f", above all in a bid of {titled(str(losses.idxmax()))}"
    play = found.tables[found.setup.players].short_crib.play
    yield (
        cost.value - play.cost.value,
        f"Play by the maxims{where}. Always leading high and winning as cheaply as you can gives "
        f"up {_chips(*cost)} chips a deal. The maxims give up {_chips(*play.cost)}.",
    )


def _leads(found: Findings) -> Iterator[tuple[float, str]]:
    if len(leads := found.close.leads):
        spent = (leads.cost * leads.contracts).groupby(leads.lead).sum()
        habits, (top, _, bottom, _) = spent / leads.contracts.groupby(leads.lead).sum(), HABITS
        if top in habits and bottom in habits:
            yield (
                _SLIP_RATE
                * (spent[bottom] - spent[top])
                / found.deals.mistakes
                / found.setup.players,
                "With trumps, open with the top of your longest suit. Its lowest card costs about "
                f"{chips_in_words(habits[bottom] - habits[top])} more, each time that you declare.",
            )
