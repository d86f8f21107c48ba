"""What your graded deals add up to: the chips that you give away, and your habits.

The chips are the sum of three averages: of calls and peeps, of discards and opening leads, and of
later cards. A deal that you sat out, or a part of one in which you took a hint, is left out, and a
choice that served the match costs none. The computer's players are graded on the same positions.
"""

import json
import math
from collections.abc import Callable
from typing import Any, NamedTuple

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.practice.coach import YARDSTICKS, Grade
from napoleon_sim.practice.habits import HABITS
from napoleon_sim.present.reasons import chips_in_words

PARTS = {"calls": ("call", "peep"), "leads": ("discard", "opening"), "cards": ("lead", "card")}
"""The kinds of decision in each part of a deal."""
_PART_OF = {kind: part for part, kinds in PARTS.items() for kind in kinds}
_TIMES_FOR_A_HABIT = 3
_MOST_HABITS = 4
_POINTS_ON_THE_COURSE = 20
_FEWEST_DEALS_IN_A_POINT = 5
_UNITS_A_CHIP = 1000
"""Costs are summed as whole numbers, so that one total can be taken from another exactly."""
_UNSEEN_SLIP = 1
"""In chips: a mistake of this size may be yet to come, however well the first deals went."""


class Costs(NamedTuple):
    """Sums over the deals of what one part of each cost, in thousandths of a chip."""

    deals: int = 0
    total: int = 0
    squares: int = 0
    largest: int = 0

    def plus(self, chips: float) -> "Costs":
        cost = round(_UNITS_A_CHIP * chips)
        return Costs(
            self.deals + 1, self.total + cost, self.squares + cost**2, max(self.largest, cost)
        )

    def since(self, earlier: "Costs") -> "Costs":
        return Costs(
            self.deals - earlier.deals,
            self.total - earlier.total,
            self.squares - earlier.squares,
            self.largest,
        )

    def mean(self) -> Estimate:
        """Give the mean cost, in chips a deal."""
        rare = _UNITS_A_CHIP * _UNSEEN_SLIP
        mean = stats.mean(self.total, self.squares, self.deals, self.largest + rare, rare)
        return mean.scaled(1 / _UNITS_A_CHIP)


class Totals(NamedTuple):
    """Running sums over the history. A part of a deal in which a hint was given doesn't count."""

    costs: list[dict[str, Costs]]
    """The costs by part of the deal, for you and then for each of `YARDSTICKS`."""
    habits: dict[str, tuple[int, float]]
    """How many times each was seen, and the chips that it cost in all."""

    @classmethod
    def none(cls) -> "Totals":
        return cls([dict.fromkeys(PARTS, Costs())] * (1 + len(YARDSTICKS)), {})

    @classmethod
    def from_json(cls, text: str) -> "Totals":
        costs, habits = json.loads(text)
        return cls(
            [{part: Costs._make(map(int, own[part])) for part in PARTS} for own in costs],
            {_known(habit): (int(times), float(cost)) for habit, (times, cost) in habits.items()},
        )

    def to_json(self) -> str:
        return json.dumps(self, separators=(",", ":"))

    def plus(self, deal: list[Grade]) -> "Totals":
        if not deal:  # you sat it out
            return self
        costs, habits = [dict(own) for own in self.costs], dict(self.habits)
        for part in PARTS:
            grades = [grade for grade in deal if _PART_OF[grade["kind"]] == part]
            if not any(grade["hinted"] for grade in grades):
                rows = [[grade["cost"], *grade["yardsticks"]] for grade in grades]
                for who, own in enumerate(costs):
                    own[part] = own[part].plus(sum(row[who] for row in rows))
        for grade in deal:
            if grade["habit"] and not grade["hinted"]:
                times, cost = habits.get(_known(grade["habit"]), (0, 0.0))
                habits[grade["habit"]] = (times + 1, cost + grade["cost"])
        return Totals(costs, habits)


def _known(habit: str) -> str:
    if habit not in HABITS:
        raise KeyError(habit)
    return habit


def progress_of(deals: int, totals_after: Callable[[int], Totals]) -> dict[str, Any]:
    """Give your figures over so many `deals`, in chips given away a deal."""
    totals = totals_after(deals)
    parts = [part for part in PARTS if totals.costs[0][part].deals]  # the rest were all hinted
    yours, *others = (_given_away({part: own[part] for part in parts}) for own in totals.costs)
    if not yours:
        return {"deals": 0}
    return {
        "deals": deals,
        **yours["all"].named("cost"),
        "parts": [
            {"part": part, "deals": totals.costs[0][part].deals} | yours[part].named("cost")
            for part in parts
        ],
        "yardsticks": [
            {"strategy": strategy} | found["all"].named("cost")
            for strategy, found in zip(YARDSTICKS, others, strict=True)
        ],
        "course": _course(deals, totals_after, parts),
        **_habits(totals),
    }


def _course(
    deals: int, totals_after: Callable[[int], Totals], parts: list[str]
) -> list[dict[str, Any]]:
    """Give your figure in each stretch of the history, by the deal that ends it."""
    size, points = max(_FEWEST_DEALS_IN_A_POINT, math.ceil(deals / _POINTS_ON_THE_COURSE)), []
    for end in reversed(range(deals, size // 2, -size)):
        before, after = (totals_after(at).costs[0] for at in (max(end - size, 0), end))
        if found := _given_away({part: after[part].since(before[part]) for part in parts}):
            points.append({"deal": end} | found["all"].named("cost"))
    return points


def _given_away(costs: dict[str, Costs]) -> dict[str, Estimate]:
    """Give the mean cost of each part and of `all`, or nothing until every part has a deal."""
    if not costs or not all(own.deals for own in costs.values()):
        return {}
    found = {part: own.mean() for part, own in costs.items()}
    total = sum(own.value for own in found.values())
    margin = math.hypot(*(own.high - own.value for own in found.values()))
    found["all"] = Estimate(total, total - margin, total + margin)
    return {part: own._replace(low=max(own.low, 0)) for part, own in found.items()}


def _habits(totals: Totals) -> dict[str, list[Any]]:
    """Word the costliest `habits`, and give their `cures` in the same order."""
    costliest = sorted(totals.habits.items(), key=lambda item: -item[1][1])
    shown = [own for own in costliest if own[1][0] >= _TIMES_FOR_A_HABIT][:_MOST_HABITS]
    return {
        "habits": [
            f"{HABITS[habit].fault}: {times} times, for about {chips_in_words(cost)} in all."
            for habit, (times, cost) in shown
        ],
        "cures": [{"drill": habit, "cure": HABITS[habit].cure} for habit, _ in shown],
    }
