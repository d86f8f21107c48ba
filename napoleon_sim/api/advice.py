"""Questions about one hand: what to call or play, and the odds."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple, Unpack, overload

from napoleon_sim.analysis.advice.advisor import Advisor, advisor_for
from napoleon_sim.analysis.advice.calls import Advice, advise_call
from napoleon_sim.analysis.advice.discard import DiscardAdvice, advise_discard
from napoleon_sim.analysis.advice.glimpses import Glimpses
from napoleon_sim.analysis.advice.hands import HandsAdvice, advise_hands
from napoleon_sim.analysis.advice.next_card import CardAdvice, advise_card
from napoleon_sim.analysis.kinds import HandKind, kind_of
from napoleon_sim.analysis.odds.declaration import Question
from napoleon_sim.analysis.odds.groups import PLAYERS
from napoleon_sim.analysis.odds.tricks import Odds, odds_of
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.judges import Effort
from napoleon_sim.api.options import (
    Count,
    Shared,
    effort_of,
    players_with,
    score_of,
    setting_up,
    whole,
)
from napoleon_sim.api.position import HoldsLike, Position, check_dealt, glimpses_of, set_of
from napoleon_sim.api.why import call_or_lead, move_in_play
from napoleon_sim.errors import BadLines, Message, NapError, option
from napoleon_sim.io.conditions import TextsLike, parse_conditions, parse_names
from napoleon_sim.io.files import PathLike
from napoleon_sim.io.hand_list import read_hands
from napoleon_sim.io.notation import UNKNOWN, parse_card, parse_cards, parse_hand, parse_known_cards
from napoleon_sim.io.sheets import MAX_FAULTS
from napoleon_sim.present.advice import word_call, word_card, word_discard, word_hands
from napoleon_sim.present.odds import word_odds
from napoleon_sim.rules.cards import HAND_SIZE, Cards, CardsLike, bare, each, name
from napoleon_sim.rules.contracts import MAX_PLAYERS, MIN_PLAYERS, CallsLike, split_calls
from napoleon_sim.rules.deal import Phase
from napoleon_sim.rules.pool import MAX_POOL
from napoleon_sim.rules.score import Score
from napoleon_sim.strategies import (
    PlayerLike,
    StrategiesLike,
    Strategy,
    as_defenders,
    as_opponents,
    check_player,
    load_player,
)
from napoleon_sim.strategies.bidders.features import features_of


class _AnyAdvice(Shared, total=False):
    """The options of `advise` that don't decide which kind of advice it gives."""

    bids: CallsLike | None
    opponents: StrategiesLike | None
    play: PlayerLike | None
    precision: float | None
    deals: Count | None
    exact: bool
    score: str | Sequence[int] | None
    rounds_left: int | None
    pool: Count | None
    peeped: CardsLike | None
    dead: CardsLike | None
    holds: HoldsLike | None
    why: str | int | None
    details: bool


