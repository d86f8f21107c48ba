"""What does it do to the game when the pack isn't shuffled, and how should you bid then?"""

from dataclasses import replace

import pandas as pd

import napoleon_sim as nap
from analyses import study
from analyses.study import SEED, percent, plus_minus, publish, ranked, rate_in_words, titled
from napoleon_sim.analysis.match import play_matches
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.simulate import simulate_table
from napoleon_sim.analysis.stats import rate
from napoleon_sim.analysis.survey.crib.scoring import CribDeals, entrant_of, short_crib_for
from napoleon_sim.api.options import setting_up
from napoleon_sim.io.files import replace_together
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.present.display import csv_text
from napoleon_sim.present.report.exhibits import crib_exhibit
from napoleon_sim.present.report.page import picture_of
from napoleon_sim.strategies import STRONGEST

_ROUNDS = 1000
"""Matches are so long that their first shuffle hardly counts."""
_SEAT, _TO_BEAT = 3, ("pass", "2", "3")
_RAREST_KIND = 0.005
_BIDS = ("2", "3", "4", "5")


def _crib_for(setup: Setup, field: Entrant, deals: CribDeals) -> Entrant:
    """Write the table's crib, and give the bidder that follows it."""
    crib, _ = short_crib_for(setup, field, deals)
    card = crib_exhibit(crib, setup, field.name, deals.costing, "")
    card = card._replace(title=f"{card.title}, with no shuffle")
    folder = study.REPORTS / "unshuffled"
    folder.mkdir(parents=True, exist_ok=True)
    files = {"png": picture_of(card, setup), "csv": csv_text(crib.rows).encode()}
    replace_together({folder / f"{card.name}.{kind}": data for kind, data in files.items()})
    return entrant_of(setup, crib.rows)


def _gain(setup: Setup, lone: Entrant, field: Entrant, deals: int) -> dict[str, float]:
    table = setup.table([lone, *[field] * (setup.players - 1)])
    own = play_matches(setup, table, _ROUNDS, 0, -(-deals // _ROUNDS)).entrants.iloc[0]
    ends = {"chips": own.chips, "low": own.chips_low, "high": own.chips_high}
    return {name: chips / _ROUNDS for name, chips in ends.items()}


def _made(rates: pd.DataFrame) -> str:
    lines = [f"| How often made | {' | '.join(map(titled, _BIDS))} |", "|---" * 5 + "|"]
    for label, rows in rates[rates.bid.isin(_BIDS)].groupby("table", sort=False):
        cells = (rate_in_words(row.rate, row.low, row.high) for row in rows.itertuples())
        lines.append(f"| {label} | {' | '.join(cells)} |")
    return "\n".join(lines)


def _long_suits(rules: str, deals: int) -> str:
    """The interval takes each deal as one sample, which is wider than its hands need."""
    share = (nap.deals(rules=rules, deals=deals, seed=SEED).trumps >= 4).mean()
    return rate_in_words(*rate(share * deals, deals))


def _changes() -> str:
    """Say where `solved`'s commonest call for a kind of hand differs between the two tables."""
    before, after = (nap.chart("solved", rules=rules).calls for rules in ("standard", "unshuffled"))
    both = after.merge(before, on=["hand", "seat", "to_beat"], suffixes=("", "_before"))
    changed = both[(both.call != both.call_before) & (both.dealt >= _RAREST_KIND)]
    rung = load_rules().calls.index
    lower = (changed.call.map(rung) < changed.call_before.map(rung)).sum()
    how_many = "all" if lower == len(changed) else lower
    shown = changed[(changed.seat == _SEAT) & changed.to_beat.isin(_TO_BEAT)]
    lines = [f"| In seat {_SEAT}, with | Bid to beat | Shuffled | Not shuffled |", "|---" * 4 + "|"]
    for row in shown.itertuples():
        to_beat = "none" if row.to_beat == "pass" else titled(row.to_beat)
        lines.append(f"| {row.hand} | {to_beat} | {titled(row.call_before)} | {titled(row.call)} |")
    return (
        f"Over every seat and bid to beat, the usual call for a common kind of hand changes in "
        f"{len(changed)} places, and {how_many} of the changes are to a lower call or a pass.\n\n"
    ) + "\n".join(lines)


def run(deals: int = 4_000_000, crib_share: float = 1) -> str:
    crib_deals = CribDeals().shared_by(1 / crib_share)
    with setting_up({"rules": "unshuffled", "seed": SEED}) as setup:
        shuffled = replace(setup, rules=load_rules())
        [best], [usual] = (entrants_for(own, [STRONGEST]) for own in (setup, shuffled))
        usual_crib = entrant_of(setup, short_crib_for(shuffled, usual, crib_deals)[0].rows)
        bidders = {
            "The crib for no shuffle": _crib_for(setup, best, crib_deals),
            "The best bidding for a shuffled pack": usual,
            "The crib for a shuffled pack": usual_crib,
        }
        gains = pd.DataFrame(
            {"bidder": label} | _gain(setup, lone, best, deals) for label, lone in bidders.items()
        )
        tables = {
            "Shuffled": shuffled.table([usual] * setup.players),
            "Not shuffled, but bid as if it were": setup.table([usual] * setup.players),
            "Not shuffled, and bid for that": setup.table([best] * setup.players),
        }
        rates = pd.concat(
            simulate_table(setup, table, deals).contracts.assign(table=label)
            for label, table in tables.items()
        )
    crib, as_if, old_crib = (
        plus_minus(-row.chips, -row.high, -row.low, 3, sign="") for row in gains.itertuples()
    )
    title = f"Bidding as if the pack were shuffled costs {-gains.chips[1]:.2f} chips a deal"
    method = (
        f"One seat of four against solved+expert, on the true run of an unshuffled pack. {deals:,} "
        f"deals each, seed {SEED}; 95% intervals."
    )
    threes = [*map(percent, rates.rate[rates.bid == "3"])]
    long, usually = (_long_suits(rules, deals // 20) for rules in ("unshuffled", "standard"))
    parts = [
        "Many tables shuffle only after a made Nap, so the suits of the last tricks stay together. "
        f"Then {long} of hands hold four or more of a suit, and not {usually}. Where everyone goes "
        f"on bidding as before, a bid of 3 is made {threes[1]} of the time, and not {threes[0]}.",
        _made(rates),
        _changes(),
        "Against three who allow for the pack, the best bidding for a shuffled one gives up "
        f"{as_if} chips a deal. The usual crib gives up {old_crib}, and [the one below]"
        f"(unshuffled/short-crib-4.csv) gives up {crib}. The bidding and the crib were worked out "
        "on [a model](../docs/method.md#an-unshuffled-pack), and then measured on the true run.",
        "![The short crib for 4 players, with no shuffle](unshuffled/short-crib-4.png)",
    ]
    plot = ranked(title, method, gains, gains.bidder, "chips", "Chips a deal", 3)
    data = pd.concat([gains, rates]).assign(deals=deals, seed=SEED)
    return publish("unshuffled", "What if the pack isn't shuffled?", "\n\n".join(parts), data, plot)


if __name__ == "__main__":
    print(run())
