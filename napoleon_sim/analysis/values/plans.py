"""What a seat can do after a card, where that is better than what `expert` would do for it.

A plan overrules `expert` in one way: to throw certain cards before any other, to take every trick
that it can with the highest card or with the lowest, or to lead a certain card, or trumps and then
the rest from the top. It uses only the seat's hand and the cards on the table. Only the winner is
scored, so an exact answer is exact for that plan. Calls and discards are valued with `expert`'s
play as it is, and so is a card with the play of any other player.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, product

from napoleon_sim.analysis.values.judges import Effort, Judge, SamplingJudge
from napoleon_sim.analysis.values.safer import next_trick_settles
from napoleon_sim.kernel.jobs.trials import Option, Plan
from napoleon_sim.rules.cards import HAND_SIZE, Cards, bare, count, each
from napoleon_sim.rules.deal import Deal
from napoleon_sim.strategies.players.expert import EXPERT

_SEED = 0
"""It is fixed, so that an exact answer doesn't depend on the user's seed."""
_FIRST_DEALS = 512
_MOST_DEALS = 4096


def with_best_plans(judge: Judge, deal: Deal, options: list[Option]) -> list[Option]:
    """Give each card the plan that does best after it, if any beats the seat's own player.

    The plans race on deals of their own, so that the winner isn't flattered when it is scored.
    `expert` stands in there for a slow opponent, with whom too few could be played.
    """
    table = judge.trial.table
    seats = [each._replace(player=EXPERT) if each.player.is_slow else each for each in table.seats]
    trial = replace(judge.trial, table=replace(table.seating(seats), seed=_SEED))
    families = [
        [option, *(option._replace(plan=plan) for plan in plans_after(deal, option.plays[-1]))]
        for option in options
    ]
    racing = SamplingJudge(judge.setup, trial, Effort(), _MOST_DEALS, _FIRST_DEALS)
    return racing.best_of_each(families)


def plans_after(deal: Deal, card: Cards) -> Iterator[Plan]:
    """Yield the plans for the rest of the hand, but none that can't bear on the chips."""
    seat, left = deal.to_move, deal.hand ^ bare(card)
    if count(left) < 2 or deal.is_decided:
        return
    from_the_top = tuple(each(left))
    is_alone = len(deal.settled) == 1 and seat == deal.declarer
    needs_all = is_alone and deal.bid.target - deal.tricks[seat] == HAND_SIZE - deal.trick
    suits = [
        [own for own in from_the_top if own & suit]
        for suit in dict.fromkeys(map(deal.after(card).suit_of, from_the_top))
    ]
    if not next_trick_settles(deal):
        yield from (Plan(seat, leads=(cards[0],)) for cards in suits)
        yield from (Plan(seat, leads=(cards[-1],)) for cards in suits if len(cards) > 1)
        by_trumps = sorted(from_the_top, key=lambda own: not own & deal.after(card).trumps)
        yield Plan(seat, leads=tuple(by_trumps))
    if needs_all:
        return
    yield Plan(seat, takes=from_the_top)
    yield Plan(seat, takes=from_the_top[::-1])
    # A suit is thrown from the bottom, but in Misère from the top.
    step = -1 if deal.bid.target else 1
    for parts in product(*(accumulate(cards[::step], initial=0) for cards in suits)):
        if spare := sum(parts):
            yield Plan(seat, throws=tuple(each(spare))[::step])