@overload
def advise(
    hand: CardsLike | None = None,
    *,
    where: TextsLike | None = None,
    lead: str | None = None,
    **options: Unpack[_AnyAdvice],
) -> Advice: ...
@overload
def advise(
    hand: CardsLike,
    *,
    seat: int,
    played: CardsLike,
    drawn: CardsLike | None = None,
    discarded: CardsLike | None = None,
    **options: Unpack[_AnyAdvice],
) -> CardAdvice: ...
@overload
def advise(
    hand: CardsLike, *, seat: int, drawn: CardsLike, **options: Unpack[_AnyAdvice]
) -> DiscardAdvice: ...
@overload
def advise(
    hand: CardsLike | None = None,
    *,
    where: TextsLike | None = None,
    lead: str | None = None,
    seat: int | None = None,
    played: CardsLike | None = None,
    drawn: CardsLike | None = None,
    discarded: CardsLike | None = None,
    **options: Unpack[_AnyAdvice],
) -> Advice | CardAdvice | DiscardAdvice: ...
@overload
def advise(
    *, hands: PathLike | Iterable[CardsLike], seat: int | None = None, **options: Unpack[_AnyAdvice]
) -> HandsAdvice: ...
def advise(
    hand: CardsLike | None = None,
    *,
    where: TextsLike | None = None,
    bids: CallsLike | None = None,
    opponents: StrategiesLike | None = None,
    play: PlayerLike | None = None,
    lead: str | None = None,
    precision: float | None = None,
    deals: Count | None = None,
    exact: bool = False,
    seat: int | None = None,
    played: CardsLike | None = None,
    hands: PathLike | Iterable[CardsLike] | None = None,
    score: str | Sequence[int] | None = None,
    rounds_left: int | None = None,
    pool: Count | None = None,
    peeped: CardsLike | None = None,
    drawn: CardsLike | None = None,
    discarded: CardsLike | None = None,
    dead: CardsLike | None = None,
    holds: HoldsLike | None = None,
    why: str | int | None = None,
    details: bool = False,
    **options: Unpack[Shared],
) -> Advice | CardAdvice | DiscardAdvice | HandsAdvice:
    """Value every legal call with `hand`, after the calls in `bids`.

    With `?` for any card, or conditions in `where`, value each as one call for all such hands.
    With the whole auction in `bids`, `seat` and the cards `played`, value every legal card.
    With the cards `drawn` and none yet `discarded`, say what to throw.
    `peeped` is the widow that you have seen. `dead` and `holds` place any other known cards.
    With a file or a list as `hands`, give the best call for each of its hands.
    With each seat's chips as `score`, rank by the chance of winning the match.
    With the chips in a `pool`, a made Nap takes them, and `pool_needed` says when Nap is best.
    `why` names a choice to explain against the best, and `details` shows the rest of the reasons.
    """
    told = Position.read(bids, seat, played, drawn, discarded, peeped)
    in_play, glimpses = played is not None or told.is_after_auction, glimpses_of(dead, holds)
    check_player(play)
    effort, standing = effort_of(deals, precision, exact), score_of(score, rounds_left)
    chips = None if pool is None else whole(pool, "pool", 0, 0, MAX_POOL)
    asked = _Asked(
        told, glimpses, as_opponents(opponents), play, effort, standing, chips, why, details
    )
    if where and (in_play or hands is not None):
        raise NapError(
            f"{option('where')} asks about a kind of hand: "
            f"leave out {option('played')} and {option('hands')}."
        )
    if (lead is not None and in_play) or (hands is not None and (in_play or lead is not None)):
        raise NapError(
            f"{option('lead')}, {option('played')} and {option('hands')} ask different "
            "questions: give only one."
        )
    if hands is not None and (told.peeped or any(glimpses)):
        raise NapError(
            f"{option('peeped')}, {option('dead')} and {option('holds')} are about one deal: "
            f"leave them out, or {option('hands')}."
        )
    if hands is not None and (why is not None or details):
        raise NapError(
            f"{option('why')} and {option('details')} are about one hand: "
            f"leave them out, or {option('hands')}."
        )
    if hand is None and hands is not None:
        return _advise_file(hands, asked, options)
    if (hand is None and not where) or hands is not None:
        raise NapError('Give either a hand, such as "AS KS 9S 4H 2D", or a file of hands.')
    if in_play and hand is not None:
        return _advise_in_play(hand, asked, options)
    return _advise_call(hand, where, lead, asked, options)


class _Asked(NamedTuple):
    told: Position
    glimpses: Glimpses
    opponents: list[Strategy]
    play: PlayerLike | None
    effort: Effort
    score: Score | None
    pool: int | None
    why: str | int | None
    details: bool

    @property
    def players(self) -> int:
        """The size of table that the arguments imply."""
        return len(self.score.chips) if self.score else players_with(self.opponents)

    def advisor(self, setup: Setup) -> Advisor:
        player = load_player(self.play)
        advisor = advisor_for(setup, self.opponents, player, self.effort, self.score, self.pool)
        return replace(advisor, glimpses=self.glimpses)


def _advise_call(
    hand: CardsLike | None,
    where: TextsLike | None,
    lead: str | None,
    asked: _Asked,
    options: Shared,
) -> Advice:
    with setting_up(options, asked.players) as setup:
        kind, opening = _kind_and_lead(setup, hand, where, lead)
        deal = asked.told.in_auction(setup, kind.held)
        asked.glimpses.check(deal)
        bids = [*map(setup.rules.contract, setup.rules.legal_calls(deal.spoken)[1:])]
        if opening and bids and all(bid.draw for bid in bids):
            raise NapError(f"The lead is chosen after the draw: leave out {option('lead')}.")
        why, why_lead = call_or_lead(asked.why, deal)
        if why_lead and opening:
            raise NapError(
                f"To compare two leads with {option('why')}, leave out {option('lead')}."
            )
        found = advise_call(asked.advisor(setup), deal, opening, kind.conditions, why, why_lead)
        return setup.finish(replace(word_call(found), shows_details=asked.details))


def _advise_in_play(hand: CardsLike, asked: _Asked, options: Shared) -> CardAdvice | DiscardAdvice:
    named, told = parse_cards(hand, may_be_unknown=True), asked.told
    if UNKNOWN in named or (told.plays and len(named) < HAND_SIZE):
        raise NapError("In play, give all five cards that you were dealt, played ones too.")
    with setting_up(options, lambda rules: told.players(rules, asked.players)) as setup:
        check_dealt(hand, setup.rules)
        deal = told.in_play(setup, parse_hand(hand))
        asked.glimpses.check(deal)
        why, advisor = move_in_play(asked.why, deal), asked.advisor(setup)
        found: CardAdvice | DiscardAdvice
        if deal.phase is Phase.DISCARDING:
            found = word_discard(advise_discard(advisor, deal, why))
        else:
            found = word_card(advise_card(advisor, deal, why))
        return setup.finish(replace(found, shows_details=asked.details))


