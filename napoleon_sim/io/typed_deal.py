"""A deal typed by hand: `hands | calls | cards played, and the result`. See docs/review.md."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from napoleon_sim.errors import NapError, listed, quoted
from napoleon_sim.io.notation import parse_cards, parse_deal
from napoleon_sim.io.recalled import (
    WRITER,
    Misfit,
    Recalled,
    StatedOutcome,
    Written,
    identity,
    recall,
)
from napoleon_sim.rules.cards import HAND_SIZE, SUITS, SYMBOLS, Cards, bare, count
from napoleon_sim.rules.contracts import MAX_PLAYERS, MIN_PLAYERS, PASS, Rules, call_name

_NOT_A_DEAL = "it isn't a deal: write hand / hand | calls | cards played, or start it with #."
_NUMBERING = re.compile(
    r"""
    (?:deal|round|game)[ ]?\#?\d+[ ]?[.):-]?                     # Deal 1:
    | [(\[]?\d+[)\]] | \d+\.[ ] | [-*•][ ]                       # 1) or 1. or a bullet
    | (?:hand[ ])?\d+[ .,:\u2013-]+(?=[^\W\d][^:]{1,40}:)        # a number before a name
    """,
    re.IGNORECASE | re.VERBOSE,
)
_COUNTS = ("one", "two", "three", "four", "five")
_COUNT = f"[1-5]|{'|'.join(_COUNTS)}"
_OUTCOME = re.compile(
    rf"""
    \(?\b(?P<words>
        (?:not\ made|did(?:n't|n\u2019t|\ not)\ make)(?:\ it)? | failed | lost
        | (?:went\ |was\ )?(?:down(?:\ by)?\ (?P<after>{_COUNT})(?:\ tricks?)? | down)
        | (?:went\ |was\ )?(?P<before>1|{"|".join(_COUNTS)})\ down
        | (?P<made>made(?:\ it)? | won | got\ it)
    )[.!)]{{0,3}}$
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ALL_PASS = re.compile(r"\ball pass(?:ed)?\W*$", re.IGNORECASE)
_DOUBTS = ("never", "nearly", "almost", "hardly", "maybe", "perhaps", "probably", "nobody")
"""Words that come before a result, and aren't somebody's name."""


class Seating(NamedTuple):
    """What to assume of a deal that gives just one hand, where its play doesn't tell."""

    seat: int = 0
    players: int = 0


def read_typed(text: str, rules: Rules, hint: Seating) -> Recalled:
    if "|" not in text:  # cells that were copied from a spreadsheet have tabs between them
        text = text.replace("\t", "|")
    plain = " ".join(unicodedata.normalize("NFKC", text).split())
    hands, bar, rest = plain.removeprefix('"').partition("|")
    if not bar:
        raise NapError(_NOT_A_DEAL)
    names, cards = zip(*map(_name_and_cards, _split_hands(hands)), strict=True)
    # A name may hold a #, so a comment starts only after the hands.
    rest, outcome = _take_outcome(rest.partition("#")[0].rstrip(' |"'), names)
    calls, plays, *more = (*rest.split("|"), "")
    if any(part.strip() for part in more):
        raise NapError(_NOT_A_DEAL)
    dealt = parse_deal(cards, True)
    if _ALL_PASS.search(calls):  # the closing passes go without saying
        calls = _ALL_PASS.sub("", calls).strip() or "pass"
    try:
        auction, played = rules.parse_calls(calls), parse_cards(plays, True)
    except NapError as error:
        ends_in_words = re.search(r"[^\W\d]{3}\W*$", plays) and not outcome
        cure = " Write the result as made or down." if ends_in_words else ""
        raise NapError(f"{error.marked}{cure}") from None
    if len({identity(name) for name in names if name}) < sum(map(bool, names)):
        raise NapError("two hands have the same name: give each its own.")
    written = Written(rules, dealt, auction, played, names, outcome)
    holder = _holder_of_all(written)
    if holder is not None:
        written, plays = written._replace(only_seat=holder), ""
    tricks = [len(parse_cards(trick, True)) for trick in plays.split("/")[:-1]]
    return _recall_by_tricks(written, tricks) if len(dealt) > 1 else _alone(written, tricks, hint)


def _split_hands(text: str) -> list[str]:
    """Part the hands at each `/`, except one inside a name such as `Ann/Jo`."""
    hands, start_of_name = [], ""
    parts = text.split("/", 2 * MAX_PLAYERS)
    for part, following in zip(parts, [*parts[1:], ""], strict=True):
        part = _without_numbering(part)
        is_words = re.fullmatch(r"[^\W\d]+(?:[ '.-]+[^\W\d]+){0,2} ?", part.lstrip())
        if is_words and not _is_hand(part):
            if part.endswith(" ") or not following[:1].isalpha():
                raise NapError(
                    f"{quoted(part.strip())} has no cards: write a hand as Name: cards or Name: ?, "
                    "and a / inside a name with no space around it."
                )
            start_of_name += f"{part}/"
        else:
            hands.append(start_of_name + part)
            start_of_name = ""
    return hands


def _without_numbering(text: str) -> str:
    numbering = _NUMBERING.match(text.lstrip())
    return text.lstrip()[numbering.end() :] if numbering else text


def _is_hand(text: str) -> bool:
    try:
        return len(parse_cards(text)) > 1
    except NapError:
        return False


def _name_and_cards(text: str) -> tuple[str | None, str]:
    name, colon, cards = text.partition(":")
    is_suit = name.strip().upper() in (*SUITS, *SYMBOLS) and (
        ":" in cards or name.strip() in SYMBOLS
    )
    return (name.strip() or None, cards.strip() or "?") if colon and not is_suit else (None, text)


def _take_outcome(text: str, names: Sequence[str | None]) -> tuple[str, StatedOutcome | None]:
    """Part the calls and cards from any result in words at their end."""
    found = _OUTCOME.search(text)
    if not found:
        return text, None
    rest, short = text[: found.start()].rstrip(), (found["after"] or found["before"] or "").lower()
    if found["before"] == "1" and "|" not in rest:  # among the calls, that is a bid of 1
        rest, short = f"{rest} 1", ""
    bidder = _name_at_end(rest, names)
    rest = rest[: len(rest) - len(bidder)].rstrip(" ,;:(-\u2013\u2014")
    tricks = _COUNTS.index(short) + 1 if short in _COUNTS else int(short) if short else None
    return rest, StatedOutcome(found["words"], bool(found["made"]), tricks, bidder or None)


def _name_at_end(text: str, names: Sequence[str | None]) -> str:
    """Find the name that ends the text: one of the deal's, or a capitalised word but no card."""
    for name in sorted((*filter(None, names), *WRITER), key=len, reverse=True):
        before, end = text[: -len(name)], text[-len(name) :]
        if identity(end) == identity(name) and not (before[-1:].isalnum() or name.isdigit()):
            return name
    word = re.split(r"[ |/,;(]", text)[-1]
    if not (word.isalpha() and word.istitle()) or word.lower() in _DOUBTS:
        return ""
    try:
        parse_cards(word) if "|" in text else call_name(word)
    except NapError:
        return "" if word.lower().rstrip("s") in ("club", "diamond", "heart", "spade") else word
    return ""


def _holder_of_all(written: Written) -> int | None:
    """Find the seat whose own cards alone are written, if that is how the play is given.

    In the order of play, the first two cards could never be from one hand.
    """
    plays, cards = written.plays, sum({bare(card) for card in written.plays})
    if not 0 < len(plays) <= HAND_SIZE or not all(plays[:2]):
        return None
    holders = [seat for seat, hand in enumerate(written.dealt) if cards & hand == cards]
    if len(plays) == 1:  # the opening lead, unless it is from the writer's hand in defence
        is_writers = len(written.dealt) > 1 and holders == [written.seat_of(WRITER[0])]
        return holders[0] if is_writers else None
    return holders[0] if holders else None


def _recall_by_tricks(written: Written, tricks: Sequence[int]) -> Recalled:
    """Recall a deal in which `tricks` says how many cards came before each `/`.

    A short trick shifts every later card to another seat. That would pass unseen with a hand
    unknown, so it is let by only where the cards can all be checked.
    """
    players = len(written.dealt)
    short = [at for at, cards in enumerate(tricks) if cards % players]
    if not short or set(tricks) == {1}:
        return recall(written)
    if len(written.plays) == HAND_SIZE * players or _are_all_known(written.dealt):
        try:
            return recall(written)
        except Misfit:
            pass
    raise Misfit(
        f"Trick {short[0] + 1} has {tricks[short[0]]} of {players} cards: give one for each "
        "player, with ? for any that you don't remember."
    )


def _are_all_known(dealt: Sequence[Cards]) -> bool:
    return all(count(hand) == HAND_SIZE for hand in dealt)


def _alone(written: Written, tricks: Sequence[int], hint: Seating) -> Recalled:
    """Recall a deal with one hand written, whose play must show the table's size and its seat."""
    calls = len(written.calls)
    told = tricks[0] if tricks and tricks[0] >= MIN_PLAYERS else hint.players
    largest = min(MAX_PLAYERS, written.rules.pack.most_players)
    sizes = [max(told, calls)] if told else range(max(calls, MIN_PLAYERS), max(calls, largest) + 1)
    fits, faults = dict[tuple[int, int], Recalled](), list[NapError]()
    for players in sizes:
        for seat in range(players):
            try:
                fits[players, seat + 1] = _recall_by_tricks(_seated(written, players, seat), tricks)
            except NapError as error:
                faults.append(error)
    if not fits:  # the seat that got furthest is the likeliest to be the writer's
        raise max(faults, key=lambda fault: fault.reached if isinstance(fault, Misfit) else -1)
    fits = {place: deal for place, deal in fits.items() if place[1] == hint.seat} or fits
    sizes = sorted({players for players, _ in fits})
    smallest = [deal for (players, _), deal in fits.items() if players == sizes[0]]
    if len(smallest) > 1:
        raise NapError("the play doesn't show whose hand it is: write ? for each other hand.")
    [deal] = smallest
    # A closing pass shows that every call was written. Without one, no chips may rest on that.
    has_every_call = sizes[0] == calls and (written.calls[-1] == PASS or not any(deal.chips or ()))
    if len(sizes) > 1 and not has_every_call:
        raise NapError(
            f"it fits a table of {listed(sizes)} players: write every call, or ? for each other "
            "hand."
        )
    return replace(deal, is_size_assumed=len(sizes) > 1)


def _seated(alone: Written, players: int, seat: int) -> Written:
    return alone._replace(
        dealt=[alone.dealt[0] if at == seat else 0 for at in range(players)],
        names=[alone.names[0] if at == seat else None for at in range(players)],
        only_seat=None if alone.only_seat is None else seat,
    )
