"""Which calls and cards of these deals cost chips?"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import pandas as pd

from napoleon_sim.analysis.advice.advisor import Advisor, Verdict
from napoleon_sim.analysis.advice.notes import Note
from napoleon_sim.analysis.figures import Sampled, figures
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.errors import NapError
from napoleon_sim.io.deal_log import count_lines, read_log
from napoleon_sim.io.files import PathLike, named
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.rules.cards import HAND_SIZE, name
from napoleon_sim.rules.contracts import MAX_PLAYERS
from napoleon_sim.rules.game import Game

PRECISION = 0.15
GRADES = {"blunder": 3.0, "error": 1.0, "doubtful": 0.2}
"""The least cost in chips that earns each."""
_MOST_DECISIONS = MAX_PLAYERS * (HAND_SIZE + 1)
_COLUMNS = ["deal", "seat", "trick", "chosen", "best", "cost", "low", "high", "grade", "deals"]


@figures
class Review(Sampled):
    reviewed: int
    opponents: str
    play: str
    decisions: pd.DataFrame
    seats: pd.DataFrame
    _notes: list[Note]
    errors: list[str]


def review_log(
    setup: Setup, file: PathLike, advisor_at: Callable[[Setup], Advisor], only: int
) -> Review:
    """Review every seat, or `only` one. Each deal has its own rules and size of table."""
    errors: list[str] = []
    advisor = cache(lambda rules, players: advisor_at(replace(setup, rules=rules, players=players)))

    def review_one(numbered: tuple[int, Game]) -> tuple[Game, list[dict[str, Any]]]:
        number, game = numbered
        rows = decisions_of(advisor(game.rules, game.players), game, number, only)
        return game, [{"deal": number} | row for row in rows]

    log = read_log(file, setup.rules, errors)
    done = setup.runner.each(review_one, log, count_lines(file), "Reviewing")
    if not done:
        empty = f"{named(file)} has no deals: write some with `nap simulate --log`."
        raise NapError(errors[0] if errors else empty)
    rows = [row for _, own in done for row in own]
    if not rows:
        raise NapError(f"No deal in {named(file)} has a seat {only}: name one that played.")
    decisions, first = (
        pd.DataFrame(rows, columns=_COLUMNS),
        advisor(done[0][0].rules, done[0][0].players),
    )
    chips = pd.DataFrame([game.chips for game, _ in done]).sum()
    return Review(
        reviewed=len(done),
        opponents=first.assumed,
        play=first.player.name,
        decisions=decisions,
        seats=pd.DataFrame(
            {"seat": at} | luck_and_skill(int(chips[at - 1]), own)
            for at, own in decisions.groupby("seat")
        ),
        _notes=list(dict.fromkeys(note for row in rows for note in row["notes"])),
        errors=errors,
        **first.setup.about(int(decisions.deals.max())),
    )


def luck_and_skill(chips: int, decisions: pd.DataFrame) -> dict[str, float]:
    """Each cost was measured on deals of its own, so their margins add as squares."""
    cost, margin = float(decisions.cost.sum()), math.hypot(*(decisions.high - decisions.low) / 2)
    skill = Estimate(-cost, -cost - margin, -cost + margin)
    luck = Estimate(chips + cost, chips + cost - margin, chips + cost + margin)
    return {"chips": chips} | skill.named("skill") | luck.named("luck", "luck_")


def decisions_of(
    advisor: Advisor, game: Game, number: int, only: int = 0
) -> Iterator[dict[str, Any]]:
    """A row for each call (trick 0) and card of a finished deal, by every seat or `only` one."""
    rules, hands = game.rules, [hand or 0 for hand in game.hands]
    first = number * _MOST_DECISIONS
    for seat, call in enumerate(game.spoken):
        before, chosen = game.spoken[:seat], rules.calls[call]
        if only in (0, seat + 1):
            row = _row(seat, 0, chosen)
            if len(rules.legal_calls(before)) > 1:
                verdict = advisor.calls(hands[seat], before)
                own = next(option for option in verdict.values if option.calls[-1] == call)
                row |= _judged(verdict, own, rules.calls[verdict.best.calls[-1]], first + seat)
            yield row
    replay = Game(rules, hands, game.calls)
    for card in game.plays:
        seat = replay.seat
        if only in (0, seat + 1):
            row = _row(seat, replay.trick + 1, name(card))
            if len(replay.choices) > 1:
                verdict = advisor.cards(hands[seat], game.spoken, seat, replay.plays)
                inside = verdict.suits.inside(card)
                played = next(
                    option for option in verdict.values if inside in verdict.equals(option)
                )
                best = verdict.suits.name(verdict.best.plays[-1])
                row |= _judged(verdict, played, best, first + game.players + len(replay.plays))
            yield row
        replay.play(card)


def _row(seat: int, trick: int, chosen: str) -> dict[str, Any]:
    spot = {"seat": seat + 1, "trick": trick, "chosen": chosen, "best": chosen}
    return spot | Estimate.exact(0.0).named("cost") | {"grade": None, "deals": 0, "notes": []}


def _judged(verdict: Verdict, chosen: Option, best: str, sample: int) -> dict[str, Any]:
    """The best was picked on some deals, so the cost is measured on others."""
    basis = {"deals": verdict.deals, "notes": verdict.notes}
    if verdict.values[chosen].cost.value == 0:
        return basis
    [cost] = verdict.judge.costs(verdict.best, [chosen], sample)
    if cost.value <= 0:
        return basis | {"high": max(cost.high, 0.0)}
    grade = next((grade for grade, least in GRADES.items() if cost.value >= least), None)
    return basis | cost.named("cost") | {"best": best, "grade": grade if cost.low > 0 else None}
