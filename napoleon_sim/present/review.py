"""A review, told as a friend would tell it: how it went, and then what cost most."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from napoleon_sim.analysis.decisions import Decision
from napoleon_sim.analysis.review import Caveat, Graded, Person, Review
from napoleon_sim.errors import Message, listed, option, quoted
from napoleon_sim.io.recalled import WRITER, Recalled
from napoleon_sim.present import display
from napoleon_sim.present.account import Account, sample
from napoleon_sim.present.decisions import verdict_on
from napoleon_sim.present.display import plural
from napoleon_sim.present.notes import worded
from napoleon_sim.rules.cards import name, names, pretty
from napoleon_sim.rules.contracts import MAX_PLAYERS, titled
from napoleon_sim.rules.deal import Deal

_COSTLIEST = 3
"""How many mistakes the account tells in full."""
_MOST_DEALS_NAMED = 10
_MOST_DEALS_TOLD = 60
"""An evening has a line for each deal, but a long log only when every decision is asked for."""
_MISTAKE_COLUMNS = ["deal", "line", "who", "title", "hand", "calls", "tricks", "verdict", "cost"]
_CAVEATS = {
    Caveat.SIZE_ASSUMED: "In {}, the table is taken to have a seat for each call, though a larger "
    "one would fit. If it was larger, write ? for each other hand.",
    Caveat.NO_HAND: "In {}, nothing is graded, as that needs all five cards of the hand.",
    Caveat.NO_WIDOW: "In {}, what a player did after peeping isn't graded, as the card seen isn't "
    "written. Add it after the calls, as in: widow QS.",
    Caveat.NO_DRAW: "In {}, play that follows the draw isn't graded in full, as the exchange isn't "
    "written. Add it after the calls, as in: drew QS, threw 2D.",
    Caveat.NO_PLAY: "In {}, no cards are written, so only the calls are graded.",
    Caveat.CUT_SHORT: "In {}, some of the play isn't written, and so couldn't be graded.",
    Caveat.AFTER_GAP: "In {}, some cards came after one that is unknown. Such a card is charged "
    "only if the gaps can be filled in few enough ways to try, and it is a mistake in each.",
    Caveat.UNPLACED: "In {}, a card isn't graded where it isn't known who led to its trick.",
    Caveat.UNDECIDED: "The bid is undecided in {}, so no chips are counted. If you remember the "
    "result, end the line with made or down.",
    Caveat.TO_THE_SCORE: "In {}, the score changed what was best. Where it did, a choice costs "
    "chips only if it was bad for the match too.",
    Caveat.POOL_ASSUMED: "In {}, the calls are judged with the pool of an evening's first deal. If "
    "it was larger, add it after the calls, as in: pool 9.",
    Caveat.DUES_APART: "In {}, the chips leave out what was paid into the pool before the deal, "
    "and any share of a pool that is left at the end, so a match's final chips may differ.",
}


def word_review(review: Review) -> Review:
    mistakes = _mistakes(review)
    return replace(
        review,
        notes=_notes(review),
        costliest=[f"{row.title}: {row.verdict}" for row in mistakes[:_COSTLIEST].itertuples()],
        summary=_summary(review),
        understood=_understood(review),
        mistakes=mistakes,
    ).told_by(_account)


def _account(review: Review) -> Account:
    headline, *rest = review.summary
    return Account(
        review, headline, _body(review), _footer(review), review.decisions, under_headline=rest
    )


def _summary(review: Review) -> list[str]:
    """Tell the evening in three sentences: the chips, skill and luck, and the mistakes."""
    subject = _subject(review)
    if subject is None:
        return _of_the_table(review)
    return _of_one(review.seats.iloc[subject], review.people[subject], review.reviewed)


def _understood(review: Review) -> list[str]:
    """Say how each deal was read, with the chips of the summary's person or the declarer's."""
    subject = _subject(review)
    sittings = [] if subject is None else review.people[subject].sittings
    seats = {graded.number: seat - 1 for graded, seat in sittings}
    lines = []
    for graded in review.graded:
        deal = graded.deal
        is_renumbered = deal.written.number not in (None, graded.number)
        label = f" (numbered {deal.written.number})" if is_renumbered else ""
        told = deal_in_words(deal, seats.get(graded.number))
        lines.append(f"Deal {graded.number}{label}: {told}.")
    return lines


def deal_in_words(deal: Recalled, seat: int | None) -> str:
    """Say how a deal was read, with the chips of `seat`, or failing that the declarer's."""
    known, who = deal.known, _people_at(deal)
    bids = [_bid_in_words(deal, bidder, who[bidder]) for bidder in known.settled]
    told = ", and ".join(bids) or "all passed"
    if deal.chips is None:
        return f"{told}: undecided"
    if not (bids or any(deal.chips)):
        return told
    if seat is None:
        seat = known.declarer if bids else known.peeps[0]
    return f"{told}: {who[seat]} {deal.chips[seat]:+d}"