def _advise_file(
    source: PathLike | Iterable[CardsLike], asked: _Asked, options: Shared
) -> HandsAdvice:
    with setting_up(options, asked.players) as setup:
        where, entries, faults, passed_over = read_hands(source, setup.rules.pack)
        advisor_at = cache(lambda players: asked.advisor(replace(setup, players=players)))
        if not any(entry.options for entry in entries) and entries:
            asked.told.in_auction(setup, 0)  # a fault in these two is no row's
            advisor_at(setup.players)
        questions = []
        for entry in entries:
            try:
                players = whole(
                    entry.options.get("players"), "players", setup.players, MIN_PLAYERS, MAX_PLAYERS
                )
                setup.rules.check_players(players)
                bids = entry.options.get("bids")
                own = asked.told if bids is None else Position.read(bids, None)
                before = own.in_auction(replace(setup, players=players), 0).spoken
                questions.append((entry, (advisor_at(players), before)))
            except NapError as error:
                faults[entry.number] = error.marked
        errors = [Message(f"{where}, row {row}: {faults[row]}") for row in sorted(faults)]
        if not questions:
            empty = f"There is no hand in {where}: give one a line, such as AS KS 9S 4H 2D."
            raise BadLines(*errors[:MAX_FAULTS] or [Message(empty)])
        return setup.finish(word_hands(advise_hands(setup, questions, errors, passed_over)))


def odds(
    hand: CardsLike | None = None,
    *,
    where: TextsLike | None = None,
    by: TextsLike | None = None,
    bids: CallsLike | None = None,
    play: PlayerLike | None = None,
    opponents: PlayerLike | Sequence[PlayerLike] | None = None,
    lead: str | None = None,
    bid: str | int | None = None,
    deals: Count | None = None,
    exact: bool = False,
    drawn: CardsLike | None = None,
    dead: CardsLike | None = None,
    holds: HoldsLike | None = None,
    details: bool = False,
    **options: Unpack[Shared],
) -> Odds:
    """Give the chance of each number of tricks, declaring `bid` with `hand` against random hands.

    Most players play to the contract, so without `bid` each number of tricks is played for. With
    `?` for any card, or conditions in `where`, the chances are over all such hands. With one or two
    names as `by`, give them for each value of a bidder's column, or of `players`. With the calls
    before yours as `bids`, those seats hold hands that would have made them. `drawn` has the
    cards that you will draw, and `dead` and `holds` place any others that are known. `details`
    shows the rest of the reasons.
    """
    if hand is None and not (where or by):
        raise NapError(
            f'Give a hand, such as "AS KS 9S 4H 2D" or "AS KS ? ? ?", or use {option("where")}.'
        )
    effort, words = effort_of(deals, None, exact), split_calls(() if bids is None else bids)
    defenders = as_defenders(opponents)
    with setting_up(options, players_with(defenders)) as setup:
        rules, (kind, opening) = setup.rules, _kind_and_lead(setup, hand, where, lead)
        names = parse_names(by, [*features_of(rules.pack), PLAYERS]) if by else []
        effort.check(setup.dealt_in)
        rules.check_turn(len(words), setup.players)
        before = rules.parse_calls(words)
        contract = None if bid is None else rules.contract(rules.parse_bid(bid))
        if contract and before:
            rules.parse_calls([*words, contract.name])
        rules.pack.check(stock := set_of(drawn))
        if twice := stock & kind.held:
            raise NapError(f"{name(twice)} is both in the hand and in the stock: check the cards.")
        question = Question(kind, before, contract, opening, load_player(play), defenders, effort)
        question = question._replace(glimpses=glimpses_of(dead, holds), drawn=tuple(each(stock)))
        found = word_odds(odds_of(setup, question, names))
        return setup.finish(replace(found, shows_details=details))


def _kind_and_lead(
    setup: Setup, hand: CardsLike | None, where: TextsLike | None, lead: str | None
) -> tuple[HandKind, Cards]:
    if hand is not None:
        check_dealt(hand, setup.rules)
    pack, held = setup.rules.pack, 0 if hand is None else parse_known_cards(hand)
    pack.check(held)
    kind = kind_of(pack, held, parse_conditions(where, list(features_of(pack))) if where else ())
    opening = 0 if lead is None else parse_card(lead)
    if bare(opening) & ~held:
        cure = "lead one of its five cards" if kind.is_one_hand else "name it in place of a ?"
        raise NapError(f"The lead {name(opening)} isn't in the hand: {cure}.")
    return kind, opening
