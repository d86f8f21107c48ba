"""What do a widow, a peep, Sir Garnet, a seventh player and a dealer who sits out do?"""

import pandas as pd

import napoleon_sim as nap
from analyses.study import SEED, percent, plus_minus, publish, rate_in_words, titled
from napoleon_sim.analysis.compare_rules import RulesComparison

AT_FOUR: dict[str, str | dict[str, object]] = {
    "The standard game": "standard",
    "A widow": {"name": "widow", "draw": 1},
    "Peep Nap": "peep",
    "Sir Garnet": "sir-garnet",
    "The floater": "floater",
}
LARGER: dict[str, tuple[str | dict[str, object], int]] = {
    "Five players": ("standard", 5),
    "Five, with the dealer sitting out": ({"name": "sit-out", "dealer_sits_out": 5}, 5),
    "Seven players": ("standard", 7),
}
LOW_LEAD_HAND = "AS KS QS JS 2S"


def _rows(result: RulesComparison, labels: list[str]) -> list[dict[str, object]]:
    """Sum up each table of a comparison, with its commonest contract."""
    rows = []
    for label, table in zip(labels, result.tables.to_dict("records"), strict=True):
        bids, seats = (own[own.rules == table["rules"]] for own in (result.contracts, result.seats))
        usual, dealer = bids.loc[bids.share.idxmax()], seats.iloc[-1]
        rows.append(
            {"table": label}
            | table
            | usual[["bid", "share", "share_low", "share_high", "rate", "low", "high"]].to_dict()
            | {
                "dealer": dealer.chips_per_deal,
                "dealer_low": dealer.low,
                "dealer_high": dealer.high,
            }
        )
    return rows


def _markdown(data: pd.DataFrame) -> str:
    lines = [
        "| Table | Commonest contract | Share of deals | Made | Chips moved | Dealer's chips |",
        "|---|---|---|---|---|---|",
    ]
    for row in data.itertuples():
        cells = (
            row.table,
            titled(row.bid),
            rate_in_words(row.share, row.share_low, row.share_high),
            rate_in_words(row.rate, row.low, row.high),
            plus_minus(row.chips_moved, row.chips_moved_low, row.chips_moved_high, sign=""),
            plus_minus(row.dealer, row.dealer_low, row.dealer_high),
        )
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _high_bids(result: RulesComparison) -> str:
    """Say how often each table at four players plays for four tricks or more."""
    bids = result.contracts
    is_high = bids.bid.str.match("4|5|nap|garnet")
    shares = bids[is_high].groupby("rules", sort=False).share.sum()
    standard, widow, peep, garnet, floater = map(percent, shares)
    peeped = result.tables.set_index("rules").peeped
    return (
        f"The contract is for four tricks or more in {standard} of standard deals, {widow} with a "
        f"widow, {peep} at Peep Nap, {garnet} with Sir Garnet and {floater} at the floater. "
        f"Someone peeps in {percent(peeped['peep'])} of deals at Peep Nap, and in "
        f"{percent(peeped['floater'])} at the floater."
    )


def _low_lead(deals: int) -> str:
    made = []
    for terms in ({}, {"lead": "lowest"}):
        rules = {"ladder": [3, 4, "nap", "wellington"], "contracts": {"wellington": terms}}
        odds = nap.odds(LOW_LEAD_HAND, bid="wellington", rules=rules, deals=deals, seed=SEED)
        row = odds.tricks.iloc[-1]
        made.append(rate_in_words(row.at_least, row.low, row.high))
    return (
        f"With `{LOW_LEAD_HAND}`, Wellington is made {made[0]} of the time, and {made[1]} where it "
        "must lead its lowest trump."
    )


def run(deals: int = 500_000) -> str:
    four = nap.compare_rules(AT_FOUR.values(), deals=deals, seed=SEED)
    rows = _rows(four, list(AT_FOUR))
    for label, (rules, players) in LARGER.items():
        rows += _rows(nap.compare_rules([rules], players=players, deals=deals, seed=SEED), [label])
    data = pd.DataFrame(rows).assign(deals=deals, seed=SEED)
    method = (
        "Every seat is solved+expert, and there are four unless it says otherwise. Chips are for "
        f"one deal. {deals:,} deals at each table, seed {SEED}."
    )
    text = "\n\n".join([f"{_high_bids(four)} {_low_lead(deals)}", _markdown(data), method])
    heading = "What do a widow, a peep, Sir Garnet and a larger table do?"
    return publish("real_tables", heading, text, data, four.plot())


if __name__ == "__main__":
    print(run())