def _people_at(deal: Recalled) -> list[str]:
    """Give what a sentence calls each seat."""
    writer, seats = deal.seat_of(WRITER[0]), enumerate(deal.names, start=1)
    return ["you" if seat == writer else name or f"seat {seat}" for seat, name in seats]


def _bid_in_words(deal: Recalled, seat: int, who: str) -> str:
    bid = deal.known.rules.contract(deal.known.calls[seat])
    called = f"{who} {'had to play for' if deal.known.is_forced else 'bid'} {titled(bid.name)}"
    if deal.tricks is None:
        return called
    return f"{called} and {'made it' if bid.is_made(deal.tricks[seat]) else 'went down'}"


def _mistakes(review: Review) -> pd.DataFrame:
    """List each decision that was clearly a mistake, in words, with the costliest first."""
    found = [
        _mistake(person, graded, decision)
        for person in review.people
        for graded, decision in person.decisions()
        if decision.grade
    ]
    found.sort(key=lambda row: (-row["cost"], row["deal"]))
    return pd.DataFrame(found, columns=_MISTAKE_COLUMNS)


def _notes(review: Review) -> list[str]:
    assumed: dict[str, list[int]] = defaultdict(list)
    for graded in review.graded:
        for sentence in worded(graded.notes):
            assumed[sentence].append(graded.number)
        for key in graded.deal.written.unused:
            assumed[f"The key {quoted(key)} played no part."].append(graded.number)
    notes = [f"{_deals(own).capitalize()}: {sentence}" for sentence, own in assumed.items()]
    for caveat, sentence in _CAVEATS.items():
        if numbers := [graded.number for graded in review.graded if caveat in graded.caveats]:
            notes.append(sentence.format(_deals(numbers)))
    return notes


def _subject(review: Review) -> int | None:
    """Give the row of `seats` that the summary is about, if it is about one person."""
    graded = [at for at, person in enumerate(review.people) if any(person.decisions())]
    if len(graded) == 1:
        return graded[0]
    return next((at for at, person in enumerate(review.people) if person.is_writer), None)


def _body(review: Review) -> list[display.Block]:
    mistakes = review.mistakes
    told = [_told(number, row) for number, row in enumerate(mistakes[:_COSTLIEST].itertuples(), 1)]
    if told:
        told[0].insert(0, f"The costliest {'decisions' if len(told) > 1 else 'decision'}:")
    if len(mistakes) > _COSTLIEST and not review.lists_every_decision:
        more, lost = len(mistakes) - _COSTLIEST, _what_is_lost(mistakes.cost[_COSTLIEST:])
        told.append([Message(f"{more:,} more cost {lost}: {option('every_decision')} lists them.")])
    every = _table_of_decisions(review) if review.lists_every_decision else []
    unread = len(review.bad_lines)
    skipped = [f"This leaves out {plural(unread, 'line')} that couldn't be read."] if unread else []
    return [skipped, _deals_told(review), *told, *_totals(review), *every, review.notes]


def _deals_told(review: Review) -> list[str]:
    more = len(review.understood) - _MOST_DEALS_TOLD
    if more <= 0 or review.lists_every_decision:
        return review.understood
    rest = Message(f"And {more:,} more: {option('every_decision')} lists them.")
    return [*review.understood[:_MOST_DEALS_TOLD], rest]


def _totals(review: Review) -> list[display.Block]:
    seats = review.seats
    is_counted = seats.chips.notna()
    is_graded = pd.Series([any(person.decisions()) for person in review.people])

    def where(is_shown: pd.Series, cells: Iterable[Any]) -> list[Any]:
        return [cell if shown else "" for cell, shown in zip(cells, is_shown, strict=True)]

    columns = {
        "Who": seats.who,
        "Deals": [_some_of(own, review.reviewed) for own in seats.sat - seats.undecided],
        "Chips": where(is_counted, (f"{chips:+d}" for chips in seats.chips.fillna(0))),
        "Skill": where(is_counted & is_graded, display.figures(seats, "skill", 1)),
        "Luck": where(is_graded, display.figures(seats, "luck", 1, "luck_")),
    }
    key = [
        "Skill is minus what a player's own decisions cost, where they could be graded.",
        "Luck is the rest of their chips: the cards, and the others' mistakes.",
    ]
    if seats.undecided.any():
        apart = display.figures(seats, "undecided_skill", 1, "undecided_skill_")
        columns["Undecided"] = seats.undecided
        columns["Skill in those"] = where(is_graded & (seats.undecided > 0), apart)
    return [display.table(columns), key]


