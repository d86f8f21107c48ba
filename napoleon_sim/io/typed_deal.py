"""A deal typed by hand: `hands | calls | cards played, and the result`. See docs/review.md.

A name may hold `#`, or `/` with no space around it. Of words in brackets, only `(dealer)` may
follow a name, and only the last. An unnamed hand that is the only one in its line is one person's
in every line. A lone hand that fits several sizes of table is refused, with one exception: if a
table with a seat for each call fits, and either the last call is a pass or no chips depend on it,
that size is taken, and a note says so.
"""

import re
import textwrap
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from napoleon_sim.errors import NapError, listed, printable, quoted
from napoleon_sim.io.notation import parse_cards, parse_deal
from napoleon_sim.io.recalled import WRITER, Ambiguous, Misfit, Recalled, Written, recall
from napoleon_sim.io.stated_exchange import (
    Exchange,
    parse_auction,
    take_exchange,
    with_exchange_apart,
)
from napoleon_sim.io.stated_result import take_result
from napoleon_sim.rules.cards import (
    HAND_SIZE,
    SUITS,
    SYMBOLS,
    Cards,
    bare,
    count,
    name,
    names,
    union,
)
from napoleon_sim.rules.contracts import MAX_PLAYERS, MIN_PLAYERS, PASS, Call, Rules
from napoleon_sim.rules.deal import Deal

