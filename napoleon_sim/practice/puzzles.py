"""Positions with known answers: your own mistakes, which come back, and drills.

A mistake becomes a puzzle with its suits changed. It comes back at once, then after a day, and at
gaps 2.5 times as long while it is answered rightly. A wrong answer, which must clearly cost 0.2
chips or more, brings it back in ten minutes, and so does a missed drill. A puzzle about throwing
several cards offers the best way and the three mistakes that cost least. In a drill, each choice
either does as well as the best, or surely costs 0.4 chips or more.
"""

import itertools
import json
import operator
import random
import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.explaining import Explainer
from napoleon_sim.analysis.advice.verdict import Verdict
from napoleon_sim.analysis.decisions import (
    GRADES,
    Decision,
    charged,
    grade_of,
    has_choice,
    judge_step,
)
from napoleon_sim.errors import NapError, listed, quoted
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.io.rule_file import from_document, to_document
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.practice.habits import HABITS, habit_of, habits_open_at
from napoleon_sim.practice.position import shown_to
from napoleon_sim.practice.refusals import Gone, MovedOn
from napoleon_sim.practice.schema import Database, reading_a_row
from napoleon_sim.present.decisions import as_row, from_row, verdict_on
from napoleon_sim.present.facts import with_suits_renamed
from napoleon_sim.rules.cards import SUITS, name, names, union
from napoleon_sim.rules.contracts import Call
from napoleon_sim.rules.deal import Deal, Phase
from napoleon_sim.rules.pool import Carry

WORTH_REPEATING = 0.5
"""The chips that a mistake must cost to come back."""
_SECONDS_A_DAY = 86_400
_INTERVAL_GROWTH = 2.5
"""Each further right answer multiplies the wait for a puzzle's return by this."""
_SECONDS_AFTER_A_MISS = 600
"""A puzzle that is answered wrongly comes back this soon."""
_DRILLS_KEPT = 200
"""A drill that isn't due is deleted once this many newer puzzles have been stored."""
_MOST_TRIES = 60
"""At most this many positions are valued in the search for one drill."""
_CLEAR_COST = 0.4
"""A position makes a good drill if its nearest wrong answer costs this many chips."""
_OBVIOUS_COST = 1.2
"""A call is too easy if the nearest wrong one costs more chips than this for each opponent."""
_DISCARDS_OFFERED = 4
"""There are too many ways to throw several cards, so a puzzle offers only this many."""
DRILLS = ("calls", "discards", "leads", "defence")


@dataclass(frozen=True)
class Puzzle:
    """A position and its answers, in the form in which they are stored as JSON."""

    rules: dict[str, Any]
    players: int
    hand: list[str]
    calls: list[Call]
    plays: list[str]
    answers: dict[str, dict[str, Any]]
    """Each legal choice, as the `Decision` that it would be."""
    peeps: list[int] = field(default_factory=list)
    stock: list[str] = field(default_factory=list)
    """As much of it as the seat has seen."""
    discards: list[str] = field(default_factory=list)
    carry: list[int] = field(default_factory=list)
    """The pool and the stakes, unless they are those of a first deal."""
    opponents: str | None = None
    """Those whom the answers assume, from the one on your left. Version 1 didn't keep them."""

    @classmethod
    def of(cls, deal: Deal, decision: Decision, verdict: Verdict) -> "Puzzle":
        answers, explainer = {}, Explainer(verdict)
        for option in _options_offered(verdict):
            cost = verdict.values[option].cost
            judged = charged(decision._replace(name=None), explainer, option, cost)
            for choice in choices_for(verdict, option):
                own = judged._replace(chosen=choice, best=judged.best if cost.value else choice)
                if own.kind in ("call", "peep"):
                    own = own._replace(kind="peep" if choice == "peep" else "call")
                answers[choice] = as_row(own)
        now = deal.before(decision.step).seen_by(decision.seat - 1)
        return cls(
            rules=to_document(now.rules),
            players=now.players,
            hand=names(now.dealt[now.to_move] or 0),
            calls=list(now.spoken),
            plays=[*map(name, now.plays)],
            answers=answers,
            peeps=now.peeps,
            stock=[*map(name, now.stock)],
            discards=names(now.discards),
            carry=[] if now.carry == now.rules.first_carry(now.players) else list(now.carry),
        )

    @property
    def position(self) -> str:
        """The text that two puzzles share if they ask the same thing."""
        newer = [self.peeps, self.stock, self.discards, self.carry]
        first = [self.rules, self.players, self.hand, self.calls, self.plays]
        return json.dumps(first + newer if any(newer) else first)

    def in_other_suits(self, tries: int) -> "Puzzle":
        """Rename every suit, differently on each try, so that no answer is learnt by rote."""
        orders = [
            order
            for order in itertools.permutations(SUITS)
            if not any(map(operator.eq, order, SUITS))
        ]
        renamed = dict(zip(SUITS, orders[tries % len(orders)], strict=True))
        swap = str.maketrans(renamed)
        answers = {
            _in_order(choice.translate(swap)): own
            | {key: _in_order(own[key].translate(swap)) for key in ("chosen", "best")}
            | {"reason": with_suits_renamed(own.get("reason", ""), renamed)}
            for choice, own in self.answers.items()
        }
        cards: dict[str, Any] = {
            key: [card.translate(swap) for card in getattr(self, key)]
            for key in ("hand", "plays", "stock", "discards")
        }
        return replace(self, answers=answers, **cards)

    def question(self) -> dict[str, Any]:
        seat, rules = next(iter(self.answers.values()))["seat"] - 1, from_document(self.rules, "")
        dealt = parse_cards(self.hand)
        deal = Deal(
            rules,
            [sum(dealt) if at == seat else None for at in range(rules.dealt_in(self.players))],
            self.calls,
            parse_cards(self.plays),
            stock=parse_cards(self.stock),
            peeps=self.peeps,
            discards=union(parse_cards(self.discards)) or None,
            players=self.players,
            carry=Carry(*self.carry) if self.carry else None,
        )
        shown = shown_to(seat, deal, dealt)
        legal = sorted(self.answers, key=shown["legal"].index)
        setting = {"rule_file": self.rules, "opponents": self.opponents}
        return shown | setting | {"legal": legal, "phase": deal.phase.value}

    def marked(self, choice: str) -> dict[str, Any]:
        """Say whether a choice is right, why, and what the right answers are."""
        choice = _in_order(choice)
        choice = next(
            (own for own in self.answers if choice in (own, own.partition(":")[0])), choice
        )
        if choice not in self.answers:
            raise NapError(f"{quoted(choice)} isn't a choice here: give {listed(self.answers)}.")
        answers = [from_row(own) for own in self.answers.values()]
        given, wrong = from_row(self.answers[choice]), [own for own in answers if own.grade]
        lines = [verdict_on(given)]
        if wrong and not given.grade:  # the reason, from the most tempting mistake
            lines.append(verdict_on(min(wrong, key=lambda own: own.cost), is_imagined=True))
        return {
            "right": not given.grade,
            "reason": " ".join(lines),
            "answers": [own.chosen for own in answers if not own.grade],
        }


