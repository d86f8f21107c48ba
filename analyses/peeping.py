"""When does it pay to peep?"""

import pandas as pd

import napoleon_sim as nap
from analyses.study import (
    SEED,
    kinds_plot,
    percent,
    plus_minus,
    publish,
    rate_in_words,
    rates_by_kind,
    titled,
    turns_of,
)

HANDS = (
    "9S 7S 6H 4D 2C",
    "KS 8S QH 5D 3C",
    "AS 9S 5S 7H 3D",
    "AS KS 9S 4H 2D",
    "AS KS 8S AH 3D",
    "AS KS 9S 4S 5H",
    "AS KS QS JS AH",
)
"""These run from a hopeless hand to a sure Nap."""


def gain_by_peeping(hand: str, deals: int) -> dict[str, object]:
    """Set a peep against the best call without one, for the first to speak."""
    options = nap.advise(hand, rules="peep", deals=deals, seed=SEED).options.set_index("call")
    call = options.cost.drop("peep").idxmin()
    # A cost is measured against the best option, which is one of these two.
    sign, worse = (1, call) if options.cost["peep"] == 0 else (-1, "peep")
    gain, *ends = sign * options.loc[worse, ["cost", "cost_low", "cost_high"]]
    return {"hand": hand, "call": call, "gain": gain, "low": min(ends), "high": max(ends)}


def _examples(gains: pd.DataFrame) -> str:
    lines = ["| Speaking first with | Best call unseen | A peep gains |", "|---|---|---|"]
    for row in gains.itertuples():
        gain = plus_minus(row.gain, row.low, row.high)
        lines.append(f"| `{row.hand}` | {titled(row.call)} | {gain} |")
    return "\n".join(lines)


def run(deals: int = 300_000, deals_a_hand: int = 60_000) -> str:
    turns = turns_of("peep", deals)
    rows = rates_by_kind(turns[turns.to_beat != "Nap"], "peeped")
    gains = pd.DataFrame(gain_by_peeping(hand, deals_a_hand) for hand in HANDS)
    first = rows[rows.to_beat == "none"]
    most, least = (
        f"{row.hand} ({rate_in_words(row.rate, row.low, row.high)})"
        for row in first.loc[[first.rate.idxmax(), first.rate.idxmin()]].itertuples()
    )
    best = gains.loc[gains.gain.idxmax()]
    title = f"At Peep Nap the best bidder peeps at {percent(turns.peeped.mean())} of its turns"
    text = (
        f"{title}. With no bid to beat it peeps most with {most}, and least with {least}. The "
        "declarer gets the widow anyway, so a peep pays only where one card may change the call. "
        f"Of the hands below it gains most with `{best.hand}`, and it clearly loses with "
        f"{(gains.high < 0).sum()} of the {len(gains)}. The gains are in chips, after paying, on "
        f"{deals_a_hand:,} deals each with seed {SEED}."
    )
    plot = kinds_plot(title, rows, "Share of turns with a peep", deals)
    data = pd.concat([rows.assign(deals=deals), gains.assign(deals=deals_a_hand)]).assign(seed=SEED)
    return publish("peeping", "When does a peep pay?", f"{text}\n\n{_examples(gains)}", data, plot)


if __name__ == "__main__":
    print(run())
