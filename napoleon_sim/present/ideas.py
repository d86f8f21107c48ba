"""The idea behind a lead, a card or a discard, as a good player would put it."""

from napoleon_sim.analysis.reasons.contrasts import Contrast
from napoleon_sim.analysis.reasons.ideas import Point
from napoleon_sim.present.facts import card_in_words, holding_in_words, suit_in_words
from napoleon_sim.rules.cards import bare, count, highest
from napoleon_sim.rules.ideas import Idea

_WORDS = {
    Idea.NAME_TRUMPS: {
        "": "Make {trumps}s trumps, so that {cards} can win more often",
        "longer": "Make {trumps}s trumps, as they are longer than your {other_suit}s",
        "misère": "Make {trumps}s trumps: as trumps, {other_suit}s would take a trick",
    },
    Idea.DRAW_TRUMPS: {
        "": "Draw trumps with {card}",
        "set up": "Draw trumps with {card}, to set up {cards}",
        "protect": "Draw trumps with {card} first, so that {cards} won't be ruffed",
        "high": "Draw trumps with {card}, as {other} is too easily beaten",
        "win": "Draw trumps with {card}, which is likelier to win now than later",
        "declarer's": "Lead {card} to draw one of the declarer's trumps",
    },
    Idea.FORCE_OUT: {
        "lead": "Lead {card} to force out a higher {suit}, and set up {cards}",
        "low": "Lead low to force out a higher trump, and set up {cards}",
        "follow": "Play {card} to force a higher card out of the other side",
        "ruff": "Ruff with {card} to force out a higher trump",
    },
    Idea.FORCE_A_RUFF: {
        "": "Lead {card} to make an opponent ruff, which sets up {cards}",
        "declarer's": "Lead {card} to make the declarer use up a trump by ruffing",
    },
    Idea.CASH_A_WINNER: {
        "": "Cash {card} while you can",
        "chance": "Cash {card} now, while it has its best chance of a trick",
        "first": "Take a trick with {card} first, and stay on lead",
    },
    Idea.LEAD_FOR_A_RUFF: {"": "Lead {card} for a partner to ruff"},
    Idea.LEAD_TO_A_PARTNER: {"": "Lead {card}, in a suit that a partner may win"},
    Idea.GIVE_UP_A_LOSER: {
        "": "Give up {card} first, and wait with {cards}",
        "declarer's": "Give up {card}, and make the declarer lead the next trick",
    },
    Idea.WIN_CHEAPLY: {"": "Win cheaply with {card}, and keep {cards} for another trick"},
    Idea.PLAY_HIGH: {"": "Play high with {card}, as {other} is too easily beaten"},
    Idea.RUFF_HIGH: {"": "Ruff high with {card}, as {other} is too easily overruffed"},
    Idea.RUFF: {"": "Ruff with {card}, rather than give this trick away"},
    Idea.TAKE_THE_TRICK: {
        "": "Go up with {card}, rather than give this trick away",
        "lead": "Take the trick with {card}, to be on lead",
    },
    Idea.LEAVE_PARTNERS_TRICK: {
        "": "Leave this trick to a partner, and keep {cards} for another",
        "lead": "Leave this trick to a partner, who will then be on lead",
    },
    Idea.KEEP_A_TRUMP: {
        "": "Keep {cards} back, as your trumps will do more later",
        "under": "Play low under {winning}, and keep {cards} for a later round of trumps",
        "ruff": "Keep {cards} to ruff with",
        "entry": "Lead a low trump, and keep {cards} to win the lead later",
        "every": "Keep {cards} as your trumps",
    },
    Idea.KEEP_A_WINNER: {
        "": "Keep {cards}, the best {named}{s} left, for a later trick",
        "under": "Play low under {winning}, and keep {cards} as the best {named}{s} left",
        "side": "Make {trumps}s trumps, as {cards} can win as a side suit",
    },
    Idea.KEEP_A_GUARD: {"": "Keep {guard} to guard {guarded}"},
    Idea.KEEP_THE_SUIT: {"": "Keep {cards}, as the declarer may still lead a lower {named}"},
    Idea.KEEP_A_LONG_SUIT: {"": "Keep {cards} together, as a long suit can win late tricks"},
    Idea.KEEP_HIGH_CARDS: {
        "": "Keep {cards}, which may still win a later trick",
        "under": "Play low under {winning}, and keep {cards} for a later round",
    },
    Idea.MAKE_A_VOID: {
        "": "Get rid of your last {named}, so as to be free to ruff",
        "misère": "Get rid of your last {named}, to throw high cards when {named}s are led",
    },
    Idea.DUCK: {
        "": "Duck with {card}, as {cards} may take the trick",
        "declarer's": "Duck with {card}, to leave the declarer with the trick",
        "no ruff": "Don't ruff yet: keep {cards} for a later trick",
        "hold up": "Duck this trick, and keep {cards} for a later one",
    },
    Idea.LEAD_LOW: {
        "": "Lead {card} and not {cards}, which the others may all duck",
        "declarer's": "Lead {card}, which the declarer may have to beat",
        "strip": "Lead {card}, to use up the declarer's safe {suit}s",
    },
    Idea.SHED_A_DANGER: {
        "": "Get rid of {cards} now, or you may be left to win a trick",
        "suit": "Get rid of {cards} now, as {named}s are your dangerous suit",
        "declarer's": "Get rid of {cards} now, or it may later take a trick off the declarer",
    },
    Idea.KEEP_A_LOW_CARD: {
        "": "Keep {cards} to duck with, or a higher {named} may take a trick",
        "declarer's": "Keep {cards} to play under the declarer later",
    },
}
"""A sentence for each form of each idea. `named` is the suit of the `cards` that it is about."""


def idea_sentence(contrast: Contrast, point: Point) -> str:
    card, cards, trumps = bare(contrast.better), point.cards, contrast.trumps
    guard = cards & contrast.worse
    sentence = _WORDS[point.idea][point.way].format(
        card=card_in_words(card),
        other=card_in_words(bare(contrast.worse)),
        cards=holding_in_words(cards),
        guard=holding_in_words(guard),
        guarded=holding_in_words(cards ^ guard),
        trumps=suit_in_words(trumps),
        suit=suit_in_words(card, trumps),
        other_suit=suit_in_words(contrast.worse),
        named=suit_in_words(highest(cards), trumps),
        winning=holding_in_words(contrast.winning),
        s="s" if count(cards) > 1 else "",
    )
    return f"{sentence}."
