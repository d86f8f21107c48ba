"""One position, as a player sees it."""

from typing import Unpack

from napoleon_sim.analysis.advice.advisor import position_after
from napoleon_sim.api.options import DEFAULT_PLAYERS, Shared, setting_up, whole
from napoleon_sim.errors import NapError
from napoleon_sim.io.notation import parse_cards, parse_hand
from napoleon_sim.rules.cards import HAND_SIZE, CardsLike
from napoleon_sim.rules.contracts import CallsLike, split_calls
from napoleon_sim.rules.game import Game, View

_MOST_RANDOM = 2**31 - 1


def view(
    hand: CardsLike,
    *,
    bids: CallsLike | None = None,
    seat: int | None = None,
    played: CardsLike | None = None,
    random: int = 0,
    **options: Unpack[Shared],
) -> View:
    """Show what a player dealt `hand` sees, after the calls `bids` and the cards `played`.

    `seat` is by default the one whose turn it is. `random` becomes the field of that name.
    """
    words, plays = split_calls(() if bids is None else bids), parse_cards(played or "")
    if plays and len(parse_cards(hand)) < HAND_SIZE:
        raise NapError("In play, give all five cards that you were dealt, played ones too.")
    with setting_up(options, len(words) if len(words) > 1 else DEFAULT_PLAYERS) as setup:
        held, players = parse_hand(hand), setup.players
        setup.rules.pack.check(held)
        if len(words) != players:
            raise NapError(f"A view needs {players} calls, not {len(words)}: list them in bids.")
        calls, number = setup.rules.parse_calls(words), whole(seat, "seat", 0, 1, players)
        own = number - 1 if number else Game(setup.rules, [None] * players, calls, plays).seat
        game = position_after(setup, held, calls, own, plays)
        return game.view(whole(random, "random", 0, 0, _MOST_RANDOM))
