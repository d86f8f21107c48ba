"""What happens when strategies meet, in words."""

import math

import numpy as np
import pandas as pd

from napoleon_sim.analysis.compare import Comparison
from napoleon_sim.analysis.match import Match
from napoleon_sim.analysis.simulate import Simulation
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.errors import listed
from napoleon_sim.present import display
from napoleon_sim.present.account import Account, sample, setting
from napoleon_sim.rules.contracts import titled

_KINDS_SHOWN = 5


def simulation_account(simulation: Simulation) -> Account:
    seats = {
        "Seat": simulation.seats.seat,
        "Strategy": simulation.seats.strategy,
        "Chips a deal": display.figures(simulation.seats, "chips_per_deal", 3),
    }
    if "peeps" in simulation.seats:
        seats["Peeps"] = display.chances(simulation.seats, "peeps", "peeps_")
    thrown_in = display.percent(simulation.passed_out / simulation.deals, 1)
    notes = [f"Thrown in: {display.plural(simulation.passed_out, 'deal')} ({thrown_in})."]
    if simulation.dealer_sits_out:
        notes.append(f"Seat {simulation.players} deals and sits out, but pays and is paid.")
    if simulation.has_pool:
        notes.append("The bidder's chips are the stakes alone, without the pool.")
    body = [
        display.table(seats),
        _bids_table(simulation.contracts, "Declared", simulation.contracts.declared),
        _bids_table(simulation.overcalled, "Overcalled", simulation.overcalled.settled),
        notes,
    ]
    footer = f"{setting(simulation)}. {sample(simulation)}"
    return Account(simulation, _best_seat(simulation), body, footer, simulation.seats)


def _best_seat(simulation: Simulation) -> str:
    best = simulation.seats.loc[simulation.seats.chips_per_deal.idxmax()]
    if simulation.passed_out == simulation.deals:
        return "Every deal was thrown in."
    if best.low <= simulation.seats.high.drop(best.name).max():
        return "No seat is clearly the best."
    return f"Seat {best.seat} does best, at {best.chips_per_deal:+.3f} chips a deal."


def _bids_table(bids: pd.DataFrame, heading: str, counts: pd.Series) -> pd.DataFrame:
    return display.table(
        {
            "Bid": bids.bid.map(titled),
            heading: counts.map("{:,}".format),
            "Of all deals": display.chances(bids, "share", "share_"),
            "Made": display.chances(bids, "rate"),
            "Bidder's chips": display.figures(bids, "chips", prefix="chips_"),
        }
    )


def comparison_account(league: Comparison) -> Account:
    footer = f"{setting(league)}; each deal is played from every seat. {sample(league)}"
    body = [_disqualified(league), *_standings(league)]
    footer = _without(league) + footer
    return Account(league, _best_strategy(league), body, footer, league.pairs)


def _disqualified(result: Comparison | Match) -> list[str]:
    rows = result.disqualified.itertuples()
    return [f"{row.strategy} is disqualified. {row.cause}" for row in rows]


def _without(result: Comparison | Match) -> str:
    """Begin a footer, which a plot shows too, with who was disqualified."""
    names = result.disqualified.strategy
    return f"Played without {listed(names, 'and')}. " if len(names) else ""


def _best_strategy(league: Comparison) -> str:
    if len(league.ranking) == 1:
        [row] = league.pairs.itertuples()
        figure = display.plus_minus(row.chips_per_deal, row.low, row.high, 3)
        return f"{row.strategy} gets {figure} chips a deal against a field of {row.field}."
    first, second = league.ranking.strategy[:2]
    if not league.gaps.real[0]:
        return f"Too close to call between {first} and {second}."
    return f"{first} is {'better' if len(league.ranking) == 2 else 'the best'}."


def _standings(league: Comparison) -> list[display.Block]:
    ranking, pairs, count = league.ranking, league.pairs, len(league.ranking)
    # Gaps run from each strategy to every one below it, so the first of each run is the next.
    neighbours = np.cumsum([0, *range(count - 1, 1, -1)])[: count - 1]
    verdicts = ["real" if real else "unproven" for real in league.gaps.real[neighbours]]
    top = {
        "Strategy": ranking.strategy,
        "Field" if league.has_one_field else "Worst field": ranking.worst_field,
        "Chips a deal": display.figures(ranking, "chips_per_deal", 3),
        "Lead over next": [*verdicts, ""],
    }
    saving = f"Unpaired play would need {league.saving or 0:.1f} times the deals."
    return [
        display.table(top),
        *(_matrix(league) if len(pairs) > count else []),
        league.notes,
        *_sources(league),
        [saving] if league.saving else [],
    ]


def _matrix(league: Comparison) -> list[display.Block]:
    """Show every pair, with the strategies numbered in the order of the ranking."""
    pairs = league.pairs
    margin = max(Estimate(*own).margin for own in pairs[["chips_per_deal", "low", "high"]].values)
    texts = (display.plus_minus(own, own - margin, own + margin, 3) for own in pairs.chips_per_deal)
    values, margins = zip(*(text.split() for text in texts), strict=True)
    cells = dict(zip(league.duels, values, strict=True))
    names = [f"{rank}. {name}" for rank, name in enumerate(league.ranking.strategy, start=1)]
    fields = {
        str(rank): [cells.get((lone, field), "") for lone in league.order]
        for rank, field in enumerate(league.order, start=1)
    }
    heading = f"Chips a deal alone against a field of each other, to about {margins[0]} at worst:"
    return [[heading], display.table({"Alone": names} | fields)]