def _table_of_decisions(review: Review) -> list[display.Block]:
    rows = review.decisions[review.decisions.deals > 0].reset_index()
    is_call, is_free = rows.kind.isin(["call", "peep"]), rows.low <= 0
    is_fine = is_free & rows.grade.isna()
    who = {
        (graded.number, seat): person.who
        for person in review.people
        for graded, seat in person.sittings
    }

    def shown(column: pd.Series) -> pd.Series:
        return column.map(titled).where(is_call, column.map(pretty))

    costs = pd.Series(display.figures(rows, "cost"), dtype=object)
    columns = {
        "Deal": rows.deal,
        "Trick": rows.trick.astype(str)
        .mask(is_call, "call")
        .mask(rows.kind == "discard", "discard"),
        "Who": [who[place] for place in zip(rows.deal, rows.seat, strict=True)],
        "Chosen": shown(rows.chosen),
        "Best": shown(rows.best.mask(is_fine, rows.chosen)).mask(is_fine & rows.after_gap, "?"),
        "Cost": costs.map(lambda cost: cost.lstrip("+")).mask(is_free, ""),
        "Grade": rows.grade.fillna(""),
    }
    if rows.empty:
        return [["No decision could have mattered."]]
    return [["Every decision that could have mattered:"], display.table(columns)]


def _footer(review: Review) -> str:
    games = [graded.deal.known for graded in review.graded]
    sizes = listed(sorted({known.players for known in games}))
    rules = listed(dict.fromkeys(known.rules.name for known in games))
    return (
        f"{sizes} players, {rules} rules, judged as {review.play} against {review.opponents}. "
        f"For each decision, up to {sample(review)}"
    )


def _some_of(deals: int, reviewed: int) -> str:
    return f"{deals:,}" if deals == reviewed else f"{deals:,} of {reviewed:,}"


def _so_many_deals(deals: int, reviewed: int) -> str:
    return plural(deals, "deal") if deals == reviewed else f"{_some_of(deals, reviewed)} deals"


def _of_one(row: Any, person: Person, reviewed: int) -> list[str]:
    who, whose = ("You", "Your") if person.is_writer else (person.who, f"{person.who}'s")
    whom = _in_a_sentence(person)
    mistakes = _count_of_mistakes([person], "your" if person.is_writer else f"{whom}'s")
    cost = round(-row.skill, 1)
    costs = f"{whose} decisions cost {_about(cost) if cost else 'nothing that shows'}"
    if pd.isna(row.chips):
        sat = f"{who} sat at {_so_many_deals(row.sat, reviewed)}"
        return [f"{sat}, with no result known, so no chips are counted.", f"{costs}.", mistakes]
    luck = round(row.chips + cost, 1)
    luck_did = f"gave {whom} {_about(luck)}" if luck > 0 else f"took {_about(-luck)}"
    counted = _so_many_deals(row.sat - row.undecided, reviewed)
    return [
        f"{who} finished {_standing(row.chips)} over {counted}{_undecided(row.undecided)}.",
        f"{costs}{' in the decided deals' if row.undecided else ''}, and luck "
        f"{luck_did if luck else 'came out even'}.",
        mistakes,
    ]


def _of_the_table(review: Review) -> list[str]:
    people, deals = review.people, review.reviewed
    counted, names = review.seats.chips.dropna(), list(map(_in_a_sentence, people))
    if counted.empty:
        chips = f"No result is known in {plural(deals, 'deal')}, so no chips are counted."
    else:
        best_first = counted.sort_values(ascending=False, kind="stable")[:MAX_PLAYERS]
        ends = [f"{names[at]} {_won(int(own))}" for at, own in best_first.items()]
        decided = sum(graded.deal.chips is not None for graded in review.graded)
        chips = f"Over {_so_many_deals(decided, deals)}, {listed(ends, 'and')}."
    costs = pd.Series([sum(each.cost for _, each in own.decisions()) for own in people]).round(1)
    worst = f"Decisions cost {names[costs.idxmax()]} the most: {_about(costs.max())}."
    skill = worst if costs.max() else "Nobody's decisions cost anything that shows."
    return [chips, skill, _count_of_mistakes(people, "the")]


def _count_of_mistakes(people: Sequence[Person], whose: str) -> str:
    decisions = [pair for person in people for pair in person.decisions()]
    choices = [each for graded, each in decisions if each.deals and not graded.is_after_gap(each)]
    clear = sum(each.grade is not None for each in choices)
    later = sum(each.grade is not None for _, each in decisions) - clear
    after_gap = f", and {plural(later, 'card')} after a gap did" if later else ""
    if not choices and not later:
        return "There was no real choice to grade."
    lost = _what_is_lost(each.cost for each in choices if each.grade)
    return (
        f"Of {whose} {plural(len(choices), 'choice')} that could be graded in full, "
        f"{f'{clear:,}' if clear else 'none'} clearly cost {lost}{after_gap}."
    )


