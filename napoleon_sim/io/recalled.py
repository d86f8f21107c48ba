"""A deal as someone remembers it: some hands and cards unknown, and the play cut short.

Nothing is invented. A thing is known only if it holds however the gaps are filled, and a deal is
refused only if no way of filling them fits.

The search for ways has a limit on its work, which only a pack that is nearly all dealt has been
seen to reach. The deal is then accepted, with no chips counted that aren't proved. Where every bid
is settled, the chips count only if the other bids are decided too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from napoleon_sim.errors import NapError, quoted
from napoleon_sim.rules.cards import (
    HAND_SIZE,
    TRICK_COUNTS,
    Cards,
    bare,
    count,
    each,
    lowest,
    name,
    union,
)
from napoleon_sim.rules.contracts import PASS, Call, Contract, Rules, titled
from napoleon_sim.rules.deal import Deal, Phase
from napoleon_sim.rules.pool import MAX_STAKES, Carry
from napoleon_sim.rules.score import Score

if TYPE_CHECKING:
    from napoleon_sim.io.gaps import Gaps, PlayFact

WRITER = ("me", "i", "you", "myself", "mine", "my hand")
"""The names, in lower case, that people give to themselves."""
_LARGEST_POOL = 1_000_000


def spelling(name: str) -> str:
    """Give what is the same however a name's case and apostrophes are typed."""
    return name.casefold().replace("\u2019", "'")


def identity(name: str) -> str:
    """Give what is the same in each of one person's names."""
    return WRITER[0] if spelling(name) in WRITER else spelling(name)


class StatedOutcome(NamedTuple):
    """The result of a deal, as it was put in words."""

    words: str
    is_success: bool
    is_of_a_side: bool
    """Whether it is `won` or `lost`, which a defender may say too. The rest tell of a bid."""
    subject: str
    """The name or pronoun before the words, if there is one."""
    tricks_short: int | None
    tricks_taken: int | None

    def allows(self, bid: Contract, tricks: int) -> bool:
        """Say whether the bidder, if the words are the bidder's, may have taken so many tricks."""
        return (
            bid.is_made(tricks) == self.is_success
            and self.tricks_short in (None, abs(bid.target - tricks))
            and self.tricks_taken in (None, bid.target, tricks)  # `made 3` may only name the bid
        )


class Written(NamedTuple):
    """What a line says of a deal, before it is checked against the rules."""

    rules: Rules
    dealt: Sequence[Cards]
    """What is known of each hand."""
    calls: Sequence[Call]
    """Any that are left off the end are passes."""
    plays: Sequence[Cards]
    """The cards in the order played, with 0 for one that is unknown."""
    names: Sequence[str | None]
    """One for each player, with any dealer who sits out."""
    outcome: StatedOutcome | None = None
    only_seat: int | None = None
    """If set, `plays` has this seat's cards alone, one for each trick."""
    number: int | None = None
    """The number that the line gives to its deal."""
    unused: Sequence[str] = ()
    """The keys of a JSON line that played no part."""
    stock: Sequence[Cards] = ()
    """The cards that a declarer may draw, from the top, with 0 for one that is unknown."""
    discards: Sequence[Cards] = ()
    peeps: Sequence[int] = ()
    pool: int | None = None
    """The chips in the pool before any peep, if that is said."""
    stakes: int = 1

    @property
    def thrown(self) -> Cards:
        """What is known of the discards."""
        return union(self.discards)

    @property
    def full_hands(self) -> list[int]:
        """The seats whose five cards are all written."""
        return [seat for seat, hand in enumerate(self.dealt) if count(hand) == HAND_SIZE]

    @property
    def own_seat(self) -> int | None:
        """The writer's seat, where no name shows it: that of the only full hand, if unnamed."""
        if any(name and name.casefold() in WRITER for name in self.names):
            return None
        full = self.full_hands
        return full[0] if len(full) == 1 and not self.names[full[0]] else None

    def seat_of(self, person: str) -> int | None:
        """Give someone's seat, counted from 0. The writer may have no name, or any of `WRITER`."""
        names, wanted = [name and identity(name) for name in self.names], identity(person)
        if wanted in names:
            return names.index(wanted)
        return self.own_seat if wanted in WRITER else None


