"""Questions about whole deals: what each decision cost, and what open cards take."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Unpack

from napoleon_sim.analysis.advice.advisor import advisor_for
from napoleon_sim.analysis.decisions import PRECISION
from napoleon_sim.analysis.double_dummy import DoubleDummy, open_card_values
from napoleon_sim.analysis.review import Review, review_log
from napoleon_sim.api.options import Count, Shared, effort_of, setting_up, whole
from napoleon_sim.errors import NapError, option
from napoleon_sim.io.deal_log import Seating
from napoleon_sim.io.files import Source
from napoleon_sim.io.notation import parse_deal
from napoleon_sim.present.deals import double_dummy_account
from napoleon_sim.present.review import word_review
from napoleon_sim.rules.cards import CardsLike
from napoleon_sim.rules.contracts import MAX_PLAYERS
from napoleon_sim.strategies import PlayerLike, StrategiesLike, as_opponents, load_player


def review(
    file: Source,
    *,
    seat: int | None = None,
    name: str | None = None,
    every_decision: bool = False,
    opponents: StrategiesLike | None = None,
    play: PlayerLike | None = None,
    precision: float | None = None,
    deals: Count | None = None,
    **options: Unpack[Shared],
) -> Review:
    """Set each call and card of a deal log beside the best one, given what that seat knew.

    `name` or `seat` picks one player. `every_decision` adds them all to the printed account.
    """
    only = whole(seat, "seat", 0, 1, MAX_PLAYERS)
    effort = effort_of(deals, precision, False)
    effort = effort._replace(precision=PRECISION) if effort.is_usual else effort
    with setting_up(options, players=2) as setup:
        others, player = as_opponents(opponents), load_player(play)
        if len(others) > 1 and not only:
            raise NapError(
                f"Opponents who differ are those of one seat: name it with {option('seat')}."
            )
        hint = Seating(only, setup.players if options.get("players") else 0)
        advisor_at = partial(advisor_for, opponents=others, player=player, effort=effort)
        found = review_log(setup, file, advisor_at, hint, str(name or "").strip())
        return setup.finish(word_review(replace(found, lists_every_decision=every_decision)))


def double_dummy(
    hands: Sequence[CardsLike] | str, *, bid: str | int | None = None, **options: Unpack[Shared]
) -> DoubleDummy:
    """Find the tricks that the first hand takes with each lead, under perfect play all round.

    With `bid="misere"` it takes as few as it can, and the others make it take as many as they can.
    Where the bid draws cards, the first hand is the five that were kept.
    """
    dealt = parse_deal(hands)
    with setting_up(options, lambda rules: rules.players_for(len(dealt))) as setup:
        rules, players = setup.rules, setup.players
        if setup.dealt_in != len(dealt):
            idle = " but the dealer, who sits out" if setup.dealt_in < players else ""
            raise NapError(
                f"{len(dealt)} hands don't fill {setup.dealt_in} seats: give one for each{idle}."
            )
    rules.pack.check(sum(dealt))
    found = open_card_values(rules, players, dealt, rules.contract(rules.parse_bid(bid)))
    return found.told_by(double_dummy_account)
