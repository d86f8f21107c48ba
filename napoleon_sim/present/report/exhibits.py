"""The report's figures, each with a title that states its finding."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from napoleon_sim.analysis.chart import hand_kinds
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.survey.crib.scoring import ShortCrib
from napoleon_sim.analysis.survey.findings import Findings
from napoleon_sim.analysis.survey.hands import contract_for
from napoleon_sim.analysis.survey.mistakes import SLIPS
from napoleon_sim.present import display
from napoleon_sim.present.display import percent, plus_minus
from napoleon_sim.present.maxims import MaximsCard, maxims_card, maxims_in_words, maxims_table
from napoleon_sim.present.plots import cribs, results, survey
from napoleon_sim.present.plots.style import Plot
from napoleon_sim.present.short_crib import Card, cost_in_words, short_card
from napoleon_sim.rules.contracts import titled

OPENING = "The short crib"
"""The section of the card's two sides, which stands above all the others."""
_OTHER_SIZES = "Other sizes of table"
_SHORT_CARD_INCHES = 4
"""The picture's width, at which the standard crib has about the shape of a playing card."""


class Exhibit(NamedTuple):
    section: str
    name: str
    title: str
    method: str
    deals: int
    """How many deals stand behind it, or 0 if it is exact."""
    data: pd.DataFrame
    draw: Callable[[str, str], Plot]
    """Makes the picture from a title and a caption."""
    card: Card | MaximsCard | None = None
    """What the page shows in place of the picture."""
    table: pd.DataFrame | None = None
    """The gist of a picture that is too fine to read on a phone."""


def exhibits_of(found: Findings) -> list[Exhibit]:
    """List the figures in the order of the page: the crib, the odds, and last the other sizes."""
    players = found.setup.players
    others = [size for size in found.tables if size != players]
    return [
        *_short_cribs(found, [players], OPENING),
        _dealt(found),
        _tricks(found, players),
        _break_even(found),
        *_bids(found),
        _seats(found),
        *_mistakes(found),
        _league(found),
        *_short_cribs(found, others, _OTHER_SIZES),
        *(_tricks(found, size)._replace(section=_OTHER_SIZES) for size in others),
    ]


def _grid(
    values: pd.Series,
    texts: list[str],
    rows: pd.Series,
    columns: pd.Series,
    unit: str,
    order: Sequence[str] = (),
) -> Callable[[str, str], Plot]:
    """Lay long columns out as a heat map, in colours for chances if `unit` starts with Chance."""

    def wide(cells: object) -> pd.DataFrame:
        table = pd.Series(np.asarray(cells), pd.MultiIndex.from_arrays([rows, columns])).unstack()
        across = sorted(columns.unique(), key=order.index) if order else columns.unique()
        return table.reindex(index=rows.unique(), columns=across)

    limits = (0, 1) if unit.startswith("Chance") else None
    return partial(survey.grid, values=wide(values), texts=wide(texts), unit=unit, limits=limits)


def _stacked(texts: list[str]) -> list[str]:
    return [text.replace(" ±", "\n±").replace(" (", "\n(") for text in texts]


def _short_cribs(found: Findings, sizes: list[int], section: str) -> Iterator[Exhibit]:
    for players in sizes:
        crib = found.tables[players].short_crib
        if not crib.rows.empty:  # under some rules nobody ever bids
            setup = replace(found.setup, players=players)
            yield crib_exhibit(crib, setup, found.strongest, found.deals.crib.costing, section)
        if crib.play.entries:
            yield _maxims(found, players, section)


def crib_exhibit(crib: ShortCrib, setup: Setup, against: str, deals: int, section: str) -> Exhibit:
    card = short_card(crib.counting, setup.rules)
    return Exhibit(
        section,
        f"short-crib-{setup.players}",
        f"The short crib for {setup.players} players",
        cost_in_words(crib, against),
        deals,
        crib.rows,
        partial(cribs.card, blocks=card, width=_SHORT_CARD_INCHES),
        card,
    )


def _maxims(found: Findings, players: int, section: str) -> Exhibit:
    play = found.tables[players].short_crib.play
    card = maxims_card(play)
    return Exhibit(
        section,
        f"maxims-{players}",
        f"Maxims for the play, with {players} players",
        maxims_in_words(play, found.strongest),
        play.deals,
        maxims_table(play).assign(deals=play.gain_deals, seed=found.setup.seed),
        partial(cribs.card, blocks=card.blocks, width=_SHORT_CARD_INCHES),
        card,
    )


