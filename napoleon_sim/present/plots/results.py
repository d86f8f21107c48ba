"""The chart of each command's result."""

from functools import singledispatch
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from napoleon_sim.analysis.advice.calls import Advice
from napoleon_sim.analysis.advice.discard import DiscardAdvice
from napoleon_sim.analysis.advice.hands import HandsAdvice
from napoleon_sim.analysis.advice.next_card import CardAdvice
from napoleon_sim.analysis.card_leaks.leaks import CardLeaks
from napoleon_sim.analysis.chart import AGREED, BidChart
from napoleon_sim.analysis.compare import Comparison
from napoleon_sim.analysis.compare_rules import RulesComparison
from napoleon_sim.analysis.double_dummy import DoubleDummy
from napoleon_sim.analysis.fit import Fit
from napoleon_sim.analysis.match import Match
from napoleon_sim.analysis.odds.tricks import Odds
from napoleon_sim.analysis.review import Review
from napoleon_sim.analysis.simulate import Simulation
from napoleon_sim.analysis.solver.exploit import Exploitation
from napoleon_sim.analysis.solver.plan import TablePlan
from napoleon_sim.analysis.solver.solve import Solution
from napoleon_sim.analysis.sweep import Sweep
from napoleon_sim.errors import NapError
from napoleon_sim.present.display import abbreviated, hedged, initials, key_to, percent, percents
from napoleon_sim.present.plots.card_leaks import leak_bars
from napoleon_sim.present.plots.contract_shares import shares_and_chips
from napoleon_sim.present.plots.marks import gains, heat, label, lines, rates
from napoleon_sim.present.plots.odds import odds_plot
from napoleon_sim.present.plots.style import BLUE, MUTED, SERIES, Plot, canvas
from napoleon_sim.present.plots.survey import curves
from napoleon_sim.rules.cards import RANKS, pretty
from napoleon_sim.rules.contracts import titled

_MOST_HANDS = 40
_WIDEST = 5
"""The most letters of a call that fit a cell."""


@singledispatch
def draw(figures: object, title: str, caption: str) -> Plot:
    raise NapError("This result has no plot: leave that out.")


draw.register(Odds, odds_plot)
draw.register(RulesComparison, shares_and_chips)


@draw.register
def _advice(advice: Advice, title: str, caption: str) -> Plot:
    options, tricks = advice.options, advice.tricks
    with canvas(title, caption, 9, 4.2) as figure:
        left, right = figure.subplots(1, 2)
        gains(left, options, options.call.map(titled), "chips", "Chips you can expect")
        left.set_ylabel("Your call")
        if advice.score:
            wins = options.assign(low=options.wins_match_low, high=options.wins_match_high)
            rates(
                right,
                wins,
                options.call.map(abbreviated),
                "wins_match",
                "Chance of winning the match",
            )
            right.set_xlabel("Your call")
        else:
            rates(right, tricks, tricks.tricks, "chance", "Chance")
            role = (
                f"playing for {titled(advice.best)}"
                if advice.discussed == advice.best
                else "after a peep"
                if advice.best == "peep"
                else "defending"
            )
            right.set_xlabel(f"Tricks you take {role}")
    return figure


def ranked(
    title: str,
    caption: str,
    frame: pd.DataFrame,
    names: pd.Series,
    value: str,
    unit: str,
    digits: int = 2,
) -> Plot:
    """Plot one signed figure for each row."""
    with canvas(title, caption, height=1.9 + 0.36 * len(frame)) as figure:
        gains(figure.subplots(), frame, names, value, unit, digits)
    return figure


@draw.register
def _discards(advice: DiscardAdvice, title: str, caption: str) -> Plot:
    options = advice.options.head(12)
    names = "Throw " + options.discard.map(pretty)
    return ranked(title, caption, options, names, "chips", "Chips you can expect")


@draw.register
def _cards(advice: CardAdvice, title: str, caption: str) -> Plot:
    """Plot the cards' values, beside a grid for each other seat of its chance of each card."""
    options, seats = advice.options, list(advice.holdings.groupby("seat"))
    with canvas(title, caption, 10, 1.6 + max(2.4, 1.35 * len(seats))) as figure:
        mosaic: Any = [["cards", seat] for seat, _ in seats]
        panels = figure.subplot_mosaic(mosaic, width_ratios=(2, 3))
        gains(panels["cards"], options, options.card.map(pretty), "chips", "Chips you can expect")
        for seat, rows in seats:
            axes = panels[seat]
            place = [
                rows.card.str[1].map(pretty).replace("K", "Joker"),
                rows.card.str[0].mask(rows.card == "JK", "A"),
            ]
            chances = (
                pd.Series(map(hedged, rows.chance, rows.low, rows.high))
                .set_axis(pd.MultiIndex.from_arrays(place))
                .unstack()
            )
            chances = chances.reindex(
                index=place[0].unique(), columns=[rank for rank in RANKS[::-1] if rank in chances]
            )
            chances = chances.rename(columns={"T": "10"})
            heat(
                axes,
                chances,
                chances.map(lambda chance: percent(chance).rstrip("%")),
                (0, 1),
                size=7.5,
            )
            axes.set_title(f"Seat {seat} holds it, % of the time", fontsize=9)
    return figure


