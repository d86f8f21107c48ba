"""A kind of hand, in words."""

from napoleon_sim.analysis.advice.calls import Advice
from napoleon_sim.analysis.kinds import ANY_CARD, OfAKind
from napoleon_sim.present.display import percent, plural
from napoleon_sim.rules.cards import pretty

_COMMON = 0.1
"""A kind that is dealt so often is given as a percentage, and a rarer one as one in so many."""


def is_one_hand(kind: OfAKind) -> bool:
    return ANY_CARD not in kind.hand


def hands_in_words(kind: OfAKind) -> str:
    """Name the hands so as to open a sentence: `A♠ K♠ ? ? ? with side_aces=1`."""
    cards = "A hand" if set(kind.hand) == {ANY_CARD} else pretty(kind.hand)
    return f"{cards} with {kind.where}" if kind.where else cards


def rarity(dealt: float) -> str:
    """Write a chance of being dealt, as `49.2%` or `1 in 2,210`."""
    return percent(dealt, 1) if dealt >= _COMMON else f"1 in {1 / dealt:,.0f}"


def how_often_dealt(kind: OfAKind) -> str:
    fitting, every = kind.hand_count, kind.pack_hands
    if fitting == every:
        return f"All {every:,} hands are counted, as often as each is dealt."
    often = f"once in {1 / kind.dealt:,.0f} deals"
    if kind.dealt >= _COMMON:
        often = f"in {rarity(kind.dealt)} of deals"
    if kind.dealt != fitting / every:
        usual = rarity(fitting / every)
        return f"You are dealt such a hand {often}. From a shuffled pack it is {usual}."
    return f"You are dealt such a hand {often}: {plural(fitting, 'hand')} of the {every:,}."


def one_call_note(advice: Advice) -> str:
    leads = "" if advice.options.lead.notna().any() else f", with {advice.play} choosing each lead"
    return (
        f"This is the best single call for all such hands{leads}. "
        "One of them may do better with another call."
    )