_NOT_A_DEAL = (
    "it isn't a deal: write hand / hand | calls | cards played, or start it with # and a space."
)
_NUMBERING = re.compile(
    r"""
    (?:deal|round|game|hand|board|no\.?)[ ]?\#?\d{1,9}\b[ ]?[.):-]?  # Deal 1:
    | \#\d{1,9}\b[ ]?[.):-]?                                         # #1
    | [(\[]?\d{1,9}[)\]] | \d{1,9}\.[ ] | [-*•][ ]                   # 1) or 1. or a bullet
    | \d{1,9}(?:[ ]?: | [ .,\u2013-]+(?=[^\W\d][^:/]{0,40}:))        # 1: or 1 before a name
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PLACE = re.compile(r"(?:(?:hand|no\.?) ?#?)?(\d{1,9})", re.IGNORECASE)
_DEALER = re.compile(r"(?:^|[ ,(\[-]{1,3})(?:dealer|dealing|dealt)[)\]]?$", re.IGNORECASE)
_ALL_PASS = re.compile(r"\ball pass(?:ed)?[ .,;!]*$", re.IGNORECASE)
_SITS_OUT = re.compile(r" ?\(?(?:s[ia]ts? |sitting )?out\)? ?", re.IGNORECASE)
_USUAL_PLAYERS = 4
"""The size of table for which a line is mended, if it fits."""
_LONGEST_MENDED = 400

_Fits = dict[tuple[int, int], Recalled | Ambiguous]
"""What a lone hand's line would mean, by the size of the table and the hand's seat."""


class Seating(NamedTuple):
    """What to assume of a deal that gives just one hand, where its play doesn't tell."""

    seat: int = 0
    players: int = 0


class _Hand(NamedTuple):
    """A hand as it is written, with what the words before it say."""

    name: str | None
    cards: str
    is_dealer: bool = False

    @property
    def sits_out(self) -> bool:
        return bool(_SITS_OUT.fullmatch(self.cards))


def typed_line(deal: Deal) -> str:
    """Write a deal in which every card is known, as a person would type it."""
    hands = [" ".join(names(hand or 0)) for hand in deal.dealt]
    hands += ["out"] * (deal.players - deal.dealt_in)
    auction = deal.moves[: len(deal.spoken) + len(deal.peeps)]
    said = {
        "pool": deal.carry.pool if deal.rules.has_pool or deal.carry.pool else "",
        "stakes": deal.carry.stakes if deal.carry.stakes > 1 else "",
        "widow": name(deal.widow) if deal.peeps and deal.widow != deal.drawn else "",
        "drew": " ".join(names(deal.drawn)),
        "threw": " ".join(names(deal.discards)),
    }
    calls = [" ".join(map(deal.rules.name_of, auction))]
    calls += [f"{word} {value}" for word, value in said.items() if value != ""]
    firsts = range(0, len(deal.plays), deal.dealt_in)
    tricks = (" ".join(map(name, deal.plays[at : at + deal.dealt_in])) for at in firsts)
    return " | ".join([" / ".join(hands), ", ".join(calls), " / ".join(tricks)])


def read_typed(text: str, rules: Rules, hint: Seating) -> Recalled:
    if "|" not in text:  # cells that were copied from a spreadsheet have tabs between them
        text = text.replace("\t", "|")
    line = " ".join(unicodedata.normalize("NFKC", text).split()).removeprefix('"')
    numbering = _numbering_of(line)
    written_hands, bar, rest = line.removeprefix(numbering).partition("|")
    if not bar:
        raise NapError(_NOT_A_DEAL)
    hands = _hands_in(written_hands)
    names = [hand.name for hand in hands]
    # A name may hold a #, so a comment starts only after the hands.
    told = with_exchange_apart(rest.partition("#")[0].rstrip(' |"'), rules)
    told, outcome = take_result(told, names, rules.calls)
    calls, *parts = told.split("|")
    parts, exchange = take_exchange(parts)
    plays, *more = (*parts, "")
    if any(part.strip(' "') for part in more):
        raise NapError(_NOT_A_DEAL)
    dealt = parse_deal([hand.cards for hand in hands if not hand.sits_out], True)
    if len(names) == len(dealt) == hint.players - 1 == rules.dealt_in(hint.players) > 1:
        names.append(None)
    if _ALL_PASS.search(calls):  # the closing passes go without saying
        calls = _ALL_PASS.sub("", calls).strip() or "pass"
    try:
        (auction, peeps), played = parse_auction(calls, rules), parse_cards(plays, True)
    except NapError as error:
        ends_in_words = re.search(r"[^\W\d]{3}\W*$", plays) and not outcome
        cure = " Write the result as made or down." if ends_in_words else ""
        raise NapError(f"{error.marked}{cure}") from None
    digits = re.search(r"\d+", numbering)
    number = int(digits[0]) if digits else None
    written = Written(rules, dealt, auction, played, names, outcome, number=number)
    written = written._replace(stock=exchange.stock, discards=exchange.discards, peeps=peeps)
    written = written._replace(pool=exchange.pool, stakes=exchange.stakes)
    _check_drawn(written, exchange)
    holder = _holder_of_all(written)
    if holder is not None:
        written, plays = written._replace(only_seat=holder), ""
    tricks = [len(parse_cards(trick, True)) for trick in plays.split("/")[:-1]]
    if len(hands) > 1:
        return _recall_by_tricks(written, tricks)

    def mended(players: int, seat: int) -> str:
        table = [written_hands.strip() if at == seat else "?" for at in range(players)]
        table[rules.dealt_in(players) :] = ["out"] * (players - rules.dealt_in(players))
        return f"{numbering} {' / '.join(table)} |{rest}"

    return _the_one_fit(_fits_of(written, tricks, hint, hands[0].is_dealer), auction, mended)


def _check_drawn(written: Written, exchange: Exchange) -> None:
    """Refuse cards that are said to be drawn, unless the calls let the declarer draw so many."""
    rules, highest, drawn = written.rules, max(written.calls, default=PASS), exchange.drawn
    if written.peeps and len(drawn) > 1 and not any(exchange.widow):
        raise NapError("any of the cards drawn may be the one that was seen: add it, as widow QS.")
    is_played = highest or rules.forced_seat(len(written.names)) is not None
    draw = rules.contract(highest or 1).draw if is_played else 0
    if drawn and len(drawn) != draw and (any(drawn) or not draw):
        raise NapError(
            f"after these calls the declarer draws {draw or 'nothing'}, not {len(drawn)}: check "
            "the rules, the calls and the cards."
        )


def _numbering_of(line: str) -> str:
    """Find the number that starts a line, unless it is that of the first of some numbered hands."""
    found = _NUMBERING.match(line)
    if not found:
        return ""
    first, *others = line.partition("|")[0].removeprefix(found[0]).split("/", 2 * MAX_PLAYERS)
    are_numbered = any(_PLACE.fullmatch(_label_and_cards(other)[0]) for other in others)
    is_a_label = found[0].endswith(":") and _PLACE.fullmatch(found[0].strip(" :"))
    return "" if are_numbered and is_a_label and not _label_and_cards(first)[0] else found[0]


def _hands_in(text: str) -> list[_Hand]:
    parts = _split_hands(text)
    hands = [_hand_in(part, seat) for seat, part in enumerate(parts)]
    if any(hand.sits_out for hand in hands[:-1]) or all(hand.sits_out for hand in hands):
        raise NapError("only a dealer sits out: write out last, after the others' hands.")
    if any(hand.is_dealer for hand in hands[:-1]):
        raise NapError("the dealer calls last: put the hands in the order of the calls.")
    return hands


def _hand_in(text: str, seat: int) -> _Hand:
    """Read the words before a hand, which may give its player, its place or that it dealt."""
    label, cards = _label_and_cards(text)
    name, is_dealer = _DEALER.subn("", label)
    place = _PLACE.fullmatch(name)
    if place and not name.isdigit():
        if int(place[1]) != seat + 1:
            raise NapError(
                f"{quoted(name)} is written as hand {seat + 1}: put the hands in the order of the "
                "calls, or give them names."
            )
        name = ""
    if re.search(r"[(\[]", name):
        raise NapError(
            f"{quoted(name)} may be a name or a remark: of words in brackets, only (dealer) may "
            "follow a name."
        )
    return _Hand(name or None, cards, bool(is_dealer))


def _split_hands(text: str) -> list[str]:
    """Part the hands at each `/`, except one inside a name such as `Ann/Jo`."""
    hands, start_of_name = [], ""
    parts = text.split("/", 2 * MAX_PLAYERS)
    for part, following in zip(parts, [*parts[1:], ""], strict=True):
        is_words = re.fullmatch(r"[^\W\d]+(?:[ '.-]+[^\W\d]+){0,2} ?", part.lstrip())
        if is_words and not _is_hand(part) and not _SITS_OUT.fullmatch(part):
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


def _is_hand(text: str) -> bool:
    try:
        return len(parse_cards(text)) > 1
    except NapError:
        return False


def _label_and_cards(text: str) -> tuple[str, str]:
    label, colon, cards = map(str.strip, text.partition(":"))
    is_suit = label.upper() in (*SUITS, *SYMBOLS) and (":" in cards or label in SYMBOLS)
    return (label, cards or "?") if colon and not is_suit else ("", text)


def _holder_of_all(written: Written) -> int | None:
    """Find the seat whose own cards alone are written, if that is how the play is given.

    In the order of play, the first two cards could never be from one hand.
    """
    plays, cards = written.plays, union(map(bare, written.plays))
    if not 0 < len(plays) <= HAND_SIZE or not all(plays[:2]):
        return None
    own = cards & ~union(written.stock)  # any that was drawn is in nobody's hand as it is written
    holders = [seat for seat, hand in enumerate(written.dealt) if own and own & hand == own]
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


def _fits_of(alone: Written, tricks: Sequence[int], hint: Seating, is_dealer: bool) -> _Fits:
    """Try a lone hand in each seat at each size of table, and keep those that its play allows."""
    fits, faults = _Fits(), list[NapError]()
    for players in _sizes_for(alone, tricks, hint):
        hands = alone.rules.dealt_in(players)
        if is_dealer and hands < players:
            faults.append(NapError(f"the dealer of {players} sits out: check the hand's name."))
        for seat in range(players - 1 if is_dealer else 0, hands):
            try:
                fits[players, seat] = _recall_by_tricks(_seated(alone, players, seat), tricks)
            except Ambiguous as doubt:
                fits[players, seat] = doubt
            except NapError as error:
                faults.append(error)
    if not fits:  # the seat that got furthest is the likeliest to be the writer's
        raise max(faults, key=lambda fault: fault.reached if isinstance(fault, Misfit) else -1)
    return {place: deal for place, deal in fits.items() if place[1] + 1 == hint.seat} or fits


def _sizes_for(alone: Written, tricks: Sequence[int], hint: Seating) -> list[int]:
    """List the sizes of table that have a hand for each call, and for each card of a trick."""
    rules, calls = alone.rules, len(alone.calls)
    told = tricks[0] if tricks and tricks[0] >= MIN_PLAYERS else rules.dealt_in(hint.players)
    fewest = max(told, calls, MIN_PLAYERS)
    most = fewest if told else MAX_PLAYERS
    sizes = [players for players in rules.sizes if fewest <= rules.dealt_in(players) <= most]
    return [hint.players] if hint.players in sizes else sizes or [rules.players_for(fewest)]


def _the_one_fit(fits: _Fits, calls: Sequence[Call], mended: Callable[[int, int], str]) -> Recalled:
    """Give the deal that a lone hand must be from, or refuse it with an example of the cure."""
    sizes = sorted({players for players, _ in fits})
    deal, *rivals = (deal for (players, _), deal in fits.items() if players == sizes[0])
    if rivals:
        cause = "the play doesn't show whose hand it is"
    elif isinstance(deal, Ambiguous):
        raise deal
    # A closing pass shows that every call was written. Without one, no chips may rest on that.
    elif len(sizes) == 1 or (
        deal.known.dealt_in == len(calls) and (calls[-1] == PASS or not any(deal.chips or ()))
    ):
        return replace(deal, is_size_assumed=len(sizes) > 1)
    else:
        cause = f"it fits a table of {listed(sizes)} players"
    highest = calls.index(max(calls))
    players, seat = min(fits, key=lambda at: (abs(at[0] - _USUAL_PLAYERS), at[1] != highest))
    example = textwrap.shorten(printable(mended(players, seat)), _LONGEST_MENDED)
    raise NapError(
        f"{cause}: write ? for each other hand, in the order of the calls. "
        f"For seat {seat + 1} of {players}, that is: {example}"
    )


def _seated(alone: Written, players: int, seat: int) -> Written:
    return alone._replace(
        dealt=[alone.dealt[0] if at == seat else 0 for at in range(alone.rules.dealt_in(players))],
        names=[alone.names[0] if at == seat else None for at in range(players)],
        only_seat=None if alone.only_seat is None else seat,
    )