@draw.register
def _hands(advice: HandsAdvice, title: str, caption: str) -> Plot:
    hands = advice.hands[:_MOST_HANDS]
    labels = hands.hand.map(pretty) + ": " + hands.best.map(titled)
    shown = f" The first {_MOST_HANDS} are drawn." if len(advice.hands) > _MOST_HANDS else ""
    return ranked(title, caption + shown, hands, labels, "chips", "Chips, after the best call")


@draw.register
def _exploitation(found: Exploitation, title: str, caption: str) -> Plot:
    seats = found.seats.seat.map("Seat {}".format)
    return ranked(title, caption, found.seats, seats, "gain", "Chips a deal gained", digits=4)


@draw.register
def _plan(plan: TablePlan, title: str, caption: str) -> Plot:
    yours = [
        ["You, by the best reply", plan.exploitability, plan.low, plan.high],
        ["You, bidding as solved", plan.sound, plan.sound_low, plan.sound_high],
    ]
    theirs = [[f"{at}. {name}", *rest] for at, (name, *rest) in enumerate(plan.table.values, 1)]
    rows = pd.DataFrame([*yours, *theirs], columns=plan.table.columns)
    return ranked(title, caption, rows, rows.strategy, "chips_per_deal", "Chips a deal", 3)


@draw.register
def _card_leaks(found: CardLeaks, title: str, caption: str) -> Plot:
    return leak_bars(found.card_leaks, title, caption)


@draw.register
def _simulation(simulation: Simulation, title: str, caption: str) -> Plot:
    seats, contracts = simulation.seats, simulation.contracts
    with canvas(title, caption, 10, 4.4) as figure:
        left, right = figure.subplots(1, 2)
        names = [f"{seat}: {name}" for seat, name in zip(seats.seat, seats.strategy, strict=True)]
        gains(left, seats, names, "chips_per_deal", "Chips a deal", digits=3)
        left.set_ylabel("Seat")
        rates(right, contracts, contracts.bid.map(abbreviated), "rate", "Share of contracts made")
        right.set_xlabel("The declarer's bid")
    return figure


@draw.register
def _league(league: Comparison, title: str, caption: str) -> Plot:
    size, pairs = len(league.order), league.pairs
    if league.has_one_field:
        unit = f"Chips a deal, against a field of {label(pairs.field[0])}"
        return ranked(
            title, caption, league.ranking, league.ranking.strategy, "chips_per_deal", unit, 3
        )
    if size == 2:
        lone = pairs.sort_values("chips_per_deal", ascending=False)
        unit = "Chips a deal, playing alone against a field of the other"
        return ranked(title, caption, lone, lone.strategy, "chips_per_deal", unit, 3)
    grids = np.full((2, size, size), np.nan)
    lone, field = np.array(league.duels).T
    grids[:, lone, field] = pairs.chips_per_deal, (pairs.high - pairs.low) / 2
    names, order = league.ranking.strategy, np.ix_(league.order, league.order)
    chips, margins = (pd.DataFrame(grid[order], names, names) for grid in grids)
    with canvas(title, caption, max(7, 3.4 + 0.85 * size), max(4.5, 2.6 + 0.5 * size)) as figure:
        axes = figure.subplots()
        texts = chips.map("{:+.3f}".format) + margins.map("\n±{:.3f}".format)
        figure.colorbar(heat(axes, chips, texts, size=8.5), label="Chips a deal")
        if size > 3:
            for name in axes.get_xticklabels():
                name.set(rotation=30, ha="right", rotation_mode="anchor")
        axes.set(xlabel="against a field of", ylabel="Playing alone")
    return figure