def _in_order(choice: str) -> str:
    """Give the one name of a discard of several cards, and any other choice as it is."""
    return " ".join(names(union(parse_cards(choice)))) if " " in choice else choice


def _options_offered(verdict: Verdict) -> list[Option]:
    """List every option, or of a large discard the best and the most tempting mistakes."""
    if verdict.deal.phase is not Phase.DISCARDING or verdict.deal.bid.draw == 1:
        return list(verdict.values)
    costs = {option: value.cost for option, value in verdict.values.items()}
    order = sorted(
        costs, key=lambda own: (own != verdict.best, not grade_of(costs[own]), costs[own].value)
    )
    return order[:_DISCARDS_OFFERED]


def choices_for(verdict: Verdict, option: Option) -> list[str]:
    """Name the call, the discard, or each of the equal cards, that an option stands for."""
    if option.plays:
        return [verdict.suits.name(card) for card in verdict.equals(option)]
    return [verdict.name_of(option)]


def keep_puzzle(database: Database, puzzle: Puzzle, is_drill: bool = False) -> int:
    """Store a puzzle, and give its key. A drill comes back only if it is answered wrongly."""
    position = puzzle.position
    database.execute(
        "INSERT OR IGNORE INTO puzzles (puzzle, position, due) VALUES (?, ?, ?)",
        (json.dumps(vars(puzzle)), position, None if is_drill else time.time()),
    )
    [(key,)] = database.execute("SELECT id FROM puzzles WHERE position = ?", [position])
    database.execute("DELETE FROM puzzles WHERE due IS NULL AND id < ?", [key - _DRILLS_KEPT])
    return int(key)


def keep_mistakes(database: Database, puzzles: Iterable[Puzzle]) -> dict[str, int]:
    """Say how many different `puzzles` there were, and how many of them were `added`."""
    [(newest,)] = database.execute("SELECT coalesce(max(id), 0) FROM puzzles")
    keys = {keep_puzzle(database, puzzle) for puzzle in puzzles}
    return {"puzzles": len(keys), "added": sum(key > newest for key in keys)}


def ask_puzzle(database: Database, key: int) -> dict[str, Any]:
    puzzle, _, _, tries = _load(database, key)
    return {"id": key, "turn": tries} | puzzle.question()


def next_due(database: Database) -> dict[str, Any]:
    """Count the puzzles that are due now and later, and ask the one that has waited longest."""
    now = time.time()
    [(due,)] = database.execute("SELECT count(*) FROM puzzles WHERE due <= ?", [now])
    [(later,)] = database.execute("SELECT count(*) FROM puzzles WHERE due > ?", [now])
    first = database.execute(
        "SELECT id FROM puzzles WHERE due <= ? ORDER BY due LIMIT 1", [now]
    ).fetchone()
    return {
        "due": due,
        "later": later,
        "puzzle": first and ask_puzzle(database, first[0]),
    }