def _dealt(found: Findings) -> Exhibit:
    kinds = hand_kinds(found.setup.rules.pack, found.setup.table([]).model)[1]
    longer = percent(kinds.dealt[kinds.trumps >= 3].sum())
    return Exhibit(
        "The odds",
        "hands-dealt",
        f"{longer} of hands hold three or more of a suit",
        "Trumps are the longest suit; A, AK and AKQ are the cards that head it.",
        0,
        kinds,
        partial(survey.shares, names=kinds.hand, values=kinds.dealt, unit="Share of hands dealt"),
    )


def _tricks(found: Findings, players: int) -> Exhibit:
    rows = found.tables[players].tricks
    example = rows.query(
        "trumps == 3 & top_trumps == 1 & side_aces == 0 & tricks == 3"
    ).chance.item()
    head = "joker" if found.setup.rules.pack.joker else "ace"
    margins = (rows.high - rows.low) * 50
    texts = [
        text + (f" ±{margin:.0f}" if margin >= 1 else "")
        for text, margin in zip(display.percents(rows, "chance"), margins, strict=True)
    ]
    draws = any(contract_for(found.setup.rules, tricks).draw for tricks in rows.tricks.unique())
    tricks = rows.tricks.rename("At least this many tricks")
    return Exhibit(
        "The odds",
        f"tricks-{players}",
        f"{players} players: three trumps to the {head} take three tricks "
        f"{percent(example)} of the time",
        "The hand declares that many against random hands, with expert play all round. "
        f"{'It first draws as the lowest such bid does. ' if draws else ''}"
        "Margins under one point are left out.",
        int(rows.hands[rows.tricks == 1].sum()),
        rows,
        _grid(rows.chance, texts, rows.hand.rename("Hand"), tricks, "Chance"),
    )


def _break_even(found: Findings) -> Exhibit:
    rules, players = found.setup.rules, found.setup.players
    stakes = {
        rules.calls[call]: rules.at_stake(call, players) for call in range(1, len(rules.calls))
    }
    bids = pd.DataFrame(
        {"bid": bid, "win": win, "lose": lose, "break_even": lose / ((win + lose) or 1)}
        for bid, (win, lose) in stakes.items()
    )
    easiest = bids.loc[bids.break_even.idxmin()]
    names = [
        f"{titled(bid.bid)} (wins {bid.win:.4g}, loses {bid.lose:.4g})" for bid in bids.itertuples()
    ]
    return Exhibit(
        "The odds",
        "break-even",
        f"A bid of {titled(easiest.bid)} breaks even if it makes "
        f"{percent(easiest.break_even)} of the time",
        "Against winning nothing. Defending usually loses chips, so a little less can beat a pass.",
        0,
        bids,
        partial(
            survey.shares, names=pd.Series(names), values=bids.break_even, unit="Chance needed"
        ),
    )


def _bids(found: Findings) -> Iterator[Exhibit]:
    def joined(key: str, parts: dict[Any, pd.DataFrame]) -> pd.DataFrame:
        rows = pd.concat(parts, names=[key]).reset_index(0)
        return rows[rows.declared > 0].reset_index(drop=True)

    tables = [(size, table.simulation) for size, table in found.tables.items()]
    deals, strongest = found.deals.table, found.strongest
    sizes = joined("players", {size: table.contracts for size, table in tables})
    yield from _made_and_earned(
        found, "table size", sizes, sizes.players.rename("Players"), strongest, deals
    )
    seats = joined("players", {size: table.contracts_by_seat for size, table in tables})
    labels = seats.players.map("{} players, seat ".format) + seats.seat.astype(str)
    yield from _made_and_earned(found, "seat", seats, labels.rename("Declarer"), strongest, deals)
    rivals = joined(
        "strategy", {name: table.contracts for name, table in found.close.rivals.items()}
    )
    each = f"each strategy, at {found.setup.players} players"
    yield from _made_and_earned(
        found, "strategy", rivals, rivals.strategy.rename("Strategy"), each, found.deals.rival
    )


