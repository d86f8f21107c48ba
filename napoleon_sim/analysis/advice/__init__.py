"""Advice: which call, which lead and which card."""

from collections.abc import Iterable
from typing import Any, Unpack

from napoleon_sim.analysis.advice.advisor import Advisor, check_lead, position_after
from napoleon_sim.analysis.advice.calls import advise_call
from napoleon_sim.analysis.advice.cards import advise_card
from napoleon_sim.analysis.advice.hands import advise_hands, read_hands
from napoleon_sim.analysis.advice.judges import Effort
from napoleon_sim.analysis.setup import DEFAULT_PLAYERS, Count, Options, Setup, setting_up, whole
from napoleon_sim.errors import NapError
from napoleon_sim.io.files import PathLike
from napoleon_sim.io.notation import parse_card, parse_cards, parse_hand
from napoleon_sim.rules.cards import HAND_SIZE, CardsLike
from napoleon_sim.rules.contracts import Call, CallsLike, split_calls
from napoleon_sim.strategies import (
    PlayerLike,
    StrategyLike,
    as_strategy,
    check_player,
    load_entrants,
    load_player,
)
from napoleon_sim.strategies.bidders import DEFAULT_BIDDER, best_bidder


def advise(
    hand: CardsLike | None = None,
    *,
    bids: CallsLike | None = None,
    opponents: StrategyLike | None = None,
    play: PlayerLike | None = None,
    lead: str | None = None,
    precision: float | None = None,
    deals: Count | None = None,
    exact: bool = False,
    seat: int | None = None,
    played: CardsLike | None = None,
    hands: PathLike | Iterable[CardsLike] | None = None,
    **options: Unpack[Options],
) -> Any:
    """Value every legal call with `hand`, after the calls in `bids`.

    With the whole auction in `bids`, `seat` and the cards `played`, value every legal card.
    With a file or a list as `hands`, give the best call for each of its hands.
    """
    if (hand is None) == (hands is None):
        raise NapError('Give either a hand, such as "AS KS 9S 4H 2D", or a file of hands.')
    if played and hand is not None and len(parse_cards(hand)) < HAND_SIZE:
        raise NapError("In play, give all five cards that you were dealt, played ones too.")
    cards = 0 if hand is None else parse_hand(hand)
    opening = 0 if lead is None else parse_card(lead)
    words, effort = split_calls(() if bids is None else bids), Effort.of(deals, precision, exact)
    number = whole(seat, "seat", 0, 1, 6)
    in_play = played is not None or 0 < number <= len(words)
    if (lead is not None and (in_play or hand is None)) or (in_play and hand is None):
        raise NapError("--lead, --played and --hands ask different questions: give only one.")
    check_player(play)
    with setting_up(
        options, len(words) if in_play and len(words) > 1 else DEFAULT_PLAYERS
    ) as setup:
        calls = _checked_calls(setup, words, number, in_play)
        setup.rules.check_cards(cards)
        if hands is not None:
            listed = read_hands(hands, setup.rules)
            advisor = advisor_for(setup, opponents, play, effort)
            return setup.finish(advise_hands(advisor, *listed, calls))
        if in_play:
            plays = parse_cards(played or "")
            position_after(setup, cards, calls, number - 1, plays)
            advisor = advisor_for(setup, opponents, play, effort)
            return setup.finish(advise_card(advisor, cards, calls, number - 1, plays))
        check_lead(cards, opening)
        advisor = advisor_for(setup, opponents, play, effort)
        return setup.finish(advise_call(advisor, cards, calls, opening))


def advisor_for(
    setup: Setup, opponents: StrategyLike | None, play: PlayerLike | None, effort: Effort
) -> Advisor:
    effort.check(setup.players)
    [others] = load_entrants([as_strategy(opponents)], setup.rules, setup.players)
    notes = []
    if opponents is None and best_bidder(setup.rules, setup.players) != DEFAULT_BIDDER:
        notes.append(
            f"Nobody has solved these rules, so the opponents bid by the best heuristic. To solve "
            f"them, once: nap solve {setup.flags} --out solved.npz"
        )
    return Advisor(setup, others, load_player(play), effort, tuple(notes))


def _checked_calls(setup: Setup, words: list[str], seat: int, in_play: bool) -> tuple[Call, ...]:
    count, players = len(words), setup.players
    if in_play and count != players:
        raise NapError(
            f"Advice in play needs all {players} calls, not {count}: list them in --bids."
        )
    if in_play and not 1 <= seat <= players:
        raise NapError(f"Advice in play needs your seat: give --seat 1 to {players}.")
    if not in_play and count >= players:
        raise NapError(
            f"{count} calls leave no seat for you among {players} players: "
            "give only the calls before yours, or more players."
        )
    if not in_play and seat not in (0, count + 1):
        raise NapError(
            f"Seat {seat} speaks after {seat - 1} calls, not {count}: list them in --bids."
        )
    return setup.rules.parse_calls(words)