class Placed(NamedTuple):
    """A card that is remembered, and what is certain of its place in the play."""

    card: Cards
    trick: int
    """Counted from 0."""
    seats: set[int]
    """Who may have played it."""
    step: int | None
    """How many cards came before it."""

    @property
    def seat(self) -> int | None:
        return min(self.seats) if len(self.seats) == 1 else None


@dataclass(frozen=True)
class Recalled:
    written: Written
    known: Deal
    """The deal up to its first unknown card. A hand is `None` unless all five cards were seen."""
    tricks: list[int] | None
    """Tricks for each seat that end each settled bid as it did end, or `None` if one is undecided.

    They may not be the true counts, and so must never be shown.
    """
    later_cards: Sequence[Placed] = ()
    """The cards that are remembered after the first one that isn't."""
    gaps: "Gaps | None" = None
    is_size_assumed: bool = False
    """Whether the table is taken to have a seat for each call, though a larger one would fit."""
    line: int = 0
    score: Score | None = None
    """How the match stood, if the deal was played to the score."""

    @property
    def names(self) -> Sequence[str | None]:
        return self.written.names

    @cached_property
    def chips(self) -> list[int] | None:
        """What each seat won, or `None` if what is remembered leaves a bid undecided."""
        return None if self.tricks is None else self.known.chips_for(self.tricks)

    @property
    def cards(self) -> list[Placed]:
        """Every card of the play that is remembered."""
        known, cards = self.known, []
        for step, card in enumerate(known.plays):
            seats = {seat for seat, shown in enumerate(known.shown) if shown & bare(card)}
            cards.append(Placed(card, step // known.dealt_in, seats, step))
        return [*cards, *self.later_cards]

    def ways_to(self, placed: Placed) -> Iterator[Deal | None]:
        """Yield the deal before a later card, in each way of filling the gaps that its seat saw.

        The made-up cards must never be shown. There are none if the card's place isn't known.
        """
        if self.known.phase is Phase.DISCARDING:
            return
        if self.gaps and placed.step is not None and placed.seat is not None:
            written = {each.step: each.card for each in self.later_cards if each.step is not None}
            own = self.known.hands[placed.seat] or 0
            yield from self.gaps.ways(self.known, written, placed.step, own)

    def seat_of(self, person: str) -> int:
        """Say where someone sits, counted from 1, or 0 if they aren't at the table."""
        seat = self.written.seat_of(person)
        return 0 if seat is None else seat + 1


class Misfit(NapError):
    """No deal fits what is written. `reached` says how many of the cards did."""

    def __init__(self, message: str, reached: int = 0) -> None:
        super().__init__(message)
        self.reached = reached


class Ambiguous(Misfit):
    """The cards fit, but the result can be read in two ways."""


def recall(written: Written) -> Recalled:
    """Check a deal against the rules, and work out all that follows from it for certain."""
    written = _with_exchange_checked(_checked(written))
    known = _up_to_first_gap(written)
    if len(known.plays) == len(written.plays):  # an opening lead alone is no finished trick
        written = written._replace(only_seat=None)
    is_partly_known = any(
        (own or (known.drawn and seat == known.declarer)) and not known.hands[seat]
        for seat, own in enumerate(written.dealt)
    )
    has_gaps = len(known.plays) < len(written.plays) or is_partly_known
    if written.outcome or (has_gaps and known.contract != PASS):
        return _around_gaps(written, known)
    # Only finished tricks count, so that a card that is sure to win doesn't until it has.
    blind = Deal(
        known.rules, [None] * known.dealt_in, known.spoken, known.plays, players=known.players
    )
    tricks = blind.tricks if blind.is_decided else None
    return Recalled(written, _with_hands_seen(written, known, []), tricks)


def _checked(written: Written) -> Written:
    rules, hands, calls = written.rules, len(written.dealt), written.calls
    players = len(written.names)
    rules.check_players(players)
    if hands > rules.dealt_in(players):
        raise NapError(
            f"under these rules the dealer of {players} players takes no cards: write out in "
            "place of the dealer's hand, or in JSON count the dealer in the key 'players'."
        )
    if hands < rules.dealt_in(players):
        raise NapError(
            f"under these rules the dealer of {players} players doesn't sit out: give the "
            "dealer's hand or ?, or check the rules."
        )
    rules.pack.check(sum(written.dealt))
    people = [identity(name) for name in written.names if name]
    if twins := [name for name in written.names if name and people.count(identity(name)) > 1]:
        raise NapError(
            f"{quoted(twins[0])} and {quoted(twins[-1])} are the same name: give each hand its own."
        )
    if not calls:
        raise NapError("it has no calls: write them after the hands, or pass if all passed.")
    if len(calls) > hands:
        raise NapError(f"{hands} hands have {len(calls)} calls: write ? for an unseen hand.")
    if len(written.plays) > HAND_SIZE * hands:
        raise NapError(
            f"{len(written.plays)} cards are more than five tricks: check the cards and the hands."
        )
    if not any(calls) and rules.forced_seat(players) is None and (written.outcome or written.plays):
        raise NapError("all passed, so the deal has no play and no result: check the calls.")
    _check_carry(written)
    return written._replace(calls=[*calls, *[PASS] * (hands - len(calls))])


def _check_carry(written: Written) -> None:
    rules, stakes = written.rules, written.stakes
    if stakes != 1 and not rules.doubles_stakes:
        raise NapError("these rules never double the stakes: check the rules.")
    if stakes.bit_count() != 1 or not 0 < stakes <= MAX_STAKES:
        raise NapError(f"the stakes can't be {stakes}: give 1, or double it up to {MAX_STAKES}.")
    if not 0 <= (written.pool or 0) <= _LARGEST_POOL:
        raise NapError(f"the pool can't be {written.pool}: give 0 to {_LARGEST_POOL:,} chips.")
    if written.pool is None and rules.has_pool and rules.takes_pool(max(written.calls)):
        raise NapError(
            "this bid plays for the pool: say how many chips were in it before any peep, after "
            "the calls, as in: pool 5."
        )


def _with_exchange_checked(written: Written) -> Written:
    """Check the peeps, the stock and the discards. Fill in the discards, if the play shows them."""
    rules, stock, discards = written.rules, written.stock, written.discards
    if not (stock or discards or written.peeps):
        return written
    for seat in written.peeps:
        if not rules.peep:
            raise NapError("these rules have no peep: check the rules.")
        if len(rules.legal_calls(written.calls[:seat])) == 1:
            raise NapError(f"seat {seat + 1} could only pass, so it can't peep: check the calls.")
    auction = _auction_of(written)
    draw = auction.bid.draw if auction.contract else 0
    if len(stock) > rules.stock_size:
        raise NapError(
            f"these rules have {_cards(rules.stock_size)} to draw, not {len(stock)}: check the "
            "rules and the cards."
        )
    if len(discards) != draw and (any(discards) or (discards and not draw)):
        raise NapError(
            f"after these calls the declarer throws {_cards(draw)}, not {len(discards)}: check "
            "the calls and the cards."
        )
    rules.pack.check(union([*stock, *discards]))
    held = written.dealt[auction.declarer] | auction.drawn
    places = [*written.dealt, *stock, *(card for card in discards if not card & held)]
    for own in (places, discards):
        for index, cards in enumerate(own):
            if twice := cards & union(own[:index]):
                raise NapError(f"{name(lowest(twice))} is in two places: give each card once.")
    if count(held | written.thrown) > HAND_SIZE + draw:
        raise NapError(
            f"{name(lowest(written.thrown & ~held))} can't be thrown, as it is neither in the hand "
            "nor drawn: check the cards."
        )
    kept = held & union(map(bare, written.plays))
    if count(held) == HAND_SIZE + draw and count(kept) == HAND_SIZE and not kept & written.thrown:
        return written._replace(discards=[*each(held ^ kept)])
    return written


def _cards(number: int) -> str:
    return "1 card" if number == 1 else f"{number or 'no'} cards"


def _auction_of(written: Written) -> Deal:
    first = written.rules.first_carry(len(written.names))
    return Deal(
        written.rules,
        [hand if count(hand) == HAND_SIZE else None for hand in written.dealt],
        written.calls,
        stock=written.stock,
        peeps=written.peeps,
        players=len(written.names),
        carry=Carry(first.pool if written.pool is None else written.pool, written.stakes),
    )


def _up_to_first_gap(written: Written) -> Deal:
    known = _auction_of(written)
    if known.phase is Phase.DISCARDING:
        if known.hand and count(written.thrown) < known.bid.draw:
            return known
        known.apply(written.thrown)
    for card in written.plays:
        if not card or written.only_seat not in (None, known.to_move):
            break
        try:
            known.apply(card)
        except NapError as error:
            raise Misfit(error.marked, len(known.plays)) from None
    return known


def _with_hands_seen(written: Written, known: Deal, later_cards: Sequence[Placed]) -> Deal:
    """Fill in the hand of each seat whose five cards were all seen, in the play or beside it."""
    seen = [hand | shown for hand, shown in zip(written.dealt, known.shown, strict=True)]
    for later in later_cards:
        if later.seat is not None:
            seen[later.seat] |= bare(later.card)
    stock, discards = known.stock, known.discards
    if known.contract and known.bid.draw:
        seen[known.declarer], stock, discards = _exchange_seen(written, known, later_cards)
    hands = tuple(hand if count(hand) == HAND_SIZE else None for hand in seen)
    if (hands, stock) == (known.dealt, known.stock):
        return known
    return known.with_cards(hands, stock, discards, known.plays)


def _exchange_seen(
    written: Written, known: Deal, later_cards: Sequence[Placed]
) -> tuple[Cards, tuple[Cards, ...], Cards]:
    """Give the declarer's hand as dealt, the stock and the discards, as far as they follow."""
    dealt, draw = written.dealt[known.declarer], known.bid.draw
    later = (bare(own.card) for own in later_cards if own.seat == known.declarer)
    played = known.shown[known.declarer] | union(later)
    held = dealt | known.drawn | written.thrown | played
    thrown = held ^ played if count(played) == HAND_SIZE else written.thrown
    if count(held) == HAND_SIZE + draw and count(thrown) == draw:
        if count(known.drawn) == draw:
            return held ^ known.drawn, known.stock, thrown
        if count(dealt) == HAND_SIZE and draw == 1:
            return dealt, (held ^ dealt, *known.stock[1:]), thrown
    return dealt, known.stock, known.discards


def _around_gaps(written: Written, known: Deal) -> Recalled:
    try:
        from napoleon_sim.io.gaps import Gaps  # most logs have no gaps, and needn't load the solver
    except ImportError:
        raise NapError(
            "an unknown card or a result in words needs the package python-sat: install it, which "
            "on Windows on ARM takes an x64 Python, or write the play out in full."
        ) from None

    gaps = Gaps(known, written.dealt, written.thrown)
    _require_cards(gaps, written, known)
    if written.outcome:
        written = _require_outcome(gaps, written, known, written.outcome)
    later_cards = [
        _placed(gaps, written, index)
        for index in range(len(known.plays), len(written.plays))
        if written.plays[index]
    ]
    known = _with_hands_seen(written, known, later_cards)
    return Recalled(written, known, _deciding_tricks(gaps, written, known), later_cards, gaps)


def _require_cards(gaps: "Gaps", written: Written, known: Deal) -> None:
    # The game's own cards come first, as there a joker that opens has been given its suit.
    for index, card in enumerate([*known.plays, *written.plays[len(known.plays) :]]):
        if not card:
            continue
        written.rules.pack.check(bare(card))
        if written.only_seat is None:
            trick, fact = index // known.dealt_in, gaps.falls(index, card)
        else:
            trick, fact = index, gaps.plays(index, written.only_seat, card)
        if not gaps.allows(fact):
            cause = _why_not(gaps, written, index)
            raise Misfit(
                f"Trick {trick + 1}: {name(card)} {cause}. Check the cards and their order.", index
            )
        gaps.require(fact)


def _why_not(gaps: "Gaps", written: Written, index: int) -> str:
    """Say why a card can't have been played where it is written, naming no other card."""
    card = bare(written.plays[index])
    if card in map(bare, written.plays[:index]):
        return "has already been played"
    if card & written.thrown:
        return "has been discarded"
    seats = _placed(gaps, written, index).seats
    holder = next((seat for seat, hand in enumerate(written.dealt) if hand & card), None)
    if holder is not None and holder not in seats:
        return f"is out of turn: it is seat {holder + 1}'s card, and another seat is to play"
    if card & union(written.stock):
        return "was in the stock, and the seat to play can't hold it"
    if holder is None and all(count(written.dealt[seat]) == HAND_SIZE for seat in seats):
        return "is out of turn: the seat to play doesn't hold it"
    if _auction_of(written).bid.leads_lowest:
        return "is a revoke, is out of turn, or shows that the opening lead wasn't the lowest"
    return "is a revoke or out of turn, whatever the unknown cards were"


def _placed(gaps: "Gaps", written: Written, index: int) -> Placed:
    players, card = len(written.dealt), written.plays[index]
    trick = index // players if written.only_seat is None else index
    leaders = [seat for seat in range(players) if gaps.allows(gaps.leads(trick, seat))]
    if written.only_seat is None:
        return Placed(card, trick, {(leader + index) % players for leader in leaders}, index)
    steps = [trick * players + (written.only_seat - leader) % players for leader in leaders]
    return Placed(card, trick, {written.only_seat}, steps[0] if len(steps) == 1 else None)


def _require_outcome(
    gaps: "Gaps", written: Written, known: Deal, outcome: StatedOutcome
) -> Written:
    """Keep the deals with this result. Where nobody is named, `I made it` names the bidder."""
    is_own_bid = identity(outcome.subject) in WRITER and not outcome.is_of_a_side
    is_anonymous = not any(written.names) and written.own_seat is None
    if is_own_bid and is_anonymous and not known.rules.every_bidder:
        names = ["Me" if seat == known.declarer else None for seat in range(known.players)]
        written = written._replace(names=names)
    seat, is_opposed = _bidder_meant(written, known, outcome)
    told = outcome._replace(is_success=outcome.is_success != is_opposed)
    bid = known.rules.contract(known.calls[seat])
    fact: PlayFact = gaps.takes(seat, [n for n in range(TRICK_COUNTS) if told.allows(bid, n)])
    if not gaps.allows(fact):
        said = f"{outcome.subject} {outcome.words}".strip()
        raise Misfit(
            f"with these cards, seat {seat + 1}'s bid of {titled(bid.name)} can't end "
            f"{quoted(said)}: check the result and the cards.",
            len(written.plays),
        )
    gaps.require(fact)
    return written


def _bidder_meant(written: Written, known: Deal, outcome: StatedOutcome) -> tuple[int, bool]:
    """Say whose bid a result tells of, and whether it is told from the defenders' side."""
    subject, words, reached = outcome.subject, quoted(outcome.words), len(written.plays)
    declarer, writer = known.declarer, written.seat_of(WRITER[0])
    if not subject:
        # Someone who calls their own hand by name is still likely to write only that one.
        authors = written.full_hands if writer is None else [writer]
        if outcome.is_of_a_side and authors and declarer not in authors:
            raise Ambiguous(
                f"{words} may be said of the bidder or of a defender: write made or down for the "
                "bid, or put a name or I before it.",
                reached,
            )
        return declarer, False
    seat = written.seat_of(subject)
    is_other_side = seat is None and spelling(subject) == "they"
    seat = writer if seat is None else seat
    if seat is None:
        raise Misfit(
            f"nothing shows who {quoted(subject)} is: put Me: before your own hand.", reached
        )
    if is_other_side and seat != declarer:
        return declarer, False
    if not is_other_side and (
        seat == declarer or (known.settled.get(seat) and not outcome.is_of_a_side)
    ):
        return seat, False
    if not outcome.is_of_a_side:
        raise Misfit(
            f"the bid was seat {declarer + 1}'s, and {quoted(subject)} doesn't sit there: check "
            "the name, and that the hands are in the order of the calls.",
            reached,
        )
    if seat != declarer and known.settled.get(seat):
        raise Ambiguous(
            f"{words} may be said of seat {seat + 1}'s bid or of its defence: write made or down.",
            reached,
        )
    return declarer, True


def _deciding_tricks(gaps: "Gaps", written: Written, known: Deal) -> list[int] | None:
    """Give tricks that settle the bids, if the result and the finished tricks decide them."""
    cards_a_trick = known.dealt_in if written.only_seat is None else 1
    finished = HAND_SIZE if written.outcome else len(written.plays) // cards_a_trick
    tricks = [0] * known.dealt_in
    for seat in known.settled:
        taken = [n for n in range(finished + 1) if gaps.allows(gaps.takes(seat, [n], finished))]
        ends = {end for n in taken for end in (n, n + HAND_SIZE - finished)}
        if len({known.rules.payoff(known.calls[seat], end) for end in ends}) != 1:
            return None
        tricks[seat] = taken[0]
    return tricks
