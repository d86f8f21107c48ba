"""The odds, in words and tables."""

import math

import numpy as np
import pandas as pd

from napoleon_sim.analysis.odds import tricks
from napoleon_sim.analysis.odds.groups import PLAYERS
from napoleon_sim.errors import Message, listed, option
from napoleon_sim.io.conditions import RANK_COLUMNS, value_name
from napoleon_sim.present import display
from napoleon_sim.present.advice import WithOutlook, sample_behind
from napoleon_sim.present.explanations import explain_odds
from napoleon_sim.present.kinds import hands_in_words, how_often_dealt, is_one_hand, rarity
from napoleon_sim.present.notes import worded
from napoleon_sim.present.reasons import a_call
from napoleon_sim.present.result import SampledResult
from napoleon_sim.rules.cards import pretty
from napoleon_sim.rules.contracts import Contract, titled


def value_in_words(name: str, value: int) -> str:
    """Write one value of a name that the odds are broken down by."""
    if name not in RANK_COLUMNS:
        return str(value)
    return pretty(value_name(name, value)) if value else "none"


class Odds(SampledResult, tricks.Odds, WithOutlook):
    _worded = ("reasons", "winners", "dangers", "notes")

    @property
    def reasons(self) -> list[str]:
        return self._dealt_lines + explain_odds(self)

    @property
    def notes(self) -> list[str]:
        return worded(self._notes)

    def to_csv(self) -> str:
        """Write the `groups` if there are any, and otherwise the `tricks`."""
        return self._csv(self.groups if len(self.groups) else self.tricks)

    @property
    def _dealt_lines(self) -> list[str]:
        return [] if is_one_hand(self) else [how_often_dealt(self)]

    @property
    def _exactly(self) -> pd.Series:
        """The chance of each number of tricks, as it is shown: if sampled, never as certain."""
        exactly = self.tricks.exactly
        return exactly if self.exact else exactly.map(lambda chance: display.hedged(chance, 0, 1))

    def _made(self, bid: Contract) -> pd.DataFrame:
        """Give a row for each group, with its `chance` of making `bid` and that one's interval."""
        rows = self.groups[self.groups.tricks == max(bid.target, 1)].reset_index(drop=True)
        if bid.target:
            return rows.assign(chance=rows.at_least)
        return rows.assign(chance=1 - rows.at_least, low=1 - rows.high, high=1 - rows.low)

    @property
    def _most_varied(self) -> Contract:
        """Of the bids that were played for, the one whose chance differs most between groups."""

        def spread(bid: Contract) -> float:
            rows = self._made(bid).dropna()
            return float(np.cov(rows.chance, aweights=rows.dealt, ddof=0))

        return max(self._played_for, key=spread)

    def _grid(self, cells: pd.Series) -> pd.DataFrame:
        """Lay out a cell for each group. The name with more values runs down the side."""
        down, across = sorted(self.by, key=lambda name: -self.groups[name].nunique())
        groups = self._made(self._played_for[0]).assign(cell=cells)
        return groups.pivot(index=down, columns=across, values="cell").rename(
            index=lambda value: value_in_words(down, value),
            columns=lambda value: value_in_words(across, value),
        )

    def _headline(self) -> str:
        if len(self.groups):
            bid = self._most_varied
            rows = self._made(bid).dropna().sort_values("chance")
            least, *_, most = display.percents(rows, "chance") * 2
            often = least if least == most else f"{least} to {most}"
            return (
                f"{hands_in_words(self)} makes {a_call(bid.name)} in {often} of deals, "
                f"by {listed(self.by, 'and')}."
            )
        usual = display.plural(int(self.tricks.tricks[self.tricks.exactly.idxmax()]), "trick")
        average = (self.tricks.tricks * self.tricks.exactly).sum()
        return f"{hands_in_words(self)} most often takes {usual}, and {average:.1f} on average."

    def _body(self) -> list[display.Block]:
        if len(self.groups):
            blocks = self._by_one_name() if len(self.by) == 1 else self._by_two_names()
            return [self._dealt_lines, *blocks, self.notes]
        columns = {
            "Tricks": self.tricks.tricks,
            "Exactly": [display.percent(chance, 1) for chance in self._exactly],
            "At least": display.chances(self.tricks, "at_least"),
        }
        return [self.reasons, display.table(columns), self.notes]

    def _by_one_name(self) -> list[display.Block]:
        [name], groups = self.by, self._made(self._played_for[0])
        columns = {
            name: [value_in_words(name, value) for value in groups[name]],
            **({} if name == PLAYERS else {"Dealt": groups.dealt.map(rarity)}),
            **{
                f"Makes {titled(bid.name)}": display.chances(self._made(bid), "chance")
                for bid in self._played_for
            },
        }
        return [display.table(columns)]

    def _by_two_names(self) -> list[display.Block]:
        bid = self._most_varied
        rows = self._made(bid)
        grid = self._grid(pd.Series(display.percents(rows, "chance"))).fillna("")
        margin = np.maximum(rows.high - rows.chance, rows.chance - rows.low).max()
        points = display.plural(math.ceil(100 * margin), "point")
        others = f" Give {option('bid')} for another contract." if self.bid is None else ""
        lines: list[str] = [
            Message(
                f"The chance of making {a_call(bid.name)}, with {grid.index.name} down and "
                f"{grid.columns.name} across. Each figure is within {points}.{others}"
            )
        ]
        return [lines, display.table({grid.index.name: grid.index, **grid.to_dict("list")})]

    def _setting(self) -> str:
        if PLAYERS not in self.by or self.groups.empty:
            return super()._setting()
        sizes = dict.fromkeys(map(str, self.groups[PLAYERS].agg(["min", "max"])))
        return f"{' to '.join(sizes)} players, {self.rules} rules"

    def _footer(self) -> str:
        numbers = "each number of tricks" + " that it may bid" * bool(self.bids)
        aim = titled(self.bid) if self.bid else f"{numbers} in turn"
        lead = f", leading {pretty(self.lead)}," if self.lead else ""
        after = f"after {', '.join(map(titled, self.bids))}, " if self.bids else ""
        return (
            f"{self._setting()}: {after}{self.play} plays for {aim}{lead} against "
            f"{self.opponents}. {sample_behind(self, self.exact and self.groups.empty)}"
        )

    def _sample(self, exact: bool = False) -> str:
        if self.groups.empty:
            return super()._sample(exact)
        least, most = self.groups.deals.agg(["min", "max"])
        deals = f"{least:,} to " * (least < most) + display.plural(most, "deal")
        stopped = "Partial: stopped early, after " if self.partial else ""
        return f"{stopped}{deals} a group, seed {self.seed}; ± is a 95% interval."
