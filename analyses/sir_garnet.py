"""When should you take Sir Garnet?"""

import pandas as pd

from analyses.study import (
    SEED,
    kinds_plot,
    percent,
    publish,
    rate_in_words,
    rates,
    rates_by_kind,
    turns_of,
)

_OFTEN = 1 / 3


def often_with(rows: pd.DataFrame, to_beat: str) -> str:
    """List the kinds of hand with which it is often taken over one bid, the oftenest first."""
    often = rows[(rows.to_beat == to_beat) & (rows.rate > _OFTEN)].sort_values("rate")[::-1]
    kinds = (
        f"{row.hand} ({rate_in_words(row.rate, row.low, row.high)})" for row in often.itertuples()
    )
    return "; ".join(kinds) or "none"


def run(deals: int = 300_000) -> str:
    turns = turns_of("sir-garnet", deals).query("to_beat != 'Garnet'")
    turns = turns.assign(takes=turns.call == "garnet", made=turns.tricks == 5)
    rows = rates_by_kind(turns, "takes")
    [made] = rates(turns[turns.takes], ["call"], "made").itertuples()
    aceless = turns.takes[turns.aces == 0].mean()
    title = f"Sir Garnet is taken in {percent(made.turns / deals)} of deals"
    text = (
        f"{title}, and is made {rate_in_words(made.rate, made.low, made.high)} of the time. "
        f"The best bidder takes it with {percent(aceless)} of hands that have no ace. It takes it "
        "more than one time in three with these kinds of hand:\n\n"
        f"- With no bid to beat: {often_with(rows, 'none')}.\n"
        f"- Over a 3: {often_with(rows, '3')}.\n\n"
        "`nap report --rules sir-garnet` gives a point count for it."
    )
    plot = kinds_plot(title, rows, "Share of turns at which it is taken", deals)
    data = rows.assign(deals=deals, seed=SEED)
    return publish("sir_garnet", "When should you take Sir Garnet?", text, data, plot)


if __name__ == "__main__":
    print(run())
