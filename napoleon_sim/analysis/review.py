"""Which calls and cards of these deals cost chips?"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import pandas as pd

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.notes import Kind, Note
from napoleon_sim.analysis.decisions import Decision, decisions_of, luck_of, skill_of
from napoleon_sim.analysis.figures import Sampled, figures
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.errors import BadLines, NapError, listed
from napoleon_sim.io.deal_log import Seating, count_lines, read_log
from napoleon_sim.io.files import Source, named
from napoleon_sim.io.recalled import Recalled

_MOST_NAMED = 10
_COLUMN_TYPES = {
    **dict.fromkeys(("deal", "seat", "trick", "deals", "step"), int),
    **dict.fromkeys(("cost", "low", "high", "success", "best_success"), float),
    "declaring": bool,
}


@figures
class Review(Sampled):
    reviewed: int
    opponents: str
    play: str
    decisions: pd.DataFrame
    seats: pd.DataFrame
    _notes: list[Note]
    errors: list[str]


@dataclass
class _Person:
    """Someone with a name, or else whoever sat in a seat."""

    seat: int
    name: str | None
    chips: int | None = None
    decisions: list[Decision] = field(default_factory=list)

    def row(self, undecided: set[int]) -> dict[str, Any]:
        settled = skill_of(each for each in self.decisions if each.deal not in undecided)
        luck = Estimate.exact(math.nan) if self.chips is None else luck_of(self.chips, settled)
        who = {"seat": self.seat, "name": self.name, "chips": self.chips}
        return who | skill_of(self.decisions).named("skill") | luck.named("luck", "luck_")


def review_log(
    setup: Setup, file: Source, advisor_at: Callable[[Setup], Advisor], hint: Seating
) -> Review:
    """Review every seat, or the one in `hint`. Each deal has its own rules and size of table."""
    errors, notes, undecided = list[str](), dict[Note, None](), set[int]()
    people: dict[str | int, _Person] = {}
    advisor = cache(lambda rules, players: advisor_at(replace(setup, rules=rules, players=players)))

    def review_one(numbered: tuple[int, Recalled]) -> Advisor:
        number, deal = numbered
        judge, chips = advisor(deal.game.rules, deal.game.players), deal.chips
        decisions = []
        for decision, verdict in decisions_of(judge, deal, number, hint.seat):
            decisions.append(decision)
            assumed = verdict.notes if verdict else []
            notes.update((note, None) for note in assumed if note.kind is not Kind.ODD_CARD)
        if chips is None:
            undecided.add(number)
        if deal.guessed:
            notes[Note(Kind.GUESSED)] = None
        for seat, name in enumerate(deal.names, start=1):
            person = people.setdefault(name.casefold() if name else seat, _Person(seat, name))
            person.decisions += [each for each in decisions if each.seat == seat]
            if chips:
                person.chips = (person.chips or 0) + chips[seat - 1]
        return judge

    log = read_log(file, setup.rules, errors, hint)
    done = setup.runner.each(review_one, log, count_lines(file), "Reviewing")
    if not done:
        raise BadLines(
            *errors or [f"{named(file)} has no deals: write some with `nap simulate --log`."]
        )
    rows = sorted(
        (each for person in people.values() for each in person.decisions),
        key=lambda each: (each.deal, each.step),
    )
    if not rows:
        whose = f"seat {hint.seat}'s" if hint.seat else "any seat's"
        raise NapError(
            f"{named(file)} never shows {whose} five cards: give them, or name another seat."
        )
    if undecided:
        numbers = [
            *map(str, sorted(undecided)[:_MOST_NAMED]),
            *["more"] * (len(undecided) > _MOST_NAMED),
        ]
        notes[Note(Kind.UNDECIDED, number=len(undecided), detail=listed(numbers, "and"))] = None
    seats = pd.DataFrame(person.row(undecided) for person in people.values() if person.decisions)
    return Review(
        reviewed=len(done),
        opponents=done[0].assumed,
        play=done[0].player.name,
        decisions=pd.DataFrame(rows, dtype=object).astype(_COLUMN_TYPES),
        seats=seats.astype({"chips": "Int64"} if seats.chips.isna().any() else {}),
        _notes=list(notes),
        errors=errors,
        **done[0].setup.about(max(each.deals for each in rows)),
    )