def _what_is_lost(costs: Iterable[float]) -> str:
    """Name what some mistakes cost. One that cost no chips was a mistake only for the match."""
    return "chips" if all(costs) else "chips or some chance of the match"


def _standing(chips: int) -> str:
    return f"{plural(abs(chips), 'chip')} {'up' if chips > 0 else 'down'}" if chips else "level"


def _won(chips: int) -> str:
    return (
        f"{'won' if chips > 0 else 'lost'} {plural(abs(chips), 'chip')}" if chips else "broke even"
    )


def _undecided(deals: int) -> str:
    return f", and {deals:,} more {'is' if deals == 1 else 'are'} undecided" if deals else ""


def _about(chips: float) -> str:
    """Write chips to a tenth, so that skill and luck are seen to add up."""
    return f"about {f'{chips:,.1f}'.removesuffix('.0')} {'chip' if chips == 1 else 'chips'}"


def _in_a_sentence(person: Person) -> str:
    return "you" if person.is_writer else person.name or person.who.lower()


def _deals(numbers: Sequence[int]) -> str:
    """Name some deals, as in `deal 2` or `deals 2, 3 and 5`."""
    named: list[object] = [*numbers[:_MOST_DEALS_NAMED]]
    if len(numbers) > _MOST_DEALS_NAMED:
        named.append(f"{len(numbers) - _MOST_DEALS_NAMED:,} more")
    return f"{'deals' if len(numbers) > 1 else 'deal'} {listed(named, 'and')}"


def _mistake(person: Person, graded: Graded, decision: Decision) -> dict[str, Any]:
    deal, known = graded.deal, graded.deal.known
    who = _people_at(deal)
    who[decision.seat - 1] = _in_a_sentence(person)
    now = known.before(decision.step)
    trick = f"trick {decision.trick}, " if decision.trick else ""
    return {
        "deal": graded.number,
        "line": deal.line,
        "who": person.who,
        "title": f"Deal {graded.number}, {trick}{_in_a_sentence(person)}",
        "hand": _hand_of(now, decision.seat - 1),
        "calls": ", ".join(_calls_in(now, who)) or f"none yet, at a table of {known.players}",
        "tricks": _tricks(deal, decision.step - len(now.moves) + len(now.plays), who),
        "verdict": _after_gap(decision) if graded.is_after_gap(decision) else verdict_on(decision),
        "cost": decision.cost,
    }


def _hand_of(deal: Deal, seat: int) -> str:
    """Write a seat's cards, with any others that it has seen."""
    hand, seen = pretty(names(deal.hands[seat] or 0)), deal.seen_by(seat)
    if seen.discards:
        return f"{hand}, having thrown {pretty(names(seen.discards))}"
    if seen.drawn and seat == deal.declarer:
        return f"{hand}, having drawn {pretty(names(seen.drawn))}"
    return f"{hand}, having seen {pretty(name(seen.widow))}" if seen.widow else hand


def _calls_in(deal: Deal, who: Sequence[str]) -> list[str]:
    calls = []
    for seat, call in enumerate(deal.spoken):
        did = f"bid {titled(deal.rules.calls[call])}" if call else "passed"
        calls.append(f"{who[seat]} {'peeped and ' if seat in deal.peeps else ''}{did}")
    if len(deal.spoken) in deal.peeps:
        calls.append(f"{who[deal.to_move]} peeped")
    if deal.is_forced:
        calls.append(f"so {who[deal.declarer]} had to play")
    return calls


def _after_gap(decision: Decision) -> str:
    doing = "Playing" if decision.kind == "card" else "Leading"
    return (
        f"{doing} {pretty(decision.chosen)} was a mistake in each way of filling in the unknown "
        "cards. In the kindest of them, it cost "
        f"{_about(round(decision.cost, 1))}, and {pretty(decision.best)} was better."
    )


def _tricks(deal: Recalled, cards: int, who: Sequence[str]) -> str:
    """Write the first `cards` cards of the play, by tricks, with `?` for each that isn't known."""
    players, shown, leaders = deal.known.dealt_in, ["?"] * cards, dict[int, str]()
    for placed in deal.cards:
        if placed.step is not None and placed.step < cards:
            shown[placed.step] = pretty(name(placed.card))
        if placed.step is not None and placed.seat is not None:
            leaders[placed.step // players] = f"{who[(placed.seat - placed.step) % players]} led "
    return " / ".join(
        leaders.get(first // players, "") + ", ".join(shown[first : first + players])
        for first in range(0, cards, players)
    )


def _told(number: int, mistake: Any) -> list[str]:
    tricks = [f"   Tricks: {mistake.tricks}"] if mistake.tricks else []
    return [
        f"{number}. {mistake.title}",
        f"   Hand:   {mistake.hand}",
        f"   Calls:  {mistake.calls}",
        *tricks,
        f"   {mistake.verdict}",
    ]
