"""Where each purpose's deal numbers start, so that nothing is scored on deals that chose it."""

from enum import IntEnum


class Block(IntEnum):
    SCORING = 0
    CHOOSING_LEADS = 1 << 41
    SIZING_UP_HANDS = 1 << 42
    CHECKING_A_SOLVE = 1 << 43
    VALUING_CALLS = 1 << 44

    LATER_ROUNDS = 1 << 45
    PLACING_CARDS = 1 << 46
    CONFIRMING = 1 << 47
    COSTING = 1 << 48
    CHOOSING_CARD_LEAKS = 1 << 52
    CHOOSING_MAXIMS = 3 << 51
