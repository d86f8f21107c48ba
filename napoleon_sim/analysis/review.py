"""Which calls and cards of these deals cost chips?"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any, Unpack

import pandas as pd

from napoleon_sim.analysis.advice import advisor_for
from napoleon_sim.analysis.advice.advisor import Advisor, Verdict
from napoleon_sim.analysis.advice.judges import Effort, best_in
from napoleon_sim.analysis.setup import Count, Options, setting_up, whole
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.errors import NapError
from napoleon_sim.io.deal_log import count_lines, read_log
from napoleon_sim.io.files import PathLike, named
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.present import display
from napoleon_sim.present.result import Sampled, result
from napoleon_sim.rules.cards import name, pretty
from napoleon_sim.rules.contracts import MAX_PLAYERS, Rules, spoken
from napoleon_sim.rules.game import Game
from napoleon_sim.strategies import PlayerLike, StrategyLike

if TYPE_CHECKING:
    from napoleon_sim.present.plots.style import Chart

PRECISION = 0.15
GRADES = {"blunder": 3.0, "error": 1.0, "doubtful": 0.2}
"""The least cost in chips that earns each."""
_COLUMNS = ["deal", "seat", "trick", "chosen", "best", "cost", "low", "high", "grade", "deals"]


@result
class Review(Sampled):
    reviewed: int
    opponents: str
    play: str
    decisions: pd.DataFrame
    seats: pd.DataFrame
    notes: list[str]
    errors: list[str]

    _main_table = "decisions"

    def _headline(self) -> str:
        graded = int(self.decisions.grade.notna().sum())
        return (
            f"{graded:,} of {display.plural(len(self.decisions), 'decision')} in "
            f"{display.plural(self.reviewed, 'deal')} cost chips beyond doubt."
        )

    def _body(self) -> list[display.Block]:
        rows, seats = self.decisions[self.decisions.deals > 0].reset_index(), self.seats
        is_call = rows.trick == 0

        def shown(column: pd.Series) -> pd.Series:
            return column.map(spoken).where(is_call, column.map(pretty))

        decisions = {
            "Deal": rows.deal,
            "Trick": rows.trick.astype(str).mask(is_call, "call"),
            "Seat": rows.seat,
            "Chosen": shown(rows.chosen),
            "Best": shown(rows.best),
            "Cost": pd.Series(display.figures(rows, "cost"))
            .str.lstrip("+")
            .where(rows.best != rows.chosen, ""),
            "Grade": rows.grade.fillna(""),
        }
        totals = {
            "Seat": seats.seat,
            "Chips": seats.chips.map("{:+d}".format),
            "Skill": display.figures(seats, "skill", 1),
            "Luck": display.figures(seats, "luck", 1, "luck_"),
        }
        key = [
            "Forced calls and cards are left out. Skill is minus what a seat's own decisions cost.",
            "Luck is the rest of its chips: the cards, and the others' mistakes.",
        ]
        return [display.table(decisions), display.table(totals), key, self.notes]

    def _footer(self) -> str:
        return (
            f"{self._setting()}, judged as {self.play} against {self.opponents}. "
            f"For each decision, up to {self._sample()}"
        )

    def _draw(self, title: str, caption: str) -> "Chart":
        from napoleon_sim.present.plots.results import skill_and_luck

        return skill_and_luck(title, caption, self.seats)


def review(
    file: PathLike,
    *,
    seat: int | None = None,
    opponents: StrategyLike | None = None,
    play: PlayerLike | None = None,
    precision: float | None = None,
    deals: Count | None = None,
    **options: Unpack[Options],
) -> Review:
    """Set each call and card of a deal log beside the best one, given what that seat knew."""
    only = whole(seat, "seat", 0, 1, MAX_PLAYERS)
    effort = Effort.of(deals, PRECISION if precision is deals is None else precision, False)
    with setting_up(options, players=2) as setup:
        errors: list[str] = []
        games: list[tuple[Advisor, list[int]]] = []

        @cache
        def advisor_at(rules: Rules, players: int) -> Advisor:
            return advisor_for(
                replace(setup, rules=rules, players=players), opponents, play, effort
            )

        def review_one(numbered: tuple[int, Game]) -> list[dict[str, Any]]:
            number, game = numbered
            advisor = advisor_at(game.rules, game.players)
            rows = [{"deal": number} | row for row in decisions_of(advisor, game, only)]
            games.append((advisor, game.chips))
            return rows

        log = read_log(file, setup.rules, errors)
        done = setup.runner.each(review_one, log, count_lines(file), "Reviewing")
        if not done:
            empty = f"{named(file)} has no deals: write some with `nap simulate --log`."
            raise NapError(errors[0] if errors else empty)
        decisions = pd.DataFrame([row for rows in done for row in rows], columns=_COLUMNS)
        if decisions.empty:
            raise NapError(f"No deal in {named(file)} has a seat {only}: name one that played.")
        first = games[0][0]
        chips = pd.DataFrame([won for _, won in games[: len(done)]]).sum()
        return setup.finish(
            Review(
                reviewed=len(done),
                opponents=first.opponents.name,
                play=first.player.name,
                decisions=decisions,
                seats=pd.DataFrame(
                    {"seat": at} | luck_and_skill(int(chips[at - 1]), own)
                    for at, own in decisions.groupby("seat")
                ),
                notes=[
                    *dict.fromkeys(note for rows in done for row in rows for note in row["notes"])
                ],
                errors=errors,
                **first.setup.about(int(decisions.deals.max())),
            )
        )


def luck_and_skill(chips: int, decisions: pd.DataFrame) -> dict[str, float]:
    cost, margin = decisions.cost.sum(), (((decisions.high - decisions.low) / 2) ** 2).sum() ** 0.5
    skill = Estimate(-cost, -cost - margin, -cost + margin)
    luck = Estimate(chips + cost, chips + cost - margin, chips + cost + margin)
    return {"chips": chips} | skill.named("skill") | luck.named("luck", "luck_")


def decisions_of(advisor: Advisor, game: Game, only: int = 0) -> Iterator[dict[str, Any]]:
    """A row for each call (trick 0) and card of a finished deal, by every seat or `only` one."""
    rules, hands = game.rules, [hand or 0 for hand in game.hands]
    for seat, call in enumerate(game.spoken):
        before, chosen = game.spoken[:seat], rules.calls[call]
        if only in (0, seat + 1):
            row = _row(seat, 0, chosen)
            if len(rules.legal_calls(before)) > 1:
                verdict = advisor.calls(hands[seat], before)
                own = next(option for option in verdict.values if option.calls[-1] == call)
                row |= _judged(verdict, own, rules.calls[best_in(verdict.values).calls[-1]])
            yield row
    replay = Game(rules, hands, game.calls)
    for card in game.plays:
        seat = replay.seat
        if only in (0, seat + 1):
            row = _row(seat, replay.trick + 1, name(card))
            if replay.legal != card:
                verdict = advisor.cards(hands[seat], game.spoken, seat, replay.plays)
                inside = verdict.suits.inside(card)
                played = next(option for option in verdict.values if option.plays[-1] == inside)
                best = verdict.suits.name(best_in(verdict.values).plays[-1])
                row |= _judged(verdict, played, best)
            yield row
        replay.play(card)


def _row(seat: int, trick: int, chosen: str) -> dict[str, Any]:
    spot = {"seat": seat + 1, "trick": trick, "chosen": chosen, "best": chosen}
    return spot | Estimate.exact(0.0).named("cost") | {"grade": None, "deals": 0, "notes": []}


def _judged(verdict: Verdict, chosen: Option, best: str) -> dict[str, Any]:
    """The best was picked on some deals, so the cost is measured on others."""
    basis = {"deals": verdict.deals, "notes": verdict.notes}
    if verdict.values[chosen].cost.value == 0:
        return basis
    [cost] = verdict.judge.costs(best_in(verdict.values), [chosen])
    if cost.value <= 0:
        return basis | {"high": max(cost.high, 0.0)}
    grade = next((grade for grade, least in GRADES.items() if cost.value >= least), None)
    return basis | cost.named("cost") | {"best": best, "grade": grade if cost.low > 0 else None}
