"""The ideas of card play, by the names that reasons and maxims share."""

from enum import StrEnum


class Idea(StrEnum):
    """What a card, or a discard, sets out to do."""

    # On lead.
    NAME_TRUMPS = "make your best suit trumps"
    DRAW_TRUMPS = "draw trumps"
    FORCE_OUT = "force out a higher card"
    FORCE_A_RUFF = "force a ruff"
    CASH_A_WINNER = "cash a winner"
    LEAD_FOR_A_RUFF = "lead for a partner's ruff"
    LEAD_TO_A_PARTNER = "lead to a partner"
    GIVE_UP_A_LOSER = "give up a loser"

    # In following.
    WIN_CHEAPLY = "win cheaply"
    PLAY_HIGH = "play high"
    TAKE_THE_TRICK = "take the trick"
    RUFF = "ruff"
    RUFF_HIGH = "ruff high"
    LEAVE_PARTNERS_TRICK = "leave a partner's trick"

    # In choosing what to keep.
    KEEP_A_TRUMP = "keep a trump"
    KEEP_A_WINNER = "keep a winner"
    KEEP_A_GUARD = "keep a guard"
    KEEP_THE_SUIT = "keep the declarer's suit"
    KEEP_A_LONG_SUIT = "keep a long suit"
    KEEP_HIGH_CARDS = "keep high cards"
    MAKE_A_VOID = "make a void"

    # At Misère.
    DUCK = "duck"
    SHED_A_DANGER = "shed a dangerous card"
    KEEP_A_LOW_CARD = "keep a low card"
    LEAD_LOW = "lead low"
