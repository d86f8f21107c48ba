"""Who wins the evening?"""

import math
from functools import partial
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.setup import MAX_DEALS, Count, Options, Setup, setting_up, whole
from napoleon_sim.analysis.simulate import implied_players, seat
from napoleon_sim.errors import NapError
from napoleon_sim.kernel.jobs.matches import WHOLE_WIN, match_sums
from napoleon_sim.kernel.lanes import LANES, Array
from napoleon_sim.kernel.table import Table
from napoleon_sim.present import display
from napoleon_sim.present.result import Sampled, result
from napoleon_sim.runner import Total
from napoleon_sim.strategies import StrategiesLike, as_strategies

if TYPE_CHECKING:
    from napoleon_sim.present.plots.style import Chart

MAX_ROUNDS, MAX_CHIPS = 10_000, 10**9
_FAN_MATCHES, _FAN_POINTS = 20_000, 40
_QUANTILES = {"p5": 0.05, "p25": 0.25, "median": 0.5, "p75": 0.75, "p95": 0.95}
_SURE = 1.6448536269514722  # standard deviations, for 19 times in 20


@result
class Match(Sampled):
    rounds: int
    matches: int
    starting_chips: int
    entrants: pd.DataFrame
    skill: pd.DataFrame
    fan: pd.DataFrame

    _main_table = "entrants"

    def _headline(self) -> str:
        if self.entrants.strategy.nunique() == 1:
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

    def _draw(self, title: str, caption: str) -> "Chart":
        from napoleon_sim.present.plots.results import fans

        names = self.entrants.strategy + self.entrants.wins.map(": wins {:.0%}".format)
        return fans(title, caption, self.fan, names)


def _skill_line(row: pd.Series) -> str:
    if math.isnan(row.rounds):
        return f"These matches are too few to part {row.better} from {row.worse} on skill."
    return (
        f"Skill needs about {display.plural(int(row.rounds), 'round')} "
        f"({row.low:,.0f} to {row.high:,.0f}) to show: "
        f"by then {row.better} is ahead of {row.worse} 19 times in 20."
    )


def match(
    strategies: StrategiesLike | None = None,
    *,
    rounds: Count = 30,
    matches: Count | None = None,
    chips: Count = 100,
    deals: Count | None = None,
    **options: Unpack[Options],
) -> Match:
    """Play matches of `rounds` deals, each entrant starting with `chips`.

    There are as many as make about `deals` deals, unless `matches` says how many.
    """
    seated = as_strategies(strategies)
    if matches is not None and deals is not None:
        raise NapError("--matches and --deals both say how many to play: give one of them.")
    length = whole(rounds, "rounds", 30, 1, MAX_ROUNDS)
    stake = whole(chips, "chips", 100, 1, MAX_CHIPS)
    usual = -(-whole(deals, "deals", 3_000_000, 1, MAX_DEALS) // length)
    count = whole(matches, "matches", usual, 1, MAX_DEALS // length)
    with setting_up(options, implied_players(seated)) as setup:
        table = seat(seated, setup)
        total, history = _play(setup, table, length, stake, count)
        fan = _fan(history + stake, _marks(length), stake)
        return setup.finish(
            Match(
                rounds=length,
                matches=total.deals,
                starting_chips=stake,
                entrants=_entrants(setup, table, total, length, stake, fan),
                skill=_skill(setup, table, total, length),
                fan=fan,
                **setup.about(total.deals * length),
            )
        )


def _marks(rounds: int) -> Array:
    return np.unique(np.linspace(1, rounds, _FAN_POINTS).round().astype(np.int64))


def _play(setup: Setup, table: Table, rounds: int, chips: int, count: int) -> tuple[Total, Array]:
    """The sums over all the matches, and the course of the first few thousand."""
    job = partial(match_sums, table, rounds, chips, _marks(rounds), _FAN_MATCHES)
    # A few matches take as long as a full set of lanes, unless a player thinks for long.
    is_slow = any(entrant.player.cost > LANES for entrant in table.entrants)
    smallest = 1 if is_slow else LANES * setup.players
    total = setup.runner.total(job, count, smallest=smallest, largest=1 << 16)
    return total, np.concatenate(total.kept, axis=2)


def _fan(history: Array, marks: Array, stake: int) -> pd.DataFrame:
    course = np.concatenate([np.full_like(history[:1], stake), history])
    spread = np.quantile(course, list(_QUANTILES.values()), axis=2, method="nearest")
    return pd.DataFrame(
        {"entrant": entrant + 1, "round": round_}
        | dict(zip(_QUANTILES, spread[:, mark, entrant].tolist(), strict=True))
        for entrant in range(history.shape[1])
        for mark, round_ in enumerate([0, *marks.tolist()])
    )


def _moments(setup: Setup, total: Total, rounds: int) -> stats.Moments:
    return stats.Moments(total, setup.most_chips * rounds, step=setup.most_chips)


def _entrants(
    setup: Setup, table: Table, total: Total, rounds: int, stake: int, fan: pd.DataFrame
) -> pd.DataFrame:
    moments = _moments(setup, total, rounds)
    rows = pd.DataFrame(
        {"strategy": entrant.name}
        | stats.rate(total.sums["wins"][index] / WHOLE_WIN, total.deals).named("wins")
        | moments.mean(index).scaled(1, stake).named("chips", "chips_")
        | stats.rate(total.sums["broke"][index], total.deals).named("goes_broke", "goes_broke_")
        for index, entrant in enumerate(table.entrants)
    )
    return rows.join(fan[fan["round"] == rounds].reset_index()[list(_QUANTILES)])


def _skill(setup: Setup, table: Table, total: Total, rounds: int) -> pd.DataFrame:
    """The rounds after which the best entrant leads its best different rival 19 times in 20.

    A lead grows with the rounds, and its noise only with their square root.
    """
    moments = _moments(setup, total, rounds)
    names = [entrant.name for entrant in table.entrants]
    best, *others = sorted(range(len(names)), key=lambda index: -moments.mean(index).value)
    rows = []
    for rival in [other for other in others if names[other] != names[best]][:1]:
        gap = moments.gap(best, rival)
        noise = moments.gap_error(best, rival) * math.sqrt(total.deals)
        needed = [
            math.ceil(rounds * (_SURE * noise / lead) ** 2) if gap.low > 0 else math.nan
            for lead in (gap.value, gap.high, gap.low)
        ]
        rows.append([names[best], names[rival], *needed])
    return pd.DataFrame(rows, columns=["better", "worse", "rounds", "low", "high"])
