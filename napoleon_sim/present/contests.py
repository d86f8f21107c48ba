"""What happens when strategies meet, in words."""

import math

import numpy as np
import pandas as pd

from napoleon_sim.analysis import compare, match, simulate
from napoleon_sim.analysis.figures import figures
from napoleon_sim.present import display
from napoleon_sim.present.result import SampledResult
from napoleon_sim.rules.contracts import titled

_KINDS_SHOWN = 5


class Simulation(SampledResult, simulate.Simulation):
    _main_table = "seats"

    def _headline(self) -> str:
        best = self.seats.loc[self.seats.chips_per_deal.idxmax()]
        if self.passed_out == self.deals:
            return "Every deal was thrown in."
        if best.low <= self.seats.high.drop(best.name).max():
            return "No seat is clearly the best."
        return f"Seat {best.seat} does best, at {best.chips_per_deal:+.3f} chips a deal."

    def _body(self) -> list[display.Block]:
        seats = {
            "Seat": self.seats.seat,
            "Strategy": self.seats.strategy,
            "Chips a deal": display.figures(self.seats, "chips_per_deal", 3),
        }
        thrown_in = display.percent(self.passed_out / self.deals, 1)
        return [
            display.table(seats),
            _bids_table(self.contracts, "Declared", self.contracts.declared),
            _bids_table(self.overcalled, "Overcalled", self.overcalled.settled),
            [f"Thrown in: {display.plural(self.passed_out, 'deal')} ({thrown_in})."],
        ]

    def _footer(self) -> str:
        return f"{self._setting()}. {self._sample()}"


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


@figures
class Comparison(SampledResult, compare.Comparison):
    notes: list[str]
    _main_table = "pairs"

    def _headline(self) -> str:
        if len(self.ranking) == 1:
            [row] = self.pairs.itertuples()
            figure = display.plus_minus(row.chips_per_deal, row.low, row.high, 3)
            return f"{row.strategy} gets {figure} chips a deal against a field of {row.field}."
        first, second = self.ranking.strategy[:2]
        if not self.gaps.real[0]:
            return f"Too close to call between {first} and {second}."
        return f"{first} is {'better' if len(self.ranking) == 2 else 'the best'}."

    def _body(self) -> list[display.Block]:
        ranking, pairs, count = self.ranking, self.pairs, len(self.ranking)
        # Gaps run from each strategy to every one below it, so the first of each run is the next.
        neighbours = np.cumsum([0, *range(count - 1, 1, -1)])[: count - 1]
        verdicts = ["real" if real else "unproven" for real in self.gaps.real[neighbours]]
        top = {
            "Strategy": ranking.strategy,
            "Field" if self._has_one_field else "Worst field": ranking.worst_field,
            "Chips a deal": display.figures(ranking, "chips_per_deal", 3),
            "Lead over next": [*verdicts, ""],
        }
        every = {
            "Alone": pairs.strategy,
            "Against a field of": pairs.field,
            "Chips a deal": display.figures(pairs, "chips_per_deal", 3),
        }
        saving = f"Unpaired play would need {self.saving or 0:.1f} times the deals."
        return [
            display.table(top),
            *([display.table(every)] if len(pairs) > count else []),
            self.notes,
            *self._sources(),
            [saving] if self.saving else [],
        ]

    def _sources(self) -> list[display.Block]:
        """Show where the best strategy gains on the runner-up, or on the one field."""
        best = self._order[0]
        pair = best if self._has_one_field else self._pairs.index((best, self._order[1]))

        def part_of(rows: pd.DataFrame) -> pd.DataFrame:
            size = len(rows) // len(self.pairs)
            return rows[pair * size : (pair + 1) * size]

        parts, seats, kinds = map(part_of, (self.breakdown, self.by_seat, self.by_hand))
        declaring, defending = parts[parts.role == "declaring"], parts[parts.role == "defending"]
        kinds = kinds.loc[kinds.chips_per_deal.abs().nlargest(_KINDS_SHOWN).index]
        sources = {
            "Contract": declaring.bid.map(titled),
            "Declaring": display.figures(declaring, "chips_per_deal", 3),
            "Defending": display.figures(defending, "chips_per_deal", 3),
        }
        first, second = self.pairs.strategy[pair], self.pairs.field[pair]
        return [
            [f"Where {first} gains or loses against {second}, in chips a deal:"],
            display.table(sources),
            display.table(
                {"Seat": seats.seat, "Gain": display.figures(seats, "chips_per_deal", 3)}
            ),
            display.table(
                {
                    "Hands that matter most": kinds.hand,
                    "Gain": display.figures(kinds, "chips_per_deal", 3),
                }
            ),
        ]

    def _footer(self) -> str:
        return f"{self._setting()}; each deal is played from every seat. {self._sample()}"


class Match(SampledResult, match.Match):
    _main_table = "entrants"

    def _headline(self) -> str:
        if self.skill.empty:
            return f"With one strategy all round, an evening of {self.rounds:,} is all luck."
        best = self.entrants.loc[self.entrants.wins.idxmax()]
        evening = display.plural(self.rounds, "round")
        return f"{best.strategy} wins {display.percent(best.wins)} of evenings of {evening}."

    def _body(self) -> list[display.Block]:
        entrants = self.entrants
        columns = {
            "Strategy": entrants.strategy,
            "Wins": display.chances(entrants, "wins"),
            "Final chips": [
                text.lstrip("+") for text in display.figures(entrants, "chips", 1, "chips_")
            ],
            "9 in 10 end": [f"{row.p5:.0f} to {row.p95:.0f}" for row in entrants.itertuples()],
            "Goes broke": display.chances(entrants, "goes_broke", "goes_broke_"),
        }
        return [display.table(columns), [_skill_line(row) for _, row in self.skill.iterrows()]]

    def _footer(self) -> str:
        matches = display.plural(self.matches, "match", "matches")
        return f"{self._setting()}, {self.starting_chips:,} chips each. {matches}: {self._sample()}"


def _skill_line(row: pd.Series) -> str:
    if math.isnan(row.rounds):
        return f"These matches are too few to part {row.better} from {row.worse} on skill."
    return (
        f"Skill needs about {display.plural(int(row.rounds), 'round')} "
        f"({row.low:,.0f} to {row.high:,.0f}) to show: "
        f"by then {row.better} is ahead of {row.worse} 19 times in 20."
    )
