"""How does each house rule change the bidding?"""

from collections.abc import Mapping

import napoleon_sim as nap
from analyses.study import SEED, publish

RULES: list[str | Mapping[str, object]] = [
    {},
    {"settle": "every-bidder"},
    *({"min_bid": bid} for bid in (2, 3)),
    {"min_bid": 3, "all_pass": "dealer"},
    *({"pack": pack} for pack in (40, 32, 28, 24)),
    {"joker": True},
    *("foster", "hoffmann", "baxter-wray", "britannica"),
]


def run(deals: int = 1_000_000) -> str:
    result = nap.compare_rules(RULES, deals=deals, seed=SEED)
    plot, misere = result.plot(), result.contracts.query("bid == 'misere'").share
    text = (
        f"{' '.join(plot.get_suptitle().split())} Misère, where there is one, is the contract in "
        f"{misere.min():.0%} to {misere.max():.0%} of deals. `nap compare-rules` does the same for "
        "your own table."
    )
    text = "\n\n".join([text, "\n".join(f"- {note}" for note in result.notes)]).strip()
    data = result.contracts.merge(result.tables).assign(deals=deals, seed=SEED)
    return publish("house_rules", "How do house rules change the bidding?", text, data, plot)


if __name__ == "__main__":
    print(run())