def _sources(league: Comparison) -> list[display.Block]:
    """Show where the best strategy gains on the runner-up, or on the one field."""
    best = league.order[0]
    pair = best if league.has_one_field else league.duels.index((best, league.order[1]))

    def part_of(rows: pd.DataFrame) -> pd.DataFrame:
        size = len(rows) // len(league.pairs)
        return rows[pair * size : (pair + 1) * size]

    parts, seats, kinds = map(part_of, (league.breakdown, league.by_seat, league.by_hand))
    declaring, defending = parts[parts.role == "declaring"], parts[parts.role == "defending"]
    kinds = kinds.loc[kinds.chips_per_deal.abs().nlargest(_KINDS_SHOWN).index]
    sources = {
        "Contract": declaring.bid.map(titled),
        "Declaring": display.figures(declaring, "chips_per_deal", 3),
        "Defending": display.figures(defending, "chips_per_deal", 3),
    }
    first, second = league.pairs.strategy[pair], league.pairs.field[pair]
    return [
        [f"Where {first} gains or loses against {second}, in chips a deal:"],
        display.table(sources),
        display.table({"Seat": seats.seat, "Gain": display.figures(seats, "chips_per_deal", 3)}),
        display.table(
            {
                "Hands that matter most": kinds.hand,
                "Gain": display.figures(kinds, "chips_per_deal", 3),
            }
        ),
    ]


def match_account(match: Match) -> Account:
    entrants = match.entrants
    columns = {
        "Strategy": entrants.strategy,
        "Wins": display.chances(entrants, "wins"),
        "Final chips": [
            text.lstrip("+") for text in display.figures(entrants, "chips", 1, "chips_")
        ],
        "9 in 10 end": [f"{row.p5:.0f} to {row.p95:.0f}" for row in entrants.itertuples()],
        "Goes broke": display.chances(entrants, "goes_broke", "goes_broke_"),
        "Bring": [
            _chips(row.bring, row.bring_low, row.bring_high) for row in entrants.itertuples()
        ],
    }
    matches = display.plural(match.matches, "match", "matches")
    return Account(
        match,
        _winner(match),
        [
            _disqualified(match),
            display.table(columns),
            _turn_taking(match),
            ["With the chips under Bring, a player goes broke in at most one evening of twenty."],
            _pool_lines(match),
            [_skill_line(row) for _, row in match.skill.iterrows()],
        ],
        f"{_without(match)}{setting(match)}, {display.plural(match.starting_chips, 'chip')} each. "
        f"{matches}: {sample(match)}",
        entrants,
    )


def _turn_taking(match: Match) -> list[str]:
    count = len(match.entrants)
    if count == match.players:
        return []
    if count < match.players:
        return ["Copies of these fill the empty seats in turn, and their results aren't counted."]
    each = display.plural(int(match.entrants.matches[0]), "evening")
    return [
        f"The {count} take the {match.players} seats in turn, for {each} each. "
        f"An even share of the wins is {display.percent(1 / match.players)}."
    ]


def _chips(value: float, low: float, high: float) -> str:
    """Write a quantile of chips, with its interval if that has any width."""
    if low == high:
        return f"{value:,.0f}"
    return f"{value:,.0f} ({low:,.0f} {'or more' if math.isnan(high) else f'to {high:,.0f}'})"


def _pool_lines(match: Match) -> list[str]:
    found = {figure: Estimate(*rest) for figure, *rest in match.pool.itertuples(index=False)}

    def average(figure: str, digits: int) -> str:
        return display.plus_minus(*found[figure], digits).lstrip("+")

    def share(figure: str) -> str:
        return display.chances(match.pool[match.pool.figure == figure], "value")[0]

    lines = []
    if "left" in found and not found["left"].value and not found["times_won"].value:
        lines.append("Nothing was ever paid into the pool.")
    elif "left" in found:
        won = "It was never won."
        if found["times_won"].value:
            won = (
                f"It is won {average('times_won', 2)} times an evening, and at least once in "
                f"{share('won_at_all')} of them. It then holds {average('size_when_won', 1)}."
            )
        lines += [
            f"At its largest the pool holds {_chips(*found['largest'])} in a middling evening, "
            f"and over {_chips(*found['largest_p95'])} in one of twenty.",
            won,
            f"What is left at the end, {average('left', 1)} on average, is shared.",
        ]
    if "raised_stakes" in found:
        lines.append(f"{share('raised_stakes')} of deals are played for raised stakes.")
    return lines


def _winner(match: Match) -> str:
    if match.skill.empty:
        return f"With one strategy all round, an evening of {match.rounds:,} is all luck."
    best = match.entrants.loc[match.entrants.wins.idxmax()]
    evening = display.plural(match.rounds, "round")
    whose = "its " if len(match.entrants) > match.players else ""
    return f"{best.strategy} wins {display.percent(best.wins)} of {whose}evenings of {evening}."


def _skill_line(row: pd.Series) -> str:
    if math.isnan(row.rounds):
        return f"These matches are too few to part {row.better} from {row.worse} on skill."
    return (
        f"Skill needs about {display.plural(int(row.rounds), 'round')} "
        f"({row.low:,.0f} to {row.high:,.0f}) to show: "
        f"by then {row.better} is ahead of {row.worse} 19 times in 20."
    )