def answer_puzzle(database: Database, key: int, choice: str, turn: int | None) -> dict[str, Any]:
    """Mark an answer, and set when the puzzle comes back: later after each right answer."""
    puzzle, due, streak, tries = _load(database, key)
    if turn not in (None, tries):
        raise MovedOn("That one has been answered already: go on to the next.")
    marked = puzzle.marked(choice)
    streak = streak + 1 if marked["right"] else 0
    gap = (
        _SECONDS_A_DAY * _INTERVAL_GROWTH ** min(streak - 1, 9) if streak else _SECONDS_AFTER_A_MISS
    )
    due = None if due is None and streak else time.time() + gap
    database.execute(
        "UPDATE puzzles SET due = ?, streak = ?, tries = ? WHERE id = ?",
        (due, streak, tries + 1, key),
    )
    return marked | {"days": due and gap / _SECONDS_A_DAY}


def _load(database: Database, key: int) -> tuple[Puzzle, float | None, int, int]:
    stored = database.execute(
        "SELECT puzzle, due, streak, tries FROM puzzles WHERE id = ?", [key]
    ).fetchone()
    if stored is None:
        raise Gone("That puzzle is gone: ask for the next.")
    return read_puzzle(*stored)


def read_puzzle(
    stored: str, due: float | None, streak: int, tries: int
) -> tuple[Puzzle, float | None, int, int]:
    """Read a row of the store, and raise `Damaged` unless its puzzle can be asked and marked."""
    with reading_a_row():
        puzzle = Puzzle(**json.loads(stored)).in_other_suits(tries)
        for choice in puzzle.question()["legal"]:
            puzzle.marked(choice)
        return puzzle, due and float(due), int(streak), int(tries)


def find_drill(advisor: Advisor, kind: str) -> Puzzle:
    """Search fresh deals for a position where the choice matters and the answer is clear.

    `kind` is one of `DRILLS`, or a habit, whose mistake is then the most tempting wrong answer.
    """
    setup, generator, found = advisor.setup, random.SystemRandom(), []
    table = replace(setup.table(advisor.seated(0)), seed=generator.getrandbits(62))
    played = transcribe(table, 0, 20 * _MOST_TRIES)
    for deal in map(partial(played.deal, table), range(len(played.hands))):
        if steps := _steps_for(deal, kind):
            decision, verdict = judge_step(advisor, deal, generator.choice(steps), 0)
            if verdict:
                now, merit = deal.before(decision.step), _merit(verdict, kind)
                is_apt = kind in DRILLS or _nearest_mistake(verdict, now) == kind
                found.append(((is_apt, merit), deal, decision, verdict))
                if (is_apt and merit >= _CLEAR_COST) or len(found) == _MOST_TRIES:
                    break
    if not found and kind in HABITS:
        raise NapError("That mistake can't be made at this table: choose the rules where it was.")
    if not found:
        raise NapError(f"These rules leave no choice of {kind}: pick another drill.")
    _, deal, decision, verdict = max(found, key=lambda each: each[0])
    return Puzzle.of(deal, decision, verdict)


def _steps_for(deal: Deal, kind: str) -> list[int]:
    """List the steps of a deal at which a drill of this kind could be set."""

    def suits(now: Deal) -> bool:
        if kind in HABITS:
            return has_choice(now) and kind in habits_open_at(now)
        if now.phase is not Phase.PLAYING:
            return kind == ("calls" if now.phase is Phase.BIDDING else "discards")
        if not now.plays:
            return kind == "leads"
        return kind == "defence" and now.to_move != now.declarer and has_choice(now)

    return [step for step in range(len(deal.moves)) if suits(deal.before(step))]


def _merit(verdict: Verdict, kind: str) -> float:
    """Give the least that the nearest wrong answer costs, or 0 if anyone would see it."""
    costs = sorted((value.cost for value in verdict.values.values()), key=lambda cost: cost.value)
    rivals = [cost for cost in costs if cost.value >= GRADES["doubtful"] / 4]
    if not rivals or (
        kind == "calls" and rivals[0].value > _OBVIOUS_COST * (verdict.judge.setup.players - 1)
    ):
        return 0
    return rivals[0].low


def _nearest_mistake(verdict: Verdict, now: Deal) -> str | None:
    """Give the habit of the cheapest wrong answer, if any is wrong."""
    costs = {option: value.cost for option, value in verdict.values.items() if grade_of(value.cost)}
    if not costs:
        return None
    nearest = min(costs, key=lambda option: costs[option].value)
    return habit_of(now, verdict.name_of(nearest), verdict.name_of(verdict.best))