@draw.register
def _fans(match: Match, title: str, caption: str) -> Plot:
    fan, names = (
        match.fan,
        match.entrants.strategy + ": wins " + pd.Series(percents(match.entrants, "wins")),
    )
    columns = len(names) if len(names) <= 3 else min(-(-len(names) // 2), 4)
    rows = -(-len(names) // columns)
    with canvas(title, caption, 9, 1.6 + 2.6 * rows) as figure:
        panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False)
        for axes, name, (_, part) in zip(panels.flat, names, fan.groupby("entrant"), strict=False):
            band = {"color": BLUE, "linewidth": 0}
            axes.fill_between(part["round"], part.p5, part.p95, alpha=0.15, label="90%", **band)
            axes.fill_between(part["round"], part.p25, part.p75, alpha=0.35, label="50%", **band)
            axes.plot(part["round"], part["median"], color=BLUE, label="median")
            axes.axhline(0, color=MUTED, linewidth=0.8, linestyle="--", label="broke")
            axes.set(title=label(name), xlabel="Round", ylabel="Chips")
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
            axes.grid(axis="y")
            axes.label_outer()
        for unused in panels.flat[len(names) :]:
            unused.set_visible(False)
        panels[0, 0].legend(fontsize=8, ncols=2)
    return figure


@draw.register
def _calls_by_hand(bidder: BidChart, title: str, caption: str) -> Plot:
    """Plot a panel for each seat: kinds of hand down, the bid to beat across."""
    calls, ladder = bidder.kinds, bidder.ladder
    seats = [part for _, part in calls.groupby("seat")]
    short = {call: abbreviated(call) for call in ladder}
    if cut := {call: own for call, own in initials(ladder).items() if len(short[call]) > _WIDEST}:
        short, caption = short | cut, f"{key_to(cut)} {caption}"
    widths = [part.to_beat.nunique() + 0.3 for part in seats]
    height = 2.2 + 0.24 * calls.hand.nunique()
    with canvas(title, caption, max(7.5, 3.6 + 0.36 * sum(widths)), height) as figure:
        for axes, part in zip(
            figure.subplots(1, len(seats), width_ratios=widths, squeeze=False)[0],
            seats,
            strict=True,
        ):
            rung = part.call.map(ladder.index)
            text = part.call.map(short).replace("pass", "·") + (part.share < AGREED).map(
                {True: "*", False: ""}
            )
            grids = [
                part.assign(cell=cell)
                .pivot(index="hand", columns="to_beat", values="cell")
                .loc[part.hand.unique(), part.to_beat.unique()]
                .rename(columns=lambda call: "none" if call == "pass" else short[call])
                for cell in (rung, text)
            ]
            heat(axes, grids[0], grids[1], limits=(0, len(ladder) - 1), size=8)
            axes.set_yticks(
                range(len(grids[0])), grids[0].index if part is seats[0] else [""] * len(grids[0])
            )
            axes.set(title=f"Seat {part.seat.iloc[0]}", xlabel="To beat")
    return figure


@draw.register
def _leads(open_cards: DoubleDummy, title: str, caption: str) -> Plot:
    leads, tricks = open_cards.leads.lead.map(pretty), open_cards.leads.tricks
    with canvas(title, caption, 6.5, 4) as figure:
        axes = figure.subplots()
        axes.bar_label(axes.bar(leads, tricks, 0.6, color=BLUE), padding=3)
        axes.set(xlabel="Opening lead", ylabel="Tricks", ylim=(0, 5.5))
    return figure


@draw.register
def _skill_and_luck(review: Review, title: str, caption: str) -> Plot:
    seats = review.seats[[any(person.decisions()) for person in review.people]]
    with canvas(title, caption, 8, 2.2 + 0.4 * len(seats)) as figure:
        # Someone with no decided deal has no luck to show.
        luck = seats.assign(low=seats.luck_low, high=seats.luck_high).dropna(subset="luck")
        [panels] = figure.subplots(1, 2 if len(luck) else 1, sharex=True, squeeze=False)
        gains(panels[0], seats, seats.who, "skill", "Chips given up by own decisions", 1)
        if len(luck):
            gains(panels[1], luck, luck.who, "luck", "Chips from luck", 1)
    return figure


@draw.register
def _convergence(solution: Solution, title: str, caption: str) -> Plot:
    with canvas(title, caption) as figure:
        axes = figure.subplots()
        lines(axes, solution.convergence, "deals", "exploitability")
        axes.axhline(solution.target, color=MUTED, linestyle="--", linewidth=1, label="target")
        axes.set(xscale="log", xlabel="Deals solved on", ylabel="Exploitability, chips a deal")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.xaxis.set_minor_formatter("")
        axes.legend()
    return figure


@draw.register
def _sweep(sweep: Sweep, title: str, caption: str) -> Plot:
    """Plot the parameter with most values across, and a line for each setting of the others."""
    across = max(sweep.best, key=lambda name: sweep.points[name].nunique())
    rows = sweep.points.astype(
        {name: str for name in sweep.best if sweep.points[name].dtype.kind not in "if"}
    )
    others = [name for name in sweep.best if name != across]
    settings = [", ".join(f"{name}={rows[name][at]}" for name in others) for at in rows.index]
    rows = rows.assign(**{" ": list(map(label, settings))}).sort_values(across, kind="stable")
    shown = rows.groupby(" ").chips_per_deal.max().nlargest(2 * len(SERIES)).index
    columns = (across, "chips_per_deal", " " if others else None)
    return curves(
        title, caption, rows[rows[" "].isin(shown)], columns, (label(across), "Chips a deal")
    )


@draw.register
def _fit(fit: Fit, title: str, caption: str) -> Plot:
    return ranked(
        title, caption, fit.parameters, fit.parameters.name, "value", "Chips from each opponent"
    )
