"""Work on a strategy: fit one to a person, and list its deals."""

from typing import Unpack

import pandas as pd

from napoleon_sim.analysis.dealt import MAX_LISTED_DEALS, list_deals
from napoleon_sim.analysis.fit import Fit, fit_person
from napoleon_sim.api.contests import implied_players, table_for
from napoleon_sim.api.options import Count, Shared, setting_up, whole
from napoleon_sim.errors import NapError, option
from napoleon_sim.io.deal_log import Seating
from napoleon_sim.io.files import PathLike, Source, claim_output
from napoleon_sim.io.notation import parse_hand
from napoleon_sim.present.lab import fit_account
from napoleon_sim.rules.cards import CardsLike
from napoleon_sim.rules.contracts import MAX_PLAYERS, MIN_PLAYERS
from napoleon_sim.strategies import (
    StrategiesLike,
    as_strategies,
)


def fit(
    log: Source,
    *,
    out: PathLike,
    seat: int | None = None,
    name: str | None = None,
    **options: Unpack[Shared],
) -> Fit:
    """Make a bidder that calls as one person of a deal log did, and save it as `out`."""
    if (seat is None) == (not name):
        raise NapError(f"Say whose calls to fit: give either {option('seat')} or {option('name')}.")
    number = whole(seat, "seat", 0, 1, MAX_PLAYERS)
    with setting_up(options, players=MIN_PLAYERS) as setup:
        out = claim_output(out)
        hint = Seating(number, setup.players if options.get("players") else 0)
        found = fit_person(setup, log, hint, str(name or "").strip(), out)
        return setup.finish(found.told_by(fit_account))


def deals(
    strategies: StrategiesLike | None = None,
    *,
    deals: Count | None = None,
    hand: CardsLike | None = None,
    seat: int | None = None,
    **options: Unpack[Shared],
) -> pd.DataFrame:
    """Give a row for each seat of each deal that `simulate` would play with the same seed.

    `call` is text, such as `"3"` or `"pass"`, and `tricks_bid` is the number. With `hand`, the
    first seat, or `seat`, holds that in every deal.

    `tricks_bid` is 5 for Nap and above, and 0 for a pass or Misère. `trump_suit` is a letter,
    `lead` the opening lead, and `plays` all the deal's cards in order. `hand` is the hand as it was
    dealt. Rules with a draw add `drawn` and `discarded`, and those with a peep `peeped`. A dealer
    who sits out has a row with no hand or call. What a deal's `chips` lack of adding up to zero
    went into the pool. The default is 100,000 deals, and the limit 5 million. The frame's `attrs`
    has the `seed`, `players`, `version` and `rule_file`.
    """
    seated, count = as_strategies(strategies), whole(deals, "deals", 0, 1, MAX_LISTED_DEALS)
    if seat is not None and hand is None:
        raise NapError(f"{option('seat')} says who holds a fixed hand: give the hand too.")
    with setting_up(options, implied_players(seated)) as setup:
        known = None
        if hand is not None:
            setup.rules.pack.check(held := parse_hand(hand))
            known = setup.deal_for(whole(seat, "seat", 1, 1, setup.dealt_in) - 1, held, ())
        table = table_for(seated, setup)
        return list_deals(setup, table, count or table.usual(100_000), known)
