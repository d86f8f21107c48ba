"""The odds, in words and tables."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from napoleon_sim.analysis.odds.groups import PLAYERS
from napoleon_sim.analysis.odds.tricks import Odds
from napoleon_sim.errors import Message, listed, option
from napoleon_sim.present import display
from napoleon_sim.present.account import Account, sample, sample_with_reasons, setting
from napoleon_sim.present.explanations import danger_rows, explain_odds, winner_rows
from napoleon_sim.present.kinds import hands_in_words, how_often_dealt, is_one_hand, rarity
from napoleon_sim.present.notes import worded
from napoleon_sim.present.odds_tables import (
    exactly_shown,
    grid_of,
    made_by_group,
    most_varied,
    value_in_words,
)
from napoleon_sim.present.reasons import a_call
from napoleon_sim.rules.cards import pretty
from napoleon_sim.rules.contracts import titled


def word_odds(odds: Odds) -> Odds:
    return replace(
        odds,
        winners=winner_rows(odds.outlook, odds.hand),
        dangers=danger_rows(odds.outlook),
        notes=_dealt_lines(odds) + worded(odds.assumptions),
        **explain_odds(odds),
    ).told_by(_tricks_account if odds.groups.empty else _groups_account)


def _tricks_account(odds: Odds) -> Account:
    tricks = odds.tricks
    usual = display.plural(int(tricks.tricks[tricks.exactly.idxmax()]), "trick")
    average = (tricks.tricks * tricks.exactly).sum()
    columns = {
        "Tricks": tricks.tricks,
        "Exactly": [display.percent(chance, 1) for chance in exactly_shown(odds)],
        "At least": display.chances(tricks, "at_least"),
    }
    behind = sample_with_reasons(odds, odds.exact, not is_one_hand(odds))
    return Account(
        odds,
        f"{hands_in_words(odds)} most often takes {usual}, and {average:.1f} on average.",
        [*odds.explanation, display.table(columns), odds.notes],
        f"{setting(odds)}: {_who_plays(odds)} {behind}",
        tricks,
    )


def _groups_account(odds: Odds) -> Account:
    bid = most_varied(odds)
    chances = display.percents(made_by_group(odds, bid).dropna().sort_values("chance"), "chance")
    often = " to ".join(dict.fromkeys([chances[0], chances[-1]]))
    blocks = _by_one_name(odds) if len(odds.by) == 1 else _by_two_names(odds)
    sizes = _span(odds.groups[PLAYERS]) if PLAYERS in odds.by else odds.players
    deals = f"{_span(odds.groups.deals)} {'deal' if odds.groups.deals.max() == 1 else 'deals'}"
    behind = sample(odds, f"{deals} a group")
    return Account(
        odds,
        f"{hands_in_words(odds)} makes {a_call(bid.name)} in {often} of deals, "
        f"by {listed(odds.by, 'and')}.",
        [*(odds.explanation if odds.shows_details else ()), *blocks, odds.notes],
        f"{sizes} players, {odds.rules} rules: {_who_plays(odds)} {behind}",
        odds.groups,
    )


def _by_one_name(odds: Odds) -> list[display.Block]:
    [name], groups = odds.by, made_by_group(odds, odds.played_for[0])
    columns = {
        name: [value_in_words(name, value) for value in groups[name]],
        **({} if name == PLAYERS else {"Dealt": groups.dealt.map(rarity)}),
        **{
            f"Makes {titled(bid.name)}": display.chances(made_by_group(odds, bid), "chance")
            for bid in odds.played_for
        },
    }
    return [display.table(columns)]


def _by_two_names(odds: Odds) -> list[display.Block]:
    bid = most_varied(odds)
    rows = made_by_group(odds, bid)
    grid = grid_of(odds, pd.Series(display.percents(rows, "chance"))).fillna("")
    margin = np.maximum(rows.high - rows.chance, rows.chance - rows.low).max()
    points = display.plural(math.ceil(100 * margin), "point")
    others = f" Give {option('bid')} for another contract." if odds.bid is None else ""
    key = Message(
        f"The chance of making {a_call(bid.name)}, with {grid.index.name} down and "
        f"{grid.columns.name} across. Each figure is within {points}.{others}"
    )
    return [[key], display.table({grid.index.name: grid.index, **grid.to_dict("list")})]


def _dealt_lines(odds: Odds) -> list[str]:
    return [] if is_one_hand(odds) else [how_often_dealt(odds)]


def _who_plays(odds: Odds) -> str:
    numbers = "each number of tricks that it may bid" if odds.bids else "each number of tricks"
    aim = titled(odds.bid) if odds.bid else f"{numbers} in turn"
    lead = f", leading {pretty(odds.lead)}," if odds.lead else ""
    after = f"after {', '.join(map(titled, odds.bids))}, " if odds.bids else ""
    return f"{after}{odds.play} plays for {aim}{lead} against {odds.opponents}."


def _span(numbers: pd.Series) -> str:
    """Write the least and the most, as in `2 to 6`, or the one number if they are the same."""
    return " to ".join(dict.fromkeys(f"{end:,}" for end in (numbers.min(), numbers.max())))
