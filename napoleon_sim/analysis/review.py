"""Which calls and cards of these deals cost chips?"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cache
from typing import Any, NamedTuple

import pandas as pd

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.notes import Note, NoteKind
from napoleon_sim.analysis.after_gap import judge_after_gap
from napoleon_sim.analysis.decisions import Decision, decisions_of, is_seen, luck_of, skill_of
from napoleon_sim.analysis.figures import Detail, Sampled, figures, in_words
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.errors import BadLines, listed, quoted
from napoleon_sim.io.deal_log import BadLine, Seating, count_deals, read_log
from napoleon_sim.io.files import Source, named
from napoleon_sim.io.recalled import WRITER, Recalled, identity
from napoleon_sim.rules.cards import HAND_SIZE
from napoleon_sim.rules.deal import Phase

_TRICKS_WITH_A_CHOICE = HAND_SIZE - 1
_MOST_NAMES = 8
"""How many of a log's people are listed when the one asked for isn't there."""
_COLUMN_TYPES = {
    **dict.fromkeys(("deal", "seat", "trick", "deals", "step"), int),
    **dict.fromkeys(("cost", "low", "high", "success", "best_success", "match_cost"), float),
    **dict.fromkeys(("declaring", "after_gap"), bool),
}


class Caveat(Enum):
    """A way in which a deal's review is less than whole, or isn't by chips alone."""

    SIZE_ASSUMED = auto()
    NO_HAND = auto()
    NO_WIDOW = auto()
    NO_DRAW = auto()
    NO_PLAY = auto()
    CUT_SHORT = auto()
    AFTER_GAP = auto()
    UNPLACED = auto()
    UNDECIDED = auto()
    TO_THE_SCORE = auto()
    POOL_ASSUMED = auto()
    DUES_APART = auto()


class Graded(NamedTuple):
    """A deal, with the decisions in it that could be graded."""

    number: int
    deal: Recalled
    decisions: list[Decision]
    notes: list[Note]
    caveats: list[Caveat]

    def is_after_gap(self, decision: Decision) -> bool:
        """Whether the seat had seen a card that nobody now remembers."""
        return decision.step >= len(self.deal.known.moves)


class Person(NamedTuple):
    """Someone with a name, the writer of a log, or else whoever sat in a seat."""

    name: str | None
    is_writer: bool
    sittings: list[tuple[Graded, int]]
    """Each deal at which they sat, and their seat in it, counted from 1."""

    @property
    def seat(self) -> int:
        """The first seat that they sat in."""
        return self.sittings[0][1]

    @property
    def who(self) -> str:
        return self.name or ("You" if self.is_writer else f"Seat {self.seat}")

    def decisions(self) -> Iterator[tuple[Graded, Decision]]:
        for graded, seat in self.sittings:
            yield from ((graded, each) for each in graded.decisions if each.seat == seat)


@figures
class Review(Sampled):
    reviewed: int
    opponents: str
    play: str
    decisions: pd.DataFrame
    seats: pd.DataFrame
    errors: list[str]
    bad_lines: pd.DataFrame
    notes: list[str] = in_words(list)
    costliest: list[str] = in_words(list)
    summary: list[str] = in_words(list)
    understood: list[str] = in_words(list)
    mistakes: pd.DataFrame = in_words(pd.DataFrame)
    graded: Detail[list[Graded]]
    people: Detail[list[Person]]
    """The person for each row of `seats`."""
    lists_every_decision: Detail[bool] = False


def review_log(
    setup: Setup, file: Source, advisor_at: Callable[[Setup], Advisor], hint: Seating, name: str
) -> Review:
    """Review everyone, or only the person with this `name`, or the seat in `hint`.

    Each deal has its own rules and size of table.
    """
    advisor = cache(lambda rules, players: advisor_at(replace(setup, rules=rules, players=players)))

    def grade(numbered: tuple[int, Recalled]) -> Graded:
        number, deal = numbered
        only = deal.seat_of(name) if name else hint.seat
        if name and (not only or hint.seat not in (0, only)):
            graded = Graded(number, deal, [], [], [])
        else:
            graded = _grade(advisor(deal.known.rules, deal.known.players), number, deal, only)
        return graded._replace(deal=replace(deal, gaps=None))  # which frees its solver

    errors = list[str]()
    log = read_log(file, setup.rules, errors, hint)
    done = setup.runner.each(grade, log, count_deals(file), "Reviewing")
    if not done:
        empty = f"{named(file)} has no deals: type some, or write some with `nap simulate --log`."
        raise BadLines(*errors or [empty])
    people = _people_of(done)
    rows = [
        {key: value for key, value in each._asdict().items() if key != "reason"}
        | {"after_gap": graded.is_after_gap(each)}
        for graded in done
        for each in graded.decisions
    ]
    if not rows:
        raise BadLines(*errors, _why_nothing(file, done, people, hint.seat, name))
    is_of_one = bool(name or hint.seat)
    # A name is someone even with no hand shown, but a seat with none is left out.
    people = [own for own in people if any(own.decisions())] + [
        own for own in people if own.name and not is_of_one and not any(own.decisions())
    ]
    seats = pd.DataFrame(map(_totals, people))
    first = advisor(done[0].deal.known.rules, done[0].deal.known.players)
    bad_lines = [(each.line, each.cause) for each in errors if isinstance(each, BadLine)]
    return Review(
        reviewed=len(done),
        opponents=first.assumed,
        play=first.player.name,
        decisions=pd.DataFrame(rows, dtype=object).astype(_COLUMN_TYPES),
        seats=seats.astype({"chips": "Int64"} if seats.chips.isna().any() else {}),
        errors=errors,
        bad_lines=pd.DataFrame(bad_lines, columns=["line", "cause"]),
        graded=done,
        people=people,
        **first.setup.result_fields(max(row["deals"] for row in rows), is_as_first=False),
    )


def _grade(advisor: Advisor, number: int, deal: Recalled, only: int) -> Graded:
    """Grade every seat whose hand is known, or `only` one, so far as what is remembered allows."""
    decisions, notes = list[Decision](), list[Note]()
    for decision, verdict in decisions_of(advisor, deal, number, only):
        decisions.append(decision)
        assumed = verdict.notes if verdict else []
        notes += [note for note in assumed if note.kind is not NoteKind.ODD_CARD]
    known = deal.known
    shown = {seat for seat, hand in enumerate(known.dealt) if hand and only in (0, seat + 1)}
    seats = {seat for seat in shown if is_seen(known, seat)}
    is_stuck = known.phase is Phase.DISCARDING
    later = [card for card in deal.later_cards if card.seats & seats and not is_stuck]
    judged = [(card, judge_after_gap(advisor, deal, card, number)) for card in later]
    after_gap = [decision for _, decision in judged if decision]

    remembered = sum(bool(card.seats & seats) for card in deal.cards)
    is_cut_short = bool(known.contract) and remembered < HAND_SIZE * len(seats)
    # Where the cards themselves decide the bid, those that would have followed don't matter.
    is_claimed = deal.chips and not deal.written.outcome and not deal.later_cards
    caveats = {
        Caveat.SIZE_ASSUMED: deal.is_size_assumed,
        Caveat.NO_HAND: not shown and only <= known.dealt_in,
        Caveat.NO_WIDOW: not known.widow and not shown.isdisjoint(known.peeps),
        Caveat.NO_DRAW: is_stuck or (known.declarer in shown and not known.hands[known.declarer]),
        Caveat.NO_PLAY: is_cut_short and not remembered,
        Caveat.CUT_SHORT: is_cut_short and remembered and not is_claimed,
        Caveat.AFTER_GAP: any(each.trick <= _TRICKS_WITH_A_CHOICE for each in after_gap),
        Caveat.UNPLACED: any(
            not own and card.trick < _TRICKS_WITH_A_CHOICE for card, own in judged
        ),
        Caveat.UNDECIDED: deal.chips is None,
        Caveat.TO_THE_SCORE: any(each.match_cost is not None for each in decisions),
        Caveat.POOL_ASSUMED: known.rules.has_pool and deal.written.pool is None,
        Caveat.DUES_APART: known.rules.has_pool,
    }
    applying = [caveat for caveat, applies in caveats.items() if applies]
    return Graded(number, deal, decisions + after_gap, list(dict.fromkeys(notes)), applying)


def _people_of(done: Sequence[Graded]) -> list[Person]:
    """List everyone who sat down, in order of first appearance."""
    names = {identity(name) for graded in done for name in graded.deal.names if name}
    own_seats = {graded.deal.written.own_seat for graded in done} - {None}
    # A hand that is the only one written is the writer's. If it never moves, it is that seat's.
    has_writer = WRITER[0] in names or len(own_seats) > 1
    sittings: dict[str | int, list[tuple[Graded, int]]] = defaultdict(list)
    for graded in done:
        for seat, name in enumerate(graded.deal.names):
            if name:
                sittings[identity(name)].append((graded, seat + 1))
            elif has_writer and seat == graded.deal.written.own_seat:
                sittings[WRITER[0]].append((graded, seat + 1))
            else:
                sittings[seat].append((graded, seat + 1))
    return [
        Person(
            next(filter(None, (graded.deal.names[seat - 1] for graded, seat in own)), None),
            all(graded.deal.seat_of(WRITER[0]) == seat for graded, seat in own),
            own,
        )
        for own in sittings.values()
    ]


def _totals(person: Person) -> dict[str, Any]:
    """Make a row of `seats`, in which skill and luck add up to the chips of the decided deals."""
    won = [graded.deal.chips[seat - 1] for graded, seat in person.sittings if graded.deal.chips]
    decided = skill_of(each for graded, each in person.decisions() if graded.deal.chips)
    apart = skill_of(each for graded, each in person.decisions() if not graded.deal.chips)
    skill, luck = (
        (decided, luck_of(sum(won), decided)) if won else (apart, Estimate.exact(math.nan))
    )
    return {
        "seat": person.seat,
        "name": person.name,
        "chips": sum(won) if won else None,
        **skill.named("skill"),
        **luck.named("luck", "luck_"),
        "who": person.who,
        "sat": len(person.sittings),
        "undecided": len(person.sittings) - len(won),
        **apart.named("undecided_skill", "undecided_skill_"),
    }


def _why_nothing(
    file: Source, done: Sequence[Graded], people: Sequence[Person], seat: int, name: str
) -> str:
    if name and not any(graded.deal.seat_of(name) for graded in done):
        names = [quoted(own.name) for own in people if own.name][:_MOST_NAMES]
        cure = f"use {listed(names)}" if names else "put Name: before a hand"
        return f"{named(file)} has nobody called {quoted(name)}: {cure}."
    whose = quoted(name) if name else f"seat {seat}" if seat else "any seat"
    cure = "give them, or pick someone else" if name or seat else "give at least one hand in full"
    return f"{named(file)} never shows the five cards of {whose}: {cure}."
