"""Proving that one card is no worse than another, however the rest lie and are played.

It can be done where the seat's next trick settles the deal: in playing Misère, in needing one more
trick for a bid, and in defence when the declarer can't spare one. Until then the seat only follows,
so one card is no worse if the hand that it leaves can match, trick by trick, whatever the other
hand might play.
"""

from collections.abc import Callable
from functools import cache
from itertools import permutations

from napoleon_sim.analysis.values.judges import Judge, Value
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.rules.cards import HAND_SIZE, JOKER, Cards, count, each, either
from napoleon_sim.rules.deal import Deal

_RUFF = 100
"""A ruff is stronger by this than any card of the suit led."""
_SURE = 1000
"""The strength of a card that is sure to win the deal."""


def next_trick_settles(deal: Deal) -> bool:
    """Say whether the deal is over for the seat to move as soon as it takes a trick."""
    needed = deal.bid.target - deal.tricks[deal.declarer]
    if len(deal.settled) > 1:
        return False
    if deal.to_move == deal.declarer:
        return needed <= 1
    return needed == HAND_SIZE - deal.trick


def no_worse_in(deal: Deal) -> Callable[[Cards, Cards], bool]:
    """Give a test of whether one playable card is proved to be no worse than another."""
    hand, trumps, is_defending = deal.hand, deal.trumps, deal.to_move != deal.declarer
    if not deal.table or deal.is_decided or not next_trick_settles(deal) or hand & JOKER & ~trumps:
        return lambda one, other: False
    unseen = deal.rules.pack.cards & ~(hand | deal.played | deal.discards)
    may_be_led = unseen & ~deal.voids[deal.declarer] if is_defending else unseen
    suits = {deal.suit_of(card) if card < JOKER else trumps or JOKER for card in each(may_be_led)}
    wanted = 1 if deal.bid.target else -1

    def strength(card: Cards, led: Cards) -> int:
        """Give a number that is higher for a card that may take more tricks of this suit."""
        if not card & (led | trumps):
            return 0
        rivals = unseen & deal.suit_of(card)
        beats_all = not card & led or card > rivals
        if beats_all and (is_defending or (card & trumps and card > rivals)):
            return _SURE  # a defender need only beat the lead
        return count(rivals & card - 1) + (0 if card & led else _RUFF)

    @cache
    def matches(own: Cards, other: Cards) -> bool:
        return own in (0, other) or all(
            any(answers(own, card, other, rival, led) for card in each(either(own & led, own)))
            for led in suits
            for rival in each(either(other & led, other))
        )

    def answers(own: Cards, card: Cards, other: Cards, rival: Cards, led: Cards) -> bool:
        ours, theirs = wanted * strength(card, led), wanted * strength(rival, led)
        is_settled = ours == _SURE or theirs == -_SURE
        return is_settled or (ours >= theirs and matches(own ^ card, other ^ rival))

    return lambda one, other: not (one | other) & deal.beating and matches(hand ^ one, hand ^ other)


def scored_soundly(judge: Judge, deal: Deal, options: list[Option]) -> dict[Option, Value]:
    """Value cards so that none is above one that is proved no worse, and list those first.

    What such a card seems to gain is luck, or comes of the other players' misreading it. So it is
    given the safer card's value.
    """
    no_worse, safer = no_worse_in(deal), {option: list[Option]() for option in options}
    for one, other in permutations(options, 2):
        if no_worse(one.plays[-1], other.plays[-1]):
            safer[other].append(one)
    strictly = {
        option: [own for own in safer[option] if option not in safer[own]] for option in options
    }
    order = sorted(options, key=lambda option: len(strictly[option]))
    rivals = order
    while True:
        values = judge.score(rivals)
        best = min(rivals, key=lambda option: values[option].cost.value)
        if not any(own in safer[best] for own in order[: order.index(best)]):
            break
        rivals = [option for option in rivals if option != best]  # as costs are against the best
    found: dict[Option, Value] = {}
    for option in order:
        caps = [found[own] for own in safer[option] if own in found]
        is_equal = any(own in found and own not in strictly[option] for own in safer[option])
        own = [values[option]] if option in values and not is_equal else []
        found[option] = max(caps + own, key=lambda value: value.cost.value)
    return found