def _made_and_earned(
    found: Findings, by: str, rows: pd.DataFrame, labels: pd.Series, who: str, deals: int
) -> Iterator[Exhibit]:
    if rows.empty:
        return
    usual = rows.groupby("bid").declared.sum().idxmax()
    own, bid = rows[rows.bid == usual], f"A bid of {titled(usual)}"
    bids, ladder = rows.bid.map(titled).rename("Bid"), [*map(titled, found.setup.rules.calls)]
    made, chips = display.chances(rows, "rate"), display.figures(rows, "chips", prefix="chips_")
    views = {
        "made": (
            f"{bid} is made {percent(own.rate.min())} to {percent(own.rate.max())} of the time",
            _grid(rows.rate, _stacked(made), labels, bids, "Chance of making it", ladder),
        ),
        "chips": (
            f"{bid} earns its declarer {own.chips.min():+.1f} to {own.chips.max():+.1f} chips",
            _grid(rows.chips, _stacked(chips), labels, bids, "Chips", ladder),
        ),
    }
    for name, (title, draw) in views.items():
        method, slug = f"A table of {who}. A blank was never bid.", f"{name}-by-{by.split()[-1]}"
        yield Exhibit("The bids", slug, f"{title}, by {by}", method, deals, rows, draw)


def _seats(found: Findings) -> Exhibit:
    parts = {size: table.simulation.seats for size, table in found.tables.items()}
    rows = pd.concat(parts, names=["players"]).reset_index(0)
    dealer = parts[found.setup.players].iloc[-1]
    worth = plus_minus(dealer.chips_per_deal, dealer.low, dealer.high, 3)
    return Exhibit(
        "The bids",
        "seats",
        f"At {found.setup.players} players, the dealer's seat is worth {worth} chips a deal",
        f"A table of {found.strongest}. Each line ends at the dealer.",
        found.deals.table,
        rows,
        partial(
            survey.curves,
            frame=rows.assign(size=rows.players.map("{} players".format)),
            columns=("seat", "chips_per_deal", "size"),
            labels=("Seat, in order of speaking", "Chips a deal"),
        ),
    )


def _mistakes(found: Findings) -> Iterator[Exhibit]:
    leads, slips = found.close.leads, found.close.slips
    if not leads.empty:
        yield _leads(found, leads)
    if not slips.empty:  # under some rules, nobody ever bids
        yield _slips(found, slips)


def _setting(found: Findings) -> str:
    return f"A table of {found.strongest}, at {found.setup.players} players."


def _leads(found: Findings, leads: pd.DataFrame) -> Exhibit:
    spent = (leads.cost * leads.contracts).groupby(leads.lead).sum()
    habits = (spent / leads.contracts.groupby(leads.lead).sum()).sort_values()
    gains = leads.assign(gain=-leads.cost, low=-leads.high, high=-leads.low)
    return Exhibit(
        "Leads and mistakes",
        "leads",
        f"With trumps, lead your {habits.index[0].lower()}: leading the {habits.index[-1].lower()} "
        f"costs {habits.iloc[-1] - habits.iloc[0]:.1f} chips more, on average",
        f"{_setting(found)} Each habit is set against the lead that expert picks for the "
        "same hand.",
        found.deals.mistakes,
        leads,
        _grid(
            gains.gain,
            _stacked(display.figures(gains, "gain")),
            leads.lead.rename("Opening lead"),
            leads.bid.map(titled).rename("Contract"),
            "Chips, against the best lead",
        ),
    )


def _slips(found: Findings, slips: pd.DataFrame) -> Exhibit:
    worst = slips.loc[slips.cost.where(slips.mistake.isin(list(SLIPS)), 0).idxmax()]
    gains = slips.assign(gain=-slips.cost, low=-slips.high, high=-slips.low)
    return Exhibit(
        "Leads and mistakes",
        "mistakes",
        f"{worst.mistake} is the dearest common slip, at {worst.cost:.1f} chips a time",
        f"{_setting(found)} One seat changes one call, and the rest answer it.",
        found.deals.mistakes,
        slips,
        partial(
            results.ranked, frame=gains, names=slips.mistake, value="gain", unit="Chips, each time"
        ),
    )


def _league(found: Findings) -> Exhibit:
    league = found.close.league
    first, second = league.ranking.strategy[:2]
    verdict = "ahead of" if league.gaps.real[0] else "too close to call with"
    standings = display.table(
        {
            "Strategy": league.ranking.strategy,
            "Chips a deal in its worst field": display.figures(league.ranking, "chips_per_deal", 3),
        }
    )
    return Exhibit(
        "The league",
        "league",
        f"{first} tops the league, {verdict} {second}",
        f"{found.setup.players} players. Each plays alone against a field of each other, from "
        "every seat, and ranks by its worst field. Play is expert unless another is named.",
        found.deals.league,
        league.pairs,
        partial(results.draw, league),
        table=standings.set_index("Strategy"),
    )
